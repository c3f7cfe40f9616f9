//! Continuous collision.

use mote_physics::EventKind::{Start, Stop};
use mote_physics::math::Vector;
use mote_physics::shape::SphericalHeightfield;
use mote_physics::{Body, BodyType, D2, D3, Shape};

use crate::levels::*;
use crate::support::*;

in_both_dimensions!(
    a_thin_wall_stops_a_shot,
    nothing_leaves_a_thin_walled_room,
    no_mesh_leaves_a_thin_walled_room,
    nothing_gets_into_a_planet,
    a_fast_slide_loses_no_time_at_seams,
);

/// The ball clears the square by 0.002.
#[test]
fn a_near_miss_is_nothing() {
    for ccd in [false, true] {
        let ball = moving::<D2>(Shape::circle(0.015), [0.067, 0.5, 0.0]).velocity([0.0, -3.0]).ccd(ccd);
        let (mut world, [_, body]) = weightless([fixed(Shape::rect(0.1, 0.1), [0.0; 3]), ball]);
        assert_eq!(world.run(20), []);
        assert_near!(world.get(body).position(), [0.067, -0.5].into(), 1e-4);
        assert_near!(world.get(body).velocity().x, 0.0, 1e-4);
    }
}

/// With no net momentum and no bounce, they stop where they touch.
#[test]
fn bullets_meet() {
    let bullet = |side: f32| {
        moving::<D3>(Shape::sphere(0.1), [3.0 * side, 0.0, 0.0]).velocity([-100.0 * side, 0.0, 0.0]).ccd(true)
    };
    let (mut world, [a, b]) = weightless([bullet(-1.0), bullet(1.0)]);
    run_watching(&mut world, 10, |world| assert!(world.get(a).position().x < world.get(b).position().x));
    assert_near!(world.get(a).position().x, -0.1, 0.014);
    assert_near!(world.get(b).position().x, 0.1, 0.014);
    assert!(world.get(a).velocity().length() <= 0.1 && world.get(b).velocity().length() <= 0.1);
}

/// The overlap lies between the samples at x = 5 and x = 10.
#[test]
fn a_fast_sensor_reports_what_it_crossed() {
    for target in [Shape::rect(0.1, 4.0), polyline([[0.0, -2.0, 0.0], [0.0, 2.0, 0.0]])] {
        let shot = moving::<D2>(Shape::circle(0.05), [0.0; 3]).mass(1.0).sensor(true).ccd(true).velocity([300.0, 0.0]);
        let (mut world, [body, _]) = weightless([shot, fixed(target, [7.5, 0.0, 0.0])]);
        assert_eq!(kinds(&world.run(3)), [Start, Stop]);
        assert_near!(world.get(body).position().x, 15.0, 0.001);
    }
}

fn a_thin_wall_stops_a_shot<D: LevelDim>() {
    for kind in [BodyType::Static, BodyType::Kinematic] {
        for wall in [D::cuboid(0.02, 10.0, 10.0), sheet(2, |i, j| [-0.01, 5.0 * i - 5.0, 5.0 * j - 5.0])] {
            let shot = moving(D::ball(0.05), [0.0; 3]).velocity(D::v(100.0, 0.0, 0.0)).ccd(kind != BodyType::Static);
            let (mut world, [_, body]) =
                weightless([Body::new(kind, wall).at(D::v(4.0, 0.0, 0.0)).restitution(0.0), shot]);
            run_watching(&mut world, 10, |world| {
                assert!(world.get(body).position().get(0) <= 3.96, "{kind:?} {wall:?}")
            });
            assert_near!(world.get(body).position().get(0), 3.94, 0.02);
        }
    }
}

/// Fires bodies at up to 400 m/s and 100 rad/s in a turned room that is 6 wide and has walls of no thickness.
fn fire_in_a_room<D: LevelDim>(rooms: u64, mut shape: impl FnMut(&mut Random) -> TestShape<D>) {
    for seed in 0..rooms {
        let mut random = Random(seed);
        let walls = fixed(shell([6.0; 3], 1 + random.below(5)), [0.0; 3]).rotation(random.rotation::<D::Rotation>());
        let (mut world, [room]) = scene([walls.restitution(random.within(0.0, 1.0)).friction(0.5)]);
        let shots = [-1.5, 0.0, 1.5].map(|x| {
            let shot = moving(shape(&mut random), [x, 0.0, 0.0])
                .rotation(random.rotation::<D::Rotation>())
                .mass(random.within(0.1, 10.0));
            let shot =
                shot.restitution(random.within(0.0, 1.0)).friction(random.within(0.0, 1.0)).ccd(random.below(3) == 0);
            world.add_body(shot).unwrap()
        });
        for _ in 0..3 {
            for shot in shots {
                let mut body = world.edit(shot);
                body.set_velocity(random.direction::<D::Vector>() * random.within(20.0, 600.0).min(400.0)).unwrap();
                body.set_angular_velocity(random.vector::<D::Angular>(100.0) * random.below(2) as f32).unwrap();
            }
            run_watching(&mut world, 20, |world| {
                for shot in shots.map(|shot| world.get(shot)) {
                    let place = world.get(room).to_local(shot.position());
                    assert!(
                        place.abs_each().reduce(f32::max) < 3.0,
                        "seed {seed}: {:?} is at {place:?}",
                        shot.part(0).unwrap().shape()
                    );
                }
            });
        }
    }
}

fn nothing_leaves_a_thin_walled_room<D: LevelDim>() {
    fire_in_a_room::<D>(150, |random| {
        let size = [0.03, 0.2, 1.0][random.below(3)];
        if random.below(6) == 0 { D::cuboid(size, 0.02, 0.5 * size) } else { random.convex(size) }
    });
}

fn no_mesh_leaves_a_thin_walled_room<D: LevelDim>() {
    fire_in_a_room::<D>(6, |random| shell([0.5, random.within(0.2, 0.6), 0.4], 1));
}

fn nothing_gets_into_a_planet<D: LevelDim>() {
    let hills = |up: D::Vector| 0.3 * mote_physics::math::sin(4.0 * up.get(0));
    let planet = keep(SphericalHeightfield::new(10.0, hills).max_slope(0.12));
    for seed in 0..60 {
        let mut random = Random(seed);
        let start = random.direction::<D::Vector>() * random.within(12.0, 20.0);
        let aim = (random.vector::<D::Vector>(4.0) - start).normalized().unwrap();
        let shot = Body::dynamic(random.convex::<D>([0.05, 1.0][seed as usize % 2])).at(start).velocity(aim * 400.0);
        let (mut world, [_, body]) = weightless([Body::fixed(Shape::field(planet)), shot]);
        let events = run_watching(&mut world, 10, |world| {
            assert!(planet.radial_height(world.get(body).position()) > 0.0, "seed {seed}")
        });
        assert_eq!(events[0].kind(), Start);
    }
}

fn a_fast_slide_loses_no_time_at_seams<D: LevelDim>() {
    for ground in [D::terrain(101, 1.0, |_, _| 1.0), D::cells([100, 1, 100], 1.0, |_| true)] {
        for shape in [D::ball(0.25), D::cube(0.5)] {
            let slider = moving(shape, [2.0, 1.25, 2.0]).velocity(D::v(90.0, 0.0, 30.0));
            let (mut world, [_, body]) = scene([fixed(ground, [0.0; 3]), slider]);
            world.run(60);
            assert_near!(world.get(body).position(), D::v(92.0, 1.25, 32.0), 0.01);
        }
    }
}
