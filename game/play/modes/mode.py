"""What `Game` asks of a mode. Each one overrides only the parts that it needs."""

from collections.abc import Mapping

from game.actions import Action
from game.play.ending import pan_to_sunrise
from game.play.stage import Stage
from game.view.draw import Layer
from game.view.interface.canvas import Canvas, Labels, Style
from game.view.interface.menu import Item
from game.world.run import Run
from game.world.state import Event


class Mode:
    keys_play = True  # whether the keys are the block's, when no menu has them
    ghost: Run | None = None  # the best run, which races beside the player
    way_out: Item | None = None  # an extra row in the pause menu, for leaving this mode

    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    @property
    def run(self) -> Run:
        """The run that is seen and heard."""
        return self._stage.director.run

    @property
    def stopped(self) -> bool:
        """Whether it has stopped the world, with no pause menu."""
        return False

    @property
    def answers(self) -> Mapping[int, int]:
        """The held-back hints that are now shown: see `Answers.shown_at`."""
        return {}

    @property
    def pan_tiles(self) -> float:
        """How far to the right of its usual place the camera is."""
        return pan_to_sunrise(self.run, self._stage.clock.alpha)

    def leave(self) -> None:
        """Another run is about to begin."""

    # Input

    def press(self, action: Action) -> bool:
        """A key, while no menu is showing. Returns whether it was used up."""
        return False

    def point(self, canvas: Canvas, x: float, y: float, clicked: bool, held: bool) -> None:
        """The mouse, while no menu is open."""

    def stop_for_frame_advance(self) -> bool:
        """Returns whether it has stopped the world by itself. If not, the game pauses."""
        return False

    # Time

    def stepped(self, events: list[Event]) -> None:
        """After each fixed step of the world."""

    def end_frame(self) -> None:
        """Once a frame, whether it is drawn or not."""

    # The picture

    def draw(self, canvas: Canvas, labels: Labels) -> None:
        """What lies under the menus. The canvas fades as a menu opens."""

    def layers(self, style: Style, labels: Labels) -> list[Layer]:
        """What it adds to the HUD. Unlike what `draw` draws, these are laid out once."""
        return self._stage.hud.countdown(style, self.run)
