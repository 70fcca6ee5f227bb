"""What `Rewind` costs, in CPU time and in memory, for ten seconds of each of several scenes.

Set BLOCK_DASH_EARLIER to the folder of an earlier `dashclock` to compare with it, in the same run.
"""

import copy
import gc
import importlib.util
import math
import multiprocessing
import os
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pygame

import dashclock
from benchmarks.timing import Row, cpu_ns, resident_mb

STEPS = 600
WORST_MS = 16
BUDGET_MB = 128


class Block(pygame.sprite.Sprite):
    def __init__(self, number: int, image: pygame.Surface) -> None:
        super().__init__()
        self.image = image
        self.rect = pygame.Rect(number % 600, number % 350, 4, 4)
        self.place = pygame.Vector2(self.rect.topleft)
        self.velocity = pygame.Vector2(1 + number % 3, 0)
        self.health = 100
        self.age = 0

    def update(self) -> None:
        self.velocity.y += 0.001
        self.place += self.velocity
        self.rect.x = int(self.place.x) % 640
        self.age += 1


class Sprites:
    """Sprites with a rect and two vectors, of which one in `every` moves."""

    def __init__(self, clock: Any, count: int, every: int) -> None:
        self.image = pygame.Surface((4, 4))
        blocks = [Block(number, self.image) for number in range(count)]
        self.sprites = pygame.sprite.Group(blocks)
        self.moving = pygame.sprite.Group(blocks[::every])

    def step(self) -> None:
        self.moving.update()


class Children(Sprites):
    """Each sprite has a clock of its own."""

    def __init__(self, clock: Any, count: int) -> None:
        super().__init__(clock, count, 1)
        self.clocks = {sprite: clock.child() for sprite in self.sprites}

    def step(self) -> None:
        for sprite, clock in self.clocks.items():
            clock.tick(sprite.update)


class Rotating(Sprites):
    def __init__(self, clock: Any, count: int) -> None:
        super().__init__(clock, count, 1)
        self.image = pygame.Surface((64, 64))

    def step(self) -> None:
        for sprite in self.sprites:
            sprite.update()
            sprite.image = pygame.transform.rotate(self.image, sprite.age)


class Copying(Sprites):
    def __init__(self, clock: Any) -> None:
        super().__init__(clock, 1, 1)
        self.image = pygame.Surface((1280, 720))

    def step(self) -> None:
        self.image = self.image.copy()


class Grid(Sprites):
    def __init__(self, clock: Any) -> None:
        super().__init__(clock, 1, 1)
        self.cells = np.ones((1000, 1000))
        self.turn = 0

    def step(self) -> None:
        self.turn += 1
        self.cells[self.turn, self.turn] += 1


class Trail(Sprites):
    def __init__(self, clock: Any) -> None:
        super().__init__(clock, 1, 1)
        self.points = list(range(36_000))

    def step(self) -> None:
        self.points.append(len(self.points))


class Scene(NamedTuple):
    name: str
    make: Callable[[Any], Sprites]
    share: float = math.inf  # of the earlier version's time, at most
    most_mb: float = math.inf
    drawn: bool = False  # with `PygameClock.draw`


def sprites(count: int, every: int) -> Callable[[Any], Sprites]:
    return lambda clock: Sprites(clock, count, every)


SCENES = [
    Scene("1,000 sprites, 100 move", sprites(1_000, 10), 1 / 2),
    Scene("1,000 sprites, 100 move, drawn", sprites(1_000, 10), 1 / 2, drawn=True),
    Scene("1,000 sprites, all move", sprites(1_000, 1), 1 / 3),
    Scene("1,000 sprites, all move, drawn", sprites(1_000, 1), 1 / 3, drawn=True),
    Scene("10,000 sprites, 100 move", sprites(10_000, 100), 0.6),
    Scene("10,000 sprites, 100 move, drawn", sprites(10_000, 100), 0.6, drawn=True),
    Scene("50 child clocks, drawn", lambda clock: Children(clock, 50), drawn=True),
    Scene("50 rotating sprites, drawn", lambda clock: Rotating(clock, 50), drawn=True),
    Scene("A 1280x720 image copied", Copying),
    Scene("One cell of a 1000x1000 array", Grid, most_mb=30),
    Scene("A list of 36,000 grows by one", Trail, most_mb=30),
]


