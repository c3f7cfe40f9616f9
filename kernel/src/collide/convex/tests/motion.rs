//! Rays, casts and times of impact.

use super::SLOP;
use super::dice::{Buildable, Dice};
use super::reference::{Solid, V};
use crate::collide::convex::{Sweep, cast, raycast, separation, time_of_impact};
use crate::math::{D2, D3, Pose, Quat, Space, Vec2, Vec3, Vector};
use crate::shape::{Convex, with_segment, with_triangle};

/// The least value of a convex function.
fn least(mut low: f64, mut high: f64, f: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..36 {
        let (left, right) = (low + (high - low) * 0.45, low + (high - low) * 0.55);
        if f(left) < f(right) { high = right } else { low = left }
    }
    f(low)
}

fn rays_hold<D: Buildable>() {
    let (mut dice, mut hits) = (Dice::new(), 0);
    for _ in 0..2500 {
        dice.shake();
        dice.with_shape::<D>(&mut |dice, shape| {
            let solid = Solid::new(shape, &Pose::IDENTITY);
            let direction = dice.direction::<D::Vector>();
            let origin = dice.point::<D::Vector>(0.7) - direction * dice.pick(&[0.0, 2.0, 50.0]);
            let at = |t: f64| solid.distance(V::of(origin) + V::of(direction) * t);
            let found = raycast(shape, origin, direction, f32::INFINITY, false);
            let case = || std::format!("{shape:?} {origin:?} {direction:?} {found:?}");
            let Some(hit) = found else { return assert!(least(0.0, 60.0, at) > -1e-4, "missed: {}", case()) };
            hits += 1;
            assert!(at(hit.distance.into()).abs() < 1e-4, "not on the surface: {}", case());
            assert!(hit.normal.dot(direction) < 1e-3 && (hit.normal.length() - 1.0).abs() < 1e-5, "{}", case());
            if at(0.0).abs() > 1e-4 {
                // The normal's plane touches the shape at the hit, so the ray met it nowhere before.
                let outward = V::of(hit.normal) * at(0.0).signum();
                assert!(solid.reach(outward) - outward.dot(V::of(hit.point)) < 2e-4, "the normal: {}", case());
                let first = raycast(shape, origin, direction, f32::INFINITY, true).unwrap();
                assert_eq!(first.distance, if at(0.0) < 0.0 { 0.0 } else { hit.distance });
                assert!(raycast(shape, origin, direction, hit.distance - 1e-3, false).is_none());
            }
        });
    }
    assert!(hits > 500);
}

#[test]
fn rays() {
    rays_hold::<D2>();
    rays_hold::<D3>();
}

#[test]
fn no_ray_slips_between_facets() {
    let mut dice = Dice::new();
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| dice.point::<Vec3>(5.0));
        let (aside, origin) = (dice.point::<Vec3>(5.0), dice.point::<Vec3>(20.0));
        let direction = (a + (b - a) * dice.number(0.0, 1.0) - origin).normalized().unwrap();
        let hits = |c| with_triangle::<D3, _>([a, b, c], |t| raycast(t, origin, direction, 1e6, true).is_some());
        assert!(hits(a + aside) || hits(a - aside));

        let [a, aside, origin] = [(); 3].map(|()| dice.point::<Vec2>(5.0));
        let direction = (a - origin).normalized().unwrap();
        let hit = |b| with_segment::<D2, _>([a, b], |segment| raycast(segment, origin, direction, 1e6, true));
        assert!(hit(a + aside).or(hit(a - aside)).is_some());
    }
}

#[test]
fn a_ray_along_a_segment_hits_its_end() {
    let along = Vec2::new(0.6, 0.8);
    let hit = with_segment::<D2, _>([along * 7.0, along * 2.0], |segment| raycast(segment, -along, along, 9.0, true));
    assert!((hit.unwrap().distance - 3.0).abs() < 1e-5 && (hit.unwrap().normal + along).length() < 1e-5);
}

fn casts_hold<D: Buildable>() {
    let mut hits = 0;
    Dice::new().pairs::<D>(2500, |dice, a, b, mut pose| {
        let (direction, gap) = (dice.direction::<D::Vector>(), dice.pick(&[0.0, 0.01]));
        pose.position -= direction * dice.pick(&[0.5, 4.0, 30.0]);
        let moved = |t: f32| Pose { position: pose.position + direction * t, ..pose };
        let distance = |t: f64| f64::from(separation(a, b, &moved(t as f32), SLOP).distance - gap);
        let found = cast(a, b, &pose, direction, 100.0, gap, SLOP);
        let case = || std::format!("{a:?}\n{b:?}\n{pose:?}\n{direction:?} {gap} {found:?}");
        let Some(hit) = found else { return assert!(least(0.0, 40.0, distance) > -1e-4, "missed: {}", case()) };
        if hit.distance == 0.0 {
            return assert!(distance(0.0) < 1e-4, "{}", case());
        }
        hits += 1;
        // The shapes are `gap` apart across a plane that the motion runs into, so they were never nearer.
        let (first, second) = (Solid::new(a, &Pose::IDENTITY), Solid::new(b, &moved(hit.distance)));
        assert!((first.gap(&second, V::of(hit.normal)) - f64::from(gap)).abs() < 1e-4, "the plane: {}", case());
        assert!(hit.normal.dot(direction) < 0.0, "{}", case());
        assert!(first.search(&second) < f64::from(gap) + 2e-4, "stopped short: {}", case());
        assert!(first.distance(V::of(hit.point)).abs() < 1e-3, "the point: {}", case());
        assert!(second.distance(V::of(hit.point)) < f64::from(gap) + 1e-3, "the point: {}", case());
    });
    assert!(hits > 800);
}

