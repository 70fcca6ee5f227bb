"""Each kind of slowed or reversed time has a look of its own, which eases in and out by steps.

    focus         the scenery sinks to deep blue, and rings in the energy bar's colour close in
    slow motion   the scenery turns to black and white, between the black bars of a film
    rewind        everything but what is timeless turns to an old, warm tape

The first two wash only the sky and the ground. Whatever matters to play keeps its colour, and so
stands out.
"""

from typing import NamedTuple

from game.view.draw import Colour, Frustum, Rows, Scenery, mixed, shape

# A tint that multiplies the scenery's grey, and the share of its own colour that this replaces.
_FOCUS_WASH: Colour = (0.18, 0.85, 2.6, 0.98)
_SLOW_WASH: Colour = (0.92, 0.92, 0.95, 0.94)
_BAR_SHARE = 0.09  # of the picture's height, for each black bar
_BLACK: Colour = (0.0, 0.0, 0.0, 1.0)
_FOCUS_DIMMING = 0.6
# The share of the way that one step goes, in and out. Steps come slowly on the way in.
_EASE = 0.14, 0.06
_DIMMING_EASE = 0.028, 0.012  # so slow that drumming on the focus key makes no flashes
_TOO_FAINT = 0.002  # Below this a look is off, so the renderer may use its cheaper output pass.


class Looks(NamedTuple):
    """How far each has eased in, from 0 to 1."""

    focus: float = 0.0
    slow_motion: float = 0.0
    rewind: float = 0.0
    dimming: float = 0.0  # part of focus

    @property
    def slowed(self) -> float:
        return max(self.focus, self.slow_motion)

    @property
    def brightness(self) -> float:
        """Of the sky and the ground."""
        return 1 - _FOCUS_DIMMING * self.dimming

    def stepped(self, focus: bool, slow_motion: bool, rewind: bool) -> "Looks":
        """The looks one step later, given which are on."""
        return Looks(
            _eased(self.focus, focus, _EASE),
            _eased(self.slow_motion, slow_motion, _EASE),
            _eased(self.rewind, rewind, _EASE),
            _eased(self.dimming, focus, _DIMMING_EASE),
        )

    def between(self, later: "Looks", alpha: float) -> "Looks":
        return Looks(*(a + (b - a) * alpha for a, b in zip(self, later, strict=True)))

    def apply(self, out: Scenery) -> None:
        out.colour_grade = self.focus, self.rewind
        if self.slowed:
            red, green, blue, amount = mixed(_SLOW_WASH, _FOCUS_WASH, self.focus / self.slowed)
            out.wash = red, green, blue, amount * self.slowed
        if self.slow_motion:
            out.letterbox = _letterbox(out.frustum, self.slow_motion)


def _eased(strength: float, on: bool, ease: tuple[float, float]) -> float:
    strength += (1 - strength) * ease[0] if on else -strength * ease[1]
    return strength if strength > _TOO_FAINT else 0.0


def _letterbox(view: Frustum, strength: float) -> Rows:
    """Each bar is centred on an edge of the picture, so half of it shows."""
    size = view.width + 1, 2 * _BAR_SHARE * view.height * strength
    return [shape(view.x, view.y + way * view.height / 2, *size, _BLACK) for way in (-1, 1)]
