"""PygameClock draws the moves that steps make smoothly, and invents no others."""

import copy
import gc
import math
import pickle
import weakref

import numpy as np
import pygame
import pytest

each_group = pytest.mark.parametrize(
    "kind", [pygame.sprite.Group, pygame.sprite.RenderUpdates, pygame.sprite.LayeredUpdates]
)


class Dot(pygame.sprite.Sprite):
    def __init__(self, x, *groups):
        super().__init__(*groups)
        self.image, self.rect = pygame.Surface((1, 1)), pygame.Rect(x, 0, 1, 1)
        self.image.fill("white")

    def update(self, dx=10):
        self.rect.x += dx


def drawn_at(clock, group):
    surface = pygame.Surface((300, 1))
    clock.draw(group, surface)
    return [x for x in range(300) if surface.get_at((x, 0)).r]


class Rects(pygame.sprite.Group):
    """Drawing it returns where its sprites were drawn."""

    def draw(self):
        return [sprite.rect.copy() for sprite in self]


@each_group
def test_sprites_are_drawn_between_steps_but_new_and_teleported_ones_are_not(clock, run, kind):
    group = kind()
    walker, jumper = Dot(0, group), Dot(50, group)
    clock.track(group)
    run(0.013, lambda: (walker.update(), jumper.update(200), Dot(100, group).update()))
    assert drawn_at(clock, group) == [3, 110, 250]
    assert (walker.rect.x, jumper.rect.x) == (10, 250)


def test_a_camera_group_gets_its_own_arguments(clock, run):
    class Camera(pygame.sprite.Group):
        def draw(self, surface, offset, *, zoom):
            return [(sprite.rect.x - offset) * zoom for sprite in self]

    group = Camera(Dot(100))
    clock.track(group)
    run(0.013, group.update)
    assert clock.draw(group, None, 40, zoom=2) == [126]


def test_a_group_that_the_game_drops_is_forgotten(clock, run):
    group = pygame.sprite.Group()
    dot = weakref.ref(Dot(0, group))
    clock.track(group)
    clock.interpolate(dot(), (0, 0))
    run(0.01)
    del group
    gc.collect()
    run(1), run(1)
    gc.collect()
    assert dot() is None


def test_interpolate_lags_by_less_than_one_step_however_many_a_frame_has(clock, run):
    dot, places = Dot(0), []
    for seconds in 0, 0.013, 0.005, 0.036:
        run(seconds, dot.update)
        point, rect = clock.interpolate("dot", dot.rect.topleft), clock.interpolate(dot, dot.rect)
        assert rect == (round(point.x), 0, 1, 1)
        places.append(rect.x)
    run(0.01, lambda: dot.update(200))
    assert (places, clock.interpolate(dot, dot.rect).x) == ([0, 3, 8, 44], 250)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_copy_of_the_clock_draws_as_before(clock, time, duplicate):
    group = pygame.sprite.Group()
    clock.track(group)
    clock.interpolate(Dot(0, group), (0, 0))
    other, other_time = duplicate((clock, time))
    assert drawn_at(other, group) == [0]
    for seconds in 0, 0.503:
        other_time.advance(seconds)
        other.tick(lambda: group.update(4))
    assert drawn_at(other, group) == [197]


