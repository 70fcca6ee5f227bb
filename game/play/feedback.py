"""Turns what happens into sound and rumble. World sounds follow the clock's scale."""

from game.play.devices import Devices
from game.saves.settings import Settings
from game.timing import Clock
from game.world.level import TILE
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
}
_RUMBLES = {EventKind.KILL: (0.8, 0.1), EventKind.DEATH: (1.0, 0.2), EventKind.DASH: (0.2, 0.06)}
_EARSHOT = 18 * TILE
_COIN_PITCHES = 1.0, 9 / 8, 4 / 3, 3 / 2, 2.0  # Coins taken in quick succession climb a scale.


class Feedback:
    def __init__(self, devices: Devices, settings: Settings) -> None:
        self._devices = devices
        self._settings = settings
        self._slowed = False
        self._countdown = 0

    def stepped(self, run: Run, events: list[Event]) -> None:
        audio, player = self._devices.audio, run.state.player
        if run.previous.energy and not run.state.energy:
            audio.play("empty")
        for event in events:
            away = event.x - player.x
            if event.kind in _SOUNDS and max(abs(away), abs(event.y - player.y)) < _EARSHOT:
                audio.play(_SOUNDS[event.kind], away / _EARSHOT, _pitch(run, event))
            if event.kind is EventKind.KILL:
                audio.play_menu("hit")  # The world's own sound waits for the hitstop to end.
            if event.kind in _RUMBLES and self._settings.rumble:
                self._devices.controls.rumble(*_RUMBLES[event.kind])

    def follow(self, clock: Clock, run: Run, countdown: int) -> None:
        """Once a frame. `countdown` is the seconds to the next level, or 0."""
        if 0 < countdown < self._countdown:
            self._devices.audio.play_menu("tick")
        self._countdown = countdown
        slowed = is_slowed(clock)
        if slowed and not self._slowed:
            self._devices.audio.play("focus")
        self._slowed = slowed
        speed = clock.effective_scale
        if run.rewinding:
            speed *= run.state.step - run.previous.step  # -1, or 0 with nothing left to rewind
        self._devices.audio.update(speed)


def is_slowed(clock: Clock) -> bool:
    return any(0 < hold.scale < 1 for hold in clock.holds)


def _pitch(run: Run, event: Event) -> float:
    if event.kind is not EventKind.COIN:
        return 1.0
    streak = sum(earlier.kind is EventKind.COIN for earlier in run.state.recent)
    return _COIN_PITCHES[min(streak, len(_COIN_PITCHES)) - 1]
