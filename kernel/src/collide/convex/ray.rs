//! Rays against convex shapes, in closed form.
//!
//! A line meets a convex shape in one span. Each plane or round side that bounds the shape shortens it.

use super::Hit;
use super::point::nearest;
use crate::math::{Vector, max, min, norm1, split, sqrt};
use crate::shape::{Convex, Hull, ShapeDim};

/// The relative error of a few operations. What has no thickness is given this much, so that no ray slips between
/// two triangles.
const ROUNDING: f32 = 5e-7;

/// The first hit of a ray with a unit `direction`.
///
/// From inside, a `solid` shape is hit at 0 with the normal of the nearest surface. A hollow one is hit where the
/// ray leaves, with the normal facing the ray.
#[inline(never)]
pub(crate) fn raycast<D: ShapeDim>(
    a: &Convex<D>,
    origin: D::Vector,
    direction: D::Vector,
    max_distance: f32,
    solid: bool,
) -> Option<Hit<D>> {
    let mut span = Span::<D>::whole(origin, direction);
    match *a {
        Convex::Box { half } => (0..D::Vector::LEN).for_each(|i| span.slab(D::Vector::axis(i), half.get(i))),
        Convex::Hull { hull, scale } => span.hull(hull, scale),
        Convex::Cylinder { radius, half_height } if D::IS_3D => span.lathe(radius, 0.0, half_height),
        Convex::Cone { radius, half_height } if D::IS_3D => {
            span.lathe(0.5 * radius, -0.5 * radius / half_height, half_height);
        }
        Convex::Capsule { radius, half_height } => {
            span.lathe(radius, 0.0, half_height);
            span.join_ball(D::Vector::axis(1) * half_height, radius);
            span.join_ball(D::Vector::axis(1) * -half_height, radius);
            // Where shaft and cap meet, rounding may leave the normal of the shaft's flat end.
            for (distance, normal) in [&mut span.enter, &mut span.leave] {
                if normal.get(1).abs() == 1.0 {
                    *normal = nearest(a, origin + direction * *distance).0;
                }
            }
        }
        _ => {
            span.clear();
            span.join_ball(D::Vector::ZERO, a.rounding());
        }
    }
    let Span { enter, leave, .. } = span;
    if !(enter.0 <= leave.0 && leave.0 >= 0.0) {
        return None;
    }
    let (distance, normal) = if enter.0 >= 0.0 {
        (enter.0.abs(), enter.1)
    } else if solid {
        (0.0, nearest(a, origin).0)
    } else {
        (leave.0.abs(), -leave.1)
    };
    let point = origin + direction * distance;
    (distance <= max_distance && (point + normal).is_finite()).then_some(Hit { distance, point, normal })
}

/// The part of a line that is in a shape. Each end is a distance and the outward normal there.
struct Span<D: ShapeDim> {
    origin: D::Vector,
    direction: D::Vector,
    enter: (f32, D::Vector),
    leave: (f32, D::Vector),
}

impl<D: ShapeDim> Span<D> {
    fn whole(origin: D::Vector, direction: D::Vector) -> Self {
        Self { origin, direction, enter: (f32::NEG_INFINITY, -direction), leave: (f32::INFINITY, direction) }
    }

    fn clear(&mut self) {
        (self.enter.0, self.leave.0) = (f32::INFINITY, f32::NEG_INFINITY);
    }

    /// Keeps what is behind a plane that the origin is `height` above.
    #[inline(never)]
    fn behind(&mut self, normal: D::Vector, height: f32) {
        let descent = -normal.dot(self.direction);
        let distance = height / descent;
        if descent > 0.0 {
            if distance > self.enter.0 {
                self.enter = (distance, normal);
            }
        } else if descent < 0.0 {
            if distance < self.leave.0 {
                self.leave = (distance, normal);
            }
        } else if height > 0.0 {
            self.clear();
        }
    }

    fn slab(&mut self, axis: D::Vector, half: f32) {
        let at = axis.dot(self.origin);
        self.behind(axis, at - half);
        self.behind(-axis, -at - half);
    }

