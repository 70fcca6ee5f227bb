"""Per-object time: a hit freezes only the attacker and the victim, and the crowd runs on.

    python -m examples.own_time

Each block has a child of the world's clock, so each can be slowed or frozen alone.
"""

import argparse
from itertools import count

import pygame

from dashclock import Clock, Pacer

WIDTH, HEIGHT = 720, 405
SIDE = 36  # of a block
NIGHT = "#0a1428"
GROUND = "#12264a"
TEXT = "#b4c8e6"
CYAN = "#1ad1eb"
RED = "#ff5a5a"
AMBER = "#ffb347"
WHITE = "#ffffff"
KEYS = "M slow the whole world      Esc quit"

clock = Clock()


class Block:
    def __init__(self, x: float, y: int, speed: float, colour: str) -> None:
        self.clock = clock.child()
        self.x = x
        self.previous_x = x
        self.y = y
        self.speed = speed  # pixels in a second of its own time
        self.colour = colour

    def step(self) -> None:
        self.previous_x = self.x
        self.x += self.speed * self.clock.fixed_dt
        if not SIDE < self.x < WIDTH - SIDE:
            self.speed = abs(self.speed) if self.x < WIDTH / 2 else -abs(self.speed)

    def draw(self, screen: pygame.Surface) -> None:
        x = self.previous_x + (self.x - self.previous_x) * self.clock.alpha  # its own alpha
        colour = WHITE if self.clock.holds else self.colour
        pygame.draw.rect(screen, colour, (x - SIDE / 2, self.y - SIDE, SIDE, SIDE), border_radius=8)


attacker = Block(100, 130, 420, CYAN)
victim = Block(600, 130, -300, RED)
runner = Block(100, 230, 300, AMBER)
wader = Block(100, 330, 300, AMBER)
wader.clock.time_scale = 0.3
blocks = [attacker, victim, runner, wader]


def step() -> None:
    for block in blocks:
        block.clock.tick(block.step)  # calls block.step() if its own time has come
    if victim.x - attacker.x < SIDE and attacker.speed > victim.speed:
        attacker.speed, victim.speed = victim.speed, attacker.speed
        attacker.clock.hitstop(0.3)  # long, so that it is easy to see
        victim.clock.hitstop(0.3)


def draw(screen: pygame.Surface, font: pygame.font.Font) -> None:
    screen.fill(NIGHT)
    lanes = {130: "A hit freezes these two", 230: "This one runs on", 330: "This one lives at 0.3x"}
    for y, label in lanes.items():
        screen.fill(GROUND, (0, y, WIDTH, 6))
        screen.blit(font.render(label, True, TEXT), (24, y - 64))
    for block in blocks:
        block.draw(screen)
    screen.blit(font.render(KEYS, True, TEXT), (24, HEIGHT - 40))


def main(frames: int | None) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Per-object time")
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    font = pygame.font.Font(None, 22)
    pacer = Pacer(120)
    for _ in count() if frames is None else range(frames):
        pacer.wait()
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if key == pygame.K_m:
                clock.slow_motion()
        clock.tick(step)
        draw(screen, font)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="quit after this many")
    main(parser.parse_args().frames)
