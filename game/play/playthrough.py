"""What is being played or watched, and what follows from winning it."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dashclock import Timer
from game import gc_control
from game.actions import Action
from game.errors import BadInput
from game.levels.loading import LevelWatcher, find_level, load_level
from game.play import campaign
from game.play.attract import ATTRACT_MAP, PAN_TILES, PAUSE_SECONDS, Attract
from game.play.director import Director
from game.play.encore import Encore, Flight
from game.play.feedback import Feedback
from game.play.lessons import Lessons
from game.play.level_warnings import warnings_toast
from game.play.menus import Menus
from game.play.modes import Finale, Ghost, Mode, Playing, Title, Watching
from game.play.options import Options
from game.play.viewer import Viewer
from game.saves.best_runs import BestRuns
from game.saves.replays import load_replay
from game.saves.store import Store
from game.view.interface.hud import in_seconds
from game.view.interface.menu import Item
from game.view.interface.menu_stack import MenuStack
from game.view.interface.toast import Toast
from game.view.scene.scene import DAWN_SECONDS, Scene
from game.world.deadline import steps_left
from game.world.hub import touched_hub
from game.world.level import STEPS_PER_SECOND, Level
from game.world.replay import Diverged, Playback, Recorder, Replay
from game.world.run import Run
from game.world.state import Event, EventKind

log = logging.getLogger(__name__)

RESULTS_DELAY_SECONDS = 0.9
_MORNING_SECONDS = 0.8  # of full daylight after an encore, before the results cover it
_RELOAD_SECONDS = 0.3


class Playthrough:
    def __init__(
        self,
        director: Director,
        scene: Scene,
        feedback: Feedback,
        menu_stack: MenuStack,
        store: Store,
        options: Options,
    ) -> None:
        self._best_runs = BestRuns(store.data_folder, store.records)
        self.menus = Menus(menu_stack, store.records, self._best_runs, options, self)
        self.running = True
        self.toast = Toast()
        self.mode: Mode = Playing()
        self.run_number = 0  # grows with each new run, and each seek in a replay
        self._director = director
        self._clock = director.clock
        self._scene = scene
        self._feedback = feedback
        self._menu_stack = menu_stack
        self._store = store
        self._due_change: Callable[[], None] | None = None  # see `_change_screen`
        self._level = director.run.layout.level  # the one that a restart plays
        self._watcher: LevelWatcher | None = None  # None for a built-in level
        self._winning_run: Replay | None = None  # what the results card offers to replay
        self._last_played: Replay | None = None  # for `--record`, once that run has been left

    @property
    def viewer(self) -> Viewer | None:
        return self.mode.viewer if isinstance(self.mode, Watching) else None

    @property
    def encore(self) -> Encore | None:
        return self.mode.encore if isinstance(self.mode, Finale) else None

    @property
    def shown_run(self) -> Run:
        """The run that is seen and heard."""
        return self.encore.run if self.encore else self._director.run

    @property
    def ghost(self) -> Run | None:
        return self.mode.ghost.run if isinstance(self.mode, Playing) and self.mode.ghost else None

    @property
    def lessons(self) -> Lessons | None:
        return self.mode.lessons if isinstance(self.mode, Playing) else None

    @property
    def stopped(self) -> bool:
        """Whether the title's demo or the replay has stopped the world, with no pause menu."""
        match self.mode:
            case Title(attract):
                return attract.paused
            case Watching(viewer):
                return viewer.stopped
        return False

    def show_title(self) -> None:
        level = load_level(ATTRACT_MAP)
        self._leave_run()
        self._start_attract(level)
        self.menus.title()

    def _start_attract(self, level: Level) -> None:
        run = Run(level)
        attract = Attract(self._director, run)
        self.mode = Title(attract)
        self._director.start(run, attract.commands(), live=True)
        self._restart_view()

    def _repeat_attract(self) -> None:
        if not self._menu_stack.pauses:  # If the player has paused, the demo waits.
            self._start_attract(self._director.run.layout.level)

    def open(self, path: Path, level: Level, *, built_in: bool = False) -> None:
        """A built-in level keeps records. Any other is reloaded when `path` is saved."""
        self._level = level
        self._watcher = None if built_in else LevelWatcher(path)
        self._play()
        if not built_in:
            self.toast = warnings_toast(path, level)

    def play(self, name: str) -> None:
        try:
            path = find_level(name)
            self.open(path, load_level(path), built_in=campaign.is_built_in(name))
        except BadInput as error:
            self._complain(error)
        else:
            self.toast = Toast(campaign.title_of(name))

    def restart(self) -> None:
        if isinstance(self.mode, Watching):
            self.watch_playback(self.mode.viewer.playback, self.mode.way_out)
        else:
            self._play()

    def quit(self) -> None:
        self.running = False

    def real_seconds(self) -> float:
        return self._director.real_seconds

    def pause(self) -> None:
        way_out = self.mode.way_out if isinstance(self.mode, Watching) else None
        self.menus.pause(self.shown_run, *[way_out] if way_out else [])

    def mark_lesson_tried(self, action: Action) -> None:
        if action is Action.REWIND and not self._director.run.state.energy:
            return
        if self.lessons and (answer := self.lessons.press(action)):
            self.toast = Toast(answer, seconds=4)
            self._feedback.play_menu("checkpoint")

    def recording(self) -> Replay:
        """What `--record` saves: the latest run that was played, or else this one."""
        if self._last_played and not self._director.played:
            return self._last_played
        if isinstance(self.mode, Title):
            return Recorder(Run(self._level)).replay()
        return self._director.attempt.recorder.replay()

    def after(self, real_seconds: float, change: Callable[[], None]) -> Timer:
        return self._clock.schedule_real(real_seconds, partial(self._change_screen, change))

    def _change_screen(self, change: Callable[[], None]) -> None:
        """Called by a timer, in the middle of a tick. It ends the tick, and `advance` then makes
        the change. The new screen is therefore advanced only by the rest of the frame."""
        self._due_change = change
        self._clock.end_tick()

    def advance(self, real_dt: float) -> None:
        self.toast.advance(real_dt)
        if not isinstance(self.mode, Title):
            self._store.records.seconds_played += real_dt
        change = self._due_change
        self._due_change = None
        if change:
            change()

    def stepped(self, events: list[Event]) -> None:
        match self.mode:
            case Playing(ghost):
                if ghost:
                    ghost.step()
                if self._director.run.layout.hubs:
                    self.mode.flight.stepped(self._director.run)
                if self._director.attempt.recorder.missed_steps == 1:
                    self._complain("Recording has stopped: a replay holds two hours")
                for event in events:
                    if event.kind is EventKind.SPAWN:
                        self._explain_retry()
                    elif event.kind is EventKind.WIN:
                        self.mode.lessons = None
                        self._won(self.mode.flight)
            case Finale(encore):
                events = encore.step()
                self._feedback.stepped(encore.run, events, attract=False)
                for event in events:
                    if event.kind in (EventKind.KILL, EventKind.DEATH):
                        self._director.impacts.add(event)
            case Watching(viewer) if viewer.playback.finished:
                self._director.run.rest()
                self._clock.end_tick()  # so that it stops on its last state, at this very instant
            case Title(attract) if attract.paused:
                again = partial(self._change_screen, self._repeat_attract)
                self._clock.schedule_real(PAUSE_SECONDS, again, repeat=True)
                self._clock.end_tick()  # so that the pause begins at this very instant

    def _explain_retry(self) -> None:
        """A respawn after the deadline winds the countdown back, which would look like a fault."""
        run = self._director.run
        left = steps_left(run.layout.level, run.state)
        if left and run.state.extra_steps != run.previous.extra_steps:
            given = in_seconds(left / STEPS_PER_SECOND, decimals=1)
            self.toast = Toast(f"Time ran out. You have {given} to try again from here", seconds=3)

    def follow_viewer(self) -> bool:
        """Carry out a seek that the replay viewer has asked for. Return whether there was one."""
        seeks = self.viewer is not None and self.viewer.seek()
        if seeks:
            self._director.impacts.clear()
            self._restart_view()
        return seeks

    def _restart_view(self) -> None:
        """The run is a new one or has jumped, so the camera, frost and sounds start afresh."""
        self.run_number += 1
        self._scene.start(self._director.run, self.ghost)
        self._scene.pan_tiles = PAN_TILES if isinstance(self.mode, Title) else 0.0
        self._feedback.start(self._director.run)

    def _leave_run(self) -> None:
        self.menus.stop_countdown()
        self._menu_stack.clear()
        self._due_change = None
        self.toast = Toast()
        if isinstance(self.mode, Watching):
            self._director.set_speed(extra=1)
        if self._director.played:
            self._last_played = self._director.attempt.recorder.replay()

    def _begin(self, mode: Playing | Watching, run: Run) -> None:
        self._leave_run()
        self.mode = mode
        self._director.start(run, mode.viewer.playback if isinstance(mode, Watching) else None)
        if self._watcher and isinstance(mode, Playing):
            poll = partial(self._poll_files, self._watcher)
            self._clock.schedule_real(_RELOAD_SECONDS, poll, repeat=True)
        self._restart_view()
        gc_control.collect_all()

    def _play(self) -> None:
        run = Run(self._level)
        mode = Playing()
        if not self._watcher and (best := self._best_runs.ghost(self._level, run.layout.tuning)):
            mode.ghost = Ghost(best)
        is_first = not self._watcher and self._level.name == campaign.CAMPAIGN[0]
        if is_first and not self._store.records.of(self._level.name).finished:
            mode.lessons = self.lessons or Lessons()  # A restart keeps what is ticked off.
        self._begin(mode, run)
        self._director.attempt.teaches_time_keys = is_first

    def _poll_files(self, watcher: LevelWatcher) -> None:
        error = watcher.error
        if level := watcher.poll():
            self._change_screen(partial(self._reload, watcher.path, level))
        elif watcher.error and watcher.error != error:
            self.toast = Toast(f"Keeping the last good level. {watcher.error}", seconds=8)

    def _reload(self, path: Path, level: Level) -> None:
        self._level = level
        paused = self._menu_stack.pauses
        self._play()
        if paused:  # This is usual: the game pauses when the user switches to the map editor.
            self.pause()
        self.toast = warnings_toast(path, level, "Level reloaded")

    def _won(self, flight: Flight) -> None:
        run = self._director.run
        remark = "Level complete" if self._watcher else self._keep_records(run)

        def end_replay() -> None:
            self._winning_run = self._director.attempt.recorder.replay()

        def show_results() -> None:
            if not self._winning_run:
                end_replay()
            self.menus.results(run, remark, built_in=not self._watcher)

        # The replay ends after the goal's sparks or the dawn. It holds no encore and no results.
        delay = DAWN_SECONDS if run.layout.level.deadline_steps else RESULTS_DELAY_SECONDS
        self._winning_run = None
        self._clock.schedule_world(delay, end_replay)
        if touched_hub(run.layout, run.state):
            finale = Finale(Encore(run, flight.states()), show_results)
            self._after_world(RESULTS_DELAY_SECONDS, partial(self._begin_encore, finale))
        else:
            self._after_world(delay, show_results)

    def _after_world(self, world_seconds: float, change: Callable[[], None]) -> None:
        self._clock.schedule_world(world_seconds, partial(self._change_screen, change))

    def _begin_encore(self, finale: Finale) -> None:
        self.mode = finale
        self._scene.cut_to(finale.encore.run)
        self._after_world(finale.encore.seconds + DAWN_SECONDS + _MORNING_SECONDS, self.end_encore)

    def end_encore(self) -> None:
        """Go on to the results. If the player has skipped to them already, it does nothing."""
        if isinstance(finale := self.mode, Finale):
            self.mode = Playing()
            self._scene.cut_to(self._director.run)
            finale.show_results()

    def _keep_records(self, run: Run) -> str:
        """Save whatever this run has earned, and say what that was."""
        attempt = self._director.attempt
        if attempt.bugged:
            return "A bug was switched on, so nothing is recorded"
        timed = not attempt.assisted and not attempt.recorder.missed_steps
        beaten = self._best_runs.won(attempt.recorder.replay(), run.state.score.coins, timed=timed)
        self._store.save_records()
        if attempt.assisted:
            return "Slow, Hitstop, Fast or Step was used, so no best time"
        if not timed:
            return "The run outlasted its recording, so no best time"
        return "New best time" if beaten else "Level complete"

    def watch(self) -> None:
        """Replay the run that has just been won. Leaving the replay returns to its results."""
        attempt = self._director.attempt
        card = self._menu_stack.top
        assert card and self._winning_run

        def back_to_card() -> None:
            self._begin(Playing(), attempt.run)
            self._director.attempt = attempt
            self._menu_stack.push(card)

        self._watch(self._winning_run, Item("Leave the replay", back_to_card))

    def watch_best(self, name: str, older: bool) -> None:
        try:
            path = self._best_runs.older(name) if older else None
            replay = load_replay(path) if path else self._best_runs.best(name)
        except BadInput as error:
            self._complain(error)
            return
        if replay:
            self._watch(replay, Item("Play this level", partial(self.play, name)))

    def _watch(self, replay: Replay, way_out: Item) -> None:
        try:
            self.watch_playback(Playback(replay), way_out)
        except Diverged as error:
            self._complain(error)

    def watch_playback(self, playback: Playback, way_out: Item | None = None) -> None:
        playback.seek(0)
        self._begin(Watching(Viewer(playback, self._director), way_out), playback.run)
        self.toast = Toast("A replay of your run")

    def _complain(self, error: Exception | str) -> None:
        log.warning("%s", error)
        self.toast = Toast(str(error), seconds=8)
