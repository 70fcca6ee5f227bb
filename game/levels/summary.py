"""One line on what was guessed about a map, for the screen and for `--check-level`."""

from game.files.text import quote
from game.levels.ends import Candidate
from game.levels.layers import LayerReport
from game.levels.objects import Objects
from game.world.level import Cell

_SOLID = {cell.name.lower() for cell in Cell if cell >= Cell.SOLID}
_MOST_LETTERS = 13  # of a name, so that the line fits below the pause menu


def guesses_line(guessing: bool, reports: list[LayerReport], objects: Objects) -> str:
    """Empty if nothing was guessed."""
    if guessing:
        advice = "To overrule, give a layer the class solid or decor"
        advice += "" if objects.has_own_spawn else ", or add a spawn"
        return f"Guessed ground: {_ground(reports)}. Start: {_start(objects)}. {advice}"
    if not objects.has_own_spawn:
        return f"Guessed start: {_start(objects)}. To overrule, add an object of class spawn"
    if goals := objects.guessed_ends():
        return f"Guessed goal: {_name(goals[0])}. To overrule, add an object of class goal"
    return ""


def _ground(reports: list[LayerReport]) -> str:
    names = [_short(report.name) for report in reports if _SOLID.intersection(report.read_as)]
    if len(names) > 2:
        return f"{names[0]} and {len(names) - 1} more"
    return ", ".join(names) or "none"


def _start(objects: Objects) -> str:
    if objects.has_own_spawn:
        return "the map's spawn"
    return _name(start) if (start := objects.guessed_start()) else "the leftmost floor"


def _name(end: Candidate) -> str:
    return _short(end.name) if end.name else f"in {_short(end.layer.name)}"


def _short(name: str) -> str:
    if len(name) > _MOST_LETTERS:
        name = name[: _MOST_LETTERS - 1] + "\N{HORIZONTAL ELLIPSIS}"
    return quote(name) if name else "(no name)"
