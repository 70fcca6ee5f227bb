"""The last part of `--check`: the real game is drawn with every shader, in every variant."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from dashclock import FakeTime
from game.actions import Action, Touch
from game.check.frost import COMPUTE_TOLERANCE
from game.desktop.fonts import Manrope
from game.levels.loading import find_level, load_level
from game.play.campaign import PLAYGROUND
from game.play.director import game_clock
from game.play.game import Game
from game.render import compute
from game.render.gl import Context
from game.render.renderer import Renderer
from game.saves.store import Store
from game.view.glass import FrostView

_SIZES = (160, 90), (320, 180), (480, 270)  # The frost's blur has a variant for each of these.


def drawing_checks(ctx: Context) -> Iterator[tuple[str, bool]]:
    """A shader that does not compile raises `ShaderError`, as it would in the game."""
    now = FakeTime()
    clock = game_clock(now)
    game = Game(load_level(find_level(PLAYGROUND)), _SIZES[0], clock, Store(), Manrope())
    renderer = Renderer(ctx, game.typeface, game.size)

    def draws() -> bool:
        now.advance(0.1)
        clock.tick(game.step)
        game.advance_ui(clock.real_dt)
        renderer.draw(game.draw_list(clock.alpha))
        game.mark_drawn()
        return bool(renderer.read().any()) and ctx.error == "GL_NO_ERROR"

    try:
        drawn = []
        renderer.frost.compute.enabled = False  # frost.py has the compute shader.
        renderer.scenery.computed_sky.enabled = False
        for size in reversed(_SIZES):
            game.size = size
            drawn.append(draws())
            renderer.warm_up()  # This draws with each program that play can need.
        yield "Play, with every material, at three sizes", all([*drawn, draws()])

        if compute.is_offered(ctx):
            yield "The sky by compute shader is the same sky", _same_sky(renderer, game)

        game.tap(Action.PAUSE)
        game.handle(Touch(0, 0.02, 0.5, 1.0))
        drawn = []
        for diffusion, view in product((0.0, 2e-4), FrostView):
            game.glass.diffusion = diffusion
            game.glass.view = view
            drawn.append(draws())
        yield "The pause, in every view of the frost", all(drawn)
    finally:
        renderer.release()


def _same_sky(renderer: Renderer, game: Game) -> bool:
    pictures = []
    for computes in False, True:
        renderer.scenery.computed_sky.enabled = computes
        renderer.warm_up()  # This also makes it draw the scene again.
        renderer.draw(game.draw_list(game.clock.alpha))
        pictures.append(renderer.read().astype(int))
    error = np.abs(pictures[0] - pictures[1]).mean()
    return renderer.scenery.computed_sky.enabled and bool(error <= COMPUTE_TOLERANCE)
