"""Builds the scenery by interpolating a run's last two states. Impacts alone are on play time."""

import math
from functools import partial

from pyglm import glm

from dashclock import EffectClock, Progress, UvFlow
from game.view import palette
from game.view.draw import Colour, Frustum, Phases, Scenery, Size, Space, Sprites, faded, placed
from game.view.glass import MAX_CLEARINGS, Clearing
from game.view.scene import effects, impacts, landmarks, sprites
from game.view.scene.camera import Camera
from game.view.scene.clock_face import clock_faces, hubs_in_view
from game.view.scene.effects import Moment
from game.view.scene.impacts import Impact, Impacts
from game.view.scene.level_picture import LevelPicture
from game.view.scene.looks import Looks
from game.view.scene.machinery import add_machinery
from game.view.scene.trails import add_trails
from game.world import actors, deadline
from game.world.cold import FULL_RATE
from game.world.layout import Layout
from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.run import Run
from game.world.state import Actor, Event, EventKind, Player

DISSOLVE_SECONDS = 0.55
DEATH_BEAT_SECONDS = 0.12  # A dead block stays whole for this long, and then burns.
DEATH_DISSOLVE_SECONDS = 0.24
_AFTERIMAGE_SECONDS = 0.24
DAWN_SECONDS = 2.5  # The sky brightens for this long after a deadline is beaten.
_DIAL_SECONDS = 12  # for one turn of the moon's hand, in a level with no deadline
_DIMMING = 0.6  # of the background, in a flash
_TELEPORT = TILE  # No step moves anything this far, so more than this is a respawn or its undoing.
_RINGS = {  # size in tiles, colour, seconds
    EventKind.COIN: (1.5, palette.AMBER, 0.3),
    EventKind.SPAWN: (2.6, palette.CYAN, 0.3),
    EventKind.WIN: (7.0, palette.AMBER_LIGHT, 0.7),
}
_CHIMES = {EventKind.TIME_UP: palette.EMBER, EventKind.WIN: palette.AMBER_LIGHT}


