//! Fields, under an `up` that changes with every move.

use std::f32::consts::TAU;

use mote_physics::math::Rotation;
use mote_physics::shape::{SphericalHeightfield, Union};

use super::levels::leak;
use super::*;
use crate::support::{assert_near, in_both_dimensions};

in_both_dimensions!(walks_round_a_planet, walks_over_hills_and_sea, a_steep_hill_is_a_wall);

impl<D: TestDim> Rig<D> {
    /// Stands the character upright on a planet at the origin, and gives `local` in its frame.
    pub(super) fn upright(&mut self, local: D::Vector) -> D::Vector {
        let (up, rotation) = (self.position().normalized().unwrap(), self.world.get(self.body).rotation());
        let rotation = (D::Rotation::between(rotation.rotate(D::xy(0.0, 1.0)), up) * rotation).normalized().unwrap();
        self.world.edit(self.body).set_rotation(rotation).unwrap();
        self.character.set_up(up).unwrap();
        rotation.rotate(local)
    }
}

fn walks_round_a_planet<D: TestDim>() {
    let planet = Body::fixed(Shape::field(leak(SphericalHeightfield::<D, _>::new(10.0, |_| 0.0))));
    for (build, press) in BUILDS.into_iter().flat_map(|build| [(build, -0.02), (build, 0.0)]) {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 10.0 + STAND), options(), &[planet]);
        let walk = rig.steer(1000, |rig| rig.upright(D::xy(TAU * (10.0 + STAND) / 1000.0, press))).always_grounded();
        walk.path.iter().for_each(|at| assert_near!(at.length(), 10.0 + STAND, 3e-3, "{build:?}"));
        assert_near!(walk.end(), D::xy(0.0, 10.0 + STAND), 0.05, "{build:?}");
        rig.steer(20, |rig| rig.upright(D::xy(0.0, press))).always_grounded().ends_still();
    }
}

/// The slope is at most 0.12, which lifts a box's middle by up to 0.3 · 0.12, and more in a hollow.
fn walks_over_hills_and_sea<D: TestDim>() {
    let height = |up: D::Vector| 0.3 * (4.0 * up.get(0)).sin();
    let land = SphericalHeightfield::<D, _>::new(10.0, height).max_slope(0.12);
    let planet = Body::fixed(Shape::field(leak(Union::new(land, SphericalHeightfield::<D, _>::new(10.0, |_| -0.1)))));
    for (build, tolerance) in [(Build::Capsule, 0.005), (Build::Box, 0.04)] {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 10.0 + STAND + 0.005), options(), &[planet]);
        let walk = rig.steer(1400, |rig| rig.upright(D::xy(0.05, -0.02))).always_grounded();
        for at in &walk.path {
            assert_near!(
                at.length() - 10.0 - height(*at / at.length()).max(-0.1),
                STAND,
                tolerance,
                "{build:?} {at:?}"
            );
        }
        let angle = walk.end().get(0).atan2(walk.end().get(1));
        assert_near!(TAU + angle, 70.0 / (10.0 + STAND), 0.05);
    }
}

/// The ground rises at 60 degrees from x = 2 on.
fn a_steep_hill_is_a_wall<D: TestDim>() {
    let height = |up: D::Vector| (17.3 * (up.get(0) - 0.2)).clamp(0.0, 3.0);
    let planet = Body::fixed(Shape::field(leak(SphericalHeightfield::<D, _>::new(10.0, height).max_slope(1.8))));
    for build in BUILDS {
        let mut rig = Rig::<D>::new(build, D::xy(0.0, 10.0 + STAND), options(), &[planet]);
        let end = rig.steer(120, |rig| rig.upright(D::xy(0.05, -0.02))).always_grounded().end();
        assert_near!(end.length(), 10.0 + STAND, 0.01, "{build:?}");
        assert_near!(end.get(0), 1.9, 0.15, "{build:?}");
    }
}
