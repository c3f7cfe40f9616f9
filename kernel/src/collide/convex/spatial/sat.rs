//! Separating axes: the normals of flat faces, and the directions across two edges.

use super::super::point::{highest_plane, is_over_face, norm1, split};
use super::pair::{Axis, Frame, Pair};
use crate::math::{D3, Vec3, Vector, keep_rolled, min, sqrt};
use crate::shape::{Convex, Hull};

pub(super) struct Limits {
    /// A wider gap ends the search.
    pub reach: f32,
    /// A gap above this (which is negative) is a shallow overlap.
    pub shallow: f32,
    /// Gaps that differ by less count as equal.
    pub bias: f32,
}

/// Finds the face with the widest gap. In a tie it is one of `a`.
///
/// If the other shape's deepest point is over that face, no direction is better: then it returns the point on `a`.
#[inline(always)]
pub(super) fn faces(pair: &Pair, limits: &Limits, best: &mut Axis) -> Option<Vec3> {
    if let Some(deepest) = best_face(pair.a, pair.b, &pair.frame, limits, best) {
        return Some(deepest - best.normal * best.gap);
    }
    if best.gap > limits.reach || matches!(pair.b, Convex::Capsule { .. }) {
        return None;
    }
    let to_beat = best.gap + limits.bias;
    let mut of_b = Axis { gap: to_beat, ..*best };
    let deepest = best_face(pair.b, pair.a, &pair.frame.inverse(), limits, &mut of_b);
    if of_b.gap > to_beat {
        *best = Axis { normal: -pair.frame.turn(of_b.normal), gap: of_b.gap };
    }
    deepest.map(|point| pair.frame.to_a(point))
}

/// Improves `best` by the faces of `shape`. Returns the deepest point of `other` if that proves the new axis best.
#[inline(never)]
fn best_face(shape: &Convex<D3>, other: &Convex<D3>, frame: &Frame, limits: &Limits, best: &mut Axis) -> Option<Vec3> {
    let mut faces = Faces { other, frame, limits, best, deepest: None };
    // A point of `other` that is as far inside every face as inside this one needs that much to get out.
    let proven = match *shape {
        Convex::Box { half } => {
            let center = match *other {
                Convex::Hull { hull, scale } => frame.to_a(hull.rough_middle().mul_each(scale)),
                _ => frame.origin,
            };
            let bounds = center.abs_each() - half;
            let mut axis =
                if bounds.y >= bounds.x && bounds.y >= bounds.z { 1 } else { 2 * usize::from(bounds.z > bounds.x) };
            for _ in 0..3 {
                keep_rolled();
                if bounds.get(axis) > faces.best.gap {
                    let normal = Vec3::axis(axis).zip(center, f32::copysign);
                    if faces.test(normal, half.get(axis)) {
                        let (point, inset) = (faces.deepest?, min(faces.best.gap, 0.0));
                        let beyond = point.abs_each() - half;
                        let within = |i| if i == axis { normal.dot(point) >= 0.0 } else { beyond.get(i) <= inset };
                        if faces.best.gap > limits.reach || within(0) && within(1) && within(2) {
                            return Some(point);
                        }
                    }
                }
                axis = if axis == 2 { 0 } else { axis + 1 };
            }
            false
        }
        Convex::Cylinder { radius, half_height } | Convex::Cone { radius, half_height } => {
            let is_cone = matches!(shape, Convex::Cone { .. });
            let side = if is_cone { -1.0 } else { 1.0_f32.copysign(frame.origin.y) };
            faces.test(Vec3::new(0.0, side, 0.0), half_height);
            let (point, inset) = (faces.deepest?, min(faces.best.gap, 0.0));
            // A cone narrows, and its side leans: 1 + r / h is at least what that takes off for each unit of depth.
            let room = radius + if is_cone { inset * (1.0 + radius / half_height) } else { inset };
            room > 0.0 && inset > -half_height && point.x * point.x + point.z * point.z <= room * room
        }
        Convex::Hull { hull, scale } => faces.of_hull(hull, scale),
        Convex::Ball { .. } | Convex::Capsule { .. } => false,
    };
    faces.deepest.filter(|_| proven)
}

struct Faces<'a> {
    other: &'a Convex<'a, D3>,
    frame: &'a Frame,
    limits: &'a Limits,
    best: &'a mut Axis,
    /// The point of `other` that is deepest along `best`, once a face has improved that.
    deepest: Option<Vec3>,
}

