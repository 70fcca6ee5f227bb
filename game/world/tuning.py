"""The numbers that decide how play feels. A replay carries its own copy, so they may change.
To add one, or to change a rule, see `ADDED_IN_RULES` below.

Lengths are sub-pixels (10,000 to a tile), speeds are sub-pixels a step (800 is ten tiles a
second), and an acceleration is added once a step.
"""

from typing import NamedTuple


class Tuning(NamedTuple):
    # The block
    half_size: int = 4_000
    hurt_half_size: int = 3_000  # smaller than it looks, so that a near miss is a miss
    corner_nudge: int = 3_600  # how far it slides round a corner that it nearly cleared

    # Running
    run_speed: int = 760
    ground_acceleration: int = 80
    air_acceleration: int = 56
    momentum_drag: int = 9  # speed beyond a run fades slowly in the air
    conveyor_speed: int = 440

    # Jumping: 3.3 tiles high when held, 1.1 when tapped
    jump_speed: int = 1_570
    gravity: int = 37
    fall_gravity: int = 48
    released_gravity: int = 110
    apex_speed: int = 180  # slower than this, with the button held, gravity is halved
    fall_speed: int = 1_900
    coyote_steps: int = 12
    buffer_steps: int = 14

    # Dashing: 4.3 tiles
    dash_speed: int = 2_400
    dash_steps: int = 18
    dash_rest_steps: int = 22
    dash_grace_steps: int = 8  # a dash still kills for this long after it ends
    dash_jump_speed: int = 1_300
    kill_bounce: int = 1_150

    # Energy: a full bar buys about five real seconds of focus, or ten of rewind
    full_energy: int = 2_500
    focus_cost: int = 13
    rewind_cost: int = 2
    coin_energy: int = 300
    kill_energy: int = 750
    rewind_steps: int = 1_250
    rewind_undoes_energy: int = 1  # 0: a rewind keeps the bar, and a pickup pays only once

    # Everything else
    death_steps: int = 50
    coin_reach: int = 8_500
    enemy_half_size: int = 4_200
    enemy_speed: int = 220
    shot_half_size: int = 1_500
    shot_speed: int = 1_200
    shot_steps: int = 300

    # The cold
    mild_celsius: int = 12
    cooling_millicelsius: int = 240
    rate_per_degree: int = 30  # thousandths of full speed lost for each degree of frost
    slowest_rate: int = 200

    # Machinery
    focus_machine_rate: int = 200  # thousandths of a step that it gains in one step of focus
    lifts_catch_jumps: int = 1  # 0: a rising mover passes through a block that is also rising
    flags_keep_switches: int = 1  # 0: a respawn turns every timeless switch off
    doors_shut_behind: int = 1  # 0: a door that the block holds open is heard to shut on time


ADDED_IN_RULES: dict[int, dict[str, int]] = {
    1: {},
    2: {"focus_machine_rate": 200, "lifts_catch_jumps": 0},
    3: {"rewind_undoes_energy": 0, "flags_keep_switches": 0, "doors_shut_behind": 0},
}
"""For each version of the rules, the fields that it added to `Tuning`, each with the value that
plays as the game did before. To change a rule, switch it with a new field under a new version."""

RULES_VERSION = max(ADDED_IN_RULES)


def added_since(rules: int) -> dict[str, int]:
    """The tuning that a replay of that version lacks, with the values that it needs."""
    later = (fields for version, fields in ADDED_IN_RULES.items() if version > rules)
    return {name: value for fields in later for name, value in fields.items()}
