"""The strip of keys along the bottom: those for playing, and the demo's free keys.

It fades away once the player has moved, jumped and dashed, and it comes back in the pause.
"""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from dashclock import Progress
from game.actions import Action
from game.view import palette
from game.view.draw import Layer, Size, Typeface
from game.view.interface.canvas import Canvas, Labels

_MARGIN = 16
_HEIGHT = 36
_NOTE_SCALE = 0.8
SMALLEST_PX = 6  # Small print is left out where it would be smaller than this.
_BASICS = Action.RIGHT, Action.JUMP, Action.DASH  # Moving left counts as moving right.
_LEARNING_SECONDS = 5.0  # for which the strip stays after the last of them
_FADE_IN_SECONDS = 0.2
_FADE_OUT_SECONDS = 0.8
_NOTHING = Layer()


class _Entry(NamedTuple):
    name: str
    actions: tuple[Action, ...] = ()  # none for a heading
    note: str = ""


_PLAY = (
    _Entry("PLAY"),
    _Entry("Move", (Action.LEFT, Action.RIGHT)),
    _Entry("Jump", (Action.JUMP,)),
    _Entry("Dash", (Action.DASH,)),
    _Entry("Focus", (Action.FOCUS,), "slow, uses energy"),
    _Entry("Rewind", (Action.REWIND,), "uses energy"),
    _Entry("Restart", (Action.RESTART,)),
    _Entry("Pause", (Action.PAUSE,)),
)
_DEMO = (
    _Entry("DEMO", note="free keys"),
    _Entry("Slow", (Action.SLOW_MOTION,), "1.5 s, free"),
    _Entry("Hitstop", (Action.HITSTOP,)),
    _Entry("Fast", (Action.FAST_FORWARD,)),
    _Entry("Step", (Action.STEP,)),
    _Entry("Lab", (Action.LAB,)),
)
_ACTIONS = tuple(action for entry in (*_PLAY, *_DEMO) for action in entry.actions)
_Group = tuple[_Entry, ...]


class KeyStrip:
    """It runs on real time."""

    def __init__(self, typeface: Typeface) -> None:
        self._typeface = typeface
        self._untried = set(_BASICS)
        self._learning = Progress(_LEARNING_SECONDS)
        self._opacity = 1.0

    def tried(self, action: Action) -> None:
        """The player has used this key in play."""
        self._untried.discard(Action.RIGHT if action is Action.LEFT else action)

    def advance(self, real_dt: float, paused: bool) -> None:
        if not self._untried and not paused:
            self._learning.advance(real_dt)
        if paused or not self._learning.done:
            self._opacity = min(self._opacity + real_dt / _FADE_IN_SECONDS, 1)
        else:
            self._opacity = max(self._opacity - real_dt / _FADE_OUT_SECONDS, 0)

    def layer(self, size: Size, labels: Labels, held: Set[Action]) -> Layer:
        """The same layer for as long as it looks the same, so the text is laid out once."""
        if not self._opacity:
            return _NOTHING
        caps = tuple(labels[action] for action in _ACTIONS)
        lit = frozenset(held).intersection(_ACTIONS)
        return _layer(size, self._typeface, caps, lit, round(self._opacity, 1))


@lru_cache(maxsize=32)
def _layer(
    picture: Size, typeface: Typeface, caps: tuple[str, ...], held: Set[Action], opacity: float
) -> Layer:
    canvas = Canvas(picture, typeface, opacity)
    labels = dict(zip(_ACTIONS, caps, strict=True))
    size, groups, widths = _fit(picture, typeface, caps)
    left = (canvas.width - sum(widths) - size * (len(groups) - 1)) / 2
    y = canvas.height - 28
    for group, width in zip(groups, widths, strict=True):
        canvas.panel((left, y - _HEIGHT / 2, width, _HEIGHT))
        _draw_group(canvas, group, left, y, size, labels, held)
        left += width + size
    return canvas.layer


@lru_cache(maxsize=2)
def _fit(
    picture: Size, typeface: Typeface, caps: tuple[str, ...]
) -> tuple[float, list[_Group], list[float]]:
    """The largest text size that fits, the groups that fit at that size, and their widths."""
    scratch = Canvas(picture, typeface)
    labels = dict(zip(_ACTIONS, caps, strict=True))
    choices: list[list[_Group]] = [[_PLAY, _DEMO], [_PLAY]]
    for groups in choices:
        for size in (half_units / 2 for half_units in range(26, 13, -1)):
            widths = [_draw_group(scratch, group, 0, 0, size, labels, set()) for group in groups]
            if sum(widths) + size <= scratch.width - 2 * _MARGIN:
                return size, groups, widths
    return 0, [], []


def _draw_group(
    canvas: Canvas,
    group: _Group,
    x: float,
    y: float,
    size: float,
    labels: Labels,
    held: Set[Action],
) -> float:
    """Returns the x of its right end."""
    x += size
    for name, actions, note in group:
        for action in actions:
            x = canvas.key(labels[action], x, y, size, action in held) + size * 0.35
        ink = palette.INK if actions else palette.INK_CYAN if group is _PLAY else palette.INK_AMBER
        rise = 7 if note and size * _NOTE_SCALE * canvas.scale >= SMALLEST_PX else 0
        right = canvas.text(
            name, x, y - rise, size * (1 if actions else 0.9), ink, bold=not actions
        )
        if rise:
            right = max(right, canvas.text(note, x, y + rise, size * _NOTE_SCALE, palette.INK_SOFT))
        x = right + size
    return x
