"""The fields of `LevelObject` and `Level` are the only list of a map's properties."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from game.levels.loading import load_level
from game.resources import ASSETS
from game.world.level import Kind, Level, LevelObject, properties

ROOT = Path(__file__).parents[2]


def test_tileds_classes_have_the_games_properties_and_defaults(tmx, caplog):
    classes = ElementTree.parse(ASSETS / "levels/objecttypes.xml").getroot()
    listed = {kind.get("name"): {one.get("name") for one in kind} for kind in classes}
    declared = {
        kind.value: {one.name for *_, one in properties(LevelObject) if kind in one.kinds}
        for kind in Kind
    }
    assert listed == declared, "make assets/levels/objecttypes.xml match game/world/level.py"
    for kind in classes:
        defaults = "".join(
            f'<property name="{one.get("name")}" value="{one.get("default", "")}"/>' for one in kind
        )
        bare, spelt_out = (
            load_level(tmx(objects=f'<object type="{kind.get("name")}">{inside}</object>'))
            for inside in ("", f"<properties>{defaults}</properties>")
        )
        assert bare == spelt_out
    assert "using the default" not in caplog.text


def test_every_optional_field_is_a_property_whose_range_holds_its_default(tmx):
    """Otherwise a replay would lose the field, or would be refused as damaged."""
    level = load_level(tmx())
    assert {field for field, *_ in properties(LevelObject)} == set(LevelObject._fields[5:])
    for owner, plain in (Level, level), (LevelObject, LevelObject(Kind.COIN, 0, 0)):
        for field, type_, one in properties(owner):
            if type_ is int:
                assert one.least <= getattr(plain, field) / one.scale <= one.most, field


NEW_FIELDS = {
    "\n    @property\n    def centre": """
    lift: Annotated[int, Property("lift", (Kind.COIN,), 0, 9, TILE)] = 7
    becomes: Annotated[Kind, Property("becomes", (Kind.COIN,))] = Kind.COIN
""",
    "\n    def cell(": '    windy: Annotated[bool, Property("wind")] = False\n',
}
NEW_MAP = """
<map width="1" height="1" tilewidth="8" tileheight="8">
 <properties><property name="wind" value="true"/></properties>
 <objectgroup><object type="coin"><properties>
  <property name="lift" value="1.5"/><property name="becomes" value="Goal"/>
 </properties></object></objectgroup>
</map>"""
ROUND_TRIP = """
import sys
from dataclasses import replace
from pathlib import Path
from game.levels.loading import load_level
from game.saves.replays import load_replay, save_replay
from game.world.replay import Playback
old = load_replay(Path(sys.argv[1]))
Playback(old)  # raises if it diverges
save_replay(Path("new.replay"), replace(old, level=load_level(Path("new.tmx"))))
for level in old.level, load_replay(Path("new.replay")).level:
    print(level.windy, level.objects[0].lift, level.objects[0].becomes)
"""


def test_new_fields_reach_maps_and_replays_with_no_other_edit(tmp_path):
    source = shutil.copytree(ROOT / "game", tmp_path / "game") / "world/level.py"
    text = source.read_text(encoding="utf-8")
    for before, fields in NEW_FIELDS.items():
        text = text.replace(before, fields + before)
    source.write_text(text, encoding="utf-8")
    (tmp_path / "new.tmx").write_text(NEW_MAP, encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-c", ROUND_TRIP, ROOT / "tests/replays/playground.rules-1.replay"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert result.stdout.splitlines() == ["False 7 coin", "True 15000 goal"], result.stderr
