"""scripts/play.cmd, beside a run.py that only says how its Python was started."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[1] / "scripts"

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="only Windows runs .cmd files")


@pytest.mark.parametrize(
    ("python", "optimised"),
    [("python -O", "1"), (sys.executable, "0"), (f'"{sys.executable}" -O', "1")],
    ids=["a command with a flag, as py -3.13 is", "a file", "a quoted file with a flag"],
)
def test_the_choice_of_python_may_be_a_command_or_a_file(tmp_path, python, optimised):
    for name in "play.cmd", "find-python.cmd":
        shutil.copy(SCRIPTS / name, tmp_path)
    (tmp_path / "run.py").write_text("import sys; print(sys.flags.optimize, *sys.argv[1:])")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PYTHON": python, "PATH": path}
    command = ["cmd", "/c", "play.cmd", "--check"]
    printed = subprocess.check_output(command, cwd=tmp_path, env=env, text=True, timeout=60)
    assert printed.split() == [optimised, "play", "--check"]
