//! A planet's heights from samples.

use core::f32::consts::TAU;
use core::marker::PhantomData;

use super::{Heights, main_axis, split, vector};
use crate::error::{Error, check};
use crate::math::{D2, D3, Space, Vec2, Vec3, Vector, atan2, max, min, sin_cos};

/// A planet's heights as samples, which can lie in flash. Between samples the height is interpolated linearly.
///
/// In 2D the samples go counter-clockwise from +X at equal angles. In 3D they cover the six faces of a cube, each
/// with a square of samples that includes its edges. [`direction`](Self::direction) tells where each one lies.
///
/// ```
/// use mote_physics::D3;
/// use mote_physics::shape::{HeightTable, SphericalHeightfield};
///
/// const COUNT: usize = 6 * 9 * 9;
/// let samples: [f32; COUNT] = core::array::from_fn(|i| 0.5 * HeightTable::<D3>::direction(COUNT, i).y);
/// let planet = SphericalHeightfield::<D3, _>::new(10.0, HeightTable::new(&samples));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HeightTable<'a, D: Space> {
    samples: &'a [f32],
    /// The number of samples along an edge of the cube.
    side: u32,
    range: (f32, f32),
    space: PhantomData<D>,
}

impl<'a, D: Space> HeightTable<'a, D> {
    /// In 2D at least 3 samples; in 3D 6·n² of them, with n ≥ 2.
    pub const fn new(samples: &'a [f32]) -> Self {
        let (mut rest, mut range) = (samples, (f32::MAX, f32::MIN));
        while let [height, after @ ..] = rest {
            (rest, range) = (after, (min(*height, range.0), max(*height, range.1)));
        }
        Self { samples, side: side_of(samples.len()), range, space: PhantomData }
    }

    /// The unit direction of sample `index` in a table of `count` samples.
    pub fn direction(count: usize, index: usize) -> D::Vector {
        if D::Vector::LEN == 2 {
            let (sin, cos) = sin_cos(TAU * index as f32 / count.max(1) as f32);
            return vector([cos, sin, 0.0]);
        }
        let side = side_of(count).max(2);
        let (row, u) = split(index as u32, side);
        let (face, v) = split(row, side);
        let across = |i: u32| (2 * i) as f32 / (side - 1) as f32 - 1.0;
        let on_cube = D::Vector::from_fn(|i| match (i + 3 - face as usize / 2 % 3) % 3 {
            0 => 1.0 - (2 * (face % 2)) as f32,
            1 => across(u),
            _ => across(v),
        });
        on_cube / on_cube.length()
    }

    fn between(&self, first: u32, second: u32, share: f32) -> f32 {
        let sample = |index| self.samples.get(index as usize).copied().unwrap_or(0.0);
        sample(first) + (sample(second) - sample(first)) * share
    }

    fn interpolate(&self, direction: D::Vector) -> f32 {
        let locate = |at: f32, cells: u32| {
            let cell = (at as u32).min(cells.saturating_sub(1));
            (cell, at - cell as f32)
        };
        if D::Vector::LEN == 2 {
            let (count, turns) = (self.samples.len() as u32, atan2(direction.get(1), direction.get(0)) * (1.0 / TAU));
            let (cell, share) = locate(if turns < 0.0 { turns + 1.0 } else { turns } * count as f32, count);
            return self.between(cell, if cell + 1 == count { 0 } else { cell + 1 }, share);
        }
        let size = direction.abs_each();
        let axis = main_axis(direction);
        let face = 2 * axis as u32 + u32::from(direction.get(axis) < 0.0);
        let cells = self.side.saturating_sub(1);
        let across =
            |turn| locate((direction.get((axis + turn) % 3) / size.get(axis) + 1.0) * 0.5 * cells as f32, cells);
        let ((u, along_u), (v, along_v)) = (across(1), across(2));
        let row = |v| {
            let first = (face * self.side + v) * self.side + u;
            self.between(first, first + 1, along_u)
        };
        row(v) + (row(v + 1) - row(v)) * along_v
    }

    fn check(&self) -> Result<(), Error> {
        let (count, side) = (self.samples.len(), self.side as usize);
        if count > 1 << 24 || if D::Vector::LEN == 2 { count < 3 } else { side < 2 || count != 6 * side * side } {
            return Err(Error::LengthMismatch("heights"));
        }
        self.samples.iter().try_for_each(|&height| check::finite(height, "heights").map(drop))
    }
}

/// ⌊√(count / 6)⌋, up to 4,095.
const fn side_of(count: usize) -> u32 {
    let (mut side, mut bit) = (0, 1 << 11);
    while bit > 0 {
        if 6 * (side + bit) * (side + bit) <= count {
            side += bit;
        }
        bit >>= 1;
    }
    side as u32
}

macro_rules! table_heights {
    ($space:ty, $vector:ty) => {
        impl Heights<$space> for HeightTable<'_, $space> {
            fn height(&self, direction: $vector) -> f32 {
                self.interpolate(direction)
            }

            fn range(&self) -> Option<(f32, f32)> {
                Some(self.range)
            }

            fn validate(&self) -> Result<(), Error> {
                self.check()
            }
        }
    };
}

table_heights!(D2, Vec2);
table_heights!(D3, Vec3);
