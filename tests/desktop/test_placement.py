"""Where a window opens: as arithmetic, and then in the real game on a real desktop."""

import json
import signal

import pytest
from pygame import Rect

from game.desktop.placement import place
from tests.xvfb import SCREEN_SIZE

MAIN, LEFT = Rect(0, 0, 1920, 1040), Rect(-1280, 200, 1280, 1024)
FULL_HD_AT_150 = Rect(0, 0, 1280, 672)  # without its task bar
FLAGS = "--fps 10 --quality low --level playground"


@pytest.mark.parametrize(
    ("size", "position", "screens", "expected"),
    [
        ((1280, 720), None, [MAIN, LEFT], (320, 180, 1280, 720)),
        ((1280, 720), None, [FULL_HD_AT_150], (79, 40, 1123, 632)),
        ((1280, 720), None, [Rect(70, 25, 954, 743)], (70, 148, 954, 536)),  # a dock and a menu bar
        ((800, 600), (-1000, 231), [MAIN, LEFT], (-1000, 231, 800, 600)),
        ((800, 600), (-400, 300), [MAIN, LEFT], (-400, 300, 800, 600)),  # across both
        ((800, 600), (-1000, 231), [MAIN], (560, 240, 800, 600)),  # Its screen has gone.
        ((800, 600), (1900, 1000), [MAIN], (1120, 440, 800, 600)),
        ((800, 600), (100, 0), [MAIN], (100, 40, 800, 600)),  # Its title bar is out of reach.
        ((3840, 1080), (0, 31), [MAIN], (0, 40, 1920, 540)),
    ],
)
def test_a_window_opens_within_the_usable_area(size, position, screens, expected):
    assert place(size, position, screens, fit=True) == expected


def test_a_size_that_was_asked_for_is_exact_and_keeps_its_title_bar_in_view():
    assert place((1920, 1080), None, [FULL_HD_AT_150], fit=False) == (0, 40, 1920, 1080)


def left_at(home, **settings):
    home.mkdir()
    (home / "settings.json").write_text(json.dumps(settings), encoding="utf-8")


def test_the_window_returns_as_it_was_left_unless_a_size_is_given(each_pygame, live):
    rig = live(f"{FLAGS} --size 320x180")
    rig.xdotool("windowsize %1 400 240 windowmove %1 50 60")
    left = rig.until(lambda status: status["placement"][1][0] < 100, size=[400, 240])["placement"]
    rig.xdotool("key alt+Return")
    rig.until(size=SCREEN_SIZE, pygame=each_pygame)
    rig.end(signal.SIGTERM)

    rig = live(FLAGS)
    rig.until(size=SCREEN_SIZE, pointer_shown=False)
    rig.xdotool("key F11")
    rig.until(size=[400, 240], placement=left, pointer_shown=True)
    rig.end(signal.SIGTERM)

    for flags, size in ("--size 200x120", [200, 120]), ("", [400, 240]):
        rig = live(f"{FLAGS} {flags}")
        status = rig.after_frames(3)
        assert (status["size"], status["placement"][1]) == (size, left[1])
        rig.end(signal.SIGTERM)


def test_a_maximised_window_returns_so_and_keeps_its_smaller_size(live, home):
    left_at(home, window_size=[400, 240], window_position=[50, 60], window_maximised=True)
    rig = live(FLAGS)
    rig.until(lambda status: status["size"][0] > 0.9 * SCREEN_SIZE[0])
    maximised = rig.after_frames(2)
    assert maximised["placement"] == [[400, 240], [50, 60], True]
    rig.xdotool("key F11")
    rig.until(size=SCREEN_SIZE)
    rig.xdotool("key F11")
    rig.until(size=maximised["size"], placement=maximised["placement"])


def test_a_window_left_on_a_larger_screen_that_has_gone_fits_this_one(live, home):
    left_at(home, window_size=[4000, 8000], window_position=[-9000, 50])
    (width, height), (x, y), _ = live(FLAGS).after_frames(2)["placement"]
    assert 0 < x < x + width < SCREEN_SIZE[0] and 20 < y < y + height <= SCREEN_SIZE[1]
    assert height == pytest.approx(2 * width, abs=2)
