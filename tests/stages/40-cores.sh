#!/usr/bin/env bash
# Every bundled scene gives the same hash on the desktop, in debug and release, and on all five cores.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_host_sim
need_python
# The debug build that the `desktop` stage has made. `cargo build` would make another, with other features.
cargo test --quiet --locked --workspace --no-run

scenes=()
for file in host-sim/scenes/*.toml tests/scenes/*.toml; do
    scenes+=("$file")
    release=$("$HOST_SIM" run "$file" --json | json hash)
    same "the hash of $file in a debug build" "$(target/debug/host-sim run "$file" --json | json hash)" "$release"
done
echo "${#scenes[@]} scenes give equal hashes in debug and release"

"$HOST_SIM" test "${scenes[@]}" --on m0,m3,m4,m7,m33
