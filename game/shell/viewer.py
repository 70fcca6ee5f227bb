"""Watching a replay: pause, step, speed and seek. The same clock and director play it."""

from collections.abc import Callable

from game.actions import Action
from game.director import Director
from game.view.canvas import Canvas, Labels
from game.view.timeline_bar import TimelineBar
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Playback

_SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_SEEK_SECONDS = 3


class Viewer:
    """`on_seek` is called after the run has jumped, so that the camera can cut."""

    def __init__(self, playback: Playback, director: Director, on_seek: Callable[[], None]) -> None:
        self.playback = playback
        self.paused = False
        self._director = director
        self._on_seek = on_seek
        self._bar = TimelineBar(playback.replay.commands)
        self._speed = _SPEEDS.index(1.0)
        self._dragging = False

    def press(self, action: Action) -> None:
        match action:
            case Action.JUMP | Action.CONFIRM if self.playback.finished:
                self.seek(0)
                self.paused = False
            case Action.JUMP | Action.CONFIRM:
                self.paused = not self.paused
            case Action.LEFT | Action.RIGHT:
                way = 1 if action is Action.RIGHT else -1
                self.seek(self.playback.position + way * _SEEK_SECONDS * STEPS_PER_SECOND)
            case Action.UP | Action.DOWN:
                way = 1 if action is Action.UP else -1
                self._speed = min(max(self._speed + way, 0), len(_SPEEDS) - 1)
                self._director.set_speed(extra=_SPEEDS[self._speed])

    def point(self, canvas: Canvas, x: float, y: float, clicked: bool, held: bool) -> None:
        self._dragging &= held
        if clicked or self._dragging:
            position = self._bar.position_at(canvas, x, y, self._dragging)
            if position is not None:
                self._dragging = True
                self.seek(position)

    def seek(self, position: int) -> None:
        self.playback.seek(position)
        self._on_seek()

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        self._bar.draw(canvas, self.playback.position, labels)
