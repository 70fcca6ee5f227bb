"""scripts/play, in a copy of the scripts whose "game" only says which Python runs it."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.live import ROOT
from tests.replays.test_kept import another_python
from tests.xvfb import windows_lacks

pytestmark = windows_lacks("sh")


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    with (root / "scripts/setup.sh").open("a") as setup:
        setup.write("need_packages() { :; }\n")
    (root / "main.py").write_text("import sys; print(sys.version)")
    for name in "requirements.txt", "pyproject.toml":
        (root / name).touch()
    return root


def play(checkout, python=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHON"}
    env |= {"PYTHON": str(python)} if python else {}
    return subprocess.run([checkout / "scripts/play"], env=env, capture_output=True, text=True)


def test_a_new_choice_of_python_is_obeyed_and_then_remembered(checkout):
    if not (other := another_python()):
        pytest.skip("there is no second Python here")
    (checkout / "requirements.txt").write_text("./missing.whl")
    assert play(checkout, other).returncode != 0  # a failed first install
    (checkout / "requirements.txt").write_text("")
    assert play(checkout, sys.executable).stdout.strip() == sys.version
    (checkout / ".venv/mark").touch()
    for python in sys.executable, None:
        assert play(checkout, python).stdout.strip() == sys.version
        assert (checkout / ".venv/mark").exists()


def test_a_python_that_does_not_exist_is_named(checkout):
    ran = play(checkout, "python9")
    assert ran.returncode == 2
    assert "PYTHON is 'python9'" in ran.stderr


def test_the_requirements_take_an_older_wheel_before_a_newer_source_package(tmp_path):
    with zipfile.ZipFile(tmp_path / "native-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "native-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: native\nVersion: 1"
        )
        wheel.writestr("native-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    (tmp_path / "native-2.tar.gz").write_text("cannot be built")
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    options = [line for line in lines if line.startswith("-")]
    (tmp_path / "requirements.txt").write_text("\n".join([*options, "native"]))
    pip = "-m pip download --no-index --find-links . --dest chosen -r requirements.txt"
    subprocess.run([sys.executable, *pip.split()], cwd=tmp_path, check=True, capture_output=True)
    assert [path.suffix for path in (tmp_path / "chosen").iterdir()] == [".whl"]
