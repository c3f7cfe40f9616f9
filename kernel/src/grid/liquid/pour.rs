//! Putting liquid and solid cells into the tank.

use super::Liquid;
use super::storage::{PRESSURE, ParticleSlot, SOLID, Tank};
use crate::error::{Error, check};
use crate::grid::layout::Lattice;
use crate::math::{Vec2, Vector, clamp, max, min, sqrt};

/// Keeps a placed particle clear of its cell's sides, whatever the rounding.
const INSET: f32 = 1.0 / 256.0;

impl Liquid<'_> {
    /// Replaces the liquid with `particles` particles at rest, spread evenly over the open cells of the box from
    /// `min` to `max`. The area that they cover is the area that the liquid keeps. Two to four a cell work well.
    ///
    /// # Errors
    /// If `particles` is 0 or more than there is room for, or the box reaches outside the tank or has no open area.
    pub fn fill(&mut self, min: impl Into<Vec2>, max: impl Into<Vec2>, particles: usize) -> Result<(), Error> {
        let (low, high) = self.box_in_cells(min.into(), max.into())?;
        self.pour(low, high, particles)
    }

    fn box_in_cells(&self, low: Vec2, high: Vec2) -> Result<(Vec2, Vec2), Error> {
        if !check::finite(low, "fill")?.all(check::finite(high, "fill")?, |low, high| low <= high) {
            return Err(Error::MinAboveMax("fill"));
        }
        let [nx, ny] = self.settings.cells;
        let size = Vec2::new(nx as f32, ny as f32);
        let (low, high) = (low / self.settings.cell_size, high / self.settings.cell_size);
        // A box that ends at a wall may pass it by rounding.
        if low.x < -INSET || low.y < -INSET || !high.all(size, |high, size| high <= size + INSET) {
            return Err(Error::Invalid("fill must lie inside the tank"));
        }
        Ok((low.max_each(Vec2::ZERO) + Vec2::ONE, high.min_each(size) + Vec2::ONE))
    }

    /// Lays the particles in rows, giving each row its share of them by its open length.
    fn pour(&mut self, low: Vec2, high: Vec2, count: usize) -> Result<(), Error> {
        if count == 0 {
            return Err(Error::NotPositive("particles"));
        } else if !self.has_room(count) {
            return Err(Error::Invalid("the liquid's store has no room for so many particles"));
        }
        let tank = &self.tank;
        let open_length = |j| open_spans(tank, j, low.x, high.x).fold(0.0, |sum, (_, length)| sum + length);
        let area = spans(low.y, high.y).fold(0.0, |sum, (j, _, height)| sum + height * open_length(j));
        let density = count as f32 / area;
        let rows = (((high.y - low.y) * sqrt(density) + 0.5) as usize).min(4 * count).max(1);
        let row_y = |row| low.y + (high.y - low.y) * ((row as f32 + 0.5) / rows as f32);
        let total = (0..rows).fold(0.0, |sum, row| sum + open_length(row_y(row) as usize));
        if !(area > 1e-6 && total > 0.0) {
            return Err(Error::Invalid("fill must have an area outside the solid cells"));
        }

        let (mut slots, mut placed, mut covered) = (self.slots.iter_mut(), 0, 0.0);
        for y in (0..rows).map(row_y) {
            let length = open_length(y as usize);
            let share = |covered| covered / total * count as f32;
            let middle = share(covered + 0.5 * length);
            covered += length;
            let due = if covered < total { ((share(covered) + 0.5) as usize).min(count) } else { count };
            let in_row = due.saturating_sub(placed);
            // Rows differ by a particle. A fuller one takes more height, so that the density is even.
            let lead = clamp((placed as f32 + 0.5 * in_row as f32 - middle) / share(length), -0.25, 0.25);
            let floor = y as u32 as f32;
            let y = clamp(y + lead * (high.y - low.y) / rows as f32, floor, floor + (1.0 - INSET));
            for (k, slot) in (0..in_row).zip(&mut slots) {
                let x =
                    along_spans(open_spans(tank, y as usize, low.x, high.x), (k as f32 + 0.5) / in_row as f32 * length);
                *slot = ParticleSlot { position: Vec2::new(x, y), ..ParticleSlot::EMPTY };
            }
            placed += in_row;
        }
        (self.count, self.rest_density, self.phase) = (count, density, 0);
        self.tank.cells.iter_mut().for_each(|cell| cell.potential[PRESSURE] = 0.0);
        self.scatter();
        Ok(())
    }

    /// Makes a cell solid or open, at any time. Particles in a cell that turns solid go to the nearest open one.
    ///
    /// Shape the tank before filling it: with liquid in it, each change costs a pass over the particles.
    ///
    /// ```
    /// # use mote_physics::grid::{Liquid, LiquidSettings, LiquidStorage, cell_slots};
    /// # let mut storage = LiquidStorage::<{ cell_slots(16, 16) }, 200>::EMPTY;
    /// // A round pendant.
    /// let mut liquid = Liquid::new(&mut storage, LiquidSettings::new([16, 16], 0.1))?;
    /// for (i, j) in (0..256).map(|n| (n % 16, n / 16)) {
    ///     liquid.set_solid(i, j, (i as f32 - 7.5).hypot(j as f32 - 7.5) > 8.0)?;
    /// }
    /// liquid.fill([0.0, 0.0], [1.6, 0.6], 200)?;
    /// assert_eq!(liquid.fill_fraction(0, 0)?, 0.0);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such cell, or it is the last open cell of a tank that holds liquid.
    pub fn set_solid(&mut self, i: usize, j: usize, solid: bool) -> Result<(), Error> {
        let (index, stride) = (self.slot_of(i, j)?, self.tank.stride);
        if self.tank.is_solid(index) == solid {
            return Ok(());
        }
        if solid && self.count > 0 {
            self.evict(i + 1, j + 1)?;
        }
        if let Some(cell) = self.tank.cells.get_mut(index) {
            cell.set(SOLID, solid);
        }
        self.mark_walls([index - stride, index - 1, index + 1, index + stride]);
        if self.count > 0 {
            self.scatter();
        }
        Ok(())
    }

    fn evict(&mut self, i: usize, j: usize) -> Result<(), Error> {
        let sites = Lattice([self.tank.stride, self.settings.cells[1] + 2, 1]).sites().zip(&*self.tank.cells);
        let [to_i, to_j, _] = sites
            .filter_map(|(site, cell)| (!cell.is(SOLID) && site != [i, j, 0]).then_some(site))
            .min_by_key(|[x, y, _]| x.abs_diff(i).pow(2) + y.abs_diff(j).pow(2))
            .ok_or(Error::Invalid("the liquid needs an open cell"))?;
        let (from, to) = (Vec2::new(i as f32, j as f32), Vec2::new(to_i as f32, to_j as f32));
        for particle in self.slots.iter_mut().take(self.count) {
            if self.tank.index_at(particle.position) == j * self.tank.stride + i {
                particle.position = to + (particle.position - from).map(|x| clamp(x, INSET, 1.0 - INSET));
            }
        }
        Ok(())
    }
}

/// The pieces into which whole numbers cut a range: (the whole part, the start, the length).
fn spans(low: f32, high: f32) -> impl Iterator<Item = (usize, f32, f32)> {
    let piece = move |i: usize| {
        let start = max(low, i as f32);
        (i, start, min(high, (i + 1) as f32) - start)
    };
    (low as usize..high as usize + 1).map(piece).filter(|(_, _, length)| *length > 0.0)
}

/// The (start, length) of the pieces of a range along row `j` that are not solid.
fn open_spans(tank: &Tank, j: usize, low: f32, high: f32) -> impl Iterator<Item = (f32, f32)> {
    spans(low, high)
        .filter(move |(i, ..)| !tank.is_solid(j * tank.stride + i))
        .map(|(_, start, length)| (start, length))
}

/// The point that lies `distance` along the spans.
fn along_spans(spans: impl Iterator<Item = (f32, f32)>, mut distance: f32) -> f32 {
    let mut point = 0.0;
    for (start, length) in spans {
        point = min(start + min(distance, length), start as u32 as f32 + (1.0 - INSET));
        if distance < length {
            break;
        }
        distance -= length;
    }
    point
}
