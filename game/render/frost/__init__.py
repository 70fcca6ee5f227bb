"""Frost on the glass, which grows and is wiped in real time. docs/frost.md is its manual."""

from game.render.frost.history import FrostHistory
from game.render.frost.passes import Counters, Frost
from game.render.frost.tolerances import checks

__all__ = ["Counters", "Frost", "FrostHistory", "checks"]
