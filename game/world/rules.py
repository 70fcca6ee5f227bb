"""One step forwards, as a pure function: `(state, command) -> state, events`."""

from bisect import bisect_left
from dataclasses import replace
from operator import attrgetter

from game.world import machinery
from game.world.actors import Actors, step_enemies, step_turrets
from game.world.cold import celsius_at
from game.world.collision import blocked, on_spikes
from game.world.deadline import clock_stopped, steps_left
from game.world.hub import touched_hub
from game.world.integers import approach
from game.world.layout import Layout
from game.world.level import STEPS_PER_SECOND, TILE, Kind, LevelObject
from game.world.player import reward_kill, step_player
from game.world.state import Actor, Button, Command, Event, EventKind, Player, State

RECENT_STEPS = STEPS_PER_SECOND
"""How long an event stays in the state, and so how long its effects can last."""


def first_state(layout: Layout) -> State:
    tuning = layout.tuning
    spawn = layout.all[Kind.SPAWN][0]
    state = State(0, _spawned(layout, spawn), tuning.full_energy, tuning.mild_celsius * 1000, spawn)
    enemies, turrets, shots = _step_actors(layout, state, 0, [])
    return state._replace(enemies=enemies, turrets=turrets, shots=shots)


def step(layout: Layout, before: State, command: Command) -> tuple[State, list[Event]]:
    events: list[Event] = []
    tuning = layout.tuning
    now = before.step + 1
    player = before.player
    walls = layout.level
    focused = bool(command & Button.FOCUS) and can_focus(before)
    if layout.has_machinery and not clock_stopped(layout.level, before):
        before = machinery.step_machinery(layout, before, focused, events)
        walls = machinery.walls(layout, before)
    celsius = celsius_at(layout, player.x, player.y)
    if layout.hubs and before.won_at:  # The great clock has stopped, and shots hang in the air.
        enemies = before.enemies
        turrets = before.turrets
        shots = before.shots
    else:
        enemies, turrets, shots = _step_actors(layout, before, now, events)
    playing = not player.dead_steps and not before.won_at
    spent = min(tuning.focus_cost, before.energy) if focused else 0
    state = before._replace(
        step=now,
        player=step_player(layout, walls, player, command, now, events) if playing else player,
        energy=before.energy - spent,
        focus_spent=spent if tuning.rewind_undoes_energy else 0,
        millicelsius=approach(before.millicelsius, celsius * 1000, tuning.cooling_millicelsius),
        enemies=enemies,
        turrets=turrets,
        shots=shots,
    )
    if layout.has_machinery and tuning.doors_shut_behind:
        machinery.shut_doors_behind(layout, player, state, events)
    time_up = steps_left(layout.level, state) == 0
    if time_up and steps_left(layout.level, before):
        events.append(Event(EventKind.TIME_UP, now, player.x, player.y))
    if player.dead_steps:
        state = _await_respawn(layout, state, events)
    elif playing:
        if not time_up:
            state = _meet_objects(layout, _meet_enemies(layout, state, events), events)
        if not state.won_at and (time_up or _in_danger(layout, state)):
            player = state.player
            player.dead_steps = tuning.death_steps
            events.append(Event(EventKind.DEATH, now, player.x, player.y, player.facing))
    return _remember(state, events), events


def after_rewind(layout: Layout, state: State) -> tuple[State, list[Event]]:
    """What follows from a step backwards into `state`: nothing, unless it is in an open hub."""
    events: list[Event] = []
    if hub := touched_hub(layout, state):
        state = _remember(_win(state, hub.x, hub.y, events), events)
    return state, events


def can_focus(state: State) -> bool:
    return state.energy > 0 and not state.player.dead_steps and not state.won_at


def _spawned(layout: Layout, index: int) -> Player:
    flag = layout.objects[index]
    half = layout.tuning.half_size
    x, y = flag.x, flag.y + flag.height - half
    if blocked(layout.level, x, y, half):  # Placed close to a wall: stand clear of it.
        x = x // TILE * TILE + TILE // 2
        y = (y + half - 1) // TILE * TILE + TILE - half
    return Player(x, y, grounded=blocked(layout.level, x, y + 1, half))


def _step_actors(
    layout: Layout, state: State, now: int, events: list[Event]
) -> tuple[Actors, Actors, Actors]:
    around = layout.around(state.player.x, state.player.y)
    alive = [index for index in around[Kind.ENEMY] if index not in state.gone]
    enemies = step_enemies(layout, state.enemies, alive, now)
    return enemies, *step_turrets(layout, state.shots, around[Kind.TURRET], now, events)


def _await_respawn(layout: Layout, state: State, events: list[Event]) -> State:
    if state.player.dead_steps > 1:
        player = state.player.copy()
        player.dead_steps -= 1
        return state._replace(player=player)
    player = _spawned(layout, state.checkpoint)
    events.append(Event(EventKind.SPAWN, state.step, player.x, player.y))
    if steps_left(layout.level, state) == 0:
        whole = layout.level.deadline_steps
        retry = layout.objects[state.checkpoint].retry_steps or whole
        state = state._replace(extra_steps=state.step + retry - whole)
    state = state._replace(timeless=machinery.timeless_after_respawn(state))
    # A route may need a flyer to bounce off, or energy, so a retry gets both back.
    flyers = {index for index in state.gone | state.paid if _is_flyer(layout.objects[index])}
    gone = state.gone - flyers
    paid = state.paid - flyers
    return state._replace(player=player, energy=layout.tuning.full_energy, gone=gone, paid=paid)


