"""Plays a song of songs.py on the instruments, and mixes it into a seamless stereo loop."""

import numpy as np
from synth.instruments import RATE, band, hz, knock, noise, pad, pluck, shaped, sweep

# Each drum's samples, its pan, and its levels for "x" and "X" in a pattern.
DRUMS = {
    "tick": (knock(hz("E6")), -0.4, (0.07, 0.13)),
    "tock": (knock(hz("A5")), 0.4, (0.07, 0.13)),
    "shaker": (shaped(noise(0.07, 3800, 6500, 7), attack=0.008, decay=0.018), 0.3, (0.05, 0.09)),
    "brush": (shaped(noise(0.22, 900, 3600, 6), attack=0.004, decay=0.05), -0.1, (0.1, 0.2)),
    "kick": (shaped(sweep(130, 48, 0.26, bend=9), decay=0.08, release=0.08), 0, (0.2, 0.34)),
}


def put(track, seconds, samples, level, pan=0.0):
    """Add a note. Whatever runs past the end wraps to the start, so the loop has no seam."""
    note = np.outer((np.sqrt(1 - pan), np.sqrt(1 + pan)), samples * level)
    start = round(seconds * RATE) % track.shape[1]
    fitting, wrapped = np.hsplit(note, [track.shape[1] - start])
    track[:, start : start + fitting.shape[1]] += fitting
    track[:, : wrapped.shape[1]] += wrapped


def spans(marks):
    """(first eighth, length in eighths, mark) for each note: "-" holds one, and "." is a rest."""
    starts = [n for n, mark in enumerate(marks) if mark != "-"]
    pairs = zip(starts, [*starts[1:], len(marks)], strict=True)
    return [(start, end - start, marks[start]) for start, end in pairs if marks[start] != "."]


def echoed(track, seconds):
    """Echoes from side to side, each darker than the last."""
    total = track
    echo = track
    for _ in range(4):
        delayed = np.roll(echo[::-1], round(seconds * RATE), axis=1)
        echo = 0.36 * np.array([band(side, 200, 2600) for side in delayed])
        total = total + echo
    return total


def reverberation(track):
    sides = []
    for seed, side in enumerate(track):
        room = shaped(noise(2.6, 250, 2800, seed), attack=0.04, decay=0.5, release=0.5)
        room /= np.sqrt(np.sum(room**2))
        sides.append(np.fft.irfft(np.fft.rfft(side) * np.fft.rfft(room, len(side)), len(side)))
    return np.array(sides)


def arrange(song):
    """One (left, right) row per frame."""
    bars = [(style, *bar) for style, *section in song.sections for bar in section]
    eighth = 30 / song.beats_per_minute
    bar_seconds = eighth * len(bars[0][0].bass)
    rhythm, chords, voices = np.zeros((3, 2, round(len(bars) * bar_seconds * RATE)))
    for number, (style, root, chord, tune) in enumerate(bars):
        start = number * bar_seconds
        notes = chord.split()

        for name, pattern in style.drums.items():
            samples, pan, levels = DRUMS[name]
            for at, _, mark in spans(pattern):
                put(rhythm, start + at * eighth, samples, levels[mark == "X"], pan)

        for at, length, mark in spans(style.bass):
            note = root[:-1] + str(int(root[-1]) + (mark == "8"))
            put(rhythm, start + at * eighth, pluck(note, length * eighth, 1.3), style.bass_level)

        for n, note in enumerate(notes):
            for side in (-1, 1):
                voice = pad(note, bar_seconds + 0.7, side * (4 + n) * (-1) ** n)
                put(chords, start - 0.25, voice, style.pad_level, 0.8 * side)

        patterns = style.arpeggio.split()
        for at, _, mark in spans(patterns[number % len(patterns)]):
            voice = style.strings(notes[int(mark)])
            level = 1 if at % 3 == 0 else 0.65
            put(voices, start + at * eighth, voice, level, 0.5 * (-1) ** at)

        for at, length, note in spans(tune.split()):
            put(voices, start + at * eighth, style.lead(note, length * eighth), 0.2, 0.15)

    voices = echoed(voices, song.echo_eighths * eighth)
    mix = rhythm + chords + voices + song.reverb * reverberation(chords + voices + 0.3 * rhythm)
    return np.array([band(side, 30, 8000) for side in mix]).T
