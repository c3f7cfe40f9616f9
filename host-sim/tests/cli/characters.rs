//! The bundled scenes with a character.

use std::f32::consts::{PI, TAU};

use host_sim::Scene;

#[test]
fn the_hero_walks_round_the_planet_on_land_and_sea_and_always_grounded() {
    let (mut turned, mut last, mut radii) = (0.0, 0.0, Vec::new());
    let outcome = Scene::load("planet-3d").unwrap().trace(|line| {
        let hero = line.bodies.iter().find(|body| &*body.name == "hero").unwrap();
        assert_eq!(hero.grounded, Some(true), "step {}", line.step);
        let [x, y, z] = [0, 1, 2].map(|i| hero.position[i]);
        turned += (x.atan2(y) - last + PI).rem_euclid(TAU) - PI;
        last = x.atan2(y);
        radii.push(x.hypot(y).hypot(z));
    });
    assert_eq!(outcome.unwrap().failures(), [""; 0]);
    assert!(turned > TAU, "{turned}");
    // The sea is at radius 4.9, and the hero's middle 0.91 above its ground.
    assert!(radii.iter().all(|&radius| radius > 5.808));
    assert!(radii.iter().any(|&radius| radius < 5.812) && radii.iter().any(|&radius| radius > 6.1));
}

#[test]
fn the_walks_are_grounded_and_keep_their_pace() {
    for name in ["walk-2d", "walk-3d"] {
        let mut x = 0.0;
        let outcome = Scene::load(name).unwrap().trace(|line| {
            let hero = line.bodies.iter().find(|body| &*body.name == "hero").unwrap();
            x += 0.05;
            assert!(hero.grounded == Some(true) && (hero.position[0] - x).abs() < 0.005, "{name}, step {}", line.step);
        });
        outcome.unwrap();
    }
}
