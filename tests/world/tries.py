"""A level's script, played through the director and the clock with no picture, whole or in part."""

from functools import cache
from typing import NamedTuple

from dashclock import FakeTime
from game.actions import Press, Release
from game.levels.loading import find_level, load_level
from game.play.director import Director, game_clock
from game.resources import ASSETS
from game.scripting.scripts import load_script
from game.world.level import Kind
from game.world.machinery import overlaps
from game.world.run import Run
from game.world.state import EventKind, State

_FRAME_NS = 100_000_000


class Mark(NamedTuple):
    """The instant at which the script starts, reaches a checkpoint, or wins."""

    at_ns: int
    position: int  # commands taken so far
    state: State
    held: frozenset
    gated: bool  # a switch or a charger was passed since the mark before


@cache
def level_of(name):
    return load_level(find_level(name))


@cache
def inputs_of(name):
    lines = load_script(ASSETS / "scripts" / f"{name}.txt")
    return [line for line in lines if isinstance(line.what, Press | Release)]


def play(run, inputs, end_ns, start, on_step):
    now = FakeTime()
    clock = game_clock(now)
    director = Director(clock, run)

    def step():
        on_step(director, director.step())

    director.held.update(start.held if start else ())
    director.release()  # so that focus, if it is held, takes effect
    clock.tick(step)
    for at_ns, what in [*inputs, (end_ns, None)]:
        while now.ns < (due_ns := min(at_ns, end_ns) - (start.at_ns if start else 0)):
            now.ns = min(now.ns + _FRAME_NS, due_ns)
            clock.tick(step)
        if what and at_ns < end_ns:
            (director.press if isinstance(what, Press) else director.release)(what.action)
    return director


@cache
def _played(name):
    run, inputs = Run(level_of(name)), inputs_of(name)
    marks = {run.state.checkpoint: Mark(0, 0, run.state, frozenset(), False)}
    sources = [obj for obj in run.layout.objects if obj.kind in (Kind.SWITCH, Kind.CHARGER)]
    gated = False

    def note(director, events):
        nonlocal gated
        gated |= any(overlaps(run.state.player, run.layout.tuning.coin_reach, o) for o in sources)
        if any(event.kind in (EventKind.CHECKPOINT, EventKind.WIN) for event in events):
            at_ns, held = round(director.clock.real_time * 1e9), frozenset(director.held)
            mark = Mark(at_ns, director.clock.steps, run.state, held, gated)
            marks.setdefault("goal" if run.state.won_at else run.state.checkpoint, mark)
            gated = False

    director = play(run, inputs, inputs[-1].at_ns + 10**9, None, note)
    return list(marks.values()), director.attempt.recorder.replay().commands


def marks_of(name):
    return _played(name)[0]


def commands_of(name):
    return _played(name)[1]


def shaken(inputs, chance, most_ns):
    """Each input moved by itself, but never ahead of the one before it on the same key."""
    latest, moved = {}, []
    for at_ns, what in inputs:
        at_ns = max(at_ns + chance.randint(-most_ns, most_ns), latest.get(what.action, 0))
        latest[what.action] = at_ns
        moved.append((at_ns, what))
    return sorted(moved, key=lambda line: line[0])


def gets_through(run, inputs, start, end, chance, most_ms=30):
    """Whether a shaken try gets from one mark to the next without a death."""
    run.restore(start.state, 0, ())
    reached = []

    def note(director, events):
        state = run.state
        there = state.won_at if end.state.won_at else state.checkpoint == end.state.checkpoint
        if there and state.score.deaths == start.state.score.deaths:
            reached.append(state.step)

    later = [line for line in inputs if line.at_ns >= start.at_ns]
    play(run, shaken(later, chance, most_ms * 10**6), end.at_ns + 400_000_000, start, note)
    return bool(reached)
