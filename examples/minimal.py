"""Block Dash in one file: how a game should handle time. Run `python -m examples.minimal`.

There are three kinds of time, and everything that moves uses exactly one of them:

    fixed steps   clock.fixed_dt   the rules, so that they are the same at any frame rate
    world time    clock.world_dt   effects that slow and stop with the game: coins, snow, stripes
    real time     clock.real_dt    what never stops: the menu, its countdown, the cooldown ring
"""

import argparse
import math
import sys
from collections.abc import Iterator

import moderngl
import pygame
from pyglm.glm import clamp, distance, mix, vec2, vec4

sys.path.append(f"{sys.path[0]}/..")  # lets `python examples/minimal.py` find the game package
from dashclock import Clock, EffectClock, Pacer, Tween, UvFlow, ease_out

WIDTH, HEIGHT, FLOOR = 960, 540, 150  # in pixels, from the bottom left
RUN_SPEED, DASH_SPEED, JUMP_SPEED, GRAVITY, GRIP, DASH_ENERGY = 300, 1500, 900, 2400, 9, 0.3
CYAN, GOLD, RED = vec4(0.1, 0.82, 0.92, 1), vec4(1, 0.74, 0.25, 1), vec4(1, 0.3, 0.3, 1)
WHITE, GREY, NIGHT = vec4(0.92, 0.96, 1, 1), vec4(0.55, 0.65, 0.82, 1), vec4(0.02, 0.04, 0.1, 1)
XY = vec2 | tuple[float, float]

clock = Clock()


# --- 1. The rules run in fixed steps. Pause and slow motion only change how often a step comes.
class Body:
    def __init__(self, x: float) -> None:
        self.position = self.previous = vec2(x, FLOOR + 20)
        self.velocity, self.facing = vec2(), 1

    def move(self, steer: int, speed: float) -> None:
        self.facing = steer or self.facing
        self.velocity += vec2(GRIP * (steer * speed - self.velocity.x), -GRAVITY) * clock.fixed_dt
        self.previous = self.position  # drawing blends the two, to be smooth between steps
        moved = self.position + self.velocity * clock.fixed_dt
        self.position = clamp(moved, vec2(20, FLOOR + 20), vec2(WIDTH - 20, HEIGHT))
        if self.position.y != moved.y:  # it has landed
            self.velocity.y = 0


class Game:
    def __init__(self) -> None:
        self.player, self.enemy, self.energy = Body(160), Body(600), 1.0
        self.taps: set[int] = set()  # presses wait here for a step, so a hitstop loses none
        self.coins: list[vec2] = []
        self.pops: list[tuple[vec2, Tween]] = []
        self.spin, self.snow = EffectClock(period=1.6), UvFlow((-1, -2), speed=0.05)
        self.stripes = UvFlow(direction=(1, 0), speed=0.15)
        self.hit_at, self.recovery = vec2(-WIDTH), clock.schedule_world(0.5)  # of the last hit
        self.cooldown = clock.schedule_real(0.1)  # a timer with no callback is a cooldown
        clock.run_world(self.deal_coins())

    def step(self) -> None:
        player, enemy = self.player, self.enemy
        keys = pygame.key.get_pressed()
        steer = keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]
        if pygame.K_SPACE in self.taps and player.position.y == FLOOR + 20:
            player.velocity.y = JUMP_SPEED
        if pygame.K_x in self.taps and self.energy >= DASH_ENERGY:
            player.velocity = vec2((steer or player.facing) * DASH_SPEED, 0)
            self.energy -= DASH_ENERGY
        self.taps.clear()
        self.energy = min(self.energy + 0.15 * clock.fixed_dt, 1)
        player.move(steer, RUN_SPEED)
        patrol = 1 if enemy.position.x < 400 else -1 if enemy.position.x > 820 else enemy.facing
        enemy.move(patrol, speed=130)
        if distance(player.position, enemy.position) < 42 and not self.recovery.active:
            self.hit()
        for coin in [coin for coin in self.coins if distance(coin, player.position) < 38]:
            pop = Tween(0, 1, seconds=1.0, ease=ease_out)
            pop.time_scale = 2  # this tween's own speed, on top of the world's
            self.pops.append((coin, pop))
            self.coins.remove(coin)

    def deal_coins(self) -> Iterator[float]:
        """A sequence: each `yield` waits for that many seconds of world time."""
        while True:
            for n in range(9):
                yield 0.1
                self.coins.append(vec2(240 + 60 * n, 265 + 60 * math.sin(n * math.pi / 8)))
            while self.coins:
                yield 1.0

    # --- 2. Hitstop and slow motion are holds on the clock. They overlap, and end by themselves.
    def hit(self) -> None:
        clock.hitstop(0.08)
        self.hit_at = mix(self.player.position, self.enemy.position, 0.5)
        self.recovery = clock.schedule_world(0.5)  # no second hit for 0.5 s of world time
        dashing = abs(self.player.velocity.x) > RUN_SPEED + 50
        loser = self.enemy if dashing else self.player
        loser.velocity = vec2(math.copysign(1400, loser.position.x - self.hit_at.x), 700)

    def slow_down(self) -> None:
        if not self.cooldown.active:
            clock.slow_motion(0.3, seconds=1.5, ease_in=0.1, ease_out=0.4)
            self.cooldown = clock.schedule_real(4.0)  # real time: slow motion cannot stretch it

    # --- 3. Effects move once a frame, on world time.
    def animate(self, world_dt: float) -> None:
        for effect in self.spin, self.snow, self.stripes:
            effect.advance(world_dt)
        self.pops = [(coin, pop) for coin, pop in self.pops if pop.advance(world_dt) < 1]


