//! Collision with borrowed geometry: meshes, tile maps, terrain and fields.
//!
//! All of it is reached through trait objects, so an image that makes no such shape holds none of it.

use super::convex::{CollideDim, Hit, Manifold, Separation, Sweep, Tolerance};
use super::shape::Shape;
use crate::error::Error;
use crate::math::{Aabb, Hasher, Pose, Vector};
use crate::shape::MassProperties;

/// Borrowed geometry, stretched along its axes.
#[derive(Clone, Copy)]
pub(super) struct Level<'a, D: CollideDim> {
    pub geometry: &'a dyn Geometry<D>,
    pub scale: D::Vector,
}

impl<D: CollideDim> Level<'_, D> {
    pub fn bounds(&self) -> Aabb<D> {
        let Aabb { min, max } = self.geometry.bounds();
        Aabb { min: min.mul_each(self.scale), max: max.mul_each(self.scale) }
    }
}

/// What a [`Shape`] needs from the data that it borrows.
pub(super) trait Geometry<D: CollideDim>: Sync {
    fn validate(&self) -> Result<(), Error>;
    fn check_scale(&self, scale: D::Vector) -> Result<(), Error>;
    fn bounds(&self) -> Aabb<D>;
    fn can_be_dynamic(&self) -> bool;
    fn mass(&self, scale: D::Vector) -> MassProperties<D>;
    fn inner_radius(&self, scale: D::Vector) -> f32;
    fn fingerprint(&self, hasher: &mut Hasher);
    fn contains(&self, scale: D::Vector, point: D::Vector) -> bool;
    fn raycast(
        &self,
        scale: D::Vector,
        origin: D::Vector,
        direction: D::Vector,
        max_distance: f32,
        solid: bool,
    ) -> Option<(Hit<D>, u32)>;
    fn cast(
        &self,
        scale: D::Vector,
        b: &crate::shape::Convex<D>,
        b_in_a: &Pose<D>,
        direction: D::Vector,
        max_distance: f32,
        tol: Tolerance,
    ) -> Option<(Hit<D>, u32)>;
    fn manifolds(
        &self,
        a: &Shape<D>,
        b: &Shape<D>,
        b_in_a: &Pose<D>,
        tol: Tolerance,
        out: &mut dyn FnMut(&Manifold<D>),
    );
    fn separation(&self, a: &Shape<D>, b: &Shape<D>, b_in_a: &Pose<D>, tol: Tolerance) -> Option<Separation<D>>;
    fn time_of_impact(
        &self,
        a: &Shape<D>,
        sweep_a: &Sweep<D>,
        b: &Shape<D>,
        sweep_b: &Sweep<D>,
        max_t: f32,
        slop: f32,
    ) -> Option<f32>;
}