    /// Keeps what is within `half_height` of y = 0, and within `radius + flare · y` of the Y axis.
    #[inline(never)]
    fn lathe(&mut self, radius: f32, flare: f32, half_height: f32) {
        let up = D::Vector::axis(1);
        self.slab(up, half_height);
        // Squares of a far origin would swamp the radius, so distances count from abreast of the shape.
        let abreast = -self.origin.dot(self.direction);
        let start = self.origin + self.direction * abreast;
        let (at, step) = (start - up * start.get(1), self.direction - up * self.direction.get(1));
        let (width, widening) = (radius + flare * start.get(1), flare * self.direction.get(1));
        // |at + t step|² − (width + t widening)² = a t² + 2 b t + c. Lagrange's identity gives b² − a c.
        let a = step.length_squared() - widening * widening;
        let b = at.dot(step) - width * widening;
        let c = at.length_squared() - width * width;
        let discriminant = (at * widening - step * width).length_squared() - D::cross(at, step).length_squared();
        let q = -(b + sqrt(max(discriminant, 0.0)).copysign(b));
        if a == 0.0 && q == 0.0 {
            if c > 0.0 {
                self.clear();
            }
            return;
        }
        if a >= 0.0 && discriminant < 0.0 {
            return self.clear();
        }
        let (one, other) = if discriminant > 0.0 { (q / a, c / q) } else { (q / a, q / a) };
        let (first, second) = (min(one, other), max(one, other));
        // A line that is steeper than a cone's side also runs through its mirror image beyond the tip.
        let (enter, leave) = match (a >= 0.0, widening > 0.0) {
            (true, _) => (first, second),
            (false, true) => (second, f32::INFINITY),
            (false, false) => (f32::NEG_INFINITY, first),
        };
        let at_tip = ROUNDING * (half_height + abreast.abs());
        let end = |t: f32, outward_at_tip: D::Vector| {
            let arm = at + step * t;
            let outward = split(if norm1(arm) < at_tip { outward_at_tip } else { arm }, D::Vector::ZERO).0;
            (abreast + t, split(outward - up * flare, up).0)
        };
        if abreast + enter > self.enter.0 {
            self.enter = end(enter, -step);
        }
        if abreast + leave < self.leave.0 {
            self.leave = end(leave, step);
        }
    }

    /// Adds a ball, with which the shape must still be convex.
    #[inline(never)]
    fn join_ball(&mut self, center: D::Vector, radius: f32) {
        if self.enter.0 > self.leave.0 {
            self.clear();
        }
        let abreast = (center - self.origin).dot(self.direction);
        let miss = self.origin - center + self.direction * abreast;
        let squared = radius * radius - miss.length_squared();
        if squared >= 0.0 {
            let half_chord = sqrt(squared);
            let end = |t: f32| (abreast + t, split(miss + self.direction * t, -self.direction).0);
            if abreast - half_chord <= self.enter.0 {
                self.enter = end(-half_chord);
            }
            if abreast + half_chord >= self.leave.0 {
                self.leave = end(half_chord);
            }
        }
    }

    #[inline(never)]
    fn hull(&mut self, hull: &Hull<D>, scale: D::Vector) {
        if !hull.is_flat() {
            return hull.scaled_planes(scale).for_each(|plane| self.behind(plane.normal, plane.distance(self.origin)));
        }
        let corner = |number| hull.vertex(number).mul_each(scale);
        let (a, b) = (corner(0), corner(1));
        let fuzz = ROUNDING * (norm1(self.origin) + norm1(a) + norm1(b));
        match hull.scaled_planes(scale).next() {
            Some(plane) if D::IS_3D => {
                let (c, height) = (corner(2), plane.normal.dot(self.origin - a));
                if plane.normal.dot(self.direction).abs() > ROUNDING || height.abs() > fuzz {
                    self.behind(plane.normal, height);
                    self.behind(-plane.normal, -height);
                }
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    let outward = split(D::facet_normal(to - from, plane.normal), D::Vector::ZERO).0;
                    self.behind(outward, outward.dot(self.origin - from) - fuzz);
                }
            }
            _ => self.segment(a, b, fuzz),
        }
    }

    fn segment(&mut self, a: D::Vector, b: D::Vector, fuzz: f32) {
        let (along, length) = split(b - a, self.direction);
        let across = |v: D::Vector| D::spin(D::cross(along, v), along);
        let (aside, (toward, rate)) = (across(self.origin - a), split(across(self.direction), D::Vector::ZERO));
        let (mut miss, mut overhang) = (aside, 0.0);
        if rate > ROUNDING {
            let height = toward.dot(aside);
            self.behind(toward, height);
            self.behind(-toward, -height);
            (miss, overhang) = (aside - toward * height, fuzz);
        }
        let at = along.dot(self.origin - a);
        self.behind(along, at - length - overhang);
        self.behind(-along, -at - overhang);
        if miss.length_squared() > fuzz * fuzz {
            self.clear();
        }
    }
}
