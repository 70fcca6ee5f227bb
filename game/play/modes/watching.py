"""Watching a replay: pause, step, speed and seek. The same clock and director play it."""

from game.actions import Action
from game.play.modes.mode import Mode
from game.play.stage import Stage
from game.view.interface.canvas import Canvas, Labels
from game.view.interface.menu import Item
from game.view.interface.timeline_bar import TimelineBar
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Playback
from game.world.state import Event

_SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_SEEK_SECONDS = 3


class Watching(Mode):
    keys_play = False

    def __init__(self, stage: Stage, playback: Playback, way_out: Item | None) -> None:
        super().__init__(stage)
        self.playback = playback
        self.way_out = way_out
        self.paused = False
        self._director = stage.director
        self._bar = TimelineBar(playback.replay.commands)
        self._dragging = False
        self._wanted: int | None = None  # the step to seek to

    @property
    def stopped(self) -> bool:
        return self.paused or self.playback.finished

    def leave(self) -> None:
        self._director.set_speed(extra=1)

    def press(self, action: Action) -> bool:
        if self._stage.menu_stack.top:  # Frame advance has hidden it, and any key brings it back.
            return False
        match action:
            case Action.JUMP | Action.CONFIRM if self.playback.finished:
                self._wanted = 0
                self.paused = False
            case Action.JUMP | Action.CONFIRM:
                self.paused = not self.paused
            case Action.LEFT | Action.RIGHT:
                way = 1 if action is Action.RIGHT else -1
                self._wanted = self.playback.position + way * _SEEK_SECONDS * STEPS_PER_SECOND
            case Action.UP:
                faster = [speed for speed in _SPEEDS if speed > self._director.extra_speed]
                self._director.set_speed(extra=min(faster, default=None))
            case Action.DOWN:
                slower = [speed for speed in _SPEEDS if speed < self._director.extra_speed]
                self._director.set_speed(extra=max(slower, default=None))
            case _:
                return False
        self._seek()
        return True

    def point(self, canvas: Canvas, x: float, y: float, clicked: bool, held: bool) -> None:
        self._dragging &= held
        if clicked or self._dragging:
            position = self._bar.position_at(canvas, x, y, self._dragging)
            if position is not None:
                self._dragging = True
                self._wanted = position

    def stop_for_frame_advance(self) -> bool:
        self.paused = True
        return True

    def stepped(self, events: list[Event]) -> None:
        if self.playback.finished:
            self.run.rest()
            self._stage.clock.end_tick()  # so that it stops on its last state, at this very instant

    def end_frame(self) -> None:
        """A mouse reports many moves in a frame and seeking is slow, so only the last counts."""
        self._seek()

    def _seek(self) -> None:
        if self._wanted is not None:
            self.playback.seek(self._wanted)
            self._wanted = None
            self._director.impacts.clear()
            self._stage.restart_view()

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        self._bar.draw(canvas, self.playback.position, self.paused, labels)