def earlier_library() -> ModuleType | None:
    if not (folder := os.environ.get("BLOCK_DASH_EARLIER")):
        return None
    spec = importlib.util.spec_from_file_location("earlier", Path(folder, "__init__.py"))
    assert spec and spec.loader
    sys.modules["earlier"] = library = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(library)
    return library


class Game:
    """One scene on a `PygameClock`, with one step a frame."""

    def __init__(self, scene: Scene, library: Any, *, recorded: bool) -> None:
        self.now = library.FakeTime()
        self.clock = library.PygameClock(now=self.now)
        self.world = scene.make(self.clock)
        self.screen = pygame.Surface((640, 360)) if scene.drawn else None
        self.rewind = library.Rewind(self.clock, self.world) if recorded else None
        self.clock.tick(self.world.step)

    def frame_ms(self) -> float:
        self.now.ns += self.clock.fixed_step_us * 1_000
        start_ns = cpu_ns()
        self.clock.tick(self.world.step)
        if self.screen:
            self.clock.draw(self.world.sprites, self.screen)
        return (cpu_ns() - start_ns) / 1e6


def play(number: int, which: str, turns: Any) -> None:
    """In a process of its own, so that the collector and the memory are this game's alone."""
    library = earlier_library() if which == "earlier" else dashclock
    library.PygameClock  # noqa: B018 (it is imported on first use)
    gc.collect()
    before = resident_mb()
    game = Game(SCENES[number], library, recorded=which != "bare")
    while count := turns.recv():
        turns.send([game.frame_ms() for _ in range(count)])
    turns.send((resident_mb() - before, game.rewind.available if game.rewind else 0))


def scene_rows(number: int) -> list[Row]:
    """The games take turns of ten frames. The times are what recording adds to a frame."""
    scene = SCENES[number]
    compared = os.environ.get("BLOCK_DASH_EARLIER") and scene.share < math.inf
    pipes = {}
    for which in ("bare", "ours", "earlier")[: 3 if compared else 2]:
        pipes[which], theirs = multiprocessing.Pipe()
        multiprocessing.get_context("spawn").Process(
            target=play, args=(number, which, theirs)
        ).start()
    frames: dict[str, list[float]] = {which: [] for which in pipes}
    for _ in range(STEPS // 10):
        for which, pipe in pipes.items():
            pipe.send(10)
            frames[which] += pipe.recv()
    for pipe in pipes.values():
        pipe.send(0)
    ends = {which: pipe.recv() for which, pipe in pipes.items()}

    bare = statistics.median(frames["bare"])
    median = {which: statistics.median(times) - bare for which, times in frames.items()}
    worst = {which: max(times) - bare for which, times in frames.items()}
    memory = {which: mb - ends["bare"][0] for which, (mb, _) in ends.items()}
    peer = "earlier" if compared else ""
    limit = scene.share * median["earlier"] if compared else math.inf
    worst_limit = math.inf if "10,000" in scene.name else WORST_MS
    most_mb = min(scene.most_mb, 1.1 * BUDGET_MB)  # The allocator keeps some that it has freed.
    return [
        Row(f"{scene.name}: median", median["ours"], median.get(peer), peer, "ms", limit),
        Row("    worst step", worst["ours"], worst.get(peer), peer, "ms", worst_limit),
        Row(
            f"    memory, holding {ends['ours'][1]:.1f} s",
            memory["ours"],
            memory.get(peer),
            peer,
            "MB",
            most_mb,
        ),
    ]


def deepcopy_row() -> Row:
    game = Game(SCENES[0], dashclock, recorded=True)
    ours, copies = [], []
    for _ in range(20):
        ours += [game.frame_ms() for _ in range(10)]
        start_ns = cpu_ns()
        copy.deepcopy(game.world, {id(game.world.image): game.world.image})
        copies.append((cpu_ns() - start_ns) / 1e6)
    work = "1,000 sprites, 100 move: a whole step"
    return Row(work, statistics.median(ours), statistics.median(copies), "deepcopy", "ms", 1)


def rows() -> list[Row]:
    return [deepcopy_row(), *(row for number in range(len(SCENES)) for row in scene_rows(number))]