impl Faces<'_> {
    /// Tells whether this plane is the best so far.
    #[inline(never)]
    fn test(&mut self, normal: Vec3, offset: f32) -> bool {
        let down = -self.frame.turn_back(normal);
        let mut point = self.other.core_support(down);
        let gap = normal.dot(self.frame.origin) - offset - down.dot(point);
        if !(gap > self.best.gap) {
            return false;
        }
        // Of a face or a side that lies flat, rounding picks a corner. Its middle is as deep, and likelier to be over
        // the face.
        if !matches!(self.other, Convex::Hull { .. }) {
            let bias = 0.3 * self.limits.bias;
            let middle = point.zip(down, |at, down| if (at * down).abs() < bias { 0.0 } else { at });
            point = if matches!(self.other, Convex::Cone { .. }) { Vec3 { y: point.y, ..middle } } else { middle };
        }
        (*self.best, self.deepest) = (Axis { normal, gap }, Some(self.frame.to_a(point)));
        true
    }

    #[inline(never)]
    fn of_hull(&mut self, hull: &Hull<D3>, scale: Vec3) -> bool {
        let inside = match *self.other {
            Convex::Hull { hull, scale } => self.frame.to_a(hull.rough_middle().mul_each(scale)),
            _ => self.frame.origin,
        };
        let (first, plane, height) = highest_plane(hull, scale, inside);
        if height <= self.best.gap {
            return false;
        }
        self.test(plane.normal, plane.offset);
        if self.best.gap > self.limits.reach {
            return false;
        }
        let mut chosen = first;
        for (face, plane) in hull.scaled_planes(scale).enumerate() {
            // No gap is wider than that to any one point, which rules out most faces.
            let may_win = |point| plane.distance(point) > self.best.gap;
            if face != first
                && may_win(inside)
                && self.deepest.is_none_or(may_win)
                && self.test(plane.normal, plane.offset)
            {
                chosen = face;
            }
        }
        let (Some(point), Axis { normal, gap }) = (self.deepest, *self.best) else { return false };
        if gap >= self.limits.shallow {
            is_over_face(hull, scale, chosen, normal, point)
        } else {
            !hull.is_flat() && highest_plane(hull, scale, point).0 == chosen
        }
    }
}

/// Improves `best` by the axes across an edge of each shape. With the faces, these are all that two polyhedra have.
///
/// Returns false, having done nothing, if there are so many that EPA is cheaper.
#[inline(never)]
pub(super) fn edges(pair: &Pair, best: &mut Axis) -> bool {
    let (count_a, count_b) = (Edge::count(pair.a), Edge::count(pair.b));
    if count_a * count_b > 2500 {
        return false;
    }
    for i in 0..count_a {
        let a = Edge::of(pair.a, i);
        let a_in_b = pair.frame.turn_back(a.direction);
        for j in 0..count_b {
            let b = Edge::of(pair.b, j);
            if !b.is_outline_along(a_in_b) {
                continue;
            }
            let b_in_a = pair.frame.turn(b.direction);
            let across = a.direction.cross(b_in_a);
            let (squared, parallel) = (across.length_squared(), 1e-6 * norm1(a.direction) * norm1(b_in_a));
            let crossed = squared > parallel * parallel;
            // Two parallel segments have no other axis.
            if a.is_outline_along(b_in_a) && (crossed || count_a * count_b == 1) {
                let normal =
                    if crossed { across * (1.0 / sqrt(squared)) } else { split(a.direction, Vec3::X).0.tangents().0 };
                both_ways(pair, normal, best);
            }
        }
    }
    // Of two opposite faces of a box, only the likelier has been tried.
    for axis in 0..3 {
        keep_rolled();
        both_ways(pair, Vec3::axis(axis), best);
        both_ways(pair, pair.frame.turn(Vec3::axis(axis)), best);
    }
    true
}

#[inline(never)]
fn both_ways(pair: &Pair, normal: Vec3, best: &mut Axis) {
    for normal in [normal, -normal] {
        let axis = pair.axis(normal);
        if axis.gap > best.gap {
            *best = axis;
        }
    }
}

/// An edge in its shape's frame, with normals (not unit) of the faces beside it. They are zero for a box, one of
/// whose four parallel edges is always on the outline, and for a segment.
struct Edge {
    direction: Vec3,
    sides: [Vec3; 2],
}

impl Edge {
    fn count(shape: &Convex<D3>) -> usize {
        match shape {
            Convex::Hull { hull, .. } => hull.edges().len(),
            Convex::Box { .. } => 3,
            _ => 1,
        }
    }

    #[inline(never)]
    fn of(shape: &Convex<D3>, index: usize) -> Self {
        let plain = |direction| Self { direction, sides: [Vec3::ZERO; 2] };
        match *shape {
            Convex::Hull { hull, scale } => {
                let [from, to, left, right] = hull.edges().get(index).copied().unwrap_or_default();
                let skew = Vec3::new(scale.y * scale.z, scale.z * scale.x, scale.x * scale.y);
                let side =
                    |face: u8| hull.planes().get(usize::from(face)).map_or(Vec3::ZERO, |p| p.normal.mul_each(skew));
                Self {
                    direction: (hull.vertex(to) - hull.vertex(from)).mul_each(scale),
                    sides: [side(left), side(right)],
                }
            }
            Convex::Box { .. } => plain(Vec3::axis(index)),
            _ => plain(Vec3::Y),
        }
    }

    /// Seen along the other edge, only an edge on the outline can touch it.
    #[inline(always)]
    fn is_outline_along(&self, view: Vec3) -> bool {
        self.sides[0].dot(view) * self.sides[1].dot(view) <= 0.0
    }
}
