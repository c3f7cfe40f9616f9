//! The faces and edges of a polyhedron that matter to another shape.

use super::nearest::{highest_plane, is_over_face};
use super::{Hull3, HullPlane};
use crate::math::{D3, Vec3, Vector, keep_rolled};

/// The search for the face that has the widest gap to another shape.
pub struct PlaneSearch<'a> {
    /// A point of the other shape.
    pub inside: Vec3,
    /// The gap to beat.
    pub gap: f32,
    /// A wider gap ends the search.
    pub reach: f32,
    /// A gap above this (which is negative) is a shallow overlap.
    pub shallow: f32,
    /// Gives the gap and the other shape's deepest point, if the plane is the best so far.
    pub test: &'a mut dyn FnMut(HullPlane<D3>) -> Option<(f32, Vec3)>,
}

/// Tests the faces that may win. Tells whether the deepest point proves that no other direction is better.
pub(super) fn best_plane(hull: &Hull3, scale: Vec3, search: &mut PlaneSearch) -> bool {
    let (first, plane, height) = highest_plane(hull, scale, search.inside);
    let (mut best, mut deepest) = (None, search.inside);
    if height <= search.gap {
        return false;
    }
    let others = hull.scaled_planes(scale).enumerate().filter(|&(face, _)| face != first);
    for (face, plane) in [(first, plane)].into_iter().chain(others) {
        // No gap is wider than that to any one point, which rules out most faces.
        if plane.distance(deepest) > search.gap
            && plane.distance(search.inside) > search.gap
            && let Some(found) = (search.test)(plane)
        {
            ((search.gap, deepest), best) = (found, Some((face, plane.normal)));
            let barely = search.gap >= 0.25 * search.shallow;
            if search.gap > search.reach || barely && is_over_face(hull, scale, face, plane.normal, deepest) {
                return true;
            }
        }
    }
    let Some((face, normal)) = best.filter(|_| search.gap < 0.25 * search.shallow) else { return false };
    if hull.is_flat() {
        search.gap >= search.shallow && is_over_face(hull, scale, face, normal, deepest)
    } else {
        // A point that is as far inside every face as inside this one needs that much to get out.
        highest_plane(hull, scale, deepest).0 == face
    }
}

/// What a polyhedron turns toward a direction.
pub struct Facing<'a> {
    /// The ends of the edge that starts at the farthest vertex, and falls away least.
    pub edge: [Vec3; 2],
    /// The better face of that edge, which so holds both. A segment has none: then there are no corners.
    pub normal: Vec3,
    pub corners: &'a [u8],
    /// About the distance from the face's middle to its corners.
    pub size: f32,
}

pub(super) fn facing<'a>(hull: &Hull3<'a>, scale: Vec3, direction: Vec3) -> Facing<'a> {
    let farthest = hull.support(direction.mul_each(scale)).0;
    let corner = |number: u8| hull.vertex(number).mul_each(scale);
    let (mut best, mut least) = ([0; 4], f32::INFINITY);
    for &edge in hull.edges {
        keep_rolled();
        if edge[0] == farthest || edge[1] == farthest {
            let along = corner(edge[1]) - corner(edge[0]);
            let fall = along.dot(direction);
            let steepness = fall * fall / along.length_squared();
            if steepness < least {
                (best, least) = (edge, steepness);
            }
        }
    }
    let [from, to, left, right] = best;
    let normal = |face| hull.scaled_plane(face, scale).map_or(Vec3::ZERO, |plane| plane.normal);
    let (on_left, on_right) = (normal(left), normal(right));
    let (face, normal) = if (on_left - on_right).dot(direction) >= 0.0 { (left, on_left) } else { (right, on_right) };
    let corners = hull.face(face.into());
    let at = |index: usize| corner(corners.get(index).copied().unwrap_or_default());
    Facing { edge: [corner(from), corner(to)], normal, corners, size: 0.5 * (at(0) - at(corners.len() / 2)).length() }
}

/// An edge's direction, and normals of the faces on its two sides. None is unit, and a segment's normals are zero.
pub(super) fn edge(hull: &Hull3, scale: Vec3, index: usize) -> [Vec3; 3] {
    let [from, to, left, right] = hull.edges.get(index).copied().unwrap_or_default();
    let skew = Vec3::new(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
    let side = |face: u8| hull.planes.get(usize::from(face)).map_or(Vec3::ZERO, |plane| plane.normal.mul_each(skew));
    [(hull.vertex(to) - hull.vertex(from)).mul_each(scale), side(left), side(right)]
}
