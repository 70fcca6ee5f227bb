"""Set up `.venv` if need be, then play or test. scripts/play, scripts/test and their .cmd twins
for Windows all end here. It uses only the standard library, since nothing is installed yet.

    python scripts/run.py play|test|pytest [ARGUMENT...]
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).absolute().parent.parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"
PYTHON = str(VENV / ("Scripts/python.exe" if WINDOWS else "bin/python"))
PLAIN_PYGAME = VENV / "plain-pygame"  # apart, because it would overwrite pygame-ce
IDENTITY = "import os, sys; print(ascii(os.path.realpath(sys.base_prefix)), sys.version)"


def python(*arguments: str) -> None:
    """Run the environment's Python, and exit if it fails."""
    if status := subprocess.call([PYTHON, *arguments], cwd=ROOT):
        sys.exit(status)


def works(*arguments: str) -> bool:
    try:
        return subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def made_by_another_python() -> bool:
    """Only a Python that the user has chosen replaces the one that made the environment."""
    if not os.environ.get("PYTHON"):
        return False
    ours = subprocess.check_output([sys.executable, "-c", IDENTITY])
    return not works("-c", IDENTITY) or subprocess.check_output([PYTHON, "-c", IDENTITY]) != ours


def make_venv() -> None:
    replace = VENV.exists() and made_by_another_python()
    # An environment that another tool made may lack only pip.
    if not replace and (works("-c", "import pip") or works("-m", "ensurepip")):
        return
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may run this script)
        print("Block Dash needs Python 3.11 or later. Set PYTHON to one.", file=sys.stderr)
        sys.exit(2)
    if replace:
        print(f"Making .venv again, with {sys.executable}", file=sys.stderr, flush=True)
    if VENV.is_symlink():
        VENV.unlink()  # `--clear` would empty the environment that it points to.
    if status := subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit(status)


def install(name: str, *commands: "list[str]") -> None:
    """Run `pip install` with each list, unless that was done for these same requirements."""
    lists = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(subprocess.check_output([PYTHON, "-V"]) + lists).digest()
    stamp = VENV / f"installed-{name}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing Python packages into .venv", file=sys.stderr, flush=True)
    for words in commands:
        pip = [PYTHON, "-m", "pip", "install", "-q", "--prefer-binary", *words]
        if status := subprocess.call(pip, cwd=ROOT, stdout=sys.stderr):
            sys.exit(status)
    stamp.write_bytes(wanted)


def play(arguments: "list[str]") -> None:
    install("play", ["-r", "requirements.txt"])
    command = [PYTHON, str(ROOT / "main.py"), *arguments]
    if not WINDOWS:
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # The game gets Ctrl-C too, and saves.
    sys.exit(subprocess.call(command))


def install_test_tools() -> None:
    # Python 3.11's own pip is too old for --group.
    install("test", ["pip>=25.1"], ["-r", "requirements.txt", "--group", "test"])
    if works("-c", "import sys; sys.exit(sys.version_info >= (3, 14))"):  # it has no later wheels
        install("plain", ["--upgrade", "--target", str(PLAIN_PYGAME), "--group", "plain-pygame"])
        os.environ["BLOCK_DASH_PLAIN_PYGAME"] = str(PLAIN_PYGAME)


def test(arguments: "list[str]") -> None:
    install_test_tools()
    python("-m", "ruff", "check", ".")
    python("-m", "ruff", "format", "--check", ".")
    for platform in "linux", "win32", "darwin":
        python("-m", "mypy", "--platform", platform, "--cache-dir", f".mypy_cache/{platform}")
    python("-c", "from importlinter.cli import lint_imports_command as lint; lint()")
    pytest(arguments)


def pytest(arguments: "list[str]") -> None:
    install_test_tools()
    # On Linux each test has a desktop of its own. Elsewhere they share the one keyboard.
    parallel = ["-n", "2", "--dist", "worksteal"] if sys.platform == "linux" else []
    # Only apt-get is known to have installed every tool, so elsewhere a missing one is a skip.
    strict = ["--require-tools"] if shutil.which("apt-get") else []
    python("-m", "pytest", "-q", *strict, *parallel, *arguments)


if __name__ == "__main__":
    make_venv()
    {"play": play, "test": test, "pytest": pytest}[sys.argv[1]](sys.argv[2:])
