"""Which of the lab's bugs are on. It swaps them in and out, and uses no time of its own."""

from contextlib import ExitStack

from game.actions import Lift
from game.lab.bugs import BAR_CLOCKS, BUGS, FLICK_FINGER, Bench, Bug


class Switches:
    def __init__(self, bench: Bench) -> None:
        self.on: tuple[Bug, ...] = ()
        self._bench = bench
        self._swaps = ExitStack()

    def flip(self, bug: Bug) -> None:
        if bug in self.on:
            self.set(*(other for other in self.on if other is not bug))
            return
        rivals = BAR_CLOCKS if bug in BAR_CLOCKS else ()
        self.set(*(other for other in self.on if other not in rivals), bug)
        bug.set_up(self._bench)

    def set(self, *bugs: Bug) -> None:
        """Have just these on, with no set-up."""
        bench = self._bench
        while bench.timers:
            bench.timers.pop().cancel()
        bench.game.glass.handle(Lift(FLICK_FINGER), bench.clock.real_time)
        self._swaps.close()
        self.on = tuple(bug for bug in BUGS if bug in bugs)
        for bug in self.on:
            self._swaps.enter_context(bug.swap_in(bench))
        bench.game.director.faulty |= bool(bugs)
