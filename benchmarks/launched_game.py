"""The game that launcher.py measures: sprites at 60 fps, and five taps of a key a second.

Its arguments are the width, the frames to run, and one of these:

    live     keep time with pygame's limiter
    bare     run flat out, and take the checksums that the launcher would
    memory   as live, but trace what is allocated
"""

import random
import struct
import sys
import time
import tracemalloc
import zlib

import pygame

from dashclock.sdl import library

width, last, mode = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
KEYS = [
    (pygame.KSCAN_LEFT, pygame.K_LEFT),
    (pygame.KSCAN_RIGHT, pygame.K_RIGHT),
    (pygame.KSCAN_SPACE, pygame.K_SPACE),
]


def push(kind: int, scancode: int, key: int) -> None:
    """Through SDL, as a keyboard does. The launcher need not record what a game posts."""
    event = struct.pack("IIIBBxxiiH", kind, 0, 0, kind == pygame.KEYDOWN, 0, scancode, key, 0)
    library().SDL_PushEvent(event.ljust(56, b"\0"))


pygame.display.init()
screen = pygame.display.set_mode((width, width * 3 // 4))
sprite = pygame.Surface((width // 25, width // 25))
sprite.fill("cyan")
places = [pygame.Vector2(random.random(), random.random()) * width for _ in range(width // 8)]
limiter = pygame.time.Clock()
held, x = None, 0.0
if mode == "memory":
    tracemalloc.start()
start = time.thread_time()
for frame in range(last):
    if mode != "memory" and random.random() < 1 / 6:
        push(pygame.KEYUP if held else pygame.KEYDOWN, *(key := held or random.choice(KEYS)))
        held = None if held else key
    pygame.event.get()
    keys = pygame.key.get_pressed()
    x += (keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]) * limiter.tick(0 if mode == "bare" else 60)
    screen.fill("navy")
    for place in places:
        screen.blit(sprite, ((place.x + x + frame) % width, place.y * 3 / 4))
    screen.set_at((0, 0), frame)  # Pictures that came round again would pack too well.
    if frame == last - 1:
        peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
        print((time.thread_time() - start) / last * 1000, peak_mb, flush=True)
    pygame.display.flip()
    if mode == "bare":
        zlib.crc32(screen.get_buffer())
