"""Fixtures for PygameClock's tests. Steps are 10 ms, and time is fake even when the keys are real.

With REAL_HANDS set, the window is real and xdotool works the keyboard and the mouse.
"""

import ctypes
import os
import subprocess
from collections import defaultdict

import pygame
import pytest
from pygame._sdl2 import controller

from dashclock import FakeTime, PygameClock, sdl

REAL = "REAL_HANDS" in os.environ
HANDS = ["real"] if REAL else ["posted", "simulated"]
CLICK = "click"  # the left mouse button, in place of a key
KEY_NAMES = {pygame.K_SPACE: "space", pygame.K_LEFT: "Left", pygame.K_LSHIFT: "Shift_L"}


@pytest.fixture
def time():
    return FakeTime()


@pytest.fixture
def window(monkeypatch):
    if REAL and pygame.display.get_init():
        yield  # one window serves all the tests
        return
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11" if REAL else "dummy")
    pygame.display.quit()
    pygame.display.init()
    if REAL:
        pygame.display.set_mode((1280, 800), pygame.NOFRAME)
        _wait_for(pygame.WINDOWFOCUSGAINED, [])
    yield
    if not REAL:
        pygame.display.quit()


@pytest.fixture
def clock(time, window):
    clock = PygameClock(10_000, 100, time)
    clock.tick(list)
    return clock


@pytest.fixture
def run(clock, time):
    """Runs one frame of this many seconds."""
    return lambda seconds, step=list: (time.advance(seconds), clock.tick(step))


def _wait_for(kind, events):
    while not events or events[-1].type != kind:
        events.append(pygame.event.wait(20_000))
        assert events[-1].type != pygame.NOEVENT, "the event never came"
    return events


class Hands:
    """Works the controls. "posted" only posts events; "simulated" also holds pygame's keys down."""

    def __init__(self, kind, clock):
        self.kind = kind
        self.handle = clock.handle
        self.held = defaultdict(bool)
        self.position = (0, 0)

    def down(self, control):
        self._change(control, True)

    def up(self, control):
        self._change(control, False)

    def tap(self, control):
        self.down(control)
        self.up(control)

    def move(self, x, y):
        rel = x - self.position[0], y - self.position[1]
        self.position = x, y
        self._send(["mousemove", str(x), str(y)], pygame.MOUSEMOTION, pos=(x, y), rel=rel)

    def move_unheard(self, x, y):
        """Leaves the event where it is, as when the game sleeps."""
        rel = x - self.position[0], y - self.position[1]
        self.position = x, y
        if self.kind == "real":
            subprocess.run(["xdotool", "mousemove", "--sync", str(x), str(y)], check=True)
        else:
            pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=(x, y), rel=rel))

    def _change(self, control, down):
        self.held[control] = down
        verb = "down" if down else "up"
        if control == CLICK:
            kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
            self._send([f"mouse{verb}", "1"], kind, button=1, pos=self.position)
        else:
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            name = KEY_NAMES.get(control) or chr(control)
            self._send([f"key{verb}", "--delay", "0", name], kind, key=control)

    def _send(self, command, kind, **attributes):
        if self.kind == "real":
            subprocess.run(["xdotool", *command], check=True)
        else:
            pygame.event.post(pygame.event.Event(kind, attributes))
        for event in _wait_for(kind, []):
            self.handle(event)


@pytest.fixture(params=HANDS)
def hands(request, clock, monkeypatch):
    hands = Hands(request.param, clock)
    if hands.kind == "simulated":
        monkeypatch.setattr(pygame.key, "get_pressed", hands.held.copy)
        monkeypatch.setattr(
            pygame.mouse, "get_pressed", lambda _: (hands.held.get(CLICK, False), *[False] * 4)
        )
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda: hands.position)
    yield hands
    for control in [control for control, down in hands.held.items() if down]:
        hands.up(control)


class Pad:
    """SDL's virtual joystick. Its axes are those of a gamepad: 4 and 5 are the triggers."""

    def __init__(self, clock):
        self.handle = clock.handle
        self.sdl = sdl.library()
        self.index = self.sdl.SDL_JoystickAttachVirtual(1, 6, 15, 1)
        self.joystick = pygame.joystick.Joystick(self.index)
        self.controller = controller.Controller(self.index)
        find = self.sdl["SDL_JoystickFromInstanceID"]
        find.restype = ctypes.c_void_p
        self.address = ctypes.c_void_p(find(self.joystick.get_instance_id()))
        self._pump()

    def button(self, number, down):
        self.sdl.SDL_JoystickSetVirtualButton(self.address, number, down)
        self._pump()

    def axis(self, number, *tilts):
        for tilt in tilts:
            value = min(round(tilt * 32_768), 32_767)
            self.sdl.SDL_JoystickSetVirtualAxis(self.address, number, value)
            self._pump()

    def hat(self, x, y):
        bits = {0: 0, 1: 2, -1: 8}[x] | {0: 0, 1: 1, -1: 4}[y]
        self.sdl.SDL_JoystickSetVirtualHat(self.address, 0, bits)
        self._pump()

    def unplug(self):
        self.sdl.SDL_JoystickDetachVirtual(self.index)
        self._pump()

    def _pump(self):
        for event in pygame.event.get():
            self.handle(event)


@pytest.fixture
def pad(clock, monkeypatch):
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.joystick.init()
    controller.init()
    pad = Pad(clock)
    yield pad
    pad.controller.quit()
    pad.joystick.quit()
    pad.sdl.SDL_JoystickDetachVirtual(pad.index)
    controller.quit()
    pygame.joystick.quit()
