"""Make the README's animation and docs/play.md's picture from the game itself, headless.

    python -m scripts.make_animation

It needs Pillow: `pip install pillow`.
"""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import font_manrope
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from game.app import App
from game.backends import Headless, at_rate
from game.levels.loading import find_level, load_level
from game.resources import ASSETS
from game.saves.store import Store
from game.scripting.scripts import load_script

IMAGES = Path(__file__).parents[1] / "docs" / "images"
DRAWN_SIZE = 1600, 900  # large, so that a close-up of it is still sharp

# It shows Midnight's finale. Times count from the moment at which the script last presses focus.
# The file must stay under 2.85 MB, so it has room for only about 180 frames.
FRAMES_MS = [
    *range(500, 5900, 75),  # the flight, in slow motion
    *range(5940, 8100, 60),  # the fall and the rewind
    *range(9100, 10_500, 50),  # the flight again
    *range(12_700, 16_200, 125),  # the dawn
    *range(16_500, 19_000, 500),  # the frost
    *range(19_100, 20_500, 100),  # the wipe
]
LONGEST_FRAME_MS = 400  # A longer gap is a cut.
PAUSE_AT = 16.1
WIPE = [  # when, and where the finger is: over the sun, and round the block
    (19.0, 0.05, 0.52),
    (19.2, 0.15, 0.42),
    (19.4, 0.32, 0.40),
    (19.6, 0.50, 0.56),
    (19.8, 0.68, 0.62),
    (20.0, 0.80, 0.56),
    (20.2, 0.76, 0.46),
    (20.4, 0.66, 0.50),
]
ZOOMS = [(0, 2.4), (8.1, 2.4), (9.1, 1.7), (12.7, 1.7), (15.2, 1)]  # when, and how near
FOLLOW_SECONDS = 0.3  # The close-up follows the player's average place over about this long.
CAPTIONS = [  # from this many seconds on
    (-1, "Slow motion", "the same steps, taken less often"),
    (2.5, "Hitstop", "each kill stops it for 80 ms, inside the slow motion"),
    (6.4, "Rewind", "the same states, backwards"),
    (8.65, "Full speed", "the same flight, with no slow motion or hitstop"),
    (12, "Dawn", "the sky brightens on world time"),
    (PAUSE_AT, "Pause", "the frost grows on real time"),
    (WIPE[0][0], "Wipe", "drag to clear the frost"),
]


class Frame(NamedTuple):
    at: float
    picture: Image.Image
    player_uv: tuple[float, float]
    hitstops: int


def play(folder: Path) -> Iterator[Frame]:
    lines = (ASSETS / "scripts" / "midnight.txt").read_text("utf-8").splitlines()
    lines = [line for line in lines if not line.endswith("sample")]
    start = max(float(line.split()[0]) for line in lines if line.endswith("press focus"))
    lines.append(f"{start + PAUSE_AT:.3f} tap pause")
    lines += [f"{start + at:.3f} touch {u} {v} 1" for at, u, v in WIPE]
    script = folder / "script.txt"
    script.write_text("\n".join(lines), "utf-8")

    backend = Headless(DRAWN_SIZE, at_rate(60))
    backend.visible = False  # Only the wanted instants are drawn.
    level = load_level(find_level("midnight"))
    with closing(App(backend, level, Store(), load_script(script))) as app:
        game = app.game
        for ms in FRAMES_MS:
            end_ns = round(start * 1e9) + ms * 10**6
            while app.now_ns < end_ns:
                app.frame(end_ns)
            app.draw()
            picture = Image.fromarray(app.renderer.read())
            player_uv = game.scene.player_uv(DRAWN_SIZE, app.clock.alpha)
            yield Frame(ms / 1000, picture, player_uv, game.director.attempt.hitstops)
        assert game.mode.run.state.won_at and app.clock.paused, "retime PAUSE_AT"


def close_up(frame: Frame, frames: list[Frame]) -> Image.Image:
    """The part of the picture that is round the player."""
    weights = [np.exp(-(((other.at - frame.at) / FOLLOW_SECONDS) ** 2)) for other in frames]
    centre = np.average([other.player_uv for other in frames], axis=0, weights=weights)
    share = 1 / np.interp(frame.at, *np.transpose(ZOOMS))
    left, top = np.clip(centre - share / 2, 0, 1 - share)
    box = np.multiply((left, top, left + share, top + share), DRAWN_SIZE * 2)
    return frame.picture.resize((1280, 720), Image.Resampling.LANCZOS, tuple(box))


def captioned(picture: Image.Image, at: float) -> Image.Image:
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
    times, us, vs = np.transpose(WIPE)
    if at >= times[0]:
        finger = 1280 * np.interp(at, times, us), 720 * np.interp(at, times, vs)
        pen.circle(finger, 16, "white", "#0a1226", 4)
    return page.resize((640, 400), Image.Resampling.LANCZOS)


def main(folder: Path) -> None:
    frames = list(play(folder))
    first_kill_at_hub = next(f for f in frames if f.hitstops == frames[0].hitstops + 2)
    still = first_kill_at_hub.picture.resize((960, 540), Image.Resampling.LANCZOS)
    still.save(IMAGES / "hitstop.jpg", quality=88)
    first, *rest = (captioned(close_up(frame, frames), frame.at) for frame in frames)
    durations = [min(b - a, LONGEST_FRAME_MS) for a, b in pairwise(FRAMES_MS)] + [1200]
    # Every frame is a key frame, or the slow fades of colour would leave blocks behind.
    options = {"duration": durations, "loop": 0, "quality": 36, "method": 6, "kmax": 1}
    first.save(IMAGES / "tour.webp", save_all=True, append_images=rest, **options)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
