"""Buttons, sticks, triggers and hats, through SDL's virtual joystick."""

import math
from itertools import groupby
from types import SimpleNamespace

import pygame
import pytest
from pygame.event import Event

from dashclock import Rewind

STICK, TRIGGER, START = 0, 5, 6


def work(pad, control, on):
    """Push a control all the way, or let it go. An axis passes through the places between."""
    if control == "button":
        pad.button(0, on)
    elif control == "hat":
        pad.hat(int(on), 0)
    elif control == "stick":
        pad.axis(STICK, *[0, 0.3, 0.7, 1][:: 1 if on else -1])
    else:
        pad.axis(TRIGGER, *[-1, -0.4, 0.4, 1][:: 1 if on else -1])


class Watcher:
    """A step that notes whether a control is pushed all the way, by polling and from events."""

    def __init__(self, clock, pad, control, through):
        self.clock, self.control = clock, control
        self.joystick = clock.joystick(getattr(pad, through))
        self.prefix, self.full = ("JOY", 1) if through == "joystick" else ("CONTROLLER", 32_768)
        self.state = SimpleNamespace(on=False)  # as a game keeps it from events
        self.seen = ""

    def __call__(self):
        polled = self._read_hat() if self.control == "hat" else self._read()
        assert polled == self.state.on
        self.seen += "X" if polled else "."

    def _events(self, *names):
        return self.clock.events([getattr(pygame, self.prefix + name) for name in names])

    def _read_hat(self):
        for event in self._events("HATMOTION"):
            self.state.on = event.value == (1, 0)
        return self.joystick.get_hat(0) == (1, 0)

    def _read(self):
        if self.control == "button":
            for event in self._events("BUTTONDOWN", "BUTTONUP"):
                if event.button == 0:
                    self.state.on = event in self._events("BUTTONDOWN")
            return self.joystick.get_button(0)
        axis = STICK if self.control == "stick" else TRIGGER
        for event in self._events("AXISMOTION"):
            if event.axis == axis:
                self.state.on = event.value > 0.9 * self.full
        return self.joystick.get_axis(axis) > 0.9 * self.full


WAYS = [(c, t) for c in ("button", "stick", "trigger") for t in ("joystick", "controller")]


@pytest.fixture(params=[*WAYS, ("hat", "joystick")], ids=" of a ".join)
def watcher(request, clock, pad):
    return Watcher(clock, pad, *request.param)


