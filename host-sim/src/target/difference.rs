//! Finds where a core's run parts from the desktop's.

use std::collections::BTreeMap;

use mote_physics::Dim;

use super::log::{Hashes, Session};
use crate::error::Result;
use crate::play::{Frame, Watcher};
use crate::{Outcome, Scene};

/// The first step and body in which the session's scene `number` differs from `scene` on the desktop, if any does.
///
/// Only a difference costs anything: both sides then play again, to be compared step by step and body by body.
pub(super) fn find(scene: &Scene, outcome: &Outcome, session: &Session, number: usize) -> Result<Option<String>> {
    let log = &session.logs[number];
    if log.end == (Hashes { state: outcome.hash, output: outcome.output_hash }) {
        return Ok((log.snapshot != outcome.snapshot).then(|| "only the bytes of its snapshot differ".to_owned()));
    }
    let mut search = Search {
        target: &log.steps,
        first_step: outcome.resumed_at + 1,
        bodies: scene.body_names().len(),
        first: None,
    };
    scene.watch(&mut search)?;
    let Some(Parting { step, is_state, bodies }) = search.first else {
        return Ok(Some("the queries after the last step differ".to_owned()));
    };
    if !is_state {
        return Ok(Some(format!("first at step {step}, in its events or the queries before it")));
    }
    let theirs = &session.with_details(step)?.logs[number].bodies;
    let mut names = scene.body_names().iter().enumerate();
    Ok(Some(match names.find(|(number, _)| bodies.get(number) != theirs.get(number)) {
        Some((_, name)) => format!("first at step {step}, in body `{name}`"),
        None => format!("first at step {step}, though not in any body's pose or velocity"),
    }))
}

struct Search<'l> {
    target: &'l [Hashes],
    /// The step that `target` starts with.
    first_step: u32,
    bodies: usize,
    first: Option<Parting>,
}

struct Parting {
    step: u32,
    is_state: bool,
    /// The desktop's digests after that step.
    bodies: BTreeMap<usize, u64>,
}

impl Watcher for Search<'_> {
    fn frame<D: Dim>(&mut self, frame: &Frame<'_, '_, D>) -> Result<()> {
        let ours = Hashes { state: frame.hash, output: frame.player.output_hash() };
        if self.first.is_none()
            && let Some(theirs) =
                frame.step.checked_sub(self.first_step).and_then(|index| self.target.get(index as usize))
            && *theirs != ours
        {
            let digest = |number| Some((number, frame.player.body_digest(frame.world, number)?));
            let bodies = (0..self.bodies).filter_map(digest).collect();
            self.first = Some(Parting { step: frame.step, is_state: theirs.state != ours.state, bodies });
        }
        Ok(())
    }
}
