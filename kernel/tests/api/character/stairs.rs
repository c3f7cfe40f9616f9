//! Autostep, and the way down again.

use super::levels::Levels;
use super::*;
use crate::support::{assert_near, floor, in_both_dimensions};

in_both_dimensions!(
    climbs_a_low_step_and_not_a_high_one,
    a_step_is_a_wall_by_default,
    climbs_and_descends_a_flight_at_any_speed,
    rests_halfway_up_a_step,
    needs_a_wide_enough_tread,
    needs_only_the_head_room_of_the_step,
    steps_onto_dynamic_bodies_if_allowed,
    relative_lengths_follow_its_size,
    climbs_leaning_and_round_risers_but_no_steep_slope,
    does_not_step_in_the_air_or_hang_on_a_cliff,
);

fn stepping<D: Dim>() -> Character<D> {
    options().autostep(Some(STEPS))
}

/// Its riser is at x = 1.
fn step<D: TestDim>(height: f32) -> TestBody<D> {
    block([1.0, 21.0], [0.0, height])
}

fn climbs<D: TestDim>(build: Build, character: Character<D>, level: &[TestBody<D>]) -> bool {
    let [slow, fast] = [(0.5, 240), (6.0, 20)].map(|(speed, steps)| {
        let end = Rig::standing(build, character, level).walk(steps, D::xy(speed, PRESS)).always_grounded().end();
        end.get(1) > STAND + 0.01
    });
    assert_eq!(slow, fast, "{build:?}");
    slow
}

fn climbs_a_low_step_and_not_a_high_one<D: TestDim>() {
    for build in BUILDS {
        for (speed, steps, press) in [(3.0, 60, PRESS), (3.0, 60, 0.0), (0.25, 720, PRESS), (180.0, 1, PRESS)] {
            let walk = |height| {
                let mut rig = Rig::<D>::standing(build, stepping(), &[floor(), step(height)]);
                rig.walk(steps, D::xy(speed, press)).always_grounded()
            };
            for height in [0.005, 0.05, 0.15, 0.25, 0.3] {
                assert_near!(walk(height).end(), D::xy(3.0, STAND + height), 2e-3, "{build:?} {speed} {height}");
            }
            for height in [0.31, 0.35, 2.0] {
                assert_near!(walk(height).end(), D::xy(1.0 - REACH, STAND), 1e-3, "{build:?} {speed} {height}");
            }
        }
        let mut rig = Rig::<D>::new(build, D::xy(0.68, STAND), stepping(), &[floor(), step(0.25)]);
        assert_near!(rig.walk(4200, D::xy(0.006, PRESS)).always_grounded().end(), D::xy(1.1, STAND + 0.25), 2e-3);
    }
}

/// The capsule's foot, centred 0.31 up, meets the edge 0.06 below that.
fn a_step_is_a_wall_by_default<D: TestDim>() {
    for (build, reach) in [(Build::Capsule, (REACH * REACH - 0.06 * 0.06).sqrt()), (Build::Box, REACH)] {
        let walk = Rig::<D>::standing(build, options(), &[floor(), step(0.25)]).walk(60, D::xy(3.0, PRESS));
        assert_near!(walk.always_grounded().ends_still().end(), D::xy(1.0 - reach, STAND), 1e-3);
    }
}

fn climbs_and_descends_a_flight_at_any_speed<D: Levels>() {
    let defaults = options().autostep(Some(Autostep::DEFAULT));
    for (rise, tread, character) in [(0.18, 0.28, defaults), (0.2, 0.5, stepping()), (0.125, 0.25, stepping())] {
        let edge = |i: u8| [1.0 + tread * f32::from(i), rise * f32::from(i + 1)];
        let profile = (0..8).map(edge).flat_map(|[x, y]| [[x, y - rise], [x, y]]).chain([[20.0, 8.0 * rise]]);
        let mut flights = vec![
            (0..8).map(edge).map(|[x, y]| block([x, 20.0], [y - rise, y])).collect(),
            vec![D::fixed_sheet(&profile.collect::<Vec<_>>())],
        ];
        if rise == 0.125 {
            let tiles = D::tiles(48, 0.125, |[x, y, _]| y < 8 && y <= x / 2);
            flights.push(vec![Body::fixed(tiles).at(D::v(1.0, 0.0, -3.0))]);
        }
        for (kind, mut level) in flights.into_iter().enumerate() {
            level.push(floor());
            for (build, speed) in BUILDS.into_iter().flat_map(|b| [0.5, 3.0, 10.0, 40.0].map(|speed| (b, speed))) {
                println!("{rise} {kind} {build:?} {speed}");
                let (mut rig, steps) = (Rig::<D>::standing(build, character, &level), (360.0 / speed) as usize);
                let up = rig.walk(steps, D::v(speed, PRESS, 0.1 * speed)).always_grounded();
                assert_near!(up.end(), D::v(6.0, STAND + 8.0 * rise, 0.6), 5e-3);
                assert!(up.path.windows(2).all(|pair| pair[1].get(1) > pair[0].get(1) - 1e-3));
                if speed < 10.0 {
                    let down = rig.walk(steps, D::v(-speed, PRESS, -0.1 * speed)).always_grounded();
                    assert_near!(down.end(), D::xy(0.0, STAND), 5e-3);
                }
            }
        }
    }
}

