"""One attempt at a level: its run, and what the world's state does not know about it."""

from dataclasses import dataclass

from game.world.replay import Recorder
from game.world.run import Run


@dataclass
class Attempt:
    run: Run
    recorder: Recorder
    started_at: float  # by the clock's real time
    finished_at: float | None = None  # the real time at which it reached the goal
    hitstops: int = 0
    races: bool = False  # The level has a best time to beat.
    teaches_time_keys: bool = False  # The level asks for M and H, so they cost no best time.
    pressed_a_key: bool = False  # Keys still held from the attempt before do not count.
    assisted: bool = False  # A demo key, such as M or H, was used, so it sets no best time.
    bugged: bool = False  # One of the lab's bugs was on, so it sets no record at all.

    # The goal settles the records, so nothing that is done after it counts against them.

    def mark_assisted(self) -> None:
        self.assisted |= not self.run.state.won_at

    def mark_bugged(self) -> None:
        self.bugged |= not self.run.state.won_at
