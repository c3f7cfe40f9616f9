//! The shape that users give to a body: convex, or borrowed geometry.
//!
//! It lives beside the narrowphase because its constructors decide which collision code an image holds.

use core::fmt;

use super::convex::CollideDim;
use super::level::{Geometry, Level};
use crate::error::{Error, check};
use crate::math::{Aabb, D2, D3, Hasher, Pose, Vec2, Vec3, Vector, min};
use crate::shape::{Convex, Hull, MassProperties};

/// The form of a body, or of one part of it. Sizes are full sizes, never half extents.
///
/// A shape is a small value. Hulls, meshes, tile maps, terrain and fields are borrowed, so they can stay in flash,
/// and an image holds the code of only those kinds whose constructors it calls. A world checks a shape when it is
/// given one.
///
/// ```
/// use mote_physics::{Shape, Shape2, Shape3};
///
/// const CRATE: Shape2 = Shape::rect(1.0, 0.5);
/// const PLAYER: Shape3 = Shape::capsule(0.3, 1.2);
/// ```
#[derive(Clone, Copy)]
pub struct Shape<'a, D: CollideDim>(Kind<'a, D>);

/// A shape in the plane.
pub type Shape2<'a> = Shape<'a, D2>;
/// A shape in space.
pub type Shape3<'a> = Shape<'a, D3>;

#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Kind<'a, D: CollideDim> {
    Convex(Convex<'a, D>),
    Level(Level<'a, D>),
}

impl Shape2<'_> {
    /// A rectangle about the origin.
    pub const fn rect(width: f32, height: f32) -> Self {
        Self::convex(Convex::Box { half: Vec2::new(0.5 * width, 0.5 * height) })
    }

    /// A disc about the origin.
    pub const fn circle(radius: f32) -> Self {
        Self::convex(Convex::Ball { radius })
    }
}

impl Shape3<'_> {
    /// A box about the origin.
    pub const fn cube(width: f32, height: f32, depth: f32) -> Self {
        Self::convex(Convex::Box { half: Vec3::new(0.5 * width, 0.5 * height, 0.5 * depth) })
    }

    /// A ball about the origin.
    pub const fn sphere(radius: f32) -> Self {
        Self::convex(Convex::Ball { radius })
    }

    /// A cylinder along Y, centred on the origin.
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self::convex(Convex::Cylinder { radius, half_height: 0.5 * height })
    }

    /// A cone along Y with its tip up. The origin is at half its height.
    pub const fn cone(radius: f32, height: f32) -> Self {
        Self::convex(Convex::Cone { radius, half_height: 0.5 * height })
    }
}

impl<'a, D: CollideDim> Shape<'a, D> {
    /// All bits zero, for an empty store.
    pub(crate) const ZEROED: Self = Self::convex(Convex::ZEROED);

    /// A capsule along Y. `height` is the straight part between the caps.
    pub const fn capsule(radius: f32, height: f32) -> Self {
        Self::convex(Convex::Capsule { radius, half_height: 0.5 * height })
    }

    /// A convex polygon or polyhedron.
    pub const fn convex_hull(hull: &'a Hull<'a, D>) -> Self {
        Self::convex(Convex::Hull { hull, scale: D::Vector::ONE })
    }

    pub(crate) const fn convex(convex: Convex<'a, D>) -> Self {
        Self(Kind::Convex(convex))
    }

    pub(super) const fn level(geometry: &'a dyn Geometry<D>) -> Self {
        Self(Kind::Level(Level { geometry, scale: D::Vector::ONE }))
    }

    #[inline(always)]
    pub(super) const fn kind(&self) -> &Kind<'a, D> {
        &self.0
    }

    #[inline(always)]
    pub(crate) const fn as_convex(&self) -> Option<&Convex<'a, D>> {
        match &self.0 {
            Kind::Convex(convex) => Some(convex),
            Kind::Level(_) => None,
        }
    }

    /// Checks the sizes and the borrowed data, as a world does when it is given the shape.
    pub fn validate(&self) -> Result<(), Error> {
        match &self.0 {
            Kind::Convex(convex) => convex.validate(),
            Kind::Level(level) => level.geometry.validate(),
        }
    }

    /// A box around the shape at `pose`. For a convex shape it is the least one.
    pub fn aabb(&self, pose: &Pose<D>) -> Aabb<D> {
        match &self.0 {
            Kind::Convex(convex) => convex.aabb(pose),
            Kind::Level(level) => level.bounds().transformed(pose),
        }
    }

    /// The shape stretched along its own axes. Round shapes and fields refuse a scale that would distort them.
    pub fn scaled(&self, by: impl Into<D::Vector>) -> Result<Self, Error> {
        let by = by.into();
        match self.0 {
            Kind::Convex(convex) => convex.scaled(by).map(Self::convex),
            Kind::Level(Level { geometry, scale }) => {
                let scale = check::finite(scale.mul_each(by), "scale")?;
                check::positive(scale.reduce(min), "scale")?;
                geometry.check_scale(scale)?;
                Ok(Self(Kind::Level(Level { geometry, scale })))
            }
        }
    }

    /// At unit density. A shape that encloses no volume has mass 0, and the inertia of a unit mass.
    pub(crate) fn mass(&self) -> MassProperties<D> {
        match &self.0 {
            Kind::Convex(convex) => convex.mass(),
            Kind::Level(level) => level.geometry.mass(level.scale),
        }
    }

    /// How far the shape can sink into a thin wall and still be pushed back. 0 if it has no thickness.
    pub(crate) fn inner_radius(&self) -> f32 {
        match &self.0 {
            Kind::Convex(convex) => convex.inner_radius(),
            Kind::Level(level) => level.geometry.inner_radius(level.scale),
        }
    }

    /// No point of the shape is farther than this from `about`.
    pub(crate) fn outer_radius(&self, about: D::Vector) -> f32 {
        match &self.0 {
            Kind::Convex(convex) => convex.outer_radius(about),
            Kind::Level(level) => {
                let bounds = level.bounds();
                (bounds.half() + (about - bounds.center()).abs_each()).length()
            }
        }
    }

    /// False for heightfields and fields.
    pub(crate) fn can_be_dynamic(&self) -> bool {
        match &self.0 {
            Kind::Convex(_) => true,
            Kind::Level(level) => level.geometry.can_be_dynamic(),
        }
    }

    /// A point that is farthest along `direction`: of a convex shape itself, or else of its bounds.
    pub(crate) fn support(&self, direction: D::Vector) -> D::Vector {
        match &self.0 {
            Kind::Convex(convex) => convex.support(direction),
            Kind::Level(level) => {
                let bounds = level.bounds();
                bounds.center() + bounds.half().zip(direction, f32::copysign)
            }
        }
    }

    /// A digest of the borrowed data, whatever the scale. `None` if the shape borrows nothing.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        match &self.0 {
            Kind::Convex(Convex::Hull { hull, .. }) => Some(hull.fingerprint()),
            Kind::Convex(_) => None,
            Kind::Level(level) => {
                let mut hasher = Hasher::NEW;
                level.geometry.fingerprint(&mut hasher);
                Some(hasher.finish())
            }
        }
    }
}

impl<D: CollideDim> fmt::Debug for Shape<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Convex(convex) => convex.fmt(f),
            Kind::Level(level) => f.debug_struct("Level").field("bounds", &level.bounds()).finish_non_exhaustive(),
        }
    }
}
