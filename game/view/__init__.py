"""Turns world states and effect clocks into a draw list. Nothing here calls OpenGL."""
