//! The formulas of fields and planets, against `f64` references.

use mote_physics::math::{Space, Vector, sin};
use mote_physics::shape::{
    Field, HeightTable, Heightfield2, Heightfield3, Heights, SphericalHeightfield, Union, central_gravity,
};
use mote_physics::{D2, D3, Error, Shape, Vec2, Vec3};
use proptest::prelude::*;

use crate::common::seeded;

type Triple = [f64; 3];

fn dot(a: Triple, b: Triple) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn wide<V: Vector>(v: V) -> Triple {
    [0, 1, 2].map(|i| v.get(i).into())
}

fn narrow<V: Vector>(v: [f32; 3]) -> V {
    V::from_fn(|i| v[i])
}

fn apart<V: Vector>(v: V, expected: Triple) -> f64 {
    let difference = [0, 1, 2].map(|i| f64::from(v.get(i)) - expected[i]);
    dot(difference, difference).sqrt()
}

/// h = amplitude · sin(frequency · direction + phase).
#[derive(Clone, Copy, Debug)]
struct Hills {
    center: [f32; 3],
    radius: f32,
    amplitude: f32,
    frequency: [f32; 3],
    phase: f32,
}

impl Hills {
    fn slope<D: Space>(&self) -> f32 {
        self.amplitude * narrow::<D::Vector>(self.frequency).length() / self.radius
    }

    fn planet<D: Space>(self) -> SphericalHeightfield<D, impl Heights<D>> {
        let height =
            move |up: D::Vector| self.amplitude * sin(narrow::<D::Vector>(self.frequency).dot(up) + self.phase);
        SphericalHeightfield::new(self.radius, height).at(narrow(self.center)).max_slope(self.slope::<D>())
    }
}

fn triple(size: f32) -> impl Strategy<Value = [f32; 3]> {
    prop::array::uniform3(-size..size)
}

fn hills() -> impl Strategy<Value = Hills> {
    (triple(20.0), 2.0_f32..50.0, 0.0_f32..0.1, triple(6.0), 0.0_f32..6.0).prop_map(
        |(center, radius, share, frequency, phase)| Hills {
            center,
            radius,
            amplitude: share * radius,
            frequency,
            phase,
        },
    )
}

/// The point `height` radii from the centre.
fn above<D: Space>(hills: &Hills, direction: [f32; 3], height: f32) -> D::Vector {
    let up = narrow::<D::Vector>(direction).normalized().unwrap_or(D::Vector::axis(0));
    narrow::<D::Vector>(hills.center) + up * (height * hills.radius)
}

fn matches_the_reference<D: Space>(hills: Hills, direction: [f32; 3], height: f32) {
    let (planet, point) = (hills.planet::<D>(), above::<D>(&hills, direction, height));
    let (center, frequency) = (wide(planet.center()), wide(narrow::<D::Vector>(hills.frequency)));
    let arm = [0, 1, 2].map(|i| wide(point)[i] - center[i]);
    let r = dot(arm, arm).sqrt();
    let up = arm.map(|x| x / r);
    let (amplitude, angle) = (f64::from(hills.amplitude), dot(frequency, up) + f64::from(hills.phase));
    let surface = f64::from(planet.radius()) + amplitude * angle.sin();
    let close = |value: f32, expected: f64| (f64::from(value) - expected).abs() < 2e-6 * (r + surface + 20.0);

    assert!(close(planet.surface_radius(narrow(up.map(|x| x as f32))), surface));
    assert!(close(planet.radial_height(point), r - surface));
    assert!(close(planet.distance(point), (r - surface) / f64::from(hills.slope::<D>()).hypot(1.0)));
    assert!(apart(planet.surface_point(point), [0, 1, 2].map(|i| center[i] + up[i] * surface)) < 1e-4);

    // The exact gradient: the frequency's part along the surface.
    let normal = [0, 1, 2].map(|i| up[i] - amplitude * angle.cos() * (frequency[i] - up[i] * dot(frequency, up)) / r);
    assert!(apart(planet.normal(point), normal.map(|x| x / dot(normal, normal).sqrt())) < 1e-3);
    assert!((planet.normal(point).length() - 1.0).abs() < 1e-6);
    assert!(apart(central_gravity(planet.center(), 9.81, point), up.map(|x| -9.81 * x)) < 1e-5);
}

