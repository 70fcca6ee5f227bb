"""The samples in docs/convert.md for a camera, a repeating ground and Pygame Zero."""

import re
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from pygame import Rect, Vector2

import dashclock

PAGE = (Path(__file__).parents[3] / "docs" / "convert.md").read_text("utf-8")
CAMERA, PYGAME_ZERO = re.findall(r"(?ms)^```python\n(.*?)^```", PAGE)


@pytest.mark.parametrize("sample", [CAMERA], ids=["camera"])
def test_scenery_and_ground_scroll_evenly_behind_a_still_player(clock, run, sample):
    def step():
        player.rect.x += 8
        game["camera"] = Vector2(player.rect.x - 100, 0)
        game["ground_x"] = (game["ground_x"] - 8) % 48

    def frame():
        run(0.0025, step)
        drawn.clear(), game["draw"]()
        return [place[0] for place in drawn[:3]]

    drawn = []
    tile, player = (SimpleNamespace(image=None, rect=Rect(x, 0, 9, 9)) for x in (300, 100))
    game = {"game_clock": clock, "tiles": [tile], "player": player, "camera": Vector2()}
    game |= {"screen": SimpleNamespace(blit=lambda _, place: drawn.append(place))}
    game |= {"ground": pygame.Surface((48, 1)), "ground_x": 0}
    exec(sample, game)
    frames = [frame() for _ in range(100)][4:]
    moves = {(b[0] - a[0], b[1] - a[1], (b[2] - a[2]) % 48) for a, b in pairwise(frames)}
    assert moves == {(-2, 0, 46)}


class Actor:
    """As much of Pygame Zero's as the sample uses. That package would replace pygame-ce."""

    def __init__(self):
        self.topleft, self.drawn_at = (0, 0), []

    @property
    def pos(self):
        return self.topleft[0] + 5, self.topleft[1] + 5

    @pos.setter
    def pos(self, pos):
        self.topleft = pos[0] - 5, pos[1] - 5

    def draw(self):
        self.drawn_at.append(self.topleft[0])


@pytest.mark.parametrize("sample", [PYGAME_ZERO], ids=["pygame zero"])
def test_pygame_zeros_hooks_pass_on_a_tap_and_pause(clock, time, monkeypatch, sample):
    def step():
        actor.topleft = actor.topleft[0] + 8 * clock.get_pressed()[pygame.K_RIGHT], 0

    def frames(count):
        for _ in range(count):
            time.advance(0.005), game["update"](), game["draw_smoothly"](actor)

    monkeypatch.setattr(dashclock, "PygameClock", lambda: clock)
    actor, game = Actor(), {"step": step, "keys": SimpleNamespace(P=pygame.K_p)}
    exec(sample, game)
    game["on_key_down"](pygame.K_RIGHT), game["on_key_up"](pygame.K_RIGHT), frames(3)
    game["on_key_down"](pygame.K_p), frames(2)
    assert (actor.drawn_at, actor.topleft) == ([0, 0, 4, 4, 4], (8, 0))
