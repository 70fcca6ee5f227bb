"""An event that a step posts reaches the next step, and the main loop, once each."""

from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from pygame.event import Event, post

from dashclock import PygameClock, Rewind

BOOM, BEEP = pygame.USEREVENT + 1, pygame.USEREVENT + 2


class Game:
    """Step 10 does `action`. It notes the steps that hear of `kind`, and what its loop hears."""

    def __init__(self, clock, run, kind=BOOM, action=None):
        self.clock, self.run, self.kind = clock, run, kind
        self.action = action or (lambda: post(Event(kind, key=pygame.K_a)))
        self.world = SimpleNamespace(heard_in=[])
        self.loop_heard = []

    def step(self):
        self.world.heard_in += [self.clock.steps for _ in self.clock.events(self.kind)]
        if self.clock.steps == 10:
            self.action()

    def play(self, seconds, fps=60):
        for _ in range(round(seconds * fps)):
            for event in pygame.event.get():
                self.loop_heard.append(event.type)
                self.clock.handle(event)
            self.run(1 / fps, self.step)


@pytest.mark.parametrize("kind", [BOOM, pygame.KEYDOWN])
@pytest.mark.parametrize("fps", [15, 60, 240])
def test_it_is_heard_in_the_next_step_at_any_frame_rate(clock, run, fps, kind):
    game = Game(clock, run, kind)
    game.play(0.4, fps)
    assert (game.world.heard_in, game.loop_heard.count(kind)) == ([11], 1)
    assert not clock.get_pressed()[pygame.K_a]  # as in pygame


@pytest.mark.parametrize("back_to", [9, 10, 11])
def test_it_is_heard_once_after_a_rewind(clock, run, back_to):
    game = Game(clock, run)
    rewind = Rewind(clock, game.world)
    game.play(0.2, 100)
    rewind.active = True
    game.play((20 - back_to) / 100, 100)
    assert clock.steps == back_to
    rewind.active = False
    game.play(0.2)
    assert game.world.heard_in == [11]


@pytest.mark.parametrize("fps", [15, 100])
def test_taking_each_step_twice_doubles_nothing(clock, run, fps):
    game = Game(clock, run, action=lambda: (post(Event(BOOM)), post(Event(pygame.QUIT))))
    clock.set_timer(BEEP, 90, 3)
    Rewind(clock, game.world, check=True)
    game.play(0.4, fps)
    assert game.world.heard_in == [11]
    assert [game.loop_heard.count(kind) for kind in (BOOM, pygame.QUIT, BEEP)] == [1, 1, 3]


@pytest.mark.parametrize("check", [False, True])
def test_an_event_may_carry_what_cannot_be_compared(clock, run, check):
    Rewind(clock, [], check=check)
    run(0.03, lambda: post(Event(BOOM, place=np.zeros(2), by=SimpleNamespace)))
    assert len(pygame.event.get(BOOM)) == 3


def test_what_was_in_the_queue_before_the_step_stays_there_in_order(clock, run):
    seen = []
    clock.set_timer(BEEP, 10, 1)
    post(Event(BOOM, by="loop"))
    run(0.01, lambda: post(Event(BOOM, by="step")))
    run(0.01, lambda: seen.extend(event.by for event in clock.events(BOOM)))
    queue = pygame.event.get([BOOM, BEEP])
    assert (seen, [getattr(event, "by", "timer") for event in queue]) == (
        ["step"],
        ["loop", "step", "timer"],
    )


def test_a_restart_in_the_same_step_does_not_delay_it(clock, run):
    game = Game(clock, run, action=lambda: (clock.cancel_all(), post(Event(BOOM))))
    clock.set_timer(BEEP, 10)
    game.play(0.4, 15)
    assert game.world.heard_in == [11]


def test_real_input_that_the_step_pumps_is_not_taken_for_a_post(clock, run, pad):
    def action():
        post(Event(BOOM))
        pad.sdl.SDL_JoystickSetVirtualButton(pad.address, 0, True)
        pygame.event.pump()

    joystick, held = clock.joystick(pad.joystick), []
    game = Game(clock, run, action=action)
    game.play(0.4, 15)
    pad.button(0, False), pad.button(0, True)
    run(0.02, lambda: held.append(joystick.get_button(0)))
    assert (game.world.heard_in, held) == ([11], [False, True])


def test_a_world_timer_and_a_child_may_post_and_a_child_hears(clock, run):
    child, heard = clock.child(), []

    def childs_step():
        heard.extend((clock.steps, event.by) for event in child.events(BOOM))
        if clock.steps == 2:
            post(Event(BOOM, by="child"))

    clock.schedule_world(0.05, lambda: post(Event(BOOM, by="timer")))
    run(0.1, lambda: child.tick(childs_step))
    assert heard == [(3, "child"), (6, "timer")]


def test_another_scenes_clock_hears_it_from_the_main_loop(clock, time, run):
    other, heard = PygameClock(10_000, 100, time), []
    run(0.01, lambda: post(Event(BOOM)))
    other.handle(*pygame.event.get(BOOM))
    other.step_once(lambda: heard.extend(other.events()))
    assert heard == [Event(BOOM)]
