//! The surface of a field, by marching squares.

use crate::math::{Aabb, Space, Vector};

/// The slices across each axis in 3D.
const SLICES: u8 = 7;

/// Draws where `distance` changes its sign in `region`, from a grid of `squares` × `squares`.
pub(super) fn contours<D: Space>(
    distance: &dyn Fn(D::Vector) -> f32,
    region: &Aabb<D>,
    squares: u16,
    line: &mut dyn FnMut(D::Vector, D::Vector),
) {
    let [x, y, z] = [0, 1, 2].map(|axis| (region.max - region.min).mul_each(D::Vector::axis(axis)));
    let (axes, slices) = if D::Vector::LEN == 3 { (3, SLICES) } else { (1, 1) };
    for [u, v, across] in [[x, y, z], [y, z, x], [z, x, y]].into_iter().take(axes) {
        let [u, v] = [u, v].map(|side| side / f32::from(squares));
        for slice in 0..slices {
            let origin = region.min + across * (f32::from(slice + 1) / f32::from(slices + 1));
            let sample = |i: u16, j: u16| {
                let point = origin + u * f32::from(i) + v * f32::from(j);
                (point, distance(point))
            };
            for j in 0..squares {
                let mut left = [sample(0, j), sample(0, j + 1)];
                for i in 0..squares {
                    let right = [sample(i + 1, j), sample(i + 1, j + 1)];
                    square([left[0], right[0], right[1], left[1]], line);
                    left = right;
                }
            }
        }
    }
}

/// Joins, in pairs, the places on a square's sides where the distance is zero.
fn square<V: Vector>([a, b, c, d]: [(V, f32); 4], line: &mut dyn FnMut(V, V)) {
    let mut open = None;
    for ((from, before), (to, after)) in [(a, b), (b, c), (c, d), (d, a)] {
        if (before < 0.0) != (after < 0.0) && (before - after).is_finite() {
            let crossing = from + (to - from) * (before / (before - after));
            match open.take() {
                Some(start) => line(start, crossing),
                None => open = Some(crossing),
            }
        }
    }
}
