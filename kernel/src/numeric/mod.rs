//! Integrators and small solvers. They need no world, and work in the caller's slices, scratch included.
//!
//! The integrators take slices of `f32`, [`Vec2`](crate::Vec2) or [`Vec3`](crate::Vec3).
//!
//! ```
//! use mote_physics::numeric::rk4;
//!
//! // A spring: y = [position, velocity].
//! let mut y = [1.0, 0.0];
//! let mut scratch = [0.0; 6];
//! for _ in 0..100 {
//!     rk4(&mut y, 0.01, &mut scratch, |y, slope| {
//!         slope[0] = y[1];
//!         slope[1] = -y[0];
//!     })?;
//! }
//! assert!((y[0] - 1.0_f32.cos()).abs() < 1e-5);
//! # Ok::<(), mote_physics::Error>(())
//! ```

mod cholesky;
mod gyroscopic;
mod integrate;
mod rigid;
pub(crate) mod slices;

pub use cholesky::{cholesky, cholesky_solve, solve_spd};
pub(crate) use gyroscopic::free_spin;
pub use integrate::{baumgarte, cfl_step, rk2, rk4, semi_implicit_euler, velocity_verlet};
pub use rigid::{
    RigidState, angular_velocity_from_momentum, kinetic_energy, quaternion_step, rigid_step, world_inertia,
};
