//! Checks `mote-softfloat` against the desktop's floating-point hardware: `cargo run --release [MILLIONS]`.
//!
//! The same [`results`] is compiled twice: for the desktop, and for a Cortex-M0 that QEMU runs.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(not(target_os = "none"))]
mod check;
#[cfg(not(target_os = "none"))]
mod operands;
#[cfg(target_os = "none")]
mod probe;

#[cfg(not(target_os = "none"))]
use check::main;
use core::hint::black_box;

const RESULTS: usize = 9;

/// The pairs that travel at once.
const BLOCK: usize = 200;

/// Every operation on one pair of operands, as bits, with all NaNs made one.
fn results([a, b]: [u32; 2]) -> [u32; RESULTS] {
    let bits = |x: f32| if black_box(x.to_bits()) << 1 > 0xff00_0000 { u32::MAX } else { x.to_bits() };
    // Hidden from the compiler each time, or it would derive one comparison from another.
    let (x, y) = (|| black_box(f32::from_bits(a)), || black_box(f32::from_bits(b)));
    let orders = [x() < y(), x() <= y(), x() > y(), x() >= y(), x() == y(), x().is_nan() | y().is_nan()];
    let integer = a >> (b & 31);
    [
        bits(x() + y()),
        bits(x() - y()),
        bits(x() * y()),
        bits(x() / y()),
        orders.into_iter().fold(0, |all, order| all << 4 | u32::from(order)),
        bits((a as i32 >> (b & 31)) as f32),
        bits(integer as f32),
        x() as i32 as u32,
        x() as u32,
    ]
}
