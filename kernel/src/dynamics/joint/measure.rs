//! Where a joint is, from the poses of its bodies.

use core::f32::consts::{PI, TAU};

use super::{Constraint, Definition, Kind, Winding, flag};
use crate::dynamics::{BodySlot, Dim, Twist};
use crate::math::{Rotation, Vector};

/// The two ends of a joint, in the world's frame.
#[derive(Clone, Copy)]
pub struct Placement<D: Dim> {
    pub frames: [D::Rotation; 2],
    /// From each centre of mass to its anchor.
    pub arms: [D::Vector; 2],
    /// From the first anchor to the second.
    pub offset: D::Vector,
}

impl<D: Dim> Placement<D> {
    /// With each body moved on by its `shift` times `scale`.
    #[inline(never)]
    pub fn of(definition: &Definition<D>, [a, b]: [&BodySlot<D>; 2], scale: f32) -> Self {
        #[inline(never)]
        fn end<D: Dim>(joint: &Definition<D>, side: bool, body: &BodySlot<D>, scale: f32) -> (D::Rotation, D::Vector) {
            let rotation = D::Rotation::from_angular(body.shift.angular * scale) * body.pose.rotation;
            let side = usize::from(side);
            (rotation * joint.frames[side], rotation.rotate(joint.anchors[side] - body.center))
        }
        let ((frame_a, arm_a), (frame_b, arm_b)) = (end(definition, false, a, scale), end(definition, true, b, scale));
        let between = b.world_center_inlined() - a.world_center_inlined() + (b.shift.linear - a.shift.linear) * scale;
        Self { frames: [frame_a, frame_b], arms: [arm_a, arm_b], offset: between + (arm_b - arm_a) }
    }

    /// The second frame as the first sees it.
    #[inline(never)]
    pub fn rotation(&self) -> D::Rotation {
        self.frames[0].inverse() * self.frames[1]
    }

    /// An axis of the first frame.
    #[inline(never)]
    pub fn axis(&self, i: usize) -> D::Vector {
        self.frames[0].rotate(D::Vector::axis(i))
    }

    /// The direction from the first anchor to the second, or the axis if they meet.
    #[inline(never)]
    pub fn line(&self) -> D::Vector {
        let length = self.offset.length();
        if length > 1e-12 { self.offset * (1.0 / length) } else { self.axis(0) }
    }

    /// The axis about which the second frame has swung away from the first.
    pub fn swing_axis(&self) -> D::Angular {
        let axis = D::cross_spins(D::hinge_axis(self.frames[0]), D::hinge_axis(self.frames[1]));
        let length = axis.length();
        if length > 1e-6 { axis * (1.0 / length) } else { D::cross(self.axis(0), self.axis(1)) }
    }

    /// The row along which the joint's position grows: speed = row · (the second end's motion − the first's).
    #[inline(never)]
    pub fn free_row(&self, kind: &Kind) -> Twist<D> {
        match kind {
            Kind::Fixed => Twist::ZERO,
            Kind::Revolute(_) => Twist { angular: D::hinge_axis(self.frames[0]), ..Twist::ZERO },
            Kind::Prismatic(_) => Twist { linear: self.axis(0), ..Twist::ZERO },
            Kind::Distance => Twist { linear: self.line(), ..Twist::ZERO },
            Kind::Spherical(_) => Twist { angular: self.swing_axis(), ..Twist::ZERO },
        }
    }

    /// Where the joint's impulse acts. A rail is pushed where the slider is, not at its own anchor.
    #[inline(always)]
    pub fn levers(&self, kind: &Kind) -> [D::Vector; 2] {
        let [a, b] = self.arms;
        if matches!(kind, Kind::Prismatic(_)) { [a + self.offset, b] } else { [a, b] }
    }
}

/// How the end of the second arm moves against that of the first.
#[inline(always)]
pub fn relative<D: Dim>(a: &Twist<D>, b: &Twist<D>, arms: &[D::Vector; 2]) -> Twist<D> {
    Twist { linear: b.at(arms[1]) - a.at(arms[0]), angular: b.angular - a.angular }
}

#[inline(always)]
pub fn dot<D: Dim>(a: &Twist<D>, b: &Twist<D>) -> f32 {
    a.linear.dot(b.linear) + a.angular.dot(b.angular)
}

impl Winding {
    pub const ZERO: Self = Self { turns: 0, rest: 0.0 };

    /// The angle nearest to this one that has the remainder `rest`.
    pub fn nearest(self, rest: f32) -> Self {
        let turns = (self.rest - rest) * (1.0 / TAU);
        Self { turns: self.turns.wrapping_add((turns + 0.5_f32.copysign(turns)) as i32), rest }
    }

    /// The angle of the whole turns.
    #[inline(always)]
    pub fn whole(self) -> f32 {
        self.turns as f32 * TAU
    }
}

impl<D: Dim> Constraint<D> {
    /// Whether it counts its turns.
    #[inline(always)]
    pub fn winds(&self) -> bool {
        match self.definition.kind {
            Kind::Revolute(_) => true,
            Kind::Spherical(_) => D::IS_3D && !self.definition.range.is_free(),
            _ => false,
        }
    }

    /// The angle or twist at the bodies' poses.
    #[inline(never)]
    pub fn measured_winding(&self, ends: [&BodySlot<D>; 2]) -> Winding {
        self.winding.nearest(D::twist(self.relative_rotation(ends)))
    }

    /// After the bodies have moved. Their shifts tell the turns, of which a fast wheel makes several in a step.
    #[inline(always)]
    pub fn follow_turns(&mut self, [a, b]: [&BodySlot<D>; 2]) {
        let turn = b.shift.angular - a.shift.angular;
        let axis = D::hinge_axis(a.pose.rotation * self.definition.frames[0]);
        self.winding.rest += turn.dot(axis);
        // A plain hinge is not measured until it wraps.
        if self.flags.has(flag::BLOCK) || self.winding.rest.abs() > PI {
            self.correct_winding([a, b]);
        }
    }

    /// Takes `winding` to the nearest angle that the bodies' poses allow.
    #[inline(never)]
    pub fn correct_winding(&mut self, ends: [&BodySlot<D>; 2]) {
        if D::IS_3D {
            self.winding = self.measured_winding(ends);
            return;
        }
        // Newton's method from the estimate, which one round mostly settles, spares the arc tangent and its code.
        let (rotation, mut winding) = (self.relative_rotation(ends), self.winding);
        for _ in 0..6 {
            let error = D::small_turn(rotation * D::Rotation::from_angular(D::Angular::splat(-winding.rest))).get(0);
            winding.rest += error;
            if error.abs() < 1e-3 {
                break;
            }
        }
        let turns = winding.nearest(0.0).turns;
        self.winding = Winding { turns, rest: winding.rest - turns.wrapping_sub(winding.turns) as f32 * TAU };
    }

    #[inline(never)]
    fn relative_rotation(&self, [a, b]: [&BodySlot<D>; 2]) -> D::Rotation {
        let [first, second] = self.definition.frames;
        (a.pose.rotation * first).inverse() * (b.pose.rotation * second)
    }
}
