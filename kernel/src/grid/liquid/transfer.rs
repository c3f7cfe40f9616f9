//! From the particles to the grid and back, by bilinear weights.

use super::Liquid;
use super::motion::Walls;
use super::storage::{CellSlot, SOLID, Tank};
use crate::math::Vec2;

/// Where a coordinate lies between two samples: the lower one's cell, and the upper one's weight.
#[derive(Clone, Copy)]
struct Between {
    cell: usize,
    upper: f32,
}

impl Between {
    #[inline(always)]
    fn new(x: f32) -> Self {
        let cell = x as u32;
        Self { cell: cell as usize, upper: x - cell as f32 }
    }

    /// Between faces, and between centres.
    #[inline(always)]
    fn faces_and_centres(x: f32) -> (Self, Self) {
        (Self::new(x), Self::new(x - 0.5))
    }
}

/// The four samples around a point, each with its weight.
#[inline(always)]
fn around<'t>(tank: &'t mut Tank, x: Between, y: Between) -> Option<[(&'t mut CellSlot, f32); 4]> {
    let [a, b, c, d] = tank.square(y.cell * tank.stride + x.cell)?;
    let both = x.upper * y.upper;
    let (right, above) = (x.upper - both, y.upper - both);
    Some([(a, 1.0 - x.upper - above), (b, right), (c, above), (d, both)])
}

#[inline(always)]
fn scatter_velocity<const AXIS: usize>(tank: &mut Tank, x: Between, y: Between, velocity: f32) {
    let Some([a, b, c, d]) = around(tank, x, y) else { return };
    let add = |(cell, weight): (&mut CellSlot, f32)| {
        cell.velocity[AXIS] += weight * velocity;
        cell.work[AXIS] += weight;
    };
    let ((), (), (), ()) = (add(a), add(b), add(c), add(d));
}

/// What would fall into a solid cell goes to the particle's own, so that a full cell by a wall reads as full.
#[inline(always)]
fn scatter_density(tank: &mut Tank, x: Between, y: Between, own: usize) {
    let Some([a, b, c, d]) = around(tank, x, y) else { return };
    let mut refused = None;
    let mut add = |(cell, weight): (&mut CellSlot, f32)| {
        if cell.is(SOLID) {
            refused = Some(refused.map_or(weight, |sum| sum + weight));
        } else {
            cell.density += weight;
        }
    };
    let ((), (), (), ()) = (add(a), add(b), add(c), add(d));
    if let (Some(weight), Some(cell)) = (refused, tank.cells.get_mut(own)) {
        cell.density += weight;
    }
}

/// The change of velocity and the move, along one axis.
#[inline(always)]
fn gather<const AXIS: usize>(tank: &mut Tank, x: Between, y: Between) -> (f32, f32) {
    let Some([(a, wa), (b, wb), (c, wc), (d, wd)]) = around(tank, x, y) else { return (0.0, 0.0) };
    (
        a.velocity[AXIS] * wa + b.velocity[AXIS] * wb + c.velocity[AXIS] * wc + d.velocity[AXIS] * wd,
        a.work[AXIS] * wa + b.work[AXIS] * wb + c.work[AXIS] * wc + d.work[AXIS] * wd,
    )
}

impl Liquid<'_> {
    /// Sums the particles' velocities on the faces, and their number in the cells.
    #[inline(never)]
    pub(super) fn scatter(&mut self) {
        let tank = &mut self.tank.reborrow();
        tank.cells.iter_mut().for_each(CellSlot::clear);
        for particle in self.slots.iter().take(self.count) {
            let (x, x_centred) = Between::faces_and_centres(particle.position.x);
            let (y, y_centred) = Between::faces_and_centres(particle.position.y);
            scatter_velocity::<0>(tank, x, y_centred, particle.velocity.x);
            scatter_velocity::<1>(tank, x_centred, y, particle.velocity.y);
            scatter_density(tank, x_centred, y_centred, y.cell * tank.stride + x.cell);
        }
    }

    /// Updates each particle's velocity, and moves it with the grid's, which unlike its own is free of divergence.
    #[inline(never)]
    pub(super) fn gather_and_move(&mut self, keep: f32) {
        let walls = Walls::new(self.spacing());
        let tank = &mut self.tank.reborrow();
        for particle in self.slots.iter_mut().take(self.count) {
            let (x, x_centred) = Between::faces_and_centres(particle.position.x);
            let (y, y_centred) = Between::faces_and_centres(particle.position.y);
            let (kick_x, move_x) = gather::<0>(tank, x, y_centred);
            let (kick_y, move_y) = gather::<1>(tank, x_centred, y);
            particle.velocity = particle.velocity * keep + Vec2::new(kick_x, kick_y);
            walls.slide(tank, particle, Vec2::new(move_x, move_y));
        }
    }
}
