"""The way through the game: title, level select, pause, results and ending, as menus.

The results card waits on world time, for the goal's sparks; its countdown runs on real time.
"""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from game.files.store import Store
from game.shell import campaign
from game.shell.options import Options
from game.timing import Timer
from game.view.hud import run_time
from game.view.menu import Item, Menu
from game.view.menu_stack import MenuStack
from game.world.level import Kind
from game.world.run import Run

COUNTDOWN_SECONDS = 6


class Game(Protocol):
    """What a menu can set going."""

    def play(self, name: str) -> None: ...
    def restart(self) -> None: ...
    def watch(self) -> None: ...
    def best_runs(self) -> list[str]: ...
    def watch_best(self, name: str) -> None: ...
    def quit(self) -> None: ...
    def every_second(self, callback: Callable[[], None]) -> Timer: ...


class Screens:
    def __init__(self, menus: MenuStack, store: Store, options: Options, game: Game) -> None:
        self._menus = menus
        self._records = store.records
        self._game = game
        self._options = Item("Options", options.open)
        self._levels = Item("Levels", self.levels)
        self._quit = Item("Quit", game.quit)
        self._countdown: Timer | None = None
        self._seconds_left = 0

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
        menu.footer, menu.dismissable = lambda: "Press {confirm} to start", False
        self._menus.push(menu)

    def pause(self, *extra: Item) -> None:
        self.stop_countdown()
        items = [Item("Resume", self._menus.pop), Item("Restart", self._game.restart), *extra]
        menu = Menu("Paused", [*items, self._levels, self._options, self._quit], pauses=True)
        menu.footer = lambda: "Drag to wipe the frost   {step} steps once"
        self._menus.push(menu)

    def levels(self) -> None:
        items = [
            Item(campaign.title_of(name), partial(self._game.play, name), partial(self._best, name))
            for name in campaign.ALL
        ]
        if self._game.best_runs():
            items.append(Item("Watch a best run", self._replays))
        self._menus.push(Menu("Levels", [*items, Item("Back", self._menus.pop)], width=480))

    def _replays(self) -> None:
        items = [
            Item(campaign.title_of(name), partial(self._game.watch_best, name))
            for name in self._game.best_runs()
        ]
        self._menus.push(Menu("Best runs", [*items, Item("Back", self._menus.pop)]))

    def _best(self, name: str) -> str:
        record = self._records.of(name)
        if not record.finished:
            return ""
        time = "finished" if record.best_steps is None else run_time(record.best_steps)
        return f"{record.coins} coins   {time}"

    def results(self, run: Run, remark: str, built_in: bool) -> Menu:
        level, tally = run.layout.level, run.state.tally
        best = self._records.of(level.name).best_steps if built_in else None
        facts = [
            ("Time", run_time(run.timer_steps)),
            ("Coins", f"{tally.coins}/{len(run.layout.all[Kind.COIN])}"),
            ("Deaths", str(tally.deaths)),
            ("Best", "none" if best is None else run_time(best)),
        ]
        items = [Item("Play again", self._game.restart), Item("Watch replay", self._game.watch)]
        menu = Menu(
            level.title, [*items, self._levels], remark, facts, width=500, dismissable=False
        )
        if built_in and level.name in campaign.CAMPAIGN:
            following = campaign.after(level.name)
            onward = partial(self._game.play, following) if following else self._ending
            label = "Next level" if following else "The end"
            menu.items = [Item(label, onward), *menu.items]
            menu.footer = lambda: f"{label} in {self._seconds_left}" if self._countdown else ""
            self._count_down(onward)
        self._menus.push(menu)
        return menu

    def _count_down(self, then: Callable[[], None]) -> None:
        def count() -> None:
            self._seconds_left -= 1
            if self._seconds_left == 0:
                self.stop_countdown()
                then()

        self._seconds_left = COUNTDOWN_SECONDS
        self._countdown = self._game.every_second(count)

    def stop_countdown(self) -> None:
        """Whoever touches the card is reading it, and is not hurried on."""
        if self._countdown:
            self._countdown.cancel()
        self._countdown = None

    def _ending(self) -> None:
        records = [self._records.of(name) for name in campaign.CAMPAIGN]
        bests = [record.best_steps for record in records if record.best_steps is not None]
        minutes, seconds = divmod(int(self._records.seconds_played), 60)
        facts = [
            ("Levels", f"{sum(record.finished for record in records)}/{len(records)}"),
            ("Coins", str(sum(record.coins for record in records))),
            ("Best total", run_time(sum(bests)) if len(bests) == len(records) else "none"),
            ("Played", f"{minutes}:{seconds:02}"),
        ]
        again = Item("Race your ghosts", partial(self._game.play, campaign.CAMPAIGN[0]))
        menu = Menu("Midnight can wait", [again, self._levels, self._quit], facts=facts, width=560)
        menu.subtitle = "You stopped the clock. Thank you for playing."
        menu.footer = lambda: "{lab} opens the time lab, which shows how it all works"
        menu.pauses = True  # so the last picture is the frost
        self._menus.push(menu)
