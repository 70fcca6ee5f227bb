"""What the flags ask for. Every file is read and checked here, before anything opens."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from game.errors import BadInput
from game.files.console import print_result
from game.files.text import canonical, unknown
from game.levels.loading import files_of_map, find_level, load_level
from game.play.campaign import PLAYGROUND, is_built_in
from game.play.game import Game
from game.render.gl import Context
from game.saves.replays import load_replay
from game.scripting.outputs import check_outputs, remove_output_drafts
from game.scripting.report import STANDARD_OUTPUT
from game.scripting.scripts import Line, TakeSample, load_script
from game.view.glass import FrostView
from game.world.level import Level
from game.world.replay import Playback


@dataclass(frozen=True)
class Request:
    flags: Namespace
    path: Path
    level: Level
    built_in: bool
    playback: Playback | None
    script: Sequence[Line]
    frost_view: FrostView

    def open_in(self, game: Game, *, title: bool = False) -> None:
        """Open the replay if there is one, and else the title screen or the level."""
        game.glass.view = self.frost_view
        if self.playback:
            game.playthrough.watch_playback(self.playback)
        elif title:
            game.playthrough.show_title()
        else:
            game.playthrough.open(self.path, self.level, built_in=self.built_in)

    @property
    def end_ns(self) -> int | None:
        return None if self.flags.seconds is None else round(self.flags.seconds * 1e9)

    def check_size(self, ctx: Context) -> None:
        most = min(ctx.info["GL_MAX_TEXTURE_SIZE"], *ctx.info["GL_MAX_VIEWPORT_DIMS"])
        if self.flags.size and max(self.flags.size) > most:
            raise BadInput(f"--size is too large: this machine's OpenGL draws {most} pixels a side")


def read_request(flags: Namespace) -> Request:
    """Raises `BadInput`, or `Diverged` if the replay does not play as it was recorded."""
    name_or_file = PLAYGROUND if flags.level is None else flags.level
    path = find_level(name_or_file)
    playback = Playback(load_replay(flags.replay)) if flags.replay else None
    level = playback.replay.level if playback else load_level(path)
    script = load_script(flags.script) if flags.script else ()
    view = _frost_view(flags.frost_view)
    _check_outputs(flags, path, script)
    return Request(flags, path, level, is_built_in(name_or_file), playback, script, view)


def pictures_of(script: Sequence[Line]) -> list[Path]:
    """The files that a script's samples save, each once."""
    files = (what.file for _, what in script if isinstance(what, TakeSample) and what.file)
    return list(dict.fromkeys(files))


def _frost_view(name: str | None) -> FrostView:
    if name is not None and canonical(name) not in set(FrostView):
        raise unknown("frost view", name, FrostView)
    return FrostView(canonical(name or FrostView.FINAL))


def _check_outputs(flags: Namespace, level: Path, script: Sequence[Line]) -> None:
    if flags.report == STANDARD_OUTPUT:
        print_result("", end="")
    report = None if flags.report == STANDARD_OUTPUT else flags.report
    if outputs := [path for path in (report, flags.record, *pictures_of(script)) if path]:
        inputs = *files_of_map(level), flags.script, flags.replay, flags.frame_times
        check_outputs(outputs, filter(None, inputs))
        remove_output_drafts(outputs)
