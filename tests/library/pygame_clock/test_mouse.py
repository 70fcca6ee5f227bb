"""Clicks are counted and motion adds up. test_pygame_clock.py runs these with a real mouse too."""

import pygame
import pytest
from pygame import MOUSEMOTION, Vector2
from pygame.event import Event

from dashclock import Rewind
from tests.library.pygame_clock.rig import CLICK


class Aim:
    """A step that adds up the mouse's motion, in both ways that a game might."""

    def __init__(self, clock):
        self.clock = clock
        self.polled, self.heard, self.position = Vector2(), Vector2(), None

    def __call__(self):
        self.polled += self.clock.get_mouse_rel()
        for event in self.clock.events(MOUSEMOTION):
            self.heard += event.rel
            self.position = event.pos

    @property
    def turned(self):
        assert self.polled == self.heard
        return self.polled


@pytest.fixture
def aim(clock, run, hands):
    hands.move(99, 99), hands.move(100, 100), run(0.01)
    return Aim(clock)


def test_ten_clicks_in_slow_motion_are_ten_presses_and_ten_releases(clock, run, hands):
    seen = []

    def step():
        seen.append((clock.get_mouse_just_pressed(), clock.get_mouse_just_released()))

    clock.time_scale = 0.3
    for _ in range(10):
        hands.down(CLICK), run(1 / 144, step), hands.up(CLICK), run(0.1, step)
    none, left = (False,) * 5, (True, *[False] * 4)
    assert [each for each in seen if each != (none, none)] == [(left, none), (none, left)] * 10


@pytest.mark.parametrize(("fps", "scale"), [(15, 1), (144, 1), (60, 0.3)])
def test_motion_counts_once_at_any_rate(clock, run, hands, aim, fps, scale):
    clock.time_scale = scale
    for frame in range(1, 21):
        hands.move(100 + 7 * frame, 100 - frame), run(1 / fps, aim)
    run(0.1, aim)
    assert (aim.turned, clock.get_mouse_rel()) == ((140, -20), (0, 0))


def test_motion_in_a_pause_turns_nothing_but_the_steps_learn_the_place(clock, run, hands, aim):
    hands.move(103, 100)
    clock.pause()
    for x in range(123, 304, 20):
        hands.move(x, 100), run(0.01, aim)
    clock.resume(), run(0.01, aim)
    assert (aim.turned, aim.position) == ((3, 0), (303, 100))
    hands.move(310, 100), run(0.01, aim)
    assert aim.turned == (10, 0)


def test_motion_while_a_paused_game_sleeps_turns_nothing(clock, run, hands, aim):
    clock.pause(), hands.move_unheard(300, 100), clock.resume()
    hands.move(305, 100), run(0.01, aim)
    assert aim.turned == (5, 0)


def test_motion_in_a_rewind_turns_nothing(clock, run, hands, aim):
    rewind = Rewind(clock, aim)
    hands.move(110, 100), run(0.1, aim), hands.move(150, 100), run(0.02, aim)
    rewind.active = True
    run(0.05, aim), hands.move(350, 100)
    rewind.active = False
    run(0.02, aim)
    assert (aim.turned, aim.position) == ((10, 0), (350, 100))


def test_moves_that_crowd_the_queue_add_up_on_each_side_of_a_click(clock, run, hands, aim):
    x_at_click = []

    def step():
        x = aim.heard.x
        for event in clock.events():
            x += event.rel[0] if event.type == MOUSEMOTION else 0
            if event.type == pygame.MOUSEBUTTONDOWN:
                x_at_click.append(x)
        aim()

    clock.hitstop(0.08)
    for x in range(1_197):
        if x == 300:
            hands.tap(CLICK)
        clock.handle(Event(MOUSEMOTION, pos=(x, 0), rel=(1, 0)))
    run(0.2, step)
    assert (aim.turned, x_at_click) == ((1_197, 0), [300])


def test_a_fingers_moves_add_up_too(clock, run):
    moved = []
    for _ in range(3_000):
        clock.handle(Event(pygame.FINGERMOTION, touch_id=1, finger_id=2, dx=0.5, dy=-0.25))
    run(0.01, lambda: moved.extend(Vector2(e.dx, e.dy) for e in clock.events(pygame.FINGERMOTION)))
    assert sum(moved, Vector2()) == (1_500, -750)


def test_a_frozen_child_gets_all_the_motion_afterwards(clock, run, hands, aim):
    hero = Aim(clock.child())
    hero.clock.hitstop(0.05)
    for x in 110, 120, 130:
        hands.move(x, 100), run(0.01, lambda: hero.clock.tick(hero))
    run(0.05, lambda: hero.clock.tick(hero))
    assert hero.turned == (30, 0)


def test_a_game_that_blocks_motion_events_can_still_poll(clock, run, hands, aim):
    pygame.event.set_blocked(MOUSEMOTION)
    run(0.01, aim), hands.move(130, 100), run(0.01, aim)
    assert aim.turned == (30, 0)
