"""The real command in a process of its own, watched from outside. Waits are for conditions.

Run as a module, it is `block-dash` with one addition: after each frame it says how things stand.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

from tests.xvfb import WINDOWS

if WINDOWS:
    from tests.windows_desktop import GameWindow

ROOT = Path(__file__).parent.parent
PATIENCE_SECONDS = 60


def without_display():
    """The environment of a machine with no desktop. Only Linux can really be without one."""
    if sys.platform != "linux":
        return os.environ | {"SDL_VIDEODRIVER": "dummy"}
    unset = "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER", "PYTHONUNBUFFERED"
    return {name: value for name, value in os.environ.items() if name not in unset}


def command(*arguments, cwd, env=None, **options):
    """Run main.py to its end."""
    return subprocess.run(
        [sys.executable, ROOT / "main.py", *arguments],
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        cwd=cwd,
        env=env or without_display(),
        text=True,
        timeout=2 * PATIENCE_SECONDS,
    )


class Live:
    def __init__(self, arguments, folder, env):
        # What importing the game put into this process's environment, it must put there again.
        env = {name: value for name, value in env.items() if "WMCLASS" not in name}
        self._env, self.folder = env, folder
        self._status = folder / "status.json"
        self._status.unlink(missing_ok=True)
        paths = str(ROOT), env.get("PYTHONPATH")
        with (folder / "stderr.txt").open("w") as errors:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.live", "--report", "report.json", *arguments],
                cwd=folder,
                env=env | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
                stderr=errors,
            )

    @cached_property
    def _window(self):
        if WINDOWS:
            return GameWindow(self.until()["pid"])
        return self.xdotool("search --class block-dash").strip()

    @property
    def errors(self):
        return (self.folder / "stderr.txt").read_text()

    def until(self, condition=None, **fields):
        """Wait for a frame that meets the condition and has those fields, and return its status."""
        deadline, status = time.monotonic() + PATIENCE_SECONDS, None
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(FileNotFoundError, PermissionError):  # not written yet, or being replaced
                status = json.loads(self._status.read_bytes())
                if fields.items() <= status.items() and (not condition or condition(status)):
                    return status
            time.sleep(0.02)
        pytest.fail(f"still waiting for {fields or condition}: {status}\n{self.errors}")

    def after_frames(self, count):
        due = self.until()["frames"] + count
        return self.until(lambda status: status["frames"] >= due)

    def xdotool(self, words):
        """`%1` is the game's window."""
        if WINDOWS:
            return self._window.xdotool(words)
        if "%1" in words:
            words = words.replace("%1", self._window)
        line = ["xdotool", *words.split()]
        ran = subprocess.run(line, env=self._env, capture_output=True, timeout=PATIENCE_SECONDS)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.decode()

    def choose(self, label):
        """Work a menu with the keyboard."""
        status = self.until(lambda status: label in status["items"])
        downs = (list(status["items"]).index(label) - status["selected"]) % len(status["items"])
        if downs:
            self.xdotool("key" + " Down" * downs)
            self.until(selected=list(status["items"]).index(label))
        self.xdotool("key Return")

    def screenshot(self):
        """What the screen shows in the window, as RGB."""
        size = self.until()["size"]
        if WINDOWS:
            return self._window.grab(*size)[..., 2::-1].astype(int)
        return _grab(self._env["DISPLAY"], int(self._window), *size)

    def end(self, signal_number=None):
        """The exit must be clean and silent. Returns the report."""
        if signal_number and WINDOWS:  # which cannot send one: the game raises it in itself
            (self.folder / f"raise-signal-{signal_number:d}").touch()
        elif signal_number:
            self.process.send_signal(signal_number)
        assert (self.process.wait(PATIENCE_SECONDS), self.errors) == (0, "")
        return json.loads((self.folder / "report.json").read_text())


