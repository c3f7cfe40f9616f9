//! Divergence, gradient and curl.

use super::layout::{Grid, Site, along, at};
use crate::Error;
use crate::math::Vector;
use crate::numeric::slices::{check_len, check_values};

impl Grid {
    /// Writes the divergence of a face field to a cell field.
    ///
    /// ```
    /// # use mote_physics::grid::Grid;
    /// let cell = Grid::new_2d([1, 1], [0.5, 1.0])?;
    /// let mut outflow = [0.0];
    /// cell.divergence(&[1.0, 2.0, 0.0, 3.0], &mut outflow)?;
    /// assert_eq!(outflow, [(2.0 - 1.0) / 0.5 + 3.0]);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is wrong, or a value of `faces` is not finite.
    pub fn divergence(&self, faces: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(faces, self.face_count(), "faces")?;
        check_len(out, self.cell_count(), "out")?;
        out.fill(0.0);
        for (axis, component) in self.components(faces)?.into_iter().enumerate().take(self.axes()) {
            let (lattice, scale) = (self.faces(axis), 1.0 / self.spacing().get(axis));
            for (site, out) in self.cells().sites().zip(&mut *out) {
                let low = lattice.index(site);
                *out += (at(component, low + lattice.stride(axis)) - at(component, low)) * scale;
            }
        }
        Ok(())
    }

    /// Writes the gradient of a cell field to a face field. Faces on the boundary get 0.
    ///
    /// ```
    /// # use mote_physics::grid::Grid;
    /// let pair = Grid::new_2d([2, 1], [0.5, 1.0])?;
    /// let mut slope = [0.0; 7];
    /// pair.gradient(&[1.0, 4.0], &mut slope)?;
    /// assert_eq!(pair.components(&slope)?[0], [0.0, 6.0, 0.0]);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is wrong, or a value of `cells` is not finite.
    pub fn gradient(&self, cells: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(cells, self.cell_count(), "cells")?;
        check_len(out, self.face_count(), "out")?;
        self.for_each_face(out, |face, between, scale| {
            *face = between.map_or(0.0, |[low, high]| (at(cells, high) - at(cells, low)) * scale);
        })
    }

    /// Writes ∂v/∂x − ∂u/∂y at each cell's centre to a cell field. The differences are central, and one-sided in
    /// the outermost cells.
    ///
    /// ```
    /// # use mote_physics::grid::Grid;
    /// let pair = Grid::new_2d([2, 1], [1.0, 1.0])?;
    /// let (shear, mut curl) = ([0.0, 0.0, 0.0, -1.0, 1.0, -1.0, 1.0], [0.0; 2]); // down on the left, up on the right
    /// pair.curl_z(&shear, &mut curl)?;
    /// assert_eq!(curl, [2.0, 2.0]);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is wrong, or a value of `faces` is not finite.
    pub fn curl_z(&self, faces: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(faces, self.face_count(), "faces")?;
        check_len(out, self.cell_count(), "out")?;
        let [u, v, _] = self.components(faces)?;
        for (site, out) in self.cells().sites().zip(out) {
            *out = self.cross_derivative(v, 1, 0, site) - self.cross_derivative(u, 0, 1, site);
        }
        Ok(())
    }

    /// The derivative along `by`, at a cell's centre, of the component that lies on the faces across `axis`.
    fn cross_derivative(&self, component: &[f32], axis: usize, by: usize, site: Site) -> f32 {
        let lattice = self.faces(axis);
        let back = usize::from(along(site, by) > 0);
        let ahead = usize::from(along(site, by) + 1 < along(self.size(), by));
        let (here, stride) = (lattice.index(site), lattice.stride(by));
        let both_faces = |low| at(component, low) + at(component, low + lattice.stride(axis));
        let span = (back + ahead).max(1) as f32 * self.spacing().get(by);
        0.5 * (both_faces(here + ahead * stride) - both_faces(here - back * stride)) / span
    }

    /// Calls `visit(value, the cells on either side unless it is on the boundary, 1 / their distance)`.
    pub(super) fn for_each_face(
        &self,
        faces: &mut [f32],
        mut visit: impl FnMut(&mut f32, Option<[usize; 2]>, f32),
    ) -> Result<(), Error> {
        for (axis, component) in self.components_mut(faces)?.into_iter().enumerate() {
            let (stride, scale) = (self.cells().stride(axis), 1.0 / self.spacing().get(axis));
            for (site, face) in self.faces(axis).sites().zip(component) {
                let inside = (1..along(self.size(), axis)).contains(&along(site, axis));
                let high = self.cells().index(site);
                visit(face, inside.then(|| [high - stride, high]), scale);
            }
        }
        Ok(())
    }
}
