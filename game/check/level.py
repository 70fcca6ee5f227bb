"""`--check-level`: what a map holds, how each layer was read, and what is wrong with it."""

from pathlib import Path

from game.errors import BadInput
from game.files.writing import write_atomically
from game.levels.loading import describe, find_level, read_map
from game.levels.markup import Sources
from game.levels.picture import picture


def check_level(name_or_file: str, picture_path: Path | None) -> dict[str, object]:
    path = find_level(name_or_file)
    sources = Sources()
    level, reports = read_map(path, sources)
    # These import pygame, which a map that is refused need not wait for.
    from game.desktop.pictures import as_png
    from game.play.level_warnings import all_warnings

    if picture_path:
        if picture_path.exists() and any(map(picture_path.samefile, sources.stamps)):
            raise BadInput(f"--picture would overwrite {picture_path}, which is part of the map")
        write_atomically(picture_path, as_png(picture(level)))
    layers = [report._asdict() for report in reports]
    warnings = all_warnings(path, level)
    return describe(level) | {"guesses": level.guesses, "layers": layers, "warnings": warnings}
