"""The share of uneven frames on simulated displays, beside the usual loops of three peers."""

from benchmarks.loops import LOOPS, simulate
from benchmarks.timing import Row
from tests.displays import WAITING, Display, game_on, watch

SECONDS = 30
DISPLAYS = (59.94, 59), (59.94, 60), (144, 144)  # the true rate, and the reported one


def rows() -> list[Row]:
    found = []
    for hz, reported in DISPLAYS:
        for model in WAITING:
            work = f"Uneven frames, {model}, {hz} as {reported} Hz"
            display = Display(model, hz, reported)
            with game_on(display) as app:
                ours = 100 * watch(app, display, SECONDS).uneven
            for name in LOOPS:
                theirs = 100 * simulate(name, Display(model, hz, reported), SECONDS).uneven
                found.append(Row(work, ours, theirs, name, "%", 1))
    return found
