"""The built-in levels: their order, and which of them a player should try next."""

from game.files.text import canonical
from game.resources import CAMPAIGN_LEVELS
from game.saves.progress import Records

PLAYGROUND = "playground"
CAMPAIGN = CAMPAIGN_LEVELS
ALL = (*CAMPAIGN, PLAYGROUND)


def is_built_in(name_or_file: str) -> bool:
    """Only levels opened by name keep records. One opened by its path is open for editing."""
    return canonical(name_or_file) in ALL


def title_of(name: str) -> str:
    title = name.replace("_", " ").title()
    return f"{CAMPAIGN.index(name) + 1}  {title}" if name in CAMPAIGN else title


def first_unfinished(records: Records) -> str:
    return next((name for name in CAMPAIGN if not records.of(name).finished), CAMPAIGN[0])


def after(name: str) -> str | None:
    return CAMPAIGN[CAMPAIGN.index(name) + 1] if name in CAMPAIGN[:-1] else None
