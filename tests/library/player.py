"""Plays the game.py of docs/convert.md on fake time, and prints what it saw as JSON.

test_manual.py copies this file beside the game and runs it, with "before" or "after".
"""

import json
import os
import sys
import time
import zlib
from collections import defaultdict
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

import pygame

frames, held, game, seen = 0, defaultdict(bool), {}, {}
time.perf_counter_ns = lambda: frames * 10**9 // 60
pygame.time.get_ticks = lambda: frames * 1_000 // 60
pygame.key.get_pressed = held.copy


def shots(*, going_up):
    if "sprites" not in game:
        return set(game["shots"]) if going_up else set()
    return {s for s in game["sprites"] if isinstance(s, game["Shot"]) and (s.speed < 0) == going_up}


def picture():
    return zlib.crc32(game["screen"].get_buffer().raw)


def height(shot):
    return shot.rect.y if "sprites" in game else shot.place.y


def wait(count):
    yield from range(count)


def hold(key, down):
    held[key] = down
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN if down else pygame.KEYUP, key=key))


def press(key, count=1):
    hold(key, True)
    yield from wait(count)
    hold(key, False)


def pause(count):
    yield from press(pygame.K_p)
    yield from wait(count)
    yield from press(pygame.K_p)


def bullet_range(meanwhile):
    yield from wait(10)
    hold(pygame.K_SPACE, True)
    while not shots(going_up=True):
        yield
    (shot,) = shots(going_up=True)
    start = height(shot)
    hold(pygame.K_SPACE, False)
    yield from meanwhile
    while shots(going_up=True):
        yield
    return round(start - height(shot))


def taps_that_fire(slow_down, tap_frames):
    fired = set()
    for _ in range(20):
        slow_down()
        yield from press(pygame.K_SPACE, tap_frames)
        yield from wait(9)
        fired |= shots(going_up=True)
    while shots(going_up=True):
        yield
    return len(fired)


def trials():
    seen["range"] = yield from bullet_range([])
    if sys.argv[1] == "before":
        return
    clock = game["game_clock"]
    seen["range at 0.3x"] = yield from bullet_range(press(pygame.K_m))
    seen["range across a pause"] = yield from bullet_range(pause(120))
    yield from press(pygame.K_SPACE, 2)  # so that the pause begins during a shake
    yield from press(pygame.K_p)
    pictures = set()
    for _ in range(60):
        yield from press(pygame.K_SPACE)
        pictures.add(picture())
    yield from press(pygame.K_p)
    yield from wait(10)
    seen["pictures in a pause"] = len(pictures)
    seen["shots made in a pause"] = len(shots(going_up=True)) - 1
    yield from wait(60)
    seen["taps that fire in a hitstop"] = yield from taps_that_fire(clock.hitstop, 4)
    seen["taps that fire at 0.3x"] = yield from taps_that_fire(clock.slow_motion, 2)
    hold(pygame.K_LEFT, True)
    yield from wait(5)
    yield from press(pygame.K_m)
    pictures = set()
    for _ in range(60):
        yield
        pictures.add(picture())
    seen["pictures in 60 frames at 0.3x"] = len(pictures)


class Limiter:
    """In place of pygame's clock: each tick is 1/60 s and the next frame of the trials."""

    script = trials()

    def tick(self, _fps):
        global frames
        frames += 1
        game.update(sys._getframe(1).f_locals)  # the loop may be inside main()
        if next(self.script, "done") == "done":
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        return 1_000 / 60


pygame.time.Clock = Limiter
exec(Path("game.py").read_text("utf-8"), game)
print(json.dumps(seen))
