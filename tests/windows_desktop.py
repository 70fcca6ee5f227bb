"""Windows has no xdotool. This carries out the xdotool commands that the tests use, with Win32.

The keyboard and the mouse are the real ones, so keys are sent only while the game has the focus.
"""

import ctypes
import time
from ctypes import byref
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPARAM, POINT, RECT

import numpy as np

user32, gdi32 = ctypes.WinDLL("user32"), ctypes.WinDLL("gdi32")
for _function in user32.GetDC, gdi32.CreateCompatibleDC, gdi32.CreateCompatibleBitmap:
    _function.restype = HANDLE

_KEYS = {"space": 0x20, "Return": 0x0D, "Escape": 0x1B, "Tab": 0x09, "alt": 0x12}
_KEYS |= {f"F{number}": 0x6F + number for number in range(1, 13)}
_ARROWS = {"Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28}
_KEY_EXTENDED, _KEY_UP = 1, 2
_BUTTON_EVENTS = {"mousedown": [2], "mouseup": [4], "click": [2, 4]}
_SHOW = {"windowminimize": 6, "windowactivate": 9}
_NO_SIZE, _NO_MOVE, _NO_ORDER = 1, 2, 4
_WM_CLOSE, _SRCCOPY = 0x10, 0xCC0020
_COMMANDS = {"key", "keydown", "keyup", "mousemove", "windowsize", "windowmove"}
_COMMANDS |= {*_BUTTON_EVENTS, *_SHOW}


def screen_size():
    return [user32.GetSystemMetrics(0), user32.GetSystemMetrics(1)]


class GameWindow:
    """The visible window of a process."""

    def __init__(self, pid):
        found = []

        @ctypes.WINFUNCTYPE(BOOL, HWND, LPARAM)
        def visit(window, _):
            owner = DWORD()
            user32.GetWindowThreadProcessId(HWND(window), byref(owner))
            if owner.value == pid and user32.IsWindowVisible(HWND(window)):
                found.append(window)
            return True

        user32.EnumWindows(visit, 0)
        self._handle = HWND(found[0])

    def xdotool(self, words):
        commands = []
        for word in words.split():
            if word in _COMMANDS:
                commands.append([word])
            elif word != "%1":
                commands[-1].append(word)
        for name, *arguments in commands:
            self._run(name, arguments)

    def close(self):
        user32.PostMessageW(self._handle, _WM_CLOSE, 0, 0)

    def grab(self, width, height):
        """What the screen shows in the window, as BGRA."""
        corner, screen = self._to_screen(0, 0), HANDLE(user32.GetDC(None))
        memory = HANDLE(gdi32.CreateCompatibleDC(screen))
        bitmap = HANDLE(gdi32.CreateCompatibleBitmap(screen, width, height))
        gdi32.SelectObject(memory, bitmap)
        gdi32.BitBlt(memory, 0, 0, width, height, screen, *corner, _SRCCOPY)
        data = ctypes.create_string_buffer(width * height * 4)
        gdi32.GetBitmapBits(bitmap, len(data), data)
        gdi32.DeleteDC(memory)
        gdi32.DeleteObject(bitmap)
        user32.ReleaseDC(None, screen)
        return np.frombuffer(data, np.uint8).reshape(height, width, 4)

    def _run(self, name, arguments):
        if name in ("key", "keydown", "keyup"):
            for chord in (argument.split("+") for argument in arguments):
                for key in chord * (name != "keyup"):
                    self._key(key, 0)
                for key in chord[::-1] * (name != "keydown"):
                    self._key(key, _KEY_UP)
        elif name in _BUTTON_EVENTS:
            for event in _BUTTON_EVENTS[name]:
                user32.mouse_event(event, 0, 0, 0, 0)
        elif name in _SHOW:
            if name == "windowminimize" or user32.IsIconic(self._handle):
                user32.ShowWindow(self._handle, _SHOW[name])
                time.sleep(0.5)  # Wine's window manager follows later, and gives no sign of when.
            if name == "windowactivate":
                user32.SetForegroundWindow(self._handle)
        else:
            x, y = map(int, arguments[-2:])
            if name == "mousemove":
                user32.SetCursorPos(*self._to_screen(x, y) if "--window" in arguments else (x, y))
            elif name == "windowmove":
                user32.SetWindowPos(self._handle, None, x, y, 0, 0, _NO_SIZE | _NO_ORDER)
            else:
                self._resize(x, y)

    def _key(self, key, flags):
        deadline = time.monotonic() + 10
        while flags != _KEY_UP and user32.GetForegroundWindow() != self._handle.value:
            assert time.monotonic() < deadline, "another window has the keyboard"
            self._run("windowactivate", [])
            time.sleep(0.02)
        code = _KEYS.get(key) or _ARROWS.get(key) or ord(key.upper())
        flags |= _KEY_EXTENDED * (key in _ARROWS)
        user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), flags, 0)

    def _resize(self, width, height):
        outer, inner = RECT(), RECT()
        user32.GetWindowRect(self._handle, byref(outer))
        user32.GetClientRect(self._handle, byref(inner))
        width += outer.right - outer.left - inner.right
        height += outer.bottom - outer.top - inner.bottom
        user32.SetWindowPos(self._handle, None, 0, 0, width, height, _NO_MOVE | _NO_ORDER)

    def _to_screen(self, x, y):
        point = POINT(x, y)
        user32.ClientToScreen(self._handle, byref(point))
        return point.x, point.y
