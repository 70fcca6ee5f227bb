"""An hour of seeded random play in the real loop, on fake time. It fails if anything leaks.

    python -m scripts.soak [--minutes 60] [--seed 1]

After the first ten minutes, neither the memory in use nor the number of GL objects may grow, and
the resident size may grow by at most 25 MB.

Memory is the process's resident size, so it includes the driver's. GL objects are counted by asking
the GL. Both are measured in the same state each time, and need Linux.

The graphics are never rebuilt here, because a new context would hide leaked GL objects. Rebuilds
have a cost that this does not measure: with llvmpipe, the first five add about 35 MB in all to the
resident size, and moderngl keeps about 40 KB from each.
"""

import argparse
import ctypes
import gc
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.timing import resident_mb
from game import gc_control
from game.actions import Action, Input, Lift, Notice, Pointer, Press, Release, Touch
from game.app import App
from game.backends import Headless, at_rate
from game.desktop import pygame
from game.desktop.controls import Controls
from game.desktop.sounds import Sounds
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.resources import ASSETS
from game.saves.settings import Settings
from game.saves.store import Store
from game.scripting.playback import ScriptPlayback
from game.scripting.scripts import Line, TakeSample, load_script
from game.view.glass import FrostView
from game.world.level import STEP_US

# The C allocator keeps some freed memory, so the resident size may grow a little.
MOST_GROWTH_MB = 25
MOST_LIVE_GROWTH_MB = 2
_FIRST_MINUTES = 10
_MINUTES_BETWEEN_MEASUREMENTS = 5
_KEPT_REPLAYS = Path(__file__).parents[1] / "tests" / "replays"
_FPS = 30
_DRAWN_EVERY = 8
_SIZES = (320, 180), (400, 170), (256, 200)
_GL_KINDS = "Buffer", "Framebuffer", "Program", "Shader", "Texture", "VertexArray"
_GL_NAMES = 100_000  # Drivers count up from 1, and an hour uses a few thousand.

_MOVES = [*map(Action, ("left", "right", "right", "jump", "jump", "dash", "focus", "rewind"))]
_MENU_KEYS = [*map(Action, ("up", "down", "down", "left", "right", "confirm", "confirm"))]
_PLACES = "menus", "levels", "rewind", "replays", "ghosts", "wins", "frost", "cold", "lab", "bugs"


class _MallocInfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def live_mb() -> float:
    """Memory in use: glibc's allocated bytes, and Python's small objects at 64 bytes each."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = _MallocInfo
    counts = mallinfo2().counts
    return (counts[4] + counts[7] + 64 * sys.getallocatedblocks()) / 1e6  # hblkhd and uordblks


def gl_objects() -> int:
    gl = ctypes.CDLL("libGL.so.1")
    tests = [ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint)((f"glIs{k}", gl)) for k in _GL_KINDS]
    return sum(sum(map(exists, range(1, _GL_NAMES))) for exists in tests)


def _empty_bounded_caches() -> None:
    """They cannot leak, but what they hold depends on what was drawn last."""
    for name, module in sys.modules.items():
        if name.startswith("game."):
            for function in vars(module).values():
                if hasattr(function, "cache_clear") and function.cache_info().maxsize:
                    function.cache_clear()


class _Backend(Headless):
    """Headless, but with input, sound and keys to rebind."""

    def __init__(self) -> None:
        super().__init__(_SIZES[0], at_rate(_FPS))
        pygame.display.init()
        self.audio = Sounds()
        self.controls = Controls(lambda: self.size)
        self.inputs: list[Input] = []

    def apply(self, settings: Settings) -> None:
        self.audio.set_volumes(settings.music_volume, settings.effects_volume)
        self.quality.choice = settings.quality

    def poll(self) -> list[Input]:
        inputs = self.inputs
        self.inputs = []
        return inputs

    @property
    def graphics_lost(self) -> bool:
        return False

    @graphics_lost.setter
    def graphics_lost(self, lost: bool) -> None:
        """Ignore the lab's Graphics button."""

    def close(self) -> None:
        self.audio.close()
        self.controls.close()
        super().close()


