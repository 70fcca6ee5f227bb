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
FRAMES_MS = [*range(0, 7600, 40), *range(7600, 10_200, 100)]  # Fewer of the frost: they are large.

# It plays the title's map: three kills, a slow jump onto the spikes, a rewind, and a pause.
SCRIPT = """
0.160 press right
0.940 tap dash
1.652 tap dash
2.372 tap dash
3.036 press jump
3.036 press focus
5.276 release jump
5.276 release focus
5.276 release right
5.620 press rewind
7.100 release rewind
7.100 press right
7.600 tap pause
7.600 release right
9.20 touch 0.04 0.30 1
9.42 touch 0.20 0.62 1
9.64 touch 0.50 0.92 1
9.86 touch 0.80 0.62 1
10.08 touch 0.96 0.30 1
10.08 lift
"""
STILL_AT = 1.76  # inside the second hitstop
CAPTIONS = [  # from this many seconds on
    (0, "Hitstop", "each kill freezes the world for 80 ms"),
    (3.04, "Slow motion", "the same steps, taken less often"),
    (5.62, "Rewind", "even out of a death"),
    (7.6, "Pause", "the frost grows on real time"),
]


def play(folder, instants):
    """Save a picture of each instant, and check that the script still does what it says."""
    samples = [f"{at:.3f} sample {number}.png" for number, at in enumerate(instants)]
    (folder / "script.txt").write_text("\n".join([SCRIPT, *samples]), "utf-8")
    flags = ["--headless", "--fps", "10", "--script", "script.txt", "--report", "-"]
    command = [sys.executable, ROOT / "main.py", "--level", ROOT / "assets/title.tmx", *flags]
    readings = json.loads(subprocess.check_output(command, cwd=folder))["samples"]
    assert max((one["kills"], one["deaths"]) for one in readings) == (3, 1), "retime SCRIPT"
    return [Image.open(folder / f"{number}.png") for number in range(len(instants))]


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
    return page.resize((720, 450), Image.Resampling.LANCZOS)


def main(folder):
    instants = [ms / 1000 for ms in FRAMES_MS]
    *pictures, still = play(folder, [*instants, STILL_AT])
    still.resize((960, 540), Image.Resampling.LANCZOS).save(IMAGES / "hitstop.jpg", quality=88)
    first, *rest = map(captioned, pictures, instants)
    durations = [after - before for before, after in pairwise(FRAMES_MS)] + [700]
    # Without frequent key frames, the slow fades of colour leave blocks behind.
    options = {"duration": durations, "loop": 0, "quality": 68, "method": 4, "kmin": 2, "kmax": 3}
    first.save(IMAGES / "tour.webp", save_all=True, append_images=rest, **options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
