"""Sound on fake time, through a card that plays when told to; then through SDL's disk driver."""

import inspect
import os
import re
import time
import wave
from contextlib import closing
from itertools import groupby

import numpy as np
import pytest

from game.desktop import sdl
from game.desktop.audio import MENU_SOUNDS, WORLD_SOUNDS, Audio
from game.desktop.audio_device import AudioDevice
from game.desktop.mixer import BLOCK_FRAMES, RATE
from tests.xvfb import windows_lacks

LEVEL = 0.25


def tone(hz, seconds):
    return LEVEL * np.sin(2 * np.pi * hz * np.arange(round(seconds * RATE)) / RATE)


LADDER = np.concatenate([tone(hz, 0.2) for hz in (400, 800, 1200)])


def write(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.ndim, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.round(samples * 32768).astype(np.int16).tobytes())


@pytest.fixture
def sounds(tmp_path):
    """Music at 440 Hz that loops each second, a jump of three rising tones, and a menu beep."""
    files = dict.fromkeys(WORLD_SOUNDS, LADDER) | dict.fromkeys(MENU_SOUNDS, tone(2000, 0.2))
    files["music"] = np.stack([tone(440, 1)] * 2, axis=1)
    for name, samples in files.items():
        write(tmp_path / f"{name}.wav", samples)
    return tmp_path


class Card:
    """Stands in for SDL's queue."""

    def __init__(self):
        self.queue = b""
        self.opened = False
        self.devices, self.tries = 1, 0

    def SDL_OpenAudioDevice(self, *_):
        self.opened = self.devices > 0
        self.tries += 1
        return int(self.opened)

    def SDL_GetAudioDeviceStatus(self, device):
        return int(self.opened)

    def SDL_GetNumAudioDevices(self, capture):
        return self.devices

    def unplug(self):
        self.opened, self.queue = False, b""
        self.devices -= 1

    def SDL_GetQueuedAudioSize(self, device):
        return len(self.queue)

    def SDL_ClearQueuedAudio(self, device):
        self.queue = b""

    def SDL_QueueAudio(self, device, data, size):
        self.queue += data[:size]

    def __getattr__(self, name):
        return lambda *_: 0

    def play(self, frames):
        data, self.queue = self.queue[: frames * 8], self.queue[frames * 8 :]
        return np.frombuffer(data.ljust(frames * 8, b"\0"), np.float32).reshape(-1, 2)


@pytest.fixture
def card(monkeypatch):
    card = Card()
    monkeypatch.setattr(sdl, "library", lambda: card)
    return card


@pytest.fixture
def audio(card, sounds):
    audio = Audio(sounds)
    audio.set_volumes(0, 1)
    audio.update(0)
    audio.update(0)
    return audio


@pytest.fixture
def hear(audio, card):
    def hear(seconds, speed, fps=50, side=0):
        frames = []
        for _ in range(round(seconds * fps)):
            audio.update(speed)
            frames.append(card.play(round(RATE / fps)))
        return np.concatenate(frames)[:, side]

    return hear


def pitch(samples):
    """The strongest frequency, or 0 for silence."""
    if np.abs(samples).max() < 1e-4:
        return 0
    return round(np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples))


