//! A run between two steps.

use std::time::Duration;

use mote_physics::scene::Player;
use mote_physics::{Dim, World};

use crate::outcome::{BodyState, FluidState, JointState, Numbers, TraceLine};
use crate::script::About;

/// The state of a run, by the names and numbers of its file.
pub(crate) struct Frame<'f, 'a, D: Dim> {
    /// How many steps are done.
    pub step: u32,
    /// Of those steps.
    pub hash: u64,
    pub world: &'f World<'a, D>,
    pub player: &'f Player<'f, 'f, D>,
    /// Of the simulation of the last step.
    pub duration: Duration,
    about: &'f About,
}

impl<'f, 'a, D: Dim> Frame<'f, 'a, D> {
    pub(super) fn new(about: &'f About, player: &'f Player<'f, 'f, D>, world: &'f World<'a, D>) -> Self {
        Self { step: player.steps_done(), hash: player.hash(), world, player, duration: Duration::ZERO, about }
    }

    /// The body with this number in the file, if it exists now.
    pub fn body(&self, number: usize) -> Option<BodyState> {
        let body = self.world.body(self.player.body(number)?).ok()?;
        Some(BodyState {
            name: self.about.bodies[number].clone(),
            position: Numbers::vector(body.position()),
            rotation: Numbers::rotation(body.rotation()),
            velocity: Numbers::vector(body.velocity()),
            angular_velocity: Numbers::vector(body.angular_velocity()),
            mass: body.mass(),
            asleep: body.is_asleep(),
            grounded: self.player.is_grounded(body.id()),
        })
    }

    pub fn bodies(&self) -> Vec<BodyState> {
        (0..self.about.bodies.len()).filter_map(|number| self.body(number)).collect()
    }

    /// The joint with this number in the file, if it exists now.
    pub fn joint(&self, number: usize) -> Option<JointState> {
        let joint = self.world.joint(self.player.joint(number)?).ok()?;
        let (name, force) = (self.about.joints[number].clone(), Numbers::vector(joint.reaction_force()).length());
        Some(JointState { name, position: joint.position(), gap: joint.gap(), force })
    }

    pub fn joints(&self) -> Vec<JointState> {
        (0..self.about.joints.len()).filter_map(|number| self.joint(number)).collect()
    }

    pub fn trace_line(&self) -> TraceLine {
        let (step, hash, duration) = (self.step, self.hash, self.duration);
        TraceLine { step, hash, bodies: self.bodies(), joints: self.joints(), duration }
    }

    pub fn fluid(&self) -> Option<FluidState> {
        let particles = self.player.liquid()?.particles().map(|particle| [particle.position.x, particle.position.y]);
        Some(FluidState { particles: particles.collect() })
    }
}
