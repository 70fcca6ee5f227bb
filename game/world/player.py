"""How the block moves in one step. It reports what happened as events."""

from game.world.actors import mover_at
from game.world.collision import blocked, flush
from game.world.integers import approach
from game.world.layout import Layout
from game.world.level import TILE, Cell, Kind, Level
from game.world.state import Button, Command, Event, EventKind, Player
from game.world.tuning import Tuning

_STEPS_BETWEEN_DASHING = 3
_CONVEYORS = {int(Cell.CONVEYOR_LEFT): -1, int(Cell.CONVEYOR_RIGHT): 1}


def step_player(
    layout: Layout, walls: Level, before: Player, command: Command, step: int, events: list[Event]
) -> Player:
    """`walls` is what it collides with: the level and its shut doors."""
    tuning = layout.tuning
    player = before.copy()
    steer = bool(command & Button.RIGHT) - bool(command & Button.LEFT)

    def report(what: EventKind, dx: int = 0, dy: int = 0) -> None:
        events.append(Event(what, step, player.x, player.y, dx, dy))

    _count_down(player, tuning, command)
    if steer and not player.dash_steps:
        player.facing = steer

    if player.dash_buffer_steps and player.can_dash and not player.dash_rest_steps:
        _start_dash(player, tuning)
        report(EventKind.DASH, player.facing)
    if player.jump_buffer_steps and player.coyote_steps:
        _jump(player, tuning)
        report(EventKind.JUMP, dy=-1)

    if player.dash_steps:
        if player.dash_steps % _STEPS_BETWEEN_DASHING == 0:
            report(EventKind.DASHING, player.facing)
    else:
        _run(player, tuning, steer)
        _fall(player, tuning, holding_jump=bool(command & Button.JUMP))

    impact = player.vy
    _move(layout, walls, player, step)
    if player.grounded and not before.grounded:
        report(EventKind.LAND, dy=impact)
    if player.dash_steps == 1:
        _end_dash(player, tuning)
    return player


def _count_down(player: Player, tuning: Tuning, command: Command) -> None:
    """Coyote time lets a jump work just after a ledge; a buffer keeps an early press."""
    player.coyote_steps -= player.coyote_steps > 0
    player.jump_buffer_steps -= player.jump_buffer_steps > 0
    player.dash_buffer_steps -= player.dash_buffer_steps > 0
    player.dash_steps -= player.dash_steps > 0
    player.dash_rest_steps -= player.dash_rest_steps > 0
    player.lethal_steps -= player.lethal_steps > 0
    if command & Button.JUMP_PRESSED:
        player.jump_buffer_steps = tuning.buffer_steps
    if command & Button.DASH_PRESSED:
        player.dash_buffer_steps = tuning.buffer_steps
    if player.grounded:
        player.coyote_steps = tuning.coyote_steps
        player.can_dash = True


def _start_dash(player: Player, tuning: Tuning) -> None:
    player.dash_steps = tuning.dash_steps
    player.dash_rest_steps = tuning.dash_steps + tuning.dash_rest_steps
    player.lethal_steps = tuning.dash_steps + tuning.dash_grace_steps
    player.dash_buffer_steps = 0
    player.can_dash = False
    player.dash_killed = False
    player.jumping = False
    player.vx = player.facing * tuning.dash_speed
    player.vy = 0


def _end_dash(player: Player, tuning: Tuning) -> None:
    player.vx = max(-tuning.run_speed, min(player.vx, tuning.run_speed))
    if player.dash_killed:
        _bounce(player, tuning)


def reward_kill(player: Player, tuning: Tuning) -> None:
    """A kill gives the dash back, and lifts a block in the air, so that kills can be chained."""
    player.can_dash = True
    player.dash_killed = True
    player.dash_rest_steps = player.dash_steps
    if player.dash_steps <= 1:
        _bounce(player, tuning)


def _bounce(player: Player, tuning: Tuning) -> None:
    if not player.grounded:
        player.vy = min(player.vy, -tuning.kill_bounce)


def _jump(player: Player, tuning: Tuning) -> None:
    if player.dash_steps:  # A jump out of a dash keeps some of its speed.
        player.vx = player.facing * tuning.dash_jump_speed
        player.dash_steps = 0
        player.lethal_steps = tuning.dash_grace_steps
    player.vy = -tuning.jump_speed
    player.jumping = True
    player.jump_buffer_steps = 0
    player.coyote_steps = 0


