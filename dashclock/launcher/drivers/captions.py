"""What the launcher shows in the game's window. None of it stays on the game's surface."""

from functools import lru_cache

import pygame
from pygame.display import flip, set_mode

from ..stand_ins.screen import Picture

_NIGHT = "#0a1428"
_TEXT = "#b4c8e6"
_AMBER = "#ffb347"
_MARGIN = 8
_GAP = 18  # between two phrases


class Captions:
    def __init__(self) -> None:
        self._is_showing = False
        self._games_title = ""
        self._our_title = ""  # the one that we last set
        self._last: Picture | None = None

    def show(self, picture: Picture, status: str, hints: tuple[str, ...]) -> None:
        """Show the picture with a strip of text. In a pause, the same one comes again and again."""
        is_new, self._last = picture is not self._last, picture
        was_showing, self._is_showing = self._is_showing, bool(status or hints)
        surface = picture.surface
        if surface is None:
            self._show_in_title(picture, [status, *hints])
            if is_new:  # A second swap would bring back the picture before.
                picture.show()
        elif self._is_showing:
            strip = _strip(status, hints, surface.get_width())
            place = strip.get_rect(bottom=surface.get_height()).clip(surface.get_rect())
            bottom = surface.subsurface(place)  # which is free of the game's clip
            covered = bottom.get_buffer().raw  # as bytes, because a blit back might blend
            bottom.blit(strip, (0, 0))
            picture.show_whole()
            bottom.get_buffer().write(covered)
        elif was_showing:
            picture.show_whole()
        else:
            picture.show()

    def _show_in_title(self, picture: Picture, phrases: list[str]) -> None:
        if (title := picture.get_title()) != self._our_title:
            self._games_title = title
        self._our_title = "   ".join(filter(None, [self._games_title, *phrases]))
        if self._our_title != title:
            picture.set_title(self._our_title)


def show_error(text: str) -> None:
    """In a window of our own, since the game has none that works."""
    pygame.display.init()
    if not (screen := pygame.display.get_surface()) or screen.get_size() != (900, 420):
        screen = set_mode((900, 420))
    pygame.font.init()
    font = pygame.font.Font(None, 22)
    screen.fill(_NIGHT)
    rows = [line[at : at + 105] for line in text.splitlines() for at in range(0, len(line), 105)]
    rows = [row for row in rows if row.strip(" ^~")]  # Those marks need letters of one width.
    for number, row in enumerate(rows[-16:]):
        screen.blit(font.render(row.replace("\0", ""), True, _TEXT), (16, 16 + 22 * number))
    strip = _strip("The run is kept", ("Fix the code, save it, and press F5",), 900)
    screen.blit(strip, strip.get_rect(bottom=420))
    flip()


@lru_cache(maxsize=1)
def _strip(status: str, hints: tuple[str, ...], width: int) -> pygame.Surface:
    pygame.font.init()
    font = pygame.font.Font(None, max(14, min(22, width // 34)))
    phrases = [font.render(status, True, _AMBER)] if status else []
    phrases += [font.render(hint, True, _TEXT) for hint in hints]
    x, y, places = _MARGIN, _MARGIN, []
    for phrase in phrases:
        if x > _MARGIN and x + phrase.get_width() > width:
            x, y = _MARGIN, y + font.get_linesize()
        places.append((x, y))
        x += phrase.get_width() + _GAP
    strip = pygame.Surface((width, y + font.get_height() + _MARGIN))
    strip.fill(_NIGHT)
    strip.blits(list(zip(phrases, places, strict=True)))
    return strip
