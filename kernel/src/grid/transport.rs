//! Interpolation and semi-Lagrangian advection.

use super::layout::{Grid, Lattice, along, at};
use crate::error::{Error, check};
use crate::math::{Vec3, Vector, clamp};
use crate::numeric::slices::{check_len, check_values};

const CENTRE: Vec3 = Vec3::new(0.5, 0.5, 0.5);

impl Grid {
    /// A cell field's value at a point, a [`Vec2`](crate::Vec2) or a [`Vec3`], by linear interpolation. Beyond the
    /// outermost centres the field is constant.
    ///
    /// ```
    /// # use mote_physics::{Vec2, grid::Grid};
    /// let pair = Grid::new_2d([2, 1], [1.0, 1.0])?;
    /// assert_eq!(pair.sample_cells(&[10.0, 20.0], Vec2::new(0.75, 0.5))?, 12.5);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the length is wrong, or the point or the result is not finite.
    pub fn sample_cells(&self, cells: &[f32], point: impl Vector) -> Result<f32, Error> {
        check_len(cells, self.cell_count(), "cells")?;
        check::finite(interpolate(cells, self.cells(), self.in_cells(point)? - CENTRE), "cells")
    }

    /// A face field's vector at a point, a [`Vec2`](crate::Vec2) or a [`Vec3`]. Each component is interpolated
    /// between its own faces, and is constant beyond the outermost.
    ///
    /// ```
    /// # use mote_physics::{Vec2, grid::Grid};
    /// let cell = Grid::new_2d([1, 1], [1.0, 1.0])?;
    /// assert_eq!(cell.sample_faces(&[0.0, 4.0, 1.0, 3.0], Vec2::new(0.25, 0.5))?, Vec2::new(1.0, 2.0));
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the length is wrong, or the point or the result is not finite.
    pub fn sample_faces<V: Vector>(&self, faces: &[f32], point: V) -> Result<V, Error> {
        let vector = self.vector_at(self.components(faces)?, self.in_cells(point)?);
        check::finite(V::from_fn(|axis| vector.get(axis)), "faces")
    }

    /// Carries a cell field along the face field `velocity` for `dt`, into `out`.
    ///
    /// Each value is sampled where a midpoint step back in time says that it came from. That is stable for any
    /// `dt` and makes no new extreme, but it blurs.
    ///
    /// ```
    /// # use mote_physics::grid::Grid;
    /// let row = Grid::new_2d([3, 1], [1.0, 1.0])?;
    /// let (mut wind, mut dye) = ([0.0; 10], [0.0; 3]);
    /// row.components_mut(&mut wind)?[0].fill(2.0);
    /// row.advect_cells(&wind, 0.5, &[0.0, 1.0, 0.0], &mut dye)?;
    /// assert_eq!(dye, [0.0, 0.0, 1.0]);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is wrong, or an argument is not finite.
    pub fn advect_cells(&self, velocity: &[f32], dt: f32, cells: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(cells, self.cell_count(), "cells")?;
        check_len(out, self.cell_count(), "out")?;
        Flow::new(self, velocity, dt)?.carry(cells, self.cells(), CENTRE, out);
        Ok(())
    }

    /// Carries a face field, which may be `velocity` itself, as [`advect_cells`](Self::advect_cells) does a cell field.
    ///
    /// # Errors
    /// If a length is wrong, or an argument is not finite.
    pub fn advect_faces(&self, velocity: &[f32], dt: f32, faces: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(faces, self.face_count(), "faces")?;
        check_len(out, self.face_count(), "out")?;
        let flow = Flow::new(self, velocity, dt)?;
        for (axis, (from, to)) in self.components(faces)?.into_iter().zip(self.components_mut(out)?).enumerate() {
            flow.carry(from, self.faces(axis), first_face(axis), to);
        }
        Ok(())
    }

    fn in_cells(&self, point: impl Vector) -> Result<Vec3, Error> {
        check::finite(point, "point")?;
        Ok(Vec3::from_fn(|axis| point.get(axis) / self.spacing().get(axis)))
    }

    /// `point` is in cells.
    fn vector_at(&self, [u, v, w]: [&[f32]; 3], point: Vec3) -> Vec3 {
        let component = |values, axis| interpolate(values, self.faces(axis), point - first_face(axis));
        Vec3::new(component(u, 0), component(v, 1), if self.is_2d() { 0.0 } else { component(w, 2) })
    }
}

/// The middle of the first face across an axis, in cells.
fn first_face(axis: usize) -> Vec3 {
    CENTRE - Vec3::axis(axis) * 0.5
}

struct Flow<'a> {
    grid: &'a Grid,
    velocity: [&'a [f32]; 3],
    /// The cells that unit speed crosses in the step.
    reach: Vec3,
}

impl<'a> Flow<'a> {
    fn new(grid: &'a Grid, velocity: &'a [f32], dt: f32) -> Result<Self, Error> {
        check_values(velocity, grid.face_count(), "velocity")?;
        let reach = check::finite(grid.spacing().map(|h| dt / h), "dt")?;
        Ok(Self { grid, velocity: grid.components(velocity)?, reach })
    }

    /// `first` is where the lattice's first site lies, in cells.
    fn carry(&self, from: &[f32], lattice: Lattice, first: Vec3, to: &mut [f32]) {
        let travel = |point| self.grid.vector_at(self.velocity, point).mul_each(self.reach);
        for (site, to) in lattice.sites().zip(to) {
            let site = Vec3::from_fn(|axis| along(site, axis) as f32);
            let middle = site + first - travel(site + first) * 0.5;
            *to = interpolate(from, lattice, site - travel(middle));
        }
    }
}

/// The value at a fractional site, which is first brought into the lattice.
fn interpolate(values: &[f32], lattice: Lattice, site: Vec3) -> f32 {
    // The lower site, the index step to the upper one (0 at the end), and the upper one's share.
    let locate = |axis| {
        let last = along(lattice.0, axis).saturating_sub(1);
        let x = clamp(site.get(axis), 0.0, last as f32);
        let low = (x as u32 as usize).min(last);
        (low, if low < last { lattice.stride(axis) } else { 0 }, x - low as f32)
    };
    let ((i, right, x), (j, up, y), (k, deeper, z)) = (locate(0), locate(1), locate(2));
    let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
    let line = |index| mix(at(values, index), at(values, index + right), x);
    let plane = |index| mix(line(index), line(index + up), y);
    let index = lattice.index([i, j, k]);
    if deeper == 0 { plane(index) } else { mix(plane(index), plane(index + deeper), z) }
}