class Scene:
    """Call `stepped` after each step, `advance` after each tick, and `scenery` to draw."""

    def __init__(self, run: Run, recent_impacts: Impacts) -> None:
        self.shakes = True
        self.flashes = True
        self.shows_ghost = True
        self.pan_tiles = 0.0  # moves the camera sideways
        self.player_span = 0.0, 1.0  # the part of the picture's width that the player must be in
        self._impacts = recent_impacts
        self._picture = LevelPicture(run.layout)
        self.start(run)

    def start(self, run: Run, ghost: Run | None = None) -> None:
        self._run = run
        self._ghost = ghost
        self._camera = Camera(run.layout.level, run.state.player)
        if not self._picture.shows(run.layout):  # Building it would make each restart a slow frame.
            self._picture = LevelPicture(run.layout)
        self._looks_before = Looks()
        self._looks = Looks()
        self._drift = EffectClock(60.0)
        belt_speed = run.layout.tuning.conveyor_speed * STEPS_PER_SECOND / TILE
        self._belts = UvFlow((1, 0), belt_speed)
        self._field = UvFlow((1, 6), 0.5)
        self._kept: tuple[object, Scenery] | None = None  # the last one built, and from what

    def cut_to(self, run: Run) -> None:
        """Show another run of the same level, with no ghost. The clouds drift on."""
        self._run = run
        self._ghost = None
        self._camera.cut_to(run.state.player)

    def stepped(self, focus: bool, slow_motion: bool) -> None:
        """`slow_motion` is any that is not focus. Both may be on at once."""
        run = self._run
        if _teleported(run.previous.player, run.state.player):
            self._camera.cut_to(run.state.player)
        else:
            self._camera.follow(run.state.player)
        self._looks_before = self._looks
        self._looks = self._looks.stepped(focus, slow_motion, run.rewinding)

    def advance(self, world_dt: float) -> None:
        for effect in self._drift, self._belts, self._field:
            effect.advance(world_dt)

    def frustum(self, size: Size, alpha: float) -> Frustum:
        return self._frustum(size, alpha, self._moment(alpha), self._impacts.now())

    def player_uv(self, size: Size, alpha: float) -> tuple[float, float]:
        """Where the player is in the picture, from 0 to 1 each way."""
        return self.frustum(size, alpha).uv(*player_position(self._run, alpha))

    def scenery(self, size: Size, alpha: float) -> Scenery:
        """While nothing moves this is the same object, and the renderer keeps its picture."""
        run = self._run
        hits = self._impacts.now()
        options = self.shakes, self.flashes, self.shows_ghost, self.player_span
        look = size, alpha, self._drift.seconds, hits, options, run.previous, run.state
        if self._kept is None or self._kept[0] != look:
            self._kept = look, self._build(size, alpha, hits)
        return self._kept[1]

    def clearings(self, size: Size, alpha: float) -> list[Clearing]:
        """Where frost must leave the picture readable: the player, then the nearest dangers."""
        view = self.frustum(size, alpha)
        state = self._run.state
        x, y = player_position(self._run, alpha)
        seen = view.cull(state.enemies + state.turrets + state.shots)
        dangers = sorted([(a.x / TILE, a.y / TILE) for a in seen], key=partial(math.dist, (x, y)))
        circles = [((x, y), 4.0), *((place, 1.6) for place in dangers[: MAX_CLEARINGS - 1])]
        return [(*view.uv(*place), tiles / view.height) for place, tiles in circles]

    def _moment(self, alpha: float) -> Moment:
        before, now = self._run.previous, self._run.state
        return Moment(before.step + (now.step - before.step) * alpha, now.recent)

    def _frustum(self, size: Size, alpha: float, moment: Moment, hits: list[Impact]) -> Frustum:
        shake = effects.shake(moment) if self.shakes else glm.dvec2()
        player = player_position(self._run, alpha)
        view = self._camera.frustum(size, alpha, player)
        most, least = (player[0] + (0.5 - u) * view.width for u in self.player_span)
        x = min(max(view.x + self.pan_tiles, least), most)
        view = Frustum(x + shake.x, view.y + shake.y, view.width, view.height)
        return impacts.punched_in(view, hits) if hits and self.shakes else view

    def _build(self, size: Size, alpha: float, hits: list[Impact]) -> Scenery:
        run = self._run
        moment = self._moment(alpha)
        view = self._frustum(size, alpha, moment, hits)
        seen = Moment(moment.steps, view.cull(moment.recent, margin=5))
        stopped_for = 0.0  # seconds since the player stopped the level's clock
        if deadline.clock_stopped(run.layout.level, run.state):
            stopped_for = max(moment.steps - run.state.won_at, 0) / STEPS_PER_SECOND
        flash = max(map(self._flash, hits), default=0.0)
        looks = self._looks_before.between(self._looks, alpha)
        brightness = (1 - _DIMMING * flash) * looks.brightness
        dawn = min(stopped_for / DAWN_SECONDS, 1)
        out = Scenery(
            view,
            self._phases(moment.steps - stopped_for * STEPS_PER_SECOND),
            self._picture.sky(view, brightness, dawn),
            *self._picture.within(view, run.state),
            effects.sparks(seen, run.seed),
            clock_faces(hubs_in_view(run.layout, view), brightness, dawn),
        )
        looks.apply(out)
        if looks.slowed:
            add_trails(out, run, moment.steps, looks.slowed)
        self._add_movers(out, moment)
        add_machinery(out, run, alpha)
        self._add_aftermath(out, seen, hits)
        self._add_actors(out, alpha)
        if self.shows_ghost and self._ghost and not self._ghost.state.player.dead_steps:
            sprites.ghost(
                out, *player_position(self._ghost, alpha), self._ghost.state.player.facing
            )
        for hit in hits:
            impacts.draw(out, hit, self._flash(hit))
        self._add_player(out, moment, alpha, hits)
        return out

    def _phases(self, steps: float) -> Phases:
        level = self._run.layout.level
        state = self._run.state
        seconds = steps / STEPS_PER_SECOND
        dial = seconds / _DIAL_SECONDS % 1
        if (left := deadline.steps_left(level, state)) is not None:
            left_now = left and left + (state.won_at or state.step) - steps
            dial = 1 - left_now / level.deadline_steps
        flows = *self._belts.offset, *self._field.offset
        return Phases(self._drift.seconds / self._drift.period, seconds / 60 % 1, dial, flows)

    def _add_movers(self, out: Scenery, moment: Moment) -> None:
        layout = self._run.layout
        player = self._run.state.player
        step, part = divmod(moment.steps, 1)
        for index in layout.around(player.x, player.y)[Kind.MOVER]:
            obj = layout.objects[index]
            start = actors.mover_at(obj, int(step))
            width = obj.width / TILE
            if out.frustum.sees(start[0] / TILE, start[1] / TILE, margin=width + 1):
                end = actors.mover_at(obj, int(step) + 1)
                sprites.mover(out, *_between(start, end, part), width)

    def _add_actors(self, out: Scenery, alpha: float) -> None:
        run = self._run
        before = run.previous
        now = run.state
        objects = run.layout.objects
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

    def _add_aftermath(self, out: Scenery, moment: Moment, hits: list[Impact]) -> None:
        for event in moment.recent:
            kind = event.kind
            age = moment.age(event)
            x = event.x / TILE
            y = event.y / TILE
            if kind is EventKind.DASHING and age < _AFTERIMAGE_SECONDS:
                colour = faded(palette.CYAN, 0.6 * (1 - age / _AFTERIMAGE_SECONDS) ** 2)
                sprites.outline(out, x, y, colour, stretch=0.72)
            elif kind is EventKind.KILL and age < DISSOLVE_SECONDS:
                push, flash = self._hit_reaction(hits, event)
                gone = _progress(DISSOLVE_SECONDS, age)
                flying = event.flying
                sprites.enemy(out, x + push, y, -event.dx, flying, 0.0, flash=flash, dissolve=gone)
            elif kind in _RINGS and age < _RINGS[kind][2]:
                size, colour, seconds = _RINGS[kind]
                sprites.ring(out, x, y, size, colour, age / seconds)
            if kind in _CHIMES and self._run.layout.level.deadline_steps:
                _add_chime(out, self._run.layout, _CHIMES[kind], age)

    def _add_player(self, out: Scenery, moment: Moment, alpha: float, hits: list[Impact]) -> None:
        before = self._run.previous.player
        player = self._run.state.player
        x, y = player_position(self._run, alpha)
        death = None
        dissolve = 0.0
        if player.dead_steps:
            death, age = moment.since(EventKind.DEATH)[-1]
            dissolve = _progress(DEATH_DISSOLVE_SECONDS, max(age - DEATH_BEAT_SECONDS, 0))
        push, flash = self._hit_reaction(hits, death)
        speed = before.vx + (player.vx - before.vx) * alpha
        sprites.block(
            out,
            x + push,
            y,
            player.facing,
            stretch=effects.stretch(moment),
            lean=0.0 if player.dash_steps else speed / 11_000,
            charged=player.can_dash or player.dash_steps > 0,
            flash=flash,
            dissolve=dissolve,
        )

    def _hit_reaction(self, hits: list[Impact], event: Event | None) -> tuple[float, float]:
        """The shudder and the flash of this event's victim. With None, of the hitstop key's."""
        own = [hit for hit in hits if hit.event == event]
        if not own:
            return 0.0, 0.0
        return impacts.shudder(own[-1]) * self.shakes, max(map(self._flash, own)) ** 2

    def _flash(self, hit: Impact) -> float:
        return hit.strength if hit.may_flash and self.flashes else 0.0


