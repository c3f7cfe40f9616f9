//! Yes-or-no states, packed into one integer.

use core::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags<T>(pub T);

impl<T: Copy + Default + PartialEq + BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>> Flags<T> {
    /// Whether any flag of `mask` is set.
    #[inline(always)]
    pub fn has(self, mask: T) -> bool {
        self.0 & mask != T::default()
    }

    #[inline(always)]
    pub fn set(&mut self, mask: T) {
        self.0 = self.0 | mask;
    }

    #[inline(always)]
    pub fn clear(&mut self, mask: T) {
        self.0 = self.0 & !mask;
    }

    #[inline(always)]
    pub fn put(&mut self, mask: T, on: bool) {
        if on { self.set(mask) } else { self.clear(mask) }
    }
}
