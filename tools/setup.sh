# shellcheck shell=bash
# Functions that install what a machine lacks, and say so. Source this file.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CORTEX_M_TARGETS=(thumbv6m-none-eabi thumbv7m-none-eabi thumbv7em-none-eabihf thumbv8m.main-none-eabihf)

# Ends the script because a tool cannot be had.
give_up() {
    echo "error: $*" >&2
    exit 2
}

# alone NAME COMMAND...: waits until no other script of this checkout runs a command under that name.
alone() {
    mkdir -p "$ROOT/target"
    (
        if command -v flock >/dev/null; then flock 7; fi
        "${@:2}"
    ) 7>"$ROOT/target/$1.lock"
}

# need_apt COMMAND DEBIAN-PACKAGE [HOMEBREW-FORMULA]
need_apt() {
    command -v "$1" >/dev/null || alone packages install_package "${@:2}"
    command -v "$1" >/dev/null || give_up "$1 is still not on the PATH"
}

# install_package DEBIAN-PACKAGE [HOMEBREW-FORMULA]
install_package() {
    if command -v apt-get >/dev/null; then
        local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
        if [ "$(id -u)" != 0 ]; then
            if [ -t 0 ]; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
        fi
        echo "installing the package $1 with apt-get" >&2
        # One source that cannot be reached fails the update, though the package may well be had.
        "${apt[@]}" update >/dev/null || true
        "${apt[@]}" install -y --no-install-recommends "$1" >/dev/null || give_up "cannot install $1: try sudo apt-get install $1"
    elif command -v brew >/dev/null; then
        echo "installing ${2:-$1} with Homebrew" >&2
        brew install "${2:-$1}" >&2 || give_up "cannot install ${2:-$1}"
    else
        give_up "please install $1: only apt-get and Homebrew are used automatically"
    fi
}

need_rust() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null || give_up "Rust is missing: see https://rustup.rs"
    need_apt cc build-essential gcc
}

need_python() {
    need_apt python3 python3 python
}

need_qemu() {
    need_apt qemu-system-arm qemu-system-arm qemu
}

# need_targets [TARGET...]: by default, those of all five cores.
need_targets() {
    [ $# -gt 0 ] || set -- "${CORTEX_M_TARGETS[@]}"
    alone targets "$ROOT/tools/add-rust-targets" "$@"
}
