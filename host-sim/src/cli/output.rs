//! Standard output and error, where a reader that has gone is no fault.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use crate::error::{Error, Result};

/// Standard output. Writing never fails: the command goes on to its true status, and `finish` tells the rest.
pub(crate) struct Output {
    stdout: BufWriter<Stdout>,
    fault: Option<io::Error>,
}

impl Output {
    pub fn new() -> Self {
        Self { stdout: BufWriter::new(io::stdout()), fault: None }
    }

    /// Writes, and flushes so that the text keeps its place among that on standard error.
    pub fn text(&mut self, text: impl Display) {
        let _ = write!(self, "{text}").and_then(|()| self.flush());
    }

    pub fn line(&mut self, text: impl Display) {
        self.text(format_args!("{text}\n"));
    }

    pub fn finish(&mut self) -> Result<()> {
        self.attempt(Write::flush);
        match self.fault.take().filter(|fault| fault.kind() != io::ErrorKind::BrokenPipe) {
            Some(fault) => Err(Error::plain(format!("cannot write the output: {fault}"))),
            None => Ok(()),
        }
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.fault.is_none() {
            self.fault = write(&mut self.stdout).err();
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|stdout| stdout.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush);
        Ok(())
    }
}

/// A line on standard error. `eprintln!` would panic on a closed pipe.
pub(crate) fn warn(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Spells out control characters, which a name from a file could otherwise send to the terminal.
pub(super) fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() && c != '\n' { c.escape_debug().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}
