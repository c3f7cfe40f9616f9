//! Keeps the anchors of a whole chain of joints together, exactly, in one sweep there and back.
//!
//! For each joint C = (x₂ + r₂) − (x₁ + r₁) and Ċ = v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁.
//!
//! Joint by joint, a light link hands on only its own small share of a heavy load in each pass, and the chain stretches
//! like rubber. But each joint of a chain shares a body only with the next, so the equations are block tridiagonal
//! (Thomas's algorithm). The way out finds, for each joint, how the chain behind it yields and what impulse it would
//! need if the chain ended there. The way back corrects that for the impulse of the joint after it.

use super::kinds::sideways;
use super::parts::LOCK;
use super::{Constraint, flag};
use crate::dynamics::{BodySlot, Dim, Mobility, NONE, Tuning, Twist};
use crate::math::{Rotation, Vector, clamp, max, sqrt};

/// The last joint yields by this share of the heaviest body's mobility. A chain that is straight between two walls
/// would otherwise need an infinite tension.
const END_GIVE: f32 = 0.02;
/// Every joint yields by this share of its own mobility, so that rounding leaves no pivot at or below zero.
const ROUNDING: f32 = 2e-6;

/// What the chain solver sees of the buffer of joints.
pub trait Slots<D: Dim> {
    fn joint_mut(&mut self, index: u16) -> Option<&mut Constraint<D>>;
}

/// The speed with which anchors that are `offset` apart close in.
#[inline(always)]
pub(super) fn pull_together<V: Vector>(offset: V, tuning: &Tuning) -> V {
    let velocity = offset * (-LOCK.share * tuning.per_h());
    let (squared, limit) = (velocity.length_squared(), tuning.max_push_speed);
    if squared > limit * limit { velocity * (limit / sqrt(squared)) } else { velocity }
}

/// The mean velocity by which the end of an arm leaves its tangent in a substep: ½h·ω × (ω × r).
#[inline(always)]
pub(super) fn curve<D: Dim>(spin: D::Angular, arm: D::Vector, tuning: &Tuning) -> D::Vector {
    D::spin(spin * (0.5 * tuning.h), D::spin(spin, arm))
}

/// An anchor, with all of the chain that lies behind it.
#[derive(Clone, Copy)]
struct Tip<D: Dim> {
    position: D::Vector,
    velocity: D::Vector,
    mobility: D::Matrix,
    /// The size of the terms that `mobility` is the difference of.
    scale: f32,
}

impl<D: Dim> Constraint<D> {
    /// Which of its bodies its chain comes to first.
    #[inline(always)]
    pub fn near_side(&self) -> usize {
        usize::from(self.flags.has(flag::REVERSED))
    }

    /// Turns an impulse on the far body into one on the second, or back.
    #[inline(always)]
    fn oriented(&self, impulse: D::Vector) -> D::Vector {
        if self.flags.has(flag::REVERSED) { -impulse } else { impulse }
    }

    /// The impulse that undoes a relative velocity.
    #[inline(always)]
    fn undo(&self, velocity: D::Vector) -> D::Vector {
        if self.flags.has(flag::ROD) {
            let line = D::unpack(&self.pivot);
            line * line.dot(velocity)
        } else {
            D::solve(&self.pivot, velocity)
        }
    }

    /// Leaves in `pivot` a rod's line over the root of its mobility. Returns the change of velocity that it asks for.
    #[inline(never)]
    fn aim_rod(&mut self, offset: D::Vector, velocity: D::Vector, k: &D::Matrix, give: f32, t: &Tuning) -> D::Vector {
        let length = offset.length();
        let line = if length > 1e-12 { offset * (1.0 / length) } else { D::Vector::axis(0) };
        self.pivot = D::pack(line * (1.0 / sqrt(D::times(k, line).dot(line) + give)));
        let push = (self.definition.range.max - length) * LOCK.share * t.per_h();
        line * (clamp(push, -t.max_push_speed, t.max_push_speed) - sideways(velocity, line, length, t)) - velocity
    }
}

/// The mobility at `q` of a body that a rod holds at `p`.
#[inline(never)]
fn mobility_on_rod<D: Dim>(mobility: &Mobility<D>, [p, q]: [D::Vector; 2], line: D::Vector) -> D::Matrix {
    D::less_square(&D::mobility_at(mobility, q), response(mobility, p, line).at(q))
}

#[inline(always)]
fn response<D: Dim>(mobility: &Mobility<D>, arm: D::Vector, impulse: D::Vector) -> Twist<D> {
    mobility.response(&Twist { linear: impulse, angular: D::cross(arm, impulse) })
}

/// The pass of one substep over the chain that starts at `head`.
#[inline(always)]
pub fn solve<D: Dim>(joints: &mut (impl Slots<D> + ?Sized), bodies: &mut [BodySlot<D>], head: u16, tuning: &Tuning) {
    let Some(last) = sweep_out(joints, bodies, head, tuning) else { return };
    if joints.joint_mut(last).is_some_and(|joint| joint.impulse.linear.reduce(|a, b| a + b).is_finite()) {
        sweep_back(joints, bodies, last);
    } else {
        // A body that has gone non-finite must not take the others along.
        let mut index = head;
        while let Some(joint) = joints.joint_mut(index) {
            (joint.impulse.linear, joint.arms) = (D::Vector::ZERO, [D::Vector::ZERO; 2]);
            index = joint.neighbours[1];
        }
    }
}

