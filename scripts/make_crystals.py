"""Grow the frost's feathers and bake them into assets/frost/crystals.npz. It uses no clock.

    python scripts/make_crystals.py

Lengths are in texels of the sheet, and places are complex numbers, so a heading is `exp(1j * a)`.
A point's `born` is how far the tip of a spine would have travelled by the time the point froze.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from game.render.frost.crystals import LAG, SHEET

WIDTH, HEIGHT = 1920, 1080
SEED = 7
STEP = 0.8  # between the points of a line
CELL = 3  # of the map that says whose ground is whose
MOON = 0.9  # the heading of the barbs that catch the most light
# How many times more slowly than a spine each of these freezes.
SLOW_BARBS = 1.5
SLOW_TWIGS = 4.0
SLOW_VEIL = 7.0

rng = np.random.default_rng(SEED)


def inset(at):
    """The distance in from the nearest border."""
    return np.minimum(np.minimum(at.real, WIDTH - at.real), np.minimum(at.imag, HEIGHT - at.imag))


def blur(field, sigma):
    reach = int(3 * sigma) + 1
    wide = np.pad(field, reach, "reflect")
    y = np.fft.fftfreq(wide.shape[0])[:, None]
    x = np.fft.rfftfreq(wide.shape[1])
    response = np.exp(-2 * (np.pi * sigma) ** 2 * (x * x + y * y)).astype(np.float32)
    return np.fft.irfft2(np.fft.rfft2(wide) * response, wide.shape)[reach:-reach, reach:-reach]


def noise(sigma):
    field = blur(rng.standard_normal((HEIGHT, WIDTH), np.float32), sigma)
    return field / field.std()


class Pane:
    """The glass, and what has frozen on it so far."""

    def __init__(self):
        self.white = np.zeros(HEIGHT * WIDTH, np.float32)
        self.thick = np.zeros(HEIGHT * WIDTH, np.float32)
        self.born = np.full(HEIGHT * WIDTH, np.inf, np.float32)
        self.ground = np.zeros((HEIGHT // CELL + 2, WIDTH // CELL + 2), bool)

    def _cells(self, at):
        rows = np.clip(at.imag // CELL + 1, 0, self.ground.shape[0] - 1).astype(int)
        return rows, np.clip(at.real // CELL + 1, 0, self.ground.shape[1] - 1).astype(int)

    def taken(self, at):
        return self.ground[self._cells(at)] & (inset(at) > 0)

    def claim(self, at):
        for nudge in (0, 2, -2, 2j, -2j):
            self.ground[self._cells(at + nudge)] = True

    def draw(self, alive, at, radius, white, born):
        """Freeze a small disc at each living point."""
        alive = alive & (inset(at) > -3)
        at, radius, white, born = (
            np.broadcast_to(values, alive.shape)[alive][:, None]
            for values in (at, radius, white, born)
        )
        if not len(at):
            return
        reach = np.arange(-int(radius.max() + 1), int(radius.max() + 1) + 1)
        texel = np.round(at) + (reach + 1j * reach[:, None]).ravel()
        distance = np.abs(texel - at)
        cover = np.clip(radius + 0.55 - distance, 0, 1)
        hit = (cover > 0) & (texel.real >= 0) & (texel.real < WIDTH)
        hit &= (texel.imag >= 0) & (texel.imag < HEIGHT)
        index = (texel.imag * WIDTH + texel.real)[hit].astype(int)
        dome = np.sqrt(np.maximum((radius + 0.55) ** 2 - distance**2, 0))
        np.maximum.at(self.white, index, (cover * white)[hit].astype(np.float32))
        np.maximum.at(self.thick, index, dome[hit].astype(np.float32))
        np.minimum.at(self.born, index, (born + distance)[hit].astype(np.float32))


def sheen(heading):
    """Barbs that lie one way catch the moon, and those that lie across it stay dark."""
    return 0.62 + 0.38 * np.cos(heading - MOON) ** 2


def shoots(pane, roots, headings, lengths, bends):
    """Curved lines, one to a row, that stop on another crystal's ground."""
    run = np.arange(0, lengths.max(initial=STEP), STEP)
    along = np.minimum(run / np.maximum(lengths[:, None], STEP), 1)
    heading = headings[:, None] + bends[:, None] * along
    at = roots[:, None] + STEP * np.cumsum(np.exp(1j * heading), axis=1)
    trespass = STEP * np.cumsum(pane.taken(at), axis=1)
    alive = (along < 1) & (trespass < rng.uniform(0, 7, (len(roots), 1)))
    return at, heading, along, run, alive


