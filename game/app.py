"""The one loop. A window and a headless run differ only in the host that they pass in."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

from game import collector
from game.desktop.fonts import Manrope
from game.desktop.pictures import as_png
from game.files.report import Report
from game.files.scripts import Line, Sample
from game.files.store import Store
from game.files.writing import write_atomically
from game.hosts import Host
from game.lab import Lab
from game.render.quality import Quality
from game.render.renderer import Renderer
from game.shell.cues import Cues
from game.shell.readings import reading
from game.shell.stage import Stage
from game.timing import FakeTime
from game.view.glass import FrostView
from game.world.level import Level


class App:
    def __init__(self, host: Host, level: Level, store: Store, script: Sequence[Line] = ()) -> None:
        self.host = host
        # The clock reads this and not the wall, so that a frame can stop at each script line.
        self.now = FakeTime()
        self.stage = Stage(level, host.size, self.now, store, Manrope(), host.desk)
        self.renderer = Renderer(host.ctx, self.stage.typeface, host.size)
        self.quality = Quality()
        self.cues = Cues(script)
        self.report = Report(host.ctx.info["GL_RENDERER"])
        self.lab = Lab(self.stage, host, self.report)  # Closed, it passes input and pictures on.
        self.stage.tick()  # The first tick starts the clock.

    def run(self, end_ns: Callable[[], int | None], stopped: Callable[[], bool]) -> None:
        """Until the player quits, `stopped()` is true, or the time is `end_ns()`, if not None."""
        while self.stage.flow.running and not stopped() and self.now.ns != (last_ns := end_ns()):
            self.frame(last_ns)

    def frame(self, last_ns: int | None = None) -> None:
        """Wait, poll, tick, draw, flip. `last_ns` is an instant that the frame must not pass."""
        host, stage, lab = self.host, self.stage, self.lab
        end_ns = host.wait() if last_ns is None else min(host.wait(), last_ns)
        started, started_cpu = time.perf_counter(), time.thread_time()

        for event in host.poll():
            lab.handle(event)
        if host.visible:
            stage.size = host.size
        for at_ns, cue in [*self.cues.due(end_ns), (end_ns, None)]:  # With no script, just once.
            self.now.ns = at_ns
            lab.before_tick()
            stage.tick()  # clock.tick(director.step), and then each effect gets its own dt
            lab.after_tick()
            if isinstance(cue, Sample):
                self._sample(cue)
            elif cue is not None:
                lab.handle(cue)
        stage.end_frame()
        lab.end_frame()
        collector.tidy()

        self.report.frames += 1
        if host.visible:
            self.draw()
            host_ms = 1000 * (time.thread_time() - started_cpu)
            host.present()
            self.report.add_times(1000 * (time.perf_counter() - started), host_ms)

    def draw(self) -> None:
        with self.quality.measuring(self.host.quality, self.host.ctx):
            self.renderer.shrink = self.quality.shrink
            self.lab.draw(self.renderer, on_screen=True)

    def _sample(self, sample: Sample) -> None:
        self.lab.draw(self.renderer, on_screen=False)
        self.report.samples.append(reading(self.stage))
        if self.stage.glass.view is not FrostView.FINAL:
            self.report.samples[-1]["frost"] = asdict(self.renderer.frost.counters)
        if sample.file:
            write_atomically(sample.file, as_png(self.renderer.read()))

    def close(self) -> None:
        collector.hand_back()
        self.lab.close()
        self.stage.store.save_records()
        self.renderer.release()
        self.host.close()
