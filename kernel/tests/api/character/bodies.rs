//! Platforms, overlaps, sensors, layers, one-way shapes and pushing.

use super::levels::Levels;
use super::*;
use crate::support::{assert_near, ball, cube, floor, in_both_dimensions, kinds};

in_both_dimensions!(
    rides_a_lift,
    rides_a_platform_that_is_given_targets,
    rides_a_dynamic_body,
    lands_on_a_rising_lift,
    a_wall_sweeps_it_off_a_platform,
    a_piston_pushes_it_but_not_through_a_wall,
    is_pushed_out_of_an_overlap,
    triggers_sensors_and_obeys_layers,
    jumps_through_a_one_way_platform_and_drops_back,
    does_not_stand_inside_one_way_tiles,
    pushes_with_its_mass,
    is_not_pushed_by_dynamic_bodies,
    two_characters_block_each_other,
);

fn lift<D: TestDim>(x: f32, y: f32) -> TestBody<D> {
    plain(BodyType::Kinematic, D::cuboid(8.0, 0.5, 8.0), D::xy(0.0, -0.25)).velocity(D::xy(x, y))
}

fn rides_a_lift<D: TestDim>() {
    for (build, speed) in BUILDS.into_iter().flat_map(|build| [0.01, 2.0, -2.0, 40.0].map(|speed| (build, speed))) {
        for (press, is_one_way) in [(PRESS, false), (0.0, false), (PRESS, true)] {
            let platform = if is_one_way { lift(1.0, speed).one_way(D::xy(0.0, 1.0)) } else { lift(1.0, speed) };
            let mut rig = Rig::<D>::standing(build, options().snap_to_ground(None), &[platform]);
            let there = rig.walk(60, D::xy(0.0, press)).always_grounded();
            for (step, &at) in there.path.iter().enumerate() {
                assert_near!(at, D::xy(0.0, STAND) + D::xy(1.0, speed) * (DT * (step + 1) as f32), 1e-3);
            }
            rig.world.edit(rig.level[0]).set_velocity(D::xy(1.0, -speed)).unwrap();
            assert_near!(rig.walk(60, D::xy(1.0, press)).always_grounded().end(), D::xy(3.0, STAND), 1e-3);
            rig.world.edit(rig.level[0]).set_velocity(D::Vector::ZERO).unwrap();
            assert_near!(rig.walk(60, D::xy(1.0, press)).always_grounded().end(), D::xy(4.0, STAND), 1e-3);
        }
    }
}

fn rides_a_platform_that_is_given_targets<D: TestDim>() {
    for build in BUILDS {
        let (mut rig, mut angle) = (Rig::<D>::standing(build, options(), &[lift(0.0, 0.0)]), 0.0_f32);
        let walk = rig.steer(60, |rig| {
            angle += 0.005;
            let pose = Pose::new(D::xy(5.0 * angle, -0.25), D::about_z(angle));
            rig.world.edit(rig.level[0]).move_to(pose).unwrap();
            D::xy(0.0, -0.02)
        });
        let end = walk.always_grounded().end();
        let surface = -0.25 + 0.25 / angle.cos() + (end.get(0) - 1.5) * angle.tan();
        assert_near!(end.get(1), surface + build.on_slope(angle), 2e-3);
        assert_near!(end.get(0), 1.5 - 0.25 * angle.sin(), 0.03);
        assert_eq!(rig.walk(10, D::xy(0.0, PRESS)).end(), end);
    }
}

#[test]
fn rides_a_turntable() {
    for build in BUILDS {
        let table = lift::<D3>(0.0, 0.0).angular_velocity([0.0, std::f32::consts::PI, 0.0]);
        let mut rig = Rig::new(build, Vec3::new(3.0, STAND, 0.0), options(), &[table]);
        let walk = rig.walk(270, Vec3::new(0.0, PRESS, 0.0)).always_grounded();
        assert_near!(walk.end(), Vec3::new(0.0, STAND, -3.0), 2e-3);
    }
}

fn rides_a_dynamic_body<D: TestDim>() {
    for build in BUILDS {
        let level = [floor(), cube(0.0, 0.5).velocity(D::xy(2.0, 0.0))];
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 1.0 + STAND), options().push_mass(80.0), &level);
        assert_near!(rig.walk(60, D::xy(0.0, PRESS)).always_grounded().end(), D::xy(2.0, 1.0 + STAND), 5e-3);
    }
}

