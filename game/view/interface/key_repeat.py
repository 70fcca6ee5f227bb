"""Repeats a held key in a menu, on real time. It works for gamepads too, unlike the system's."""

from game.actions import Action

_DELAY_SECONDS = 0.4
_INTERVAL_SECONDS = 0.1


class KeyRepeat:
    """Only the key that was pressed last repeats."""

    def __init__(self) -> None:
        self._action: Action | None = None
        self._seconds_left = 0.0

    def press(self, action: Action) -> None:
        self._action = action
        self._seconds_left = _DELAY_SECONDS

    def release(self, action: Action) -> None:
        if action is self._action:
            self.stop()

    def stop(self) -> None:
        self._action = None

    def advance(self, real_dt: float) -> list[Action]:
        """The repeats that fall due in this much time."""
        repeats: list[Action] = []
        self._seconds_left = round(self._seconds_left - real_dt, 9)
        while self._action and self._seconds_left <= 0:
            repeats.append(self._action)
            self._seconds_left = round(self._seconds_left + _INTERVAL_SECONDS, 9)
        return repeats
