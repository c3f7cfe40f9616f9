//! Where joints enter the step.

use super::Record;
use crate::dynamics::body::flag as body_flag;
use crate::dynamics::joint::{Constraint, chain, flag};
use crate::dynamics::{BodySlot, Dim, NONE, Twist};
use crate::math::Vector;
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

/// A spring keeps its bodies awake down to this share of the speed at which they would sleep, so that it arrives.
const CREEP: f32 = 0.04;

#[inline(always)]
fn takes_part<D: Dim>(body: &BodySlot<D>) -> bool {
    body.flags.0 & (body_flag::AWAKE | body_flag::YIELDS) == body_flag::AWAKE | body_flag::YIELDS
}

impl<D: Dim> JointStage<D> for Stage {
    fn absorb_changes(&self, world: &mut World<D>) {
        for index in 0..world.joints.pool.end {
            let Some(joint) = world.joints.get_mut(index) else { continue };
            let Some([a, b]) = joint.ends(world.bodies) else { continue };
            if (a.flags.0 | b.flags.0) & body_flag::DISTURBED != 0 {
                if joint.winds() {
                    joint.correct_winding([a, b]);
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
        let (tuning, extras, mut seen) = (&world.tuning, world.joints.extras, 0);
        for joint in world.joints.iter_mut() {
            let Some([a, b]) = joint.ends(world.bodies) else { continue };
            if !takes_part(a) && !takes_part(b) {
                joint.flags.clear(flag::ACTIVE);
                continue;
            }
            joint.flags.set(flag::ACTIVE);
            seen |= joint.flags.0;
            let (creep, unit) = (CREEP * tuning.sleep_speed, world.settings.length_unit);
            let driven = (a.flags.0 | b.flags.0) & body_flag::DRIVING != 0
                || joint.flags.has(flag::BLOCK) && extras.is_some_and(|all| all.is_driving(joint, [a, b], creep, unit));
            enlist(a, driven);
            enlist(b, driven);
            if !joint.flags.has(flag::CHAINED) {
                let touched = |body: &BodySlot<D>| body.is_dynamic() && !body.flags.has(body_flag::ALOFT);
                joint.flags.put(flag::TOUCHED, touched(a) || touched(b));
            }
            (joint.total, joint.due) = (D::Vector::ZERO, 0);
            if joint.flags.has(flag::ISOLATED) {
                // No other joint would see its warm start.
                joint.impulse = Twist::ZERO;
            } else {
                joint.apply(a, b, tuning.substeps.into(), true);
            }
        }
        world.joints.any_block = seen & flag::BLOCK != 0;
    }

    fn solve(&self, world: &mut World<D>, substep: u8) {
        let (extras, mut head) = (world.joints.extras.filter(|_| world.joints.any_block), world.joints.first_head);
        if let Some(extras) = extras.filter(|_| head != NONE) {
            extras.before_chains(world);
        }
        while let Some(&Constraint { flags, due, next_head, .. }) = world.joints.get(head) {
            if flags.has(flag::ACTIVE) && due <= substep {
                chain::solve(world.joints.slots, world.bodies, head, substep, &world.tuning);
            }
            head = next_head;
        }
        if let Some(extras) = extras {
            extras.after_chains(world);
        }
    }

    fn finish(&self, world: &mut World<D>) {
        world.joints.rechain |= world.report.disabled_count() > 0;
        for index in 0..world.joints.pool.end {
            let Some(joint) = world.joints.get_mut(index) else { continue };
            // A kinematic body turns a joint even if nothing solves it.
            if joint.flags.has(flag::WINDS)
                && let Some(a) = world.bodies.get(usize::from(joint.bodies[0]))
                && let Some(b) = world.bodies.get(usize::from(joint.bodies[1]))
                && (a.flags.0 | b.flags.0) & body_flag::AWAKE != 0
            {
                joint.follow_turns([a, b]);
            }
            if joint.flags.has(flag::STEADYING) {
                joint.flags.clear(flag::STEADYING);
                let link = world.bodies.get_mut(usize::from(joint.bodies[1 - joint.near_side()]));
                link.into_iter().for_each(BodySlot::update_mobility);
            }
            // One comparison passes every joint that holds and is finite.
            let (load, strength) = (joint.total.length_squared(), joint.definition.break_force * world.tuning.dt);
            let holds = load < strength * strength;
            if !holds && joint.flags.has(flag::ACTIVE) {
                if !joint.total.is_finite() {
                    joint.release();
                }
                if load > strength * strength {
                    world.break_joint(index);
                }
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
                world.joints.free(index);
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
            world.drop_joint(index);
        }
    }

    fn rescale(&self, world: &mut World<D>, body: u16, by: D::Vector) {
        let (mut index, extras) = (world.body_at(body).map_or(NONE, |body| body.first_joint), world.joints.extras);
        while let Some(joint) = world.joints.get_mut(index) {
            let side = joint.side_of(body);
            index = joint.next[side];
            joint.definition.anchors[side] = joint.definition.anchors[side].mul_each(by);
            extras.inspect(|extras| extras.stretch_axis(&mut joint.definition, side == 1, by));
        }
    }
}

/// Has a body of a joint take part in the substeps, if it is awake.
#[inline(always)]
fn enlist<D: Dim>(body: &mut BodySlot<D>, driven: bool) {
    if body.flags.0 & (body_flag::AWAKE | body_flag::CONSTRAINED) == body_flag::AWAKE {
        body.flags.set(body_flag::CONSTRAINED | body_flag::ALOFT);
    }
    if driven && body.flags.has(body_flag::AWAKE) {
        body.flags.set(body_flag::RESTLESS);
    }
}

impl<D: Dim> World<'_, D> {
    #[cold]
    #[inline(never)]
    fn break_joint(&mut self, index: u16) -> Option<()> {
        let event = self.event_of(self.joints.get(index)?.bodies, Detail::Break(self.joint_id(index)));
        self.unlink_joint(index);
        self.joints.slots.get_mut(usize::from(index))?.record = Record::Owed(event);
        self.joints.owes_events = true;
        Some(())
    }
}
