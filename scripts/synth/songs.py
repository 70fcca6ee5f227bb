"""The music: a default song, and one for each level theme.

All keep to the white notes, but for a leading note, so the pitched effects fit every one.
A bar is its bass note, its chord, and its tune in eighths ("-" holds a note, "." is a rest).

The themes' tunes are written high. At 0.3x, all that is below 667 Hz falls below 200 Hz, which a
small speaker hardly plays. tests/desktop/test_sounds.py measures that through the mixer.
"""

from collections.abc import Callable
from typing import NamedTuple

from synth.instruments import bell, flute, pluck, reed, struck, tower_bell


class Style(NamedTuple):
    """How bars are played. A pattern has one character per eighth, so six make a waltz."""

    lead: Callable  # (note, seconds) -> samples, for the tune
    strings: Callable  # note -> samples, for the arpeggio
    arpeggio: str  # which note of the chord, from 0. Bars take the patterns in turn.
    bass: str  # "1" is the bass note, and "8" its octave
    drums: dict[str, str]  # "x" is soft, and "X" loud
    bass_level: float = 0.22
    pad_level: float = 0.04


class Song(NamedTuple):
    beats_per_minute: float
    sections: list[tuple]  # each is a style, and then its bars
    echo_eighths: float = 1.5
    reverb: float = 0.35


def piano(note, seconds):
    return bell(note, seconds + 1.0)


def soft_flute(note, seconds):
    return 0.72 * flute(note, seconds)


def marimba(note, seconds):
    return 1.3 * struck(note, 0.6, {1: 1, 4: 0.4})


def music_box(note, seconds):
    return struck(note, seconds + 1.4, {1: 1, 2: 0.2, 3: 0.12})


def guitar(level, decay, octaves_up=0):
    return lambda note: level * pluck(note[:-1] + str(int(note[-1]) + octaves_up), 0.5, decay)


# The default, in A minor. Eight hushed bars have the tune on an electric piano. Then the drums
# fill out, and a flute climbs to the dominant, which leads back to the top.
CLOCK = {"tick": "X...X...", "tock": "..X...X."}
HUSHED = Style(piano, guitar(0.08, 0.22), "02312312 03213231", "1----1--", CLOCK | {"kick": "X"})
STIRRING = HUSHED._replace(drums=CLOCK | {"shaker": ".x.x.x.x", "kick": "X...X..."})
FULL_DRUMS = CLOCK | {"shaker": ".X.X.X.X", "brush": "..X...X.", "kick": "X..xX..."}
FULL = Style(soft_flute, guitar(0.11, 0.35), HUSHED.arpeggio, "1--1-1-1", FULL_DRUMS)
DEFAULT = Song(96, [
    (HUSHED,
        ("A2", "G3 B3 C4 E4", ".  .  E5 -  B4 C5 -  E5"),
        ("F2", "A3 C4 E4 G4", "A4 -  -  -  .  .  G4 A4"),
        ("C2", "G3 C4 D4 E4", "C5 -  E5 -  G5 -  -  E5"),
        ("G2", "G3 B3 D4 E4", "D5 -  -  -  -  -  .  .")),
    (STIRRING,
        ("A2", "G3 B3 C4 E4", ".  .  E5 -  B4 C5 -  E5"),
        ("F2", "A3 C4 E4 G4", "A5 -  -  G5 E5 -  C5 -"),
        ("D2", "A3 C4 D4 F4", "D5 -  -  E5 F5 -  A4 -"),
        ("E2", "G3 B3 D4 E4", "B4 -  -  -  -  -  .  .")),
    (FULL,
        ("F2", "A3 C4 E4 F4", "A4 -  C5 -  E5 -  -  -"),
        ("G2", "G3 B3 D4 G4", "D5 -  -  B4 D5 -  G5 -"),
        ("E2", "G3 B3 D4 G4", "E5 -  -  -  -  D5 B4 D5"),
        ("A2", "A3 C4 E4 G4", "C5 -  -  -  .  A4 C5 E5"),
        ("D2", "A3 C4 F4 A4", "A5 -  -  G5 F5 -  E5 -"),
        ("F2", "A3 C4 E4 A4", "F5 -  -  E5 C5 -  A4 -"),
        ("E2", "A3 B3 D4 E4", "B4 -  -  -  D5 -  E5 -")),
    (HUSHED._replace(lead=soft_flute),
        ("E2", "G#3 B3 D4 E4", "B4 -  -  -  G#4 - .  .")),
])  # fmt: skip

