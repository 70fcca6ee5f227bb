"""How the lab gets into the running game: it swaps one attribute of one object, for a while."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def swapped(owner: object, name: str, value: object) -> Iterator[None]:
    """Swaps of one attribute must end in reverse order, as nested `with` blocks do."""
    old, was_its_own = getattr(owner, name), name in vars(owner)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if was_its_own:
            setattr(owner, name, old)
        else:
            delattr(owner, name)
