//! A 2D FLIP liquid.

mod faces;
mod motion;
mod pour;
mod pressure;
mod settings;
mod state;
mod storage;
mod transfer;

pub use settings::LiquidSettings;
use storage::{BY_WALL, LINKS, SOLID, Tank};
pub use storage::{CellSlot, LiquidStorage, ParticleSlot, cell_slots};

use super::Grid;
use crate::error::{Error, check};
use crate::math::{Vec2, Vector, clamp, max, sqrt};

/// The most cells that the fastest particle may cross along an axis in a substep.
const MOST_TRAVEL: f32 = 3.0;
/// The most cells that gravity may add to that, g·dt². Surface waves one cell long are unstable from about 1.
const MOST_FALL: f32 = 0.25;

/// A 2D liquid in a closed tank: particles carry it, and a staggered grid keeps its volume.
///
/// ```
/// use mote_physics::grid::{Liquid, LiquidSettings, LiquidStorage, cell_slots};
/// use static_cell::ConstStaticCell;
///
/// static STORAGE: ConstStaticCell<LiquidStorage<{ cell_slots(16, 16) }, 256>> =
///     ConstStaticCell::new(LiquidStorage::EMPTY);
///
/// let mut liquid = Liquid::new(STORAGE.take(), LiquidSettings::new([16, 16], 0.1))?;
/// liquid.fill([0.0, 0.0], [0.8, 0.8], 256)?;
/// for _ in 0..600 {
///     liquid.step(1.0 / 60.0, [9.81, 0.0])?; // tilted onto its right side
/// }
/// assert!(liquid.fill_fraction(15, 12)? > 0.9); // this LED is on
/// assert!(liquid.fill_fraction(2, 2)? < 0.1);
/// # Ok::<(), mote_physics::Error>(())
/// ```
#[derive(Debug)]
pub struct Liquid<'a> {
    settings: LiquidSettings,
    grid: Grid,
    /// Between calls, the particles have been scattered to it.
    tank: Tank<'a>,
    slots: &'a mut [ParticleSlot],
    count: usize,
    /// Particles in a full cell.
    rest_density: f32,
    /// Counts substeps, to shift the bins in which particles are spread.
    phase: u8,
}

/// What the stages of a substep share.
struct Substep {
    /// Its length in seconds.
    h: f32,
    /// The velocity that gravity adds.
    kick: Vec2,
    /// The share of the velocity that damping leaves.
    drag: f32,
    /// That times the FLIP ratio.
    keep: f32,
}

/// One particle of a [`Liquid`], in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Particle {
    /// From the tank's least corner.
    pub position: Vec2,
    /// Per second.
    pub velocity: Vec2,
}

impl<'a> Liquid<'a> {
    /// An empty tank in a static store. [`fill`](Self::fill) puts liquid in.
    ///
    /// # Errors
    /// If a setting is out of its range, or `CELLS` is less than the tank's [`cell_slots`].
    pub fn new<const CELLS: usize, const PARTICLES: usize>(
        storage: &'a mut LiquidStorage<CELLS, PARTICLES>,
        settings: LiquidSettings,
    ) -> Result<Self, Error> {
        Self::from_buffers(&mut storage.cells, &mut storage.particles, settings)
    }

    /// An empty tank in buffers that are sized at run time. What they held does not matter.
    ///
    /// ```
    /// # use mote_physics::grid::{CellSlot, Liquid, LiquidSettings, ParticleSlot, cell_slots};
    /// let mut cells = vec![CellSlot::EMPTY; cell_slots(64, 48)];
    /// let mut particles = vec![ParticleSlot::EMPTY; 4000];
    /// let liquid = Liquid::from_buffers(&mut cells, &mut particles, LiquidSettings::new([64, 48], 0.05))?;
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a setting is out of its range, or `cells` is shorter than the tank's [`cell_slots`].
    pub fn from_buffers(
        cells: &'a mut [CellSlot],
        particles: &'a mut [ParticleSlot],
        settings: LiquidSettings,
    ) -> Result<Self, Error> {
        let grid = settings.validate()?;
        let [nx, ny] = settings.cells;
        let cells = cells.get_mut(..cell_slots(nx, ny)).ok_or(Error::LengthMismatch("cells"))?;
        for (cell, [i, j, _]) in cells.iter_mut().zip(super::layout::Lattice([nx + 2, ny + 2, 1]).sites()) {
            *cell = CellSlot::EMPTY;
            cell.set(SOLID, i == 0 || j == 0 || i > nx || j > ny);
        }
        let tank = Tank { cells, stride: nx + 2 };
        let mut liquid = Self { settings, grid, tank, slots: particles, count: 0, rest_density: 1.0, phase: 0 };
        liquid.mark_walls(0..cell_slots(nx, ny));
        Ok(liquid)
    }

