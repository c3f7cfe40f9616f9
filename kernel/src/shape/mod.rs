//! Shapes and their mass properties.

pub(crate) mod level;
pub use level::*;
