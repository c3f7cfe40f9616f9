//! Moving particles: past no wall, and apart from each other.

use super::storage::{ParticleSlot, Tank};
use super::{Liquid, exceeds};
use crate::math::{Vec2, Vector, is_positive, sqrt};

/// The longest move along an axis, in cells. Substeps keep moves shorter, but for the first instant of a splash.
const LONGEST_MOVE: f32 = 4.0;
/// The distance that particles keep, as a share of their usual spacing.
const PERSONAL_SPACE: f32 = 0.7;
/// The most earlier particles of its bin that a particle is compared with.
const MOST_NEIGHBOURS: usize = 6;

pub(super) struct Walls {
    /// How far from a wall a particle stops, in cells.
    margin: f32,
}

impl Walls {
    pub fn new(spacing: f32) -> Self {
        Self { margin: crate::math::max(0.3 * spacing, 0.01) }
    }

    /// Moves along x and then along y, cell by cell, so that a wall one cell thick holds at any speed.
    #[inline(always)]
    pub fn slide(&self, tank: &Tank, particle: &mut ParticleSlot, by: Vec2) {
        let ParticleSlot { position, velocity, .. } = particle;
        self.along(tank, &mut position.x, &mut velocity.x, by.x, position.y as u32 as usize * tank.stride, 1);
        self.along(tank, &mut position.y, &mut velocity.y, by.y, position.x as u32 as usize, tank.stride);
    }

    /// The cells along this axis are `first + n·step`.
    #[inline(always)]
    fn along(&self, tank: &Tank, x: &mut f32, velocity: &mut f32, by: f32, first: usize, step: usize) {
        let by = if exceeds(by.abs(), LONGEST_MOVE) { LONGEST_MOVE.copysign(by) } else { by };
        let from = *x as u32 as usize;
        *x += by;
        if by.is_sign_negative() {
            let to = (*x - self.margin) as u32 as usize;
            if let Some(wall) = (to..from).rev().find(|n| tank.is_solid(first + n * step)) {
                *x = (wall + 1) as f32 + self.margin;
                *velocity = if is_positive(*velocity) { *velocity } else { 0.0 };
            }
        } else {
            let to = (*x + self.margin) as u32 as usize;
            if let Some(wall) = (from..to).find(|n| tank.is_solid(first + (n + 1) * step)) {
                *x = (wall + 1) as f32 - self.margin;
                *velocity = if is_positive(*velocity) { 0.0 } else { *velocity };
            }
        }
    }
}

impl Liquid<'_> {
    /// Pushes apart particles that have come too close. The grid cannot see clumps smaller than a cell, and two
    /// particles that met in a corner would otherwise stay one for ever.
    ///
    /// Only particles in the same bin are compared. The bins shift by half a cell between substeps, so that close
    /// pairs share one at least every fourth time, at a ninth of the cost of searching the neighbouring bins.
    #[inline(never)]
    pub(super) fn spread(&mut self) {
        let (walls, reach) = (Walls::new(self.spacing()), PERSONAL_SPACE * self.spacing());
        self.phase = (self.phase + 1) & 3;
        let offset = Vec2::new(f32::from(self.phase & 1), f32::from(self.phase >> 1)) * 0.5;
        let tank = &mut self.tank.reborrow();
        tank.cells.iter_mut().for_each(|cell| cell.set_link(0));

        for index in 0..self.count {
            let Some((earlier, [particle, ..])) = self.slots.split_at_mut_checked(index) else { return };
            let bin = tank.index_at(particle.position + offset);
            let Some(bin) = tank.cells.get_mut(bin) else { continue };
            let mut link = bin.link();
            particle.link = link as u32;
            bin.set_link(index + 1);
            for _ in 0..MOST_NEIGHBOURS {
                let Some(other) = earlier.get_mut(link.wrapping_sub(1)) else { break };
                link = other.link as usize;
                let apart = particle.position - other.position;
                if !exceeds(apart.length_squared(), reach * reach) {
                    push_apart(tank, &walls, [particle, other], apart, reach);
                }
            }
        }
    }
}

#[inline(never)]
fn push_apart(tank: &Tank, walls: &Walls, [a, b]: [&mut ParticleSlot; 2], apart: Vec2, reach: f32) {
    let squared = apart.length_squared();
    // A little beyond `reach`, so that a pair at rest is not pushed again in every substep.
    let push = if exceeds(squared, 1e-12) {
        apart * (0.52 * reach / sqrt(squared) - 0.5)
    } else {
        Vec2::new(0.4, 0.3) * reach
    };
    walls.slide(tank, a, push);
    walls.slide(tank, b, -push);
}
