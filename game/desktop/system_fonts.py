"""Finds an installed font for each character that the game's own font lacks."""

import re
from contextlib import suppress
from functools import cache
from unicodedata import category

import font_manrope
import pygame

OWN = ""  # stands for the game's own font, where a family's name is expected
_PREFERRED = re.compile("sans|gothic|hei|ui|arial|pingfang")  # These look most like the game's.
_UNUSABLE = re.compile("coloremoji|lastresort")  # bitmaps of one size; a box for every character
_NO_FONT_NEEDED = ("Cc", "Cf", "Cs", "Zs", "Mn")  # invisible, or an accent in its letter's font
_families: dict[str, str | None] = {}


def font_file(family: str, bold: bool) -> str:
    if family == OWN:
        return str(font_manrope.font_files["ManropeExtraBold" if bold else "ManropeSemiBold"])
    return str(pygame.font.match_font(family, bold))


def families_for(text: str) -> dict[str, str | None]:
    """The font family for each visible character that is not ASCII; None if no font has it.

    Opening every installed font is slow, so that is done only for what the fonts in use lack.
    """
    if text.isascii():
        return {}
    letters = {c for c in text if not c.isascii() and category(c) not in _NO_FONT_NEEDED}
    wanted = letters - _families.keys()
    for family in dict.fromkeys((OWN, *filter(None, _families.values()))):
        if wanted:
            wanted -= _assign(_present(family, wanted), family)
    if wanted:
        offers = {family: _present(family, wanted) for family in _installed()}
        # The font that has the most goes first, so that a word is not pieced together from several.
        for family in sorted(offers, key=lambda family: -len(offers[family])):
            wanted -= _assign(offers[family] & wanted, family)
        _assign(wanted, None)
    return {letter: _families[letter] for letter in letters}


def _assign(letters: set[str], family: str | None) -> set[str]:
    _families.update(dict.fromkeys(letters, family))
    return letters


@cache
def _installed() -> list[str]:
    names = [name for name in pygame.font.get_fonts() if name and not _UNUSABLE.search(name)]
    return sorted(names, key=lambda name: (not _PREFERRED.search(name), "mono" in name, name))


def _present(family: str, letters: set[str]) -> set[str]:
    from pygame import freetype  # Unlike pygame.font, it tells a missing glyph from a real one.

    freetype.init()
    with suppress(OSError, pygame.error):  # An installed font may be broken.
        font = freetype.Font(font_file(family, bold=False), 8)
        if font.scalable:
            return {letter for letter in letters if font.get_metrics(letter)[0]}
    return set()
