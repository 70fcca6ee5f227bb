"""Gamepads, through SDL's virtual joystick."""

import ctypes

import pygame
import pytest

from game.actions import Action, Lift, Notice, Press, Release, Touch
from game.desktop import sdl

RUMBLE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint16, ctypes.c_uint16)


class Description(ctypes.Structure):
    """SDL_VirtualJoystickDesc."""

    _fields_ = (
        *((name, ctypes.c_uint16) for name in ("version", "type", "axes", "buttons")),
        *((name, ctypes.c_uint16) for name in ("hats", "vendor", "product", "padding")),
        ("masks", ctypes.c_uint32 * 2),
        ("before", ctypes.c_void_p * 4),
        ("rumble", RUMBLE),
        ("after", ctypes.c_void_p * 3),
    )


class Pad:
    """Each method gives the inputs of the poll that follows."""

    def __init__(self, controls, vendor=0, product=0):
        self.controls, self.sdl, self.rumbles = controls, sdl.library(), []
        self.on_rumble = RUMBLE(lambda _, low, high: self.rumbles.append(low) or 0)
        description = Description(version=1, type=1, axes=6, buttons=15, rumble=self.on_rumble)
        description.vendor, description.product = vendor, product
        self.index = self.sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(description))
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.handle = ctypes.c_void_p(self.sdl.SDL_JoystickOpen(self.index))
        assert self.poll() == []

    def poll(self):
        return self.controls.translate(pygame.event.get())

    def button(self, name, down):
        number = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
        self.sdl.SDL_JoystickSetVirtualButton(self.handle, number, down)
        return self.poll()

    def axis(self, name, travel):
        number = getattr(pygame, f"CONTROLLER_AXIS_{name}")
        travel = travel * 2 - 1 if "TRIGGER" in name else travel
        self.sdl.SDL_JoystickSetVirtualAxis(self.handle, number, round(travel * 32767))
        return self.poll()

    def unplug(self):
        self.sdl.SDL_JoystickClose(self.handle)
        self.sdl.SDL_JoystickDetachVirtual(self.index)
        return self.poll()


@pytest.fixture
def pad(controls):
    return Pad(controls)


def key(kind):
    return [pygame.event.Event(kind, scancode=pygame.KSCAN_D)]


@pytest.mark.parametrize(
    ("button", "action"),
    [("A", "jump"), ("B", "dash"), ("X", "dash"), ("START", "pause"), ("DPAD_UP", "up")],
)
def test_buttons_act(pad, button, action):
    assert pad.button(button, True) == [Press(Action(action))]
    assert pad.button(button, False) == [Release(Action(action))]


@pytest.mark.parametrize(("axis", "action"), [("TRIGGERRIGHT", "focus"), ("TRIGGERLEFT", "rewind")])
def test_triggers_act(pad, axis, action):
    assert pad.axis(axis, 1) == [Press(Action(action))]
    assert pad.axis(axis, 0) == [Release(Action(action))]


def test_the_stick_has_a_dead_zone_and_does_not_chatter(pad):
    assert pad.axis("LEFTX", 0.35) == []
    assert pad.axis("LEFTX", 0.45) == [Press(Action.RIGHT)]
    assert pad.axis("LEFTX", 0.35) + pad.axis("LEFTX", 0.45) == []
    assert pad.axis("LEFTX", -1) == [Release(Action.RIGHT), Press(Action.LEFT)]
    assert pad.axis("LEFTX", -0.2) == [Release(Action.LEFT)]


def test_a_key_and_a_pad_share_one_press(pad, controls):
    assert controls.translate(key(pygame.KEYDOWN)) == [Press(Action.RIGHT)]
    assert pad.axis("LEFTX", 1) + controls.translate(key(pygame.KEYUP)) == []
    assert pad.axis("LEFTX", 0) == [Release(Action.RIGHT)]


