"""Every menu by every device, and what each option does."""

import pygame
import pytest

from game.actions import Pointer
from game.saves.progress import Record
from game.saves.store import Store
from tests.play.hands import (
    SPRINT,
    by_keyboard,
    by_mouse,
    by_pad,
    labels,
    place_of,
    select,
    shown,
    win,
)
from tests.world.maps import flat

devices = pytest.mark.parametrize("choose", [by_keyboard, by_mouse, by_pad])
DUEL = flat("S..F.........F")


@devices
def test_every_page_can_be_reached_and_left(play, devices, choose):
    rig = play(SPRINT, fps=10)
    win(rig)
    rig.run(0.5)
    choose(rig, "Play again")
    rig.game.playthrough.show_title()
    choose(rig, "Options")
    for page in labels(rig)[:-1]:
        choose(rig, page)
        assert rig.sample["menu"] == page
        choose(rig, "Back")
    choose(rig, "Back", "Levels", "Watch a best run", "1  First Steps")
    assert rig.game.playthrough.viewer
    rig.tap("pause")
    choose(rig, "Levels", "Playground")
    assert (rig.sample["level"], rig.sample["menu"]) == ("playground", None)
    rig.run(0.5)
    rig.tap("pause")
    choose(rig, "Resume")
    assert (rig.run(0.1)["paused"], rig.game.director.run.state.step) == (False, 75)
    rig.tap("pause")
    choose(rig, "Restart")
    assert (rig.sample["paused"], rig.game.director.run.state.step) == (False, 0)
    rig.tap("pause")
    choose(rig, "Quit")
    assert not rig.game.playthrough.running


def test_dash_goes_back_a_page_but_never_undoes_a_pause(play):
    rig = play()
    rig.tap("pause")
    by_pad(rig, "Options", "Accessibility")
    menu_stack = []
    for _ in range(3):
        rig.tap("dash")
        menu_stack.append(rig.sample["menu"])
    assert menu_stack == ["Options", "Paused", "Paused"]


def test_one_key_on_the_title_starts_the_first_unfinished_level(play):
    rig = play()
    rig.game.store.records.add("first_steps", Record(True))
    rig.game.playthrough.show_title()
    assert labels(rig)[0] == "Continue"
    rig.tap("confirm")
    assert (rig.sample["level"], rig.sample["menu"]) == ("impact", None)


def test_the_time_keys_work_on_the_title_whose_pause_has_no_run_to_restart(play):
    rig = play(fps=10)
    rig.game.playthrough.show_title()
    for key, scale in ("slow_motion", 0.3), ("hitstop", 0):
        rig.tap(key)
        assert rig.sample["effective_scale"] == scale
    rig.tap("pause")
    assert rig.run(0.5)["paused"] and rig.game.glass.take_frame().growth > 0
    assert labels(rig) == ["Resume", "Levels", "Options", "Quit"]
    rig.tap("pause")
    assert (rig.sample["menu"], rig.sample["paused"]) == ("Block Dash", False)


@pytest.mark.parametrize("key", ["confirm", "up", "down"])
def test_a_key_only_reveals_a_menu_that_a_step_has_hidden(play, key):
    rig = play()
    rig.tap("pause", "up")
    rig.run(0.3)
    rig.tap("step", key)
    menu = rig.game.menu_stack.top
    assert rig.game.playthrough.running
    assert (menu.items[menu.selected].label, rig.sample["menu_opacity"]) == ("Quit", 1)


@pytest.mark.parametrize("pages", [(), ("Options", "Accessibility")])
def test_pause_resumes_from_a_step_whatever_page_is_hidden(play, pages):
    rig = play()
    rig.tap("pause")
    by_keyboard(rig, *pages)
    rig.tap("step", "pause")
    assert (rig.sample["menu"], rig.sample["paused"]) == (None, False)


def test_a_menu_is_the_same_layer_until_it_looks_different(play):
    def layer():
        return rig.game.menu_stack.layer(rig.game.size, rig.game.typeface, rig.game.labels)

    rig = play(fps=10)
    nothing = layer()
    rig.tap("pause")
    by_keyboard(rig, "Options", GENERAL)
    for change in (
        lambda: rig.tap("right"),
        lambda: rig.tap("down"),
        lambda: rig.tap("fullscreen"),
        lambda: setattr(rig.game, "size", (640, 360)),
        lambda: rig.tap("pause"),
    ):
        rig.run(0.3)
        before = layer()
        assert rig.run(0.1) and layer() is before
        change()
        assert rig.run(0.1) and layer() != before
    rig.tap("restart")
    assert rig.run(0.3) and layer() is nothing


