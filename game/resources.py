"""Where the shaders and assets are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent

SHADERS = _ROOT / "shaders"
ASSETS = _ROOT / "assets"

CAMPAIGN_LEVELS = "first_steps", "impact", "crossfire", "clockwork", "frostbite", "midnight"
_LEVELS = *CAMPAIGN_LEVELS, "playground"

SHIPPED_TEXTS = {
    ASSETS / "title.tmx",
    ASSETS / "levels" / "tiles.tsx",
    *(ASSETS / "levels" / f"{name}.tmx" for name in _LEVELS),
    *(ASSETS / "scripts" / f"{name}.txt" for name in (*_LEVELS, "tour")),
}
"""These are UTF-8. A player's own map may lie beside them, and need not be."""
