//! Plays exported scenes under QEMU.

#![no_std]

pub use mote_harness::{entry, finish};
