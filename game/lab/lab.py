"""The lab round the stage: it sees input first, watches each tick, and adds to each picture.

Closed, it passes everything through. Closing it undoes all that was set in it.
"""

import math
from contextlib import ExitStack
from functools import partial

from game.actions import Action, Input, Pointer, Press, Touch
from game.backends import Backend
from game.desktop.pointers import STICK_FINGER
from game.lab import readouts
from game.lab.bugs import BUGS, Bench, Bug
from game.lab.controls import ButtonRow, ChoiceRow, ControlPanel, SliderRow, SwitchRow
from game.lab.display import Display, caption
from game.lab.layout import contains
from game.lab.switches import Switches
from game.play.game import Game
from game.render.renderer import Renderer
from game.scripting.report import Report
from game.view.draw import DrawList
from game.view.glass import FrostView
from game.view.menu import Menu

_SPEEDS = 0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_CAPS = {0: "Game", 15: "15", 30: "30", 60: "60", 144: "144", math.inf: "None"}
_JITTERS_MS: dict[float, str] = {0: "None", 5: "5 ms", 15: "15 ms", 40: "40 ms"}
_PROBE_SECONDS = 1.0
_WAYS = {Action.UP: -1, Action.DOWN: 1, Action.LEFT: -1, Action.RIGHT: 1}


class Lab:
    def __init__(self, game: Game, backend: Backend, report: Report) -> None:
        self._game, self._backend, self._report = game, backend, report
        self._bench = Bench(game, backend.stress)
        self.switches = Switches(self._bench)
        self.controls = self._make_controls()
        self.display: Display | None = None  # while it is open
        self.pass_ms: dict[str, float] = {}
        self._probed_at = -math.inf
        self._speed_to_restore: tuple[object, float] | None = None  # with the viewer that had it
        self._view_to_restore = FrostView.FINAL
        self._menu_beneath: Menu | None = None  # one that opens later takes the keys
        self._button_down = self._pressed_on_lab = False
        self._dragged: SliderRow | None = None

    def _make_controls(self) -> ControlPanel:
        stress, glass, tap = self._backend.stress, self._game.glass, self._bench.tap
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
                partial(setattr, stress, "cap"),
                _CAPS,
            ),
            ChoiceRow(
                "Jitter",
                "Makes each frame late by up to this much. World time stays even.",
                lambda: stress.jitter_ms,
                partial(setattr, stress, "jitter_ms"),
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
        self._speed_to_restore = self._speed_to_restore or (
            self._game.playthrough.viewer,
            self._speed(),
        )
        self._game.director.set_speed(extra=speed)

    def _open(self) -> None:
        self.display = Display(self._game, self.controls, self._backend.ctx)
        self.controls.selected = None
        self._menu_beneath = self._game.menu_stack.top
        self._view_to_restore = self._game.glass.view

    def close(self) -> None:
        if not self.display:
            return
        game = self._game
        self.display.sheet.release()
        self.display = self._dragged = None
        self.switches.set()
        self._backend.stress.clear()
        if self._speed_to_restore:
            viewer, speed = self._speed_to_restore
            game.director.set_speed(extra=speed if viewer is game.playthrough.viewer else 1)
            self._speed_to_restore = None
        game.glass.view = self._view_to_restore
        self._bench.tap(Action.LAB)  # Like any key, it brings back a menu that a step has hidden.

    def handle(self, event: Input) -> None:
        if self.display and isinstance(event, Press | Pointer):
            self.display.stale = True
        match event:
            case Press(Action.LAB):
                self.close() if self.display else self._open()
            case Press(action) if self.display and self._takes_key(self.display, action):
                self._menu_beneath = self._game.menu_stack.top
            case Pointer() if self._takes_pointer(event):
                pass
            case Touch(finger) if self._pressed_on_lab and finger >= 0 and finger != STICK_FINGER:
                pass
            case _:
                self._game.handle(event)

    def _takes_key(self, display: Display, action: Action) -> bool:
        menu_stack, labels, row = self._game.menu_stack, self._game.labels, self.controls.selected
        if menu_stack.top not in (None, self._menu_beneath) and not menu_stack.hidden:
            return False
        if not display.layout().controls:
            return False
        # A pad has one button to jump and to confirm, so there running hands it back to the game.
        one_button = labels[Action.CONFIRM] == labels[Action.JUMP]
        sideways = action in (Action.LEFT, Action.RIGHT)
        if action in (Action.UP, Action.DOWN):
            self.controls.move(_WAYS[action])
        elif row and (action is Action.CONFIRM or (action is Action.JUMP and one_button)):
            row.choose()
        elif sideways and menu_stack.top and isinstance(row, SliderRow | ChoiceRow):
            row.adjust(_WAYS[action])
        else:
            if sideways and one_button:
                self.controls.selected = None
            return False
        return True

    def _takes_pointer(self, pointer: Pointer) -> bool:
        """A drag belongs to whatever it began on, wherever it goes."""
        was_down, self._button_down = self._button_down, pointer.down
        was_ours, self._pressed_on_lab = self._pressed_on_lab, self._pressed_on_lab and pointer.down
        if not self.display:
            return was_ours
        canvas, layout = self.display.canvas(), self.display.layout()
        x, y, panel = pointer.u * canvas.width, pointer.v * canvas.height, layout.controls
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
        if self.display:
            self._game.director.faulty |= bool(self.switches.on)  # Each new run starts clean.
            self.display.timeline.before_tick()

    def after_tick(self) -> None:
        if self.display:
            self.display.timeline.after_tick()

    def end_frame(self) -> None:
        if self.display:
            self.display.timeline.end_frame()

    def draw(self, renderer: Renderer, *, on_screen: bool) -> None:
        game, frame = self._game, self._game.draw_list()
        screen = self._backend.screen if on_screen else None
        if not self.display:
            if game.glass.view is not FrostView.FINAL:
                figures = readouts.frost_figures(game.glass, renderer.frost)
                frame.layers.append(caption(game, figures))
            renderer.draw(frame, screen)
            return
        pieces = self.display.paint(frame, partial(self._figures, self.display, frame, renderer))
        with ExitStack() as probe:
            if game.clock.real_time >= self._probed_at + _PROBE_SECONDS:
                self._probed_at = game.clock.real_time
                probe.enter_context(
                    readouts.timing_passes(renderer, self._backend.ctx, self.pass_ms)
                )
            renderer.draw(frame, screen)
        self.display.sheet.show(pieces, frame.size)

    def _figures(self, display: Display, frame: DrawList, renderer: Renderer) -> readouts.Figures:
        game, frames = self._game, display.timeline.frames
        steps = frames[-1][1] if frames else 0
        fps = len(frames) / sum(seconds for seconds, _ in frames) if frames else 0
        effect_time = self._bench.effect_time()
        return [
            *readouts.clock_figures(game, effect_time, self._speed(), steps, frame.energy_bar),
            *readouts.frame_figures(self._report, fps, self.pass_ms),
            *readouts.frost_figures(game.glass, renderer.frost),
        ]
