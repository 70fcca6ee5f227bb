"""Sound on fake time, through a card that plays when told to; then through SDL's disk driver."""

import os
import subprocess
import sys
import time
from contextlib import closing
from itertools import groupby
from pathlib import Path

import numpy as np
import pygame
import pytest

from dashclock import Clock, FakeTime, Rewind, sdl
from dashclock.audio import Audio
from dashclock.audio.device import AudioDevice
from tests.library.audio.rig import (
    BLOCK_FRAMES,
    LADDER,
    LEVEL,
    RATE,
    TONES,
    melody,
    pitch,
    tone,
    write,
)
from tests.xvfb import windows_lacks


@pytest.mark.parametrize("speed", [0.3, 0.5, 1, 2, -1])
def test_pitch_follows_the_speed(audio, hear, speed):
    audio.set_volumes(1, 1)
    hear(0.1, 1)
    hear(0.4, speed)
    assert pitch(hear(1, speed)) == round(440 * abs(speed))


def test_slow_motion_stretches_an_effect(audio, hear):
    audio.play("jump.wav")
    assert melody(hear(1.2, 0.5)) == [200, 400, 600]
    assert pitch(hear(0.1, 0.5)) == 0


def test_a_pause_is_silent_and_then_the_rest_plays(audio, hear):
    audio.play("jump.wav")
    before = hear(0.3, 1)
    assert not hear(30, 0)[120:].any()
    after = hear(0.3, 1)
    assert before[120:] == pytest.approx(LADDER[120:7200], abs=1e-4)
    assert after[120:] == pytest.approx(LADDER[7320:], abs=1e-4)


@pytest.mark.parametrize("speed", [0, 0.3, -1])
def test_menu_sounds_run_on_real_time(audio, hear, speed):
    audio.play("select.wav", real_time=True)
    assert melody(hear(0.2, speed)) == [2000]
    assert pitch(hear(0.1, speed)) == 0


def test_a_sound_that_ended_ten_seconds_ago_is_heard_backwards_and_then_never(audio, hear):
    hear(1, 1)
    audio.play("jump.wav")
    hear(10, 1)
    assert melody(hear(10.2, -1)) == [0, 1200, 800, 400, 0]
    assert not hear(1, 1).any()


def test_a_sound_rewound_only_in_part_plays_its_rest_again(audio, hear):
    audio.play("jump.wav")
    hear(1, 1)
    hear(0.7, -1)
    assert melody(hear(0.5, 1)) == [800, 1200, 0]


def test_the_mixer_forgets_what_no_rewind_can_reach(audio, hear):
    audio.play("jump.wav")
    hear(14, 1)
    assert not hear(14, -1).any()


def test_clear_drops_world_effects_and_keeps_the_menu(audio, hear):
    audio.play("jump.wav")
    hear(0.1, 1)
    audio.play("jump.wav")
    audio.play("select.wav", real_time=True)
    audio.clear()
    assert melody(hear(0.5, 1)) == [2000, 0]
    assert not hear(1, -1).any()


def test_a_sound_starts_at_the_playhead_and_not_behind_the_queue(audio, hear, card):
    hear(0.1, 1)
    assert card.queue
    audio.play("jump.wav")
    assert np.flatnonzero(hear(0.02, 1))[0] < 5


def test_pan_and_pitch_belong_to_one_sound(audio, hear):
    audio.play("jump.wav", pan=1, pitch=2)
    left, right = hear(0.4, 1, side=slice(2)).T
    assert not left.any()
    assert melody(right) == [800, 1600, 2400, 0]


@pytest.mark.parametrize("fps", [12, 30, 60, 240])
@pytest.mark.parametrize("speed", [1, 0.3, -1])
def test_music_has_no_gap_at_any_frame_rate_or_at_the_loop_point(audio, hear, fps, speed):
    audio.set_volumes(1, 1)
    heard = hear(4, speed, fps)
    assert np.abs(heard - tone(440 * speed, 4))[120:].max() < 1e-3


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
    for number in range(12):
        write(f"{number}.wav", LADDER)
        audio.play(f"{number}.wav")
    assert 0.9 < np.abs(hear(0.2, 1)).max() <= 1


