"""Pauses pygame's sounds and music with the world, and later resumes only what it paused."""

from collections.abc import Callable
from typing import Any

import pygame

from .. import sdl
from ..state import OutsideWorld


class MixerPause(OutsideWorld):
    """Remembers what was playing when the pause began."""

    def __init__(self) -> None:
        self._channels: list[int] = []  # the numbers of those to resume
        self._music = False  # whether to resume the music

    def pause(self) -> None:
        """Pause all that is playing."""
        if not _is_open():
            return
        self._channels = list(filter(_is_playing, range(pygame.mixer.get_num_channels())))
        self._music = pygame.mixer.music.get_busy()  # false for music that is paused
        if self._channels:
            pygame.mixer.pause()
            _watch(pygame.mixer)
        if self._music:
            pygame.mixer.music.pause()
            _watch(pygame.mixer.music)

    def resume(self) -> None:
        """Resume what `pause` paused. What the game itself paused, before or since, stays so."""
        if self._channels and not _stop_watching(pygame.mixer) and _is_open():
            for number in self._channels:
                if number < pygame.mixer.get_num_channels():
                    pygame.mixer.Channel(number).unpause()
        if self._music and not _stop_watching(pygame.mixer.music) and _is_open():
            pygame.mixer.music.unpause()
        self._channels = []
        self._music = False


class _WatchedPause:
    """Stands in for `pygame.mixer.pause` or `pygame.mixer.music.pause`, until our pause ends.

    Pausing what is already paused leaves no trace in SDL, so this is the only way to notice it.
    """

    def __init__(self, pause: Callable[[], None]) -> None:
        self.pause = pause
        self.called = False

    def __call__(self) -> None:
        self.pause()
        self.called = True


def _watch(module: Any) -> None:
    _stop_watching(module)  # An earlier clock may never have been resumed.
    module.pause = _WatchedPause(module.pause)


def _stop_watching(module: Any) -> bool:
    """Put the module's own `pause` back, and return whether the game called it meanwhile."""
    watched = module.pause
    if not isinstance(watched, _WatchedPause):
        return False
    module.pause = watched.pause
    return watched.called


def _is_open() -> bool:
    return bool(pygame.mixer and pygame.mixer.get_init())


def _is_playing(channel: int) -> bool:
    """A paused channel is still busy, and only SDL_mixer can tell the two apart."""
    library = sdl.mixer_library()
    paused = library and library.Mix_Paused(channel)
    return pygame.mixer.Channel(channel).get_busy() and not paused
