"""Record each built-in level's winning script as a replay in tests/replays.

    python -m scripts.record_replays

Those replays prove that old files still play, so one that exists is never written over. After a
level or the rules have changed, rename the old one, as to NAME.rules-3.replay, to keep both.
"""

from pathlib import Path

from dashclock import FakeTime
from game.actions import Press, Release
from game.levels.loading import find_level, load_level
from game.play.campaign import ALL
from game.play.director import Director, game_clock
from game.resources import ASSETS
from game.saves.replays import save_replay
from game.scripting.scripts import load_script
from game.world.replay import Replay
from game.world.run import Run

FOLDER = Path(__file__).parents[1] / "tests" / "replays"
_FRAME_NS = 50_000_000  # short enough that no time is dropped


def script_of(name: str) -> Path:
    return ASSETS / "scripts" / f"{name}.txt"


def record(name: str) -> Replay:
    now = FakeTime()
    clock = game_clock(now)
    director = Director(clock, Run(load_level(find_level(name))))
    clock.tick(director.step)
    for at_ns, what in load_script(script_of(name)):
        while now.ns < at_ns:
            now.ns = min(now.ns + _FRAME_NS, at_ns)
            clock.tick(director.step)
        if isinstance(what, Press):
            director.press(what.action)
        elif isinstance(what, Release):
            director.release(what.action)
    if not director.run.state.won_at:
        raise SystemExit(f"{script_of(name)} does not win")
    return director.attempt.recorder.replay()


def main(folder: Path = FOLDER) -> None:
    for name in ALL:
        path = folder / f"{name}.replay"
        if path.exists():
            print(f"{name}: kept as it is")
        elif not script_of(name).exists():
            print(f"{name}: no script")
        else:
            save_replay(path, record(name))
            print(f"{name}: recorded, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