@pytest.mark.parametrize("real_time", [False, True])
def test_one_sound_played_twice_in_a_frame_is_heard_twice(audio, hear, real_time):
    audio.play("jump.wav", volume=0.1, pan=-1, real_time=real_time)
    audio.play("jump.wav", pan=1, real_time=real_time)
    assert hear(0.6, 1, side=slice(2)).max(axis=0) == pytest.approx([LEVEL / 10, LEVEL], abs=1e-3)
    audio.play("select.wav", real_time=real_time)
    audio.play("select.wav", -1, real_time=real_time)
    assert hear(0.2, 1).max() == pytest.approx(2 * LEVEL, abs=1e-3)
    assert hear(1, 1).max() == pytest.approx(LEVEL, abs=1e-3)


@pytest.mark.parametrize("rate", [24_000, 44_100, 48_000])
def test_sdl_is_asked_to_take_about_11_ms_at_a_time(card, rate):
    AudioDevice(rate)
    assert card.buffer_seconds == pytest.approx(0.011, abs=0.001)


def test_the_device_opens_after_the_first_frame_and_misses_no_sound(card, sounds):
    audio = Audio(RATE)
    audio.set_volumes(0, 1)
    audio.play("jump.wav")
    audio.update(1)
    assert not card.opened
    audio.update(1)
    assert melody(card.play(2400)[:, 0]) == [400]


def test_widened_music_still_adds_up_to_itself(audio, hear):
    audio.set_volumes(1, 1)
    audio.play_music("jump.wav", widen=True)
    left, right = hear(0.6, 1, side=slice(2))[120:].T
    assert (left + right) / 2 == pytest.approx(LADDER[120:], abs=1e-4)
    assert (left - right).std() > 0.5 * LADDER.std()


def test_when_the_device_goes_the_music_returns_on_another_without_stale_effects(audio, hear, card):
    audio.set_volumes(1, 1)
    audio.play("jump.wav")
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
    card.devices, audio = int(had_one), Audio(RATE)
    audio.play_music("music.wav")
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
    with closing(Audio(RATE)) as audio:
        audio.play_music("music.wav")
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


def play_a_little(audio):
    for _ in range(3):
        audio.play("jump.wav")
        audio.update(1)
    audio.close()


@pytest.mark.parametrize("driver", ["no-such-driver", "disk"])
def test_with_no_device_the_game_plays_on(monkeypatch, tmp_path, caplog, capfd, driver):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "missing" / "out.raw"))
    play_a_little(Audio(RATE))
    [warning] = caplog.messages
    assert "no sound device" in warning
    assert capfd.readouterr().err == ""


@windows_lacks("way to read a file that SDL has open for writing")
def test_pitch_pause_resume_and_reverse_reach_a_real_driver(sounds, monkeypatch):
    path = sounds / "out.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path))
    audio = Audio(RATE)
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
        audio.play("jump.wav")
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
    audio_device, ramp, heard = (
        AudioDevice(RATE),
        np.arange(2 * BLOCK_FRAMES, dtype=np.complex64),
        [],
    )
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
    assert audio_device.queued_seconds == (500 + BLOCK_FRAMES - playhead) / RATE
    assert card.play(200)[-1, 0] == playhead + 199


def test_music_plays_on_through_a_restart_and_new_music_starts_at_its_beginning(audio, hear):
    audio.set_volumes(1, 1)
    hear(0.3, 1)
    audio.play_music("jump.wav", loops=0)
    assert melody(hear(0.3, 1)) == [400, 800]
    audio.clear()
    assert melody(hear(0.5, 1)) == [800, 1200, 0]
    audio.play_music("music.wav")
    audio.stop_music()
    assert not hear(0.1, 1).any()


