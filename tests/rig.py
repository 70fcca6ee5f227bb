"""The real loop and the real shaders on fake time, driven from a test."""

import pytest

from game.actions import Action, Press, Release
from game.app import App
from game.backends import Headless, at_intervals, at_rate
from game.levels.loading import find_level, load_level
from game.play.campaign import is_built_in
from game.saves.store import Store
from game.scripting.samples import sample_of
from game.scripting.scripts import load_script
from game.world.level import Level
from tests.needs import need_opengl


class Scripted(Headless):
    """A headless backend whose input comes from the test."""

    inputs = ()

    def poll(self):
        inputs, self.inputs = self.inputs, ()
        return inputs


class Rig:
    """With `drawn=False` the loop runs as if minimised, which is far quicker."""

    devices = None  # A test that listens, or rebinds keys, puts its own here.

    def __init__(self, level, lines, frame_ends_ns, size, store, drawn):
        name = "playground" if isinstance(level, Level) else str(level)
        path = find_level(name)
        level = level if isinstance(level, Level) else load_level(path)
        self.backend = Scripted(size, frame_ends_ns)
        self.backend.visible = drawn
        self.app = App(self.backend, level, store, lines, self.devices)
        self.game = self.app.game
        self.game.playthrough.open(path, level, built_in=is_built_in(name))
        self._end_ns = lines[-1].at_ns if lines else 0

    def run(self, seconds=None):
        """Go on for that long, or to the script's end, and return the report's sample."""
        end_ns = self._end_ns if seconds is None else self.app.now_ns + round(seconds * 1e9)
        self.app.run(lambda: max(end_ns, self.app.now_ns), stopped=lambda: False)
        return self.sample

    @property
    def sample(self):
        return sample_of(self.game)

    @property
    def samples(self):
        return self.app.report.samples

    def draw_list(self):
        return self.game.draw_list(self.game.clock.alpha)

    def send(self, *events):
        """Input arrives by the backend's poll, in a frame that takes no time and is not drawn."""
        drawn, self.backend.visible, self.backend.inputs = self.backend.visible, False, events
        self.app.frame(self.app.now_ns)
        self.backend.visible = drawn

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
    """Start a `Rig`. `script` is text or a path. Starting another closes the one before."""
    need_opengl()
    rigs = []

    def close():
        while rigs:
            rig = rigs.pop()
            error = rig.backend.ctx.error
            rig.app.close()
            rig.backend.close()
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
