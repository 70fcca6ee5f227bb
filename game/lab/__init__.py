"""The time lab: an overlay that shows what the clock does, and switches well-known bugs on."""

from game.lab.lab import Lab

__all__ = ["Lab"]
