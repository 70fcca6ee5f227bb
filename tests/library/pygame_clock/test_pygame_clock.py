"""PygameClock's timers, sound and bad arguments; and all of its tests in other settings."""

import copy
import math
import os
import pickle
import subprocess
import sys
from pathlib import Path
from time import sleep
from time import time as wall_clock

import pygame
import pytest
from pygame.event import Event

from tests.xvfb import windows_lacks

ROOT = Path(__file__).parents[3]
BEEP = pygame.USEREVENT + 7


def test_a_timer_posts_its_event_as_often_as_asked(clock, run):
    clock.set_timer(Event(BEEP, pitch=3), 100, loops=2)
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


@pytest.mark.parametrize(
    ("millis", "loops", "count"), [(100, -1, 5), (100, True, 1), (100, False, 5), (-1, 0, 0)]
)
def test_a_timer_reads_its_arguments_as_pygames_does(clock, run, millis, loops, count):
    clock.set_timer(BEEP, 10)
    clock.set_timer(BEEP, millis, loops)
    run(0.5)
    assert len(pygame.event.get(BEEP)) == count


def test_time_starts_at_the_wall_clock_and_runs_on_world_time(clock, run):
    start = clock.time()
    assert start == pytest.approx(wall_clock(), abs=60)  # so a cooldown with `last = 0` is ready
    clock.slow_motion(0.5, 1), run(1), clock.pause(), run(1)
    assert clock.time() - start == pytest.approx(0.5)
    assert clock.child().time() == clock.time()


@pytest.mark.parametrize("fps", [10, 30, 60, 144])
def test_a_timer_reaches_the_same_step_at_any_frame_rate_and_pygame_too(clock, run, fps):
    steps, posted = [], []
    clock.set_timer(BEEP, 810, 1)
    for _ in range(2 * fps):
        for event in pygame.event.get(BEEP):
            posted.append(event)
            clock.handle(event)
        run(1 / fps, lambda: steps.extend(clock.steps for _ in clock.events(BEEP)))
    assert (steps, posted) == ([82], [Event(BEEP)])


@pytest.mark.parametrize("from_the_step", [True, False])
def test_cancel_all_takes_back_a_timers_unread_event_but_not_the_games_own(
    clock, run, from_the_step
):
    seen = []
    clock.set_timer(BEEP, 100)
    run(0.1)
    pygame.event.post(own := Event(BEEP, by="hand"))

    def step():
        if from_the_step:
            clock.cancel_all()
        seen.extend(clock.events())

    if not from_the_step:
        clock.cancel_all()
    run(0.5, step)
    assert (seen, pygame.event.get(BEEP)) == ([], [own])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_copy_has_timers_of_its_own(clock, time, run, duplicate):
    clock.set_timer(Event(BEEP, pitch=3), 100, loops=3)
    run(0.1)
    clock.handle(Event(pygame.KEYDOWN, key=pygame.K_a))
    other, other_time = duplicate((clock, time))
    seen = []
    for seconds in 0, 0.503:
        other_time.advance(seconds)
        other.tick(lambda: seen.extend(event.pitch for event in other.events()))
    assert [event.pitch for event in pygame.event.get(BEEP)] == seen == [3, 3, 3]
    run(0.5)
    assert len(pygame.event.get(BEEP)) == 2


