//! An STM32F411 "Black Pill", with an SSD1306 and five buttons.
//!
//! | Signal | Pin |
//! |---|---|
//! | SSD1306 SDA, SCL | PB7, PB6 |
//! | Left, right, up, down: buttons to ground | PA1, PA2, PA3, PA4 |
//! | Next | PA0, the board's KEY |

#![no_std]
#![no_main]

use defmt_rtt as _;
use embedded_hal::i2c::{Error, ErrorKind, ErrorType, I2c, Operation};
use mote_board::{Handheld, Oled, Tank, Timer, all_apps};
use stm32f4xx_hal::prelude::*;
use stm32f4xx_hal::{i2c, pac, rcc};

/// Refuses to start while something holds a line low, for which the HAL would wait for ever.
struct Bus(i2c::I2c<pac::I2C1>);

impl ErrorType for Bus {
    type Error = ErrorKind;
}

impl I2c for Bus {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        // SAFETY: reading a status register changes nothing here, between two transfers.
        let is_free = || unsafe { &*pac::I2C1::ptr() }.sr2().read().busy().bit_is_clear();
        // The last transfer's stop may still be on its way.
        if !(0..10_000).any(|_| is_free()) {
            return Err(ErrorKind::Bus);
        }
        I2c::transaction(&mut self.0, address, operations).map_err(|error| error.kind())
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let (core, chip) = (cortex_m::Peripherals::take().unwrap(), pac::Peripherals::take().unwrap());
    // The internal oscillator, since these boards come with several crystals.
    let rcc = &mut chip.RCC.freeze(rcc::Config::hsi().sysclk(100.MHz()));
    let timer = Timer::start(core.SYST, rcc.clocks.sysclk().raw());

    let (a, b) = (chip.GPIOA.split(rcc), chip.GPIOB.split(rcc));
    let scl = b.pb6.into_alternate_open_drain().internal_pull_up(true);
    let sda = b.pb7.into_alternate_open_drain().internal_pull_up(true);
    let bus = Bus(i2c::I2c::new(chip.I2C1, (scl, sda), 400.kHz(), rcc));
    let buttons = [
        a.pa1.into_pull_up_input().erase(),
        a.pa2.into_pull_up_input().erase(),
        a.pa3.into_pull_up_input().erase(),
        a.pa4.into_pull_up_input().erase(),
        a.pa0.into_pull_up_input().erase(),
    ];
    // Showing a frame waits 26 ms for the bus, which leaves 7 ms for the frame's two steps.
    mote_board::run(&mut Handheld { buttons, oled: Oled::new(bus), idle: || () }, &timer, &mut all_apps(Tank::WIDE))
}
