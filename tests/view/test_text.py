"""Hints, titles and toasts: long, with keys, and in any script."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from game.desktop.fonts import Manrope
from game.desktop.system_fonts import families_for
from game.play.text_problems import hint_problems, title_problems
from game.view.interface.canvas import Canvas
from game.view.interface.toast import Toast
from game.view.interface.wrapping import wrap
from game.world.level import Kind
from tests.arena import arena, obj
from tests.live import ROOT
from tests.needs import need

LONG = ("Jump over the spikes and run to the flag. " * 12)[:491]
NO_FONT = "\U0010fffd"
FONT = Manrope()


def need_font(words):
    need(all(families_for(words).values()), f"a font that has {words!a}")


def sign(play, text):
    """What is drawn for a hint beside the player."""
    rig = play(arena(obj(Kind.HINT, 22, 12, text=text)), size=(1280, 720))
    [(layer, _, top, opacity)] = rig.draw_list().signs
    assert opacity == 1
    return [text._replace(y=top + text.y) for text in layer.texts]


def pieces(words):
    return [piece for piece, _ in FONT.pieces(words, 20, False)]


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("word", ["Focus", "Rewind", "ENERGY"])
def test_the_letters_of_small_text_stand_within_a_pixel_of_their_true_places(word, bold):
    def ink_passed(size_px, places):
        """The share of the word's ink that is left of each place, given in text sizes."""
        ink = np.cumsum([0, *FONT.picture(word, size_px, bold)[0].sum(axis=0)])
        return np.interp(places * size_px, np.arange(len(ink)), ink / ink[-1])

    for size_px in range(6, 14):
        width = FONT.width(word, size_px, bold)
        places = np.arange(width) / size_px
        assert ink_passed(size_px, places) == pytest.approx(ink_passed(200, places), abs=1 / width)


def test_a_long_hint_is_drawn_whole_and_clear_of_the_hud(play):
    texts = sign(play, LONG)
    assert " ".join(text.words for text in texts) == LONG.strip()
    assert all(82 < text.y < 674 for text in texts)
    assert hint_problems(LONG) == []


def test_a_sign_is_laid_out_once_and_moves_and_fades_as_the_player_walks_away(play):
    rig = play(arena(obj(Kind.HINT, 14, 12, text="WWWW")), "0 press right", size=(1280, 720))
    renderer, seen = rig.app.renderer, []
    while (frame := rig.draw_list()).signs:
        [(layer, x, y, opacity)] = frame.signs
        renderer.draw(replace(frame, signs=[]))
        bare = renderer.read().astype(int)
        renderer.draw(frame)
        change = np.abs(renderer.read() - bare).max(axis=2)
        rows, columns = np.nonzero(change > change.max() * 0.8)
        [text] = layer.texts
        assert abs(columns.min() - x - text.x) <= 2 and rows.min() < y + text.y < rows.max()
        seen.append((layer, x, opacity, change.max()))
        rig.run(0.2)
    first, last = seen[0], seen[-1]
    assert last[0] is first[0] and last[1] < first[1] and last[2] < first[2] == 1
    assert last[3] == pytest.approx(first[3] * last[2], abs=25)


@pytest.mark.parametrize("text", ["line\n" * 13, "跳" * 500])
def test_a_hint_of_too_many_lines_is_cut_with_a_mark_and_a_warning(play, text):
    texts = sign(play, text)
    assert (len(texts), texts[-1].words[-1]) == (12, "…")
    assert "is too long, and is cut after 12 lines" in hint_problems(text)


@pytest.mark.parametrize("typed", ["{Slow_Motion}", "{SLOW MOTION}", "{ slow-motion }"])
def test_a_key_is_shown_however_its_action_is_typed(play, typed):
    assert [text.words for text in sign(play, f"Tap {typed}")] == ["Tap ", "M"]
    assert hint_problems(typed) == []


