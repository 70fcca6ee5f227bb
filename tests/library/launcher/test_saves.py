"""Live play writes the game's files. A replay or a test sees them as they were, untouched."""

import shutil
from pathlib import Path

import pytest

from dashclock.launcher.recording import Recording
from dashclock.testing import launch
from tests.library.launcher.games import (
    assert_replays,
    check,
    dashclock,
    record,
    write_game,
    write_loop,
)

# A picture of all that is in the folder, before and after each change.
LOOK = """
import atexit, gzip, json, logging, pathlib, shutil, tempfile
def look():
    files = sorted(path for path in pathlib.Path("saves").rglob("*") if path.is_file())
    facts = [(path.as_posix(), len(path.read_bytes())) for path in files]
    facts += [sorted(os.listdir("saves")), os.path.exists("saves/new"), open("best.txt").read()]
    print(facts)
    show(facts)
look()
"""
CHANGES = {
    "write": "open('best.txt', 'w').write('99')",
    "append and update": "open('best.txt', 'a').write('9'); open('saves/one', 'r+').write('123')",
    "pathlib": "pathlib.Path('saves/new').write_text('x'); pathlib.Path('saves/one').unlink()",
    "a swap": """
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
    file.write("99")
os.replace(file.name, "best.txt")""",
    "folders": "os.makedirs('saves/new/deep'); shutil.copy2('best.txt', 'saves/new/deep')",
    "rmtree": "shutil.rmtree('saves'); os.mkdir('saves')",
    "a screenshot": "pygame.image.save(screen, 'saves/a.png'); pygame.image.load('saves/a.png')",
    "a log": "logging.basicConfig(filename='saves/new'); logging.error('oh')",
    "gzip": "with gzip.open('saves/new', 'wb') as file: file.write(b'x')",
}


@pytest.fixture(autouse=True)
def saves(folder):
    Path("saves/old").mkdir(parents=True)
    Path("saves/old/two").write_text("22")
    Path("saves/one").write_text("1")
    Path("best.txt").write_text("5")


def disk():
    paths = [path for path in Path().rglob("*") if path.suffix != ".rec"]
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


@pytest.mark.parametrize("change", CHANGES)
def test_only_live_play_changes_the_disk(change):
    write_game(f"{LOOK}{CHANGES[change]}\nlook()")
    at_first = disk()
    with launch("game.py") as game:
        game.run(1)
        tested = game.picture().get_at((0, 0))
        game.save("test.rec")
    assert disk() == at_first

    played = record().stdout.splitlines()[-2:]
    after_play = disk()
    assert after_play != at_first
    assert assert_replays().stdout.splitlines() == played
    assert dashclock("--replay test.rec --headless game.py").returncode == 0
    assert disk() == after_play

    with launch(write_game(f"show({played[1]})", "expected.py")) as expected:
        assert tested == expected.picture().get_at((0, 0))


def test_a_save_that_is_written_at_exit_is_in_the_recording():
    write_game(f"{LOOK}atexit.register(pathlib.Path('best.txt').write_text, '99')")
    record()
    assert Path("best.txt").read_text() == "99"
    assert_replays()


def test_a_recording_holds_only_the_files_that_the_run_changed_and_goes_with_the_game(
    folder, monkeypatch
):
    write_game(f"{LOOK}{CHANGES['write']}\nlook()")
    record()
    recording = Recording(Path("run.rec"))
    recording.close()
    assert recording.about.saves == [[0, "game:best.txt", "file", b"5".hex()]]
    monkeypatch.chdir(shutil.copytree(folder, folder.with_name("another machine")))
    Path("best.txt").unlink()
    assert_replays()
    assert not Path("best.txt").exists()


def test_play_that_goes_on_from_a_replay_writes_again_and_replays_too():
    before = "log = open('saves/log', 'a', buffering=1)\nlast = int(sys.argv[1])"
    each_frame = """
        print(frames, file=log)
        best = open("best.txt").read()
        open("best.txt", "w").write(best + "x")
        show(best)
        if frames == last: break
    """
    write_loop(each_frame, before)
    assert dashclock("--record run.rec game.py 3").returncode == 0
    assert dashclock("--replay run.rec --record more.rec game.py 5").returncode == 0
    assert Path("saves/log").read_text().split() == ["0", "1", "2", "3", "4"]
    assert Path("best.txt").read_text() == "5xxxxx"

    Path("best.txt").write_text("7")  # So the disk is not as the replay left it.
    assert dashclock("--replay more.rec --record most.rec game.py 7").returncode == 0
    assert Path("best.txt").read_text() == "7xx"
    assert dashclock("--replay most.rec --headless game.py 7").returncode == 0


@pytest.mark.parametrize(
    ("deed", "told"),
    [
        ("import sqlite3; sqlite3.connect('scores.db').execute('create table t (a)')", "sqlite"),
        ("import socket; socket.socket().close()", "network"),
        ("import subprocess; subprocess.run([sys.executable, '-c', ''])", "another program"),
        ("import io; io.FileIO('best.txt', 'w')", "best.txt"),
        ("os.rename('saves', 'old saves')", "folder"),
    ],
)
def test_what_cannot_be_kept_from_the_world_is_not_done_twice(deed, told):
    write_game(f"show()\ntry:\n    {deed}\nexcept BaseException:\n    pass\nprint('done'); show()")
    at_first = disk()
    with launch("game.py") as game, pytest.raises(AssertionError, match=told):
        game.run(1)
    assert disk() == at_first

    played = record()
    assert ("done" in played.stdout, told in played.stderr) == (True, True)
    ran = check()
    assert (ran.returncode, ran.stdout, told in ran.stderr) == (2, "", True)