GENERAL, ACCESS = "Sound and picture", "Accessibility"
SWITCHES = [
    (GENERAL, "Fullscreen", "fullscreen", True),
    (GENERAL, "Vsync", "vsync", False),
    (GENERAL, "Reduce input lag", "late_start", False),
    (GENERAL, "Frame cap", "frame_cap", 30),
    (GENERAL, "Quality", "quality", "high"),
    (GENERAL, "Wipes spread in the frost", "frost_diffusion", True),
    (GENERAL, "Ghost of your best run", "ghost", False),
    (ACCESS, "Hitstop", "hitstop", False),
    (ACCESS, "Screen shake", "shake", False),
    (ACCESS, "Flashes", "flashes", False),
    (ACCESS, "Frost", "frost", False),
    (ACCESS, "Rumble", "rumble", False),
    (ACCESS, "Focus", "focus_toggle", True),
]


@devices
def test_every_switch_is_applied_and_saved_at_once(play, devices, home, choose):
    rig = play(store=Store(home, home))
    rig.tap("pause")
    choose(rig, "Options")
    for page, label, name, value in SWITCHES:
        choose(rig, page, label)
        assert getattr(Store(home, home).settings, name) == value
        assert f"{name}={value!r}" in devices.applied
        choose(rig, "Back")


@pytest.mark.parametrize(
    ("page", "label", "name", "least"),
    [
        (GENERAL, "Music", "music_volume", 0),
        (GENERAL, "Effects", "effects_volume", 0),
        (ACCESS, "Game speed", "game_speed", 0.5),
    ],
)
def test_a_slider_follows_keys_and_a_drag_and_stops_at_its_ends(
    play, home, page, label, name, least
):
    def saved():
        return getattr(Store(home, home).settings, name)

    rig = play(store=Store(home, home))
    rig.tap("pause")
    by_keyboard(rig, "Options", page)
    select(rig, label)
    rig.tap(*["left"] * 12)
    assert saved() == least
    rig.tap("right")
    assert saved() == least + 0.1
    rig.send(Pointer(*place_of(rig, label), True), Pointer(0.99, 0.99, True))
    assert saved() == 1
    rig.send(Pointer(0.99, 0.99, False), Pointer(*place_of(rig, label), False))
    assert saved() == 1


@pytest.mark.parametrize("fps", [7, 144])
def test_a_held_key_repeats_on_a_slider_on_real_time_until_it_is_let_go(play, fps):
    rig = play(fps=fps)
    rig.tap("pause")
    by_keyboard(rig, "Options", GENERAL)

    def volume_after(seconds):
        rig.run(seconds)
        return rig.game.store.settings.music_volume

    rig.press("left")
    assert [volume_after(seconds) for seconds in (0.39, 0.01, 0.2)] == [0.6, 0.5, 0.3]
    rig.release("left")
    assert volume_after(1) == 0.3
    rig.press("right")
    assert volume_after(2) == 1


def test_a_held_key_stops_at_the_end_of_a_list_and_flips_a_switch_only_once(play, devices):
    rig = play()
    rig.tap("pause")
    rig.press("down")
    rig.run(3)
    assert labels(rig)[rig.game.menu_stack.top.selected] == "Quit"
    assert devices.heard.count("move") == len(labels(rig)) - 1
    rig.release("down")
    by_keyboard(rig, "Options", ACCESS)
    select(rig, "Hitstop")
    rig.press("left")
    rig.run(0.45)
    assert not rig.game.store.settings.hitstop


def test_a_wipe_that_starts_on_a_row_chooses_nothing(play):
    rig = play()
    rig.tap("pause")
    start, away = place_of(rig, "Quit"), (0.9, 0.2)
    rig.send(Pointer(*start, True), Pointer(*away, True), Pointer(*start, True))
    rig.send(Pointer(*start, False))
    assert rig.game.playthrough.running
    rig.send(Pointer(*start, True), Pointer(*start, False))
    assert not rig.game.playthrough.running


def test_a_wipe_across_a_menu_leaves_its_selection_alone(play):
    rig = play()
    rig.tap("pause")
    over_quit = place_of(rig, "Quit")
    rig.send(Pointer(0.9, 0.2, True), Pointer(*over_quit, True), Pointer(0.1, 0.9, False))
    assert rig.game.menu_stack.top.selected == 0
    rig.send(Pointer(*over_quit, False))
    assert rig.game.menu_stack.top.selected > 0


