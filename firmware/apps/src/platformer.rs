//! Collect the coins, among crates, a see-saw and a rope. Left and right walk, up jumps, down drops through the ledge.

use embedded_graphics::pixelcolor::BinaryColor::{Off, On};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Ellipse, PrimitiveStyle, Rectangle, StyledDrawable};
use micromath::F32;
use mote_physics::draw::{Camera, Drawing};
use mote_physics::math::Aabb;
use mote_physics::shape::Voxels2;
use mote_physics::{
    Autostep, Body, BodyId, Character2, D2, Error, EventKind, Joint, Settings, Shape, Storage2, Vec2, World2,
};

use super::{App, DT, Frame, Input, Mark, world_marks};

/// The memory of a [`Platformer`].
pub type Store = Storage2<'static, 20, 32, 20, 6, 16>;

const WIDTH: usize = 44;
const HEIGHT: usize = 9;

/// A tile is one unit. `#` is rock, `H` the hero, `o` a coin, `x` a crate, `^` the see-saw, `|` the rope's hook and
/// `=` a ledge that can be jumped through.
const LEVEL: [&[u8; WIDTH]; HEIGHT] = [
    b"#.......................####...............#",
    b"#........................|.............o...#",
    b"#..........................................#",
    b"#................o...............o....###..#",
    b"#..........................................#",
    b"#...........o....................=.........#",
    b"#........x.....x...........................#",
    b"#.H..o...x..#....^....o.......##.........o.#",
    b"############################################",
];

static TILES: [u32; (WIDTH * HEIGHT).div_ceil(32)] = {
    let (mut bits, mut cell) = ([0; _], 0);
    while cell < WIDTH * HEIGHT {
        bits[cell / 32] |= ((LEVEL[HEIGHT - 1 - cell / WIDTH][cell % WIDTH] == b'#') as u32) << (cell % 32);
        cell += 1;
    }
    bits
};
static MAP: Voxels2 = Voxels2::new([WIDTH as u16, HEIGHT as u16], 1.0, &TILES);

const GRAVITY: f32 = 22.0;
const CONTROLLER: Character2 = Character2::DEFAULT.autostep(Some(Autostep::DEFAULT)).push_mass(3.0);
const WALK_SPEED: f32 = 5.0;
/// Clears two tiles and a half.
const JUMP_SPEED: f32 = 11.0;
const ROPE_LINKS: u8 = 4;
const PIXELS_PER_TILE: f32 = 7.0;
const HALF_VIEW: f32 = 0.5 * Frame::WIDTH as f32 / PIXELS_PER_TILE;

/// The user data of the bodies that are not drawn as outlines.
const HERO: u32 = 1;
const COIN: u32 = 2;

/// The game.
pub struct Platformer {
    world: World2<'static>,
    hero: Option<BodyId>,
    controller: Character2,
    velocity: Vec2,
    faces_left: bool,
    coins: u8,
    coins_left: u8,
    steps: u32,
}

impl Platformer {
    /// A game that has not started.
    pub fn new(store: &'static mut Store) -> Result<Self, Error> {
        Ok(Self {
            world: World2::new(store, Settings::DEFAULT.dt(DT).gravity([0.0, -GRAVITY]))?,
            hero: None,
            controller: CONTROLLER,
            velocity: Vec2::ZERO,
            faces_left: false,
            coins: 0,
            coins_left: 0,
            steps: 0,
        })
    }

