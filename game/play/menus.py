"""The way through the game: title, level select, pause, results and ending, as menus.

The results appear after a delay in world time, so that the goal's sparks can finish. Their
countdown to the next level runs on real time. The ending has no countdown: it waits for the player.
"""

import math
from functools import partial
from typing import NamedTuple, Protocol

from dashclock import Timer
from game.play import campaign
from game.play.options import Options
from game.play.stage import Stage
from game.saves.best_runs import BestRuns
from game.saves.progress import Records
from game.view.interface.hud import in_seconds, run_time
from game.view.interface.menu import PAUSE_WIDTH, RESULTS_WIDTH, Item, Menu
from game.view.interface.wrapping import wrap
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.run import Run

COUNTDOWN_SECONDS = 6
_IGNORE_JUMP_SECONDS = 0.7  # so that a late jump does not choose a row of the results
_NARROW_WIDTH = 440  # of the results card
_NARROW_LETTERS = 12  # of the longest title that is sure to fit it
_ENDING_WIDTH = 290
_ENDING_COLUMNS = 30  # letters in a line of it, roughly


class Outcome(NamedTuple):
    """What a win has earned, and what could not be saved, both in words."""

    remark: str
    unsaved: str = ""


class Actions(Protocol):
    """What a menu row can start."""

    def play(self, name: str) -> None: ...
    def restart(self) -> None: ...
    def watch(self) -> None: ...
    def watch_best(self, name: str, older: bool) -> None: ...
    def quit(self) -> None: ...


class Menus:
    def __init__(
        self,
        stage: Stage,
        records: Records,
        runs: BestRuns,
        options: Options,
        game: Actions,
    ) -> None:
        self._stage = stage
        self._menu_stack = stage.menu_stack
        self._records = records
        self._runs = runs
        self._game = game
        self._options = Item("Options", options.open)
        self._frost_is_on = options.frost_is_on
        self._levels = Item("Levels", self.levels)
        self._quit = Item("Quit", game.quit)
        self._countdown: Timer | None = None

    def title(self) -> None:
        name = campaign.first_unfinished(self._records)
        label = "Play" if name == campaign.CAMPAIGN[0] else "Continue"
        items = [
            Item(label, partial(self._game.play, name)),
            self._levels,
            self._options,
            self._quit,
        ]
        menu = Menu("Block Dash", items, "Pause it. Slow it. Take it back.", width=280, banner=True)
        menu.footer = lambda: "Press {confirm} to start"
        menu.dismissable = False
        self._menu_stack.push(menu)

    def pause(self, way_out: Item | None) -> None:
        """The pause menu. Over the title it stops the demo, and has no Restart row."""
        self.stop_countdown()
        restart = [] if self._menu_stack.on_title else [Item("Restart", self._game.restart)]
        items = [Item("Resume", self._menu_stack.pop), *restart, *([way_out] if way_out else [])]
        menu = Menu("Paused", [*items, self._levels, self._options, self._quit], pauses=True)
        menu.width = PAUSE_WIDTH
        menu.beside_player = True
        menu.footer = lambda: "Drag to wipe the frost" if self._frost_is_on() else ""
        self._menu_stack.push(menu)

    def levels(self) -> None:
        items = [
            Item(campaign.title_of(name), partial(self._game.play, name), partial(str, best))
            for name, best in zip(campaign.ALL, map(self._best, campaign.ALL), strict=True)
        ]
        if self._replays():
            items.append(Item("Watch a best run", self._best_runs))
        self._menu_stack.push_page("Levels", items).footer = partial(str, self._totals())

    def _totals(self) -> str:
        minutes, seconds = divmod(int(self._records.seconds_played), 60)
        played = f"Played for {minutes}:{seconds:02}"
        bests = list(filter(None, map(self._runs.best_steps, campaign.CAMPAIGN)))
        if len(bests) < len(campaign.CAMPAIGN):
            return played
        return f"{played}     Best total {run_time(sum(bests))}"

    def _best_runs(self) -> None:
        self._menu_stack.push_page("Best runs", self._replays())

    def _replays(self) -> list[Item]:
        return [
            Item(campaign.title_of(name) + note, partial(self._game.watch_best, name, bool(note)))
            for name in campaign.ALL
            for note, kept in (("", self._runs.current), (", before it changed", self._runs.older))
            if kept(name)
        ]

    def _best(self, name: str) -> str:
        """A record from before the level changed is shown, as old, until there is a new one."""
        if record := self._runs.record(name):
            return _summary(record.coins, self._runs.best_steps(name))
        old = self._records.of(name)
        return f"old: {_summary(old.coins, old.best_steps)}" if old.finished else ""

    def results(self, run: Run, outcome: Outcome, built_in: bool) -> None:
        name = run.layout.level.name
        items = [
            Item("Play again", self._game.restart),
            Item("Watch replay", self._game.watch),
            self._levels,
        ]
        if built_in and name == campaign.CAMPAIGN[-1]:
            menu = _ending_card(run, outcome, [*items, self._quit])
        else:
            best_steps = self._runs.best_steps(name) if built_in else None
            menu = _results_card(run, outcome, items, best_steps)
        menu.dismissable = False
        menu.ignore_jump_seconds = _IGNORE_JUMP_SECONDS
        if built_in and (following := campaign.after(name)):
            onward = partial(self._game.play, following)
            menu.items = [Item("Next level", onward), *items]
            menu.footer = lambda: f"Next level in {self.seconds_left}" if self.seconds_left else ""
            # It waits if the player has bad news to read, or has won by frame advance in a pause.
            if not outcome.unsaved and self._menu_stack.top is None:
                self._countdown = self._stage.after_real(COUNTDOWN_SECONDS, onward)
        self._menu_stack.push_under(menu)

    @property
    def seconds_left(self) -> int:
        """Of the countdown to the next level, or 0 when there is none."""
        return math.ceil(self._countdown.remaining) if self._countdown else 0

    def stop_countdown(self) -> None:
        """Call when the player uses the results card, so that it stays up while they read it."""
        if self._countdown:
            self._countdown.cancel()


