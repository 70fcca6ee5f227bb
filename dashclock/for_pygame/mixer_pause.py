"""Pauses pygame's sounds and music with the world, and later resumes only what it paused."""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import pygame


@cache
def _paused_test() -> Callable[[int], int]:
    """SDL_mixer's Mix_Paused(channel). pygame itself cannot say whether a channel is paused."""
    folder = Path(pygame.__file__).parent
    # Except on Windows, a library's functions are found through any module that links to it.
    for place in folder / "SDL2_mixer.dll", pygame.mixer.__file__:
        with suppress(OSError, AttributeError):
            return ctypes.CDLL(str(place)).Mix_Paused
    return lambda _channel: 0


class MixerPause:
    """Remembers what was playing when the pause began."""

    def __init__(self) -> None:
        self._channels: list[int] = []  # the numbers of those to resume
        self._music = False  # whether to resume the music

    def pause(self) -> None:
        """Pause all that is playing."""
        if not pygame.mixer or not pygame.mixer.get_init():
            return
        is_paused = _paused_test()
        self._channels = [
            number
            for number in range(pygame.mixer.get_num_channels())
            if pygame.mixer.Channel(number).get_busy() and not is_paused(number)
        ]
        self._music = pygame.mixer.music.get_busy()  # false for music that is paused
        pygame.mixer.pause()
        pygame.mixer.music.pause()

    def resume(self) -> None:
        """Resume what `pause` paused. What the game itself had paused stays so."""
        if not pygame.mixer or not pygame.mixer.get_init():
            return
        for number in self._channels:
            if number < pygame.mixer.get_num_channels():
                pygame.mixer.Channel(number).unpause()
        if self._music:
            pygame.mixer.music.unpause()
        self._channels = []
        self._music = False
