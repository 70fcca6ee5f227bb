"""The parts of `Audio` that go back when `Rewind` undoes a step.

A negative speed alone plays the sound backwards, but cannot say which steps were undone: the sound
card does not keep exact time with them. Each part here is saved apart, so that one that only the
main loop changes, such as the volume in an options menu, stays as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from ..state import Restorable
from .mixer import Mixer, Samples, Voice
from .output import Output

T = TypeVar("T")


class Setting(Restorable, Generic[T]):
    """A value that is passed to `apply` at the output's next mix, whenever it changes."""

    def __init__(self, output: Output, value: T, apply: Callable[[T], None]) -> None:
        self.value = value
        self._output = output
        self._apply = apply

    def set(self, value: T) -> None:
        self.value = value
        self._output.change(partial(self._apply, value))

    def save(self) -> T:
        return self.value

    def restore(self, saved: T) -> None:
        self.set(saved)


@dataclass(frozen=True)
class Music:
    """What the game last asked for. A step that is run twice gives two that are equal."""

    number: int = 0  # counts the calls that have changed the music
    voice: Voice | None = field(default=None, compare=False)
    retry: Callable[[], None] | None = field(default=None, compare=False)  # if it needs a device


class Effects(Restorable):
    """Numbers the calls that start and stop one mixer's effects, so that it can undo them."""

    def __init__(self, output: Output, mixer: Mixer) -> None:
        self._output = output
        self._mixer = mixer
        self._calls = 0

    def play(self, effect: Voice) -> None:
        self._calls += 1
        effect.started_by = self._calls
        self._output.change(partial(self._mixer.add, effect))

    def stop(self, samples: Samples) -> None:
        self._calls += 1
        self._output.change(partial(self._mixer.stop, samples, self._calls))

    def save(self) -> int:
        self._mixer.follows_steps = True  # Only a `Rewind` calls this.
        return self._calls

    def restore(self, saved: int) -> None:
        self._calls = saved
        self._output.change(partial(self._mixer.undo_after, saved))
