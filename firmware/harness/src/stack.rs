//! Measures the deepest stack, by painting free memory and looking for the lowest word that changed.

use core::arch::asm;

const PAINT: u32 = 0xc5ac_ce55;

/// Painting all 4 MiB would swamp a profile.
const PAINTED_BYTES: usize = 32 * 1024;

unsafe extern "C" {
    /// Its first word is the initial stack pointer, which `host-sim` lowers for the small machines.
    static __vector_table: usize;
    /// The end of the statics.
    static _stack_end: u32;
}

/// The lowest painted address, and the top of the stack.
fn bounds() -> (usize, usize) {
    // SAFETY: the linker script defines the symbol. The read is volatile because the table may lie at address 0.
    let top = unsafe { (&raw const __vector_table).read_volatile() };
    ((&raw const _stack_end).addr().max(top - PAINTED_BYTES), top)
}

/// Begins a measurement.
#[inline(never)]
pub fn paint() {
    // In assembly, because compiled code may push registers between reading the stack pointer and painting up to it.
    // SAFETY: the words lie between the statics and the stack pointer, so nothing uses them.
    unsafe {
        asm!(
            "b 3f",
            "2: stm r0!, {{r1}}",
            "3: mov r2, sp",
            "cmp r0, r2",
            "blo 2b",
            inout("r0") bounds().0 => _,
            in("r1") PAINT,
            out("r2") _,
        );
    }
}

/// The most bytes of stack in use since [`paint`], counted from the very top, up to 32 KiB.
#[inline(never)]
pub fn deepest() -> usize {
    let (mut address, top) = bounds();
    // SAFETY: the words lie in the stack's part of RAM.
    while address < top && unsafe { core::ptr::with_exposed_provenance::<u32>(address).read_volatile() } == PAINT {
        address += 4;
    }
    top - address
}
