//! Collision detection.

pub(crate) mod convex;
mod level;
pub(crate) mod pair;
pub(crate) mod shape;
pub(crate) mod tree;

/// What users see of this module.
pub mod api {
    pub use super::shape::{Form, Shape, Shape2, Shape3};
}
