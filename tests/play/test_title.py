"""The demo that plays itself behind the title."""

from itertools import groupby

import pytest

from game.actions import Action, Notice
from game.saves.store import Store
from game.view.interface.canvas import Canvas
from game.view.scene.scene import player_position
from tests.play.hands import by_keyboard, shown

LOOP_SECONDS = 14  # a little more than one showing
CAPTIONS = "Hitstop", "Slow motion", "Rewind", "Pause"


@pytest.fixture
def title(play):
    def start(**arguments):
        rig = play(**{"fps": 20, **arguments})
        rig.game.playthrough.show_title()
        return rig

    return start


def caption(rig):
    """The key and the name on the caption, as drawn."""
    words = [text.words for text in rig.draw_list().layers[-1].texts]
    return (words[0], words[1].strip()) if words[1:] and words[1].strip() in CAPTIONS else None


def watch(rig, look, seconds=LOOP_SECONDS):
    return [look(rig.run(0.05)) for _ in range(round(seconds * 20))]


def test_each_kind_of_time_really_happens_under_its_caption_and_then_again(title):
    rig = title()

    def look(sample):
        game = rig.game
        speed = -1 if game.director.run.rewinding else sample["effective_scale"]
        return caption(rig), (speed, sample["paused"], game.glass.peek().growth > 0.9)

    frames = watch(rig, look, 2 * LOOP_SECONDS)
    seen = [(name, {state for _, state in run}) for name, run in groupby(frames, lambda f: f[0])]
    expected = [
        (("H", "Hitstop"), (0, False, False)),
        (("C", "Slow motion"), (0.3, False, False)),
        (("Z", "Rewind"), (-1, False, False)),
        (("Esc", "Pause"), (0, True, True)),
    ]
    captioned = [(name, states) for name, states in seen if name][:8]
    for (name, states), (right_name, state) in zip(captioned, expected * 2, strict=True):
        assert name == right_name and state in states
        assert sum(shown_name == name for shown_name, _ in frames) > 2 * 2 * 20, "2 s to read it"
    assert rig.sample["menu"] == "Block Dash"


def test_it_is_the_same_at_any_frame_rate(title):
    def film(**arguments):
        rig = title(**arguments)
        return [(rig.run(0.9), caption(rig), rig.game.glass.peek().growth) for _ in range(18)]

    first = film(fps=10)
    for other in film(fps=144), film(intervals_ns=[7_000_000, 93_000_000, 16_000_001]):
        for (*exact, growth), (*right, right_growth) in zip(other, first, strict=True):
            assert exact == right and growth == pytest.approx(right_growth, abs=1e-9)


@pytest.mark.parametrize("size", [(1280, 720), (640, 480), (600, 900), (2100, 600)])
def test_neither_the_menu_nor_the_caption_hides_the_block(title, size):
    rig = title(size=size, fps=10)
    game = rig.game
    canvas = Canvas(size, game.typeface)
    left, _, width, _ = game.menu_stack.top.row(canvas, 0)
    for _ in range(10 * LOOP_SECONDS):
        rig.run(0.1)
        draw_list = rig.draw_list()
        u, v = draw_list.scenery.frustum.uv(*player_position(game.director.run, game.clock.alpha))
        assert left + width + 50 < u * canvas.width < canvas.width - 50
        if caption(rig):
            assert v * size[1] < draw_list.layers[-1].texts[0].y - 50 * canvas.scale


def test_the_captions_show_the_players_own_keys_and_the_pad_does_not_rumble(title, devices):
    store = Store()
    store.settings.keys = {Action.REWIND: ("Q",)}
    rig = title(store=store)
    assert ("Q", "Rewind") in watch(rig, lambda _: caption(rig), 8)
    assert "kill" in devices.heard and devices.rumbles == []


def test_the_options_hold_for_it(title):
    store = Store()
    store.settings.hitstop = store.settings.frost = False
    store.settings.game_speed = 0.7
    rig = title(store=store)
    frames = watch(rig, lambda r: (caption(rig), r["hitstops"], rig.game.glass.peek().growth), 18)
    assert {name[1] for name, _, _ in frames if name} == set(CAPTIONS) - {"Hitstop"}
    assert not any(hitstops or growth for _, hitstops, growth in frames)
    assert rig.sample["effective_scale"] == 0.7


def test_the_menus_and_the_demo_leave_each_other_alone(title):
    alone = title().run(LOOP_SECONDS + 2)["state_hash"]
    rig = title()
    by_keyboard(rig, "Options")
    rig.send(Notice.FOCUS_LOST)
    rig.press("focus", "rewind", "restart")
    for _ in range(LOOP_SECONDS + 2):
        rig.tap("down", "left")
        assert rig.run(1)["menu"] == "Options" and caption(rig) is None
    assert rig.game.menu_stack.top.selected == (LOOP_SECONDS + 2) % len(
        rig.game.menu_stack.top.items
    )
    assert rig.sample["state_hash"] == alone


def test_it_does_not_start_again_behind_the_players_own_pause(title):
    rig = title()
    before = rig.run(12)
    assert before["paused"]
    rig.tap("pause")
    assert rig.run(8)["state_hash"] == before["state_hash"]
    rig.tap("pause")
    assert not rig.run(3.3)["paused"]


def test_it_is_no_run_of_the_players(title, tmp_path):
    rig = title(store=Store(tmp_path, tmp_path))
    rig.run(LOOP_SECONDS + 2)
    assert rig.game.store.records == Store().records
    recording = rig.game.playthrough.recording()
    assert (recording.level.name, recording.commands) == ("playground", b"")


@pytest.mark.parametrize(
    ("seconds", "scale"), [(1.45, 0), (4.5, 0.3), (7, 1), (12, 0)], ids=CAPTIONS
)
def test_play_can_start_at_any_moment_and_inherits_nothing(play, title, seconds, scale):
    def first_seconds(rig):
        rig.press("right")
        sample = rig.run(4.0)
        game = rig.game
        names = "effective_scale", "hitstops", "level", "menu"
        world = (
            [sample[name] for name in names],
            game.director.attempt.assisted,
            game.glass.peek().visible,
        )
        return world, rig.draw_list().scenery.frustum.x, game.director.real_seconds

    fresh = play(fps=20)
    fresh.game.playthrough.play("first_steps")
    right_world, right_camera, _ = first_seconds(fresh)
    rig = title()
    assert rig.run(seconds)["effective_scale"] == scale
    rig.tap("slow_motion", "confirm")
    assert shown(rig).count("0.00 s") == 2 and caption(rig) is None
    world, camera, real_seconds = first_seconds(rig)
    assert world == right_world
    assert (camera, real_seconds) == (
        pytest.approx(right_camera, abs=0.1),
        pytest.approx(4, abs=0.008),
    )
    assert len(rig.game.playthrough.recording().commands) == 500
