"""All that a map's author should know: mistakes in the map, and text that will not show."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from game.files.text import canonical, unknown
from game.levels.loading import MOST_WARNINGS
from game.play.text_problems import hint_problems, title_problems
from game.view.interface.toast import Toast
from game.view.scene.themes import THEMES
from game.world.level import Kind, Level

log = logging.getLogger(__name__)

_SECONDS_EACH = 6


def all_warnings(path: Path, level: Level) -> list[str]:
    """It logs the warnings about text and the theme. The others were logged on loading."""
    about_text = list(islice(_view_warnings(level), MOST_WARNINGS))  # a font search is slow
    for warning in about_text:
        log.warning("%s: %s", path, warning)
    return [*level.warnings, *about_text]


def warnings_toast(path: Path, level: Level, news: str = "") -> Toast:
    """The guesses, then each warning in turn. The author may not be looking at a terminal."""
    warnings = all_warnings(path, level)
    pages = [level.guesses] if level.guesses else []
    pages += (f"Warning {n} of {len(warnings)}: {words}" for n, words in enumerate(warnings, 1))
    if not pages:
        return Toast(news)
    first = f"{news}. {pages[0]}" if news else pages[0]
    return Toast(first, *pages[1:], seconds=_SECONDS_EACH)


def _view_warnings(level: Level) -> Iterator[str]:
    if canonical(level.theme) not in THEMES:
        yield f"the map has an {unknown('theme', level.theme, filter(None, THEMES))}"
    yield from (f"the title {problem}" for problem in title_problems(level.title))
    for obj, label in zip(level.objects, level.labels, strict=False):
        if obj.kind is Kind.HINT:
            yield from (f"{label} {problem}" for problem in hint_problems(obj.text))
