//! Collision detection.

pub(crate) mod convex;
pub(crate) mod tree;

/// What users see of this module.
pub mod api {}
