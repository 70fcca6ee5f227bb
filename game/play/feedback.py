"""Turns what happens into sound and rumble. World sounds follow the clock's scale."""

from game.files.text import canonical
from game.play.devices import Devices
from game.play.director import Director
from game.view.interface.hud import LAST_SECONDS
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, TILE
from game.world.run import Run
from game.world.state import Event, EventKind

_SOUNDS = {
    EventKind.JUMP: "jump",
    EventKind.LAND: "land",
    EventKind.DASH: "dash",
    EventKind.KILL: "kill",
    EventKind.COIN: "coin",
    EventKind.DEATH: "death",
    EventKind.SPAWN: "spawn",
    EventKind.CHECKPOINT: "checkpoint",
    EventKind.SHOT: "shot",
    EventKind.WIN: "win",
    EventKind.SWITCH: "switch",
    EventKind.DOOR_SHUT: "shut",
    EventKind.RETURN: "spawn",
    EventKind.TIME_UP: "toll",
}
_RUMBLES = {EventKind.KILL: (0.8, 0.1), EventKind.DEATH: (1.0, 0.2), EventKind.DASH: (0.2, 0.06)}
_EARSHOT = 18 * TILE
_COIN_PITCHES = 1.0, 9 / 8, 4 / 3, 3 / 2, 2.0  # Coins taken in quick succession climb a scale.


class Feedback:
    """With no `devices`, as in a headless run, it does nothing."""

    def __init__(self, devices: Devices | None) -> None:
        self.rumbles = True  # the Rumble option
        self._devices = devices
        self._slowed = False  # as of the last frame
        self._countdown = 0  # likewise

    def play_menu(self, name: str) -> None:
        if self._devices:
            self._devices.audio.play_menu(name)

    def start(self, run: Run) -> None:
        if self._devices:
            self._devices.audio.set_theme(canonical(run.layout.level.theme))
            self._devices.audio.clear()

    def stepped(self, run: Run, events: list[Event], *, attract: bool) -> None:
        if not self._devices:
            return
        audio = self._devices.audio
        player = run.state.player
        if run.previous.energy and not run.state.energy:
            audio.play("empty")
        if _is_last_seconds_tick(run):
            audio.play("tick")
        for event in events:
            away = event.x - player.x
            if event.kind in _SOUNDS and max(abs(away), abs(event.y - player.y)) < _EARSHOT:
                audio.play(_SOUNDS[event.kind], away / _EARSHOT, _pitch(run, event))
            if event.kind in (EventKind.KILL, EventKind.DEATH):
                audio.play_menu("hit")  # on real time, as a hitstop silences world sounds
            if event.kind in _RUMBLES and self.rumbles and not attract:
                self._devices.controls.rumble(*_RUMBLES[event.kind])

    def follow(self, director: Director, run: Run, countdown: int) -> None:
        """Once a frame. `countdown` is the seconds to the next level, or 0."""
        if not self._devices:
            return
        audio = self._devices.audio
        slowed = director.slowed
        if 0 < countdown < self._countdown:
            audio.play_menu("tick")
        if slowed and not self._slowed:
            audio.play("focus")
        self._countdown = countdown
        self._slowed = slowed
        speed = director.clock.effective_scale
        if run.rewinding:
            speed *= run.state.step - run.previous.step  # -1, or 0 with nothing left to rewind
        audio.update(speed)


def _is_last_seconds_tick(run: Run) -> bool:
    """Whether this step took a deadline's countdown to one of its last whole seconds."""
    left = steps_left(run.layout.level, run.state)
    if not left or run.rewinding or run.state.won_at:
        return False
    return left <= LAST_SECONDS * STEPS_PER_SECOND and left % STEPS_PER_SECOND == 0


def _pitch(run: Run, event: Event) -> float:
    if event.kind is not EventKind.COIN:
        return 2.0 if event.kind is EventKind.RETURN else 1.0
    streak = sum(earlier.kind is EventKind.COIN for earlier in run.state.recent)
    return _COIN_PITCHES[min(streak, len(_COIN_PITCHES)) - 1]
