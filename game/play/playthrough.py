"""What is being played or watched, and what follows from winning it."""

from functools import partial
from pathlib import Path

from game import gc_control
from game.errors import BadInput
from game.levels.loading import LevelWatcher, find_level, load_level
from game.play import campaign
from game.play.level_warnings import warnings_toast
from game.play.menus import Menus, Outcome
from game.play.modes.finale import Finale, Flight
from game.play.modes.mode import Mode
from game.play.modes.playing import Playing
from game.play.modes.title import TITLE_MAP, Title
from game.play.modes.watching import Watching
from game.play.options import Options
from game.play.stage import Change, Stage
from game.saves.best_runs import BestRuns
from game.saves.replays import load_replay
from game.saves.store import Store
from game.view.interface.menu import Item
from game.view.interface.toast import Toast
from game.view.scene.scene import DAWN_SECONDS
from game.world.hub import touched_hub
from game.world.level import Level
from game.world.replay import Diverged, Playback, Recorder, Replay
from game.world.run import Run

RESULTS_DELAY_SECONDS = 0.9
_RELOAD_SECONDS = 0.3


class Playthrough:
    def __init__(self, stage: Stage, store: Store, options: Options) -> None:
        self._best_runs = BestRuns(store.data_folder, store.records)
        self.menus = Menus(stage, store.records, self._best_runs, options, self)
        self.running = True
        self.mode: Mode = Playing(stage, self._won)
        self._stage = stage
        self._director = stage.director
        self._clock = stage.clock
        self._menu_stack = stage.menu_stack
        self._store = store
        self._level = stage.director.run.layout.level  # the one that a restart plays
        self._watcher: LevelWatcher | None = None  # None for a built-in level
        self._winning_run: Replay | None = None  # what the results card offers to replay
        self._last_played: Replay | None = None  # for `--record`, once that run has been left

    @property
    def viewer(self) -> Watching | None:
        return self.mode if isinstance(self.mode, Watching) else None

    def show_title(self) -> None:
        level = load_level(TITLE_MAP)
        self._leave_run()
        self.mode = Title(self._stage, level)
        self.menus.title()

    def open(self, path: Path, level: Level, *, built_in: bool = False) -> None:
        """A built-in level keeps records. Any other is reloaded when `path` is saved."""
        self._level = level
        self._watcher = None if built_in else LevelWatcher(path)
        self._play()
        if not built_in:
            self._stage.toast = warnings_toast(path, level)

    def play(self, name: str) -> None:
        try:
            path = find_level(name)
            self.open(path, load_level(path), built_in=campaign.is_built_in(name))
        except BadInput as error:
            self._stage.complain(error)
        else:
            self._stage.toast = Toast(campaign.title_of(name))

    def restart(self) -> None:
        if viewer := self.viewer:
            self.watch_playback(viewer.playback, viewer.way_out)
        else:
            self._play()

    def quit(self) -> None:
        self.running = False

    def pause(self) -> None:
        self.menus.pause(self.mode.way_out)

    def recording(self) -> Replay:
        """What `--record` saves: the latest run that was played, or else this one."""
        if self._last_played and not self._director.played:
            return self._last_played
        if self._menu_stack.on_title:
            return Recorder(Run(self._level)).replay()
        return self._director.attempt.recorder.replay()

    def advance(self, real_dt: float) -> None:
        if not self._menu_stack.on_title:
            self._store.records.seconds_played += real_dt

    def _leave_run(self) -> None:
        self.menus.stop_countdown()
        self._stage.clear()
        self.mode.leave()
        if self._director.played:
            self._last_played = self._director.attempt.recorder.replay()

    def _begin(self, mode: Mode, run: Run, playback: Playback | None = None) -> None:
        self._leave_run()
        self.mode = mode
        self._director.start(run, playback)
        if self._watcher and not playback:
            poll = partial(self._poll_files, self._watcher)
            self._clock.schedule_real(_RELOAD_SECONDS, poll, repeat=True)
        self._stage.restart_view(mode.ghost)
        gc_control.collect_all()

    def _play(self) -> None:
        run = Run(self._level)
        best = None if self._watcher else self._best_runs.ghost(self._level, run.layout.tuning)
        is_new = not any(record.finished for record in self._store.records.levels.values())
        self._begin(Playing(self._stage, self._won, best, new_player=is_new), run)
        if not self._watcher:
            attempt = self._director.attempt
            attempt.races = self._best_runs.best_steps(self._level.name) is not None
            attempt.teaches_time_keys = self._level.name == campaign.CAMPAIGN[0]

    def _poll_files(self, watcher: LevelWatcher) -> None:
        error = watcher.error
        if level := watcher.poll():
            self._stage.change_screen(partial(self._reload, watcher.path, level))
        elif watcher.error and watcher.error != error:
            self._stage.toast = Toast(f"Keeping the last good level. {watcher.error}", seconds=8)

    def _reload(self, path: Path, level: Level) -> None:
        self._level = level
        paused = self._menu_stack.pauses
        self._play()
        if paused:  # This is usual: the game pauses when the user switches to the map editor.
            self.pause()
        self._stage.toast = warnings_toast(path, level, "Level reloaded")

    def _won(self, flight: Flight) -> None:
        run = self._director.run
        outcome = Outcome("Level complete") if self._watcher else self._keep_records(run)

        def end_replay() -> None:
            self._winning_run = self._director.attempt.recorder.replay()

        def show_results() -> None:
            if not self._winning_run:
                end_replay()
            self.menus.results(run, outcome, built_in=not self._watcher)

        # The replay ends after the goal's sparks or the dawn. It holds no encore and no results.
        delay = DAWN_SECONDS if run.layout.level.deadline_steps else RESULTS_DELAY_SECONDS
        self._winning_run = None
        self._clock.schedule_world(delay, end_replay)
        if touched_hub(run.layout, run.state):
            finale = partial(self._begin_finale, flight, show_results)
            self._stage.after_world(RESULTS_DELAY_SECONDS, finale)
        else:
            self._stage.after_world(delay, show_results)

    def _begin_finale(self, flight: Flight, show_results: Change) -> None:
        def done() -> None:
            self.mode = Playing(self._stage, self._won)
            show_results()

        self.mode = Finale(self._stage, flight.states(), done)

    def _keep_records(self, run: Run) -> Outcome:
        """Save whatever this run has earned, and say what that was."""
        attempt = self._director.attempt
        if attempt.bugged:
            return Outcome("A bug was switched on, so nothing is recorded")
        timed = not attempt.assisted and not attempt.recorder.missed_steps
        beaten = self._best_runs.won(attempt.recorder.replay(), run.state.score.coins, timed=timed)
        unsaved = ""
        if not self._store.save_records():
            unsaved = "This win could not be saved"
        elif run.layout.level.name in self._best_runs.unsaved:
            unsaved = "Your ghost could not be saved"
        if attempt.assisted:
            return Outcome("No best time: you used Slow, Hitstop,\nFast, Step or the lab", unsaved)
        if not timed:
            return Outcome("The run outlasted its recording, so no best time", unsaved)
        return Outcome("New best time" if beaten else "Level complete", unsaved)

    def watch(self) -> None:
        """Replay the run that has just been won. Leaving the replay returns to its results."""
        attempt = self._director.attempt
        card = self._menu_stack.top
        assert card and self._winning_run

        def back_to_card() -> None:
            self._begin(Playing(self._stage, self._won), attempt.run)
            self._director.attempt = attempt
            self._menu_stack.push(card)

        self._watch(self._winning_run, Item("Leave the replay", back_to_card))

    def watch_best(self, name: str, older: bool) -> None:
        try:
            path = self._best_runs.older(name) if older else None
            replay = load_replay(path) if path else self._best_runs.best(name)
        except BadInput as error:
            self._stage.complain(error)
            return
        if replay:
            self._watch(replay, Item("Play this level", partial(self.play, name)))

    def _watch(self, replay: Replay, way_out: Item) -> None:
        try:
            self.watch_playback(Playback(replay), way_out)
        except Diverged as error:
            self._stage.complain(error)

    def watch_playback(self, playback: Playback, way_out: Item | None = None) -> None:
        playback.seek(0)
        self._begin(Watching(self._stage, playback, way_out), playback.run, playback)
        self._stage.toast = Toast("A replay of your run")
