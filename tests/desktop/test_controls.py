"""Keys, mouse and fingers, from the events that SDL sends."""

import random

import pygame
import pytest
from pygame.event import Event

from game.actions import Action, Lift, Notice, Pointer, Press, Release, Touch
from game.desktop import sdl
from game.desktop.controls import DEFAULT_LABELS
from game.desktop.keys import DEFAULT_KEYS

LOSE_FOCUS = Event(pygame.WINDOWFOCUSLOST)


def down(key, modifiers=pygame.KMOD_NONE):
    return Event(pygame.KEYDOWN, scancode=getattr(pygame, f"KSCAN_{key}"), mod=modifiers)


def up(key):
    return Event(pygame.KEYUP, scancode=getattr(pygame, f"KSCAN_{key}"))


def mouse(kind, x, y, button=1, touch=False):
    return Event(getattr(pygame, f"MOUSE{kind}"), pos=(x, y), button=button, touch=touch)


def finger(kind, number, x, y, pressure=0.5, device=7):
    kind = getattr(pygame, f"FINGER{kind}")
    return Event(kind, touch_id=device, finger_id=number, x=x, y=y, pressure=pressure)


def tap(action):
    return [Press(action), Release(action)]


def test_every_action_has_its_default_keys_and_label(controls, caplog):
    controls.bind(DEFAULT_KEYS)
    assert {action: controls.keys(action) for action in Action} == DEFAULT_KEYS
    assert controls.labels == DEFAULT_LABELS
    assert [controls.labels[Action(name)] for name in ("left", "pause")] == ["←", "Esc"]
    assert not caplog.messages


def test_a_tap_within_one_poll_is_not_lost(controls):
    assert controls.translate([down("SPACE"), up("SPACE")]) == tap(Action.JUMP)


def test_two_keys_for_one_action_give_one_press_and_one_release(controls):
    assert controls.translate([down("D"), down("RIGHT"), up("D")]) == [Press(Action.RIGHT)]
    assert controls.translate([up("RIGHT")]) == [Release(Action.RIGHT)]


def test_a_second_dash_key_dashes_again(controls):
    assert controls.translate([down("X"), down("J"), up("X"), up("J")]) == tap(Action.DASH) * 2


def test_a_key_does_not_repeat(controls):
    assert controls.translate([down("SPACE")] * 3) == [Press(Action.JUMP)]


@pytest.mark.parametrize("alt", [pygame.KMOD_LALT, pygame.KMOD_RALT | pygame.KMOD_NUM])
@pytest.mark.parametrize("enter", ["RETURN", "KP_ENTER"])
def test_alt_enter_switches_fullscreen_and_confirms_nothing(controls, alt, enter):
    assert controls.translate([down(enter, alt), up(enter)]) == tap(Action.FULLSCREEN)


@pytest.mark.parametrize("modifier", ["LALT", "RALT", "LGUI", "RGUI"])
@pytest.mark.parametrize("key", ["TAB", "F4", "SPACE", "M", "H", "LEFT"])
def test_other_shortcuts_belong_to_the_desktop(controls, modifier, key):
    assert controls.translate([down(key, getattr(pygame, f"KMOD_{modifier}")), up(key)]) == []


def test_a_modifier_that_is_bound_is_a_key_like_any_other(controls):
    names, alt = [], pygame.KMOD_LALT
    controls.capture(names.append)
    controls.translate([down("LALT", alt), up("LALT")])
    controls.bind(controls.rebound(Action.FOCUS, *names))
    events = down("LALT", alt), down("SPACE", alt), down("X", alt | pygame.KMOD_RALT)
    assert controls.translate(events) == [Press(Action.FOCUS), Press(Action.JUMP)]
    assert controls.translate([down("RETURN", alt)]) == [Press(Action.FULLSCREEN)]


def test_shift_and_control_change_nothing_and_alt_loses_no_release(controls):
    held = pygame.KMOD_SHIFT | pygame.KMOD_CTRL | pygame.KMOD_CAPS
    events = down("SPACE", held), down("LALT", pygame.KMOD_LALT), up("SPACE")
    assert controls.translate(events) == tap(Action.JUMP)


def test_losing_focus_leaves_nothing_held_and_clicks_nothing(controls):
    controls.translate([down("RIGHT"), down("D"), mouse("BUTTONDOWN", 640, 360)])
    expected = [Release(Action.RIGHT), Pointer(-1, -1, False), Lift(0), Notice.FOCUS_LOST]
    assert controls.translate([LOSE_FOCUS]) == expected
    assert controls.translate([up("RIGHT"), mouse("BUTTONUP", 640, 360)]) == []
    assert controls.translate([down("D")]) == [Press(Action.RIGHT)]


def test_a_key_rebound_while_held_releases_what_it_pressed(controls):
    controls.translate([down("X")])
    controls.bind({Action.JUMP: ("X",)})
    assert controls.translate([up("X"), down("X")]) == [Release(Action.DASH), Press(Action.JUMP)]
    assert controls.keys(Action.DASH) == ("J",)


def test_an_unknown_key_name_is_named_and_falls_back_alone(controls, caplog):
    controls.bind({Action.JUMP: ("Spaec",), Action.DASH: ("left shift",)})
    [warning] = caplog.messages
    assert "Spaec" in warning
    assert controls.keys(Action.JUMP) == ("Space",)
    assert controls.translate([down("LSHIFT"), down("X")]) == [Press(Action.DASH)]


