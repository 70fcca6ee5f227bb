"""What is being played or watched, and what follows from winning it."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from game.director import Director
from game.errors import BadInput
from game.files.best_runs import BestRuns
from game.files.levels import LevelWatcher, find_level, load_level
from game.files.progress import Record
from game.files.store import Store
from game.shell import campaign
from game.shell.options import Options
from game.shell.screens import Screens
from game.shell.viewer import Viewer
from game.timing import Timer
from game.view.menu import Item, Menu
from game.view.menu_stack import MenuStack
from game.view.toast import Toast
from game.world.level import Level
from game.world.replay import Diverged, Playback, Recorder, Replay
from game.world.run import Run
from game.world.state import Command, Event, Happened

log = logging.getLogger(__name__)

_RESULTS_DELAY_SECONDS = 0.9
_RELOAD_SECONDS = 0.3


class Flow:
    """`on_cut` is called whenever the director's run is a new one, or has jumped."""

    def __init__(
        self,
        director: Director,
        menus: MenuStack,
        store: Store,
        options: Options,
        on_cut: Callable[[], None],
    ) -> None:
        self.screens = Screens(menus, store, options, self)
        self.running = True
        self.toast = Toast()
        self.viewer: Viewer | None = None
        self.ghost: Run | None = None
        self.recorder: Recorder | None = None  # of the run that `--record` saves
        self._director = director
        self._menus = menus
        self._store = store
        self._on_cut = on_cut
        self._best_runs = BestRuns(store.data_folder)
        self._level = director.run.layout.level
        self._built_in = True
        self._watcher: LevelWatcher | None = None
        self._ghost_commands: Iterator[Command] = iter(())
        self._way_back: Callable[[], None] | None = None  # from a replay to its results card

    def open(self, path: Path, level: Level) -> None:
        self._level, self._built_in = level, campaign.is_built_in(path)
        self._watcher = None if self._built_in else LevelWatcher(path)
        self._play()

    def play(self, name: str) -> None:
        try:
            path = find_level(name)
            self.open(path, load_level(path))
        except BadInput as error:
            self._complain(error)
        else:
            self.toast = Toast(campaign.title_of(name))

    def restart(self) -> None:
        if self.viewer:
            self.watch_playback(self.viewer.playback, self._way_back)
        else:
            self._play()

    def quit(self) -> None:
        self.running = False

    def pause(self) -> None:
        self.screens.pause(*[Item("Leave the replay", self._way_back)] if self._way_back else [])

    def every_second(self, callback: Callable[[], None]) -> Timer:
        return self._director.own(self._director.clock.schedule_real(1, callback, repeat=True))

    def stepped(self, events: list[Event]) -> None:
        if self.ghost:
            command = next(self._ghost_commands, None)
            self.ghost.rest() if command is None else self.ghost.step(command)
        if not self.viewer and any(event.what is Happened.WIN for event in events):
            self._won()

    def _begin(self, run: Run, pilot: Playback | None = None) -> None:
        self.screens.stop_countdown()
        self._menus.clear()
        if self.viewer:
            self._director.set_speed(extra=1)
        self.viewer = self.ghost = self._way_back = None
        self.toast = Toast()
        self._director.start(run, pilot)
        self._on_cut()

    def _play(self) -> None:
        before, run = self._director.run, Run(self._level)
        moved_on = before.state.won_at and before.layout.level.name != self._level.name
        self._begin(run)
        if not (moved_on and self.recorder):  # A won run outlives the start of the next level.
            self.recorder = self._director.recorder
        best = self._best_runs.load(self._level.name) if self._built_in else None
        if best and best.same_course(self._level, run.layout.tuning):
            self.ghost, self._ghost_commands = best.new_run(), iter(best.commands)
        if self._watcher:
            clock, look = self._director.clock, partial(self._reload, self._watcher)
            self._director.own(clock.schedule_real(_RELOAD_SECONDS, look, repeat=True))

    def _reload(self, watcher: LevelWatcher) -> None:
        error = watcher.error
        if level := watcher.poll():
            self._level = level
            self._play()
            self.toast = Toast("Level reloaded")
        elif watcher.error and watcher.error != error:
            self.toast = Toast(f"Keeping the last good level. {watcher.error}", seconds=8)

    def _won(self) -> None:
        director, run = self._director, self._director.run
        self.recorder = director.recorder
        remark = self._keep_records(run) if self._built_in else "Level complete"
        show = partial(self.screens.results, run, remark, self._built_in)
        director.own(director.clock.schedule_world(_RESULTS_DELAY_SECONDS, show))

    def _keep_records(self, run: Run) -> str:
        """Save whatever this run has earned, and say what that was."""
        director, records, name = self._director, self._store.records, self._level.name
        if director.faulty:
            return "A bug was switched on, so nothing is recorded"
        best = records.of(name).best_steps
        steps = None if director.assisted else run.timer_steps
        records.add(name, Record(True, steps, run.state.tally.coins))
        self._store.save_records()
        if steps is None:
            return "The free time keys were used, so no best time"
        if self.ghost is None or best is None or steps < best:
            self._best_runs.keep(director.recorder.replay())
        return "New best time" if best is None or steps < best else "Level complete"

    def watch(self) -> None:
        """The run that has just been won, with a way back to its results."""
        self._watch(self._director.recorder.replay(), self._menus.top)

    def best_runs(self) -> list[str]:
        return [name for name in campaign.ALL if self._best_runs.has(name)]

    def watch_best(self, name: str) -> None:
        if replay := self._best_runs.load(name):
            self._watch(replay, None)
        else:
            self.toast = Toast("That replay cannot be read")

    def _watch(self, replay: Replay, card: Menu | None) -> None:
        director = self._director
        run, recorder = director.run, director.recorder

        def back_to_card(card: Menu) -> None:
            self._begin(run)
            director.recorder = recorder
            self._menus.push(card)

        try:
            self.watch_playback(Playback(replay), partial(back_to_card, card) if card else None)
        except Diverged as error:
            self._complain(error)

    def watch_playback(
        self, playback: Playback, way_back: Callable[[], None] | None = None
    ) -> None:
        playback.seek(0)
        self._begin(playback.run, playback)
        self.viewer, self._way_back = Viewer(playback, self._director, self._on_cut), way_back
        self.toast = Toast("Replay at full speed")

    def _complain(self, error: Exception) -> None:
        log.warning("%s", error)
        self.toast = Toast(str(error), seconds=8)
