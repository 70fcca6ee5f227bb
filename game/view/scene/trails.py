"""Slow motion's trails: whatever moves is drawn again where the run's history says that it was."""

import math

from game.view import palette
from game.view.draw import ROUND, Colour, Scenery, faded, glow, shape
from game.view.scene import sprites
from game.world import actors
from game.world.cold import FULL_RATE, rate_at
from game.world.level import TILE, Kind, LevelObject
from game.world.machinery import blade_at, machinery_of
from game.world.run import Run
from game.world.state import State

_ECHOES = 5  # behind each moving object
_STEPS_APART = 7
_STREAK_TILES = 2.2


def add_trails(out: Scenery, run: Run, steps: float, strength: float) -> None:
    """Echoes are taken from fixed steps, so each stays where it was left and fades there."""
    now = run.state
    view = out.frustum
    objects = run.layout.objects
    enemies = {enemy.obj: enemy for enemy in view.cull(now.enemies)}
    near = run.layout.around(now.player.x, now.player.y)
    machines = [
        (obj, corner)
        for obj in (objects[index] for index in near[Kind.MOVER] + near[Kind.BLADE])
        for corner in [_corner(obj, now)]
        if view.sees(corner[0] / TILE, corner[1] / TILE, max(obj.width, obj.height) / TILE)
    ]
    newest = (now.step - 1) % _STEPS_APART + 1
    for back in reversed(range(newest, len(run.history) + 1, _STEPS_APART)[:_ECHOES]):
        then = run.history[-back]
        fade = strength * max(1 - (steps - then.step) / (_ECHOES * _STEPS_APART), 0)
        player = then.player
        if _moved(player.x, player.y, now.player.x, now.player.y) and not player.dead_steps:
            sprites.outline(out, player.x / TILE, player.y / TILE, faded(palette.CYAN_LIGHT, fade))
        for enemy in then.enemies:
            if (later := enemies.get(enemy.obj)) and _moved(enemy.x, enemy.y, later.x, later.y):
                colour = faded(palette.EMBER, fade)
                sprites.circle(out, enemy.x / TILE, enemy.y / TILE, 0.86, colour, 0.06)
        for obj, corner in machines:
            if _moved(*(earlier := _corner(obj, then)), *corner):
                _add_machine(out, obj, *earlier, 0.25 * fade)
    for shot in view.cull(now.shots):
        # The cold slows shots and bunches them up. Shorter streaks leave the gaps between them.
        speed = rate_at(run.layout, shot.x, shot.y) / FULL_RATE
        flown = math.dist((shot.x, shot.y), objects[shot.obj].centre) / TILE
        length = min(_STREAK_TILES * speed, flown)
        aim = actors.aim(objects[shot.obj])
        colour = faded(palette.SHOT, 0.6 * strength)
        out.glows.append(glow(shot.x / TILE, shot.y / TILE, 0.5 + 0.4 * speed, faded(colour, 0.6)))
        _add_streak(out, shot.x / TILE, shot.y / TILE, aim, length, colour)


def _corner(obj: LevelObject, state: State) -> tuple[int, int]:
    """The top left of a mover or a blade."""
    if obj.kind is Kind.BLADE:
        return blade_at(obj, machinery_of(state, obj).time)
    return actors.mover_at(obj, state.step)


def _moved(x: int, y: int, to_x: int, to_y: int) -> bool:
    return abs(to_x - x) + abs(to_y - y) > TILE // 20


def _add_machine(out: Scenery, obj: LevelObject, left: int, top: int, opacity: float) -> None:
    blade = obj.kind is Kind.BLADE
    width = obj.width / TILE
    height = obj.height / TILE if blade else 0.4
    colour = faded(palette.EMBER if blade else palette.CYAN, opacity)
    x, y = left / TILE + width / 2, top / TILE + height / 2
    out.shapes.append(shape(x, y, width, height, colour, radius=ROUND))


def _add_streak(
    out: Scenery, x: float, y: float, aim: tuple[int, int], length: float, colour: Colour
) -> None:
    """Shots fly straight and come in crowds, so each gets one streak instead of echoes."""
    angle = math.atan2(-aim[0], aim[1])
    middle = x + math.sin(angle) * length / 2, y - math.cos(angle) * length / 2
    out.shapes.append(shape(*middle, 0.4, length, colour, angle=angle, pointed=True))
