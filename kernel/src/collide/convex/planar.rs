//! Rects, capsules and hulls in 2D: each is a polygon with a radius, so one separating-axis test serves them all.

use super::{FACE_BIAS, Manifold, PRECISION, SHALLOW, Separation, Tolerance};
use crate::math::{D2, Pose, Rotation, Vec2, Vector, fraction_along, keep_rolled, max, min, split};
use crate::shape::{Convex, HullPlane};

#[inline(never)]
pub(super) fn collide(a: &Convex<D2>, b: &Convex<D2>, b_in_a: &Pose<D2>, tol: Tolerance, out: &mut Manifold<D2>) {
    let edges = match (as_rect(a), as_rect(b)) {
        (Some(a), Some(b)) => facing_rects(a, b, b_in_a, tol),
        _ => facing_polygons(a, b, b_in_a, tol),
    };
    if let Some(edges) = edges {
        edges.clip(tol, out);
    }
}

pub(super) fn separate(a: &Convex<D2>, b: &Convex<D2>, b_in_a: &Pose<D2>, slop: f32) -> Option<Separation<D2>> {
    let mut found = Manifold::EMPTY;
    collide(a, b, b_in_a, Tolerance { margin: f32::MAX, slop: slop * (PRECISION / FACE_BIAS) }, &mut found);
    let deepest = found.points().iter().reduce(|a, b| if b.separation < a.separation { b } else { a })?;
    let (normal, distance) = (found.normal, deepest.separation);
    Some(Separation { normal, distance, point: deepest.position - normal * (0.5 * distance) })
}

/// The edge that separates best (the reference), and the other polygon's edge that faces it (the incident one).
struct Facing {
    /// Out of the reference edge.
    normal: Vec2,
    /// The reference edge lies at `offset` along the normal, from `low` to `high` along its perpendicular.
    offset: f32,
    low: f32,
    high: f32,
    /// The deeper end first.
    incident: [Vec2; 2],
    reference_radius: f32,
    incident_radius: f32,
    /// The reference edge is `b`'s.
    flipped: bool,
}

/// The half sizes and the radius. A capsule's core is a rect with no width.
#[inline(always)]
fn as_rect(shape: &Convex<D2>) -> Option<(Vec2, f32)> {
    match *shape {
        Convex::Box { half } => Some((half, 0.0)),
        Convex::Capsule { radius, half_height } => Some((Vec2::new(0.0, half_height), radius)),
        _ => None,
    }
}

#[inline(always)]
fn facing_rects(
    (a, radius_a): (Vec2, f32),
    (b, radius_b): (Vec2, f32),
    b_in_a: &Pose<D2>,
    tol: Tolerance,
) -> Option<Facing> {
    let (center, turn) = (b_in_a.position, b_in_a.rotation);
    let center_in_b = turn.unrotate(center);
    let gaps_a = center.abs_each() - a - turn.rotate_extents(b);
    let gaps_b = center_in_b.abs_each() - b - turn.rotate_extents(a);
    let (gap_a, gap_b) = (max(gaps_a.x, gaps_a.y), max(gaps_b.x, gaps_b.y));
    let reach = tol.margin + radius_a + radius_b;
    if gap_a > reach || gap_b > reach {
        return None;
    }
    let flipped = gap_b > gap_a + FACE_BIAS * tol.slop;
    let b_x = Vec2::new(turn.cos, turn.sin);
    let (gaps, toward, half, x, origin) =
        if flipped { (gaps_b, -center_in_b, b, b_x, center) } else { (gaps_a, center, a, Vec2::X, Vec2::ZERO) };
    let (other_half, other_x, other_origin) = if flipped { (a, Vec2::X, Vec2::ZERO) } else { (b, b_x, center) };
    let (axis, side, depth, width) =
        if gaps.x > gaps.y { (x, toward.x, half.x, half.y) } else { (x.perpendicular(), toward.y, half.y, half.x) };
    let normal = if side < 0.0 { -axis } else { axis };

    // The other rect's half axes, each turned to point along the normal.
    let (along_x, along_y) = (normal.dot(other_x), other_x.cross(normal));
    let arm_x = other_x * other_half.x.copysign(along_x);
    let arm_y = other_x.perpendicular() * other_half.y.copysign(along_y);
    let (inward, across) = if along_x.abs() > along_y.abs() { (arm_x, arm_y) } else { (arm_y, arm_x) };
    let (middle, at) = (other_origin - inward, normal.cross(origin));
    Some(Facing {
        normal,
        offset: normal.dot(origin) + depth,
        low: at - width,
        high: at + width,
        incident: [middle - across, middle + across],
        reference_radius: if flipped { radius_b } else { radius_a },
        incident_radius: if flipped { radius_a } else { radius_b },
        flipped,
    })
}