class Player:
    """Each episode starts wherever the one before left off."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.frames_in: Counter[str] = Counter()
        self._chance = Random(seed)
        self._map = Path(shutil.copytree(ASSETS / "levels", folder / "maps")) / "frostbite.tmx"
        shutil.copytree(_KEPT_REPLAYS, folder / "replays")  # so that there are ghosts at once
        self._backend = _Backend()
        level = load_level(find_level(campaign.PLAYGROUND))
        self.app = App(self._backend, level, Store(folder, folder), devices=self._backend)
        self._game = self.app.game
        self._playthrough = self.app.game.playthrough
        self._playthrough.show_title()
        self.app.draw()
        self.app.renderer.warm_up()
        gc_control.freeze()  # as the game does

    def first_minutes(self) -> None:
        """Win and watch each level. Allocators keep their peak, so this must reach the game's."""
        for name in campaign.ALL:
            self._win(name)
        self._experiment()

    def episode(self) -> None:
        self._backend.size = self._chance.choice(_SIZES)
        episodes = self._win, self._roam, self._browse, self._wipe, self._experiment, self._edit
        self._chance.choice(episodes)()

    def settle(self) -> None:
        """End in a fixed state, by way of everything that is only made when it is first needed."""
        self._backend.size = _SIZES[0]
        for quality in "low", "high":
            self._start(campaign.PLAYGROUND, quality=quality, frost_diffusion=True)
            self._tap(Action.PAUSE)
            for _ in FrostView:
                self._frame(Touch(0, self._chance.random(), 0.1, 1), drawn=True)
                self._tap(Action.FROST_VIEW)
            self._frame(Lift(0), drawn=True)
        _empty_bounded_caches()
        gc.collect()

    def _win(self, name: str = "") -> None:
        name = name or self._chance.choice(campaign.ALL)
        self._start(name)
        script = load_script(ASSETS / "scripts" / f"{name}.txt")
        start_ns = self.app.now_ns
        lines = [
            Line(start_ns + at, what) for at, what in script if not isinstance(what, TakeSample)
        ]
        self.app.script = ScriptPlayback(lines)
        self._wait(script[-1].at_ns / 1e9 + 1.5)
        if self._chance.random() < 0.5:
            self._choose("Watch replay")
        else:
            self._tap(Action.PAUSE)
            self._choose("Levels", "Watch a best run")
            self._mash([Action.DOWN], 1)
            self._tap(Action.CONFIRM)
        self._mash(_MENU_KEYS, 10)

    def _roam(self) -> None:
        self._playthrough.play(self._chance.choice(campaign.ALL))
        self._mash(_MOVES, self._chance.uniform(5, 40))
        self._mash(list(Action), 5)

    def _browse(self) -> None:
        self._frame(self._chance.choice((Notice.FOCUS_LOST, Notice.PAD_LOST)))
        self._choose(self._chance.choice(("Options", "Levels")))
        self._mash(_MENU_KEYS, 15)
        self._drag(5)

    def _wipe(self) -> None:
        self._start("frostbite", frost_diffusion=self._chance.random() < 0.5)
        self._mash(_MOVES, 10)
        self._tap(Action.PAUSE)
        self._drag(10)
        self._mash([Action.FROST_VIEW, Action.FROST_PAUSE, Action.FROST_STEP, Action.STEP], 3)

    def _experiment(self) -> None:
        self._tap(Action.LAB)
        self._mash(_MENU_KEYS + _MOVES, 20)
        self._drag(5)

    def _edit(self) -> None:
        self._playthrough.open(self._map, load_level(self._map))
        for _ in range(3):
            self._map.touch()
            self._mash(_MOVES, 3)

    def _start(self, name: str, **options: object) -> None:
        """As in a new game: with default options, and on a step's edge. Scripts need both."""
        if self.app.lab.timeline:
            self.app.lab.close()
        self._game.glass.view = FrostView.FINAL
        self._game.glass.history_paused = False
        self._playthrough.play(name)
        for option in Settings.__slots__:
            value = options.get(option, getattr(Settings(), option))
            setattr(self._game.store.settings, option, value)
        self._frame(*map(Release, Action))
        self._tap(Action.FULLSCREEN)  # Any option applies and saves them all.
        clock = self._game.clock
        edge_ns = self.app.now_ns + (STEP_US - clock.accumulator_us) * 1000
        self.app.frame(edge_ns)
        self._playthrough.restart()

    def _choose(self, *labels: str) -> None:
        for label in labels:
            menu = self._game.menu_stack.top
            found = [item.label for item in menu.items] if menu else []
            if menu and label in found:
                menu.select(found.index(label))
                self._tap(Action.CONFIRM)

    def _mash(self, actions: list[Action], seconds: float) -> None:
        end_ns = self.app.now_ns + seconds * 1e9
        while self.app.now_ns < end_ns:
            action = self._chance.choice(actions)
            if action in self._game.director.held or self._chance.random() < 0.5:
                self._tap(action)
            else:
                self._frame(Press(action))
            self._wait(self._chance.expovariate(6))

    def _drag(self, seconds: float) -> None:
        down = False
        u, v = 0.5, 0.5
        for _ in range(round(seconds * _FPS)):
            down ^= self._chance.random() < 0.1
            u, v = ((at + self._chance.gauss(0, 0.08)) % 1 for at in (u, v))
            self._frame(Pointer(u, v, down), Touch(0, u, v, 1) if down else Lift(0))
        self._frame(Pointer(u, v, False), Lift(0))

    def _tap(self, action: Action) -> None:
        self._frame(Press(action), Release(action))

    def _wait(self, seconds: float) -> None:
        end_ns = self.app.now_ns + seconds * 1e9
        while self.app.now_ns < end_ns:
            self._frame()

    def _frame(self, *inputs: Input, drawn: bool = False) -> None:
        app = self.app
        game = self._game
        run = self._game.director.run
        self._backend.inputs += inputs
        self._backend.visible = drawn or app.report.frames % _DRAWN_EVERY == 0
        app.frame()
        self._playthrough.running = True  # Random keys can choose Quit, which would stop time.
        places = {
            "menus": game.menu_stack.top,
            "levels": not game.menu_stack.top and not self._playthrough.viewer,
            "rewind": run.rewinding,
            "replays": self._playthrough.viewer,
            "ghosts": self._playthrough.mode.ghost,
            "wins": run.state.won_at,
            "frost": game.menu_stack.pauses,
            "cold": run.state.millicelsius < 0,
            "lab": app.lab.timeline,
            "bugs": app.lab.switches.on,
        }
        self.frames_in.update(place for place, there in places.items() if there)


