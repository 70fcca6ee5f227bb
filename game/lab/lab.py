"""The lab: it takes the input that is meant for it, watches the clock, and draws an overlay.

Closing it undoes all that was set in it.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from dashclock import FrameTimes
from game.actions import Action, Input, Pointer, Press, Release, Touch
from game.backends import Backend
from game.desktop.pointers import STICK_FINGER
from game.lab import frame_chart, readouts
from game.lab.bar_pair import draw_bar_pair
from game.lab.bugs import BAR_BUGS, BUGS, Bug, Switches
from game.lab.controls import ButtonRow, ChoiceRow, ControlPanel, SliderRow, SwitchRow
from game.lab.layout import BOTTOM_MARGIN, SIDE_MARGINS, PanelLayout, contains, lay_out, player_span
from game.lab.timeline import RunTimeline, draw_timeline
from game.play.game import Game
from game.render.renderer import Renderer
from game.view.draw import Layer
from game.view.glass import FrostView
from game.view.interface.canvas import Box, Canvas
from game.view.interface.hud import world_speed
from game.view.interface.key_repeat import KeyRepeat
from game.view.interface.menu import Menu

_SPEEDS = 0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_CAPS = {0: "Game", 15: "15", 30: "30", 60: "60", 144: "144", math.inf: "None"}
_JITTERS_MS: dict[float, str] = {0: "None", 5: "5 ms", 15: "15 ms", 40: "40 ms"}
_TIMING_SECONDS = 1.0  # between frames whose render passes are timed
_FIGURES_SECONDS = 0.3  # Figures that changed any faster could not be read.
_SEE_THROUGH = 0.45  # the opacity of a panel that the player is behind
_WAYS = {Action.UP: -1, Action.DOWN: 1, Action.LEFT: -1, Action.RIGHT: 1}


class Lab:
    def __init__(
        self, game: Game, renderer: Renderer, backend: Backend, frame_times: Sequence[FrameTimes]
    ) -> None:
        self._game = game
        self.renderer = renderer
        self._backend = backend
        self._frame_times = frame_times  # of the latest frames; the loop keeps it up to date
        self.switches = Switches(game, backend.stress)
        self._shows_counters = False  # the frost's and the graphics'
        self.controls = self._make_controls()
        self.timeline: RunTimeline | None = None  # None while the lab is closed
        self._figures: readouts.Figures = []  # all but the run's, which keep up with the HUD
        self._figures_at = -math.inf  # the real time at which they were last worked out
        self._figures_speed = 0.0  # the world's speed then
        self._timed_at = -math.inf  # the real time at which the render passes were last timed
        self._speed_to_restore: tuple[object, float] | None = None  # (replay viewer, speed)
        # The menu that was already open. One that opens later gets the keys instead of the lab.
        self._menu_beneath: Menu | None = None
        self._button_down = False  # the mouse's
        self._pressed_on_lab = False  # whether it went down on one of the panels
        self._dragged: SliderRow | None = None
        self._key_repeat = KeyRepeat()

    def _make_controls(self) -> ControlPanel:
        stress = self._backend.stress
        glass = self._game.glass
        tap = self._game.tap

        def set_cap(fps: float) -> None:
            stress.cap = fps

        def set_jitter(ms: float) -> None:
            stress.jitter_ms = ms

        def show_counters(shown: float) -> None:
            self._shows_counters = bool(shown)

        def lose_graphics() -> None:
            self._backend.graphics_lost = True

        time = (
            SliderRow(
                "Time scale",
                "A factor on real time as it enters the accumulator. The step never changes.",
                self._speed,
                self._set_speed,
                _SPEEDS,
            ),
            ChoiceRow(
                "Frame cap",
                "Fewer frames hold more steps each. The game is the same at every rate.",
                lambda: stress.cap,
                set_cap,
                _CAPS,
            ),
            ChoiceRow(
                "Jitter",
                "Makes each frame late by up to this much. World time stays even.",
                lambda: stress.jitter_ms,
                set_jitter,
                _JITTERS_MS,
            ),
            ButtonRow(
                "Step",
                "Pauses, and takes one fixed step.",
                lambda: "Take one step",
                partial(tap, Action.STEP),
            ),
            ButtonRow(
                "Stall",
                "Blocks the loop. The clock takes 16 steps, and drops the rest of that second.",
                lambda: "Stall for a second",
                stress.stall,
            ),
            ButtonRow(
                "Frost view",
                "Shows the next stage of the frost. Pause, and drag to wipe it.",
                lambda: glass.view.replace("_", " ").capitalize(),
                partial(tap, Action.FROST_VIEW),
            ),
            ButtonRow(
                "Graphics",
                "Drops every GL object and builds it again, as after a GPU reset. Play goes on.",
                lambda: "Drop and rebuild",
                lose_graphics,
            ),
            ChoiceRow(
                "Counters",
                "Adds the time of each render pass, and the frost's counters, to the readouts.",
                lambda: self._shows_counters,
                show_counters,
                {False: "Hide", True: "Show"},
            ),
        )
        bugs = [
            SwitchRow(bug.name, bug.lesson, partial(self._is_on, bug), partial(self._flip, bug))
            for bug in BUGS
        ]
        return ControlPanel({"CONTROLS": time, "SHOW THE BUG": bugs})

    def _is_on(self, bug: Bug) -> bool:
        return bug in self.switches.on

    def _flip(self, bug: Bug) -> None:
        if not self._is_on(bug):
            self._set_speed(bug.speed)
        self.switches.flip(bug)

    def _speed(self) -> float:
        return self._game.director.extra_speed

    def _set_speed(self, speed: float) -> None:
        viewer = self._game.playthrough.viewer
        self._speed_to_restore = self._speed_to_restore or (viewer, self._speed())
        self._game.director.set_speed(extra=speed)

    def _open(self) -> None:
        self.timeline = RunTimeline(self._game)
        self.controls.selected = None
        self._menu_beneath = self._game.menu_stack.top
        self._game.hud.compact = True
        self._game.hud.lab_margins = *SIDE_MARGINS, BOTTOM_MARGIN
        self._game.menu_stack.side_margins = SIDE_MARGINS
        self._keep_player_in_view()

    def _keep_player_in_view(self) -> None:
        """The title's own menu takes the left of the picture, so there the camera is left alone."""
        game = self._game
        game.scene.player_span = (0, 1) if game.menu_stack.on_title else player_span(self.canvas())

    def close(self) -> None:
        game = self._game
        self.timeline = None
        self._dragged = None
        self._menu_beneath = None
        self._shows_counters = False
        game.hud.compact = False
        game.hud.lab_margins = 0, 0, 0
        game.menu_stack.side_margins = 0, 0
        game.scene.player_span = 0, 1
        self.switches.set()
        self._backend.stress.clear()
        self.renderer.timer.enabled = False
        if self._speed_to_restore:
            viewer, speed = self._speed_to_restore
            game.director.set_speed(extra=speed if viewer is game.playthrough.viewer else 1)
            self._speed_to_restore = None
        game.glass.view = FrostView.FINAL
        game.glass.history_paused = False
        game.tap(Action.LAB)  # Like any key, this shows a menu that frame advance has hidden.

    def handle(self, event: Input) -> bool:
        """Whether the event was for the lab. If not, the game gets it."""
        if isinstance(event, Press | Pointer):
            self._figures_at = -math.inf  # Refresh the readouts at once, to show its effect.
        match event:
            case Press(Action.LAB):
                if self.timeline:
                    self.close()
                else:
                    self._open()
                return True
            case Press(action) if self.timeline and self._takes_key(action):
                self._menu_beneath = self._game.menu_stack.top
                return True
            case Release(action):
                self._key_repeat.release(action)
            case Pointer():
                return self._takes_pointer(event)
            case Touch(finger):  # The mouse or a finger must not wipe the frost under a panel.
                return self._pressed_on_lab and finger >= 0 and finger != STICK_FINGER
        return False

    def _takes_key(self, action: Action) -> bool:
        menu_stack = self._game.menu_stack
        labels = self._game.labels
        row = self.controls.selected
        if menu_stack.top not in (None, self._menu_beneath) and not menu_stack.hidden:
            return False
        if not self.layout().controls:
            return False
        # On a pad, one button both jumps and confirms. It confirms while a row is selected, so
        # moving sideways deselects the row, and lets the player jump again.
        one_button = labels[Action.CONFIRM] == labels[Action.JUMP]
        sideways = action in (Action.LEFT, Action.RIGHT)
        if action in (Action.UP, Action.DOWN):
            self.controls.move(_WAYS[action])
        elif row and (action is Action.CONFIRM or (action is Action.JUMP and one_button)):
            row.choose()
        elif sideways and menu_stack.top and isinstance(row, SliderRow | ChoiceRow):
            row.adjust(_WAYS[action])
            self._key_repeat.press(action)
        else:
            if sideways and one_button:
                self.controls.selected = None
            return False
        return True

    def _takes_pointer(self, pointer: Pointer) -> bool:
        """A drag belongs to whatever it began on, wherever it goes."""
        was_down = self._button_down
        self._button_down = pointer.down
        was_ours = self._pressed_on_lab
        self._pressed_on_lab = self._pressed_on_lab and pointer.down
        if not self.timeline:
            return was_ours
        canvas = self.canvas()
        layout = self.layout()
        x, y = pointer.u * canvas.width, pointer.v * canvas.height
        panel = layout.controls
        if was_down:
            if was_ours and pointer.down and self._dragged and panel:
                self._dragged.click(x, self.controls.box_of(self._dragged, panel))
            return was_ours
        if not any(box and contains(box, x, y) for box in layout):
            return False
        row = self.controls.row_at(x, y, panel) if panel else None
        self.controls.selected = row or self.controls.selected
        self._pressed_on_lab = pointer.down
        self._dragged = None
        if row and panel and pointer.down:
            box = self.controls.box_of(row, panel)
            if not isinstance(row, SliderRow) or row.grips(x, box):
                row.click(x, box)
                self._dragged = row if isinstance(row, SliderRow) else None
            self._menu_beneath = self._game.menu_stack.top
        return True

    def before_tick(self) -> None:
        if self.timeline:
            # A new run clears this flag, so set it again for as long as a bug is on.
            if self.switches.on:
                self._game.director.attempt.mark_bugged()
            self.timeline.observe()

    def after_tick(self) -> None:
        if self.timeline:
            self.timeline.observe()
            for action in self._key_repeat.advance(self._game.clock.real_dt):
                if self._game.menu_stack.top and isinstance(self.controls.selected, SliderRow):
                    self.controls.selected.adjust(_WAYS[action])

    def end_frame(self) -> None:
        if not self.timeline:
            return
        self.timeline.record()
        self._keep_player_in_view()  # The window may have a new size.
        now = self._game.clock.real_time
        frames = self.timeline.frames
        self.switches.frame_seconds = frames[-1].seconds if frames else 0
        counting = self._counting()
        self.renderer.timer.enabled = counting and now >= self._timed_at + _TIMING_SECONDS
        if self.renderer.timer.enabled:
            self._timed_at = now
        speed = world_speed(self._game.clock, self._game.mode.run)
        if speed != self._figures_speed or now >= self._figures_at + _FIGURES_SECONDS:
            self._figures_speed = speed
            self._figures_at = now if frames else -math.inf  # A new run has no frames yet.
            self._figures = [
                *readouts.clock_figures(self._game, self.switches.effect_time(), frames),
                *readouts.frame_figures(self._backend, frames, self._frame_times),
            ]
            if counting:
                self._figures += readouts.graphics_figures(self.renderer.timer.ms)
                self._figures += readouts.frost_figures(self._game.glass, self.renderer)

    def _counting(self) -> bool:
        """Whether the counters show. They take the place of the chart of frames."""
        return self._shows_counters or self._game.glass.view is not FrostView.FINAL

    def _all_figures(self) -> readouts.Figures:
        return readouts.run_figures(self._game) + self._figures

    def _draw_readouts(self, canvas: Canvas, panel: Box) -> None:
        readouts.draw_figures(canvas, panel, self._all_figures())
        if not self._counting():
            frame_chart.draw_frame_chart(canvas, panel, self._frame_times)

    def _shows_bars(self) -> bool:
        """Whether two large energy bars take the place of the timeline."""
        return any(bug in BAR_BUGS for bug in self.switches.on)

    def canvas(self) -> Canvas:
        return Canvas(self._game.size, self._game.typeface)

    def layout(self) -> PanelLayout:
        chart_height = 0 if self._counting() else frame_chart.HEIGHT
        readouts_height = readouts.height_of(self._all_figures()) + chart_height
        heights = readouts_height, self.controls.height
        return lay_out(self.canvas(), self._game, *heights, wide_bottom=self._shows_bars())

    def overlay(self) -> list[Layer]:
        """The lab's panels. When it is closed, only a frost view has a caption."""
        game = self._game
        if not self.timeline:
            if game.glass.view is FrostView.FINAL:
                return []
            return [readouts.frost_caption(game, self.renderer)]
        canvas = self.canvas()
        u, v = game.scene.player_uv(game.size, game.clock.alpha)
        playing = not game.menu_stack.top or game.menu_stack.hidden
        bars = partial(draw_bar_pair, switches=self.switches)
        timeline = partial(draw_timeline, timeline=self.timeline)
        painters: tuple[Callable[[Canvas, Box], None], ...] = (
            partial(self.controls.draw_note, labels=game.labels),
            self._draw_readouts,
            self.controls.draw,
            bars if self._shows_bars() else timeline,
        )
        for box, draw in zip(self.layout(), painters, strict=True):
            if box:
                hides_player = playing and contains(box, u * canvas.width, v * canvas.height)
                canvas.opacity = _SEE_THROUGH if hides_player else 1
                draw(canvas, box)
        on_top = self.canvas()
        game.stage.toast.draw(on_top, low=game.menu_stack.showing)
        return [canvas.layer, on_top.layer]
