"""The one way to time render passes. The lab and the report both show its figures."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from game.render.gl import Context

_NOT_TIMED = nullcontext()


class PassTimer:
    """It waits for the GL before and after each pass, so it slows the frame: enable it seldom."""

    def __init__(self, ctx: Context) -> None:
        self.enabled = False
        self.ms: dict[str, float] = {}  # by pass, for the last frame that was timed
        self._ctx = ctx

    def begin_frame(self) -> None:
        if self.enabled:
            self.ms = {}

    def timing(self, name: str) -> AbstractContextManager[None]:
        return self._timed(name) if self.enabled else _NOT_TIMED

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        self._ctx.finish()
        start = time.perf_counter()
        yield
        self._ctx.finish()
        self.ms[name] = 1000 * (time.perf_counter() - start)
