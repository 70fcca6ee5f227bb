import copy
import gc
import pickle
import weakref
from pathlib import Path

import pygame
import pytest

from dashclock import FakeTime, PygameClock

ROOT = Path(__file__).parents[2]
BEEP = pygame.USEREVENT + 7


@pytest.fixture
def time():
    return FakeTime()


@pytest.fixture
def clock(time, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.quit()
    pygame.display.init()
    clock = PygameClock(10_000, 100, time)
    clock.tick(list)
    yield clock
    pygame.mixer.quit()
    pygame.display.quit()


@pytest.fixture
def run(clock, time):
    return lambda seconds, step=list: (time.advance(seconds), clock.tick(step))


def key(clock, *kinds):
    for kind in kinds:
        clock.handle(pygame.event.Event(kind, key=pygame.K_LEFT))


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


def test_a_timer_posts_its_event_as_often_as_asked(clock, run):
    clock.set_timer(pygame.event.Event(BEEP, pitch=3), 100, loops=2)
    run(0.5)
    assert [event.pitch for event in pygame.event.get(BEEP)] == [3, 3]
    assert clock.get_ticks() == 500


def test_setting_a_timer_again_replaces_it_and_zero_stops_it(clock, run):
    counts = []
    clock.set_timer(BEEP, 10)
    for millis in 100, 0:
        clock.set_timer(BEEP, millis)
        run(0.5)
        counts.append(len(pygame.event.get(BEEP)))
    assert counts == [5, 0]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_copy_has_timers_of_its_own_and_draws_as_before(clock, time, run, duplicate):
    group = pygame.sprite.Group()
    clock.track(group)
    clock.interpolate(Dot(0, group), (0, 0))
    clock.set_timer(pygame.event.Event(BEEP, pitch=3), 100, loops=3)
    run(0.1)
    other, other_time = duplicate((clock, time))
    assert drawn_at(other, group) == [0]
    for seconds in 0, 0.503:
        other_time.advance(seconds)
        other.tick(lambda: group.update(4))
    assert drawn_at(other, group) == [197]
    assert [event.pitch for event in pygame.event.get(BEEP)] == [3, 3, 3]
    run(0.5)
    assert len(pygame.event.get(BEEP)) == 2


def test_one_step_sees_a_tap_and_every_step_sees_a_held_key(clock, run):
    seen = []

    def step():
        seen.append(clock.get_pressed()[pygame.K_LEFT])

    key(clock, pygame.KEYDOWN, pygame.KEYUP)
    before = clock.get_pressed()
    run(0.02, step)
    assert (any(before), before[pygame.K_a], any(clock.get_pressed())) == (True, False, False)
    key(clock, pygame.KEYDOWN)
    run(0.02, step)
    assert seen == [True, False, True, True]


def test_a_real_key_whose_release_went_to_a_menu_does_not_stick(clock, run, monkeypatch):
    with monkeypatch.context() as keyboard:
        keyboard.setattr(pygame.key, "get_pressed", lambda: {pygame.K_LEFT: True})
        key(clock, pygame.KEYDOWN)
        run(0.01)
        assert clock.get_pressed()[pygame.K_LEFT]
    assert not clock.get_pressed()[pygame.K_LEFT]


def test_a_tap_in_the_pause_does_not_reach_the_world(clock):
    clock.pause()
    key(clock, pygame.KEYDOWN, pygame.KEYUP)
    clock.resume()
    assert not clock.get_pressed()[pygame.K_LEFT]


@pytest.mark.parametrize("kind", [pygame.sprite.Group, pygame.sprite.LayeredUpdates])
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


@pytest.mark.parametrize("music_was_on", [True, False])
def test_the_pause_takes_the_mixer_along(clock, monkeypatch, music_was_on):
    calls = []
    pygame.mixer.init()
    monkeypatch.setattr(pygame.mixer, "pause", lambda: calls.append("pause"))
    monkeypatch.setattr(pygame.mixer, "unpause", lambda: calls.append("unpause"))
    pygame.mixer.music.load(str(next((ROOT / "assets" / "sounds").glob("*.wav"))))
    pygame.mixer.music.play(-1)
    if not music_was_on:
        pygame.mixer.music.pause()
    clock.pause(), clock.pause()
    assert not pygame.mixer.music.get_busy()
    clock.resume(), clock.resume()
    assert (pygame.mixer.music.get_busy(), calls) == (music_was_on, ["pause", "unpause"])


@pytest.mark.parametrize(
    ("name", "error", "use"),
    [
        ("event", TypeError, lambda clock: clock.handle(pygame.event.get())),
        ("event", TypeError, lambda clock: clock.set_timer("beep", 100)),
        ("millis", ValueError, lambda clock: clock.set_timer(BEEP, -1)),
        ("loops", ValueError, lambda clock: clock.set_timer(BEEP, 10, -1)),
        ("loops", ValueError, lambda clock: clock.set_timer(BEEP, 10, 0.4)),
        ("group", TypeError, lambda clock: clock.track(Dot(0))),
        ("group", TypeError, lambda clock: clock.draw(pygame.Surface((1, 1)), None)),
        ("place", TypeError, lambda clock: clock.interpolate("dot", Dot(0))),
    ],
)
def test_bad_input_is_refused_by_name_and_changes_nothing(clock, run, name, error, use):
    clock.set_timer(BEEP, 100)
    with pytest.raises(error, match=f"^{name} must"):
        use(clock)
    run(0.5)
    assert len(pygame.event.get(BEEP)) == 5