@pytest.mark.parametrize("speed", [0, 4])
def test_a_crouch_keeps_its_feet_on_the_ground(clock, run, speed):
    hero = Dot(0)
    hero.rect = pygame.Rect(0, 10, 20, 40)
    group, feet = Rects(hero), []
    clock.track(group), clock.interpolate(hero, hero.rect)

    def step():
        x, y = hero.rect.midbottom
        hero.rect.size = (30, 20) if clock.steps == 2 else (20, 40)
        hero.rect.midbottom = x + speed, y

    for seconds in 0.01, *[0.005] * 5:
        run(seconds, step)
        (rect,) = clock.draw(group)
        assert clock.interpolate(hero, hero.rect) == rect
        feet.append(rect.midbottom)
    assert feet == [(10 + half_steps * speed // 2, 50) for half_steps in range(6)]


def test_a_spinning_sprite_keeps_its_speed_while_its_rect_changes_size(clock, run):
    rock = Dot(100)
    group, centres = Rects(rock), []
    clock.track(group)

    def step():
        x, y = rock.rect.center
        rock.rect.size = [(1, 1), (1, 1), (5, 5), (13, 13), (9, 9)][clock.steps]
        rock.rect.center = x + 2, y

    for seconds in 0.01, *[0.005] * 7:
        run(seconds, step)
        centres.append(clock.draw(group)[0].center)
    assert centres == [(x, 0) for x in range(100, 108)]


@each_group
@pytest.mark.parametrize("drawn_before", [True, False])
def test_a_sprite_that_is_killed_and_added_again_appears_at_its_new_place(
    clock, run, kind, drawn_before
):
    group, enemies = kind(), kind()
    dot = Dot(0, group, enemies)
    clock.track(group), clock.track(enemies)
    if drawn_before:
        drawn_at(clock, group)
    run(0.013, lambda: (dot.kill(), dot.update(55), dot.add(group)))
    assert drawn_at(clock, group) == [55]
    run(0.01, dot.update)
    assert drawn_at(clock, group) == [58]


def test_a_sprite_that_is_killed_and_added_to_another_group_appears_there(clock, run):
    old, new = pygame.sprite.Group(), pygame.sprite.Group()
    dot = Dot(0, old)
    clock.track(old), clock.track(new)
    run(0.013, lambda: (dot.kill(), dot.update(55), dot.add(new)))
    assert drawn_at(clock, new) == [55]


def test_a_group_that_is_refilled_in_every_step_stays_smooth(clock, run):
    group = pygame.sprite.Group()
    dot = Dot(0, group)
    clock.track(group)
    run(0.033, lambda: (group.empty(), dot.update(), group.add(dot)))
    assert drawn_at(clock, group) == [23]


def test_what_is_moved_in_a_pause_is_drawn_where_it_is_and_the_rest_stays_put(clock, run):
    group = pygame.sprite.Group()
    moved, left = Dot(0, group), Dot(100, group)

    def picture():
        points = [clock.interpolate(dot, dot.rect.topleft).x for dot in (moved, left)]
        assert points == pytest.approx(drawn_at(clock, group))
        return drawn_at(clock, group)

    picture()
    run(0.013, group.update)
    assert picture() == [3, 103]
    clock.pause()
    moved.update(30)
    run(0.1)
    assert picture() == picture() == [40, 103]


@pytest.mark.parametrize("kind", [tuple, list, pygame.Vector2, lambda xy: (*xy, 1, 1)])
def test_a_rect_may_be_anything_that_a_group_draws(clock, run, kind):
    group = pygame.sprite.Group()
    dot, odd = Dot(0, group), Dot(0, group)
    dot.rect, odd.rect = kind((0, 0)), ((200, 0), (1, 1))
    assert drawn_at(clock, group) == [0, 200]
    run(0.015, lambda: setattr(dot, "rect", kind((10, 0))))
    assert (drawn_at(clock, group), dot.rect) == ([5, 200], kind((10, 0)))


@pytest.mark.parametrize(
    ("before", "after", "wrap", "halfway"),
    [
        (1.0, 2.0, None, 1.5),
        (np.uint8(20), np.uint8(10), None, 15),
        (358, 2, None, 2),  # too far for one step
        (358, 2, 360, 0),
        (0, 90, 360, 45),
        (0.1, math.tau - 0.3, math.tau, math.tau - 0.1),
    ],
)
def test_a_number_is_smoothed_and_an_angle_goes_the_short_way(
    clock, run, before, after, wrap, halfway
):
    assert clock.interpolate("ship", before, wrap=wrap) == before
    clock.interpolate("ship", (0, 0))  # one key may have both a place and a number
    run(0.015)
    assert clock.interpolate("ship", (10, 0)) == (5, 0)
    assert clock.interpolate("ship", after, wrap=wrap) == pytest.approx(halfway)


@pytest.mark.parametrize(
    "key",
    [
        lambda _, i: np.int64(i),
        lambda _, i: ("ball", np.int32(i)),
        lambda places, i: places[i],
        lambda _, i: i + 0.5,
    ],
)
def test_a_key_may_be_made_anew_in_each_frame_as_numpy_does(clock, run, key):
    places = np.array([(0, 0), (30, 0)], np.float32)

    def picture():
        return [clock.interpolate(key(places, i), places[i]).x for i in range(2)]

    picture()
    run(0.015)
    places[:, 0] += 10
    assert picture() == [5, 35]


@pytest.mark.parametrize("scale", [0.3, 0.5, 0.7, 1.5])
def test_a_child_draws_its_sprites_at_an_even_speed(clock, run, scale):
    clock.teleport_px = 200
    boss, dot = clock.child(), Dot(0)
    boss.time_scale = scale
    group, sprites, points = Rects(dot), [], []
    for _ in range(100):
        run(0.004, lambda: boss.tick(lambda: dot.update(100)))
        sprites.append(boss.draw(group)[0].x)
        points.append(boss.interpolate(dot, dot.rect.topleft).x)
    for places in sprites, points:
        assert np.diff(places[20:]) == pytest.approx([40 * scale] * 79)


@pytest.mark.skipif(not hasattr(pygame, "FRect"), reason="only pygame-ce has FRect")
def test_an_frect_is_not_rounded(clock, run):
    dot = Dot(0)
    dot.rect = pygame.FRect(0, 0, 4, 4)
    group = Rects(dot)
    clock.track(group), clock.interpolate(dot, dot.rect)
    run(0.015, lambda: dot.update(0.5))
    assert (clock.draw(group)[0].x, clock.interpolate(dot, dot.rect).x) == (0.25, 0.25)
