"""Enemies, turrets, shots and moving platforms. The first three live on local time.

Local time needs no second clock and no changed step. An actor's `phase` gains the local rate on
each world step; when it overflows, the actor takes one whole step of its own. Its position is
interpolated between two of its own steps by the phase. Skipping steps instead would stutter.
"""

from collections.abc import Sequence

from game.world.cold import FULL_RATE, rate_at
from game.world.collision import blocked
from game.world.integers import scaled
from game.world.layout import CROWD, Layout
from game.world.level import TILE, LevelObject
from game.world.state import Actor, Event, EventKind
from game.world.tuning import Tuning

Actors = tuple[Actor, ...]

_MUZZLE = TILE // 2
_new = tuple.__new__  # Half the cost of calling `Actor`, and a busy step makes fifty of them.


def patrol(enemy: LevelObject, tuning: Tuning, age: int) -> tuple[int, int]:
    """Back and forth along its line, starting from the middle."""
    length = enemy.width + enemy.height
    if not length:
        return enemy.x, enemy.y
    walked = (age - enemy.delay_steps) * tuning.enemy_speed + length // 2
    along = abs(walked % (2 * length) - length)
    return (enemy.x + along, enemy.y) if enemy.width else (enemy.x, enemy.y + along)


def aim(turret: LevelObject) -> tuple[int, int]:
    return turret.dx, turret.dy


def step_enemies(layout: Layout, enemies: Actors, awake: Sequence[int], step: int) -> Actors:
    """Move the enemies near the player. One that comes into range catches up with the world."""
    known = {enemy.obj: enemy for enemy in enemies}
    stepped = []
    for index in awake:
        obj = layout.objects[index]
        if index in known:
            _, _, age, phase, x, y = known[index]
            age, phase = divmod(age * FULL_RATE + phase + rate_at(layout, x, y), FULL_RATE)
        else:
            age, phase = divmod(step * rate_at(layout, *obj.centre), FULL_RATE)
        x, y = patrol(obj, layout.tuning, age)
        if phase:
            next_x, next_y = patrol(obj, layout.tuning, age + 1)
            x += scaled(next_x - x, phase, FULL_RATE)
            y += scaled(next_y - y, phase, FULL_RATE)
        stepped.append(_new(Actor, (index, 0, age, phase, x, y)))
    return tuple(stepped)


def step_turrets(
    layout: Layout, shots: Actors, awake: tuple[int, ...], step: int, events: list[Event]
) -> tuple[Actors, Actors]:
    """Move the shots, end those that hit a wall, and let each charged turret fire."""
    turrets = []
    flying = []
    for index, born, age, phase, x, y in shots:
        if moved := layout.remembered(_fly, index, age, phase):  # A turret's shots share one path.
            flying.append(_new(Actor, (index, born, *moved)))
        else:
            events.append(Event(EventKind.SHOT_ENDED, step, x, y, *aim(layout.objects[index])))
    for index, x, y, rate, delay, period in layout.remembered(_turrets, awake):
        age, phase = divmod(step * rate, FULL_RATE)
        turrets.append(_new(Actor, (index, 0, age, phase, x, y)))
        charged = (age - delay) % period == 0
        if charged and phase < rate and len(flying) < CROWD:  # Only as the phase overflows.
            shot = _shot(layout, index, step, phase)
            flying.append(shot)
            events.append(Event(EventKind.SHOT, step, shot.x, shot.y, *aim(layout.objects[index])))
    return tuple(turrets), tuple(flying)


def _turrets(layout: Layout, awake: tuple[int, ...]) -> list[tuple[int, ...]]:
    """A turret never moves, so its local rate never changes."""
    placed = ((index, layout.objects[index]) for index in awake)
    return [
        (index, obj.x, obj.y, rate_at(layout, obj.x, obj.y), obj.delay_steps, obj.period_steps)
        for index, obj in placed
    ]


def _fly(layout: Layout, index: int, age: int, phase: int) -> tuple[int, ...]:
    """A shot's age, phase, x and y one world step later, or nothing if it ends there."""
    local_time = age * FULL_RATE + phase
    shot = _shot(layout, index, 0, local_time)
    shot = _shot(layout, index, 0, local_time + rate_at(layout, shot.x, shot.y))
    ended = shot.age >= layout.tuning.shot_steps or blocked(layout.level, shot.x, shot.y, 1)
    return () if ended else shot[2:]


def _shot(layout: Layout, index: int, born: int, local_time: int) -> Actor:
    turret = layout.objects[index]
    distance = _MUZZLE + local_time * layout.tuning.shot_speed // FULL_RATE
    x = turret.x + turret.dx * distance
    y = turret.y + turret.dy * distance
    return _new(Actor, (index, born, local_time // FULL_RATE, local_time % FULL_RATE, x, y))


def mover_at(mover: LevelObject, time: int, per_step: int = 1) -> tuple[int, int]:
    """The top left corner of a moving platform, which eases to a stop at each end."""
    whole = mover.period_steps * per_step
    part = whole - abs(2 * ((time - mover.delay_steps * per_step) % whole) - whole)
    eased = part * part * (3 * whole - 2 * part)
    cube = whole * whole * whole
    return mover.x + scaled(mover.dx, eased, cube), mover.y + scaled(mover.dy, eased, cube)
