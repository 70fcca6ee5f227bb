"""The timeline's record, on fake time, and its picture on a plain Surface."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from dashclock import Clock, FakeTime, Rewind
from dashclock.timeline import Frame, Timeline

SLOW = "slow 0.3\N{MULTIPLICATION SIGN}"
GROUND = 90, 150, 200


class Game:
    def __init__(self, fps=50):
        self.now, self.fps = FakeTime(), fps
        self.clock = Clock(10_000, now=self.now)
        self.timeline = Timeline(self.clock)
        self.clock.tick(list)

    def run(self, seconds):
        for _ in range(round(seconds * self.fps)):
            self.now.advance(1 / self.fps)
            self.clock.tick(list)
            self.timeline.record()

    def spans(self):
        return [(s.name, round(s.start, 6), round(s.end, 6)) for s in self.timeline.spans]

    def picture(self, size=(800, 600), *rect):
        surface = pygame.Surface(size)
        surface.fill(GROUND)
        self.timeline.draw(surface, *rect)
        return pygame.surfarray.array3d(surface)


@pytest.mark.parametrize("fps", [20, 60, 144])
def test_a_hold_is_recorded_at_its_own_instant_at_any_frame_rate(fps):
    game = Game(fps)
    game.clock.schedule_real(0.123, lambda: game.clock.slow_motion(0.3, 1, ease_in=0.5))
    game.clock.schedule_real(0.456, game.clock.hitstop)
    game.run(2)
    assert game.spans() == [(SLOW, 0.123, 1.123), ("hitstop", 0.456, 0.536)]


@pytest.mark.parametrize("blocking", [False, True])
def test_a_pause_splits_a_hold_even_if_its_menu_never_ticks(blocking):
    game = Game()
    game.clock.slow_motion(0.3, 1)
    game.run(0.4)
    game.clock.pause()
    game.now.advance(1) if blocking else game.run(1)
    game.clock.resume()
    game.run(1)
    assert game.spans() == [(SLOW, 0, 0.4), ("paused", 0.4, 1.4), (SLOW, 1.4, 2)]


def test_a_stall_and_the_time_scale_are_recorded():
    game = Game()
    game.now.advance(0.48)
    game.run(0.02)
    game.clock.time_scale = 2
    game.run(0.5)
    assert game.spans() == [("dropped 0.42 s", 0.08, 0.5), ("time_scale 2", 0.5, 1)]
    assert game.timeline.frames[0] == Frame(0.5, 8)
    assert game.timeline.frames[-1].steps == 4


def test_a_rewind_is_recorded_and_drawn_in_violet_and_does_not_undo_the_record():
    game = Game()
    rewind = Rewind(game.clock, [game.timeline])
    game.run(2)
    assert not (game.picture() == (199, 140, 255)).all(axis=2).any()
    rewind.active = True
    game.run(0.5)
    assert game.timeline.frames[-1].steps == -2
    assert game.spans() == [("rewind", 2, 2.5)]
    assert (game.picture() == (199, 140, 255)).all(axis=2).sum() > 1000


def test_the_record_keeps_three_seconds_and_no_more():
    game = Game()
    for _ in range(100):
        game.clock.hitstop()
        game.run(0.5)
    assert [start for _, start, _ in game.spans()] == [47, 47.5, 48, 48.5, 49, 49.5]
    record = game.timeline._record
    assert len(record._growing) == 6
    assert len(record.bars) + len(record.world_marks) + len(record.real_marks) < 3 * (50 + 20) + 5


def test_a_frame_of_several_ticks_is_one_frame_with_all_its_holds():
    game = Game()
    for _ in range(2):
        game.clock.hitstop(0.005)
        game.timeline.observe()
        game.now.advance(0.025)
        game.clock.tick(list)
        game.timeline.observe()
    game.timeline.record()
    assert game.spans() == [("hitstop", 0, 0.005), ("hitstop", 0.025, 0.03)]
    assert list(game.timeline.frames) == [Frame(0.05, 4)]


def test_a_subclass_shows_a_rewind_and_names_of_the_games_own():
    class OwnTimeline(Timeline):
        def read(self):
            reading = super().read()
            steps = min(reading.steps, 200 - reading.steps)  # It turns back after a second.
            names = dict.fromkeys(reading.holds, "stunned")
            return reading._replace(steps=steps, world_time=steps / 100, holds=names)

    game = Game()
    game.timeline = OwnTimeline(game.clock)
    game.run(1.5)
    game.clock.hitstop(0.1)
    game.run(0.1)
    assert game.spans() == [("rewind", 1, 1.5), ("stunned", 1.5, 1.6)]


def test_a_timeline_that_was_hidden_does_not_call_that_time_one_long_frame():
    game = Game()
    for _ in range(100):
        game.now.advance(0.02)
        game.clock.tick(list)
    game.run(0.1)
    assert not game.spans()
    assert {frame.steps for frame in game.timeline.frames} == {2}


def test_a_hitstop_is_drawn_in_amber_and_scrolls_at_a_third_of_the_plot_a_second():
    game = Game()
    game.clock.hitstop(0.3)
    bars = []
    for _ in range(2):
        game.run(1)
        bars.append(np.nonzero((game.picture() == (255, 189, 76)).all(axis=2))[0])
    plot_width = (np.ptp(bars[0]) + 2) * 10  # with its last pixel, and a gap of one
    assert 600 < plot_width < 750
    assert bars[0].min() - bars[1].min() == pytest.approx(plot_width / 3, abs=8)


def test_it_draws_only_in_its_rect():
    game = Game()
    game.clock.slow_motion()
    game.run(4)
    xs, ys = np.nonzero((game.picture((800, 600), (100, 50, 300, 120)) != GROUND).any(axis=2))
    assert (xs.min(), ys.min(), xs.max(), ys.max()) == (100, 50, 399, 169)


@pytest.mark.parametrize("size", [(1, 1), (64, 64), (320, 180), (300, 900), (2560, 1440)])
def test_it_draws_on_a_surface_of_any_size_even_after_pygame_has_quit(size):
    game = Game()
    game.run(1)
    first = game.picture(size)
    pygame.quit()
    assert (first != GROUND).any()
    assert (game.picture(size) == first).all()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("clock", lambda _: Timeline(pygame.time.Clock())),
        ("surface", lambda timeline: timeline.draw(None)),
        ("rect", lambda timeline: timeline.draw(pygame.Surface((9, 9)), (1, 2))),
        ("rect", lambda timeline: timeline.draw(pygame.Surface((9, 9)), (0, 0, 9, -9))),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(name, call):
    game = Game()
    game.now.advance(0.02)
    game.clock.tick(list)
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        call(game.timeline)
    assert not game.timeline.frames


def test_only_drawing_needs_pygame(each_pygame):
    program = """
import sys
from dashclock import Clock
from dashclock.timeline import Timeline
timeline = Timeline(Clock())
timeline.record()
assert "pygame" not in sys.modules
import pygame
surface = pygame.Surface((640, 480), depth=int(sys.argv[1]))
timeline.draw(surface)
assert surface.get_at((320, 440))[:3] != (0, 0, 0)
"""
    for depth in "16", "32":
        command = [sys.executable, "-c", program, depth]
        subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
