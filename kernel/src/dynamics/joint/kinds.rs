//! The rows of each kind of joint.

use super::block::Block;
use super::chain::{Stride, sideways};
use super::measure::{Placement, dot, relative};
use super::parts::{MAX_PUSH_SPIN, Motor, Stops};
use super::{Constraint, Kind, flag};
use crate::dynamics::{BodySlot, Dim, Tuning, Twist};
use crate::math::{Rotation, Vector, max};

/// A cone narrower than this is held like a hinge's axis. One stop would chase the swing round and round.
const NARROW_CONE: f32 = 1e-3;

fn along<D: Dim>(linear: D::Vector) -> Twist<D> {
    Twist { linear, ..Twist::ZERO }
}

fn about<D: Dim>(angular: D::Angular) -> Twist<D> {
    Twist { angular, ..Twist::ZERO }
}

#[inline(never)]
fn relative_velocity<D: Dim>(a: &BodySlot<D>, b: &BodySlot<D>, arms: &[D::Vector; 2]) -> Twist<D> {
    relative(&(a.velocity - a.shift), &(b.velocity - b.shift), arms)
}

impl<D: Dim> Constraint<D> {
    /// Whether a chain can hold its anchors.
    pub fn can_chain(&self) -> bool {
        let range = self.definition.range;
        match self.definition.kind {
            Kind::Prismatic(_) => false,
            Kind::Distance => range.min == range.max || range.min == 0.0,
            _ => true,
        }
    }

    /// Whether it does more than keep its anchors together.
    pub fn needs_block(&self) -> bool {
        let limited = !self.definition.range.is_free();
        match &self.definition.kind {
            Kind::Fixed | Kind::Prismatic(_) => true,
            Kind::Revolute(motor) => D::IS_3D || limited || motor.is_on(),
            // With no length it is a ball joint.
            Kind::Distance => self.definition.range.max > 0.0,
            Kind::Spherical(swing) => limited || !swing.is_free(),
        }
    }

    /// The pass of one substep, after that of the chains.
    #[inline(never)]
    pub fn solve_block(&mut self, a: &mut BodySlot<D>, b: &mut BodySlot<D>, tuning: &Tuning) {
        let (kind, chained) = (&self.definition.kind, self.flags.has(flag::CHAINED));
        let at = Placement::of(&self.definition, [a, b], tuning.per_beta);
        let (arms, row) = (at.levers(kind), at.free_row(kind));
        let (position, origin) =
            self.position_in_step(&at, &row, (b.shift.angular - a.shift.angular) * tuning.per_beta);
        let now = relative_velocity(a, b, &arms);
        let mut stops = Stops { room: self.definition.range.from(origin).from(position), max_push: MAX_PUSH_SPIN };
        let mut cone = stops;
        let at_ease = match kind {
            Kind::Revolute(motor) => !D::IS_3D && !motor.is_on() && !stops.are_near(dot(&row, &now), tuning),
            Kind::Spherical(swing) if D::IS_3D => {
                cone.room = swing.open_at_zero().from(D::swing(at.rotation()));
                let spin = now.angular.length();
                !stops.are_near(2.0 * spin, tuning) && !cone.are_near(spin, tuning)
            }
            _ => false,
        };
        if chained && at_ease && self.impulse.angular == D::Angular::ZERO {
            return;
        }

        self.apply(a, b, -1.0, false);
        let softness = self.softness();
        let mut block = Block::new([a, b], arms, relative_velocity(a, b, &arms), softness, tuning);
        if matches!(kind, Kind::Prismatic(_) | Kind::Distance) {
            stops.max_push = tuning.max_push_speed;
        } else if chained {
            // The chain has had its say on the anchors, and knows more of the masses behind them.
            block.pin(now.linear, 1.0);
        } else {
            let stride = Stride::new(1, softness, tuning);
            block.pin(
                stride.pull_together(at.offset, block.free.linear) - swerve(b, arms[1], &stride)
                    + swerve(a, arms[0], &stride),
                softness.keep,
            );
        }
        match kind {
            Kind::Fixed => block.weld(&at),
            Kind::Revolute(motor) => {
                block.align(&at);
                if motor.is_on() || !self.definition.range.is_free() {
                    block.drive(&row, motor, motor.target - origin - position, &stops);
                }
            }
            Kind::Prismatic(motor) => {
                block.weld(&at);
                for across in (1..D::Vector::LEN).map(|i| at.axis(i)) {
                    block.lock(&along(across), at.offset.dot(across), tuning.max_push_speed);
                }
                block.drive(&row, motor, motor.target - position, &stops);
            }
            Kind::Distance => {
                let ahead = position + tuning.h * sideways(now.linear, row.linear, position, tuning.h);
                stops.room = self.definition.range.open_at_zero().from(ahead);
                block.drive(&row, &Motor::OFF, 0.0, &stops);
            }
            Kind::Spherical(swing) if D::IS_3D && swing.max < NARROW_CONE => {
                block.align(&at);
                block.drive(&twist_row(&at), &Motor::OFF, 0.0, &stops);
            }
            Kind::Spherical(_) if D::IS_3D => block.stop_both(&[(row, cone), (twist_row(&at), stops)]),
            Kind::Spherical(_) => {}
        }

        let (impulse, effort) = (block.impulse, block.effort);
        drop(block);
        if chained {
            self.total -= self.impulse.linear;
        }
        // A body that has gone non-finite must not take its partner along.
        let sound = dot(&impulse, &Twist { linear: D::Vector::ONE, angular: D::Angular::ONE }).is_finite();
        (self.impulse, self.arms, self.effort) = (impulse, arms, effort);
        if sound {
            self.total += impulse.linear;
            self.apply(a, b, 1.0, false);
        } else {
            self.release();
        }
    }

