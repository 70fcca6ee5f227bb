"""Small levels drawn in text, and seeded random play, for the tests of the world."""

from dataclasses import replace
from random import Random

from game.world.level import TILE, Cell, Kind, Level, LevelObject
from game.world.run import Run
from game.world.state import Button

LEFT, RIGHT, FOCUS, REWIND = Button.LEFT, Button.RIGHT, Button.FOCUS, Button.REWIND
HOLD, JUMP, DASH = Button.JUMP, Button.JUMP | Button.JUMP_PRESSED, Button.DASH_PRESSED

_CELLS = {"#": Cell.SOLID, "^": Cell.SPIKES, "<": Cell.CONVEYOR_LEFT, ">": Cell.CONVEYOR_RIGHT}
_KINDS = {
    "S": Kind.SPAWN,
    "G": Kind.GOAL,
    "o": Kind.COIN,
    "E": Kind.ENEMY,
    "F": Kind.ENEMY,  # a flyer that stays where it is
    "T": Kind.TURRET,
    "C": Kind.CHECKPOINT,
}


def box(kind, x, y, width=1, height=1, **fields):
    return LevelObject(kind, *(round(tiles * TILE) for tiles in (x, y, width, height)), **fields)


def level(picture, *extra):
    rows = picture.split()
    objects = [
        box(_KINDS[letter], x, y, flying=letter == "F")
        for y, row in enumerate(rows)
        for x, letter in enumerate(row)
        if letter in _KINDS
    ]
    cells = bytes(_CELLS.get(letter, Cell.EMPTY) for row in rows for letter in row)
    assert len({len(row) for row in rows}) == 1
    return Level("sketch", "Sketch", len(rows[0]), len(rows), cells, (*objects, *extra))


def flat(row, *extra):
    """One row, with ground under it and the open sky above."""
    return level(f"{row} {'#' * len(row)}", *extra)


ARENA = level(
    """
    ........................
    ..o.....###......o......
    .......F..........###...
    ...###.......o........T.
    .o.......#.......F......
    ..S..o...#..C..E....^^..
    ####>>>#####<<<######.##
    """,
    box(Kind.MOVER, 11, 2, 3, 0.4, dx=3 * TILE, dy=2 * TILE, period_steps=300),
    box(Kind.COLD, 14, 0, 7, 7),
)
"""A little of everything but machinery, and no goal."""

WORKS = replace(
    ARENA,
    deadline_steps=900,
    objects=(
        *ARENA.objects,
        box(Kind.SWITCH, 3, 5, link="a", open_steps=60),
        box(Kind.SWITCH, 1, 5, link="b", open_steps=200, timeless=True),
        box(Kind.DOOR, 6, 4, 1, 2, link="a"),
        box(Kind.DOOR, 7, 3, 2, 1, link="b"),
        box(Kind.BLADE, 7, 0, 2, 1, dy=2 * TILE, period_steps=90),
        box(Kind.BLADE, 4, 1, dx=2 * TILE, timeless=True),
        box(Kind.CHARGER, 8, 5),
    ),
)
"""The arena with every kind of machinery, and a deadline."""


def hold(run, command, steps=1):
    """Take steps, with any press in the first only. Returns all their events."""
    events = list(run.step(command))
    for _ in range(steps - 1):
        events += run.step(command & ~(Button.JUMP_PRESSED | DASH))
    return events


def until(run, command, done, most=2_000):
    """How many steps it takes before `done(state)`."""
    for count in range(1, most):
        run.step(command)
        if done(run.state):
            return count
    raise AssertionError("it never happened")


def played(level, commands):
    run = Run(level)
    for command in commands:
        run.step(command)
    return run


def random_commands(seed, steps, rewinds=True):
    """Busier than any hand: a change about every 100 ms."""
    chance, held = Random(seed), 0
    buttons = [LEFT, RIGHT, RIGHT, HOLD, HOLD, FOCUS, DASH, DASH]
    for _ in range(steps):
        pressed = 0
        if chance.random() < (0.04 if held & REWIND else 0.003 * rewinds):
            held ^= REWIND
        elif chance.random() < 0.08:
            button = chance.choice(buttons)
            held ^= button & ~DASH
            pressed = button & DASH | Button.JUMP_PRESSED * (button == held & HOLD)
        yield held | pressed
