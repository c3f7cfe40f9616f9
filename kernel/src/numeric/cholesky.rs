//! Symmetric positive definite 3×3 systems.

use crate::error::{Error, check};
use crate::math::{Sym3, Vec3, sqrt};

/// The rows of the lower triangular L with L·Lᵀ = `matrix`. The upper part is zero.
///
/// ```
/// # use mote_physics::{Vec3, math::Sym3, numeric::{cholesky, cholesky_solve}};
/// let matrix = Sym3 { diagonal: Vec3::new(4.0, 10.0, 1.0), off_diagonal: Vec3::new(0.0, 0.0, 2.0) };
/// let factor = cholesky(&matrix)?;
/// assert_eq!(factor, [[2.0, 0.0, 0.0], [1.0, 3.0, 0.0], [0.0, 0.0, 1.0]]);
/// assert_eq!(cholesky_solve(&factor, Vec3::new(6.0, 12.0, 5.0))?, Vec3::new(1.0, 1.0, 5.0));
/// # Ok::<(), mote_physics::Error>(())
/// ```
///
/// # Errors
/// If the matrix is not finite, or not positive definite by more than rounding.
pub fn cholesky(matrix: &Sym3) -> Result<[[f32; 3]; 3], Error> {
    factor(matrix, "matrix")
}

/// [`cholesky`], with the matrix's name for the error.
pub(super) fn factor(matrix: &Sym3, name: &'static str) -> Result<[[f32; 3]; 3], Error> {
    let (d, o) = (check::finite(matrix.diagonal, name)?, check::finite(matrix.off_diagonal, name)?);
    // Rounding leaves a singular matrix with a tiny pivot of either sign.
    let pivot = |entry: f32, taken: f32| {
        let rest = entry - taken;
        if rest > 4.0 * f32::EPSILON * entry.abs() { Ok(sqrt(rest)) } else { Err(Error::NotPositiveDefinite(name)) }
    };
    let xx = pivot(d.x, 0.0)?;
    let (yx, zx) = (o.z / xx, o.y / xx);
    let yy = pivot(d.y, yx * yx)?;
    let zy = (o.x - zx * yx) / yy;
    let zz = pivot(d.z, zx * zx + zy * zy)?;
    Ok([[xx, 0.0, 0.0], [yx, yy, 0.0], [zx, zy, zz]])
}

/// Solves L·Lᵀ·x = b, given the factor from [`cholesky`]. Its upper part is not read.
///
/// # Errors
/// If the factor's diagonal is not positive, or an argument or the result is not finite.
pub fn cholesky_solve(factor: &[[f32; 3]; 3], b: Vec3) -> Result<Vec3, Error> {
    let [[xx, _, _], [yx, yy, _], [zx, zy, zz]] = *factor;
    for pivot in [xx, yy, zz] {
        check::positive(pivot, "the factor's diagonal")?;
    }
    check::finite(b, "b")?;
    let p = b.x / xx;
    let q = (b.y - yx * p) / yy;
    let r = (b.z - zx * p - zy * q) / zz;
    let z = r / zz;
    let y = (q - zy * z) / yy;
    let x = (p - yx * y - zx * z) / xx;
    check::finite(Vec3::new(x, y, z), "the result")
}

/// Solves `matrix`·x = b.
///
/// ```
/// # use mote_physics::{Vec3, numeric::solve_spd};
/// assert_eq!(solve_spd(&[1.0, 4.0, 16.0].into(), Vec3::new(1.0, 1.0, 1.0)), Ok(Vec3::new(1.0, 0.25, 0.0625)));
/// assert!(solve_spd(&[1.0, -4.0, 16.0].into(), Vec3::X).is_err());
/// ```
///
/// # Errors
/// Those of [`cholesky`] and [`cholesky_solve`].
pub fn solve_spd(matrix: &Sym3, b: Vec3) -> Result<Vec3, Error> {
    cholesky_solve(&cholesky(matrix)?, b)
}
