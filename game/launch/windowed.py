"""A run in a window: on real time, with sound, and with the player's settings and progress."""

from collections.abc import Callable
from contextlib import ExitStack, closing

from game import gc_control
from game.app import App
from game.backends import DEFAULT_SIZE, Windowed
from game.desktop.placement import Placement
from game.desktop.window import Window
from game.errors import BadInput
from game.launch.request import Request
from game.saves import stored
from game.saves.store import Store
from game.window_devices import WindowDevices


class WindowedRun:
    """Whatever it opens is closed by `cleanup`."""

    def __init__(self, request: Request, cleanup: ExitStack) -> None:
        flags = request.flags
        if flags.frame_times:
            raise BadInput("--frame-times needs --headless: a window keeps real time")
        if flags.fps and flags.fps < 1:
            raise BadInput(
                "--fps under 1 needs --headless: a window would not answer between frames"
            )
        self._store = Store.of_user()
        saved = self._store.settings
        self._window = Window(  # It opens as it was saved, but --size is used exactly.
            flags.size or saved.window_size or DEFAULT_SIZE,
            fit=flags.size is None,
            position=saved.window_position,
            maximised=saved.window_maximised and flags.size is None,
        )
        backend = Windowed(self._window)
        cleanup.callback(backend.close)
        request.check_size(backend.ctx)
        devices = cleanup.enter_context(closing(WindowDevices(backend, flags.fps, flags.quality)))
        app = App(backend, request.level, self._store, request.script, devices)
        self.app = cleanup.enter_context(closing(app))
        cleanup.callback(self._save_placement, opened_as=self._window.placement)
        request.open_in(app.game, title=flags.level is None and not flags.script)
        self._end_ns = request.end_ns

    def show_first_picture(self) -> None:
        """Drivers compile at the first draw, which is slow, so it is done before time starts."""
        self.app.draw()
        self._window.flip()

    def play(self, stopped: Callable[[], bool]) -> None:
        self.app.renderer.warm_up()
        stored.warm_up()
        self.app.frame(self._end_ns)  # Every run has one frame.
        gc_control.freeze()
        self.app.run(lambda: self._end_ns, stopped)

    def _save_placement(self, opened_as: Placement) -> None:
        """A size that the player did not choose, such as that of --size, is not saved."""
        placement = self._window.placement
        settings = self._store.settings
        if placement != opened_as:
            if placement.size != opened_as.size:
                settings.window_size = placement.size
            settings.window_position = placement.position
            settings.window_maximised = placement.maximised
            self._store.save_settings()
