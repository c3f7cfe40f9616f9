//! Borrowed geometry that lives for ever, and is spelled the same in both dimensions.

use mote_physics::shape::*;
use mote_physics::*;

use crate::support::{TestBody, TestDim};

pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

pub trait Levels: TestDim {
    /// A line through (x, y) points; in 3D, a sheet of triangles along it from z = −20 to 20.
    fn sheet(profile: &[[f32; 2]]) -> Shape<'static, Self>;
    /// `count` cells along each axis.
    fn tiles(count: u16, size: f32, is_solid: impl FnMut([u16; 3]) -> bool) -> Shape<'static, Self>;
    /// `count` samples along each axis.
    fn terrain(count: usize, spacing: f32, height: impl FnMut([usize; 2]) -> f32) -> Shape<'static, Self>;
    fn hull(points: &[[f32; 3]]) -> Shape<'static, Self>;
    /// A cylinder or a cone; in 2D, a disc.
    fn turned(is_cone: bool) -> Shape<'static, Self>;

    fn fixed_sheet(profile: &[[f32; 2]]) -> TestBody<Self> {
        Body::fixed(Self::sheet(profile))
    }
}

fn bits([nx, ny, nz]: [u16; 3], mut is_solid: impl FnMut([u16; 3]) -> bool) -> &'static [u32] {
    let cells = (0..nz).flat_map(|z| (0..ny).flat_map(move |y| (0..nx).map(move |x| [x, y, z])));
    let mut words = vec![0; cells.clone().count().div_ceil(32)];
    cells.enumerate().for_each(|(n, cell)| words[n / 32] |= u32::from(is_solid(cell)) << (n % 32));
    words.leak()
}

impl Levels for D2 {
    fn sheet(profile: &[[f32; 2]]) -> Shape<'static, Self> {
        let points = profile.iter().map(|&point| Vec2::from(point)).collect::<Vec<_>>().leak();
        Shape::polyline(leak(Polyline::new(points, vec![0; Polyline2::tree_len(profile.len())].leak()).unwrap()))
    }

    fn tiles(count: u16, size: f32, is_solid: impl FnMut([u16; 3]) -> bool) -> Shape<'static, Self> {
        Shape::voxels(leak(Voxels2::new([count; 2], size, bits([count, count, 1], is_solid))))
    }

    fn terrain(count: usize, spacing: f32, mut height: impl FnMut([usize; 2]) -> f32) -> Shape<'static, Self> {
        let heights = (0..count).map(|x| height([x, 0])).collect::<Vec<_>>().leak();
        Shape::heightfield(leak(Heightfield2::new(heights, spacing)))
    }

    fn hull(points: &[[f32; 3]]) -> Shape<'static, Self> {
        let points: Vec<_> = points.iter().map(|&[x, y, _]| Vec2::new(x, y)).collect();
        Shape::convex_hull(leak(leak(Hull2Buffer::<16>::EMPTY).build(&points).unwrap()))
    }

    fn turned(_: bool) -> Shape<'static, Self> {
        Shape::circle(0.4)
    }
}

impl Levels for D3 {
    fn sheet(profile: &[[f32; 2]]) -> Shape<'static, Self> {
        // The middle row puts vertices and edges right under a character at z = 0.
        let row = |&[x, y]: &[f32; 2]| [-20.0, 0.0, 20.0].map(|z| Vec3::new(x, y, z));
        let points = profile.iter().flat_map(row).collect::<Vec<_>>().leak();
        let quads = (0..profile.len() as u16 - 1).flat_map(|i| [3 * i, 3 * i + 1]);
        let triangles = quads.flat_map(|i| [[i, i + 1, i + 3], [i + 1, i + 4, i + 3]]).collect::<Vec<_>>().leak();
        let tree = vec![0; Trimesh3::tree_len(triangles.len())].leak();
        Shape::trimesh(leak(Trimesh::new(points, triangles, tree).unwrap()))
    }

    fn tiles(count: u16, size: f32, is_solid: impl FnMut([u16; 3]) -> bool) -> Shape<'static, Self> {
        Shape::voxels(leak(Voxels3::new([count; 3], size, bits([count; 3], is_solid))))
    }

    fn terrain(count: usize, spacing: f32, mut height: impl FnMut([usize; 2]) -> f32) -> Shape<'static, Self> {
        let heights = (0..count * count).map(|n| height([n % count, n / count])).collect::<Vec<_>>().leak();
        Shape::heightfield(leak(Heightfield3::new(heights, count, spacing)))
    }

    fn hull(points: &[[f32; 3]]) -> Shape<'static, Self> {
        let points: Vec<_> = points.iter().map(|&point| Vec3::from(point)).collect();
        Shape::convex_hull(leak(leak(Hull3Buffer::<16>::EMPTY).build(&points).unwrap()))
    }

    fn turned(is_cone: bool) -> Shape<'static, Self> {
        if is_cone { Shape::cone(0.4, 1.5) } else { Shape::cylinder(0.3, 1.8) }
    }
}
