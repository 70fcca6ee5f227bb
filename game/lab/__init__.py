"""The time lab. It wraps the game from outside, so the game has no teaching branch."""

from game.lab.lab import Lab

__all__ = ["Lab"]
