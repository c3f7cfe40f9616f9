//! Uses the heap. It must fail to compile, which shows that the check finds an allocation.

#![no_std]
#![no_main]

extern crate alloc;

use mote_checks::{keep, sink};

#[unsafe(no_mangle)]
extern "C" fn _start() {
    keep(|| sink(alloc::boxed::Box::new(1.0_f32)));
}
