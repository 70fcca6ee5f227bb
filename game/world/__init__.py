"""The rules of play: integers in, integers out, one fixed step at a time. It reads no clock."""
