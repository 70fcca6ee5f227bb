"""Synthesise assets/sounds/: `python scripts/make_sounds.py [FOLDER]`.

Every timbre is a few sine waves or filtered noise from a fixed seed. Little lies above 6 kHz, so
the sounds stay soft and survive being played at a third of their speed or at double.
"""

import sys
import wave
from pathlib import Path

import numpy as np

RATE = 24_000
FOLDER = Path(__file__).parent.parent / "assets" / "sounds"

# Instruments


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


def pluck(note, seconds, decay):
    """A string, whose upper partials die first."""
    t = times(seconds)
    partials = [
        np.sin(2 * np.pi * n * hz(note) * t) * np.exp(-t * n / decay) / n**1.5 for n in range(1, 7)
    ]
    return shaped(sum(partials), attack=0.006, release=0.06)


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


def effects():
    """Each effect's samples and peak level. The pitched ones are in the music's key."""
    thud = shaped(sweep(210, 55, 0.16, (1, 0.35, 0.1), bend=5), decay=0.05)
    crack = shaped(noise(0.09, 700, 3800, 1), attack=0.001, decay=0.022)
    rush = layered(
        (0, shaped(noise(0.14, 1400, 4200, 2), attack=0.008, decay=0.05)),
        (0, shaped(noise(0.24, 350, 1400, 3), attack=0.04, decay=0.09, release=0.08)),
        (0, 0.4 * shaped(sweep(560, 150, 0.18), decay=0.07)),
    )
    fall = shaped(sweep(440, 70, 0.45, (1, 0.4, 0.25, 0.1)), decay=0.18, release=0.1)
    rubble = shaped(noise(0.4, 200, 1800, 4), decay=0.1)
    shards = chime("E6 A5 C6 E5 A4", 0.028, 0.25, 1.2)
    sink = shaped(sweep(880, 330, 0.22, (1, 0.2)), attack=0.01, decay=0.1, release=0.08)
    air = shaped(noise(0.22, 1500, 4500, 5), attack=0.03, decay=0.08)
    dull = [pluck(note, 0.14, 0.1) for note in ("E3", "C3")]
    fanfare = layered(
        (0, chime("C5 E5 G5 B5", 0.085, 0.5)), (0.36, 0.7 * chime("C4 G4 E5 C6", 0.012, 1.4))
    )
    return {
        "jump": (shaped(sweep(260, 680, 0.15, (1, 0.2, 0.1), bend=2), decay=0.07), 0.36),
        "land": (layered((0, thud), (0, 0.7 * shaped(noise(0.07, 250, 1200), decay=0.02))), 0.34),
        "dash": (rush, 0.5),
        "kill": (layered((0, thud), (0, 0.6 * crack), (0.02, 0.35 * shards)), 0.6),
        "coin": (layered((0, bell("E5", 0.16, 0.7)), (0.06, bell("A5", 0.45, 0.7))), 0.36),
        "death": (layered((0, fall), (0, rubble), (0, 0.6 * crack)), 0.6),
        "spawn": (chime("A3 E4 A4 E5", 0.04, 0.3, 0.5), 0.34),
        "checkpoint": (chime("G4 C5 E5 G5", 0.075, 0.7), 0.42),
        "shot": (shaped(sweep(1000, 240, 0.13, (1, 0, 0.15), bend=4), decay=0.045), 0.28),
        "win": (fanfare, 0.59),
        "focus": (layered((0, sink), (0, 0.5 * air)), 0.34),
        "empty": (layered((0, dull[0]), (0.1, dull[1])), 0.42),
        "move": (bell("E5", 0.07, 0.4), 0.2),
        "select": (chime("E5 A5", 0.055, 0.22, 0.5), 0.28),
        "back": (chime("E5 A4", 0.055, 0.2, 0.4), 0.25),
        "pause": (chime("A5 E5 B4", 0.045, 0.6, 0.6), 0.28),
        "tick": (knock(hz("A5")), 0.36),
        "hit": (layered((0, thud), (0, 1.2 * crack)), 0.6),
    }


# The music: sixteen bars in A minor. The first eight are hushed, with the tune on a bell. In the
# second eight the drums fill out and a flute climbs to the dominant, which leads back to the top.

BEAT = 60 / 96
BAR = 4 * BEAT
# A bar: the bass note, the chord, and the tune in eighths ("-" holds a note, "." is a rest).
SCORE = (
    ("A2", "G3 B3 C4 E4", ".  .  E5 -  B4 C5 -  E5"),
    ("F2", "A3 C4 E4 G4", "A4 -  -  -  .  .  G4 A4"),
    ("C2", "G3 C4 D4 E4", "C5 -  E5 -  G5 -  -  E5"),
    ("G2", "G3 B3 D4 E4", "D5 -  -  -  -  -  .  ."),
    ("A2", "G3 B3 C4 E4", ".  .  E5 -  B4 C5 -  E5"),
    ("F2", "A3 C4 E4 G4", "A5 -  -  G5 E5 -  C5 -"),
    ("D2", "A3 C4 D4 F4", "D5 -  -  E5 F5 -  A4 -"),
    ("E2", "G3 B3 D4 E4", "B4 -  -  -  -  -  .  ."),
    ("F2", "A3 C4 E4 F4", "A4 -  C5 -  E5 -  -  -"),
    ("G2", "G3 B3 D4 G4", "D5 -  -  B4 D5 -  G5 -"),
    ("E2", "G3 B3 D4 G4", "E5 -  -  -  -  D5 B4 D5"),
    ("A2", "A3 C4 E4 G4", "C5 -  -  -  .  A4 C5 E5"),
    ("D2", "A3 C4 F4 A4", "A5 -  -  G5 F5 -  E5 -"),
    ("F2", "A3 C4 E4 A4", "F5 -  -  E5 C5 -  A4 -"),
    ("E2", "A3 B3 D4 E4", "B4 -  -  -  D5 -  E5 -"),
    ("E2", "G#3 B3 D4 E4", "B4 -  -  -  G#4 - .  ."),
)
FRAMES = round(len(SCORE) * BAR * RATE)


