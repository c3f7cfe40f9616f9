//! Counts instructions with SysTick.
//!
//! With `-icount shift=7`, QEMU lets 128 ns pass for each instruction. That is more than two ticks of any core clock
//! above 15.7 MHz, so rounding gives the exact count. A slower clock needs a greater shift.
//!
//! Work that outlasts 2²⁴ ticks (5 million instructions) is interrupted, which puts an exception frame on the stack.

use core::arch::{asm, global_asm};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::{SCB, SYST};

/// SysTick has 24 bits.
const BITS: u32 = 24;
const MASK: u32 = (1 << BITS) - 1;

/// This many instructions take a whole number of ticks on every machine.
const UNIT: u32 = 2000;

static TICKS_PER_UNIT: AtomicU32 = AtomicU32::new(0);
/// The instructions that a count of nothing takes.
static OVERHEAD: AtomicU32 = AtomicU32::new(0);
static WRAPS: AtomicU32 = AtomicU32::new(0);
/// The last reading, not counting the wraps that were handled.
static TICKS: AtomicU32 = AtomicU32::new(0);

// In assembly, so that its length is known and can be taken off the count.
const HANDLER_INSTRUCTIONS: u32 = 5;
global_asm!(
    ".section .text.SysTick, \"ax\"",
    ".global SysTick",
    ".thumb_func",
    "SysTick:",
    "ldr r0, ={wraps}",
    "ldr r1, [r0]",
    "adds r1, #1",
    "str r1, [r0]",
    "bx lr",
    ".ltorg",
    wraps = sym WRAPS,
);

/// The instructions that `work` takes, as [`stop`] gives them.
#[inline(always)]
pub fn count(work: impl FnOnce()) -> u32 {
    start();
    work();
    stop()
}

/// Starts counting from zero.
#[inline(never)]
pub fn start() {
    const ENABLE_WITH_INTERRUPT_ON_CORE_CLOCK: u32 = 0b111;
    if TICKS_PER_UNIT.load(Relaxed) == 0 {
        calibrate();
    }
    WRAPS.store(0, Relaxed);
    // SAFETY: only this module uses SysTick.
    unsafe {
        let systick = &*SYST::PTR;
        systick.rvr.write(MASK);
        systick.cvr.write(0);
        systick.csr.write(ENABLE_WITH_INTERRUPT_ON_CORE_CLOCK);
    }
}

/// The instructions since [`start`], or `u32::MAX` if they are too many to count (over 1.3 billion).
#[inline(never)]
pub fn stop() -> u32 {
    // A wrap from here on must not be handled, as that would be after the reading.
    cortex_m::interrupt::disable();
    let rest = SYST::get_current().wrapping_neg() & MASK;
    // SAFETY: only this module uses SysTick.
    unsafe { (*SYST::PTR).csr.write(0) };
    // A wrap just before the reading is still pending: its ticks count, but no handler has run.
    let unhandled = u32::from(SCB::is_pendst_pending() && rest < MASK / 2);
    SCB::clear_pendst();
    // SAFETY: no critical section encloses a count.
    unsafe { cortex_m::interrupt::enable() };

    let wraps = WRAPS.load(Relaxed);
    let Some(whole) = (wraps + unhandled).checked_mul(1 << BITS) else { return u32::MAX };
    let (ticks, rate) = (whole + rest, TICKS_PER_UNIT.load(Relaxed).max(1));
    TICKS.store(ticks, Relaxed);
    // Rounds to the nearest, in two parts so that nothing overflows.
    let instructions = (ticks / rate).wrapping_mul(UNIT).wrapping_add((ticks % rate * UNIT + rate / 2) / rate);
    instructions.saturating_sub(wraps * HANDLER_INSTRUCTIONS + OVERHEAD.load(Relaxed))
}

/// Runs `2 * rounds` instructions, and a few that do not depend on `rounds`, which must not be 0.
#[inline(never)]
pub fn spin(rounds: u32) {
    // SAFETY: it only counts a register down.
    unsafe { asm!("2:", "subs {0}, #1", "bne 2b", inout(reg) rounds => _, options(nomem, nostack)) };
}

/// Learns the clock's rate from loops of known length, so that one image counts rightly on every machine.
#[cold]
fn calibrate() {
    const UNITS: u32 = 8;
    #[inline(never)]
    fn ticks(rounds: u32) -> u32 {
        count(|| spin(rounds));
        TICKS.load(Relaxed)
    }
    TICKS_PER_UNIT.store(1, Relaxed);
    let extra = ticks(1 + UNITS * UNIT / 2).saturating_sub(ticks(1));
    TICKS_PER_UNIT.store(((extra + UNITS / 2) / UNITS).max(1), Relaxed);
    OVERHEAD.store(count(|| ()), Relaxed);
}
