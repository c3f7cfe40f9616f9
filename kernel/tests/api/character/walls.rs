//! Walls, corners, ceilings and seams.

use super::levels::Levels;
use super::*;
use crate::support::{assert_near, floor, in_both_dimensions, world_with};

in_both_dimensions!(
    stops_at_a_wall,
    keeps_the_offset_that_it_is_given,
    reports_its_hits,
    a_wall_is_not_ground,
    stops_dead_without_slide,
    the_nudge_widens_the_gap_and_does_not_add_up,
    does_not_catch_on_seams,
    is_still_under_a_slanted_ceiling,
    walks_a_passage_narrower_than_its_skin,
    no_speed_passes_a_thin_wall,
    bad_arguments_are_refused,
    moves_before_one_step_add_up,
    behaves_alike_in_pixels_and_far_away,
);

fn stops_at_a_wall<D: TestDim>() {
    for (build, side) in BUILDS.into_iter().flat_map(|build| [(build, 1.0), (build, -1.0)]) {
        let level = [floor(), block([2.5 * side - 0.5, 2.5 * side + 0.5], [0.0, 4.0])];
        let walk = Rig::<D>::standing(build, options(), &level).walk(60, D::xy(3.0 * side, PRESS));
        let walk = walk.always_grounded().ends_still();
        assert_near!(walk.path[29], D::xy(1.5 * side, STAND), 1e-4);
        assert_near!(walk.end(), D::xy((2.0 - REACH) * side, STAND), 1e-4);
    }
}

fn keeps_the_offset_that_it_is_given<D: TestDim>() {
    let cases =
        [(Character::DEFAULT, 0.018), (options().offset(0.05), 0.05), (options().offset(Length::Relative(0.1)), 0.18)];
    for (build, (character, gap)) in BUILDS.into_iter().flat_map(|build| cases.map(|case| (build, case))) {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 1.5), character, &[floor(), block([2.0, 3.0], [0.0, 4.0])]);
        assert_near!(rig.walk(60, D::xy(3.0, PRESS)).end(), D::xy(1.7 - gap, 0.9 + gap), 1e-4);
    }
}

fn reports_its_hits<D: TestDim>() {
    for build in BUILDS {
        let mut rig =
            Rig::<D>::new(build, D::xy(0.0, STAND + 0.3), options(), &[floor(), block([1.31, 2.0], [0.0, 4.0])]);
        let moved = rig.go(D::xy(2.0, -1.5));
        assert_near!(moved.translation(), D::xy(1.0, -0.3), 1e-4);
        let &[ground, wall] = moved.hits() else { panic!("{moved:?}") };
        assert_eq!([ground.body, wall.body, moved.ground().unwrap().body], [rig.level[0], rig.level[1], rig.level[0]]);
        assert_eq!([ground.normal, wall.normal], [D::xy(0.0, 1.0), D::xy(-1.0, 0.0)]);
        assert_near!(ground.point, D::xy(0.4, 0.0), 1e-4);
        assert_near!(wall.point.get(0), 1.31, 1e-4);
        assert_near!(ground.distance, 0.5, 1e-4);
        assert_near!(wall.distance, 1.1, 1e-4);
        assert!(!moved.hits_cut() && !moved.sliding());
    }
}

fn a_wall_is_not_ground<D: Levels>() {
    let profile: Vec<_> = (0..11).map(|y| [REACH, y as f32]).collect();
    for build in BUILDS {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 5.0), options(), &[D::fixed_sheet(&profile)]);
        let walk = rig.walk(60, D::xy(1.0, -2.0)).never_grounded();
        assert_near!(walk.end(), D::xy(0.0, 3.0), 1e-3);
        assert!(!walk.last().sliding());
    }
}

