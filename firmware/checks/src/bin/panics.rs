//! Indexes a slice. It must fail to link, which shows that the check finds a panic path.

#![no_std]
#![no_main]

use mote_checks::{any, keep, sink};

#[unsafe(no_mangle)]
extern "C" fn _start() {
    keep(|| sink(any::<&[f32]>()[any::<usize>()]));
}
