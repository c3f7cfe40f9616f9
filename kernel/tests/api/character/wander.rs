//! Random walks through random levels of each kind.

use mote_physics::math::Rotation;
use mote_physics::shape::SphericalHeightfield;
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::levels::{Levels, leak};
use super::*;
use crate::support::{assert_near, floor, in_both_dimensions};

in_both_dimensions!(among_convex_shapes, on_sheets, on_tiles, on_terrain, on_fields, whatever_the_broadphase_holds);

struct Dice(TestRng);

impl Dice {
    fn new(seed: u32) -> Self {
        let bytes: Vec<_> = (0..32).map(|i| (seed >> (i % 4 * 8)) as u8 ^ i).collect();
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &bytes))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn chance(&mut self, share: f32) -> bool {
        self.between(0.0, 1.0) < share
    }

    fn vector<V: Vector>(&mut self, size: f32) -> V {
        V::from_fn(|_| self.between(-size, size))
    }
}

/// Walls of no thickness at x = ±4, and in 3D at z = ±4.
fn cage<D: Levels>() -> Vec<TestBody<D>> {
    let walls = [-4.0, 4.0].map(|x| D::fixed_sheet(&[[x, -9.0], [x, 99.0]]));
    let quarter = D::Rotation::between(D::xy(1.0, 0.0), D::Vector::axis(D::DIMENSION - 1));
    walls.into_iter().chain(walls.map(|wall| wall.rotation(quarter))).take(2 * D::DIMENSION - 2).collect()
}

fn convex_level<D: Levels>(dice: &mut Dice) -> Vec<TestBody<D>> {
    let mut any = |i| {
        let [a, b, c] = [(); 3].map(|()| dice.between(0.1, 2.0));
        let shape = match i % 7 {
            0 => D::ball(0.5 * a),
            1 => Shape::capsule(0.2 * a, b),
            2 => D::hull(&[(); 8].map(|()| [(); 3].map(|()| dice.between(-1.0, 1.0)))),
            3 => D::turned(dice.chance(0.5)),
            _ => D::cuboid(a, 0.4 * b, c),
        };
        let turn = if dice.chance(0.4) { D::Angular::ZERO } else { dice.vector(3.0) };
        let at = D::v(dice.between(-4.0, 4.0), dice.between(0.0, 1.4).powi(3), dice.between(-4.0, 4.0));
        Body::fixed(shape).at(at).rotation(D::Rotation::from_angular(turn))
    };
    (0..14 * (D::DIMENSION - 1) * (D::DIMENSION - 1) - 4).map(&mut any).chain([floor()]).collect()
}

/// The character's shape, and a fatter one that reaches well into its skin.
fn any_shape<D: Levels>(seed: u32) -> [Shape<'static, D>; 2] {
    let gem = [[0.0, -0.8, 0.0], [0.0, 0.8, 0.0], [0.4, 0.2, 0.0], [-0.3, 0.2, 0.3], [-0.3, 0.2, -0.3]];
    let shape = match seed % 8 {
        0..3 => Build::Capsule.shape(),
        3..6 => Build::Box.shape(),
        6 => D::hull(&gem),
        _ => D::turned(seed % 16 == 7),
    };
    [shape, shape.scaled(D::Vector::splat(1.005)).unwrap()]
}

/// `is_legal` tells whether a position is on the right side of the level's walls and ground.
fn wander<D: Levels>(
    seed: u32,
    level: &[TestBody<D>],
    is_planet: bool,
    is_legal: impl Fn(&World<D>, D::Vector) -> bool,
) -> Vec<D::Vector> {
    let (dice, [shape, fat]) = (&mut Dice::new(!seed), any_shape::<D>(seed));
    let climb = dice.between(0.5, 1.0);
    let character = options()
        .autostep(dice.chance(0.7).then_some(STEPS))
        .slide(dice.chance(0.9))
        .max_slope_climb_angle(climb)
        .snap_to_ground(dice.chance(0.8).then_some(Length::Absolute(0.2)));
    let hero = Body::kinematic(shape).at(D::xy(0.0, 9.0));
    let mut rig = Rig::<D>::in_world(world(), hero, character.min_slope_slide_angle(climb + 0.001), level);
    let (mut run, mut rise, mut path) = (D::Vector::ZERO, -9.0, Vec::new());
    for step in 0..600 {
        if dice.chance(0.05) {
            let speed = [0.0, 0.2, 3.0, 3.0, 8.0, 200.0][dice.between(0.0, 5.2) as usize];
            run = D::v(dice.between(-speed, speed), 0.0, dice.between(-speed, speed));
        }
        let was_grounded = rig.character.is_grounded();
        let is_idle = was_grounded && dice.chance(0.1);
        rise = if !was_grounded {
            rise - G * DT
        } else if !is_idle && dice.chance(0.03) {
            5.5
        } else {
            PRESS
        };
        let mut wanted = (if is_idle { D::Vector::ZERO } else { run } + D::xy(0.0, rise)) * DT;
        // Turning the body can bring it into the ground, so only `up` follows a planet while it is idle.
        if is_planet && is_idle {
            wanted = rig.character.up() * wanted.get(1);
        } else if is_planet {
            wanted = rig.upright(wanted);
        }
        let (before, moved) = (rig.position(), rig.go(wanted));
        let hero = rig.world.get(rig.body);
        assert_near!(hero.position(), before + moved.translation(), 1e-5);
        let context = || format!("seed {seed}, step {step}, {shape:?} from {before:?} by {wanted:?}: {moved:?}");
        let mut found = [rig.body; 1];
        let filter = Filter::ALL.exclude(rig.body).layers(1);
        assert!(rig.world.overlap(&fat, hero.pose(), filter, &mut found).unwrap().is_empty(), "inside: {}", context());
        assert!(is_legal(&rig.world, hero.position()), "through a wall: {}", context());
        if is_idle {
            assert!(moved.translation() == D::Vector::ZERO && moved.grounded(), "restless: {}", context());
        }
        path.push(hero.position());
    }
    path
}

