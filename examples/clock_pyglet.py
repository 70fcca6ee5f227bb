"""The same clock in pyglet (`pip install pyglet`), with a timer on each kind of time.

    python -m examples.clock_pyglet

Both lamps blink twice a second until you slow or pause the world. In arcade, tick in `on_update`.
"""

import argparse
import math

try:
    import pyglet
except ModuleNotFoundError:
    raise SystemExit("This example needs pyglet: pip install pyglet") from None
from pyglet.shapes import Arc, Circle
from pyglet.text import Label

from dashclock import Clock

WIDTH, HEIGHT = 720, 405
ORBIT_PX = 110
NIGHT = (10 / 255, 20 / 255, 40 / 255, 1)
RING = (30, 58, 104)
CYAN = (26, 209, 235)
AMBER = (255, 179, 71)
TEXT = (180, 200, 230)
KEYS = "P pause      S slow motion      H hitstop      Esc quit"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--frames", type=int, default=math.inf, help="quit after this many")
frames_left = parser.parse_args().frames

clock = Clock()
window = pyglet.window.Window(WIDTH, HEIGHT, "The clock in pyglet")
pyglet.gl.glClearColor(*NIGHT)
batch = pyglet.graphics.Batch()
ring = Arc(360, 230, ORBIT_PX, segments=96, thickness=2, color=RING, batch=batch)
planet = Circle(0, 0, 16, segments=48, color=CYAN, batch=batch)
world_lamp = Circle(110, 230, 28, segments=48, color=CYAN, batch=batch)
real_lamp = Circle(610, 230, 28, segments=48, color=AMBER, batch=batch)
speed, world_time, real_time, keys = (
    Label(KEYS, x, y, anchor_x="center", font_size=13, color=TEXT, batch=batch)
    for x, y in [(360, 224), (110, 170), (610, 170), (360, 36)]
)
angle = 0.0  # the planet's, after the last step
previous_angle = 0.0  # and before it


def step() -> None:
    global angle, previous_angle
    previous_angle = angle
    angle += math.pi * clock.fixed_dt


def blink(lamp: Circle) -> None:
    lamp.opacity = 50 if lamp.opacity == 255 else 255


clock.schedule_world(0.25, lambda: blink(world_lamp), repeat=True)
clock.schedule_real(0.25, lambda: blink(real_lamp), repeat=True)


def on_key_press(symbol: int, _modifiers: int) -> None:
    if symbol == pyglet.window.key.P and clock.paused:
        clock.resume()
    elif symbol == pyglet.window.key.P:
        clock.pause()
    elif symbol == pyglet.window.key.S:
        clock.slow_motion(0.3, seconds=1.5)
    elif symbol == pyglet.window.key.H:
        clock.hitstop(0.25)


def on_draw() -> None:
    global frames_left
    _steps, alpha = clock.tick(step)  # pyglet decides when to draw; the clock, when to step
    shown = previous_angle + (angle - previous_angle) * alpha
    planet.x = ring.x + ORBIT_PX * math.sin(shown)
    planet.y = ring.y + ORBIT_PX * math.cos(shown)
    speed.text = "paused" if clock.paused else f"speed {clock.effective_scale:g}x"
    world_time.text = f"world {clock.world_time:.2f} s"
    real_time.text = f"real {clock.real_time:.2f} s"
    window.clear()
    batch.draw()
    frames_left -= 1
    if frames_left <= 0:
        pyglet.app.exit()


window.push_handlers(on_key_press, on_draw)
pyglet.app.run()
