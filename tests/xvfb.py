"""A private X server with a window manager, for tests that need a real window."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.needs import need_opengl, need_program

WINDOWS = sys.platform == "win32"
if WINDOWS:
    from tests.windows_desktop import screen_size

SCREEN_SIZE = screen_size() if WINDOWS else [1280, 800]
# The video driver for a GL window that nobody need see. SDL's offscreen one needs Linux's EGL.
UNSEEN_DRIVER = "offscreen" if sys.platform == "linux" else ""


def windows_lacks(what):
    """The only reason for which a test may be skipped on Windows."""
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}")


@contextmanager
def running(command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet | options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(5)
            except subprocess.TimeoutExpired:
                process.kill()


@pytest.fixture
def xvfb(home, tmp_path):
    """On Windows it is the user's own desktop, unscaled, so that a point is a pixel."""
    need_opengl()
    if WINDOWS:
        yield os.environ | {"SDL_VIDEODRIVER": "windows", "SDL_WINDOWS_DPI_SCALING": "0"}
        return
    need_program("Xvfb", "openbox", "xdotool")
    with desktop(tmp_path) as env:
        yield env


@contextmanager
def desktop(tmp_path):
    """The environment that puts a subprocess on a fresh 1280x800 desktop."""
    with ExitStack() as stack:
        # Xvfb picks a free display and prints its number once it listens.
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"]
        server = stack.enter_context(
            running([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
        )
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        env = os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}

        # The first key from xdotool changes the server's keyboard. If openbox saw that, it would
        # let go of its shortcuts and grab them again, and miss an Alt+F4 that came in between.
        subprocess.run(["xdotool", "key", "Shift_L"], env=env, check=True, timeout=20)

        # A window that opens before the manager is ready never gets the keyboard.
        ready = tmp_path / "openbox-ready"
        manager = ["openbox", "--sm-disable", "--startup", f"touch '{ready}'"]
        stack.enter_context(running(manager, env=env))
        deadline = time.monotonic() + 20
        while not ready.exists():
            assert time.monotonic() < deadline, "openbox did not start"
            time.sleep(0.01)
        yield env
