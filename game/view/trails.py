"""Slow motion's trails: whatever moves is drawn again where the run's history says that it was."""

import math

from game.view import palette, sprites
from game.view.draw import ROUND, Scenery, faded, shape
from game.world import actors
from game.world.level import TILE, Kind
from game.world.run import Run

_ECHOES, _STEPS_APART = 5, 7


def add_trails(out: Scenery, run: Run, steps: float, strength: float) -> None:
    """Echoes are taken from fixed steps, so each stays where it was left and fades there."""
    now, view, objects = run.state, out.frustum, run.layout.objects
    enemies = {a.obj: a for a in now.enemies if view.sees(a.x / TILE, a.y / TILE)}
    shots = {a[:2]: a for a in now.shots if view.sees(a.x / TILE, a.y / TILE)}
    movers = (objects[i] for i in run.layout.around(now.player.x, now.player.y)[Kind.MOVER])
    lifts = [(obj, actors.mover_at(obj, now.step)) for obj in movers]
    newest = (now.step - 1) % _STEPS_APART + 1
    for back in reversed(range(newest, len(run.history) + 1, _STEPS_APART)[:_ECHOES]):
        then = run.history[-back]
        fade = strength * max(1 - (steps - then.step) / (_ECHOES * _STEPS_APART), 0)
        player = then.player
        if _moved(player.x, player.y, now.player.x, now.player.y) and not player.dead_steps:
            sprites.outline(out, player.x / TILE, player.y / TILE, faded(palette.CYAN_LIGHT, fade))
        for enemy in then.enemies:
            if enemy.obj in enemies and _moved(enemy.x, enemy.y, *enemies[enemy.obj][-2:]):
                sprites.circle(
                    out, enemy.x / TILE, enemy.y / TILE, 0.86, faded(palette.EMBER, fade), 0.06
                )
        for shot in then.shots:
            if shot[:2] in shots:
                dx, dy = actors.aim(objects[shot.obj])
                at, colour = (shot.x / TILE, shot.y / TILE), faded(palette.SHOT, 0.7 * fade)
                out.shapes.append(
                    shape(*at, 0.4, 0.5, colour, angle=math.atan2(dx, -dy), pointed=True)
                )
        for lift, place in lifts:
            x, y = actors.mover_at(lift, then.step)
            if _moved(x, y, *place) and view.sees(x / TILE, y / TILE, lift.width / TILE):
                box = (x + lift.width / 2) / TILE, y / TILE + 0.2, lift.width / TILE, 0.4
                out.shapes.append(shape(*box, faded(palette.CYAN, 0.2 * fade), radius=ROUND))


def _moved(x: int, y: int, to_x: int, to_y: int) -> bool:
    return abs(to_x - x) + abs(to_y - y) > TILE // 20
