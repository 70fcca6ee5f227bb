import json
import os
import re
import signal
import sys
import time
from dataclasses import dataclass, field, replace
from typing import Annotated

import pytest
from filelock import FileLock

from game.actions import Action
from game.saves.progress import Record, Records
from game.saves.schema import between
from game.saves.settings import Settings
from game.saves.store import Store

# What the two version 1 samples mean. Every later release must read them so.
SETTINGS_1 = Settings(
    music_volume=0.25,
    effects_volume=0.5,
    fullscreen=True,
    vsync=False,
    frame_cap=144,
    quality="low",
    frost_diffusion=True,
    game_speed=0.75,
    hitstop=False,
    shake=False,
    flashes=False,
    frost=False,
    ghost=False,
    rumble=False,
    focus_toggle=True,
    keys={Action.JUMP: ("Z", "Left Shift"), Action.STEP: (",",)},
)
RECORDS_1 = Records(
    {"playground": Record(True, 2310, 12), "my cave": Record(True, None, 3)}, 754.25
)

BOTH = ("settings", "progress")

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")


@pytest.fixture
def stored(home, samples):
    """The version 1 samples, as the player's own files."""
    home.mkdir()
    return {name: (samples / f"{name}-1.json").rename(home / f"{name}.json") for name in BOTH}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def play_and_save(store):
    store.settings.music_volume = 1.0
    store.records.add("new", Record(True, 99, 1))
    store.save_settings()
    store.save_records()


def fork(work):
    if child := os.fork():
        return child
    try:
        work()
        os._exit(0)
    finally:
        os._exit(1)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def test_version_1_files_open(stored, caplog):
    store = Store.of_user()
    assert (store.settings, store.records, caplog.messages) == (SETTINGS_1, RECORDS_1, [])


def test_everything_saved_comes_back():
    store = Store.of_user()
    store.settings, store.records = replace(SETTINGS_1), replace(RECORDS_1)
    store.save_settings()
    store.save_records()
    again = Store.of_user()
    assert (again.settings, again.records) == (SETTINGS_1, RECORDS_1)


def test_the_headless_store_reads_and_writes_nothing(stored, home):
    before = contents(home)
    store = Store()
    assert (store.settings, store.records, store.data_folder) == (Settings(), Records(), None)
    play_and_save(store)
    assert contents(home) == before


@pytest.mark.skipif(sys.platform != "linux", reason="Windows has no XDG folders, nor has macOS")
def test_without_a_home_the_users_folders_are_used(tmp_path, monkeypatch):
    monkeypatch.delenv("BLOCK_DASH_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    play_and_save(Store.of_user())
    assert (tmp_path / "config/block-dash/settings.json").exists()
    assert (tmp_path / "data/block-dash/progress.json").exists()


def test_a_worse_run_takes_no_record_away():
    records = Records()
    for run in Record(True, 500, 2), Record(True, 700, 5), Record(False, None, 1):
        records.add("a", run)
    assert (records.of("a"), records.of("b")) == (Record(True, 500, 5), Record())


def test_settings_are_the_same_however_they_were_saved(stored, saved):
    stored["settings"].write_bytes(saved(stored["settings"].read_text("utf-8")))
    assert Store.of_user().settings == SETTINGS_1


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.upper().replace("LEFT SHIFT", "Left Shift"),
        lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
        lambda text: re.sub(r"(\d)\.(\d+)", r'"\1,\2"', text),
        lambda text: text.replace("true", '"yes"').replace("false", "0").replace("144", "144.0"),
        lambda text: text.replace("  }\n", "  },\n").replace("144,", "144, // my screen"),
        lambda text: text.replace('"version": 1,', "").replace("_", " "),
        lambda text: text.replace("Left Shift", " Left\xa0Shift"),
    ],
)
def test_settings_are_the_same_however_they_were_typed(stored, retype, caplog):
    stored["settings"].write_text(retype(stored["settings"].read_text("utf-8")), "utf-8")
    assert (Store.of_user().settings, caplog.messages) == (SETTINGS_1, [])


@pytest.mark.parametrize("name", BOTH)
@pytest.mark.parametrize(
    "damage",
    [b"", b'{"version": 1, "mus', b"\0" * 99, b"[]", b'{"version": "x"}', b'{"a":' * 5000],
    ids=["empty", "cut short", "all nul", "a list", "no version", "deep"],
)
def test_a_damaged_file_is_kept_with_one_warning(stored, home, caplog, name, damage):
    for count in 1, 2:
        stored[name].write_bytes(damage)
        play_and_save(Store.of_user())
        assert Store.of_user().records.of("new").finished
        assert list(contents(home).values()).count(damage) == count
        assert len(caplog.messages) == count
        assert f"kept as {name}.damaged-{count}.json" in caplog.messages[-1]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("music_volume", float("nan")),
        ("effects_volume", 80),
        ("game_speed", 0),
        ("frame_cap", 1),
        ("frame_cap", 59.5),
        ("vsync", "maybe"),
        ("quality", ["low"]),
        ("keys", "wasd"),
        ("keys", {"jump": [4]}),
    ],
)
def test_a_wrong_setting_falls_back_alone_and_is_kept(stored, home, caplog, name, value):
    typed = json.dumps(json.loads(stored["settings"].read_text("utf-8")) | {name: value}).encode()
    stored["settings"].write_bytes(typed)
    store = Store.of_user()
    assert store.settings == replace(SETTINGS_1, **{name: getattr(Settings(), name)})
    play_and_save(store)
    play_and_save(Store.of_user())
    assert [name in message for message in caplog.messages] == [True]
    assert list(contents(home).values()).count(typed) == 1


