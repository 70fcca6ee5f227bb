"""Enemies, turrets, shots and moving platforms. The first three live on local time.

Local time needs no second clock and no changed step. An actor's `phase` gains the local rate on
each world step; when it overflows, the actor takes one whole step of its own. Its pose lies
between its two latest states, as far along as the phase. Skipping steps instead would stutter.
"""

from collections.abc import Callable

from game.world.cold import FULL_RATE, rate_at
from game.world.collision import blocked
from game.world.integers import scaled, sign
from game.world.layout import Layout
from game.world.level import TILE, Thing
from game.world.state import Actor, Event, Happened
from game.world.tuning import Tuning

Path = Callable[[Thing, Tuning, int], tuple[int, int]]
"""Where a thing's actor is after so many steps of its own."""


def patrol(enemy: Thing, tuning: Tuning, age: int) -> tuple[int, int]:
    """Back and forth along its line, starting from the middle."""
    length = enemy.width + enemy.height
    if not length:
        return enemy.x, enemy.y
    walked = (age - enemy.delay_steps) * tuning.enemy_speed + length // 2
    along = abs(walked % (2 * length) - length)
    return (enemy.x + along, enemy.y) if enemy.width else (enemy.x, enemy.y + along)


def stand(turret: Thing, tuning: Tuning, age: int) -> tuple[int, int]:
    return turret.x, turret.y


def fly(turret: Thing, tuning: Tuning, age: int) -> tuple[int, int]:
    dx, dy = aim(turret)
    distance = TILE // 2 + age * tuning.shot_speed
    return turret.x + dx * distance, turret.y + dy * distance


def aim(turret: Thing) -> tuple[int, int]:
    return (sign(turret.dx), sign(turret.dy)) if turret.dx or turret.dy else (-1, 0)


def charge(turret: Thing, age: int) -> int:
    """The steps of its own since a turret last fired."""
    return (age - turret.delay_steps) % turret.period_steps


def _posed(layout: Layout, path: Path, index: int, born: int, local_time: int) -> Actor:
    age, phase = divmod(local_time, FULL_RATE)
    x, y = path(layout.things[index], layout.tuning, age)
    if phase:
        next_x, next_y = path(layout.things[index], layout.tuning, age + 1)
        x += scaled(next_x - x, phase, FULL_RATE)
        y += scaled(next_y - y, phase, FULL_RATE)
    return Actor(index, born, age, phase, x, y)


def _aged(layout: Layout, path: Path, actor: Actor) -> Actor:
    local_time = actor.age * FULL_RATE + actor.phase + rate_at(layout, actor.x, actor.y)
    return _posed(layout, path, actor.thing, actor.born, local_time)


def step_awake(
    layout: Layout, path: Path, actors: tuple[Actor, ...], awake: list[int], step: int
) -> tuple[Actor, ...]:
    """Age those that are awake. One that wakes is as old as if it had never slept."""
    known = {actor.thing: actor for actor in actors}
    return tuple(
        _aged(layout, path, known[index])
        if index in known
        else _posed(layout, path, index, 0, step * rate_at(layout, *layout.things[index].centre))
        for index in awake
    )


def step_shots(
    layout: Layout,
    shots: tuple[Actor, ...],
    turrets: tuple[Actor, ...],
    step: int,
    events: list[Event],
) -> tuple[Actor, ...]:
    """Move the shots, end those that hit a wall, and let each charged turret fire."""
    flying = []
    for before in shots:
        shot = _aged(layout, fly, before)
        if blocked(layout.level, shot.x, shot.y, 1) or shot.age >= layout.tuning.shot_steps:
            heading = aim(layout.things[shot.thing])
            events.append(Event(Happened.SHOT_ENDED, step, before.x, before.y, *heading))
        else:
            flying.append(shot)
    for turret in turrets:
        thing = layout.things[turret.thing]
        just_aged = turret.phase < rate_at(layout, turret.x, turret.y)
        if just_aged and charge(thing, turret.age) == 0:
            shot = _posed(layout, fly, turret.thing, step, turret.phase)
            flying.append(shot)
            events.append(Event(Happened.SHOT, step, shot.x, shot.y, *aim(thing)))
    return tuple(flying)


def mover_at(mover: Thing, step: int) -> tuple[int, int]:
    """The top left corner of a moving platform, which eases to a stop at each end."""
    whole = mover.period_steps
    part = whole - abs(2 * ((step - mover.delay_steps) % whole) - whole)
    eased, cube = part * part * (3 * whole - 2 * part), whole * whole * whole
    return mover.x + scaled(mover.dx, eased, cube), mover.y + scaled(mover.dy, eased, cube)
