"""`dashclock.testing`, used as a game's own tests would use it."""

from pathlib import Path

import pygame
import pytest

from dashclock.testing import launch, replay
from tests.library.launcher.games import write_game, write_loop

WALKER = """
    class Hero:
        rect = pygame.Rect(0, 0, 4, 4)

    score = 10

    def main():
        hero, seen = Hero(), []
        while True:
            for event in pygame.event.get():
                seen.append(event)
                if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
                    sys.exit()
            hero.rect.x += pygame.key.get_pressed()[pygame.K_RIGHT]
            screen.fill("navy")
            screen.fill("red", hero.rect)
            pygame.display.flip()
            limiter.tick(30)

    main()
"""


@pytest.fixture
def walker():
    with launch(write_game(WALKER)) as game:
        yield game


def test_keys_move_the_hero_and_the_run_replays(each_pygame, walker):
    assert walker.time == 0
    walker.press("right")
    walker.run(1)
    walker.release(pygame.K_RIGHT)
    walker.run(1)
    assert walker.value("hero.rect, score") == (pygame.Rect(30, 0, 4, 4), 10)
    assert walker.time == pytest.approx(2, abs=0.001)
    picture = walker.picture()
    assert [picture.get_at((x, 0)) for x in (29, 30)] == [pygame.Color("navy"), pygame.Color("red")]
    walker.save("walk.rec")
    replay("game.py", "walk.rec")


def test_each_tap_is_held_for_one_frame(walker):
    walker.tap("right")
    walker.tap("right")
    walker.run(1)
    assert walker.value("hero.rect.x") == 2


def test_typing_and_clicking_make_the_events_that_real_ones_do(each_pygame, walker):
    walker.press("left shift")
    walker.tap("a")
    walker.click(40, 22)
    walker.run_until("pygame.mouse.get_pressed()[0]", seconds=1)
    assert walker.value("pygame.mouse.get_pos()") == (40, 22)
    typed = "[(e.unicode, e.scancode) for e in seen if e.type == pygame.KEYDOWN][1]"
    assert walker.value(typed) == ("A", pygame.KSCAN_A)
    assert walker.value("[e.text for e in seen if e.type == pygame.TEXTINPUT]") == ["A"]


def test_run_until_stops_at_the_first_frame_that_will_do(walker):
    walker.press("right")
    walker.run_until("hero.rect.x > 6", seconds=30)
    assert walker.value("hero.rect.x") == 7
    with pytest.raises(AssertionError, match="never came true"):
        walker.run_until("hero.rect.x < 0", seconds=1)
    assert walker.value("hero.rect.x") == 37


def test_a_mistake_in_the_test_is_raised_there_and_the_game_goes_on(walker):
    for call, argument, error in [
        (walker.value, "lives", NameError),
        (walker.value, "hero", TypeError),
        (walker.value, "main", TypeError),
        (walker.value, "screen", TypeError),
        (walker.run_until, "lives <", SyntaxError),
        (walker.run_until, lambda: True, TypeError),
        (walker.press, "lefty", ValueError),
        (walker.run, -1, ValueError),
        (walker.save, "no/such/folder.rec", FileNotFoundError),
    ]:
        with pytest.raises(error):
            call(argument)
    walker.run(1)
    assert walker.value("score") == 10


def test_a_game_that_quits_can_still_be_looked_at(walker):
    walker.tap("escape")
    walker.run(5)
    assert (walker.ended, walker.value("len(seen)"), walker.picture().get_width()) == (True, 1, 64)
    with pytest.raises(AssertionError, match="ended"):
        walker.run_until("score == 11")


def test_the_seed_decides_the_run():
    write_loop("show()", "luck = random.random(), os.urandom(4), time.time(), hash('a')")
    lucks = []
    for seed in 1, 1, 2:
        with launch("game.py", seed=seed) as game:
            lucks.append(game.value("luck"))
    assert lucks[0] == lucks[1] != lucks[2]


def test_a_game_that_raises_fails_the_test_with_its_own_traceback():
    with launch(write_loop("show()\nspeed = 1 / (9 - frames)")) as game:
        with pytest.raises(AssertionError, match=r"(?s)game\.py.*1 / \(9 - frames\).*ZeroDivision"):
            game.run(1)
        game.save("crash.rec")
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        replay("game.py", "crash.rec")
    with pytest.raises(AssertionError, match="SyntaxError"):
        launch(write_game("def"))


def test_a_game_that_hangs_fails_the_test_and_shows_where():
    before = "def think():\n    while True: pass"
    game = launch(write_loop("show()\nif frames == 3: think()", before), timeout=2)
    with game, pytest.raises(AssertionError, match=r"(?s)hung.*game\.py.* in think"):
        game.run(1)


MENUS = {
    "spins with no tick and no flip": "while not pygame.event.peek(pygame.KEYDOWN): pass",
    "ticks with no flip": "while not pygame.event.get(pygame.KEYDOWN): limiter.tick(60)",
    "flips with no tick": "while not pygame.event.get(pygame.KEYDOWN): show()",
    "waits": "while pygame.event.wait().type != pygame.KEYDOWN: pass",
}


@pytest.mark.parametrize("menu", MENUS)
def test_time_passes_in_a_menu_that(menu):
    with launch(
        write_loop("show()", f"show()\n{MENUS[menu]}\nbegan = pygame.time.get_ticks()")
    ) as game:
        game.run(2)
        game.tap("return")
        game.run(0.1)
        assert game.value("began") == pytest.approx(2000, abs=20)
        game.save("run.rec")
    replay("game.py", "run.rec")


def test_a_game_with_no_limiter_runs_at_60():
    with launch(write_game("start = time.time()\nwhile True: show()")) as game:
        game.run(2)
        assert game.value("time.time() - start") == pytest.approx(2, abs=0.001)
        assert game.value("frames") == 121


def test_the_event_queue_works_as_pygames_own(each_pygame):
    before = """
        A, B, C = (pygame.event.custom_type() for _ in range(3))
        post = lambda kind: pygame.event.post(pygame.event.Event(kind))
        pygame.event.set_blocked([B, pygame.KEYDOWN])
        posted = [post(A), post(B), post(C), post(A)]
        taken = [len(pygame.event.get(A)), pygame.event.peek(A), pygame.event.poll().type == C]
        pygame.time.set_timer(A, 100, 3)
        pygame.time.set_timer(C, 100)
        pygame.time.set_timer(C, 0)
        seen = []
    """
    with launch(write_loop("seen += [e.type for e in events]; show()", before)) as game:
        game.press("left")
        game.run(1)
        assert game.value("posted, taken") == ([True, False, True, True], [2, False, True])
        assert game.value("seen == [A] * 3 and pygame.key.get_pressed()[pygame.K_LEFT]")


def test_the_game_gets_its_folder_and_arguments_and_may_print(folder, capfd):
    Path("inner").mkdir()
    write_game("print('hello'); show()", "inner/game.py")
    with launch("game.py", cwd="inner", args=["--easy"]) as game:
        assert Path(game.value("os.getcwd()")).samefile(folder / "inner")
        assert game.value("sys.argv[1:]") == ["--easy"]
        game.save("run.rec")
    assert "hello" in capfd.readouterr().err
    replay("game.py", "run.rec", cwd="inner")
    with pytest.raises(ValueError, match="cannot find"):
        launch("game.py")
