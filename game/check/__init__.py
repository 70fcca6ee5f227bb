"""The two commands that check instead of playing: `--check` and `--check-level`."""
