"""Runs Python's garbage collector at moments that we choose.

Left to itself, it walks the whole rewind history in mid-play, which takes longer than a frame.
Raising its thresholds does not help: a full history frees as many objects as it gains, so no
threshold is reached until all of the history has piled up in the youngest generation.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def no_automatic_collection() -> Iterator[None]:
    """Wrap this around start-up too. Nearly all that it makes stays, so a search finds nothing."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def freeze() -> None:
    """Call after start-up. The objects made so far live for ever, and are never walked again."""
    gc.freeze()
    gc.disable()


def collect_young() -> None:
    """Call once a frame. It walks only the objects that the frame made."""
    if not gc.isenabled():
        gc.collect(0)


def collect_all() -> None:
    """Call at a level change, where nobody will notice a late frame."""
    if not gc.isenabled():
        gc.collect()


def restore() -> None:
    """Call when the loop has ended, to let Python collect by itself again."""
    gc.enable()
