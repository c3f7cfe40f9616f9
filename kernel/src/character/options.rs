//! The options that are more than a number.

use crate::error::{Error, check};

/// A length in world units, or as a share of the character's size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Length {
    /// In world units. A plain number converts to this.
    Absolute(f32),
    /// A share of the character's height along `up`; for [`Autostep::min_width`], of its width.
    Relative(f32),
}

impl From<f32> for Length {
    fn from(length: f32) -> Self {
        Self::Absolute(length)
    }
}

impl Length {
    pub(super) fn number(self) -> f32 {
        let (Self::Absolute(number) | Self::Relative(number)) = self;
        number
    }

    /// In world units, and no more than is safe to square.
    pub(super) fn of(self, size: f32) -> f32 {
        let length = match self {
            Self::Absolute(length) => length,
            Self::Relative(share) => share * size,
        };
        crate::math::min(length, 1e15)
    }
}

/// Which steps a [`Character`](super::Character) climbs without a jump.
///
/// ```
/// use mote_physics::{Autostep, Character3, Length};
///
/// const STAIRS: Autostep = Autostep::DEFAULT.max_height(Length::Absolute(0.3));
/// const HERO: Character3 = Character3::DEFAULT.autostep(Some(STAIRS));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Autostep {
    pub(super) max_height: Length,
    pub(super) min_width: Length,
    pub(super) include_dynamic_bodies: bool,
}

impl Default for Autostep {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Autostep {
    /// Every option at its default.
    pub const DEFAULT: Self =
        Self { max_height: Length::Relative(0.25), min_width: Length::Relative(0.5), include_dynamic_bodies: true };

    /// The highest step. By default 0.25 of the character's height.
    #[must_use]
    pub const fn max_height(self, max_height: Length) -> Self {
        Self { max_height, ..self }
    }

    /// The room that there must be behind the step's edge. By default 0.5 of the character's width.
    #[must_use]
    pub const fn min_width(self, min_width: Length) -> Self {
        Self { min_width, ..self }
    }

    /// Whether it steps onto dynamic bodies. By default it does.
    #[must_use]
    pub const fn include_dynamic_bodies(self, include_dynamic_bodies: bool) -> Self {
        Self { include_dynamic_bodies, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        check::not_negative(self.max_height.number(), "max_height")?;
        check::not_negative(self.min_width.number(), "min_width").map(drop)
    }
}