def feather(pane, root, heading, length, curl, born, white, forks=0):
    """A spine that curls tighter to its tip, with barbs at 45° and twigs on those at 60°."""
    run = np.arange(0, length, STEP)
    along = run / length
    wobble = 0.05 * np.sin(run / rng.uniform(25, 50) + rng.uniform(0, 6))
    headings = heading + curl * (0.45 * along + 0.55 * along**3.5) + wobble
    spine = root + STEP * np.cumsum(np.exp(1j * headings))
    free = int((STEP * np.cumsum(pane.taken(spine) & (run > 40)) < 30).sum())
    if free * STEP < 0.3 * length:
        return
    run = run[:free]
    headings = headings[:free]
    spine = spine[:free]
    length = run[-1]
    along = run / length
    size = min(length / 520, 1.15)
    girth = 0.55 + 1.7 * size * (1 - along) ** 1.2
    if inset(root) > 1:  # a feather with no border to stand on starts from a point
        girth *= np.minimum(0.25 + run / 50, 1)
    clear = ~pane.taken(spine) | (size > 0.4)
    pane.draw(clear, spine, girth, white * (0.95 - 0.2 * along), born + run)

    claims = [spine]
    for side in (-1, 1):
        gaps = rng.uniform(0.6, 1.4, free) * (5.5 + 13.0 * size) / STEP
        where = np.cumsum(gaps).astype(int)
        where = where[where < free]
        part = along[where]
        outline = np.minimum(0.3 + 2.6 * part, 1) * (1 - part) ** 0.75 + 0.02
        lobes = 1 + 0.14 * np.sin(run[where] / rng.uniform(9, 16) + rng.uniform(0, 6))
        lengths = (
            (12 + 0.32 * min(length, 560)) * outline * lobes * rng.uniform(0.6, 1.15, len(where))
        )
        angles = headings[where] + side * (np.pi / 4 + rng.normal(0, 0.035, len(where)))
        bends = 0.3 * curl * (0.4 + part) + side * rng.normal(0.1, 0.1, len(where))
        at, turned, out, far, alive = shoots(pane, spine[where], angles, lengths, bends)
        shine = white * sheen(turned) * rng.uniform(0.7, 1.05, (len(where), 1))
        shine *= 0.86 + 0.2 * out**2
        froze = born + run[where, None] + SLOW_BARBS * far
        pane.draw(alive, at, 0.5 + 1.1 * size * (1 - out) * outline[:, None], shine, froze)
        claims.append(at[alive])

        buds = alive & (rng.random(alive.shape) < 0.44 * STEP) & (far > 3)
        sides = rng.choice((-1, 1), buds.sum())
        lengths = (3 + 13 * size) * (1.02 - out[buds]) ** 0.7 * rng.uniform(0.45, 1.2, len(sides))
        angles = turned[buds] + sides * np.pi / 3
        at, _, out, far, alive = shoots(pane, at[buds], angles, lengths, -0.3 * sides)
        dimmer = shine[buds][:, None] * (0.95 - 0.2 * out)
        pane.draw(alive, at, 0.62 - 0.3 * out, dimmer, froze[buds][:, None] + SLOW_TWIGS * far)
    pane.claim(np.concatenate(claims))

    for fork in range(forks):
        n = int(free * rng.uniform(0.08, 0.45))
        side = (-1) ** fork
        shape = (
            headings[n] + side * 0.75,
            length * rng.uniform(0.5, 0.7),
            side * rng.uniform(0.5, 1.4),
        )
        feather(pane, spine[n], *shape, born + run[n], 0.9 * white)


def border(turns):
    """A place on the border and the heading inwards, once round as `turns` goes from 0 to 1."""
    corners = np.array([0, WIDTH, WIDTH + 1j * HEIGHT, 1j * HEIGHT, 0])
    marks = np.cumsum([0, WIDTH, HEIGHT, WIDTH, HEIGHT]) / (2 * (WIDTH + HEIGHT))
    side = np.searchsorted(marks, turns % 1, "right") - 1
    return np.interp(turns % 1, marks, corners), np.pi / 2 * (side + 1)


