"""Checks, before a run begins, that it can write its outputs and that they overwrite no input."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from game.errors import BadInput
from game.files.writing import check_writable, remove_drafts
from game.resources import ASSETS, SHADERS
from game.saves.store import user_folders


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """The game's own assets and the player's saves count as inputs too."""
    config, data = user_folders()
    saves = config / "settings.json", data / "progress.json", *data.glob("replays/*.replay")
    taken = {_identity(file): "reads" for file in (*inputs, *saves)}
    for output in outputs:
        check_writable(output)
        file = _identity(output)
        folders = Path(os.path.realpath(output)).parents
        if output.exists() and {ASSETS.resolve(), SHADERS.resolve()} & set(folders):
            taken[file] = "reads"
        if file in taken and not output.is_char_device():
            raise BadInput(f"{output}: cannot be written: this run also {taken[file]} that file")
        taken[file] = "writes something else to"


def remove_output_drafts(outputs: Iterable[Path]) -> None:
    """Sweep up after an earlier run that was killed while it wrote one of these files."""
    names_in: defaultdict[Path, list[str]] = defaultdict(list)
    for output in map(Path, map(os.path.realpath, outputs)):
        names_in[output.parent].append(output.name)
    for folder, names in names_in.items():
        remove_drafts(folder, names)


def _identity(path: Path) -> object:
    """The same for every name of one file: through a link, or in other letter case on macOS."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino
