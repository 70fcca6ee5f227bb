"""Rewind in a pygame game: sprites, groups, pictures and keys. Steps are 10 ms."""

import os
import random
import subprocess
import sys
import weakref
from types import SimpleNamespace

import pygame
import pytest
from pygame import K_LEFT, K_SPACE, K_z, Rect, Vector2
from pygame.sprite import Group, GroupSingle, LayeredUpdates, RenderUpdates, Sprite

import dashclock
from dashclock import Rewind
from tests.library.pygame_clock.rig import Hands, clock, hands, run, time, window  # noqa: F401
from tests.memory import tracing_memory
from tests.needs import need_package

# ruff: noqa: F811 (the fixtures are imported)
RAIN = pygame.USEREVENT
IDIOMS = __file__.replace("test_pygame_rewind", "test_idioms")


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


def test_a_sprites_image_can_be_ignored_by_that_name(clock, run):
    drop = Drop()
    rewind = Rewind(clock, ignore=["image"])
    for rewind.active in [False] * 5 + [True] * 3:
        run(0.01, lambda: setattr(drop, "image", pygame.Surface((clock.steps, 1))))
    assert drop.image.get_width() == 5


def test_a_fade_goes_back(clock, run):
    image = pygame.Surface((2, 2))
    rewind = Rewind(clock, [image], check=True)
    run(0.1, lambda: image.set_alpha(clock.steps))
    rewind.active = True
    run(0.04)
    assert image.get_alpha() == 6


def pictures(count, size=(500, 500)):
    return [pygame.Surface(size) for _ in range(count)]


def test_a_picture_that_only_the_drawing_paints_stays(clock, run):
    level = SimpleNamespace(canvas=pygame.Surface((8, 8)), x=0)
    rewind = Rewind(clock, level)
    for shade in range(10):
        run(0.01, lambda: setattr(level, "x", clock.steps))
        level.canvas.fill((shade, 0, 0))
    rewind.active = True
    run(0.05)
    assert (level.x, level.canvas.get_at((0, 0)).r) == (5, 9)


@pytest.mark.parametrize("painted_at", [3, 38])
def test_among_many_pictures_a_rewind_is_shorter_but_never_wrong(clock, run, caplog, painted_at):
    def step():
        if clock.steps in (painted_at, 60):
            art[-1].fill((clock.steps, 0, 0), (400, 400, 1, 1))

    def go_back():
        rewind.active = True
        for _ in range(70):
            run(0.01)
            expected = max(at for at in (0, painted_at, 60) if at <= clock.steps)
            assert art[-1].get_at((400, 400)).r == expected
        rewind.active = False
        return clock.steps

    art = pictures(30)
    rewind = Rewind(clock, art)
    for _ in range(40):
        run(0.01, step)
    oldest = go_back()
    assert painted_at <= oldest <= min(painted_at + 30, 40)
    for _ in range(30 + 40 - oldest):
        run(0.01, step)
    assert go_back() == oldest
    assert len(caplog.messages) == 1 and "art[29]" in caplog.text


def test_among_many_pictures_a_new_one_is_watched_from_its_first_stroke(clock, run):
    def step():
        if clock.steps == 5:
            art.append(pygame.Surface((8, 8)))
        if clock.steps > 5:
            art[-1].fill((clock.steps, 0, 0))

    art = pictures(30)
    rewind = Rewind(clock, art)
    for rewind.active in [False] * 40 + [True] * 30:
        run(0.01, step)
    assert art[-1].get_at((0, 0)).r == clock.steps == 10


@pytest.mark.parametrize(("count", "side"), [(50, 40), (1, 700)])
def test_the_budget_counts_pixels(clock, run, caplog, count, side):
    def step():
        for sprite in sprites:
            sprite.image = sprite.image.copy()
            alive.add(sprite.image)
        most.append(len(alive))

    sprites, alive, most = [Drop() for _ in range(count)], weakref.WeakSet(), []
    for sprite in sprites:
        sprite.image = pygame.Surface((side, side), pygame.SRCALPHA)
    rewind = Rewind(clock, megabytes=20, ignore=[alive, most])
    for _ in range(150):
        run(0.01, step)
    step_mb = count * side * side * 4 / 1e6
    assert (max(most) - count) / count * step_mb <= 20
    assert 13 / step_mb < rewind.available * 100 <= 20 / step_mb
    assert len(caplog.messages) == 1 and "megabytes=20" in caplog.text
    assert "sprites[*].image" in "".join(rewind.report().splitlines()[2:5])


def test_equal_pictures_share_one_copy_until_one_is_painted(clock, run):
    art = pictures(4)
    with tracing_memory() as kept_bytes:
        rewind = Rewind(clock, art)
        assert kept_bytes() < 2 * len(art[0].get_buffer().raw)
    for rewind.active in [False] * 6 + [True] * 4:
        run(0.01, lambda: art[clock.steps % 2].fill((clock.steps, 0, 0)))
    assert [each.get_at((0, 0)).r for each in art] == [2, 1, 0, 0]


def test_pictures_that_only_the_drawing_makes_cost_no_history(clock, run):
    hud = SimpleNamespace()
    rewind = Rewind(clock, hud, megabytes=20)
    for _ in range(100):
        run(0.01)
        hud.text = pygame.Surface((500, 500))
    assert rewind.available == 1


@pytest.mark.parametrize("smooth", [False, True])
def test_a_dirty_sprite_is_drawn_where_it_is(clock, run, smooth):
    def step():
        if 3 < clock.steps <= 8:
            dot.rect.x += 10
            dot.dirty = 1

    def drawn_at():
        clock.draw(group, screen) if smooth else group.draw(screen)
        return [x for x in range(99) if screen.get_at((x, 0)).r]

    dot, screen = pygame.sprite.DirtySprite(), pygame.Surface((99, 1))
    dot.image, dot.rect = pygame.Surface((1, 1)), Rect(0, 0, 1, 1)
    dot.image.fill("red")
    group = pygame.sprite.LayeredDirty(dot, _time_threshold=1e9)
    group.clear(screen, screen.copy())
    rewind = Rewind(clock)
    run(0.005, step)
    forwards = [(run(0.01, step), drawn_at())[1] for _ in range(12)]
    assert forwards[-5:] == [[45 if smooth else 50]] + [[50]] * 4
    rewind.active = True
    assert [(run(0.01), drawn_at())[1] for _ in range(11)] == forwards[-2::-1]


@pytest.mark.parametrize("kind", ["Clock", "PygameClock"])
def test_check_posts_a_steps_event_once(kind, window):
    clock = getattr(dashclock, kind)()
    Rewind(clock, check=True)
    clock.step_once(lambda: pygame.event.post(pygame.event.Event(RAIN)))
    assert len(pygame.event.get(RAIN)) == 1


@pytest.mark.parametrize("in_step", [False, True])
def test_a_scrolling_map_is_right_with_no_ignore_or_with_the_one_that_the_error_names(
    clock, run, in_step
):
    need_package("pyscroll")
    import pyscroll

    class Map(pyscroll.PyscrollDataAdapter):
        tile_size, map_size, visible_tile_layers = (8, 8), (99, 99), (0,)

        def reload_data(self):
            pass

        def get_animations(self):
            return ()

        def _get_tile_image(self, x, y, layer):
            tile = pygame.Surface((8, 8))
            tile.fill((x * 9 % 256, y * 7 % 256, 0))
            return tile

    def step():
        game.camera += 3, 2
        in_step and game.group.center(game.camera)

    def picture():
        game.group.center(game.camera)
        game.group.draw(screen)
        return pygame.image.tobytes(screen, "RGB")

    screen = pygame.display.set_mode((64, 64))
    group = pyscroll.PyscrollGroup(pyscroll.BufferedRenderer(Map(), (64, 64)))
    game = SimpleNamespace(camera=Vector2(40, 40), group=group)
    rewind = Rewind(clock)
    if in_step:  # The step leaves an iterator in the renderer.
        with pytest.raises(TypeError, match=r"ignore=\[pyscroll\.orthographic\.BufferedRenderer\]"):
            for _ in range(9):
                run(0.01, step), picture()
        rewind = Rewind(clock, ignore=[pyscroll.orthographic.BufferedRenderer])
    forwards = [(run(0.01, step), picture())[1] for _ in range(61)]
    rewind.active = True
    assert [(run(0.01), picture())[1] for _ in range(60)] == forwards[-2::-1]
    assert len(set(forwards)) == 61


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
    command = [sys.executable, "-m", "pytest", "-q", __file__, IDIOMS, "-k", "not all_this_holds"]
    ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=280)
    assert ran.returncode == 0, ran.stdout + ran.stderr
