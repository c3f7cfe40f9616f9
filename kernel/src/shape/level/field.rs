//! Signed distance fields.

use crate::error::Error;
use crate::math::{Aabb, Space, Vector, clamp};

type Point<F> = <<F as Field>::Space as Space>::Vector;

/// A solid, given by the signed distance to its surface. `Shape::field` makes a shape of it.
///
/// For the same results on every target, compute with `f32` and [`math`](crate::math) alone.
///
/// ```
/// use mote_physics::shape::Field;
/// use mote_physics::{D3, Shape, Vec3};
///
/// /// Solid rock around a round cave.
/// struct Cave(f32);
///
/// impl Field for Cave {
///     type Space = D3;
///
///     fn distance(&self, point: Vec3) -> f32 {
///         self.0 - point.length()
///     }
///
///     fn normal(&self, point: Vec3) -> Vec3 {
///         (-point).normalized().unwrap_or(Vec3::Y)
///     }
/// }
///
/// let shape = Shape::field(&Cave(5.0));
/// ```
pub trait Field: Sync {
    /// [`D2`](crate::D2) or [`D3`](crate::D3).
    type Space: Space;

    /// How far `point` is from the surface; negative inside. It may understate that, and should not overstate it.
    fn distance(&self, point: Point<Self>) -> f32;

    /// The unit normal of the surface near `point`, out of the solid.
    fn normal(&self, point: Point<Self>) -> Point<Self>;

    /// A point of the surface near `point`; it need not be the nearest.
    ///
    /// Contacts are made with this, so they do not depend on how much `distance` understates. By default it is
    /// searched for along the normal. Override it where there is a formula.
    fn surface_point(&self, point: Point<Self>) -> Point<Self> {
        let (mut point, mut distance) = (point, self.distance(point));
        let close = 1e-4 * distance.abs() + 1e-7 * point.length();
        let mut rate = 1.0;
        // Newton's method, which learns from each step how fast the distance changes.
        for _ in 0..8 {
            if distance.abs() <= close * rate {
                break;
            }
            let step = distance / rate;
            point -= self.normal(point) * step;
            let left = self.distance(point);
            (rate, distance) = (clamp((distance - left) / step, 0.03 * rate, 4.0 * rate), left);
        }
        point
    }

    /// A box that holds the solid. With none, the default, every body is tested against the field.
    fn bounds(&self) -> Option<Aabb<Self::Space>> {
        None
    }

    /// Checks the field's parameters. A world calls this when it is given a shape with the field.
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// How many fields this is the union of, if it is a [`Union`].
    #[doc(hidden)]
    fn members(&self) -> u32 {
        1
    }

    /// One of those fields, or `None` if this is no union.
    #[doc(hidden)]
    fn member(&self, _index: u32) -> Option<&dyn Field<Space = Self::Space>> {
        None
    }
}

impl<F: Field + ?Sized> Field for &F {
    type Space = F::Space;

    fn distance(&self, point: Point<F>) -> f32 {
        F::distance(self, point)
    }

    fn normal(&self, point: Point<F>) -> Point<F> {
        F::normal(self, point)
    }

    fn surface_point(&self, point: Point<F>) -> Point<F> {
        F::surface_point(self, point)
    }

    fn bounds(&self) -> Option<Aabb<F::Space>> {
        F::bounds(self)
    }

    fn validate(&self) -> Result<(), Error> {
        F::validate(self)
    }

    fn members(&self) -> u32 {
        F::members(self)
    }

    fn member(&self, index: u32) -> Option<&dyn Field<Space = F::Space>> {
        F::member(self, index)
    }
}

/// Two fields as one, such as land and sea: the distance is the nearer one's, and so is the normal.
///
/// Bodies collide with each of the two, so the crease between them holds from both sides. Unions can be nested.
#[derive(Clone, Copy, Debug)]
pub struct Union<A, B>(A, B);

impl<A: Field, B: Field<Space = A::Space>> Union<A, B> {
    /// The solid that is in either field.
    pub const fn new(first: A, second: B) -> Self {
        Self(first, second)
    }

    fn first_is_nearer(&self, point: Point<A>) -> bool {
        self.0.distance(point) <= self.1.distance(point)
    }
}

impl<A: Field, B: Field<Space = A::Space>> Field for Union<A, B> {
    type Space = A::Space;

    fn distance(&self, point: Point<A>) -> f32 {
        crate::math::min(self.0.distance(point), self.1.distance(point))
    }

    fn normal(&self, point: Point<A>) -> Point<A> {
        if self.first_is_nearer(point) { self.0.normal(point) } else { self.1.normal(point) }
    }

    fn surface_point(&self, point: Point<A>) -> Point<A> {
        let (first, second) = (self.0.surface_point(point), self.1.surface_point(point));
        match (self.1.distance(first) < 0.0, self.0.distance(second) < 0.0) {
            (true, false) => second,
            (false, true) => first,
            _ if (first - point).length_squared() <= (second - point).length_squared() => first,
            _ => second,
        }
    }

    fn bounds(&self) -> Option<Aabb<A::Space>> {
        Some(self.0.bounds()?.union(&self.1.bounds()?))
    }

    fn validate(&self) -> Result<(), Error> {
        self.0.validate().and(self.1.validate())
    }

    fn members(&self) -> u32 {
        self.0.members().saturating_add(self.1.members())
    }

    fn member(&self, index: u32) -> Option<&dyn Field<Space = A::Space>> {
        Some(match index.checked_sub(self.0.members()) {
            None => self.0.member(index).unwrap_or(&self.0),
            Some(index) => self.1.member(index).unwrap_or(&self.1),
        })
    }
}
