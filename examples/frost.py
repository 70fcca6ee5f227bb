"""Frost over any picture, in a plain moderngl program: it grows, and a drag wipes it.

    python -m examples.frost [PICTURE]

Everything about the frost is in the two lines that say `frost`.
"""

import argparse
import math
import time
from itertools import count

import moderngl
import pygame

from game.render.frost import FrostFilter

SIZE = (1280, 720)


def fairy_lights() -> pygame.Surface:
    picture = pygame.Surface((2560, 1440))  # twice the size, so that scaling smooths the edges
    for y in range(1440):
        picture.fill(pygame.Color("#0a1030").lerp("#4a3070", (y / 1440) ** 2), (0, y, 2560, 1))
    for n in range(34):
        colour = ("#ffc060", "#40e0ff", "#ff6090")[n % 3]
        y = (260 if n % 2 else 860) + 260 * abs(math.sin(n * 0.19))
        pygame.draw.circle(picture, colour, (40 + 76 * n, y), 28)
    return picture


def open_window() -> moderngl.Context:
    pygame.display.init()
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    forward_compatible = pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG  # macOS has no other kind
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_FLAGS, forward_compatible)
    pygame.display.set_mode(SIZE, pygame.OPENGL | pygame.DOUBLEBUF)
    pygame.display.set_caption("Drag to wipe   |   P freeze or thaw   |   Esc quit")
    return moderngl.get_context()


def upload(ctx: moderngl.Context, picture: pygame.Surface) -> moderngl.Texture:
    """The middle of the picture, scaled to cover the window. GL wants the bottom row first."""
    middle = pygame.Rect((0, 0), SIZE).fit(picture.get_rect())
    middle.size = max(middle.width, 1), max(middle.height, 1)
    scaled = pygame.transform.smoothscale(picture.subsurface(middle).convert(32), SIZE)
    return ctx.texture(SIZE, 3, pygame.image.tobytes(scaled, "RGB", True))


def main(picture: pygame.Surface, frames: int | None) -> None:
    ctx = open_window()
    texture = upload(ctx, picture)
    limiter = pygame.time.Clock()
    frozen = True
    frost = FrostFilter(ctx)
    for _ in count() if frames is None else range(frames):
        limiter.tick(60)
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else pygame.K_UNKNOWN
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if key == pygame.K_p:
                frozen = not frozen
        pointer = pygame.mouse.get_pos() if pygame.mouse.get_pressed()[0] else None
        frost.draw(texture, ctx.screen, time.perf_counter(), pointer, frozen=frozen)
        pygame.display.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", help="any image that pygame can read")
    parser.add_argument("--frames", type=int, help="quit after this many")
    args = parser.parse_args()
    try:
        loaded = pygame.image.load(args.picture) if args.picture else fairy_lights()
    except (OSError, pygame.error) as error:
        parser.error(f"cannot read {args.picture}: {error}")
    main(loaded, args.frames)
