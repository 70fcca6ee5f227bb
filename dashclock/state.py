"""How a part of this library tells `Rewind` what to do with it. Most parts need neither class."""

from abc import ABC, abstractmethod
from typing import Any


class OutsideWorld:
    """Lives on real time, as a pacer does. `Rewind` never looks inside it."""


class Restorable(ABC):
    """Saves and restores itself. `Rewind` calls these two methods, and never looks inside it."""

    @abstractmethod
    def save(self) -> Any:
        """The state that goes back, as a value that never changes and that `==` can compare.

        It is called before and after every step, so it must be quick.
        """

    @abstractmethod
    def restore(self, saved: Any) -> None:
        """Go back to what `save` returned."""
