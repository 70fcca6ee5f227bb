"""Builds the scenery by interpolating a run's last two states. It all follows world time."""

import math
import zlib

from pyglm import glm

from game.timing import EffectClock, Progress, UvFlow
from game.view import effects, palette, sprites
from game.view.camera import Camera
from game.view.draw import Frustum, Scenery, Size, Sky, faded
from game.view.effects import Moment
from game.view.glass import MAX_CLEARINGS, Clearing
from game.view.machinery import add_machinery
from game.view.terrain import Terrain
from game.world import actors
from game.world.cold import FULL_RATE
from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.run import Run
from game.world.state import Actor, Event, EventKind, Player

DISSOLVE_SECONDS = 0.55
DEATH_DISSOLVE_SECONDS = 0.34
_FLASH_SECONDS = 0.09
_STEPS_BETWEEN_FLASHES = 42  # so that nothing flashes more than three times a second
_AFTERIMAGE_SECONDS = 0.24
_TELEPORT = TILE  # No step moves anything this far, so more than this is a respawn or its undoing.
_GRADE_EASE = 0.14, 0.06  # in, and out; steps come slowly on the way in
_NO_GRADE = 0.002  # too little to see, so the renderer may use its cheaper output pass


class Scene:
    """Call `stepped` after each step, `advance` after each tick, and `scenery` to draw."""

    def __init__(self, run: Run) -> None:
        self.shakes = self.flashes = self.shows_ghost = True
        self.pan_tiles = 0.0  # moves the camera sideways
        self.start(run)

    def start(self, run: Run, ghost: Run | None = None) -> None:
        self._run, self._ghost = run, ghost
        self._camera = Camera(run.state.player)
        self._terrain = Terrain(run.layout.level)
        self._fireworks = effects.Fireworks(run.seed)
        self._variety = zlib.crc32(run.layout.level.name.encode(errors="replace")) % 1000 / 1000
        self._grade_before = self._grade = glm.dvec2()
        self._spin = EffectClock(2.0)
        self._drift = EffectClock(60.0)
        belt_speed = run.layout.tuning.conveyor_speed * STEPS_PER_SECOND / TILE
        self._belts = UvFlow((1, 0), belt_speed)
        self._field = UvFlow((1, 6), 0.5)
        self._kept: tuple[object, Scenery] | None = None

    def stepped(self, slowed: bool) -> None:
        run = self._run
        if _teleported(run.previous.player, run.state.player):
            self._camera.cut_to(run.state.player)
        else:
            self._camera.follow(run.state.player)
        gap = glm.dvec2(slowed, run.rewinding) - self._grade
        self._grade_before = self._grade
        self._grade = self._grade + gap * glm.dvec2(_GRADE_EASE[gap.x < 0], _GRADE_EASE[gap.y < 0])
        if max(self._grade) < _NO_GRADE:
            self._grade = glm.dvec2()

    def advance(self, world_dt: float) -> None:
        for effect in self._spin, self._drift, self._belts, self._field:
            effect.advance(world_dt)

    def frustum(self, size: Size, alpha: float) -> Frustum:
        shake = effects.shake(self._moment(alpha)) if self.shakes else glm.dvec2()
        return self._camera.frustum(
            self._run.layout.level, size, alpha, shake + glm.dvec2(self.pan_tiles, 0)
        )

    def scenery(self, size: Size, alpha: float) -> Scenery:
        """While nothing moves this is the same object, and the renderer keeps its picture."""
        run = self._run
        options = self.shakes, self.flashes, self.shows_ghost
        look = size, alpha, self._drift.seconds, options, run.previous, run.state
        if self._kept is None or self._kept[0] != look:
            self._kept = look, self._build(size, alpha)
        return self._kept[1]

    def _build(self, size: Size, alpha: float) -> Scenery:
        view, moment = self.frustum(size, alpha), self._moment(alpha)
        scroll = view.x, self._run.layout.level.height - view.y - view.height / 2
        dial = moment.steps / STEPS_PER_SECOND / 12 % 1
        sky = Sky(scroll, self._variety, self._drift.seconds / self._drift.period, dial)
        colour_grade = self._grade_before + (self._grade - self._grade_before) * alpha
        out = Scenery(view, sky, self._terrain.within(view), self._fireworks.at(moment))
        out.colour_grade = colour_grade.x, colour_grade.y
        self._add_objects(out, moment)
        add_machinery(out, self._run, alpha)
        self._add_aftermath(out, moment)
        self._add_actors(out, alpha)
        if self.shows_ghost and self._ghost and not self._ghost.state.player.dead_steps:
            sprites.outline(out, *player_position(self._ghost, alpha), faded(palette.ICE, 0.55))
        self._add_player(out, moment, alpha)
        return out

    def clearings(self, size: Size, alpha: float) -> list[Clearing]:
        """Where frost must leave the picture readable: the player, then the nearest dangers."""
        view, state = self.frustum(size, alpha), self._run.state
        x, y = player_position(self._run, alpha)
        places = [(a.x / TILE, a.y / TILE) for a in (*state.enemies, *state.turrets, *state.shots)]
        dangers = sorted((p for p in places if view.sees(*p)), key=lambda p: math.dist(p, (x, y)))
        circles = [((x, y), 4.0), *((place, 1.6) for place in dangers[: MAX_CLEARINGS - 1])]
        return [(*view.uv(*place), tiles / view.height) for place, tiles in circles]

    def _moment(self, alpha: float) -> Moment:
        before, now = self._run.previous, self._run.state
        return Moment(before.step + (now.step - before.step) * alpha, now.recent)

    def _add_objects(self, out: Scenery, moment: Moment) -> None:
        layout, state, view = self._run.layout, self._run.state, out.frustum
        near, turn = layout.around(state.player.x, state.player.y), math.pi * self._spin.seconds
        for belt in out.ground.conveyors:
            sprites.conveyor(out, *belt, self._belts.offset[0])
        for zone in (layout.objects[index] for index in near[Kind.COLD]):
            left, top = zone.x / TILE, zone.y / TILE
            right, bottom = left + zone.width / TILE, top + zone.height / TILE
            if view.sees(min(max(view.x, left), right), min(max(view.y, top), bottom)):
                sprites.cold_zone(out, left, top, right, bottom)
        for index in near[Kind.MOVER]:
            obj = layout.objects[index]
            step, part = divmod(moment.steps, 1)
            start, end = actors.mover_at(obj, int(step)), actors.mover_at(obj, int(step) + 1)
            middle = obj.centre[0] / TILE, obj.y / TILE + 0.2
            sprites.rail(out, *middle, obj.dx / TILE, obj.dy / TILE)
            sprites.mover(out, *_between(start, end, part), obj.width / TILE)
        for index in (*near[Kind.CHECKPOINT], *near[Kind.GOAL], *near[Kind.COIN]):
            obj = layout.objects[index]
            x, y = obj.x / TILE, (obj.y + obj.height) / TILE
            if index in state.gone or not view.sees(x, y, margin=4):
                continue
            if obj.kind is Kind.COIN:
                sprites.coin(out, x, y, turn - 0.5 * x)
            elif obj.kind is Kind.GOAL:
                sprites.goal(out, x, y, math.sin(turn), self._field.offset)
            else:
                sprites.checkpoint(out, x, y, lit=index == state.checkpoint)

    def _add_actors(self, out: Scenery, alpha: float) -> None:
        run = self._run
        before, now, objects = run.previous, run.state, run.layout.objects
        for enemy, x, y, age in _visible(before.enemies, now.enemies, alpha, out.frustum):
            obj = objects[enemy.obj]
            here, ahead = (actors.patrol(obj, run.layout.tuning, enemy.age + n) for n in (0, 1))
            sprites.enemy(out, x, y, 1 if ahead[0] > here[0] else -1, obj.flying, age * 0.11)
        for shot, x, y, _ in _visible(before.shots, now.shots, alpha, out.frustum):
            sprites.shot(out, x, y, actors.aim(objects[shot.obj]))
        for turret, x, y, age in _visible(before.turrets, now.turrets, alpha, out.frustum):
            obj = objects[turret.obj]
            charge = (age - obj.delay_steps) / obj.period_steps % 1
            sprites.turret(out, x, y, actors.aim(obj), charge)

    def _add_aftermath(self, out: Scenery, moment: Moment) -> None:
        for event, age in moment.since(EventKind.DASHING):
            if age < _AFTERIMAGE_SECONDS:
                colour = faded(palette.CYAN, 0.6 * (1 - age / _AFTERIMAGE_SECONDS) ** 2)
                sprites.outline(out, event.x / TILE, event.y / TILE, colour, stretch=0.72)
        for event, age in moment.since(*_RINGS):
            size, colour, seconds = _RINGS[event.kind]
            if age < seconds:
                sprites.ring(out, event.x / TILE, event.y / TILE, size, colour, age / seconds)
        for event, age in moment.since(EventKind.KILL):
            x, y = event.x / TILE, event.y / TILE
            flash, gone = self._flash(moment, event, age), _progress(DISSOLVE_SECONDS, age)
            if gone < 1:
                flying = bool(event.dy)
                sprites.enemy(out, x, y, -event.dx, flying, 0.0, flash=flash, dissolve=gone)
            if flash:
                sprites.slash(out, x, y, event.dx, flash)

    def _add_player(self, out: Scenery, moment: Moment, alpha: float) -> None:
        before, player = self._run.previous.player, self._run.state.player
        x, y = player_position(self._run, alpha)
        flash = dissolve = 0.0
        if player.dead_steps:
            *_, (death, age) = moment.since(EventKind.DEATH)
            flash = self._flash(moment, death, age)
            dissolve = _progress(DEATH_DISSOLVE_SECONDS, age)
        speed = before.vx + (player.vx - before.vx) * alpha
        sprites.block(
            out,
            x,
            y,
            player.facing,
            stretch=effects.stretch(moment),
            lean=0.0 if player.dash_steps else speed / 11_000,
            charged=player.can_dash or player.dash_steps > 0,
            flash=flash,
            dissolve=dissolve,
        )

    def _flash(self, moment: Moment, hit: Event, age: float) -> float:
        """The flash strength: 1 at the instant of the hit, so a hitstop keeps it on screen."""
        hits = moment.since(EventKind.KILL, EventKind.DEATH)
        too_soon = any(0 < hit.step - other.step < _STEPS_BETWEEN_FLASHES for other, _ in hits)
        return 1 - _progress(_FLASH_SECONDS, age) if self.flashes and not too_soon else 0.0


