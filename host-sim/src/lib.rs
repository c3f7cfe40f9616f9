//! Runs [Mote](mote_physics) on the desktop: the library behind the `host-sim` program.
//!
//! - [`Scene`] reads a scene file, runs it to an [`Outcome`], and exports it as const data; [`build_scene`] does that
//!   from a `build.rs`.
//! - [`Storage`] is a world's store sized at run time, for testing game code with `cargo test`.
//! - [`Recorder`] records any world, and writes a page that replays it when such a test fails.

#![warn(missing_docs)]

mod bundled;
mod capacity;
#[doc(hidden)]
pub mod cli;
mod dim;
mod error;
mod expect;
mod export;
mod files;
mod limits;
pub mod outcome;
mod play;
mod progress;
mod read;
mod render;
mod replay;
mod scene;
mod script;
mod storage;
pub mod target;

pub use bundled::{Bundled, bundled};
pub use capacity::Capacity;
pub use error::Error;
pub use outcome::{Outcome, TraceLine};
pub use replay::Recorder;
pub use scene::{Scene, build_scene};
pub use storage::Storage;
