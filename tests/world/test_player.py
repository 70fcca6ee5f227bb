"""Each move and each kindness, with its value."""

import pytest

from game.world.level import STEPS_PER_SECOND, TILE, Kind
from game.world.run import Run
from game.world.state import EventKind
from tests.world.maps import DASH, HOLD, JUMP, LEFT, RIGHT, box, flat, hold, level, until

FIELD = flat("S" + "." * 60)
LEDGE = level("S......... ###......." + " .........." * 30)


def kinds(events):
    return [event.kind for event in events]


def placed(level, x, y, **fields):
    run = Run(level)
    player = run.state.player
    player.x, player.y = round(x * TILE), round(y * TILE)
    for name, value in fields.items():
        setattr(player, name, value)
    return run


def test_it_reaches_nine_and_a_half_tiles_a_second_in_80_ms_and_stops_as_quickly():
    run = Run(FIELD)
    assert until(run, RIGHT, lambda state: state.player.vx == 760) == 10
    start = run.state.player.x
    hold(run, RIGHT, STEPS_PER_SECOND)
    assert run.state.player.x - start == 9.5 * TILE
    assert until(run, 0, lambda state: state.player.vx == 0) == 10


def test_left_and_right_together_cancel():
    run = Run(FIELD)
    hold(run, LEFT | RIGHT, 20)
    assert run.state.player.x == TILE // 2


def jump_height(held_steps):
    run, heights = Run(FIELD), []
    ground = run.state.player.y
    for n in range(120):
        run.step(JUMP if n == 0 else HOLD * (n < held_steps))
        heights.append((ground - run.state.player.y) / TILE)
    assert heights[-1] == 0
    return max(heights)


def test_a_jump_is_higher_the_longer_it_is_held():
    heights = [jump_height(steps) for steps in (1, 10, 20, 30, 120)]
    assert heights == sorted(set(heights))
    assert (heights[0], heights[-1]) == pytest.approx((1.1, 3.3), abs=0.05)


def test_holding_jump_does_not_jump_again():
    assert kinds(hold(Run(FIELD), JUMP, 300)) == [EventKind.JUMP, EventKind.LAND]


@pytest.mark.parametrize(("late_steps", "jumps"), [(1, 1), (11, 1), (12, 0)])
def test_a_jump_works_for_eleven_steps_after_a_ledge(late_steps, jumps):
    run = Run(LEDGE)
    until(run, RIGHT, lambda state: not state.player.grounded)
    for _ in range(late_steps - 1):
        run.step(RIGHT)
    hold(run, JUMP, 20)
    assert run.state.score.jumps == jumps


def test_there_is_no_second_jump_in_the_air():
    run = Run(FIELD)
    hold(run, JUMP, 3)
    hold(run, JUMP, 30)
    assert run.state.score.jumps == 1


@pytest.mark.parametrize(("early_steps", "jumps"), [(1, 1), (13, 1), (14, 0)])
def test_a_press_up_to_thirteen_steps_before_landing_jumps(early_steps, jumps):
    fall_steps = until(placed(FIELD, 5, -4, grounded=False), 0, lambda s: s.player.grounded)
    run = placed(FIELD, 5, -4, grounded=False)
    hold(run, 0, fall_steps - early_steps)
    hold(run, JUMP & ~HOLD, 40)
    assert run.state.score.jumps == jumps


def test_a_dash_is_4_3_level_tiles_in_144_ms():
    run = placed(FIELD, 5, -9, grounded=False)
    hold(run, DASH, 18)
    player = run.state.player
    assert (player.x / TILE, player.y / TILE, player.vx) == (9.32, -9, 760)


def test_one_dash_in_the_air_and_landing_gives_it_back():
    run = placed(FIELD, 5, -20, grounded=False)
    events = hold(run, DASH, 45) + hold(run, DASH, 20)
    assert kinds(events).count(EventKind.DASH) == 1
    until(run, 0, lambda state: state.player.grounded)
    assert EventKind.DASH in kinds(run.step(DASH))


def test_a_dash_pressed_during_the_rest_waits_for_its_end():
    run = Run(FIELD)
    events = hold(run, DASH, 30) + hold(run, DASH, 30)
    assert [event.step for event in events if event.kind is EventKind.DASH] == [1, 41]


def test_a_jump_out_of_a_dash_goes_further():
    plain, long = Run(FIELD), Run(FIELD)
    hold(plain, RIGHT, 20)
    hold(long, RIGHT | DASH, 5)
    lengths = []
    for run in plain, long:
        start = run.state.player.x
        run.step(RIGHT | JUMP)
        until(run, RIGHT | HOLD, lambda state: state.player.grounded)
        lengths.append((run.state.player.x - start) / TILE)
    assert 6 < lengths[0] < 7 < lengths[1]


def test_a_kill_in_the_air_gives_the_dash_back_and_a_bounce():
    run = placed(level("...F...... .......... S......... ##########"), 1, 0.5, grounded=False)
    assert EventKind.KILL in kinds(hold(run, DASH, 18))
    assert (run.state.player.can_dash, run.state.player.vy) == (True, -1_150)


@pytest.mark.parametrize(
    ("x", "slides_to"), [(1.95, 1.6), (1.96, 1.6), (1.97, None), (3.04, 3.4), (3.03, None)]
)
def test_a_head_that_clips_a_corner_by_a_third_of_a_tile_slides_round(x, slides_to):
    run = placed(level("..#... ...... S..... ######"), x, 2.6)
    hold(run, JUMP, 25)
    player = run.state.player
    assert (player.x / TILE, player.y < TILE) == (slides_to or x, bool(slides_to))


@pytest.mark.parametrize(("y", "passes"), [(0.96, True), (0.97, False)])
def test_a_dash_that_clips_a_ledge_by_a_third_of_a_tile_goes_over(y, passes):
    run = placed(level("........ S..#.... ########"), 1.5, y, grounded=False)
    hold(run, DASH, 17)
    assert (run.state.player.x > 4 * TILE) == passes


@pytest.mark.parametrize(("belt", "tiles"), [(">", 5.5), ("<", -5.5)])
def test_a_conveyor_carries_five_and_a_half_tiles_a_second(belt, tiles):
    run = Run(level(f"........S........ {belt * 17}"))
    hold(run, 0, STEPS_PER_SECOND)
    assert run.state.player.x / TILE == 8.5 + tiles


@pytest.mark.parametrize(("dx", "dy"), [(6, 0), (0, -6), (0, 6), (5, 5)])
def test_a_mover_carries_the_block_there_and_back_without_slipping(dx, dy):
    mover = box(Kind.MOVER, 2, 1, 3, 0.4, dx=dx * TILE, dy=dy * TILE)
    run = placed(
        level("S" + "." * 19 + f" {'.' * 20}" * 12, mover), 3.5, 0.6, riding=1, grounded=True
    )
    for steps, end in (125, (3.5 + dx, 0.6 + dy)), (125, (3.5, 0.6)):
        assert hold(run, 0, steps) == [], "it never lands, because it never leaves"
        player = run.state.player
        assert (player.x / TILE, player.y / TILE, player.grounded) == (*end, True)


def test_a_mover_is_jumped_through_from_below_and_landed_on():
    run = Run(flat(".S.", box(Kind.MOVER, 0, -1, 3, 0.4)))
    hold(run, JUMP, 120)
    assert (run.state.player.y / TILE, run.state.player.grounded) == (-1.4, True)