fn is_caged<D: Dim>(at: D::Vector) -> bool {
    at.get(0).abs() < 4.0 && at.get(2).abs() < 4.0
}

/// Every level here has ground below every place in the cage.
fn wander_in_cage<D: Levels>(seed: u32, mut level: Vec<TestBody<D>>) -> Vec<D::Vector> {
    level.extend(cage());
    wander(seed, &level, false, |world, at| {
        let ray = Ray::new(at, D::xy(0.0, -1.0));
        let hero = world.bodies().find(|body| body.body_type() == BodyType::Kinematic).unwrap();
        is_caged::<D>(at) && world.raycast(ray, Filter::ALL.exclude(hero.id()).layers(1)).unwrap().is_some()
    })
}

fn seeds() -> std::ops::Range<u32> {
    0..std::env::var("WANDERS").map_or(16, |count| count.parse().unwrap())
}

fn among_convex_shapes<D: Levels>() {
    for seed in seeds() {
        wander_in_cage(seed, convex_level::<D>(&mut Dice::new(seed)));
    }
}

fn on_sheets<D: Levels>() {
    for seed in seeds() {
        let (mut dice, mut profile) = (Dice::new(seed), vec![[-9.0, 0.0], [-5.0, 0.0]]);
        while let Some(&[x, y]) = profile.last().filter(|point| point[0] < 9.0) {
            let (run, rise) = (dice.between(0.05, 1.0), dice.between(-0.4, 0.4) - 0.1 * y);
            profile.extend(dice.chance(0.4).then_some([x + run, y]));
            profile.push([x + run, y + rise]);
        }
        let turn = D::Rotation::from_angular(dice.vector(0.1));
        wander_in_cage(seed, vec![D::fixed_sheet(&profile).rotation(turn)]);
    }
}

fn on_tiles<D: Levels>() {
    for seed in seeds() {
        let (mut dice, count) = (Dice::new(seed), [10, 20, 40][seed as usize % 3]);
        let size = 10.0 / f32::from(count);
        let share = |height: f32| if height < 1.6 { 0.3 * size } else { 0.02 * size * size };
        let mut is_solid = |y: f32| y < 1.0 || (y < 5.0 && dice.chance(share(y)));
        let tiles = D::tiles(count, size, |[_, y, _]| is_solid(f32::from(y) * size));
        let turn = if dice.chance(0.7) { D::Angular::ZERO } else { dice.vector(0.05) };
        let body = Body::fixed(tiles).at(D::v(-5.0, 0.0, -5.0)).rotation(D::Rotation::from_angular(turn));
        wander_in_cage(seed, vec![body]);
    }
}

fn on_terrain<D: Levels>() {
    for seed in seeds() {
        let (mut dice, count) = (Dice::new(seed), [6_u8, 11, 31][seed as usize % 3]);
        let spacing = 10.0 / f32::from(count - 1);
        let rough = spacing * dice.between(0.1, 1.0);
        let terrain = D::terrain(count.into(), spacing, |_| dice.between(-rough, rough));
        wander_in_cage(seed, vec![Body::fixed(terrain).at(D::v(-5.0, 0.0, -5.0))]);
    }
}

fn on_fields<D: Levels>() {
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let waves: [(f32, D::Vector); 2] = [0.5, 0.2].map(|most| (dice.between(0.0, most), dice.vector(4.0 / most)));
        let height = move |up: D::Vector| waves.iter().map(|&(size, wave)| size * wave.dot(up).sin()).sum::<f32>();
        let slope = waves.iter().map(|(size, wave)| size * wave.length() / 6.0).sum();
        let planet = leak(SphericalHeightfield::<D, _>::new(6.0, height).max_slope(slope));
        let is_outside = |_: &World<D>, at: D::Vector| at.length() > 6.0 + height(at / at.length());
        wander(seed, &[Body::fixed(Shape::field(planet))], true, is_outside);
    }
}

/// Bodies in another layer change the tree, and with it the order in which shapes are found.
fn whatever_the_broadphase_holds<D: Levels>() {
    for seed in 0..4 {
        let dice = &mut Dice::new(seed);
        let level = [convex_level::<D>(dice), cage()].concat();
        let ghosts =
            (0..30).map(|_| Body::fixed(D::ball(0.5)).at(dice.vector::<D::Vector>(4.0)).layers(2).collides_with(0));
        let paths =
            [[ghosts.collect(), level.clone()].concat(), level].map(|level| wander(seed, &level, false, |_, _| true));
        assert_eq!(paths[0], paths[1]);
    }
}
