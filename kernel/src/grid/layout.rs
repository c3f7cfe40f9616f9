//! A grid's size, and where its cells and faces lie in a slice.

use crate::Error;
use crate::math::Vec3;
use crate::numeric::slices::check_len;

/// Every length derived from a grid, up to seven matrix entries a cell, must fit 32 bits on every target.
const MOST_CORNERS: usize = 1 << 28;

/// The size and spacing of a staggered (MAC) grid, whose least corner is the origin. It holds no values.
///
/// A *cell field* is a slice with one value for each cell. A *face field* is one slice that holds the u values,
/// then the v values, then in 3D the w values.
///
/// ```
/// use mote_physics::grid::Grid;
///
/// const GRID: Grid = match Grid::new_2d([4, 3], [0.5, 0.25]) {
///     Ok(grid) => grid,
///     Err(_) => panic!(),
/// };
/// let mut velocity = [0.0; GRID.face_count()];
/// let [u, v, w] = GRID.components_mut(&mut velocity)?;
/// assert_eq!((u.len(), v.len(), w.len()), (5 * 3, 4 * 4, 0));
/// u[GRID.u_index(4, 2, 0)?] = 1.0;
/// # Ok::<(), mote_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Grid {
    size: [usize; 3],
    spacing: Vec3,
}

impl Grid {
    /// A grid of `[nx, ny, nz]` cells of size `[dx, dy, dz]`. An `nz` of 0 counts as 1, which is 2D.
    ///
    /// # Errors
    /// If `nx` or `ny` is 0, (nx + 1)·(ny + 1)·(nz + 1) exceeds 2²⁸, or a spacing is not within 10⁻¹⁵ to 10¹⁵.
    pub const fn new([nx, ny, nz]: [usize; 3], [dx, dy, dz]: [f32; 3]) -> Result<Self, Error> {
        let nz = if nz == 0 { 1 } else { nz };
        let corners = nx.saturating_add(1).saturating_mul(ny.saturating_add(1)).saturating_mul(nz.saturating_add(1));
        if nx == 0 || ny == 0 {
            Err(Error::NotPositive("cells"))
        } else if corners > MOST_CORNERS {
            Err(Error::OutOfRange("cells"))
        } else if !(dx.is_finite() && dy.is_finite() && dz.is_finite()) {
            Err(Error::NotFinite("cell_size"))
        } else if dx <= 0.0 || dy <= 0.0 || dz <= 0.0 {
            Err(Error::NotPositive("cell_size"))
        } else if !(can_square(dx) && can_square(dy) && can_square(dz)) {
            Err(Error::OutOfRange("cell_size"))
        } else {
            Ok(Self { size: [nx, ny, nz], spacing: Vec3::new(dx, dy, dz) })
        }
    }

    /// A grid one cell deep, with no z faces and no z boundary.
    ///
    /// # Errors
    /// Those of [`new`](Self::new).
    pub const fn new_2d([nx, ny]: [usize; 2], [dx, dy]: [f32; 2]) -> Result<Self, Error> {
        Self::new([nx, ny, 1], [dx, dy, 1.0])
    }

    /// `[nx, ny, nz]`.
    pub const fn size(&self) -> [usize; 3] {
        self.size
    }

    /// The size of a cell.
    pub const fn spacing(&self) -> Vec3 {
        self.spacing
    }

    /// Whether `nz` is 1.
    pub const fn is_2d(&self) -> bool {
        self.size[2] == 1
    }

    /// The length of a cell field: nx·ny·nz.
    pub const fn cell_count(&self) -> usize {
        self.cells().count()
    }

    /// The number of faces across x: (nx + 1)·ny·nz.
    pub const fn u_count(&self) -> usize {
        self.faces(0).count()
    }

    /// The number of faces across y: nx·(ny + 1)·nz.
    pub const fn v_count(&self) -> usize {
        self.faces(1).count()
    }

    /// The number of faces across z: nx·ny·(nz + 1), or 0 in 2D.
    pub const fn w_count(&self) -> usize {
        self.faces(2).count()
    }

    /// The length of a face field: all u, v and w faces.
    pub const fn face_count(&self) -> usize {
        self.u_count() + self.v_count() + self.w_count()
    }

    /// The place of a cell in a cell field: (k·ny + j)·nx + i.
    ///
    /// # Errors
    /// If there is no such cell.
    pub const fn cell_index(&self, i: usize, j: usize, k: usize) -> Result<usize, Error> {
        self.cells().checked_index([i, j, k])
    }

    /// The place among the u values of the face on the −x side of cell (i, j, k). `i` may be `nx`.
    ///
    /// # Errors
    /// If there is no such face.
    pub const fn u_index(&self, i: usize, j: usize, k: usize) -> Result<usize, Error> {
        self.faces(0).checked_index([i, j, k])
    }

    /// The place among the v values of the face on the −y side of cell (i, j, k). `j` may be `ny`.
    ///
    /// # Errors
    /// If there is no such face.
    pub const fn v_index(&self, i: usize, j: usize, k: usize) -> Result<usize, Error> {
        self.faces(1).checked_index([i, j, k])
    }

    /// The place among the w values of the face on the −z side of cell (i, j, k). `k` may be `nz`.
    ///
    /// # Errors
    /// If there is no such face, as in 2D.
    pub const fn w_index(&self, i: usize, j: usize, k: usize) -> Result<usize, Error> {
        self.faces(2).checked_index([i, j, k])
    }

    /// Whether (i, j, k) is a cell of the outermost layer.
    pub const fn is_boundary(&self, i: usize, j: usize, k: usize) -> bool {
        let [nx, ny, nz] = self.size;
        let exists = i < nx && j < ny && k < nz;
        exists && (i == 0 || i == nx - 1 || j == 0 || j == ny - 1 || (nz > 1 && (k == 0 || k == nz - 1)))
    }

    /// The u, v and w values of a face field.
    ///
    /// # Errors
    /// If its length is not [`face_count`](Self::face_count).
    pub fn components<'a>(&self, faces: &'a [f32]) -> Result<[&'a [f32]; 3], Error> {
        check_len(faces, self.face_count(), "faces")?;
        let (u, rest) = faces.split_at_checked(self.u_count()).unwrap_or_default();
        let (v, w) = rest.split_at_checked(self.v_count()).unwrap_or_default();
        Ok([u, v, w])
    }

    /// The u, v and w values of a face field, to change.
    ///
    /// # Errors
    /// If its length is not [`face_count`](Self::face_count).
    pub fn components_mut<'a>(&self, faces: &'a mut [f32]) -> Result<[&'a mut [f32]; 3], Error> {
        check_len(faces, self.face_count(), "faces")?;
        let (u, rest) = faces.split_at_mut_checked(self.u_count()).unwrap_or_default();
        let (v, w) = rest.split_at_mut_checked(self.v_count()).unwrap_or_default();
        Ok([u, v, w])
    }

    /// 2 or 3.
    pub(super) const fn axes(&self) -> usize {
        if self.is_2d() { 2 } else { 3 }
    }

    pub(super) const fn cells(&self) -> Lattice {
        Lattice(self.size)
    }

    pub(super) const fn faces(&self, axis: usize) -> Lattice {
        let [nx, ny, nz] = self.size;
        Lattice(match axis {
            0 => [nx + 1, ny, nz],
            1 => [nx, ny + 1, nz],
            _ => [nx, ny, if self.is_2d() { 0 } else { nz + 1 }],
        })
    }
}

const fn can_square(spacing: f32) -> bool {
    spacing >= 1e-15 && spacing <= 1e15
}

/// (i, j, k).
pub(super) type Site = [usize; 3];

/// The cells of a grid, or its faces across one axis: how many there are along each axis.
#[derive(Clone, Copy)]
pub(super) struct Lattice(pub [usize; 3]);

impl Lattice {
    pub const fn count(self) -> usize {
        self.0[0] * self.0[1] * self.0[2]
    }

    pub const fn index(self, [i, j, k]: Site) -> usize {
        (k * self.0[1] + j) * self.0[0] + i
    }

    const fn checked_index(self, site: Site) -> Result<usize, Error> {
        if site[0] < self.0[0] && site[1] < self.0[1] && site[2] < self.0[2] {
            Ok(self.index(site))
        } else {
            Err(Error::OutOfRange("index"))
        }
    }

    /// The difference of index between neighbours along an axis.
    pub const fn stride(self, axis: usize) -> usize {
        along([1, self.0[0], self.0[0] * self.0[1]], axis)
    }

    /// Every site, in the order of its index.
    pub fn sites(self) -> impl Iterator<Item = Site> {
        let ([nx, ny, _], [mut i, mut j, mut k]) = (self.0, [0; 3]);
        (0..self.count()).map(move |_| {
            let site = [i, j, k];
            i += 1;
            if i == nx {
                (i, j) = (0, j + 1);
                if j == ny {
                    (j, k) = (0, k + 1);
                }
            }
            site
        })
    }
}

/// `values[axis]`, with no way to panic.
#[inline(always)]
pub(super) const fn along([x, y, z]: [usize; 3], axis: usize) -> usize {
    match axis {
        0 => x,
        1 => y,
        _ => z,
    }
}

/// `field[index]`, with no way to panic. Lengths are checked on entry, so the default is never used.
#[inline(always)]
pub(super) fn at(field: &[f32], index: usize) -> f32 {
    field.get(index).copied().unwrap_or(0.0)
}