def test_music_is_playing_until_its_last_loop_has_been_heard(audio, hear):
    for _ in range(2):
        audio.play_music("jump.wav", loops=1)
        assert audio.music_playing
        hear(1.1, 1)
        hear(1, 0)
        assert audio.music_playing
        hear(0.2, 1)
        assert not audio.music_playing
    audio.play_music("jump.wav")
    audio.stop_music()
    assert not audio.music_playing


def test_an_effect_repeats_as_in_pygame(audio, hear):
    audio.play("jump.wav", 1)
    assert melody(hear(1.5, 1)) == [400, 800, 1200, 400, 800, 1200, 0]


def test_an_endless_effect_stops_when_told_and_a_rewind_undoes_the_stop(audio, hear):
    audio.play("select.wav", -1)
    assert melody(hear(20, 1)) == [2000]
    audio.stop("select.wav")
    assert melody(hear(0.3, 1)) == [0]
    assert melody(hear(0.6, -1)) == [0, 2000]
    assert melody(hear(1, 1)) == [2000]


def test_the_librarys_rewind_plays_the_sound_backwards(audio, hear):
    now = FakeTime()
    clock = Clock(10_000, now=now)
    rewind = Rewind(clock, [audio])

    def step():
        if clock.steps == 20:
            audio.play("jump.wav")

    def play(frames):
        heard = []
        for _ in range(frames):
            now.advance(0.02)
            clock.tick(step)
            heard.append(hear(0.02, clock.effective_scale))
        return melody(np.concatenate(heard))

    assert play(50) == [0, 400, 800, 1200, 0]
    rewind.active = True
    assert play(60) == [0, 1200, 800, 400, 0]
    rewind.active = False
    assert play(50) == [0, 400, 800, 1200, 0]


def test_a_sounds_own_volume_counts(audio, hear):
    pygame.mixer.init(RATE)
    sound = pygame.mixer.Sound("jump.wav")
    sound.set_volume(0.5)
    audio.play(sound, volume=0.5)
    assert hear(0.1, 1).max() == pytest.approx(LEVEL / 4, abs=1e-3)


def heard_by_default(card, sound, speed):
    """The left and right of 0.4 s, from an `Audio` with no arguments."""
    audio, frames = Audio(), []
    audio.play(sound)
    audio.update(speed)
    for _ in range(20):
        audio.update(speed)
        frames.append(card.play(882))
    return np.concatenate(frames).T


def write_stereo(rate):
    write("stereo.wav", np.stack([tone(440, 0.5, rate), tone(15_000, 0.5, rate)], axis=1), rate)
    return "stereo.wav"


@pytest.mark.parametrize("kind", [44_100, 48_000, 96_000, "ogg", "mp3", "flac"])
@pytest.mark.parametrize("as_sound", [False, True], ids=["path", "Sound"])
def test_any_file_keeps_its_stereo_and_its_treble_and_follows_the_speed(card, kind, as_sound):
    sound = write_stereo(kind) if isinstance(kind, int) else TONES / f"stereo.{kind}"
    if as_sound:
        pygame.mixer.init()
        sound = pygame.mixer.Sound(sound)
    left, right = heard_by_default(card, sound, 1)
    assert (pitch(left, 44_100), pitch(right, 44_100)) == (440, 15_000)
    assert right.std() > 0.85 * LEVEL / 2**0.5
    card.queue = b""
    left, right = heard_by_default(card, sound, 0.5)
    assert (pitch(left, 44_100), pitch(right, 44_100)) == (220, 7_500)


@pytest.mark.parametrize(
    "mixer", [(22_050, 8, 1), (8_000, -8, 2), (44_100, 16, 2), (48_000, 32, 2), (48_000, -16, 6)]
)
def test_a_sound_plays_from_a_mixer_of_any_format(card, mixer):
    pygame.mixer.init(*mixer, allowedchanges=0)
    left, _ = heard_by_default(card, pygame.mixer.Sound("music.wav"), 1)
    assert pitch(left, 44_100) == 440
    assert abs(left.mean()) < 0.02
    assert left.max() == pytest.approx(LEVEL, rel=0.1)