@pytest.fixture
def mixer(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.mixer.init()
    yield pygame.mixer
    pygame.mixer.quit()


@pytest.mark.parametrize("music_was_on", [True, False])
def test_the_pause_takes_the_music_along(clock, mixer, music_was_on):
    mixer.music.load(str(next((ROOT / "assets" / "sounds").glob("*.wav"))))
    mixer.music.play(-1)
    if not music_was_on:
        mixer.music.pause()
    clock.pause(), clock.pause()
    assert not mixer.music.get_busy()
    clock.resume(), clock.resume()
    assert mixer.music.get_busy() == music_was_on


def test_a_childs_pause_leaves_the_sound_alone(clock, mixer):
    mixer.music.load(str(next((ROOT / "assets" / "sounds").glob("*.wav"))))
    mixer.music.play(-1)
    boss = clock.child()
    boss.pause()
    assert mixer.music.get_busy()
    clock.pause(), boss.resume()
    assert not mixer.music.get_busy()


def test_resume_leaves_alone_a_channel_that_the_game_had_paused(clock, mixer):
    """A paused channel stays busy. The mixer has its own thread, so this has to wait for it."""

    def play_to_the_end(channel):
        for _ in range(2_000):
            if not channel.get_busy():
                return
            sleep(0.005)
        pytest.fail("the channel is still paused")

    sound = mixer.Sound(buffer=bytes(40_000))  # about a quarter of a second
    games_own = sound.play()
    games_own.pause()
    playing = sound.play()
    clock.pause()
    play_to_the_end(sound.play(loops=1))  # a menu's sound
    assert playing.get_busy()
    clock.resume()
    play_to_the_end(playing)
    play_to_the_end(sound.play())
    assert games_own.get_busy()


def test_it_needs_no_window(clock, run):
    seen = []
    pygame.display.quit()
    clock.set_timer(BEEP, 10)
    clock.handle(Event(pygame.KEYDOWN, key=pygame.K_a))
    clock.pause(), clock.resume()
    run(0.02, lambda: seen.append((len(clock.events()), clock.get_pressed()[pygame.K_a])))
    clock.cancel_all()
    assert seen == [(1, True), (1, True)]


@pytest.mark.parametrize(
    ("name", "error", "use"),
    [
        ("event", TypeError, lambda clock: clock.handle(pygame.event.get())),
        ("event", TypeError, lambda c: c.handle(Event(pygame.KEYDOWN, key="a"))),
        ("event", TypeError, lambda clock: clock.set_timer("beep", 100)),
        ("millis", ValueError, lambda clock: clock.set_timer(BEEP, math.nan)),
        ("millis", TypeError, lambda clock: clock.set_timer(BEEP, "100")),
        ("event", ValueError, lambda clock: clock.set_timer(-1, 100)),
        ("event", ValueError, lambda clock: clock.set_timer(70_000, 100)),
        ("loops", TypeError, lambda clock: clock.set_timer(BEEP, 10, None)),
        ("joystick", TypeError, lambda clock: clock.joystick(0)),
        ("event", TypeError, lambda c: c.handle(Event(pygame.JOYAXISMOTION, value=math.nan))),
        ("event", TypeError, lambda c: c.handle(Event(pygame.JOYHATMOTION, value=1))),
        ("event", TypeError, lambda c: c.handle(Event(pygame.MOUSEMOTION, rel="up"))),
        ("loops", ValueError, lambda clock: clock.set_timer(BEEP, 10, 0.4)),
        ("group", TypeError, lambda clock: clock.track(pygame.sprite.Sprite())),
        ("group", TypeError, lambda clock: clock.draw(pygame.Surface((1, 1)), None)),
        ("place", TypeError, lambda clock: clock.interpolate("dot", pygame.sprite.Sprite())),
        ("place", TypeError, lambda clock: clock.interpolate("dot", "12")),
        ("wrap", ValueError, lambda clock: clock.interpolate("dot", 1, wrap=0)),
        ("wrap", TypeError, lambda clock: clock.interpolate("dot", 1, wrap="360")),
        ("wrap", TypeError, lambda clock: clock.interpolate("dot", (0, 0), wrap=360)),
        ("eventtype", TypeError, lambda clock: clock.events("keydown")),
        ("num_buttons", ValueError, lambda clock: clock.get_mouse_pressed(4)),
    ],
)
def test_bad_input_is_refused_by_name_and_changes_nothing(clock, run, name, error, use):
    clock.set_timer(BEEP, 100)
    with pytest.raises(error, match=f"^{name} must"):
        use(clock)
    run(0.5)
    assert len(pygame.event.get(BEEP)) == 5


def run_again(env, *files):
    options = [
        "-q",
        f"--confcutdir={Path(__file__).parent}",
        "-p",
        "no:cacheprovider",
        "-k",
        "not test_all_this",
    ]
    paths = [Path(__file__).with_name(file) for file in files]
    subprocess.run([sys.executable, "-m", "pytest", *options, *paths], env=env, check=True)


def test_all_this_holds_on_plain_pygame(plain_pygame):
    env = os.environ | {"PYTHONPATH": str(plain_pygame)}
    run_again(env, *(path.name for path in Path(__file__).parent.glob("test_*.py")))


@windows_lacks("xdotool")
def test_all_this_holds_with_real_keys_and_a_real_mouse(each_pygame, xvfb):
    env = xvfb | {"REAL_HANDS": "1", "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    run_again(env, "test_step_input.py", "test_mouse.py")