_RINGS = {  # size in tiles, colour, seconds
    EventKind.KILL: (4.2, palette.AMBER_LIGHT, 0.35),
    EventKind.COIN: (1.5, palette.AMBER, 0.3),
    EventKind.DEATH: (4.0, palette.CYAN_LIGHT, 0.35),
    EventKind.SPAWN: (2.6, palette.CYAN, 0.3),
    EventKind.WIN: (7.0, palette.AMBER_LIGHT, 0.7),
}


def player_position(run: Run, alpha: float) -> tuple[float, float]:
    """In tiles. A respawn is not interpolated, or the block would streak across the level."""
    before, now = run.previous.player, run.state.player
    if _teleported(before, now):
        before = now
    return _between((before.x, before.y), (now.x, now.y), alpha)


def _teleported(before: Player, now: Player) -> bool:
    return max(abs(now.x - before.x), abs(now.y - before.y)) > _TELEPORT


def _between(start: tuple[int, int], end: tuple[int, int], part: float) -> tuple[float, float]:
    x, y = start[0] + (end[0] - start[0]) * part, start[1] + (end[1] - start[1]) * part
    return x / TILE, y / TILE


def _visible(
    before: tuple[Actor, ...], now: tuple[Actor, ...], alpha: float, view: Frustum
) -> list[tuple[Actor, float, float, float]]:
    """Each actor on screen, with its interpolated place and age in steps."""
    earlier = {actor[:2]: actor for actor in before}
    found = []
    for actor in now:
        if view.sees(actor.x / TILE, actor.y / TILE):
            old = earlier.get(actor[:2], actor)
            start, end = old.age + old.phase / FULL_RATE, actor.age + actor.phase / FULL_RATE
            place = _between((old.x, old.y), (actor.x, actor.y), alpha)
            found.append((actor, *place, start + (end - start) * alpha))
    return found


def _progress(seconds: float, age: float) -> float:
    """From 0 to 1. It is computed from the event's age, so a rewind undoes it."""
    return Progress(seconds).advance(age)
