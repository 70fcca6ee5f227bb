"""The only code that imports pygame: the window, the controls, sound and fonts."""

import os

from game.errors import BadInput

# These come before the import, at which pygame reads one and fills in another.
_HINTS = {
    # pygame greets on standard output, which `--report -` needs for itself.
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # A game in a window has no business switching off the desktop's compositor.
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    # What the task bar calls the game, instead of "main.py".
    "SDL_VIDEO_X11_WMCLASS": "block-dash",
    "SDL_VIDEO_WAYLAND_WMCLASS": "block-dash",
}
for _name, _value in _HINTS.items():
    os.environ.setdefault(_name, _value)

import pygame  # noqa: E402

if not getattr(pygame, "IS_CE", False):
    raise BadInput(
        "The game needs pygame-ce, and found pygame, which overwrites it. To mend that: "
        "pip uninstall -y pygame pygame-ce && pip install pygame-ce"
    )
