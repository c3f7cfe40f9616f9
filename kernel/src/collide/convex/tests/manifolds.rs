//! `manifold` on random pairs. Other tests hold `separation` to the reference.

use super::dice::{Buildable, Dice};
use super::reference::{Solid, V};
use super::{SLOP, TOL, manifold_of};
use crate::collide::convex::separation;
use crate::math::{D2, D3, Pose};
use crate::shape::Convex;

fn holds_to_the_reference<D: Buildable>(cases: usize) {
    let (slop, margin) = (f64::from(SLOP), f64::from(TOL.margin));
    Dice::new().pairs::<D>(cases, |_, a, b, pose| {
        let found = manifold_of(a, b, &pose, TOL);
        let (first, second) = (Solid::new(a, &Pose::IDENTITY), Solid::new(b, &pose));
        let (normal, widest) = (V::of(found.normal), f64::from(separation(a, b, &pose, SLOP).distance));
        let case = || std::format!("{a:?}\n{b:?}\n{pose:?}\n{:?} {:?} against {widest}", found.normal, found.points());
        let Some(deepest) = found.points().iter().map(|point| f64::from(point.separation)).reduce(f64::min) else {
            return assert!(widest > margin - 0.1 * slop, "missed: {}", case());
        };
        assert!((normal.length() - 1.0).abs() < 1e-5, "{}", case());
        // Faces within 0.01 radians of parallel keep a face's normal, and their overhang is no overlap.
        let along = first.gap(&second, normal);
        assert!(deepest > along - 0.1 * slop, "too deep for {along}: {}", case());
        assert!(along > widest - 2.0 * slop - 0.02 * widest.abs(), "a poor normal: {}", case());
        // Of two shallow ways out, either may be taken.
        let shallow = widest < 0.0 && (-slop..widest).contains(&deepest);
        assert!(shallow || (deepest - widest).abs() < 0.3 * slop + 0.02 * widest.abs(), "the depth: {}", case());
        for point in found.points() {
            let (middle, half) = (V::of(point.position), 0.5 * f64::from(point.separation));
            assert!(point.separation <= TOL.margin);
            // A round face is cut along tangents, up to 3% of its radius off.
            let off = first.distance(middle - normal * half).max(second.distance(middle + normal * half));
            let round = |shape: &_| match *shape {
                Convex::Cylinder { radius, .. } | Convex::Cone { radius, .. } => radius,
                _ => 0.0,
            };
            let allowed = 1.2 * slop + 0.5 * half.abs() + 0.04 * f64::from(round(a).max(round(b)));
            assert!(off < allowed, "{off} off a surface: {}", case());
        }
    });
}

#[test]
fn manifolds_in_2d() {
    holds_to_the_reference::<D2>(4000);
}

#[test]
fn manifolds_in_3d() {
    holds_to_the_reference::<D3>(4000);
}
