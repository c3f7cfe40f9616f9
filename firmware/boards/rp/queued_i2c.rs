//! An I2C bus whose writes return at once: an interrupt feeds them to the controller.
//!
//! A frame takes 26 ms at 400 kHz, longer than a step, so the game cannot wait for it.

use core::cell::RefCell;

use critical_section::Mutex;
use embedded_hal::i2c::{ErrorKind, ErrorType, I2c, Operation};
use heapless::Deque;

use crate::hal;
use crate::hal::pac::{self, interrupt};

/// In a word of the data register: end the transfer after this byte.
const STOP: u16 = 1 << 9;

struct Queue {
    /// Three frames, which is as many as the clock catches up at once.
    words: Deque<u16, 4096>,
    has_failed: bool,
}

static QUEUE: Mutex<RefCell<Queue>> = Mutex::new(RefCell::new(Queue { words: Deque::new(), has_failed: false }));

/// Writes to one address on I2C0. A write that the device refuses fails the next call.
pub struct QueuedI2c {
    address: u8,
}

fn registers() -> &'static pac::i2c0::RegisterBlock {
    // SAFETY: `QueuedI2c::new` took the controller, and it is used only there and in critical sections.
    unsafe { &*pac::I2C0::ptr() }
}

impl QueuedI2c {
    /// Takes over a controller that the HAL has set up.
    pub fn new<P>(_bus: hal::I2C<pac::I2C0, P>, address: u8) -> Self {
        let i2c = registers();
        i2c.ic_enable().write(|w| w.enable().disabled());
        // SAFETY: any 7-bit address is valid, and so is a threshold of half the FIFO.
        i2c.ic_tar().write(|w| unsafe { w.ic_tar().bits(address.into()) });
        i2c.ic_tx_tl().write(|w| unsafe { w.tx_tl().bits(8) });
        i2c.ic_enable().write(|w| w.enable().enabled());
        listen(false);
        // SAFETY: no critical section relies on this interrupt's being masked.
        unsafe { cortex_m::peripheral::NVIC::unmask(pac::Interrupt::I2C0_IRQ) };
        Self { address }
    }
}

/// Asks for an interrupt on a failure, and perhaps when the FIFO runs low.
fn listen(for_room: bool) {
    const TX_EMPTY: u32 = 1 << 4;
    const TX_ABRT: u32 = 1 << 6;
    // SAFETY: both are bits of this register.
    registers().ic_intr_mask().write(|w| unsafe { w.bits(if for_room { TX_ABRT | TX_EMPTY } else { TX_ABRT }) });
}

impl Queue {
    fn feed(&mut self) {
        let i2c = registers();
        if i2c.ic_raw_intr_stat().read().tx_abrt().bit_is_set() {
            i2c.ic_clr_tx_abrt().read();
            self.words.clear();
            self.has_failed = true;
        }
        while i2c.ic_status().read().tfnf().bit_is_set()
            && let Some(word) = self.words.pop_front()
        {
            // SAFETY: a byte, and perhaps STOP.
            i2c.ic_data_cmd().write(|w| unsafe { w.bits(word.into()) });
        }
        listen(!self.words.is_empty());
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), ErrorKind> {
        if core::mem::take(&mut self.has_failed) {
            return Err(ErrorKind::Bus);
        } else if self.words.capacity() - self.words.len() < bytes.len() {
            return Err(ErrorKind::Overrun);
        }
        for (count, &byte) in (1..).zip(bytes) {
            let _ = self.words.push_back(u16::from(byte) | if count == bytes.len() { STOP } else { 0 });
        }
        self.feed();
        Ok(())
    }
}

#[interrupt]
fn I2C0_IRQ() {
    critical_section::with(|section| QUEUE.borrow_ref_mut(section).feed());
}

impl ErrorType for QueuedI2c {
    type Error = ErrorKind;
}

impl I2c for QueuedI2c {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        match operations {
            [Operation::Write(bytes)] if address == self.address => {
                critical_section::with(|section| QUEUE.borrow_ref_mut(section).write(bytes))
            }
            _ => Err(ErrorKind::Other),
        }
    }
}
