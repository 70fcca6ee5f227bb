"""Ends a game that hangs when nobody is watching, and prints where it was."""

import faulthandler
import time


class Watchdog:
    """It runs outside Python, so it also catches a call that never lets another thread in."""

    def __init__(self, timeout_s: float, report: int = 2) -> None:
        """`report` is the file descriptor to print to."""
        self._timeout_s = timeout_s
        self._report = report
        self._fed_until = 0.0
        faulthandler.enable(report)
        self.feed()

    def feed(self) -> None:
        if time.monotonic() > self._fed_until:  # Each setting starts a thread, so do it seldom.
            self._fed_until = time.monotonic() + self._timeout_s / 10
            faulthandler.dump_traceback_later(1.1 * self._timeout_s, exit=True, file=self._report)

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._fed_until = 0.0
