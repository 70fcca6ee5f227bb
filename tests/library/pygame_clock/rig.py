"""Fixtures for PygameClock's tests. Steps are 10 ms, and time is fake even when the keys are real.

With REAL_HANDS set, the window is real and xdotool works the keyboard and the mouse.
"""

import os
import subprocess
from collections import defaultdict

import pygame
import pytest

from dashclock import FakeTime, PygameClock

REAL = "REAL_HANDS" in os.environ
HANDS = ["real"] if REAL else ["posted", "simulated"]
CLICK = "click"  # the left mouse button, in place of a key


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
        self.position = x, y
        self._send(["mousemove", str(x), str(y)], pygame.MOUSEMOTION, pos=(x, y))

    def _change(self, control, down):
        self.held[control] = down
        verb = "down" if down else "up"
        if control == CLICK:
            kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
            self._send([f"mouse{verb}", "1"], kind, button=1, pos=self.position)
        else:
            kind = pygame.KEYDOWN if down else pygame.KEYUP
            name = {pygame.K_SPACE: "space", pygame.K_LEFT: "Left"}.get(control) or chr(control)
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
            pygame.mouse, "get_pressed", lambda _: (hands.held[CLICK], *[False] * 4)
        )
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda: hands.position)
    yield hands
    for control in [control for control, down in hands.held.items() if down]:
        hands.up(control)
