"""Live particles through the game's own renderer, beside the same number of arcade's sprites."""

import gc
import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np

from benchmarks.frames import SIZE, playing, skip, timed_ms
from benchmarks.timing import Row
from game.app import App
from game.play import campaign
from game.view.draw import Sparks
from game.view.scene.effects import PARTICLES_PER_BURST, Burst

PIXELS = 8
FRAMES = 7


def our_frames(app: App, count: int) -> Callable[[], tuple[float, float, float]]:
    """A game frame with that many more particles: the ms until updated, submitted and drawn."""
    view = app.game.draw_list(app.clock.alpha).scenery.frustum
    chance = Random(1)
    radius = PIXELS / 2 * view.height / app.game.size[1]
    burst = Burst(PARTICLES_PER_BURST, (0.1, 0.4, 0.6, 0.3), 3.0, 1000.0, radius, gravity=0.05)
    places = (
        (
            view.x + view.width * chance.uniform(-0.48, 0.48),
            view.y + view.height * chance.uniform(-0.46, 0.46),
        )
        for _ in range(count // PARTICLES_PER_BURST)
    )
    bursts = np.array([burst.row(*place, -0.5, n) for n, place in enumerate(places)], "f4")
    frame = app.game.draw_list(app.clock.alpha)

    def update() -> None:
        nonlocal frame
        skip(app, 1)
        frame = app.game.draw_list(app.clock.alpha)
        frame.scenery = replace(frame.scenery, sparks=Sparks(bursts, app.game.clock.world_time))

    def timed() -> tuple[float, float, float]:
        app.backend.ctx.__enter__()  # Make it current: a peer's context may have had its turn.
        gc.collect()  # Otherwise our frame would pay to collect the objects that the peer made.
        update_ms = timed_ms(update)
        submitted_ms = update_ms + timed_ms(lambda: app.renderer.draw(frame))
        return update_ms, submitted_ms, submitted_ms + timed_ms(app.backend.ctx.finish)

    return timed


def arcade_frames(count: int) -> Callable[[], tuple[float, float]]:
    if sys.platform == "linux":
        os.environ.setdefault("ARCADE_HEADLESS", "True")
    import arcade

    window = arcade.Window(*SIZE, visible=False, antialiasing=False)
    chance = Random(1)
    texture = arcade.make_soft_circle_texture(PIXELS, (30, 100, 150))
    sprites = arcade.SpriteList()
    for _ in range(count):
        sprite = arcade.Sprite(texture, 1, chance.uniform(0, SIZE[0]), chance.uniform(0, SIZE[1]))
        sprite.velocity = chance.uniform(-1, 1), chance.uniform(-1, 1)
        sprites.append(sprite)

    def draw() -> None:
        window.clear()
        sprites.draw()
        window.ctx.finish()

    def both() -> tuple[float, float]:
        window.switch_to()
        update_ms = timed_ms(sprites.update)
        return update_ms, update_ms + timed_ms(draw)

    return both


def rows() -> list[Row]:
    theirs = arcade_frames(100_000)
    with playing(campaign.PLAYGROUND, []) as app:
        ours = our_frames(app, 100_000)
        turns = [(*theirs(), *ours()) for _ in range(FRAMES + 1)][1:]
        peer_update, peer_frame, update, _, frame = map(statistics.median, zip(*turns, strict=True))
    return [
        Row(
            "100,000 particles: the update",
            update,
            peer_update,
            "arcade",
            "ms",
            peer_update / 100,
        ),
        Row(
            "100,000 particles: the whole frame", frame, peer_frame, "arcade", "ms", peer_frame / 3
        ),
    ]
