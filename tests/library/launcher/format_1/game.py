"""run.rec was played in this game, with real keys. Never change either of them.

It draws only rectangles, which are the same on every system. Each shows one kind of answer.
"""

import os
import random
import time
import zlib
from pathlib import Path

import pygame

pygame.init()
screen = pygame.display.set_mode((200, 112))
limiter = pygame.time.Clock()
pygame.time.set_timer(pygame.USEREVENT, 100)
save = Path(__file__).with_name("best.txt")
best = save.read_text()  # It is not on the disk, but in the recording.
channel = pygame.mixer.Sound(bytes(60_000)).play()

while not pygame.event.peek(pygame.QUIT):
    facts = [
        limiter.tick(30),
        time.time(),
        [event.key for event in pygame.event.get(pygame.KEYDOWN)],
        len(pygame.event.get(pygame.USEREVENT)),
        (pygame.key.get_pressed()[pygame.K_a], pygame.mouse.get_pos()),
        (random.random(), os.urandom(1)),
        channel.get_busy(),
        best,
    ]
    for row, fact in enumerate(facts):
        screen.fill(list(zlib.crc32(repr(fact).encode()).to_bytes(4)[:3]), (0, 14 * row, 200, 14))
    pygame.display.flip()
save.write_text("beaten")
