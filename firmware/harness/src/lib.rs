//! What every image for QEMU needs: a memory map, a defmt logger, an instruction counter, a stack gauge and an exit.
//!
//! Link with `-Tlink.x -Tdefmt.x`, and run the image with `host_sim::target::emulate`.

#![no_std]
#![warn(missing_docs)]

pub mod counter;
mod memory;
pub mod stack;

pub use cortex_m_rt::entry;
pub use counter::count;
use defmt_semihosting as _;

/// No device interrupt is used, but cortex-m-rt wants at least one vector. Its default table has 240 or more.
#[unsafe(link_section = ".vector_table.interrupts")]
#[unsafe(no_mangle)]
static __INTERRUPTS: [usize; 1] = [0];

/// Ends the emulator with success.
pub fn finish() -> ! {
    semihosting::process::exit(0)
}

/// Logs the cause, and ends the emulator with failure.
pub fn fail(cause: &str) -> ! {
    defmt::println!("failed: {=str}", cause);
    semihosting::process::exit(1)
}

/// The message is left out, since reading it would link `core::fmt`.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    fail("panic")
}

#[cortex_m_rt::exception(trampoline = false)]
unsafe fn HardFault() -> ! {
    fail("hard fault")
}
