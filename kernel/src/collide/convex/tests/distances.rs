//! `separation` and `contains`: the closed forms, SAT, GJK and EPA.

use std::vec::Vec;

use super::dice::{Buildable, Dice};
use super::reference::{Solid, V};
use super::{SLOP, TOL, manifold_of};
use crate::collide::convex::{Sweep, cast, contains, raycast, separation, time_of_impact};
use crate::math::{D2, D3, Pose, Quat, Vec3, Vector};
use crate::shape::Convex;

/// The gap along the normal bounds the distance from below, and a point on each shape bounds it from above. An overlap
/// has no such proof, so a search tries to find a shorter way out.
fn holds_to_the_reference<D: Buildable>(cases: usize, unit: f32) {
    let mut dice = Dice::new();
    dice.unit = unit;
    dice.pairs::<D>(cases, |_, a, b, pose| {
        let found = separation(a, b, &pose, SLOP * unit);
        let (first, second) = (Solid::new(a, &Pose::IDENTITY), Solid::new(b, &pose));
        let (normal, point, distance) = (V::of(found.normal), V::of(found.point), f64::from(found.distance));
        let case = || std::format!("{a:?}\n{b:?}\n{pose:?}\n{found:?}");
        let slop = f64::from(SLOP * unit);
        assert!((normal.length() - 1.0).abs() < 1e-5, "{}", case());
        assert!((first.gap(&second, normal) - distance).abs() < 0.01 * slop, "{}", case());
        let off = first.distance(point).max(second.distance(point + normal * distance));
        assert!(off < 0.1 * slop + 0.02 * distance.abs(), "{off} off a surface: {}", case());
        let missed = first.search(&second) - distance;
        let allowed = if distance > 0.0 { 0.02 * slop } else { 0.1 * slop - 0.01 * distance };
        assert!(missed < allowed, "a gap is wider by {missed}: {}", case());
    });
}

#[test]
fn distances_and_depths_in_2d() {
    holds_to_the_reference::<D2>(4000, 1.0);
}

#[test]
fn distances_and_depths_in_3d() {
    holds_to_the_reference::<D3>(4000, 1.0);
}

#[test]
fn tolerances_follow_the_length_unit() {
    for unit in [0.01, 1000.0] {
        holds_to_the_reference::<D2>(300, unit);
        holds_to_the_reference::<D3>(300, unit);
    }
}

#[test]
fn hulls_with_too_many_edges_for_sat() {
    let mut dice = Dice::new();
    let points: Vec<Vec3> = (0..60).map(|_| dice.direction()).collect();
    let rock = Convex::Hull { hull: D3::hull(&points).unwrap(), scale: Vec3::new(1.0, 0.4, 0.7) };
    let first = Solid::new(&rock, &Pose::IDENTITY);
    for _ in 0..200 {
        let pose = dice.pose::<D3>();
        let (found, second) = (separation(&rock, &rock, &pose, SLOP), Solid::new(&rock, &pose));
        let distance = f64::from(found.distance);
        assert!((first.gap(&second, V::of(found.normal)) - distance).abs() < 1e-4);
        for _ in 0..300 {
            assert!(first.gap(&second, V::of(dice.direction::<Vec3>())) < distance + 0.01 * distance.abs() + 1e-4);
        }
    }
}

fn points_match_the_reference<D: Buildable>() {
    let mut dice = Dice::new();
    for _ in 0..3000 {
        dice.shake();
        dice.with_shape::<D>(&mut |dice, shape| {
            let point = dice.point(1.0);
            let expected = Solid::new(shape, &Pose::IDENTITY).distance(V::of(point));
            let found = separation(shape, &Convex::Ball { radius: 0.0 }, &Pose::at(point), SLOP);
            assert!((f64::from(found.distance) - expected).abs() < 2e-5, "{shape:?} {point:?} {found:?} {expected}");
            assert!(expected.abs() < 2e-5 || contains(shape, point) == (expected < 0.0));
        });
    }
}

#[test]
fn points() {
    points_match_the_reference::<D2>();
    points_match_the_reference::<D3>();
}

