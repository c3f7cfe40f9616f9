//! Bodies, constraints, and the solver's passes over them.

pub(crate) mod body;
pub(crate) mod contact;
mod dim;
mod flags;
mod freedom;
mod friction;
pub(crate) mod joint;
mod pair;
mod snapshot;
mod tuning;
mod twist;

pub use body::BodySlot;
pub(crate) use body::NONE;
pub use dim::Dim;
pub(crate) use flags::Flags;
pub use freedom::{Axes, BodyType};
pub(crate) use pair::{BodyPair, Mobility, two_mut};
pub(crate) use tuning::{PUSH_SHARE, Tuning};
pub(crate) use twist::Twist;
