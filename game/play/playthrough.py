"""What is being played or watched, and what follows from winning it."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from game import gc_control
from game.errors import BadInput
from game.levels.loading import LevelWatcher, find_level, load_level
from game.play import campaign
from game.play.director import Director
from game.play.menus import Menus
from game.play.options import Options
from game.play.viewer import Viewer
from game.saves.best_runs import BestRuns
from game.saves.progress import Record
from game.saves.replays import load_replay
from game.saves.store import Store
from game.timing import Timer
from game.view.menu import Item
from game.view.menu_stack import MenuStack
from game.view.toast import Toast
from game.world.level import Level
from game.world.replay import MOST_STEPS, Diverged, Playback, Replay
from game.world.run import Run
from game.world.state import Command, Event, EventKind

log = logging.getLogger(__name__)

RESULTS_DELAY_SECONDS = 0.9
_RELOAD_SECONDS = 0.3


class Playthrough:
    """`on_cut` is called whenever the director's run is a new one, or has jumped.

    `sync` brings menus, effects and the pause up to this instant, in the middle of a frame too.
    """

    def __init__(
        self,
        director: Director,
        menu_stack: MenuStack,
        store: Store,
        options: Options,
        on_cut: Callable[[], None],
        sync: Callable[[], None],
    ) -> None:
        self._best_runs = BestRuns(store.data_folder, store.records)
        self.menus = Menus(menu_stack, store.records, self._best_runs, options, self)
        self.running = True
        self.toast = Toast()
        self.viewer: Viewer | None = None
        self.ghost: Run | None = None
        self._director = director
        self._menu_stack = menu_stack
        self._store = store
        self._on_cut = on_cut
        self._sync = sync
        self._level = director.run.layout.level
        self._watcher: LevelWatcher | None = None  # A built-in level has none, and keeps records.
        self._ghost_commands: Iterator[Command] = iter(())
        self._winning_run: Replay | None = None
        self._last_played: Replay | None = None
        self._way_out: Item | None = None  # of a replay

    def open(self, path: Path, level: Level, *, built_in: bool = False) -> None:
        """A built-in level keeps records. Any other is reloaded when `path` is saved."""
        self._level = level
        self._watcher = None if built_in else LevelWatcher(path)
        self._play()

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

    def pause(self) -> None:
        self.menus.pause(*[self._way_out] if self._way_out else [])

    def recording(self) -> Replay:
        """What `--record` saves: the latest run that had any input, or else this one."""
        recorder = self._director.recorder
        if recorder.has_input or self._last_played is None:
            return recorder.replay()
        return self._last_played

    def every_second(self, callback: Callable[[], None]) -> Timer:
        return self._after(self._director.clock.schedule_real, 1, callback, repeat=True)

    def _after(
        self,
        schedule: Callable[[float, Callable[[], None], bool], Timer],
        seconds: float,
        callback: Callable[[], None],
        repeat: bool = False,
    ) -> Timer:
        """A timer that ends with this run. What it opens or pauses starts at its own instant."""

        def call() -> None:
            self._sync()
            callback()
            self._sync()

        return self._director.own(schedule(seconds, call, repeat))

    def stepped(self, events: list[Event]) -> None:
        if self.ghost:
            command = next(self._ghost_commands, None)
            self.ghost.rest() if command is None else self.ghost.step(command)
        if self.viewer:
            if self.viewer.playback.finished:  # Stop on its last state, at this very instant.
                self._director.run.rest()
                self._sync()
        elif events and any(event.kind is EventKind.WIN for event in events):
            self._won()

    def _begin(self, run: Run, command_source: Playback | None = None) -> None:
        self.menus.stop_countdown()
        self._menu_stack.clear()
        if self.viewer:
            self._director.set_speed(extra=1)
        self.viewer = self.ghost = self._way_out = None
        self.toast = Toast()
        if self._director.recorder.has_input:
            self._last_played = self._director.recorder.replay()
        self._director.start(run, command_source)
        if self._watcher and not command_source:
            look = partial(self._reload, self._watcher)
            self._after(self._director.clock.schedule_real, _RELOAD_SECONDS, look, repeat=True)
        self._on_cut()
        gc_control.collect_all()

    def _play(self) -> None:
        run = Run(self._level)
        self._begin(run)
        if not self._watcher and (best := self._best_runs.ghost(self._level, run.layout.tuning)):
            self.ghost, self._ghost_commands = best.new_run(), iter(best.commands)

    def _reload(self, watcher: LevelWatcher) -> None:
        error = watcher.error
        if level := watcher.poll():
            self._level, paused = level, self._menu_stack.pauses
            self._play()
            if paused:  # as it will be, while the editor has the focus
                self.pause()
            self.toast = Toast("Level reloaded")
        elif watcher.error and watcher.error != error:
            self.toast = Toast(f"Keeping the last good level. {watcher.error}", seconds=8)

    def _won(self) -> None:
        run = self._director.run
        remark = "Level complete" if self._watcher else self._keep_records(run)

        def show_results() -> None:
            # Taken now, so that it has the goal's sparks and not the wait on the card.
            self._winning_run = self._director.recorder.replay()
            self.menus.results(run, remark, built_in=not self._watcher)

        self._after(self._director.clock.schedule_world, RESULTS_DELAY_SECONDS, show_results)

    def _keep_records(self, run: Run) -> str:
        """Save whatever this run has earned, and say what that was."""
        director = self._director
        if director.faulty:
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
        """The run that has just been won, with a way back to its results."""
        director, card = self._director, self._menu_stack.top
        run, recorder, hitstops = director.run, director.recorder, director.hitstops
        assert card and self._winning_run

        def back_to_card() -> None:
            self._begin(run)
            director.recorder, director.hitstops = recorder, hitstops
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
        self.viewer, self._way_out = Viewer(playback, self._director, self._on_cut), way_out
        self.toast = Toast("Your run, at full speed")

    def _complain(self, error: Exception) -> None:
        log.warning("%s", error)
        self.toast = Toast(str(error), seconds=8)
