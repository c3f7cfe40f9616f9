//! What is fixed when a liquid is made.

use crate::error::{Error, check};
use crate::grid::Grid;

/// Positions are `f32` in cells, and links have 23 bits.
const LONGEST_SIDE: usize = 2048;

/// The tank of a [`Liquid`](super::Liquid), and how it is solved.
///
/// ```
/// # use mote_physics::grid::LiquidSettings;
/// const SYRUP: LiquidSettings = LiquidSettings::new([16, 16], 0.1).flip_ratio(0.0).damping(4.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LiquidSettings {
    pub(super) cells: [usize; 2],
    pub(super) cell_size: f32,
    pub(super) flip_ratio: f32,
    pub(super) damping: f32,
    pub(super) iterations: u32,
    pub(super) max_substeps: u32,
}

impl LiquidSettings {
    /// A closed tank of `[nx, ny]` square cells, at most 2,048 a side, whose least corner is the origin.
    pub const fn new(cells: [usize; 2], cell_size: f32) -> Self {
        let longest = if cells[0] > cells[1] { cells[0] } else { cells[1] };
        Self { cells, cell_size, flip_ratio: 0.9, damping: 0.4, iterations: longest as u32, max_substeps: 8 }
    }

    /// The share of its own velocity that a particle keeps in each step, the rest being the grid's. From 0 (PIC:
    /// smooth and thick) to 1 (FLIP: lively and noisy). Default 0.9.
    #[must_use]
    pub const fn flip_ratio(self, flip_ratio: f32) -> Self {
        Self { flip_ratio, ..self }
    }

    /// Drag in 1/s, as from the front and back of a thin tank. It ends the sloshing. Default 0.4.
    #[must_use]
    pub const fn damping(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// The sweeps of the pressure solve, at least 1. With fewer, deep liquid is springy. Default: the number of cells
    /// along the longer side.
    #[must_use]
    pub const fn iterations(self, iterations: u32) -> Self {
        Self { iterations, ..self }
    }

    /// The most parts that a step is divided into when the liquid is fast, at least 1. If it needs more, it runs in
    /// slow motion instead. 1 gives every step about the same cost. Default 8.
    #[must_use]
    pub const fn max_substeps(self, max_substeps: u32) -> Self {
        Self { max_substeps, ..self }
    }

    /// Checks every setting, and returns the tank's grid.
    pub(super) fn validate(&self) -> Result<Grid, Error> {
        let grid = Grid::new_2d(self.cells, [self.cell_size; 2])?;
        check::not_negative(self.damping, "damping")?;
        if self.cells.iter().any(|&side| side > LONGEST_SIDE) {
            Err(Error::OutOfRange("cells"))
        } else if check::not_negative(self.flip_ratio, "flip_ratio")? > 1.0 {
            Err(Error::OutOfRange("flip_ratio"))
        } else if self.iterations == 0 {
            Err(Error::NotPositive("iterations"))
        } else if self.max_substeps == 0 {
            Err(Error::NotPositive("max_substeps"))
        } else {
            Ok(grid)
        }
    }
}