fn is_lipschitz<D: Space>(hills: Hills, direction: [f32; 3], height: f32, step: [f32; 3]) {
    let (planet, from) = (hills.planet::<D>(), above::<D>(&hills, direction, height));
    // A step that is no longer than the height above the radius stays outside it.
    let step = narrow::<D::Vector>(step) * (0.57 * (height - 1.0) * hills.radius);
    assert!(
        (planet.distance(from + step) - planet.distance(from)).abs() <= step.length() + 2e-6 * (hills.radius + 20.0)
    );
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn planets_match_f64(hills in hills(), direction in triple(1.0), height in 0.7_f32..3.0) {
        matches_the_reference::<D2>(hills, direction, height);
        matches_the_reference::<D3>(hills, direction, height);
    }

    #[test]
    fn planets_are_1_lipschitz(hills in hills(), direction in triple(1.0), height in 1.0_f32..1.3, step in triple(1.0)) {
        is_lipschitz::<D2>(hills, direction, height, step);
        is_lipschitz::<D3>(hills, direction, height, step);
    }

    #[test]
    fn flat_heightfields_are_1_lipschitz(heights in prop::array::uniform12(-2.0_f32..2.0), from in triple(4.0), step in triple(0.5)) {
        let (from, step) = (Vec3::from(from), Vec3::from(step));
        let terrain = Heightfield3::new(&heights, 4, 0.8);
        assert!((terrain.distance(from + step) - terrain.distance(from)).abs() <= step.length() + 1e-5);
        let (from, step, profile) = (Vec2::new(from.x, from.y), Vec2::new(step.x, step.y), Heightfield2::new(&heights, 0.3));
        assert!((profile.distance(from + step) - profile.distance(from)).abs() <= step.length() + 1e-5);
    }

    #[test]
    fn a_union_is_the_nearer_field(hills in hills(), direction in triple(1.0), height in 0.7_f32..2.0) {
        let (land, point) = (hills.planet::<D3>(), above::<D3>(&hills, direction, height));
        let sea = SphericalHeightfield::<D3, _>::new(hills.radius, 0.0).at(land.center());
        let nearer: &dyn Field<Space = D3> = if land.distance(point) <= sea.distance(point) { &land } else { &sea };
        let union = Union::new(&land, &sea);
        assert_eq!((union.distance(point), union.normal(point)), (nearer.distance(point), nearer.normal(point)));
        assert!(union.distance(union.surface_point(point)).abs() < 1e-4);
    }

    /// Linear interpolation over a step of s errs by at most s² · |h″| / 8 on each axis.
    #[test]
    fn tables_follow_the_function_that_they_sample(direction in triple(1.0)) {
        fn error<D: Space>(count: usize, direction: [f32; 3]) -> f32 where for<'a> HeightTable<'a, D>: Heights<D> {
            let height = |up: D::Vector| up.dot(narrow([0.6, -0.3, 0.7]));
            let samples: Vec<_> = (0..count).map(|i| height(HeightTable::<D>::direction(count, i))).collect();
            let up = narrow::<D::Vector>(direction).normalized().unwrap();
            (HeightTable::<D>::new(&samples).height(up) - height(up)).abs()
        }
        assert!(error::<D2>(64, direction) < 0.0013);
        assert!(error::<D3>(6 * 9 * 9, direction) < 0.02);
    }
}

#[test]
fn the_normal_is_a_central_difference_over_the_step() {
    // At the pole h = sin(4x) rises by sin(4 sin a) to each side.
    let planet = SphericalHeightfield::<D2, _>::new(10.0, |up: Vec2| sin(4.0 * up.x)).normal_step(0.5);
    let slope = (4.0 * 0.5_f64.sin()).sin() / 0.5 / 20.0;
    assert!(apart(planet.normal(Vec2::new(0.0, 20.0)), [-slope, 1.0, 0.0].map(|x| x / slope.hypot(1.0))) < 1e-6);
}

