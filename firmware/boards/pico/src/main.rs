//! The Raspberry Pi Pico, with an SSD1306 and five buttons. ../../rp/mod.rs has the wiring.

#![no_std]
#![no_main]

#[path = "../../rp/mod.rs"]
mod rp;

use {mote_softfloat as _, rp2040_hal as hal};

/// The boot ROM runs this to set up the flash.
#[unsafe(link_section = ".boot2")]
#[used]
static BOOT2: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

#[hal::entry]
fn main() -> ! {
    rp::run(mote_board::Tank::COARSE)
}
