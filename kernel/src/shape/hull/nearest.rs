//! A point against a hull.

use super::{Hull, HullPlane};
use crate::math::{Vector, fraction_along, keep_rolled, min, norm1, split, sqrt};
use crate::shape::ShapeDim;

pub(super) fn nearest<D: ShapeDim>(hull: &Hull<D>, scale: D::Vector, point: D::Vector) -> (D::Vector, f32) {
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
#[inline]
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
