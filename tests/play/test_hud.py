"""What the HUD and the cards say about a run, and that it all fits."""

from dataclasses import replace
from itertools import combinations

import pytest

from game.actions import Action
from game.desktop.controls import DEFAULT_LABELS
from game.lab.bugs import BUGS
from game.play.game import Game
from game.saves.store import Store
from game.view.interface.canvas import Canvas
from tests.play.hands import SPRINT, by_keyboard, shown, texts, win
from tests.world.maps import flat

TIMED = replace(flat("S" + "." * 20), deadline_steps=1500)
WORDY_PAD = {
    Action.JUMP: "Cross",
    Action.DASH: "Square",
    Action.FOCUS: "R2",
    Action.REWIND: "L2",
    Action.PAUSE: "Options",
    Action.LAB: "Triangle",
}


def times(rig):
    """The HUD's world time and real time."""
    return tuple(text.words for text in rig.draw_list().layers[3].texts[:2])


def racing(play, **options):
    """In a level that has a best time to beat, of 0:00.41."""
    rig = play(replace(SPRINT, name="impact"), fps=10, **options)
    win(rig)
    rig.tap("restart")
    return rig


def test_both_times_are_this_runs_and_world_time_falls_in_a_rewind(play):
    rig = play(fps=25)
    rig.run(3)
    rig.tap("restart")
    rig.run(2)
    assert times(rig) == ("2.00 s", "2.00 s")
    rig.press("rewind")
    sample = rig.run(0.8)
    assert times(rig) == ("1.20 s", "2.80 s") and "-1.00\N{MULTIPLICATION SIGN}" in shown(rig)
    assert (sample["world_time"], sample["real_time"]) == (5.8, 5.8), "the report's are the clock's"


@pytest.mark.parametrize("waited_ms", range(8))
def test_world_time_is_never_ahead_of_real_time_wherever_in_a_step_a_run_begins(play, waited_ms):
    rig = play(fps=144)
    rig.run(1 + waited_ms / 1000)
    rig.game.playthrough.play("first_steps")
    for _ in range(100):
        rig.run(0.001)
        behind = rig.game.director.real_seconds - rig.game.mode.run.state.step / 125
        assert -1e-9 < behind < 0.008
        world, real = times(rig)
        assert world <= real


def test_the_pause_shows_each_time_once_and_real_time_goes_on(play):
    rig = play(script="0 tap slow_motion\n1 tap pause", fps=10)
    for seconds, real in (2, "2.00 s"), (1.5, "3.50 s"):
        rig.run(seconds)
        assert [words for words in shown(rig) if words.endswith(" s")] == ["0.29 s", real]


def test_the_hud_keeps_both_times_at_the_goal(play):
    later_level = replace(SPRINT, name="impact")
    rig = play(later_level, "0 tap hitstop\n0.2 tap pause\n1.2 tap pause", fps=10, size=(640, 360))
    win(rig, wait=1.28)
    assert times(rig) == ("0.61 s", "1.69 s")
    by_keyboard(rig, "Watch replay")
    rig.run(2)
    rig.tap("pause")
    by_keyboard(rig, "Leave the replay")
    rig.run(1)
    assert times(rig) == ("0.61 s", "1.69 s")


def notes(rig):
    """What is written under the energy bar."""
    left, top, width, height = rig.sample["energy_bar"]
    below = [text for text in texts(rig) if top + height < text.y < top + 3 * height]
    return [text.words.split(":")[0] for text in below if text.x < left + width]


def test_the_hud_has_a_note_only_when_energy_is_out_or_a_record_is_lost(play):
    rig = racing(play, size=(640, 360))
    rig.press("focus")
    rig.run(1)
    assert notes(rig) == [] and "FOCUS" in shown(rig)
    rig.run(5)
    assert notes(rig) == ["Coins and kills refill it"]
    rig.release("focus")
    rig.tap("restart", "slow_motion")
    assert notes(rig) == ["No best time in this run"] and "SLOW" in shown(rig)
    rig.game.director.attempt.bugged = True
    assert notes(rig) == ["No record"]


def test_the_timer_shows_once_there_is_a_time_to_beat_and_is_struck_out_when_it_cannot(play):
    rig = play("impact")
    rig.tap("hitstop")
    assert "0:00.00" not in shown(rig) and notes(rig) == []
    rig = racing(play)
    assert "0:00.00" in shown(rig) and not rig.draw_list().layers[3].shapes
    rig.tap("hitstop")
    assert len(rig.draw_list().layers[3].shapes) == 1


@pytest.mark.parametrize("key", ["slow_motion", "hitstop", "fast_forward", "step", "a lab bug"])
def test_nothing_done_after_the_goal_strikes_out_a_best_time(play, key):
    rig = racing(play, size=(640, 360))
    win(rig)
    if key == "a lab bug":
        rig.tap("lab")
        rig.app.lab.switches.set(BUGS[0])
    else:
        rig.press(key)
    rig.run(0.2)
    assert notes(rig) == []


