"""The only code that imports pygame: the window, the controls, sound and fonts."""

import os

from game.errors import BadInput

# pygame greets on standard output, which `--report -` needs for itself.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import pygame

if not getattr(pygame, "IS_CE", False):
    raise BadInput(
        "The game needs pygame-ce, and found pygame, which overwrites it. To mend that: "
        "pip uninstall -y pygame pygame-ce && pip install pygame-ce"
    )
