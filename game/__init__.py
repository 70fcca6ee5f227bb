"""Block Dash: a small platformer that shows how a game should handle time."""
