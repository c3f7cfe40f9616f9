#!/usr/bin/env bash
# The starter project builds outside the workspace, with the kernel from a git URL, and runs under QEMU.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_qemu
need_targets thumbv7m-none-eabi
need_apt git git

mkdir "$SCRATCH/mote-for-starter"
cp -R Cargo.toml kernel host-sim tests/docs "$SCRATCH/mote-for-starter"
cp -R firmware/starter "$SCRATCH/starter"
(
    cd "$SCRATCH/mote-for-starter"
    mkdir tests
    mv docs tests
    git init --quiet
    git add --all
    git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m 'Under test'
)
trap 'rm -rf "$SCRATCH" "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/mote-for-starter-*' EXIT
cd "$SCRATCH/starter"
sed -i.before "s|https://example.com/mote.git|file://$SCRATCH/mote-for-starter|" Cargo.toml

# The macros that the boards have built serve here too.
export CARGO_TARGET_DIR=$ROOT/firmware/target
cargo clippy --quiet --release -- -D warnings
cargo build --quiet --release
run() {
    timeout 30 cargo run --quiet --release "$@" </dev/null 2>"$SCRATCH/errors" || fail "$(cat "$SCRATCH/errors")"
}

same "what the starter says" "$(run)" "the ball rests at 25 cm"
# A fall of 1.75 m ends at √(2gh) = 586 cm/s, and a step adds 16.
said=$(run --bin embassy)
speed=${said//[!0-9]/}
((speed >= 586 - 16 && speed <= 586 + 16)) || fail "the embassy task says '$said'"
echo "the starter project runs under QEMU, also in an embassy task"
