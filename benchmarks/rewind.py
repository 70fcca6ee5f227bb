"""What `Rewind` costs for a scene of pygame sprites, beside a `deepcopy` of the scene per step."""

import copy
import gc
import tracemalloc
from collections.abc import Callable
from functools import partial

import pygame

from benchmarks.timing import Row, in_turns, microseconds_each
from dashclock import Clock, Rewind

SECONDS = 10
STEPS_PER_SECOND = 60


class Block(pygame.sprite.Sprite):
    def __init__(self, number: int, image: pygame.Surface) -> None:
        super().__init__()
        self.image = image
        self.rect = pygame.Rect(number, 0, 16, 16)
        self.speed = 1 + number % 3
        self.health = 100
        self.age = 0

    def update(self) -> None:
        self.rect.x += self.speed
        self.age += 1


class Scene:
    """One sprite in ten moves."""

    def __init__(self, count: int) -> None:
        self.image = pygame.Surface((16, 16))
        blocks = [Block(number, self.image) for number in range(count)]
        self.sprites = pygame.sprite.Group(blocks)
        self.moving = pygame.sprite.Group(blocks[::10])

    def copy(self) -> "Scene":
        return copy.deepcopy(self, {id(self.image): self.image})


def stepper(count: int, *, recorded: bool) -> Callable[[], None]:
    scene = Scene(count)
    clock = Clock()
    if recorded:
        Rewind(clock, scene, seconds=SECONDS)
    return partial(clock.step_once, scene.moving.update)


def megabytes_in_use() -> float:
    gc.collect()
    return tracemalloc.get_traced_memory()[0] / 1e6


def time_row(count: int) -> Row:
    recorded, bare, copied = in_turns(
        partial(microseconds_each, [stepper(count, recorded=True)] * 20),
        partial(microseconds_each, [stepper(count, recorded=False)] * 20),
        partial(microseconds_each, [Scene(count).copy]),
    )
    work = f"Recording a step of {count:,} sprites"
    return Row(work, (recorded - bare) / 1000, copied / 1000, "deepcopy", "ms", count / 1000)


def memory_rows(count: int, durations: tuple[int, ...]) -> list[Row]:
    scene = Scene(count)
    clock = Clock()
    tracemalloc.start()
    copies = [scene.copy() for _ in range(3)]
    copied = megabytes_in_use() / len(copies) * SECONDS * STEPS_PER_SECOND
    copies.clear()
    Rewind(clock, scene, seconds=SECONDS)
    rows = []
    for seconds in durations:
        while clock.steps < seconds * STEPS_PER_SECOND:
            clock.step_once(scene.moving.update)
        work = f"Memory for {count:,} sprites, after {seconds} s"
        rows.append(Row(work, megabytes_in_use(), copied, "deepcopy", "MB", 40 * count / 1000))
    tracemalloc.stop()
    return rows


def rows() -> list[Row]:
    return [
        time_row(1_000),
        time_row(10_000),
        *memory_rows(1_000, (10, 60)),
        *memory_rows(10_000, (10,)),
    ]
