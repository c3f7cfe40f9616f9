//! A point against a shape, in closed form. A ball is a point with a radius.

use crate::math::{Vec2, Vector, clamp, keep_rolled, max, min, positive_part, sqrt};
use crate::shape::{Convex, Hull, HullPlane, ShapeDim};

/// Whether the point is in the shape or on its surface.
pub(crate) fn contains<D: ShapeDim>(a: &Convex<D>, point: D::Vector) -> bool {
    // Only rounding can put a point on what has no inside.
    let allowance = match *a {
        Convex::Hull { hull, .. } if hull.is_flat() => 1e-6 * norm1(point),
        _ => 0.0,
    };
    nearest(a, point).1 <= allowance
}

/// The outward normal where the surface is nearest to `point`, and the distance from there: negative inside.
#[inline(never)]
pub(super) fn nearest<D: ShapeDim>(a: &Convex<D>, point: D::Vector) -> (D::Vector, f32) {
    match *a {
        Convex::Box { half } => nearest_on_box(half, point),
        Convex::Hull { hull, scale } => nearest_on_hull(hull, scale, point),
        Convex::Cylinder { radius, half_height } | Convex::Cone { radius, half_height } if D::IS_3D => {
            // A solid of revolution is its profile, in the half plane that holds the point.
            let (outward, across) = split(point.mul_each(D::Vector::ONE - D::Vector::axis(1)), D::Vector::axis(0));
            let flat = Vec2::new(across, point.get(1));
            let (normal, distance) = match a {
                Convex::Cone { .. } => nearest_on_cone(radius, half_height, flat),
                _ => nearest_on_box(Vec2::new(radius, half_height), flat),
            };
            (D::Vector::from_fn(|i| if i == 1 { normal.y } else { outward.get(i) * normal.x }), distance)
        }
        _ => {
            let reach = if let Convex::Capsule { half_height, .. } = *a { half_height } else { 0.0 };
            let y = point.get(1);
            let offset = D::Vector::from_fn(|i| if i == 1 { y - clamp(y, -reach, reach) } else { point.get(i) });
            let (normal, distance) = split(offset, D::Vector::axis(0));
            (normal, distance - a.rounding())
        }
    }
}

/// A vector's direction and length. One that is too short to have a direction gets `otherwise`.
#[inline(always)]
pub(super) fn split<V: Vector>(v: V, otherwise: V) -> (V, f32) {
    let squared = v.length_squared();
    if squared < 1e-30 {
        return (otherwise, 0.0);
    }
    let length = sqrt(squared);
    (v * (1.0 / length), length)
}

/// The sum of the components' sizes: a cheap bound on the length.
#[inline(always)]
pub(super) fn norm1<V: Vector>(v: V) -> f32 {
    v.abs_each().reduce(|a, b| a + b)
}

/// The fraction of `edge` at which it is nearest to `offset`, both taken from its start.
#[inline(always)]
pub(super) fn fraction_along<V: Vector>(edge: V, offset: V) -> f32 {
    let (along, squared) = (edge.dot(offset), edge.length_squared());
    if along <= 0.0 {
        0.0
    } else if along >= squared {
        1.0
    } else {
        along / squared
    }
}

#[inline(always)]
fn nearest_on_box<V: Vector>(half: V, point: V) -> (V, f32) {
    let beyond = point.abs_each() - half;
    let (x, y, z) = (beyond.get(0), beyond.get(1), if V::LEN == 3 { beyond.get(2) } else { f32::MIN });
    let face = |i| V::from_fn(|k| if k == i { 1.0_f32.copysign(point.get(k)) } else { 0.0 });
    let (normal, most, next) = if y >= x && y >= z {
        (face(1), y, max(x, z))
    } else if x >= z {
        (face(0), x, max(y, z))
    } else {
        (face(2), z, max(x, y))
    };
    // Inside, or over a face, there is no root to take.
    if next <= 0.0 {
        return (normal, most);
    }
    split(beyond.map(positive_part).zip(point, f32::copysign), normal)
}

