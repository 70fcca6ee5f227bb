"""Live play on real time, and then its replay: one small game for each way of keeping time."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from dashclock.testing import launch, replay
from tests.library.launcher.games import (
    ROOT,
    assert_replays,
    check,
    dashclock,
    edit,
    record,
    write_game,
    write_loop,
)

# Each draws 50 pictures a second, which show the time.
WAYS = {
    "Clock.tick": """
        while frames < LAST:
            show(limiter.tick(50), limiter.get_fps(), limiter.get_rawtime())
    """,
    "delay and get_ticks": """
        while frames < LAST:
            show(pygame.time.delay(12), pygame.time.wait(8), pygame.time.get_ticks())
    """,
    "sleep, imported by name": """
        from time import localtime, monotonic_ns, sleep, strftime, time
        pygame.font.SysFont("serif", 12)  # It runs a subprocess, which sleeps too.
        while frames < LAST:
            sleep(0.02)
            show(time(), monotonic_ns(), localtime(), strftime("%c"))
    """,
    "datetime": """
        import pickle
        from datetime import date, datetime
        while frames < LAST:
            time.sleep(0.02)
            now = pickle.loads(pickle.dumps(datetime.now()))
            assert isinstance(now, datetime) and isinstance(now, date)
            show(now, datetime.today())
    """,
    "a spin on the clock": """
        due = time.perf_counter()
        while frames < LAST:
            due += 0.02
            while time.perf_counter() < due:
                pass
            show(time.perf_counter())
    """,
    "event.wait and a timer": """
        pygame.time.set_timer(pygame.event.Event(pygame.USEREVENT, thing=object()), 20)
        while frames < LAST:
            if pygame.event.wait().type == pygame.USEREVENT:
                show(time.time())
    """,
    "asyncio": """
        import asyncio
        async def main():
            while frames < LAST:
                await asyncio.sleep(0.02)
                show(asyncio.get_running_loop().time())
        asyncio.run(main())
    """,
    "our Clock and Pacer": """
        from dashclock import Clock, Pacer
        clock, pacer = Clock(), Pacer(50)
        while frames < LAST:
            pacer.wait()
            show(clock.tick(list), clock.real_ns)
    """,
}


@pytest.mark.parametrize("way", WAYS)
def test_live_play_replays_exactly(way, each_pygame):
    write_game(WAYS[way].replace("LAST", "12"))
    record()
    assert "all 12 pictures" in assert_replays().stderr


@pytest.mark.parametrize("way", WAYS)
def test_a_test_runs_at_the_rate_that_the_game_asks_for(way):
    with launch(write_game(WAYS[way].replace("LAST", "10**9"))) as game:
        game.run(2)
        assert game.value("frames") == pytest.approx(101, abs=1)


def test_live_play_has_true_frame_times():
    """Real time is measured by a module that the launcher leaves alone."""
    write_game("""
        from threading import Event, _time as real_time
        for _ in range(5):
            before, real_before = time.perf_counter(), real_time()
            Event().wait(0.05)
            real = real_time() - real_before
            print(time.perf_counter() - before - real)
            show()
    """)
    errors = [float(line) for line in record().stdout.splitlines()[-5:]]
    assert min(errors) > -0.02  # Windows counts `monotonic` in steps of 16 ms.
    assert sorted(errors)[2] < 0.02


def test_every_source_of_chance_is_repeated(each_pygame):
    before = """
        import secrets, uuid
        import numpy as np
        own = random.Random()
        first = random.random()
        random.seed()
    """
    facts = "first, random.random(), own.random(), uuid.uuid4(), secrets.token_hex(), os.urandom(4)"
    more = "np.random.rand(), np.random.default_rng().random(), list({'a', 'b', 'c', 'd', 'e'})"
    write_loop(f"print(({facts}, {more})); show({facts}, {more})", before, frames=2)
    first, second = (record().stdout.splitlines()[-1] for _ in range(2))
    assert first != second
    assert assert_replays().stdout.splitlines()[-1] == second


def test_a_sound_plays_for_as_long_as_it_did(each_pygame):
    write_game("""
        channel = pygame.mixer.Sound(bytes(20_000)).play()
        while channel.get_busy() or pygame.mixer.get_busy():
            show(channel.get_sound() is None)
            limiter.tick(100)
        show("over")
        print("frames", frames)
    """)
    frames = int(record().stdout.split()[-1])
    assert frames > 2
    assert f"all {frames} pictures" in assert_replays().stderr


def test_a_pad_need_not_be_there_for_the_replay(each_pygame, monkeypatch):
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    before = """
        import ctypes
        from dashclock.sdl import library
        if os.path.exists("plugged in"):
            library().SDL_JoystickAttachVirtual(1, 2, 2, 1)
            library().SDL_JoystickOpen.restype = ctypes.c_void_p
            handle = ctypes.c_void_p(library().SDL_JoystickOpen(0))
        pad = pygame.joystick.Joystick(0)
    """
    each_frame = """
        if os.path.exists("plugged in"):
            library().SDL_JoystickSetVirtualAxis(handle, 0, 8192 * (frames % 3))
            library().SDL_JoystickSetVirtualButton(handle, 1, frames % 2)
        facts = pad.get_axis(0), pad.get_button(1), pad.get_hat(0), pad.get_name()
        print(facts[:2], pygame.JOYBUTTONDOWN in [event.type for event in events])
        show(facts, pygame.joystick.get_count(), events)
    """
    write_loop(each_frame, before, frames=6)
    Path("plugged in").touch()
    played = record().stdout.splitlines()[-6:]
    assert "(0.25, 1) True" in played
    Path("plugged in").unlink()
    assert assert_replays().stdout.splitlines() == played


def test_the_desktop_the_terminal_and_folders_answer_as_they_did():
    Path("levels").mkdir()
    Path("levels/b").touch()
    before = """
        import glob
        name, status = input(), os.system("echo once")
        facts = name, status, os.listdir("levels"), glob.glob("levels/*")
        screen = pygame.display.set_mode((0, 0))
    """
    write_loop("show(facts, pygame.display.Info().current_w)", before, frames=2)
    assert "once" in record(input="Ada\n").stdout
    Path("levels/a").touch()
    assert "once" not in assert_replays().stdout


@pytest.mark.parametrize("example", ["clock_pygame", "own_time", "rewind"])
def test_our_examples_replay(example):
    script = str(ROOT / "examples" / f"{example}.py")
    assert dashclock("--record run.rec", script, "--frames", "20").returncode == 0
    replay(script, "run.rec", args=["--frames", "20"])


def test_the_game_is_run_as_python_would_run_it(folder):
    Path("code").mkdir()
    Path("code/queue.py").write_text("whose = 'mine'")  # The launcher has imported Python's own.
    lines = "import queue", "print(__name__, __file__, sys.argv, sys.path[0], queue.whose)"
    write_game("\n".join([*lines, "sys.exit(7)"]), "code/game.py")
    words = ["code/game.py", "--record", "two words"]
    plain = subprocess.run([sys.executable, *words], capture_output=True, text=True, input="")
    ours = dashclock("", *words)
    assert (ours.returncode, ours.stdout, ours.stderr) == (7, plain.stdout, "")
    assert {path.name for path in folder.iterdir()} == {"code"}


def test_importing_the_library_patches_nothing():
    code = """if True:
        import builtins, os, random, sys, time, pygame
        modules = builtins, os, random, time, pygame.time, pygame.event, pygame.display
        before = [dict(vars(module)) for module in modules]
        import dashclock.__main__, dashclock.testing, dashclock.launcher.process
        assert before == [vars(module) for module in modules] and sys.modules["time"] is time
    """
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_a_crash_saves_a_recording_and_prints_the_command_that_repeats_it(each_pygame):
    write_loop("show(random.random())\nif frames == 5: open('no such file')")
    crashed = dashclock("game.py", "its argument")
    assert crashed.returncode == 1
    assert re.findall(r'File "(?:.*[/\\])?(.*?)"', crashed.stderr) == ["game.py"]
    assert "FileNotFoundError: [Errno 2] No such file or directory: 'no such" in crashed.stderr
    assert "typed" in crashed.stderr

    (line,) = [line for line in crashed.stderr.splitlines() if "--replay" in line]
    words = shlex.split(line.replace("\\", "/"))[3:]
    assert words[2:] == ["game.py", "its argument"]
    for flags in "", "--headless":
        again = dashclock(flags, *words)
        assert (again.returncode, "FileNotFoundError" in again.stderr) == (1, True)
    assert len(list(Path().glob("*.rec"))) == 1

    edit("game.py", "open('no such file')", "pass")
    assert dashclock("--headless", *words).returncode == 0


def test_a_difference_gives_its_frame_its_time_and_the_file_that_changed():
    Path("tuning.py").write_text("LIMIT = 1000")
    Path("level.txt").write_text("the same")
    before = "import tuning\nopen('level.txt').read()"
    with launch(write_loop("show(min(frames, tuning.LIMIT))", before)) as game:
        game.run(1)
        game.save("run.rec")
    edit("tuning.py", "1000", "29")
    ran = check()
    assert ran.returncode == 1
    assert "frame 31, at 0.500 s" in ran.stderr
    assert re.findall(r"(\S+) has changed", ran.stderr) == ["tuning.py"]
    assert dashclock("--replay run.rec --headless --until 0.4 game.py").returncode == 0
    with pytest.raises(AssertionError, match="frame 31"):
        replay("game.py", "run.rec")


def test_a_difference_names_another_pygame(plain_pygame, monkeypatch):
    write_loop("show(pygame.version.ver)", frames=1)
    record()
    monkeypatch.setenv("PYTHONPATH", str(plain_pygame))
    assert re.search(r"pygame-ce \S+ then, pygame \S+ now", check().stderr)


@pytest.mark.parametrize("leave", ["sys.exit()", "os._exit(0)"])
def test_a_game_that_ends_early_is_no_match(leave):
    write_loop(f"show()\nif frames == 6: {leave}")
    record()
    assert_replays()
    edit("game.py", "frames == 6", "frames == 3")
    ran = check()
    assert (ran.returncode, "matched" in ran.stderr) == (1, False)


def test_edited_code_that_asks_more_or_less_often_stays_in_step():
    each_frame = """
        pygame.event.pump()
        show(limiter.get_time(), pygame.key.get_pressed()[pygame.K_a], pygame.mixer.get_busy())
    """
    with launch(write_loop(each_frame)) as game:
        for _ in range(3):
            game.tap("a")
            game.run(0.1)
        game.save("run.rec")
    edit("game.py", "pygame.event.pump()", "time.time(), pygame.mixer.get_busy(), os.listdir()")
    assert_replays()


@pytest.mark.parametrize(
    ("before", "told"),
    [
        ("import threading; threading.Thread(target=list).start()", "threads"),
        ("class Bat: pass\nbats = {Bat(), Bat()}", "set of Bat"),
    ],
)
def test_what_may_not_repeat_is_told(before, told):
    write_loop("show(os.getpid())", before, frames=2)
    assert told in record().stderr
    ran = check()
    assert (ran.returncode, told in ran.stderr) == (1, True)


def test_pictures_that_cannot_be_read_are_never_a_match(each_pygame):
    write_game("""
        from pygame._sdl2.video import Renderer, Window
        renderer = Renderer(Window(), accelerated=0)
        show()
        renderer.present()
    """)
    assert "cannot be checked" in record().stderr
    ran = check()
    assert (ran.returncode, "cannot be checked" in ran.stderr) == (2, True)


def test_a_run_with_no_picture_is_never_a_match():
    write_game("")
    record()
    assert check().returncode == 2


def test_a_window_object_is_checked_too():
    write_game("""
        window = pygame.Window(size=(32, 32))
        for shade in 10, 20:
            window.get_surface().fill((shade, 0, 0))
            window.flip()
    """)
    record()
    assert_replays()
    edit("game.py", "10, 20", "10, 21")
    assert "frame 2" in check().stderr


def test_a_surface_with_alpha_is_checked_by_its_colours_alone():
    """As on macOS, where a window has alpha and a headless replay's surface has none."""
    write_game("""
        if os.path.exists("like a mac"):
            screen = pygame.Surface((64, 48), pygame.SRCALPHA)
            pygame.display.get_surface = lambda: screen
        show(1)
    """)
    Path("like a mac").touch()
    record()
    Path("like a mac").unlink()
    assert_replays()
    edit("game.py", "show(1)", "show(2)")
    assert check().returncode == 1


