"""The lab round the stage: it sees input first, watches each tick, and adds to each picture.

Closed, it passes everything through. Closing it undoes all that was set in it.
"""

import math
from contextlib import ExitStack
from functools import partial

from game.actions import Action, Input, Pointer, Press, Touch
from game.desktop.pointers import STICK_FINGER
from game.files.report import Report
from game.hosts import Host
from game.lab import readouts
from game.lab.bugs import BUGS, Bench, Bug
from game.lab.controls import Button, Choice, Controls, Slider, Switch
from game.lab.display import Display, caption
from game.lab.layout import contains
from game.lab.switches import Switches
from game.render.renderer import Renderer
from game.shell.stage import Stage
from game.view.draw import DrawList
from game.view.glass import FrostView
from game.view.menu import Menu

_SPEEDS = 0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0
_CAPS = {0: "Game", 15: "15", 30: "30", 60: "60", 144: "144", math.inf: "None"}
_JITTERS_MS: dict[float, str] = {0: "None", 5: "5 ms", 15: "15 ms", 40: "40 ms"}
_PROBE_SECONDS = 1.0
_WAYS = {Action.UP: -1, Action.DOWN: 1, Action.LEFT: -1, Action.RIGHT: 1}


class Lab:
    def __init__(self, stage: Stage, host: Host, report: Report) -> None:
        self._stage, self._host, self._report = stage, host, report
        self._bench = Bench(stage, host.strain)
        self.switches = Switches(self._bench)
        self.controls = self._make_controls()
        self.display: Display | None = None  # while it is open
        self.pass_ms: dict[str, float] = {}
        self._probed_at = -math.inf
        self._speed_to_restore: tuple[object, float] | None = None  # with the viewer that had it
        self._view_to_restore = FrostView.FINAL
        self._menu_beneath: Menu | None = None  # one that opens later takes the keys
        self._button_down = self._pressed_on_lab = False
        self._dragged: Slider | None = None

    def _make_controls(self) -> Controls:
        strain, glass, tap = self._host.strain, self._stage.glass, self._bench.tap
        time = (
            Slider(
                "Time scale",
                "A factor on real time as it enters the accumulator. The step never changes.",
                self._speed,
                self._set_speed,
                _SPEEDS,
            ),
            Choice(
                "Frame cap",
                "Fewer frames hold more steps each. The game is the same at every rate.",
                lambda: strain.cap,
                partial(setattr, strain, "cap"),
                _CAPS,
            ),
            Choice(
                "Jitter",
                "Makes each frame late by up to this much. World time stays even.",
                lambda: strain.jitter_ms,
                partial(setattr, strain, "jitter_ms"),
                _JITTERS_MS,
            ),
            Button(
                "Step",
                "Pauses, and takes one fixed step.",
                lambda: "Take one step",
                partial(tap, Action.STEP),
            ),
            Button(
                "Stall",
                "Blocks the loop. The clock takes 16 steps, and drops the rest of that second.",
                lambda: "Stall for a second",
                strain.stall,
            ),
            Button(
                "Frost view",
                "Shows the next stage of the frost. Pause, and drag to wipe it.",
                lambda: glass.view.replace("_", " ").capitalize(),
                partial(tap, Action.FROST_VIEW),
            ),
        )
        bugs = [
            Switch(bug.name, bug.lesson, partial(self._is_on, bug), partial(self._flip, bug))
            for bug in BUGS
        ]
        return Controls({"CONTROLS": time, "SHOW THE BUG": bugs})

    def _is_on(self, bug: Bug) -> bool:
        return bug in self.switches.on

    def _flip(self, bug: Bug) -> None:
        if not self._is_on(bug):
            self._set_speed(bug.speed)
        self.switches.flip(bug)

    def _speed(self) -> float:
        return self._stage.director.extra_speed

    def _set_speed(self, speed: float) -> None:
        self._speed_to_restore = self._speed_to_restore or (self._stage.flow.viewer, self._speed())
        self._stage.director.set_speed(extra=speed)

    def _open(self) -> None:
        self.display = Display(self._stage, self.controls, self._host.ctx)
        self.controls.selected = None
        self._menu_beneath = self._stage.menus.top
        self._view_to_restore = self._stage.glass.view

    def close(self) -> None:
        if not self.display:
            return
        stage = self._stage
        self.display.sheet.release()
        self.display = self._dragged = None
        self.switches.set()
        self._host.strain.clear()
        if self._speed_to_restore:
            viewer, speed = self._speed_to_restore
            stage.director.set_speed(extra=speed if viewer is stage.flow.viewer else 1)
            self._speed_to_restore = None
        stage.glass.view = self._view_to_restore
        self._bench.tap(Action.LAB)  # Like any key, it brings back a menu that a step has hidden.

    def handle(self, event: Input) -> None:
        if self.display and isinstance(event, Press | Pointer):
            self.display.stale = True
        match event:
            case Press(Action.LAB):
                self.close() if self.display else self._open()
            case Press(action) if self.display and self._takes_key(self.display, action):
                self._menu_beneath = self._stage.menus.top
            case Pointer() if self._takes_pointer(event):
                pass
            case Touch(finger) if self._pressed_on_lab and finger >= 0 and finger != STICK_FINGER:
                pass
            case _:
                self._stage.handle(event)

    def _takes_key(self, display: Display, action: Action) -> bool:
        menus, labels, row = self._stage.menus, self._stage.labels, self.controls.selected
        if menus.top not in (None, self._menu_beneath) and not menus.hidden:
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
        elif sideways and menus.top and isinstance(row, Slider | Choice):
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
            if not isinstance(row, Slider) or row.grips(x, box):
                row.click(x, box)
                self._dragged = row if isinstance(row, Slider) else None
            self._menu_beneath = self._stage.menus.top
        return True

    def before_tick(self) -> None:
        if self.display:
            self._stage.director.faulty |= bool(self.switches.on)  # Each new run starts clean.
            self.display.timeline.before_tick()

    def after_tick(self) -> None:
        if self.display:
            self.display.timeline.after_tick()

    def end_frame(self) -> None:
        if self.display:
            self.display.timeline.end_frame()

    def draw(self, renderer: Renderer, *, on_screen: bool) -> None:
        stage, frame = self._stage, self._stage.draw_list()
        screen = self._host.screen if on_screen else None
        if not self.display:
            if stage.glass.view is not FrostView.FINAL:
                figures = readouts.frost_figures(stage.glass, renderer.frost)
                frame.layers.append(caption(stage, figures))
            renderer.draw(frame, screen)
            return
        pieces = self.display.paint(frame, partial(self._figures, self.display, frame, renderer))
        with ExitStack() as probe:
            if stage.clock.real_time >= self._probed_at + _PROBE_SECONDS:
                self._probed_at = stage.clock.real_time
                probe.enter_context(readouts.timing_passes(renderer, self._host.ctx, self.pass_ms))
            renderer.draw(frame, screen)
        self.display.sheet.show(pieces, frame.size)

    def _figures(self, display: Display, frame: DrawList, renderer: Renderer) -> readouts.Figures:
        stage, frames = self._stage, display.timeline.frames
        steps = frames[-1][1] if frames else 0
        fps = len(frames) / sum(seconds for seconds, _ in frames) if frames else 0
        effect_time = self._bench.effect_time()
        return [
            *readouts.clock_figures(stage, effect_time, self._speed(), steps, frame.energy_bar),
            *readouts.frame_figures(self._report, fps, self.pass_ms),
            *readouts.frost_figures(stage.glass, renderer.frost),
        ]