def loudness_with_a_mixer_of(channels, card, path, as_sound):
    """pygame cannot ask for 8 channels, but takes them from a 7.1 device. This opens one."""
    pygame.mixer.quit()
    pygame.mixer.init()
    sdl.mixer_library().Mix_CloseAudio()
    sample_format = sdl.audio_format(16, signed=True)
    sdl.mixer_library().Mix_OpenAudioDevice(44_100, sample_format, channels, 512, None, 0)
    assert pygame.mixer.get_init() == (44_100, -16, channels)
    card.queue = b""
    return heard_by_default(card, pygame.mixer.Sound(path) if as_sound else path, 1).std(axis=1)


@pytest.mark.parametrize("channels", [4, 6, 8])
@pytest.mark.parametrize("path", ["jump.wav", TONES / "stereo.ogg", TONES / "stereo.mp3"])
@pytest.mark.parametrize("as_sound", [False, True], ids=["path", "Sound"])
def test_a_surround_device_makes_no_sound_quieter(card, channels, path, as_sound):
    stereo, surround = (loudness_with_a_mixer_of(n, card, path, as_sound) for n in (2, channels))
    assert surround == pytest.approx(stereo, rel=0.01)


@pytest.mark.parametrize("channels", [6, 8])
def test_a_surround_sound_keeps_its_centre_channel(card, channels):
    write("centre.wav", np.outer(tone(440, 0.5), [0, 0, 1, 0, 0, 0]))
    stereo, surround = (
        loudness_with_a_mixer_of(n, card, "centre.wav", True) for n in (2, channels)
    )
    assert surround == pytest.approx(stereo, rel=0.01)
    assert surround.min() > LEVEL / 10


def test_a_sound_that_ends_partway_through_a_frame_plays(audio, hear):
    pygame.mixer.init(RATE, channels=1, allowedchanges=0)
    audio.play(pygame.mixer.Sound(buffer=(LADDER * 32768).astype(np.int16).tobytes()[:-1]))
    audio.play(pygame.mixer.Sound(buffer=b""))
    assert melody(hear(0.6, 1)) == [400, 800, 1200]


def test_a_wav_file_does_not_open_pygames_mixer(audio):
    audio.load("jump.wav")
    assert not pygame.mixer.get_init()


@pytest.mark.parametrize("method", ["load", "play", "play_music"])
@pytest.mark.parametrize("bad", ["missing", "folder", 0, 20, 44, b"not a sound, only some words"])
def test_a_bad_file_is_named_and_the_other_sounds_play_on(audio, hear, bad, method):
    path = Path("coin.wav")
    if bad == "folder":
        path.mkdir()
    elif bad != "missing":
        path.write_bytes(Path("jump.wav").read_bytes()[:bad] if isinstance(bad, int) else bad)
    audio.set_volumes(1, 1)
    hear(0.1, 1)
    with pytest.raises(OSError, match=r"coin\.wav"):
        getattr(audio, method)(path)
    assert pitch(hear(0.5, 1)) == 440


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("sound", lambda audio: audio.play(None)),
        ("sound", lambda audio: audio.play_music(3)),
        ("loops", lambda audio: audio.play("jump.wav", 0.5)),
        ("loops", lambda audio: audio.play_music("jump.wav", -2)),
        ("volume", lambda audio: audio.play("jump.wav", volume=50)),
        ("pan", lambda audio: audio.play("jump.wav", pan="left")),
        ("pitch", lambda audio: audio.play("jump.wav", pitch=0)),
        ("effects", lambda audio: audio.set_volumes(1, -1)),
        ("speed", lambda audio: audio.update(float("nan"))),
        ("speed", lambda audio: audio.update(None)),
        ("rate", lambda _: Audio(44.1)),
        ("rewind_seconds", lambda _: Audio(rewind_seconds=-1)),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(audio, hear, name, call):
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        call(audio)
    assert not hear(0.1, 1).any()


