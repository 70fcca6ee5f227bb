"""What the game needs from a real window. A headless run has none of it."""

from typing import Protocol

from game.desktop.controls import Controls
from game.desktop.sounds import Sounds
from game.saves.settings import Settings


class Devices(Protocol):
    controls: Controls
    audio: Sounds

    def apply(self, settings: Settings) -> None:
        """Bring the window, the keys and the volumes into line with the options."""