# An easy walk in C major, for flute and guitar.
WALK_DRUMS = {"shaker": ".x.x.x.x", "tock": "..x...x.", "kick": "x...x..."}
WALK = Style(soft_flute, guitar(0.09, 0.5, 1), "0123.213 0213.321", "1--1--8-", WALK_DRUMS, 0.16)
DUSK = Song(90, [
    (WALK,
        ("C2", "G3 C4 D4 E4", "E5 -  G5 -  -  A5 G5 E5"),
        ("F2", "A3 C4 E4 G4", "A5 -  -  -  C6 -  A5 -"),
        ("A2", "G3 A3 C4 E4", "G5 -  E5 -  -  D5 C5 D5"),
        ("G2", "G3 B3 D4 E4", "D5 -  -  -  -  -  .  ."),
        ("E2", "G3 B3 D4 E4", "E5 -  G5 -  -  A5 B5 -"),
        ("F2", "A3 C4 E4 F4", "C6 -  -  -  A5 -  G5 A5"),
        ("D2", "A3 C4 D4 F4", "F5 -  -  E5 D5 -  A5 -"),
        ("G2", "G3 B3 D4 G4", "G5 -  -  -  -  -  .  .")),
])  # fmt: skip

# A driving riff in D Dorian.
DRIVE_DRUMS = {"shaker": "xXxXxXxX", "brush": "..X...X.", "kick": "X..xX..."}
DRIVE = Style(reed, guitar(0.1, 0.2, 1), "0.20.3.2", "11811818", DRIVE_DRUMS, 0.2, 0.03)
EMBER = Song(144, [
    (DRIVE,
        ("D2", "A3 C4 D4 F4", "D5 -  .  F5 .  G5 A5 -"),
        ("D2", "A3 C4 D4 F4", "C6 -  A5 .  A5 G5 F5 ."),
        ("G2", "G3 B3 D4 G4", "G5 -  .  B5 .  A5 G5 -"),
        ("G2", "G3 B3 D4 F4", "D5 -  -  -  .  .  .  C5"),
        ("D2", "A3 C4 D4 F4", "D5 -  .  F5 .  G5 A5 -"),
        ("F2", "A3 C4 F4 A4", "C6 -  A5 .  C6 D6 C6 ."),
        ("G2", "G3 B3 D4 G4", "B5 -  .  G5 .  A5 B5 -"),
        ("A2", "G3 A3 C4 E4", "A5 -  -  -  -  -  .  .")),
    (DRIVE._replace(arpeggio="01230123", bass="1--1--1-"),
        ("F2", "A3 C4 F4 A4", "A5 -  -  C6 -  -  F5 -"),
        ("C2", "G3 C4 E4 G4", "G5 -  -  C6 -  -  E5 -"),
        ("G2", "G3 B3 D4 G4", "G5 -  -  B5 -  -  D6 -"),
        ("A2", "G3 A3 C4 E4", "C6 -  A5 -  G5 -  E5 .")),
], echo_eighths=3, reverb=0.2)  # fmt: skip

# A waltz in F Lydian.
WALTZ_DRUMS = {"shaker": "..X.X.", "brush": "..x...", "kick": "x....."}
WALTZ = Style(piano, guitar(0.08, 0.4, 1), "012321 013231", "1---8-", WALTZ_DRUMS, 0.16)
TWILIGHT = Song(112.5, [
    (WALTZ,
        ("F2", "A3 C4 E4 G4", "A5 -  -  C6 E6 -"),
        ("F2", "G3 B3 D4 G4", "D6 -  -  -  B5 -"),
        ("F2", "A3 C4 E4 G4", "C6 -  -  A5 E5 -"),
        ("E2", "G3 B3 D4 E4", "G5 -  -  -  .  ."),
        ("D2", "A3 C4 D4 F4", "F5 -  -  A5 C6 -"),
        ("G2", "G3 B3 D4 G4", "B5 -  -  -  G5 -"),
        ("A2", "G3 A3 C4 E4", "A5 -  -  -  -  -"),
        ("A2", "G3 A3 C4 E4", ".  .  E5 -  G5 -")),
    (WALTZ._replace(lead=soft_flute),
        ("D2", "A3 C4 D4 F4", "A5 -  -  -  D6 -"),
        ("E2", "G3 B3 D4 E4", "B5 -  -  A5 G5 -"),
        ("C2", "G3 C4 D4 E4", "E5 -  G5 -  C6 -"),
        ("G2", "G3 B3 D4 G4", "B5 -  -  -  .  .")),
], echo_eighths=2, reverb=0.45)  # fmt: skip

