"""Fades the pause card while the frost is being wiped, on real time."""

import math

from dashclock import Tween

_FAINTEST = 0.1
_FADE_SECONDS = 0.15
_LINGER_SECONDS = 0.6  # so that the card does not flicker back between two strokes
_STROKE = 0.025  # of the picture. A finger that moves less than this is clicking.


class WipeFade:
    def __init__(self) -> None:
        self._fade = Tween(1, 1, _FADE_SECONDS)
        self._seconds_left = 0.0  # until the card comes back
        self._anchors: dict[int, tuple[float, float]] = {}  # where each finger's stroke began

    @property
    def opacity(self) -> float:
        return float(self._fade.value)

    def touch(self, finger: int, u: float, v: float) -> None:
        if math.dist(self._anchors.setdefault(finger, (u, v)), (u, v)) > _STROKE:
            self._anchors[finger] = u, v
            if not self._seconds_left:
                self._fade = Tween(self.opacity, _FAINTEST, _FADE_SECONDS)
            self._seconds_left = _LINGER_SECONDS

    def lift(self, finger: int) -> None:
        self._anchors.pop(finger, None)

    def stop(self) -> None:
        """Bring the card back."""
        self._seconds_left = 0.0
        self._fade = Tween(self.opacity, 1, _FADE_SECONDS)

    def advance(self, real_dt: float) -> None:
        self._fade.advance(real_dt)
        if self._seconds_left:
            self._seconds_left -= real_dt
            if self._seconds_left <= 0:
                self.stop()
