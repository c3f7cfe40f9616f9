//! The liquid, against its area, free fall and linear wave theory.

use std::f32::consts::PI;

use mote_physics::grid::{CellSlot, Liquid, LiquidSettings, ParticleSlot, cell_slots};
use mote_physics::math::Vector;
use mote_physics::{Error, Vec2};
use proptest::prelude::*;

use crate::common::seeded;

const DT: f32 = 1.0 / 60.0;
const DOWN: Vec2 = Vec2::new(0.0, -9.81);

fn tank_with(cells: [usize; 2], settings: LiquidSettings) -> Liquid<'static> {
    let cells = vec![CellSlot::EMPTY; cell_slots(cells[0], cells[1])];
    Liquid::from_buffers(cells.leak(), vec![ParticleSlot::EMPTY; 2000].leak(), settings).unwrap()
}

fn tank(cells: [usize; 2], cell_size: f32) -> Liquid<'static> {
    tank_with(cells, LiquidSettings::new(cells, cell_size))
}

fn run(liquid: &mut Liquid, steps: u32, gravity: Vec2) {
    (0..steps).for_each(|_| liquid.step(DT, gravity).unwrap());
}

/// Turns the tank over and over while jerking it at 2 g.
fn shake(liquid: &mut Liquid, steps: u32) {
    for t in (0..steps).map(|step| step as f32 * DT) {
        liquid.step(DT, [20.0 * (5.0 * t).sin(), -9.81 * (0.7 * t).cos() + 12.0 * (7.3 * t).sin()]).unwrap();
        assert_in_open_cells(liquid);
    }
}

fn assert_in_open_cells(liquid: &Liquid) {
    for particle in liquid.particles() {
        let Vec2 { x, y } = particle.position / liquid.grid().spacing().x;
        assert!(x >= 0.0 && y >= 0.0 && particle.velocity.is_finite(), "{particle:?}");
        assert_eq!(liquid.is_solid(x as usize, y as usize), Ok(false), "{particle:?}");
    }
}

fn centre(liquid: &Liquid) -> Vec2 {
    liquid.particles().fold(Vec2::ZERO, |sum, p| sum + p.position) / liquid.particles().len() as f32
}

fn mean_speed(liquid: &Liquid) -> f32 {
    liquid.particles().map(|p| p.velocity.length()).sum::<f32>() / liquid.particles().len() as f32
}

/// Checks the level by the particles, and the cells as a display would show them.
fn assert_rests_at(liquid: &Liquid, level: f32) {
    let ([nx, ny, _], size) = (liquid.grid().size(), liquid.grid().spacing().x);
    let (found, speed) = (2.0 * centre(liquid).y, mean_speed(liquid));
    assert!((found / level - 1.0).abs() < 0.02, "level {found} for {level}");
    assert!(speed < 0.1 * size, "it moves at {speed}");
    for (i, j) in (0..nx * ny).map(|n| (n % nx, n / nx)) {
        let (fill, depth) = (liquid.fill_fraction(i, j).unwrap(), level / size - (j as f32 + 0.5));
        assert!((depth < 2.0 || fill > 0.9) && (depth > -1.5 || fill < 0.2), "({i}, {j}) is {fill} full");
    }
}

#[test]
fn a_dam_break_rests_at_its_level_also_after_a_minute_of_shaking() {
    for (cells, size, dam, particles) in [
        ([32, 24], 0.1, [1.2, 1.6], 768),
        ([23, 23], 0.1, [1.2, 1.6], 500),
        ([12, 12], 0.1, [0.6, 0.8], 100),
        ([10, 10], 0.004, [0.02, 0.03], 100),
    ] {
        let mut liquid = tank(cells, size);
        liquid.fill([0.0, 0.0], dam, particles).unwrap();
        let level = dam[0] * dam[1] / (cells[0] as f32 * size);
        run(&mut liquid, 1800, DOWN);
        assert_rests_at(&liquid, level);
        shake(&mut liquid, 3600);
        run(&mut liquid, 1800, DOWN);
        assert_rests_at(&liquid, level);
        assert_eq!(liquid.particles().len(), particles);
    }
}

#[test]
fn it_falls_freely_in_the_open_and_from_the_ceiling() {
    for (low, high) in [([1.0, 2.4], [2.0, 3.4]), ([0.0, 3.2], [3.0, 4.0])] {
        let mut liquid = tank_with([30, 40], LiquidSettings::new([30, 40], 0.1).damping(0.0));
        liquid.fill(low, high, 600).unwrap();
        let start = centre(&liquid);
        run(&mut liquid, 30, DOWN);
        // Semi-implicit Euler falls g·dt²·n(n + 1)/2.
        let fall = DOWN * (DT * DT * 30.0 * 31.0 / 2.0);
        assert!((centre(&liquid) - start - fall).length() < 0.02 * fall.length(), "{:?}", centre(&liquid) - start);
    }
}

