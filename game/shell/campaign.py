"""The built-in levels: their order, and which of them a player should try next."""

from pathlib import Path

from game.files.progress import Records
from game.resources import ASSETS

PLAYGROUND = "playground"
CAMPAIGN = "first_steps", "impact", "crossfire", "clockwork", "frostbite", "midnight"
ALL = (*CAMPAIGN, PLAYGROUND)


def is_built_in(path: Path) -> bool:
    """Only these keep records: a map that is still being edited has no best time."""
    return path.resolve().parent == (ASSETS / "levels").resolve()


def title_of(name: str) -> str:
    title = name.replace("_", " ").title()
    return f"{CAMPAIGN.index(name) + 1}  {title}" if name in CAMPAIGN else title


def first_unfinished(records: Records) -> str:
    return next((name for name in CAMPAIGN if not records.of(name).finished), CAMPAIGN[0])


def after(name: str) -> str | None:
    return CAMPAIGN[CAMPAIGN.index(name) + 1] if name in CAMPAIGN[:-1] else None
