//! Reads what the runner logs. firmware/runner/src/lib.rs describes the lines.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::image::Image;
use super::machine::{Core, Machine};
use super::qemu;
use crate::error::{Error, Result};

/// No machine has more RAM to hold a snapshot in.
const MOST_SAVED: usize = 4 << 20;

/// The digests of a run so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Hashes {
    pub state: u64,
    /// Of events and queries.
    pub output: u64,
}

/// What the runner logged of one scene.
#[derive(Default)]
pub(super) struct Log {
    pub instructions: Vec<u32>,
    pub steps: Vec<Hashes>,
    /// A digest for each body's number, if a step's details were asked for.
    pub bodies: BTreeMap<usize, u64>,
    pub snapshot: Vec<u8>,
    pub end: Hashes,
    pub ram: u32,
    pub stack: u32,
}

/// One run of an image.
pub(super) struct Session {
    pub machine: Machine,
    /// As it was run.
    pub image: Image,
    /// One for each scene.
    pub logs: Vec<Log>,
}

impl Session {
    /// Runs the image, whose scenes have these numbers of steps, on the smallest machine that holds it.
    pub fn run(image: &Image, core: Core, steps: &[u32], steps_done: &AtomicU64) -> Result<Self> {
        // How much stack it needs is known only afterwards. This much serves a 2D scene, and makes a try worth while.
        const LEAST_STACK: u32 = 2048;
        let size = image.size()?;
        if let Some((machine, memory)) = core.small_machine()
            && size.flash <= memory.flash
            && size.ram + LEAST_STACK <= memory.ram
            // A stack that grows into the statics may fail in any way. A fault with another cause will come again.
            && let Ok(session) = Self::run_on(image.with_ram(memory.ram)?, machine, steps, steps_done)
            && session.logs.iter().all(|log| size.ram + log.stack < memory.ram)
        {
            return Ok(session);
        }
        Self::run_on(image.clone(), core.large_machine(), steps, steps_done)
    }

    /// Runs it again, and logs the bodies after `step`.
    pub fn with_details(&self, step: u32) -> Result<Self> {
        let steps: Vec<_> = self.logs.iter().map(|log| log.steps.len() as u32).collect();
        Self::run_on(self.image.with_word("DETAIL_STEP", step)?, self.machine, &steps, &AtomicU64::new(0))
    }

    fn run_on(image: Image, machine: Machine, steps: &[u32], steps_done: &AtomicU64) -> Result<Self> {
        let (mut logs, mut log) = (Vec::new(), Log::default());
        qemu::run(&image, machine, &mut |line| {
            let (word, numbers) = line.split_once(' ').unwrap_or_default();
            let numbers: Vec<u64> = numbers.split(' ').map_while(|number| number.parse().ok()).collect();
            let steps_left = steps.get(logs.len()).map(|&steps| steps as usize - log.steps.len());
            match (word, &numbers[..], steps_left) {
                ("step", &[instructions, state, output], Some(1..)) => {
                    log.instructions.push(instructions as u32);
                    log.steps.push(Hashes { state, output });
                    steps_done.fetch_add(1, Relaxed);
                }
                ("body", &[number, digest], Some(_)) if log.bodies.insert(number as usize, digest).is_none() => {}
                ("saved", &[count @ 1..=8, bytes], Some(0)) if log.snapshot.len() < MOST_SAVED => {
                    log.snapshot.extend(&bytes.to_le_bytes()[..count as usize]);
                }
                ("end", &[state, output, ram, stack], Some(0)) => {
                    let (end, log) = (Hashes { state, output }, std::mem::take(&mut log));
                    logs.push(Log { end, ram: ram as u32, stack: stack as u32, ..log });
                }
                _ => return Err(Error::plain(format!("on {}, after {} steps: {line}", machine.name, log.steps.len()))),
            }
            Ok(())
        })?;
        if logs.len() < steps.len() {
            return Err(Error::plain(format!("the firmware ended early on {}", machine.name)));
        }
        Ok(Self { machine, image, logs })
    }
}
