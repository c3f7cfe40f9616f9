//! Motions and loads of a rigid body.

use core::ops::{Add, Mul, Sub};

use crate::math::{Space, Vector};

/// A linear and an angular part: velocity and spin, shift and turn, or force and torque.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twist<D: Space> {
    pub linear: D::Vector,
    pub angular: D::Angular,
}

impl<D: Space> Twist<D> {
    pub const ZERO: Self = Self { linear: D::Vector::ZERO, angular: D::Angular::ZERO };

    /// The motion of the point at `arm` from the centre of mass.
    #[inline(always)]
    pub fn at(&self, arm: D::Vector) -> D::Vector {
        self.linear + D::spin(self.angular, arm)
    }

    #[inline(always)]
    pub fn is_finite(&self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }

    #[inline(never)]
    pub(super) fn limited(&self, linear: f32, angular: f32) -> Self {
        #[inline(never)]
        fn limited<V: Vector>(v: V, limit: f32) -> V {
            v.normalized().map_or(v, |unit| if unit.dot(v) > limit { unit * limit } else { v })
        }
        Self { linear: limited(self.linear, linear), angular: limited(self.angular, angular) }
    }

    /// No point within `radius` of the centre moves more than this. Sums of sizes stand in for lengths: no roots.
    #[inline(always)]
    pub fn span(&self, radius: f32) -> f32 {
        self.linear.abs_each().reduce(|a, b| a + b) + self.angular.abs_each().reduce(|a, b| a + b) * radius
    }
}

impl<D: Space> Add for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<D: Space> Sub for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<D: Space> Mul<f32> for Twist<D> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, k: f32) -> Self {
        Self { linear: self.linear * k, angular: self.angular * k }
    }
}
