"""For a converted game: the few things that `PygameClock` asks of SDL, and not of pygame."""

from functools import partial
from typing import Any

from ...for_pygame import devices, posting
from ...for_pygame.controls import Control, Kind, Value
from ...for_pygame.devices import joystick_buttons, joystick_value
from ..tape import Tape
from . import replace
from .events import Events


def install(tape: Tape, events: Events) -> None:
    def value(control: Control) -> Value | None:
        question = f"control {control.kind.name} {control.number} {control.device}"
        return tape.ask(question, partial(joystick_value, control), lambda: None)

    def buttons() -> list[Control]:
        found: Any = tape.ask("joystick buttons", lambda: tuple(joystick_buttons()), tuple)
        return [Control(Kind(kind), number, device) for kind, number, device in found]

    replace(devices, joystick_value=value, joystick_buttons=buttons)
    replace(posting, queue_length=events.queue_length)