#[test]
fn the_centre_is_up_and_weightless() {
    let center = Vec3::new(1.0, 2.0, 3.0);
    let planet = SphericalHeightfield::<D3, _>::new(10.0, |up: Vec3| up.x + 2.0 * up.y).at(center);
    assert_eq!((planet.normal(center), planet.radial_height(center)), (Vec3::Y, -12.0));
    for point in [center, Vec3::new(f32::NAN, 0.0, 0.0), Vec3::new(0.0, f32::INFINITY, 0.0)] {
        assert_eq!(central_gravity(center, 9.81, point), Vec3::ZERO);
    }
}

#[test]
fn a_flat_heightfield_is_its_plane() {
    // y = x/2 + 2z, which goes on level beyond the last samples.
    let terrain = Heightfield3::new(&[0.0, 1.0, 2.0, 4.0, 5.0, 6.0], 3, 2.0);
    let length = 5.25_f64.sqrt();
    for point in [Vec3::new(3.0, 9.0, 0.5), Vec3::new(1.5, -1.0, 1.9)] {
        let expected = f64::from(point.y - point.x / 2.0 - 2.0 * point.z) / length;
        assert!((f64::from(terrain.distance(point)) - expected).abs() < 1e-6);
        assert!(apart(terrain.normal(point), [-0.5, 1.0, -2.0].map(|x| x / length)) < 1e-6);
    }
    let beyond = Vec3::new(9.0, 0.0, 9.0);
    assert_eq!((terrain.surface_point(beyond).y, terrain.normal(beyond)), (6.0, Vec3::Y));
}

#[test]
fn the_surface_is_found_however_much_a_field_understates() {
    struct Shy(f32);
    impl Field for Shy {
        type Space = D2;
        fn distance(&self, point: Vec2) -> f32 {
            self.0 * (point.length() - 3.0)
        }
        fn normal(&self, point: Vec2) -> Vec2 {
            point / point.length()
        }
    }
    for factor in [1.0, 0.5, 0.1, 0.01] {
        for scale in [0.5, 1.002, 3.0] {
            assert!(apart(Shy(factor).surface_point(Vec2::new(1.8, 2.4) * scale), [1.8, 2.4, 0.0]) < 1e-3);
        }
    }
}

#[test]
fn bad_planets_are_refused() {
    let planet = |radius| SphericalHeightfield::<D3, _>::new(radius, 0.0);
    let good = planet(1.0);
    let cases = [
        (planet(0.0), Error::NotPositive("radius")),
        (planet(-1.0), Error::NotPositive("radius")),
        (planet(f32::INFINITY), Error::NotFinite("radius")),
        (good.at(Vec3::new(0.0, f32::NAN, 0.0)), Error::NotFinite("center")),
        (good.max_slope(-0.1), Error::Negative("max_slope")),
        (good.max_slope(f32::NAN), Error::NotFinite("max_slope")),
        (good.normal_step(0.0), Error::NotPositive("normal_step")),
        (good.normal_step(f32::INFINITY), Error::NotFinite("normal_step")),
        (SphericalHeightfield::new(1.0, f32::NAN), Error::NotFinite("heights")),
    ];
    assert_eq!(Shape::field(&good).validate(), Ok(()));
    for (bad, error) in cases {
        assert_eq!(bad.validate(), Err(error));
        assert_eq!(Shape::field(&Union::new(good, bad)).validate(), Err(error));
    }
    let table = |samples| SphericalHeightfield::<D3, _>::new(1.0, HeightTable::new(samples)).validate();
    assert_eq!((table(&[0.0; 24]), table(&[0.0; 25])), (Ok(()), Err(Error::LengthMismatch("heights"))));
    assert!(Shape::field(&good).scaled([1.0, 2.0, 1.0]).is_err());
}
