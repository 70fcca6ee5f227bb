"""The parts of the game that outlast a mode, and the timers that change what is on screen."""

import logging
from collections.abc import Callable
from functools import partial

from dashclock import Timer
from game.play.director import Director
from game.play.feedback import Feedback
from game.view.interface.hud import Hud
from game.view.interface.menu_stack import MenuStack
from game.view.interface.toast import Toast
from game.view.scene.scene import Scene
from game.world.run import Run

log = logging.getLogger(__name__)

Change = Callable[[], None]


class Stage:
    def __init__(
        self, director: Director, scene: Scene, hud: Hud, menu_stack: MenuStack, feedback: Feedback
    ) -> None:
        self.director = director
        self.clock = director.clock
        self.scene = scene
        self.hud = hud
        self.menu_stack = menu_stack
        self.feedback = feedback
        self.toast = Toast()
        self.run_number = 0  # grows with each new run, and each seek in a replay
        self._due_change: Change | None = None

    def clear(self) -> None:
        self.menu_stack.clear()
        self.toast = Toast()
        self._due_change = None

    def restart_view(self, ghost: Run | None = None) -> None:
        """The run is a new one or has jumped, so the camera, frost and sounds start afresh."""
        self.run_number += 1
        self.scene.start(self.director.run, ghost)
        self.feedback.start(self.director.run)

    def complain(self, error: Exception | str) -> None:
        log.warning("%s", error)
        self.toast = Toast(str(error), seconds=8)

    def after_real(self, seconds: float, change: Change, *, repeat: bool = False) -> Timer:
        return self.clock.schedule_real(seconds, partial(self.change_screen, change), repeat)

    def after_world(self, seconds: float, change: Change) -> Timer:
        return self.clock.schedule_world(seconds, partial(self.change_screen, change))

    def change_screen(self, change: Change) -> None:
        """Called by a timer, in the middle of a tick. It ends the tick, and `advance` then makes
        the change. The new screen is therefore advanced only by the rest of the frame."""
        self._due_change = change
        self.clock.end_tick()

    def advance(self, real_dt: float) -> None:
        self.toast.advance(real_dt)
        change = self._due_change
        self._due_change = None
        if change:
            change()
