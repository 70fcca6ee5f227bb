"""Makes the README's GIF with the `dashclock` command: `python -m scripts.launcher_animation`.

It plays examples/rewind.py as a test would, and films a stretch of that recording. It needs Pillow.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from dashclock.testing import launch

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "rewind.py"
GIF = ROOT / "docs" / "images" / "launcher.gif"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder, "run.rec")
        with launch(EXAMPLE, seed=3) as game:
            game.run(0.9)
            for x in 170, 540:
                game.click(x, 300)
                game.run(0.15)
            game.run(2.4)
            game.press("z")  # The rewind ends where the film begins, so that it loops.
            game.run(1.6)
            game.save(recording)
        flags = "--replay", recording, "--headless", "--gif", GIF, "--from", "2"
        subprocess.run([sys.executable, "-m", "dashclock", *flags, EXAMPLE], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
