//! Bodies, constraints, and the solver's passes over them.

pub(crate) mod body;
pub(crate) mod contact;
mod dim;
mod flags;
mod friction;
pub(crate) mod joint;
mod pair;
mod snapshot;
mod tuning;

pub use body::{Axes, BodySlot, BodyType};
pub(crate) use body::{NONE, Twist};
pub use dim::Dim;
pub(crate) use flags::Flags;
pub(crate) use pair::{BodyPair, Mobility, two_mut};
pub(crate) use tuning::{PUSH_SHARE, Tuning};
