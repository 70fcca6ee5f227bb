"""Decides how much frost covers the screen, and collects the touches that wipe it. Real seconds.

The loop tells a `Glass` what happens, and takes a `GlassFrame` from it for each picture. There are
two frosts: the pause's, which grows over everything, and the cold's, which follows the temperature.
A clearing is a circle that the cold's frost stays out of; the first one is the player, who wipes
the frost as a finger does.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

GROW_SECONDS = 2.8
CLEAR_SECONDS = 0.2  # short, so that the player can see at once after resuming
COLDEST_CELSIUS = -40.0
COLDEST_REACH = 0.2  # as a fraction of full growth, so the middle of the picture stays clear
MAX_CLEARINGS = 8
MAX_SAMPLES = 16_384  # limits memory while nothing is drawn: two seconds of an 8 kHz mouse
PLAYER_FINGER = -(2**63)  # an id that no real finger has
POLL_SECONDS = 0.1  # the samples of one poll are spread over at most this long
TELEPORT = 0.2  # a move longer than this fraction of the picture is a respawn, and wipes nothing

Clearing = tuple[float, float, float]  # u and v from the top left; radius in screen heights


class FrostView(StrEnum):
    """The finished picture, or one of the stages that lead to it."""

    FINAL = auto()
    PREVIOUS_HISTORY = auto()  # what the last history pass read: channel 0 white, channel 1 blue
    DEPOSIT = auto()  # the square root of the difference that the pass made
    NEXT_HISTORY = auto()  # what it wrote
    DIRTY_REGION = auto()  # the tiles that this frame drew
    SCENE = auto()  # the picture behind the ice
    BLUR_X = auto()  # the same, blurred across
    BLUR_Y = auto()  # and then down
    CRYSTALS = auto()  # slope as red and green, melt resistance as blue, whiteness as brightness
    MASK_BEFORE = auto()  # the ice before wiping
    MASK_AFTER = auto()  # and after
    REFRACTION = auto()  # how far the ice bends the light, as red and green about grey
    NO_REFRACTION = auto()  # the finished picture without that


class Contact(NamedTuple):
    """Where a finger is on the glass. `u` and `v` run from 0 to 1, from the top left."""

    u: float
    v: float
    pressure: float


class Sample(NamedTuple):
    time: float
    finger: int
    contact: Contact | None  # None: the finger lifts


@dataclass(frozen=True, slots=True)
class GlassFrame:
    """All that the renderer needs to know about the glass for one picture."""

    time: float = 0.0  # of the history: it stands still while the history is paused
    growth: float = 0.0  # the pause's frost: 0 is none, 1 covers the picture
    chill: float = 0.0  # the cold's frost, on the same scale
    samples: tuple[Sample, ...] = ()  # those since the last frame
    clearings: tuple[Clearing, ...] = ()
    generation: int = 0  # a new number means: forget every wipe
    diffusion: float = 0.0
    view: FrostView = FrostView.FINAL

    @property
    def visible(self) -> bool:
        return self.growth > 0 or self.chill > 0 or self.view is not FrostView.FINAL


class Glass:
    def __init__(self) -> None:
        self.enabled = True
        self.diffusion = 0.0  # how fast a wipe spreads, in picture heights squared a second
        self.view = FrostView.FINAL
        self.history_paused = False
        self._step_once = False  # whether the paused history is to take one update
        self._time = 0.0  # of the last `update`
        self._history_time = 0.0  # of the last frame that was taken
        self._run: int | None = None  # the number that the last `update` was given
        self._generation = 0  # goes up whenever the renderer must forget its wipes
        self._handed_over = False  # whether the renderer has had any samples in this generation
        self._frosted = False  # whether the pause's frost is growing, or thawing
        self._grown = 0.0  # linear in time, so that it is the same at every frame rate
        self._chill = 0.0  # how far the cold's frost reaches
        self._clearings: tuple[Clearing, ...] = ()
        self._samples: list[Sample] = []  # those that no frame has taken yet
        self._down: dict[int, Contact] = {}  # by finger
        self._sampled_at: dict[int, float] = {}  # the time of each finger's last sample taken

    def touch(self, t: float, u: float, v: float, pressure: float, finger: int = 0) -> None:
        self._down[finger] = Contact(u, v, pressure)
        self._add(Sample(t, finger, self._down[finger]))

    def lift(self, t: float, finger: int = 0) -> None:
        if self._down.pop(finger, None):
            self._add(Sample(t, finger, None))

    def next_view(self) -> None:
        views = list(FrostView)
        self.view = views[(views.index(self.view) + 1) % len(views)]

    def step_history(self) -> None:
        """Pause the history, and let it take one more update."""
        self.history_paused = True
        self._step_once = True

    def hide(self) -> None:
        """Take the pause's frost away at once."""
        self._frosted = False
        self._grown = 0.0

    def update(
        self,
        t: float,
        frosted: bool,
        celsius: float = 0.0,
        clearings: Sequence[Clearing] = (),
        run: int = 0,
    ) -> None:
        """Move on to `t`. `frosted` holds from then on. A new `run` number forgets the wipes."""
        if t < self._time:
            self._samples = [sample for sample in self._samples if sample.time <= t]
            self._history_time = t
        if t < self._time or run != self._run:
            self._forget(t)
        was_bare = self._bare
        elapsed = max(t - self._time, 0.0)
        self._time = t
        self._run = run

        change = elapsed / GROW_SECONDS if self._frosted else -elapsed / CLEAR_SECONDS
        self._grown = min(max(self._grown + change, 0.0), 1.0)
        self._chill = _reach(celsius)
        if not self.enabled:
            self.hide()
            self._chill = 0.0

        # Forget the wipes while there is no frost, so that each new frost starts unwiped.
        if was_bare or self._bare:
            self._forget(t)
        self._frosted = frosted and self.enabled
        self._clearings = tuple(clearings[:MAX_CLEARINGS]) if self._chill > 0 else ()
        self._wipe_with_player()

    def take_frame(self) -> GlassFrame:
        """Return what `peek` does, and drop the samples in it so that each is applied once."""
        frame = self.peek()
        self._step_once = False
        self._history_time = frame.time
        if frame.samples:
            self._samples = []
            self._handed_over = True
            self._sampled_at |= {finger: t for t, finger, contact in frame.samples if contact}
        return frame

    def peek(self) -> GlassFrame:
        """The state for a picture, with the samples that no frame has taken yet."""
        moves = self._step_once or not self.history_paused
        return GlassFrame(
            time=self._time if moves else self._history_time,
            growth=self._grown * (1.5 - 0.5 * self._grown),  # ice slows as it spreads
            chill=self._chill,
            samples=self._spread_out(self._samples) if moves and not self._bare else (),
            clearings=self._clearings,
            generation=self._generation,
            diffusion=self.diffusion,
            view=self.view,
        )

    @property
    def _bare(self) -> bool:
        return not self._frosted and self._grown == 0 and self._chill == 0

    def _add(self, sample: Sample) -> None:
        if len(self._samples) >= MAX_SAMPLES:
            # Drop the older half, and with it the wipes that came before it.
            del self._samples[: MAX_SAMPLES // 2]
            self._generation += 1
        self._samples.append(sample)

    def _forget(self, t: float) -> None:
        self._generation += self._handed_over
        self._handed_over = False
        self._samples = [sample for sample in self._samples if sample.time >= t]

    def _spread_out(self, samples: list[Sample]) -> tuple[Sample, ...]:
        """Share the time since a device's last poll among the samples of this one.

        Live events carry no timestamps, and equal times mean no time, so a fast mouse would wipe
        only the first piece of each frame's path. Scripts and the player have exact times, and
        negative finger ids, so their samples are left alone.
        """
        if all(sample.finger < 0 for sample in samples):
            return tuple(samples)
        left = Counter((t, finger) for t, finger, contact in samples if contact)
        sampled_at = dict(self._sampled_at)
        spread = []
        for t, finger, contact in samples:
            if contact and finger >= 0:
                since = min(max(sampled_at.get(finger, 0.0), t - POLL_SECONDS), t)
                left[t, finger] -= 1
                if later := left[t, finger]:
                    t = since + (t - since) / (later + 1)
                sampled_at[finger] = t
            spread.append(Sample(t, finger, contact))
        return tuple(spread)

    def _wipe_with_player(self) -> None:
        if self._frosted or not self._clearings:
            self.lift(self._time, PLAYER_FINGER)
            return
        u, v, _ = self._clearings[0]
        last = self._down.get(PLAYER_FINGER)
        if last and math.hypot(u - last.u, v - last.v) > TELEPORT:
            self.lift(self._time, PLAYER_FINGER)
        self.touch(self._time, u, v, 1.0, PLAYER_FINGER)


def _reach(celsius: float) -> float:
    """How far in from the edges the frost grows. The first degrees below zero count the most."""
    return COLDEST_REACH * math.sqrt(min(celsius / COLDEST_CELSIUS, 1.0)) if celsius < 0 else 0.0
