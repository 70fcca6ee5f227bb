"""What the game's process is asked to do, and how it is started."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from .messages import BadInput

# The package may be a copy under any name, so it is found by its place. The game's imports must
# not see that place, and -P keeps the working folder out of them too.
_START = """\
import sys
sys.path.insert(0, {place!r})
import {package}
del sys.path[0]
from {package}.launcher.process import main
main()"""

MATCHED, DIFFERED, BAD_INPUT = 0, 1, 2  # exit statuses


@dataclass
class Plan:
    script: str
    scratch: str  # a temporary folder, which the two processes share
    driver: Literal["window", "check", "test"]
    seed: int
    arguments: list[str] = field(default_factory=list)  # the game's own
    program: list[str] = field(default_factory=list)  # how the user called us, to print
    record: str | None = None  # where to save the recording at the end
    replay: str | None = None
    until_s: float | None = None  # hurry to this moment of the replay
    restart: Literal["back", "reload"] | None = None  # what the player asked for, with F6 or F5
    speed: float = 1  # as the player had set it before that
    window_place: tuple[int, int] | None = None  # where the window was
    saved: list[str] = field(default_factory=list)  # the recordings made with F10 before that
    film_from_s: float | None = None  # keep the pictures from this moment on, for an animation
    timeout_s: float = 60  # without a window, the longest that a frame may take

    def start(self, cwd: str | os.PathLike[str] | None = None, **pipes: Any) -> Any:
        """Start the game's process, and return its `Popen`."""
        if not Path(cwd or "", self.script).is_file():
            raise BadInput(f"cannot find the game's script, {self.script}")
        self.save("plan.json")
        env = os.environ | {"PYTHONHASHSEED": str(self.seed % 2**32)}
        if self.driver != "window":
            env |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
            env |= {"SDL_NO_SIGNAL_HANDLERS": "1", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
        package = __name__.removesuffix(".launcher.plan")
        place = Path(__file__).parents[__name__.count(".")]
        code = _START.format(place=str(place), package=package)
        command = [sys.executable, "-P", "-c", code, str(self.file("plan.json"))]
        return subprocess.Popen(command, cwd=cwd, env=env, **pipes)

    def file(self, name: str) -> Path:
        return Path(self.scratch, name)

    def save(self, name: str) -> None:
        self.file(name).write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text()))
