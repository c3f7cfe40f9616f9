//! The faces' new velocities, and the two fields that the particles gather from them.

use super::pressure::surface_weight;
use super::storage::{CellSlot, LOOSE, PRESSURE, PROJECTED, REACHED, SHIFT, SOLID, Tank, WET};
use super::{Liquid, Substep};
use crate::math::{Vector, positive_part};

/// How firmly pressure holds liquid to a wall. It is finite so that a pressure of rounding's size holds nothing.
const HOLD: f32 = 8.0;

impl Liquid<'_> {
    #[inline(never)]
    pub(super) fn update_faces(&mut self, substep: &Substep) {
        let (tank, half_full) = (&mut self.tank.reborrow(), 0.5 * self.rest_density);
        project::<0>(tank, substep, half_full);
        project::<1>(tank, substep, half_full);
        extend::<0>(tank);
        extend::<1>(tank);
        prepare::<0>(tank, substep, half_full);
        prepare::<1>(tank, substep, half_full);
    }
}

/// Calls `visit(low, high)` for each face across an axis that particles can reach. `high` holds the face's values.
#[inline(always)]
fn for_each_face<const AXIS: usize>(tank: &mut Tank, mut visit: impl FnMut(&CellSlot, &mut CellSlot)) {
    let step = if AXIS == 0 { 1 } else { tank.stride };
    for index in step..tank.cells.len() {
        if let Some([low, .., high]) = tank.cells.get_mut(index - step..index + 1)
            && (high.is(WET | REACHED << AXIS) || low.is(WET))
        {
            visit(low, high);
        }
    }
}

/// The fall of a potential across a face that has a wet cell on one side or both, and no solid one.
#[inline(always)]
fn fall<const FIELD: usize>(low: &CellSlot, high: &CellSlot, half_full: f32) -> f32 {
    match (low.is(WET), high.is(WET)) {
        (true, true) => low.potential[FIELD] - high.potential[FIELD],
        (true, false) => low.potential[FIELD] * surface_weight(low, high, half_full),
        (false, _) => -high.potential[FIELD] * surface_weight(high, low, half_full),
    }
}

#[inline(always)]
fn project<const AXIS: usize>(tank: &mut Tank, substep: &Substep, half_full: f32) {
    for_each_face::<AXIS>(tank, |low, high| {
        let free = high.velocity[AXIS] + substep.kick.get(AXIS);
        let wet = low.is(WET) || high.is(WET);
        // Liquid may leave a wall unless its pressure holds it there.
        let leaving = |open: &CellSlot, speed| positive_part(speed - HOLD * substep.h * open.potential[PRESSURE]);
        let (new, settled) = match (low.is(SOLID), high.is(SOLID)) {
            (false, false) if wet => (free + substep.h * fall::<PRESSURE>(low, high, half_full), true),
            (true, false) => (leaving(high, free), false),
            (false, true) => (-leaving(low, -free), false),
            _ => (free, false),
        };
        high.work[AXIS] = new;
        high.set(PROJECTED << AXIS, settled);
        high.set(LOOSE << AXIS, !settled && low.is(SOLID) == high.is(SOLID));
    });
}

/// Faces in the air or inside a wall take the mean of their projected neighbours. In free fall they would drag the
/// particles at the surface and along the walls with them, and nothing would come to rest.
#[inline(always)]
fn extend<const AXIS: usize>(tank: &mut Tank) {
    for index in 0..tank.cells.len() {
        if !tank.cells.get(index).is_some_and(|cell| cell.is(LOOSE << AXIS)) {
            continue;
        }
        let (mut sum, mut count) = (0.0, 0_u32);
        for other in [index.wrapping_sub(tank.stride), index.wrapping_sub(1), index + 1, index + tank.stride] {
            if let Some(cell) = tank.cells.get(other).filter(|cell| cell.is(PROJECTED << AXIS)) {
                (sum, count) = (sum + cell.work[AXIS], count + 1);
            }
        }
        if let (Some(cell), 1..) = (tank.cells.get_mut(index), count) {
            cell.work[AXIS] = sum / count as f32;
        }
    }
}

/// With r the FLIP ratio, v ← r·(v + new − old) + (1 − r)·new = r·v + (new − r·old): one field to gather, not two.
#[inline(always)]
fn prepare<const AXIS: usize>(tank: &mut Tank, substep: &Substep, half_full: f32) {
    for_each_face::<AXIS>(tank, |low, high| {
        let new = high.work[AXIS] * substep.drag;
        high.velocity[AXIS] = new - substep.keep * high.velocity[AXIS];
        high.work[AXIS] = new * substep.h;
        if high.is(PROJECTED << AXIS) {
            high.work[AXIS] += fall::<SHIFT>(low, high, half_full);
        }
    });
}
