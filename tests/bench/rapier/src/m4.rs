//! QEMU's mps2-an386 under `-icount shift=0`: the scene lies in PSRAM, records leave through semihosting, and costs
//! are instructions.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortex_m_semihosting::{debug, heprintln, syscall};
use embedded_alloc::TlsfHeap;
use mote_bench_wire::{Record, SETUP_ADDRESS, Setup};

use crate::play;

const SETUP_BYTES: usize = 1 << 20;
const HEAP_BYTES: usize = 3 << 20;
const PAINTED_WORDS: usize = 1 << 15;
const PAINT: u32 = 0xC5AC_CE55;

/// The control, value and reload registers of a 25 MHz timer that counts down.
const TIMER: *mut u32 = 0x4000_0000 as _;
const INSTRUCTIONS_PER_TICK: u32 = 40;

/// Counts the bytes asked for, without the allocator's own overhead.
struct CountingHeap {
    heap: TlsfHeap,
    used: AtomicUsize,
    peak: AtomicUsize,
}

#[global_allocator]
static HEAP: CountingHeap =
    CountingHeap { heap: TlsfHeap::empty(), used: AtomicUsize::new(0), peak: AtomicUsize::new(0) };
static STDOUT: AtomicUsize = AtomicUsize::new(0);

// SAFETY: every call is passed on to `TlsfHeap` unchanged.
unsafe impl GlobalAlloc for CountingHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.peak.fetch_max(self.used.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { self.heap.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.used.fetch_sub(layout.size(), Relaxed);
        unsafe { self.heap.dealloc(pointer, layout) }
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: the addresses are those of this machine, and the heap lies between the statics and the stack.
    let input = unsafe {
        HEAP.heap.init(cortex_m_rt::heap_start() as usize, HEAP_BYTES);
        TIMER.add(2).write_volatile(u32::MAX);
        TIMER.write_volatile(1);
        STDOUT.store(syscall!(OPEN, c":tt".as_ptr(), 4, 3), Relaxed);
        core::slice::from_raw_parts(SETUP_ADDRESS as *const u8, SETUP_BYTES)
    };
    let setup: Setup = postcard::from_bytes(input).expect("a scene");
    let setup_bytes = HEAP.used.load(Relaxed);
    HEAP.peak.store(setup_bytes, Relaxed);
    let mut world = play::build(&setup);
    let stack = stack_of(|| play::run(&mut world, &setup));
    send(Record::Memory { ram: (HEAP.peak.load(Relaxed) - setup_bytes) as u32, stack });
    exit(debug::EXIT_SUCCESS)
}

/// The bytes of stack that `work` uses.
#[inline(never)]
fn stack_of(work: impl FnOnce()) -> u32 {
    let top = cortex_m::register::msp::read() as *mut u32;
    // SAFETY: nothing lives below the stack pointer, and there are no interrupts.
    (1..=PAINTED_WORDS).for_each(|depth| unsafe { top.sub(depth).write_volatile(PAINT) });
    work();
    let deepest = (1..=PAINTED_WORDS).rfind(|&depth| unsafe { top.sub(depth).read_volatile() } != PAINT);
    4 * deepest.unwrap_or(0) as u32
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (u32, T) {
    // SAFETY: reads the timer's value.
    let now = || unsafe { TIMER.add(1).read_volatile() };
    let start = now();
    let result = core::hint::black_box(core::hint::black_box(work)());
    (start.wrapping_sub(now()) * INSTRUCTIONS_PER_TICK, result)
}

pub fn send(record: Record) {
    let mut buffer = [0; 64];
    let bytes = postcard::to_slice(&record, &mut buffer).expect("a short record");
    // SAFETY: the host only reads the slice.
    unsafe { syscall!(WRITE, STDOUT.load(Relaxed), bytes.as_ptr(), bytes.len()) };
}

fn exit(status: debug::ExitStatus) -> ! {
    loop {
        debug::exit(status);
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    heprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}
