//! Runs Mote scenes on the desktop and on emulated cores.

mod error;
mod files;

pub use error::Error;