fn stops_dead_without_slide<D: TestDim>() {
    for build in BUILDS {
        let walk = |slide| {
            Rig::<D>::standing(build, options().slide(slide), &[block([1.0, 2.0], [-9.0, 9.0])])
                .walk(60, D::v(3.0, 3.0, 3.0))
        };
        assert_near!(walk(false).end(), D::v(0.69, STAND + 0.69, 0.69), 1e-4);
        assert_near!(walk(true).end(), D::v(0.69, STAND + 3.0, 3.0), 1e-3);
        let mut rig = Rig::<D>::standing(build, options().slide(false), &[floor()]);
        assert_near!(rig.walk(60, D::xy(3.0, PRESS)).end(), D::xy(3.0, STAND), 1e-4);
    }
}

fn the_nudge_widens_the_gap_and_does_not_add_up<D: TestDim>() {
    for (build, nudge) in BUILDS.into_iter().flat_map(|build| [0.0, 0.5, 1.0].map(|nudge| (build, nudge))) {
        let character = options().normal_nudge_factor(nudge);
        let mut rig = Rig::<D>::standing(build, character, &[block([1.0, 2.0], [-20.0, 20.0])]);
        assert_near!(rig.walk(300, D::xy(3.0, 3.0)).end(), D::xy(0.69 - 0.01 * nudge, STAND + 15.0), 1e-3);
        let start = D::xy(0.0, build.on_slope(0.5));
        assert_eq!(
            Rig::<D>::new(build, start, character, &[slope(0.0, 0.5)]).walk(300, D::xy(0.0, PRESS)).end(),
            start
        );
    }
}

/// Along a floor, a wall and a ceiling that are made of pieces, at the whole speed in every step.
fn does_not_catch_on_seams<D: Levels>() {
    let marks = || (-8..24).map(|i| i as f32 * 0.5);
    let line: Vec<_> = marks().map(|x| [x, 0.0]).collect();
    let boxes = marks().map(|x| (D::cuboid(0.5, 1.0, 9.0), D::xy(x, -0.5)));
    let surfaces = [
        boxes.collect(),
        vec![(D::sheet(&line), D::Vector::ZERO)],
        vec![(D::tiles(32, 0.5, |[_, y, _]| y < 2), D::v(-4.0, -1.0, -4.0))],
        vec![(D::tiles(64, 0.125, |[_, y, _]| y < 2), D::v(-1.0, -0.25, -4.0))],
        vec![(D::terrain(32, 0.5, |_| 0.0), D::v(-4.0, 0.0, -4.0))],
    ];
    let quarter = std::f32::consts::FRAC_PI_2;
    for (kind, surface) in surfaces.iter().enumerate() {
        for (build, angle) in BUILDS.into_iter().flat_map(|b| [0.0, quarter, 2.0 * quarter, -quarter].map(|a| (b, a))) {
            let turn = Pose::<D>::new(D::Vector::ZERO, D::about_z(angle));
            let place = |&(shape, at)| Body::fixed(shape).at(turn.to_world(at)).rotation(turn.rotation);
            let level: Vec<_> = surface.iter().map(place).collect();
            let clear = if angle.abs() == quarter { REACH } else { STAND };
            for (speed, press) in [(3.0, PRESS), (3.0, -0.01), (3.0, 0.0), (0.6, -5.0)] {
                let mut rig = Rig::<D>::new(build, turn.to_world(D::xy(0.0, clear)), options(), &level);
                let walk = rig.walk(60, turn.to_world(D::v(speed, press, 0.3 * speed)));
                for (step, &at) in walk.path.iter().enumerate() {
                    let along = speed * DT * (step + 1) as f32;
                    let expected = turn.to_world(D::v(along, clear, 0.3 * along));
                    assert_near!(at, expected, 1e-3, "surface {kind} at {angle}, {build:?}, {speed} {press}");
                    assert_eq!(walk.moves[step].grounded(), angle == 0.0);
                }
            }
        }
    }
}

