"""What each make of gamepad calls the buttons that the game uses."""

from game.actions import Action

_ACTIONS = Action.JUMP, Action.DASH, Action.LAB, Action.FOCUS, Action.REWIND
_MENU_ACTIONS = Action.PAUSE, Action.RESTART
_XBOX = "A", "X", "Y", "RT", "LT"
_PLAYSTATION = "Cross", "Square", "Triangle", "R2", "L2"
_NINTENDO = "A", "X", "Y", "ZR", "ZL"  # SDL reports these by their letters, not by their places
_BY_SDL_TYPE = {
    2: (*_XBOX, "Menu", "View"),  # Xbox One and Series
    3: (*_PLAYSTATION, "Start", "Select"),  # PS3
    4: (*_PLAYSTATION, "Options", "Share"),  # PS4
    5: (*_NINTENDO, "Plus", "Minus"),  # Switch Pro
    7: (*_PLAYSTATION, "Options", "Create"),  # PS5
    13: (*_NINTENDO, "Plus", "Minus"),  # a pair of Joy-Cons
}
_ARROWS = {Action.LEFT: "←", Action.RIGHT: "→", Action.UP: "↑", Action.DOWN: "↓"}


def pad_labels(sdl_type: int) -> dict[Action, str]:
    """Unknown pads get the Xbox 360's names, which most of them copy."""
    names = _BY_SDL_TYPE.get(sdl_type, (*_XBOX, "Start", "Back"))
    labels = dict(zip(_ACTIONS + _MENU_ACTIONS, names, strict=True))
    return _ARROWS | labels | {Action.CONFIRM: labels[Action.JUMP]}
