"""Measures the memory that objects keep alive, whatever ran before in the same process."""

import gc
import sys
import tracemalloc
from contextlib import contextmanager


def _empty_caches():
    """Python keeps freed objects for reuse, and the names of attributes that it has looked up."""
    (sys._clear_internal_caches if sys.version_info >= (3, 13) else sys._clear_type_cache)()
    gc.collect()


def _live_bytes():
    _empty_caches()
    return tracemalloc.get_traced_memory()[0]


@contextmanager
def tracing_memory():
    """Gives a function that returns the bytes allocated inside the block and still alive."""
    _empty_caches()
    tracemalloc.start()
    try:
        yield _live_bytes
    finally:
        tracemalloc.stop()