def put(track, seconds, samples, level, pan=0.0):
    """Add a note. Whatever runs past the end wraps to the start, so the loop has no seam."""
    frames = (round(seconds * RATE) + np.arange(len(samples))) % FRAMES
    track[:, frames] += np.outer((np.sqrt(1 - pan), np.sqrt(1 + pan)), samples * level)


def tune(line):
    """(first eighth, length in eighths, note) for one bar."""
    marks = line.split()
    starts = [n for n, mark in enumerate(marks) if mark != "-"]
    spans = zip(starts, [*starts[1:], len(marks)], strict=True)
    return [(start, end - start, marks[start]) for start, end in spans if marks[start] != "."]


def echoed(track):
    """Dotted-eighth echoes from side to side, each darker than the last."""
    total = echo = track
    for _ in range(4):
        delayed = np.roll(echo[::-1], round(0.75 * BEAT * RATE), axis=1)
        echo = 0.36 * np.array([band(side, 200, 2600) for side in delayed])
        total = total + echo
    return total


def reverberation(track):
    sides = []
    for seed, side in enumerate(track):
        room = shaped(noise(2.6, 250, 2800, seed), attack=0.04, decay=0.5, release=0.5)
        room /= np.sqrt(np.sum(room**2))
        sides.append(np.fft.irfft(np.fft.rfft(side) * np.fft.rfft(room, FRAMES), FRAMES))
    return np.array(sides)


def music():
    rhythm, chords, voices = np.zeros((3, 2, FRAMES))
    kick = shaped(sweep(130, 48, 0.26, bend=9), decay=0.08, release=0.08)
    brush = shaped(noise(0.22, 900, 3600, 6), attack=0.004, decay=0.05)
    shaker = shaped(noise(0.07, 3800, 6500, 7), attack=0.008, decay=0.018)
    for bar, (root, chord, line) in enumerate(SCORE):
        start, notes = bar * BAR, chord.split()
        full = 8 <= bar < 15  # the last bar thins out before the loop restarts

        for beat in range(4):
            tick = knock(hz("E6" if beat % 2 == 0 else "A5"))
            put(rhythm, start + beat * BEAT, tick, 0.13, 0.4 if beat % 2 else -0.4)
            if 4 <= bar < 15:
                put(rhythm, start + (beat + 0.5) * BEAT, shaker, 0.09 if full else 0.05, 0.3)
            if full and beat % 2:
                put(rhythm, start + beat * BEAT, brush, 0.2, -0.1)
        for beat in (0, 1.5, 2) if full else (0, 2) if 4 <= bar < 15 else (0,):
            put(rhythm, start + beat * BEAT, kick, 0.34 if beat % 1 == 0 else 0.2)
        steps = ((0, 1.5), (1.5, 1), (2.5, 1), (3.5, 0.5)) if full else ((0, 2.5), (2.5, 1.5))
        for beat, beats in steps:
            put(rhythm, start + beat * BEAT, pluck(root, beats * BEAT, 1.3), 0.22)

        for n, note in enumerate(notes):
            for side in (-1, 1):
                voice = pad(note, BAR + 0.7, side * (4 + n) * (-1) ** n)
                put(chords, start - 0.25, voice, 0.04, 0.8 * side)

        order = (0, 2, 3, 1, 2, 3, 1, 2) if bar % 2 == 0 else (0, 3, 2, 1, 3, 2, 3, 1)
        for eighth, n in enumerate(order):
            level = (0.11 if full else 0.08) * (1 if eighth % 3 == 0 else 0.65)
            string = pluck(notes[n], 0.5, 0.35 if full else 0.22)
            put(voices, start + eighth * BEAT / 2, string, level, 0.5 * (-1) ** eighth)

        for eighth, eighths, note in tune(line):
            seconds = eighths * BEAT / 2
            voice = 0.72 * flute(note, seconds) if bar >= 8 else bell(note, seconds + 1.0)
            put(voices, start + eighth * BEAT / 2, voice, 0.2, 0.15)

    voices = echoed(voices)
    mix = rhythm + chords + voices + 0.35 * reverberation(chords + voices + 0.3 * rhythm)
    return np.array([band(side, 30, 8000) for side in mix]).T


def write(path, samples, peak):
    data = np.round(samples * (32767 * peak / np.abs(samples).max())).astype(np.int16)
    with wave.open(str(path), "wb") as file:
        file.setparams((data.ndim, 2, RATE, 0, "NONE", ""))
        file.writeframes(data.tobytes())


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, (samples, peak) in effects().items():
        # Remove the DC offset through a window, so that both ends stay at zero.
        window = np.hanning(len(samples))
        write(folder / f"{name}.wav", samples - window * samples.sum() / window.sum(), peak)
    write(folder / "music.wav", music(), 0.42)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