def _run(player: Player, tuning: Tuning, steer: int) -> None:
    if player.grounded:
        change = tuning.ground_acceleration
    elif player.vx * steer > tuning.run_speed:
        change = tuning.momentum_drag
    else:
        change = tuning.air_acceleration
    player.vx = approach(player.vx, steer * tuning.run_speed, change)


def _fall(player: Player, tuning: Tuning, holding_jump: bool) -> None:
    if holding_jump and abs(player.vy) < tuning.apex_speed:
        gravity = tuning.gravity // 2
    elif player.vy >= 0:
        gravity = tuning.fall_gravity
        player.jumping = False
    elif player.jumping and not holding_jump:
        gravity = tuning.released_gravity
    else:
        gravity = tuning.gravity
    player.vy = min(player.vy + gravity, tuning.fall_speed)


def _move(layout: Layout, walls: Level, player: Player, step: int) -> None:
    carry_x, carry_y = _carried(layout, player, step)
    feet_before = player.y + layout.tuning.half_size
    _move_across(walls, layout.tuning, player, player.vx + carry_x)
    player.grounded = False
    player.riding = -1
    _move_down(walls, layout.tuning, player, player.vy + carry_y)
    if player.vy >= 0 or layout.tuning.lifts_catch_jumps:
        _land_on_movers(layout, walls, player, feet_before, step)


def _carried(layout: Layout, player: Player, step: int) -> tuple[int, int]:
    """How far the platform or the conveyor underfoot moves the block in this step."""
    if player.riding >= 0:
        mover = layout.objects[player.riding]
        x, y = mover_at(mover, step)
        old_x, old_y = mover_at(mover, step - 1)
        most = TILE // 2  # A map may ask for any speed; a wall must still stop the block.
        return max(-most, min(x - old_x, most)), max(-most, min(y - old_y, most))
    if player.grounded:
        half = layout.tuning.half_size
        row = player.y // TILE + 1
        left = _CONVEYORS.get(layout.level.cell((player.x - half) // TILE, row), 0)
        right = _CONVEYORS.get(layout.level.cell((player.x + half - 1) // TILE, row), 0)
        return max(-1, min(left + right, 1)) * layout.tuning.conveyor_speed, 0
    return 0, 0


def _move_across(level: Level, tuning: Tuning, player: Player, move: int) -> None:
    x = player.x + move
    half = tuning.half_size
    if not move or not blocked(level, x, player.y, half):
        player.x = x
    elif player.dash_steps and (nudge := _way_round(level, tuning, x, player.y, across=False)):
        player.x, player.y = x, player.y + nudge
    else:
        player.x = flush(player.x, move, half)
        player.vx = 0


def _move_down(level: Level, tuning: Tuning, player: Player, move: int) -> None:
    y = player.y + move
    half = tuning.half_size
    if not blocked(level, player.x, y, half):
        player.y = y
        player.grounded = player.vy >= 0 and blocked(level, player.x, y + 1, half)
    elif player.vy < 0 and (nudge := _way_round(level, tuning, player.x, y, across=True)):
        player.x, player.y = player.x + nudge, y
    elif move:
        player.y = flush(player.y, move, half)
        player.vy = 0
        player.grounded = move > 0


def _way_round(level: Level, tuning: Tuning, x: int, y: int, across: bool) -> int:
    """Corner correction: the small sideways shift that frees a blocked box, or 0 if none does."""
    half = tuning.half_size
    centre = x if across else y
    for nudge in -((centre + half) % TILE), -(centre - half) % TILE:
        if abs(nudge) <= tuning.corner_nudge:
            place = (x + nudge, y) if across else (x, y + nudge)
            if not blocked(level, *place, half):
                return nudge
    return 0


def _land_on_movers(
    layout: Layout, walls: Level, player: Player, feet_before: int, step: int
) -> None:
    """Movers are solid only from above, so they can never crush."""
    half = layout.tuning.half_size
    for index in layout.at(player.x, player.y)[Kind.MOVER]:
        mover = layout.objects[index]
        left, top = mover_at(mover, step)
        if (
            left - half < player.x < left + mover.width + half
            and feet_before <= mover_at(mover, step - 1)[1]
            and player.y + half >= top
            and not blocked(walls, player.x, top - half, half)
        ):
            player.y = top - half
            player.vy = 0
            player.grounded = True
            player.riding = index
