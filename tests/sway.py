"""A private, headless sway. Unlike Xvfb, it makes a flip wait for a refresh."""

import os
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.xvfb import running

REFRESH_RATE = 50  # Its flips wait only if a period is a whole number of milliseconds.
SIZE = "256x144"  # small enough for software OpenGL to leave time to spare


@contextmanager
def compositor():
    """The environment that puts a subprocess's window on it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = f"output * mode --custom {SIZE}@{REFRESH_RATE}Hz"
        (folder / "config").write_text(f"{output}\ndefault_border none\nxwayland disable\n")
        user = "nobody" if os.geteuid() == 0 else None  # sway refuses to run as root
        if user:
            shutil.chown(folder, user)
        env = {
            "PATH": os.environ["PATH"],
            "XDG_RUNTIME_DIR": name,
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
        }
        group = {"group": 65534, "extra_groups": []} if user else {}
        with running(["sway", "-c", folder / "config"], env=env, cwd=folder, user=user, **group):
            deadline = time.monotonic() + 20
            while not (sockets := list(folder.glob("wayland-?"))):
                assert time.monotonic() < deadline, "sway did not start"
                time.sleep(0.01)
            yield os.environ | {
                "XDG_RUNTIME_DIR": name,
                "WAYLAND_DISPLAY": sockets[0].name,
                "SDL_VIDEODRIVER": "wayland",
            }
