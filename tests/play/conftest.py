import pygame
import pytest

from game.desktop.controls import Controls
from game.resources import ASSETS
from tests.rig import Rig

SOUNDS = {path.stem for path in (ASSETS / "sounds").iterdir()}


class FakeDesk:
    """Real controls, with no window; it notes what would be heard and felt."""

    def __init__(self):
        self.audio = self
        self.controls = Controls(lambda: (1280, 720))
        self.heard, self.pitches, self.rumbles = [], [], []
        self.controls.rumble = lambda *rumble: self.rumbles.append(rumble)
        self.speed = self.applied = None
        self.clears = 0

    def apply(self, settings):
        self.applied = repr(settings)
        self.controls.bind(settings.keys)

    def play(self, name, pan=0.0, pitch=1.0):
        assert name in SOUNDS
        self.heard.append(name)
        self.pitches.append(pitch)

    def play_menu(self, name):
        assert name in SOUNDS
        self.heard.append(name)

    def set_theme(self, theme):
        self.theme = theme

    def clear(self):
        self.clears += 1

    def update(self, speed):
        self.speed = speed


@pytest.fixture
def devices(monkeypatch):
    """Any game that `play` starts after this has it."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    devices = FakeDesk()
    monkeypatch.setattr(Rig, "devices", devices)
    yield devices
    devices.controls.close()
    pygame.display.quit()
