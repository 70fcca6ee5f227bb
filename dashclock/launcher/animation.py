"""GIF and WebP, through Pillow. Pictures wait on the disk, so a long film needs little memory.

The game's process fills a folder through a `Film`, and the command then calls `write`.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

from .messages import BadInput, ProgressLine, say

FPS = 30
Size = tuple[int, int]
Pixels = Callable[[], bytes]  # as RGB. That is slow, and most pictures are never asked for.


class Film:
    """Keeps the picture that is on the screen at each of the animation's own frames."""

    def __init__(self, folder: Path, from_s: float) -> None:
        folder.mkdir()
        self._folder = folder
        self._from_s = from_s
        self._latest: tuple[int, Size, Pixels] | None = None  # a frame's number, and its picture

    def add(self, time_s: float, size: Size, rgb: Pixels) -> None:
        number = self._number(time_s)
        if self._latest and self._latest[0] < number:
            self._keep(*self._latest)
        self._latest = number, size, rgb

    def finish(self, time_s: float) -> None:
        if self._latest:
            self._keep(*self._latest)
            self._keep(max(self._number(time_s), self._latest[0] + 1), (0, 0), bytes)  # the end

    def _number(self, time_s: float) -> int:
        return max(0, math.ceil((time_s - self._from_s) * FPS - 0.25))

    def _keep(self, number: int, size: Size, rgb: Pixels) -> None:
        (self._folder / f"{number:09} {size[0]} {size[1]}").write_bytes(zlib.compress(rgb(), 1))


def check_can_write(path: Path) -> None:
    if path.suffix.lower() not in (".gif", ".webp"):
        raise BadInput(f"--gif needs a name that ends in .gif or .webp, not {path}")
    if not find_spec("PIL"):
        raise BadInput("--gif needs Pillow. Run: pip install pillow")


def write(folder: Path, path: Path) -> None:
    files = sorted(folder.glob("*"))
    if len(files) < 2:
        say(f"there are no pictures for {path}")
        return
    # A GIF counts hundredths of a second. Rounding the instants keeps the total right.
    instants_ms = [10 * round(100 * int(file.name.split()[0]) / FPS) for file in files]
    durations_ms = [end - start for start, end in pairwise(instants_ms)]
    draft = folder / f"draft{path.suffix}"
    write_format = _write_gif if path.suffix.lower() == ".gif" else _write_webp
    write_format(draft, _pictures(files[:-1], f"writing {path.name}"), durations_ms)
    try:
        path.write_bytes(draft.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from None
    say(f"saved {path}: {sum(durations_ms) / 1000:.1f} s, {path.stat().st_size / 1000:,.0f} KB")


def _pictures(files: list[Path], job: str) -> Iterator[Any]:
    """Each as a Pillow image, at the size of the first."""
    from PIL import Image

    progress = ProgressLine(job)
    first_size = None
    for done, file in enumerate(files):
        progress.show(done / len(files))
        _, width, height = map(int, file.name.split())
        first_size = first_size or (width, height)
        picture = Image.frombytes("RGB", (width, height), zlib.decompress(file.read_bytes()))
        if done == len(files) - 1:
            progress.finish()
        yield picture.resize(first_size)


def _write_gif(path: Path, pictures: Iterator[Any], durations_ms: list[int]) -> None:
    """Frame by frame, because `Image.save` would hold them all. Each has only what changed."""
    from PIL import GifImagePlugin, Image, ImageChops

    previous = None
    with path.open("wb") as file:
        for picture, duration_ms in zip(pictures, durations_ms, strict=True):
            box = (0, 0, *picture.size)
            if previous:
                box = ImageChops.difference(picture, previous).getbbox() or (0, 0, 1, 1)
            part = picture.crop(box).quantize(method=Image.Quantize.MAXCOVERAGE)
            if not previous:
                file.writelines(GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0])
            options = {"duration": duration_ms, "include_color_table": True}
            file.writelines(GifImagePlugin.getdata(part, (box[0], box[1]), **options))
            previous = picture
        file.write(b";")


def _write_webp(path: Path, pictures: Iterator[Any], durations_ms: list[int]) -> None:
    from PIL import Image

    class Rest(Image.Image):
        """Looks like a file of many frames, which Pillow reads one at a time."""

        n_frames = len(durations_ms) - 1

        def seek(self, _frame: int) -> None:
            vars(self).update(vars(next(pictures)))

    options = {"duration": durations_ms, "loop": 0, "quality": 85, "allow_mixed": True}
    next(pictures).save(path, save_all=True, append_images=[Rest()], **options)
