"""The share of uneven frames on simulated displays, beside the usual loops of three peers.

Every loop has vsync on, and is told the display's reported rate. pyglet's and arcade's own
scheduling code runs on the fake time. pygame's clock cannot be given fake time, so it is modelled.
"""

import math
import os
from collections.abc import Callable
from types import SimpleNamespace

from benchmarks.timing import Row
from tests.displays import WAITING, Display, game_on, watch

SECONDS = 30
DISPLAYS = (59.94, 59), (59.94, 60), (144, 144)  # the true rate, and the reported one


class Peer:
    """A game that moves by the dt that it is given."""

    def __init__(self, display: Display) -> None:
        self.display, self.seconds = display, 0.0
        self.world_ns: list[float] = []

    def update(self, dt: float) -> None:
        self.seconds += dt

    def draw(self, _dt: float = 0) -> None:
        self.display.draw()
        self.display.flip()
        self.world_ns.append(self.seconds * 1e9)

    @property
    def running(self) -> bool:
        return self.display.time.ns < SECONDS * 1e9


def pygame_loop(peer: Peer) -> None:
    """`dt = clock.tick(rate)`, which waits and counts in whole milliseconds."""
    time, last_ms = peer.display.time, 0
    while peer.running:
        time.ns += max(1000 // peer.display.reported - (time.ns // 10**6 - last_ms), 0) * 10**6
        peer.update((time.ns // 10**6 - last_ms) / 1000)
        last_ms = time.ns // 10**6
        peer.draw()


def scheduled_loop(peer: Peer, *callbacks: Callable[[float], None]) -> None:
    """What `pyglet.app.run` does."""
    import pyglet.clock

    time = peer.display.time
    clock = pyglet.clock.Clock(lambda: time.ns / 1e9)
    for callback in callbacks:
        clock.schedule_interval(callback, 1 / peer.display.reported)
    while peer.running:
        clock.tick()
        time.ns += math.ceil(clock.get_sleep_time(True) * 1e9) + 1


def pyglet_loop(peer: Peer) -> None:
    scheduled_loop(peer, peer.update, peer.draw)


def arcade_loop(peer: Peer) -> None:
    os.environ.setdefault("ARCADE_HEADLESS", "True")
    import arcade

    window = SimpleNamespace(_dispatch_updates=peer.update, draw=peer.draw, closed=False)
    window._accumulated_draw_time, window._draw_rate = 0.0, 1 / peer.display.reported
    scheduled_loop(peer, lambda dt: arcade.Window._dispatch_frame(window, dt))


def rows() -> list[Row]:
    found = []
    for hz, reported in DISPLAYS:
        for model in WAITING:
            display = Display(model, hz, reported)
            with game_on(display) as app:
                ours = 100 * watch(app, display, SECONDS).uneven
            for name, loop in (
                ("pygame", pygame_loop),
                ("pyglet", pyglet_loop),
                ("arcade", arcade_loop),
            ):
                loop(peer := Peer(Display(model, hz, reported)))
                theirs = 100 * peer.display.judge(peer.world_ns).uneven
                found.append(
                    Row(
                        f"Uneven frames, {model}, {hz} as {reported} Hz", ours, theirs, name, "%", 1
                    )
                )
    return found
