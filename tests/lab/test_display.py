"""What the lab shows, and where it puts it."""

import json
from itertools import combinations, pairwise

import numpy as np
import pytest

from dashclock import FrameTimes
from dashclock.timeline.record import SECONDS
from game.lab import frame_chart, readouts, timeline
from game.lab.layout import contains, overlap
from game.render.frost.passes import PASSES
from game.resources import ASSETS
from game.world.replay import Playback
from tests.world.maps import flat


def words(rig):
    return [text.words for layer in rig.app.lab.overlay() for text in layer.texts]


def text_box(rig, text):
    width = rig.game.typeface.width(text.words, text.size_px, text.bold)
    return text.x, text.y - 0.4 * text.size_px, width, 0.8 * text.size_px


def test_the_timeline_has_each_hold_pause_and_drop_at_its_own_time(lab):
    script = "0.1 tap slow_motion\n0.33 tap hitstop\n0.5 tap pause\n0.7 tap pause"
    rig, hand = lab(script=script, fps=20)
    rig.run(1.9)
    hand.use("Stall")
    rig.app.frame()
    spans = {span.name: (span.start, span.end) for span in hand.lab.timeline.spans}
    assert spans == {
        "slow 0.3\N{MULTIPLICATION SIGN}": pytest.approx((0.7, 1.8)),  # the part after the pause
        "hitstop": pytest.approx((0.33, 0.41)),
        "paused": pytest.approx((0.5, 0.7)),
        "dropped 0.92 s": pytest.approx((2.028, 2.95)),
        "16 steps in one frame": pytest.approx((1.9, 2.95)),
    }
    rig.run(4)
    assert not hand.lab.timeline.spans


def test_the_timeline_scrolls_on_real_time(lab):
    rig, hand = lab(fps=100, size=(640, 360))
    rig.run(4.5)
    rig.tap("hitstop")
    rig.run(0.5)
    left, top, width, _ = hand.lab.canvas().pixels(timeline.plot_in(hand.lab.layout().bottom))
    for age in 0.5, 0.55, 0.6, 0.65:
        row = rig.picture()[top + 3, left : left + width]
        (amber,) = np.nonzero((row[:, 0] > 200) & (row[:, 2] < 120))
        assert amber.mean() == pytest.approx(width * (1 - (age - 0.04) / SECONDS), abs=1.5)
        rig.run(0.05)


def test_labels_on_the_timeline_never_collide(lab):
    script = "0 tap slow_motion\n0.3 tap slow_motion\n1.9 tap pause\n1.95 tap pause\n2 tap pause\n"
    rig, _ = lab(
        script=script + "".join(f"0.{n} tap hitstop\n" for n in range(9)), size=(1280, 720)
    )
    for _ in range(12):
        rig.run(0.3)
        texts = rig.app.lab.overlay()[0].texts
        assert not any(
            overlap(text_box(rig, a), text_box(rig, b)) for a, b in combinations(texts, 2)
        )
        assert "hitstop" in words(rig)


def test_the_readouts_give_the_clock_and_what_makes_up_its_scale(lab):
    rig, hand = lab(fps=50)
    hand.use("Time scale")
    rig.tap("slow_motion")
    rig.press("fast_forward")
    rig.run(0.5)
    rig.tap("down")  # Any key brings the figures up to date.
    after = dict(pairwise(words(rig)))
    assert after["Speed"] == f" {readouts.TIMES} ".join(["slider 0.5", "fast 2", "slow 0.3 = 0.3"])
    captions = "Real time", "World time", "Effect time", "Accumulator", "Alpha", "Steps this frame"
    values = ["0.50 s", "0.14 s", "0.15 s", "6000 of 8000 µs", "0.75", "0"]
    assert [after[caption] for caption in captions] == values


def test_the_lab_and_the_report_both_show_each_frost_pass(lab, tmp_path):
    rig, hand = lab(script="0.1 tap pause\n0.6 sample", size=(640, 360))
    hand.use("Counters")
    rig.run()
    rig.app.report.write(tmp_path / "report.json", "high", {})
    reported = json.loads((tmp_path / "report.json").read_text("utf-8"))["pass_ms"]
    assert all(reported[name] > 0 for name in ("scene", "hud", *PASSES))
    rig.tap("down")
    shown = dict(pairwise(words(rig)))
    for caption in "History/composite", "Shrink/blur x/blur y":
        names = caption.lower().replace(" ", "_").split("/")
        times = [float(ms) for ms in shown[caption].removesuffix(" ms").split("/")]
        assert times == pytest.approx([reported[name] for name in names], abs=0.051)


def test_the_counters_are_hidden_until_asked_for_and_then_time_one_frame_a_second(lab):
    rig, hand = lab(fps=10)
    assert not any(rig.run(0.1) and rig.app.renderer.timer.enabled for _ in range(12))
    assert {"GRAPHICS", "FROST: FINAL"}.isdisjoint(words(rig))
    hand.use("Counters")
    assert {"GRAPHICS", "FROST: FINAL"} <= set(words(rig))
    timed = [rig.run(0.1) and rig.app.renderer.timer.enabled for _ in range(25)]
    assert sum(timed) == 2


