//! Characters.

use crate::Dim;
use crate::math::Vector;

/// A character between two steps.
#[derive(Clone, Copy)]
pub struct Walker<D: Dim> {
    pub walk: D::Vector,
}

impl<D: Dim> Walker<D> {
    pub const EMPTY: Self = Self { walk: D::Vector::ZERO };
}
