import os
import re
from pathlib import Path

import pytest

from game.actions import Action, Lift, Press, Release, Touch
from game.errors import BadInput
from game.scripting.scripts import TakeSample, load_script

EXPECTED = (
    (500_000_000, Press(Action.RIGHT)),
    (900_000_000, Press(Action.SLOW_MOTION)),
    (900_000_000, Release(Action.SLOW_MOTION)),
    (1_000_000_000, TakeSample(Path("running.png"))),
    (1_200_000_000, Release(Action.RIGHT)),
    (2_500_000_000, Touch(-1, 0.2, 0.5, 1.0)),
    (2_800_000_000, Lift(-1)),
    (3_125_000_000, TakeSample(None)),
)


def test_a_script_is_the_same_however_it_was_saved(samples, write, saved):
    assert load_script(write(saved((samples / "script.txt").read_text("utf-8")))) == EXPECTED


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: re.sub(" +", "\t", text),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.upper().replace("RUNNING.PNG", "running.png"),
        lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
        lambda text: "\n".join(reversed(text.splitlines())),
        lambda text: text.replace("\n", "  # why\n"),
        lambda text: text.replace("slow_motion", "Slow Motion").replace("0.50", ".5s"),
        lambda text: text.replace("running.png", '"running.png"').replace("0.2 0.5", "0.2, 0.5,"),
    ],
)
def test_a_script_is_the_same_however_it_was_typed(samples, write, retype):
    assert load_script(write(retype((samples / "script.txt").read_text("utf-8")))) == EXPECTED


def test_times_are_exact_where_a_float_is_not(write):
    assert load_script(write("9999999.000000001 lift"))[0].at_ns == 9_999_999_000_000_001


def test_lines_of_one_instant_keep_their_order(write):
    script = load_script(write("1 sample\n1 release jump\n0 lift\n1 press dash"))
    assert [type(line.what) for line in script] == [Lift, TakeSample, Release, Press]


def test_a_pictures_name_keeps_its_spaces_case_and_accents(write):
    script = load_script(write("1 sample Été shot#1.PNG # note".encode("cp1252")))
    assert script[0].what == TakeSample(Path("Été shot#1.PNG"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 press jmup", "did you mean 'jump'"),
        ("1 pres jump", "did you mean 'press'"),
        ("1 press qqq", "choose from left, right"),
        ("1 press", "needs an action"),
        ("1", "needs a verb"),
        ("press jump", "starts with its time"),
        ("500ms lift", "in seconds"),
        ("1:30 lift", "not a number"),
        ("-1 lift", "between 0"),
        ("1e999 lift", "limit"),
        ("1,500 lift", "ambiguous: write 1500 or 1.5"),
        ("1 lift now", "takes nothing"),
        ("1 touch 0.5 0.5", "three numbers"),
        ("1 touch 640 360 1", "U is 640"),
        ("1 sample notes.txt", "FILE.png"),
    ],
)
def test_a_wrong_line_is_named_with_its_cause(write, line, cause):
    with pytest.raises(BadInput, match=f"input.txt: line 3: .*{cause}"):
        load_script(write(f"0.1 lift\n\n{line}\n"))


def test_what_is_not_a_text_file_is_refused_without_waiting(samples):
    causes = {"absent": "no such file", "tiles.png": "not a text file", ".": "cannot be read"}
    if os.name != "nt":
        os.mkfifo(samples / "pipe")
        causes |= {"pipe": "not a regular", "/dev/zero": "not a regular", ".": "is a directory"}
    for name, cause in causes.items():
        with pytest.raises(BadInput, match=cause):
            load_script(samples / name)


def test_a_comma_before_three_digits_is_decimal_only_if_another_number_shows_it(write):
    with pytest.raises(BadInput, match="line 2: the comma in '2,000' is ambiguous"):
        load_script(write("1 tap jump\n2,000 lift"))
    for other in "0,5s lift", "1 touch 0,5 1 1,000":
        assert load_script(write(f"{other}\n2,000 lift"))[-1].at_ns == 2 * 10**9
