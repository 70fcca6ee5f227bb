"""The game's own process. It puts the stand-ins in place, and runs the script as Python would."""

import builtins
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from .drivers.check import Check
from .drivers.player import Player
from .drivers.remote import Remote
from .messages import BadInput, say
from .plan import BAD_INPUT, Plan
from .session import Driver, Session

# With state.py, the game's `Rewind` knows to leave our stand-ins alone. The others hold some.
_SHARED_WITH_THE_GAME = {"state", "for_pygame.controls", "for_pygame.devices", "for_pygame.posting"}
_DRIVERS: dict[str, Callable[[Session], Driver]] = {
    "window": Player,
    "check": Check,
    "test": Remote,
}
_LOADED_BY_PYTHON = {"__main__", "builtins", "sys", "os", "io", "time", "site", "abc", "codecs"}


def main() -> None:
    plan = Plan.load(Path(sys.argv[1]))
    try:
        session = Session(plan)
    except BadInput as error:
        say(str(error))
        sys.exit(BAD_INPUT)
    driver = _DRIVERS[plan.driver](session)
    script = Path(plan.script).absolute()
    source = script.read_bytes()
    _arrange_imports(script.resolve().parent)
    sys.argv[:] = [plan.script, *plan.arguments]
    game = sys.modules["__main__"] = ModuleType("__main__")
    vars(game).update(__file__=str(script), __builtins__=builtins)
    session.install(driver)
    try:
        exec(compile(source, script, "exec", dont_inherit=True), vars(game))
        raise SystemExit
    except BaseException as error:
        ending = error
    session.tape.stop_listening()
    driver.game_ended(ending)


def _arrange_imports(game_folder: Path) -> None:
    """Make the game's imports find what they would if we had imported nothing."""
    package = __name__.removesuffix(".launcher.process")
    sys.path.insert(0, str(game_folder))
    sys.path.append(str(Path(__file__).parents[__name__.count(".")]))  # in case it is not installed

    games_own = {path.stem for path in game_folder.glob("*.py")}
    games_own |= {path.parent.name for path in game_folder.glob("*/__init__.py")}
    games_own -= _LOADED_BY_PYTHON | set(sys.builtin_module_names) | {"pygame"}
    if Path(__file__).resolve().parents[1] == game_folder / package:  # We are the game's own copy.
        games_own.discard(package)
    for name in list(sys.modules):
        # Our own `Clock` has taken hold of the real time, so a game that uses it needs a new one.
        is_shared = name.removeprefix(f"{package}.") in _SHARED_WITH_THE_GAME
        is_ours = f"{name}.".startswith(f"{package}.") and not is_shared
        if is_ours or name.partition(".")[0] in games_own:
            del sys.modules[name]
