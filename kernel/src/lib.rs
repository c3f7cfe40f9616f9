//! 2D and 3D physics for microcontrollers.

#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(test)]
extern crate std;

mod character;
mod collide;
mod dynamics;
mod error;
pub mod grid;
pub mod math;
pub mod numeric;
pub mod scene;
pub mod shape;
mod world;

pub use character::*;
pub use collide::api::*;
pub use error::{Buffer, Error};
pub use math::{D2, D3, Pose, Quat, Rot2, Vec2, Vec3};
