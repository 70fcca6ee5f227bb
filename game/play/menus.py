"""The way through the game: title, level select, pause, results and ending, as menus.

The results appear after a delay in world time, so that the goal's sparks can finish. Their
countdown to the next level runs on real time.
"""

import math
from functools import partial
from typing import Protocol

from dashclock import Timer
from game.play import campaign
from game.play.options import Options
from game.play.stage import Stage
from game.saves.best_runs import BestRuns
from game.saves.progress import Records
from game.view.interface.hud import in_seconds, run_time, world_seconds
from game.view.interface.menu import PAUSE_WIDTH, RESULTS_WIDTH, Item, Menu
from game.world.deadline import steps_left
from game.world.level import STEPS_PER_SECOND, Kind
from game.world.run import Run

COUNTDOWN_SECONDS = 6
_IGNORE_JUMP_SECONDS = 0.7  # so that a late jump does not choose a row of the results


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

    def pause(self, run: Run, way_out: Item | None) -> None:
        """The pause menu. Over the title it stops the demo, and has no Restart row."""
        self.stop_countdown()
        restart = [] if self._menu_stack.on_title else [Item("Restart", self._game.restart)]
        items = [Item("Resume", self._menu_stack.pop), *restart, *([way_out] if way_out else [])]
        menu = Menu("Paused", [*items, self._levels, self._options, self._quit], pauses=True)
        menu.width = PAUSE_WIDTH
        menu.beside_player = True
        menu.footer = self._pause_footer
        if not self._menu_stack.on_title:
            menu.facts = partial(self._times, run)
        self._menu_stack.push(menu)

    def _pause_footer(self) -> str:
        wipe = "Drag to wipe the frost     " if self._frost_is_on() else ""
        return wipe + "{step} Take one step"

    def _times(self, run: Run) -> list[tuple[str, str]]:
        return [
            ("World", in_seconds(world_seconds(run), decimals=1)),
            ("Real", in_seconds(self._stage.director.real_seconds, decimals=1)),
        ]

    def levels(self) -> None:
        items = [
            Item(campaign.title_of(name), partial(self._game.play, name), partial(str, best))
            for name, best in zip(campaign.ALL, map(self._best, campaign.ALL), strict=True)
        ]
        if self._replays():
            items.append(Item("Watch a best run", self._best_runs))
        self._menu_stack.push_page("Levels", items)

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

    def results(self, run: Run, remark: str, built_in: bool) -> None:
        level = run.layout.level
        score = run.state.score
        best = self._runs.best_steps(level.name) if built_in else None
        facts = [
            ("Time", run_time(run.timer_steps)),
            ("Coins", f"{score.coins}/{len(run.layout.all[Kind.COIN])}"),
            ("Deaths", str(score.deaths)),
        ]
        if best is not None and best != run.timer_steps:
            facts.append(("Best", run_time(best)))
        if (spare_steps := steps_left(level, run.state)) is not None:
            spare = in_seconds(spare_steps / STEPS_PER_SECOND)
            if run.state.extra_steps:
                remark = f"The clock struck, and you stopped it on a retry\n{remark}"
            else:
                remark = f"You stopped the clock with {spare} to spare\n{remark}"
        items = [Item("Play again", self._game.restart), Item("Watch replay", self._game.watch)]
        menu = Menu(level.title, [*items, self._levels], remark, lambda: facts, width=RESULTS_WIDTH)
        menu.dismissable = False
        menu.ignore_jump_seconds = _IGNORE_JUMP_SECONDS
        if built_in and level.name in campaign.CAMPAIGN:
            following = campaign.after(level.name)
            onward = partial(self._game.play, following) if following else self._ending
            label = "Next level" if following else "The end"
            menu.items = [Item(label, onward), *menu.items]
            menu.footer = lambda: f"{label} in {self.seconds_left}" if self.seconds_left else ""
            if self._menu_stack.top is None:  # No countdown if frame advance won during a pause.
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

    def _ending(self) -> None:
        finished = [self._records.of(name).finished for name in campaign.CAMPAIGN]
        records = filter(None, map(self._runs.record, campaign.CAMPAIGN))
        bests = list(filter(None, map(self._runs.best_steps, campaign.CAMPAIGN)))
        minutes, seconds = divmod(int(self._records.seconds_played), 60)
        facts = [
            ("Levels", f"{sum(finished)}/{len(finished)}"),
            ("Coins", str(sum(record.coins for record in records))),
            ("Best total", run_time(sum(bests)) if len(bests) == len(finished) else "none"),
            ("Played", f"{minutes}:{seconds:02}"),
        ]
        again = Item("Race your ghosts", partial(self._game.play, campaign.CAMPAIGN[0]))
        menu = Menu("Good morning", [again, self._levels, self._quit], width=560)
        menu.subtitle = "You stopped the clock, and the sun is up.\nThank you for playing."
        menu.facts = lambda: facts
        menu.footer = lambda: "{lab} opens the time lab, which shows how it all works"
        menu.pauses = True  # so that frost grows over the ending
        self._menu_stack.push(menu)


def _summary(coins: int, best_steps: int | None) -> str:
    time = "finished" if best_steps is None else run_time(best_steps)
    return f"{coins} {'coin' if coins == 1 else 'coins'}   {time}"
