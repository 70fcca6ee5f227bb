"""The game loop. A window and a headless run differ only in the backend that they pass in."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from game import gc_control
from game.actions import Input
from game.backends import Backend
from game.desktop.fonts import Manrope
from game.desktop.pictures import as_png
from game.files.writing import write_atomically
from game.lab import Lab
from game.play.devices import Devices
from game.play.director import game_clock
from game.play.game import Game
from game.render.renderer import Renderer
from game.saves.store import Store
from game.scripting.playback import ScriptPlayback
from game.scripting.report import Report
from game.scripting.samples import sample_of
from game.scripting.scripts import Line, TakeSample
from game.view.glass import FrostView
from game.world.level import Level


class App:
    def __init__(
        self,
        backend: Backend,
        level: Level,
        store: Store,
        script: Sequence[Line] = (),
        devices: Devices | None = None,
    ) -> None:
        self.backend = backend
        self.report = Report(backend.ctx.info["GL_RENDERER"])
        self.now_ns = 0  # the clock's time source: real time since the first frame
        self.clock = game_clock(now=lambda: self.now_ns)
        self.game = Game(level, backend.size, self.clock, store, Manrope(), devices)
        self.renderer = self._new_renderer()
        self.lab = Lab(self.game, self.renderer, backend, self.report.recent)
        self.script = ScriptPlayback(script)
        self._attempt = self.game.director.attempt  # the one that the last frame showed
        self.clock.tick(self.game.step)  # The first tick only starts the clock.

    def frame(self, last_ns: int | None = None) -> None:
        """One turn of the loop. If the run ends at `last_ns`, the frame stops there."""
        end_ns = self.backend.wait(last_ns)
        self.report.frame_began()
        for event in self.backend.poll():
            self.handle(event)
        if self.backend.visible:
            self.game.size = self.backend.size
        for line in self.script.due(end_ns):  # Each runs at its own instant, at any frame rate.
            self._advance_to(line.at_ns)
            self._run_line(line)
        self._advance_to(end_ns)
        self._end_update()
        if self.backend.visible:
            self.renderer.draw(self.game.draw_list(self.clock.alpha), self.lab.overlay())
            self.game.mark_drawn()
            self._present()

    def run(self, end_ns: Callable[[], int | None], stopped: Callable[[], bool]) -> None:
        """Loop until the player quits, `stopped()` is true, or the time is `end_ns()`."""
        while self.game.running and not stopped() and self.now_ns != (last_ns := end_ns()):
            self.frame(last_ns)

    def handle(self, event: Input, *, scripted: bool = False) -> None:
        if not self.lab.handle(event):
            self.game.handle(event, scripted=scripted)

    def _advance_to(self, instant_ns: int) -> None:
        """Update the game up to that instant of real time, unless the player has quit."""
        if not self.game.running:
            return
        self.now_ns = instant_ns
        self._update()
        while self.clock.real_ns < instant_ns:  # A timer that opens a screen ends its tick early.
            self._update()

    def _update(self) -> None:
        self.lab.before_tick()
        # The clock scales real dt for pause, slow motion and hitstop, and takes fixed steps.
        self.clock.tick(self.game.step)
        self.game.advance_effects(self.clock.world_dt)  # These slow and stop with the world.
        self.game.advance_ui(self.clock.real_dt)  # Menus and frost never stop.
        self.lab.after_tick()

    def _run_line(self, line: Line) -> None:
        if not self.game.running:
            return
        if isinstance(line.what, TakeSample):
            self._take_sample(line.what)
        else:
            self.handle(line.what, scripted=True)

    def _end_update(self) -> None:
        if self.backend.graphics_lost:
            self._rebuild_graphics()
        if self._attempt is not self.game.director.attempt:
            self._attempt = self.game.director.attempt
            # A level is slow to load. Nobody notices that frame, so the pacer may ignore it.
            if self.backend.pacing:
                self.backend.pacing.pacer.ignore_frame()
        self.game.end_frame()
        self.lab.end_frame()
        gc_control.collect_young()

    def _present(self) -> None:
        self.report.frame_drawn()
        self.backend.ctx.finish()  # `auto` must measure the drawing, and not the wait for vsync.
        self.backend.quality.took(self.report.elapsed_ms)
        self.report.frame_shown(self.backend.present())

    def _new_renderer(self) -> Renderer:
        ctx = self.backend.ctx
        screen = self.backend.screen
        quality = self.backend.quality
        return Renderer(ctx, self.game.typeface, self.game.size, screen, quality)

    def _rebuild_graphics(self) -> None:
        """Only the renderer holds GL objects, so the world and the clock are not touched."""
        self.renderer.release()
        self.backend.replace_context()
        self.renderer = self._new_renderer()
        self.lab.renderer = self.renderer
        self.draw()
        self.renderer.warm_up()

    def draw(self, *, off_screen: bool = False) -> None:
        """Draw this instant outside the usual frame: at start-up, and for a script's sample."""
        draw_list = self.game.draw_list(self.clock.alpha)
        self.renderer.draw(draw_list, self.lab.overlay(), off_screen=off_screen)
        self.game.mark_drawn()

    def _take_sample(self, sample: TakeSample) -> None:
        self.renderer.timer.enabled = True
        self.draw(off_screen=True)
        self.report.add_sample(sample_of(self.game), self.renderer.timer.ms)
        if self.game.glass.view is not FrostView.FINAL:
            self.report.samples[-1]["frost"] = asdict(self.renderer.frost.counters)
        self.renderer.timer.enabled = False
        if sample.file:
            write_atomically(sample.file, as_png(self.renderer.read()))

    def close(self) -> None:
        """The backend and the devices are closed by whoever opened them."""
        gc_control.restore()
        self.game.store.save_records()
        self.renderer.release()
