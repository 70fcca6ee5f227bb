"""Take the pictures of docs/frost.md from the game itself, headless and on fake time.

python scripts/frost_pictures.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pygame

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))
from game.view.glass import FrostView  # noqa: E402

IMAGES = ROOT / "docs" / "images"
VIEWS = [view for view in FrostView if view is not FrostView.FINAL]


def wipe(start, seconds):
    """An arc that uncovers the player and passes under the menu."""
    for n in range(31):
        u, v = 0.06 + 0.88 * n / 30, 0.85 - 0.3 * (n / 15 - 0.8) ** 2
        yield f"{start + seconds * n / 30:.3f} touch {u:.3f} {v:.3f} 1"


def play(folder, lines):
    script = folder / "script.txt"
    script.write_text("\n".join(["0.5 tap pause", *lines]), "utf-8")
    command = [sys.executable, ROOT / "main.py", "--headless", "--fps", "10", "--script", script]
    subprocess.run(command, cwd=folder, check=True)


def sheet(folder, names, columns, width, labelled=False):
    height = width * 9 // 16
    page = pygame.Surface((columns * (width + 4) - 4, len(names) // columns * (height + 4) - 4))
    for n, name in enumerate(names):
        tile = pygame.transform.smoothscale(
            pygame.image.load(folder / f"{name}.png"), (width, height)
        )
        if labelled:
            tile.blit(
                pygame.Font(None, 22).render(f" {name} ", True, "white", "black"), (0, height - 16)
            )
        page.blit(tile, (n % columns * (width + 4), n // columns * (height + 4)))
    return page


def main(folder):
    pygame.font.init()
    growing = ["0.9 sample early.png", "1.5 sample later.png"]
    wiped = ["5 lift", "5 sample wiped.png", "11 sample closing.png"]
    play(folder, [*growing, *wipe(4, 1), *wiped])
    pygame.image.save(sheet(folder, ["wiped"], 1, 1280), IMAGES / "frost.jpg")
    pygame.image.save(
        sheet(folder, ["early", "later", "closing"], 3, 424), IMAGES / "frost-growth.jpg"
    )

    # The history is paused and stepped, so that every view shows the same update.
    lines = []
    for n, view in enumerate(VIEWS):
        at = 1.7 + n / 1000
        lines += [f"{at:.3f} tap frost_view", f"{at:.3f} sample {view}.png"]
    play(folder, [*wipe(0.7, 1), "1.7 tap frost_step", *lines])
    pygame.image.save(sheet(folder, VIEWS, 3, 424, labelled=True), IMAGES / "frost-passes.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
