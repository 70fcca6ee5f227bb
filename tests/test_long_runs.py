"""A month in the real loop leaves time exact and the stripes smooth. The soak looks for leaks."""

import sys
from fractions import Fraction

import numpy as np
import pytest

from dashclock import Clock
from game.desktop import pygame
from game.render.gl import Target
from scripts import soak
from tests.needs import need_opengl

DAY = 86_400
UNEVEN_NS = [3_599_999_999_937, 16_666_667, 7_200_000_000_001, 999]
SIZE = 640, 360


def assert_smooth_stripes(rig):
    """At 60 fps, every frame's bar is the one that exact arithmetic gives, and they move on."""
    rig.backend.stress.cap = 60
    rows = set()
    for _ in range(12):
        rig.app.frame()
        seconds = Fraction(round(rig.sample["world_time"] * 10**6), 10**6)
        offset = [float(seconds * Fraction(speed) % 1) for speed in ("0.15", "0.2")]
        assert rig.sample["flow_offset"] == offset
        left, top, width, height = rig.sample["energy_bar"]
        bright = rig.picture()[top + height // 2, left : left + width, 1] > 128
        phase = 4 * ((np.arange(width) + 0.5) / width + offset[0]) % 1
        on_an_edge = abs(phase * 2 - np.round(phase * 2)) < 1e-4
        assert ((bright == (phase >= 0.5)) | on_an_edge).all()
        rows.add(bright.tobytes())
    assert len(rows) >= 4  # 0.32 pixels a frame


def test_thirty_days_of_world_time_leave_the_stripes_exact_and_smooth(play, monkeypatch):
    """The world takes one step an hour, or this would be 324 million. All else is the game's."""
    monkeypatch.setattr("game.app.game_clock", lambda now: Clock(3600 * 10**6, 16, now))
    rig = play(intervals_ns=UNEVEN_NS, size=SIZE)
    rig.press("fast_forward")
    rig.run(DAY)
    rig.release("fast_forward")
    end = rig.run(29 * DAY)
    assert (end["real_time"], end["world_time"], end["steps"]) == (30 * DAY, 31 * DAY, 31 * 24)
    assert end["dropped_time"] == 0
    assert_smooth_stripes(rig)


def test_after_thirty_days_of_stalls_the_games_own_clock_is_exact(play):
    rig = play(intervals_ns=[DAY * 10**9 // 4], size=SIZE)
    end = rig.run(30 * DAY)
    assert (end["real_time"], end["steps"], end["world_time"]) == (30 * DAY, 120 * 16, 15.36)
    assert end["dropped_time"] == 30 * DAY - 15.36
    rig.backend.stress.cap = 60
    rig.tap("slow_motion", "hitstop")
    assert rig.run(2)["world_time"] == 16.286  # 15.36 + 1.42 * 0.3 + 0.5
    assert_smooth_stripes(rig)


@pytest.mark.skipif(sys.platform != "linux", reason="Windows has no /proc or glibc, nor has macOS")
def test_the_soak_would_see_a_leak_of_memory_or_of_gl_objects(ctx):
    megabytes, live, objects = soak.resident_mb(), soak.live_mb(), soak.gl_objects()
    leaked = b"x" * 50_000_000, Target(ctx, (1, 1), "f1")
    assert soak.resident_mb() - megabytes > soak.MOST_GROWTH_MB
    assert soak.live_mb() - live > 49
    assert soak.gl_objects() == objects + 2
    leaked[1].release()
    assert soak.gl_objects() == objects


def test_the_soak_plays_on_after_its_random_keys_choose_quit(tmp_path, monkeypatch):
    need_opengl()
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    player = soak.Player(tmp_path, seed=1)
    try:
        assert player.app.game.menu_stack.top.items[-1].label == "Quit"
        player._choose("Quit")
        then_ns = player.app.now_ns
        player._frame()
        assert player.app.now_ns > then_ns
    finally:
        player.app.close()
        player.app.backend.close()
        pygame.display.quit()