def test_unplugging_releases_what_that_pad_held_and_plugging_in_again_works(pad, controls):
    controls.translate(key(pygame.KEYDOWN))
    pad.button("A", True)
    pad.axis("RIGHTX", 1)
    assert set(pad.unplug()) == {Release(Action.JUMP), Lift(1), Notice.PAD_LOST}
    assert controls.labels[Action.JUMP] == "Space"
    assert Pad(controls).button("A", True) == [Press(Action.JUMP)]


def test_losing_a_pad_that_is_not_being_played_goes_unnoticed(pad, controls):
    assert Pad(controls).unplug() == []
    pad.button("A", True)
    assert Pad(controls).unplug() == []
    pad.button("A", False)
    controls.translate(key(pygame.KEYDOWN))
    assert pad.unplug() == []
    assert controls.translate(key(pygame.KEYUP)) == [Release(Action.RIGHT)]


def test_losing_the_pad_last_played_is_reported_though_nothing_is_held(pad):
    pad.button("A", True)
    pad.button("A", False)
    assert pad.unplug() == [Notice.PAD_LOST]


@pytest.mark.parametrize(
    ("vendor", "product", "names"),
    [
        (0x054C, 0x0268, "Cross Cross Square R2 Start Select"),
        (0x054C, 0x09CC, "Cross Cross Square R2 Options Share"),
        (0x054C, 0x0CE6, "Cross Cross Square R2 Options Create"),
        (0x057E, 0x2009, "A A X ZR Plus Minus"),
        (0x045E, 0x02EA, "A A X RT Menu View"),
        (0x045E, 0x028E, "A A X RT Start Back"),
    ],
)
def test_hints_name_the_buttons_of_the_pad_last_used(pad, controls, vendor, product, names):
    pad.button("X", True)
    Pad(controls, vendor, product).button("A", True)
    actions = map(Action, ["jump", "confirm", "dash", "focus", "pause", "restart"])
    assert [controls.labels[action] for action in actions] == names.split()
    pad.button("B", True)
    assert controls.labels[Action.PAUSE] == "Start"


def test_two_pads_both_play(pad, controls):
    other = Pad(controls)
    assert pad.button("A", True) == [Press(Action.JUMP)]
    assert other.button("X", True) == [Press(Action.DASH)]
    assert other.unplug() == [Release(Action.DASH), Notice.PAD_LOST]


def test_hints_and_rumble_follow_the_device_last_used(pad, controls):
    pad.axis("LEFTX", 0.1)  # drift is not use
    controls.rumble(1, 0.1)
    assert (controls.labels[Action.FOCUS], pad.rumbles) == ("C", [])
    pad.button("A", True)
    controls.rumble(1, 0)
    controls.rumble(0.5, 0.1)
    assert (controls.labels[Action.FOCUS], pad.rumbles) == ("RT", [32767])
    assert controls.key_labels[Action.FOCUS] == "C"
    controls.translate(key(pygame.KEYDOWN))
    assert controls.labels[Action.FOCUS] == "C"


def test_a_button_cancels_a_capture(pad, controls):
    names = []
    controls.capture(names.append)
    assert pad.button("A", True) + pad.button("A", False) == []
    assert names == [None]


@pytest.mark.parametrize("fps", [20, 200])
def test_the_right_stick_wipes_on_real_time(pad, now, fps):
    assert pad.axis("RIGHTX", 0.2) == []
    assert pad.axis("RIGHTX", 1) == [Touch(1, 0.5, 0.5, 1)]
    for _ in range(fps // 4):
        now[0] += 10**9 // fps
        [touch] = pad.poll()
    assert (touch.u, touch.v) == pytest.approx((0.5 + 1.4 / 4 * 720 / 1280, 0.5))
    now[0] += 8 * 3600 * 10**9
    assert pad.poll()[0].u < 0.8
    for _ in range(5):
        now[0] += 10**8
        [touch] = pad.poll()
    assert touch.u == 1
    assert pad.axis("RIGHTX", 0) == [Lift(1)]
