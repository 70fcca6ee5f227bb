"""Rewind in a pygame game: sprites, groups, pictures and keys. Steps are 10 ms."""

import os
import random
import subprocess
import sys
from types import SimpleNamespace

import pygame
import pytest
from pygame import K_LEFT, K_SPACE, K_z, Rect, Vector2
from pygame.sprite import Group, GroupSingle, LayeredUpdates, RenderUpdates, Sprite

from dashclock import Rewind
from tests.library.pygame_clock.rig import Hands, clock, hands, run, time, window  # noqa: F401
from tests.memory import tracing_memory

# ruff: noqa: F811 (the fixtures are imported)
RAIN = pygame.USEREVENT


class Drop(Sprite):
    def __init__(self, *groups):
        self._layer = random.randrange(3)
        super().__init__(*groups)
        self.image = pygame.Surface((9, 9))
        self.image.fill(random.choices(range(256), k=3))
        self.mask = pygame.mask.from_surface(self.image)
        self.rect = self.image.get_rect(x=random.randrange(40))
        self.speed = Vector2(0, 2)

    def update(self):
        self.speed.y += 0.25
        self.rect.move_ip(self.speed)
        if self.rect.y > 60:
            self.kill()


class Level:
    def __init__(self, clock, kind):
        self.clock = clock
        self.drops, self.newest = kind(), GroupSingle()
        self.player, self.colour = Vector2(30, 30), pygame.Color("red")
        clock.set_timer(RAIN, 30, loops=70)

    def step(self):
        for event in self.clock.events():
            if event.type == RAIN or (event.type, event.key) == (pygame.KEYDOWN, K_SPACE):
                Drop(self.drops, self.newest)
        self.everything = Group(self.drops)  # as some games do in every step
        self.everything.update()
        self.player.x = (self.player.x - 3 * self.clock.get_pressed()[K_LEFT]) % 64
        self.colour.g = self.clock.get_ticks() // 10 % 256

    def picture(self):
        screen = pygame.Surface((64, 64))
        self.clock.draw(self.drops, screen)
        pygame.draw.circle(screen, self.colour, self.clock.interpolate("player", self.player), 4)
        members = [(len(drop.groups()) > 1, drop in self.newest) for drop in self.drops]
        return pygame.image.tobytes(screen, "RGB"), members, len(self.newest)


@pytest.mark.parametrize(
    ("kind", "check"), [(Group, False), (LayeredUpdates, False), (RenderUpdates, True)]
)
def test_every_picture_is_the_same_backwards_and_when_played_again(clock, run, kind, check):
    hands = Hands("posted", clock)
    level = Level(clock, kind)
    rewind = Rewind(clock, level, check=check)
    level.picture()
    keys = {20: K_SPACE, 90: K_LEFT, 130: K_SPACE, 250: K_SPACE}

    def play(steps):
        for step in steps:
            if step in keys:
                hands.down(keys[step])
            if step - 15 in keys:
                hands.up(keys[step - 15])
            for _ in range(2):
                run(0.005, level.step)
                yield level.picture()

    run(0.002, level.step)  # so that every picture is between two steps
    first = list(play(range(300)))
    assert len({picture for picture, _, _ in first}) > 500
    hands.down(K_z)
    hands.down(K_LEFT)  # as it was at step 100
    rewind.active = True
    backwards = [(run(0.005, level.step), level.picture())[1] for _ in range(400)]
    assert backwards == first[199:599][::-1]
    hands.up(K_z)
    rewind.active = False
    assert (clock.steps, clock.get_ticks()) == (100, 1002)
    assert list(play(range(100, 300))) == first[200:]


@pytest.mark.parametrize(("then", "now"), [(True, False), (False, True), (True, True)])
def test_a_game_that_keeps_its_own_key_flags_hears_how_the_keys_are_now(
    clock, run, hands, then, now
):
    def step():
        for event in clock.events([pygame.KEYDOWN, pygame.KEYUP]):
            heard.append(event.key)
            game.left = event.type == pygame.KEYDOWN

    game, heard = SimpleNamespace(left=False), []
    rewind = Rewind(clock, game)
    then and hands.down(K_LEFT)
    run(0.2, step)
    then and hands.up(K_LEFT)
    run(0.2, step)
    now and hands.down(K_LEFT)
    rewind.active = True
    hands.down(K_z)
    hands.tap(K_SPACE)
    run(0.3, step)
    hands.up(K_z)
    assert game.left == then
    rewind.active = False
    heard.clear()
    run(0.01, step)
    assert (game.left, heard) == (now, [K_LEFT] * (then != now))


def test_a_key_that_is_down_again_when_the_rewind_ends_was_never_up(clock, run, hands):
    rewind, seen = Rewind(clock, []), []
    hands.down(K_LEFT)
    run(0.2)
    hands.up(K_LEFT)
    rewind.active = True
    run(0.1)
    hands.down(K_LEFT)
    rewind.active = False
    run(0.02, lambda: seen.append((clock.get_pressed()[K_LEFT], clock.events())))
    assert seen == [(True, [])] * 2


