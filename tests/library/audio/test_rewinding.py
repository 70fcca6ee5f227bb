"""What `Rewind` does to the sound that a step began, stopped or changed."""

import numpy as np
import pytest

from dashclock import Clock, FakeTime, Rewind
from tests.library.audio.rig import LEVEL, melody, pitch, tone, write

STEP_SECONDS = 0.02


class Game:
    """`script` has what to do in each step, by its number. Each frame is one step."""

    def __init__(self, audio, hear, check):
        self.script = script = {}
        self._hear = hear
        self._now = FakeTime()
        self.clock = clock = Clock(round(STEP_SECONDS * 1e6), now=self._now)
        self.rewind = Rewind(clock, check=check)
        self._step = lambda: script.get(clock.steps, id)(audio)
        clock.tick(self._step)

    def go_to(self, step, card_speed=1):
        """Returns what was heard. A card that is not at speed 1 drifts away from the steps."""
        self.rewind.active = step < self.clock.steps
        heard = []
        for _ in range(abs(step - self.clock.steps)):
            self._now.advance(STEP_SECONDS)
            self.clock.tick(self._step)
            speed = self.clock.effective_scale
            heard.append(self._hear(STEP_SECONDS * card_speed, speed, fps=50 / card_speed))
        assert self.clock.steps == step
        return np.concatenate(heard)


@pytest.fixture(params=[False, True], ids=["plain", "check"])
def game(audio, hear, request):
    audio.stop_music()
    audio.set_volumes(1, 1)
    write("boss.wav", tone(3000, 1))
    return Game(audio, hear, check=request.param)


each_drift = pytest.mark.parametrize("card_speed", [0.8, 1, 1.25])


def test_a_sound_is_heard_backwards_and_then_again(game):
    game.script[10] = lambda audio: audio.play("jump.wav")
    assert melody(game.go_to(50)) == [0, 400, 800, 1200, 0]
    assert melody(game.go_to(0)) == [0, 1200, 800, 400, 0]
    assert melody(game.go_to(50)) == [0, 400, 800, 1200, 0]


@pytest.mark.parametrize("real_time", [False, True])
@pytest.mark.parametrize("times", [1, 2])
def test_a_sound_is_heard_as_often_as_the_step_plays_it(game, real_time, times):
    game.script[10] = lambda audio: [
        audio.play("jump.wav", real_time=real_time) for _ in range(times)
    ]
    assert game.go_to(30).max() == pytest.approx(times * LEVEL, abs=1e-3)


@pytest.mark.parametrize("then", [[3000], [0]], ids=["changed", "stopped"])
def test_undoing_a_change_of_music_brings_back_the_earlier_music_where_it_was(game, then):
    game.script[1] = lambda audio: audio.play_music("jump.wav")
    game.script[26] = lambda audio: (
        audio.play_music("boss.wav") if any(then) else audio.stop_music()
    )
    game.go_to(15)
    first_time = game.go_to(25)
    assert melody(game.go_to(70)[480:]) == then
    assert melody(game.go_to(15)) == [*then, 1200, 800]
    assert game.go_to(25)[120:] == pytest.approx(first_time[120:], abs=1e-4)
    game.script.clear()
    assert melody(game.go_to(39)) == [1200, 400]


def test_undoing_the_first_music_leaves_silence(game, audio):
    game.script[10] = lambda audio: audio.play_music("boss.wav")
    game.go_to(30)
    game.go_to(9)
    game.script.clear()
    assert not audio.music_playing
    assert pitch(game.go_to(30)[120:]) == 0


@each_drift
@pytest.mark.parametrize(("back_to", "heard"), [(9, 0), (10, 2000)])
def test_a_loop_ends_exactly_when_the_step_that_began_it_is_undone(
    game, card_speed, back_to, heard
):
    game.script[10] = lambda audio: audio.play("select.wav", -1)
    game.go_to(40)
    game.go_to(back_to, card_speed)
    game.script.clear()
    assert melody(game.go_to(40)) == [heard]


@each_drift
@pytest.mark.parametrize(("back_to", "heard"), [(19, 2000), (20, 0)])
def test_a_loop_returns_exactly_when_the_step_that_stopped_it_is_undone(
    game, card_speed, back_to, heard
):
    game.script[1] = lambda audio: audio.play("select.wav", -1)
    game.script[20] = lambda audio: audio.stop("select.wav")
    game.go_to(50)
    game.go_to(back_to, card_speed)
    game.script.clear()
    assert melody(game.go_to(50)) == [heard]


def test_a_loop_from_before_the_first_step_outlasts_a_rewind_to_the_start(game, audio):
    audio.play("select.wav", -1)
    game.go_to(30)
    game.go_to(0, card_speed=1.25)
    assert melody(game.go_to(30)) == [2000]


def test_a_volume_that_a_step_set_goes_back(game, audio):
    audio.play_music("music.wav")
    game.script[10] = lambda audio: audio.set_volumes(music=0)
    assert melody(game.go_to(20)) == [400, 0]
    assert melody(game.go_to(0)) == [0, 400]


@pytest.mark.parametrize("mute", [lambda a: a.stop_music(), lambda a: a.set_volumes(music=0)])
def test_music_that_only_the_main_loop_muted_stays_silent(game, audio, mute):
    audio.play_music("boss.wav")
    game.script.update(dict.fromkeys([10, 45], lambda audio: audio.play("select.wav")))
    game.go_to(30)
    mute(audio)
    game.go_to(60)
    assert melody(game.go_to(0)) == [0, 2000, 0, 2000, 0]


def test_a_real_time_sound_that_the_main_loop_starts_for_the_rewind_is_heard(game, audio):
    game.script.update(
        dict.fromkeys([10, 30], lambda audio: audio.play("boss.wav", volume=0, real_time=True))
    )
    game.go_to(30)
    audio.play("select.wav", -1, real_time=True)
    assert melody(game.go_to(0)) == [2000]
    audio.stop("select.wav")
    assert melody(game.go_to(30)) == [0]
