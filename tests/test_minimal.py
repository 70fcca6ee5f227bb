"""examples/minimal.py, driven through its own `frame` and shaders on fake time."""

import ast
import importlib.util
import runpy
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pygame
import pytest

from dashclock import FakeTime, PygameClock

PATH = Path(__file__).parents[1] / "examples" / "minimal.py"
BAR, RING, MENU = np.s_[480:496, 32:228], np.s_[470:522, 254:306], np.s_[240:400, 330:630]
COINS, GROUND = np.s_[250:340, 220:740], np.s_[168:172]  # rows count from the bottom


class Demo:
    def __init__(self, ctx, fps):
        spec = importlib.util.spec_from_file_location("minimal", PATH)
        self.code = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.code)
        self.time, self.fps = FakeTime(), fps
        pygame.key.get_pressed().clear()
        self.clock = self.code.clock = PygameClock(now=self.time)
        self.game, self.menu = self.code.Game(), self.code.Menu()
        self.screen = ctx.simple_framebuffer((960, 540))
        self.screen.use()
        self.painter = self.code.Painter(ctx)
        self.frame()

    def frame(self, painter=None):
        """Without a painter nothing is drawn, which is far quicker."""
        self.texts = []
        self.code.frame(self.game, self.menu, painter or self)

    def quad(self, *args, **uniforms):
        pass

    box = quad

    def text(self, words, *args):
        self.texts.append(words)

    def run(self, seconds, until=lambda: False):
        for _ in range(round(seconds * self.fps)):
            self.time.advance(1 / self.fps)
            self.frame()
            if until():
                return

    def hold(self, key):
        pygame.key.get_pressed()[key] = True
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
        self.frame()

    def tap(self, key):
        self.hold(key)
        pygame.key.get_pressed()[key] = False
        pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))
        self.frame()

    def picture(self):
        self.frame(self.painter)
        return np.frombuffer(self.screen.read(), np.uint8).reshape(540, 960, 3).astype(int)

    def meet_the_enemy(self, dash):
        player, enemy = self.game.player, self.game.enemy
        self.hold(pygame.K_RIGHT)
        self.run(5, until=lambda: enemy.position.x - player.position.x < 120)
        if dash:
            self.tap(pygame.K_x)
        self.run(2, until=lambda: self.clock.effective_scale == 0)


