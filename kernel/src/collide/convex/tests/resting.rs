//! The manifolds that resting and rolling bodies need: wide enough to carry them, and the same from step to step.

use core::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};
use std::vec::Vec;

use super::dice::{Buildable, Dice};
use super::{TOL, manifold_of};
use crate::collide::convex::Manifold;
use crate::math::{D2, D3, Pose, Quat, Rotation, Vec2, Vec3, Vector};
use crate::shape::{Convex, with_triangle};

const FLOOR: Convex<D3> = Convex::Box { half: Vec3::new(500.0, 0.5, 500.0) };
const CUBE: Convex<D3> = Convex::Box { half: Vec3::new(0.5, 0.5, 0.5) };
const DRUM: Convex<D3> = Convex::Cylinder { radius: 0.5, half_height: 0.5 };
const CONE: Convex<D3> = Convex::Cone { radius: 0.5, half_height: 0.5 };
const PILL: Convex<D3> = Convex::Capsule { radius: 0.5, half_height: 0.5 };

fn prism(sides: u8) -> Convex<'static, D3> {
    let corner = |k: u8| Quat::from_axis_angle(Vec3::Y, TAU * f32::from(k) / f32::from(sides)) * Vec3::X * 0.5;
    let points: Vec<Vec3> = (0..sides).flat_map(|k| [corner(k) + Vec3::Y * 0.5, corner(k) - Vec3::Y * 0.5]).collect();
    Convex::Hull { hull: D3::hull(&points).unwrap(), scale: Vec3::ONE }
}

/// The manifold in both orders, each in the frame of `a`.
fn both_ways(a: &Convex<D3>, b: &Convex<D3>, pose: &Pose<D3>) -> [Manifold<D3>; 2] {
    let mut back = manifold_of(b, a, &pose.inverse(), TOL);
    back.normal = -(pose.rotation * back.normal);
    back.points_mut().iter_mut().for_each(|point| point.position = pose.to_world(point.position));
    [manifold_of(a, b, pose, TOL), back]
}

/// How far inside the patch the point under `center` is.
fn footing(manifold: &Manifold<D3>, center: Vec3) -> f32 {
    let ways = (0..64_u8).map(|k| Quat::from_axis_angle(Vec3::Y, TAU * f32::from(k) / 64.0) * Vec3::X);
    let reach = |way: Vec3| manifold.points().iter().map(|p| way.dot(p.position - center)).fold(f32::MIN, f32::max);
    ways.map(reach).fold(f32::MAX, f32::min)
}

#[test]
fn flat_bases_are_carried_by_points_that_stay_put() {
    let mut dice = Dice::new();
    for (i, below) in [FLOOR, CUBE, DRUM, prism(6), prism(24)].into_iter().enumerate() {
        for (j, above) in [CUBE, DRUM, CONE, prism(6), prism(24)].into_iter().enumerate() {
            let mut jumps = 0;
            for _ in 0..100 {
                let aside = dice.pick(&[0.0, 0.002, 0.05, 0.25]);
                let center = Vec3 { y: 0.9997, ..dice.point::<Vec3>(1.0) * aside };
                let twist = Quat::from_axis_angle(Vec3::Y, dice.pick(&[0.0, 1e-3, 1.0]) * dice.number(0.0, TAU));
                let [now, next] = [(); 2].map(|()| {
                    both_ways(&below, &above, &Pose::new(center + dice.point(1e-6), twist.turned(dice.point(1e-5))))
                });
                for (now, next) in now.iter().zip(&next) {
                    let case = || std::format!("{j} on {i}: {center:?} {twist:?} {:?}", now.points());
                    assert!((now.normal - Vec3::Y).length() < 1e-4, "{:?} {}", now.normal, case());
                    assert!(now.points().iter().all(|p| (p.separation + 0.0003).abs() < 1e-4), "{}", case());
                    assert!(footing(now, center) > if aside < 0.1 { 0.15 } else { 0.0 }, "{}", case());
                    let stays = |at: Vec3| next.points().iter().any(|p| (p.position - at).length() < 0.01);
                    jumps += usize::from(!now.points().iter().all(|p| stays(p.position)));
                }
            }
            assert!(jumps <= 4, "{jumps} of 200 jump: {j} on {i}");
        }
    }
}

#[test]
fn a_tilted_base_touches_at_the_lowest_point_of_its_rim() {
    for (k, tilt) in (0..40_u8).zip([0.01_f32, 0.1, 0.7, 1.2].into_iter().cycle()) {
        let rotation = Quat::from_axis_angle(Vec3::Z, tilt) * Quat::from_axis_angle(Vec3::Y, f32::from(k));
        let lowest = Vec3::new(0.5 * (tilt.sin() - tilt.cos()), -0.5 * (tilt.sin() + tilt.cos()), 0.0);
        for found in both_ways(&FLOOR, &DRUM, &Pose::new(Vec3::Y * 0.5 - lowest, rotation)) {
            assert!(found.points().iter().any(|p| (p.position - Vec3::Y * 0.5).length() < 0.01 && p.separation < 1e-4));
        }
    }
}

