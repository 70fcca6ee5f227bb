"""Input in, a draw list out. This is where each thing is handed its own kind of time."""

from collections.abc import Callable

from game.actions import Action, Input, Lift, Notice, Pointer, Press, Release, Touch
from game.desktop.controls import DEFAULT_LABELS
from game.play.devices import Devices
from game.play.director import Director, game_clock
from game.play.feedback import Feedback, is_slowed
from game.play.options import Options
from game.play.playthrough import Playthrough
from game.saves.store import Store
from game.view.canvas import Canvas, Labels
from game.view.draw import DrawList, Size, Typeface
from game.view.glass import Glass
from game.view.hud import Hud, Keys
from game.view.menu_stack import MenuStack
from game.view.scene import Scene, player_position
from game.view.signs import draw_signs
from game.world.level import Level
from game.world.run import Run
from game.world.state import Event

_FROST_KEYS = Action.FROST_VIEW, Action.FROST_PAUSE, Action.FROST_STEP
_FROST_DIFFUSION = 2e-4  # screen heights squared a second, with that option on


class Game:
    """It starts with `level` standing by; `flow` says what to play. `size` is the picture's."""

    def __init__(
        self,
        level: Level,
        size: Size,
        now: Callable[[], int],
        store: Store,
        typeface: Typeface,
        devices: Devices | None = None,
    ) -> None:
        self.size = size
        self.store = store
        self.typeface = typeface
        self.clock = game_clock(now)
        self.director = Director(self.clock, Run(level), self._stepped)
        self.scene = Scene(self.director.run)
        self.hud = Hud(typeface)
        self.menu_stack = MenuStack()
        self.glass = Glass()
        self._devices = devices
        self._feedback = Feedback(devices, store.settings) if devices else None
        self._options = Options(
            self.menu_stack, store, devices.controls if devices else None, self._apply
        )
        self.playthrough = Playthrough(
            self.director, self.menu_stack, store, self._options, self._cut, self._sync
        )
        self._cuts = 0
        self._button_down = False
        self._real_time = self._world_time = 0.0
        self._apply()

    @property
    def labels(self) -> Labels:
        return self._devices.controls.labels if self._devices else DEFAULT_LABELS

    def tick(self) -> None:
        self.clock.tick(self.director.step)
        self._sync()

    def _sync(self) -> None:
        self._catch_up()
        self.settle()

    def _catch_up(self) -> None:
        """Give each effect the time that it has not yet had, of the kind that it runs on.

        These are `clock.world_dt` and `clock.real_dt`, but cut at each timer, so that a menu or a
        level which begins in the middle of a frame is not given the whole frame.
        """
        world_dt = round(self.clock.world_time - self._world_time, 6)
        real_dt = round(self.clock.real_time - self._real_time, 9)
        self._world_time, self._real_time = self.clock.world_time, self.clock.real_time

        self.scene.advance(world_dt)
        self.hud.stripes.advance(world_dt)

        self.menu_stack.advance(real_dt)
        self.playthrough.toast.advance(real_dt)
        self.store.records.seconds_played += real_dt

    def _stepped(self, events: list[Event]) -> None:
        self.scene.stepped(is_slowed(self.clock))
        self.playthrough.stepped(events)
        if self._feedback:
            self._feedback.stepped(self.director.run, events)

    def _cut(self) -> None:
        self._cuts += 1
        self.scene = Scene(self.director.run)
        if self._devices:
            self._devices.audio.clear()

    def settle(self) -> None:
        """Derive the pause and the frost from the menus, so that they can never disagree."""
        viewer, run = self.playthrough.viewer, self.director.run
        if self.menu_stack.pauses or (viewer and (viewer.paused or viewer.playback.finished)):
            self.clock.pause()
        else:
            self.clock.resume()
        self.director.hands_off = self.menu_stack.top is not None and not self.menu_stack.pauses
        reading = run.cold_reading(self._cuts)
        clearings = self.scene.clearings(self.size, self.clock.alpha) if reading.celsius < 0 else []
        frosted = self.menu_stack.pauses and not self.menu_stack.hidden
        self.glass.update(self._real_time, frosted, reading, run.state.step, self._cuts, clearings)

    def _apply(self) -> None:
        settings = self.store.settings
        self.director.kills_stop_time = settings.hitstop
        self.director.focus_toggles = settings.focus_toggle
        self.director.set_speed(game=settings.game_speed)
        self.glass.enabled = settings.frost
        self.glass.diffusion = _FROST_DIFFUSION * settings.frost_diffusion
        if self._devices:
            self._devices.apply(settings)

    def handle(self, event: Input) -> None:
        match event:
            case Press(action):
                self._press(action)
            case Release(action):
                self.director.release(action)
            case Pointer():
                self._point(event)
            case Touch() | Lift():
                self.glass.handle(event, self._real_time)
                return
            case Notice.QUIT:
                self.playthrough.quit()
            case Notice.FOCUS_LOST | Notice.PAD_LOST:
                self.director.release(*Action)
                if not self.menu_stack.pauses and not self.menu_stack.on_title:
                    self.playthrough.pause()
        self.settle()

    def _press(self, action: Action) -> None:
        if action is Action.FULLSCREEN:
            self._options.set("fullscreen", not self.store.settings.fullscreen)
            return
        if action in _FROST_KEYS:
            self.glass.handle_action(action)
            return
        menu, viewer = self.menu_stack.top, self.playthrough.viewer
        self.director.press(action, for_world=menu is None and viewer is None)
        if action is Action.STEP:
            self._step_once()
            return
        was_hidden, self.menu_stack.hidden = self.menu_stack.hidden, False
        if action is Action.RESTART and not self.menu_stack.on_title:
            self.playthrough.restart()
        elif was_hidden:  # Nobody can choose from a menu that they cannot see.
            if action is Action.PAUSE:
                self.menu_stack.resume()
                self._sound("back")
        elif menu and menu.dismissable and action in self._ways_out(menu.pauses):
            self.menu_stack.pop()
            self._sound("back")
        elif action is Action.PAUSE:
            self.playthrough.pause()
            self._sound("pause")
        elif menu:
            self._sound(menu.press(action))
        elif viewer:
            viewer.press(action)

    def _ways_out(self, of_the_pause: bool) -> tuple[Action, ...]:
        """Dash goes back a page, but a dash pressed a moment too late must not undo a pause."""
        return (Action.PAUSE,) if of_the_pause else (Action.PAUSE, Action.DASH)

    def _step_once(self) -> None:
        """Pause if need be, and get the menu and the frost out of the way of the step."""
        if self.playthrough.viewer:
            self.playthrough.viewer.paused = True
        elif not self.menu_stack.pauses:
            self.playthrough.pause()
        self.director.step_once()
        self._catch_up()
        self.menu_stack.hidden = self.menu_stack.pauses
        self.glass.hide()

    def _point(self, pointer: Pointer) -> None:
        canvas = Canvas(self.size, self.typeface)
        place = pointer.u * canvas.width, pointer.v * canvas.height
        clicked, self._button_down = pointer.down and not self._button_down, pointer.down
        if self.menu_stack.hidden:
            self.menu_stack.hidden = not clicked
        elif self.menu_stack.top:
            self._sound(self.menu_stack.top.point(canvas, *place, clicked, pointer.down))
        elif self.playthrough.viewer:
            self.playthrough.viewer.point(canvas, *place, clicked, pointer.down)

    def _sound(self, name: str | None) -> None:
        """A menu has answered, so someone is using it."""
        if name:
            self.playthrough.menus.stop_countdown()
        if name and self._devices:
            self._devices.audio.play_menu(name)

    def end_frame(self) -> None:
        """Once a frame, drawn or not."""
        if self.playthrough.viewer:
            self.playthrough.viewer.follow_pointer()
            self.settle()
        if self._feedback:
            self._feedback.follow(
                self.clock, self.director.run, self.playthrough.menus.seconds_left
            )

    def draw_list(self) -> DrawList:
        size, run, alpha = self.size, self.director.run, self.clock.alpha
        settings, viewer = self.store.settings, self.playthrough.viewer
        self.scene.shakes, self.scene.flashes = settings.shake, settings.flashes
        self.scene.ghost = self.playthrough.ghost if settings.ghost else None
        scenery = self.scene.scenery(size, alpha)

        under = Canvas(size, self.typeface, opacity=1 - self.menu_stack.opacity)
        if under.opacity:
            draw_signs(under, run, scenery.frustum, player_position(run, alpha)[0], self.labels)
            if viewer:
                viewer.draw(under, self.labels)
        under.opacity = 1
        self.playthrough.toast.draw(under, low=self.menu_stack.top is not None)
        keys = None if viewer else Keys(self.labels, self.director.held)
        layers = [
            under.layer,
            self.menu_stack.layer(size, self.typeface, self.labels),
            *self.hud.layers(size, self.clock, run, keys, counts=not self.director.assisted),
        ]
        return DrawList(size, scenery, self.glass.frame(), layers, self.hud.energy_bar(size, run))
