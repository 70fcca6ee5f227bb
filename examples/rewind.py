"""Rewind, in a game that knows nothing of it: hold Z, and the fireworks fall back together.

    python -m examples.rewind

Everything about the rewind is in the import and the two lines marked `# rewind`.
"""

import argparse
import random
from itertools import count

import pygame

from dashclock import Pacer, PygameClock, Rewind

WIDTH, HEIGHT = 720, 405
NIGHT = "#0a1428"
TEXT = "#b4c8e6"
COLOURS = "#1ad1eb", "#ffb347", "#ff5a8a", "#c78cff"
KEYS = "Z (hold) rewind      Click launch      M slow motion      Esc quit"

clock = PygameClock()


class Spark(pygame.sprite.Sprite):
    def __init__(self, place: pygame.Vector2, velocity: pygame.Vector2, colour: str) -> None:
        super().__init__()
        self.image = pygame.Surface((4, 4))
        self.image.fill(colour)
        self.rect = self.image.get_rect(center=place)
        self.place = place.copy()
        self.velocity = velocity

    def update(self) -> None:
        self.velocity.y += 160 * clock.fixed_dt
        self.place += self.velocity * clock.fixed_dt
        self.rect.center = self.place
        if self.place.y > HEIGHT:
            self.kill()


class Sky:
    def __init__(self) -> None:
        self.sparks = pygame.sprite.Group()
        self.bursts = 0
        clock.schedule_world(1.2, lambda: self.launch(random.randint(150, 570)), repeat=True)

    def launch(self, x: int) -> None:
        rocket = Spark(pygame.Vector2(x, HEIGHT), pygame.Vector2(0, -310), "white")
        self.sparks.add(rocket)
        clock.schedule_world(1.5, lambda: self.burst(rocket))  # the fuse goes back too

    def burst(self, rocket: Spark) -> None:
        rocket.kill()
        self.bursts += 1
        colour = random.choice(COLOURS)
        for _ in range(70):
            velocity = pygame.Vector2(random.uniform(60, 150), 0).rotate(random.uniform(0, 360))
            self.sparks.add(Spark(rocket.place, velocity, colour))

    def step(self) -> None:
        for click in clock.events(pygame.MOUSEBUTTONDOWN):
            self.launch(click.pos[0])
        self.sparks.update()


def main(frames: int | None) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Rewind")
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    font = pygame.font.Font(None, 22)
    pacer = Pacer(120)
    sky = Sky()
    rewind = Rewind(clock)  # rewind
    for _ in count() if frames is None else range(frames):
        pacer.wait()
        for event in pygame.event.get():
            clock.handle(event)
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if key == pygame.K_m:
                clock.slow_motion()
        rewind.active = pygame.key.get_pressed()[pygame.K_z]  # rewind
        clock.tick(sky.step)
        screen.fill(NIGHT)
        clock.draw(sky.sparks, screen)
        status = f"Bursts: {sky.bursts}      {rewind.available:.1f} s to undo"
        screen.blit(font.render(status, True, TEXT), (24, 22))
        screen.blit(font.render(KEYS, True, TEXT), (24, HEIGHT - 36))
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="quit after this many")
    main(parser.parse_args().frames)