#[inline(never)]
fn facing_polygons(a: &Convex<D2>, b: &Convex<D2>, b_in_a: &Pose<D2>, tol: Tolerance) -> Option<Facing> {
    let (a, b) = (Polygon::of(a), Polygon::of(b));
    let reach = tol.margin + a.radius + b.radius;
    let shallow = -SHALLOW * tol.slop;
    let of_a = a.best_edge(&b, b_in_a, f32::MIN, reach, shallow);
    if of_a.gap > reach {
        return None;
    }
    let to_beat = of_a.gap + FACE_BIAS * tol.slop;
    let of_b = if of_a.proven { of_a } else { b.best_edge(&a, &b_in_a.inverse(), to_beat, reach, shallow) };
    if of_b.gap > reach {
        return None;
    }
    let flipped = of_b.gap > to_beat;
    let (reference, other, best) = if flipped { (&b, &a, of_b) } else { (&a, &b, of_a) };

    let normal = reference.normal(best.edge);
    let (from, to) = (reference.vertex(best.edge), reference.vertex(reference.after(best.edge)));
    let turned = if flipped { b_in_a.rotation.rotate(normal) } else { b_in_a.rotation.unrotate(normal) };
    let before = other.before(best.vertex);
    let goes_back = other.normal(before).dot(turned) < other.normal(best.vertex).dot(turned);
    let ends = [other.vertex(best.vertex), other.vertex(if goes_back { before } else { other.after(best.vertex) })];
    let (offset, low, high) = (normal.dot(from), normal.cross(from), normal.cross(to));
    let (normal, shift, incident) = if flipped {
        (turned, Vec2::new(turned.dot(b_in_a.position), turned.cross(b_in_a.position)), ends)
    } else {
        (normal, Vec2::ZERO, [b_in_a.to_world(ends[0]), b_in_a.to_world(ends[1])])
    };
    Some(Facing {
        normal,
        offset: offset + shift.x,
        low: low + shift.y,
        high: high + shift.y,
        incident,
        reference_radius: reference.radius,
        incident_radius: other.radius,
        flipped,
    })
}

impl Facing {
    /// Cuts the incident edge to the width of the reference edge.
    #[inline(always)]
    fn clip(&self, tol: Tolerance, out: &mut Manifold<D2>) {
        let (normal, tangent) = (self.normal, self.normal.perpendicular());
        // From here on x runs along the reference edge, and y is the height above it.
        let local = |p: Vec2| Vec2::new(tangent.dot(p), normal.dot(p) - self.offset);
        let (deep, other) = (local(self.incident[0]), local(self.incident[1]));
        let (mut left, mut right) = if deep.x < other.x { (deep, other) } else { (other, deep) };
        let (radii, bias) = (self.reference_radius + self.incident_radius, FACE_BIAS * tol.slop);

        let over_edge = left.x <= self.high && right.x >= self.low;
        if over_edge && (left.x < self.low || right.x > self.high) {
            let slope = (right.y - left.y) / (right.x - left.x);
            if left.x < self.low {
                left = Vec2::new(self.low, deep.y + slope * (self.low - deep.x));
            }
            if right.x > self.high {
                right = Vec2::new(self.high, deep.y + slope * (self.high - deep.x));
            }
        }
        if !(over_edge && min(left.y, right.y) <= deep.y + bias) {
            // Corner against corner: the edge's normal separates them, but is not the way from one to the other.
            let corner = Vec2::new(if deep.x < self.low { self.low } else { self.high }, 0.0);
            let nearest = deep + (other - deep) * fraction_along(other - deep, corner - deep);
            let (way, distance) = split(nearest - corner, Vec2::Y);
            // Two segments in one line have no gap across it, however far apart they are.
            let apart = if deep.y > 0.0 { distance > bias } else { deep.y > -bias && distance > tol.slop };
            if apart {
                let (way, separation) = (tangent * way.x + normal * way.y, distance - radii);
                if separation <= tol.margin {
                    out.normal = if self.flipped { -way } else { way };
                    let corner = tangent * corner.x + normal * self.offset;
                    out.push(corner + way * (self.reference_radius + 0.5 * separation), separation);
                }
                return;
            }
            left = Vec2::new(corner.x, deep.y);
            right = left;
        }

        out.normal = if self.flipped { -normal } else { normal };
        let surface = self.offset + self.reference_radius;
        let mut push = |point: Vec2| {
            let separation = point.y - radii;
            if separation <= tol.margin {
                out.push(tangent * point.x + normal * (surface + 0.5 * separation), separation);
            }
        };
        if right.x - left.x > bias {
            push(left);
        } else if left.y < right.y {
            right = left;
        }
        push(right);
    }
}

/// A shape's core as a polygon. A rect is a stretched square, and a capsule a stretched segment.
struct Polygon<'a> {
    vertices: &'a [Vec2],
    planes: &'a [HullPlane<D2>],
    scale: Vec2,
    /// The scale turns the normals.
    skewed: bool,
    radius: f32,
}

