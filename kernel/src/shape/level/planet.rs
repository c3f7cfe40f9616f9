//! Planets: a height for each direction from a centre.

use super::{Field, vector};
use crate::error::{Error, check};
use crate::math::{Aabb, D2, D3, Space, Vec2, Vec3, Vector, max, sin_cos, sqrt};

/// The height of a planet's ground in each direction: a closure, a [`HeightTable`](super::HeightTable), or an `f32` for a smooth sphere.
pub trait Heights<D: Space>: Sync {
    /// The height above the planet's radius in a unit `direction`.
    fn height(&self, direction: D::Vector) -> f32;

    /// The least and the greatest height, if they are known. They give the planet its bounds.
    fn range(&self) -> Option<(f32, f32)> {
        None
    }

    /// Checks the data.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl<D: Space, F: Fn(D::Vector) -> f32 + Sync> Heights<D> for F {
    fn height(&self, direction: D::Vector) -> f32 {
        self(direction)
    }
}

macro_rules! constant_height {
    ($space:ty, $vector:ty) => {
        impl Heights<$space> for f32 {
            fn height(&self, _: $vector) -> f32 {
                *self
            }

            fn range(&self) -> Option<(f32, f32)> {
                Some((*self, *self))
            }
        }
    };
}

constant_height!(D2, Vec2);
constant_height!(D3, Vec3);

/// A sphere, or in 2D a circle, with hills.
///
/// ```
/// use mote_physics::math::sin;
/// use mote_physics::shape::{Field, SphericalHeightfield, Union};
/// use mote_physics::{D3, Shape, Vec3};
///
/// let land = SphericalHeightfield::<D3, _>::new(10.0, |up: Vec3| 0.3 * sin(4.0 * up.x)).max_slope(0.12);
/// let planet = Union::new(land, SphericalHeightfield::new(10.0, -0.1));
/// planet.validate()?;
/// assert_eq!(land.radial_height(Vec3::new(0.0, 12.0, 0.0)), 2.0);
/// let shape = Shape::field(&planet);
/// # Ok::<(), mote_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SphericalHeightfield<D: Space, H> {
    center: D::Vector,
    radius: f32,
    max_slope: f32,
    normal_step: f32,
    heights: H,
}

impl<D: Space, H: Heights<D>> SphericalHeightfield<D, H> {
    /// A planet about the origin. [`Field::validate`] checks its parameters, as a world does.
    pub const fn new(radius: f32, heights: H) -> Self {
        Self { center: D::Vector::ZERO, radius, max_slope: 0.0, normal_step: 1e-3, heights }
    }

    /// Moves the centre.
    #[must_use]
    pub const fn at(mut self, center: D::Vector) -> Self {
        self.center = center;
        self
    }

    /// Sets the bound on the rise per unit of arc at the planet's radius; 0 by default. With a true bound the field
    /// never overstates a distance outside that radius, so no ray skips a crest.
    #[must_use]
    pub const fn max_slope(mut self, slope: f32) -> Self {
        self.max_slope = slope;
        self
    }

    /// Sets the angle to each side over which the ground's slope is measured; 0.001 by default.
    #[must_use]
    pub const fn normal_step(mut self, radians: f32) -> Self {
        self.normal_step = radians;
        self
    }

    /// The centre.
    pub const fn center(&self) -> D::Vector {
        self.center
    }

    /// The radius at height 0.
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// How far the ground is from the centre in a unit `direction`.
    pub fn surface_radius(&self, direction: D::Vector) -> f32 {
        self.radius + self.heights.height(direction)
    }

    /// How far `point` is above the ground, measured toward the centre.
    pub fn radial_height(&self, point: D::Vector) -> f32 {
        let (up, distance) = self.polar(point);
        distance - self.radius - self.heights.height(up)
    }

    /// The direction and the distance from the centre.
    fn polar(&self, point: D::Vector) -> (D::Vector, f32) {
        let arm = point - self.center;
        let up = arm.normalized().unwrap_or(D::Vector::axis(1));
        (up, up.dot(arm))
    }
}

impl<D: Space, H: Heights<D>> Field for SphericalHeightfield<D, H> {
    type Space = D;

    fn distance(&self, point: D::Vector) -> f32 {
        self.radial_height(point) / sqrt(1.0 + self.max_slope * self.max_slope)
    }

    fn normal(&self, point: D::Vector) -> D::Vector {
        let (up, distance) = self.polar(point);
        if distance <= 0.0 {
            return up;
        }
        let (sin, cos) = sin_cos(self.normal_step);
        let per_rise = 0.5 / (self.normal_step * distance);
        let normal = tangents(up).into_iter().take(D::Vector::LEN - 1).fold(up, |normal, tangent| {
            let rise = self.heights.height(up * cos + tangent * sin) - self.heights.height(up * cos - tangent * sin);
            normal - tangent * (rise * per_rise)
        });
        normal.normalized().unwrap_or(up)
    }

    fn surface_point(&self, point: D::Vector) -> D::Vector {
        let up = self.polar(point).0;
        self.center + up * self.surface_radius(up)
    }

    fn bounds(&self) -> Option<Aabb<D>> {
        let (_, highest) = self.heights.range()?;
        Some(Aabb::around(self.center, D::Vector::splat(max(self.radius + highest, 0.0))))
    }

    fn validate(&self) -> Result<(), Error> {
        check::finite(self.center, "center")?;
        check::positive(self.radius, "radius")?;
        check::not_negative(self.max_slope, "max_slope")?;
        check::finite(self.max_slope * self.max_slope, "max_slope")?;
        check::positive(self.normal_step, "normal_step")?;
        self.heights.validate()?;
        check::finite(self.heights.height(D::Vector::axis(1)), "heights").map(drop)
    }
}

/// Unit vectors at right angles to a unit `normal` and to each other. In 2D only the first counts.
pub(crate) fn tangents<V: Vector>(normal: V) -> [V; 2] {
    if V::LEN == 2 {
        return [vector([-normal.get(1), normal.get(0), 0.0]); 2];
    }
    let (first, second) = Vec3::from_fn(|i| normal.get(i)).tangents();
    [vector(first.into()), vector(second.into())]
}

/// The acceleration of size `strength` toward `center`. Zero at the centre, and at a point that is not finite.
///
/// ```
/// use mote_physics::Vec2;
/// use mote_physics::shape::central_gravity;
///
/// assert_eq!(central_gravity(Vec2::ZERO, 9.81, Vec2::new(0.0, 20.0)), Vec2::new(0.0, -9.81));
/// ```
pub fn central_gravity<V: Vector>(center: V, strength: f32, point: V) -> V {
    (center - point).normalized().map_or(V::ZERO, |down| down * strength)
}
