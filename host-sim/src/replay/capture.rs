//! Reads a world into a replay, step by step.

use std::collections::HashMap;

use mote_physics::grid::Liquid;
use mote_physics::math::Vector;
use mote_physics::{BodyId, Dim, World};

use super::looks::Looks;
use super::{BodyMoment, ContactMoment, JointMoment, Moment, Replay, Tank, is_3d, lift, lift_pose, lift_spin};
use crate::Scene;
use crate::error::Result;
use crate::play::{Frame, Watcher};

#[derive(Default)]
pub(crate) struct Capture {
    pub replay: Replay,
    looks: Looks,
    /// By the bits of a body's handle.
    numbers: HashMap<u64, u32>,
}

impl Capture {
    pub fn new(title: &str) -> Self {
        Self { replay: Replay { title: title.to_owned(), ..Replay::default() }, ..Self::default() }
    }

    /// Runs a scene.
    pub fn scene(scene: &Scene) -> Result<Replay> {
        let mut watcher = SceneWatcher { scene, capture: Self::new(scene.name()) };
        let outcome = scene.watch(&mut watcher)?;
        Ok(Replay { failures: outcome.failures(), ..watcher.capture.replay })
    }

    pub fn name(&mut self, body: BodyId, name: &str) {
        let number = self.number(body);
        name.clone_into(&mut self.replay.names[number as usize]);
    }

    fn number(&mut self, body: BodyId) -> u32 {
        *self.numbers.entry(body.to_bits()).or_insert_with(|| {
            let number = self.replay.names.len();
            self.replay.names.push(format!("#{number}"));
            number as u32
        })
    }

    pub fn record<D: Dim>(&mut self, world: &World<'_, D>, liquid: Option<&Liquid<'_>>) {
        (self.replay.is_3d, self.replay.dt) = (is_3d::<D>(), world.dt());
        if self.replay.tank.is_none() {
            self.replay.tank = liquid.map(tank);
        }
        let bodies = world.bodies().map(|body| BodyMoment {
            number: self.number(body.id()),
            look: self.looks.of(body, world, &mut self.replay),
            is_asleep: body.is_asleep(),
            pose: lift_pose(body.pose()),
            velocity: lift(body.velocity()),
            spin: lift_spin(body.angular_velocity()),
            mass: body.mass(),
        });
        let bodies = bodies.collect();
        let contacts = world.touches().map(|(bodies, touch)| ContactMoment {
            bodies: bodies.map(|body| self.number(body)),
            point: lift(touch.point),
            normal: lift(touch.normal),
        });
        let contacts = contacts.collect();
        let joints = world.joints().map(|joint| JointMoment {
            bodies: joint.bodies().map(|body| self.number(body)),
            joint_type: joint.joint_type(),
            anchors: joint.anchors().map(lift),
            position: joint.position(),
            force: joint.reaction_force().length(),
        });
        let joints = joints.collect();
        let particles = liquid.into_iter().flat_map(Liquid::particles);
        let particles = particles.map(|it| [it.position.x, it.position.y, it.velocity.length()]).collect();
        let step = self.replay.timeline.next_step();
        self.replay.timeline.push(Moment { step, bodies, contacts, joints, particles });
    }
}

fn tank(liquid: &Liquid<'_>) -> Tank {
    let ([nx, ny, _], cell) = (liquid.grid().size(), liquid.grid().spacing().x);
    let cells = || (0..ny).flat_map(|j| (0..nx).map(move |i| (i, j)));
    let solid = cells().filter(|&(i, j)| liquid.is_solid(i, j) == Ok(true));
    let filled: f32 = cells().filter_map(|(i, j)| liquid.fill_fraction(i, j).ok()).sum();
    // Discs of 0.75 times the particles' spacing just close the gaps between them.
    let spacing = (filled / liquid.particles().len().max(1) as f32).sqrt();
    Tank {
        size: [nx as f32 * cell, ny as f32 * cell],
        cell,
        solid: solid.map(|(i, j)| [i as f32 * cell, j as f32 * cell]).collect(),
        radius: cell * (0.75 * spacing).clamp(0.15, 0.75),
    }
}

struct SceneWatcher<'s> {
    scene: &'s Scene,
    capture: Capture,
}

impl Watcher for SceneWatcher<'_> {
    fn frame<D: Dim>(&mut self, frame: &Frame<'_, '_, D>) -> Result<()> {
        for (number, name) in self.scene.body_names().iter().enumerate() {
            if let Some(body) = frame.player.body(number) {
                self.capture.name(body, name);
            }
        }
        self.capture.record(frame.world, frame.player.liquid());
        Ok(())
    }
}