@pytest.fixture
def live(tmp_path, request):
    """Start a `Live` and wait until it plays: in a window, unless its flags say --headless."""

    def start(flags):
        arguments, headless = flags.split(), "--headless" in flags
        env = without_display() if headless else request.getfixturevalue("xvfb")
        rig = Live(arguments, tmp_path, env)
        request.addfinalizer(rig.process.wait)
        request.addfinalizer(rig.process.kill)
        if not headless:
            rig.xdotool("mousemove 0 0")  # or it would hover over a menu
        rig.until(focused=not headless)
        return rig

    return start


class _XImage(ctypes.Structure):
    _fields_ = (("shape", ctypes.c_int * 4), ("data", ctypes.c_void_p))


def _grab(display_name, window, width, height):
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    xlib.XGetImage.restype = ctypes.POINTER(_XImage)
    # The window may be changing its size, and Xlib's own answer to that error is to exit.
    ignore = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda *_: 0)
    xlib.XSetErrorHandler(ignore)
    display = ctypes.c_void_p(xlib.XOpenDisplay(display_name.encode()))
    all_planes, z_pixmap = ctypes.c_ulong(0xFFFFFFFF), 2
    image = xlib.XGetImage(
        display, ctypes.c_ulong(window), 0, 0, width, height, all_planes, z_pixmap
    )
    data = bytes(width * height * 4)
    if image:
        data = ctypes.string_at(image.contents.data, len(data))
        xlib.XDestroyImage(image)
    xlib.XCloseDisplay(display)
    xlib.XSetErrorHandler(None)
    return np.frombuffer(data, np.uint8).reshape(height, width, 4)[..., 2::-1].astype(int)


def _watched_main():
    from game.app import App
    from game.cli import main
    from game.scripting.samples import sample_of
    from game.view.interface.canvas import Canvas
    from tests.gpu_resets import GpuResets

    import pygame  # isort: skip (game.desktop hushes its greeting)

    frame, gl_errors, contexts = App.frame, set(), []
    gpu = GpuResets()

    def watched_frame(app, last_ns=None):
        frame(app, last_ns)
        game, menu = app.game, app.game.menu_stack.top
        canvas, items = Canvas(game.size, game.typeface), {}
        for index, item in enumerate(menu.items if menu else ()):
            left, top, width, height = menu.row(canvas, index)
            middle = np.array([left + width / 2, top + height / 2])
            items[item.label] = (middle * game.size[1] / canvas.height).round().tolist()
        for request in Path().glob("raise-signal-*"):
            with suppress(PermissionError):  # The test still has it open.
                request.unlink()
                signal.raise_signal(int(request.name.rpartition("-")[2]))
        if Path("reset-the-gpu").exists():
            Path("reset-the-gpu").unlink()
            gpu.reset()
        if not contexts or contexts[-1] is not app.backend.ctx:
            contexts.append(app.backend.ctx)
        gl_errors.add(app.backend.ctx.error)
        status = sample_of(game) | {
            "pid": os.getpid(),
            "pygame": "pygame-ce" if hasattr(pygame, "IS_CE") else "pygame",
            "placement": app.backend.screen and app.backend.window.placement,
            "pointer_shown": pygame.display.get_init() and pygame.mouse.get_visible(),
            "frames": app.report.frames,
            "drawn": len(app.report.frame_ms),
            "size": list(game.size),
            "visible": app.backend.visible,
            "focused": pygame.display.get_init() and pygame.key.get_focused(),
            "held": sorted(game.director.held),
            "contexts": len(contexts),
            "items": items,
            "selected": menu and menu.selected,
            "faded_by_wipe": game.menu_stack.faded_by_wipe,
            "gl_errors": sorted(gl_errors - {"GL_NO_ERROR"}),
        }
        Path("status.tmp").write_text(json.dumps(status))
        with suppress(PermissionError):  # On Windows, while the test is reading it.
            Path("status.tmp").replace("status.json")

    App.frame = watched_frame
    return main()


if __name__ == "__main__":
    sys.exit(_watched_main())
