"""Measures text and renders it as alpha masks at exact pixel sizes, with pygame's font module."""

import re
from functools import lru_cache

import font_manrope
import numpy as np
import pygame
from numpy.typing import NDArray

# A word is rendered whole, which keeps its kerning. Digits are rendered one by one, so that numbers
# do not fill the atlas. In a time or a decimal they are equally wide, so a timer does not jitter.
_PIECE = re.compile(r"[0-9]|[^0-9 ]{1,16}| ")
_TIME_OR_DECIMAL = re.compile(r"[0-9][.:][0-9]")
_UNDRAWABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_CAP_HEIGHT = 0.72


@lru_cache(maxsize=64)
def _font(size_px: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    file = font_manrope.font_files["ManropeExtraBold" if bold else "ManropeSemiBold"]
    return pygame.font.Font(file, size_px)


@lru_cache(maxsize=2048)
def _advance(piece: str, size_px: int, bold: bool) -> int:
    return _font(size_px, bold).size(piece)[0]


@lru_cache(maxsize=1024)
def _lay_out(words: str, size_px: int, bold: bool) -> tuple[tuple[tuple[str, int], ...], int]:
    pieces, x, tabular = [], 0, _TIME_OR_DECIMAL.search(words)
    for piece in _PIECE.findall(_UNDRAWABLE.sub(" ", words)):
        width = _advance(piece, size_px, bold)
        pitch = _advance("0", size_px, bold) if tabular and "0" <= piece[0] <= "9" else width
        if piece == " ":
            pitch = round(size_px * 0.28)
        elif width:
            pieces.append((piece, x + (pitch - width) // 2))
        x += pitch
    return tuple(pieces), x


class Manrope:
    """The game's typeface, which is under the Open Font License."""

    def width(self, words: str, size_px: int, bold: bool) -> int:
        return _lay_out(words, size_px, bold)[1]

    def pieces(self, words: str, size_px: int, bold: bool) -> tuple[tuple[str, int], ...]:
        return _lay_out(words, size_px, bold)[0]

    def picture(self, piece: str, size_px: int, bold: bool) -> tuple[NDArray[np.uint8], int]:
        font = _font(size_px, bold)
        surface = font.render(piece, True, "white")
        coverage = np.ascontiguousarray(pygame.surfarray.array_alpha(surface).T)
        return coverage, font.get_ascent() - round(size_px * _CAP_HEIGHT / 2)
