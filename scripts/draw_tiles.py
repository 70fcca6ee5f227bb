"""Draw assets/levels/tiles.png. Only the Tiled editor shows it: the game draws its own art."""

from pathlib import Path

import pygame

SIZE = 128  # Four times the final size, for smooth edges.
STONE = "#23365f"
EDGE = "#4fd8f0"
DIM = "#1a2542"
WARM = "#ff8a4c"
PALE = "#e4f6ff"

sheet = pygame.Surface((5 * SIZE, SIZE), pygame.SRCALPHA)
solid, spikes, decor, left, right = (sheet.subsurface(i * SIZE, 0, SIZE, SIZE) for i in range(5))

for block in solid, left, right:
    block.fill(STONE)
    pygame.draw.rect(block, EDGE, block.get_rect(), 4)
for x in 0, 64:
    pygame.draw.polygon(spikes, WARM, [(x, SIZE), (x + 32, 48), (x + 64, SIZE)])
pygame.draw.rect(decor, DIM, (8, 8, 112, 112), border_radius=16)
pygame.draw.circle(decor, STONE, (64, 64), 20)
arrow = [(20, 64), (60, 28), (60, 52), (108, 52), (108, 76), (60, 76), (60, 100)]
pygame.draw.polygon(left, PALE, arrow)
pygame.draw.polygon(right, PALE, [(SIZE - x, y) for x, y in arrow])

target = Path(__file__).parent.parent / "assets/levels/tiles.png"
pygame.image.save(pygame.transform.smoothscale(sheet, (160, 32)), target)
