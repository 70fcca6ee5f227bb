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
    everything = game["sprites"] if "sprites" in game else game["shots"]
    return {s for s in everything if isinstance(s, game["Shot"]) and (s.speed < 0) == going_up}


def height(shot):
    return shot.rect.y if "sprites" in game else shot.place.y


def wait(count):
    yield from range(count)


def press(key, count=1):
    held[key] = True
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    yield from wait(count)
    held[key] = False
    pygame.event.post(pygame.event.Event(pygame.KEYUP, key=key))


def pause(count):
    yield from press(pygame.K_p)
    yield from wait(count)
    yield from press(pygame.K_p)


def bullet_range(meanwhile):
    yield from wait(10)
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
    held[pygame.K_SPACE] = True
    while not shots(going_up=True):
        yield
    (shot,) = shots(going_up=True)
    start = height(shot)
    yield from press(pygame.K_SPACE, 0)
    yield from meanwhile
    while shots(going_up=True):
        yield
    return round(start - height(shot))


def taps_that_fire(hold, tap_frames):
    fired = set()
    for _ in range(20):
        hold()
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
    before = shots(going_up=False)
    yield from pause(600)
    seen["enemy shots made in a pause"] = len(shots(going_up=False) - before)
    seen["taps that fire in a hitstop"] = yield from taps_that_fire(clock.hitstop, 4)
    seen["taps that fire at 0.3x"] = yield from taps_that_fire(clock.slow_motion, 2)
    held[pygame.K_LEFT] = True
    yield from wait(5)
    yield from press(pygame.K_m)
    pictures = {}
    for frame in range(60):
        yield
        pictures[zlib.crc32(game["screen"].get_buffer().raw)] = frame
    seen["pictures in 60 frames at 0.3x"] = len(pictures)


class Limiter:
    """In place of pygame's clock: each tick is 1/60 s and the next frame of the trials."""

    script = trials()

    def tick(self, _fps):
        global frames
        frames += 1
        if next(self.script, "done") == "done":
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        return 1_000 / 60


pygame.time.Clock = Limiter
exec(Path("game.py").read_text("utf-8"), game)
print(json.dumps(seen))
