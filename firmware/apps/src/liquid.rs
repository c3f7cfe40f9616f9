//! Pour a liquid about its tank, by tilt or with the arrows.

use embedded_graphics::pixelcolor::BinaryColor::On;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle, StyledDrawable};
use micromath::F32;
use mote_physics::grid::{Liquid, LiquidSettings, LiquidStorage, cell_slots};
use mote_physics::{Error, Vec2};

use super::{App, DT, Frame, Input, Mark};

/// The memory of a [`Pour`], of any [`Tank`].
pub type Store = LiquidStorage<{ cell_slots(24, 12) }, 320>;

/// The cells along X and Y, and the particles.
#[derive(Clone, Copy, Debug)]
pub struct Tank([usize; 2], usize);

impl Tank {
    /// Fills a frame.
    pub const WIDE: Self = Self([24, 12], 320);
    /// The same shape, for a core without an FPU.
    pub const COARSE: Self = Self([12, 6], 64);
    /// For a square of LEDs.
    pub const SQUARE: Self = Self([10, 10], 128);
}

const CELL: f32 = 0.1;
const GRAVITY: f32 = 6.0;

/// The game.
pub struct Pour {
    liquid: Liquid<'static>,
    tank: Tank,
    /// In g. It follows the input smoothly, which calms a sensor's noise.
    down: Vec2,
}

impl Pour {
    /// A game that has not started.
    pub fn new(store: &'static mut Store, tank: Tank) -> Result<Self, Error> {
        Ok(Self { liquid: Liquid::new(store, LiquidSettings::new(tank.0, CELL))?, tank, down: -Vec2::Y })
    }

    /// How full each part of the tank is, from 0 to `brightest`, in rows from the top: for an LED matrix.
    pub fn levels<const SIDE: usize>(&self, brightest: u8) -> [[u8; SIDE]; SIDE] {
        let [nx, ny] = self.tank.0;
        let span = |led: usize, cells: usize| led * cells / SIDE..((led + 1) * cells).div_ceil(SIDE);
        core::array::from_fn(|row| {
            core::array::from_fn(|column| {
                let (xs, ys) = (span(column, nx), span(SIDE - 1 - row, ny));
                let cells = (xs.len() * ys.len()) as f32;
                let fill = |i, j| self.liquid.fill_fraction(i, j).unwrap_or(0.0);
                let sum: f32 = ys.flat_map(|j| xs.clone().map(move |i| fill(i, j))).sum();
                (sum / cells * f32::from(brightest) + 0.5) as u8
            })
        })
    }
}

impl App for Pour {
    fn name(&self) -> &'static str {
        "liquid"
    }

    fn restart(&mut self) -> Result<(), Error> {
        let Tank([nx, ny], particles) = self.tank;
        self.down = -Vec2::Y;
        self.liquid.fill([0.0, 0.0], [0.4 * CELL * nx as f32, 0.85 * CELL * ny as f32], particles)
    }

    fn step(&mut self, input: &Input) -> Result<(), Error> {
        let pressed = Vec2::new(input.sideways(), f32::from(i8::from(input.up) - i8::from(input.down)));
        let wanted = if pressed == Vec2::ZERO { input.tilt.unwrap_or(-Vec2::Y) } else { pressed };
        // A knock on the board counts for no more than 2 g.
        let squared = wanted.dot(wanted);
        let wanted = if squared > 4.0 { wanted * (2.0 * F32(squared).invsqrt().0) } else { wanted };
        self.down += (wanted - self.down) * 0.15;
        self.liquid.step(DT, self.down * GRAVITY)
    }

    fn draw(&self, frame: &mut Frame) {
        let Ok(()) = frame.bounding_box().draw_styled(&PrimitiveStyle::with_stroke(On, 1), frame);
        let pixels_per_cell = Frame::HEIGHT / self.tank.0[1];
        let scale = Frame::HEIGHT as f32 / (CELL * self.tank.0[1] as f32);
        let drop = Size::new_equal(1 + pixels_per_cell as u32 / 2);
        for particle in self.liquid.particles() {
            let at = particle.position * scale;
            let at = Point::new(at.x as i32, Frame::HEIGHT as i32 - 1 - at.y as i32);
            let Ok(()) = frame.fill_solid(&Rectangle::with_center(at, drop), On);
        }
    }

    fn marks(&self, visit: &mut dyn FnMut(Mark)) {
        visit(Mark { buffer: "particles", used: self.liquid.particles().len(), capacity: Tank::WIDE.1 });
    }
}
