"""Reads Tiled maps into `Level`s."""
