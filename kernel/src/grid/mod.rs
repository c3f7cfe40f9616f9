//! Staggered grids in 2D and 3D, and a 2D liquid. They need no world, and work in the caller's buffers.
//!
//! A [`Grid`] is only a size and a spacing. Its methods are the operators, and the fields are plain slices. This is
//! one step of a smoke simulation:
//!
//! ```
//! use mote_physics::grid::{Grid, SolveLimits};
//!
//! let grid = Grid::new_2d([16, 16], [0.1, 0.1])?;
//! let (mut velocity, mut next) = ([0.0; 544], [0.0; 544]);
//! let (mut potential, mut scratch) = ([0.0; 256], [0.0; 1024]);
//!
//! let [_, v, _] = grid.components_mut(&mut velocity)?;
//! v[grid.v_index(8, 2, 0)?] += 1.0;
//! grid.advect_faces(&velocity, 0.02, &velocity, &mut next)?;
//! let report = grid.project(&mut next, None, &mut potential, &mut scratch, SolveLimits::DEFAULT)?;
//! assert!(report.residual < 1e-4);
//! # Ok::<(), mote_physics::Error>(())
//! ```
//!
//! For water with a free surface, see [`Liquid`].

mod laplacian;
mod layout;
mod liquid;
mod operators;
mod poisson;
mod transport;

pub use laplacian::{Boundary, SparseMatrix};
pub use layout::Grid;
pub use liquid::{CellSlot, Liquid, LiquidSettings, LiquidStorage, Particle, ParticleSlot, cell_slots};
pub use poisson::{SolveLimits, SolveReport};