# --- 4. The pause menu runs on real time, so it moves while the world stands still.
class Menu:
    def __init__(self) -> None:
        self.fade, self.countdown = Tween(0, 0, seconds=0), 0

    def toggle(self) -> None:
        if not clock.paused:
            clock.pause()
            self.fade = Tween(self.fade.value, 1, seconds=0.3, ease=ease_out)
        elif self.countdown == 0:
            clock.run_real(self.count_down())

    def count_down(self) -> Iterator[float]:
        self.countdown = 3
        while self.countdown > 0:
            yield 0.5
            self.countdown -= 1
        self.fade = Tween(1, 0, seconds=0.3, ease=ease_out)
        clock.resume()


# --- 5. One frame of the loop: read the input, tick the clock, animate, draw.
def frame(game: Game, menu: Menu, painter: "Painter") -> None:
    for event in pygame.event.get():
        if event.type == pygame.QUIT:
            sys.exit()
        elif event.type == pygame.KEYDOWN:
            if event.key in (pygame.K_p, pygame.K_ESCAPE):
                menu.toggle()
            elif event.key == pygame.K_m and not clock.paused:
                game.slow_down()
            elif not clock.paused:
                game.taps.add(event.key)
    clock.tick(game.step)  # calls step() as often as is due, which may be not at all
    game.animate(clock.world_dt)
    menu.fade.advance(clock.real_dt)
    draw_world(painter, game, clock.alpha)
    draw_hud(painter, game, menu)


# --- 6. Drawing only reads the game. Shaders get offsets, never a clock, so they obey the pause.
def draw_world(paint: "Painter", game: Game, alpha: float) -> None:
    slow = 1 - min((hold.scale for hold in clock.holds if hold.scale > 0), default=1)
    paint.quad(SKY, (480, 270), (WIDTH, HEIGHT), NIGHT, snow=game.snow.offset, slow=slow)
    for coin in game.coins:
        turn = math.cos(math.tau * game.spin.seconds / game.spin.period + coin.x / 150)
        paint.box(coin, (5 + 19 * abs(turn), 24), GOLD, radius=12, glow=0.5)
    for coin, pop in game.pops:
        paint.quad(RING, coin, vec2(24 + 70 * pop.value), GOLD * (1 - pop.value), sweep=1)
    burst = ease_out(game.recovery.progress)  # stays 0 in the hitstop, which holds the flash
    for body, colour in (game.enemy, RED), (game.player, CYAN):
        at = mix(body.previous, body.position, alpha)  # alpha: how far we are into the next step
        stretch = (abs(body.velocity.x) - abs(body.velocity.y)) / 90
        size = vec2(40 + stretch, 40 - stretch)
        for n in range(1, 5):  # afterimages, seen only in a dash
            paint.box(at - body.velocity * n / 70, size, colour * max(stretch - 3, 0) / 25 / n)
        paint.box((at.x, 2 * FLOOR - at.y), size, colour * 0.16, glow=0.5)  # the reflection
        paint.box(at, size, mix(WHITE, colour, min(2 * burst, 1)), glow=0.6)
        for eye in 1, 12:
            paint.box(at + vec2(body.facing * eye, 4), (5, 11), NIGHT)
    for n in range(14):  # the sparks of the last hit
        way = vec2(math.cos(2.4 * n), math.sin(2.4 * n)) * (44 + 3 * n) * (1 + 1.5 * burst)
        paint.box(game.hit_at + way, vec2(11 - n / 2), GOLD * (1 - burst), glow=0.4)


def draw_hud(paint: "Painter", game: Game, menu: Menu) -> None:
    paint.text("ENERGY", (130, 512), 22, GREY)
    paint.quad(BAR, (130, 488), (200, 18), CYAN, offset=game.stripes.offset, fill=game.energy)
    paint.quad(RING, (280, 496), (46, 46), GOLD, sweep=game.cooldown.progress)
    paint.text("M", (280, 495), 26, GREY if game.cooldown.active else GOLD)
    paint.text(f"speed {clock.effective_scale:.2f}", (610, 496), 26, WHITE)
    paint.text(f"world {clock.world_time:.1f} s", (745, 496), 26, CYAN)
    paint.text(f"real {clock.real_time:.1f} s", (875, 496), 26, GOLD)
    paint.text(KEYS, (480, 28), 22, GREY)
    if fade := menu.fade.value:
        title = str(menu.countdown or "Paused") if clock.paused else "Go"
        paint.box((480, 320), (320 + 20 * fade, 180), NIGHT * 0.94 * fade, radius=20, glow=1)
        paint.text(title, (480, 358), 64, WHITE * fade)
        paint.text(f"time played {clock.real_time:.1f} s", (480, 305), 26, GOLD * fade)
        paint.text("P: resume" if title == "Paused" else "Get ready", (480, 262), 22, GREY * fade)