# A dry, busy mechanism round the circle of fifths, in A minor.
COGS_DRUMS = {"tick": "X.xxX.x.", "tock": ".xX..xXx", "kick": "x...x..."}
COGS = Style(marimba, guitar(0.1, 0.1, 1), ".1.2.1.3", "1.8.1.8.", COGS_DRUMS, 0.22, 0.02)
CLOCKWORK = Song(125, [
    (COGS,
        ("A2", "A3 C4 E4 A4", "A5 E5 A5 B5 C6 .  A5 ."),
        ("D2", "A3 D4 F4 A4", "F5 D5 F5 G5 A5 .  D6 ."),
        ("G2", "G3 B3 D4 G4", "G5 D5 G5 A5 B5 .  G5 ."),
        ("C2", "G3 C4 E4 G4", "E5 C5 E5 F5 G5 .  C6 ."),
        ("F2", "A3 C4 F4 A4", "A5 C6 A5 G5 F5 .  A5 ."),
        ("D2", "A3 B3 D4 F4", "F5 A5 F5 E5 D5 .  B5 ."),
        ("E2", "A3 B3 E4 A4", "E5 A5 B5 A5 E6 .  B5 ."),
        ("E2", "G#3 B3 D4 E4", "G#5 . B5 .  E5 .  .  .")),
], echo_eighths=1, reverb=0.12)  # fmt: skip

# A slow music box in a large room, with no drums, in E minor.
ICE = Style(music_box, guitar(0.045, 0.9, 2), "0.2.1. .1.3.2", "1-----", {}, 0.1, 0.035)
FROST = Song(75, [
    (ICE,
        ("E2", "G3 B3 D4 E4", "B5 -  -  E6 D6 -"),
        ("C2", "G3 B3 C4 E4", "B5 -  G5 -  -  -"),
        ("A2", "G3 A3 C4 E4", "A5 -  -  C6 E6 -"),
        ("E2", "G3 B3 D4 E4", "B5 -  -  -  .  ."),
        ("F2", "A3 C4 E4 F4", "A5 -  -  E6 C6 -"),
        ("C2", "G3 C4 D4 E4", "G6 -  E6 -  D6 -"),
        ("A2", "A3 B3 C4 E4", "C6 -  -  B5 A5 -"),
        ("G2", "G3 B3 D4 G4", "G5 -  -  -  D5 -")),
], reverb=0.7)  # fmt: skip

# A tower's bells over a falling bass, in A minor. The clock ticks once a second.
TOLL_DRUMS = {"tick": "X.......", "tock": "....X...", "shaker": "xxxxxxxx", "kick": "Xx..Xx.."}
TOLL = Style(
    lambda note, seconds: tower_bell(note, seconds + 1.5),
    guitar(0.09, 0.25, 1), "03130313", "11111111", TOLL_DRUMS, 0.17,
)  # fmt: skip
MIDNIGHT = Song(120, [
    (TOLL,
        ("A2", "A3 C4 E4 A4", "C6 -  -  -  A5 -  -  -"),
        ("G2", "G3 B3 E4 G4", "B5 -  -  -  E5 -  -  -"),
        ("F2", "A3 C4 F4 A4", "F5 -  -  -  A5 -  C6 -"),
        ("E2", "G#3 B3 E4 G#4", "B5 - -  -  -  -  -  -")),
    (TOLL._replace(lead=reed, bass="11181118", drums=TOLL_DRUMS | {"brush": "..X...X."}),
        ("A2", "A3 C4 E4 A4", "E5 -  -  A5 -  B5 C6 -"),
        ("G2", "G3 B3 D4 G4", "B5 -  -  G5 -  -  D5 -"),
        ("F2", "A3 C4 F4 A4", "F5 -  -  A5 -  B5 C6 -"),
        ("C2", "G3 C4 E4 G4", "E6 -  -  C6 -  -  G5 -"),
        ("D2", "A3 D4 F4 A4", "A5 -  -  D6 -  C6 A5 -"),
        ("F2", "A3 C4 F4 A4", "C6 -  -  A5 -  -  F5 -"),
        ("E2", "A3 B3 E4 A4", "E5 -  -  A5 -  -  B5 -"),
        ("E2", "G#3 B3 D4 E4", "G#5 - -  -  B5 -  .  .")),
], echo_eighths=3)  # fmt: skip

THEMES = {
    "dusk": DUSK,
    "ember": EMBER,
    "twilight": TWILIGHT,
    "clockwork": CLOCKWORK,
    "frost": FROST,
    "midnight": MIDNIGHT,
}
