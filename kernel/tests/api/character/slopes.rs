//! Slopes, snapping and falling.

use super::levels::Levels;
use super::*;
use crate::support::{assert_near, floor, in_both_dimensions};

in_both_dimensions!(
    keeps_its_run_up_down_and_across,
    snaps_unless_it_moves_up,
    snaps_only_as_far_as_it_may,
    a_steep_ramp_is_a_wall,
    the_climb_angle_decides_what_is_a_wall,
    slips_from_the_slide_angle_on,
    gains_no_height_from_a_steep_slope,
    stands_in_a_groove,
    stays_on_the_ground_over_a_crest,
    falls_and_lands,
    up_may_point_anywhere,
);

fn on_slope<D: TestDim>(build: Build, character: Character<D>, degrees: f32) -> Rig<D> {
    let angle = degrees.to_radians();
    Rig::new(build, D::xy(0.0, build.on_slope(angle)), character, &[slope(0.0, angle)])
}

fn keeps_its_run_up_down_and_across<D: TestDim>() {
    for (build, degrees) in BUILDS.into_iter().flat_map(|b| [20.0, 30.0, -30.0, 44.0].map(|d: f32| (b, d))) {
        for (x, z, press) in
            [(3.0, 0.0, PRESS), (3.0, 2.0, 0.0), (0.0, 1.0, PRESS), (0.0, 0.0, PRESS), (0.01, 0.0, -9.0)]
        {
            let mut rig = on_slope::<D>(build, options(), degrees);
            let expected = rig.position() + D::v(x, x * degrees.to_radians().tan(), z) * 2.0;
            let walk = rig.walk(120, D::v(x, press, z)).always_grounded();
            assert_near!(walk.end(), expected, 1e-3, "{build:?} {degrees}");
            assert_near!(walk.last().ground().unwrap().normal.get(1), degrees.to_radians().cos(), 1e-4);
            assert!(!walk.moves.iter().any(CharacterMove::sliding));
        }
    }
}

fn snaps_unless_it_moves_up<D: TestDim>() {
    for build in BUILDS {
        let mut rig = on_slope::<D>(build, options(), -30.0);
        let landed = rig.walk(60, D::xy(3.0, 0.0)).always_grounded().end();
        assert_near!(rig.walk(1, D::xy(0.0, 3.0)).never_grounded().end(), landed + D::xy(0.0, 0.05), 1e-5);
        rig.walk(5, D::Vector::ZERO).never_grounded().end();
        let mut rig = on_slope::<D>(build, options().snap_to_ground(None), -30.0);
        let start = rig.position();
        assert_near!(rig.walk(60, D::xy(3.0, 0.0)).never_grounded().end(), start + D::xy(3.0, 0.0), 1e-4);
    }
}

fn snaps_only_as_far_as_it_may<D: TestDim>() {
    for (character, reach) in [(options(), 0.2), (Character::DEFAULT.offset(0.01), 0.36)] {
        for (build, drop) in BUILDS.into_iter().flat_map(|build| [(build, reach - 0.01), (build, reach + 0.01)]) {
            let level = [block([-5.0, 1.0], [-1.0, 0.0]), block([1.0, 9.0], [-1.0, -drop])];
            let moved = Rig::<D>::standing(build, character, &level).go(D::xy(2.0, 0.0));
            assert_eq!(moved.grounded(), drop < reach);
            assert_near!(moved.translation(), D::xy(2.0, if drop < reach { -drop } else { 0.0 }), 1e-4);
        }
    }
}

fn a_steep_ramp_is_a_wall<D: Levels>() {
    let tan = 30_f32.to_radians().tan();
    for (build, reach) in [(Build::Capsule, REACH * tan), (Build::Box, 0.3 + 0.01 * tan)] {
        for side in [1.0, -1.0] {
            let ramp = D::fixed_sheet(&[[2.0 * side, 0.0], [5.0 * side, 3.0 / tan]]);
            let walk = Rig::<D>::standing(build, options(), &[floor(), ramp]).walk(120, D::xy(3.0 * side, PRESS));
            assert_near!(walk.always_grounded().ends_still().end(), D::xy(side * (2.0 - reach), STAND), 1e-3);
        }
    }
}

fn the_climb_angle_decides_what_is_a_wall<D: TestDim>() {
    let cases = [(45.0, None), (46.0, None), (60.0, Some(61.0)), (30.0, Some(29.0)), (10.0, Some(0.0))];
    for (build, (degrees, limit)) in BUILDS.into_iter().flat_map(|build| cases.map(|case| (build, case))) {
        let character = limit.map_or(options(), |limit: f32| options().max_slope_climb_angle(limit.to_radians()));
        let angle = f32::to_radians(degrees);
        let mut rig = Rig::<D>::standing(build, character, &[floor(), slope(1.0, angle)]);
        let end = rig.walk(60, D::xy(3.0, PRESS)).always_grounded().end();
        if degrees <= limit.unwrap_or(45.0) {
            assert_near!(end, D::xy(3.0, build.on_slope(angle) + 2.0 * angle.tan()), 2e-3, "{build:?} {degrees}");
        } else {
            assert!(end.get(0) < 1.0 && end.get(1) < STAND + 1e-3, "{build:?} {degrees} {end:?}");
        }
    }
}

