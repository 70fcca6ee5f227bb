"""The usual loops of three peers, on a simulated display or on a real one.

Every loop has vsync on, and is told the display's reported rate. pyglet's and arcade's own
scheduling code runs on the display's time. pygame's clock cannot be given fake time, so on a
simulated display it is modelled.
"""

import math
import os
from collections.abc import Callable
from types import SimpleNamespace

from dashclock import FakeTime
from tests.displays import Display


class Peer:
    """A game that moves by the dt that it is given, for `seconds`."""

    def __init__(self, display: Display, seconds: float) -> None:
        self.display = display
        self.world_ns: list[float] = []  # the world time in each picture
        self._world_seconds = 0.0
        self._end_ns = display.time() + seconds * 1e9

    def update(self, dt: float) -> None:
        self._world_seconds += dt

    def draw(self, _dt: float = 0) -> None:
        self.display.poll()  # No loop reads its input later than this.
        self.display.draw()
        self.display.flip()
        self.world_ns.append(self._world_seconds * 1e9)

    @property
    def running(self) -> bool:
        return self.display.time() < self._end_ns


class ModelOfPygamesClock:
    """It waits and counts in whole milliseconds."""

    def __init__(self, time: FakeTime) -> None:
        self._time = time
        self._last_ms = 0

    def tick(self, fps: int) -> int:
        spent_ms = self._time.ns // 10**6 - self._last_ms
        wait_ms = max(1000 // fps - spent_ms, 0)
        self._time.ns += wait_ms * 10**6
        self._last_ms += spent_ms + wait_ms
        return spent_ms + wait_ms


def pygame_loop(peer: Peer) -> None:
    import pygame

    time = peer.display.time
    clock = ModelOfPygamesClock(time) if isinstance(time, FakeTime) else pygame.time.Clock()
    while peer.running:
        peer.update(clock.tick(peer.display.reported) / 1000)
        peer.draw()


def scheduled_loop(peer: Peer, *callbacks: Callable[[float], None]) -> None:
    """What `pyglet.app.run` does."""
    import pyglet.clock

    display = peer.display
    clock = pyglet.clock.Clock(lambda: display.time() / 1e9)
    for callback in callbacks:
        clock.schedule_interval(callback, 1 / display.reported)
    while peer.running:
        clock.tick()
        display.sleep((math.ceil(clock.get_sleep_time(True) * 1e9) + 1) / 1e9)


def pyglet_loop(peer: Peer) -> None:
    scheduled_loop(peer, peer.update, peer.draw)


def arcade_loop(peer: Peer) -> None:
    os.environ.setdefault("ARCADE_HEADLESS", "True")
    import arcade

    window = SimpleNamespace(
        _dispatch_updates=peer.update,
        draw=peer.draw,
        closed=False,
        _accumulated_draw_time=0.0,
        _draw_rate=1 / peer.display.reported,
    )
    scheduled_loop(peer, lambda dt: arcade.Window._dispatch_frame(window, dt))


LOOPS = {"pygame": pygame_loop, "pyglet": pyglet_loop, "arcade": arcade_loop}


def simulate(name: str, display: Display, seconds: float) -> SimpleNamespace:
    """Run that peer's loop, and judge what the display showed."""
    peer = Peer(display, seconds)
    LOOPS[name](peer)
    return display.judge(peer.world_ns)
