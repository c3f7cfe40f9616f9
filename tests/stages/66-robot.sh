#!/usr/bin/env bash
# On a Cortex-M4 the balancing robot reaches its goal, and no step takes more than 60,000 instructions.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

target=thumbv7em-none-eabihf
need_qemu
need_targets $target
(cd firmware && cargo build --quiet --locked --release -p mote-robot --target $target)
timeout 120 qemu-system-arm -machine mps2-an386 -icount shift=0 -display none -serial none -monitor none \
    -semihosting-config enable=on,target=native -kernel firmware/target/$target/release/mote-robot \
    </dev/null >"$SCRATCH/counts" || fail "the robot has missed its goal"
read -r mean worst controller <"$SCRATCH/counts"

echo "a step takes $mean instructions, at most $worst; the controller at most $controller"
[ "$worst" -le 60000 ] || fail "the robot's step is over its budget"
