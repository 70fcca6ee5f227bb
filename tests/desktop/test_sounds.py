"""The shipped sounds, checked by analysis: levels, seams, key, and their spectrum once mixed."""

import math
import shutil
import subprocess
import sys
import wave
from unittest.mock import Mock

import numpy as np
import pytest

from dashclock.audio.mixer import Mixer, Voice
from game.desktop.sounds import RATE, Sounds
from game.resources import ASSETS

FOLDER = ASSETS / "sounds"
MUSIC = sorted(path.stem for path in FOLDER.glob("music*.wav"))


def read(name, folder=FOLDER):
    with wave.open(str(folder / f"{name}.wav")) as file:
        data = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        return data.reshape(-1, file.getnchannels()) / 32768


def mixed(name, speed):
    """One whole loop as it leaves the mixer: the left channel, a row for each block."""
    mixer, music, blocks = Mixer(RATE), read(name), []
    mixer.set_music(Voice((music * 32768).astype(np.int16), math.inf, widen=True, brighten=True))
    mixer.set_speed(speed)
    for _ in range(int(len(music) / speed / mixer.block_frames)):
        blocks.append(mixer.block().real)
        mixer.advance(mixer.block_frames)
    return np.array(blocks)


def spectrum(blocks):
    """Frequencies, and the mean power at each."""
    length = blocks.shape[1]
    power = np.abs(np.fft.rfft(blocks * np.hanning(length))) ** 2
    return np.fft.rfftfreq(length, 1 / RATE), power.mean(axis=0)


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.iterdir()))
def test_a_sound_has_headroom_no_offset_and_no_seam(name):
    samples = read(name)
    assert 0.1 < np.abs(samples).max() < 0.7
    assert abs(samples.mean()) < 1e-4
    if name in MUSIC:
        assert np.abs(samples[0] - samples[-1]).max() < 3 * np.diff(samples, axis=0).std()
    else:
        assert samples[0] == samples[-1] == 0


@pytest.mark.parametrize("name", MUSIC)
def test_music_in_slow_motion_stays_audible_on_a_small_speaker(name):
    blocks = mixed(name, 0.3)
    (hz, slow), (_, normal) = spectrum(blocks), spectrum(mixed(name, 1))
    assert slow[hz < 200].sum() / slow.sum() < (0.45 if name == "music" else 0.25)
    assert abs(10 * np.log10(slow[hz > 200].sum() / normal[hz > 200].sum())) < 6
    assert np.abs(blocks).max() < 0.8


@pytest.mark.parametrize("name", MUSIC)
def test_music_is_as_loud_as_the_default_and_in_the_key_of_the_effects(name):
    assert 0.8 < mixed(name, 1).std() / read("music").std() < 1.25
    hz, power = spectrum(read(name).mean(axis=1)[None])
    pitched = (hz > 190) & (hz < 2000)
    semitones = np.round(12 * np.log2(hz[pitched] / 440)).astype(int) % 12
    from_a = np.bincount(semitones, power[pitched]) / power[pitched].sum()
    assert from_a[[0, 2, 3, 5, 7, 8, 10]].sum() > 0.9  # the white notes


def test_all_the_sounds_fit_in_ten_mebibytes():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 10 * 2**20


def test_the_script_makes_the_sounds_that_ship(tmp_path):
    script = ASSETS.parent / "scripts" / "make_sounds.py"
    subprocess.run([sys.executable, script, tmp_path], check=True, timeout=300)
    shipped = sorted(path.stem for path in FOLDER.iterdir())
    assert shipped == sorted(path.stem for path in tmp_path.iterdir())
    for name in shipped:  # another processor may round the last bit differently
        assert np.abs(read(name) - read(name, tmp_path)).max() <= 1 / 32768


def test_a_theme_picks_its_music_and_the_same_theme_plays_on(monkeypatch):
    monkeypatch.setattr("dashclock.audio.Audio.play_music", play_music := Mock())
    sounds = Sounds()
    for theme in "dusk", "dusk", "a theme with no music":
        sounds.set_theme(theme)
    played = [call.args[0].name for call in play_music.call_args_list]
    assert played == ["music_dusk.wav", "music.wav"]


def test_a_sound_started_twice_at_one_instant_is_played_once(monkeypatch):
    monkeypatch.setattr("dashclock.audio.Audio.play", play := Mock())
    monkeypatch.setattr("dashclock.audio.Audio.update", Mock())
    sounds, played = Sounds(), []
    for speed in 1, 0, 0, 0.3, 1:  # World time stands still from the second frame to the fourth.
        for _ in range(2):
            sounds.play("tick")
            sounds.play_menu("tick")
        sounds.update(speed)
        played.append(["real" if "real_time" in c.kwargs else "world" for c in play.call_args_list])
        play.reset_mock()
    both = ["world", "real"]
    assert played == [both, both, ["real"], ["real"], both]


def test_a_damaged_file_is_named_once_and_the_game_goes_on(tmp_path, caplog):
    shutil.copy(FOLDER / "jump.wav", tmp_path)
    (tmp_path / "coin.wav").touch()
    sounds = Sounds(tmp_path)
    for name in "coin", "jump", "coin":
        sounds.play(name)
    [warning] = caplog.messages
    assert "coin.wav" in warning