def test_an_unknown_key_and_a_character_with_no_font_are_named():
    key, font = hint_problems(f"{{jmup}} {NO_FONT}")
    assert "'jmup'; did you mean 'jump'" in key
    assert "U+10FFFD" in font
    assert title_problems(NO_FONT) == [font]


def test_a_title_gets_a_warning_exactly_when_the_results_cut_it(play):
    outcomes = set()
    for length in range(20, 50, 3):
        title = ("The cave of many winding ways " * 2)[:length].strip()
        rig = play(replace(arena(obj(Kind.GOAL, 20.5)), title=title), size=(1280, 720))
        rig.run(3)
        shown = [text.words for layer in rig.draw_list().layers for text in layer.texts]
        assert any(words.startswith("The cave") for words in shown)
        assert bool(title_problems(title)) == (title not in shown)
        outcomes.add(title in shown)
    assert outcomes == {True, False}


def test_a_long_toast_wraps_and_is_cut_with_a_mark():
    def lines(words):
        canvas = Canvas((1000, 720), FONT)
        Toast(words).draw(canvas, low=False)
        return [text.words for text in canvas.layer.texts]

    assert " ".join(lines(LONG[:200])) == LONG[:200].strip()
    assert (len(lines(LONG)), lines(LONG)[-1][-1]) == (4, "…")


def test_text_with_no_spaces_wraps_but_not_before_a_full_stop_or_inside_a_key():
    for start in range(8):
        text = "跳" * start + "按住{jump}跳。" * 20
        lines = wrap(text, 48)
        assert "".join(lines) == text
        assert all(line[0] != "。" and line.count("{") == line.count("}") for line in lines)
        assert max(len(line.replace("{jump}", "键键")) for line in lines) <= 28


def test_korean_wraps_at_spaces():
    text = " ".join(["점프하세요"] * 20)
    assert " ".join(wrap(text, 48)) == text


@pytest.mark.parametrize("letters", ["跳坑", "こジ", "점프", "قز", "קפ"])
def test_each_script_gets_real_glyphs(letters):
    need_font(letters)
    pictures = {FONT.picture(letter, 20, False)[0].tobytes() for letter in letters + NO_FONT}
    assert len(pictures) == 3
    assert hint_problems(letters) == []


def test_right_to_left_text_keeps_numbers_and_latin_words_in_order(play):
    need_font("שלום עולם")
    assert pieces("שלום Block Dash עולם (1.5)") == [
        "(",
        "1.5",
        ")",
        "עולם",
        "Block",
        "Dash",
        "שלום",
    ]
    assert pieces("Say שלום עולם now") == ["Say", "עולם", "שלום", "now"]
    texts = sorted(sign(play, "שלום {jump} עולם"), key=lambda text: text.x)
    assert [pieces(text.words) for text in texts] == [["עולם"], ["Space"], ["שלום"]]


def test_any_characters_can_be_drawn():
    rng = random.Random(1)
    for _ in range(25):
        codes = [rng.randrange(rng.choice([0x100, 0x1100, 0x3400, 0x20000])) for _ in range(30)]
        for line in wrap("".join(map(chr, codes)) + "\u200f\u0301 \u200d", 20):
            assert all(FONT.picture(piece, 20, False)[0].size for piece in pieces(line))


def test_latin_text_never_searches_the_installed_fonts():
    program = """
from game.play.text_problems import hint_problems, title_problems
import pygame
pygame.font.get_fonts = pygame.font.match_font = None
print(hint_problems("{jump} caf\\xe9 \\u2192") + title_problems("Zo\\xeb\\u2026"))
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"[]"


def test_either_pygame_joins_arabic_and_writes_hebrew_from_the_right(each_pygame):
    need_font("سلלם")
    program = f"""
from game.desktop.fonts import Manrope
font = Manrope()
assert font.width({"سسس"!a}, 40, False) < 0.9 * 3 * font.width({"س"!a}, 40, False)
picture, _ = font.picture({"לםםם"!a}, 40, False)
top_row = picture[picture.any(axis=1)][0]  # Only the first letter is tall.
assert top_row.argmax() > 0.7 * len(top_row)
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