@pytest.fixture
def start(ctx, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(sys, "path", [*sys.path])
    held = defaultdict(bool)
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
    pygame.display.init()
    pygame.font.init()
    yield lambda fps=100: Demo(ctx, fps)
    pygame.display.quit()


@pytest.fixture
def demo(start):
    demo = start()
    demo.run(1)
    return demo


def test_it_imports_nothing_of_the_game_but_the_clock():
    nodes = list(ast.walk(ast.parse(PATH.read_text("utf-8"))))
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    outside = {name for name in names if name.split(".")[0] not in sys.stdlib_module_names}
    assert outside == {"pygame", "moderngl", "pyglm.glm", "dashclock"}


def test_the_block_runs_both_ways_and_a_dash_spends_energy(demo):
    player = demo.game.player
    demo.hold(pygame.K_LEFT)
    demo.run(0.3)
    assert player.position.x < 120
    demo.tap(pygame.K_LEFT)
    demo.hold(pygame.K_RIGHT)
    demo.run(0.5)
    before, full = player.position.x, demo.picture()[BAR]
    demo.tap(pygame.K_x)
    demo.run(0.2)
    assert player.position.x - before > 2 * 0.2 * demo.code.RUN_SPEED
    assert demo.picture()[BAR][:, -30:].max() < 60 < full[:, -30:].max()


def test_a_dash_goes_the_way_of_an_arrow_pressed_with_it(demo):
    demo.hold(pygame.K_LEFT)
    demo.tap(pygame.K_x)
    demo.run(0.02)
    assert demo.game.player.velocity.x < -1_000


def test_it_asks_for_vsync_and_does_without_if_refused(start, monkeypatch):
    asked = []

    def set_mode(size, flags, vsync=0):
        asked.append(vsync)
        raise pygame.error if vsync else SystemExit

    monkeypatch.setattr(pygame, "init", list)
    monkeypatch.setattr(pygame.display, "set_mode", set_mode)
    monkeypatch.setattr(sys, "argv", ["minimal.py"])
    with pytest.raises(SystemExit):
        runpy.run_path(str(PATH), run_name="__main__")
    assert asked == [1, 0]


def test_the_block_is_drawn_between_steps(demo):
    demo.hold(pygame.K_RIGHT)
    demo.run(0.4)
    demo.fps, edges, steps = 200, [], demo.clock.steps
    for _ in range(7):
        demo.run(1 / 200)
        edges.append(np.flatnonzero(demo.picture()[GROUND][0, :400, 1] > 200)[0])
    assert demo.clock.steps - steps <= 3
    assert set(np.diff(edges)) <= {1, 2}


def test_the_enemy_patrols(demo):
    places = [demo.run(0.5) or demo.game.enemy.position.x for _ in range(20)]
    assert 370 < min(places) < 450 and 770 < max(places) < 850
    assert np.count_nonzero(np.diff(np.sign(np.diff(places)))) >= 3


def test_coins_spin_pop_on_world_time_and_are_dealt_again(demo):
    game = demo.game
    gold = [demo.run(0.2) or demo.picture()[COINS][..., 0] > 200 for _ in range(2)]
    assert len(game.coins) == 9 and (gold[0] != gold[1]).sum() > 500
    demo.hold(pygame.K_RIGHT)
    demo.tap(pygame.K_SPACE)
    demo.run(1, until=lambda: game.pops)
    (_, pop), began = game.pops[0], demo.clock.world_time
    demo.tap(pygame.K_m)
    demo.run(3, until=lambda: pop.done)
    assert demo.clock.world_time - began == pytest.approx(pop.duration, abs=0.02)
    game.coins.clear()
    demo.run(3)
    assert len(game.coins) == 9


@pytest.mark.parametrize("dash", [True, False])
def test_a_hit_stops_the_world_for_80_ms_and_throws_the_loser(demo, dash):
    demo.meet_the_enemy(dash)
    world_time, frozen = demo.clock.world_time, demo.picture()[:440]
    demo.run(0.06)
    assert demo.clock.world_time == world_time
    assert (demo.picture()[:440] == frozen).all()
    demo.run(0.02)
    assert demo.clock.effective_scale == 1
    demo.run(0.1)
    thrown = [body.position.y > 200 for body in (demo.game.enemy, demo.game.player)]
    assert thrown == [dash, not dash]


def test_a_tap_during_a_hitstop_is_not_lost(demo):
    demo.meet_the_enemy(dash=True)
    demo.tap(pygame.K_SPACE)
    demo.run(0.2)
    assert demo.game.player.position.y > 200


def test_slow_motion_eases_and_its_cooldown_ring_fills_on_play_time(demo):
    def ring():
        return (demo.picture()[RING][..., 0] > 200).sum()

    ready = ring()
    demo.tap(pygame.K_m)
    speeds = [demo.run(0.05) or demo.clock.effective_scale for _ in range(40)]
    assert 1 > speeds[0] > speeds[2] == speeds[20] == 0.3 < speeds[25] < speeds[30] == 1
    assert demo.game.cooldown.progress == 0.5
    assert 0.35 < ring() / ready < 0.55
    demo.tap(pygame.K_m)
    assert not demo.clock.holds
    demo.clock.pause()
    demo.run(5)
    demo.clock.resume()
    assert demo.game.cooldown.progress == 0.5
    demo.run(2)
    demo.tap(pygame.K_m)
    assert demo.clock.holds


def test_the_stripes_scroll_on_world_time(demo):
    before = demo.picture()[BAR]
    demo.tap(pygame.K_m)
    demo.run(1)
    assert (demo.picture()[BAR] != before).any()
    assert demo.game.stripes.offset[0] == pytest.approx(0.15 * demo.clock.world_time)


def test_in_the_pause_the_menu_moves_and_the_world_stands(demo):
    demo.tap(pygame.K_p)
    pictures = [demo.run(seconds) or demo.picture() for seconds in (0, 0.05, 0.95)]
    assert pictures[0][MENU][..., 2].mean() > pictures[1][MENU][..., 2].mean()
    assert pictures[1][MENU][..., 2].mean() > pictures[2][MENU][..., 2].mean()
    for part in BAR, GROUND:
        assert (pictures[0][part] == pictures[2][part]).all()

    demo.tap(pygame.K_x)  # ignored: nobody wants to resume into a dash
    demo.tap(pygame.K_p)
    for title, played in ("3", "2.0"), ("2", "2.5"), ("1", "3.0"):
        demo.tap(pygame.K_p)  # starts no second countdown
        assert {title, f"real time {played} s", "world 1.0 s"} <= set(demo.texts)
        demo.run(0.5)
    demo.run(0.5)
    assert (demo.clock.world_time, demo.menu.fade.value, demo.game.energy) == (1.5, 0, 1)


def test_the_frame_rate_does_not_change_the_game(start):
    def play(fps):
        demo = start(fps)
        demo.hold(pygame.K_RIGHT)
        for key in pygame.K_SPACE, pygame.K_m, pygame.K_x, pygame.K_p, pygame.K_p, pygame.K_x:
            demo.run(0.5)
            demo.tap(key)
        demo.run(4)
        game = demo.game
        assert game.hit_at.x > 0 and len(game.coins) < 9
        return game.player.position, game.enemy.position, game.coins, demo.clock.world_time

    assert play(30) == play(144)
