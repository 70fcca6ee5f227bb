"""A simulated monitor and graphics driver, on fake time, and the real game running on them.

| Model | Where the wait for the refresh falls |
| blocking | In the flip, which returns up to 2 ms after the refresh |
| deferred | The flip returns at once, and the next GL call or `finish` waits |
| queued | In the flip once two frames are queued; `finish` waits for them all |
| compositor | In the flip, as with blocking. But a picture must arrive 7 ms before its refresh |
| ignored | Nowhere: vsync reports success and does nothing |
| variable | Nowhere below the top rate: the display follows the game |
"""

import math
from collections import deque
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import pairwise
from random import Random
from statistics import median
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

from dashclock import Clock, DisplayPacer, FakeTime
from game.app import App
from game.backends import Windowed
from game.desktop.controls import DEFAULT_LABELS
from game.desktop.sounds import Sounds
from game.pacing import WindowPacing
from game.render.gl import headless_context
from game.saves.store import Store
from game.window_devices import WindowDevices
from tests.world.maps import flat

WAITING = "blocking", "deferred", "queued"
MODELS = *WAITING, "compositor", "ignored", "variable"
SETTLING_SECONDS = 3
COMPOSITOR_NS = 7_000_000
LAG_TARGETS = [  # the model, its true and reported rates, the work, and the most lag, in ms
    ("blocking", 60, 60, (1, 2), 6),
    ("deferred", 59.94, 59, (1.5, 3), 7),
    ("queued", 119.88, 119, (1, 2), 5.5),
    ("blocking", 60, 60, (4.5, 9), 13),
    ("compositor", 60, 60, (1, 2), 14),
]


class Display:
    """`shown` has the instant at which each flipped picture reached the screen, in nanoseconds.

    A wait ends 0 to 2 ms late, or else late by one of `late_ms`, picked at random. A frame's work
    is picked from the range `work_ms`, unless `script_ms` has an entry left for it.
    """

    def __init__(self, model, hz, reported=None, work_ms=(0.5, 1.5), seed=0, late_ms=()):
        self.model = model
        self.work_ms = work_ms
        self.script_ms = deque()
        self.late_ms = late_ms
        self.vsync = True
        self.time = FakeTime()
        self.sleep = self.time.advance
        self.shown = []
        self.polled = []  # when the input was read, for each picture
        self._chance = Random(seed)
        self.plug_in(hz, reported)

    def plug_in(self, hz, reported=None):
        self.period_ns = 1e9 / hz
        self.reported = round(hz) if reported is None else reported

    def poll(self):
        self.polled.append(self.time.ns)
        return []

    def draw(self, *_, **__):
        if self.model == "deferred":
            self.finish()
        ms = self.script_ms.popleft() if self.script_ms else self._chance.uniform(*self.work_ms)
        self.time.advance(ms / 1000)

    def flip(self):
        now, last = self.time.ns, self.shown[-1] if self.shown else -self.period_ns
        if self.model == "ignored" or not self.vsync:
            self.shown.append(now)
        elif self.model == "variable":
            self.shown.append(max(now, last + self.period_ns))
        else:
            ready = now + COMPOSITOR_NS if self.model == "compositor" else now
            refresh = math.ceil(max(ready, last + self.period_ns / 2) / self.period_ns)
            self.shown.append(refresh * self.period_ns)
        if self.model in ("blocking", "compositor", "variable"):
            self.finish()
        elif self.model == "queued" and len(self.shown) > 2:
            self._wait_for(self.shown[-3])

    def finish(self):
        if self.shown:
            self._wait_for(self.shown[-1])

    def _wait_for(self, at_ns):
        if at_ns > self.time.ns:
            ms = self._chance.choice(self.late_ms) if self.late_ms else self._chance.uniform(0, 2)
            self.time.ns = math.floor(at_ns + ms * 1e6) + 1

    def judge(self, world_ns, settling=SETTLING_SECONDS):
        """From the world time in each picture: the uneven share, the repeats and the median lag.

        A frame is uneven if the world moved by 2% of a period more or less than the screen waited.
        """
        start_ns = self.shown[-len(world_ns)] + settling * 1e9
        frames = zip(pairwise(self.shown[-len(world_ns) :]), pairwise(world_ns), strict=True)
        moves = [(b - a, after - before) for (a, b), (before, after) in frames if a >= start_ns]
        uneven = sum(abs(waited - moved) > 0.02 * self.period_ns for waited, moved in moves)
        repeats = sum(max(round(waited / self.period_ns) - 1, 0) for waited, _ in moves)
        lags = zip(self.polled[-len(moves) :], self.shown[-len(moves) :], strict=True)
        return SimpleNamespace(
            lag_ms=median(shown - polled for polled, shown in lags) / 1e6,
            uneven=uneven / len(moves),
            repeats=repeats,
            fps=1e9 * len(moves) / sum(waited for waited, _ in moves),
        )


class Loop:
    """The library's three lines on a simulated display, with no game. It is quick to run."""

    def __init__(self, display, **options):
        self.display = display
        self.pacer = DisplayPacer(
            display.reported, now=display.time, sleep=display.sleep, **options
        )
        self.clock = Clock(now=self.pacer)

    def frame(self):
        self.pacer.wait()
        self.display.poll()
        self.clock.tick(int)
        self.display.draw()
        self.pacer.flip(self.display.flip, self.display.finish)

    def watch(self, seconds, settling=SETTLING_SECONDS):
        """Run, and judge what the display showed after the first `settling` seconds."""
        world_ns = []
        end_ns = self.display.time.ns + seconds * 1e9
        while self.display.time.ns < end_ns:
            self.frame()
            world_ns.append(self.clock.world_ns)
        return self.display.judge(world_ns, settling)


class _Window(MagicMock):
    size, visible, graphics_reset, controls = (64, 36), True, False, MagicMock()
    controls.labels = DEFAULT_LABELS


@contextmanager
def game_on(display, fps=None, store=None):
    """The real loop, backend and pacing. Only the window, the waits and the drawing are fake."""
    window, ctx = _Window(), headless_context()
    window.flip, window.poll = display.flip, display.poll
    window.set_vsync = partial(setattr, display, "vsync")
    # As the real window does, it takes 0 and 1 to mean unknown.
    type(window).refresh_rate = property(
        lambda _: display.reported if display.reported > 1 else None
    )
    fakes = {
        "game.backends.window_context": lambda: ctx,
        "game.window_devices.Sounds": lambda: SimpleNamespace(
            **dict.fromkeys(_AUDIO, lambda *_: None)
        ),
        "game.backends.WindowPacing": partial(
            WindowPacing, now=display.time, sleep=display.time.advance
        ),
        "game.scripting.report.time": SimpleNamespace(perf_counter=lambda: display.time.ns / 1e9),
    }
    with ExitStack() as stack:
        for name, fake in fakes.items():
            stack.enter_context(patch(name, fake))
        stack.callback(ctx.release)
        backend = Windowed(window)
        devices = WindowDevices(backend, fps)
        app = stack.enter_context(closing(App(backend, flat("S."), store or Store(), (), devices)))
        ctx.finish, app.renderer.draw, app.game.draw_list = display.finish, display.draw, float
        yield app


_AUDIO = [name for name in dir(Sounds) if not name.startswith("_")]


def watch(app, display, seconds):
    """Run the game, and judge what the display showed."""
    world_ns, end_ns = [], display.time.ns + seconds * 1e9

    def note_the_last_frame():
        world_ns.append(app.clock.world_time * 1e9)
        return display.time.ns >= end_ns

    app.run(lambda: None, stopped=note_the_last_frame)
    return display.judge(world_ns[1:])