fn is_still_under_a_slanted_ceiling<D: Levels>() {
    for build in BUILDS {
        let level = [floor(), D::fixed_sheet(&[[-1.0, 2.6], [9.0, 0.0]])];
        let walk = Rig::<D>::standing(build, options(), &level).walk(90, D::xy(3.0, PRESS));
        assert_near!(walk.always_grounded().ends_still().end().get(1), STAND, 1e-3);
    }
}

fn walks_a_passage_narrower_than_its_skin<D: TestDim>() {
    let roof = (-2..8).map(|x| block([x as f32, x as f32 + 1.0], [1.815, 3.0]));
    let level: Vec<_> = roof.chain([floor()]).collect();
    for build in BUILDS {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 0.9), options(), &level);
        let end = rig.walk(60, D::xy(3.0, PRESS)).always_grounded().end();
        assert_near!(end.get(0), 3.0, 1e-3);
        assert_near!(end.get(1), 0.9075, 0.007);
        rig.walk(20, D::xy(0.0, PRESS)).always_grounded().ends_still();
    }
}

fn no_speed_passes_a_thin_wall<D: Levels>() {
    for (build, length) in BUILDS.into_iter().flat_map(|build| [25.0, 1e3, 1e6].map(|length| (build, length))) {
        let mut rig = Rig::<D>::standing(build, options(), &[floor(), D::fixed_sheet(&[[20.0, 0.0], [20.0, 4.0]])]);
        rig.go(D::xy(length, -0.02));
        assert_near!(rig.position(), D::xy(20.0 - REACH, STAND), 1e-3);
    }
}

fn bad_arguments_are_refused<D: Levels>() {
    let mut rig = Rig::<D>::standing(Build::Capsule, options(), &[floor()]);
    let (good, step) = (options::<D>(), D::xy(0.1, 0.0));
    let cases = [
        (good.offset(0.0), Error::NotPositive("offset")),
        (good.offset(Length::Relative(f32::NAN)), Error::NotFinite("offset")),
        (good.max_slope_climb_angle(-0.1), Error::Negative("max_slope_climb_angle")),
        (good.min_slope_slide_angle(45.0), Error::OutOfRange("min_slope_slide_angle")),
        (good.snap_to_ground(Some(Length::Absolute(-1.0))), Error::Negative("snap_to_ground")),
        (good.autostep(Some(STEPS.max_height(Length::Absolute(-1.0)))), Error::Negative("max_height")),
        (good.autostep(Some(STEPS.min_width(Length::Relative(f32::INFINITY)))), Error::NotFinite("min_width")),
        (good.normal_nudge_factor(1.5), Error::OutOfRange("normal_nudge_factor")),
        (good.push_mass(-1.0), Error::Negative("push_mass")),
    ];
    for (mut character, error) in cases {
        assert_eq!(character.move_by(&mut rig.world, rig.body, step), Err(error));
    }
    let Rig { character, world, body, .. } = &mut rig;
    assert_eq!(character.set_up(D::Vector::ZERO), Err(Error::ZeroLength("up")));
    assert_eq!(character.move_by(world, *body, D::xy(f32::NAN, 0.0)), Err(Error::NotFinite("translation")));
    assert_eq!(character.move_by(world, *body, D::xy(1e30, 0.0)), Err(Error::OutOfRange("translation")));
    let (ball, sheet) = (D::ball(0.5), D::sheet(&[[0.0, 0.0], [1.0, 0.0]]));
    let twins = [Part::new(ball); 2];
    let bodies = [Body::fixed(ball), Body::kinematic(sheet), Body::kinematic(ball).sensor(true)];
    for unfit in bodies.into_iter().chain([Body::with_parts(BodyType::Kinematic, &twins)]) {
        let unfit = world.add(unfit);
        assert!(matches!(character.move_by(world, unfit, step), Err(Error::Invalid(_))));
        world.remove_body(unfit).unwrap();
        assert_eq!(character.move_by(world, unfit, step), Err(Error::StaleHandle));
    }
    rig.world.run(1);
    assert_eq!((rig.position(), rig.character), (D::xy(0.0, STAND), good));
}

