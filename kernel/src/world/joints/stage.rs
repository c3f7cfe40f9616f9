//! Where joints enter the step.

use super::Record;
use crate::dynamics::body::flag as body_flag;
use crate::dynamics::joint::{Constraint, Kind, chain, flag, relative};
use crate::dynamics::{BodySlot, BodyType, Dim, Mobility, NONE, Tuning, Twist};
use crate::math::{Inertia, Vector, sqrt};
use crate::world::World;
use crate::world::event::Detail;

/// All that the rest of the world asks of joints. The first joint installs it, so an image without joints holds none
/// of their code.
pub trait JointStage<D: Dim>: Sync {
    /// Wakes both bodies of each joint that has a `DISTURBED` one.
    fn absorb_changes(&self, world: &mut World<D>);
    /// Before the substeps: flags the awake bodies of joints as `CONSTRAINED`, and as `RESTLESS` if they are driven.
    fn prepare(&self, world: &mut World<D>);
    /// The pass of one substep, before that of the contacts.
    fn solve(&self, world: &mut World<D>, substep: u8);
    /// After the bodies have moved.
    fn finish(&self, world: &mut World<D>);
    /// Reports the breaks whose events have found no room so far.
    fn report_breaks(&self, world: &mut World<D>);
    /// Calls `join_islands` for each joint between two awake dynamic bodies.
    fn link_islands(&self, world: &mut World<D>);
    /// Whether a joint keeps two bodies from colliding. Asked only if both have a `first_joint`.
    fn forbids_contact(&self, world: &World<D>, bodies: [u16; 2]) -> bool;
    fn remove_joints_of(&self, world: &mut World<D>, body: u16);
    fn rescale(&self, world: &mut World<D>, body: u16, by: D::Vector);
}

pub struct Stage;

/// The most (hω)² that one joint's tension may give the wobble of a link. Beyond 2 substeps cannot follow it.
const MAX_WOBBLE: f32 = 0.5;
/// A spring keeps its bodies awake down to this share of the speed at which they would sleep, so that it arrives.
const CREEP: f32 = 0.04;

#[inline(always)]
fn takes_part<D: Dim>(body: &BodySlot<D>) -> bool {
    body.is_dynamic() && body.flags.0 & (body_flag::AWAKE | body_flag::DISABLED) == body_flag::AWAKE
}

impl<D: Dim> JointStage<D> for Stage {
    fn absorb_changes(&self, world: &mut World<D>) {
        for index in 0..world.joints.pool.end {
            let Some(joint) = world.joints.get_mut(index) else { continue };
            let Some([a, b]) = joint.ends(world.bodies) else { continue };
            if (a.flags.0 | b.flags.0) & body_flag::DISTURBED != 0 {
                if joint.winds() {
                    joint.winding = joint.measured_winding([a, b]);
                }
                let bodies = joint.bodies;
                world.joints.rechain = true;
                bodies.into_iter().for_each(|body| world.rouse(body));
            }
        }
    }

    fn prepare(&self, world: &mut World<D>) {
        if core::mem::take(&mut world.joints.rechain) {
            world.find_chains();
        }
        let (tuning, unit) = (&world.tuning, world.settings.length_unit);
        for (index, slot) in (0..).zip(world.joints.used()) {
            let Some(joint) = slot.joint_mut() else { continue };
            let Some([a, b]) = joint.ends(world.bodies) else { continue };
            let active = takes_part(a) || takes_part(b);
            joint.flags.put(flag::ACTIVE, active);
            if !active {
                continue;
            }
            let mut flags = body_flag::CONSTRAINED;
            if (joint.flags.has(flag::BLOCK) || !a.is_dynamic() || !b.is_dynamic())
                && is_driven(joint, [a, b], tuning, unit)
            {
                flags |= body_flag::RESTLESS;
            }
            joint.total = D::Vector::ZERO;
            let tension = joint.impulse.linear.length_squared() * (tuning.h * tuning.h);
            for (side, body) in [a, b].into_iter().enumerate() {
                if body.flags.has(body_flag::AWAKE) {
                    body.flags.set(flags);
                }
                let (arm, give) = (joint.arms[side & 1], diagonal_sum::<D>(&body.mobility.angular));
                if tension * give * give * arm.length_squared() > MAX_WOBBLE * MAX_WOBBLE
                    && (body.first_joint != index || joint.next[side & 1] != NONE)
                {
                    steady(body, arm, tension);
                    joint.flags.set(flag::STEADYING);
                }
            }
        }
    }

    fn solve(&self, world: &mut World<D>, substep: u8) {
        let (bodies, tuning, slots) = (&mut *world.bodies, &world.tuning, world.joints.used());
        if substep == 0 {
            for joint in slots.iter().filter_map(|slot| slot.joint()).filter(|joint| joint.flags.has(flag::ACTIVE)) {
                if let Some([a, b]) = joint.ends(bodies) {
                    joint.apply(a, b, 1.0);
                }
            }
        }
        let mut any_block = false;
        for index in 0..slots.len() {
            let flags = slots.get(index).and_then(|slot| slot.joint()).map_or(0, |joint| joint.flags.0);
            any_block |= flags & flag::BLOCK != 0;
            if !flags & (flag::ACTIVE | flag::HEAD) == 0 {
                chain::solve(slots, bodies, index as u16, tuning);
            }
        }
        for joint in slots.iter_mut().take_while(|_| any_block).filter_map(|slot| slot.joint_mut()) {
            if !joint.flags.0 & (flag::ACTIVE | flag::BLOCK) == 0
                && let Some([a, b]) = joint.ends(bodies)
            {
                joint.solve_block(a, b, tuning);
            }
        }
    }