def test_a_rebinding_says_what_became_of_the_action_that_had_the_key(play, devices):
    rig = play()
    rig.tap("pause")
    by_keyboard(rig, "Options", "Keys for time", "Hitstop")
    devices.controls.translate([pygame.event.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_SPACE)])
    rig.run(0.3)
    assert "Jump is on H" in shown(rig)
    by_keyboard(rig, "Reset all keys")
    assert not any(" is on " in words for words in shown(rig))


def test_every_key_in_the_list_is_named_as_the_layout_prints_it(play, devices, monkeypatch):
    french = {pygame.KSCAN_A: ord("q"), pygame.KSCAN_W: ord("z"), pygame.KSCAN_Z: ord("w")}
    monkeypatch.setattr("game.desktop.sdl.layout_key", lambda code: french.get(code, 0))
    rig = play()
    rig.tap("pause")
    by_keyboard(rig, "Options", "Keys for play")
    rig.run(0.3)
    assert {"← or Q", "↑ or Z", "W or L"} <= set(shown(rig))


def test_a_rebound_key_is_saved_and_shown_until_it_is_reset(play, devices, home):
    rig = play(store=Store(home, home))
    rig.tap("pause")
    by_keyboard(rig, "Options", "Keys for play", "Jump")
    rig.run(0.3)
    assert "Press a key" in shown(rig)
    rig.send(
        *devices.controls.translate([pygame.event.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_Q)])
    )
    assert shown(rig).count("Q") == 2  # in the menu, and on the HUD
    assert Store(home, home).settings.keys["jump"][0] == "Q"
    by_keyboard(rig, "Reset all keys")
    assert ("Q" in shown(rig), Store(home, home).settings.keys) == (False, {})


def with_option(play, *path):
    rig = play(DUEL)
    rig.tap("pause")
    by_keyboard(rig, "Options", *path, "Back", "Back", "Resume")
    return rig


def test_with_hitstop_off_a_kill_does_not_stop_time(play):
    rig = with_option(play, ACCESS, "Hitstop")
    rig.tap("dash")
    after = rig.run(0.5)
    assert (after["kills"], after["hitstops"], after["world_time"]) == (1, 0, 0.5)


def test_shake_and_flashes_can_each_be_switched_off(play):
    def after_a_kill(*path):
        rig = with_option(play, ACCESS, *path)
        rig.tap("dash")
        rig.run(0.19)
        scenery = rig.draw_list().scenery
        return scenery.frustum, any(shape[-2] for shape in scenery.shapes)

    view, flashing = after_a_kill()
    assert flashing
    assert after_a_kill("Flashes") == (view, False)
    assert after_a_kill("Screen shake")[0] != view


def test_the_frost_can_be_switched_off_or_made_to_spread(play):
    def glass(*path):
        rig = with_option(play, *path)
        rig.tap("pause")
        rig.run(0.3)
        frame = rig.game.glass.take_frame()
        return frame.growth > 0, frame.diffusion > 0

    assert glass(ACCESS, "Frost") == (False, False)
    assert glass(GENERAL, "Wipes spread in the frost") == (True, True)


def test_focus_as_a_toggle_lasts_until_the_next_press_or_the_last_energy(play):
    rig, scales = with_option(play, ACCESS, "Focus"), []
    for seconds in 0.1, 0.1, 5.3:
        rig.tap("focus")
        scales += [rig.sample["effective_scale"], rig.run(seconds)["effective_scale"]]
    assert scales == [0.3, 0.3, 1, 1, 0.3, 1]


def test_with_rumble_off_the_pad_is_still(play, devices):
    for path, rumbles in ((ACCESS, "Rumble"), 0), ((ACCESS,), 2):
        rig = with_option(play, *path)
        rig.tap("dash")
        rig.run(0.3)
        assert len(devices.rumbles) == rumbles


def test_the_fullscreen_key_works_anywhere_and_is_saved(play, home):
    play(store=Store(home, home)).tap("fullscreen")
    assert Store(home, home).settings.fullscreen


def test_news_stays_clear_of_the_tallest_menu(play):
    rig = play(size=(1280, 720))
    rig.game.playthrough.play("no such level")
    rig.tap("pause")
    by_keyboard(rig, "Options", GENERAL)
    rig.run(0.3)
    news, menu = (layer.shapes[0] for layer in rig.draw_list().layers[:2])
    assert abs(news[1] - menu[1]) > news[3] + menu[3]  # centres and half heights
