"""Each recipe of CONTRIBUTING.md is followed on a copy of the project, and does what it says."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import need_opengl

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
RECIPES = dict(re.findall(r"(?ms)^### Add an? ([\w ]+)$.*?^```diff\n(.*?)^```", PAGE))

MAP = f"""
<map width="20" height="8" tilewidth="32" tileheight="32">
 <tileset firstgid="1" source="assets/levels/tiles.tsx"/>
 <layer width="20" height="8"><data encoding="csv">{",".join("0" * 140 + "1" * 20)}</data></layer>
 <objectgroup>
  <object type="spawn" x="32" y="200"/><object type="goal" x="600" y="200"/>
  <object type="coin" x="200" y="160"/>
  <object type="hint" x="64" y="100"><text>Hello</text></object>
  <object type="enemy" x="320" y="200">
   <properties><property name="hops" value="true"/></properties>
  </object>
 </objectgroup>
</map>"""

# Each trial is a test that runs inside the copy, on MAP.
TRIALS = {
    "enemy": """
        rig = play("map.tmx", drawn=True)
        places = []
        for _ in range(3):
            rig.run(0.4)
            (enemy,) = rig.game.director.run.state.enemies
            places.append((enemy.x, enemy.y))
        (x, top), (same_x, bottom), top_again = places
        assert (same_x, bottom - top, top_again) == (x, 20_000, (x, top))
    """,
    "shader effect": """
        rig = play("map.tmx", size=(640, 360))
        heights = []
        for _ in range(8):
            rig.run(0.25)
            u, _ = rig.draw_list().scenery.frustum.uv(200 / 32, 0)
            red, green, blue = rig.picture()[60:300, round(640 * u)].T
            heights.append(((red > 200) & (green > 150) & (red > blue + 40)).sum())
        assert max(heights) > 2 * min(heights) > 0
    """,
    "option": """
        rig = play("map.tmx")
        rig.run(0.1)
        assert rig.draw_list().signs
        rig.tap("pause", "up", "up", "confirm", "down", "confirm")
        rig.tap(*["down"] * [row.label for row in rig.game.menu_stack.top.items].index("Hints"))
        rig.tap("confirm", "pause", "pause", "pause")
        rig.run(1)
        assert not rig.game.store.settings.hints and not rig.sample["menu"]
        assert not rig.draw_list().signs
    """,
}


def follow(recipe, folder):
    for name, hunk in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)+)", recipe):
        before, after = (
            "".join(line[1:] for line in hunk.splitlines(keepends=True) if line[0] != left_out)
            for left_out in "+-"
        )
        text = (folder / name).read_text("utf-8")
        assert text.count(before) == 1, f"CONTRIBUTING.md no longer matches {name}"
        (folder / name).write_text(text.replace(before, after), "utf-8")


@pytest.mark.parametrize(("name", "diff"), [pytest.param(*r, id=r[0]) for r in RECIPES.items()])
def test_a_recipe_works(name, diff, tmp_path):
    need_opengl()
    for part in "dashclock", "game", "shaders", "assets", "tests":
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("*.wav"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    follow(diff, tmp_path)
    (tmp_path / "map.tmx").write_text(MAP, "utf-8")
    (tmp_path / "tests/test_trial.py").write_text(f"def test_it(play):{TRIALS[name]}", "utf-8")
    command = [sys.executable, "-m", "pytest", "tests/test_trial.py"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "1 passed" in ran.stdout, ran.stdout + ran.stderr
