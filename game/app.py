"""The one loop. A window and a headless run differ only in the host that they pass in."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

from game import gc_control
from game.backends import Backend
from game.desktop.fonts import Manrope
from game.desktop.pictures import as_png
from game.files.writing import write_atomically
from game.lab import Lab
from game.play.game import Game
from game.render.quality import Quality
from game.render.renderer import Renderer
from game.saves.store import Store
from game.scripting.playback import ScriptPlayback
from game.scripting.readings import reading
from game.scripting.report import Report
from game.scripting.scripts import Line, TakeSample
from game.timing import FakeTime
from game.view.glass import FrostView
from game.world.level import Level


class App:
    def __init__(
        self, backend: Backend, level: Level, store: Store, script: Sequence[Line] = ()
    ) -> None:
        self.backend = backend
        # The clock reads this and not the wall, so that a frame can stop at each script line.
        self.now = FakeTime()
        self.game = Game(level, backend.size, self.now, store, Manrope(), backend.devices)
        self.renderer = Renderer(backend.ctx, self.game.typeface, backend.size)
        self.quality = Quality()
        self.cues = ScriptPlayback(script)
        self.report = Report(backend.ctx.info["GL_RENDERER"])
        self.lab = Lab(self.game, backend, self.report)  # Closed, it passes input and pictures on.
        self.game.tick()  # The first tick starts the clock.

    def run(self, end_ns: Callable[[], int | None], stopped: Callable[[], bool]) -> None:
        """Until the player quits, `stopped()` is true, or the time is `end_ns()`, if not None."""
        while (
            self.game.playthrough.running and not stopped() and self.now.ns != (last_ns := end_ns())
        ):
            self.frame(last_ns)

    def frame(self, last_ns: int | None = None) -> None:
        """Wait, poll, tick, draw, flip. `last_ns` is an instant that the frame must not pass."""
        backend, game, lab = self.backend, self.game, self.lab
        end_ns = backend.wait() if last_ns is None else min(backend.wait(), last_ns)
        started, started_cpu = time.perf_counter(), time.thread_time()

        for event in backend.poll():
            lab.handle(event)
        if backend.visible:
            game.size = backend.size
        for at_ns, cue in [*self.cues.due(end_ns), (end_ns, None)]:  # With no script, just once.
            self.now.ns = at_ns
            lab.before_tick()
            game.tick()  # clock.tick(director.step), and then each effect gets its own dt
            lab.after_tick()
            if isinstance(cue, TakeSample):
                self._sample(cue)
            elif cue is not None:
                lab.handle(cue)
        game.end_frame()
        lab.end_frame()
        gc_control.collect_young()

        self.report.frames += 1
        if backend.visible:
            self.draw()
            host_ms = 1000 * (time.thread_time() - started_cpu)
            backend.present()
            self.report.add_times(1000 * (time.perf_counter() - started), host_ms)

    def draw(self) -> None:
        with self.quality.measuring(self.backend.quality, self.backend.ctx):
            self.renderer.shrink = self.quality.shrink
            self.lab.draw(self.renderer, on_screen=True)

    def _sample(self, sample: TakeSample) -> None:
        self.lab.draw(self.renderer, on_screen=False)
        self.report.samples.append(reading(self.game))
        if self.game.glass.view is not FrostView.FINAL:
            self.report.samples[-1]["frost"] = asdict(self.renderer.frost.counters)
        if sample.file:
            write_atomically(sample.file, as_png(self.renderer.read()))

    def close(self) -> None:
        gc_control.restore()
        self.lab.close()
        self.game.store.save_records()
        self.renderer.release()
        self.backend.close()
