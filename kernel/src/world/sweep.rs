//! Continuous collision: a fast body stops where its path first meets something, and keeps its velocity. The contact
//! of the next step then deals with the impact.

use super::shapes::Attached;
use super::{Gravity, World};
use crate::collide::convex::Sweep;
use crate::collide::pair;
use crate::dynamics::body::flag;
use crate::dynamics::contact::{self, Ends, Partner};
use crate::dynamics::{BodySlot, BodyType, Dim, Tuning, two_mut};
use crate::math::{Pose, Rotation, Vector, max, min};

/// What a body is swept against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Targets {
    Moving,
    Static,
    Sensors,
}

impl<D: Dim> BodySlot<D> {
    fn sweep_of(&self, start: Pose<D>) -> Sweep<D> {
        Sweep { start, pivot: self.world_center(), translation: self.shift.linear, turn: self.shift.angular }
    }

    #[inline(never)]
    fn cut_short(&mut self, t: f32, gravity: &Gravity<D>, tuning: &Tuning) {
        self.shift = self.shift * t;
        // Gravity has not had the time that is lost, or each fast bounce would gain energy.
        if !self.flags.has(flag::CONSTRAINED) {
            self.velocity.linear -= gravity.on(self) * (tuning.dt * (1.0 - t));
            self.mend_result(tuning);
        }
        self.redo_contacts();
        self.look_again();
    }

    /// The path that `shift` gives one of its shapes.
    #[inline(never)]
    pub(super) fn sweep(&self, part: &Attached<D>) -> Sweep<D> {
        self.sweep_of(part.pose_at(&self.pose))
    }
}

impl<D: Dim> World<'_, D> {
    /// The level comes after moving bodies, so that none of those can carry a body through it.
    #[inline(never)]
    pub(super) fn sweep_ccd_bodies(&mut self) {
        for targets in [Targets::Moving, Targets::Static, Targets::Sensors] {
            self.each_awake_index(|world, index| {
                if world.body_at(index).is_some_and(|body| body.flags.has(flag::CCD)) {
                    world.sweep(index, targets);
                }
            });
        }
    }

    /// Returns whether the body met something solid.
    #[inline(never)]
    pub(super) fn sweep(&mut self, index: u16, targets: Targets) -> bool {
        let Some(body) = self.body_at(index) else { return false };
        let (start, shift, swing) = (body.pose, body.shift.linear, body.swing());
        let mut first = (1.0, None);
        self.each_shape_of(index, |world, own| {
            let Some(slot) = world.shape_at(own) else { return };
            let (bounds, mut walk) = (slot.part.swept_bounds(&start, shift, swing), world.tree.walk());
            while let Some(other) = walk.next_in(world.shapes, &bounds) {
                let Some((ends, partner)) = world.classify([own, other]) else { continue };
                let kind = match partner {
                    Partner::Sensor => Targets::Sensors,
                    Partner::Static => Targets::Static,
                    Partner::Dynamic | Partner::Kinematic => Targets::Moving,
                };
                match (kind == targets).then(|| world.impact(ends, first.0)).flatten() {
                    Some(_) if partner == Partner::Sensor => world.report_crossing(ends),
                    Some(t) if t < first.0 => first = (t, Some(ends)),
                    _ => {}
                }
            }
        });
        first.1.and_then(|ends| self.stop_short(ends, first.0)).is_some()
    }

    /// When, before `max_t`, a pair goes deeper than its contact can mend.
    #[inline(never)]
    fn impact(&self, ends: Ends, max_t: f32) -> Option<f32> {
        let (couple, slop) = (self.couple(ends)?, self.tuning.slop);
        let ([a, b], [first, second]) = (couple.bodies, couple.parts);
        let safe = if a.kind == BodyType::Static { b.safe_motion } else { min(a.safe_motion, b.safe_motion) };
        if couple.approach() <= safe {
            return None;
        }
        let mut depth = min(slop, safe);
        for (_, contact) in self.contacts_of_pair(ends.shapes) {
            if contact.is_passing() && contact.deepest().separation < -0.1 * slop
                || contact.partner == Partner::Sensor && contact.flags.has(contact::flag::ANNOUNCED)
            {
                return None;
            } else if contact.active != 0 {
                // The solver has seen to this pair, and only a turn can have taken it deeper than it thought.
                depth = safe + min(contact.deepest().separation, 0.0);
            }
        }
        let (path_a, path_b) = (a.sweep(first), b.sweep(second));
        let t = pair::time_of_impact(&first.shape, &path_a, &second.shape, &path_b, max_t, max(depth, 0.1 * slop))?;
        if (first.is_one_way || second.is_one_way) && !(first.sensor || second.sensor) {
            let (pose_a, pose_b) = (path_a.at(t), path_b.at(t));
            let gap = pair::separation(&first.shape, &second.shape, &pose_a.relative(&pose_b), safe + slop, slop)?;
            if couple.is_from_behind(pose_a.rotation.rotate(gap.normal)) {
                return None;
            }
        }
        Some(t)
    }

    /// Ends the motion of a pair at the fraction `t`. Two `ccd` bodies stop there. Otherwise one rides on with the
    /// other, whose path stays as it is.
    #[inline(never)]
    fn stop_short(&mut self, ends: Ends, t: f32) -> Option<()> {
        for index in ends.bodies {
            // A sleeper that is hit may have to ride along. It has felt no gravity in this step, as if it were held.
            if let Some(body) = self.body_at_mut(index).filter(|body| body.is_dynamic() && !body.flags.has(flag::AWAKE))
            {
                body.flags.set(flag::CONSTRAINED);
                self.wake(index);
            }
        }
        let [a, b] = two_mut(self.bodies, ends.bodies[0].into(), ends.bodies[1].into())?;
        let a_yields = a.is_dynamic() && a.flags.has(flag::CCD);
        let (rider, carrier) = if a_yields { (a, b) } else { (b, a) };
        let both = a_yields && carrier.flags.has(flag::CCD);
        let mut riding = D::Vector::ZERO;
        if !both && carrier.kind != BodyType::Static {
            let (path, center) = (carrier.sweep_of(carrier.pose), rider.world_center() + rider.shift.linear * t);
            riding = path.at(1.0).to_world(path.at(t).to_local(center)) - center;
        }
        rider.cut_short(t, &self.gravity, &self.tuning);
        rider.shift.linear += rider.lock_translation.free_part(riding);
        if both {
            carrier.cut_short(t, &self.gravity, &self.tuning);
        }
        Some(())
    }

    /// Starts a sensor's overlap now. The next step finds out whether it is over.
    fn report_crossing(&mut self, ends: Ends) {
        let existing = self.contacts_of_pair(ends.shapes).next().map(|(index, _)| index);
        if let Some(index) = existing.or_else(|| self.add_contact(ends, Partner::Sensor)) {
            self.announce_start(index);
        }
    }
}
