"""What is being played or watched, and what follows from winning it."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from dashclock import Timer
from game import gc_control
from game.actions import Action
from game.errors import BadInput
from game.levels.loading import LevelWatcher, find_level, load_level
from game.play import attract, campaign
from game.play.attract import Attract
from game.play.director import Director
from game.play.feedback import Feedback
from game.play.lessons import Lessons
from game.play.level_warnings import all_warnings, warnings_toast
from game.play.menus import Menus
from game.play.options import Options
from game.play.viewer import Viewer
from game.saves.best_runs import BestRuns
from game.saves.progress import Record
from game.saves.replays import load_replay
from game.saves.store import Store
from game.view.interface.menu import Item
from game.view.interface.menu_stack import MenuStack
from game.view.interface.toast import Toast
from game.view.scene.scene import DAWN_SECONDS, Scene
from game.world.level import Level
from game.world.replay import MOST_STEPS, Diverged, Playback, Recorder, Replay
from game.world.run import Run
from game.world.state import Command, Event, EventKind

log = logging.getLogger(__name__)

RESULTS_DELAY_SECONDS = 0.9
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
        self.viewer: Viewer | None = None
        self.attract: Attract | None = None  # the demo, while the title is up
        self.lessons: Lessons | None = None  # in the first level, until it has been won
        self.ghost: Run | None = None
        self.run_number = 0  # grows with each new run, and each seek in a replay
        self._director, self._clock = director, director.clock
        self._scene, self._feedback = scene, feedback
        self._menu_stack = menu_stack
        self._store = store
        self._due_change: Callable[[], None] | None = None
        self._level = director.run.layout.level
        self._watcher: LevelWatcher | None = None  # None for a built-in level
        self._ghost_commands: Iterator[Command] = iter(())
        self._winning_run: Replay | None = None
        self._last_played: Replay | None = None
        self._way_out: Item | None = None  # the pause menu's row for leaving a replay

    def show_title(self) -> None:
        level = load_level(attract.MAP)
        self._leave_run()
        self._start_attract(level)
        self.menus.title()

    def _start_attract(self, level: Level) -> None:
        run = Run(level)
        self.attract = Attract(self._director, run)
        self._director.start(run, self.attract.commands(), live=True)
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
            self.toast = warnings_toast(all_warnings(path, level))

    def play(self, name: str) -> None:
        try:
            path = find_level(name)
            self.open(path, load_level(path), built_in=campaign.is_built_in(name))
        except BadInput as error:
            self._complain(error)
        else:
            self.toast = Toast(campaign.title_of(name))

    def restart(self) -> None:
        if self.viewer:
            self.watch_playback(self.viewer.playback, self._way_out)
        else:
            self._play()

    def quit(self) -> None:
        self.running = False

    def real_seconds(self) -> float:
        return self._director.real_seconds

    def pause(self) -> None:
        self.menus.pause(self._director.run, *[self._way_out] if self._way_out else [])

    def mark_lesson_tried(self, action: Action) -> None:
        if self.lessons and (answer := self.lessons.press(action)):
            self.toast = Toast(answer, seconds=4)
            self._feedback.play_menu("checkpoint")

    def recording(self) -> Replay:
        """What `--record` saves: the latest run that was played, or else this one."""
        recorder = Recorder(Run(self._level)) if self.attract else self._director.recorder
        if self._director.played or self._last_played is None:
            return recorder.replay()
        return self._last_played

    def after(self, real_seconds: float, change: Callable[[], None]) -> Timer:
        return self._clock.schedule_real(real_seconds, partial(self._change_screen, change))

    def _change_screen(self, change: Callable[[], None]) -> None:
        """Called by a timer, in the middle of a tick. It ends the tick, and `advance` then makes
        the change. The new screen is therefore advanced only by the rest of the frame."""
        self._due_change = change
        self._clock.end_tick()

    def advance(self, real_dt: float) -> None:
        self.toast.advance(real_dt)
        if not self.attract:
            self._store.records.seconds_played += real_dt
        change, self._due_change = self._due_change, None
        if change:
            change()

    def stepped(self, events: list[Event]) -> None:
        if self.ghost:
            command = next(self._ghost_commands, None)
            self.ghost.rest() if command is None else self.ghost.step(command)
        if self.viewer:
            if self.viewer.playback.finished:  # Stop on its last state, at this very instant.
                self._director.run.rest()
                self._clock.end_tick()
        elif self.attract and self.attract.paused:
            again = partial(self._change_screen, self._repeat_attract)
            self._clock.schedule_real(attract.PAUSE_SECONDS, again, repeat=True)
            self._clock.end_tick()  # so that the pause begins at this very instant
        elif events and any(event.kind is EventKind.WIN for event in events):
            self._won()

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
        self._scene.pan_tiles = attract.PAN_TILES if self.attract else 0.0
        self._feedback.start(self._director.run)

    def _leave_run(self) -> None:
        self.menus.stop_countdown()
        self._menu_stack.clear()
        if self.viewer:
            self._director.set_speed(extra=1)
        self.viewer = self.attract = self.ghost = self._way_out = self._due_change = None
        self.toast, self.lessons = Toast(), None
        if self._director.played:
            self._last_played = self._director.recorder.replay()

    def _begin(
        self, run: Run, playback: Playback | None = None, best: Replay | None = None
    ) -> None:
        self._leave_run()
        if best:
            self.ghost, self._ghost_commands = best.new_run(), iter(best.commands)
        self._director.start(run, playback)
        if self._watcher and not playback:
            poll = partial(self._poll_files, self._watcher)
            self._clock.schedule_real(_RELOAD_SECONDS, poll, repeat=True)
        self._restart_view()
        gc_control.collect_all()

    def _play(self) -> None:
        run = Run(self._level)
        best = None if self._watcher else self._best_runs.ghost(self._level, run.layout.tuning)
        lessons, first = self.lessons, campaign.CAMPAIGN[0]
        self._begin(run, best=best)
        is_first = not self._watcher and self._level.name == first
        if is_first and not self._store.records.of(first).finished:
            self.lessons = lessons or Lessons()  # A restart keeps what has been ticked off.

    def _poll_files(self, watcher: LevelWatcher) -> None:
        error = watcher.error
        if level := watcher.poll():
            self._change_screen(partial(self._reload, watcher.path, level))
        elif watcher.error and watcher.error != error:
            self.toast = Toast(f"Keeping the last good level. {watcher.error}", seconds=8)

    def _reload(self, path: Path, level: Level) -> None:
        self._level, paused = level, self._menu_stack.pauses
        self._play()
        if paused:  # This is usual: the game pauses when the user switches to the map editor.
            self.pause()
        self.toast = warnings_toast(all_warnings(path, level), "Level reloaded")

    def _won(self) -> None:
        run, self.lessons = self._director.run, None
        remark = "Level complete" if self._watcher else self._keep_records(run)

        def show_results() -> None:
            # End the replay here, after the goal's sparks and before the time spent on the results.
            self._winning_run = self._director.recorder.replay()
            self.menus.results(run, remark, built_in=not self._watcher)

        show = partial(self._change_screen, show_results)
        delay = DAWN_SECONDS if run.layout.level.deadline_steps else RESULTS_DELAY_SECONDS
        self._clock.schedule_world(delay, show)

    def _keep_records(self, run: Run) -> str:
        """Save whatever this run has earned, and say what that was."""
        director = self._director
        if director.bugged:
            return "A bug was switched on, so nothing is recorded"
        timed = not director.assisted and run.timer_steps <= MOST_STEPS
        beaten = timed and self._best_runs.offer(director.recorder.replay())
        record = Record(True, run.timer_steps if timed else None, run.state.score.coins)
        self._store.records.add(self._level.name, record)
        self._store.save_records()
        if director.assisted:
            return "Slow, Hitstop, Fast or Step was used, so no best time"
        return "New best time" if beaten else "Level complete"

    def watch(self) -> None:
        """Replay the run that has just been won. Leaving the replay returns to its results."""
        director, card = self._director, self._menu_stack.top
        run, recorder, hitstops = director.run, director.recorder, director.hitstops
        assisted, bugged, real_seconds = director.assisted, director.bugged, director.real_seconds
        assert card and self._winning_run

        def back_to_card() -> None:
            self._begin(run)
            director.recorder, director.hitstops = recorder, hitstops
            director.assisted, director.bugged = assisted, bugged
            director.real_seconds_at_goal = real_seconds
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
        self._begin(playback.run, playback)
        self.viewer, self._way_out = Viewer(playback, self._director), way_out
        self.toast = Toast("A replay of your run")

    def _complain(self, error: Exception) -> None:
        log.warning("%s", error)
        self.toast = Toast(str(error), seconds=8)
