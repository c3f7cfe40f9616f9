#!/usr/bin/env bash
# The tests of the kernel and host-sim, and the examples in the docs.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_host_sim
cargo test --locked --workspace --no-fail-fast --quiet
