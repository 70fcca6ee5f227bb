"""Today's frames beside the first release's, on that release's `midnight` map and script.

It needs a git checkout, from which it takes the release. The two take turns, a run each.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import Row

RELEASE = "df50896"
ROOT = Path(__file__).parents[1]
TURNS = 3


def report(tree: Path, level: Path) -> dict[str, dict[str, float]]:
    script = level.with_suffix(".txt")
    flags = "--headless", "--level", level, "--script", script, "--report", "-"
    found = json.loads(subprocess.check_output([sys.executable, tree / "main.py", *flags]))
    assert found["final"]["won"]
    return found


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        level = ROOT / "tests" / "released" / "midnight.tmx"
        turns = [(report(ROOT, level), report(Path(folder), level)) for _ in range(TURNS)]

    def row(work: str, field: str, percentile: str, limit: float) -> Row:
        ours, old = (
            statistics.median(run[field][percentile] for run in runs)
            for runs in zip(*turns, strict=True)
        )
        return Row(work, ours, old, RELEASE, "ms", limit * old)

    return [
        row("CPU time of a frame, p95", "host_ms", "p95", 0.7),
        row("A whole frame at 1280x720, median", "frame_ms", "p50", 1.1),
    ]