#[test]
fn it_sloshes_with_the_period_of_a_gravity_wave() {
    let mut liquid = tank([24, 16], 0.1);
    liquid.fill([0.0, 0.0], [2.4, 0.8], 768).unwrap();
    run(&mut liquid, 600, DOWN + Vec2::X);
    let mut crossings = Vec::new();
    for step in 0..480 {
        let before = centre(&liquid).x > 1.2;
        run(&mut liquid, 1, DOWN);
        crossings.extend((before != (centre(&liquid).x > 1.2)).then_some(step as f32 * DT));
    }
    // ω² = g·k·tanh(k·depth), with half a wave in the tank.
    let (k, period) = (PI / 2.4, (crossings[6] - crossings[0]) / 3.0);
    let wanted = 2.0 * PI / (9.81 * k * (k * 0.8).tanh()).sqrt();
    assert!((period / wanted - 1.0).abs() < 0.03, "period {period} for {wanted}");
}

#[test]
fn a_wall_one_cell_thick_holds_until_it_is_opened_and_then_the_levels_meet() {
    let mut liquid = tank([17, 16], 0.1);
    (0..16).for_each(|j| liquid.set_solid(8, j, true).unwrap());
    liquid.fill([0.0, 0.0], [0.8, 1.2], 300).unwrap();
    shake(&mut liquid, 600);
    run(&mut liquid, 30, Vec2::X * 1e4);
    assert!(liquid.particles().all(|p| p.position.x < 0.8));
    run(&mut liquid, 300, DOWN);
    (0..2).for_each(|j| liquid.set_solid(8, j, false).unwrap());
    run(&mut liquid, 1200, DOWN);
    assert!((centre(&liquid).x - 0.85).abs() < 0.02);
}

#[test]
fn a_solid_that_appears_in_the_liquid_raises_its_level() {
    let mut liquid = tank([16, 16], 0.1);
    liquid.fill([0.0, 0.0], [1.6, 0.6], 384).unwrap();
    (0..32).for_each(|n| liquid.set_solid(4 + n % 8, n / 8, true).unwrap());
    assert_in_open_cells(&liquid);
    run(&mut liquid, 900, DOWN);
    // The layer is now 0.8 deep, less the block: its centre is at (1.28·0.4 − 0.32·0.2) / 0.96.
    assert!((centre(&liquid).y / (0.448 / 0.96) - 1.0).abs() < 0.03, "{:?}", centre(&liquid));
}

#[test]
fn a_full_tank_stays_full_and_calm() {
    let mut liquid = tank([12, 12], 0.1);
    liquid.fill([0.0, 0.0], [1.2, 1.2], 576).unwrap();
    shake(&mut liquid, 600);
    run(&mut liquid, 600, DOWN);
    assert_rests_at(&liquid, 1.2);
}

#[test]
fn the_unit_of_length_does_not_matter() {
    let [metres, pixels] = [1.0, 64.0].map(|unit| {
        let mut liquid = tank([16, 16], 0.125 * unit);
        liquid.fill([0.0, 0.0], [unit, unit], 200).unwrap();
        run(&mut liquid, 100, DOWN * unit);
        centre(&liquid) / unit
    });
    assert_eq!(metres, pixels);
}

