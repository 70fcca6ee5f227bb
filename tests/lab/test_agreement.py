"""The lab tells the same story as the HUD, in every kind of time."""

from itertools import pairwise

import pytest

from game.world.level import Cell
from tests.arena import FLOOR, arena

TIMES = "\N{MULTIPLICATION SIGN}"


def readouts(rig):
    return dict(pairwise(text.words for text in rig.app.lab.overlay()[0].texts))


def hud_words(rig):
    return [text.words for layer in rig.draw_list().layers for text in layer.texts]


def spans(rig):
    return {span.name: (span.start, span.end) for span in rig.app.lab.timeline.spans}


def test_in_every_frame_of_a_rewind_and_a_restart_the_figures_are_the_huds(lab):
    script = "0 press right\n2 press rewind\n3.1 release rewind\n3.5 tap restart"
    rig, _ = lab(level=arena(), script=script, fps=20)
    speeds = set()
    for _ in range(80):
        rig.run(0.05)
        shown = readouts(rig)
        speed = float(shown["Speed"].split()[-1])
        hud = hud_words(rig)
        assert f"{speed:.2f}{TIMES}" in hud
        assert (shown["World time"], shown["Real time"]) in pairwise(hud)
        assert int(shown["Steps this frame"]) * speed > 0 or shown["World time"] == "0.00 s"
        speeds.add(shown["Speed"])
    assert speeds == {"1", "rewind -1"}


def test_a_rewind_is_on_the_timeline_with_its_steps_and_its_world_time_going_back(lab):
    rig, hand = lab(level=arena(), script="0 press right\n2 press rewind", fps=25)
    rig.run(3.2)
    assert spans(rig) == {"rewind": pytest.approx((2, 3.2))}
    assert hand.lab.timeline.frames[-1].steps == -5
    marks = [text for text in hand.lab.overlay()[0].texts if text.words == "1 s"]
    there, back, _real = marks
    assert there.y == back.y and there.colour != back.colour
    assert readouts(rig)["World time"] == "0.80 s"


def test_a_rewind_in_slow_motion_shows_both_factors(lab):
    rig, _ = lab(script="1 tap slow_motion\n1 press rewind")
    rig.run(1.2)
    assert readouts(rig)["Speed"] == f"slow 0.3 {TIMES} rewind -1 = -0.3"
    assert f"-0.30{TIMES}" in hud_words(rig)


def test_a_restart_is_no_rewind(lab):
    rig, _ = lab(script="0 press right\n1 tap restart")
    rig.run(1.5)
    assert not spans(rig)


def test_the_wait_at_a_death_has_one_name(lab):
    rig, _ = lab(level=arena(cells={(23, FLOOR - 1): Cell.SPIKES}), script="0 press right")
    assert rig.run(0.6)["effective_scale"] == 0
    assert "WAITING" in hud_words(rig)
    assert (list(spans(rig)), readouts(rig)["Speed"]) == (["waiting"], "waiting 0")


def test_focus_has_one_name(lab):
    rig, _ = lab(script="0.1 press focus")
    rig.run(0.5)
    assert "FOCUS" in hud_words(rig)
    assert (list(spans(rig)), readouts(rig)["Speed"]) == ([f"focus 0.3{TIMES}"], "focus 0.3")


def test_the_slider_is_not_blamed_on_a_key(lab):
    rig, hand = lab()
    rig.game.director.attempt.races = True
    hand.use("Time scale")
    rig.run(0.2)
    [note] = [words for words in hud_words(rig) if "best time" in words]
    assert "key" not in note
