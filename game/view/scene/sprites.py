"""How each moving object looks, as shapes and glows. Callers pass in the animation phases."""

import math

from game.view import palette
from game.view.draw import CLEAR, ROUND, Colour, Sprites, faded, glow, shape

BLOCK_TILES = 0.8


def block(
    out: Sprites,
    x: float,
    y: float,
    facing: int,
    *,
    stretch: float = 1.0,
    lean: float = 0.0,
    charged: bool = True,
    flash: float = 0.0,
    dissolve: float = 0.0,
) -> None:
    """The player. It is hollow while it cannot dash, so the cue does not depend on colour."""
    width, height = BLOCK_TILES / stretch, BLOCK_TILES * stretch
    y += (BLOCK_TILES - height) / 2  # Its feet stay where they are.
    fill, eyes = (palette.CYAN, palette.NIGHT) if charged else (palette.STEEL, palette.CYAN_LIGHT)
    out.glows.append(glow(x, y, 1.5, faded(palette.CYAN, (0.07 + 0.10 * charged) * (1 - dissolve))))
    out.shapes.append(
        shape(
            x,
            y,
            width,
            height,
            fill,
            radius=0.16,
            rim=palette.CYAN_LIGHT,
            rim_width=0.06,
            angle=lean,
            flash=flash,
            dissolve=dissolve,
        )
    )
    for side in -0.16, 0.16:
        eye = x + (facing * 0.13 + side) * width, y - 0.09 * height + (facing * 0.1 + side) * lean
        out.shapes.append(
            shape(*eye, 0.11, 0.3 * height, eyes, radius=ROUND, angle=lean, dissolve=dissolve)
        )


def outline(out: Sprites, x: float, y: float, colour: Colour, stretch: float = 1.0) -> None:
    """The block as an afterimage."""
    size = BLOCK_TILES / stretch, BLOCK_TILES * stretch
    y += (BLOCK_TILES - size[1]) / 2
    fill = faded(colour, 0.25)
    out.shapes.append(shape(x, y, *size, fill, radius=0.16, rim=colour, rim_width=0.05))


def ghost(out: Sprites, x: float, y: float, facing: int) -> None:
    """A pale rim round a smoky body, so that it shows against the sun and the night alike."""
    size = BLOCK_TILES, BLOCK_TILES
    smoke = faded(palette.NIGHT, 0.72)
    pale = faded(palette.ICE, 0.9)
    out.shapes += [
        shape(x, y, BLOCK_TILES + 0.08, BLOCK_TILES + 0.08, smoke, radius=0.2),
        shape(x, y, *size, faded(palette.ICE, 0.1), radius=0.16, rim=pale, rim_width=0.045),
    ]
    for side in -0.13, 0.13:
        out.shapes.append(shape(x + facing * 0.1 + side, y - 0.07, 0.08, 0.2, pale, radius=ROUND))


def enemy(
    out: Sprites,
    x: float,
    y: float,
    facing: int,
    flying: bool,
    gait: float,
    *,
    flash: float = 0.0,
    dissolve: float = 0.0,
) -> None:
    """`gait` is the walk cycle in radians. It follows local time, so cold slows it too."""

    def part(
        dx: float, dy: float, size: tuple[float, float], fill: Colour, angle: float, pointed: bool
    ) -> None:
        out.shapes.append(
            shape(
                x + dx,
                y + dy,
                *size,
                fill,
                radius=0.04,
                angle=angle,
                pointed=pointed,
                flash=flash,
                dissolve=dissolve,
            )
        )

    out.glows.append(glow(x, y, 1.25, faded(palette.EMBER, 0.13 * (1 - dissolve))))
    sway = math.sin(gait)
    for side in -1, 1:
        if flying:
            beat = 1.25 + 0.45 * sway
            wing = side * 0.62 * math.sin(beat), -0.62 * math.cos(beat)
            part(*wing, (0.36, 0.56), palette.EMBER, side * beat, True)
        else:
            part(side * 0.27, -0.48, (0.24, 0.32), palette.EMBER, side * 0.3, True)
            lift = 0.05 * max(side * sway, 0)
            part(side * 0.2, 0.36 - lift, (0.22, 0.13), palette.EMBER, 0.0, False)
    out.shapes.append(
        shape(
            x,
            y - (0 if flying else 0.04),
            0.86,
            0.86 if flying else 0.74,
            palette.CHARRED,
            radius=ROUND if flying else 0.24,
            rim=palette.EMBER,
            rim_width=0.07,
            angle=0.05 * sway,
            flash=flash,
            dissolve=dissolve,
        )
    )
    for side in -1, 1:
        eye = facing * 0.07 + side * 0.15, -0.05
        part(*eye, (0.21, 0.1), palette.AMBER_LIGHT, -side * 0.45, False)


def turret(out: Sprites, x: float, y: float, aim: tuple[int, int], charge: float) -> None:
    """The eye grows as `charge` goes from 0, just after a shot, to 1."""
    angle = math.atan2(aim[1], aim[0])
    kick = 0.36 - 0.16 * math.exp(-14 * charge)
    muzzle = x + kick * math.cos(angle), y + kick * math.sin(angle)
    heat = charge**3
    dark = palette.CHARRED
    edge = palette.EMBER
    eye = 0.16 + 0.26 * heat
    out.shapes += [
        shape(*muzzle, 0.6, 0.32, dark, radius=0.06, rim=edge, rim_width=0.05, angle=angle),
        shape(x, y, 0.8, 0.8, dark, radius=0.28, rim=edge, rim_width=0.06),
        shape(x, y, eye, eye, faded(palette.SHOT_CORE, 0.3 + 0.7 * heat), radius=ROUND),
    ]


def shot(out: Sprites, x: float, y: float, aim: tuple[int, int]) -> None:
    """A crimson dart, so that neither its shape nor its colour is a coin's."""
    angle = math.atan2(aim[0], -aim[1])
    core = palette.SHOT_CORE
    edge = palette.SHOT
    tail = x - 0.55 * math.sin(angle), y + 0.55 * math.cos(angle)
    out.shapes += [
        shape(*tail, 0.24, 0.7, faded(edge, 0.6), angle=angle + math.pi, pointed=True),
        shape(x, y, 0.46, 0.56, core, rim=edge, rim_width=0.11, angle=angle, pointed=True),
    ]


def circle(out: Sprites, x: float, y: float, size: float, colour: Colour, thickness: float) -> None:
    out.shapes.append(shape(x, y, size, size, CLEAR, radius=ROUND, rim=colour, rim_width=thickness))


def ring(out: Sprites, x: float, y: float, size: float, colour: Colour, progress: float) -> None:
    """A ring that widens, thins and fades."""
    left = 1 - progress
    circle(out, x, y, size * (1 - 0.62 * left**3), faded(colour, left**2), 0.02 + 0.08 * left)


def mover(out: Sprites, left: float, top: float, width: float) -> None:
    x = left + width / 2
    edge = faded(palette.CYAN, 0.35)
    out.shapes += [
        shape(x, top + 0.2, width, 0.4, palette.STEEL, radius=0.16, rim=edge, rim_width=0.04),
        shape(x, top + 0.04, width - 0.16, 0.08, palette.CYAN, radius=ROUND),
    ]