fn lands_on_a_rising_lift<D: TestDim>() {
    for (build, height) in BUILDS.into_iter().flat_map(|build| (0..8).map(move |i| (build, 2.0 + 0.02 * i as f32))) {
        for platform in [lift(0.0, 5.0), lift(0.0, 5.0).one_way(D::xy(0.0, 1.0))] {
            let walk = Rig::<D>::new(build, D::xy(0.0, height), options(), &[platform]).leap(60, 0.0, 0.0);
            assert!(walk.path.iter().zip(1..).all(|(at, step)| at.get(1) > STAND + 5.0 * DT * step as f32 - 1e-3));
            assert_near!(walk.end(), D::xy(0.0, STAND + 5.0), 1e-3);
        }
    }
}

fn a_wall_sweeps_it_off_a_platform<D: TestDim>() {
    for build in BUILDS {
        let mut rig = Rig::<D>::standing(build, options(), &[lift(3.0, 0.0), block([1.0, 2.0], [0.1, 4.0])]);
        assert_near!(rig.walk(60, D::xy(0.0, PRESS)).always_grounded().end(), D::xy(1.0 - REACH, STAND), 1e-3);
    }
}

fn a_piston_pushes_it_but_not_through_a_wall<D: Levels>() {
    for build in BUILDS {
        let piston = plain(BodyType::Kinematic, D::cuboid(4.0, 9.0, 9.0), D::xy(-3.0, 1.0)).velocity(D::xy(3.0, 0.0));
        let mut rig =
            Rig::<D>::standing(build, options(), &[floor(), piston, D::fixed_sheet(&[[3.0, 0.0], [3.0, 4.0]])]);
        assert_near!(rig.walk(60, D::xy(-1.0, PRESS)).always_grounded().end(), D::xy(2.0 + REACH, STAND), 1e-3);
        let end = rig.walk(15, D::xy(0.0, PRESS)).always_grounded().end();
        assert_near!(end, D::xy(2.695, STAND), 6e-3);
    }
}

fn is_pushed_out_of_an_overlap<D: Levels>() {
    let floors = [
        floor(),
        D::fixed_sheet(&[[-9.0, 0.0], [0.1, 0.0], [9.0, 0.0]]),
        Body::fixed(D::tiles(32, 0.25, |[_, y, _]| y < 4)).at(D::v(-4.0, -1.0, -4.0)),
    ];
    for (build, ground) in BUILDS.into_iter().flat_map(|build| floors.map(|ground| (build, ground))) {
        for (depth, run) in [(0.2, 0.0), (0.2, 1.0), (0.005, 0.0), (0.5, 1.0)] {
            let mut rig = Rig::<D>::new(build, D::xy(0.0, STAND - depth), options(), &[ground]);
            let walk = rig.walk(60, D::xy(run, run * PRESS)).always_grounded();
            assert_near!(walk.path[0].get(1), STAND, 1e-3, "{build:?} {depth}");
            assert_near!(walk.end(), D::xy(run, STAND), 1e-3, "{build:?} {depth}");
        }
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 0.8), options(), &[ground, block([0.2, 2.0], [0.0, 4.0])]);
        assert_near!(rig.walk(1, D::Vector::ZERO).end(), D::xy(0.2 - REACH, STAND), 1e-3);
    }
}

fn triggers_sensors_and_obeys_layers<D: TestDim>() {
    let (zone, wall) = (block([1.25, 1.75], [0.5, 1.5]).sensor(true), block([2.75, 3.25], [0.0, 2.0]));
    for build in BUILDS {
        let hero = Body::kinematic(build.shape()).at(D::xy(0.0, STAND));
        for (hero, wall, x) in [
            (hero.collides_with(1), wall.layers(2), 4.5),
            (hero.layers(1), wall.collides_with(2), 4.5),
            (hero.collides_with(3), wall.layers(2), 2.75 - REACH),
        ] {
            let mut rig = Rig::<D>::in_world(world(), hero, options(), &[floor(), zone, wall]);
            assert_near!(rig.walk(90, D::xy(3.0, PRESS)).end(), D::xy(x, STAND), 1e-3);
            assert_eq!(kinds(&rig.events), [EventKind::Start, EventKind::Stop]);
        }
    }
}

