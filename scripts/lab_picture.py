"""Take the picture of docs/lab.md from the game itself, headless and on fake time.

python scripts/lab_picture.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pygame

ROOT = Path(__file__).parents[1]
FRAMES_MS = [16.667] * 102 + [1016.667] + [16.667] * 200  # with one stall
SCRIPT = """
0 tap lab
2.95 tap pause
3.3 tap pause
3.35 press right
3.75 tap slow_motion
4.0 tap hitstop
4.4 press jump
4.9 sample lab.png
""" + "\n".join(f"{0.5 + row / 20} tap down" for row in range(13))


def main(folder):
    (folder / "script.txt").write_text(SCRIPT, "utf-8")
    (folder / "frames.txt").write_text("\n".join(map(str, FRAMES_MS)), "utf-8")
    flags = ["--headless", "--script", "script.txt", "--frame-times", "frames.txt"]
    subprocess.run([sys.executable, ROOT / "main.py", *flags], cwd=folder, check=True)
    pygame.image.save(pygame.image.load(folder / "lab.png"), ROOT / "docs" / "images" / "lab.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
