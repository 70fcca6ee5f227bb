"""Make the README's animation and screenshot from the real game, headless and on fake time.

python scripts/make_animation.py        # needs ffmpeg
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
FPS = 20
CLIPS = (1.7, 10.4), (12.0, 13.4)  # seconds of the tour; between them the frost only stands


def main(folder):
    tour = (ROOT / "assets" / "scripts" / "tour.txt").read_text("utf-8")
    frames = [n for start, end in CLIPS for n in range(round(start * FPS), round(end * FPS))]
    samples = [f"{frame / FPS} sample {number:04}.png" for number, frame in enumerate(frames)]
    (folder / "script.txt").write_text("\n".join([tour, *samples]), "utf-8")
    rig = [sys.executable, ROOT / "main.py", "--headless", "--script", "script.txt", "--fps", "10"]
    subprocess.run(rig, cwd=folder, check=True)

    ffmpeg = ["ffmpeg", "-y", "-loglevel", "error"]
    movie = ["-framerate", str(FPS), "-i", "%04d.png", "-vf", "scale=720:-1:flags=lanczos"]
    movie += ["-c:v", "libwebp_anim", "-quality", "86", "-loop", "0", IMAGES / "tour.webp"]
    subprocess.run([*ffmpeg, *movie], cwd=folder, check=True)
    still = ["-i", "hitstop.png", "-q:v", "2", IMAGES / "hitstop.jpg"]
    subprocess.run([*ffmpeg, *still], cwd=folder, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
