//! Calls every public function of the kernel. It must link.

#![no_std]
#![no_main]

use mote_checks::{any, keep, sink};

#[unsafe(no_mangle)]
extern "C" fn _start() {
    include!(concat!(env!("OUT_DIR"), "/calls.rs"));
}
