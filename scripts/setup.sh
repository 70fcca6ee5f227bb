# Shared by the shell scripts: finds Python, and installs system packages. They set `root` first.

GAME_PACKAGES="libegl1 libgl1 libgl1-mesa-dri libx11-6 libxext6 libxi6 libxrandr2"
python=$root/.venv/bin/python
if [ -n "${PYTHON:-}" ]; then
    python=$PYTHON
    command -v "$python" >/dev/null || {
        echo "PYTHON is '$python', but there is no such program." >&2
        exit 2
    }
elif ! "$python" -c 'import pip' 2>/dev/null; then
    python=python3
fi

# need_packages PACKAGE...: install the missing ones when root; otherwise say how, and stop.
need_packages() {
    command -v apt-get >/dev/null || return 0 # Elsewhere the game itself names what it lacks.
    [ "$python" = "$root/.venv/bin/python" ] || "$python" -c 'import ensurepip' 2>/dev/null ||
        set -- python3 python3-venv "$@"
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
