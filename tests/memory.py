"""Measures the memory that objects take, whatever ran before in the same process."""

import gc
import sys
import tracemalloc
from contextlib import contextmanager


def _empty_caches():
    """Python keeps freed objects for reuse, and the names of attributes that it has looked up."""
    (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
    gc.collect()


def _kept_bytes():
    # Unreachable cycles must still count, because the game makes no full collection during play.
    gc.set_debug(gc.DEBUG_SAVEALL)
    _empty_caches()
    gc.set_debug(0)
    return tracemalloc.get_traced_memory()[0]


@contextmanager
def tracing_memory():
    """Gives a function that returns the bytes allocated inside the block and not yet freed."""
    _empty_caches()
    tracemalloc.start()
    try:
        yield _kept_bytes
    finally:
        tracemalloc.stop()
        gc.garbage.clear()
