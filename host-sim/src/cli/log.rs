//! `host-sim log`.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use defmt_decoder::{DecodeError, Table};

use super::output::{Output, printable, warn};
use crate::error::{Error, Result};

pub(super) const EXAMPLES: &str = "\
Example:
  qemu-system-arm -M lm3s6965evb -semihosting -kernel mote.elf | host-sim log mote.elf";

pub(super) fn command(elf: &Path, out: &mut Output) -> Result<bool> {
    let image = fs::read(elf).map_err(|cause| Error::in_file(elf, format!("cannot read: {}", cause.kind())))?;
    let table = Table::parse(&image).map_err(|cause| Error::in_file(elf, cause))?;
    let table = table.ok_or_else(|| Error::in_file(elf, "it has no defmt table"))?;
    let (mut decoder, mut bytes) = (table.new_stream_decoder(), [0; 4096]);
    while let length @ 1.. = io::stdin().read(&mut bytes).map_err(|cause| Error::new("standard input", None, cause))? {
        decoder.received(&bytes[..length]);
        loop {
            match decoder.decode() {
                Ok(frame) => out.line(printable(&frame.display(false).to_string())),
                Err(DecodeError::UnexpectedEof) => break,
                Err(DecodeError::Malformed) if table.encoding().can_recover() => warn("a damaged line was skipped"),
                Err(DecodeError::Malformed) => return Err(Error::plain("the log is damaged, or of another image")),
            }
        }
    }
    Ok(true)
}
