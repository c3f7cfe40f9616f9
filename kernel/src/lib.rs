//! 2D and 3D physics for microcontrollers.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(test)]
extern crate std;

mod character;
mod collide;
pub mod draw;
mod dynamics;
mod error;
pub mod grid;
pub mod math;
pub mod numeric;
pub mod scene;
pub mod shape;
mod wire;
mod world;

pub use character::*;
pub use collide::api::*;
pub use dynamics::{Axes, BodySlot, BodyType, Dim};
pub use error::{Buffer, Error};
pub use math::{D2, D3, Pose, Quat, Rot2, Vec2, Vec3};
pub use world::*;

/// Changes whenever a release gives other bits for the same calls. Peers that compare hashes must have the same one.
pub const SIMULATION_VERSION: u32 = 1;
