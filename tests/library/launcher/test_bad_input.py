"""Wrong flags and wrong files get a short message, and status 2."""

import json
import random
import shutil
import zipfile
from pathlib import Path

import pytest

from dashclock.launcher.recording import MOST_BYTES, Recording
from dashclock.testing import replay
from tests.library.launcher.games import check, dashclock

SAMPLES = Path(__file__).with_name("format_1")


@pytest.fixture(autouse=True)
def sample(folder):
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)


def change(member, how):
    with zipfile.ZipFile(SAMPLES / "run.rec") as old:
        members = {name: old.read(name) for name in old.namelist()}
    members[member] = how(members[member])
    with zipfile.ZipFile("run.rec", "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in members.items():
            new.writestr(name, content)


def change_about(**fields):
    change("about.json", lambda text: json.dumps(json.loads(text) | fields))


def assert_refused(ran, told):
    assert (ran.returncode, told in ran.stderr) == (2, True), ran.stderr
    assert "Traceback" not in ran.stderr


def rewrite(how):
    Path("run.rec").write_bytes(how(Path("run.rec").read_bytes()))


def second_line(line):
    def how(text):
        first, _, *rest = text.split(b"\n")
        return b"\n".join([first, line, *rest])

    change("frames.jsonl", how)


HARMS = {
    "missing": (lambda: Path("run.rec").unlink(), "cannot read"),
    "empty": (lambda: rewrite(lambda _: b""), "not a dashclock recording"),
    "cut short": (lambda: rewrite(lambda data: data[:-100]), "cut short"),
    "another zip": (lambda: zipfile.ZipFile("run.rec", "w").close(), "not a dashclock recording"),
    "a later format": (lambda: change_about(version=2), "upgrade"),
    "a wrong seed": (lambda: change_about(seed="1"), "damaged"),
    "a wrong save": (lambda: change_about(saves=[[0, "game:a", "file", "xyz"]]), "damaged"),
    "deep": (lambda: change("about.json", lambda _: "[" * 100_000), "damaged"),
    "too few frames": (lambda: change("frames.jsonl", lambda _: "{}\n"), "damaged"),
    "a wrong frame": (lambda: second_line(b"[1, 2]"), "damaged"),
    "a wrong time": (lambda: second_line(b'{"end": [[0, "soon"]]}'), "damaged"),
    "a wrong event": (lambda: second_line(b'{"events": [[0, [[768, {}]]]]}'), "damaged"),
    "huge": (lambda: change("checksums", lambda _: bytes(MOST_BYTES["checksums"] + 4)), "large"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_bad_recording_is_refused(harm):
    do_harm, told = HARMS[harm]
    do_harm()
    assert_refused(check(), told)
    with pytest.raises((ValueError, AssertionError), match=told):
        replay("game.py", "run.rec")


def test_no_damaged_byte_changes_what_is_read():
    def read():
        recording = Recording(Path("run.rec"))
        try:
            return recording.about, recording.checksums, list(recording.frames())
        finally:
            recording.close()

    whole, original = read(), Path("run.rec").read_bytes()
    chance, refused = random.Random(1), 0
    for at in range(0, len(original), 3):
        damaged = bytearray(original)
        damaged[at] ^= chance.randrange(1, 256)
        Path("run.rec").write_bytes(damaged)
        try:
            assert read() == whole
        except ValueError as error:
            assert "run.rec" in str(error)
            refused += 1
    assert refused > len(original) / 4


def test_a_recordings_names_are_never_written_and_its_text_stays_text(folder):
    with zipfile.ZipFile("run.rec") as archive:
        saves = json.loads(archive.read("about.json"))["saves"]
    names = ["game:../outside", f":{folder.parent / 'outside'}", "game:game.py", "game:a\0b"]
    saves += [[0, name, "file", b"planted".hex()] for name in names[:3]]
    change_about(saves=saves, seed=1, setup={"Python": "\x1b[2J"})
    ran = check()
    assert (ran.returncode, r"\x1b[2J" in ran.stderr, "\x1b" in ran.stderr) == (1, True, False)
    assert not (folder.parent / "outside").exists()
    assert Path("game.py").read_bytes() == (SAMPLES / "game.py").read_bytes()
    change_about(saves=[[0, names[3], "file", ""]])
    assert_refused(check(), "damaged")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("", "script"),
        ("nothing.py", "cannot find"),
        ("--headless game.py", "--replay"),
        ("--replay run.rec --until soon game.py", "seconds"),
        ("--replay run.rec --until nan game.py", "seconds"),
        ("--replay run.rec --from 1 game.py", "--gif"),
        ("--replay run.rec --gif a.gif --from 99 game.py", "before the end"),
        ("--replay run.rec --gif a.mp4 game.py", ".webp"),
        ("--replay game.py game.py", "not a dashclock recording"),
        ("--record game.py game.py", "overwrite"),
        ("--record run.rec --replay run.rec game.py", "overwrite"),
        ("--record no/such/folder.rec game.py", "cannot write"),
    ],
)
def test_wrong_flags_are_refused_before_the_game_starts(line, told):
    ran = dashclock(line)
    assert_refused(ran, told)
    assert ran.stdout == ""
