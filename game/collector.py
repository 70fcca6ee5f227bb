"""When Python's collector of reference cycles may run: at moments that we choose. It uses no time.

Left to itself, it walks the whole rewind history in mid-play, which takes longer than a frame.
Raising its thresholds is no cure. A full history frees as much as it gains, so no threshold is
reached until all of it has piled up in the youngest generation.
"""

import gc


def calm() -> None:
    """Call once start-up is over. What it made lives for ever, and is never walked again."""
    gc.freeze()
    gc.disable()


def tidy() -> None:
    """Once a frame: walk only what that frame made."""
    if not gc.isenabled():
        gc.collect(0)


def sweep() -> None:
    """At a cut, where a late frame cannot be seen: free the cycles that outlived their frame."""
    if not gc.isenabled():
        gc.collect()


def hand_back() -> None:
    """The loop has ended, so nobody will call `tidy` any more."""
    gc.enable()
