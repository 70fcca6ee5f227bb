import pygame
import pytest

from game.desktop.controls import Controls


@pytest.fixture
def now():
    """Real time in nanoseconds, to be moved by hand: `now[0] += ...`."""
    return [0]


@pytest.fixture
def controls(monkeypatch, now):
    """The controls of a window of 1280x720 points."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    controls = Controls(lambda: (1280, 720), lambda: now[0])
    yield controls
    controls.close()
    pygame.display.quit()
