"""Block Dash: a small platformer that shows how a game should handle time."""

__version__ = "0.3.0"
