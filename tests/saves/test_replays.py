"""Replay files, good and bad, and the best runs that are kept in them."""

import gzip
import json
import tracemalloc
from dataclasses import replace
from random import Random

import pytest

from game.errors import BadInput
from game.files import limits
from game.levels.loading import find_level, load_level
from game.play import campaign
from game.saves.best_runs import BestRuns
from game.saves.courses import course_of
from game.saves.progress import Record, Records
from game.saves.replays import load_replay, save_replay
from game.world.level import STEPS_PER_SECOND
from game.world.replay import Diverged, Playback, Recorder
from game.world.run import Run
from game.world.tuning import RULES_VERSION, Tuning
from tests.world.maps import WORKS, flat, random_commands

TUNING = Tuning()


def recorded(level, commands, tuning=TUNING):
    run = Run(level, tuning, seed=7)
    recorder = Recorder(run)
    for command in commands:
        run.step(command)
        recorder.add(command)
    return recorder.replay()


REPLAY = recorded(WORKS, random_commands(1, 130))


@pytest.fixture
def path(tmp_path):
    save_replay(tmp_path / "run.replay", REPLAY)
    return tmp_path / "run.replay"


def read(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def write(path, node):
    path.write_bytes(gzip.compress(json.dumps(node).encode(), 1))


def test_a_replay_comes_back_as_it_was_with_its_own_level_and_tuning(path):
    replay = recorded(WORKS, random_commands(2, 300), Tuning(coyote_steps=0, mild_celsius=-5))
    save_replay(path, replay)
    assert load_replay(path) == replay
    Playback(load_replay(path))  # raises if it diverges


def test_a_replay_that_lacks_a_tuning_field_of_its_own_rules_is_damaged(path):
    node = read(path)
    del node["tuning"]["corner_nudge"]
    write(path, node)
    with pytest.raises(BadInput, match="corner_nudge"):
        load_replay(path)


def test_ten_busy_minutes_take_under_100_kb(path):
    steps, chance = 600 * STEPS_PER_SECOND, Random(1)
    hashes = tuple(chance.randbytes(8).hex() for _ in range(601))
    levels = [load_level(find_level(name)) for name in campaign.ALL]
    level = max(levels, key=lambda level: len(level.objects))
    commands = bytes(random_commands(1, steps))
    save_replay(path, replace(REPLAY, level=level, commands=commands, hashes=hashes))
    assert (load_replay(path).level, len(load_replay(path).commands)) == (level, steps)
    assert path.stat().st_size < 100_000


def test_a_file_that_is_cut_anywhere_is_refused_as_cut_short(path):
    whole = path.read_bytes()
    for length in [1, 2, *range(9, len(whole), 37), len(whole) - 1]:
        path.write_bytes(whole[:length])
        with pytest.raises(BadInput, match=r"run\.replay: the replay is cut short"):
            load_replay(path)


def test_a_changed_byte_is_refused(path):
    whole = path.read_bytes()
    for at in range(10, len(whole), 11):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        with pytest.raises(BadInput, match=r"run\.replay: the replay is (damaged|cut short)"):
            load_replay(path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"cos\nsystem\n(S'true'\ntR.", "not a Block Dash replay"),
        (gzip.compress(b"{}"), "not a Block Dash replay"),
        (gzip.compress(b"[" * 100_000), "nested too deeply"),
        (gzip.compress(bytes(limits.MAX_REPLAY_BYTES + 1), 1), "too many bytes"),
    ],
    ids=["empty", "a pickle", "other JSON", "deep", "huge"],
)
def test_what_is_not_a_replay_is_refused_by_name(path, data, cause):
    path.write_bytes(data)
    with pytest.raises(BadInput, match=rf"run\.replay: .*{cause}"):
        load_replay(path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2, "commands": "in a new form"}, "from a newer Block Dash"),
        ({"rules": RULES_VERSION + 1}, "from a newer Block Dash"),
        ({"steps": 10**12, "commands": [0, 10**12]}, "too many steps: the limit is 900,000"),
        ({"commands": [0, 10**12]}, "'commands'"),
        ({"commands": [0, 10**9, 0, 130 - 10**9]}, "'commands'"),
        ({"commands": [999, 130]}, "'commands'"),
        ({"hashes": [1, 2]}, "'hashes'"),
        ({"hashes": []}, "'hashes'"),
    ],
)
def test_a_wrong_part_is_named_before_anything_large_is_made(path, changes, cause):
    write(path, read(path) | changes)
    tracemalloc.start()
    with pytest.raises(BadInput, match=rf"run\.replay: .*{cause}"):
        load_replay(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * limits.MAX_FILE_BYTES


ODD = [None, True, 0.5, "", "\ud800\0", [], {}, 10**400, -1, 0, 1, 126, 9_999, 20_000]
ODD += [-(2 * 10**10), 2 * 10**10]


def test_odd_contents_are_refused_or_play_and_draw(path, play):
    """Hashes are made afresh, so that the odd numbers reach the world and the picture."""
    original, chance, rig, watched = read(path), Random(5), play(fps=8), 0
    for _ in range(700):
        node = json.loads(json.dumps(original))
        for _ in range(3):
            part = chance.choice([node["tuning"]] * 9 + [node["level"], *node["level"]["things"]])
            key = chance.choice([key for key in part if key != "things"])
            part[key] = chance.choice(ODD[9:] if chance.random() < 0.8 else ODD)
        write(path, node)
        try:
            odd = load_replay(path)
        except BadInput:
            continue
        if watched < 40:
            watched += 1
            replay = recorded(odd.level, odd.commands, odd.tuning)
            rig.game.playthrough.watch_playback(Playback(replay))
            rig.send()
            for _ in range(3):
                rig.run(0.35)
                rig.draw_list()
            assert rig.sample["state_hash"] == replay.hashes[-1]
    assert watched == 40


def test_a_death_that_outlasts_its_picture_is_refused_and_an_odd_name_is_made_plain(path):
    node = read(path)
    node["level"]["name"] = "a\ud800\0b"
    write(path, node)
    assert load_replay(path).level.name == "ab"
    node["tuning"]["death_steps"] = 500
    write(path, node)
    with pytest.raises(BadInput, match="'death_steps'"):
        load_replay(path)


@pytest.mark.parametrize("costly", [{"kind": "goal", "clock_radius": 160_000}, {"kind": "cold"}])
def test_a_replays_level_has_a_maps_limits_on_costly_objects(path, costly):
    node = read(path)
    node["level"]["things"] += [{"x": 0, "y": 0, "width": 0, "height": 0} | costly] * 9000
    write(path, node)
    with pytest.raises(BadInput, match=r"too many (goals|cold zones)"):
        load_replay(path)


def test_edited_tuning_in_the_file_diverges(path):
    node = read(path)
    node["tuning"]["run_speed"] += 1
    write(path, node)
    with pytest.raises(Diverged):
        Playback(load_replay(path))


OLD, NEW = flat("S.G"), flat("S...G")


class Player:
    def __init__(self, folder):
        self.folder, self.records = folder, Records()
        self.file = folder / "replays" / "sketch.replay"
        self.start_again()

    def start_again(self):
        self.runs = BestRuns(self.folder, self.records)

    def win(self, level, steps):
        return self.runs.won(recorded(level, [0] * steps), coins=0)

    def best_and_ghost(self, level):
        ghost = self.runs.ghost(level, TUNING)
        return self.runs.best_steps("sketch"), ghost and len(ghost.commands)


@pytest.fixture
def player(tmp_path):
    return Player(tmp_path)


def test_only_a_faster_run_replaces_the_best(player):
    assert [player.win(OLD, steps) for steps in (50, 60, 50, 40)] == [True, False, False, True]
    player.start_again()
    assert player.best_and_ghost(OLD) == (40, 40)
    assert player.runs.ghost(OLD, Tuning(gravity=1)) is None


def test_a_changed_level_starts_afresh_and_its_old_run_is_kept(player):
    player.win(OLD, 20)
    assert player.best_and_ghost(NEW) == (None, None)
    assert [player.win(NEW, steps) for steps in (90, 95, 70)] == [True, False, True]
    player.start_again()
    assert player.best_and_ghost(NEW) == (70, 70)
    assert load_replay(player.runs.older("sketch")).level == OLD


def test_a_ghost_slower_than_the_best_time_never_races(player):
    player.win(OLD, 50)
    unsaved = Record(True, 30, course=course_of(OLD, TUNING))  # its replay could not be written
    player.records.add("sketch", unsaved)
    assert not player.win(OLD, 40)
    assert player.best_and_ghost(OLD) == (30, None)
    assert not player.win(OLD, 30)
    assert player.best_and_ghost(OLD) == (30, 30)


def test_a_better_run_from_another_copy_is_not_written_over(player):
    player.win(OLD, 50)
    Player(player.folder).win(OLD, 30)
    assert not player.win(OLD, 40)
    assert player.best_and_ghost(OLD) == (30, 30)


def test_a_damaged_best_run_is_set_aside_with_one_warning(player, caplog):
    player.win(OLD, 50)
    player.file.write_bytes(b"damaged")
    assert player.best_and_ghost(OLD) == (50, None)
    assert player.win(OLD, 40)
    assert [p.read_bytes() for p in player.file.parent.glob("*.damaged-*")] == [b"damaged"]
    assert (len(caplog.records), len(load_replay(player.file).commands)) == (1, 40)


def test_a_newer_best_run_is_never_written_over(player, caplog):
    player.win(OLD, 50)
    write(player.file, read(player.file) | {"version": 2})
    newer = player.file.read_bytes()
    assert player.win(OLD, 40)
    assert player.best_and_ghost(OLD) == (40, 40)
    assert (len(caplog.records), player.file.read_bytes()) == (1, newer)


def test_a_best_run_that_cannot_be_written_races_until_the_exit(player, caplog):
    player.file.parent.write_text("a file where the folder should be")
    assert player.win(OLD, 50)
    assert player.best_and_ghost(OLD) == (50, 50)
    assert "cannot keep the best run" in caplog.text