@pytest.mark.parametrize("size", [(640, 360), (800, 600), (854, 480), (1280, 720)], ids=str)
def test_the_longest_small_lines_stay_on_their_panels(play, size):
    def span(start):
        [text] = [text for text in texts(rig) if text.words.strip().startswith(start)]
        return text.x, text.x + rig.game.typeface.width(text.words, text.size_px, text.bold)

    rig = racing(play, size=size)
    rig.tap("hitstop", "pause")
    rig.run(0.3)
    bar_left, _, bar_width, _ = rig.sample["energy_bar"]
    assert span("No best time")[1] <= bar_left + bar_width + 1
    canvas = Canvas(size, rig.game.typeface)
    left, _, width, _ = canvas.pixels(rig.game.menu_stack.top.bounds(canvas))
    assert left + 4 < span("Drag to wipe")[0] < span("Drag to wipe")[1] < left + width - 4


def test_in_a_small_window_no_words_are_under_seven_pixels(play):
    def check():
        rig.run(0.3)
        too_small = [text.words for text in texts(rig) if text.size_px < 7]
        assert set(too_small) <= set(DEFAULT_LABELS.values()), "only a key's cap is smaller"

    rig = racing(play, size=(640, 360), store=Store())
    for keys in ["hitstop"], ["pause"], ["step"], ["pause"]:
        rig.tap(*keys)
        check()
    win(rig)
    check()
    for row in "Levels", "Back", "Watch replay":
        by_keyboard(rig, row)
        check()
    rig.game.playthrough.play("midnight")
    check()
    rig.game.playthrough.show_title()
    check()


def test_a_deadline_counts_down_ticks_at_the_end_and_tolls(play, devices):
    assert "TIME LEFT" not in shown(play())
    rig = play(TIMED, fps=10)
    rig.run(1.6)
    assert {"TIME LEFT", "10.4 s"} <= set(shown(rig))
    rig.press("rewind")
    rig.run(0.8)
    rig.release("rewind")
    assert "11.2 s" in shown(rig) and devices.heard == []
    rig.run(11.3)
    assert devices.heard == ["tick"] * 10 + ["toll", "death", "hit"]


def test_only_a_great_clock_counts_down_to_midnight(play):
    assert "MIDNIGHT IN" in shown(play("midnight"))
    assert "MIDNIGHT IN" not in shown(play(TIMED))


def test_winning_against_a_deadline_stops_the_clock(play):
    rig = play(replace(SPRINT, deadline_steps=1250), fps=10)
    win(rig)
    rig.run(1.2)
    assert {"CLOCK STOPPED", "9.58 s"} <= set(shown(rig))
    assert rig.game.menu_stack.top is None  # The card waits for the sky to brighten.
    said = {"You stopped the clock with 9.58 s to spare", "New best time", "9.58 s"}
    rig.run(0.7)
    assert said <= set(shown(rig))


def test_a_level_plays_the_music_of_its_theme(play, devices):
    rig = play(replace(SPRINT, theme="ember"))
    assert devices.theme == "ember"
    rig.game.playthrough.show_title()
    assert devices.theme == ""


def test_only_the_times_are_laid_out_again_from_frame_to_frame(play):
    rig = play(TIMED)
    rig.run(0.11)
    before = rig.draw_list().layers[2:]
    rig.run(0.03)
    after = rig.draw_list().layers[2:]
    assert [old is new for old, new in zip(before, after, strict=True)] == [True, False, True, True]


@pytest.mark.parametrize("pad", [{}, WORDY_PAD], ids=["keyboard", "pad"])
@pytest.mark.parametrize(
    "size", [(320, 180), (427, 240), (640, 360), (640, 480), (360, 900), (1001, 777), (2560, 400)]
)
@pytest.mark.parametrize(
    "level",
    [SPRINT, replace(SPRINT, name="midnight", deadline_steps=7500)],
    ids=["keys", "countdown"],
)
def test_no_text_overlaps_or_leaves_the_picture(play, monkeypatch, level, size, pad):
    monkeypatch.setattr(Game, "labels", {**DEFAULT_LABELS, **pad})
    rig = play(level, "0 tap hitstop", size=size, fps=10)

    def check():
        boxes = []
        for text in texts(rig):
            right = text.x + rig.game.typeface.width(text.words, text.size_px, text.bold)
            top, bottom = text.y - 0.4 * text.size_px, text.y + 0.4 * text.size_px
            assert 0 <= text.x <= right <= size[0] and 0 <= top <= bottom <= size[1], text.words
            boxes.append((text.words, text.x, right, top, bottom))
        for one, other in combinations(boxes, 2):
            apart = (
                one[2] <= other[1] or other[2] <= one[1] or one[4] <= other[3] or other[4] <= one[3]
            )
            assert apart or other[0] == "DASH", (one, other)  # the logo has a trail

    rig.run(0.1)
    check()
    rig.tap("pause")
    rig.run(0.3)
    assert "Rewind" in shown(rig)
    check()
    rig.tap("pause")
    win(rig)
    rig.run(2)
    assert "Play again" in shown(rig)
    check()
    rig.game.playthrough.show_title()
    rig.run(4)
    check()
