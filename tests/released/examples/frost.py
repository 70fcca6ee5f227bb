"""Frost alone, over any picture: it grows in real time, and a drag wipes it.

    python -m examples.frost [PICTURE]

The frost needs a scene in linear light and a `Glass` that is told the time. It needs no game.
"""

import argparse
import time
from itertools import count

import numpy as np
import pygame

from game.actions import Action, Lift, Notice, Press, Touch
from game.desktop.window import Window
from game.render.frost import Frost
from game.render.gl import Size, Target, window_context
from game.timing import Pacer
from game.view.glass import Glass

TITLE = "Drag to wipe   |   P freeze or thaw   |   F2 next view   F3 pause the history   F4 step it"


def fairy_lights() -> pygame.Surface:
    picture = pygame.Surface((1280, 720))
    for y in range(720):
        picture.fill(pygame.Color("#0a1030").lerp("#4a3070", (y / 720) ** 2), (0, y, 1280, 1))
    for n in range(34):
        colour = ("#ffc060", "#40e0ff", "#ff6090")[n % 3]
        y = (130 if n % 2 else 430) + 130 * abs(np.sin(n * 0.19))
        pygame.draw.aacircle(picture, colour, (20 + 38 * n, y), 14)
    return picture


def linear_light(picture: pygame.Surface, size: Size) -> bytes:
    """The picture, cut to cover `size`, with the output transform's tone curve undone."""
    crop = pygame.Rect((0, 0), size).fit(picture.get_rect())
    pixels = pygame.image.tobytes(
        pygame.transform.smoothscale(picture.subsurface(crop), size), "RGBA", flipped=True
    )
    squared = (np.frombuffer(pixels, np.uint8) / np.float32(255)) ** 2
    return (squared / (1 - 0.25 * squared)).astype(np.float16).tobytes()


def main(picture: pygame.Surface, frames: int | None) -> None:
    window = Window((1280, 720), TITLE)
    ctx = window_context()
    scene = Target(ctx, (1, 1), "f2")
    glass, frost, pacer = Glass(), Frost(ctx, scene.size), Pacer(60)
    frosted, start = True, time.perf_counter()
    for _ in count() if frames is None else range(frames):
        pacer.wait()
        now = time.perf_counter() - start
        for event in window.poll():
            match event:
                case Notice.QUIT:
                    return
                case Touch() | Lift():
                    glass.handle(event, now)
                case Press(Action.PAUSE):
                    frosted = not frosted
                case Press(action):
                    glass.handle_action(action)
        glass.update(now, frosted, reading=None, step=0, run=0, clearings=())
        if not window.visible:
            continue
        size = window.size
        if resized := size != scene.size:
            scene.release()
            scene = Target(ctx, size, "f2")
            scene.texture.write(linear_light(picture, size))
            frost.resize(size)
            ctx.screen.viewport = ctx.screen.scissor = (0, 0, *size)
        frame = glass.frame()
        frost.update(frame)
        frost.draw(scene.texture, ctx.screen, frame, mood=(0.0, 0.0), scene_changed=resized)
        window.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", help="any image that pygame can read")
    parser.add_argument("--frames", type=int, help="quit after this many")
    args = parser.parse_args()
    try:
        loaded = pygame.image.load(args.picture) if args.picture else fairy_lights()
    except (OSError, pygame.error) as error:
        parser.error(f"cannot read {args.picture}: {error}")
    main(loaded.convert(pygame.Surface((1, 1), depth=32)), args.frames)
