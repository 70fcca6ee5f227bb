"""The last level ends on its sunrise, with one small card that waits for the player."""

from dataclasses import replace

import numpy as np
import pytest

from game.lab.layout import overlap
from game.resources import ASSETS
from game.view.interface.canvas import Canvas
from game.world.level import TILE, Kind
from tests.play.hands import by_keyboard, shown
from tests.play.test_finale import CLOCK, WIN
from tests.world.maps import box


def bar_pixels(rig):
    left, top, width, height = rig.sample["energy_bar"]
    return rig.picture()[top : top + height, left : left + width]


def test_midnight_ends_with_the_sun_and_the_whole_clock_in_view_and_the_card_waits(play):
    rig = play("midnight", ASSETS / "scripts" / "midnight.txt", fps=8, size=(640, 360))
    rig.run()
    sample = rig.run(30)
    assert (sample["menu"], sample["paused"]) == ("Good morning", False)
    assert not rig.draw_list().glass.visible
    assert "ENERGY" not in shown(rig) and "New best time" in shown(rig)

    canvas = Canvas(rig.game.size, rig.game.typeface)
    card = canvas.pixels(rig.game.menu_stack.top.bounds(canvas))
    assert card[2] * card[3] < 0.11 * 640 * 360
    [hub] = rig.game.mode.run.layout.hubs
    view = rig.draw_list().scenery.frustum
    left, right = (640 * view.uv((hub.x + way * hub.clock_radius) / TILE, 0)[0] for way in (-1, 1))
    assert right < 640 and not overlap(card, (left, 0, right - left, 360))
    sun = (rig.picture()[: card[1], : round(left)] > (240, 215, 150)).all(axis=2)
    assert sun.sum() > 2000

    by_keyboard(rig, "Play again")
    assert "ENERGY" in shown(rig) and rig.game.scene.pan_tiles == 0


def test_the_hud_fades_and_the_cold_thaws_at_dawn_and_a_pause_brings_the_bar_back(play):
    cold = box(Kind.COLD, 0, -10, 14, 20, celsius=-40)
    rig = play(replace(CLOCK, objects=(*CLOCK.objects, cold)), WIN, fps=10)
    rig.run(3.5)
    fade = [(rig.run(0.2), rig.draw_list())[1] for _ in range(35)]
    opacities = [frame.energy_bar.opacity for frame in fade]
    assert opacities == sorted(opacities, reverse=True) and len(set(opacities)) > 4
    assert (fade[0].glass.visible, fade[-1].glass.visible) == (True, False)
    assert np.ptp(bar_pixels(rig), axis=1).max() < 40
    rig.tap("pause")
    rig.run(0.3)
    assert np.ptp(bar_pixels(rig), axis=1).max() > 150 and "ENERGY" in shown(rig)


@pytest.mark.parametrize("size", [(1280, 720), (800, 600)], ids=str)
def test_the_lab_that_the_card_offers_has_room_for_all_its_panels(play, size):
    rig = play(CLOCK, WIN, fps=8, size=size)
    assert rig.run(12)["menu"] == "Good morning"
    rig.tap("lab")
    rig.run(0.2)
    assert all(rig.app.lab.layout()) and "ENERGY" in shown(rig)