fn moves_before_one_step_add_up<D: TestDim>() {
    let lift = plain(BodyType::Kinematic, D::cuboid(9.0, 1.0, 9.0), D::xy(0.0, -0.5)).velocity(D::xy(6.0, 3.0));
    let mut rig = Rig::<D>::standing(Build::Capsule, options(), &[lift]);
    rig.character.move_by(&mut rig.world, rig.body, D::xy(0.2, 0.0)).unwrap();
    assert!(rig.go(D::xy(0.3, -0.02)).grounded());
    assert_near!(rig.position(), D::xy(0.6, STAND + 0.05), 1e-4);
}

fn behaves_alike_in_pixels_and_far_away<D: TestDim>() {
    for (unit, far) in [(32.0, 0.0), (1000.0, 0.0), (0.01, 0.0), (1.0, 900.0)] {
        let (at, size) = (|x, y| D::v(x + far, y + far, far) * unit, |x, y| D::cuboid(x * unit, y * unit, 9.0 * unit));
        let level = [
            Body::fixed(size(40.0, 1.0)).at(at(0.0, -0.5)),
            Body::fixed(size(1.0, 0.25)).at(at(1.5, 0.125)),
            Body::fixed(size(1.0, 4.0)).at(at(4.5, 2.0)),
        ];
        for shape in [Shape::capsule(0.3 * unit, 1.2 * unit), D::cuboid(0.6 * unit, 1.8 * unit, 0.6 * unit)] {
            let (world, hero) =
                (world_with(Settings::default().length_unit(unit)), Body::kinematic(shape).at(at(0.0, 0.918)));
            let mut rig = Rig::<D>::in_world(world, hero, Character::DEFAULT.autostep(Some(Autostep::DEFAULT)), &level);
            let walk = rig.walk(120, D::xy(3.0, PRESS) * unit).always_grounded();
            assert_near!(walk.end(), at(3.682, 0.918), 1e-3 * unit);
        }
    }
}

#[test]
fn slides_along_a_wall() {
    for build in BUILDS {
        let mut rig = Rig::<D3>::standing(build, options(), &[floor(), block([1.0, 2.0], [0.0, 4.0])]);
        let walk = rig.walk(120, Vec3::new(3.0, PRESS, 3.0)).always_grounded();
        assert_near!(walk.end(), Vec3::new(1.0 - REACH, STAND, 6.0), 1e-3);
        walk.path.windows(2).for_each(|pair| assert_near!(pair[1].z - pair[0].z, 0.05, 1e-5));
    }
}

/// Two walls meet at x = 3, symmetric about the x axis.
#[test]
fn comes_to_rest_in_any_corner() {
    for (build, degrees) in BUILDS.into_iter().flat_map(|b| [20.0, 60.0, 90.0, 120.0, 160.0].map(|d: f32| (b, d))) {
        let half = 0.5 * degrees.to_radians();
        let wall = |side: f32| {
            let center = Vec3::new(3.0 + 0.5 * half.sin(), 2.0, 0.5 * side * half.cos());
            Body::fixed(Shape::cube(30.0, 4.0, 1.0)).at(center).rotation(Quat::from_axis_angle(Vec3::Y, side * half))
        };
        let mut rig = Rig::<D3>::standing(build, options(), &[floor(), wall(1.0), wall(-1.0)]);
        let end = rig.walk(120, Vec3::new(3.0, PRESS, 0.2)).always_grounded().ends_still().end();
        let reach = if build == Build::Box { 0.3 * (half.sin() + half.cos()) + 0.01 } else { REACH };
        assert_near!(end, Vec3::new(3.0 - reach / half.sin(), STAND, 0.0), 4e-3, "{build:?} {degrees}");
    }
}
