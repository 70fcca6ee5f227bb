"""Synthesise assets/sounds/: `python scripts/make_sounds.py [FOLDER]`.

The effects' recipes are here. The instruments and the songs are in synth/.

The files are 24 kHz, 16-bit WAV, and mono except for the default music. A test checks that the
ones in assets/ match this script.
"""

import sys
import wave
from pathlib import Path

import numpy as np
from synth import songs
from synth.arranger import arrange
from synth.instruments import (
    RATE,
    bell,
    chime,
    hz,
    knock,
    layered,
    noise,
    pluck,
    shaped,
    sweep,
    tower_bell,
)

FOLDER = Path(__file__).parent.parent / "assets" / "sounds"
MUSIC_RMS = 0.068  # about that of the default song, so that no level is louder than another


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
    ratchet = [(0.035 * n, knock(hz("A4") * 2 ** (n / 8)) * (1 - n / 12)) for n in range(8)]
    slide = shaped(noise(0.34, 300, 1300, 8), attack=0.05, release=0.15)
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
        "switch": (layered(*ratchet, (0, 0.3 * slide), (0, 0.7 * chime("C5 G5", 0.05, 0.3))), 0.45),
        "shut": (layered((0, thud), (0, knock(hz("E4"))), (0.05, 0.5 * knock(hz("A4")))), 0.42),
        "toll": (layered((0, tower_bell("A4", 1.6)), (0, 0.4 * crack)), 0.6),
        "move": (bell("E5", 0.07, 0.4), 0.2),
        "select": (chime("E5 A5", 0.055, 0.22, 0.5), 0.28),
        "back": (chime("E5 A4", 0.055, 0.2, 0.4), 0.25),
        "pause": (chime("A5 E5 B4", 0.045, 0.6, 0.6), 0.28),
        "tick": (knock(hz("A5")), 0.36),
        "hit": (layered((0, thud), (0, 1.2 * crack)), 0.6),
    }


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
    write(folder / "music.wav", arrange(songs.DEFAULT), 0.42)
    for theme, song in songs.THEMES.items():
        mono = arrange(song).mean(axis=1)  # half the size; the mixer widens it again
        write(folder / f"music_{theme}.wav", mono, MUSIC_RMS * np.abs(mono).max() / mono.std())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