#[test]
fn coincident_shapes_leave_by_their_thinnest_way() {
    let cases = [
        (Convex::Box::<D3> { half: Vec3::ONE }, 2.0),
        (Convex::Ball { radius: 0.5 }, 1.0),
        (Convex::Capsule { radius: 0.25, half_height: 1.0 }, 0.5),
        (Convex::Cylinder { radius: 0.5, half_height: 1.0 }, 1.0),
        (Convex::Cylinder { radius: 1.0, half_height: 0.25 }, 0.5),
        (Convex::Cone { radius: 1.0, half_height: 0.25 }, 0.5 / 1.25_f32.sqrt() * 2.0),
    ];
    for (shape, most) in cases {
        let found = separation(&shape, &shape, &Pose::IDENTITY, SLOP);
        let solid = Solid::new(&shape, &Pose::IDENTITY);
        assert!(-found.distance < most + 1e-4, "{shape:?} {found:?}");
        assert!((f64::from(found.distance) - solid.search(&solid)).abs() < 1e-3, "{shape:?} {found:?}");
        assert!(manifold_of(&shape, &shape, &Pose::IDENTITY, TOL).count > 0);
    }
}

#[test]
fn the_rim_of_a_wide_floor_is_as_precise_as_f32() {
    let floor = Convex::Box { half: Vec3::new(500.0, 0.5, 500.0) };
    let cone = Convex::Cone { radius: 0.3, half_height: 0.3 };
    let (mut dice, first) = (Dice::new(), Solid::new(&floor, &Pose::IDENTITY));
    for _ in 0..300 {
        let turn = Quat::from_axis_angle(dice.direction::<Vec3>(), dice.number(0.0, 3.0));
        let pose = Pose::<D3>::new([dice.number(500.0, 500.3), 0.8, dice.number(-400.0, 400.0)], turn);
        let missed =
            first.search(&Solid::new(&cone, &pose)) - f64::from(separation(&floor, &cone, &pose, SLOP).distance);
        assert!(missed.abs() < 3e-4, "{missed} {pose:?}");
    }
}

fn stays_finite<D: Buildable>() {
    let mut dice = Dice::new();
    let sizes = [1e-38, 1e-22, 1e-9, 1.0, 1e9, 1e19, 1e37];
    for _ in 0..3000 {
        dice.shake();
        let [a, b] = [(); 2].map(|()| {
            let (shape, size) = (dice.solid::<D>(), dice.pick(&sizes));
            let flattened = D::Vector::from_fn(|i| if i == 1 { 1.0 } else { size });
            shape.scaled(dice.pick(&[D::Vector::splat(size), flattened])).unwrap_or(shape)
        });
        let mut pose = dice.pose::<D>();
        pose.position *= dice.pick(&sizes);
        let (direction, case) = (dice.direction(), std::format!("{a:?} {b:?} {pose:?}"));

        let manifold = manifold_of(&a, &b, &pose, TOL);
        for point in manifold.points() {
            assert!(
                point.position.is_finite() && point.separation.is_finite() && manifold.normal.is_finite(),
                "{case}"
            );
        }
        let found = separation(&a, &b, &pose, SLOP);
        assert!(found.point.is_finite() && found.distance.is_finite() && found.normal.is_finite(), "{case}");
        let ray = raycast(&a, pose.position, direction, f32::INFINITY, false);
        for hit in [ray, cast(&a, &b, &pose, direction, f32::INFINITY, 0.0, SLOP)].into_iter().flatten() {
            assert!(hit.point.is_finite() && hit.distance.is_finite() && hit.normal.is_finite(), "{case}");
        }
        let moving = Sweep { start: pose, pivot: pose.position, translation: direction, turn: D::Angular::ONE };
        let other = Sweep { start: Pose::IDENTITY, pivot: D::Vector::ZERO, ..moving };
        assert!(time_of_impact(&a, &other, &b, &moving, 1.0, SLOP).is_none_or(|t| (0.0..=1.0).contains(&t)), "{case}");
    }
}

#[test]
fn absurd_sizes_give_no_nan() {
    stays_finite::<D2>();
    stays_finite::<D3>();
}
