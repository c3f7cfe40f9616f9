#!/usr/bin/env bash
# Random scenes, which use every feature between them, give equal hashes on the desktop, an M0 and an M4.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

need_host_sim
need_python
tests/check_random_scenes.py "$HOST_SIM" "$SCRATCH"