/// An edge, the other polygon's deepest vertex, and the gap between them.
#[derive(Clone, Copy)]
struct Axis {
    edge: usize,
    vertex: usize,
    gap: f32,
    /// The vertex is over the edge and not deep, so no edge can be much better.
    proven: bool,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    fn of(shape: &Convex<'a, D2>) -> Self {
        const fn plane(x: f32, y: f32, offset: f32) -> HullPlane<D2> {
            HullPlane { normal: Vec2::new(x, y), offset }
        }
        const SQUARE: &[Vec2] =
            &[Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0), Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0)];
        const SIDES: &[HullPlane<D2>] =
            &[plane(0.0, 1.0, 1.0), plane(-1.0, 0.0, 1.0), plane(0.0, -1.0, 1.0), plane(1.0, 0.0, 1.0)];
        const SEGMENT: &[Vec2] = &[Vec2::new(0.0, -1.0), Vec2::Y];
        const FLANKS: &[HullPlane<D2>] = &[plane(1.0, 0.0, 0.0), plane(-1.0, 0.0, 0.0)];

        let (vertices, planes, scale, skewed) = match *shape {
            Convex::Box { half } => (SQUARE, SIDES, half, false),
            Convex::Hull { hull, scale } => {
                (hull.vertices(), hull.planes(), scale, scale.x.to_bits() != scale.y.to_bits())
            }
            Convex::Capsule { half_height, .. } => (SEGMENT, FLANKS, Vec2::splat(half_height), false),
            _ => (SEGMENT, FLANKS, Vec2::ZERO, false),
        };
        Self { vertices, planes, scale, skewed, radius: shape.rounding() }
    }

    #[inline(always)]
    fn vertex(&self, index: usize) -> Vec2 {
        self.vertices.get(index).map_or(Vec2::ZERO, |vertex| vertex.mul_each(self.scale))
    }

    #[inline(always)]
    fn normal(&self, index: usize) -> Vec2 {
        self.planes.get(index).map_or(Vec2::Y, |plane| self.normal_of(plane))
    }

    #[inline(always)]
    fn normal_of(&self, plane: &HullPlane<D2>) -> Vec2 {
        if self.skewed { plane.scaled(self.scale).normal } else { plane.normal }
    }

    #[inline(always)]
    fn after(&self, index: usize) -> usize {
        if index + 1 < self.vertices.len() { index + 1 } else { 0 }
    }

    #[inline(always)]
    fn before(&self, index: usize) -> usize {
        if index == 0 { self.vertices.len() } else { index }.wrapping_sub(1)
    }

    /// The edge with the widest gap to `other`, which is at `pose`, or one whose gap is beyond `reach`. If none beats
    /// `to_beat`, the gap is that.
    #[inline(never)]
    fn best_edge(&self, other: &Self, pose: &Pose<D2>, to_beat: f32, reach: f32, shallow: f32) -> Axis {
        let mut best = Axis { edge: 0, vertex: 0, gap: to_beat, proven: false };
        // The edge that the other's middle is farthest above is usually the one, so the round starts there.
        let mut probe = pose.to_world((other.vertex(0) + other.vertex(other.vertices.len() / 2)) * 0.5);
        let (mut edge, mut highest) = (0, f32::MIN);
        for (index, (plane, start)) in self.planes.iter().zip(self.vertices).enumerate() {
            keep_rolled();
            let height = plane.normal.dot(probe - start.mul_each(self.scale));
            if height > highest {
                (edge, highest) = (index, height);
            }
        }
        for _ in self.vertices {
            let (normal, start, next) = (self.normal(edge), self.vertex(edge), self.after(edge));
            // No gap is wider than that to any one point, which rules out most edges.
            if normal.dot(probe - start) > best.gap {
                let vertex = other.lowest(pose.rotation.unrotate(normal));
                let point = pose.to_world(other.vertex(vertex));
                let gap = normal.dot(point - start);
                if gap > best.gap {
                    let inset = max(-gap, 0.0);
                    let is_over =
                        normal.cross(point - start) >= inset && normal.cross(self.vertex(next) - point) >= inset;
                    (best, probe) = (Axis { edge, vertex, gap, proven: is_over && gap >= shallow }, point);
                    if best.proven || gap > reach {
                        break;
                    }
                }
            }
            edge = next;
        }
        best
    }

    #[inline(always)]
    fn lowest(&self, up: Vec2) -> usize {
        let up = up.mul_each(self.scale);
        let (mut lowest, mut least) = (0, f32::MAX);
        for (index, point) in self.vertices.iter().enumerate() {
            keep_rolled();
            if up.dot(*point) < least {
                (lowest, least) = (index, up.dot(*point));
            }
        }
        lowest
    }
}
