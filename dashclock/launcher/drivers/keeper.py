"""Saves a player's recordings, and says where they are."""

import shutil
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..messages import BadInput, as_command, say
from ..recording import Recording
from ..session import Session


class Keeper:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._folder = Path.cwd()  # The game may change it.

    def save(self, ending: BaseException | None = None, *, unfinished: bool = False) -> Path | None:
        """Save to `--record`'s file, or under a new name. A folder that refuses loses nothing.

        If a catch-up is `unfinished`, what the player played is in the recording being replayed.
        """
        session, plan = self._session, self._session.plan
        with session.saves.unwatched():
            hazards = session.hazards.look_around()
            spare = self._new_path(Path(tempfile.gettempdir()))
            for path in Path(plan.record) if plan.record else self._new_path(self._folder), spare:
                try:
                    if unfinished and plan.replay:
                        shutil.copyfile(plan.replay, path)
                    else:
                        session.save(path, ending)
                except OSError as error:
                    say(f"cannot write {path}: {error.strerror}")
                    continue
                plan.saved.append(str(path))
                shown = path.relative_to(self._folder) if path.parent == self._folder else path
                command = [*plan.program, "--replay", str(shown), plan.script, *plan.arguments]
                say(f"saved a recording. To repeat it:\n  {as_command(command)}")
                say("the recording holds all that was typed, and the saves that the game changed")
                for hazard in hazards:
                    say(f"a replay may differ: the game {hazard}")
                return shown
        return None

    def bring_up_to_date(self) -> None:
        """A run may change a save after F10. That recording then needs the save as it was, too."""
        with self._session.saves.unwatched():
            for path in self._session.plan.saved:
                with suppress(BadInput, OSError):  # The player has moved it.
                    Recording(Path(path)).add_saves(self._session.about.saves)

    def _new_path(self, folder: Path) -> Path:
        name = f"{Path(self._session.plan.script).stem}-{time.strftime('%Y%m%d-%H%M%S')}"
        paths = (folder / f"{name}{f'-{n}' if n > 1 else ''}.rec" for n in count(1))
        return next(path for path in paths if not path.exists())
