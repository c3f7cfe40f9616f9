//! Mass properties and bounds, against the reference solids.

use std::vec::Vec;

use super::dice::{Buildable, Dice};
use super::reference::{Solid, V};
use crate::collide::convex::contains;
use crate::math::{D2, D3, Inertia, Pose, Vec3, Vector};
use crate::shape::Convex;

/// Integrates over a grid in the bounding box. Another test holds `contains` to the reference.
fn matches_integration<D: Buildable>(cells: usize) {
    let mut dice = Dice::new();
    for _ in 0..40 {
        let shape = dice.solid::<D>();
        let bounds = shape.aabb(&Pose::IDENTITY);
        let step = (bounds.max - bounds.min) / cells as f32;
        // An irrational jitter keeps the samples from lining up with a face.
        let sample = |cell: usize| {
            let jitter = |i: usize| (cell as f64 * [0.819_172_51, 0.671_043_61, 0.549_700_48][i]).fract() as f32;
            bounds.min + D::Vector::from_fn(|i| (cell / cells.pow(i as u32) % cells) as f32 + jitter(i)).mul_each(step)
        };
        let all = (0..cells.pow(D::Vector::LEN as u32)).map(sample);
        let inside: Vec<V> = all.filter(|&point| contains(&shape, point)).map(V::of).collect();
        let cell = f64::from(step.reduce(|a, b| a * b));
        let center = inside.iter().fold(V(0.0, 0.0, 0.0), |sum, &p| sum + p) * (1.0 / inside.len() as f64);

        let found = shape.mass();
        assert!((f64::from(found.mass) / (cell * inside.len() as f64) - 1.0).abs() < 0.01, "{shape:?}");
        assert!((V::of(found.center) - center).length() < 0.003 * V::of(bounds.max - bounds.min).length(), "{shape:?}");
        for _ in 0..6 {
            let spin = dice.direction::<D::Angular>();
            let axis = if D::IS_3D { V::of(spin) } else { V(0.0, 0.0, 1.0) };
            let moment: f64 = inside.iter().map(|&p| (p - center).cross(axis).length().powi(2) * cell).sum();
            assert!((f64::from(spin.dot(found.inertia.times(spin))) / moment - 1.0).abs() < 0.02, "{shape:?}");
        }
    }
}

#[test]
fn mass_properties_match_integration() {
    matches_integration::<D2>(200);
    matches_integration::<D3>(48);
}

#[test]
fn mass_properties_match_the_textbook() {
    use core::f32::consts::PI;
    let (radius, half_height) = (0.5, 1.0);
    let corners: Vec<Vec3> = (0..8).map(|k| Vec3::from_fn(|i| (k >> i & 1) as f32 * [1.0, 2.0, 3.0][i])).collect();
    // The mass, the height of its centre, and the moments about X and Y for unit mass.
    let cases = [
        (Convex::Ball::<D3> { radius }, PI / 6.0, 0.0, 0.1, 0.1),
        (Convex::Box { half: Vec3::new(0.5, 1.0, 1.5) }, 6.0, 0.0, 13.0 / 12.0, 10.0 / 12.0),
        (Convex::Hull { hull: D3::hull(&corners).unwrap(), scale: Vec3::ONE }, 6.0, 1.0, 13.0 / 12.0, 10.0 / 12.0),
        (Convex::Cylinder { radius, half_height }, PI / 2.0, 0.0, (0.75 + 4.0) / 12.0, 0.125),
        (Convex::Cone { radius, half_height }, PI / 6.0, -0.5, 3.0 / 80.0 + 3.0 / 20.0, 0.075),
        (Convex::Capsule { radius, half_height }, 2.0 * PI / 3.0, 0.0, 0.75 * 4.75 / 12.0 + 0.25 * 1.475, 0.11875),
    ];
    for (shape, mass, height, about_x, about_y) in cases {
        let found = shape.mass();
        let moment = |axis: Vec3| axis.dot(found.inertia * axis) / mass;
        let errors = [found.mass - mass, found.center.y - height, moment(Vec3::X) - about_x, moment(Vec3::Y) - about_y];
        assert!(errors.iter().all(|error| error.abs() < 1e-5), "{shape:?} {errors:?}");
    }
}

fn bounds_hold<D: Buildable>() {
    let mut dice = Dice::new();
    for _ in 0..500 {
        dice.shake();
        let (shape, pose) = (dice.solid::<D>(), dice.pose::<D>());
        let (bounds, solid) = (shape.aabb(&pose), Solid::new(&shape, &pose));
        for axis in (0..D::Vector::LEN).map(D::Vector::axis) {
            assert!((solid.reach(V::of(axis)) - f64::from(bounds.max.dot(axis))).abs() < 1e-5, "{shape:?}");
            assert!((solid.reach(-V::of(axis)) + f64::from(bounds.min.dot(axis))).abs() < 1e-5, "{shape:?}");
        }
        let depth = -solid.distance(V::of(pose.to_world(shape.mass().center)));
        assert!((depth - f64::from(shape.inner_radius())).abs() < 1e-5, "{shape:?}");
        let (about, direction) = (dice.point::<D::Vector>(1.0), dice.direction::<D::Vector>());
        let reach = Solid::new(&shape, &Pose::IDENTITY).reach(V::of(direction));
        assert!((reach - f64::from(shape.support(direction).dot(direction))).abs() < 1e-5, "{shape:?}");
        assert!(reach - f64::from(about.dot(direction)) < f64::from(shape.outer_radius(about)) + 1e-5, "{shape:?}");
    }
}

#[test]
fn bounds_are_tight() {
    bounds_hold::<D2>();
    bounds_hold::<D3>();
}