@pytest.mark.parametrize(
    ("name", "clean", "typed", "cause"),
    [
        ("settings", "144", "10,000", "the comma in '10,000'"),
        ("settings", "144", '"10,000"', "the comma in '10,000'"),
        ("settings", "144", "10.000", "the point in '10.000'"),
        ("progress", "2310", "2,000", "the comma in '2,000'"),
        ("progress", "2310", "2,000,000", "'2,000,000' has commas"),
    ],
)
def test_thousands_are_never_read_as_decimals(stored, home, caplog, name, clean, typed, cause):
    data = stored[name].read_bytes().replace(clean.encode(), typed.encode())
    stored[name].write_bytes(data)
    store = Store.of_user()
    found = store.settings.frame_cap, store.records.of("playground").best_steps
    assert found == ((0, 2310) if name == "settings" else (144, None))
    play_and_save(store)
    assert [cause in message for message in caplog.messages] == [True]
    assert contents(home)[f"{name}.damaged-1.json"] == data


@pytest.mark.parametrize(
    "typed",
    [
        '{"frame_cap": 60 // my "screen"\n}',
        '/* 1,000\n // */ {"frame_cap": /**/ 60, /* last */ }',
        '{"frame_cap": 30, "frame_cap": 60}',
        '{"Frame cap": 30, "frame_cap": 60}',
    ],
)
def test_what_a_save_must_drop_is_kept_in_one_copy(stored, home, caplog, typed):
    stored["settings"].write_bytes(typed.encode())
    for _ in range(2):
        store = Store.of_user()
        assert store.settings.frame_cap == 60
        play_and_save(store)
    assert [data for name, data in contents(home).items() if "-" in name] == [typed.encode()]
    assert len(caplog.messages) == 1


def test_the_marks_of_a_comment_are_plain_text_in_a_string(stored, home):
    stored["settings"].write_text('{"keys": {"jump": ["/*", "//"]}}')
    play_and_save(Store.of_user())
    assert Store.of_user().settings.keys == {Action.JUMP: ("/*", "//")}
    assert sorted(contents(home)) == ["progress.json", "settings.json"]


def test_a_misspelt_option_suggests_the_nearest(stored, caplog):
    stored["settings"].write_text('{"fulscreen": true, "keys": {"jmup": "Z"}}')
    Store.of_user().save_settings()
    assert "did you mean 'fullscreen'" in caplog.text
    assert "did you mean 'jump'" in caplog.text
    assert "fulscreen" in stored["settings"].read_text("utf-8")


def test_a_wrong_record_falls_back_alone(stored, caplog):
    stored["progress"].write_text(stored["progress"].read_text("utf-8").replace("2310", "-5"))
    levels = Store.of_user().records.levels
    assert levels == RECORDS_1.levels | {"playground": Record(True, None, 12)}
    assert ["'best_steps' of 'playground'" in message for message in caplog.messages] == [True]


def test_unknown_keys_survive_a_save(stored, caplog):
    stored["settings"].write_text('{"version": 1, "HDR": [1], "keys": {"wave": ["Q"]}}')
    stored["progress"].write_text('{"version": 1, "hats": 2, "levels": {"new": {"medal": 3}}}')
    play_and_save(Store.of_user())
    settings, progress = (json.loads(stored[name].read_text("utf-8")) for name in BOTH)
    assert (settings["HDR"], settings["keys"]) == ([1], {"wave": ["Q"]})
    assert (progress["hats"], progress["levels"]["new"]["medal"], caplog.messages) == (2, 3, [])


@pytest.mark.parametrize("appears_in_play", [False, True])
def test_a_newer_file_is_never_overwritten(stored, home, caplog, appears_in_play):
    running = Store.of_user()
    for path in stored.values():
        path.write_text('{"version": 3, "levels": [], "music_volume": "loud"}')
    before = contents(home)
    store = running if appears_in_play else Store.of_user()
    play_and_save(store)
    play_and_save(store)
    assert contents(home) == before
    assert ["newer version" in message for message in caplog.messages] == [True, True]


