"""The energy bar alone: its stripes flow on world time, so they slow and stop with the game.

    python -m examples.energy_bar

The shader is never told the time. The program advances a `UvFlow` by the world's dt, and uploads
its offset. That stays between 0 and 1, so it is as precise after a week as after a second.
"""

import argparse
from itertools import count

from dashclock import Clock, Pacer, UvFlow
from game.actions import Action, Notice, Press
from game.desktop.window import Window
from game.render.gl import Pass, window_context

TITLE = "P pause   |   M slow motion   |   H hitstop   |   Enter repeat or clamp"


def main(frames: int | None) -> None:
    window = Window((900, 240), TITLE)
    ctx = window_context()
    shader = Pass(ctx, "energy_bar.frag")
    clock, pacer = Clock(), Pacer(60)
    stripes, repeat = UvFlow(direction=(3, 4), speed=0.25), True
    for _ in count() if frames is None else range(frames):
        pacer.wait()
        for event in window.poll():
            match event:
                case Notice.QUIT:
                    return
                case Press(Action.PAUSE):
                    clock.resume() if clock.paused else clock.pause()
                case Press(Action.SLOW_MOTION):
                    clock.slow_motion()
                case Press(Action.HITSTOP):
                    clock.hitstop()
                case Press(Action.CONFIRM):
                    repeat = not repeat

        clock.tick(lambda: None)  # A game would move its world here.
        stripes.advance(clock.world_dt)  # With `real_dt` it would flow on through a pause.

        if window.visible:
            width, height = window.size
            ctx.screen.scissor = 0, 0, width, height
            ctx.screen.clear(0.02, 0.045, 0.105)
            ctx.screen.viewport = bar = width // 10, height * 2 // 5, width * 4 // 5, height // 5
            shader.draw(offset=stripes.offset, repeat=repeat, fill=1.0, size_px=bar[2:])
            window.flip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, help="quit after this many")
    main(parser.parse_args().frames)
