"""Make the README's animation and screenshot from the real game, headless and on fake time.

python scripts/make_animation.py        # needs ffmpeg
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
FPS, START_SECONDS, END_SECONDS = 20, 1.5, 13.0


def main(folder):
    tour = (ROOT / "assets" / "scripts" / "tour.txt").read_text("utf-8")
    frames = range(round(START_SECONDS * FPS), round(END_SECONDS * FPS))
    samples = [f"{frame / FPS} sample {number:04}.png" for number, frame in enumerate(frames)]
    (folder / "script.txt").write_text("\n".join([tour, *samples]), "utf-8")
    game = [sys.executable, ROOT / "main.py", "--headless", "--script", "script.txt", "--fps", "10"]
    subprocess.run(game, cwd=folder, check=True)

    ffmpeg = ["ffmpeg", "-y", "-loglevel", "error"]
    movie = ["-framerate", str(FPS), "-i", "%04d.png", "-vf", "scale=800:-1:flags=lanczos"]
    movie += ["-c:v", "libwebp_anim", "-quality", "62", "-loop", "0", IMAGES / "tour.webp"]
    subprocess.run([*ffmpeg, *movie], cwd=folder, check=True)
    still = ["-i", "hitstop.png", "-q:v", "2", IMAGES / "hitstop.jpg"]
    subprocess.run([*ffmpeg, *still], cwd=folder, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