def soak(player: Player, minutes: int) -> list[str]:
    """What went wrong. The first measurement is the one that the others are held to."""
    measurements = []
    player.first_minutes()
    for minute in range(_FIRST_MINUTES, minutes + 1, _MINUTES_BETWEEN_MEASUREMENTS):
        while player.app.now_ns < minute * 60e9:
            player.episode()
        player.settle()
        measurements.append((resident_mb(), live_mb(), gl_objects()))
        line = "{:4} min {:7.1f} MB {:7.1f} MB live {:5} GL objects"
        print(line.format(minute, *measurements[-1]))
    print("Frames:", ", ".join(f"{player.frames_in[place]:,} {place}" for place in _PLACES))
    more_mb, more_live_mb, more_objects = (
        max(values) - values[0] for values in zip(*measurements, strict=True)
    )
    print(f"Growth: {more_mb:.1f} MB, {more_live_mb:.1f} MB live, {more_objects} GL objects")
    error = player.app.backend.ctx.error
    faults = {
        f"memory grew by {MOST_GROWTH_MB} MB or more": more_mb >= MOST_GROWTH_MB,
        "live memory grew": more_live_mb >= MOST_LIVE_GROWTH_MB,
        "GL objects leaked": more_objects > 0,
        f"the GL reports {error}": error != "GL_NO_ERROR",
    } | {f"play never reached {place}": not player.frames_in[place] for place in _PLACES}
    return [fault for fault, found in faults.items() if found]


def main() -> None:
    parser = argparse.ArgumentParser(description="Random play that fails if anything leaks.")
    parser.add_argument("--minutes", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    if flags.minutes < (least := _FIRST_MINUTES + _MINUTES_BETWEEN_MEASUREMENTS):
        parser.error(f"growth needs two measurements, so at least {least} minutes")
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    # With worker threads, the memory that llvmpipe holds swings by 2 MB or more between readings.
    os.environ["LP_NUM_THREADS"] = "0"
    with tempfile.TemporaryDirectory() as folder:
        player = Player(Path(folder), flags.seed)
        faults = soak(player, flags.minutes)
        player.app.close()
        player.app.backend.close()
    sys.exit("; ".join(faults) or None)


if __name__ == "__main__":
    main()
