"""The pause card keeps out of the way."""

import pytest

from game.actions import Lift, Pointer, Touch
from game.lab.layout import overlap
from game.view.interface.canvas import Canvas
from tests.arena import WIDTH, arena
from tests.play.hands import opacity_of, place_of, shown


def player_box(rig, canvas):
    view = rig.draw_list().scenery.frustum
    x, y = rig.sample["player"]
    u, v = view.uv(x - 0.5, y - 0.5)
    side = canvas.width / view.width
    return u * canvas.width, v * canvas.height, side, side


@pytest.mark.parametrize("size", [(1280, 720), (800, 600), (2560, 1080)])
@pytest.mark.parametrize("lab", [False, True], ids=["alone", "with the lab"])
def test_no_card_or_panel_covers_the_player_or_the_frosts_border(play, size, lab):
    for spawn in 0.5, 8, 60, WIDTH - 8, WIDTH - 0.5:
        rig = play(arena(spawn=spawn), "0 tap lab\n" * lab + "0 press left\n1 tap pause", fps=5)
        rig.game.size = size
        canvas = Canvas(size, rig.game.typeface)
        for _ in range(8):
            rig.run(0.2)
            boxes = list(rig.app.lab.layout()) if lab else []
            assert all(boxes), "the pause must not hide a panel"
            if menu := rig.game.menu_stack.top:
                boxes.append(menu.bounds(canvas))
            assert not any(overlap(box, player_box(rig, canvas)) for box in boxes), spawn
        left, _, width, _ = menu.bounds(canvas)
        assert 0.15 * canvas.width <= left <= 0.85 * canvas.width - width


def test_the_card_fades_during_a_wipe_and_comes_back_after_it(play):
    wipe = "3 touch 0.2 0.5 1\n3.5 touch 0.8 0.5 1\n3.5 lift"
    rig = play(arena(), f"0 tap pause\n{wipe}")
    u, v = rig.run(2.9) and place_of(rig, "Options", from_right=20)

    def brightness_under_the_card():
        return rig.picture()[round(v * 180), round(u * 320)].max()

    assert brightness_under_the_card() < 45
    rig.run(0.6)
    assert opacity_of(rig, "Paused") < 0.15 and brightness_under_the_card() > 55
    rig.send(Pointer(u, v, True), Pointer(u, v, False))
    assert rig.sample["menu"] == "Paused", "a row that cannot be seen must not be chosen"
    rig.run(0.9)
    assert opacity_of(rig, "Paused") == 1


def test_a_click_does_not_fade_the_card_and_a_key_brings_it_back(play):
    rig = play(arena(), "0 tap pause")
    for u in 0.2, 0.4:
        rig.send(Touch(0, u, 0.5, 1), Touch(0, u + 0.005, 0.5, 1), Lift(0))
        rig.run(0.3)
        assert opacity_of(rig, "Paused") == 1
    rig.send(Touch(0, 0.2, 0.5, 1), Touch(0, 0.4, 0.5, 1))
    rig.run(0.2)
    assert opacity_of(rig, "Paused") < 0.15
    rig.tap("down")
    rig.run(0.2)
    assert opacity_of(rig, "Paused") == 1


def test_with_frost_off_the_card_does_not_offer_a_wipe_or_fade_for_one(play):
    rig = play(arena(), "0 tap pause\n1 touch 0.2 0.5 1\n1.5 touch 0.8 0.5 1")
    rig.run(0.5)
    assert any("frost" in words for words in shown(rig))
    rig.game.store.settings.frost = False
    rig.run(1)
    assert not any("frost" in words for words in shown(rig))
    assert opacity_of(rig, "Paused") == 1
