//! GJK, extended to shapes that touch or overlap a little.
//!
//! Plain GJK finds the point of the difference `a − b` that is nearest to the origin. Resting shapes put the origin
//! on that surface or just under it, where the direction is lost and EPA would have to start afresh. So the target
//! here is the origin lifted along the best normal so far, until it is clear of that normal's supporting plane. It is
//! then certainly outside, the way to it is well defined, and that way has a gap at least as wide. As the normal
//! improves the target follows. For shapes that are apart by the clearance, the target is the origin.

use super::super::point::{fraction_along, norm1};
use super::pair::{Axis, Pair, Support};
use crate::math::{Vec3, Vector, max};

const MAX_ROUNDS: usize = 32;

/// Turns `best` until no nearby direction has a wider gap, or the gap is beyond `reach`. Returns the point on `a`.
///
/// A positive gap is then the distance. A negative one is a way out, but perhaps not the shortest.
#[inline(never)]
pub(super) fn climb(pair: &Pair, best: &mut Axis, reach: f32, error: f32, slop: f32) -> Vec3 {
    let first = pair.support(best.normal);
    let size = norm1(first.difference) + norm1(first.on_a);
    let (error, clearance) = (error + 1e-7 * size, 0.25 * slop + 1e-5 * size);
    let target_of = |best: &Axis| best.normal * max(clearance - best.gap, 0.0);
    let mut target = target_of(best);
    let mut simplex = [first; 3];
    let mut found = Nearest::corner(first.difference - target);
    let (mut last, mut stalls) = (f32::MAX, 0);
    for _ in 0..MAX_ROUNDS {
        // Only rounding keeps a round from getting nearer. The normal may still improve once or twice.
        stalls += u8::from(!(found.squared < last));
        if stalls > 2 || !(found.squared > 0.0) {
            break;
        }
        last = found.squared;
        let normal = found.way * (1.0 / found.way.length());
        let next = pair.support(normal);
        let gap = -normal.dot(next.difference);
        let gain = gap - best.gap;
        let converged = normal.dot(next.difference - simplex[0].difference) <= error;
        let lifted = best.gap < clearance;
        if gain > 0.0 {
            *best = Axis { normal, gap };
            if gap > reach {
                break;
            }
        }
        if converged && (gain <= error || !lifted) {
            break;
        }
        if gain > 0.0 && lifted {
            (target, last) = (target_of(best), f32::MAX);
        }
        found = add(&mut simplex, found.count, next, target);
    }
    let [a, b, c] = simplex;
    a.on_a + (b.on_a - a.on_a) * found.weights[0] + (c.on_a - a.on_a) * found.weights[1]
}

/// The point of a simplex that is nearest to the target.
#[derive(Clone, Copy)]
struct Nearest {
    /// From there to the target, at any length.
    way: Vec3,
    /// The squared distance.
    squared: f32,
    /// How many corners carry the point.
    count: u8,
    /// Those of the second and third corner.
    weights: [f32; 2],
}

/// Which of the old corners, or the new one (3), each corner is.
type Corners = [u8; 3];
const NEW: u8 = 3;

impl Nearest {
    #[inline(always)]
    fn corner(point: Vec3) -> Self {
        Self { way: -point, squared: point.length_squared(), count: 1, weights: [0.0; 2] }
    }
}

/// Adds a corner, and keeps only those that carry the nearest point.
#[inline(always)]
fn add(simplex: &mut [Support; 3], count: u8, next: Support, target: Vec3) -> Nearest {
    let all = [simplex[0], simplex[1], simplex[2], next];
    let mut search = Search {
        points: [
            all[0].difference - target,
            all[1].difference - target,
            all[2].difference - target,
            next.difference - target,
        ],
        best: Nearest { squared: f32::INFINITY, ..Nearest::corner(Vec3::ZERO) },
        corners: [NEW; 3],
    };
    match count {
        1 => search.edge(NEW, 0),
        2 => search.triangle(0, 1),
        _ => {
            // Only a face that has the target in front of it can hold the nearest point.
            let [a, b, c, tip] = search.points;
            let (a, b, c) = (a - tip, b - tip, c - tip);
            let (ab, bc, ca) = (a.cross(b), b.cross(c), c.cross(a));
            let inward = tip * 1.0_f32.copysign(ab.dot(c));
            let fronts = [ab.dot(inward) > 0.0, bc.dot(inward) > 0.0, ca.dot(inward) > 0.0];
            let none = fronts == [false; 3];
            for (front, (i, j)) in fronts.into_iter().zip([(0, 1), (1, 2), (2, 0)]) {
                if front || none {
                    search.triangle(i, j);
                }
            }
        }
    }
    for (slot, corner) in simplex.iter_mut().zip(search.corners) {
        *slot = all[usize::from(corner & 3)];
    }
    search.best
}

/// The search for the part of a simplex that is nearest to the origin.
struct Search {
    points: [Vec3; 4],
    best: Nearest,
    corners: Corners,
}

impl Search {
    #[inline(always)]
    fn point(&self, corner: u8) -> Vec3 {
        self.points[usize::from(corner & 3)]
    }

    #[inline(always)]
    fn offer(&mut self, nearest: Nearest, corners: Corners) {
        if nearest.squared < self.best.squared {
            (self.best, self.corners) = (nearest, corners);
        }
    }

    #[inline(never)]
    fn edge(&mut self, i: u8, j: u8) {
        let (from, to) = (self.point(i), self.point(j));
        let edge = to - from;
        let fraction = fraction_along(edge, -from);
        if fraction > 0.0 && fraction < 1.0 {
            // Subtracting leaves an error along the edge, which a short way would turn into a large angle.
            let rest = from + edge * fraction;
            let way = edge * (edge.dot(rest) / edge.length_squared()) - rest;
            self.offer(Nearest { way, squared: way.length_squared(), count: 2, weights: [fraction, 0.0] }, [i, j, j]);
        } else {
            let end = if fraction > 0.0 { j } else { i };
            self.offer(Nearest::corner(self.point(end)), [end; 3]);
        }
    }

    /// The triangle of the new corner and two old ones.
    #[inline(never)]
    fn triangle(&mut self, i: u8, j: u8) {
        let tip = self.point(NEW);
        let (u, v) = (self.point(i) - tip, self.point(j) - tip);
        let normal = u.cross(v);
        let (area, sweep) = (normal.length_squared(), normal.cross(tip));
        let (weight_i, weight_j) = (-sweep.dot(v), sweep.dot(u));
        if weight_i > 0.0 && weight_j > 0.0 && weight_i + weight_j < area {
            let (per_area, height) = (1.0 / area, normal.dot(tip));
            let way = normal * (-height * per_area);
            let weights = [weight_i * per_area, weight_j * per_area];
            return self.offer(Nearest { way, squared: way.length_squared(), count: 3, weights }, [NEW, i, j]);
        }
        if !(weight_j > 0.0) {
            self.edge(NEW, i);
        }
        if !(weight_i > 0.0) {
            self.edge(NEW, j);
        }
        if weight_i + weight_j >= area {
            self.edge(i, j);
        }
    }
}
