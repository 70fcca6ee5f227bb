"""Make the README's animation and docs/play.md's picture from the game itself, headless.

    python scripts/make_animation.py

It needs Pillow: `pip install pillow`.
"""

import json
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import font_manrope
from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
WINNING_SCRIPT = ROOT / "assets" / "scripts" / "midnight.txt"

# It shows Midnight's finale. Times count from the moment at which the script last presses focus.
# The file must stay under 3 MB, so it has room for only about 150 frames.
FRAMES_MS = [
    *range(900, 5900, 60),  # the flight, in slow motion
    *range(5940, 8100, 70),  # the fall and the rewind
    *range(9150, 10_600, 50),  # the flight again
    *range(13_000, 16_400, 400),  # the dawn and the frost
]
LONGEST_FRAME_MS = 400  # A longer gap is a cut.
PAUSE_AT = 14.4
CAPTIONS = [  # from this many seconds on
    (-1, "Slow motion", "the same steps, taken less often"),
    (2.5, "Hitstop", "each kill stops it for 80 ms, inside the slow motion"),
    (6.4, "Rewind", "the same states, backwards"),
    (8.65, "Full speed", "the same flight, with no slow motion or hitstop"),
    (PAUSE_AT, "Pause", "the frost grows on real time"),
]


def play(folder, instants):
    """A picture and a sample of each instant. It checks that the script does what it says."""
    lines = WINNING_SCRIPT.read_text("utf-8").splitlines()
    lines = [line for line in lines if not line.endswith("sample")]
    start = max(float(line.split()[0]) for line in lines if line.endswith("press focus"))
    lines.append(f"{start + PAUSE_AT:.3f} tap pause")
    lines += [f"{start + at:.3f} sample {number}.png" for number, at in enumerate(instants)]
    (folder / "script.txt").write_text("\n".join(lines), "utf-8")
    flags = ["--headless", "--fps", "8", "--script", "script.txt", "--report", "-"]
    command = [sys.executable, ROOT / "main.py", "--level", "midnight", *flags]
    report = json.loads(subprocess.check_output(command, cwd=folder))
    assert (report["final"]["won"], report["final"]["menu"]) == (True, "Paused"), "retime PAUSE_AT"
    pictures = [Image.open(folder / f"{number}.png") for number in range(len(instants))]
    return pictures, report["samples"]


def captioned(picture, at):
    _, name, detail = max(caption for caption in CAPTIONS if caption[0] <= at)
    bold = ImageFont.truetype(font_manrope.font_files["ManropeExtraBold"], 46)
    plain = ImageFont.truetype(font_manrope.font_files["ManropeSemiBold"], 34)
    page = Image.new("RGB", (1280, 800), "#0a1226")
    name_width = bold.getlength(name) + 28
    page.paste(picture)
    left = (1280 - name_width - plain.getlength(detail)) / 2
    pen = ImageDraw.Draw(page)
    pen.text((left, 776), name, "#35dcf2", bold, anchor="ls")
    pen.text((left + name_width, 776), detail, "#e8f0ff", plain, anchor="ls")
    return page.resize((640, 400), Image.Resampling.LANCZOS)


def main(folder):
    instants = [ms / 1000 for ms in FRAMES_MS]
    pictures, samples = play(folder, instants)
    hitstops = [sample["hitstops"] - samples[0]["hitstops"] for sample in samples]
    still = pictures[hitstops.index(2)]  # the first kill at the hub
    still.resize((960, 540), Image.Resampling.LANCZOS).save(IMAGES / "hitstop.jpg", quality=88)
    first, *rest = map(captioned, pictures, instants)
    durations = [min(b - a, LONGEST_FRAME_MS) for a, b in pairwise(FRAMES_MS)] + [900]
    # Every frame is a key frame, or the slow fades of colour would leave blocks behind.
    options = {"duration": durations, "loop": 0, "quality": 36, "method": 6, "kmax": 1}
    first.save(IMAGES / "tour.webp", save_all=True, append_images=rest, **options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
