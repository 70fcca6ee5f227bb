"""The only code that imports pygame: the window, the controls, sound and fonts."""

import os

# pygame greets on standard output, which `--report -` needs for itself.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
