#!/usr/bin/env bash
# The tests of the kernel and host-sim, and the examples in the docs.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_qemu
need_targets "${CORTEX_M_TARGETS[@]}"
cargo test --locked --workspace --no-fail-fast --quiet
