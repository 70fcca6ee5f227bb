"""The keys F5 to F10, pressed for real in a real window."""

import json
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.library.launcher.games import (
    COMMAND,
    assert_replays,
    edit,
    with_library,
    write_loop,
)
from tests.xvfb import WINDOWS

if WINDOWS:
    from tests.windows_desktop import GameWindow

PATIENCE_S = 30
BEFORE = """
    import json
    from threading import _time as real_time
    screen = pygame.display.set_mode((400, 200), pygame.RESIZABLE)
    x, keys, STRIDE = 0, [], 1
    has_saved = os.path.exists("saves.txt")
"""
EACH_FRAME = """
    for event in events:
        if event.type == pygame.QUIT:
            sys.exit()
        if event.type == pygame.KEYDOWN:
            keys.append(pygame.key.name(event.key))
        if event.type == pygame.KEYDOWN and event.key == pygame.K_s:
            with open("saves.txt", "a") as file:
                file.write("saved")
    x += STRIDE * pygame.key.get_pressed()[pygame.K_RIGHT]
    luck = random.random()
    assert frames == 0 or screen.get_size() != size or screen.get_at((2, size[1] - 2)) == colour
    print(json.dumps(dict(
        pid=os.getpid(), frame=frames + 1, x=x, keys=keys, luck=luck, size=screen.get_size(),
        ms=pygame.time.get_ticks(), real=real_time(), focused=pygame.key.get_focused(),
    )), flush=True)
    size = screen.get_size()
    show(x, luck, has_saved, pygame.time.get_ticks(), pygame.mouse.get_pos())
    colour = screen.get_at((0, 0))
"""


class Played:
    """The command in a real window. The game prints a line for each frame."""

    def __init__(self, flags, env):
        self.frames, self.errors, self._env = [], [], env
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*COMMAND, *flags.split(), "game.py"]
        self.process = subprocess.Popen(command, env=with_library(env), text=True, **pipes)
        self._readers = [
            threading.Thread(target=self._read_frames),
            threading.Thread(target=self._read_errors),
        ]
        for reader in self._readers:
            reader.start()

    def _read_frames(self):
        for line in self.process.stdout:
            with suppress(ValueError):
                self.frames.append(json.loads(line))

    def _read_errors(self):
        for line in self.process.stderr:
            self.errors.append(line)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            is_running = self.process.poll() is None
            assert is_running and time.monotonic() < deadline, (self.frames[-1:], self.errors)
            time.sleep(0.02)

    def until(self, condition):
        self.wait_for(lambda: self.frames and condition(self.frames[-1]))
        return self.frames[-1]

    def until_said(self, text):
        self.wait_for(lambda: text in "".join(self.errors))

    def until_still(self):
        """The last frame, once no more come."""
        counts = []

        def is_still():
            counts.append(len(self.frames))
            return counts[-1] and counts[-30:] == counts[-1:] * 30

        self.wait_for(is_still)
        return self.frames[-1]

    def xdotool(self, words):
        if WINDOWS:
            GameWindow(self.frames[-1]["pid"]).xdotool(words)
        else:
            command = ["xdotool", "getactivewindow", *words.split()]
            command = command if "%1" in words else [command[0], *command[2:]]
            subprocess.run(command, env=self._env, check=True, timeout=PATIENCE_S)

    def restart(self, key):
        """Press a key that starts the game again. Returns the frame that it then waits at."""
        pid = self.frames[-1]["pid"]
        self.xdotool(f"key {key}")
        self.until(lambda frame: frame["pid"] != pid)
        return self.until_still()

    def close(self):
        if self.process.poll() is None:
            GameWindow(self.frames[-1]["pid"]).close() if WINDOWS else self.process.terminate()
        status = self.process.wait(PATIENCE_S)
        for reader in self._readers:
            reader.join()
        return status


@pytest.fixture
def play(xvfb, folder, request):
    write_loop(EACH_FRAME, BEFORE)

    def start(flags=""):
        played = Played(flags, xvfb)
        request.addfinalizer(played.close)
        played.until(lambda frame: frame["focused"])
        return played

    return start


def test_pause_one_frame_and_speed_leave_no_trace_in_the_game(each_pygame, play):
    game = play("--record run.rec")
    game.xdotool("key F7")
    paused = game.until_still()
    game.xdotool("key Right key F8")
    game.until(lambda frame: frame["frame"] > paused["frame"])
    stepped = game.until_still()
    assert (stepped["frame"], stepped["x"]) == (paused["frame"] + 1, 1)
    assert stepped["ms"] - paused["ms"] < 500 * (stepped["real"] - paused["real"])

    game.xdotool("key F9 key F9 key F7")
    game.until(lambda frame: frame["frame"] > stepped["frame"] + 8)
    first, last = game.frames[-6], game.frames[-1]
    speed = (last["ms"] - first["ms"]) / 1000 / (last["real"] - first["real"])
    assert 0.03 < speed < 0.3
    assert (last["keys"], last["x"]) == (["right"], 1)

    game.xdotool("key F9")
    game.xdotool("windowsize %1 500 300")
    game.until(lambda frame: frame["size"] == [500, 300])
    assert game.close() == 0
    assert_replays()


