//! Runs scenes as firmware, on Cortex-M cores that QEMU emulates.

mod build;
mod image;
mod machine;
mod qemu;

use std::path::Path;

use crate::error::{Error, Result};
use image::Image;
pub use machine::Core;

/// Runs any image that was built with `firmware/harness`, and gives the lines of its log.
#[doc(hidden)]
pub fn emulate(elf: &Path, core: Core) -> Result<Vec<String>> {
    const MOST_LINES: usize = 1_000_000;
    qemu::check()?;
    let image = Image(std::fs::read(elf).map_err(|cause| Error::in_file(elf, cause))?.into());
    let mut lines = Vec::new();
    qemu::run(&image, core.large_machine(), &mut |line| {
        lines.push(line.to_owned());
        if lines.len() > MOST_LINES { Err(Error::in_file(elf, "its log does not end")) } else { Ok(()) }
    })?;
    Ok(lines)
}

#[cfg(test)]
mod tests;
