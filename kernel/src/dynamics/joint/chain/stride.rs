//! Where anchors are heading, over one or more substeps under a constant force.

use crate::dynamics::joint::parts::Softness;
use crate::dynamics::{BodySlot, Dim, Tuning, Twist};
use crate::math::{Vector, min, positive_part, sqrt};

/// The numbers for a stride of k substeps.
///
/// The velocity after it is v + k·Δv, with Δv the change in each substep. All speeds here are divided by k, so that
/// the equations are those of one substep.
#[derive(Clone, Copy)]
pub struct Stride {
    pub count: f32,
    pub softness: Softness,
    pub h: f32,
    pub per_beta: f32,
    pub slop: f32,
    pub max_push: f32,
    /// The speed asked for each unit of error.
    pub rate: f32,
    /// How far ahead the middle of the stride's impulses lies. Earlier arms would feed a swing, and later ones damp it.
    pub lead: f32,
    per_count: f32,
    duration_squared: f32,
}

/// The motion of a body as its anchors feel it.
#[derive(Clone, Copy)]
pub struct Course<D: Dim> {
    pub velocity: Twist<D>,
    spin: D::Angular,
    bend: D::Angular,
}

impl<D: Dim> Course<D> {
    /// The mean velocity of the end of an arm, which leaves its tangent by ½h·ω × (ω × r).
    #[inline(always)]
    pub fn at(&self, arm: D::Vector) -> D::Vector {
        self.velocity.at(arm) + D::spin(self.bend, D::spin(self.spin, arm))
    }
}

impl Stride {
    #[inline(always)]
    pub fn new(length: u8, softness: Softness, tuning: &Tuning) -> Self {
        let (count, h) = (f32::from(length), tuning.h);
        let per_count = 1.0 / count;
        Self {
            count,
            softness,
            h,
            per_beta: tuning.per_beta,
            slop: tuning.slop,
            max_push: tuning.max_push_speed * per_count,
            rate: softness.share * tuning.per_h() * per_count * per_count,
            lead: 0.5 * h * (count - 1.0),
            per_count,
            duration_squared: count * h * count * h,
        }
    }

    /// The velocity to ask of anchors that are `offset` apart, and would have the velocity `free`.
    #[inline(always)]
    pub fn pull_together<V: Vector>(&self, offset: V, free: V) -> V {
        let velocity = offset * -self.rate;
        let squared = velocity.length_squared();
        if squared <= self.max_push * self.max_push {
            return velocity;
        }
        velocity * min(self.softness.most(self.max_push, free.length()) / sqrt(squared), 1.0)
    }

    /// The course of a body that has turned by `turn` in this step.
    ///
    /// The chord of an arm's arc is foreseen from the last spin, to the fourth order. A rotor would otherwise lose a
    /// third of its energy in a second at 60 rad/s. The series fades out where the last spin says nothing any more.
    #[inline(always)]
    pub fn course<D: Dim>(&self, body: &BodySlot<D>, turn: D::Angular) -> Course<D> {
        let spin = body.previous.angular;
        let z = spin.length_squared() * self.duration_squared;
        let trust = positive_part(1.0 - z * (1.0 / 12.0 + 0.25 * z * z));
        let mut excess = spin * (z * (1.0 / 6.0));
        if D::IS_3D {
            // A step's turns are summed as vectors, which is not quite how rotations combine.
            excess -= D::cross_spins(turn, spin) * 0.5;
        }
        let mut velocity = body.velocity - body.shift - body.previous * (1.0 - self.per_count);
        velocity.angular -= excess * (trust * self.per_count);
        Course { velocity, spin, bend: spin * (0.5 * self.h * trust) }
    }
}
