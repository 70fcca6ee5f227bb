"""Watching a replay: pause, step, speed and seek. The same clock and director play it."""

from game.actions import Action
from game.play.director import Director
from game.view.interface.canvas import Canvas, Labels
from game.view.interface.timeline_bar import TimelineBar
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Playback

_SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_SEEK_SECONDS = 3


class Viewer:
    """Keys and the pointer only note the step that is wanted. `seek` then jumps to it."""

    def __init__(self, playback: Playback, director: Director) -> None:
        self.playback = playback
        self.paused = False
        self._director = director
        self._bar = TimelineBar(playback.replay.commands)
        self._dragging = False
        self._wanted: int | None = None  # the step to seek to

    @property
    def stopped(self) -> bool:
        return self.paused or self.playback.finished

    def press(self, action: Action) -> None:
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

    def point(self, canvas: Canvas, x: float, y: float, clicked: bool, held: bool) -> None:
        self._dragging &= held
        if clicked or self._dragging:
            position = self._bar.position_at(canvas, x, y, self._dragging)
            if position is not None:
                self._dragging = True
                self._wanted = position

    def seek(self) -> bool:
        """A mouse reports many moves in a frame and seeking is slow, so only the last counts."""
        wanted = self._wanted
        self._wanted = None
        if wanted is not None:
            self.playback.seek(wanted)
        return wanted is not None

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        self._bar.draw(canvas, self.playback.position, self.paused, labels)