def _results_card(run: Run, outcome: Outcome, items: list[Item], best_steps: int | None) -> Menu:
    score = run.state.score
    facts = [
        ("Time", run_time(run.timer_steps)),
        ("Coins", f"{score.coins}/{len(run.layout.all[Kind.COIN])}"),
        ("Deaths", str(score.deaths)),
    ]
    if best_steps is not None and best_steps != run.timer_steps:
        facts.append(("Best", run_time(best_steps)))
    stopped = f"You stopped the clock {margin}" if (margin := _margin(run)) else ""
    subtitle = "\n".join(filter(None, (stopped, *outcome)))
    title = run.layout.level.title
    width = _NARROW_WIDTH if len(title) <= _NARROW_LETTERS else RESULTS_WIDTH
    return Menu(title, items, subtitle, lambda: facts, width=width)


def _ending_card(run: Run, outcome: Outcome, items: list[Item]) -> Menu:
    """The last level's results. It is small, so that the sunrise shows."""
    lines = [f"{run_time(run.timer_steps)} {_margin(run)}"]
    lines += wrap("\n".join(outcome), _ENDING_COLUMNS)
    menu = Menu("Good morning", items, "\n".join(lines), width=_ENDING_WIDTH, in_corner=True)
    menu.footer = lambda: "{lab} shows how it all works"
    return menu


def _margin(run: Run) -> str:
    """How a deadline was beaten, if the level has one."""
    spare_steps = steps_left(run.layout.level, run.state)
    if spare_steps is None:
        return ""
    if run.state.extra_steps:
        return "on a retry"
    return f"with {in_seconds(spare_steps / STEPS_PER_SECOND)} to spare"


def _summary(coins: int, best_steps: int | None) -> str:
    time = "finished" if best_steps is None else run_time(best_steps)
    return f"{coins} {'coin' if coins == 1 else 'coins'}   {time}"
