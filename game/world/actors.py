"""Enemies, turrets, shots and moving platforms. The first three live on local time.

Local time needs no second clock and no changed step. An actor's `phase` gains the local rate on
each world step; when it overflows, the actor takes one whole step of its own. Its pose lies
between its two latest states, as far along as the phase. Skipping steps instead would stutter.
"""

from collections.abc import Callable, Sequence

from game.world.cold import FULL_RATE, rate_at
from game.world.collision import blocked
from game.world.integers import scaled, sign
from game.world.layout import CROWD, Layout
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


def _posed(layout: Layout, path: Path, index: int, born: int, local_time: int) -> Actor:
    age, phase = divmod(local_time, FULL_RATE)
    thing, tuning = layout.things[index], layout.tuning
    x, y = path(thing, tuning, age)
    if phase:
        next_x, next_y = path(thing, tuning, age + 1)
        x += scaled(next_x - x, phase, FULL_RATE)
        y += scaled(next_y - y, phase, FULL_RATE)
    return Actor(index, born, age, phase, x, y)


def _aged(layout: Layout, path: Path, actor: Actor) -> Actor:
    index, born, age, phase, x, y = actor
    return _posed(layout, path, index, born, age * FULL_RATE + phase + rate_at(layout, x, y))


def step_awake(
    layout: Layout, path: Path, actors: tuple[Actor, ...], awake: Sequence[int], step: int
) -> tuple[Actor, ...]:
    """Age those that are awake. One that wakes is as old as if it had never slept."""
    known, stepped = {actor.thing: actor for actor in actors}, []
    for index in awake:
        if index in known:
            stepped.append(_aged(layout, path, known[index]))
        else:
            rate = rate_at(layout, *layout.things[index].centre)
            stepped.append(_posed(layout, path, index, 0, step * rate))
    return tuple(stepped)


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
        due = (turret.age - thing.delay_steps) % thing.period_steps == 0 and len(flying) < CROWD
        if due and turret.phase < rate_at(layout, turret.x, turret.y):  # It has only just aged.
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
