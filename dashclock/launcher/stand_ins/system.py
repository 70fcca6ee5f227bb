"""The terminal and the desktop. A replay gets the recorded result, and does not act again."""

import builtins
import os
import webbrowser
from collections.abc import Callable
from functools import partial
from typing import Any

from ..tape import Tape
from . import replace
from .saves import Saves


def install(tape: Tape, saves: Saves) -> None:
    def once(name: str, real: Callable[..., Any], made_up: Callable[[], Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            act = partial(real, *arguments, **options) if tape.live else made_up
            with saves.unwatched():
                return tape.ask(name, act)

        return call

    replace(builtins, input=once("input", input, str))
    replace(os, system=once("system", os.system, int))  # Many games clear the terminal so.
    replace(webbrowser, open=once("browser", webbrowser.open, bool))
