//! Contacts between bodies that turn as one, as a crate and the turntable under it do.
//!
//! With levers that hold for a step, the crate would follow the tangent and slip outwards by ½ (ω·dt)² r in each, which
//! friction never takes back. So the first body's arm grows with the distance u·t that the second has come.

use super::{Contact, Partner, flag};
use crate::dynamics::friction::Friction;
use crate::dynamics::{BodySlot, Dim, PUSH_SHARE, Tuning};
use crate::math::{Inertia, Vector};

/// Bodies turn as one while the second's speed in the first's frame, squared, is under this share of u².
const SLIP_SHARE: f32 = 0.1;

/// For how many substeps of travel the arm allows in substep `k`.
///
/// That is k + ½. But a velocity carries βh times those of the earlier substeps, each with its own arm, whereas the
/// solver applies the present arm to all of it.
pub fn carried_substeps(k: f32) -> f32 {
    (k + 0.5 + 0.5 * PUSH_SHARE * k * k) / (1.0 + PUSH_SHARE * k)
}

impl<D: Dim> Contact<D> {
    /// Sets `CARRIED`, and returns how `between`, the line between the centres, will be in the middle of the step.
    ///
    /// Only a carried body's path is known beforehand: an impact may stop any other. One so slow that its contact may
    /// not be placed again in the next step is left out.
    #[inline(always)]
    pub(super) fn note_carrying(
        &mut self,
        between: D::Vector,
        [a, b]: [&BodySlot<D>; 2],
        tuning: &Tuning,
    ) -> D::Vector {
        let (u, slowest) = (b.velocity.linear - a.velocity.linear, tuning.stale_after * tuning.per_dt);
        let room = SLIP_SHARE * (u.length_squared() - slowest * slowest);
        let carried = self.count != 0 && (u - D::spin(a.velocity.angular, between)).length_squared() < room;
        self.flags.put(flag::CARRIED, carried);
        if carried { between + u * (0.5 * tuning.dt) } else { between }
    }

    /// Moves friction's first arm on by the travel of some `time`. The impulse that the substeps repeat moves with it,
    /// or a free turntable would gain speed.
    #[inline(always)]
    pub fn carry(&mut self, bodies: &mut [BodySlot<D>], time: f32) -> Option<()> {
        let end = bodies.get(usize::from(self.ends.bodies[1]))?.initial.linear;
        let a = bodies.get_mut(usize::from(self.ends.bodies[0]))?;
        let moment = self.friction.lengthen((end - a.initial.linear) * time, self.normal);
        if self.partner == Partner::Dynamic {
            a.velocity.angular -= a.mobility.angular.times(moment);
        }
        Some(())
    }
}
