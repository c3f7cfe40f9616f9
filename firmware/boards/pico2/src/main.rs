//! The Raspberry Pi Pico 2, with an SSD1306 and five buttons. ../../rp/mod.rs has the wiring.

#![no_std]
#![no_main]

#[path = "../../rp/mod.rs"]
mod rp;

use rp235x_hal as hal;

/// The boot ROM starts only an image that has this in its first 4 KiB.
#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE_DEF: hal::block::ImageDef = hal::block::ImageDef::secure_exe();

#[hal::entry]
fn main() -> ! {
    rp::run(mote_board::Tank::WIDE)
}
