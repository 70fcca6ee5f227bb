"""What the lab shows, where it puts it, and how seldom it has to paint."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from game.lab import readouts, timeline
from game.lab.layout import contains, overlap
from game.world.replay import Playback


def painted(rig, hand):
    """Draw a frame, and return each layer that was painted for it with its rectangle."""
    found, sheet = [], hand.lab.display.sheet
    paint = sheet.paint
    sheet.paint = lambda layer, rect: (found.append((layer, rect)), paint(layer, rect))
    rig.app.draw()
    del sheet.paint
    return found


def text_box(rig, text):
    width = rig.game.typeface.width(text.words, text.size_px, text.bold)
    return text.x, text.y - 0.4 * text.size_px, width, 0.8 * text.size_px


def test_the_timeline_has_each_hold_pause_and_drop_at_its_own_time(lab):
    script = "0.1 tap slow_motion\n0.33 tap hitstop\n0.5 tap pause\n0.7 tap pause"
    rig, hand = lab(script=script, fps=20)
    rig.run(1.9)
    hand.use("Stall")
    rig.app.frame()
    spans = {span.name: (span.start, span.end) for span in hand.lab.display.timeline.spans}
    assert spans == {
        "slow 0.3\N{MULTIPLICATION SIGN}": pytest.approx((0.7, 1.8)),  # the part after the pause
        "hitstop": pytest.approx((0.33, 0.41)),
        "paused": pytest.approx((0.5, 0.7)),
        "dropped 0.92 s": pytest.approx((2.028, 2.95)),
        "16 steps in one frame": pytest.approx((1.9, 2.95)),
    }
    rig.run(4)
    assert not hand.lab.display.timeline.spans


def test_the_timeline_slides_between_paintings_and_after_thousands_of_frames(lab):
    rig, hand = lab(fps=1000, size=(640, 360))
    rig.run(4.5)
    rig.tap("hitstop")
    rig.run(0.5)
    display = hand.lab.display
    left, top, width, _ = display.canvas().pixels(timeline.plot_in(display.layout().timeline))
    for age in 0.5, 0.55, 0.6, 0.65:
        row = rig.picture()[top + 3, left : left + width]
        (amber,) = np.nonzero((row[:, 0] > 200) & (row[:, 2] < 120))
        behind = age - 0.04 - timeline.LAG_SECONDS
        assert amber.mean() == pytest.approx(width * (1 - behind / timeline.SECONDS), abs=1.5)
        rig.run(0.05)


def test_the_readouts_give_the_clock_and_what_makes_up_its_scale(lab):
    rig, hand = lab(fps=50)
    hand.use("Time scale")
    rig.tap("slow_motion")
    rig.press("fast_forward")
    rig.run(0.5)
    words = [text.words for layer, _ in painted(rig, hand) for text in layer.texts]
    after = dict(pairwise(words))
    assert after["Scale"] == f" {readouts.TIMES} ".join(["slider 0.5", "fast 2", "hold 0.3 = 0.3"])
    captions = "Real time", "World time", "Effect time", "Accumulator", "Alpha", "Steps this frame"
    values = ["0.50 s", "0.15 s", "0.15 s", "6000 of 8000 µs", "0.75", "0"]
    assert [after[caption] for caption in captions] == values


def test_every_pass_is_timed(lab):
    rig, hand = lab(script="0 tap pause")
    rig.run(0.5)
    rig.app.draw()
    assert all(hand.lab.pass_ms[name] > 0 for name in readouts.PASSES)


def test_most_frames_paint_nothing(lab):
    rig, hand = lab(size=(160, 90))
    rig.app.draw()
    paintings = []
    for _ in range(30):
        rig.run(1 / 60)
        paintings.append(len(painted(rig, hand)))
    assert 4 <= sum(paintings) <= 7


def test_a_panel_lets_the_player_show_through(lab):
    rig, hand = lab()
    display, frame = hand.lab.display, rig.game.draw_list()
    assert {piece.opacity for piece in display.paint(frame, list)} == {1}
    x, y = rig.reading["player"]
    view = frame.scenery.frustum
    frame.scenery.frustum = view._replace(x=x + 0.4 * view.width, y=y + 0.2 * view.height)
    display.stale = True
    faint = [piece.rect for piece in display.paint(frame, list) if piece.opacity < 0.5]
    assert faint == [display.canvas().pixels(display.layout().readouts)]


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080)], ids=str)
def test_nothing_overlaps_or_is_cut_off(lab, size):
    rig, hand = lab(size=size)
    display, layers = hand.lab.display, []
    display.sheet.paint = lambda layer, rect: layers.append((layer, rect))

    def check():
        frame = rig.game.draw_list()
        panels = [display.canvas().pixels(box) for box in display.layout()]
        others = [
            (x - across, y - down, 2 * across, 2 * down)
            for layer in frame.layers[1 if not rig.game.playthrough.viewer else 0 :]
            for x, y, across, down, *_ in layer.shapes
        ]
        assert not any(overlap(*pair) for pair in combinations(panels, 2))
        assert not any(overlap(panel, other) for panel in panels for other in others)
        assert all(contains((0, 0, *size), x + w, y + h) for x, y, w, h in panels)

    check()
    rig.app.renderer.draw = display.sheet.show = lambda *_: None
    rig.tap("slow_motion")
    rig.press("fast_forward")
    for row in hand.lab.controls.rows:
        hand.use(row.label)
        rig.run(0.1)
        rig.app.draw()
    assert len(layers) > 3 * len(hand.lab.controls.rows)
    for layer, rect in layers:
        if rect[1] < size[1] - 1:  # not the strip, whose words slide out of sight
            boxes = [text_box(rig, text) for text in layer.texts]
            assert all(
                contains(rect, x, y) and contains(rect, x + w, y + h) for x, y, w, h in boxes
            )
            assert not any(overlap(*pair) for pair in combinations(boxes, 2))

    hand.lab.switches.set()
    assert rig.run(0.5)["menu"] == "Paused"
    check()
    rig.game.playthrough.watch_playback(Playback(rig.game.director.recorder.replay()))
    rig.run(0.6)
    check()


def test_a_panel_steps_aside_for_a_menu_that_needs_the_room(lab):
    rig, hand = lab(size=(400, 300))
    rig.game.playthrough.menus.levels()
    assert hand.lab.display.layout().controls is None
    rig.tap("lab", "lab", "down")
    assert rig.game.menu_stack.top.selected == 1
