//! A contact patch: a convex polygon that is cut down, and then reduced to four points.

use heapless::Vec;

use super::super::{FACE_BIAS, Manifold, ManifoldPoint, Tolerance};
use crate::math::{D3, Vec3, Vector, min};

type Point = ManifoldPoint<D3>;

const MAX_CORNERS: usize = 16;

/// In slops: how far a corner may overhang before it is cut. Flush sides would otherwise be cut by rounding.
pub(super) const OVERHANG: f32 = 0.04;

/// The corners of a polygon, in order, or the ends of a segment.
///
/// A cut adds one corner at most. When there is no room for it, the shortest edge goes first.
pub(super) struct Patch {
    buffers: [Vec<Point, MAX_CORNERS>; 2],
    current: bool,
}

impl Patch {
    #[inline(always)]
    pub fn new() -> Self {
        Self { buffers: [Vec::new(), Vec::new()], current: false }
    }

    #[inline(always)]
    pub fn points(&self) -> &[Point] {
        &self.buffers[usize::from(self.current)]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.buffers[usize::from(self.current)].clear();
    }

    #[inline(always)]
    pub fn push(&mut self, position: Vec3, separation: f32) {
        let _ = self.buffers[usize::from(self.current)].push(Point { position, separation });
    }

    /// The least separation; infinite if nothing is left.
    #[inline(always)]
    pub fn deepest(&self) -> f32 {
        self.points().iter().fold(f32::INFINITY, |least, point| min(point.separation, least))
    }

    /// Keeps the part with `outward · p ≤ limit` (Sutherland and Hodgman). Tells whether anything went.
    #[inline(never)]
    pub fn cut(&mut self, outward: Vec3, limit: f32) -> bool {
        let [first, second] = &mut self.buffers;
        let (from, to) = if self.current { (second, first) } else { (first, second) };
        if from.iter().all(|point| outward.dot(point.position) <= limit) {
            return false;
        }
        if from.is_full() {
            drop_shortest_edge(from);
        }
        // A segment has no edge from its last point back to its first.
        let Some(mut previous) = (if from.len() == 2 { from.first() } else { from.last() }) else { return false };
        let mut before = outward.dot(previous.position) - limit;
        to.clear();
        for point in from.iter() {
            let beyond = outward.dot(point.position) - limit;
            if (before > 0.0) != (beyond > 0.0) {
                let t = before / (before - beyond);
                let _ = to.push(Point {
                    position: previous.position + (point.position - previous.position) * t,
                    separation: previous.separation + (point.separation - previous.separation) * t,
                });
            }
            if !(beyond > 0.0) {
                let _ = to.push(*point);
            }
            (previous, before) = (point, beyond);
        }
        self.current = !self.current;
        true
    }

    /// Fills the manifold with the points within the margin: the deepest, and those that span the most area.
    #[inline(never)]
    pub fn finish(&mut self, normal: Vec3, tol: Tolerance, out: &mut Manifold<D3>) {
        let [first, second] = &mut self.buffers;
        let (all, kept) = if self.current { (second, first) } else { (first, second) };
        let close = 0.04 * tol.slop * tol.slop;
        kept.clear();
        let same = |a: &Point, b: &Point| (a.position - b.position).length_squared() < close;
        for point in all.iter().filter(|point| point.separation <= tol.margin) {
            match kept.last_mut() {
                Some(last) if same(last, point) => last.separation = min(last.separation, point.separation),
                _ => drop(kept.push(*point)),
            }
        }
        if let [first, .., last] = kept.as_mut_slice()
            && same(first, last)
        {
            first.separation = min(first.separation, last.separation);
            kept.pop();
        }
        (out.normal, out.count) = (normal, 0);
        if kept.len() <= 4 {
            kept.iter().for_each(|point| out.push(point.position, point.separation));
        } else {
            let _ = reduce(kept, FACE_BIAS * tol.slop, out);
        }
    }
}

#[cold]
fn drop_shortest_edge(corners: &mut Vec<Point, MAX_CORNERS>) {
    let (mut shortest, mut least) = (0, f32::MAX);
    for (index, (from, to)) in corners.iter().zip(corners.iter().skip(1)).enumerate() {
        let squared = (to.position - from.position).length_squared();
        if squared < 0.9 * least {
            (shortest, least) = (index, squared);
        }
    }
    let Some(mut carried) = corners.pop() else { return };
    corners.iter_mut().skip(shortest).rev().for_each(|corner| core::mem::swap(corner, &mut carried));
}

/// Chooses four points. A later point must win clearly, so that a symmetric patch gives the same four every step.
#[inline(never)]
fn reduce(points: &[Point], bias: f32, out: &mut Manifold<D3>) -> Option<()> {
    let normal = out.normal;
    let deepest = points.iter().fold(f32::MAX, |least, point| min(point.separation, least));
    // Of those that are about the deepest, the farthest in a direction that no usual edge is square to.
    let skew = Vec3::new(0.82, 0.47, 0.33);
    let candidates = points.iter().filter(|point| point.separation <= deepest + bias);
    let a = candidates.reduce(|a, b| if skew.dot(b.position - a.position) > 0.0 { b } else { a })?;
    let most = |score: &dyn Fn(Vec3) -> f32| {
        let (mut best, mut to_beat) = (None, 0.0);
        for point in points {
            let score = score(point.position - a.position);
            if score > to_beat {
                (best, to_beat) = (Some(point), 1.01 * score);
            }
        }
        best
    };
    out.push(a.position, a.separation);
    let b = most(&|arm| arm.length_squared())?;
    out.push(b.position, b.separation);
    let diagonal = b.position - a.position;
    let left = normal.cross(diagonal);
    let c = most(&|arm| left.dot(arm).abs() - 1e-4 * diagonal.length_squared())?;
    out.push(c.position, c.separation);
    // The fourth adds the most area beyond a side of the triangle.
    let arm_c = c.position - a.position;
    let up = if left.dot(arm_c) > 0.0 { normal } else { -normal };
    let (ab, bc, ca) = (diagonal.cross(up), (arm_c - diagonal).cross(up), up.cross(arm_c));
    let beyond = |arm| Vec3::new(ab.dot(arm), bc.dot(arm - diagonal), ca.dot(arm)).reduce(crate::math::max);
    let d = most(&|arm| beyond(arm) - 1e-4 * diagonal.length_squared())?;
    out.push(d.position, d.separation);
    Some(())
}
