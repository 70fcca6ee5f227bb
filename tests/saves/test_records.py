"""A record belongs to its course. `released/` holds data folders as the releases wrote them.

`first` is from the first release, `second` from the second, and `both` was played in each in turn.
The released levels come from those replays, so these tests outlive any change to today's levels.
"""

import json
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from game.files import writing
from game.saves.best_runs import BestRuns
from game.saves.courses import course_of
from game.saves.progress import UNKNOWN_COURSE, Record
from game.saves.replays import load_replay
from game.saves.store import Store
from game.world.level import TILE, Cell, Kind, Level, LevelObject
from game.world.tuning import Tuning, added_since
from tests.play.hands import SPRINT, by_keyboard, labels, shown, win

RELEASED = Path(__file__).with_name("released")
LONG = load_replay(RELEASED / "first/replays/first_steps.replay")  # 73 coins in 4,821 steps
SHORT = load_replay(RELEASED / "second/replays/first_steps.replay")  # 24 coins in 4,215 steps
PLAYGROUND = load_replay(RELEASED / "first/replays/playground.replay")
LEVEL = SHORT.level


def course(level=LEVEL, **tuning):
    return course_of(level, SHORT.tuning._replace(**tuning))


def with_object(**changes):
    index = next(i for i, obj in enumerate(LEVEL.objects) if obj.kind is Kind.ENEMY)
    objects = list(LEVEL.objects)
    objects[index] = objects[index]._replace(**changes)
    return replace(LEVEL, objects=tuple(objects))


def test_the_courses_in_stored_records_keep_their_names():
    names = [course_of(run.level, run.tuning) for run in (LONG, SHORT, PLAYGROUND)]
    assert names == ["3a4ac8da8b32", "4c7bc0b7c3aa", "9574dee5a18e"]


def test_what_is_only_for_show_leaves_the_course_alone():
    hint = LevelObject(Kind.HINT, TILE, TILE, text="Reworded")
    objects = hint, *(obj for obj in LEVEL.objects if obj.kind is not Kind.HINT)
    cells = LEVEL.cells.replace(bytes([Cell.EMPTY]), bytes([Cell.DECOR]))
    restyled = replace(LEVEL, title="A", theme="b", objects=objects, cells=cells, warnings=("c",))
    assert course(restyled) == course()


def test_a_mended_rule_leaves_the_course_alone():
    mends = {name: getattr(Tuning(), name) for name in added_since(1)}
    assert course_of(PLAYGROUND.level, PLAYGROUND.tuning._replace(**mends)) == "9574dee5a18e"


def test_a_new_field_changes_the_course_only_when_it_is_set():
    @dataclass(frozen=True)
    class Windy(Level):
        wind: int = 0

    level = Windy(*(getattr(LEVEL, name) for name in Level.__match_args__))
    assert course(level) == course() != course(replace(level, wind=1))


def test_whatever_affects_play_changes_the_course():
    courses = [
        course(),
        course(gravity=1),
        course(focus_machine_rate=1),
        course(replace(LEVEL, deadline_steps=900)),
        course(replace(LEVEL, cells=bytes([Cell.SPIKES]) + LEVEL.cells[1:])),
        course(replace(LEVEL, width=LEVEL.height, height=LEVEL.width)),
        course(with_object(x=0)),
        course(with_object(kind=Kind.COIN)),
        course(with_object(returns=True)),
    ]
    assert len(set(courses)) == len(courses)


def opened(home, level):
    store = Store(home, home)
    runs = BestRuns(home, store.records)
    runs.ghost(level, SHORT.tuning)
    return store, runs


@pytest.mark.parametrize(
    ("release", "on_long", "on_short"),
    [("first", (4821, 73), None), ("second", None, (4215, 24)), ("both", None, (4215, 24))],
)
def test_a_released_record_stands_only_on_its_own_course(home, caplog, release, on_long, on_short):
    shutil.copytree(RELEASED / release, home)
    before = json.loads((home / "progress.json").read_text())
    for level, expected in [(LONG.level, on_long), (SHORT.level, on_short)] * 2:
        store, runs = opened(home, level)
        record = runs.record("first_steps")
        assert (record and (record.best_steps, record.coins)) == expected
        store.save_records()
    records = Store(home, home).records
    for name, fields in before["levels"].items():
        assert records.on_course(name, UNKNOWN_COURSE) == Record(**fields)
    assert (records.seconds_played, caplog.messages) == (before["seconds_played"], [])


