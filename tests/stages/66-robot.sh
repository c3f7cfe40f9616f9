#!/usr/bin/env bash
# On a Cortex-M4 the balancing robot reaches its goal, and no step takes more than 60,000 instructions.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

run_on_m4 mote-robot 120 >"$SCRATCH/counts" || fail "the robot did not build, or has missed its goal"
read -r mean worst controller <"$SCRATCH/counts"

echo "a step takes $mean instructions, at most $worst; the controller at most $controller"
[ "$worst" -le 60000 ] || fail "the robot's step is over its budget"
