"""A run as its commands, and playing them back to any step. It holds no frame times.

Loading plays the whole replay once, to check its hashes and to take a snapshot every two seconds.
A seek starts from the snapshot before it, so it costs at most 250 steps.
"""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from game.world.level import STEPS_PER_SECOND, Level
from game.world.run import Run
from game.world.state import Button, Command, State, state_hash
from game.world.tuning import Tuning

MOST_STEPS = 2 * 3600 * STEPS_PER_SECOND
"""A recording ends after two hours, so a game left running does not grow for ever."""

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


class Recorder:
    """Call `add` after each step of `run`."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._commands = bytearray()
        self._last = run.state
        self._hashes: list[str] = []
        self.missed_steps = 0  # taken after the recording reached `MOST_STEPS`

    def add(self, command: Command) -> None:
        if len(self._commands) == MOST_STEPS:
            self.missed_steps += 1
            return
        self._commands.append(command)
        self._last = self._run.state
        if len(self._commands) % STEPS_PER_SECOND == 0:
            self._hashes.append(state_hash(self._last))

    def replay(self) -> Replay:
        layout = self._run.layout
        hashes = (*self._hashes, state_hash(self._last))
        return Replay(layout.level, layout.tuning, self._run.seed, bytes(self._commands), hashes)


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
    """An iterator over a replay's commands, for stepping `run`. It can seek.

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
        snapshot = self._snapshots[index - 1]
        run = self.run
        run.restore(snapshot.state, snapshot.timer_steps, snapshot.history)
        for command in self.replay.commands[snapshot.position : position]:
            run.step(command)
        run.rest()
        self.position = position

    def _verify(self) -> Iterator[_Snapshot]:
        run = self.run
        commands = self.replay.commands
        hashes = self.replay.hashes
        reach = _rewind_reach(commands)
        for second, start in enumerate(range(0, len(commands) + 1, STEPS_PER_SECOND)):
            if start % _SNAPSHOT_STEPS == 0:
                needless = max(len(run.history) - reach[start], 0)
                yield _Snapshot(start, run.state, run.timer_steps, tuple(run.history)[needless:])
            chunk = commands[start : start + STEPS_PER_SECOND]
            for command in chunk:
                run.step(command)
            if state_hash(run.state) != hashes[second]:
                raise Diverged(start, start + len(chunk))


def _rewind_reach(commands: bytes) -> Sequence[int]:
    """For each position, how far behind it the commands from there on can rewind."""
    reach = array("i", [0]) * (len(commands) + 1)
    for position in reversed(range(len(commands))):
        rewinds = commands[position] & Button.REWIND
        reach[position] = max(reach[position + 1] + (1 if rewinds else -1), 0)
    return reach
