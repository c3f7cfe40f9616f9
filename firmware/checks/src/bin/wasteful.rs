//! Has an `f64` routine and a store that is not all zeros, which shows that the checks of images find them.

#![no_std]
#![no_main]

use core::sync::atomic::AtomicU32;

use mote_checks::{any, keep, sink};

static STORAGE: AtomicU32 = AtomicU32::new(1);

#[unsafe(no_mangle)]
extern "C" fn _start() {
    keep(|| sink((&STORAGE, any::<f64>() * any::<f64>())));
}