def test_music_that_could_not_be_decoded_without_a_device_starts_when_one_comes(card, monkeypatch):
    card.devices, audio = 0, Audio(RATE)
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    audio.play_music(TONES / "stereo.flac")
    for _ in range(5):
        audio.update(1)
    card.devices = 1
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    for _ in range(40):
        audio.update(1)
    assert pitch(card.play(2400)[:, 0]) == 440


@windows_lacks("way to read a file that SDL has open for writing")
@pytest.mark.parametrize(
    "order", ["mixer audio", "audio mixer", "mixer audio shut mixer", "audio quit mixer"]
)
def test_it_plays_beside_pygames_mixer_whichever_opens_first(order, monkeypatch):
    """Each stream that SDL's disk driver opens gets a file of its own."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    audio = Audio(RATE)
    audio.play_music("music.wav")
    for action in order.split():
        monkeypatch.setenv("SDL_DISKAUDIOFILE", f"{action}.raw")
        {
            "mixer": lambda: pygame.mixer.init(RATE, 32),
            "audio": lambda: (audio.update(0), audio.update(0)),
            "shut": pygame.mixer.quit,
            "quit": pygame.quit,
        }[action]()
    monkeypatch.setenv("SDL_DISKAUDIOFILE", "audio.raw")
    channel = pygame.mixer.Sound("select.wav").play(-1)

    def heard(name):
        left = np.fromfile(name, np.float32)[::2]
        return len(left) >= 2400 and pitch(left[-2400:])

    deadline = time.monotonic() + 20
    while (heard("audio.raw"), heard("mixer.raw")) != (220, 2000):
        assert time.monotonic() < deadline
        audio.update(0.5)
        time.sleep(0.005)
    audio.close()
    assert channel.get_busy()
    assert pygame.mixer.Sound("jump.wav").play()


@pytest.mark.parametrize("has_device", [True, False])
def test_pygames_mixer_still_opens_after_audio_on_sdl2_compat(monkeypatch, has_device):
    """There `SDL_AudioInit` starts the whole subsystem, which pygame takes for an open mixer."""
    library = sdl.library()
    monkeypatch.setattr(pygame, "get_sdl_version", lambda: (2, 32, 56))
    monkeypatch.setattr(library, "SDL_AudioInit", lambda _: library.SDL_InitSubSystem(0x10))
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", "first.raw" if has_device else "missing/out.raw")
    with closing(Audio(RATE)) as audio:
        for _ in range(3):
            audio.update(1)
        monkeypatch.setenv("SDL_DISKAUDIOFILE", "second.raw")
        pygame.mixer.init()
        assert pygame.mixer.Sound("jump.wav").play()
        audio.play(TONES / "stereo.ogg")


@pytest.mark.parametrize(
    ("rate", "device_rate"), [(24_000, 44_100), (44_100, 48_000), (48_000, 44_100)]
)
@pytest.mark.parametrize("fps", [3, 60])
def test_sdl2_compat_gets_sound_at_the_devices_own_rate(card, monkeypatch, rate, device_rate, fps):
    """Its own resampler would click. At 3 fps the queue runs dry in every frame."""
    monkeypatch.setattr(pygame, "get_sdl_version", lambda: (2, 32, 56))
    card.SDL_GetDefaultAudioInfo = lambda name, spec, _: setattr(spec._obj, "freq", device_rate)
    audio, frames = Audio(rate), []
    audio.play_music("music.wav")
    audio.update(1)
    for _ in range(fps):
        audio.update(1)
        frames.append(card.play(device_rate // fps)[:, 0])
    heard = np.concatenate(frames)
    assert card.rate == device_rate
    assert pitch(heard, device_rate) == pytest.approx(440, abs=2)
    assert np.abs(np.diff(heard, 2)).max() < LEVEL / 50  # A click would bend it by about LEVEL.


def test_all_this_works_on_plain_pygame(plain_pygame):
    options = ["-q", "-p", "no:cacheprovider", "-k", "not test_all_this"]
    subprocess.run(
        [sys.executable, "-m", "pytest", *options, Path(__file__).parent],
        env=os.environ | {"PYTHONPATH": str(plain_pygame)},
        check=True,
        timeout=300,
    )
