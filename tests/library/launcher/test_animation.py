"""`--gif` makes a film of the game's own pictures, at the game's own pace."""

import pytest

from tests.needs import need_package

need_package("PIL")

from PIL import Image, ImageSequence

from dashclock.testing import launch
from tests.library.launcher.games import dashclock, edit, write_game

# A bar grows by 20 pixels a second. Then one last picture stays up, with no more flips.
BAR = """
    while frames <= 120:
        screen.fill("black")
        screen.fill("white", (0, 0, frames // 3, 48))
        pygame.display.flip()
        frames += 1
        limiter.tick(60)
    screen.fill("white")
    pygame.display.flip()
    pygame.event.wait()
"""


@pytest.fixture(autouse=True)
def recorded(folder):
    with launch(write_game(BAR)) as game:
        game.run(4)
        game.save("run.rec")


def bars(path):
    """The bar's width, for every millisecond."""
    widths = []
    with Image.open(path) as film:
        for frame in ImageSequence.Iterator(film):
            row = frame.convert("L").crop((0, 24, 64, 25)).tobytes()
            widths += [sum(shade > 127 for shade in row)] * int(frame.info["duration"])
    return widths


@pytest.mark.parametrize("name", ["run.gif", "run.webp"])
def test_a_stretch_has_its_length_and_its_pictures(name):
    ran = dashclock(f"--replay run.rec --headless --gif {name} --from 1 --until 3 game.py")
    assert (ran.returncode, "100%" in ran.stderr) == (0, True), ran.stderr
    widths = bars(name)
    assert len(widths) == 2000
    assert [widths[ms] for ms in (0, 500, 1000, 1100, 1999)] == [20, 30, 40, 64, 64]


def test_a_changed_game_is_filmed_whole_but_is_no_match():
    edit("game.py", "frames // 3", "frames // 6")
    assert dashclock("--replay run.rec --gif run.gif game.py").returncode == 1
    widths = bars("run.gif")
    assert (len(widths), widths[1000]) == (4000, 10)


@pytest.mark.parametrize("name", ["run.gif", "run.webp"])
def test_a_stretch_may_be_one_still_picture(name):
    assert dashclock(f"--replay run.rec --gif {name} --from 3 game.py").returncode == 0
    with Image.open(name) as film:
        assert film.convert("L").getextrema() == (255, 255)
