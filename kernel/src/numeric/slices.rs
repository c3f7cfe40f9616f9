//! Checking and dividing the caller's slices.

use crate::Error;
use crate::math::Vector;

pub fn check_len<T>(values: &[T], len: usize, name: &'static str) -> Result<(), Error> {
    if values.len() == len { Ok(()) } else { Err(Error::LengthMismatch(name)) }
}

/// Checks that there are `len` values, all finite.
pub fn check_values<V: Vector>(values: &[V], len: usize, name: &'static str) -> Result<(), Error> {
    check_len(values, len, name)?;
    if values.iter().all(|v| v.is_finite()) { Ok(()) } else { Err(Error::NotFinite(name)) }
}

/// Cuts `len` values off the front of `scratch`.
pub fn take<'a, T>(scratch: &mut &'a mut [T], len: usize) -> Result<&'a mut [T], Error> {
    scratch.split_off_mut(..len).ok_or(Error::LengthMismatch("scratch"))
}

/// Copies as many values as both slices have.
pub fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
}

/// y += k·x
pub fn add_scaled<V: Vector>(y: &mut [V], x: &[V], k: f32) {
    y.iter_mut().zip(x).for_each(|(y, x)| *y += *x * k);
}
