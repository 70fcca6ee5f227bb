"""Frost that grows over the picture and can be wiped off, on real time. See docs/frost.md."""

from game.render.frost.filter import FrostFilter
from game.render.frost.history import FrostHistory
from game.render.frost.passes import Counters, Frost
from game.render.frost.tolerances import checks

__all__ = ["Counters", "Frost", "FrostFilter", "FrostHistory", "checks"]