def _is_flyer(obj: LevelObject) -> bool:
    return obj.kind is Kind.ENEMY and obj.flying


def _touches(player: Player, other: Actor | LevelObject, reach: int) -> bool:
    return abs(player.x - other.x) < reach and abs(player.y - other.y) < reach


def _take(layout: Layout, state: State, index: int, energy: int) -> State:
    """Under rules 1 and 2, what a rewind has brought back is still `paid`, and gives nothing."""
    if index not in state.paid:
        energy = min(state.energy + energy, layout.tuning.full_energy)
        state = state._replace(energy=energy, paid=state.paid | {index})
    return state._replace(gone=state.gone | {index})


def _meet_enemies(layout: Layout, state: State, events: list[Event]) -> State:
    tuning = layout.tuning
    player = state.player
    if not player.lethal_steps:
        killed = layout.returning & state.gone
        return _bring_back(layout, state, killed, events) if killed and player.grounded else state
    for enemy in state.enemies:
        if _touches(player, enemy, tuning.half_size + tuning.enemy_half_size):
            reward_kill(player, tuning)
            state = _take(layout, state, enemy.obj, tuning.kill_energy)
            state = state._replace(enemies=tuple(e for e in state.enemies if e is not enemy))
            kill = Event(EventKind.KILL, state.step, enemy.x, enemy.y, player.facing)
            events.append(kill._replace(flying=layout.objects[enemy.obj].flying))
            if state.gone.issuperset(layout.all[Kind.ENEMY]):
                events.append(Event(EventKind.CLEARED, state.step, enemy.x, enemy.y))
    return state


def _bring_back(layout: Layout, state: State, killed: frozenset[int], events: list[Event]) -> State:
    """Each returns once the last kill has faded, and the player is well clear of its patrol."""
    if any(event.kind is EventKind.KILL for event in state.recent):
        return state
    for index in sorted(killed):
        enemy = layout.objects[index]
        if not machinery.overlaps(state.player, 2 * TILE, enemy):
            state = state._replace(gone=state.gone - {index}, paid=state.paid - {index})
            events.append(Event(EventKind.RETURN, state.step, *enemy.centre))
    return state


def _meet_objects(layout: Layout, state: State, events: list[Event]) -> State:
    tuning = layout.tuning
    player = state.player
    near = layout.at(player.x, player.y)
    for index in near[Kind.COIN]:
        coin = layout.objects[index]
        if index not in state.gone and _touches(player, coin, tuning.coin_reach):
            state = _take(layout, state, index, tuning.coin_energy)
            events.append(Event(EventKind.COIN, state.step, coin.x, coin.y))
    if layout.has_machinery:
        state = machinery.meet_machinery(layout, state, events)
    passed = []
    for index in near[Kind.CHECKPOINT]:
        flag = layout.objects[index]
        if _passes(layout, player, flag) and flag.order >= layout.objects[state.checkpoint].order:
            passed.append(index)
    if passed and tuning.flags_keep_switches:
        state = state._replace(kept_switches=frozenset(index for index, _ in state.timeless.on))
    if passed and state.checkpoint not in passed:
        state = state._replace(checkpoint=passed[0])
        flag = layout.objects[passed[0]]
        events.append(Event(EventKind.CHECKPOINT, state.step, flag.x, flag.y + flag.height))
    if hub := touched_hub(layout, state):
        return _win(state, hub.x, hub.y, events)
    for index in near[Kind.GOAL]:
        gate = layout.objects[index]
        if not gate.clock_radius and _passes(layout, player, gate):
            return _win(state, player.x, player.y, events)
    return state


def _win(state: State, x: int, y: int, events: list[Event]) -> State:
    """The block comes to rest at that place."""
    events.append(Event(EventKind.WIN, state.step, x, y))
    player = replace(state.player, x=x, y=y, vx=0, vy=0, dash_steps=0)
    return state._replace(player=player, won_at=state.step)


def _passes(layout: Layout, player: Player, flag: LevelObject) -> bool:
    """Whether the block crosses a flag's line, with no ceiling between them."""
    foot = flag.y + flag.height
    if abs(player.x - flag.x) >= layout.tuning.half_size or not flag.y <= player.y <= foot:
        return False
    return not any(blocked(layout.level, flag.x, y, 1) for y in range(player.y, foot, TILE))


def _in_danger(layout: Layout, state: State) -> bool:
    tuning = layout.tuning
    player = state.player
    hurt = tuning.hurt_half_size
    for dangers, half in (
        (state.enemies, tuning.enemy_half_size),
        (state.shots, tuning.shot_half_size),
    ):
        left, right = player.x - hurt - half, player.x + hurt + half
        for danger in dangers:
            if left < danger.x < right and abs(danger.y - player.y) < hurt + half:
                return True
    if layout.has_machinery and machinery.on_blade(layout, state):
        return True
    fell = player.y > (layout.level.height + 1) * TILE
    return fell or on_spikes(layout.level, player.x, player.y, hurt)


_SCORED = {
    EventKind.JUMP: "jumps",
    EventKind.KILL: "kills",
    EventKind.DEATH: "deaths",
    EventKind.COIN: "coins",
}


def _remember(state: State, events: list[Event]) -> State:
    oldest = state.step - RECENT_STEPS
    if not events and not (state.recent and state.recent[0].step < oldest):
        return state
    score = state.score
    for event in events:
        if name := _SCORED.get(event.kind):
            score = score._replace(**{name: getattr(score, name) + 1})
    expired = bisect_left(state.recent, oldest, key=attrgetter("step"))
    return state._replace(recent=(*state.recent[expired:], *events), score=score)