    fn place(&mut self, letter: u8, at: Vec2, level: BodyId) -> Result<(), Error> {
        let world = &mut self.world;
        match letter {
            b'H' => {
                let hero = Body::kinematic(Shape::capsule(0.35, 0.6)).user_data(HERO);
                self.hero = Some(world.add_body(hero.at(at + Vec2::Y * 0.17))?);
            }
            b'o' => {
                world.add_body(Body::fixed(Shape::circle(0.35)).at(at).sensor(true).user_data(COIN))?;
                self.coins += 1;
            }
            b'x' => drop(world.add_body(Body::dynamic(Shape::rect(0.95, 0.95)).at(at))?),
            b'=' => drop(world.add_body(Body::fixed(Shape::rect(3.0, 0.3)).at(at + Vec2::Y * 0.35).one_way(Vec2::Y))?),
            b'^' => {
                let pivot = at + Vec2::Y * 0.2;
                let plank = world.add_body(Body::dynamic(Shape::rect(5.6, 0.3)).at(pivot).angular_damping(0.5))?;
                // Joined bodies do not collide, so the limits stand in for the floor.
                world.add_joint(Joint::revolute(level, plank).anchor(pivot).angle_limits(-0.19, 0.19))?;
            }
            b'|' => {
                let (mut above, mut knot) = (level, at + Vec2::Y * 0.5);
                for number in 1..=ROPE_LINKS {
                    let shape = if number == ROPE_LINKS { Shape::circle(0.5) } else { Shape::rect(0.15, 1.7) };
                    let half = Vec2::Y * if number == ROPE_LINKS { 0.5 } else { 0.85 };
                    let swing = Vec2::X * f32::from(number);
                    let link = world.add_body(Body::dynamic(shape).at(knot - half).mass(0.5).velocity(swing))?;
                    world.add_joint(Joint::revolute(above, link).anchor(knot))?;
                    (above, knot) = (link, knot - half * 2.0);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn walk(&mut self, hero: BodyId, input: &Input) -> Result<(), Error> {
        self.velocity.x += 0.25 * (WALK_SPEED * input.sideways() - self.velocity.x);
        if self.velocity.x.abs() < 0.01 {
            self.velocity.x = 0.0;
        }
        if input.left != input.right {
            self.faces_left = input.left;
        }
        self.velocity.y -= GRAVITY * DT;
        if input.up && self.controller.is_grounded() {
            self.velocity.y = JUMP_SPEED;
        } else if input.down {
            self.controller.drop_through();
        }
        let moved = self.controller.move_by(&mut self.world, hero, self.velocity * DT)?;
        let bumped = moved.hits().iter().any(|hit| hit.normal.y < -0.7);
        if if self.velocity.y > 0.0 { bumped } else { moved.grounded() } {
            self.velocity.y = 0.0;
        }
        // A kinematic body has no weight, and the see-saw should feel one.
        if let Some(ground) = moved.ground()
            && self.world.body(ground.body)?.mass() > 0.0
        {
            self.world.body_mut(ground.body)?.apply_force_at([0.0, -1.5 * GRAVITY], ground.point)?;
        }
        Ok(())
    }
}

impl App for Platformer {
    fn name(&self) -> &'static str {
        "platformer"
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.world.clear();
        self.controller = CONTROLLER;
        (self.velocity, self.faces_left, self.coins, self.steps) = (Vec2::ZERO, false, 0, 0);
        let level = self.world.add_body(Body::fixed(Shape::voxels(&MAP)))?;
        for (y, row) in LEVEL.iter().rev().enumerate() {
            for (x, &letter) in row.iter().enumerate() {
                self.place(letter, Vec2::new(x as f32 + 0.5, y as f32 + 0.5), level)?;
            }
        }
        self.coins_left = self.coins;
        Ok(())
    }

    fn step(&mut self, input: &Input) -> Result<(), Error> {
        let Some(hero) = self.hero else { return Ok(()) };
        self.walk(hero, input)?;
        self.world.step();
        self.steps = self.steps.wrapping_add(1);
        while let Some(event) = self.world.next_event() {
            if let Some(coin) = event.other(hero)
                && event.kind() == EventKind::Start
                && event.user_data().contains(&COIN)
            {
                self.world.remove_body(coin)?;
                self.coins_left -= 1;
            }
        }
        // With a crate to stand on, the hero can jump over a wall.
        if self.world.body(hero)?.position().y < -5.0 { self.restart() } else { Ok(()) }
    }

    fn draw(&self, frame: &mut Frame) {
        let Some(hero) = self.hero.and_then(|hero| self.world.body(hero).ok()) else { return };
        let middle = Vec2::new(hero.position().x.clamp(HALF_VIEW, WIDTH as f32 - HALF_VIEW), 0.5 * HEIGHT as f32);
        let (camera, screen) = (Camera::<D2>::new(middle, PIXELS_PER_TILE), frame.bounding_box());
        let half = Vec2::new(HALF_VIEW, middle.y);
        let drawing = Drawing::DEFAULT.segments(8).region(Aabb { min: middle - half, max: middle + half });

        let spin = F32((self.steps % 64) as f32 * (core::f32::consts::PI / 64.0)).sin().0;
        let coin = Size::new(1 + 2 * (2.9 * spin) as u32, 5);
        for body in self.world.bodies() {
            let at = camera.pixel(&screen, body.position());
            match body.user_data() {
                HERO => {
                    let Ok(()) = frame.fill_solid(&Rectangle::with_center(at, Size::new(5, 9)), On);
                    let Ok(()) = Pixel(at + Point::new(if self.faces_left { -1 } else { 1 }, -3), Off).draw(frame);
                }
                COIN if screen.contains(at) => {
                    let Ok(()) = Ellipse::with_center(at, coin).draw_styled(&PrimitiveStyle::with_stroke(On, 1), frame);
                }
                COIN => {}
                _ => body.parts().for_each(|part| {
                    part.shape().outline(&part.world_pose(), &drawing, |from, to| {
                        let Ok(()) = camera.draw_line(frame, from, to, On);
                    });
                }),
            }
        }

        let score = [b'0' + self.coins - self.coins_left, b'/', b'0' + self.coins];
        frame.write(10, 1, if self.coins_left == 0 { "All coins!" } else { str::from_utf8(&score).unwrap_or("") });
    }

    fn marks(&self, visit: &mut dyn FnMut(Mark)) {
        world_marks(&self.world, visit);
    }
}
