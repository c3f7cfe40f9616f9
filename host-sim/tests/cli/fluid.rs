//! The liquid of a scene. It keeps its area, so at rest it lies area / width deep against the wall that it falls to.

use serde_json::Value;

use crate::support::{Folder, run};

const WIDTH: f64 = 3.2;
const HEIGHT: f64 = 2.4;
const DAM: &str = "[[0, 0], [1.2, 1.6]]";
const AREA: f64 = 1.2 * 1.6;
const DOWN: [f64; 2] = [0.0, -9.81];

fn tank(steps: u32, fill: &str, gravity: [f64; 2]) -> Value {
    run(format!(
        "dimension = 2\nsteps = {steps}\ngravity = {gravity:?}
        fluid = {{ cells = [32, 24], cell_size = 0.1, particles = 768, fill = {fill} }}"
    ))
}

/// The particles' x and y. All must be there, and in the tank.
fn particles(result: &Value) -> (Vec<f64>, Vec<f64>) {
    let points: Vec<(f64, f64)> = serde_json::from_value(result["fluid"]["particles"].clone()).unwrap();
    assert_eq!(points.len(), 768);
    assert!(points.iter().all(|(x, y)| (0.0..=WIDTH).contains(x) && (0.0..=HEIGHT).contains(y)));
    points.into_iter().unzip()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// An even layer of depth L has mean depth L/2 and 95% of itself below 0.95·L, and is centred on its wall.
fn assert_level(mut depths: Vec<f64>, along: &[f64], span: f64) {
    depths.sort_by(f64::total_cmp);
    let (level, surface) = (AREA / span, depths[depths.len() * 95 / 100] / 0.95);
    for ratio in [2.0 * mean(&depths) / level, surface / level, 2.0 * mean(along) / span] {
        assert!((ratio - 1.0).abs() < 0.03, "{ratio}");
    }
}

#[test]
fn without_gravity_it_stays_in_its_box() {
    let (x, y) = particles(&tank(10, "[[1, 0.4], [2.2, 2]]", [0.0; 2]));
    assert!(x.iter().all(|x| (x - 1.6).abs() <= 0.6) && y.iter().all(|y| (y - 1.2).abs() <= 0.8));
    assert!((mean(&x) - 1.6).hypot(mean(&y) - 1.2) < 0.01);
}

#[test]
fn a_dam_break_settles_level() {
    let (x, y) = particles(&tank(1800, DAM, DOWN));
    assert_level(y, &x, WIDTH);
}

#[test]
fn a_splash_gains_no_height() {
    for steps in [30, 60, 90, 150] {
        let (x, y) = particles(&tank(steps, DAM, DOWN));
        assert!((0.97 * AREA / WIDTH / 2.0..0.8).contains(&mean(&y)), "{} after {steps}", mean(&y));
        assert!(x.iter().any(|&x| x > 1.8));
    }
}

#[test]
fn a_still_pool_stays_level() {
    let (x, y) = particles(&tank(600, "[[0, 0], [3.2, 0.6]]", DOWN));
    assert_level(y, &x, WIDTH);
}

#[test]
fn under_sideways_gravity_it_lies_against_the_side() {
    let (x, y) = particles(&tank(1800, DAM, [9.81, 0.0]));
    assert_level(x.iter().map(|x| WIDTH - x).collect(), &y, HEIGHT);
}

#[test]
fn the_hash_repeats_and_covers_the_liquid() {
    let [first, again, other] = [0.0, 0.0, 0.1].map(|x| tank(30, DAM, [x, -9.81])["hash"].clone());
    assert!(first == again && first != other);
}

#[test]
fn the_bundled_liquid_fits_a_small_chip() {
    // Status 0 also says that the hashes are equal.
    let result = Folder::new().host_sim(&["run", "liquid", "--on", "m4", "--json"]).with_status(0).json();
    let target = &result["target"];
    assert!(target["instructions_max"].as_u64().unwrap() <= 700_000, "{target}");
    assert!(target["ram"].as_u64().unwrap() <= 32 * 1024, "{target}");
}
