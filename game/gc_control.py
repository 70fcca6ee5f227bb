"""When Python's collector of reference cycles may run: at moments that we choose. It uses no time.

Left to itself, it walks the whole rewind history in mid-play, which takes longer than a frame.
Raising its thresholds is no cure. A full history frees as much as it gains, so no threshold is
reached until all of it has piled up in the youngest generation.
"""

import ctypes
import gc
import sys
from contextlib import suppress


def freeze() -> None:
    """Call once start-up is over. What it made lives for ever, and is never walked again."""
    gc.freeze()
    gc.disable()


def collect_young() -> None:
    """Once a frame: walk only what that frame made."""
    if not gc.isenabled():
        gc.collect(0)


def collect_all() -> None:
    """At a cut, where a late frame cannot be seen: free the cycles that outlived their frame."""
    if not gc.isenabled():
        gc.collect()
        _return_free_pages()


def _return_free_pages() -> None:
    """glibc keeps the holes that freed textures leave in its heap: about 10 MB in an hour."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


def restore() -> None:
    """The loop has ended, so nobody will call `collect_young` any more."""
    gc.enable()
