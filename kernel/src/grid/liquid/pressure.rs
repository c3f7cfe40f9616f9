//! The two Poisson problems on the wet cells: one for the velocities, one for the positions.
//!
//! A divergence-free velocity alone lets the volume drift, as particles move in straight lines and stop at walls. So
//! a second potential moves them back to their rest density, from above and from below, without touching their
//! velocities (after Kugelstadt and others, "Implicit Density Projection for Volume Conserving Liquids").
//!
//! Both use over-relaxed Gauss–Seidel, not the conjugate gradients of `Grid::project`: it needs no vectors of
//! scratch, can hold a pressure above zero, and does no harm when a full tank leaves a problem without a solution.

use super::storage::{BY_WALL, CellSlot, Cross, PRESSURE, REACHED, SHIFT, SOLID, Tank, WET};
use super::{Liquid, Substep, exceeds};
use crate::math::{clamp, is_positive, max, min, positive_part, sqrt};

/// The share of a density error that a substep corrects.
const CORRECTION: f32 = 0.5;
/// The most that a cell counts as over or under full, which bounds the moves.
const MOST_ERROR: f32 = 0.5;
/// The lack that a cell by a wall may make up, for each cell that its pressure would move liquid in a substep.
const WALL_PULL: f32 = 8.0;
/// Errors wider than these sweeps reach are corrected over several substeps.
const SHIFT_SWEEPS: u32 = 6;
const SHIFT_RELAXATION: f32 = 1.5;

/// 1/θ, where θ is the surface's distance from a wet cell's centre toward a dry one's, in cells.
///
/// The pressure is zero there, not at the dry centre (the ghost fluid method). Otherwise a slope of less than a cell
/// would feel no force, and the liquid would come to rest in steps.
///
/// A centre that lies d outside a flat surface is (1 − d)²/2 full, by the scatter's weights. Taking the density
/// itself for a distance would make small waves up to a fifth too slow.
#[inline(never)]
pub(super) fn surface_weight(wet: &CellSlot, dry: &CellSlot, half_full: f32) -> f32 {
    let per_half = 1.0 / half_full;
    let depth = 1.0 - sqrt(positive_part(2.0 - wet.density * per_half));
    let height = 1.0 - sqrt(positive_part(dry.density * per_half));
    // The floor bounds the weight. A higher one makes liquid tremble when its level lies on a row of centres.
    1.0 + positive_part(height) / max(depth, 0.01)
}

impl Liquid<'_> {
    #[inline(never)]
    pub(super) fn solve_pressure_and_shift(&mut self, substep: &Substep) {
        let [nx, ny] = self.settings.cells;
        let relaxation = 2.0 / (1.0 + 4.0 / (nx.max(ny) + 4) as f32);
        let (half_full, per_particle, per_time) = (0.5 * self.rest_density, 1.0 / self.rest_density, 1.0 / substep.h);
        let tank = &mut self.tank.reborrow();
        let wet = WetCells::find(tank, half_full);

        wet.for_each(tank, |mut cross| {
            borrow_velocity::<0>(&mut cross);
            borrow_velocity::<1>(&mut cross);
        });
        wet.for_each(tank, |cross| {
            let inflow = inflow::<0>(&cross, substep.kick.x) + inflow::<1>(&cross, substep.kick.y);
            cross.here.work = [inflow * per_time, relaxation * inverse_diagonal(&cross, half_full)];
        });
        for _ in 0..self.settings.iterations {
            wet.sweep::<PRESSURE>(tank, relaxation);
        }

        let (regain, per_pressure) = (SHIFT_RELAXATION / relaxation, WALL_PULL * substep.h * substep.h);
        wet.for_each(tank, |cross| {
            let excess = cross.here.density * per_particle - 1.0;
            // A cell is part empty by right at the surface, and by a wall that the liquid does not press on.
            let most_lack = if !cross.low.iter().chain(&cross.high).all(|cell| cell.is(WET | SOLID)) {
                0.0
            } else if cross.here.is(BY_WALL) {
                min(cross.here.potential[PRESSURE] * per_pressure, MOST_ERROR)
            } else {
                MOST_ERROR
            };
            let excess = clamp(excess, -most_lack, MOST_ERROR);
            cross.here.work = [CORRECTION * excess, cross.here.work[1] * regain];
        });
        for _ in 0..SHIFT_SWEEPS {
            wet.sweep::<SHIFT>(tank, SHIFT_RELAXATION);
        }
    }
}

