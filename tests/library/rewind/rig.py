"""A game on fake time, for the tests of Rewind on a plain Clock."""

from types import SimpleNamespace

from dashclock import Clock, FakeTime, Rewind


class Rig:
    """A clock with a 10 ms step, and a `level` whose `x` counts the steps."""

    def __init__(self, *roots, step=None, **options):
        self.time = FakeTime()
        self.clock = Clock(10_000, now=self.time)
        self.level = level = SimpleNamespace(x=0)
        self.extra = step or list
        self.rewind = Rewind(self.clock, level, *roots, **options)
        self.clock.tick(self.step)

    def step(self):
        self.level.x += 1
        self.extra()

    def play(self, seconds, fps=60, backwards=False):
        end_ns = self.time.ns + round(seconds * 1e9)
        while self.time.ns < end_ns:
            self.rewind.active = backwards
            self.time.ns = min(self.time.ns + 10**9 // fps, end_ns)
            self.result = self.clock.tick(self.step)

    def back(self, seconds, fps=60):
        self.play(seconds, fps, backwards=True)