/// Checks for a point under each end of a line that lies along Z.
fn assert_lies_on_two_points(below: &Convex<D3>, above: &Convex<D3>, pose: &Pose<D3>, normal: Vec3, length: f32) {
    for found in both_ways(below, above, pose) {
        let case = || std::format!("{below:?} {above:?} {pose:?} {:?} {:?}", found.normal, found.points());
        let [first, second] = found.points() else { panic!("{}", case()) };
        assert!((found.normal - normal).length() < 1e-3, "{}", case());
        assert!(((first.position - second.position).length() - length).abs() < 0.01, "{}", case());
        assert!(first.separation.abs().max(second.separation.abs()) < 1e-4, "{}", case());
    }
}

#[test]
fn round_sides_roll_on_two_points_without_bumps() {
    let ground = [Vec3::new(-9.0, 0.5, -9.0), Vec3::new(9.0, 0.5, -9.0), Vec3::new(0.0, 0.5, 9.0)];
    let lean = 0.5_f32.atan();
    for k in 0..200_u8 {
        let lying = |angle| Quat::from_axis_angle(Vec3::X, angle) * Quat::from_axis_angle(Vec3::Y, 0.1 * f32::from(k));
        for (shape, angle, height, length) in [
            (DRUM, FRAC_PI_2, 0.5, 1.0),
            (PILL, FRAC_PI_2, 0.5, 1.0),
            (CONE, FRAC_PI_2 + lean, 0.5 * lean.sin(), 1.25_f32.sqrt()),
        ] {
            let pose = Pose::new([0.3, 0.5 + height, 0.1], lying(angle));
            assert_lies_on_two_points(&FLOOR, &shape, &pose, Vec3::Y, length);
            with_triangle(ground, |ground| assert_lies_on_two_points(ground, &shape, &pose, Vec3::Y, length));
        }
    }
}

#[test]
fn logs_lie_on_two_points_against_logs_and_edges() {
    for k in 0..50_u8 {
        let way = Quat::from_axis_angle(Vec3::Y, -0.03 * f32::from(k + 1)) * Vec3::X;
        let spin = Quat::from_axis_angle(Vec3::Y, f32::from(k));
        for above in [DRUM, PILL] {
            for (below, edge) in [(DRUM, way * 0.5), (PILL, way * 0.5), (CUBE, Vec3::new(0.5, 0.0, 0.5))] {
                let pose = Pose::new(edge + way * 0.5 + Vec3::Y * 0.25, spin);
                assert_lies_on_two_points(&below, &above, &pose, way, 0.75);
            }
        }
    }
}

#[test]
fn corners_that_pass_each_other_get_the_way_between_them() {
    let square = Convex::Box::<D2> { half: Vec2::splat(0.5) };
    let flat = manifold_of(&square, &square, &Pose::at(Vec2::splat(1.01)), TOL);
    assert!(flat.count == 1 && (flat.normal - Vec2::splat(FRAC_1_SQRT_2)).length() < 1e-4);
    for offset in [Vec3::new(0.01, 0.01, -1.0), Vec3::new(0.002, 0.018, -1.0), Vec3::splat(0.01)] {
        let gap = offset.max_each(Vec3::ZERO);
        for found in both_ways(&CUBE, &CUBE, &Pose::at(Vec3::ONE + offset)) {
            assert!((found.normal - gap / gap.length()).length() < 1e-3, "{offset:?} {:?}", found.normal);
            assert!(found.count > 0 && found.points().iter().all(|p| (p.separation - gap.length()).abs() < 1e-5));
        }
    }
    assert_eq!(manifold_of(&CUBE, &CUBE, &Pose::at(Vec3::splat(1.015)), TOL).count, 0);
}

#[test]
fn flat_sides_rest_on_two_points_in_2d() {
    let floor = Convex::Box::<D2> { half: Vec2::new(500.0, 0.5) };
    let corners = [Vec2::new(-0.5, -0.5), Vec2::new(-0.5, 0.5), Vec2::X];
    let wedge = Convex::Hull { hull: D2::hull(&corners).unwrap(), scale: Vec2::ONE };
    for shape in [Convex::Box { half: Vec2::splat(0.5) }, Convex::Capsule { radius: 0.5, half_height: 0.5 }, wedge] {
        for (x, left, right) in [(0.0, -0.5, 0.5), (400.0, 399.5, 400.5), (499.75, 499.25, 500.0)] {
            let found = manifold_of(&floor, &shape, &Pose::new([x, 0.999], FRAC_PI_2), TOL);
            let [first, second] = found.points() else { panic!("{shape:?} {x}") };
            let (low, high) = (first.position.x.min(second.position.x), first.position.x.max(second.position.x));
            assert!(found.normal == Vec2::Y && (low - left).abs() < 1e-3 && (high - right).abs() < 1e-3);
            assert!((first.separation + 0.001).abs() < 1e-5 && (second.separation + 0.001).abs() < 1e-5);
        }
    }
}
