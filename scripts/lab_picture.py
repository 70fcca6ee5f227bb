"""Take the picture of docs/lab.md from the game itself, headless and on fake time.

python scripts/lab_picture.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pygame

ROOT = Path(__file__).parents[1]
SCRIPT = """
0 tap lab
1.2 press right
1.6 press jump
2.0 tap slow_motion
2.3 tap hitstop
2.9 tap pause
3.2 tap pause
4.0 press rewind
4.0 release right
4.0 release jump
4.75 sample lab.png
"""


def main(folder):
    (folder / "script.txt").write_text(SCRIPT, "utf-8")
    flags = ["--headless", "--script", "script.txt"]
    subprocess.run([sys.executable, ROOT / "main.py", *flags], cwd=folder, check=True)
    pygame.image.save(pygame.image.load(folder / "lab.png"), ROOT / "docs" / "images" / "lab.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
