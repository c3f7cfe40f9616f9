//! Runs Mote scenes on the desktop and on emulated cores.

mod error;
mod files;
pub mod target;

pub use error::Error;
