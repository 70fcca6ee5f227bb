"""Turns what happens into sound and rumble. World sounds follow the clock's scale."""

from game.files.settings import Settings
from game.shell.desk import Desk
from game.timing import Clock
from game.world.level import TILE
from game.world.run import Run
from game.world.state import Event, Happened

_SOUNDS = {
    Happened.JUMP: "jump",
    Happened.LAND: "land",
    Happened.DASH: "dash",
    Happened.KILL: "kill",
    Happened.COIN: "coin",
    Happened.DEATH: "death",
    Happened.SPAWN: "spawn",
    Happened.CHECKPOINT: "checkpoint",
    Happened.SHOT: "shot",
    Happened.WIN: "win",
}
_RUMBLES = {Happened.KILL: (0.8, 0.1), Happened.DEATH: (1.0, 0.2), Happened.DASH: (0.2, 0.06)}
_EARSHOT = 18 * TILE
_COIN_PITCHES = 1.0, 9 / 8, 4 / 3, 3 / 2, 2.0  # Coins taken in quick succession climb a scale.


class Feedback:
    def __init__(self, desk: Desk, settings: Settings) -> None:
        self._desk = desk
        self._settings = settings
        self._slowed = False
        self._countdown = 0

    def stepped(self, run: Run, events: list[Event]) -> None:
        audio, player = self._desk.audio, run.state.player
        if run.previous.energy and not run.state.energy:
            audio.play("empty")
        for event in events:
            away = event.x - player.x
            if event.what in _SOUNDS and max(abs(away), abs(event.y - player.y)) < _EARSHOT:
                audio.play(_SOUNDS[event.what], away / _EARSHOT, _pitch(run, event))
            if event.what is Happened.KILL:
                audio.play_menu("hit")  # The world's own sound waits for the hitstop to end.
            if event.what in _RUMBLES and self._settings.rumble:
                self._desk.controls.rumble(*_RUMBLES[event.what])

    def follow(self, clock: Clock, run: Run, countdown: int) -> None:
        """Once a frame. `countdown` is the seconds to the next level, or 0."""
        if 0 < countdown < self._countdown:
            self._desk.audio.play_menu("tick")
        self._countdown = countdown
        slowed = is_slowed(clock)
        if slowed and not self._slowed:
            self._desk.audio.play("focus")
        self._slowed = slowed
        speed = clock.effective_scale
        if run.rewinding:
            speed *= run.state.step - run.previous.step  # -1, or 0 with nothing left to rewind
        self._desk.audio.update(speed)


def is_slowed(clock: Clock) -> bool:
    return any(0 < hold.scale < 1 for hold in clock.holds)


def _pitch(run: Run, event: Event) -> float:
    if event.what is not Happened.COIN:
        return 1.0
    streak = sum(earlier.what is Happened.COIN for earlier in run.state.recent)
    return _COIN_PITCHES[min(streak, len(_COIN_PITCHES)) - 1]
