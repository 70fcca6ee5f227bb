"""`--check`: test the clock and the shaders against known values, on this machine's OpenGL.

Clock state and pixels are printed side by side, which shows whether a failure is in Python or GL.
It runs OpenGL through EGL, with no window. If the machine lacks EGL, it opens a small window.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from dashclock import Clock, EffectClock, FakeTime, UvFlow, flow_offset
from game.check.drawing import drawing_checks
from game.check.frost import frost_checks
from game.desktop.window import Window, has_display
from game.errors import BadInput
from game.files.console import print_result
from game.render.gl import Context, Target, headless_context, window_context
from game.render.overlay import EnergyBarPainter
from game.view.draw import EnergyBar
from game.view.interface.hud import FLOW_DIRECTION, FLOW_SPEED

Result = tuple[str, bool]
Pixel = tuple[int, ...]

_DARK = (6, 26, 46)
_BRIGHT = (26, 209, 235)
_BAR_SIZE = 256, 16
# Label, seconds to run, whether paused; then the expected effect time, UV offset and pixels.
_BAR_ROWS = (
    ("Run 1 s", 1, False, 1, (0.15, 0.20), (_BRIGHT, _BRIGHT, _DARK)),
    ("Pause 3 s", 3, True, 1, (0.15, 0.20), (_BRIGHT, _BRIGHT, _DARK)),
    ("Run 1 s", 1, False, 2, (0.30, 0.40), (_DARK, _DARK, _DARK)),
)
_WHOLE_PERIOD = ("Run 2 s", 2, False, 0, (0.0, 0.0), (_DARK, _BRIGHT, _BRIGHT))


def check() -> bool:
    with _any_context() as ctx:
        return _check(ctx)


@contextmanager
def _any_context() -> Iterator[Context]:
    """Without EGL there is no headless context, but a window's will do as well."""
    try:
        ctx = headless_context()
    except BadInput:
        if not has_display():
            raise
    else:
        yield ctx
        ctx.release()
        return
    with closing(Window(_BAR_SIZE)):
        yield window_context()


def _check(ctx: Context) -> bool:
    print_result(f"{ctx.info['GL_RENDERER']}, OpenGL {ctx.info['GL_VERSION']}")
    heading = f"{'Moment':10} Wall Effect  {'Offset':13} {'Centre':14} {'Right: repeat':14} clamp"
    sections = {
        "Time, with a 10,000 microsecond step at 30 and 144 fps": _time(),
        f"Energy bar on UvFlow\n        {heading}": _energy_bar(ctx, periodic=False),
        f"Energy bar on EffectClock(4)\n        {heading}": _energy_bar(ctx, periodic=True),
        "Frost": frost_checks(ctx),
        "Every shader": drawing_checks(ctx),
    }
    passed = 0
    failed = 0
    for title, results in sections.items():
        print_result(f"\n{title}")
        for line, good in results:
            print_result(f"  {'ok  ' if good else 'FAIL'}  {line}")
            passed += good
            failed += not good
    print_result(f"\n{passed} passed, {failed} failed")
    return not failed


def _do_nothing(*_: object) -> None:
    pass


class _Rig:
    """A clock with a 10,000 microsecond step, on fake time at one frame rate."""

    def __init__(self, fps: int) -> None:
        self._time = FakeTime()
        self._frame_ns = 10**9 // fps
        self.clock = Clock(10_000, now=self._time)
        self.clock.tick(_do_nothing)

    def run(self, seconds: float, each_frame: Callable[[float], object] = _do_nothing) -> None:
        end_ns = self._time.ns + round(seconds * 1e9)
        while self._time.ns < end_ns:
            self._time.ns = min(self._time.ns + self._frame_ns, end_ns)
            self.clock.tick(_do_nothing)
            each_frame(self.clock.world_dt)


def _time() -> Iterator[Result]:
    def slow(rig: _Rig) -> None:
        rig.clock.slow_motion()
        rig.run(2)

    def hit_in_slow(rig: _Rig) -> None:
        rig.clock.slow_motion()
        rig.clock.schedule_real(0.2, rig.clock.hitstop)
        rig.run(2)

    def overlap(rig: _Rig) -> None:
        rig.clock.time_scale = 0.5
        rig.clock.hitstop()
        rig.clock.schedule_real(0.05, rig.clock.hitstop)
        rig.run(1)

    def paused_hit(rig: _Rig) -> None:
        rig.clock.hitstop()
        rig.clock.schedule_real(0.04, rig.clock.pause)
        rig.clock.schedule_real(2.04, rig.clock.resume)
        rig.run(3)

    for name, play, expected in (
        ("Slow motion, then 2 s", slow, 0.95),
        ("The same with a hitstop at 0.2 s", hit_in_slow, 0.926),
        ("Half speed, hitstops at 0 and 50 ms, to 1 s", overlap, 0.435),
        ("A hitstop, paused at 40 ms for 2 s, to 3 s", paused_hit, 0.92),
    ):
        rigs = _Rig(30), _Rig(144)
        for rig in rigs:
            play(rig)
        found = [rig.clock.world_time for rig in rigs]
        yield f"{name:44} world time {found[0]} and {found[1]}", found == [expected] * 2


def _energy_bar(ctx: Context, periodic: bool) -> Iterator[Result]:
    rig = _Rig(60)
    stripes = UvFlow(FLOW_DIRECTION, FLOW_SPEED)
    effect = EffectClock(4)
    painter = EnergyBarPainter(ctx)
    target = Target(ctx, _BAR_SIZE, "f1")

    def middle_row(offset: tuple[float, float], repeat: bool) -> list[Pixel]:
        target.framebuffer.use()
        painter.draw(
            EnergyBar((0, 0, *_BAR_SIZE), 1, offset, repeat), target.framebuffer, _BAR_SIZE
        )
        row = target.framebuffer.read((0, _BAR_SIZE[1] // 2, _BAR_SIZE[0], 1))
        return [tuple(row[x : x + 3]) for x in range(0, len(row), 3)]

    rows = [*_BAR_ROWS, _WHOLE_PERIOD] if periodic else list(_BAR_ROWS)
    for moment, seconds, paused, want_time, want_offset, want_pixels in rows:
        if paused:
            rig.clock.pause()
        else:
            rig.clock.resume()
        rig.run(seconds, effect.advance if periodic else stripes.advance)
        elapsed = effect.seconds if periodic else rig.clock.world_time
        offset = flow_offset(FLOW_DIRECTION, FLOW_SPEED, elapsed) if periodic else stripes.offset
        repeated = middle_row(offset, True)
        clamped = middle_row(offset, False)
        pixels = repeated[len(repeated) // 2], repeated[-1], clamped[-1]
        good = (
            elapsed == want_time
            and np.allclose(offset, want_offset, rtol=0, atol=1e-9)
            and np.allclose(pixels, want_pixels, rtol=0, atol=1)
        )
        colours = " ".join(f"{', '.join(map(str, pixel)):14}" for pixel in pixels).rstrip()
        state = f"{rig.clock.real_time:4g} {elapsed:6g}  ({offset[0]:.2f}, {offset[1]:.2f})"
        yield f"{moment:10} {state}  {colours}", good
    painter.release()
    target.release()