def _add_chime(out: Scenery, layout: Layout, colour: Colour, age: float) -> None:
    """Rings spread from the clock that is in view when it strikes, and when it is stopped."""
    if hubs := hubs_in_view(layout, out.frustum):
        hub = hubs[0]
        for radii in 1.1, 1.7, 2.4:
            size = radii * hub.clock_radius / TILE
            sprites.ring(out, hub.x / TILE, hub.y / TILE, size, colour, min(age, 1))
        return
    rings = Sprites()
    for size in 7, 11, 16:
        sprites.ring(rings, *landmarks.MOON, size, colour, min(age, 1))
    out.shapes += placed(Space.SKY, rings.shapes)


def player_position(run: Run, alpha: float) -> tuple[float, float]:
    """In tiles. A respawn is not interpolated, or the block would streak across the level."""
    before, now = run.previous.player, run.state.player
    if _teleported(before, now):
        before = now
    return _between((before.x, before.y), (now.x, now.y), alpha)


def _teleported(before: Player, now: Player) -> bool:
    return max(abs(now.x - before.x), abs(now.y - before.y)) > _TELEPORT


def _between(start: tuple[int, int], end: tuple[int, int], part: float) -> tuple[float, float]:
    x = start[0] + (end[0] - start[0]) * part
    y = start[1] + (end[1] - start[1]) * part
    return x / TILE, y / TILE


def _visible(
    before: tuple[Actor, ...], now: tuple[Actor, ...], alpha: float, view: Frustum
) -> list[tuple[Actor, float, float, float]]:
    """Each actor on screen, with its interpolated place and age in steps."""
    found = []
    if seen := view.cull(now, margin=1.5):
        earlier = {actor[:2]: actor for actor in view.cull(before)}
        for actor in seen:
            old = earlier.get(actor[:2], actor)
            start = old.age + old.phase / FULL_RATE
            end = actor.age + actor.phase / FULL_RATE
            place = _between((old.x, old.y), (actor.x, actor.y), alpha)
            found.append((actor, *place, start + (end - start) * alpha))
    return found


def _progress(seconds: float, age: float) -> float:
    """From 0 to 1. It is computed from the event's age, so a rewind undoes it."""
    return Progress(seconds).advance(age)
