"""Random play with every kind of control: nothing is lost, doubled or left stuck."""

import random
from collections import Counter
from types import SimpleNamespace

import pygame
import pytest
from pygame import K_LEFT, K_SPACE, K_p

from dashclock import Rewind
from tests.library.pygame_clock.rig import CLICK

# Each control, and the positions that the player puts it in. The first is at rest.
POSITIONS = {
    K_LEFT: [False, True],
    K_SPACE: [False, True],
    CLICK: [False, True],
    "button": [False, True],
    "hat": [(0, 0), (1, 0), (1, 1), (-1, 0)],
    "stick": [0, 1, -1],
    "trigger": [-1, 1],
}
AXES = {"stick": 0, "trigger": 5}


def pushed(control, tilt):
    """The position that an axis is in, for a game with a threshold near the end of its travel."""
    return round(tilt) if abs(tilt) > 0.9 else POSITIONS[control][0]


class Game:
    """Counts each arrival at a position, by polling. What it keeps from events must agree."""

    def __init__(self, clock, pad):
        self.clock, self.joystick = clock, clock.joystick(pad.joystick)
        at_rest = {control: positions[0] for control, positions in POSITIONS.items()}
        self.world = SimpleNamespace(at=at_rest, arrivals=Counter(), aim=0, keys=None)

    def step(self):
        world, heard = self.world, dict(self.world.at)
        for control, position in filter(None, map(self.hear, self.clock.events())):
            assert control in AXES or position != heard[control], "an event is doubled"
            heard[control] = position
        assert self.poll() == heard
        for control, position in heard.items():
            if position not in (world.at[control], POSITIONS[control][0]):
                world.arrivals[control, position] += 1
        world.at = heard
        world.aim += self.clock.get_mouse_rel()[0]

    def poll(self):
        keys = self.world.keys = self.clock.get_pressed()
        return {
            K_LEFT: keys[K_LEFT],
            K_SPACE: keys[K_SPACE],
            CLICK: self.clock.get_mouse_pressed()[0],
            "button": self.joystick.get_button(0),
            "hat": self.joystick.get_hat(0),
            **{name: pushed(name, self.joystick.get_axis(axis)) for name, axis in AXES.items()},
        }

    def hear(self, event):
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                assert event.key != K_p, "the press that ended a pause has leaked"
                return event.key, event.type == pygame.KEYDOWN
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                return CLICK, event.type == pygame.MOUSEBUTTONDOWN
            case pygame.JOYBUTTONDOWN | pygame.JOYBUTTONUP:
                return "button", event.type == pygame.JOYBUTTONDOWN
            case pygame.JOYHATMOTION:
                return "hat", event.value
            case pygame.JOYAXISMOTION if event.axis in AXES.values():
                control = "stick" if event.axis == AXES["stick"] else "trigger"
                return control, pushed(control, event.value)
        return None


class Player:
    """Works the controls at random, and keeps count of what the game ought to end up with."""

    def __init__(self, seed, clock, run, hands, pad):
        self.chance = random.Random(seed)
        self.clock, self.run, self.hands, self.pad = clock, run, hands, pad
        self.game = Game(clock, pad)
        self.rewind = Rewind(clock, self.game.world, check=seed % 4 == 0)
        self.at = dict(self.game.world.at)  # where the controls really are
        self.told = dict(self.at)  # where the game will have them, when it has heard everything
        self.arrivals, self.aim = Counter(), 0

    def frame(self):
        self.run(1 / self.chance.choice([15, 60, 144, 1_000]), self.game.step)

    def work(self):
        """Move one control, or the mouse. Returns how far the mouse went."""
        control = self.chance.choice([*POSITIONS, "mouse"])
        if control == "mouse":
            distance = self.chance.randrange(-30, 30)
            self.hands.move(self.hands.position[0] + distance, 0)
            return distance
        old = self.at[control]
        new = self.at[control] = self.chance.choice([p for p in POSITIONS[control] if p != old])
        if control in AXES:
            on_the_way = sorted(self.chance.uniform(0.15, 0.85) for _ in range(3))
            self.pad.axis(AXES[control], *(old + (new - old) * part for part in on_the_way), new)
            self.pad.axis(AXES[control], new * 0.97 + self.chance.uniform(-0.02, 0.02))  # a tremble
        elif control == "hat":
            self.pad.hat(*new)
        elif control == "button":
            self.pad.button(0, new)
        else:
            self.hands.down(control) if new else self.hands.up(control)
        return 0

    def expect_the_differences(self):
        for control, position in self.at.items():
            if position not in (self.told[control], POSITIONS[control][0]):
                self.arrivals[control, position] += 1
        self.told = dict(self.at)

    def fiddle(self):
        for _ in range(self.chance.randrange(12)):
            self.work()
            if self.chance.random() < 0.5:
                self.frame()

    def play(self):
        self.aim += self.work()
        self.expect_the_differences()

    def change_speed(self):
        self.clock.time_scale = self.chance.choice([0.3, 1, 1, 2])
        self.clock.hitstop(self.chance.choice([0, 0.08]))

    def pause(self):
        self.clock.pause(), self.fiddle(), self.frame()
        self.hands.down(K_p), self.clock.resume()
        self.expect_the_differences()
        self.play(), self.frame(), self.hands.up(K_p)

    def go_back(self):
        world = self.game.world
        self.rewind.active = True
        self.frame(), self.fiddle()
        self.rewind.active = False
        self.told, self.arrivals, self.aim = dict(world.at), Counter(world.arrivals), world.aim
        self.expect_the_differences()
        steps = self.clock.steps
        while self.clock.steps == steps:  # until then, a release would count as part of the rewind
            self.frame()

    def check(self):
        for _ in range(5):
            self.run(0.4, self.game.step)
        world = self.game.world
        assert (world.at, world.arrivals, world.aim) == (self.at, self.arrivals, self.aim)


@pytest.mark.parametrize("hands", ["simulated"], indirect=True)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_is_lost_doubled_or_left_stuck(clock, run, hands, pad, seed):
    player = Player(seed, clock, run, hands, pad)
    actions = [player.play, player.frame, player.change_speed, player.pause, player.go_back]
    for _ in range(6):
        for action in player.chance.choices(actions, weights=[40, 20, 5, 3, 1], k=60):
            action()
        player.check()
    assert player.arrivals.total() > 30
