"""The lab's column of controls: its rows, how keys and the pointer work them, and their look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from game.lab.layout import SOLID, contains
from game.view import palette
from game.view.draw import faded
from game.view.interface.canvas import CENTRE, RIGHT, Box, Canvas, Labels

_ROW_HEIGHT = 21
_PADDING = 8
_LABEL_WIDTH = 82


@dataclass(eq=False, slots=True)
class SliderRow:
    """The pointer sets it freely, and keys go from notch to notch."""

    label: str
    about: str
    value: Callable[[], float]
    set: Callable[[float], None]
    notches: Sequence[float]

    def adjust(self, way: int) -> None:
        beyond = [notch for notch in self.notches[::way] if (notch - self.value()) * way > 0]
        self.set(beyond[0] if beyond else self.value())

    def choose(self) -> None:
        if self.value() == self.notches[0]:
            self.set(self.notches[-1])
        else:
            self.adjust(-1)

    def grips(self, x: float, row: Box) -> bool:
        """Whether a click is on the track. One on the label or the number must do nothing."""
        left, _, width, _ = self._track(row)
        return left - 8 < x < left + width + 8

    def click(self, x: float, row: Box) -> None:
        left, _, width, _ = self._track(row)
        along = min(max((x - left) / width, 0), 1)
        self.set(round(along**2 * self.notches[-1] * 20) / 20)  # 0 to 1 gets half of the track

    def draw(self, canvas: Canvas, row: Box) -> None:
        left, y, width, _ = self._track(row)
        level = min(self.value() / self.notches[-1], 1) ** 0.5
        canvas.slider(left, y + 2, width, level, palette.INK_CYAN)
        figure = f"{self.value():.2f}\N{MULTIPLICATION SIGN}"
        canvas.text(figure, row[0] + row[2] - 6, y + 2, 12, bold=True, align=RIGHT)

    def _track(self, row: Box) -> Box:
        left, top, width, height = row
        return left + _LABEL_WIDTH + 6, top + height / 2 - 2, width - _LABEL_WIDTH - 62, 4


@dataclass(eq=False, slots=True)
class ChoiceRow:
    label: str
    about: str
    value: Callable[[], float]
    set: Callable[[float], None]
    options: dict[float, str]

    def adjust(self, way: int) -> None:
        values = list(self.options)
        self.set(values[(values.index(self.value()) + way) % len(values)])

    def choose(self) -> None:
        self.adjust(1)

    def click(self, x: float, row: Box) -> None:
        for value, (left, _, width, _) in zip(self.options, self._cells(row), strict=True):
            if left - 1 <= x < left + width + 1:
                self.set(value)

    def draw(self, canvas: Canvas, row: Box) -> None:
        for (value, name), cell in zip(self.options.items(), self._cells(row), strict=True):
            _draw_cap(canvas, name, cell, lit=value == self.value())

    def _cells(self, row: Box) -> list[Box]:
        left, top, width, height = row
        shares = [0, *accumulate(len(name) + 2 for name in self.options.values())]
        room = (width - _LABEL_WIDTH - 2) / shares[-1]
        edges = [left + _LABEL_WIDTH + share * room for share in shares]
        return [(start, top + 2, end - start - 2, height - 4) for start, end in pairwise(edges)]


@dataclass(eq=False, slots=True)
class ButtonRow:
    label: str
    about: str
    value: Callable[[], str]
    choose: Callable[[], None]

    def click(self, x: float, row: Box) -> None:
        self.choose()

    def draw(self, canvas: Canvas, row: Box) -> None:
        left, top, width, height = row
        cell = left + _LABEL_WIDTH, top + 2, width - _LABEL_WIDTH - 4, height - 4
        _draw_cap(canvas, self.value(), cell, lit=False)


@dataclass(eq=False, slots=True)
class SwitchRow:
    label: str
    about: str
    value: Callable[[], bool]
    choose: Callable[[], None]

    def click(self, x: float, row: Box) -> None:
        self.choose()

    def draw(self, canvas: Canvas, row: Box) -> None:
        x, y = row[0] + row[2] - 32, row[1] + row[3] / 2
        on = self.value()
        canvas.box((x, y - 7, 28, 14), palette.INK_AMBER if on else palette.KEY_CAP, 7)
        canvas.box((x + 2 + 14 * on, y - 5, 10, 10), palette.PANEL if on else palette.INK_SOFT, 5)


Row = SliderRow | ChoiceRow | ButtonRow | SwitchRow


class ControlPanel:
    """Rows under headings. `selected` is None until someone points or presses up or down."""

    def __init__(self, sections: dict[str, Sequence[Row]]) -> None:
        self.selected: Row | None = None
        self.rows = [row for rows in sections.values() for row in rows]
        self._lines = [line for heading, rows in sections.items() for line in (heading, *rows)]
        self.height = len(self._lines) * _ROW_HEIGHT + 2 * _PADDING

    def move(self, way: int) -> None:
        index = self.rows.index(self.selected) if self.selected else min(-way, 0)
        self.selected = self.rows[(index + way) % len(self.rows)]

    def box_of(self, row: Row | str, panel: Box) -> Box:
        left, top, width, _ = panel
        y = top + _PADDING + self._lines.index(row) * _ROW_HEIGHT
        return left + _PADDING, y, width - 2 * _PADDING, _ROW_HEIGHT

    def row_at(self, x: float, y: float, panel: Box) -> Row | None:
        index = int((y - panel[1] - _PADDING) // _ROW_HEIGHT)
        line = self._lines[index] if contains(panel, x, y) and 0 <= index < len(self._lines) else ""
        return None if isinstance(line, str) else line

    def draw(self, canvas: Canvas, panel: Box) -> None:
        canvas.panel(panel, opacity=SOLID)
        for line in self._lines:
            box = self.box_of(line, panel)
            left, top, width, height = box
            y = top + height / 2
            if isinstance(line, str):
                canvas.heading(line, left + 6, left + width - 6, y)
                continue
            if line is self.selected:
                canvas.box(box, faded(palette.INK_CYAN, 0.14), 6, faded(palette.INK_CYAN, 0.7))
            faulty = isinstance(line, SwitchRow) and line.value()
            canvas.text(line.label, left + 6, y, 12, palette.INK_AMBER if faulty else palette.INK)
            line.draw(canvas, box)

    def draw_note(self, canvas: Canvas, panel: Box, labels: Labels) -> None:
        """What the selected row is for, or else how to select one."""
        left, top, width, height = panel
        middle = left + width / 2
        y = top + height / 2
        row = self.selected
        canvas.panel(panel, opacity=SOLID)
        if row is None:
            canvas.text(
                "THE TIME LAB", middle, y - 13, 12, palette.INK_CYAN, bold=True, align=CENTRE
            )
            keys = "{up} {down} choose   {confirm} use   {lab} close"
            canvas.prose(keys, middle, y + 9, 13, labels, palette.INK_SOFT)
            return
        size = 15.0
        while len(lines := _wrapped(canvas, row.about, size, width - 24)) * size > 36:
            size -= 1
        ink = palette.INK_AMBER if isinstance(row, SwitchRow) and row.value() else palette.INK
        for number, words in enumerate(lines):
            line_y = y + (number - (len(lines) - 1) / 2) * size * 1.3
            canvas.text(words, middle, line_y, size, ink, align=CENTRE)


def _draw_cap(canvas: Canvas, name: str, cell: Box, lit: bool) -> None:
    left, top, width, height = cell
    fill, ink = (palette.INK_CYAN, palette.PANEL) if lit else (palette.KEY_CAP, palette.INK)
    canvas.box(cell, fill, 5)
    canvas.text(name, left + width / 2, top + height / 2, 11, ink, bold=True, align=CENTRE)


def _wrapped(canvas: Canvas, words: str, size: float, width: float) -> list[str]:
    lines = [""]
    for word in words.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if canvas.measure(longer, size) <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines
