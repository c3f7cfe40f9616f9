//! −∇² on five or seven points, with and without a matrix.

use super::layout::{Grid, Site, at};
use crate::Error;
use crate::math::{Vec3, Vector};
use crate::numeric::slices::{check_len, check_values};

/// What the Laplacian does in the outermost cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Boundary {
    /// Their values are given. Their rows are the identity's, and other rows drop their columns, which keeps the
    /// matrix symmetric and positive definite. See [`Grid::move_boundary_values`].
    Dirichlet,
    /// Nothing flows through the boundary: a missing neighbour is dropped. Constants are the null space.
    Neumann,
}

/// The one definition of the operator, from which the matrix, the product and the solvers all take their rows.
pub(super) struct Stencil<'a> {
    pub grid: &'a Grid,
    pub boundary: Boundary,
    /// One for each cell, or none. A solid cell is missing, like those beyond a Neumann boundary.
    pub solid: &'a [bool],
    /// 1/dx², 1/dy², 1/dz².
    pub weights: Vec3,
}

impl<'a> Stencil<'a> {
    pub fn new(grid: &'a Grid, boundary: Boundary, solid: &'a [bool]) -> Self {
        Self { grid, boundary, solid, weights: grid.spacing().map(|h| 1.0 / (h * h)) }
    }

    #[inline(always)]
    pub fn is_solid(&self, index: usize) -> bool {
        self.solid.get(index) == Some(&true)
    }

    #[inline(always)]
    fn is_given(&self, [i, j, k]: Site) -> bool {
        self.boundary == Boundary::Dirichlet && self.grid.is_boundary(i, j, k)
    }

    /// Calls `visit(index, weight, whether its value is given)` for each neighbour, in rising order.
    #[inline(always)]
    fn neighbours(&self, index: usize, [i, j, k]: Site, mut visit: impl FnMut(usize, f32, bool)) {
        let ([nx, ny, nz], w) = (self.grid.size(), self.weights);
        let mut link = |other, weight, site| {
            if !self.is_solid(other) {
                visit(other, weight, self.is_given(site));
            }
        };
        if k > 0 {
            link(index - nx * ny, w.z, [i, j, k - 1]);
        }
        if j > 0 {
            link(index - nx, w.y, [i, j - 1, k]);
        }
        if i > 0 {
            link(index - 1, w.x, [i - 1, j, k]);
        }
        if i + 1 < nx {
            link(index + 1, w.x, [i + 1, j, k]);
        }
        if j + 1 < ny {
            link(index + nx, w.y, [i, j + 1, k]);
        }
        if k + 1 < nz {
            link(index + nx * ny, w.z, [i, j, k + 1]);
        }
    }

    pub fn apply(&self, x: &[f32], out: &mut [f32]) {
        for (index, ((site, &here), out)) in self.grid.cells().sites().zip(x).zip(out).enumerate() {
            let mut sum = 0.0;
            if self.is_given(site) {
                sum = here;
            } else if !self.is_solid(index) {
                // Differences first: they are exact for a smooth field, where diagonal·x − Σ would cancel.
                self.neighbours(index, site, |other, weight, given| {
                    sum += weight * if given { here } else { here - at(x, other) };
                });
            }
            *out = sum;
        }
    }

    /// Calls `entry(column, value)` for each entry of a row, in rising order.
    fn row(&self, index: usize, site: Site, entry: &mut dyn FnMut(usize, f32)) {
        if self.is_given(site) {
            return entry(index, 1.0);
        }
        let mut diagonal = 0.0;
        self.neighbours(index, site, |other, weight, given| {
            diagonal += weight;
            if other < index && !given {
                entry(other, -weight);
            }
        });
        entry(index, diagonal);
        self.neighbours(index, site, |other, weight, given| {
            if other > index && !given {
                entry(other, -weight);
            }
        });
    }
}

impl Grid {
    /// Writes −∇² of a cell field to another, without a matrix.
    ///
    /// ```
    /// # use mote_physics::grid::{Boundary, Grid};
    /// let mut out = [0.0; 3];
    /// Grid::new_2d([3, 1], [1.0, 1.0])?.laplacian(Boundary::Neumann, &[0.0, 1.0, 0.0], &mut out)?;
    /// assert_eq!(out, [-1.0, 2.0, -1.0]);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a length is wrong, or a value of `cells` is not finite.
    pub fn laplacian(&self, boundary: Boundary, cells: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(cells, self.cell_count(), "cells")?;
        check_len(out, self.cell_count(), "out")?;
        Stencil::new(self, boundary, &[]).apply(cells, out);
        Ok(())
    }

    /// The number of entries that [`assemble_laplacian`](Self::assemble_laplacian) writes.
    pub const fn laplacian_entry_count(&self, boundary: Boundary) -> usize {
        let [nx, ny, nz] = self.size();
        let [x, y, z] = match boundary {
            Boundary::Neumann => [nx, ny, nz],
            Boundary::Dirichlet if self.is_2d() => [nx.saturating_sub(2), ny.saturating_sub(2), 1],
            Boundary::Dirichlet => [nx.saturating_sub(2), ny.saturating_sub(2), nz - 2],
        };
        let links = x.saturating_sub(1) * y * z + x * y.saturating_sub(1) * z + x * y * z.saturating_sub(1);
        self.cell_count() + 2 * links
    }

    /// Assembles −∇² in the caller's buffers.
    ///
    /// ```
    /// # use mote_physics::grid::{Boundary, Grid};
    /// let grid = Grid::new_2d([2, 1], [0.5, 1.0])?;
    /// let (mut row_starts, mut columns, mut values) = ([0; 3], [0; 4], [0.0; 4]);
    /// let matrix = grid.assemble_laplacian(Boundary::Neumann, &mut row_starts, &mut columns, &mut values)?;
    /// assert!(matrix.row(1)?.eq([(0, -4.0), (1, 4.0)]));
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless `row_starts` is one longer than a cell field, and `columns` and `values` each have
    /// [`laplacian_entry_count`](Self::laplacian_entry_count) places.
    pub fn assemble_laplacian<'a>(
        &self,
        boundary: Boundary,
        row_starts: &'a mut [u32],
        columns: &'a mut [u32],
        values: &'a mut [f32],
    ) -> Result<SparseMatrix<'a>, Error> {
        check_len(row_starts, self.cell_count() + 1, "row_starts")?;
        check_len(columns, self.laplacian_entry_count(boundary), "columns")?;
        check_len(values, columns.len(), "values")?;
        let stencil = Stencil::new(self, boundary, &[]);
        let (mut sites, mut entries, mut count) = (self.cells().sites(), columns.iter_mut().zip(&mut *values), 0);
        for (index, start) in row_starts.iter_mut().enumerate() {
            *start = count;
            let Some(site) = sites.next() else { break };
            stencil.row(index, site, &mut |column, value| {
                if let Some(entry) = entries.next() {
                    (*entry.0, *entry.1) = (column as u32, value);
                    count += 1;
                }
            });
        }
        Ok(SparseMatrix { row_starts, columns, values })
    }

    /// Completes the right-hand side of a [Dirichlet](Boundary::Dirichlet) problem. On entry, the outermost cells of
    /// `rhs` hold the given values and the others the source. This adds to the others what their dropped columns
    /// would have contributed, so call it once.
    ///
    /// ```
    /// # use mote_physics::grid::Grid;
    /// let mut rhs = [0.0, 1.0, 0.0, 2.0, 0.5, 3.0, 0.0, 4.0, 0.0];
    /// Grid::new_2d([3, 3], [1.0, 1.0])?.move_boundary_values(&mut rhs)?;
    /// assert_eq!(rhs[4], 10.5);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the length is wrong, or a value is not finite.
    pub fn move_boundary_values(&self, rhs: &mut [f32]) -> Result<(), Error> {
        check_values(rhs, self.cell_count(), "rhs")?;
        let stencil = Stencil::new(self, Boundary::Dirichlet, &[]);
        for (index, site) in self.cells().sites().enumerate().filter(|(_, site)| !stencil.is_given(*site)) {
            let mut sum = 0.0;
            stencil.neighbours(index, site, |other, weight, given| {
                if given {
                    sum += weight * at(rhs, other);
                }
            });
            if let Some(value) = rhs.get_mut(index) {
                *value += sum;
            }
        }
        Ok(())
    }
}

/// A square matrix in compressed sparse rows, from [`Grid::assemble_laplacian`].
///
/// Row r has the entries `row_starts[r]..row_starts[r + 1]` of `columns` and `values`, by rising column. The
/// buffers stay the caller's, so they can go to another solver.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SparseMatrix<'a> {
    row_starts: &'a [u32],
    columns: &'a [u32],
    values: &'a [f32],
}

impl SparseMatrix<'_> {
    /// The number of rows, and of columns.
    pub const fn size(&self) -> usize {
        self.row_starts.len().saturating_sub(1)
    }

    /// The `(column, value)` pairs of a row.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn row(&self, row: usize) -> Result<impl Iterator<Item = (usize, f32)>, Error> {
        let Some(&[start, end, ..]) = self.row_starts.get(row..) else { return Err(Error::OutOfRange("row")) };
        let columns = self.columns.get(start as usize..end as usize).unwrap_or_default();
        let values = self.values.get(start as usize..end as usize).unwrap_or_default();
        Ok(columns.iter().zip(values).map(|(&column, &value)| (column as usize, value)))
    }

    /// Writes this matrix times `x` to `out`.
    ///
    /// # Errors
    /// If a length is wrong, or a value of `x` is not finite.
    pub fn multiply(&self, x: &[f32], out: &mut [f32]) -> Result<(), Error> {
        check_values(x, self.size(), "x")?;
        check_len(out, self.size(), "out")?;
        for (row, out) in out.iter_mut().enumerate() {
            *out = self.row(row)?.fold(0.0, |sum, (column, value)| sum + value * at(x, column));
        }
        Ok(())
    }
}