def test_the_rewind_key_does_not_stick_when_there_is_nothing_to_undo(clock, run, hands):
    rewind = Rewind(clock, [])
    hands.tap(K_z)
    for _ in range(3):
        rewind.active = clock.get_pressed()[K_z]
        run(0.01)
    assert clock.steps == 2


def test_a_childs_input_and_drawing_go_back_with_it(clock, run, hands):
    def own_step():
        boss.x += 4 + 10 * len(boss.clock.events(pygame.KEYDOWN))

    def frame():
        run(0.004, lambda: boss.clock.tick(own_step))
        return boss.clock.interpolate(boss, boss.x)

    boss = SimpleNamespace(clock=clock.child(), x=0)
    boss.clock.time_scale = 0.3
    rewind = Rewind(clock, boss, check=True)
    hands.tap(K_SPACE)
    run(0.001)
    forwards = [frame() for _ in range(60)]
    rewind.active = True
    assert [frame() for _ in range(40)] == forwards[19:59][::-1]
    assert boss.x == 18


@pytest.mark.parametrize("name", ["Rect", "FRect", "Vector2", "Vector3"])
def test_the_smallest_move_is_undone(clock, run, name):
    if not hasattr(pygame, name):
        pytest.skip("plain pygame has no FRect")
    thing = getattr(pygame, name)(*[0] * int(name[-1] if "Vector" in name else 4))
    rewind = Rewind(clock, thing)
    run(0.01, lambda: setattr(thing, "x", 1 if name == "Rect" else 1e-9))
    rewind.active = True
    run(0.01)
    assert thing.x == 0


def test_the_history_of_smooth_drawing_is_small(clock, run):
    drops = Group(Drop() for _ in range(100))
    Rewind(clock, [])
    with tracing_memory() as kept_bytes:
        for _ in range(100):
            run(0.01, lambda: [drop.rect.move_ip(1, 0) for drop in drops])
            clock.track(drops)
            for drop in drops:
                clock.interpolate(drop, drop.rect)
        used = kept_bytes()
    assert used / 100 / len(drops) < 200  # bytes for each sprite in each step


def test_a_fade_goes_back(clock, run):
    image = pygame.Surface((2, 2))
    rewind = Rewind(clock, [image], check=True)
    run(0.1, lambda: image.set_alpha(clock.steps))
    rewind.active = True
    run(0.04)
    assert image.get_alpha() == 6


@pytest.mark.parametrize("size", [(8, 8), (600, 400)])
def test_check_names_a_surface_that_the_step_paints_on(clock, run, size):
    level = SimpleNamespace(board=pygame.Surface(size), screen=pygame.Surface(size))
    Rewind(clock, level, check=True)
    for colour in "red", "blue":
        level.screen.fill(colour)  # as the drawing does, between steps
        run(0.01)
    with pytest.raises(RuntimeError, match=r"^step 3 painted on level\.board"):
        run(0.01, lambda: level.board.fill("red", (3, 3, 11, 11)))


@pytest.mark.parametrize("check", [False, True])
def test_a_step_may_close_the_window_and_exit(clock, run, check):
    Rewind(clock, [pygame.display.set_mode((8, 8))], check=check)
    with pytest.raises(SystemExit):
        run(0.01, lambda: (pygame.display.quit(), sys.exit()))


def test_a_pygame_object_that_can_change_unseen_is_refused(clock):
    level = SimpleNamespace(pixels=pygame.PixelArray(pygame.Surface((2, 2))))
    with pytest.raises(TypeError, match=r"level\.pixels \(a pygame.*PixelArray"):
        Rewind(clock, level)


def test_pygames_own_objects_count_as_unchanging(clock, monkeypatch):
    pygame.font.init()
    pygame.mixer.init()
    things = [
        *(pygame.display.set_mode((8, 8)), pygame.mask.Mask((8, 8)), pygame.font.Font(None, 8)),
        *(pygame.mixer.Sound(bytes(8)), pygame.mixer.Channel(0), pygame.time.Clock()),
        *(pygame.event.Event(RAIN), pygame.key.get_pressed(), clock.get_pressed()),
    ]
    star_import = {}
    exec("from pygame import *\nfrom pygame.locals import *", star_import)
    assert Rewind(clock, things, star_import).available == 0
    pygame.mixer.quit()


@pytest.mark.parametrize("attribute", ["rect", "image"])
def test_check_finds_pygames_wall_clock(clock, run, attribute):
    def step():
        ticks = pygame.time.get_ticks()
        image = pygame.Surface((2, 2))
        image.fill(ticks)
        setattr(level.player, attribute, Rect(ticks, 0, 1, 1) if attribute == "rect" else image)

    pygame.init()
    level = SimpleNamespace(sprites=Group())
    level.player = Drop(level.sprites)
    Rewind(clock, level, check=True)
    with pytest.raises(RuntimeError, match=rf"step 1 .* level\.player\.{attribute} differs"):
        run(0.01, step)
    pygame.quit()


def test_all_this_holds_on_plain_pygame(plain_pygame):
    env = os.environ | {"PYTHONPATH": str(plain_pygame)}
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "not all_this_holds"]
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=280)
    assert ran.returncode == 0, ran.stdout + ran.stderr
