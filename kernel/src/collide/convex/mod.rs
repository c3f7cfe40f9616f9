//! The narrowphase for convex shapes.
//!
//! Everything is in the frame of the first shape `a`, where `b_in_a` is the pose of the second. Normals are unit,
//! and point out of `a` toward `b`.
#![allow(unused_variables)]

mod contact;

pub(crate) use contact::{Hit, Manifold, ManifoldPoint, Separation, Tolerance};

use crate::math::{D2, D3, Pose, Rotation, Space};
use crate::shape::{Convex, ShapeDim};

/// What the narrowphase needs from a dimension.
pub trait CollideDim: ShapeDim {
    /// One `T` for each point that a manifold can have.
    type Points<T: Copy + Send + Sync>: Copy + Send + Sync + AsRef<[T]> + AsMut<[T]>;
    const MAX_POINTS: usize;
    const NO_POINTS: Self::Points<ManifoldPoint<Self>>;

    fn points<T: Copy + Send + Sync>(fill: T) -> Self::Points<T>;
}

impl CollideDim for D2 {
    type Points<T: Copy + Send + Sync> = [T; 2];
    const MAX_POINTS: usize = 2;
    const NO_POINTS: [ManifoldPoint<Self>; 2] = [ManifoldPoint::ZEROED; 2];

    fn points<T: Copy + Send + Sync>(fill: T) -> [T; 2] {
        [fill; 2]
    }
}

impl CollideDim for D3 {
    type Points<T: Copy + Send + Sync> = [T; 4];
    const MAX_POINTS: usize = 4;
    const NO_POINTS: [ManifoldPoint<Self>; 4] = [ManifoldPoint::ZEROED; 4];

    fn points<T: Copy + Send + Sync>(fill: T) -> [T; 4] {
        [fill; 4]
    }
}

/// A shape's motion over one step, in the world's frame.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<D: Space> {
    pub start: Pose<D>,
    /// The body's centre of mass at the start.
    pub pivot: D::Vector,
    pub translation: D::Vector,
    pub turn: D::Angular,
}

impl<D: Space> Sweep<D> {
    /// The pose after the fraction `t` of the motion.
    pub fn at(&self, t: f32) -> Pose<D> {
        let turn = D::Rotation::from_angular(self.turn * t);
        let position = self.pivot + self.translation * t + turn.rotate(self.start.position - self.pivot);
        Pose { position, rotation: turn * self.start.rotation }
    }
}

pub(crate) fn manifold<D: CollideDim>(
    a: &Convex<D>,
    b: &Convex<D>,
    b_in_a: &Pose<D>,
    tol: Tolerance,
    out: &mut Manifold<D>,
) {
    todo!()
}

pub(crate) fn separation<D: CollideDim>(a: &Convex<D>, b: &Convex<D>, b_in_a: &Pose<D>, slop: f32) -> Separation<D> {
    todo!()
}

pub(crate) fn cast<D: CollideDim>(
    a: &Convex<D>,
    b: &Convex<D>,
    b_in_a: &Pose<D>,
    direction: D::Vector,
    max_distance: f32,
    gap: f32,
    slop: f32,
) -> Option<Hit<D>> {
    todo!()
}

pub(crate) fn raycast<D: CollideDim>(
    a: &Convex<D>,
    origin: D::Vector,
    direction: D::Vector,
    max_distance: f32,
    solid: bool,
) -> Option<Hit<D>> {
    todo!()
}

pub(crate) fn contains<D: CollideDim>(a: &Convex<D>, point: D::Vector) -> bool {
    todo!()
}

pub(crate) fn time_of_impact<D: CollideDim>(
    a: &Convex<D>,
    sweep_a: &Sweep<D>,
    b: &Convex<D>,
    sweep_b: &Sweep<D>,
    max_t: f32,
    slop: f32,
) -> Option<f32> {
    todo!()
}
