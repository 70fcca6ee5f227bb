"""Block Dash in one file: how a game should handle time. Run `python -m examples.minimal`.

Everything that moves uses exactly one kind of time:

    fixed steps   clock.fixed_dt   the rules, so that they are the same at any frame rate
    world time    clock.world_dt   effects that slow and stop with the game: coins and stripes
    play time     clock.play_time  what stops in a pause but never slows: the cooldown ring
    real time     clock.real_dt    what never stops: the menu and its countdown
"""

import argparse
import math
import os
import sys
from collections.abc import Iterator
from functools import partial

import moderngl
import pygame
from pyglm.glm import clamp, distance, mix, vec2, vec4

sys.path.append(f"{sys.path[0]}/..")  # lets `python examples/minimal.py` find dashclock
from dashclock import DisplayPacer, EffectClock, PygameClock, Tween, UvFlow, ease_out

WIDTH, HEIGHT = 960, 540  # in pixels, from the bottom left
GROUND = 170  # the height of a standing block's centre
RUN_SPEED = 300  # pixels a second
DASH_SPEED = 1500
JUMP_SPEED = 900
GRAVITY = 2400
GRIP = 9  # how quickly a block reaches the speed that it wants
DASH_ENERGY = 0.3  # of a full bar

pacer = DisplayPacer()  # limits the frame rate, evens out dt, and shortens the input lag
clock = PygameClock(now=pacer)


# --- 1. The rules run in fixed steps. Pause and slow motion only change how often a step comes.
class Body:
    def __init__(self, x: float) -> None:
        self.position = vec2(x, GROUND)
        self.previous = vec2(x, GROUND)  # where it was a step ago, for drawing between steps
        self.velocity = vec2()
        self.facing = 1

    def move(self, steer: int, speed: float) -> None:
        self.facing = steer or self.facing
        self.velocity.x += GRIP * (steer * speed - self.velocity.x) * clock.fixed_dt
        self.velocity.y -= GRAVITY * clock.fixed_dt
        self.previous = vec2(self.position)
        moved = self.position + self.velocity * clock.fixed_dt
        self.position = clamp(moved, vec2(20, GROUND), vec2(WIDTH - 20, HEIGHT))
        if self.position.y == GROUND:
            self.velocity.y = 0


class Game:
    def __init__(self) -> None:
        self.player = Body(160)
        self.enemy = Body(600)
        self.energy = 1.0
        self.coins: list[vec2] = []
        self.hit_at = vec2(-WIDTH)  # where the last hit was
        self.recovery = clock.schedule_world(0.5)  # a timer with no callback is a cooldown
        self.cooldown = clock.schedule_play(0.1)  # M works once this is over
        self.pops: list[tuple[vec2, Tween]] = []  # a ring spreads from each collected coin
        self.spin = EffectClock(period=1.6)  # turns the coins
        self.stripes = UvFlow(direction=(1, 0), speed=0.15)  # scrolls the energy bar
        self.deal_coins()
        clock.schedule_world(1.0, self.deal_coins, repeat=True)

    def step(self) -> None:
        self.move_player()
        self.move_enemy()
        self.collect_coins()
        if distance(self.player.position, self.enemy.position) < 42 and not self.recovery.active:
            self.hit()

    def move_player(self) -> None:
        held = clock.get_pressed()
        pressed = clock.get_just_pressed()  # A press waits for a step, so a hitstop loses none.
        steer = held[pygame.K_RIGHT] - held[pygame.K_LEFT]
        if pressed[pygame.K_SPACE] and self.player.position.y == GROUND:
            self.player.velocity.y = JUMP_SPEED
        if pressed[pygame.K_x] and self.energy >= DASH_ENERGY:
            self.player.velocity = vec2((steer or self.player.facing) * DASH_SPEED, 0)
            self.energy -= DASH_ENERGY
        self.energy = min(self.energy + 0.15 * clock.fixed_dt, 1)
        self.player.move(steer, RUN_SPEED)

    def move_enemy(self) -> None:
        if self.enemy.position.x < 400:
            self.enemy.facing = 1
        elif self.enemy.position.x > 820:
            self.enemy.facing = -1
        self.enemy.move(self.enemy.facing, speed=130)

    def collect_coins(self) -> None:
        for coin in self.coins.copy():
            if distance(coin, self.player.position) < 38:
                self.coins.remove(coin)
                self.pops.append((coin, Tween(0, 1, seconds=0.5, ease=ease_out)))

    def deal_coins(self) -> None:
        """Once all are taken, new coins appear one by one, 0.1 s of world time apart."""
        if not self.coins:
            for n in range(9):
                place = vec2(240 + 60 * n, 265 + 60 * math.sin(n * math.pi / 8))
                clock.schedule_world(0.1 * (n + 1), partial(self.coins.append, place))

    # --- 2. Hitstop and slow motion are holds on the clock. They overlap, and end by themselves.
    def hit(self) -> None:
        clock.hitstop(0.08)
        self.recovery = clock.schedule_world(0.5)  # no second hit for 0.5 s of world time
        self.hit_at = mix(self.player.position, self.enemy.position, 0.5)
        dashing = abs(self.player.velocity.x) > RUN_SPEED + 50
        loser = self.enemy if dashing else self.player
        loser.velocity = vec2(math.copysign(1400, loser.position.x - self.hit_at.x), 700)

    def slow_down(self) -> None:
        if not self.cooldown.active:
            clock.slow_motion(0.3, seconds=1.5, ease_in=0.1, ease_out=0.4)
            self.cooldown = clock.schedule_play(4.0)  # not slowed, and a pause does not use it up

    # --- 3. Effects move once a frame, on world time.
    def animate(self, world_dt: float) -> None:
        self.spin.advance(world_dt)
        self.stripes.advance(world_dt)
        for _, pop in self.pops:
            pop.advance(world_dt)
        self.pops = [(coin, pop) for coin, pop in self.pops if not pop.done]


