"""Switches, doors, blades and chargers. Doors and blades run on the machinery's local time.

Focus slows the whole world through the clock, and here it slows the machinery five times more, so
the player gains on it. Slow motion only changes when steps are taken, and so gains nothing.
Timeless machinery has a second copy of that local time, which a rewind does not restore.
"""

from game.world.actors import mover_at
from game.world.cold import FULL_RATE
from game.world.layout import Layout
from game.world.level import Kind, Level, LevelObject
from game.world.state import Event, EventKind, Machinery, Player, State


def machinery_of(state: State, obj: LevelObject) -> Machinery:
    return state.timeless if obj.timeless else state.machinery


def advance(layout: Layout, before: Machinery, rate: int) -> Machinery:
    """One world step later, without the switches whose time has run out."""
    time = before.time + rate
    on = tuple(
        (index, since) for index, since in before.on if _part_left(layout, index, time - since)
    )
    return Machinery(time, on)


def _part_left(layout: Layout, switch: int, elapsed: int) -> int:
    whole = layout.objects[switch].open_steps * FULL_RATE
    return max(-((elapsed - whole) * FULL_RATE // whole), 0) if whole else FULL_RATE


def time_left(layout: Layout, state: State, link: str) -> int:
    """The thousandths that are left of the time that this link's doors stay open; 0 when shut."""
    return max(
        (
            _part_left(layout, index, machinery.time - since)
            for machinery in (state.machinery, state.timeless)
            for index, since in machinery.on
            if layout.objects[index].link == link
        ),
        default=0,
    )


def step_machinery(layout: Layout, before: State, focused: bool, events: list[Event]) -> State:
    rate = layout.tuning.focus_machine_rate if focused else FULL_RATE
    state = before._replace(
        machinery=advance(layout, before.machinery, rate),
        timeless=advance(layout, before.timeless, rate),
    )
    if (state.machinery.on, state.timeless.on) != (before.machinery.on, before.timeless.on):
        for index in layout.around(state.player.x, state.player.y)[Kind.DOOR]:
            door = layout.objects[index]
            was_open = time_left(layout, before, door.link)
            held = layout.tuning.doors_shut_behind and is_open(layout, state, door)
            if was_open and not time_left(layout, state, door.link) and not held:
                events.append(Event(EventKind.DOOR_SHUT, state.step + 1, *door.centre))
    return state


def is_open(layout: Layout, state: State, door: LevelObject) -> bool:
    """A door never shuts on the player, who holds it open after its time has run out."""
    held = overlaps(state.player, layout.tuning.half_size, door)
    return held or time_left(layout, state, door.link) > 0


def shut_doors_behind(layout: Layout, was: Player, state: State, events: list[Event]) -> None:
    """Report each door that the player was holding open, and has now left."""
    for index in layout.at(was.x, was.y)[Kind.DOOR]:
        door = layout.objects[index]
        if overlaps(was, layout.tuning.half_size, door) and not is_open(layout, state, door):
            events.append(Event(EventKind.DOOR_SHUT, state.step, *door.centre))


def walls(layout: Layout, state: State) -> Level:
    """The level with the nearby shut doors made solid."""
    near = layout.at(state.player.x, state.player.y)[Kind.DOOR]
    shut = tuple(index for index in near if not is_open(layout, state, layout.objects[index]))
    return layout.with_doors(shut) if shut else layout.level


def meet_machinery(layout: Layout, state: State, events: list[Event]) -> State:
    """A switch's time starts when the player leaves it. It fills the energy, as a charger does,
    so that the focus or the rewind that its door needs can always be paid for."""
    player = state.player
    tuning = layout.tuning
    near = layout.at(player.x, player.y)
    charged = False
    for index in near[Kind.SWITCH]:
        switch = layout.objects[index]
        if overlaps(player, tuning.coin_reach, switch):
            time, on = machinery_of(state, switch)
            since = dict(on)
            if index not in since or time - since[index] > FULL_RATE:
                events.append(Event(EventKind.SWITCH, state.step, switch.x, switch.y))
            pressed = Machinery(time, tuple((since | {index: time}).items()))
            charged = True
            if switch.timeless:
                refilled_at = time if tuning.rewind_undoes_energy else 0
                state = state._replace(timeless=pressed, refilled_at=refilled_at)
            else:
                state = state._replace(machinery=pressed)
    for index in near[Kind.CHARGER]:
        charged |= overlaps(player, tuning.half_size, layout.objects[index])
    return state._replace(energy=tuning.full_energy) if charged else state


def overlaps(player: Player, half: int, obj: LevelObject) -> bool:
    return (
        obj.x - half < player.x < obj.x + obj.width + half
        and obj.y - half < player.y < obj.y + obj.height + half
    )


def blade_at(blade: LevelObject, time: int) -> tuple[int, int]:
    """Its top left corner at that local time. It travels as a moving platform does."""
    return mover_at(blade, time, FULL_RATE)


def cuts(blade: LevelObject, time: int, x: int, y: int, reach: int) -> bool:
    """Whether a point is within reach of the blade: its box with fully rounded ends."""
    left, top = blade_at(blade, time)
    radius = min(blade.width, blade.height) // 2
    across = max(left + radius - x, x - (left + blade.width - radius), 0)
    down = max(top + radius - y, y - (top + blade.height - radius), 0)
    return across * across + down * down < (radius + reach) ** 2


def on_blade(layout: Layout, state: State) -> bool:
    x = state.player.x
    y = state.player.y
    hurt = layout.tuning.hurt_half_size
    blades = (layout.objects[index] for index in layout.at(x, y)[Kind.BLADE])
    return any(cuts(blade, machinery_of(state, blade).time, x, y, hurt) for blade in blades)


def timeless_after_respawn(state: State) -> Machinery:
    """A switch that was touched since the flag goes off, or dying would be a way back from it
    without a rewind. One that was on at the flag stays on, since the flag may be past its door."""
    kept = tuple(switch for switch in state.timeless.on if switch[0] in state.kept_switches)
    return state.timeless._replace(on=kept)


def timeless_after_rewind(layout: Layout, now: State, earlier: State) -> Machinery:
    """Timeless machinery goes on forwards. Undoing a respawn undoes its reset of the switches."""
    if not layout.has_machinery:
        return now.timeless
    on = earlier.timeless.on if earlier.player.dead_steps == 1 else now.timeless.on
    return advance(layout, Machinery(now.timeless.time, on), FULL_RATE)