def test_a_panel_lets_the_player_show_through(lab):
    def opacity_of_the_timeline(rig):
        return next(t.colour[3] for t in rig.app.lab.overlay()[0].texts if t.words == "FRAMES")

    rig, _ = lab(level=flat("S" + "." * 9), size=(1280, 720))  # The floor is its last row.
    assert opacity_of_the_timeline(rig) < 0.5
    rig.press("jump")
    rig.run(0.3)
    assert opacity_of_the_timeline(rig) == 1


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080)], ids=str)
def test_nothing_overlaps_or_is_cut_off(lab, size):
    rig, hand = lab(size=size)

    def check():
        frame = rig.draw_list()
        panels = [hand.lab.canvas().pixels(box) for box in hand.lab.layout()]
        others = [
            (x - across, y - down, 2 * across, 2 * down)
            for layer in frame.layers[1 if not rig.game.playthrough.viewer else 0 :]
            for x, y, across, down, *_ in layer.shapes
        ]
        assert not any(overlap(*pair) for pair in combinations(panels, 2))
        assert not any(overlap(panel, other) for panel in panels for other in others)
        assert all(contains((0, 0, *size), x + w, y + h) for x, y, w, h in panels)

    check()
    rig.tap("slow_motion")
    rig.press("fast_forward")
    for row in hand.lab.controls.rows:
        hand.use(row.label)
        rig.run(0.1)
        panels = [hand.lab.canvas().pixels(box) for box in hand.lab.layout() if box]
        boxes = [text_box(rig, text) for text in hand.lab.overlay()[0].texts]
        for x, y, w, h in boxes:
            assert any(contains(box, x, y) and contains(box, x + w, y + h) for box in panels)
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))

    hand.lab.switches.set()
    rig.tap("pause")
    assert rig.run(0.5)["menu"] == "Paused"
    check()
    rig.game.playthrough.watch_playback(Playback(rig.game.director.attempt.recorder.replay()))
    rig.run(0.6)
    check()


@pytest.mark.parametrize("size", [(1280, 720), (800, 600)], ids=str)
@pytest.mark.parametrize(
    ("level", "words", "stays"),
    [("midnight", "MIDNIGHT IN", True), ("first_steps", "Hitstop", False), (None, "80 ms", False)],
)
def test_the_countdown_the_keys_and_the_title_s_caption_make_room(lab, size, level, words, stays):
    def texts():
        return [text for layer in rig.draw_list().layers[2:] for text in layer.texts]

    rig, hand = lab(size=size)
    rig.game.playthrough.play(level) if level else rig.game.playthrough.show_title()
    rig.run(1)
    panels = [hand.lab.canvas().pixels(box) for box in hand.lab.layout() if box]
    assert not any(overlap(panel, text_box(rig, text)) for panel in panels for text in texts())
    assert any(words in text.words for text in texts()) == stays
    rig.tap("lab")
    assert any(words in text.words for text in texts())


@pytest.mark.parametrize("size", [(1280, 720), (800, 600)], ids=str)
def test_no_hint_goes_under_a_panel(lab, size):
    script = ASSETS / "scripts" / "first_steps.txt"
    rig, hand = lab(level="first_steps", script=script, size=size, fps=10)
    seen = set()
    for _ in range(300):
        rig.run(0.1)
        panels = [hand.lab.canvas().pixels(box) for box in hand.lab.layout()]
        for layer, left, top, _ in rig.draw_list().signs:
            _, _, across, down, *_ = layer.shapes[0]
            assert not any(overlap((left, top, 2 * across, 2 * down), box) for box in panels)
            seen.add(id(layer))
    assert len(seen) > 3


def test_a_message_is_drawn_once_and_over_the_panels(lab):
    rig, hand = lab()
    rig.game.stage.complain("The disk is full")
    rig.run(0.5)
    layers = rig.draw_list().layers + hand.lab.overlay()
    with_it = [layer for layer in layers for text in layer.texts if "disk" in text.words]
    assert with_it == [layers[-1]]


def test_a_panel_steps_aside_for_a_menu_that_needs_the_room(lab):
    rig, hand = lab(size=(400, 300))
    rig.game.playthrough.menus.levels()
    assert hand.lab.layout().controls is None
    rig.tap("lab", "lab", "down")
    assert rig.game.menu_stack.top.selected == 1


def test_the_chart_stacks_each_frames_sleep_work_and_wait(lab):
    rig, hand = lab(size=(1280, 720))
    rig.run(0.1)
    rig.app.report.recent.extend([FrameTimes(sleep=0.010, work=0.002, flip=0.004)] * 120)
    left, top, _, height = hand.lab.canvas().pixels(hand.lab.layout().readouts)
    column = rig.picture()[top + height - frame_chart.HEIGHT - 4 : top + height - 26, left + 16]

    def rows_of(name):
        colour = 255 * np.array(frame_chart.COLOURS[name][:3])
        return np.flatnonzero(np.abs(column[:, :3] - colour).max(axis=1) < 12)

    work, wait = rows_of("Work"), rows_of("Wait")
    assert (len(work), len(wait)) == (pytest.approx(5, abs=1), pytest.approx(10, abs=1))
    assert wait.max() < work.min()  # Rows count from the top.
    assert len(column) - work.max() == pytest.approx(26 + 2, abs=2)