def test_a_released_playground_record_needs_no_replay(home):
    shutil.copytree(RELEASED / "first", home, ignore=shutil.ignore_patterns("replays"))
    record = opened(home, PLAYGROUND.level)[1].record("playground")
    assert (record.best_steps, record.coins) == (1548, 17)


@pytest.mark.parametrize("replays", ["kept", "missing", "unwritable"])
def test_an_old_time_never_blocks_a_new_best(home, replays):
    shutil.copytree(RELEASED / "first", home)
    if replays != "kept":
        shutil.rmtree(home / "replays")
    if replays == "unwritable":
        (home / "replays").touch()
    for steps, beaten in (9_000, True), (9_500, False), (8_000, True):
        store, runs = opened(home, LEVEL)
        slow = replace(SHORT, commands=bytes(steps), hashes=("",) * (steps // 125 + 1))
        assert runs.won(slow, coins=5) == beaten
        store.save_records()
    records = Store(home, home).records
    assert records.of("first_steps") == Record(True, 8_000, 5, course())
    assert records.on_course("first_steps", UNKNOWN_COURSE) == Record(True, 4821, 73)


def test_two_copies_on_different_courses_keep_both_records(home):
    one, two = Store(home, home), Store(home, home)
    runs = Record(True, 50, 1, "a"), Record(True, 90, 7, "b")
    for store, run in zip((one, two), runs, strict=True):
        store.records.add("cave", run)
        store.save_records()
    one.save_records()
    records = Store(home, home).records
    assert (records.on_course("cave", "a"), records.on_course("cave", "b")) == runs


def test_the_menu_marks_an_old_record_until_the_level_is_won_again(play, home):
    def first_row():
        rig.tap("pause")
        by_keyboard(rig, "Levels")
        return rig.game.menu_stack.top.items[0].value()

    shutil.copytree(RELEASED / "first", home)
    rig = play(SPRINT, fps=8, store=Store(home, home))
    assert first_row() == "old: 73 coins   0:38.56"
    by_keyboard(rig, "Watch a best run")
    assert labels(rig)[0] == "1  First Steps, before it changed"
    rig = play(SPRINT, fps=8, store=Store(home, home))
    assert win(rig).subtitle == "New best time"
    assert first_row() == "1 coin   0:00.41"


def test_a_reworded_hint_keeps_the_best_run_and_its_ghost(play, home):
    def signed(text):
        return replace(SPRINT, objects=(*SPRINT.objects, LevelObject(Kind.HINT, 0, 0, text=text)))

    win(play(signed("Run"), fps=8, store=Store(home, home)))
    rig = play(signed("Run right"), fps=8, store=Store(home, home))
    assert rig.game.mode.ghost
    assert win(rig, wait=1).subtitle == "Level complete"


def test_the_player_is_told_when_recording_stops(play, monkeypatch):
    monkeypatch.setattr("game.world.replay.MOST_STEPS", 125)
    rig = play(SPRINT, fps=8)
    rig.run(0.9)
    assert not any("Recording" in words for words in shown(rig))
    rig.run(0.5)
    assert any("Recording has stopped" in words for words in shown(rig))
    assert "no best time" in win(rig).subtitle


def test_the_draft_of_a_killed_save_is_swept_up(home):
    shutil.copytree(RELEASED / "second", home)
    draft = writing._draft_beside(home / "replays/impact.replay")
    draft.write_bytes(b"half")
    opened(home, LEVEL)
    assert sorted(path.name for path in draft.parent.iterdir()) == [
        "first_steps.replay",
        "playground.replay",
    ]


def test_a_save_survives_another_copy_that_sweeps_meanwhile(tmp_path, monkeypatch):
    sweeps = [tmp_path]
    monkeypatch.setattr("os.fsync", lambda _: sweeps and writing.remove_drafts(sweeps.pop()))
    writing.write_atomically(tmp_path / "run.replay", b"whole")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"whole"]