def melody(samples):
    """The pitches heard, in order and to 200 Hz, without those that only flicker at a change."""
    windows = samples[: len(samples) // 120 * 120].reshape(-1, 120)
    held = [hz for hz, run in groupby(map(pitch, windows)) if len(list(run)) > 3]
    return [hz for hz, _ in groupby(held)]


@pytest.mark.parametrize("speed", [0.3, 0.5, 1, 2, -1])
def test_pitch_follows_the_speed(audio, hear, speed):
    audio.set_volumes(1, 1)
    hear(0.1, 1)
    hear(0.4, speed)
    assert pitch(hear(1, speed)) == round(440 * abs(speed))


def test_slow_motion_stretches_an_effect(audio, hear):
    audio.play("jump")
    assert melody(hear(1.2, 0.5)) == [200, 400, 600]
    assert pitch(hear(0.1, 0.5)) == 0


def test_a_pause_is_silent_and_then_the_rest_plays(audio, hear):
    audio.play("jump")
    before = hear(0.3, 1)
    assert not hear(30, 0)[120:].any()
    after = hear(0.3, 1)
    assert before[120:] == pytest.approx(LADDER[120:7200], abs=1e-4)
    assert after[120:] == pytest.approx(LADDER[7320:], abs=1e-4)


@pytest.mark.parametrize("speed", [0, 0.3, -1])
def test_menu_sounds_run_on_real_time(audio, hear, speed):
    audio.play_menu("select")
    assert melody(hear(0.2, speed)) == [2000]
    assert pitch(hear(0.1, speed)) == 0


def test_a_sound_that_ended_ten_seconds_ago_is_heard_backwards_and_then_never(audio, hear):
    hear(1, 1)
    audio.play("jump")
    hear(10, 1)
    assert melody(hear(10.2, -1)) == [0, 1200, 800, 400, 0]
    assert not hear(1, 1).any()


def test_a_sound_rewound_only_in_part_plays_its_rest_again(audio, hear):
    audio.play("jump")
    hear(1, 1)
    hear(0.7, -1)
    assert melody(hear(0.5, 1)) == [800, 1200, 0]


def test_the_mixer_forgets_what_no_rewind_can_reach(audio, hear):
    audio.play("jump")
    hear(14, 1)
    assert not hear(14, -1).any()


def test_clear_drops_world_effects_and_keeps_the_menu(audio, hear):
    audio.play("jump")
    hear(0.1, 1)
    audio.play("coin")
    audio.play_menu("select")
    audio.clear()
    assert melody(hear(0.5, 1)) == [2000, 0]
    assert not hear(1, -1).any()


def test_a_sound_starts_at_the_playhead_and_not_behind_the_queue(audio, hear, card):
    hear(0.1, 1)
    assert card.queue
    audio.play("jump")
    assert np.flatnonzero(hear(0.02, 1))[0] < 5


def test_pan_and_pitch_belong_to_one_sound(audio, hear):
    audio.play("jump", pan=1, pitch=2)
    left, right = hear(0.4, 1, side=slice(2)).T
    assert not left.any()
    assert melody(right) == [800, 1600, 2400, 0]


@pytest.mark.parametrize("fps", [12, 30, 60, 240])
@pytest.mark.parametrize("speed", [1, 0.3, -1])
def test_music_has_no_gap_at_any_frame_rate_or_at_the_loop_point(audio, hear, fps, speed):
    audio.set_volumes(1, 1)
    heard = hear(4, speed, fps)
    level = heard.max() / LEVEL if 0 < speed < 1 else 1  # slow motion filters the music
    assert level > 0.25
    assert np.abs(heard - level * tone(440 * speed, 4))[120:].max() < 1e-3


def test_nothing_clicks(audio, hear):
    random = np.random.default_rng(0)
    heard = []
    for _ in range(300):
        audio.set_volumes(random.choice([0, 0.5, 1]), 1)
        fps = random.choice([3, 31, 61, 241])  # the first is a stall that empties the queue
        heard.append(hear(2 / fps, random.choice([0, 0.3, 1, 2, -1]), fps))
    # A sine at the highest pitch here bends this sharply. A cut would bend it 19 times as much.
    sharpest = LEVEL * (2 * np.pi * 880 / RATE) ** 2
    assert np.abs(np.diff(np.concatenate(heard), 2)).max() < 1.5 * sharpest


def test_much_at_once_stays_within_range(audio, hear):
    for name in WORLD_SOUNDS:
        audio.play(name)
    assert 0.9 < np.abs(hear(0.2, 1)).max() <= 1


def test_one_sound_twice_at_one_instant_is_no_louder(audio, hear):
    audio.play("shot")
    audio.play("shot")
    assert hear(0.2, 1).max() == pytest.approx(LEVEL, abs=1e-3)


def test_the_device_opens_after_the_first_frame_and_misses_no_sound(card, sounds):
    audio = Audio(sounds)
    audio.set_volumes(0, 1)
    audio.play("spawn")
    audio.update(1)
    assert not card.opened
    audio.update(1)
    assert melody(card.play(2400)[:, 0]) == [400]


def test_a_theme_starts_from_its_beginning_and_plays_on_through_a_restart(audio, hear, sounds):
    write(sounds / "music_dusk.wav", np.tile(LADDER, 2))
    audio.set_volumes(1, 1)
    hear(0.3, 1)
    audio.set_theme("dusk")
    assert melody(hear(0.3, 1)) == [400, 800]
    audio.clear()
    audio.set_theme("dusk")
    assert melody(hear(0.3, 1)) == [800, 1200]
    audio.set_theme("a theme with no music")
    assert pitch(hear(1, 1)) == 440


def test_mono_music_is_widened_and_still_adds_up_to_itself(audio, hear, sounds):
    write(sounds / "music_dusk.wav", LADDER)
    audio.set_volumes(1, 1)
    audio.set_theme("dusk")
    left, right = hear(0.6, 1, side=slice(2))[120:].T
    assert (left + right) / 2 == pytest.approx(LADDER[120:], abs=1e-4)
    assert (left - right).std() > 0.5 * LADDER.std()


def test_a_damaged_theme_is_named_once_and_the_music_plays_on(audio, hear, sounds, caplog):
    (sounds / "music_dusk.wav").write_bytes(b"RIFF")
    audio.set_volumes(1, 1)
    audio.set_theme("dusk")
    assert pitch(hear(1, 1)) == 440
    [warning] = caplog.messages
    assert "music_dusk.wav" in warning


def test_a_folder_with_only_the_first_releases_sounds_still_plays(card, sounds):
    for name in "switch", "shut", "toll":
        (sounds / f"{name}.wav").unlink()
    audio = Audio(sounds)
    audio.update(1)
    audio.update(1)
    assert pitch(card.play(2400)[:, 0]) == 440


def test_the_docstrings_sample_runs_and_is_heard(card):
    exec("\n".join(re.findall(r"(?m)^    (.*)", inspect.getmodule(Audio).__doc__)), {})
    assert card.play(2400).std() > 0.01


def test_when_the_device_goes_the_music_returns_on_another_without_stale_effects(audio, hear, card):
    audio.set_volumes(1, 1)
    audio.play("jump")
    hear(0.1, 1)
    card.devices = 2
    card.unplug()
    returned = hear(2, 1)
    assert pitch(returned[-RATE:]) == 440
    assert np.abs(returned).max() < 1.01 * LEVEL


@pytest.mark.parametrize("had_one", [True, False])
def test_a_device_plugged_in_much_later_is_used_at_once_though_tries_grew_rare(
    card, sounds, had_one
):
    card.devices, audio = int(had_one), Audio(sounds)
    for frame in range(60 * 600):
        audio.update(0)
        if frame == 5 and had_one:
            card.unplug()
    assert card.tries < 15
    card.devices = 1
    for _ in range(40):
        audio.update(1)
    assert pitch(card.play(2400)[:, 0]) == 440


@windows_lacks("FIFOs")
def test_sound_returns_after_sdl_itself_loses_the_device(sounds, monkeypatch):
    """The disk driver loses its device when a write fails, as it does to a pipe with no reader."""
    os.mkfifo(sounds / "pipe")
    reader = os.open(sounds / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(sounds / "pipe"))
    with closing(Audio(sounds)) as audio:
        audio.update(1)
        audio.update(1)
        other = sounds / "other.raw"
        monkeypatch.setenv("SDL_DISKAUDIOFILE", str(other))
        os.close(reader)
        deadline = time.monotonic() + 30
        while not (other.exists() and any(other.read_bytes())):
            assert time.monotonic() < deadline
            audio.update(1)
            time.sleep(0.005)


def test_a_mistake_in_a_call_is_named(audio):
    with pytest.raises(ValueError, match="jmup"):
        audio.play("jmup")
    with pytest.raises(ValueError, match="speed"):
        audio.update(float("nan"))


def play_a_little(audio):
    for _ in range(3):
        audio.play("jump")
        audio.update(1)
    audio.close()


@pytest.mark.parametrize("driver", ["no-such-driver", "disk"])
def test_with_no_device_the_game_plays_on(monkeypatch, tmp_path, caplog, capfd, driver):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "missing" / "out.raw"))
    play_a_little(Audio())
    [warning] = caplog.messages
    assert "no sound device" in warning
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("keep", [0, 20, 101])
def test_a_damaged_sound_file_is_named(sounds, caplog, keep):
    path = sounds / "coin.wav"
    path.write_bytes(path.read_bytes()[:keep])
    play_a_little(Audio(sounds))
    [warning] = caplog.messages
    assert "coin.wav" in warning