@pytest.mark.parametrize(
    ("fps", "scale", "hitstop"), [(144, 1, 0), (15, 1, 0), (60, 0.3, 0), (60, 1, 0.08)]
)
def test_twenty_taps_or_flicks_are_twenty(clock, run, pad, watcher, fps, scale, hitstop):
    clock.time_scale = scale
    for _ in range(20):
        clock.hitstop(hitstop)
        work(pad, watcher.control, True), run(1 / fps, watcher), work(pad, watcher.control, False)
        for _ in range(fps // 7):
            run(1 / fps, watcher)
    assert watcher.seen.count("X.") == 20


def test_twenty_in_one_long_freeze_are_twenty(clock, run, pad, watcher):
    for on in [True, False] * 20:
        work(pad, watcher.control, on)
    run(0.5, watcher)
    assert watcher.seen == "X." * 20 + "." * 10


@pytest.mark.parametrize(("then", "now"), [(True, False), (False, True), (True, True)])
def test_after_a_rewind_the_steps_hear_of_the_present_value(clock, run, pad, watcher, then, now):
    rewind = Rewind(clock, watcher.state, ignore=["seen"])
    work(pad, watcher.control, then), run(0.2, watcher)
    work(pad, watcher.control, not then), run(0.2, watcher)
    rewind.active = True
    run(0.3, watcher), work(pad, watcher.control, now)
    assert watcher.state.on == then
    rewind.active = False
    run(0.01, watcher)
    assert watcher.state.on == now


def test_after_a_rewind_to_right_a_stick_and_a_hat_that_are_left_now_are_left(clock, run, pad):
    rewind, heard = Rewind(clock, []), []
    pad.axis(STICK, 1), pad.hat(1, 0), run(0.2)
    pad.axis(STICK, -1), pad.hat(-1, 0), run(0.2)
    rewind.active = True
    run(0.3)
    rewind.active = False
    run(0.01, lambda: heard.extend(clock.events([pygame.JOYAXISMOTION, pygame.JOYHATMOTION])))
    assert [event.value for event in heard] == [pytest.approx(-1, abs=1e-4), (-1, 0)]


@pytest.mark.parametrize("menu_calls_handle", [True, False])
def test_what_is_let_go_in_a_pause_does_not_stick(clock, run, pad, watcher, menu_calls_handle):
    work(pad, watcher.control, True), run(0.01, watcher)
    clock.pause()
    pad.handle = clock.handle if menu_calls_handle else lambda event: None
    for on in False, True, False:
        work(pad, watcher.control, on)
    clock.resume(), run(0.03, watcher)
    assert watcher.seen == "X..."


@pytest.mark.parametrize("through", ["joystick", "controller"])
@pytest.mark.parametrize("menu_calls_handle", [True, False])
def test_the_button_that_chooses_resume_is_not_for_the_game_but_a_held_stick_is(
    clock, run, pad, through, menu_calls_handle
):
    fire, stick = (Watcher(clock, pad, control, through) for control in ("button", "stick"))
    work(pad, "stick", True), work(pad, "stick", False), run(0.02)
    clock.pause()
    pad.handle = clock.handle if menu_calls_handle else lambda event: None
    work(pad, "stick", True), pad.button(0, True)
    pad.handle = clock.handle
    clock.resume(), run(0.02, lambda: (fire(), stick()))
    pad.button(0, False), pad.button(0, True), run(0.01, fire)
    assert (fire.seen, stick.seen) == ("..X", "XX")


def test_between_steps_it_is_the_real_joystick_so_a_menu_can_share_it(clock, pad):
    joystick = clock.joystick(clock.joystick(pad.joystick))
    pad.button(START, True), clock.pause()
    assert joystick.get_button(START)
    pad.button(START, False)
    assert not joystick.get_button(START)
    assert joystick.get_name() == pad.joystick.get_name()
    with pytest.raises(pygame.error, match="button"):
        joystick.get_button(99)


@pytest.mark.parametrize("through", ["joystick", "controller"])
@pytest.mark.parametrize("tilt", [-1, -0.37, 0.001, 1])
def test_an_axis_has_exactly_pygames_value(clock, run, pad, through, tilt):
    real, seen = getattr(pad, through), []
    pad.axis(STICK, tilt)
    run(0.01, lambda: seen.extend(map(clock.joystick(real).get_axis, range(6))))
    assert seen == [real.get_axis(axis) for axis in range(6)]


def test_flicks_to_both_sides_are_seen_with_the_rest_between(clock, run, pad):
    joystick, seen = clock.joystick(pad.joystick), []
    pad.axis(STICK, 0.5, 1, 0.5, 0, -0.5, -1, -0.5, 0)
    run(0.1, lambda: seen.append(round(joystick.get_axis(STICK), 2)))
    assert [value for value, _ in groupby(seen)] == [1, 0, -1, 0]


def test_a_trembling_stick_holds_nothing_up(clock, run, pad):
    fire = Watcher(clock, pad, "button", "joystick")
    pad.axis(STICK, 0.5, 0.45), run(0.02)
    pad.axis(STICK, *[0.53, 0.47] * 1_500), pad.button(0, True), run(0.01, fire)
    assert fire.seen == "X"


def test_two_twirling_sticks_do_not_fall_behind_in_slow_motion(clock, run, pad):
    fire = Watcher(clock, pad, "button", "joystick")
    clock.time_scale = 0.2  # 20 steps a second, for two turns of each stick
    for frame in range(600):
        for axis in range(4):
            pad.axis(axis, math.sin(frame * math.tau / 31 + axis * 1.3))
        run(1 / 60)
    pad.button(0, True), run(0.1, fire)
    assert fire.seen.endswith("X")


def test_unplugging_lets_go(clock, run, pad, watcher):
    work(pad, watcher.control, True), run(0.01, watcher), pad.unplug(), run(0.02, watcher)
    assert watcher.seen == "X.."


def test_a_game_that_blocks_joystick_events_can_still_poll(clock, run, pad):
    pygame.event.set_blocked([pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP])
    fire = Watcher(clock, pad, "button", "joystick")
    pad.button(0, True), pad.button(0, False), run(0.02, fire)
    assert fire.seen == "X."


def test_a_frozen_child_loses_no_flick(clock, run, pad):
    hero = clock.child()
    stick = Watcher(hero, pad, "stick", "joystick")
    hero.hitstop(0.06)
    for on in [True, False] * 2:
        work(pad, "stick", on)
    run(0.12, lambda: hero.tick(stick))
    assert stick.seen == "X.X..."


def test_a_balls_motion_adds_up(clock, run):
    """SDL's virtual joystick has no ball."""
    real = SimpleNamespace(get_instance_id=lambda: 7, get_ball=lambda _: (9, 9))
    joystick, seen = clock.joystick(real), []
    for instance_id in 7, 8, 7:
        clock.handle(Event(pygame.JOYBALLMOTION, instance_id=instance_id, ball=0, rel=(2, -1)))
    run(0.02, lambda: seen.append(joystick.get_ball(0)))
    assert (seen, joystick.get_ball(0)) == ([(4, -2), (0, 0)], (9, 9))