def test_no_settings_can_take_escape_or_enter_from_the_menus(controls):
    controls.bind({Action.DASH: ("Escape", "Return"), Action.PAUSE: ("Q",), Action.CONFIRM: ("E",)})
    pressed = controls.translate([down("ESCAPE"), down("RETURN"), down("X")])
    assert pressed == [Press(Action.PAUSE), Press(Action.CONFIRM), Press(Action.DASH)]


def test_a_key_in_use_swaps_and_swaps_back(controls):
    overrides = controls.rebound(Action.JUMP, "X")
    assert overrides == {Action.JUMP: ("X",), Action.DASH: ("Space", "J")}
    controls.bind(overrides)
    assert controls.labels[Action.DASH] == "Space"
    assert controls.rebound(Action.JUMP, "Space") == {}


def test_no_rebinding_leaves_an_action_without_a_key_or_a_key_with_two(controls, caplog):
    choose = random.Random(0).choice
    names = [name for names in DEFAULT_KEYS.values() for name in names] + ["Q", "Left Shift"]
    for _ in range(1000):
        action, name = choose(list(Action)), choose(names)
        controls.bind(controls.rebound(action, name))
        bound = [key for action in Action for key in controls.keys(action)]
        assert len(bound) == len(set(bound))
        assert all(controls.keys(action) for action in Action)
        assert "Escape" in controls.keys(Action.PAUSE)
        assert "Return" in controls.keys(Action.CONFIRM)
        if name not in ("Escape", "Return"):
            assert controls.keys(action)[0] == name
    assert not caplog.messages


@pytest.mark.parametrize(
    ("events", "name"),
    [
        ([down("X"), up("X")], "X"),
        ([down("ESCAPE"), up("ESCAPE")], None),
        ([mouse("BUTTONDOWN", 1, 1), mouse("BUTTONUP", 1, 1)], None),
        ([finger("DOWN", 1, 0, 0), finger("UP", 1, 0, 0)], None),
    ],
)
def test_capture_takes_one_key_and_does_not_act_on_it(controls, events, name):
    controls.translate([down("RETURN")])
    names = []
    controls.capture(names.append)
    assert controls.translate([up("RETURN"), *events]) == [Release(Action.CONFIRM)]
    assert controls.translate([down("X")]) == [Press(Action.DASH)]
    assert names == [name]


@pytest.mark.parametrize(("printed", "label"), [("w", "W"), ("ß", "ß"), ("я", "Z")])
def test_labels_follow_the_layout(controls, monkeypatch, printed, label):
    monkeypatch.setattr(sdl, "layout_key", lambda code: ord(printed) * (code == pygame.KSCAN_Z))
    controls.translate([Event(pygame.KEYMAPCHANGED)])
    assert controls.labels[Action.REWIND] == label


def test_the_mouse_points_and_wipes_while_its_left_button_is_down(controls):
    hover = [mouse("MOTION", 320, 180), mouse("BUTTONDOWN", 320, 180, button=3)]
    assert controls.translate(hover) == [Pointer(0.25, 0.25, False)]
    assert controls.translate([mouse("BUTTONDOWN", 320, 180), mouse("MOTION", 640, 1080)]) == [
        *(Pointer(0.25, 0.25, True), Touch(0, 0.25, 0.25, 1)),
        *(Pointer(0.5, 1.5, True), Touch(0, 0.5, 1.5, 1)),
    ]
    assert controls.translate([]) == [Touch(0, 0.5, 1.5, 1)]
    assert controls.translate([mouse("BUTTONUP", 640, 1080)]) == [Pointer(0.5, 1.5, False), Lift(0)]
    assert controls.translate([]) == []


def test_a_tap_clicks_and_wipes_once(controls):
    events = [
        *(mouse("BUTTONDOWN", 640, 360, touch=True), finger("DOWN", 99, 0.5, 0.5)),
        *(mouse("BUTTONUP", 640, 360, touch=True), finger("UP", 99, 0.5, 0.5)),
        finger("DOWN", 0, 0.1, 0.1, device=-1),  # SDL's imitation of a finger
    ]
    expected = [Pointer(0.5, 0.5, True), Touch(2, 0.5, 0.5, 0.5), Pointer(0.5, 0.5, False), Lift(2)]
    assert controls.translate(events) == expected


def test_several_fingers_are_several_strokes(controls):
    controls.translate([finger("DOWN", 0, 0.1, 0.1), finger("DOWN", 1, 0.9, 0.9)])
    moved = controls.translate([finger("MOTION", 1, 0.8, 0.8, pressure=0)])
    assert moved == [Touch(3, 0.8, 0.8, 1), Touch(2, 0.1, 0.1, 0.5)]
    assert controls.translate([finger("UP", 1, 0.8, 0.8)]) == [Lift(3), Touch(2, 0.1, 0.1, 0.5)]


def test_the_extra_key_of_a_european_keyboard_can_be_bound(controls):
    names = []
    controls.capture(names.append)
    controls.translate([down("NONUSBACKSLASH")])
    controls.bind(controls.rebound(Action.DASH, *names))
    assert controls.translate([down("NONUSBACKSLASH")]) == [Press(Action.DASH)]


def test_a_key_is_saved_under_one_name_and_shown_under_the_systems(controls, monkeypatch):
    name = pygame.key.name
    monkeypatch.setattr(pygame.key, "name", lambda *a, **k: name(*a, **k).replace("Alt", "Option"))
    controls.bind({Action.DASH: ("Left Alt",)})
    assert (controls.keys(Action.DASH), controls.labels[Action.DASH]) == (("Left Alt",), "L Option")
    assert controls.translate([down("LALT")]) == [Press(Action.DASH)]
