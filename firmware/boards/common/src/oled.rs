//! An SSD1306 that may be missing, fail, or be plugged in later.

use embedded_hal::i2c::I2c;
use mote_apps::Frame;
use ssd1306::mode::BasicMode;
use ssd1306::prelude::*;
use ssd1306::{I2CDisplayInterface, Ssd1306};

/// How many frames are skipped after a failure.
const PAUSE: u8 = 30;

/// A 128 × 64 SSD1306 at the I2C address [`ADDRESS`](Self::ADDRESS).
pub struct Oled<I> {
    display: Ssd1306<I2CInterface<I>, DisplaySize128x64, BasicMode>,
    /// The frames that have been sent since it was set up, up to 2.
    sent: u8,
    pause: u8,
    is_reported: bool,
}

impl<I: I2c> Oled<I> {
    /// That of most modules.
    pub const ADDRESS: u8 = 0x3c;

    /// Takes the bus. The display is set up along with the first frame.
    pub fn new(bus: I) -> Self {
        let interface = I2CDisplayInterface::new_custom_address(bus, Self::ADDRESS);
        let display = Ssd1306::new(interface, DisplaySize128x64, DisplayRotation::Rotate0);
        Self { display, sent: 0, pause: 0, is_reported: false }
    }

    /// Sends a frame. A failure is logged once, and the display is tried again every second.
    pub fn show(&mut self, frame: &Frame) {
        if self.pause > 0 {
            self.pause -= 1;
        } else if self.send(frame).is_none() {
            if !self.is_reported {
                defmt::warn!("the display does not answer: going on without it");
            }
            (self.sent, self.pause, self.is_reported) = (0, PAUSE, true);
        } else if self.sent < 2 {
            self.sent += 1;
        } else if self.is_reported {
            // Not before: a bus with a queue tells of a failure only with a later frame.
            defmt::info!("the display answers");
            self.is_reported = false;
        }
    }

    fn send(&mut self, frame: &Frame) -> Option<()> {
        if self.sent == 0 {
            self.display.init().ok()?;
        }
        self.display.set_draw_area((0, 0), (Frame::WIDTH as u8, Frame::HEIGHT as u8)).ok()?;
        self.display.draw(frame.bytes()).ok()
    }
}
