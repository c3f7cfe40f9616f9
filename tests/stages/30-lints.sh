#!/usr/bin/env bash
# clippy and rustdoc without warnings, for every target and feature.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_targets "${CORTEX_M_TARGETS[@]}"
clippy() {
    cargo clippy --quiet --locked "$@" -- -D warnings
}

clippy --workspace --all-targets --all-features
for feature in '' defmt mint embedded-graphics; do
    clippy -p mote-physics --target thumbv6m-none-eabi --features "$feature"
done
clippy -p mote-physics --all-features "${CORTEX_M_TARGETS[@]/#/--target=}"
cp Cargo.lock tests/fuzz/
cargo clippy --quiet --manifest-path tests/fuzz/Cargo.toml --no-default-features --target-dir target -- -D warnings
(cd firmware && clippy --release "${CORTEX_M_TARGETS[@]/#/--target=}")

RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --workspace --all-features --no-deps --lib
