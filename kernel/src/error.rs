//! What a call can refuse.

use core::fmt;

/// Why a call was refused. A refused call changes nothing.
///
/// The text in a variant names the argument at fault, as scene files spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
// A whole word for the tag lets an error be copied by words, without a call.
#[repr(u32)]
pub enum Error {
    /// NaN or infinity.
    NotFinite(&'static str),
    /// Zero or less, where more is needed.
    NotPositive(&'static str),
    /// Less than zero.
    Negative(&'static str),
    /// An axis, direction or quaternion of length zero.
    ZeroLength(&'static str),
    /// A range whose minimum exceeds its maximum.
    MinAboveMax(&'static str),
    /// A number or an index outside its range.
    OutOfRange(&'static str),
    /// A slice whose length disagrees with the others, or is too short.
    LengthMismatch(&'static str),
    /// A matrix that is not symmetric and positive definite.
    NotPositiveDefinite(&'static str),
    /// Arguments that do not go together. The text is the whole cause.
    Invalid(&'static str),
    /// Bytes that cannot be restored. The text is the whole cause.
    BadSnapshot(&'static str),
    /// The handle's body or joint has been removed.
    StaleHandle,
    /// The handle belongs to a world with another `id`.
    ForeignHandle,
    /// The store has no room left in this buffer.
    Full(Buffer),
}

/// One of the buffers of a world's store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u32)]
#[non_exhaustive]
pub enum Buffer {
    /// One slot for each body.
    Bodies,
    /// One slot for each shape of each body.
    Shapes,
    /// One slot for each pair of shapes that touch or are about to. A pair with a mesh may take several.
    Contacts,
    /// One slot for each joint.
    Joints,
    /// One slot for each event of a step.
    Events,
}

impl Buffer {
    /// Every buffer.
    pub const ALL: &'static [Self] = &[Self::Bodies, Self::Shapes, Self::Contacts, Self::Joints, Self::Events];

    /// The buffer's name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bodies => "bodies",
            Self::Shapes => "shapes",
            Self::Contacts => "contacts",
            Self::Joints => "joints",
            Self::Events => "events",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, cause) = match *self {
            Self::NotFinite(name) => (name, " must be finite"),
            Self::NotPositive(name) => (name, " must be greater than 0"),
            Self::Negative(name) => (name, " must not be negative"),
            Self::ZeroLength(name) => (name, " must not have length 0"),
            Self::MinAboveMax(name) => (name, " has its minimum above its maximum"),
            Self::OutOfRange(name) => (name, " is out of range"),
            Self::LengthMismatch(name) => (name, " has the wrong length"),
            Self::NotPositiveDefinite(name) => (name, " must be symmetric and positive definite"),
            Self::Invalid(cause) => ("", cause),
            Self::BadSnapshot(cause) => ("cannot restore the snapshot: ", cause),
            Self::StaleHandle => ("", "the handle's body or joint has been removed"),
            Self::ForeignHandle => ("", "the handle belongs to another world"),
            Self::Full(buffer) => ("no room for more ", buffer.name()),
        };
        f.write_str(subject)?;
        f.write_str(cause)
    }
}

impl core::error::Error for Error {}

/// Checks of arguments. Each returns the value that it was given, or made unit.
pub(crate) mod check {
    use super::Error;
    use crate::math::{Rotation, Vector};

    // The tests stand apart from the values, so that a call site holds one call and one branch.
    #[inline(always)]
    pub fn finite<V: Vector>(value: V, name: &'static str) -> Result<V, Error> {
        #[inline(never)]
        fn test<V: Vector>(value: V, name: &'static str) -> Result<(), Error> {
            if value.is_finite() { Ok(()) } else { Err(Error::NotFinite(name)) }
        }
        test(value, name).map(|()| value)
    }

    #[inline(always)]
    pub fn positive(value: f32, name: &'static str) -> Result<f32, Error> {
        #[inline(never)]
        fn test(value: f32, name: &'static str) -> Result<(), Error> {
            if finite(value, name)? > 0.0 { Ok(()) } else { Err(Error::NotPositive(name)) }
        }
        test(value, name).map(|()| value)
    }

    #[inline(always)]
    pub fn not_negative(value: f32, name: &'static str) -> Result<f32, Error> {
        #[inline(never)]
        fn test(value: f32, name: &'static str) -> Result<(), Error> {
            if finite(value, name)? >= 0.0 { Ok(()) } else { Err(Error::Negative(name)) }
        }
        test(value, name).map(|()| value)
    }

    pub fn direction<V: Vector>(value: V, name: &'static str) -> Result<V, Error> {
        finite(value, name)?.normalized().ok_or(Error::ZeroLength(name))
    }

    pub fn rotation<R: Rotation>(value: R, name: &'static str) -> Result<R, Error> {
        if !value.is_finite() {
            return Err(Error::NotFinite(name));
        }
        value.normalized().ok_or(Error::ZeroLength(name))
    }
}
