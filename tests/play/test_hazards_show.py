"""Nothing that is drawn over play hides a hazard."""

import pytest

from game.play import campaign
from game.resources import ASSETS
from game.view.draw import Frustum
from game.world.actors import aim
from game.world.level import TILE, Cell, Kind
from game.world.machinery import blade_at, machinery_of
from tests.arena import WIDTH, arena, obj
from tests.play.hands import show_every_hint

SIZE = 1280, 720
NEAR_TILES = 6


def is_coming(run, shot):
    """A shot that has passed the player's height or column is no longer a hazard."""
    dx, dy = aim(run.layout.objects[shot.obj])
    player = run.state.player
    return dx * (player.x - shot.x) >= 0 and dy * (player.y - shot.y) >= 0


def hazards(run, view):
    """The left, top, right and bottom of each that is in view, in tiles."""
    state = run.state
    shots = tuple(shot for shot in state.shots if is_coming(run, shot))
    for actor in view.cull(state.enemies + state.turrets + shots):
        x, y = actor.x / TILE, actor.y / TILE
        yield x - 0.3, y - 0.3, x + 0.3, y + 0.3
    for blade in (run.layout.objects[index] for index in run.layout.all[Kind.BLADE]):
        x, y = blade_at(blade, machinery_of(state, blade).time)
        yield x / TILE, y / TILE, (x + blade.width) / TILE, (y + blade.height) / TILE
    level = run.layout.level
    index = -1
    while (index := level.cells.find(Cell.SPIKES, index + 1)) >= 0:
        row, column = divmod(index, level.width)
        yield column, row + 0.3, column + 1, row + 1


def covered(view, layer, left=0, top=0):
    """The part of the world that is behind each of a layer's shapes."""
    tiles = view.width / SIZE[0]
    for x, y, half_width, half_height, *_ in layer.shapes:
        x = view.x + (left + x - SIZE[0] / 2) * tiles
        y = view.y + (top + y - SIZE[1] / 2) * tiles
        yield Frustum(x, y, 2 * half_width * tiles, 2 * half_height * tiles)


@pytest.mark.parametrize("name", campaign.ALL)
def test_in_a_winning_run_no_hint_covers_a_hazard_and_the_hud_covers_none_that_is_near(
    play, monkeypatch, name
):
    show_every_hint(monkeypatch)
    rig = play(name, ASSETS / "scripts" / f"{name}.txt", fps=10, size=SIZE)
    while not (sample := rig.run(0.1))["won"]:
        assert sample["real_time"] < 90
        frame = rig.draw_list()
        view = frame.scenery.frustum
        near = Frustum(*sample["player"], 2 * NEAR_TILES, 2 * NEAR_TILES)
        hints = [area for sign in frame.signs for area in covered(view, *sign[:3])]
        hud = [area for layer in frame.layers[2:] for area in covered(view, layer)]
        for hazard in hazards(rig.game.mode.run, view):
            areas = hints + hud if near.overlaps(*hazard) else hints
            assert not any(area.overlaps(*hazard) for area in areas), (sample["real_time"], hazard)


def test_in_any_map_spikes_show_through_the_hud_the_keys_and_the_hints(play):
    cells = {(column, row): Cell.SPIKES for column in range(WIDTH) for row in range(20)}
    cells |= {(20, 15): Cell.EMPTY, (20, 16): Cell.SOLID}
    rig = play(arena(obj(Kind.HINT, 24, 11, text="A sign"), cells=cells), size=SIZE)
    frame = rig.draw_list()
    panels = [(layer.shapes[0], 0, 0) for layer in frame.layers if layer.shapes]
    panels += [(sign.layer.shapes[0], sign.x, sign.y) for sign in frame.signs]
    assert len(panels) == 4
    picture = rig.picture()
    redness = picture[..., 0] - picture[..., 2]
    for (x, y, half_width, half_height, *_), left, top in panels:
        rows = slice(round(top + y - half_height + 4), round(top + y + half_height - 4))
        columns = slice(round(left + x - half_width + 4), round(left + x + half_width - 4))
        assert (redness[rows, columns] > 50).mean() > 0.05
