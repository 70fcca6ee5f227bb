"""Every benchmark, or the named groups: `python -m benchmarks [GROUP ...]`.

The peers come with `pip install -r benchmarks/requirements.txt`.
Leave the machine alone while it runs.
"""

import argparse
import math
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks.groups import GROUPS, measure
from benchmarks.timing import Row


def show(row: Row) -> None:
    limit = "" if row.limit == math.inf else f"{row.limit:.3f}"
    peer = "" if row.peer is None else f"{row.peer:9.3f} {row.peer_name}"
    ratio = f"{row.ours / row.peer:.3g}" if row.peer else ""
    verdict = "" if row.limit == math.inf else "holds" if row.holds else "MISSED"
    print(f"{row.work:48}{row.unit:>7}{row.ours:10.3f}{limit:>10}{peer:21}{ratio:>10}  {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    groups = parser.parse_args().groups or [group for group in GROUPS if group != "gpu"]
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}; choose from {', '.join(GROUPS)}")
    print(f"{'':48}{'unit':>7}{'ours':>10}{'limit':>10}{'peer':>9}{'ours/peer':>22}")
    for group in groups:
        # A process each, so that no group inherits another's GL context or heap.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            try:
                for row in process.submit(measure, group).result():
                    show(row)
            except ModuleNotFoundError as error:
                sys.exit(f"No {error.name}. Run: pip install -r benchmarks/requirements.txt")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
