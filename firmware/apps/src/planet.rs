//! Walk around a small planet, among tumbling bodies. Left and right turn, up walks, down jumps.

use core::f32::consts::{PI, TAU};

use embedded_graphics::pixelcolor::BinaryColor::On;
use micromath::F32;
use mote_physics::draw::{Camera, Drawing};
use mote_physics::math::Rotation;
use mote_physics::shape::SphericalHeightfield;
use mote_physics::{
    Body, BodyId, BodyType, Character3, D3, Error, Gravity, Quat, Settings, Shape, Storage3, Vec3, World3,
};

use super::{App, DT, Frame, Input, Mark, world_marks};

/// The memory of a [`Planet`].
pub type Store = Storage3<'static, 5, 12, 5, 0, 16>;

const RADIUS: f32 = 4.0;
const GRAVITY: f32 = 6.0;
const CONTROLLER: Character3 = Character3::DEFAULT.push_mass(3.0);
const WALK_SPEED: f32 = 2.5;
const TURN_SPEED: f32 = 2.0;
const JUMP_SPEED: f32 = 4.5;
/// One body is tossed every so many steps.
const TOSS_PERIOD: u32 = 100;

/// Four hills and four hollows, of a quarter unit. A polynomial is cheap without an FPU.
fn hills(up: Vec3) -> f32 {
    1.3 * up.x * up.y * up.z
}

static GROUND: SphericalHeightfield<D3, fn(Vec3) -> f32> =
    SphericalHeightfield::<D3, fn(Vec3) -> f32>::new(RADIUS, hills).max_slope(0.2);

const MERIDIANS: usize = 12;
const PARALLELS: usize = 7;

/// The game.
pub struct Planet {
    world: World3<'static>,
    walker: Option<BodyId>,
    controller: Character3,
    /// The walker's frame: Y is up, and it looks along −Z.
    facing: Quat,
    rise: f32,
    steps: u32,
    /// The knots of the wire frame, from pole to pole.
    knots: [[Vec3; MERIDIANS]; PARALLELS],
}

impl Planet {
    /// A game that has not started.
    pub fn new(store: &'static mut Store) -> Result<Self, Error> {
        let knot = |parallel: usize, meridian: usize| {
            let (ring, z) = F32(PI * parallel as f32 / (PARALLELS - 1) as f32).sin_cos();
            let (x, y) = F32(TAU * meridian as f32 / MERIDIANS as f32).sin_cos();
            let up = Vec3::new(ring.0 * x.0, ring.0 * y.0, z.0);
            up * GROUND.surface_radius(up)
        };
        let gravity = Gravity::Central { center: Vec3::ZERO, strength: GRAVITY };
        Ok(Self {
            world: World3::new(store, Settings::DEFAULT.dt(DT).gravity(gravity))?,
            walker: None,
            controller: CONTROLLER,
            facing: Quat::IDENTITY,
            rise: 0.0,
            steps: 0,
            knots: core::array::from_fn(|parallel| core::array::from_fn(|meridian| knot(parallel, meridian))),
        })
    }

    fn walk(&mut self, walker: BodyId, input: &Input) -> Result<(), Error> {
        let up = self.world.body(walker)?.position().normalized().unwrap_or(Vec3::Y);
        let turn = Quat::from_axis_angle(Vec3::Y, -TURN_SPEED * DT * input.sideways());
        self.world.body_mut(walker)?.set_rotation(Quat::between(self.facing * Vec3::Y, up) * self.facing * turn)?;
        // The world has made it a unit quaternion again.
        self.facing = self.world.body(walker)?.rotation();

        self.rise = if input.down && self.controller.is_grounded() { JUMP_SPEED } else { self.rise - GRAVITY * DT };
        let ahead = self.facing * Vec3::Z * if input.up { -WALK_SPEED } else { 0.0 };
        self.controller.set_up(up)?;
        if self.controller.move_by(&mut self.world, walker, (ahead + up * self.rise) * DT)?.grounded()
            && self.rise < 0.0
        {
            self.rise = 0.0;
        }
        Ok(())
    }

    fn toss(&mut self, number: u32) -> Result<(), Error> {
        let mut loose = self.world.bodies().filter(|body| body.body_type() == BodyType::Dynamic);
        let Some(body) = loose.nth(number as usize % 3) else { return Ok(()) };
        let (id, up) = (body.id(), body.position().normalized().unwrap_or(Vec3::Y));
        drop(loose);
        let axis = up.cross(self.facing * Vec3::Y).normalized().unwrap_or(Vec3::X);
        // Toward the walker, so that it stays in sight.
        let mut body = self.world.body_mut(id)?;
        body.set_velocity(up * 3.5 + axis.cross(up))?;
        body.set_angular_velocity(axis * 4.0 + up)
    }
}

impl App for Planet {
    fn name(&self) -> &'static str {
        "planet"
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.world.clear();
        self.controller = CONTROLLER;
        (self.facing, self.rise, self.steps) = (Quat::IDENTITY, 0.0, 0);
        self.world.add_body(Body::fixed(Shape::field(&GROUND)))?;
        self.walker =
            Some(self.world.add_body(Body::kinematic(Shape::capsule(0.3, 0.8)).at([0.0, RADIUS + 0.8, 0.0]))?);
        for (shape, at) in [
            (Shape::cube(1.1, 1.1, 1.1), [-3.5, 4.5, -0.5]),
            (Shape::cube(1.5, 0.7, 0.9), [4.0, 4.0, -0.5]),
            (Shape::sphere(0.55), [-5.5, 1.0, 1.0]),
        ] {
            self.world.add_body(Body::dynamic(shape).at(at).angular_velocity([1.0, 2.0, 0.5]).angular_damping(0.4))?;
        }
        Ok(())
    }

    fn step(&mut self, input: &Input) -> Result<(), Error> {
        let Some(walker) = self.walker else { return Ok(()) };
        self.walk(walker, input)?;
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(TOSS_PERIOD) {
            self.toss(self.steps / TOSS_PERIOD)?;
        }
        self.world.step();
        while self.world.next_event().is_some() {}
        Ok(())
    }

    fn draw(&self, frame: &mut Frame) {
        let view = self.facing * Quat::from_axis_angle(Vec3::X, -0.35);
        let camera = Camera::<D3>::new(self.facing * Vec3::Y * (0.75 * RADIUS), 9.0).rotation(view);
        let toward_eye = view * Vec3::Z;
        let mut line = |from: Vec3, to: Vec3, hidden_within: f32| {
            let middle = (from + to) * 0.5;
            let depth = middle.dot(toward_eye);
            if depth > -0.3 || middle.dot(middle) - depth * depth > hidden_within * hidden_within {
                let Ok(()) = camera.draw_line(frame, from, to, On);
            }
        };
        for (number, (ring, next)) in self.knots.iter().zip(&self.knots[1..]).enumerate() {
            for meridian in 0..MERIDIANS {
                line(ring[meridian], next[meridian], 0.93 * RADIUS);
                if number > 0 {
                    line(ring[meridian], ring[(meridian + 1) % MERIDIANS], 0.93 * RADIUS);
                }
            }
        }
        let drawing = Drawing::DEFAULT.segments(8);
        for body in self.world.bodies().filter(|body| body.body_type() != BodyType::Static) {
            for part in body.parts() {
                part.shape().outline(&part.world_pose(), &drawing, |from, to| line(from, to, RADIUS));
            }
        }
    }

    fn marks(&self, visit: &mut dyn FnMut(Mark)) {
        world_marks(&self.world, visit);
    }
}