# --- 4. The pause menu runs on real time, so it moves while the world stands still.
class Menu:
    def __init__(self) -> None:
        self.fade = Tween(0, 0, seconds=0)
        self.countdown = 0

    def toggle(self) -> None:
        if not clock.paused:
            clock.pause()
            self.fade = Tween(self.fade.value, 1, seconds=0.3, ease=ease_out)
        elif self.countdown == 0:
            clock.run_real(self.count_down())

    def count_down(self) -> Iterator[float]:
        """A sequence: each `yield` waits for that many seconds."""
        self.countdown = 3
        while self.countdown > 0:
            yield 0.5
            self.countdown -= 1
        self.fade = Tween(1, 0, seconds=0.3, ease=ease_out)
        clock.resume()


# --- 5. One frame of the loop: read the input, tick the clock, animate, draw.
def frame(game: Game, menu: Menu, painter: "Painter") -> None:
    for event in pygame.event.get():
        clock.handle(event)
        if event.type == pygame.QUIT:
            sys.exit()
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_p, pygame.K_ESCAPE):
            menu.toggle()
        if event.type == pygame.KEYDOWN and event.key == pygame.K_m and not clock.paused:
            game.slow_down()
    clock.tick(game.step)  # calls step() as often as is due, which may be not at all
    game.animate(clock.world_dt)
    menu.fade.advance(clock.real_dt)
    draw_world(painter, game, clock.alpha)
    draw_hud(painter, game)
    draw_menu(painter, menu)


# --- 6. Drawing only reads the game. Shaders get offsets, never a clock, so they obey the pause.
CYAN = vec4(0.1, 0.82, 0.92, 1)
GOLD = vec4(1, 0.74, 0.25, 1)
RED = vec4(1, 0.3, 0.3, 1)
WHITE = vec4(0.92, 0.96, 1, 1)
GREY = vec4(0.55, 0.65, 0.82, 1)
NIGHT = vec4(0.02, 0.04, 0.1, 1)
DUSK = vec4(0.2, 0.55, 0.75, 1)
PINK = vec4(0.9, 0.3, 0.7, 1)
KEYS = "Arrows: run        Space: jump        X: dash        M: slow motion        P: pause"


