//! The stages that visit each awake body before and after the solver.
//!
//! Two odometers spare a slow body most of the work. Its contacts are worked out again only once it has drifted by
//! `stale_after`. It looks for new neighbours only before it has travelled half the margin: two shapes with no contact
//! were a whole margin apart when either last looked, so they cannot have met.

use super::sweep::Targets;
use super::{Gravity, World};
use crate::dynamics::body::flag;
use crate::dynamics::{BodySlot, BodyType, Dim, Tuning, Twist};
use crate::math::{Vector, min};

/// A travelling body's boxes are hung anew in the tree each time that it has looked this often.
const LOOKS_PER_INSERTION: u8 = 16;

/// Works out what forces will do to a body, and leaves in `shift` where they would take it.
#[inline(never)]
fn predict<D: Dim>(body: &mut BodySlot<D>, gravity: &Gravity<D>, tuning: &Tuning) {
    if body.yields() {
        let pull = match *gravity {
            Gravity::Uniform(pull) => pull,
            // Taken this far ahead, the step is symplectic, so that orbits neither grow nor decay.
            _ => gravity.at(body.world_center() + body.velocity.linear * (tuning.dt - tuning.fall_time)),
        };
        body.accelerate(pull, tuning.dt);
    } else {
        if body.flags.has(flag::ARRIVED) {
            body.velocity = Twist::ZERO;
        }
        let aimed = body.flags.has(flag::AIMED);
        body.flags.clear(flag::AIMED);
        body.flags.put(flag::ARRIVED, aimed);
        body.flags.put(flag::DRIVING, body.velocity != Twist::ZERO);
        body.previous = Twist::ZERO;
    }
    body.shift = body.velocity * tuning.dt + body.previous * tuning.fall_time;
}

