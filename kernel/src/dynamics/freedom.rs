//! How free a body is to move.

use core::ops::BitOr;

use crate::math::Vector;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum BodyType {
    /// Nothing: it is part of the level.
    Static,
    /// The program, by a velocity or a target pose. It pushes dynamic bodies, and nothing stops it.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    Dynamic,
}

/// A set of the world's axes, such as `Axes::X | Axes::Z`. A 2D body turns about Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Axes(pub(crate) u8);

impl Axes {
    /// No axis.
    pub const NONE: Self = Self(0);
    /// The x axis.
    pub const X: Self = Self(1);
    /// The y axis.
    pub const Y: Self = Self(2);
    /// The z axis.
    pub const Z: Self = Self(4);
    /// Every axis.
    pub const ALL: Self = Self(7);

    /// The axes of both sets: `|` for constants.
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every axis of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The vector with zeros on these axes.
    #[inline(always)]
    pub(crate) fn free_part<V: Vector>(self, v: V) -> V {
        V::from_fn(|i| if self.0 >> i & 1 == 0 { v.get(i) } else { 0.0 })
    }
}

impl BitOr for Axes {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
