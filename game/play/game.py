"""The game as the loop sees it: input and time go in, and a draw list comes out."""

from copy import deepcopy

from dashclock import Clock, Timer
from game.actions import Action, Input, Lift, Notice, Pointer, Press, Release, Touch
from game.desktop.controls import DEFAULT_LABELS
from game.play.devices import Devices
from game.play.director import PLAY_ACTIONS, Director
from game.play.ending import cleared
from game.play.feedback import Feedback
from game.play.hooks import BugHooks
from game.play.modes.mode import Mode
from game.play.options import Options
from game.play.playthrough import Playthrough
from game.play.stage import Stage
from game.saves.store import Store
from game.view.draw import DrawList, EnergyBar, Layer, Size, Typeface
from game.view.glass import Glass
from game.view.interface.canvas import SEE_THROUGH, Canvas, Labels, Style
from game.view.interface.hud import Hud, RunStatus
from game.view.interface.key_rows import ALL_KEYS, FRAME_ADVANCE
from game.view.interface.menu_stack import MenuStack
from game.view.interface.rewind_offer import draw_offer
from game.view.interface.signs import signs
from game.view.interface.toast import Toast
from game.view.scene.scene import Scene, player_position
from game.world.deadline import clock_stopped
from game.world.level import Kind, Level
from game.world.run import Run

_FROST_DIFFUSION = 2e-4  # how fast wipes spread, if they do: picture heights squared a second
_CONFIRM_SECONDS = 2  # in which a second press of the restart key counts
_WORK_IN_FRAME_ADVANCE = PLAY_ACTIONS | {Action.SLOW_MOTION, Action.HITSTOP, Action.FAST_FORWARD}