fn jumps_through_a_one_way_platform_and_drops_back<D: Levels>() {
    let platforms = [
        block([-3.0, 3.0], [0.8, 1.0]),
        D::fixed_sheet(&[[-3.0, 1.0], [0.1, 1.0], [3.0, 1.0]]),
        Body::fixed(D::tiles(16, 0.5, |[_, y, _]| y == 0)).at(D::v(-4.0, 0.5, -4.0)),
    ];
    for (build, platform) in BUILDS.into_iter().flat_map(|build| platforms.map(|platform| (build, platform))) {
        let level = [floor(), platform.one_way(D::xy(0.0, 1.0))];
        let mut rig = Rig::<D>::new(build, D::xy(-5.0, STAND), options().autostep(Some(STEPS)), &level);
        assert_near!(rig.walk(100, D::xy(3.0, PRESS)).always_grounded().end(), D::xy(0.0, STAND), 1e-3);
        assert_near!(rig.leap(90, 0.0, 5.0).end(), D::xy(0.0, 1.0 + STAND), 1e-3);
        assert_near!(rig.walk(20, D::xy(3.0, PRESS)).always_grounded().end(), D::xy(1.0, 1.0 + STAND), 1e-3);
        rig.character.drop_through();
        assert_near!(rig.leap(60, 0.0, 0.0).end(), D::xy(1.0, STAND), 1e-3, "{build:?}");
        rig.character.drop_through();
        assert_near!(rig.leap(10, 0.0, 0.0).always_grounded().end(), D::xy(1.0, STAND), 1e-3);
    }
}

/// A jump that brings its foot nearly to the top.
fn does_not_stand_inside_one_way_tiles<D: Levels>() {
    let tiles = Body::fixed(D::tiles(16, 0.5, |[_, y, _]| y == 0)).at(D::v(-4.0, 0.5, -4.25)).one_way(D::xy(0.0, 1.0));
    for (build, i) in BUILDS.into_iter().flat_map(|build| (0..10).map(move |i| (build, i as f32))) {
        let mut rig = Rig::<D>::new(build, D::xy(0.05 * i, 1.0 + STAND - 0.04), options(), &[floor(), tiles]);
        assert_near!(rig.leap(60, 0.0, 0.0).end(), D::xy(0.05 * i, STAND), 1e-3, "{build:?}");
    }
}

fn pushes_with_its_mass<D: TestDim>() {
    for build in BUILDS {
        let push = |push_mass, mass| {
            let level = [floor().friction(0.5), cube(2.0, 0.5).friction(0.5).mass(mass)];
            let mut rig = Rig::<D>::standing(build, options().push_mass(push_mass), &level);
            let end = rig.walk(120, D::xy(2.0, PRESS)).always_grounded().end();
            (end.get(0), rig.world.get(rig.level[1]).position())
        };
        let (x, resting) = push(0.0, 1.0);
        assert_near!(x, 1.5 - REACH, 1e-3);
        assert_near!(resting, D::xy(2.0, 0.5), 1e-3);
        let (x, pushed) = push(80.0, 1.0);
        assert!(x > 3.8, "{x}");
        assert_near!(pushed, D::xy(x + 0.84, 0.5), 0.04, "{build:?}");
        // A strike gives at most 1 kg · 2 m/s, and friction takes up to 0.5 · 100 kg · g · dt = 8 of that.
        assert_near!(push(1.0, 100.0).1, D::xy(2.0, 0.5), 5e-3);
    }
}

fn is_not_pushed_by_dynamic_bodies<D: TestDim>() {
    for build in BUILDS {
        let level = [floor(), ball(2.0, 0.5, 0.5).velocity(D::xy(-3.0, 0.0)), ball(0.0, 3.0, 0.2)];
        assert_eq!(Rig::<D>::standing(build, options(), &level).walk(90, D::xy(0.0, PRESS)).end(), D::xy(0.0, STAND));
    }
}

fn two_characters_block_each_other<D: TestDim>() {
    for build in BUILDS {
        let level = [floor(), Body::kinematic(build.shape()).at(D::xy(2.61, STAND))];
        let (mut rig, mut other) = (Rig::<D>::standing(build, options(), &level), options());
        let walk = rig.steer(60, |rig| {
            other.move_by(&mut rig.world, rig.level[1], D::xy(-0.05, -0.02)).unwrap();
            D::xy(0.05, -0.02)
        });
        assert_near!(walk.ends_still().end(), D::xy(1.0, STAND), 1e-3);
        assert_near!(rig.world.get(rig.level[1]).position(), D::xy(1.61, STAND), 1e-3);
    }
}