fn rests_halfway_up_a_step<D: TestDim>() {
    for (build, steps) in BUILDS.into_iter().flat_map(|build| (68..100).step_by(2).map(move |steps| (build, steps))) {
        let character = stepping().min_slope_slide_angle(0.2);
        let mut rig = Rig::<D>::standing(build, character, &[floor(), step(0.25)]);
        let stop = rig.walk(steps, D::xy(0.6, 0.0)).end();
        let mut restored = character;
        restored.set_memory(rig.character.memory());
        rig.character = restored;
        assert_eq!(rig.walk(20, D::xy(0.0, PRESS)).always_grounded().end(), stop, "{build:?} {steps}");
    }
}

fn needs_a_wide_enough_tread<D: TestDim>() {
    for (build, height) in BUILDS.into_iter().flat_map(|build| [(build, 0.2), (build, 0.28)]) {
        let ledge = |width: f32| [floor(), step(height), block([1.0 + width, 9.0], [0.0, 3.0])];
        assert!(climbs::<D>(build, stepping(), &ledge(0.21)));
        assert!(!climbs::<D>(build, stepping(), &ledge(0.19)));
        assert!(!climbs::<D>(build, options().autostep(Some(STEPS.min_width(Length::Absolute(0.5)))), &ledge(0.4)));
    }
}

fn needs_only_the_head_room_of_the_step<D: TestDim>() {
    let character = options().autostep(Some(STEPS.max_height(Length::Absolute(0.6))));
    for (build, from) in BUILDS.into_iter().flat_map(|build| [(build, -5.0), (build, 1.0)]) {
        let room = |height: f32| [floor(), step(0.2), block([from, 9.0], [height, 3.0])];
        let end = Rig::<D>::standing(build, character, &room(2.025)).walk(60, D::xy(3.0, PRESS)).end();
        assert_near!(end, D::xy(3.0, STAND + 0.2), 2e-3);
        assert!(climbs::<D>(build, character, &room(2.025)));
        assert!(!climbs::<D>(build, character, &room(1.9)));
    }
}

fn steps_onto_dynamic_bodies_if_allowed<D: TestDim>() {
    let level = [floor(), plain(BodyType::Dynamic, D::cuboid(4.0, 0.25, 4.0), D::xy(3.0, 0.125))];
    for (build, allowed) in BUILDS.into_iter().flat_map(|build| [(build, true), (build, false)]) {
        assert_eq!(
            climbs::<D>(build, options().autostep(Some(STEPS.include_dynamic_bodies(allowed))), &level),
            allowed
        );
    }
}

/// By default a step may be 0.25 · 1.8 high, and needs a tread of 0.5 · 0.6.
fn relative_lengths_follow_its_size<D: TestDim>() {
    let character = options().autostep(Some(Autostep::DEFAULT));
    for build in BUILDS {
        assert!(climbs::<D>(build, character, &[floor(), step(0.44)]));
        assert!(!climbs::<D>(build, character, &[floor(), step(0.46)]));
        assert!(climbs::<D>(build, character, &[floor(), step(0.4), block([1.31, 9.0], [0.0, 3.0])]));
        assert!(!climbs::<D>(build, character, &[floor(), step(0.4), block([1.29, 9.0], [0.0, 3.0])]));
    }
}

fn climbs_leaning_and_round_risers_but_no_steep_slope<D: Levels>() {
    let lying = D::about_z(std::f32::consts::FRAC_PI_2);
    for build in BUILDS {
        let kerb = D::fixed_sheet(&[[1.0, 0.0], [1.14, 0.25], [9.0, 0.25]]);
        let round = Body::fixed(Shape::capsule(0.25, 6.0)).at(D::xy(4.25, 0.0)).rotation(lying);
        assert!(climbs::<D>(build, stepping(), &[floor(), kerb]));
        assert!(climbs::<D>(build, stepping(), &[floor(), round]));
        for degrees in [47.0_f32, 60.0, 85.0] {
            let angle = degrees.to_radians();
            assert!(!climbs::<D>(build, stepping(), &[floor(), slope(1.0, angle)]));
            let sheet = D::fixed_sheet(&[[1.0, 0.0], [1.0 + 5.0 * angle.cos(), 5.0 * angle.sin()]]);
            assert!(!climbs::<D>(build, stepping(), &[floor(), sheet]));
        }
    }
}

fn does_not_step_in_the_air_or_hang_on_a_cliff<D: TestDim>() {
    for build in BUILDS {
        let mut rig = Rig::<D>::new(build, D::xy(0.6, STAND + 1.72), stepping(), &[floor(), step(2.0)]);
        assert_near!(rig.leap(90, 3.0, 0.0).end(), D::xy(1.0 - REACH, STAND), 1e-3);
        let mut rig = Rig::<D>::new(build, D::xy(1.5, STAND + 2.0), stepping(), &[floor(), step(2.0)]);
        let grounded: Vec<_> = rig.leap(240, -0.5, 0.0).moves.iter().map(CharacterMove::grounded).collect();
        assert_eq!(grounded.windows(2).filter(|pair| pair[0] != pair[1]).count(), 2, "{build:?}");
    }
}

#[test]
fn climbs_stairs_along_a_wall() {
    let wall = Body::fixed(Shape::cube(40.0, 9.0, 1.0)).at([0.0, 0.0, 0.5 + REACH]);
    let level = [floor(), wall, step(0.2), block([1.4, 21.0], [0.0, 0.4])];
    for (build, speed) in BUILDS.into_iter().flat_map(|build| [(build, 0.5), (build, 3.0)]) {
        let mut rig = Rig::<D3>::standing(build, stepping(), &level);
        let walk = rig.walk((180.0 / speed) as usize, Vec3::new(speed, PRESS, speed)).always_grounded();
        assert_near!(walk.end(), Vec3::new(3.0, STAND + 0.4, 0.0), 5e-3, "{build:?} {speed}");
    }
}
