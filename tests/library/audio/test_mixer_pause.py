"""What `PygameClock.pause` does to pygame's own channels and music."""

import pickle
import subprocess
import sys

import pygame
import pytest

from dashclock import PygameClock, sdl
from tests.live import ROOT


@pytest.fixture
def clock():
    """Music is playing, and a sound on channel 0."""
    pygame.mixer.init()
    pygame.mixer.music.load("music.wav")
    pygame.mixer.music.play(-1)
    pygame.mixer.Sound("jump.wav").play(-1)
    clock = PygameClock()
    yield clock
    clock.resume()


def playing():
    channel = pygame.mixer.Channel(0).get_busy() and not sdl.mixer_library().Mix_Paused(0)
    return {"music": pygame.mixer.music.get_busy(), "channel": channel}


@pytest.mark.parametrize("part", ["music", "channel"])
def test_what_the_game_pauses_during_our_pause_stays_paused(clock, part):
    module = pygame.mixer.music if part == "music" else pygame.mixer
    pygames_own = module.pause
    clock.pause()
    assert playing() == {"music": False, "channel": False}
    module.pause()
    clock.resume()
    assert playing() == {"music": True, "channel": True, part: False}
    assert module.pause is pygames_own

    module.unpause()
    clock.pause()
    clock.resume()
    assert playing() == {"music": True, "channel": True}


def test_a_second_clocks_pause_is_not_taken_for_the_games(clock):
    other = PygameClock()
    clock.pause(), other.pause(), other.resume()
    assert playing() == {"music": False, "channel": False}
    clock.resume()
    assert playing() == {"music": True, "channel": True}


def test_a_clock_that_was_saved_in_a_pause_resumes_the_sound(clock):
    clock.pause()
    pickle.loads(pickle.dumps(clock)).resume()
    assert playing() == {"music": True, "channel": True}


def test_a_mixer_that_is_shut_in_the_pause_gets_its_own_function_back(clock):
    pygames_own = pygame.mixer.music.pause
    clock.pause()
    pygame.mixer.quit()
    clock.resume()
    assert pygame.mixer.music.pause is pygames_own


def test_it_pauses_where_pygames_modules_have_no_file_as_in_a_static_build(sounds):
    program = """
import sys, pygame
from dashclock import PygameClock, sdl
del pygame.__file__, pygame.base.__file__, pygame.mixer.__file__
pygame.mixer.init()
pygame.mixer.music.load(sys.argv[1])
pygame.mixer.music.play(-1)
pygame.mixer.Sound(sys.argv[1]).play(-1)
sdl.library()
clock = PygameClock()
clock.pause()
assert not pygame.mixer.music.get_busy()
clock.resume()
assert pygame.mixer.music.get_busy()
"""
    command = [sys.executable, "-c", program, sounds / "music.wav"]
    subprocess.run(command, cwd=ROOT, check=True, timeout=60)