/// It slips by the press's share along the slope.
fn slips_from_the_slide_angle_on<D: TestDim>() {
    let cases = [(60.0, None), (-60.0, None), (45.0, None), (44.0, None), (20.0, Some(15.0)), (60.0, Some(65.0))];
    for (build, (degrees, limit)) in BUILDS.into_iter().flat_map(|build| cases.map(|case| (build, case))) {
        let character = limit.map_or(options(), |limit: f32| options().min_slope_slide_angle(limit.to_radians()));
        let (mut rig, (sin, cos)) = (on_slope::<D>(build, character, degrees), f32::to_radians(degrees).sin_cos());
        let (start, slips) = (rig.position(), degrees.abs() >= limit.unwrap_or(45.0));
        let walk = rig.walk(60, D::xy(0.0, PRESS));
        let slip = if slips { D::xy(cos, sin) * (PRESS * sin) } else { D::Vector::ZERO };
        assert_near!(walk.end(), start + slip, 2e-3, "{build:?} {degrees}");
        assert!(walk.moves.iter().all(|moved| moved.sliding() == slips && moved.grounded() == (degrees.abs() <= 45.0)));
    }
}

fn gains_no_height_from_a_steep_slope<D: TestDim>() {
    for (build, rise) in BUILDS.into_iter().flat_map(|build| [0.0, 0.5, -0.5].map(|rise| (build, rise))) {
        let mut rig = on_slope::<D>(build, options().normal_nudge_factor(1.0), 50.0);
        let start = rig.position().get(1);
        let end = rig.walk(60, D::v(9.0, rise, 2.0)).never_grounded().end().get(1);
        assert!(end <= start + if rise < 0.0 { 0.5 * rise } else { rise } + 1e-3, "{build:?} {rise} {start} {end}");
    }
}

fn stands_in_a_groove<D: TestDim>() {
    for build in BUILDS {
        let mut rig = Rig::<D>::new(build, D::xy(0.3, 3.0), options(), &[slope(0.0, 1.1), slope(0.0, -1.1)]);
        assert_near!(rig.leap(120, 0.0, 0.0).ends_still().end(), D::xy(0.0, build.on_slope(1.1)), 2e-3);
        rig.walk(10, D::Vector::ZERO).always_grounded().ends_still();
        assert_near!(
            rig.walk(60, D::v(0.0, PRESS, 3.0)).always_grounded().end(),
            D::v(0.0, build.on_slope(1.1), 3.0),
            2e-3
        );
    }
}

fn stays_on_the_ground_over_a_crest<D: Levels>() {
    let hill = D::fixed_sheet(&[[-2.0, 0.0], [1.0, 0.0], [3.0, 1.5], [4.0, 1.5], [5.0, 2.3], [8.0, 0.0], [20.0, 0.0]]);
    for (build, speed) in BUILDS.into_iter().flat_map(|build| [0.5, 3.0, 10.0].map(|speed| (build, speed))) {
        let walk = Rig::<D>::standing(build, options(), &[hill]).walk((600.0 / speed) as usize, D::xy(speed, 0.0));
        assert_near!(walk.always_grounded().end(), D::xy(10.0, STAND), 5e-3, "{build:?} {speed}");
    }
}

fn falls_and_lands<D: TestDim>() {
    for build in BUILDS {
        let walk = Rig::<D>::new(build, D::xy(0.0, 5.0), options(), &[floor()]).leap(120, 1.0, 0.0);
        assert_near!(walk.path[29].get(1), 5.0 - G / 8.0, 0.05);
        assert_eq!([walk.moves[29].grounded(), walk.last().grounded()], [false, true]);
        assert_near!(walk.end(), D::xy(2.0, STAND), 1e-4);
    }
}

fn up_may_point_anywhere<D: TestDim>() {
    for build in BUILDS {
        let mut rig = Rig::<D>::standing(build, options(), &[floor(), block([2.0, 3.0], [0.0, 9.0])]);
        assert_eq!(rig.walk(60, D::xy(3.0, PRESS)).last().ground().unwrap().body, rig.level[0]);
        rig.character.set_up(D::xy(-5.0, 0.0)).unwrap();
        let walk = rig.walk(60, D::xy(-PRESS, 3.0)).always_grounded();
        assert_eq!(walk.last().ground().unwrap().body, rig.level[1]);
        assert_near!(walk.end(), D::xy(2.0 - REACH, STAND + 3.0), 1e-3);
    }
}
