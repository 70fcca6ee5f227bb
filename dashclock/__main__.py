"""`python -m dashclock game.py`, which is the same as the `dashclock` command."""

import sys

from .launcher.command import main

if __name__ == "__main__":
    sys.exit(main())
