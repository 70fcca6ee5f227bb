"""Sound that follows the clock. It needs pygame and numpy.

    audio = Audio()
    audio.play_music("theme.ogg")
    audio.play(jump)                       # a pygame Sound or a path
    audio.play(click, real_time=True)      # for menus: it ignores the speed
    audio.update(clock.effective_scale)    # once a frame

Length and pitch follow the speed, after a short glide. At speed 0 there is silence, and every
sound later continues from where it stopped. A negative speed plays backwards, including effects
that had ended. pygame's own channels and music are left alone, and play beside this.

    decode.py, convert.py     turn files and Sounds into samples
    mixer.py                  mixes them at any speed
    output.py, device.py      feed the mix to the sound card
    undo.py                   what goes back when `Rewind` undoes a step
"""

import logging
import math
from functools import partial
from numbers import Integral, Real

import pygame

from .decode import Decoder, Source
from .mixer import Voice
from .output import Output
from .undo import Effects, Music, Setting

__all__ = ["Audio"]

_log = logging.getLogger(__name__)


class Audio:
    """Calls take effect at the next `update`. With no sound device, it warns once and waits."""

    def __init__(self, rate: int = 44_100, rewind_seconds: float = 12) -> None:
        """It mixes `rate` frames a second, and can play `rewind_seconds` of effects backwards."""
        rate = round(_within("rate", rate, 8_000, 192_000))
        rewind_seconds = _within("rewind_seconds", rewind_seconds, 0, math.inf)
        self._decoder = Decoder(rate)
        self._output = output = Output(rate, rewind_seconds, self._decode_again)
        self._world_effects = Effects(output, output.world)
        self._real_effects = Effects(output, output.real)
        self._music = Setting(output, Music(), lambda music: output.world.set_music(music.voice))
        self._volumes = Setting(output, (1.0, 1.0), lambda volumes: output.set_gains(*volumes))

    def load(self, sound: Source) -> None:
        """Decode an effect now, so that its first `play` need not."""
        self._decoder.effect(sound)

    def play(
        self,
        sound: Source,
        loops: int = 0,
        *,
        volume: float = 1.0,
        pan: float = 0.0,
        pitch: float = 1.0,
        real_time: bool = False,
    ) -> None:
        """Start an effect, and repeat it `loops` times (-1 for ever). `pan` is -1 at the left."""
        plays = _plays(loops)
        volume = _within("volume", volume, 0, 1)
        pan = _within("pan", pan, -1, 1)
        pitch = _within("pitch", pitch, 0.25, 4)
        samples = self._decoder.effect(sound)
        if len(samples):
            effects = self._real_effects if real_time else self._world_effects
            effects.play(Voice(samples, plays, volume * _own_volume(sound), pan, pitch))

    def stop(self, sound: Source) -> None:
        """Stop an effect, wherever it is playing."""
        samples = self._decoder.effect(sound)
        self._world_effects.stop(samples)
        self._output.change(partial(self._output.real.stop, samples))  # No rewind undoes this.

    def clear(self) -> None:
        """For a restart: stop the world's effects, and forget them. The music goes on."""
        self._output.change(self._output.world.clear)

    def play_music(
        self, sound: Source, loops: int = -1, *, widen: bool = False, brighten: bool = False
    ) -> None:
        """Start music, in place of any that is playing.

        `widen` spreads mono music between the speakers. `brighten` raises the treble in slow
        motion, to keep the music audible on a small speaker.
        """
        plays = _plays(loops)
        samples = self._decoder.decode(sound)
        number = self._music.value.number + 1
        if len(samples):
            voice = Voice(samples, plays, _own_volume(sound), widen=widen, brighten=brighten)
            self._output.change(partial(self._output.world.place, voice))
            self._music.set(Music(number, voice))
        else:
            retry = partial(self.play_music, sound, loops, widen=widen, brighten=brighten)
            self._music.set(Music(number, retry=retry))

    def stop_music(self) -> None:
        """Stop the music. Its samples are freed once no `Rewind` can go back to it."""
        self._music.set(Music(self._music.value.number + 1))

    @property
    def music_playing(self) -> bool:
        """True from `play_music` until it is stopped or has all been heard, in a pause too."""
        music = self._music.value
        if music.voice:
            return not self._output.world.has_finished(music.voice)
        return music.retry is not None

    def set_volumes(self, music: float = 1.0, effects: float = 1.0) -> None:
        """Each from 0 to 1. They apply to what is already playing too."""
        self._volumes.set((_within("music", music, 0, 1), _within("effects", effects, 0, 1)))

    def update(self, speed: float) -> None:
        """Call once a frame with the world's speed. 0 pauses its sound; below 0 reverses it."""
        self._output.update(_within("speed", speed, -math.inf, math.inf))

    def close(self) -> None:
        """Give up the sound device. `pygame.quit()` does this too."""
        self._output.close()

    def _decode_again(self) -> None:
        """There is a device now, which pygame's decoders need."""
        self._decoder.forget_silent_files()
        try:
            if retry := self._music.value.retry:
                retry()
        except OSError as error:  # The call that asked for it is long over.
            _log.warning("Playing without music: %s", error)


def _within(name: str, value: float, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, (float, int, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not -math.inf < value < math.inf:
        raise ValueError(f"{name} must be finite, not {value!r}")
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value!r}")
    return float(value)


def _plays(loops: int) -> float:
    """How many times a sound is heard, from pygame's count of repeats."""
    if isinstance(loops, bool) or not isinstance(loops, (int, Integral)):
        raise TypeError(f"loops must be a whole number, not {loops!r}")
    if loops < -1:
        raise ValueError(f"loops must be 0 or more, or -1 for ever, not {loops!r}")
    return math.inf if loops == -1 else int(loops) + 1


def _own_volume(sound: Source) -> float:
    """What the game gave to `Sound.set_volume`."""
    return sound.get_volume() if isinstance(sound, pygame.mixer.Sound) else 1.0