def test_a_recording_in_format_1_still_replays(each_pygame):
    samples = Path(__file__).with_name("format_1")
    replay(samples / "game.py", samples / "run.rec")


def test_a_converted_game_plays_as_it_does_alone_and_replays(monkeypatch):
    """Its clock hears a step's post in the next step, and finds a release that a menu took."""
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    before = """
        import ctypes
        from dashclock import FakeTime, PygameClock
        from dashclock.sdl import library
        if plugged_in := os.path.exists("plugged in"):
            library().SDL_JoystickAttachVirtual(1, 2, 2, 1)
            library().SDL_JoystickOpen.restype = ctypes.c_void_p
            handle = ctypes.c_void_p(library().SDL_JoystickOpen(0))
        now, seen = FakeTime(), []
        clock = PygameClock(10_000, now=now)
        pad = clock.joystick(pygame.joystick.Joystick(0))

        def step():
            seen.append("!" if clock.events(pygame.USEREVENT) else ".X"[pad.get_button(1)])
            if clock.steps == 1:
                pygame.event.post(pygame.event.Event(pygame.USEREVENT))
    """
    each_frame = """
        for event in events:
            clock.handle(event)
        now.advance(0.03), clock.tick(step)
        if plugged_in:
            library().SDL_JoystickSetVirtualButton(handle, 1, frames == 1)
        if frames == 2:
            clock.pause(), pygame.event.get(), clock.resume()
        print("".join(seen)), show(seen)
    """
    write_loop(each_frame, before, frames=4)
    Path("plugged in").touch()
    assert record().stdout.splitlines()[-1] == ".!.XXX..."
    Path("plugged in").unlink()
    assert assert_replays().stdout.splitlines()[-1] == ".!.XXX..."