def test_a_folder_that_cannot_be_written_costs_a_warning_and_no_progress(home, caplog):
    home.touch()  # A file in the folder's place stops even root.
    store = Store.of_user()
    play_and_save(store)
    play_and_save(store)
    assert len(caplog.messages) == 2
    home.unlink()
    store.save_records()
    assert Store.of_user().records.of("new").finished


@forks
def test_a_full_disk_keeps_the_old_files(stored, home):
    def save_with_no_room():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))
        play_and_save(Store.of_user())

    before = contents(home)
    assert exit_code(fork(save_with_no_room)) == 0
    assert contents(home) == before


@forks
def test_a_kill_at_any_point_of_a_save_loses_nothing(stored, home, caplog):
    def save_and_die(calls_left):
        def count(frame, event, function):
            nonlocal calls_left
            # Only calls that can reach the disk: between those, a kill is all the same.
            owner = getattr(function, "__module__", None) or type(getattr(function, "__self__", 0))
            if event == "c_return" and re.search("posix'?$|io\\b|fcntl", str(owner)):
                calls_left -= function.__name__ not in ("fspath", "stat", "lstat")
                if calls_left < 0:
                    os.kill(os.getpid(), signal.SIGKILL)

        store.records.add("new", Record(True, 99, 1))
        sys.setprofile(count)
        store.save_records()

    outcomes = []
    store = Store.of_user()
    while code := exit_code(fork(lambda: save_and_die(len(outcomes)))):
        assert code == -signal.SIGKILL
        levels = Store.of_user().records.levels
        outcomes.append(levels.pop("new", None))
        assert levels == RECORDS_1.levels
    assert set(outcomes) == {None, Record(True, 99, 1)}
    assert (sorted(contents(home)), caplog.messages) == (["progress.json", "settings.json"], [])


def test_two_copies_keep_each_others_changes(stored):
    one, two = Store.of_user(), Store.of_user()
    one.settings.shake = True
    one.settings.keys[Action.DASH] = ("Q",)
    one.records.add("playground", Record(True, 2000, 1))
    two.settings.quality = "high"
    del two.settings.keys[Action.JUMP]
    two.records.add("playground", Record(True, 2100, 15))
    for store in one, two, one:
        store.records.seconds_played += 10
        store.save_settings()
        store.save_records()
    both = Store.of_user()
    keys = {Action.DASH: ("Q",), Action.STEP: (",",)}
    assert both.settings == replace(SETTINGS_1, shake=True, quality="high", keys=keys)
    assert both.records.of("playground") == Record(True, 2000, 15)
    assert both.records.seconds_played == RECORDS_1.seconds_played + 30


@forks
def test_copies_that_save_at_the_same_moment_lose_nothing():
    def save_often():
        for level in range(15):
            store = Store.of_user()
            store.records.add(f"{os.getpid()} {level}", Record(True))
            store.records.seconds_played += 1
            store.save_records()
            time.sleep(0.001)  # Let the others at the lock.

    assert [exit_code(child) for child in [fork(save_often) for _ in range(3)]] == [0, 0, 0]
    records = Store.of_user().records
    assert (len(records.levels), records.seconds_played) == (45, 45)


def test_a_stopped_copy_that_holds_the_lock_does_not_stop_this_one(stored, home, caplog):
    store = Store.of_user()
    store.records.seconds_played += 1
    with FileLock(home / ".progress.json.lock"):
        store.save_records()
    assert "another copy" in caplog.text
    store.save_records()
    assert Store.of_user().records.seconds_played == RECORDS_1.seconds_played + 1


def test_a_new_field_is_checked_and_survives_a_reload(home, monkeypatch, caplog):
    @dataclass
    class Later(Settings):
        zoom: Annotated[float, between(1, 4)] = 1.0
        lives: int = 3
        corner: tuple[int, int] | None = None

    monkeypatch.setattr("game.saves.store.Settings", Later)
    store = Store.of_user()
    store.settings.zoom, store.settings.lives, store.settings.corner = 2.5, 9, (-40, 7)
    store.save_settings()
    assert Store.of_user().settings == Later(zoom=2.5, lives=9, corner=(-40, 7))
    (home / "settings.json").write_text('{"zoom": 5, "Lives": "4", "corner": [1]}')
    assert Store.of_user().settings == Later(lives=4)
    assert re.search("'zoom': 5 is not from 1 to 4.*'corner'", caplog.text)


def test_a_new_record_keeps_its_best_and_survives_a_reload(monkeypatch):
    @dataclass(frozen=True)
    class Medalled(Record):
        medal: int = 0

    @dataclass
    class Later(Records):
        levels: dict[str, Medalled] = field(default_factory=dict)

    monkeypatch.setattr("game.saves.progress.Record", Medalled)
    monkeypatch.setattr("game.saves.store.Records", Later)
    for medal in 2, 1:
        store = Store.of_user()
        store.records.add("a", Medalled(True, medal=medal))
        store.save_records()
    assert Store.of_user().records.of("a") == Medalled(True, medal=2)
