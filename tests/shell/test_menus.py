"""Every menu by every device, and what each option does."""

import pygame
import pytest

from game.actions import Notice, Pointer
from game.files.progress import Record
from game.files.store import Store
from tests.shell.hands import (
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
def test_every_page_can_be_reached_and_left(play, desk, choose):
    game = play(SPRINT, fps=10)
    win(game)
    game.run(0.5)
    choose(game, "Play again")
    game.stage.flow.screens.title()
    choose(game, "Options")
    for page in labels(game)[:-1]:
        choose(game, page)
        assert game.reading["menu"] == page
        choose(game, "Back")
    choose(game, "Back", "Levels", "Watch a best run", "1  First Steps")
    assert game.stage.flow.viewer
    game.tap("pause")
    choose(game, "Levels", "Playground")
    assert (game.reading["level"], game.reading["menu"]) == ("playground", None)
    game.run(0.5)
    game.tap("pause")
    choose(game, "Resume")
    assert (game.run(0.1)["paused"], game.stage.director.run.state.step) == (False, 75)
    game.tap("pause")
    choose(game, "Restart")
    assert (game.reading["paused"], game.stage.director.run.state.step) == (False, 0)
    game.tap("pause")
    choose(game, "Quit")
    assert not game.stage.flow.running


def test_dash_goes_back_a_page_but_never_undoes_a_pause(play):
    game = play()
    game.tap("pause")
    by_pad(game, "Options", "Accessibility")
    menus = []
    for _ in range(3):
        game.tap("dash")
        menus.append(game.reading["menu"])
    assert menus == ["Options", "Paused", "Paused"]


def test_one_key_on_the_title_starts_the_first_unfinished_level(play):
    game = play()
    game.stage.store.records.add("first_steps", Record(True))
    game.stage.flow.screens.title()
    assert labels(game)[0] == "Continue"
    game.tap("confirm")
    assert (game.reading["level"], game.reading["menu"]) == ("impact", None)


def test_the_game_runs_behind_the_title_and_takes_none_of_its_keys(play):
    game = play(fps=10)
    game.stage.flow.screens.title()
    by_keyboard(game, "Options")
    spawn = game.reading["player"]
    game.send(Notice.FOCUS_LOST)
    game.press("right", "focus", "restart")
    after = game.run(1)
    assert (after["menu"], after["player"], after["world_time"]) == ("Options", spawn, 1)


def test_the_time_keys_work_on_the_title_whose_pause_has_no_run_to_restart(play):
    game = play(fps=10)
    game.stage.flow.screens.title()
    for key, scale in ("slow_motion", 0.3), ("hitstop", 0):
        game.tap(key)
        assert game.reading["effective_scale"] == scale
    game.tap("pause")
    assert game.run(0.5)["paused"] and game.stage.glass.frame().growth > 0
    assert labels(game) == ["Resume", "Levels", "Options", "Quit"]
    game.tap("pause")
    assert (game.reading["menu"], game.reading["paused"]) == ("Block Dash", False)


@pytest.mark.parametrize("key", ["jump", "confirm", "up", "dash"])
def test_a_key_only_reveals_a_menu_that_a_step_has_hidden(play, key):
    game = play()
    game.tap("pause", "up")
    game.run(0.3)
    game.tap("step", key)
    menu = game.stage.menus.top
    assert game.stage.flow.running
    assert (menu.items[menu.selected].label, game.reading["menu_opacity"]) == ("Quit", 1)


@pytest.mark.parametrize("pages", [(), ("Options", "Accessibility")])
def test_pause_resumes_from_a_step_whatever_page_is_hidden(play, pages):
    game = play()
    game.tap("pause")
    by_keyboard(game, *pages)
    game.tap("step", "pause")
    assert (game.reading["menu"], game.reading["paused"]) == (None, False)


def test_a_menu_is_the_same_layer_until_it_looks_different(play):
    def layer():
        return game.stage.menus.layer(game.stage.size, game.stage.typeface, game.stage.labels)

    game = play(fps=10)
    nothing = layer()
    game.tap("pause")
    by_keyboard(game, "Options", GENERAL)
    for change in (
        lambda: game.tap("right"),
        lambda: game.tap("down"),
        lambda: game.tap("fullscreen"),
        lambda: setattr(game.stage, "size", (640, 360)),
        lambda: game.tap("pause"),
    ):
        game.run(0.3)
        before = layer()
        assert game.run(0.1) and layer() is before
        change()
        assert game.run(0.1) and layer() != before
    game.tap("restart")
    assert game.run(0.3) and layer() is nothing


GENERAL, ACCESS = "Sound and picture", "Accessibility"
SWITCHES = [
    (GENERAL, "Fullscreen", "fullscreen", True),
    (GENERAL, "Vsync", "vsync", False),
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
def test_every_switch_is_applied_and_saved_at_once(play, desk, home, choose):
    game = play(store=Store(home, home))
    game.tap("pause")
    choose(game, "Options")
    for page, label, name, value in SWITCHES:
        choose(game, page, label)
        assert getattr(Store(home, home).settings, name) == value
        assert f"{name}={value!r}" in desk.applied
        choose(game, "Back")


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

    game = play(store=Store(home, home))
    game.tap("pause")
    by_keyboard(game, "Options", page)
    select(game, label)
    game.tap(*["left"] * 12)
    assert saved() == least
    game.tap("right")
    assert saved() == least + 0.1
    game.send(Pointer(*place_of(game, label), True), Pointer(0.99, 0.99, True))
    assert saved() == 1
    game.send(Pointer(0.99, 0.99, False), Pointer(*place_of(game, label), False))
    assert saved() == 1


def test_a_wipe_that_starts_on_a_row_chooses_nothing(play):
    game = play()
    game.tap("pause")
    start, away = place_of(game, "Quit"), (0.9, 0.2)
    game.send(Pointer(*start, True), Pointer(*away, True), Pointer(*start, True))
    game.send(Pointer(*start, False))
    assert game.stage.flow.running
    game.send(Pointer(*start, True), Pointer(*start, False))
    assert not game.stage.flow.running


def test_a_rebinding_says_what_became_of_the_action_that_had_the_key(play, desk):
    game = play()
    game.tap("pause")
    by_keyboard(game, "Options", "Keys for time", "Hitstop")
    desk.controls.translate([pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_SPACE)])
    game.run(0.3)
    assert "Jump is on H" in shown(game)


def test_the_timer_is_struck_through_as_soon_as_it_can_set_no_best_time(play):
    game = play()
    assert len(game.stage.draw_list().layers[3].shapes) == 0
    game.tap("hitstop")
    assert len(game.stage.draw_list().layers[3].shapes) == 1


def test_a_rebound_key_is_saved_and_shown_until_it_is_reset(play, desk, home):
    game = play(store=Store(home, home))
    game.tap("pause")
    by_keyboard(game, "Options", "Keys for play", "Jump")
    game.run(0.3)
    assert "Press a key" in shown(game)
    desk.controls.translate([pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_Q)])
    assert shown(game).count("Q") == 2  # in the menu, and on the HUD
    assert Store(home, home).settings.keys["jump"][0] == "Q"
    by_keyboard(game, "Reset all keys")
    assert ("Q" in shown(game), Store(home, home).settings.keys) == (False, {})