def draw_world(paint: "Painter", game: Game, alpha: float) -> None:
    speed = min((hold.scale for hold in clock.holds if hold.scale > 0), default=1)
    paint.quad(SKY, (480, 270), (WIDTH, HEIGHT), mix(PINK, DUSK, speed))  # pink in slow motion
    for coin in game.coins:
        turn = math.cos(math.tau * game.spin.seconds / game.spin.period + coin.x / 150)
        paint.box(coin, (5 + 19 * abs(turn), 24), GOLD, radius=12, glow=0.5)
    for coin, pop in game.pops:
        paint.quad(RING, coin, vec2(24 + 70 * pop.value), GOLD * (1 - pop.value), sweep=1)

    # The last hit's flash follows its recovery timer, so it too stands still in the hitstop.
    burst = ease_out(game.recovery.progress)
    paint.quad(RING, game.hit_at, vec2(110 + 200 * burst), WHITE * (1 - burst), sweep=1)
    for body, colour in (game.enemy, RED), (game.player, CYAN):
        at = mix(body.previous, body.position, alpha)  # alpha: how far we are into the next step
        stretch = (abs(body.velocity.x) - abs(body.velocity.y)) / 90
        flashed = mix(WHITE, colour, min(2 * burst, 1))
        paint.box(at, (40 + stretch, 40 - stretch), flashed, glow=0.6)
        for eye in 1, 12:
            paint.box(at + vec2(body.facing * eye, 4), (5, 11), NIGHT)


def draw_hud(paint: "Painter", game: Game) -> None:
    paint.text("ENERGY", (130, 512), 22, GREY)
    paint.quad(BAR, (130, 488), (200, 18), CYAN, offset=game.stripes.offset, fill=game.energy)
    paint.quad(RING, (280, 496), (46, 46), GOLD, sweep=game.cooldown.progress)
    paint.text("M", (280, 495), 26, GREY if game.cooldown.active else GOLD)
    paint.text(f"speed {clock.effective_scale:.2f}", (490, 496), 26, WHITE)
    paint.text(f"world {clock.world_time:.1f} s", (625, 496), 26, CYAN)
    paint.text(f"play {clock.play_time:.1f} s", (755, 496), 26, GOLD)
    paint.text(f"real {clock.real_time:.1f} s", (875, 496), 26, WHITE)
    paint.text(KEYS, (480, 28), 22, GREY)


def draw_menu(paint: "Painter", menu: Menu) -> None:
    if fade := menu.fade.value:
        title = str(menu.countdown or "Paused") if clock.paused else "Go"
        paint.box((480, 320), (320 + 20 * fade, 180), NIGHT * 0.94 * fade, radius=20, glow=1)
        paint.text(title, (480, 358), 64, WHITE * fade)
        paint.text(f"real time {clock.real_time:.1f} s", (480, 305), 26, GOLD * fade)
        paint.text("P: resume" if title == "Paused" else "Get ready", (480, 262), 22, GREY * fade)


