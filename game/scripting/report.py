"""The JSON report of a run: how long its frames took, and its samples."""

import json
import sys
import time
from array import array
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dashclock import FrameTimes
from game.files.console import print_result
from game.files.writing import write_atomically

Sample = dict[str, object]
STANDARD_OUTPUT = Path("-")
RECENT_FRAMES = 120
KEPT_FRAMES = 20_000
"""The times of at least this many of the latest frames are kept, and at most twice as many."""


# Windows counts a thread's processor time in ticks of 10 ms or more, which is longer than a frame.
_cpu_time = time.perf_counter if sys.platform == "win32" else time.thread_time


class Report:
    """The loop tells it when each frame begins, has been drawn, and has been shown."""

    def __init__(self, renderer: str) -> None:
        self.renderer = renderer
        self.frames = 0
        self.first_frame_ms = 0.0
        self.frame_ms = array("f")
        self.host_ms = array("f")
        self.input_lag_ms = array("f")
        self.recent: deque[FrameTimes] = deque(maxlen=RECENT_FRAMES)  # for the lab
        self.samples: list[Sample] = []
        self._pass_ms: defaultdict[str, array[float]] = defaultdict(lambda: array("f"))
        self._began = 0.0  # this frame, by the wall clock
        self._began_cpu = 0.0  # and by this thread's processor time

    def frame_began(self) -> None:
        self.frames += 1
        self._began = time.perf_counter()
        self._began_cpu = _cpu_time()

    @property
    def elapsed_ms(self) -> float:
        return 1000 * (time.perf_counter() - self._began)

    def frame_drawn(self) -> None:
        _keep(self.host_ms, 1000 * (_cpu_time() - self._began_cpu))

    def frame_shown(self, times: FrameTimes) -> None:
        _keep(self.frame_ms, 1000 * (times.work + times.flip))
        _keep(self.input_lag_ms, 1000 * times.input_lag)
        self.recent.append(times)

    def add_sample(self, sample: Sample, pass_ms: dict[str, float]) -> None:
        self.samples.append(sample)
        for name, ms in pass_ms.items():
            _keep(self._pass_ms[name], ms)

    def write(self, path: Path, quality: str, final: Sample) -> None:
        node = {
            "renderer": self.renderer,
            "quality": quality,
            "frames": self.frames,
            "first_frame_ms": round(self.first_frame_ms, 1),
            "frame_ms": percentiles(self.frame_ms),
            "host_ms": percentiles(self.host_ms),
            "input_lag_ms": percentiles(self.input_lag_ms),
            "pass_ms": {name: percentiles(ms)["p50"] for name, ms in self._pass_ms.items()},
            "samples": self.samples,
            "final": final,
        }
        text = json.dumps(node, indent=1, allow_nan=False) + "\n"
        if path == STANDARD_OUTPUT:
            print_result(text, end="")
        else:
            write_atomically(path, text.encode())


def _keep(times_ms: "array[float]", latest_ms: float) -> None:
    if len(times_ms) >= 2 * KEPT_FRAMES:
        del times_ms[:-KEPT_FRAMES]
    times_ms.append(latest_ms)


def percentiles(times_ms: Sequence[float]) -> dict[str, float]:
    ordered = np.sort(np.asarray(times_ms)) if times_ms else np.zeros(1)
    return {f"p{p}": round(float(ordered[len(ordered) * p // 100]), 3) for p in (50, 95, 99)}
