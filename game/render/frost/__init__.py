"""Frost that grows over the picture and can be wiped off, on real time. See docs/frost.md.

`Glass`, in view/glass.py, is given a time, a temperature and touches, and decides how much ice
there is. `Frost` draws that, and keeps the wipes in a `FrostHistory`. `FrostFilter` joins the two
for other programs. None of them knows anything of the game.
"""

from game.render.frost.filter import FrostFilter
from game.render.frost.history import FrostHistory

__all__ = ["FrostFilter", "FrostHistory"]