    fn finish(&self, world: &mut World<D>) {
        world.joints.rechain |= world.report.disabled_count() > 0;
        for index in 0..world.joints.pool.end {
            let Some(joint) = world.joints.get_mut(index) else { continue };
            if !joint.flags.has(flag::ACTIVE | flag::BLOCK) && !joint.winds() {
                continue;
            }
            let Some([a, b]) = joint.ends(world.bodies) else { continue };
            // A kinematic body turns a joint even if nothing solves it.
            if (a.flags.0 | b.flags.0) & body_flag::AWAKE != 0 && joint.winds() {
                joint.follow_turns([a, b]);
            }
            if joint.flags.has(flag::STEADYING) {
                joint.flags.clear(flag::STEADYING);
                a.update_mobility();
                b.update_mobility();
            }
            let (load, strength) = (joint.total.length_squared(), joint.definition.break_force * world.tuning.dt);
            if !(load + joint.effort).is_finite() {
                joint.release();
            }
            if joint.flags.has(flag::ACTIVE) && load > strength * strength {
                let bodies = joint.bodies;
                world.break_joint(index, bodies);
            }
        }
        if world.joints.owes_events {
            self.report_breaks(world);
        }
    }

    #[inline(never)]
    fn report_breaks(&self, world: &mut World<D>) {
        for index in 0..world.joints.pool.end {
            if let Some(&Record::Owed(event)) = world.joints.slots.get(usize::from(index)).map(|slot| &slot.record) {
                if !world.push_event(&event) {
                    return;
                }
                world.joints.replace(index, Record::Free);
            }
        }
        world.joints.owes_events = false;
    }

    fn link_islands(&self, world: &mut World<D>) {
        for index in 0..world.joints.pool.end {
            if let Some(&Constraint { bodies, .. }) = world.joints.get(index)
                && bodies.into_iter().all(|body| world.body_at(body).is_some_and(takes_part))
            {
                world.join_islands(bodies);
            }
        }
    }

    fn forbids_contact(&self, world: &World<D>, [a, b]: [u16; 2]) -> bool {
        // The level may have any number of joints.
        let (own, other) = if world.body_at(a).is_some_and(|body| body.is_dynamic()) { (a, b) } else { (b, a) };
        world
            .joints_of(own)
            .any(|(_, joint)| (joint.bodies[0] == other || joint.bodies[1] == other) && !joint.flags.has(flag::COLLIDE))
    }

    fn remove_joints_of(&self, world: &mut World<D>, body: u16) {
        while let Some(index) = { world.joints_of(body).next().map(|(index, _)| index) } {
            world.unlink_joint(index, Record::Free);
        }
    }

    fn rescale(&self, world: &mut World<D>, body: u16, by: D::Vector) {
        let mut index = world.body_at(body).map_or(NONE, |body| body.first_joint);
        while let Some(joint) = world.joints.get_mut(index) {
            let side = joint.side_of(body);
            index = joint.next[side];
            joint.definition.stretch(side == 1, by);
        }
    }
}

impl<D: Dim> World<'_, D> {
    #[cold]
    fn break_joint(&mut self, index: u16, bodies: [u16; 2]) {
        let event = self.event_of(bodies, Detail::Break(self.joint_id(index)));
        self.unlink_joint(index, Record::Owed(event));
        self.joints.owes_events = true;
    }
}

/// Whether a motor or a kinematic body keeps the joint's bodies moving, however slowly.
#[inline(never)]
fn is_driven<D: Dim>(joint: &Constraint<D>, [a, b]: [&BodySlot<D>; 2], tuning: &Tuning, unit: f32) -> bool {
    let moves = |body: &BodySlot<D>| body.kind == BodyType::Kinematic && body.velocity != Twist::ZERO;
    if moves(a) || moves(b) {
        return true;
    }
    let motion = relative(&a.velocity, &b.velocity, &joint.arms);
    let (motor, squared_speed) = match &joint.definition.kind {
        Kind::Revolute(motor) => (motor, motion.angular.length_squared() * unit * unit),
        Kind::Prismatic(motor) => (motor, motion.linear.length_squared()),
        _ => return false,
    };
    let creep = CREEP * tuning.sleep_speed;
    motor.is_on() && if motor.stiffness > 0.0 { squared_speed > creep * creep } else { motor.speed != 0.0 }
}

#[inline(always)]
fn diagonal_sum<D: Dim>(inertia: &D::Inertia) -> f32 {
    D::Angular::from_fn(|i| inertia.entry(i)).reduce(|a, b| a + b)
}

/// A tension T at the arm r makes a link wobble at ω² = T·r / I. Under a heavy load a light link would outrun the
/// substeps and shake, so for this step it gets as much more inertia as they need (Andrews and others, 2017).
///
/// `tension` is (h²T)².
#[cold]
fn steady<D: Dim>(body: &mut BodySlot<D>, arm: D::Vector, tension: f32) {
    let turning = D::trace(&D::mobility_at(&Mobility { linear: D::Vector::ZERO, ..body.mobility }, arm));
    let wobble = sqrt(tension / arm.length_squared()) * turning;
    if wobble > MAX_WOBBLE {
        let share = MAX_WOBBLE / wobble;
        body.mobility.angular = body.mobility.angular * share;
        body.previous.angular *= share;
    }
}