impl<D: Dim> World<'_, D> {
    /// Returns whether any awake body has `ccd`.
    #[inline(never)]
    pub(super) fn predict_motion(&mut self) -> bool {
        let mut any_ccd = false;
        self.each_awake_index(|world, index| {
            let (Some(body), tuning) = (world.bodies.get_mut(usize::from(index)), &world.tuning) else { return };
            body.flags.clear(flag::OF_A_STEP | flag::DISTURBED);
            any_ccd |= body.flags.has(flag::CCD);
            // Gravity is left out here, or a body at rest would never keep its contacts.
            if body.drift + body.velocity.span(body.turn_radius) * tuning.dt > tuning.stale_after {
                body.drift = 0.0;
                body.flags.set(flag::MOVED);
                if D::IS_3D && body.flags.has(flag::ANISOTROPIC) && !body.flags.has(flag::DISABLED) {
                    body.update_inverse_inertia();
                }
            }
            predict(body, &world.gravity, tuning);
            let ahead = body.shift.span(body.turn_radius);
            body.reach = min(ahead, body.safe_motion);
            if body.travel + ahead > 0.5 * tuning.margin {
                world.stretch_boxes(index);
            }
        });
        any_ccd
    }

    /// The same for the bodies that new contacts have woken, which stand before `first_predicted` in the list.
    pub(super) fn predict_woken(&mut self, first_predicted: u16) {
        let mut index = self.first_awake;
        while let Some(body) = self.bodies.get_mut(usize::from(index)).filter(|_| index != first_predicted) {
            body.flags.set(flag::CONSTRAINED);
            predict(body, &self.gravity, &self.tuning);
            index = body.next;
        }
    }

    /// Makes a body's boxes cover the motion that lies ahead, and has it look for neighbours there.
    #[inline(never)]
    fn stretch_boxes(&mut self, index: u16) {
        let room = 0.5 * self.tuning.margin;
        let Some(body) = self.body_at_mut(index) else { return };
        body.travel = 0.0;
        body.flags.set(flag::LOOKING);
        body.looks = body.looks.wrapping_add(1);
        // The slot's number spreads the insertions of bodies that move together over the steps.
        let anew = body.looks.wrapping_add(index as u8).is_multiple_of(LOOKS_PER_INSERTION);
        let (shift, room) = (body.shift.linear, room + body.swing());
        self.set_boxes(index, shift, room, anew);
    }

    /// Moves each body by its `shift`, or as far as the level lets a fast one go.
    #[inline(never)]
    pub(super) fn move_bodies(&mut self) {
        let mut any_leaving = false;
        self.each_awake_index(|world, index| any_leaving |= world.move_body(index).is_none());
        if any_leaving {
            self.drop_idle_bodies();
        }
    }

    /// `None` if the body has no more business in the awake list.
    #[inline(always)]
    fn move_body(&mut self, index: u16) -> Option<()> {
        let (body, tuning) = (self.bodies.get_mut(usize::from(index))?, &self.tuning);
        if body.kind == BodyType::Static || body.flags.has(flag::DISABLED | flag::FAULTY) {
            return None;
        }
        // A fast body that stays in boxes which held no static shape needs no sweep.
        let (mut pose, mut span) = (body.shifted_pose(), body.shift.span(body.turn_radius));
        let fast = span > body.safe_motion && body.is_dynamic() && !body.flags.has(flag::CCD);
        let in_the_open = body.flags.has(flag::IN_THE_OPEN);
        let mut boxed = (!fast && body.travel + span <= 0.5 * tuning.margin) || self.boxes_hold(index, &pose);
        if fast && !(in_the_open && boxed) && self.sweep(index, Targets::Static) {
            let body = self.body_at(index)?;
            (pose, span, boxed) = (body.shifted_pose(), body.shift.span(body.turn_radius), false);
        }

        let (body, tuning) = (self.bodies.get_mut(usize::from(index))?, &self.tuning);
        // The shift is finite and bounded, so only a body at the very edge of `f32` fails here.
        if !pose.position.is_finite() {
            body.flags.set(flag::FAULTY);
            return None;
        }
        // Copied whole, the position would go through `memmove`.
        (body.pose.position, body.pose.rotation) = (pose.position.zip(pose.position, |x, _| x), pose.rotation);
        body.drift += span;
        body.travel += span;
        if self.settings.sleep {
            let was_ready = body.quiet_time > tuning.sleep_time;
            body.quiet_time = if body.is_quiet(tuning) { body.quiet_time + tuning.dt } else { 0.0 };
            self.recheck_islands |= !was_ready && body.quiet_time > tuning.sleep_time;
        }
        if !boxed {
            self.fit_boxes(index);
        }
        Some(())
    }

    /// Disables the bodies that went non-finite, and takes them and the static ones out of the awake list.
    #[inline(never)]
    fn drop_idle_bodies(&mut self) {
        self.each_awake_index(|world, index| {
            if world.body_at(index).is_some_and(|body| body.flags.has(flag::FAULTY)) {
                world.report.note_disabled(world.id_of(index));
                world.end_contacts_of(index);
            }
        });
        self.retain_awake(|world, index| {
            let Some(body) = world.body_at_mut(index) else { return true };
            if body.flags.has(flag::FAULTY) {
                body.flags.set(flag::DISABLED);
                body.update_mobility();
            }
            let idle = body.kind == BodyType::Static || body.flags.has(flag::DISABLED);
            if idle {
                body.come_to_rest();
                body.next = index;
            }
            !idle
        });
    }
}

impl<D: Dim> BodySlot<D> {
    /// How far the turn in `shift` can move its outline.
    #[inline(always)]
    pub(super) fn swing(&self) -> f32 {
        min(self.shift.angular.abs_each().reduce(|a, b| a + b), 2.0) * self.turn_radius
    }

    /// Whether it hardly moved in this step, and hardly will in the next.
    #[inline(always)]
    fn is_quiet(&self, tuning: &Tuning) -> bool {
        if !self.flags.has(flag::CAN_SLEEP) || self.flags.has(flag::RESTLESS) {
            return false;
        } else if !self.is_dynamic() {
            return !self.flags.has(flag::DRIVING);
        }
        let slower = |motion: &Twist<D>, limit: f32| {
            let turning = motion.angular * self.outer_radius;
            motion.linear.length_squared() + turning.length_squared() < limit * limit
        };
        slower(&self.velocity, tuning.sleep_speed) && slower(&self.shift, tuning.sleep_speed * tuning.dt)
    }
}