# --- 7. OpenGL. Nothing from here on is about time.
KEYS = "Arrows: run        Space: jump        X: dash        M: slow motion        P: pause"
VERTEX = """uniform vec2 centre, size; out vec2 p;  // pixels from the centre
void main() {
    p = (vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5) * (size + 80);  // with room for a glow
    gl_Position = vec4((centre + p) / vec2(480, 270) - 1, 0, 1);
}"""
COMMON = """uniform vec4 colour; uniform vec2 size; in vec2 p; out vec4 pixel;
float inside(float d) { return clamp(0.5 - d, 0, 1); }  // d: pixels outside a shape's edge
float box(float radius) { return length(max(abs(p) - size / 2 + radius, 0)) - radius; }"""
BOX = """uniform float radius, glow; void main() {
    float d = box(min(radius, min(size.x, size.y) / 2)), halo = pow(clamp(1 - d / 40, 0, 1), 4);
    vec3 face = colour.rgb * (0.9 + 0.3 * p.y / (size.y + 1) + glow * inside(-d - 2.5));
    pixel = mix(vec4(colour.rgb * glow * halo, 0), vec4(face, colour.a), inside(d));
}"""
RING = """uniform float sweep; void main() {
    float turn = 0.5 + atan(-p.x, -p.y) / 6.2832;
    pixel = colour * inside(abs(length(p) - size.x / 2) - 2) * (turn > sweep ? 0.2 : 1.0);
}"""
BAR = """uniform vec2 offset; uniform float fill; void main() {
    float u = p.x / size.x + 0.5, stripe = abs(fract(8 * (u - offset.x) + abs(p.y) / 30) - 0.5);
    float light = u > fill ? 0.2 : 0.55 + 0.45 * inside(25 * stripe - 6);
    pixel = vec4(colour.rgb * light, 1) * inside(box(6));
}"""
TEXT = """uniform sampler2D letters; void main() {
    pixel = colour * texture(letters, (floor(size / 2) + p) / size).a * step(box(1), -0.1);
}"""
SKY = """uniform vec2 snow; uniform float slow; void main() {
    float y = p.y + 120, up = abs(y), moon = distance(vec2(p.x, up), vec2(290, 245));
    vec3 sky = mix(vec3(.2, .55, .75), vec3(.9, .3, .7), slow) * exp(-up / 140);
    vec3 c = colour.rgb + sky + vec3(.55, .62, .7) * (inside(moon - 32) + 14 / (moon + 14));
    for (float n = 3; n > 0; n--) {  // three ridges, from far to near
        float x = p.x / (60 + 30 * n) + 5 * n, peaks = sin(x) - abs(sin(1.7 * x)) + sin(6 * x) / 7;
        c = mix(c, colour.rgb + sky * n * n / 15, inside(up - n * (48 + 16 * peaks)));
    }
    if (y < 0) c = 0.7 * c * exp(y / 200) + vec3(.1, .6, .7) * (inside(-y - 2) + exp(y / 14) / 5);
    vec2 grid = fract(p / 960 - snow) * 16, r = fract(sin(floor(grid) * mat2(13, 71, 37, 5)) * 99);
    float flake = r.y * inside(60 * distance(fract(grid), 0.1 + 0.8 * r) - 1.5);
    pixel = vec4(c + flake * clamp(2 - abs(p.y) / 100, 0, 0.7), 1);
}"""


class Painter:
    def __init__(self, ctx: moderngl.Context) -> None:
        ctx.enable(moderngl.BLEND)
        ctx.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA  # `colour * 0.5` is half faded
        self.ctx, self.quads, version = ctx, {}, "#version 330 core\n"
        self.fonts = {height: pygame.font.Font(None, height) for height in (22, 26, 64)}
        for shader in SKY, BOX, RING, BAR, TEXT:
            program = ctx.program(version + VERTEX, version + COMMON + shader)
            self.quads[shader] = ctx.vertex_array(program, [])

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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=sys.maxsize, help="quit after this many")
    frames = parser.parse_args().frames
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
    game, menu, painter, pacer = Game(), Menu(), Painter(moderngl.get_context()), Pacer(250)
    for _ in range(frames):
        pacer.wait()  # a limit for when there is no vsync. At any rate, the game is the same
        frame(game, menu, painter)
        pygame.display.flip()
