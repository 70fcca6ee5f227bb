"""Measures text and renders it as alpha masks at exact pixel sizes, with pygame's font module."""

import math
import re
from functools import lru_cache
from string import digits
from unicodedata import bidirectional, category, name, normalize

import numpy as np
import pygame
from numpy.typing import NDArray

from game.desktop.system_fonts import OWN, families_for, font_file

# A word is rendered whole, which keeps its kerning. Digits are rendered one by one, so that numbers
# do not fill the atlas. In a time or a decimal they are equally wide, so a timer does not jitter.
_PIECE = re.compile(r"[0-9]|[^0-9 ]{1,16}| ")
_TIME_OR_DECIMAL = re.compile(r"[0-9][.:][0-9]")
_UNDRAWABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_CAP_HEIGHT = 0.72  # This and the next two are in text sizes.
_DIGIT_WIDTH = 0.62
_SPACE_WIDTH = 0.26
# SDL_ttf starts each letter on a whole pixel, which spaces small text unevenly. So smaller text is
# rendered at this size, and scaled down.
_RENDERED_PX = 96

# Each piece of a line is Left-to-right, Right-to-left, a Number, or neutral (a dot).
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N"}
_NUMBER_OR_LETTER = re.compile(r"[0-9]+(?:[.,:/][0-9]+)*%?|.")
_MIRRORED = dict(zip("()[]{}<>«»", ")(][}{><»«", strict=True))

# Letters join and reorder only if the font is told their script. Its code is the start of their
# Unicode names, such as "Arab" for "ARABIC LETTER BEH", except for these.
_SCRIPT_CODES = {"Guja": "Gujr", "Gurm": "Guru", "Kann": "Knda", "Khme": "Khmr", "Lao ": "Laoo"}
_SCRIPT_CODES |= {"Mala": "Mlym", "Myan": "Mymr", "Oriy": "Orya", "Syri": "Syrc", "Tami": "Taml"}
_SCRIPT_CODES |= {"Tibe": "Tibt"}


@lru_cache(maxsize=64)
def _font(family: str, size_px: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(font_file(family, bold), size_px)


def _enlargement(size_px: int) -> float:
    return max(_RENDERED_PX / size_px, 1)


def _prepare(piece: str, size_px: int, bold: bool) -> tuple[pygame.font.Font, str]:
    """The enlarged font for a piece, set to its script and direction, and the text to give it."""
    family = families_for(piece).get(piece[0]) or OWN
    font = _font(family, max(size_px, _RENDERED_PX), bold)
    if family == OWN:
        return font, piece
    backwards = _direction(piece) == "R"
    script = name(piece[0], "")[:4].title().ljust(4) if piece[0].isalpha() else "Zyyy"
    font.set_script(_SCRIPT_CODES.get(script, script))
    if not hasattr(font, "set_direction"):  # Plain pygame only writes from left to right.
        return font, piece[::-1] if backwards else piece
    font.set_direction(pygame.DIRECTION_RTL if backwards else pygame.DIRECTION_LTR)
    return font, piece


@lru_cache(maxsize=2048)
def _advance(piece: str, size_px: int, bold: bool) -> int:
    font, text = _prepare(piece, size_px, bold)
    return round(font.size(text)[0] / _enlargement(size_px))


def _direction(piece: str) -> str:
    return _DIRECTIONS.get(bidirectional(piece[0]), ".")


def _split(words: str) -> list[str]:
    """The pieces of a line, from left to right. Each has one font and one direction."""
    if words.isascii() and words.isprintable():  # the timers, on every frame
        return _PIECE.findall(words)
    words = normalize("NFC", _UNDRAWABLE.sub(" ", words))
    families = families_for(words)
    if words.isprintable() and all(family == OWN for family in families.values()):
        return _PIECE.findall(words)
    pieces: list[str] = []
    style = None
    for token in _NUMBER_OR_LETTER.findall(words):
        letter = token[0]
        family = families.get(letter, OWN)
        direction = _direction(letter)
        joins = category(letter).startswith("M") or letter in "\u200c\u200d"  # accents, joiners
        if pieces and (joins or (direction != "." and style == (family, direction))):
            pieces[-1] += token
        else:
            pieces.append(" " if letter.isspace() else token)
            style = category(letter) != "Cf" and (family, direction)
    return [piece for piece in _in_visual_order(pieces) if category(piece[0]) != "Cf"]


def _in_visual_order(pieces: list[str]) -> list[str]:
    """A small part of Unicode's bidirectional algorithm, which SDL_ttf leaves to its caller."""
    directions = "".join(map(_direction, pieces))
    backwards = directions.lstrip(".N").startswith("R")
    # Reverse each run that goes against the line's direction, then all of a right-to-left line.
    for run in re.finditer("L([^R]*[LN])?" if backwards else "R([^L]*[RN])?", directions):
        pieces[run.start() : run.end()] = _reversed(pieces[run.start() : run.end()])
    return _reversed(pieces) if backwards else pieces


def _reversed(pieces: list[str]) -> list[str]:
    return [_MIRRORED.get(piece, piece) for piece in reversed(pieces)]


@lru_cache(maxsize=1024)
def _lay_out(words: str, size_px: int, bold: bool) -> tuple[tuple[tuple[str, int], ...], int]:
    pieces = []  # each with its x
    x = 0
    tabular = _TIME_OR_DECIMAL.search(words)
    for piece in _split(words):
        width = _advance(piece, size_px, bold)
        in_column = tabular and len(piece) == 1 and piece in digits
        pitch = round(size_px * _DIGIT_WIDTH) if in_column else width
        if piece == " ":
            pitch = math.ceil(size_px * _SPACE_WIDTH)
        elif width:
            pieces.append((piece, x + (pitch - width) // 2))
        x += pitch
    return tuple(pieces), x


class Manrope:
    """The game's typeface (Open Font License), with system fonts for the characters it lacks."""

    def width(self, words: str, size_px: int, bold: bool) -> int:
        return _lay_out(words, size_px, bold)[1]

    def pieces(self, words: str, size_px: int, bold: bool) -> tuple[tuple[str, int], ...]:
        return _lay_out(words, size_px, bold)[0]

    def picture(self, piece: str, size_px: int, bold: bool) -> tuple[NDArray[np.uint8], int]:
        font, text = _prepare(piece, size_px, bold)
        large = font.render(text, True, "white")
        times = _enlargement(size_px)
        baseline = math.ceil(font.get_ascent() / times)
        above = round(baseline * times) - font.get_ascent()  # so that letters stand on a whole row
        width = math.ceil(large.get_width() / times)
        height = math.ceil((above + large.get_height()) / times)
        padded = pygame.Surface((round(width * times), round(height * times)), pygame.SRCALPHA)
        padded.blit(large, (0, above))
        coverage = pygame.surfarray.array_alpha(
            pygame.transform.smoothscale(padded, (width, height))
        )
        return np.ascontiguousarray(coverage.T), baseline - round(size_px * _CAP_HEIGHT / 2)
