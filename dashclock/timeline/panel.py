"""The timeline's panel on a pygame Surface. `Timeline.draw` uses it. Not public."""

from functools import lru_cache

import pygame

from .painter import INK, INK_SOFT, PANEL, Box, Colour
from .plot import Plot
from .record import Record

_EDGE: Colour = 0.30, 0.52, 0.80, 0.5
_KEY = "Each bar is a frame, and each cell a step. Each mark is 0.1 s."
_SHORT_KEY = "The last 3 seconds"
_FONT_POINTS_PER_PIXEL = 1.4  # pygame shrinks its default font
_OVERSAMPLING = 4  # Small text is spaced unevenly, so it is drawn large and scaled down.


class Panel:
    """A `Painter` that also draws the background and a line of explanation."""

    def __init__(self, surface: pygame.Surface, rect: Box | pygame.Rect | None) -> None:
        if not isinstance(surface, pygame.Surface):
            raise TypeError(f"surface must be a pygame Surface, not {surface!r}")
        try:
            self._rect = _along_the_bottom(surface) if rect is None else pygame.Rect(rect)
        except TypeError:
            raise TypeError(f"rect must be (left, top, width, height), not {rect!r}") from None
        if rect is not None and min(self._rect.size) <= 0:
            raise ValueError(f"rect must have a width and a height above 0, not {rect!r}")
        self._surface = surface

    def draw(self, record: Record, speed: float) -> None:
        """Draw the whole panel. `speed` is the clock's `effective_scale`."""
        rect = self._rect
        size = rect.height / 11  # of the text; everything else is measured in this
        clip = self._surface.get_clip()
        self._surface.set_clip(rect.clip(clip))
        pygame.draw.rect(self._surface, _opaque(PANEL), rect, 0, round(size))
        pygame.draw.rect(self._surface, _opaque(_EDGE), rect, 1, round(size))

        left = rect.left + 6.5 * size
        right = rect.right - size
        y = rect.top + 1.2 * size
        now = f"Speed now: {speed:.2g}\N{MULTIPLICATION SIGN}"
        self.text(now, right - self.measure(now, size) / 2, y, size, INK)
        for key in _KEY, _SHORT_KEY:
            if (width := self.measure(key, size)) < right - left - 10 * size:
                self.text(key, left + width / 2, y, size, INK_SOFT)
                break
        Plot(record, self, (left, rect.top + 2.6 * size, right - left, 7.7 * size)).draw()
        self._surface.set_clip(clip)

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        """Fill a rectangle of whole pixels, one at least each way."""
        left, top, width, height = box
        height = round(top + height) - round(top)
        rect = round(left), round(top), max(round(width), 1), max(height, 1)
        pygame.draw.rect(self._surface, _opaque(colour), rect, 0, round(radius))

    def text(self, words: str, x: float, y: float, size: float, colour: Colour) -> None:
        """Write one line, centred on (x, y)."""
        picture = _lettering(words, size, colour)
        self._surface.blit(picture, picture.get_rect(center=(round(x), round(y) + 1)))

    def measure(self, words: str, size: float) -> float:
        """The width of that line, in pixels."""
        return _lettering(words, size, INK).get_width()


def _along_the_bottom(surface: pygame.Surface) -> pygame.Rect:
    width, height = surface.get_size()
    margin = height // 50
    tall = max(min(height, width * 3 // 4) // 5, 99)  # Below this, the text cannot be read.
    return pygame.Rect(margin, height - margin - tall, width - 2 * margin, tall)


@lru_cache(maxsize=64)
def _opaque(colour: Colour) -> list[int]:
    """The colour as it looks over the panel. pygame's shapes do not blend."""
    opacity = colour[3]
    pairs = zip(colour[:3], PANEL[:3], strict=True)
    return [round(255 * (over * opacity + under * (1 - opacity))) for over, under in pairs]


@lru_cache(maxsize=128)
def _lettering(words: str, size: float, colour: Colour) -> pygame.Surface:
    """The picture is kept, and not the font, which `pygame.quit()` would spoil."""
    pygame.font.init()
    font = pygame.font.Font(None, max(round(size * _FONT_POINTS_PER_PIXEL * _OVERSAMPLING), 2))
    large = font.render(words, True, _opaque(colour))
    return pygame.transform.smoothscale(large, [side // _OVERSAMPLING for side in large.get_size()])