#[test]
fn casts() {
    casts_hold::<D2>();
    casts_hold::<D3>();
}

#[test]
fn casts_onto_a_wide_floor_have_its_normal() {
    let (mut dice, floor) = (Dice::new(), Convex::Box::<D3> { half: Vec3::new(500.0, 0.5, 500.0) });
    for _ in 0..500 {
        dice.shake();
        let (shape, mut pose) = (dice.solid::<D3>(), dice.pose::<D3>());
        pose.position = Vec3::new(dice.number(-490.0, 490.0), 3.0, dice.number(-490.0, 490.0));
        let hit = cast(&floor, &shape, &pose, -Vec3::Y, 1e6, 0.0, SLOP).unwrap();
        let expected = -Solid::new(&shape, &pose).reach(V(0.0, -1.0, 0.0)) - 0.5;
        assert!((f64::from(hit.distance) - expected).abs() < 1e-5 && hit.normal == Vec3::Y, "{shape:?} {hit:?}");
    }
}

fn still<D: Space>() -> Sweep<D> {
    Sweep { start: Pose::IDENTITY, pivot: D::Vector::ZERO, translation: D::Vector::ZERO, turn: D::Angular::ZERO }
}

fn impacts_hold<D: Buildable>() {
    let mut hits = 0;
    Dice::new().pairs::<D>(1000, |dice, a, b, mut start| {
        let translation = dice.point::<D::Vector>(3.0);
        start.position -= translation * dice.pick(&[0.0, 0.7]);
        let mut turn = || dice.point::<D::Angular>(1.0) * dice.pick(&[0.0, 0.2, 1.5]);
        let (sweep_a, turn) = (Sweep { turn: turn(), ..still::<D>() }, turn());
        let sweep_b = Sweep { start, pivot: start.position + dice.point(0.2), translation, turn };
        let found = time_of_impact(a, &sweep_a, b, &sweep_b, 1.0, SLOP);
        let distance = |t: f32| separation(a, b, &sweep_a.at(t).relative(&sweep_b.at(t)), SLOP).distance;
        let case = || std::format!("{a:?}\n{b:?}\n{sweep_a:?}\n{sweep_b:?}\n{found:?}");
        let start = distance(0.0).min(0.0);
        for sample in 0..=100 {
            let t = found.unwrap_or(1.0) * sample as f32 / 100.0;
            assert!(distance(t) > start * 1.01 - 1.2 * SLOP, "late, at {t}: {}", case());
        }
        if let Some(t) = found {
            hits += 1;
            assert!(distance(t) < start + 0.02 * SLOP, "early: {}", case());
        }
    });
    assert!(hits > 300);
}

#[test]
fn times_of_impact() {
    impacts_hold::<D2>();
    impacts_hold::<D3>();
}

#[test]
fn a_spinning_plank_meets_a_post_between_two_clear_poses() {
    // The plank's side reaches the post when sin(1 − angle) = (0.01 + 0.02) / 1.5.
    let (plank, post) = (Convex::Box::<D2> { half: Vec2::new(2.0, 0.01) }, Convex::Ball { radius: 0.02 });
    let start = Pose::at(Vec2::new(1.0_f32.cos(), 1.0_f32.sin()) * 1.5);
    let (spinning, fixed) = (Sweep { turn: 2.0, ..still() }, Sweep { start, pivot: start.position, ..still() });
    let touch = (1.0 - 0.02_f32.asin()) / 2.0;
    for t in [
        time_of_impact(&plank, &spinning, &post, &fixed, 1.0, SLOP),
        time_of_impact(&post, &fixed, &plank, &spinning, 1.0, SLOP),
    ] {
        assert!((touch..=touch + SLOP / 3.0).contains(&t.unwrap()), "{t:?}");
    }
}

#[test]
fn a_thin_plate_stops_before_it_is_through_a_triangle() {
    let plate = Convex::Box::<D3> { half: Vec3::new(0.2, 0.001, 0.2) };
    let falling = Sweep { start: Pose::at(Vec3::Y), pivot: Vec3::Y, translation: Vec3::Y * -2.0, ..still() };
    let corners = [Vec3::new(-5.0, 0.0, -5.0), Vec3::new(5.0, 0.0, -5.0), Vec3::new(0.0, 0.0, 5.0)];
    let t = with_triangle(corners, |triangle| time_of_impact(triangle, &still(), &plate, &falling, 1.0, SLOP));
    assert!((0.0001..0.001).contains(&falling.at(t.unwrap()).position.y));
}

#[test]
fn rolling_fast_along_a_floor_is_no_impact() {
    let floor = Convex::Box::<D3> { half: Vec3::new(500.0, 0.5, 500.0) };
    let start = Pose::new([0.0, 1.0, 0.0], Quat::from_axis_angle(Vec3::X, core::f32::consts::FRAC_PI_2));
    let rolling = Sweep { start, pivot: start.position, translation: Vec3::X, turn: Vec3::Z * -2.0 };
    for wheel in [Convex::Ball { radius: 0.5 }, Convex::Cylinder { radius: 0.5, half_height: 0.2 }] {
        assert_eq!(time_of_impact(&wheel, &rolling, &floor, &still(), 1.0, SLOP), None);
    }
}
