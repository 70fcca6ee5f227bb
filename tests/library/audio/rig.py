"""Sounds to play, a sound card that plays when it is told to, and ways to say what was heard."""

import wave
from itertools import groupby
from pathlib import Path

import numpy as np
import pygame
import pytest

from dashclock import Audio, sdl

RATE = 24_000
BLOCK_FRAMES = 3_600
LEVEL = 0.25
TONES = Path(__file__).with_name("tones")  # half a second at 44.1 kHz: 440 Hz left, 15 kHz right


def tone(hz, seconds, rate=RATE):
    return LEVEL * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


LADDER = np.concatenate([tone(hz, 0.2) for hz in (400, 800, 1200)])


def write(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples[0].size, 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(samples * 32768).astype(np.int16).tobytes())


@pytest.fixture(autouse=True)
def sounds(tmp_path, monkeypatch):
    """Music at 440 Hz that loops each second, a jump of three rising tones, and a menu beep."""
    monkeypatch.chdir(tmp_path)
    write("jump.wav", LADDER)
    write("select.wav", tone(2000, 0.2))
    write("music.wav", np.stack([tone(440, 1)] * 2, axis=1))
    pygame.mixer.quit()
    yield tmp_path
    pygame.quit()


class Card:
    """Stands in for SDL's queue. The real SDL still decodes."""

    def __init__(self):
        self.sdl = sdl.library()
        self.queue = b""
        self.opened = False
        self.devices, self.tries = 1, 0

    def SDL_OpenAudioDevice(self, name, capture, spec, *_):
        self.rate = spec._obj.freq
        self.buffer_seconds = spec._obj.samples / self.rate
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
        decodes = any(word in name for word in ("WAV", "RW", "CVT", "Convert"))
        return getattr(self.sdl, name) if decodes else lambda *_: 0

    def play(self, frames):
        data, self.queue = self.queue[: frames * 8], self.queue[frames * 8 :]
        return np.frombuffer(data.ljust(frames * 8, b"\0"), np.float32).reshape(-1, 2)


@pytest.fixture
def card(monkeypatch):
    card = Card()
    monkeypatch.setattr(sdl, "library", lambda: card)
    return card


@pytest.fixture
def audio(card):
    audio = Audio(RATE)
    audio.play_music("music.wav")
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


def pitch(samples, rate=RATE):
    """The strongest frequency, or 0 for silence."""
    if np.abs(samples).max() < 1e-4:
        return 0
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples))


def melody(samples):
    """The pitches heard, in order and to 200 Hz, without those that only flicker at a change."""
    windows = samples[: len(samples) // 120 * 120].reshape(-1, 120)
    held = [hz for hz, run in groupby(map(pitch, windows)) if len(list(run)) > 3]
    return [hz for hz, _ in groupby(held)]
