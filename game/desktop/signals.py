"""Requests to stop that come from outside the window: Ctrl-C, `kill`, or a closed terminal."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_SIGNALS = "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"  # no system has all four
_CTRL_CLOSE_EVENT = 2


@contextmanager
def noting_signals() -> Iterator[list[int]]:
    """Collect signals in a list for the loop to check, so none interrupts a frame or a save."""
    noted: list[int] = []
    with ExitStack() as stack:
        for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
            before = signal.getsignal(number)
            if number.name == "SIGHUP" and before is signal.SIG_IGN:  # started with nohup
                continue
            signal.signal(number, lambda got, _: noted.append(got))
            stack.callback(signal.signal, number, signal.SIG_DFL if before is None else before)
        if sys.platform == "win32":
            stack.enter_context(_noting_a_closed_console(noted))
        yield noted


if sys.platform == "win32":
    _handlers: list[object] = []  # Windows may still be inside one when its block ends

    @contextmanager
    def _noting_a_closed_console(noted: list[int]) -> Iterator[None]:
        """Windows ends the process as soon as this handler returns, so it waits for the saves."""
        saved = threading.Event()

        def handle(event: int) -> bool:
            if event != _CTRL_CLOSE_EVENT:
                return False
            noted.append(signal.SIGTERM)
            return saved.wait()

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
        _handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            saved.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
