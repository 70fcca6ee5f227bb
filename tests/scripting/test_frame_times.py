import pytest

from game.errors import BadInput
from game.scripting.frame_times import load_frame_times

TYPED = "16.667\n0\n33.4\n"
EXPECTED = (16_667_000, 0, 33_400_000)
CAPTURE = """\
Application,ProcessID,SwapChainAddress,msInPresentAPI,msBetweenPresents,Dropped
game.exe,7,0x1,0.1,16.667,0
game.exe,7,0x1,0.1,0.000,0
game.exe,7,0x1,0.1,33.40000000000000,0
"""
MANGOHUD = "os,cpu,gpu\nLinux,Some CPU,Some GPU\nfps,frametime,cpu_load\n"


@pytest.mark.parametrize("text", [TYPED, CAPTURE])
def test_frame_times_are_the_same_however_they_were_saved(write, saved, text):
    assert load_frame_times(write(saved(text))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        TYPED.replace(".", ","),
        "# a capture\n\t16.667 MS\n0ms\n3.34E1 # a hitch\n",
        "Frame time\n" + TYPED,
        CAPTURE.replace("msBetweenPresents", "FrameTime"),
        CAPTURE.replace(",", ";").replace(".", ","),
        CAPTURE.replace(",", "\t").upper(),
        CAPTURE.replace("game.exe", '"one, two.exe"'),
        CAPTURE + "game.exe,7,0x1,0.1,NA,0\n,,,,,\n",
        "//Ignore=true\nsep=,\nMy capture,,,,,\n" + CAPTURE,
        CAPTURE.replace(",0\n", ",\n").replace("\n", ",\n"),
        CAPTURE.replace("game.exe,7", "game.exe , 7", 1),
        CAPTURE.replace("ProcessID", "GPU #"),
        CAPTURE.replace("game.exe", "My Game #2.exe") + "# the end\n",
        "#,FrameTime\n1,16.667\n2,0\n3,33.4\n",
        "# frame time, ms\n" + TYPED,
        "ms # on my laptop\n16.667\n0\n33.4 # a hitch\n",
        "2nd try\n" + CAPTURE,
        "Frame time (\N{MICRO SIGN}s)\n16667\n0\n33400\n",
        "frametime_ms\n" + TYPED,
        MANGOHUD + "60,16.667,9\n0,0,9\n29.9,33.4,9\n",
        MANGOHUD + "60,16667,9\n0,0,9\n29.9,33400,9\n",
    ],
)
def test_frame_times_are_the_same_however_they_were_written(write, text, caplog):
    assert load_frame_times(write(text)) == EXPECTED
    assert not caplog.messages


@pytest.mark.parametrize("text", ["1,500\n0,0 ms\n", "load;FrameTime\n0,5;1,500\n7;0\n"])
def test_another_number_can_show_that_a_comma_is_decimal(write, text):
    assert load_frame_times(write(text)) == (1_500_000, 0)


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("dwm.exe,2,0x9,0.1,8,0", "game.exe"),
        ("game.exe,7", "line 5 is cut"),
        ("game.exe,7,0x1,0.1,,0", "line 5 has no frame time"),
        ("Total,,,0.3,50.067,0", "line 5 sums up"),
    ],
)
def test_what_is_left_out_of_a_capture_is_said(write, caplog, row, warning):
    assert load_frame_times(write(CAPTURE + row)) == EXPECTED
    assert [warning in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no frame times"),
        ("0\n0.0\n", "every frame time is zero"),
        ("0.016\n0.017\n", "milliseconds, not seconds"),
        ("16\n-1\n", "line 2: '-1' is not between"),
        ("16\nms\n17\n", "line 2: .* is not a number"),
        ("16\ninf\n", "line 2: 'inf' is not a number"),
        ("16,17,16\n", "line 1: .*one interval"),
        ("16.5\n1,000\n", "line 2: .*ambiguous"),
        ("16\n17\n1,500\n", "line 3: the comma in '1,500' is ambiguous: write 1500 or 1.5;"),
        ("16,5\n17.5\n1,500\n", "line 3: the comma"),
        ("16\n1,500.5\n", "line 2: .*commas between its thousands"),
        ("Frame;FrameTime\n1;16,667\n", "line 2: the comma"),
        ("16,7\n1.500\n", "line 2: the point in '1.500' is ambiguous"),
        ("FrameTime\n16\n#N/A\n", "line 3: #N/A is a spreadsheet's error"),
        (CAPTURE.replace("16.667", "#DIV/0!"), "line 2: .*spreadsheet's error"),
        ("frame,fps\n1,60\n", "line 1: .*MsBetweenPresents"),
        (CAPTURE.replace("16.667", "16,667"), "line 2: .*more columns"),
    ],
)
def test_wrong_frame_times_are_named_with_their_cause(write, text, cause):
    with pytest.raises(BadInput, match=f"input.txt: .*{cause}"):
        load_frame_times(write(text))
