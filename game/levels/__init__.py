"""Reads Tiled maps into `Level`s.

We read them ourselves because the Python libraries refuse too many real ones. pytiled-parser raises
`KeyError` on many of Tiled's own examples, cannot mix XML and JSON templates, and unpacks layers
with no limit on their size. PyTMX reads 46 of a sample of 84 public maps.
"""