/// The cells that have a pressure, as a list through their links.
struct WetCells {
    first: usize,
    count: usize,
}

impl WetCells {
    /// Also turns the faces' sums into means.
    fn find(tank: &mut Tank, half_full: f32) -> Self {
        let mut wet = Self { first: 0, count: 0 };
        for (index, cell) in tank.cells.iter_mut().enumerate().rev() {
            average::<0>(cell);
            average::<1>(cell);
            if exceeds(cell.density, half_full) {
                cell.set(WET, true);
                cell.set_link(wet.first);
                wet = Self { first: index, count: wet.count + 1 };
            } else {
                cell.potential[PRESSURE] = 0.0;
            }
        }
        wet
    }

    #[inline(always)]
    fn for_each(&self, tank: &mut Tank, mut visit: impl FnMut(Cross)) {
        let mut index = self.first;
        for _ in 0..self.count {
            let Some(cross) = tank.cross(index) else { return };
            index = cross.here.link();
            visit(cross);
        }
    }

    /// x ← (1 − ω)·x + ω/diagonal·(b + Σ neighbours), where neighbours that are not wet hold 0.
    ///
    /// This is the liquid's hottest loop, so it takes each unbroken run of wet cells behind one bounds check.
    #[inline(never)]
    fn sweep<const FIELD: usize>(&self, tank: &mut Tank, relaxation: f32) {
        let (kept, stride, mut start) = (1.0 - relaxation, tank.stride, self.first);
        // Links rise, and the last is 0.
        while let Some(rows) = tank.cells.get_mut(start.wrapping_sub(stride)..)
            && let Some((below, rest)) = rows.split_at_mut_checked(stride)
            && let Some(([first, rights @ ..], above)) = rest.split_at_mut_checked(stride)
        {
            let (mut here, mut left) = (first, 0.0);
            for ((right, down), up) in rights.iter_mut().zip(&*below).zip(&*above) {
                let [rhs, gain] = here.work;
                let sum = rhs + down.potential[FIELD] + up.potential[FIELD] + right.potential[FIELD] + left;
                left = kept * here.potential[FIELD] + gain * sum;
                // A wall pushes but never pulls: without this, liquid hangs from the ceiling.
                if FIELD == PRESSURE && here.is(BY_WALL) {
                    left = positive_part(left);
                }
                here.potential[FIELD] = left;
                if !right.is(WET) {
                    break;
                }
                here = right;
            }
            start = here.link();
        }
    }
}

#[inline(always)]
fn average<const AXIS: usize>(cell: &mut CellSlot) {
    // Weights are rounded, and may be a little under 0: a sum of about that size says nothing.
    if exceeds(cell.work[AXIS], 1e-5) {
        cell.velocity[AXIS] /= cell.work[AXIS];
        cell.set(REACHED << AXIS, true);
    }
}

/// A wet cell's face that no particle reached takes the opposite face's velocity. Left at 0, it would act as a brake.
#[inline(always)]
fn borrow_velocity<const AXIS: usize>(cross: &mut Cross) {
    let (low, high) = (&mut *cross.here, &mut *cross.high[AXIS]);
    if !low.is(REACHED << AXIS) {
        low.velocity[AXIS] = high.velocity[AXIS];
    } else if !high.is(REACHED << AXIS) {
        high.velocity[AXIS] = low.velocity[AXIS];
    }
}

/// What flows into a cell along an axis, once gravity has acted.
#[inline(always)]
fn inflow<const AXIS: usize>(cross: &Cross, kick: f32) -> f32 {
    let through = |other: &CellSlot, velocity: f32| if other.is(SOLID) { 0.0 } else { velocity + kick };
    through(cross.low[AXIS], cross.here.velocity[AXIS]) - through(cross.high[AXIS], cross.high[AXIS].velocity[AXIS])
}

/// 0 for a cell that is walled in.
#[inline(always)]
fn inverse_diagonal(cross: &Cross, half_full: f32) -> f32 {
    let weight = |other: &CellSlot| match (other.is(WET), other.is(SOLID)) {
        (true, _) => 1.0,
        (_, true) => 0.0,
        _ => surface_weight(cross.here, other, half_full),
    };
    let diagonal = weight(cross.low[0]) + weight(cross.low[1]) + weight(cross.high[0]) + weight(cross.high[1]);
    if is_positive(diagonal) { 1.0 / diagonal } else { 0.0 }
}
