"""`pygame.mixer`. Sounds play in real time, so whether one is still playing has to be recorded.

In a test, every sound is over as soon as it starts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pygame

from ...state import OutsideWorld
from ..tape import Tape
from . import replace


def install(tape: Tape, is_hurrying: Callable[[], bool], locate: Callable[[Any], Any]) -> None:
    """`locate` gives the file to read for a path, which differs if the game has written it."""
    if not pygame.mixer:
        return
    mixer, music = pygame.mixer, pygame.mixer.music
    real_channel, real_find, real_load = mixer.Channel, mixer.find_channel, music.load

    def is_skipped(loops: int) -> bool:
        """A hurry would play a minute's sounds at once. Only the endless ones matter after it."""
        return is_hurrying() and loops >= 0

    class Channel(OutsideWorld):
        def __init__(self, id: int) -> None:
            self._real: Any = real_channel(id)

        def play(self, sound: Any, loops: int = 0, *arguments: Any, **options: Any) -> None:
            if not is_skipped(loops):
                self._real.play(sound, loops, *arguments, **options)
            self._sound = sound

        def get_busy(self) -> bool:
            return tape.ask("channel busy", self._real.get_busy, bool)

        def get_sound(self) -> Any:
            busy = tape.ask("channel has sound", lambda: self._real.get_sound() is not None, bool)
            return (self._real.get_sound() or vars(self).get("_sound")) if busy else None

        def get_queue(self) -> Any:
            busy = tape.ask("channel has queue", lambda: self._real.get_queue() is not None, bool)
            return (self._real.get_queue() or vars(self).get("_sound")) if busy else None

        def queue(self, sound: Any) -> None:
            if not is_skipped(0):
                self._real.queue(sound)
            self._sound = sound

        def __getattr__(self, name: str) -> Any:
            return getattr(object.__getattribute__(self, "_real"), name)

    def free_channel(real: Any, sound: Any = None) -> Channel | None:
        """Whether there is one is recorded. Which one it is does not show in a picture."""
        if not tape.ask("channel free", lambda: real is not None, lambda: True):
            return None
        channel = Channel(mixer.get_num_channels() - 1)
        channel._real = real or channel._real
        channel._sound = sound
        return channel

    class Sound(mixer.Sound):
        def __init__(self, *source: Any, **options: Any) -> None:
            paths = (each if isinstance(each, bytes) else locate(each) for each in source)
            super().__init__(*paths, **options)

        def play(self, loops: int = 0, *arguments: Any, **options: Any) -> Any:
            real = None if is_skipped(loops) else super().play(loops, *arguments, **options)
            return free_channel(real, self)

        def get_num_channels(self) -> int:
            return tape.ask("sound's channels", super().get_num_channels, int)

    replace(
        mixer,
        Sound=Sound,
        Channel=Channel,
        find_channel=lambda force=False: free_channel(real_find(force)),
        get_busy=partial(tape.ask, "mixer busy", mixer.get_busy, bool),
    )
    replace(
        music,
        load=lambda filename, *hint, **options: real_load(locate(filename), *hint, **options),
        get_busy=partial(tape.ask, "music busy", music.get_busy, bool),
        get_pos=partial(tape.ask, "music position", music.get_pos, lambda: -1),
    )
