//! Small measures of vectors that geometry keeps needing.

use super::{Vector, sqrt};

/// A vector's direction and length. One that is too short to have a direction gets `otherwise`.
#[inline(always)]
pub(crate) fn split<V: Vector>(v: V, otherwise: V) -> (V, f32) {
    let squared = v.length_squared();
    if squared < 1e-30 {
        return (otherwise, 0.0);
    }
    let length = sqrt(squared);
    (v * (1.0 / length), length)
}

/// The sum of the components' sizes: a cheap bound on the length.
#[inline(always)]
pub(crate) fn norm1<V: Vector>(v: V) -> f32 {
    v.abs_each().reduce(|a, b| a + b)
}

/// The fraction of `edge` at which it is nearest to `offset`, both taken from its start.
#[inline(always)]
pub(crate) fn fraction_along<V: Vector>(edge: V, offset: V) -> f32 {
    let (along, squared) = (edge.dot(offset), edge.length_squared());
    if along <= 0.0 {
        0.0
    } else if along >= squared {
        1.0
    } else {
        along / squared
    }
}
