"""The maps and winning scripts of release 0.1.0, which must read and play the same for ever.

The files in this folder are never edited. The numbers below come from that release.
"""

import hashlib
import json
from pathlib import Path

import pytest

from game.levels.loading import load_level
from game.play import director

HERE = Path(__file__).parent
FIELDS = "kind x y width height text celsius flying dx dy period_steps delay_steps"
RELEASED = {  # a digest of the level as it was read, and the state hash at the script's end
    "clockwork": ("149cd01c6c05d1ca", "91a4e806d3c8ba55"),
    "crossfire": ("51240231be97d02d", "2be603052021d906"),
    "first_steps": ("6f0e874a95088e3d", "ad7e19f90606c227"),
    "frostbite": ("a296fc99788c7151", "4831e4c07da9dcdf"),
    "impact": ("55f77a9b50e2e546", "829c6fd08a597d3c"),
    "midnight": ("0afb282bfebe38b2", "8bad55f6cdea1b70"),
    "playground": ("403bc24326e07e93", "8b84f4c9c6b342b0"),
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_map_reads_as_it_did(name):
    level = load_level(HERE / f"{name}.tmx")
    objects = [[getattr(obj, field) for field in FIELDS.split()] for obj in level.objects]
    text = json.dumps([level.title, level.width, level.height, level.cells.hex(), objects])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == RELEASED[name][0]


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_script_ends_in_the_state_that_it_did(play, monkeypatch, name):
    if name == "clockwork":  # It dies, and is timed for a death that does not wait.
        monkeypatch.setattr(director, "OFFER_SECONDS", 0)
    final = play(HERE / f"{name}.tmx", HERE / f"{name}.txt", fps=10).run()
    assert (final["won"], final["state_hash"]) == (True, RELEASED[name][1])