def test_a_pause_holds_the_games_sounds_and_timers(play):
    start = """
    if "b" in keys:
        keys.remove("b")
        pygame.mixer.Sound(bytes(44_100 * 4 * 2)).play()
        pygame.time.set_timer(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_t), 2000, 1)
    luck = pygame.mixer.get_busy()"""
    edit("game.py", "\n    luck = random.random()", start)
    game = play()
    game.xdotool("key b")
    game.until(lambda frame: frame["luck"])
    game.xdotool("key F7")
    paused = game.until_still()
    time.sleep(2)  # Both would be over by now.
    game.xdotool("key F8")
    stepped = game.until(lambda frame: frame["frame"] > paused["frame"])
    assert (stepped["luck"], stepped["keys"]) == (True, [])
    game.xdotool("key F7")
    game.until(lambda frame: not frame["luck"] and frame["keys"] == ["t"])


def test_going_back_repeats_the_past_and_then_play_is_live(play):
    game = play("--record run.rec")
    game.xdotool("key s keydown Right")
    held = game.until(lambda frame: frame["x"])
    game.until(lambda frame: frame["ms"] > held["ms"] + 3300)
    game.xdotool("keyup Right key F7")
    paused = game.until_still()

    back = game.restart("F6")
    assert back["ms"] == pytest.approx(paused["ms"] - 3000, abs=150)
    then = game.frames[back["frame"] - 1]
    assert (back["x"], back["luck"], back["ms"]) == (then["x"], then["luck"], then["ms"])
    assert Path("saves.txt").read_text() == "saved"

    game.xdotool("key s key F7")
    later = game.until(lambda frame: frame["frame"] > back["frame"] + 10)
    assert (later["x"], later["keys"]) == (back["x"], ["s", "right", "s"])
    assert game.close() == 0
    assert Path("saves.txt").read_text() == "savedsaved"
    assert_replays()


def test_reloading_runs_the_saved_code_and_outlives_a_mistake(play):
    game = play("--record run.rec")
    game.xdotool("keydown Right")
    game.until(lambda frame: frame["x"] > 5)
    game.xdotool("keyup Right key F7")
    paused = game.until_still()

    edit("game.py", "STRIDE * ", "STRIDE * (1 if frames < 2 else oops) * ")
    game.restart("F5")
    game.until_said("NameError")
    edit("game.py", "(1 if frames < 2 else oops)", "10")
    again = game.restart("F5")
    assert (again["frame"], again["luck"]) == (paused["frame"], paused["luck"])
    assert again["x"] == 10 * paused["x"]
    assert game.close() == 0
    assert_replays()


def test_f10_saves_and_a_replay_waits_at_until_and_then_hands_over(play):
    game = play()
    game.xdotool("key a")
    game.until(lambda frame: frame["ms"] > 1500 and frame["keys"])
    game.xdotool("key F7")
    end = game.until_still()
    game.xdotool("key F10")
    game.until_said("--replay")
    game.xdotool("key s key F7")  # It changes a file that the recording has only read.
    game.until(lambda frame: "s" in frame["keys"])
    game.close()
    (saved,) = Path().glob("*.rec")

    until_ms = end["ms"] - 400
    watched = play(f"--replay {saved} --until {until_ms / 1000}")
    assert watched.until_still()["ms"] == pytest.approx(until_ms, abs=150)
    watched.xdotool("key b key F7")
    watched.until(lambda frame: frame["frame"] > end["frame"] + 2)
    assert watched.frames[end["frame"] - 1]["luck"] == end["luck"]
    watched.xdotool("key c")
    assert watched.until(lambda frame: "c" in frame["keys"])["keys"] == ["a", "c"]
    assert "differs" not in "".join(watched.errors)


def test_going_back_is_refused_if_it_would_repeat_a_write_to_a_database(play):
    edit("game.py", "import json", "import json, sqlite3; sqlite3.connect('scores.db')")
    game = play()
    game.xdotool("key F6")
    game.until_said("sqlite")
    now = game.frames[-1]
    assert game.until(lambda frame: frame["frame"] > now["frame"] + 2)["pid"] == now["pid"]
