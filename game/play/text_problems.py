"""What would be wrong with a map's text on screen. It needs neither a window nor OpenGL.

Each problem completes a sentence that starts with the name of the hint or the title.
"""

from game.actions import Action
from game.desktop.fonts import Manrope
from game.desktop.system_fonts import families_for
from game.files.text import canonical, quote, unknown
from game.view.interface.canvas import Canvas
from game.view.interface.menu import RESULTS_WIDTH, fitted_title
from game.view.interface.signs import LINE_COLUMNS, MOST_LINES
from game.view.interface.wrapping import BRACES, wrap


def hint_problems(text: str) -> list[str]:
    problems = [
        f"has an {unknown('key', name, Action)}"
        for name in dict.fromkeys(BRACES.findall(text))
        if canonical(name) not in set(Action)
    ]
    if len(wrap(text, LINE_COLUMNS)) > MOST_LINES:
        problems.append(f"is too long, and is cut after {MOST_LINES} lines")
    return problems + _font_problems(text)


def title_problems(text: str) -> list[str]:
    problems = _font_problems(text)
    shown = fitted_title(Canvas((1280, 720), Manrope()), text, RESULTS_WIDTH)
    return problems if shown == text else [*problems, f"is too long, and is cut to {quote(shown)}"]


def _font_problems(text: str) -> list[str]:
    missing = sorted(letter for letter, family in families_for(text).items() if family is None)
    # They are named by number, because this message would show them as boxes too.
    codes = ", ".join(f"U+{ord(letter):04X}" for letter in missing[:3])
    return [f"has characters that no installed font can draw, such as {codes}"] if missing else []
