//! The narrowphase against a reference in `f64`, on seeded random pairs and on cases that geometry decides.

mod dice;
mod distances;
mod manifolds;
mod mass;
mod motion;
mod reference;
mod resting;

use super::{CollideDim, Manifold, Tolerance};
use crate::math::Pose;
use crate::shape::Convex;

const SLOP: f32 = 0.005;
const TOL: Tolerance = Tolerance { margin: 0.02, slop: SLOP };

fn manifold_of<D: CollideDim>(a: &Convex<D>, b: &Convex<D>, b_in_a: &Pose<D>, tol: Tolerance) -> Manifold<D> {
    let mut out = Manifold::EMPTY;
    super::manifold(a, b, b_in_a, tol, &mut out);
    out
}