/// The profile is the triangle with its rim at (radius, −half_height) and its tip at (0, half_height).
#[inline(always)]
fn nearest_on_cone(radius: f32, half_height: f32, point: Vec2) -> (Vec2, f32) {
    let from_rim = point - Vec2::new(radius, -half_height);
    let (slant, length) = split(Vec2::new(-radius, 2.0 * half_height), Vec2::Y);
    let side = -slant.perpendicular();
    let (beyond, along, below) = (side.dot(from_rim), slant.dot(from_rim), -from_rim.y);
    if from_rim.x <= 0.0 && (below >= 0.0 || below >= beyond) {
        (-Vec2::Y, below)
    } else if along < 0.0 {
        split(from_rim, side)
    } else if along > length {
        split(point - Vec2::new(0.0, half_height), Vec2::Y)
    } else {
        (side, beyond)
    }
}

#[inline(never)]
fn nearest_on_hull<D: ShapeDim>(hull: &Hull<D>, scale: D::Vector, point: D::Vector) -> (D::Vector, f32) {
    let (face, plane, height) = highest_plane(hull, scale, point);
    if height <= 0.0 && !hull.is_flat() {
        return (plane.normal, height);
    }
    let corner = |number: u8| hull.vertex(number).mul_each(scale);
    let (mut offset, mut least) = (D::Vector::ZERO, f32::INFINITY);
    if D::IS_3D {
        if is_over_face(hull, scale, face, plane.normal, point) {
            return (plane.normal, height);
        }
        // The nearest edge need not belong to that face.
        for &[from, to, ..] in hull.edge_list() {
            keep_rolled();
            let (edge, arm) = (corner(to) - corner(from), point - corner(from));
            let rest = arm - edge * fraction_along(edge, arm);
            if rest.length_squared() < least {
                (offset, least) = (rest, rest.length_squared());
            }
        }
        // Of two faces that are almost one plane, rounding may have picked the wrong one.
        let (level, up) = (height - 0.01 * sqrt(least), plane.normal);
        for (other, plane) in hull.scaled_planes(scale).enumerate().filter(|_| !hull.is_flat()) {
            let height = plane.distance(point);
            let is_twin = other != face && height > level && plane.normal.dot(up) > 0.999;
            if is_twin && is_over_face(hull, scale, other, plane.normal, point) {
                return (plane.normal, height);
            }
        }
        if hull.planes().is_empty() {
            // On a wire, any direction across it will do.
            let edge = corner(1) - corner(0);
            let axis = D::Vector::axis(usize::from(edge.get(0).abs() > edge.get(1).abs()));
            return split(offset, split(D::facet_normal(edge, axis), axis).0);
        }
    } else {
        let from = corner(face as u8);
        let edge = corner(if face + 1 < hull.vertices().len() { face as u8 + 1 } else { 0 }) - from;
        let fraction = fraction_along(edge, point - from);
        if fraction > 0.0 && fraction < 1.0 {
            return (plane.normal, height);
        }
        offset = point - from - edge * fraction;
    }
    let (way, distance) = split(offset, plane.normal);
    // From a point on an edge, the way is only rounding.
    (if distance > 1e-6 * norm1(point) { way } else { plane.normal }, distance)
}

/// The face whose plane the point is farthest above, and how far.
#[inline(always)]
pub(super) fn highest_plane<D: ShapeDim>(
    hull: &Hull<D>,
    scale: D::Vector,
    point: D::Vector,
) -> (usize, HullPlane<D>, f32) {
    let mut best = (0, HullPlane::ZEROED, f32::MIN);
    for (face, plane) in hull.scaled_planes(scale).enumerate() {
        keep_rolled();
        let height = plane.distance(point);
        if height > best.2 {
            best = (face, plane, height);
        }
    }
    best
}

/// Whether a point is straight above or below a polyhedron's face.
#[inline(never)]
pub(super) fn is_over_face<D: ShapeDim>(
    hull: &Hull<D>,
    scale: D::Vector,
    face: usize,
    normal: D::Vector,
    point: D::Vector,
) -> bool {
    let corners = hull.face_corners(face);
    let Some(&last) = corners.last() else { return false };
    let mut from = hull.vertex(last).mul_each(scale);
    let mut inside = 0.0;
    for &number in corners {
        keep_rolled();
        let to = hull.vertex(number).mul_each(scale);
        inside = min(inside, D::facet_normal(to - from, normal).dot(from - point));
        from = to;
    }
    inside >= 0.0
}
