"""Start Block Dash from a checkout. It is the same program as the `block-dash` command."""

import sys

from game.cli import main

if __name__ == "__main__":
    sys.exit(main())
