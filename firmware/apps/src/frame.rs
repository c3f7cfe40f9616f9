//! The picture that an app draws.

use core::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_5X7;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};

/// 128 × 64 pixels that are lit or dark.
pub struct Frame([u8; Frame::WIDTH * Frame::HEIGHT / 8]);

impl Frame {
    /// In pixels.
    pub const WIDTH: usize = 128;
    /// In pixels.
    pub const HEIGHT: usize = 64;
    /// All dark.
    pub const EMPTY: Self = Self([0; _]);

    /// As an SSD1306 takes them: each byte is a column of 8 pixels, with the top one in bit 0.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether a pixel is lit, counted from the top left. None outside the frame is.
    pub fn is_lit(&self, x: usize, y: usize) -> bool {
        x < Self::WIDTH && y < Self::HEIGHT && self.0[y / 8 * Self::WIDTH + x] & (1 << (y % 8)) != 0
    }

    /// Writes lines of text, with their top left corner here.
    pub fn write(&mut self, x: i32, y: i32, text: &str) {
        let style = MonoTextStyle::new(&FONT_5X7, BinaryColor::On);
        let Ok(_) = Text::with_baseline(text, Point::new(x, y), style, Baseline::Top).draw(self);
    }
}

impl OriginDimensions for Frame {
    fn size(&self) -> Size {
        Size::new(Self::WIDTH as u32, Self::HEIGHT as u32)
    }
}

impl DrawTarget for Frame {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(&mut self, pixels: I) -> Result<(), Infallible> {
        for Pixel(point, color) in pixels {
            // A negative number becomes a very large one.
            let (x, y) = (point.x as usize, point.y as usize);
            if x < Self::WIDTH && y < Self::HEIGHT {
                let (byte, bit) = (&mut self.0[y / 8 * Self::WIDTH + x], 1 << (y % 8));
                *byte = if color.is_on() { *byte | bit } else { *byte & !bit };
            }
        }
        Ok(())
    }
}
