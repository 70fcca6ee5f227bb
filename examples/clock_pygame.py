"""The clock in a plain pygame loop, with no GL: every bounce on the floor is a hitstop.

python -m examples.clock_pygame
"""

import argparse
from itertools import count

import pygame

from dashclock import Clock

WIDTH, HEIGHT = 720, 405
FLOOR = 330  # in pixels from the top
RADIUS = 18  # of the ball
NIGHT = "#0a1428"
GROUND = "#12264a"
CYAN = "#1ad1eb"
AMBER = "#ffb347"
TEXT = "#b4c8e6"
KEYS = "P pause      N one step      S slow motion      H hitstop      F fast-forward      Esc quit"

clock = Clock()


class Ball:
    def __init__(self) -> None:
        self.position = pygame.Vector2(90, 110)
        self.previous = self.position  # where it was a step ago
        self.velocity = pygame.Vector2(230, 0)
        self.trail: list[pygame.Vector2] = []
        self.hit = False

    def step(self) -> None:
        """Always the same dt, so the ball knows nothing of pause or slow motion."""
        self.trail = [*self.trail[-40:], self.previous]
        self.previous = self.position
        self.velocity.y += 1100 * clock.fixed_dt
        self.position = self.position + self.velocity * clock.fixed_dt
        if not RADIUS < self.position.x < WIDTH - RADIUS:
            self.velocity.x *= -1
        self.hit = self.position.y >= FLOOR - RADIUS
        if self.hit:
            self.position.y = FLOOR - RADIUS
            self.velocity.y = -680
            clock.hitstop()


def press(key: int, ball: Ball) -> None:
    if key == pygame.K_p and clock.paused:
        clock.resume()
    elif key == pygame.K_p:
        clock.pause()
    elif key == pygame.K_n:
        clock.pause()
        clock.step_once(ball.step)
    elif key == pygame.K_s:
        clock.slow_motion(0.3, seconds=1.5)
    elif key == pygame.K_h:
        clock.hitstop(0.25)
    elif key == pygame.K_f:
        clock.time_scale = 3 if clock.time_scale == 1 else 1


def draw(screen: pygame.Surface, font: pygame.font.Font, ball: Ball, alpha: float) -> None:
    screen.fill(NIGHT)
    screen.fill(GROUND, (0, FLOOR, WIDTH, HEIGHT))
    for age, dot in enumerate(reversed(ball.trail)):  # one dot a step, at any speed
        pygame.draw.circle(screen, pygame.Color(CYAN).lerp(NIGHT, age / 42), dot, 2)
    centre = ball.previous.lerp(ball.position, alpha)  # smooth between steps, even at 0.3x
    pygame.draw.circle(screen, AMBER if ball.hit else CYAN, centre, RADIUS)
    times = f"real {clock.real_time:.2f} s      world {clock.world_time:.2f} s"
    speed = "paused" if clock.paused else f"speed {clock.effective_scale:g}x"
    screen.blit(font.render(times, True, TEXT), (24, 22))
    screen.blit(font.render(speed, True, AMBER), (WIDTH - 110, 22))
    keys = font.render(KEYS, True, TEXT)
    screen.blit(keys, keys.get_rect(center=(WIDTH / 2, (FLOOR + HEIGHT) / 2)))


def main(frames: int | None) -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("The clock in pygame")
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    font = pygame.font.Font(None, 22)
    ball = Ball()
    limiter = pygame.time.Clock()
    for _ in count() if frames is None else range(frames):
        limiter.tick(60)  # any limiter, any rate: the ball's path is the same
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else pygame.K_UNKNOWN
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            press(key, ball)
        _steps, alpha = clock.tick(ball.step)
        draw(screen, font, ball, alpha)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="quit after this many")
    main(parser.parse_args().frames)