def with_option(play, *path):
    game = play(DUEL)
    game.tap("pause")
    by_keyboard(game, "Options", *path, "Back", "Back", "Resume")
    return game


def test_with_hitstop_off_a_kill_does_not_stop_time(play):
    game = with_option(play, ACCESS, "Hitstop")
    game.tap("dash")
    after = game.run(0.5)
    assert (after["kills"], after["hitstops"], after["world_time"]) == (1, 0, 0.5)


def test_shake_and_flashes_can_each_be_switched_off(play):
    def after_a_kill(*path):
        game = with_option(play, ACCESS, *path)
        game.tap("dash")
        game.run(0.19)
        scenery = game.stage.draw_list().scenery
        return scenery.frustum, any(shape[-2] for shape in scenery.shapes)

    view, flashing = after_a_kill()
    assert flashing
    assert after_a_kill("Flashes") == (view, False)
    assert after_a_kill("Screen shake")[0] != view


def test_the_frost_can_be_switched_off_or_made_to_spread(play):
    def glass(*path):
        game = with_option(play, *path)
        game.tap("pause")
        game.run(0.3)
        frame = game.stage.glass.frame()
        return frame.growth > 0, frame.diffusion > 0

    assert glass(ACCESS, "Frost") == (False, False)
    assert glass(GENERAL, "Wipes spread in the frost") == (True, True)


def test_focus_as_a_toggle_lasts_until_the_next_press_or_the_last_energy(play):
    game, scales = with_option(play, ACCESS, "Focus"), []
    for seconds in 0.1, 0.1, 5.3:
        game.tap("focus")
        scales += [game.reading["effective_scale"], game.run(seconds)["effective_scale"]]
    assert scales == [0.3, 0.3, 1, 1, 0.3, 1]


def test_with_rumble_off_the_pad_is_still(play, desk):
    for path, rumbles in ((ACCESS, "Rumble"), 0), ((ACCESS,), 2):
        game = with_option(play, *path)
        game.tap("dash")
        game.run(0.3)
        assert len(desk.rumbles) == rumbles


def test_the_fullscreen_key_works_anywhere_and_is_saved(play, home):
    play(store=Store(home, home)).tap("fullscreen")
    assert Store(home, home).settings.fullscreen


def test_news_stays_clear_of_the_tallest_menu(play):
    game = play(size=(1280, 720))
    game.stage.flow.play("no such level")
    game.tap("pause")
    by_keyboard(game, "Options", GENERAL)
    game.run(0.3)
    news, menu = (layer.shapes[0] for layer in game.stage.draw_list().layers[:2])
    assert abs(news[1] - menu[1]) > news[3] + menu[3]  # centres and half heights