@windows_lacks("way to read a file that SDL has open for writing")
def test_pitch_pause_resume_and_reverse_reach_a_real_driver(sounds, monkeypatch):
    path = sounds / "out.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path))
    audio = Audio(sounds)
    audio.set_volumes(0, 1)
    audio.update(0)
    audio.update(0)

    def written():
        return np.fromfile(path, np.float32)[::2]

    def run(speed, until):
        start, deadline = len(written()), time.monotonic() + 10
        while melody(written()[start:])[-1:] != [until]:
            assert time.monotonic() < deadline, melody(written())
            audio.update(speed)
            time.sleep(1 / 30)

    try:
        audio.play("jump")
        run(0.5, until=200)
        run(0, until=0)
        run(1, until=1200)
        run(-1, until=400)
    finally:
        audio.close()
    heard = melody(written())
    assert heard[heard.index(200) + 1] == 0
    # A busy machine may add silences, but no tone may be missing or out of turn.
    tones = [hz for hz, _ in groupby(filter(None, heard))]
    assert tones == [200, 400, 800, 1200, 800, 400]


@pytest.mark.parametrize("taken", [256, BLOCK_FRAMES - 600, BLOCK_FRAMES - 550, BLOCK_FRAMES])
def test_the_card_plays_on_during_a_mix_and_nothing_is_heard_twice(card, taken):
    audio_device, ramp, heard = AudioDevice(), np.arange(2 * BLOCK_FRAMES, dtype=np.complex64), []
    card.SDL_LockAudioDevice = lambda _: heard.append("lock")

    def mix(frames):
        heard.append(frames)
        card.play(taken)
        return ramp[frames:][:BLOCK_FRAMES].copy()

    audio_device.replace(lambda _: ramp[:BLOCK_FRAMES].copy())
    card.play(500)
    audio_device.replace(mix)
    assert heard == ["lock", 500, "lock"]
    playhead = min(500 + taken, BLOCK_FRAMES)
    assert audio_device.queued_frames == 500 + BLOCK_FRAMES - playhead
    assert card.play(200)[-1, 0] == playhead + 199
