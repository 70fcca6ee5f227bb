"""A run as its commands, and playing them back to any step. It holds no frame times."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.world.level import STEPS_PER_SECOND, Level
from game.world.run import Run
from game.world.state import Button, Command, State, state_hash
from game.world.tuning import Tuning

_SNAPSHOT_STEPS = 2 * STEPS_PER_SECOND


@dataclass(frozen=True, slots=True)
class Replay:
    """It carries its own level and tuning, so that later edits to either cannot break it."""

    level: Level
    tuning: Tuning
    seed: int
    commands: bytes
    hashes: tuple[str, ...]  # of the state after each whole second of commands, then the last

    def new_run(self) -> Run:
        return Run(self.level, self.tuning, self.seed)

    def same_course(self, level: Level, tuning: Tuning) -> bool:
        """Whether it would be fair to race it in that level."""
        return (self.level, self.tuning) == (level, tuning)


class Recorder:
    """Call `add` after each step of `run`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._commands = bytearray()
        self._hashes: list[str] = []

    def add(self, command: Command) -> None:
        self._commands.append(command)
        if len(self._commands) % STEPS_PER_SECOND == 0:
            self._hashes.append(state_hash(self._run.state))

    def replay(self) -> Replay:
        run = self._run
        hashes = (*self._hashes, state_hash(run.state))
        return Replay(run.layout.level, run.layout.tuning, run.seed, bytes(self._commands), hashes)


class Diverged(Exception):
    """The rules gave another state than the one that was recorded."""

    def __init__(self, good_step: int, bad_step: int) -> None:
        super().__init__(f"the replay diverges between steps {good_step} and {bad_step}")


class _Snapshot(NamedTuple):
    position: int
    state: State
    timer_steps: int
    history: tuple[State, ...]  # only as much as the rewinds still to come will reach


class Playback:
    """A pilot that gives a replay's commands to `run`, and can seek.

    Making one plays the replay through, to check its hashes and to take the snapshots.
    """

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.run = replay.new_run()
        self.position = 0  # commands taken so far
        self._snapshots = list(self._verify())
        self.seek(0)

    def __iter__(self) -> Iterator[Command]:
        return self

    def __next__(self) -> Command:
        if self.finished:
            raise StopIteration
        self.position += 1
        return self.replay.commands[self.position - 1]

    @property
    def finished(self) -> bool:
        return self.position == len(self.replay.commands)

    def seek(self, position: int) -> None:
        position = max(0, min(position, len(self.replay.commands)))
        index = bisect_right(self._snapshots, position, key=lambda snapshot: snapshot.position)
        snapshot, run = self._snapshots[index - 1], self.run
        run.state, run.timer_steps = snapshot.state, snapshot.timer_steps
        run.history.clear()
        run.history.extend(snapshot.history)
        for command in self.replay.commands[snapshot.position : position]:
            run.step(command)
        run.rest()
        self.position = position

    def _verify(self) -> Iterator[_Snapshot]:
        run, commands, hashes = self.run, self.replay.commands, iter(self.replay.hashes)
        reach, good = _rewind_reach(commands), 0
        for position in range(len(commands) + 1):
            due = (position > 0 and position % STEPS_PER_SECOND == 0) + (position == len(commands))
            for _ in range(due):
                if next(hashes, None) != state_hash(run.state):
                    raise Diverged(good, position)
                good = position
            if position % _SNAPSHOT_STEPS == 0:
                kept = max(len(run.history) - reach[position], 0)
                yield _Snapshot(position, run.state, run.timer_steps, tuple(run.history)[kept:])
            if position < len(commands):
                run.step(commands[position])


def _rewind_reach(commands: bytes) -> Sequence[int]:
    """For each position, how far behind it the commands from there on can rewind."""
    reach = array("i", [0]) * (len(commands) + 1)
    for position in reversed(range(len(commands))):
        rewinds = commands[position] & Button.REWIND
        reach[position] = max(reach[position + 1] + (1 if rewinds else -1), 0)
    return reach
