"""The shipped sounds, checked by analysis: levels, seams, key, and their spectrum once mixed."""

import subprocess
import sys
import wave

import numpy as np
import pytest

from game.desktop.audio import MENU_SOUNDS, WORLD_SOUNDS
from game.desktop.mixer import BLOCK_FRAMES, RATE, Mixer
from game.resources import ASSETS

FOLDER = ASSETS / "sounds"
MUSIC = sorted(path.stem for path in FOLDER.glob("music*.wav"))


def read(name, folder=FOLDER):
    with wave.open(str(folder / f"{name}.wav")) as file:
        data = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        return data.reshape(-1, file.getnchannels()) / 32768


def mixed(name, speed):
    """One whole loop as it leaves the mixer: the left channel, a row for each block."""
    mixer, music, blocks = Mixer(), read(name), []
    mixer.set_music((music * 32768).astype(np.int16))
    mixer.set_speed(speed)
    for _ in range(int(len(music) / speed / BLOCK_FRAMES)):
        blocks.append(mixer.block().real)
        mixer.advance(BLOCK_FRAMES)
    return np.array(blocks)


def spectrum(blocks):
    """Frequencies, and the mean power at each."""
    length = blocks.shape[1]
    power = np.abs(np.fft.rfft(blocks * np.hanning(length))) ** 2
    return np.fft.rfftfreq(length, 1 / RATE), power.mean(axis=0)


@pytest.mark.parametrize("name", [*WORLD_SOUNDS, *MENU_SOUNDS, *MUSIC])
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
