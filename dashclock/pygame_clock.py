"""The clock with replacements for pygame's own timers, keys and drawing. See docs/convert.md.

pygame's versions run on real time, so they go wrong in a pause or in slow motion. This is the only
file of the folder that imports pygame. It works on pygame 2.6 and on pygame-ce.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from time import perf_counter_ns
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakSet

import pygame
from pygame import Vector2
from pygame.sprite import AbstractGroup, Sprite

from .clock import Callback, Clock, Now, Timer, to_units


class Keys:
    """Read like the result of `pygame.key.get_pressed()`: `keys[pygame.K_SPACE]`."""

    def __init__(self, extra: set[int]) -> None:
        self._held, self._extra = pygame.key.get_pressed(), extra

    def __getitem__(self, key: int) -> bool:
        return key in self._extra or bool(self._held[key])

    def __iter__(self) -> Iterator[bool]:
        """For `any(keys)`."""
        return chain(tuple.__iter__(self._held), [bool(self._extra)])


class _Seen(NamedTuple):
    """What `interpolate` was last told about one object."""

    key: object  # kept alive, so that no other object can get its id
    steps: int
    position: Vector2
    move: Vector2  # in its last step


class PygameClock(Clock):
    teleport_px: float = 64  # a longer move in one step is drawn as a jump

    def __init__(
        self, fixed_step_us: int = 16_667, max_sub_steps: int = 8, now: Now = perf_counter_ns
    ) -> None:
        super().__init__(fixed_step_us, max_sub_steps, now)
        self._event_timers: dict[int, Timer] = {}  # these two are by event type
        self._loops_left: dict[int, int] = {}
        self._taps: set[int] = set()
        self._posted_keys: set[int] = set()
        # Weak, so that the groups and sprites of a finished level are not tracked for ever.
        self._groups: WeakSet[AbstractGroup[Any]] = WeakSet()
        self._centres: Mapping[Sprite, tuple[float, float]] = {}  # before the last step
        self._seen: dict[object, _Seen] = {}
        self._paused_music = False

    def __getstate__(self) -> dict[str, object]:
        """A copy leaves the sprites behind, since images cannot be pickled. `draw` finds them."""
        return super().__getstate__() | {"_groups": [], "_centres": {}, "_seen": {}}

    def __setstate__(self, state: dict[str, object]) -> None:
        self.__dict__.update(state, _groups=WeakSet())

    def pause(self) -> None:
        """Pause the world, and the sounds and music that are playing."""
        if not self.paused and pygame.mixer.get_init():
            self._paused_music = pygame.mixer.music.get_busy()
            pygame.mixer.pause()
            pygame.mixer.music.pause()
        super().pause()

    def resume(self) -> None:
        if self.paused and pygame.mixer.get_init():
            pygame.mixer.unpause()
            if self._paused_music:  # music that the game itself had paused stays paused
                pygame.mixer.music.unpause()
        super().resume()

    def handle(self, event: pygame.event.Event) -> None:
        """Give it every event, so that `get_pressed` hears of taps."""
        if not isinstance(event, pygame.event.EventType):
            raise TypeError(f"event must be one pygame event, not {event!r}")
        if event.type == pygame.KEYDOWN and not self.paused:  # a menu's keys are not for the world
            self._taps.add(event.key)
            if not pygame.key.get_pressed()[event.key]:  # posted by a test or an on-screen button
                self._posted_keys.add(event.key)
        elif event.type == pygame.KEYUP:
            self._posted_keys.discard(event.key)

    def get_pressed(self) -> Keys:
        """For `pygame.key.get_pressed`: the held keys, and taps that no step has seen yet."""
        return Keys(self._taps | self._posted_keys)

    def get_ticks(self) -> int:
        """For `pygame.time.get_ticks`: milliseconds of world time."""
        return self.world_ns // 1_000_000

    def set_timer(self, event: int | pygame.event.Event, millis: float, loops: int = 0) -> None:
        """For `pygame.time.set_timer`, on world time. `millis=0` stops that event's timer."""
        posted = pygame.event.Event(event) if isinstance(event, int) else event
        if not isinstance(posted, pygame.event.EventType):
            raise TypeError(f"event must be a pygame event or its type, not {event!r}")
        delay_us = to_units("millis", millis, 1_000)
        if to_units("loops", loops, 1) != loops:
            raise ValueError(f"loops must be a whole number, not {loops!r}")
        if posted.type in self._event_timers:
            self._event_timers.pop(posted.type).cancel()
        if delay_us:
            post = partial(self._post, posted.type, posted.dict)  # an event cannot be pickled
            self._event_timers[posted.type] = self.schedule_world(delay_us / 1e6, post, repeat=True)
            self._loops_left[posted.type] = loops

    def _post(self, event_type: int, attributes: dict[str, Any]) -> None:
        self._loops_left[event_type] -= 1  # from 0, which means for ever, it never comes back to 0
        if self._loops_left[event_type] == 0:
            self._event_timers[event_type].cancel()
        pygame.event.post(pygame.event.Event(event_type, attributes))

    def track(self, group: "AbstractGroup[Any]") -> None:
        """Remember where these sprites are before each step, for as long as the group exists."""
        if not isinstance(group, AbstractGroup):
            raise TypeError(f"group must be a pygame.sprite group, not {group!r}")
        self._groups.add(group)

    def draw(self, group: "AbstractGroup[Any]", *args: Any, **kwargs: Any) -> Any:
        """For `group.draw(surface, ...)`: draws each sprite between its last two places."""
        self.track(group)
        moves = [
            (sprite.rect, sprite.rect.topleft, Vector2(sprite.rect.center) - self._centres[sprite])
            for sprite in group
            if sprite in self._centres
        ]
        try:
            # Moving the rects for a moment lets the group's own draw() keep its layers and order.
            for rect, (x, y), move in moves:
                lag = self._lag(move)
                rect.topleft = x - round(lag.x), y - round(lag.y)
            return group.draw(*args, **kwargs)
        finally:
            for rect, topleft, _ in moves:
                rect.topleft = topleft

    def interpolate(self, key: object, place: Any) -> Any:
        """Where to draw anything else that moves: a Rect for a Rect, a Vector2 for a point.

        Call it in every frame. `key` says what is being drawn: the object itself, or a name.
        """
        is_rect = hasattr(place, "center")
        try:
            now = Vector2(*(place.center if is_rect else place))
        except (TypeError, ValueError):
            raise TypeError(f"place must be a Rect or (x, y), not {place!r}") from None
        name = key if isinstance(key, (str, int, tuple)) else id(key)
        last = self._seen.get(name, _Seen(key, self.steps, now, Vector2()))
        steps = self.steps - last.steps
        move = (now - last.position) / steps if steps else last.move
        self._seen[name] = _Seen(key, self.steps, now, move)
        lag = self._lag(move)
        return place.move(-round(lag.x), -round(lag.y)) if is_rect else now - lag

    def _lag(self, move: Vector2) -> Vector2:
        """The part of the last step's move that the picture should not show yet."""
        return move * (1 - self.alpha) if move.length() <= self.teleport_px else Vector2()

    def _take_step(self, step: Callback) -> None:
        sprites = (s for group in self._groups for s in group if getattr(s, "rect", None))
        self._centres = WeakKeyDictionary({sprite: sprite.rect.center for sprite in sprites})
        oldest = self.steps - self.max_sub_steps
        self._seen = {name: seen for name, seen in self._seen.items() if seen.steps >= oldest}
        try:
            super()._take_step(step)
        finally:
            self._taps.clear()
