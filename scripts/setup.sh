# Shared by scripts/play and scripts/test: system packages, then the virtual environment.
# Source it from the repository's root.

GAME_PACKAGES="libegl1 libgl1 libgl1-mesa-dri libx11-6 libxext6 libxi6 libxrandr2"
python=${PYTHON:-python3}

has_venv() {
    .venv/bin/python -c 'import pip' 2>/dev/null
}

# need_packages PACKAGE...: install the missing ones when root; otherwise say how, and stop.
need_packages() {
    command -v apt-get >/dev/null || return 0 # Elsewhere the game itself names what it lacks.
    has_venv || "$python" -c 'import ensurepip' 2>/dev/null || set -- python3 python3-venv "$@"
    missing=""
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if [ "$(id -u)" != 0 ]; then
        echo "Some system packages are missing. Run this, then try again:" >&2
        echo "    sudo apt-get update && sudo apt-get install$missing" >&2
        exit 2
    fi
    echo "Installing$missing" >&2
    apt-get update -qq >&2 || true # One broken source need not be the one that has them.
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}

# need_venv NAME PIP_ARGUMENT...: install into .venv, unless that was done for these same lists.
need_venv() {
    stamp=".venv/installed-$1"
    shift
    # An environment that another tool made may lack only pip.
    if ! has_venv && ! .venv/bin/python -m ensurepip >/dev/null 2>&1; then
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
            echo "Block Dash needs Python 3.11 or later. Name one: PYTHON=python3.12 $0" >&2
            exit 2
        }
        "$python" -m venv --clear .venv >&2
    fi
    wanted=$(.venv/bin/python -V | cat - requirements.txt pyproject.toml | cksum)
    [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ] || return 0
    echo "Installing Python packages into .venv" >&2
    .venv/bin/python -m pip install -q 'pip>=25.1' >&2 # for --group
    .venv/bin/python -m pip install -q "$@" >&2
    echo "$wanted" >"$stamp"
}