class Game:
    """It starts in `level`; use `playthrough` to change level. `size` is in pixels."""

    def __init__(
        self,
        level: Level,
        size: Size,
        clock: Clock,
        store: Store,
        typeface: Typeface,
        devices: Devices | None = None,
    ) -> None:
        self.size = size
        self.clock = clock
        self.store = store
        self.typeface = typeface
        self.hooks = BugHooks()
        self.director = Director(clock, Run(level))
        self.scene = Scene(self.director.run, self.director.impacts)
        self.hud = Hud(typeface)
        self.menu_stack = MenuStack()
        self.glass = Glass()
        self._devices = devices
        self._feedback = Feedback(devices)
        self.stage = Stage(self.director, self.scene, self.hud, self.menu_stack, self._feedback)
        self._options = Options(self.stage, store, devices.controls if devices else None)
        self.playthrough = Playthrough(self.stage, store, self._options)
        self._button_down = False  # the mouse's
        self._restart_asked: Timer | None = None  # active while a second press would restart
        self._apply_settings()

    @property
    def running(self) -> bool:
        return self.playthrough.running

    @property
    def mode(self) -> Mode:
        return self.playthrough.mode

    @property
    def labels(self) -> Labels:
        return self._devices.controls.labels if self._devices else DEFAULT_LABELS

    # Time

    def step(self) -> None:
        """One fixed step of the world, and what follows from its events."""
        events = self.director.step()
        if events is not None:
            self.scene.stepped(self.director.focusing, self.director.slowed_apart_from_focus)
            self._feedback.stepped(self.director.run, events, attract=self.menu_stack.on_title)
            self.mode.stepped(events)

    def advance_effects(self, world_dt: float) -> None:
        self.scene.advance(world_dt)
        self.hud.stripes.advance(world_dt)

    def advance_ui(self, real_dt: float) -> None:
        self.menu_stack.advance(self.hooks.menu_dt(real_dt))
        for action in self.menu_stack.key_repeat.advance(real_dt):
            if (menu := self.menu_stack.top) and not self.menu_stack.hidden:
                self._menu_answered(menu.repeat(action))
        self.playthrough.advance(real_dt)
        self.stage.advance(real_dt)
        self.sync()

    def end_frame(self) -> None:
        """Once a frame, whether it is drawn or not."""
        run_number = self.stage.run_number
        self.mode.end_frame()
        if self.stage.run_number != run_number:  # A replay has jumped to another step.
            self.sync()
        countdown = self.playthrough.menus.seconds_left
        self._feedback.follow(self.director, self.mode.run, countdown)

    def sync(self) -> None:
        """Derive the pause and the frost from what is on screen, so that they cannot disagree.

        This is the only place that pauses or resumes the clock.
        """
        if self.store.settings != self._applied_settings:
            self._apply_settings()
        menus = self.menu_stack
        run = self.director.run
        if menus.pauses or self.mode.stopped:
            self.clock.pause()
        else:
            self.clock.resume()
        self.director.ignores_input = menus.top is not None and not menus.pauses
        if self._devices:
            self._devices.controls.in_menu = not self._keys_play
        self.scene.pan_tiles = self.mode.pan_tiles
        if menus.top and menus.top.beside_player:
            player_u, _ = self.scene.player_uv(self.size, self.clock.alpha)
            menus.keep_clear_of(player_u, Canvas(self.size, self.typeface))
        elif menus.top and menus.top.in_corner:
            menus.keep_in_corner(Canvas(self.size, self.typeface))

        celsius = run.state.millicelsius / 1000 * (1 - cleared(self.mode.run))
        clearings = self.scene.clearings(self.size, self.clock.alpha) if celsius < 0 else []
        demo_paused = menus.on_title and self.mode.stopped  # A stopped replay stays clear.
        frosted = (menus.pauses or demo_paused) and not menus.hidden
        number = self.stage.run_number
        self.glass.update(self.clock.real_time, frosted, celsius, clearings, number)

    def _apply_settings(self) -> None:
        """The only place where the settings reach the parts that they control."""
        settings = deepcopy(self.store.settings)
        self._applied_settings = settings
        self.director.kills_stop_time = settings.hitstop
        self.director.focus_toggles = settings.focus_toggle
        self.director.set_speed(game=settings.game_speed)
        self.scene.shakes = settings.shake
        self.scene.flashes = settings.flashes
        self.scene.shows_ghost = settings.ghost
        self.glass.enabled = settings.frost
        self.glass.diffusion = _FROST_DIFFUSION * settings.frost_diffusion
        self._feedback.rumbles = settings.rumble
        if self._devices:
            self._devices.apply(settings)

    # Input

    def handle(self, event: Input, *, scripted: bool = False) -> None:
        """A script's restart is never a slip of the finger, so it needs no second press."""
        match event:
            case Press(Action.FULLSCREEN):
                self._options.set("fullscreen", not self.store.settings.fullscreen)
            case Press(Action.FROST_VIEW):
                self.glass.next_view()
            case Press(Action.FROST_PAUSE):
                self.glass.history_paused = not self.glass.history_paused
            case Press(Action.FROST_STEP):
                self.glass.step_history()
            case Press(Action.RESTART) if not self.menu_stack.on_title:
                self._restart(sure=scripted)
            case Press(action):
                self._press(action)
            case Release(action):
                self.director.release(action)
                self.menu_stack.key_repeat.release(action)
            case Pointer():
                self._point(event)
            case Touch(finger, u, v, pressure):
                self.glass.touch(self.clock.real_time, u, v, pressure, finger)
                if self.glass.enabled:
                    self.menu_stack.wipe_fade.touch(finger, u, v)
                return
            case Lift(finger):
                self.glass.lift(self.clock.real_time, finger)
                self.menu_stack.wipe_fade.lift(finger)
                return
            case Notice.QUIT:
                self.playthrough.quit()
            case Notice.FOCUS_LOST | Notice.PAD_LOST:
                self.director.release(*Action)
                if not self.menu_stack.pauses and not self.menu_stack.on_title:
                    self.playthrough.pause()
        self.sync()

    def tap(self, action: Action) -> None:
        """Press an action and let it go, unless the player is holding it."""
        held = action in self.director.held
        self.handle(Press(action))
        if not held:
            self.handle(Release(action))

    @property
    def _keys_play(self) -> bool:
        """Whether the keys move the block, as they also do in frame advance."""
        return self.mode.keys_play and not self.menu_stack.showing

    def _press(self, action: Action) -> None:
        playing = self._keys_play
        self.director.press(action, for_world=playing)
        if not self.menu_stack.showing and self.mode.press(action):
            return
        if action is Action.STEP:
            self._step_once()
        elif not (playing and action in _WORK_IN_FRAME_ADVANCE):
            self._press_in_menus(action)

    def _restart(self, *, sure: bool) -> None:
        """Once a flag has been passed there is something to lose, so it takes a second press."""
        run = self.director.run
        at_the_start = run.layout.objects[run.state.checkpoint].kind is Kind.SPAWN
        nothing_to_lose = at_the_start or run.state.won_at or not self.mode.keys_play
        if sure or nothing_to_lose or (self._restart_asked and self._restart_asked.active):
            self.playthrough.restart()
        else:
            self._restart_asked = self.clock.schedule_real(_CONFIRM_SECONDS)
            words = f"Press {self.labels[Action.RESTART]} again to restart the level"
            self.stage.toast = Toast(words, seconds=_CONFIRM_SECONDS)

    def _press_in_menus(self, action: Action) -> None:
        menus = self.menu_stack
        menu = self.menu_stack.top
        was_hidden = menus.hidden
        menus.hidden = False
        # The dash key also closes a menu page. It never closes the pause menu, or a dash that was
        # pressed just after pausing would resume the game.
        goes_back = action is Action.PAUSE or (action is Action.DASH and menu and not menu.pauses)
        if was_hidden:  # Frame advance hid the menu. A key shows it again, and chooses nothing.
            if action is Action.PAUSE:
                menus.resume()
                self._menu_answered("back")
        elif menu and menu.dismissable and goes_back:
            menus.pop()
            self._menu_answered("back")
        elif action is Action.PAUSE:
            self.playthrough.pause()
            self._menu_answered("pause")
        elif menu:
            menus.wipe_fade.stop()
            menus.key_repeat.press(action)
            self._menu_answered(menu.press(action))

    def _step_once(self) -> None:
        """Frame advance: pause, take one step, and hide the menu and the frost to show it."""
        if not self.mode.stop_for_frame_advance() and not self.menu_stack.pauses:
            self.playthrough.pause()
        self.director.attempt.mark_assisted()
        self.director.impacts.age_by(self.clock.fixed_dt)
        self.clock.step_once(self.step)
        self.menu_stack.hidden = self.menu_stack.pauses
        self.glass.hide()

    def _point(self, pointer: Pointer) -> None:
        canvas = Canvas(self.size, self.typeface)
        place = pointer.u * canvas.width, pointer.v * canvas.height
        clicked = pointer.down and not self._button_down
        self._button_down = pointer.down
        if self.menu_stack.hidden:
            self.menu_stack.hidden = not clicked
        elif self.menu_stack.top:
            clicked &= not self.menu_stack.faded_by_wipe  # Never choose a row that is hard to see.
            self._menu_answered(self.menu_stack.top.point(canvas, *place, clicked, pointer.down))
        else:
            self.mode.point(canvas, *place, clicked, pointer.down)

    def _menu_answered(self, sound: str | None) -> None:
        """`sound` is None if the menu ignored the input. Using a menu stops its countdown."""
        if sound:
            self.playthrough.menus.stop_countdown()
            self._feedback.play_menu(sound)

    # The picture

    def energy_bar(self) -> EnergyBar:
        bar = self.hud.energy_bar(self.size, self.mode.run)
        return self.hooks.energy_bar(bar._replace(opacity=self._hud_style().opacity))

    def _hud_style(self) -> Style:
        """Over play the HUD is see-through, and the ending fades it. Not so in a pause."""
        solid = 1.0 if self.hud.compact else self.menu_stack.pause_opacity
        opacity = max(1 - cleared(self.mode.run), solid)
        return Style(self.size, self.typeface, opacity, SEE_THROUGH + (1 - SEE_THROUGH) * solid)

    def _run_status(self) -> RunStatus:
        director = self.director
        attempt = director.attempt
        why_untimed = ""
        if attempt.bugged and not director.command_source:
            why_untimed = "No record: a lab bug was on"
        elif attempt.assisted and attempt.races:
            why_untimed = "No best time in this run"
        return RunStatus(director.real_seconds, director.focusing, attempt.races, why_untimed)

    def _pause_keys(self) -> list[Layer]:
        """The list of all the keys or, in frame advance, why the world stands still."""
        menus = self.menu_stack
        style = Style(self.size, self.typeface)
        if self.mode.keys_play and menus.hidden:
            return [FRAME_ADVANCE.at_bottom(style._replace(backing=SEE_THROUGH), self.labels)]
        if self.mode.keys_play and menus.pause_opacity:
            return [ALL_KEYS.at_bottom(style.faded(menus.pause_opacity), self.labels)]
        return []

    def draw_list(self, alpha: float) -> DrawList:
        """The picture, `alpha` of the way through the last step. Building it changes nothing."""
        size = self.size
        run = self.mode.run
        labels = self.labels
        scenery = self.scene.scenery(size, self.hooks.alpha(alpha))
        style = self._hud_style()

        under = Canvas(size, self.typeface, 1 - self.menu_stack.opacity, style.backing)
        offer_left = self.director.offer_left
        hints = []
        # Hints would distract from the brief offer of a rewind, and from the dawn after a win.
        if offer_left is None and not clock_stopped(run.layout.level, self.director.run.state):
            player_x, _ = player_position(run, alpha)
            margins = self.hud.lab_margins
            hints = signs(under, run, scenery, player_x, labels, self.mode.answers, margins)
        if under.opacity:
            self.mode.draw(under, labels)
        if offer_left is not None and under.opacity:
            draw_offer(under, run, scenery.frustum, offer_left, labels)
        under.opacity = 1
        if not self.hud.compact:  # The lab draws it, over its own panels.
            self.stage.toast.draw(under, low=self.menu_stack.showing)
        layers = [
            under.layer,
            self.menu_stack.layer(size, self.typeface, labels),
            *self.hud.layers(style, self.clock, run, self._run_status()),
            *self.mode.layers(style, labels),
            *self._pause_keys(),
        ]
        glass = self.hooks.glass(self.glass.peek())
        return DrawList(size, scenery, glass, hints, layers, self.energy_bar())

    def mark_drawn(self) -> None:
        """The renderer has wiped the frost with the draw list's touches, so forget them."""
        self.glass.take_frame()