/// Takes the old impulses back, and leaves in each joint its pivot and its first guess. Returns the last joint.
#[inline(never)]
fn sweep_out<D: Dim>(
    joints: &mut (impl Slots<D> + ?Sized),
    bodies: &mut [BodySlot<D>],
    head: u16,
    tuning: &Tuning,
) -> Option<u16> {
    let zero = D::Vector::ZERO;
    let first = joints.joint_mut(head)?;
    let (mut index, mut behind, mut ahead) = (first.bodies[first.near_side()], NONE, head);
    let mut tip = Tip::<D> { position: zero, velocity: zero, mobility: D::ZERO_MATRIX, scale: 0.0 };
    // The old impulse of the joint behind on this body, and the arm and the anchor that it has there.
    let (mut old, mut old_arm, mut anchor, mut heaviest) = (zero, zero, zero, 0.0);
    loop {
        let body = bodies.get_mut(usize::from(index))?;
        let rotation = D::Rotation::from_angular(body.shift.angular * tuning.per_beta) * body.pose.rotation;
        let (p, mut q) = (rotation.rotate(anchor - body.center), zero);
        let mut taken = Twist { linear: old, angular: D::cross(old_arm, old) };
        let mut after = None;
        if let Some(joint) = joints.joint_mut(ahead) {
            let (near, far) = (joint.near_side(), 1 - joint.near_side());
            (old, old_arm, anchor) =
                (joint.oriented(joint.impulse.linear), joint.arms[far], joint.definition.anchors[far]);
            taken = taken - Twist { linear: old, angular: D::cross(joint.arms[near], old) };
            q = rotation.rotate(joint.definition.anchors[near] - body.center);
            joint.arms[near] = q;
            (index, after) = (joint.bodies[far], Some(joint.neighbours[1]));
        }
        if body.is_dynamic() {
            body.velocity = body.velocity - body.mobility.response(&taken);
            heaviest = max(body.mass, heaviest);
        }

        let (center, mobility) = (body.world_center() + body.shift.linear * tuning.per_beta, &body.mobility);
        let (mut velocity, spin) = (body.velocity - body.shift, body.previous.angular);
        if let Some(joint) = joints.joint_mut(behind) {
            let own = D::mobility_at(mobility, p);
            let (offset, closing) =
                (center + p - tip.position, velocity.at(p) + curve::<D>(spin, p, tuning) - tip.velocity);
            let mut give = ROUNDING * (D::trace(&own) + tip.scale) + 1e-30;
            if after.is_none() {
                give += END_GIVE / heaviest;
            }
            let rod = joint.flags.has(flag::ROD);
            let wanted = if rod {
                joint.aim_rod(offset, closing, &(own + tip.mobility), give, tuning)
            } else {
                joint.pivot = D::factor(&(own + tip.mobility), give);
                pull_together(offset, tuning) - closing
            };
            let guess = joint.undo(wanted);
            (joint.impulse.linear, joint.arms[1 - joint.near_side()]) = (guess * LOCK.keep, p);
            if after.is_none() {
                return Some(behind);
            }
            velocity = velocity + response(mobility, p, guess);
            tip.mobility = if rod {
                mobility_on_rod(mobility, [p, q], D::unpack(&joint.pivot))
            } else {
                D::held_mobility(mobility, p, q, &joint.pivot)
            };
        } else {
            tip.mobility = D::mobility_at(mobility, q);
        }
        tip.scale = D::trace(&D::mobility_at(mobility, q));
        (tip.position, tip.velocity) = (center + q, velocity.at(q) + curve::<D>(spin, q, tuning));
        (behind, ahead) = (ahead, after?);
    }
}

/// Corrects each guess, and applies it.
#[inline(never)]
fn sweep_back<D: Dim>(joints: &mut (impl Slots<D> + ?Sized), bodies: &mut [BodySlot<D>], last: u16) -> Option<()> {
    let joint = joints.joint_mut(last)?;
    let (mut index, mut behind) = (joint.bodies[1 - joint.near_side()], last);
    let (mut pull, mut q) = (D::Vector::ZERO, D::Vector::ZERO);
    loop {
        let body = bodies.get_mut(usize::from(index))?;
        let mut change = response(&body.mobility, q, pull) * -1.0;
        let joint = joints.joint_mut(behind);
        let done = joint.is_none();
        if let Some(joint) = joint {
            let near = joint.near_side();
            let p = joint.arms[1 - near];
            pull = joint.impulse.linear - joint.undo(change.at(p));
            change = change + response(&body.mobility, p, pull);
            joint.impulse.linear = joint.oriented(pull);
            joint.total += joint.impulse.linear;
            (q, index, behind) = (joint.arms[near], joint.bodies[near], joint.neighbours[0]);
        }
        if body.is_dynamic() {
            body.velocity = body.velocity + change;
        }
        if done {
            return Some(());
        }
    }
}
