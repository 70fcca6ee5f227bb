"""Start Block Dash from a checkout. It is the same program as the `block-dash` command."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 (only an installer reads requires-python)
        sys.stderr.write("block-dash: the game needs Python 3.11 or later\n")
        sys.exit(2)
    from game.cli import main

    sys.exit(main())
