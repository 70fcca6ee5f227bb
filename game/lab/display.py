"""The open lab's picture. It refreshes on real time.

Each panel is painted onto a sheet only when it changes, and a frame just shows those pieces.
The timeline is painted as a strip a little longer than its window, and slides through it.
"""

from collections.abc import Callable
from functools import partial

from game.lab import readouts, timeline
from game.lab.controls import ControlPanel
from game.lab.layout import PanelLayout, contains, lay_out, readouts_box
from game.play.game import Game
from game.render.gl import Context
from game.render.sheet import Piece, Sheet
from game.view.canvas import Box, Canvas
from game.view.draw import DrawList, Layer
from game.view.scene import player_position

_FIGURES_SECONDS = 0.3  # Figures that changed any faster could not be read.
_SEE_THROUGH = 0.3  # the opacity of a panel that the player is behind
_STRIP_ROOM = 100  # on the sheet, below the part that matches the screen


class Display:
    def __init__(self, game: Game, controls: ControlPanel, ctx: Context) -> None:
        self.timeline = timeline.Timeline(game.clock)
        self.sheet = Sheet(ctx, game.typeface)
        self.stale = True  # Input must be answered at once. All else waits for the timeline's turn.
        self._game = game
        self._controls = controls
        self._size, self._layout = (0, 0), PanelLayout(None, None, None, None)
        self._panels: list[Piece] = []
        self._strip: Piece | None = None
        self._painted: dict[str, object] = {}
        self._strip_time = 0.0

    def canvas(self) -> Canvas:
        return Canvas(self._game.size, self._game.typeface)

    def layout(self) -> PanelLayout:
        heights = readouts.height_of(rows=15, headings=3), self._controls.height
        return lay_out(self.canvas(), self._game, *heights)

    def paint(self, frame: DrawList, figures: Callable[[], readouts.Figures]) -> list[Piece]:
        """Bring the sheet up to date, and say which pieces of it go where."""
        now = self._game.clock.real_time
        if now >= self._strip_time + timeline.LAG_SECONDS:
            self._strip_time, self.stale = now, True
        if self.stale or frame.size != self._size:
            self.stale = False
            self._repaint(frame, figures)
        if self._strip is None:
            return self._panels
        rect, (_, top), opacity = self._strip
        slid_px = round((now - self._strip_time) / timeline.SECONDS * rect[2])
        return [*self._panels, Piece(rect, (slid_px, top), opacity)]

    def _repaint(self, frame: DrawList, figures: Callable[[], readouts.Figures]) -> None:
        game, clock, controls = self._game, self._game.clock, self._controls
        canvas, layout, look = self.canvas(), self.layout(), controls.look
        if (self._size, self._layout) != (frame.size, layout):
            self._size, self._layout, self._painted = frame.size, layout, {}
            self._strip_time = clock.real_time
            self.sheet.resize((frame.size[0], frame.size[1] + round(_STRIP_ROOM * canvas.scale)))

        def draw_figures(canvas: Canvas, box: Box) -> None:
            readouts.draw_figures(canvas, box, figures())

        # While paused, the figures follow each single step at once.
        beat = clock.real_time // _FIGURES_SECONDS, clock.paused and clock.steps
        draw_note = partial(controls.draw_note, labels=game.labels)
        self._refresh("note", layout.note, (look, game.labels), draw_note)
        self._refresh("readouts", layout.readouts, (look, beat), draw_figures)
        self._refresh("controls", layout.controls, look, controls.draw)
        self._refresh("timeline", layout.timeline, (), timeline.draw_frame)

        u, v = frame.scenery.frustum.uv(*player_position(game.director.run, clock.alpha))
        playing = not game.menu_stack.top or game.menu_stack.hidden
        self._panels, self._strip = [], None
        for box in filter(None, layout):
            in_the_way = playing and contains(box, u * canvas.width, v * canvas.height)
            rect, opacity = canvas.pixels(box), _SEE_THROUGH if in_the_way else 1.0
            self._panels.append(Piece(rect, rect[:2], opacity))
            if box is layout.timeline:
                _, _, width, height = plot = timeline.plot_in(box)
                width *= 1 + timeline.LAG_SECONDS / timeline.SECONDS
                strip = 0, canvas.height, width, height
                self._refresh("strip", strip, self._strip_time, self.timeline.draw)
                self._strip = Piece(canvas.pixels(plot), (0, frame.size[1]), opacity)

    def _refresh(
        self, name: str, box: Box | None, look: object, draw: Callable[[Canvas, Box], None]
    ) -> None:
        if box and self._painted.get(name) != look:
            self._painted[name], canvas = look, self.canvas()
            draw(canvas, box)
            self.sheet.paint(canvas.layer, canvas.pixels(box))


_WAY_BACK = "{frost_view} next frost view, or {lab} twice for the game"


def caption(game: Game, figures: readouts.Figures) -> Layer:
    """One heading's figures alone, for when the lab is closed."""
    canvas = Canvas(game.size, game.typeface)
    readouts.draw_figures(canvas, readouts_box(readouts.height_of(len(figures) - 1, 1)), figures)
    width = canvas.prose_width(_WAY_BACK, 14, game.labels) + 32
    canvas.panel(((canvas.width - width) / 2, canvas.height - 100, width, 38))
    canvas.prose(_WAY_BACK, canvas.width / 2, canvas.height - 81, 14, game.labels)
    return canvas.layer
