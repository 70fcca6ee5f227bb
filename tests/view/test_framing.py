"""In each built-in level, the camera shows what the player is about to need."""

import math
from dataclasses import replace
from itertools import takewhile

import pytest

from game.play import campaign
from game.resources import ASSETS
from game.view.scene.camera import Camera
from game.world.level import TILE, Cell, Kind
from game.world.state import EventKind

SIZE = 960, 540
BELOW_HUD, ABOVE_KEYS = 0.115, 0.935  # in heights of the picture
each_level = pytest.mark.parametrize("name", ["playground", *campaign.CAMPAIGN])


def winning_run(play, name):
    """The level's layout, and the state and the view at every few steps of its script."""
    rig = play(name, ASSETS / "scripts" / f"{name}.txt", fps=40)
    run = rig.game.director.run
    frames = []
    while not run.state.won_at:
        assert rig.run(0.025)["real_time"] < 90
        frames.append((run.state, rig.game.scene.frustum(SIZE, 1)))
    return run.layout, frames


def in_clear_view(view, x, y):
    u, v = view.uv(x, y)
    return 0.02 < u < 0.98 and BELOW_HUD < v < ABOVE_KEYS


def tiles(place):
    return place[0] / TILE, place[1] / TILE


@each_level
def test_a_switch_is_hit_with_all_of_its_door_in_view(play, name):
    layout, frames = winning_run(play, name)
    views = {}  # at each press of a switch
    for state, view in frames:
        for event in state.recent:
            if event.kind is EventKind.SWITCH:
                views.setdefault(event, view)
    switches = [obj for obj in layout.objects if obj.kind is Kind.SWITCH]
    assert len(views) >= len(switches)
    for event, view in views.items():
        switch = min(switches, key=lambda obj: math.dist(obj.centre, (event.x, event.y)))
        for part in layout.objects:
            if part.link == switch.link:
                corners = (part.x, part.y), (part.x + part.width, part.y + part.height)
                assert all(in_clear_view(view, *tiles(corner)) for corner in corners), part


def ground_under(level, x, y):
    """The y of the floor that is at most 7 tiles down. Spikes stand on it."""
    rows = range(int(y), int(y) + 8)
    return next((row for row in rows if level.cell(int(x), row) >= Cell.SOLID), None)


@each_level
def test_each_flag_shows_the_ground_of_the_next_twelve_tiles_of_the_way(play, name):
    layout, frames = winning_run(play, name)
    flags = [state.checkpoint for state, _ in frames]
    for index in set(flags):
        flag = layout.objects[index]
        players = [state.player for state, _ in frames[flags.index(index) :]]
        respawned = replace(players[0], x=flag.x, y=flag.y + flag.height - 4000, vx=0)
        place = tiles((respawned.x, respawned.y))
        view = Camera(layout.level, respawned).frustum(SIZE, 1, place)
        for player in takewhile(lambda player, x=flag.x: abs(player.x - x) < 12 * TILE, players):
            x, y = tiles((player.x, player.y))
            floor = ground_under(layout.level, x, y)
            assert floor is None or view.uv(x, floor)[1] < ABOVE_KEYS, (place, x, floor)