# --- 7. OpenGL. Nothing from here on is about time.
XY = vec2 | tuple[float, float]
VERTEX = """#version 330 core
uniform vec2 centre, size;
out vec2 p;  // pixels from the centre
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    p = corner * (size + 80);  // with room for a glow
    gl_Position = vec4((centre + p) / vec2(480, 270) - 1, 0, 1);
}"""
COMMON = """#version 330 core
uniform vec4 colour;
uniform vec2 size;
in vec2 p;
out vec4 pixel;
float inside(float d) { return clamp(0.5 - d, 0, 1); }  // d: pixels outside a shape's edge
float box(float radius) { return length(max(abs(p) - size / 2 + radius, 0)) - radius; }
"""
BOX = """uniform float radius, glow;
void main() {
    float d = box(min(radius, min(size.x, size.y) / 2));
    float halo = glow * pow(clamp(1 - d / 40, 0, 1), 4);
    float rim = glow * inside(-d - 2.5);
    pixel = mix(vec4(colour.rgb * halo, 0), vec4(colour.rgb * (0.9 + rim), colour.a), inside(d));
}"""
RING = """uniform float sweep;
void main() {
    float turn = 0.5 + atan(-p.x, -p.y) / 6.2832;
    pixel = colour * inside(abs(length(p) - size.x / 2) - 2) * (turn > sweep ? 0.2 : 1.0);
}"""
BAR = """uniform vec2 offset;
uniform float fill;
void main() {
    float u = p.x / size.x + 0.5;
    float wave = sin(50.265 * (u - offset.x) + abs(p.y) / 5);  // eight stripes, bent like arrows
    float light = u > fill ? 0.2 : 0.6 + 0.4 * inside(4 * wave);
    pixel = vec4(colour.rgb * light, 1) * inside(box(6));
}"""
TEXT = """uniform sampler2D letters;
void main() {
    pixel = colour * texture(letters, (floor(size / 2) + p) / size).a * step(box(1), -0.1);
}"""
SKY = """void main() {
    float y = p.y + 120;  // above the shore
    float up = abs(y);  // The water mirrors the sky.
    vec3 glow = colour.rgb * exp(-up / 140);
    float moon = distance(vec2(p.x, up), vec2(290, 245));
    vec3 rgb = glow + vec3(0.55, 0.62, 0.7) * (inside(moon - 32) + 14 / (moon + 14));
    for (float n = 3; n > 0; n--) {  // three hills, from far to near
        float hill = n * (36 + 14 * sin(p.x / (50 + 30 * n) + 5 * n));
        rgb = mix(rgb, glow * n * n / 15, inside(up - hill));
    }
    if (y < 0) rgb = 0.7 * rgb * exp(y / 200) + 0.8 * colour.rgb * inside(-y - 2);
    pixel = vec4(vec3(0.02, 0.04, 0.1) + rgb, 1);
}"""


class Painter:
    def __init__(self, ctx: moderngl.Context) -> None:
        ctx.enable(moderngl.BLEND)
        ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA  # `colour * 0.5` is half faded
        self.ctx = ctx
        self.fonts = {height: pygame.font.Font(None, height) for height in (22, 26, 64)}
        self.quads = {
            shader: ctx.vertex_array(ctx.program(VERTEX, COMMON + shader), [])
            for shader in (SKY, BOX, RING, BAR, TEXT)
        }

    def quad(self, shader: str, centre: XY, size: XY, colour: vec4, **more: object) -> None:
        for name, value in dict(more, centre=centre, size=size, colour=colour).items():
            self.quads[shader].program[name] = value
        self.quads[shader].render(moderngl.TRIANGLE_STRIP, vertices=4)

    def box(self, centre: XY, size: XY, colour: vec4, radius: int = 9, glow: float = 0) -> None:
        self.quad(BOX, centre, size, colour, radius=radius, glow=glow)

    def text(self, words: str, centre: XY, height: int, colour: vec4) -> None:
        image = self.fonts[height].render(words, True, "white")
        letters = self.ctx.texture(image.get_size(), 4, pygame.image.tobytes(image, "RGBA", True))
        letters.use()
        self.quad(TEXT, centre, image.get_size(), colour)
        letters.release()


def open_window() -> None:
    os.environ["SDL_VIDEO_DOUBLE_BUFFER"] = "1"  # or Wayland shows each picture a refresh later
    pygame.init()
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    forward_compatible = pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG  # macOS has no other kind
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_FLAGS, forward_compatible)
    try:
        pygame.display.set_mode((WIDTH, HEIGHT), pygame.OPENGL | pygame.DOUBLEBUF, vsync=1)
    except pygame.error:  # this driver has no vsync
        pygame.display.set_mode((WIDTH, HEIGHT), pygame.OPENGL | pygame.DOUBLEBUF)
    pygame.display.set_caption("Block Dash in one file")
    if hasattr(pygame.display, "get_current_refresh_rate"):  # only pygame-ce has it
        pacer.refresh_rate = pygame.display.get_current_refresh_rate()


def main(frames: int) -> None:
    open_window()
    game = Game()
    menu = Menu()
    painter = Painter(moderngl.get_context())
    for _ in range(frames):
        pacer.wait()  # Under vsync, the frame starts as late as is safe. So the keys are fresh.
        frame(game, menu, painter)
        pacer.flip(pygame.display.flip, painter.ctx.finish)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=sys.maxsize, help="quit after this many")
    main(parser.parse_args().frames)