def grow(pane):
    """Great plumes from the corners, lesser ones along the borders, then small ones in the gaps."""
    for corner, heading in (
        (0, 0.7),
        (WIDTH, 2.4),
        (WIDTH + 1j * HEIGHT, 3.85),
        (1j * HEIGHT, 5.6),
    ):
        curl = rng.choice((-1, 1)) * rng.uniform(1.5, 2.0)
        feather(pane, corner, heading - 0.3 * curl, rng.uniform(640, 760), curl, 0, 1.0, forks=2)
    for count, shortest, longest, white in (
        (16, 440, 620, 0.95),
        (34, 220, 400, 0.85),
        (130, 60, 170, 0.85),
    ):
        for n in rng.permutation(count):
            root, inwards = border((n + rng.uniform(0.2, 0.8)) / count)
            if pane.taken(root + 45 * np.exp(1j * np.array([inwards])))[0]:
                continue
            curl = rng.choice((-1, 1)) * rng.uniform(0.9, 2.3)
            heading = inwards - 0.25 * curl + rng.normal(0, 0.25)
            length = rng.uniform(shortest, longest)
            born = rng.uniform(0, 50)
            feather(
                pane, root, heading, length, curl, born, white * rng.uniform(0.8, 1), length > 400
            )
    for count, length, white in ((110, 320, 0.8), (500, 150, 0.68), (1800, 64, 0.56)):
        for root in rng.uniform(0, WIDTH, count) + 1j * rng.uniform(0, HEIGHT, count):
            if not pane.taken(np.array([root]))[0]:
                heading = np.angle((WIDTH + 1j * HEIGHT) / 2 - root) + rng.normal(0, 0.9)
                born = inset(root) * 1.15 + rng.uniform(130, 240)
                shape = (heading, length * rng.uniform(0.6, 1.2), rng.normal(0, 1.4))
                feather(pane, root, *shape, born, white * rng.uniform(0.75, 1.1))


def add_glints(white):
    """Sparse four-pointed stars, where the ice is already bright."""
    reach = 14
    y, x = np.abs(np.mgrid[-reach : reach + 1, -reach : reach + 1])
    bright = np.argwhere(white[reach:-reach, reach:-reach] > 0.45)
    for row, column in rng.choice(bright, 520):
        size = 0.45 + 1.1 * rng.random() ** 5
        rays = np.exp(-np.maximum(x, y) / (4.0 * size) - np.minimum(x, y) ** 2 / 0.7)
        star = np.maximum(1.3 * rays, 1.5 * np.exp(-np.hypot(x, y) / (2.2 * size)))
        patch = white[row : row + 2 * reach + 1, column : column + 2 * reach + 1]
        patch[:] = np.maximum(patch, star)


def creep(born):
    """The veil between crystals freezes outwards from them, slowly."""
    for _ in range(36):
        for axis in (0, 1):
            lines = np.moveaxis(born, axis, 0)
            np.minimum(lines[1:], lines[:-1] + SLOW_VEIL, out=lines[1:])
            np.minimum(lines[:-1], lines[1:] + SLOW_VEIL, out=lines[:-1])
    return born


def bake(pane):
    white, thick, born = (f.reshape(HEIGHT, WIDTH) for f in (pane.white, pane.thick, pane.born))
    y, x = np.indices((HEIGHT, WIDTH))
    depth = inset(x + 1j * y)
    grain = noise(0.7)

    # Each feather lies in a faint glow of its own.
    glow = 0.4 * blur(white, 4) + 0.36 * blur(white, 26)
    haze = (glow + 0.03) * (1 + 0.16 * grain)
    white = np.hypot(0.85 * white, haze) * (0.86 + 0.05 * grain)
    add_glints(white)

    rise_y, rise_x = np.gradient(
        0.9 * blur(thick, 0.9) + 3.0 * blur(thick, 2.6) + 0.25 * noise(2.2)
    )
    lag = (np.minimum(creep(born), 1e4) - depth) / (LAG * HEIGHT)
    lag += 0.1 * (1 - 2.2 * white).clip(0)
    lag = np.minimum(lag, 0.02 + depth / 90 + 0.02 * grain)

    # Dropping the low bits, which nobody could see, halves the file.
    def eight_bits(field, step):
        return (np.round(field * 255 / step) * step).clip(0, 255).astype(np.uint8)

    return {
        "slope_x": eight_bits(0.5 - 0.5 * np.tanh(rise_x), 16),
        "slope_y": eight_bits(0.5 - 0.5 * np.tanh(rise_y), 16),
        "white": eight_bits(white, 5),
        "resistance": eight_bits(1 - np.tanh(1.15 * lag.clip(0)), 2),
    }


if __name__ == "__main__":
    pane = Pane()
    grow(pane)
    np.savez_compressed(SHEET, **bake(pane))
    print(f"{SHEET}: {SHEET.stat().st_size / 1e6:.1f} MB")
