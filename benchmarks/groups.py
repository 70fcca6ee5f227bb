"""The benchmarks by name. Each is a function that returns rows."""

import importlib

from benchmarks.timing import Row

GROUPS = {
    "clock": "timing.rows",
    "rewind": "rewind.rows",
    "launcher": "launcher.rows",
    "world": "world.rows",
    "frames": "frames.rows",
    "smoothness": "smoothness.rows",
    "lag": "lag.rows",
    "misses": "lag.miss_rows",
    "sway": "lag.sway_rows",
    "particles": "particles.rows",
    "window": "window.rows",
    "start": "window.start_rows",
    "idle": "window.idle_rows",
    "gpu": "gpu.rows",  # only when named
}


def measure(group: str) -> list[Row]:
    module, _, function = GROUPS[group].partition(".")
    return getattr(importlib.import_module(f"benchmarks.{module}"), function)()
