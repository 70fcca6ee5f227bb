"""The JSON report of a run: how long its frames took, and its samples."""

import json
from array import array
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from game.files.console import print_result
from game.files.writing import write_atomically

Reading = dict[str, object]
STANDARD_OUTPUT = Path("-")
KEPT_FRAMES = 20_000
"""The times of at least this many of the latest frames are kept, and at most twice as many."""


@dataclass
class Report:
    renderer: str = ""
    frames: int = 0
    first_frame_ms: float = 0.0
    frame_ms: "array[float]" = field(default_factory=lambda: array("f"))
    host_ms: "array[float]" = field(default_factory=lambda: array("f"))
    samples: list[Reading] = field(default_factory=list)

    def add_times(self, frame_ms: float, host_ms: float) -> None:
        for times_ms, latest_ms in (self.frame_ms, frame_ms), (self.host_ms, host_ms):
            if len(times_ms) >= 2 * KEPT_FRAMES:
                del times_ms[:-KEPT_FRAMES]
            times_ms.append(latest_ms)

    def write(self, path: Path, final: Reading) -> None:
        node = {
            "renderer": self.renderer,
            "frames": self.frames,
            "first_frame_ms": round(self.first_frame_ms, 1),
            "frame_ms": percentiles(self.frame_ms),
            "host_ms": percentiles(self.host_ms),
            "samples": self.samples,
            "final": final,
        }
        text = json.dumps(node, indent=1, allow_nan=False) + "\n"
        if path == STANDARD_OUTPUT:
            print_result(text, end="")
        else:
            write_atomically(path, text.encode())


def percentiles(times_ms: "array[float]") -> dict[str, float]:
    ordered = np.sort(np.asarray(times_ms)) if times_ms else np.zeros(1)
    return {f"p{p}": round(float(ordered[len(ordered) * p // 100]), 3) for p in (50, 95, 99)}