    /// The angle, travel, length or twist, as a small part and the whole turns. `turn` is the step's so far.
    #[inline(always)]
    fn position_in_step(&self, at: &Placement<D>, row: &Twist<D>, turn: D::Angular) -> (f32, f32) {
        match self.definition.kind {
            Kind::Revolute(_) => (self.winding.rest + turn.dot(row.angular), self.winding.whole()),
            Kind::Spherical(_) if D::IS_3D && self.flags.has(flag::WINDS) => {
                let twist = self.winding.nearest(D::twist(at.rotation()));
                (twist.rest, twist.whole())
            }
            _ => (at.offset.dot(row.linear), 0.0),
        }
    }
}

/// The velocity by which the end of an arm leaves its tangent in a substep.
#[inline(never)]
fn swerve<D: Dim>(body: &BodySlot<D>, arm: D::Vector, stride: &Stride) -> D::Vector {
    stride.course(body, body.shift.angular * stride.per_beta).at(arm) - (body.velocity - body.shift).at(arm)
}

/// The twist grows at (ω₂ − ω₁)·(x₁ + x₂) / (1 + x₁·x₂). It has no meaning where the axes are opposed.
fn twist_row<D: Dim>(at: &Placement<D>) -> Twist<D> {
    let (first, second) = (D::hinge_axis(at.frames[0]), D::hinge_axis(at.frames[1]));
    about((first + second) * (1.0 / max(1.0 + first.dot(second), 0.05)))
}

impl<D: Dim> Block<'_, D> {
    /// Moves the anchors at a relative velocity: Ċ = v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁.
    #[inline(never)]
    fn pin(&mut self, velocity: D::Vector, keep: f32) {
        for i in 0..D::Vector::LEN {
            self.hold(&along(D::Vector::axis(i)), velocity.get(i), keep);
        }
    }

    /// Keeps the frames together: C = the turn from the first to the second, Ċ = ω₂ − ω₁.
    #[inline(never)]
    fn weld(&mut self, at: &Placement<D>) {
        let error = D::small_turn(at.frames[1] * at.frames[0].inverse());
        for i in 0..D::Angular::LEN {
            self.lock(&about(D::Angular::axis(i)), error.get(i), MAX_PUSH_SPIN);
        }
    }

    /// Keeps the two axes together: C = x₁ × x₂, which lies across the first.
    #[inline(never)]
    fn align(&mut self, at: &Placement<D>) {
        let error = D::cross_spins(D::hinge_axis(at.frames[0]), D::hinge_axis(at.frames[1]));
        for i in 1..D::Angular::LEN {
            let across = at.axis(i);
            let across = D::Angular::from_fn(|k| across.get(k));
            self.lock(&about(across), error.dot(across), MAX_PUSH_SPIN);
        }
    }
}
