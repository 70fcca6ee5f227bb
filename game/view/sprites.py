"""How each object looks, as shapes and glows. Callers pass in the animation phases."""

import math

from game.view import palette
from game.view.atlas import flow, game_atlas
from game.view.draw import CLEAR, Colour, Scenery, faded, glow, mixed, shape

BLOCK_TILES = 0.8
_ROUND = 99.0  # a radius that makes a circle or a capsule of any box


def block(
    out: Scenery,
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
    out.glows.append(glow(x, y, 1.9, faded(palette.CYAN, (0.07 + 0.10 * charged) * (1 - dissolve))))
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
            shape(*eye, 0.11, 0.3 * height, eyes, radius=_ROUND, angle=lean, dissolve=dissolve)
        )


def outline(out: Scenery, x: float, y: float, colour: Colour, stretch: float = 1.0) -> None:
    """The block as an afterimage or a ghost."""
    size = BLOCK_TILES / stretch, BLOCK_TILES * stretch
    y += (BLOCK_TILES - size[1]) / 2
    fill = faded(colour, 0.25)
    out.shapes.append(shape(x, y, *size, fill, radius=0.16, rim=colour, rim_width=0.05))


def enemy(
    out: Scenery,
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

    out.glows.append(glow(x, y, 1.5, faded(palette.EMBER, 0.13 * (1 - dissolve))))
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
            radius=_ROUND if flying else 0.24,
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


def turret(out: Scenery, x: float, y: float, aim: tuple[int, int], charge: float) -> None:
    """The eye grows as `charge` goes from 0, just after a shot, to 1."""
    angle, kick = math.atan2(aim[1], aim[0]), 0.36 - 0.16 * math.exp(-14 * charge)
    heat, edge = charge**3, faded(palette.EMBER, 0.7)
    muzzle = x + kick * math.cos(angle), y + kick * math.sin(angle)
    out.glows.append(glow(x, y, 1.2, faded(palette.EMBER, 0.04 + 0.14 * heat)))
    eye = 0.16 + 0.26 * heat
    out.shapes += [
        shape(
            *muzzle, 0.6, 0.32, palette.NIGHT, radius=0.06, rim=edge, rim_width=0.05, angle=angle
        ),
        shape(x, y, 0.8, 0.8, palette.NIGHT, radius=0.28, rim=edge, rim_width=0.06),
        shape(x, y, eye, eye, mixed(palette.EMBER, palette.AMBER_LIGHT, heat), radius=_ROUND),
    ]


def shot(out: Scenery, x: float, y: float, aim: tuple[int, int]) -> None:
    angle, hot = math.atan2(aim[0], -aim[1]), palette.AMBER_LIGHT
    tail = x - 0.45 * aim[0], y - 0.45 * aim[1]
    out.glows.append(glow(x, y, 0.9, faded(palette.EMBER, 0.3)))
    out.shapes += [
        shape(*tail, 0.28, 0.9, faded(palette.EMBER, 0.5), angle=angle + math.pi, pointed=True),
        shape(x, y, 0.36, 0.36, hot, radius=_ROUND, rim=palette.EMBER, rim_width=0.07),
    ]


def coin(out: Scenery, x: float, y: float, turn: float) -> None:
    face = abs(math.cos(turn))
    y += 0.06 * math.sin(turn)
    out.glows.append(glow(x, y, 0.95, faded(palette.AMBER, 0.13)))
    width, light = 0.1 + 0.44 * face, palette.AMBER_LIGHT
    out.shapes += [
        shape(x, y, width, 0.54, palette.AMBER, radius=_ROUND, rim=light, rim_width=0.05),
        shape(x, y, 0.08 * face, 0.24, light, radius=_ROUND),
    ]


def ring(out: Scenery, x: float, y: float, size: float, colour: Colour, progress: float) -> None:
    """A shock wave that widens, thins and fades."""
    across, rim = size * (1 - 0.62 * (1 - progress) ** 3), faded(colour, (1 - progress) ** 2)
    thickness = 0.02 + 0.08 * (1 - progress)
    out.shapes.append(
        shape(x, y, across, across, CLEAR, radius=_ROUND, rim=rim, rim_width=thickness)
    )


def slash(out: Scenery, x: float, y: float, way: int, strength: float) -> None:
    """The cut through an enemy, at full strength for the whole hitstop."""
    out.glows.append(glow(x, y, 2.6, faded(palette.AMBER, 0.4 * strength)))
    for angle, length in (1.36, 2.5), (1.36 + math.pi, 2.5), (-0.3, 1.1), (math.pi - 0.3, 1.1):
        at = x + way * math.sin(angle) * length / 2, y - math.cos(angle) * length / 2
        blade = shape(*at, 0.26 * strength, length, palette.WHITE, angle=way * angle, pointed=True)
        out.shapes.append(blade)


def checkpoint(out: Scenery, x: float, ground: float, lit: bool) -> None:
    """A lantern: hollow until it is reached, then solid under a beam."""
    post = faded(palette.ICE, 0.35)
    fill, rim = (palette.CYAN_LIGHT, palette.CYAN) if lit else (palette.NIGHT, post)
    out.shapes += [
        shape(x, ground - 0.62, 0.07, 1.24, post),
        shape(x, ground - 1.5, 0.4, 0.4, fill, radius=0.05, rim=rim, rim_width=0.05, angle=0.785),
    ]
    if lit:
        beam, light = game_atlas().regions["beam"], faded(palette.CYAN, 0.25)
        out.glows.append(glow(x, ground - 1.5, 1.4, faded(palette.CYAN, 0.18)))
        out.flows.append(flow((x - 0.6, ground - 4, 1.2, 4), beam, (1, 1), (0, 0), light))


def goal(out: Scenery, x: float, ground: float, pulse: float, offset: tuple[float, float]) -> None:
    """A gate with an energy field rising through it."""
    y, field, light = ground - 1.6, game_atlas().regions["field"], palette.AMBER_LIGHT
    out.glows.append(glow(x, y, 2.4, faded(palette.AMBER, 0.12 + 0.04 * pulse), up=0.8))
    out.flows.append(
        flow((x - 0.55, ground - 3.1, 1.1, 3.1), field, (1, 1.5), offset, palette.AMBER)
    )
    out.shapes += [
        shape(x, y, 1.35, 3.24, CLEAR, radius=0.3, rim=light, rim_width=0.14),
        shape(x, y - 2.15 - 0.08 * pulse, 0.34, 0.34, light, radius=0.04, angle=0.785),
    ]


def mover(out: Scenery, left: float, top: float, width: float) -> None:
    x = left + width / 2
    out.glows.append(glow(x, top + 0.3, 0.8, faded(palette.CYAN, 0.08), along=width / 2 - 0.3))
    edge = faded(palette.CYAN, 0.35)
    out.shapes += [
        shape(x, top + 0.2, width, 0.4, palette.STEEL, radius=0.16, rim=edge, rim_width=0.04),
        shape(x, top + 0.04, width - 0.16, 0.08, palette.CYAN, radius=_ROUND),
    ]


def rail(out: Scenery, x: float, y: float, dx: float, dy: float) -> None:
    """The track that a mover's centre runs along."""
    dim = faded(palette.ICE, 0.07)
    length, angle = math.hypot(dx, dy), math.atan2(dy, dx)
    out.shapes.append(shape(x + dx / 2, y + dy / 2, length, 0.05, dim, angle=angle))
    out.shapes += [
        shape(x + dx * end, y + dy * end, 0.2, 0.2, dim, radius=_ROUND) for end in (0, 1)
    ]


def conveyor(out: Scenery, left: int, top: int, length: int, way: int, offset: float) -> None:
    """The chevrons show the belt's direction and move at its real speed."""
    region, light = game_atlas().regions["conveyor"], faded(palette.CYAN, 0.75)
    box = left + 0.1, top + 0.13, length - 0.2, 0.42
    start = way * (left + 0.1)  # Tied to the world, so a belt cut by the camera does not shift.
    out.flows.append(flow(box, region, (way * box[2], 1), ((start - offset) % 1, 0), light))


def cold_zone(out: Scenery, left: float, top: float, right: float, bottom: float) -> None:
    """Snow fills it, between two pale curtains."""
    out.snow.append((left, top, right, bottom))
    for x in left, right:
        curtain = faded(palette.CYAN, 0.045)
        out.glows.append(glow(x, (top + bottom) / 2, 0.45, curtain, up=(bottom - top) / 2))
