"""The demo's only code that imports pygame: the window, the controls and the fonts."""

import os

from game.errors import BadInput

# Set before pygame is imported, because importing it reads or sets some of these variables.
_HINTS = {
    # pygame prints a greeting on standard output, which would spoil `--report -`.
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # By default SDL switches off the desktop's compositor, even for a game in a window.
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    # macOS's green button would go fullscreen without telling SDL, and so leave the Fullscreen
    # option wrong. With this it maximises the window.
    "SDL_VIDEO_MAC_FULLSCREEN_SPACES": "0",
    # What the task bar calls the game, instead of "main.py".
    "SDL_VIDEO_X11_WMCLASS": "block-dash",
    "SDL_VIDEO_WAYLAND_WMCLASS": "block-dash",
}
for _name, _value in _HINTS.items():
    os.environ.setdefault(_name, _value)

import pygame  # noqa: E402

if tuple(pygame.version.vernum) < (2, 5):
    raise BadInput(
        f"The game needs pygame-ce or pygame 2.6, and found {pygame.version.ver}. "
        "Run `pip uninstall -y pygame pygame-ce`, then `pip install pygame-ce`."
    )
