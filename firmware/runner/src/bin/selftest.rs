//! Holds the harness's gauges to work of known size.

#![no_std]
#![no_main]

use core::hint::black_box;

use mote_harness::counter::spin;
use mote_harness::{count, entry, fail, finish, stack};

#[entry]
fn main() -> ! {
    let base = cost(1);
    // The long ones pass several wraps of the timer.
    for extra in (0..50).chain([1_000, 123_457, 3_000_001, 20_000_003]) {
        if cost(1 + extra) != base + 2 * extra {
            defmt::println!("{=u32} more instructions were counted as {=u32}", 2 * extra, cost(1 + extra) - base);
            fail("the instruction counter is wrong");
        }
    }
    if count(|| ()) != 0 {
        fail("the instruction counter counts itself");
    }

    let [small, large] = [use_stack::<256> as fn(), use_stack::<1280>].map(|work| {
        stack::paint();
        work();
        stack::deepest()
    });
    if !(1024..1024 + 32).contains(&(large - small)) {
        defmt::println!("1024 more bytes were measured as {=usize}", large - small);
        fail("the stack gauge is wrong");
    }
    defmt::println!("the gauges are right");
    finish()
}

#[inline(never)]
fn use_stack<const BYTES: usize>() {
    black_box(&mut [1_u8; BYTES]);
}

#[inline(never)]
fn cost(rounds: u32) -> u32 {
    count(|| spin(rounds))
}