    /// Advances by `dt` under a gravity that may differ in every step: the opposite of what an accelerometer reads.
    ///
    /// # Errors
    /// If `dt` is not within 10⁻⁶ to 10⁶, or `gravity` is not finite or exceeds 10¹² cells/s².
    pub fn step(&mut self, dt: f32, gravity: impl Into<Vec2>) -> Result<(), Error> {
        self.advance(dt, gravity.into())
    }

    fn advance(&mut self, dt: f32, gravity: Vec2) -> Result<(), Error> {
        if !(1e-6..=1e6).contains(&check::positive(dt, "dt")?) {
            return Err(Error::OutOfRange("dt"));
        }
        let gravity = check::finite(gravity, "gravity")? / self.settings.cell_size;
        let pull = gravity.abs_each().reduce(max);
        if pull > 1e12 {
            return Err(Error::OutOfRange("gravity"));
        }

        let least_rate = max(self.top_speed() * (1.0 / MOST_TRAVEL), sqrt(pull * (1.0 / MOST_FALL)));
        let substeps = ((least_rate * dt) as u32).saturating_add(1).min(self.settings.max_substeps);
        let h = 1.0 / max(substeps as f32 / dt, least_rate);
        let flip_ratio = 1.0 - (1.0 - self.settings.flip_ratio) / substeps as f32;
        let drag = 1.0 / (1.0 + self.settings.damping * h);
        let substep = Substep { h, kick: gravity * h, drag, keep: flip_ratio * drag };
        for _ in 0..substeps {
            self.solve_pressure_and_shift(&substep);
            self.update_faces(&substep);
            self.gather_and_move(substep.keep);
            self.spread();
            self.scatter();
        }
        Ok(())
    }

    /// The greatest speed along an axis.
    fn top_speed(&self) -> f32 {
        // Sizes order as their bits do, and integers compare faster on every core.
        let bits = |speed: f32| speed.abs().to_bits();
        f32::from_bits(self.live().iter().fold(0, |top, p| top.max(bits(p.velocity.x)).max(bits(p.velocity.y))))
    }

    /// The tank's cells.
    pub const fn grid(&self) -> Grid {
        self.grid
    }

    /// The particles, always in the same order.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = Particle> {
        let size = self.settings.cell_size;
        self.live()
            .iter()
            .map(move |p| Particle { position: (p.position - Vec2::ONE) * size, velocity: p.velocity * size })
    }

    /// How full a cell is, from 0 to 1: the brightness of its LED. Cell (0, 0) is at the bottom left. The value is
    /// smoothed over the neighbouring cells, and the surface lies at 0.5. A solid cell has 0.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn fill_fraction(&self, i: usize, j: usize) -> Result<f32, Error> {
        let density = self.tank.cells.get(self.slot_of(i, j)?).map_or(0.0, |cell| cell.density);
        Ok(clamp(density / self.rest_density, 0.0, 1.0))
    }

    /// Whether a cell is solid.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn is_solid(&self, i: usize, j: usize) -> Result<bool, Error> {
        Ok(self.tank.is_solid(self.slot_of(i, j)?))
    }

    fn slot_of(&self, i: usize, j: usize) -> Result<usize, Error> {
        self.grid.cell_index(i, j, 0).map(|_| (j + 1) * self.tank.stride + i + 1)
    }

    fn live(&self) -> &[ParticleSlot] {
        self.slots.get(..self.count).unwrap_or_default()
    }

    /// Whether so many particles fit.
    fn has_room(&self, count: usize) -> bool {
        count <= self.slots.len() && count < LINKS
    }

    /// The usual distance between particles, in cells, but at most 1.
    fn spacing(&self) -> f32 {
        1.0 / sqrt(max(self.rest_density, 1.0))
    }

    fn mark_walls(&mut self, indices: impl IntoIterator<Item = usize>) {
        for index in indices {
            if let Some(cross) = self.tank.cross(index) {
                cross.here.set(BY_WALL, cross.low.iter().chain(&cross.high).any(|cell| cell.is(SOLID)));
            }
        }
    }
}

/// `x > limit` for a limit that is not negative. Such numbers order as their bits do, and integers compare faster.
#[inline(always)]
const fn exceeds(x: f32, limit: f32) -> bool {
    x.to_bits() as i32 > limit.to_bits() as i32
}
