//! `host-sim run`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use mote_physics::Dim;
use serde::Serialize;

use super::{Output, SceneArgs, table, warn};
use crate::error::{Error, Result};
use crate::play::{Frame, Watcher};
use crate::target::{self, Core, Report};
use crate::{Outcome, files};

pub(super) const EXAMPLES: &str = "\
Examples:
  host-sim run pyramid-2d
  host-sim run level.toml --steps 60 --json
  host-sim run level.toml --on m4
  host-sim run level.toml --trace steps.jsonl
  host-sim run level.toml --steps 100 --save level.snapshot
  host-sim run level.toml --resume level.snapshot";

#[derive(Args)]
pub(super) struct Options {
    #[command(flatten)]
    scene: SceneArgs,
    /// Prints one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Lists every body, joint and query in the table
    #[arg(long, conflicts_with = "json")]
    all: bool,
    /// Writes the state after each step to FILE, as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Writes a snapshot to FILE at the end; with --on, the one that the core took
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Goes on from the snapshot in FILE, up to the scene's last step
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Also runs it as firmware on this core, under QEMU, and compares the hashes
    #[arg(long, value_name = "CORE", ignore_case = true)]
    on: Option<Core>,
    /// Writes that firmware to FILE, for a profiler
    #[arg(long, value_name = "FILE", requires = "on")]
    elf: Option<PathBuf>,
}

#[derive(Serialize)]
struct Json<'r> {
    #[serde(flatten)]
    outcome: &'r Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'r Report>,
}

pub(super) fn command(options: &Options, out: &mut Output) -> Result<bool> {
    let mut scene = options.scene.load()?;
    // Checked before the snapshot counts as an input: a run may save over the one that it resumed.
    let save = options.save.as_deref().map(|path| scene.check_output(path)).transpose()?;
    scene.saves = save.is_some();
    if let Some(path) = &options.resume {
        scene.resume_from(path)?;
    }
    let trace = options.trace.as_deref().map(|path| Trace::create(scene.check_output(path)?)).transpose()?;
    let elf = options.elf.as_deref().map(|path| scene.check_output(path)).transpose()?;
    let mut watcher = RunWatcher { trace, json: options.json };
    let outcome = scene.watch(&mut watcher)?;
    if let Some(trace) = &mut watcher.trace {
        trace.write(Write::flush)?;
    }
    let reports = target::run_together(&[(&scene, &outcome)], options.on.as_slice())?.concat();
    let report = reports.first();
    if let Some((path, report)) = elf.zip(report) {
        files::write_whole(path, report.elf())?;
    }
    if let Some(path) = save {
        files::write_whole(path, report.map_or(&outcome.snapshot, |report| &report.snapshot))?;
    }
    if options.json {
        serde_json::to_writer(&mut *out, &Json { outcome: &outcome, target: report }).map_err(Error::plain)?;
        out.line("");
    } else {
        out.text(table::outcome(&scene, &outcome, options.all));
        reports.iter().for_each(|report| out.text(format_args!("\n{report}")));
    }
    let mut failures = outcome.failures();
    failures.extend(report.and_then(Report::failure));
    Ok(report_failures(&failures))
}

/// Prints them, and says whether there are none.
pub(super) fn report_failures(failures: &[String]) -> bool {
    failures.iter().for_each(|failure| warn(format_args!("failed: {failure}")));
    failures.is_empty()
}

struct RunWatcher<'p> {
    trace: Option<Trace<'p>>,
    json: bool,
}

impl Watcher for RunWatcher<'_> {
    fn frame<D: Dim>(&mut self, frame: &Frame<'_, '_, D>) -> Result<()> {
        let Some(trace) = self.trace.as_mut().filter(|_| frame.step > 0) else { return Ok(()) };
        trace.write(|file| {
            serde_json::to_writer(&mut *file, &frame.trace_line())?;
            file.write_all(b"\n")
        })
    }

    fn keeps_events(&self) -> bool {
        self.json
    }
}

struct Trace<'p> {
    path: &'p Path,
    /// `None` once the reader of a pipe has gone.
    file: Option<BufWriter<File>>,
}

impl<'p> Trace<'p> {
    fn create(path: &'p Path) -> Result<Self> {
        let file = File::create(path).map_err(|error| Error::cannot_write(path, &error))?;
        Ok(Self { path, file: Some(BufWriter::new(file)) })
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        match self.file.as_mut().map(write) {
            Some(Err(error)) if error.kind() == io::ErrorKind::BrokenPipe => self.file = None,
            Some(Err(error)) => return Err(Error::cannot_write(self.path, &error)),
            _ => {}
        }
        Ok(())
    }
}
