"""The real loop and the real shaders on fake time, driven from a test."""

import itertools

import pytest

from game.actions import Action, Press, Release
from game.app import App
from game.backends import Headless, at_intervals, at_rate
from game.levels.loading import find_level, load_level
from game.play.campaign import is_built_in
from game.saves.store import Store
from game.scripting.readings import reading
from game.scripting.scripts import load_script
from game.world.level import Level


class Rig:
    """With `drawn=False` the loop runs as if minimised, which is far quicker."""

    def __init__(self, level, lines, frame_ends_ns, size, store, drawn):
        name = "playground" if isinstance(level, Level) else str(level)
        path = find_level(name)
        level = level if isinstance(level, Level) else load_level(path)
        self.backend = Headless(size, frame_ends_ns)
        self.backend.visible = drawn
        self.app = App(self.backend, level, store, lines)
        self.game = self.app.game
        self.game.playthrough.open(path, level, built_in=is_built_in(name))
        self._end_ns = lines[-1].at_ns if lines else 0

    def run(self, seconds=None):
        """Go on for that long, or to the script's end, and return the report's reading."""
        end_ns = self._end_ns if seconds is None else self.app.now.ns + round(seconds * 1e9)
        while self.app.now.ns < end_ns:
            # A frame that the end cuts short is finished by the next call.
            frame_end_ns = next(self.backend.frame_ends_ns)
            again = [frame_end_ns] * (1 + (frame_end_ns > end_ns))
            rest = self.backend.frame_ends_ns
            self.backend.frame_ends_ns = iter(again[:1])
            self.app.frame(end_ns)
            self.backend.frame_ends_ns = itertools.chain(again[1:], rest) if again[1:] else rest
        return self.reading

    @property
    def reading(self):
        return reading(self.game)

    @property
    def samples(self):
        return self.app.report.samples

    def send(self, *events):
        """Input arrives by the host's poll, in a frame that takes no time."""
        rest, drawn = self.backend.frame_ends_ns, self.backend.visible
        self.backend.frame_ends_ns, self.backend.poll = (
            iter([self.app.now.ns]),
            lambda: list(events),
        )
        self.backend.visible = False
        self.app.frame()
        del self.backend.poll
        self.backend.frame_ends_ns, self.backend.visible = rest, drawn

    def press(self, *actions):
        self.send(*(Press(Action(action)) for action in actions))

    def release(self, *actions):
        self.send(*(Release(Action(action)) for action in actions))

    def tap(self, *actions):
        self.send(*(edge(Action(action)) for action in actions for edge in (Press, Release)))

    def picture(self):
        """This instant's pixels, as ints."""
        self.app.draw()
        return self.app.renderer.read().astype(int)


@pytest.fixture
def play(tmp_path):
    """Start a `Game`. `script` is text or a path. Starting another closes the one before."""
    rigs = []

    def close():
        while rigs:
            rig = rigs.pop()
            error = rig.backend.ctx.error
            rig.app.close()
            assert error == "GL_NO_ERROR"

    def start(
        level="playground",
        script="",
        fps=60,
        intervals_ns=None,
        size=(320, 180),
        store=None,
        drawn=False,
    ):
        close()
        if isinstance(script, str):
            (tmp_path / "script.txt").write_text(script)
            script = tmp_path / "script.txt"
        ends_ns = at_intervals(intervals_ns) if intervals_ns else at_rate(fps)
        rigs.append(Rig(level, load_script(script), ends_ns, size, store or Store(), drawn))
        return rigs[-1]

    yield start
    close()
