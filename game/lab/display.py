"""The open lab as layers, each built only as often as it changes. It refreshes on real time."""

from collections.abc import Callable

from game.lab import readouts, timeline
from game.lab.controls import Controls, holds
from game.lab.layout import Layout, lay_out, readouts_box
from game.shell.stage import Stage
from game.view.canvas import Box, Canvas
from game.view.draw import DrawList, Layer
from game.view.scene import player_position

REFRESH_SECONDS = 0.25  # Figures that changed any faster could not be read.
_SEE_THROUGH = 0.3  # the opacity of a panel that the player is behind


class Display:
    def __init__(self, stage: Stage, controls: Controls) -> None:
        self.timeline = timeline.Timeline(stage.clock)
        self._stage = stage
        self._controls = controls
        self._kept: dict[str, tuple[object, Layer]] = {}

    def layout(self) -> Layout:
        heights = readouts.height_of(rows=15, headings=3), self._controls.height
        return lay_out(self.canvas(), self._stage, *heights)

    def canvas(self, opacity: float = 1.0) -> Canvas:
        return Canvas(self._stage.size, self._stage.typeface, opacity)

    def layers(self, frame: DrawList, figures: Callable[[], readouts.Figures]) -> list[Layer]:
        stage, layout, canvas = self._stage, self.layout(), self.canvas()
        u, v = frame.scenery.frustum.uv(*player_position(stage.director.run, stage.clock.alpha))
        x, y = u * canvas.width, v * canvas.height
        in_the_way = None
        if not stage.menus.top or stage.menus.hidden:
            in_the_way = next((box for box in layout if box and holds(box, x, y, 8)), None)

        def painter(box: Box) -> Canvas:
            canvas.opacity = _SEE_THROUGH if box is in_the_way else 1.0
            return canvas

        def keep(name: str, look: object, draw: Callable[[], None]) -> Layer:
            if name not in self._kept or self._kept[name][0] != look:
                canvas.layer = Layer()
                draw()
                self._kept[name] = look, canvas.layer
            return self._kept[name][1]

        def draw_still() -> None:
            if layout.timeline:
                timeline.draw_frame(painter(layout.timeline), layout.timeline)
            if layout.controls:
                self._controls.draw(painter(layout.controls), layout.controls)
            if layout.note:
                self._controls.draw_note(painter(layout.note), layout.note, stage.labels)

        def draw_moving() -> None:
            if layout.timeline:
                self.timeline.draw(painter(layout.timeline), layout.timeline)

        def draw_figures() -> None:
            if layout.readouts:
                readouts.draw_figures(painter(layout.readouts), layout.readouts, figures())

        clock, look = stage.clock, (stage.size, layout, in_the_way, self._controls.look)
        # While paused, the figures must follow each single step at once.
        beat = clock.real_time // REFRESH_SECONDS, clock.paused and clock.steps
        return [
            keep("still", (look, stage.labels), draw_still),
            keep("moving", (look, clock.real_time), draw_moving),
            keep("figures", (look, beat), draw_figures),
        ]


def caption(stage: Stage, figures: readouts.Figures) -> Layer:
    """A few figures alone, for when the lab is closed."""
    canvas = Canvas(stage.size, stage.typeface)
    readouts.draw_figures(canvas, readouts_box(readouts.height_of(len(figures) - 1, 1)), figures)
    return canvas.layer