#[test]
fn a_restored_liquid_goes_on_bit_for_bit_and_damaged_bytes_are_refused() {
    let (mut first, mut second) = (tank([10, 8], 0.1), tank([10, 8], 0.1));
    first.set_solid(6, 0, true).unwrap();
    first.fill([0.0, 0.0], [0.4, 0.6], 60).unwrap();
    second.set_solid(2, 1, true).unwrap();
    second.fill([0.5, 0.0], [1.0, 0.3], 99).unwrap();
    shake(&mut first, 33);
    shake(&mut second, 10);
    let mut bytes = [0; Liquid::snapshot_len([10, 8], 60)];
    assert_eq!(first.save(&mut bytes[1..]), Err(Error::LengthMismatch("bytes")));
    assert_eq!(first.save(&mut bytes), Ok(bytes.len()));

    let untouched = second.state_hash();
    for at in 0..bytes.len() {
        let mut damaged = bytes;
        damaged[at] ^= 1 << (at % 8);
        assert!(second.restore(&damaged).is_err() && second.restore(&bytes[..at]).is_err());
    }
    assert!(tank([8, 10], 0.1).restore(&bytes).is_err());
    assert_eq!(second.state_hash(), untouched);

    assert_eq!(second.restore(&bytes), Ok(bytes.len()));
    shake(&mut first, 100);
    shake(&mut second, 100);
    assert!(first.particles().eq(second.particles()) && first.state_hash() == second.state_hash());
}

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn no_tank_fill_or_gravity_loses_a_particle(
        cells in [1..12_usize, 1..12_usize],
        corner in [0.0_f32..0.99, 0.0_f32..0.99],
        particles in 1..300_usize,
        (flip_ratio, iterations, substeps) in (0.0_f32..=1.0, 1..20_u32, 1..4_u32),
        steps in prop::collection::vec((-5..2, -2..11, 0.0_f32..6.3, 0..12_usize, 0..12_usize, any::<bool>()), 40),
    ) {
        let settings = LiquidSettings::new(cells, 0.5).flip_ratio(flip_ratio).iterations(iterations).max_substeps(substeps);
        let mut liquid = tank_with(cells, settings.damping(0.0));
        let size = Vec2::from(cells.map(|n| n as f32 * 0.5));
        liquid.fill(size.mul_each(corner.into()), size, particles).unwrap();
        let mut bytes = vec![0; Liquid::snapshot_len(cells, particles)];
        for (dt, gravity, angle, i, j, solid) in steps {
            // Refused for a cell outside the tank, and for the last open one.
            let _ = liquid.set_solid(i, j, solid);
            liquid.step(10.0_f32.powi(dt), Vec2::new(angle.cos(), angle.sin()) * 10.0_f32.powi(gravity)).unwrap();
            assert_in_open_cells(&liquid);
            liquid.save(&mut bytes).unwrap();
            prop_assert!(liquid.restore(&bytes).is_ok());
        }
    }

    #[test]
    fn any_number_of_particles_fills_its_box_evenly_and_stays_without_gravity(
        low in [0.0_f32..1.0, 0.0_f32..1.0],
        size in [0.5_f32..1.0, 0.5_f32..1.0],
        per_cell in 2.0_f32..9.0,
    ) {
        let (low, size, mut liquid) = (Vec2::from(low), Vec2::from(size), tank([20, 20], 0.1));
        let count = (per_cell * size.x * size.y * 100.0) as usize;
        liquid.fill(low, low + size, count).unwrap();
        run(&mut liquid, 10, Vec2::ZERO);
        prop_assert_eq!(liquid.particles().len(), count);
        prop_assert!((centre(&liquid) - low - size * 0.5).length() < 0.02);
        prop_assert!(liquid.particles().all(|p| (p.position - low).all(size, |x, size| (0.0..=size).contains(&x))));
        prop_assert_eq!(mean_speed(&liquid), 0.0);
    }
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let usual = LiquidSettings::new([2, 1], 1.0);
    for (settings, error) in [
        (LiquidSettings::new([0, 4], 1.0), Error::NotPositive("cells")),
        (LiquidSettings::new([usize::MAX; 2], 1.0), Error::OutOfRange("cells")),
        (LiquidSettings::new([2, 2], 1.0), Error::LengthMismatch("cells")),
        (LiquidSettings::new([2, 1], 0.0), Error::NotPositive("cell_size")),
        (usual.flip_ratio(1.1), Error::OutOfRange("flip_ratio")),
        (usual.damping(-1.0), Error::Negative("damping")),
        (usual.iterations(0), Error::NotPositive("iterations")),
        (usual.max_substeps(0), Error::NotPositive("max_substeps")),
    ] {
        assert_eq!(Liquid::from_buffers(&mut [CellSlot::EMPTY; 12], &mut [], settings).err(), Some(error));
    }

    let mut liquid = tank_with([2, 1], usual);
    liquid.step(DT, DOWN).unwrap();
    liquid.set_solid(1, 0, true).unwrap();
    liquid.fill([0.0, 0.0], [2.0, 1.0], 4).unwrap();
    let hash = liquid.state_hash();
    let refusals = [
        liquid.fill([0.0, 0.0], [1.0, 1.0], 0),
        liquid.fill([0.0, 0.0], [1.0, 1.0], 2001),
        liquid.fill([1.0, 0.0], [0.0, 1.0], 4),
        liquid.fill([0.0, 0.0], [1.0, 1.1], 4),
        liquid.fill([0.5, 0.0], [0.5, 1.0], 4),
        liquid.fill([1.0, 0.0], [2.0, 1.0], 4),
        liquid.fill([f32::NAN, 0.0], [1.0, 1.0], 4),
        liquid.set_solid(2, 0, true),
        liquid.set_solid(0, 0, true),
        liquid.step(0.0, DOWN),
        liquid.step(f32::NAN, DOWN),
        liquid.step(DT, [f32::NAN, 0.0]),
        liquid.step(DT, [0.0, f32::MAX]),
        liquid.fill_fraction(0, 1).map(drop),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(liquid.state_hash(), hash);
}
