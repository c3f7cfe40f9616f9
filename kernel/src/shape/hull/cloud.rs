//! The points that a hull is built from.

use super::FLAT;
use crate::error::{Error, check};
use crate::math::{Vector, max, min};

/// The grid has this many steps along each side. A determinant of three differences then fits an `i64`.
const STEPS: f32 = 1_048_576.0;

/// Points on a grid of whole numbers that fills their bounding box.
///
/// A hull's structure is the same there, whatever its size, place and proportions, and which side of a plane a point
/// is on can be told exactly.
pub(super) struct Cloud<'a, V> {
    count: usize,
    point: &'a dyn Fn(usize) -> V,
    low: V,
    extent: V,
    /// In grid steps: a point so near a face is on it.
    pub tolerance: f32,
}

impl<'a, V: Vector> Cloud<'a, V> {
    pub fn new(count: usize, point: &'a dyn Fn(usize) -> V) -> Result<Self, Error> {
        let (mut low, mut high) = (V::splat(f32::MAX), V::splat(f32::MIN));
        for index in 0..count {
            let point = check::finite(point(index), "points")?;
            (low, high) = (low.min_each(point), high.max_each(point));
        }
        let extent = high - low;
        let (thinnest, widest) = (extent.reduce(min), extent.reduce(max));
        if widest > 1e9 {
            return Err(Error::OutOfRange("points"));
        }
        if thinnest <= max(1e-6 * widest, 1e-12) {
            return Err(FLAT);
        }
        // Far from the origin, the points themselves are rounded coarsely.
        let remoteness = low.abs_each().max_each(high.abs_each()).zip(extent, |far, size| far / size).reduce(max);
        Ok(Self { count, point, low, extent, tolerance: STEPS * (1e-5 + 1.5e-7 * remoteness) })
    }

    #[inline(never)]
    pub fn on_grid(&self, point: V) -> V {
        (point - self.low).zip(self.extent, |at, size| (at / size * STEPS + 0.5) as i32 as f32)
    }

    /// The unit normal of the plane that has this normal on the grid.
    pub fn true_normal(&self, normal: V) -> Option<V> {
        normal.zip(self.extent, |n, size| n / size).normalized()
    }

    /// The point for which `score`, of its place on the grid, is greatest, and that score.
    #[inline(never)]
    pub fn best(&self, score: &dyn Fn(V) -> f32) -> (V, f32) {
        let mut best = (V::ZERO, f32::MIN);
        for point in (0..self.count).map(self.point) {
            let score = score(self.on_grid(point));
            if score > best.1 {
                best = (point, score);
            }
        }
        best
    }

    /// Two corners that are far apart.
    pub fn diameter(&self) -> [V; 2] {
        let farthest_from = |from: V| self.best(&|at| (at - from).length_squared()).0;
        let first = farthest_from(V::splat(0.5 * STEPS));
        [first, farthest_from(self.on_grid(first))]
    }

    /// The corner with the greatest `height`, if that is above the tolerance.
    ///
    /// A whole edge or face may be that high. Of its points, the farthest from any one place is a corner.
    pub fn highest(&self, height: &dyn Fn(V) -> f32) -> Option<V> {
        let (top, most) = self.best(height);
        let (top, level) = (self.on_grid(top), most - 0.5 * self.tolerance);
        let spread = |at: V| if height(at) >= level { (at - top).length_squared() } else { -1.0 };
        (most > self.tolerance).then(|| self.best(&spread).0)
    }
}
