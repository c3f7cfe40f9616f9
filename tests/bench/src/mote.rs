//! Runs scenes on Mote, through `host-sim`'s library.

use host_sim::TraceLine;
use host_sim::outcome::BodyState;
use host_sim::target::{self, Core};
use mote_bench_wire::Pose;

use crate::Result;
use crate::figures::Figures;
use crate::quality::Frame;
use crate::scene::{Scene, vector};

/// A run on an emulated core.
pub struct Run {
    pub figures: Figures,
    pub image: Vec<u8>,
}

fn parse(scene: &Scene) -> Result<host_sim::Scene> {
    Ok(host_sim::Scene::parse(&scene.text).map_err(|error| format!("{}: {error}", scene.name))?)
}

/// Runs a scene on the desktop, and takes something from each step.
fn trace<T>(scene: &Scene, take: impl Fn(&TraceLine) -> T) -> Result<Vec<T>> {
    let mut taken = Vec::new();
    let outcome = parse(scene)?.trace(|line| taken.push(take(line)))?;
    match outcome.failures().first() {
        Some(failure) => Err(format!("{}: {failure}", scene.name).into()),
        None => Ok(taken),
    }
}

fn state(body: &BodyState) -> (Pose, f32) {
    let rotation = match *body.rotation {
        [x, y, z, w] => [x, y, z, w],
        ref angle => [0.0, 0.0, (0.5 * angle[0]).sin(), (0.5 * angle[0]).cos()],
    };
    (Pose { position: vector(&body.position), rotation }, body.velocity.length())
}

pub fn frames(scene: &Scene) -> Result<Vec<Frame>> {
    trace(scene, |line| line.bodies.iter().map(state).collect())
}

/// The nanoseconds of each step on the desktop.
pub fn times(scene: &Scene) -> Result<Vec<u32>> {
    trace(scene, |line| line.duration.as_nanos() as u32)
}

/// One image for each scene. A run that differs from the desktop's is an error.
pub fn emulate(scenes: &[Scene], core: Core) -> Result<Vec<Run>> {
    let parsed = scenes.iter().map(parse).collect::<Result<Vec<_>>>()?;
    let reports = target::run_each(&Vec::from_iter(&parsed), &[core])?;
    scenes.iter().zip(reports.iter().flatten()).map(|(scene, report)| run(&scene.name, report)).collect()
}

/// The bundled liquid, which has no peer.
pub fn emulate_liquid(core: Core) -> Result<Run> {
    run("liquid", &target::run(&host_sim::Scene::load("liquid")?, core)?)
}

fn run(name: &str, report: &target::Report) -> Result<Run> {
    if let Some(difference) = &report.difference {
        return Err(format!("{name} on {}: {difference}", report.core).into());
    }
    let target::Report { instructions_mean: mean, instructions_max: worst, ram, stack, flash, .. } = *report;
    let last = *report.instructions.last().ok_or("a scene without steps")?;
    Ok(Run { figures: Figures { mean, worst, last, ram, stack, flash }, image: report.elf().into() })
}
