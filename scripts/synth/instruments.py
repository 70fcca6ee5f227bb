"""The instruments: each is a few sine waves, or filtered noise from a fixed seed.

Little lies above 6 kHz, so the sounds stay soft, and survive being played at double speed.
"""

from functools import cache

import numpy as np

RATE = 24_000


def hz(note):
    """The frequency of a note such as "A4" or "G#5"."""
    semitone = "C D EF G A B".index(note[0]) + note.count("#") + 12 * int(note[-1])
    return 440 * 2 ** ((semitone - 57) / 12)


def times(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def shaped(samples, attack=0.003, decay=np.inf, release=0.02):
    """Rise from silence, die away with time constant `decay`, and end in silence."""
    t = np.arange(len(samples)) / RATE
    edges = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return samples * np.sin(edges * np.pi / 2) ** 2 * np.exp(-t / decay)


def band(samples, low, high):
    """A band-pass filter. It is circular (done by FFT), so a loop stays seamless."""
    f = np.fft.rfftfreq(len(samples), 1 / RATE)
    gain = f**4 / (f**4 + low**4) / (1 + (f / high) ** 4)
    return np.fft.irfft(np.fft.rfft(samples) * gain, len(samples))


def noise(seconds, low, high, seed=0):
    hiss = band(np.random.RandomState(seed).standard_normal(round(seconds * RATE)), low, high)
    return hiss / hiss.std() / 3


def sweep(start, end, seconds, partials=(1,), bend=3):
    """A tone that slides between two frequencies, most quickly at first."""
    t = times(seconds)
    phase = 2 * np.pi * np.cumsum(end + (start - end) * np.exp(-bend * t / seconds)) / RATE
    return sum(level * np.sin(n * phase) for n, level in enumerate(partials, 1))


def bell(note, seconds, brightness=1.0):
    """An electric piano, by FM synthesis with a modulation that decays."""
    t = times(seconds)
    phase = 2 * np.pi * hz(note) * t
    tone = np.sin(phase + brightness * np.exp(-t / 0.12) * np.sin(2 * phase))
    return shaped(tone, decay=seconds / 4, release=seconds / 4)


@cache
def pluck(note, seconds, decay):
    """A string, whose upper partials die first."""
    t = times(seconds)
    partials = [
        np.sin(2 * np.pi * n * hz(note) * t) * np.exp(-t * n / decay) / n**1.5 for n in range(1, 7)
    ]
    return shaped(sum(partials), attack=0.006, release=0.06)


@cache
def pad(note, seconds, cents):
    t = times(seconds)
    phase = 2 * np.pi * hz(note) * 2 ** (cents / 1200) * t
    opening = 0.45 + 0.2 * np.sin(np.pi * t / seconds)
    tone = sum(np.sin(n * phase + n * n) * opening ** (n - 1) / n for n in range(1, 6))
    return shaped(tone, attack=0.6, release=0.9)


def flute(note, seconds):
    t = times(seconds + 0.15)
    vibrato = 0.004 * np.sin(2 * np.pi * 5 * t) * np.clip((t - 0.2) / 0.4, 0, 1)
    phase = 2 * np.pi * hz(note) * np.cumsum(1 + vibrato) / RATE
    tone = np.sin(phase) + 0.25 * np.sin(2 * phase) + 0.1 * np.sin(3 * phase)
    return shaped(tone, attack=0.035, decay=2.5, release=0.2)


def reed(note, seconds):
    """A brassy lead, whose upper partials swell and then fade."""
    t = times(seconds + 0.05)
    phase = 2 * np.pi * hz(note) * t
    opening = 0.5 + 0.3 * np.exp(-t / 0.15)
    tone = sum(np.sin(n * phase) * opening ** (n - 1) / n for n in range(1, 7))
    return shaped(tone, attack=0.015, decay=1.2, release=0.08)


def struck(note, seconds, partials):
    """Struck metal or wood. `partials` maps frequency ratios to levels; higher ones die sooner."""
    t = times(seconds)
    tone = sum(
        level * np.sin(2 * np.pi * ratio * hz(note) * t) * np.exp(-4 * t * ratio**0.5 / seconds)
        for ratio, level in partials.items()
    )
    return shaped(tone, attack=0.002, release=seconds / 4)


def tower_bell(note, seconds):
    """It has a real bell's hum an octave down, but not its minor third, which would clash."""
    return struck(note, seconds, {0.5: 0.3, 1: 0.7, 2: 0.5, 3.01: 0.3, 4.02: 0.2, 5.4: 0.06})


def knock(frequency):
    """A clock's tick: two short partials, like a wood block, and a little noise."""
    phase = 2 * np.pi * frequency * times(0.07)
    wood = np.sin(phase) + 0.35 * np.sin(2.3 * phase) + 0.5 * noise(0.07, 1500, 4500)
    return shaped(wood, attack=0.001, decay=0.011)


def layered(*parts):
    """Mix (start in seconds, samples) pairs."""
    mix = np.zeros(max(round(start * RATE) + len(samples) for start, samples in parts))
    for start, samples in parts:
        mix[round(start * RATE) :][: len(samples)] += samples
    return mix


def chime(notes, gap, seconds, brightness=0.8):
    notes = enumerate(notes.split())
    return layered(*((n * gap, bell(note, seconds, brightness)) for n, note in notes))
