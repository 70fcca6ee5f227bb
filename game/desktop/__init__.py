"""The only code that imports pygame: the window, the controls, sound and fonts."""

import os

from game.errors import BadInput

# Set before pygame is imported, because importing it reads or sets some of these variables.
_HINTS = {
    # pygame prints a greeting on standard output, which would spoil `--report -`.
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # By default SDL switches off the desktop's compositor, even for a game in a window.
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
