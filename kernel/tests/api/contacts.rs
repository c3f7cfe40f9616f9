//! Resting, bouncing and friction, against closed forms.

use std::f32::consts::PI;

use mote_physics::math::{Rotation, Vector};
use mote_physics::*;

use crate::support::*;

in_both_dimensions!(
    shapes_rest_on_their_undersides,
    ten_boxes_stand,
    a_box_carries_a_hundred_times_its_mass,
    a_ball_rises_to_the_square_of_its_restitution,
    an_elastic_box_that_lands_flat_leaves_flat,
    a_fast_small_ball_gains_no_height,
    the_default_material,
    a_box_that_lands_flat_stays_where_it_lands,
    a_landing_brakes_by_its_impulse,
    slow_impacts_do_not_bounce,
    collisions_keep_momentum,
    a_glancing_elastic_collision_keeps_energy,
    a_skidding_ball_ends_up_rolling,
    a_box_holds_on_a_slope_up_to_its_friction,
    friction_follows_the_mix,
    an_overlap_is_pushed_out_without_a_launch,
    a_platform_carries_a_box,
    worlds_of_any_unit_behave_alike,
    a_resting_contact_carries_the_weight,
);

fn rests_at<D: TestDim>(body: TestBody<D>, height: f32) {
    let mut world = world::<D>();
    world.add(floor().friction(0.5));
    let body = world.add(body.at(D::xy(0.0, height + 0.2)).friction(0.5).restitution(0.0));
    world.run(300);
    assert_near!(world.get(body).position(), D::xy(0.0, height), 0.01);
    assert!(world.get(body).is_asleep());
    assert!(world.deepest_overlap() < 0.001);
}

fn shapes_rest_on_their_undersides<D: TestDim>() {
    rests_at::<D>(cube(0.0, 0.0), 0.5);
    rests_at::<D>(ball(0.0, 0.0, 0.3), 0.3);
    rests_at::<D>(Body::dynamic(Shape::capsule(0.2, 1.0)).rotation(D::about_z(PI / 2.0)), 0.2);
}

#[test]
fn cylinders_and_cones_stand_on_their_bases() {
    rests_at(Body::dynamic(Shape::cylinder(0.5, 0.8)), 0.4);
    rests_at(Body::dynamic(Shape::cone(0.5, 0.8)), 0.4);
}

fn ten_boxes_stand<D: TestDim>() {
    let mut world = world_with(Settings::<D>::default().sleep(false));
    world.add(floor().friction(0.5));
    let top = (0..10).map(|k| world.add(cube(0.0, k as f32 + 0.5).friction(0.5))).max().unwrap();
    world.run(600);
    assert_near!(world.get(top).position(), D::xy(0.0, 9.5), 0.05);
    assert_near!(world.get(top).velocity(), D::Vector::ZERO, 0.01);
    assert!(!world.get(top).is_asleep());
}

fn a_box_carries_a_hundred_times_its_mass<D: TestDim>() {
    let mut world = world::<D>();
    let bodies = [floor(), cube(0.0, 0.5), cube(0.0, 1.5).mass(100.0)].map(|body| world.add(body.friction(0.5)));
    world.run(300);
    assert_near!(world.get(bodies[2]).position(), D::xy(0.0, 1.5), 0.03);
}

/// The tops of the flights of a body that is dropped with its underside at `height`, over 15 s.
fn apexes<D: TestDim>(body: TestBody<D>, half_height: f32, height: f32, restitution: f32) -> Vec<f32> {
    let mut world = world::<D>();
    world.add(floor().restitution(restitution));
    let body = world.add(body.at(D::xy(0.0, height + half_height)).restitution(restitution));
    let heights = world.track(body, 900, |body| body.position().get(1) - half_height);
    heights.windows(3).filter(|w| w[0] < w[1] && w[1] >= w[2] && w[1] > 0.05).map(|w| w[1]).collect()
}

fn a_ball_rises_to_the_square_of_its_restitution<D: TestDim>() {
    for e in [0.5, 0.8] {
        assert_near!(apexes::<D>(ball(0.0, 0.0, 0.25), 0.25, 2.0, e)[0], 2.0 * e * e, 0.02);
    }
    let tops = apexes::<D>(ball(0.0, 0.0, 0.25), 0.25, 2.0, 1.0);
    assert!(tops.len() >= 10);
    tops.into_iter().for_each(|top| assert_near!(top, 2.0, 0.01));
}

fn an_elastic_box_that_lands_flat_leaves_flat<D: TestDim>() {
    apexes::<D>(cube(0.0, 0.0), 0.5, 2.0, 1.0)[..2].iter().for_each(|&top| assert_near!(top, 2.0, 0.05));
}

/// It moves several times its size in a step, so a sweep stops it.
fn a_fast_small_ball_gains_no_height<D: TestDim>() {
    let tops = apexes::<D>(ball(0.0, 0.0, 0.02), 0.02, 5.0, 1.0);
    assert!(tops.len() >= 6);
    tops.into_iter().for_each(|top| assert_near!(top, 5.0, 0.05));
}

fn the_default_material<D: TestDim>() {
    let mut world = world::<D>();
    world.add(Body::fixed(D::cuboid(100.0, 1.0, 100.0)).at(D::xy(0.0, -0.5)));
    let thrown = Body::dynamic(D::ball(0.5)).at(D::xy(-5.0, 1.0)).velocity(D::xy(0.0, -5.0)).gravity_scale(0.0);
    let thrown = world.add(thrown);
    let along = D::v(3.0, 0.0, 2.0).normalized().unwrap();
    let sled = world.add(Body::dynamic(D::cuboid(1.0, 0.2, 0.5)).at(D::xy(0.0, 0.1)).velocity(along * 4.0));
    world.run(90);
    assert_near!(world.get(thrown).velocity(), D::xy(0.0, 0.3 * 5.0), 0.03);
    assert_near!(world.get(sled).position(), D::xy(0.0, 0.1) + along * (16.0 / (2.0 * 0.5 * G)), 0.03);
}

fn a_box_that_lands_flat_stays_where_it_lands<D: TestDim>() {
    for k in 0..12 {
        let mut world = world::<D>();
        world.add(floor().friction(0.5));
        let body = world.add(cube(0.0, 1.0 + 0.13 * k as f32).friction(0.5));
        assert!(world.track(body, 90, |body| body.velocity().get(1)).into_iter().all(|rise| rise < 0.02));
        assert_near!(world.get(body).position(), D::xy(0.0, 0.5), 0.005);
    }
}

/// Stopping a fall of 4 m/s takes μ·4 m/s from the slide, wherever in a step it comes.
fn a_landing_brakes_by_its_impulse<D: TestDim>() {
    for k in 0..8 {
        let mut world = space::<D>();
        world.add(floor().friction(0.5));
        let body = cube(0.0, 0.7 + 0.009 * k as f32).friction(0.5).lock_rotation(Axes::ALL);
        let body = world.add(body.velocity(D::xy(5.0, -4.0)));
        world.run(20);
        assert_near!(world.get(body).velocity(), D::xy(3.0, 0.0), 0.1);
    }
}

fn slow_impacts_do_not_bounce<D: TestDim>() {
    for (speed, rebound) in [(0.8, 0.0), (1.2, 1.2)] {
        let mut world = space::<D>();
        world.add(floor().restitution(1.0));
        let ball = world.add(ball(0.0, 0.7, 0.5).velocity(D::xy(0.0, -speed)).restitution(1.0));
        world.run(60);
        assert_near!(world.get(ball).velocity(), D::xy(0.0, rebound), 0.03);
    }
}

fn collisions_keep_momentum<D: TestDim>() {
    for e in [0.0, 0.5, 1.0] {
        let mut world = space::<D>();
        let light = world.add(ball(-2.0, 0.0, 0.5).mass(1.0).velocity(D::xy(4.0, 0.0)).restitution(e));
        let heavy = world.add(ball(0.0, 0.0, 0.5).mass(3.0).restitution(e));
        world.run(60);
        let [light, heavy] = [light, heavy].map(|body| world.get(body).velocity());
        assert_near!(light, D::xy(1.0 - 3.0 * e, 0.0), 0.04);
        assert_near!(light + heavy * 3.0, D::xy(4.0, 0.0), 1e-4);
    }
}

/// Equal balls part at a right angle.
fn a_glancing_elastic_collision_keeps_energy<D: TestDim>() {
    let mut world = space::<D>();
    let cue = world.add(ball(-2.03, 0.5, 0.5).velocity(D::xy(5.0, 0.0)).restitution(1.0));
    let object = world.add(ball(0.0, 0.0, 0.5).restitution(1.0));
    world.run(60);
    let [cue, object] = [cue, object].map(|body| world.get(body).velocity());
    assert_near!(cue.length_squared() + object.length_squared(), 25.0, 0.25);
    assert_near!(object.normalized().unwrap(), D::xy(0.75f32.sqrt(), -0.5), 0.05);
}

/// It rolls at v / (1 + I / m r²).
fn ends_up_rolling<D: TestDim>(body: TestBody<D>, ratio: f32) {
    let mut world = world::<D>();
    world.add(floor().friction(0.5));
    let body = world.add(body.at(D::xy(0.0, 0.5)).velocity(D::xy(3.0, 0.0)).friction(0.5));
    world.track(body, 180, |body| assert_near!(body.position().get(1), 0.5, 0.002));
    assert_near!(world.get(body).velocity(), D::xy(3.0 / (1.0 + ratio), 0.0), 0.01);
    assert_near!(world.get(body).angular_velocity(), D::z(-6.0 / (1.0 + ratio)), 0.02);
}

fn a_skidding_ball_ends_up_rolling<D: TestDim>() {
    ends_up_rolling::<D>(ball(0.0, 0.0, 0.5), if D::DIMENSION == 2 { 0.5 } else { 0.4 });
}

#[test]
fn a_skidding_cylinder_ends_up_rolling() {
    ends_up_rolling(Body::dynamic(Shape::cylinder(0.5, 1.0)).rotation(Quat::from_axis_angle(Vec3::X, PI / 2.0)), 0.5);
}

/// A flat disc that spins at ω stops after ω·I / (μ·m·g·r), where r is between 2/3 of its radius and its rim.
#[test]
fn friction_stops_a_spin_about_the_normal() {
    let mut world = world::<D3>();
    world.add(floor().friction(0.5));
    let disc =
        world.add(Body::dynamic(Shape::cylinder(0.5, 0.2)).at([0.0, 0.1, 0.0]).angular_velocity([0.0, 10.0, 0.0]));
    let spins = world.track(disc, 120, |body| body.angular_velocity().y);
    let time = spins.iter().position(|spin| spin.abs() < 0.01).unwrap() as f32 * DT;
    let at_rim = 10.0 * 0.125 / (0.5 * G * 0.5);
    assert!((at_rim - 2.0 * DT..1.5 * at_rim).contains(&time), "{time}");
    assert_near!(world.get(disc).position(), Vec3::new(0.0, 0.1, 0.0), 0.01);
}

/// With μ = 0.5 it holds up to 26.6°, and beyond slides at g (sin θ − μ cos θ).
fn a_box_holds_on_a_slope_up_to_its_friction<D: TestDim>() {
    for degrees in [10f32, 25.0, 28.0, 40.0] {
        let (angle, mut world) = (degrees.to_radians(), world_with(Settings::<D>::default().sleep(false)));
        let tilt = D::about_z(angle);
        world.add(floor().at(tilt.rotate(D::xy(0.0, -0.5))).rotation(tilt).friction(0.5));
        let start = tilt.rotate(D::xy(0.0, 0.2));
        let body = world.add(plain(BodyType::Dynamic, D::cuboid(1.0, 0.4, 1.0), start).rotation(tilt).friction(0.5));
        world.run(120);
        let distance = 0.5 * G * (angle.sin() - 0.5 * angle.cos()).max(0.0) * 4.0;
        assert_near!(world.get(body).position(), start + tilt.rotate(D::xy(-distance, 0.0)), 0.002 + 0.01 * distance);
    }
}

fn friction_follows_the_mix<D: TestDim>() {
    for (mix, friction) in [(Mix::Mean, 0.6), (Mix::Min, 0.4), (Mix::Max, 0.8), (Mix::Product, 0.32)] {
        let mut world = world_with(Settings::<D>::default().friction_mix(mix));
        world.add(floor().friction(0.4));
        let sled = plain(BodyType::Dynamic, D::cuboid(1.0, 0.2, 1.0), D::xy(0.0, 0.1));
        let sled = world.add(sled.friction(0.8).velocity(D::xy(4.0, 0.0)));
        world.run(120);
        assert_near!(world.get(sled).position().get(0), 16.0 / (2.0 * friction * G), 0.02);
    }
}

fn an_overlap_is_pushed_out_without_a_launch<D: TestDim>() {
    let mut world = space::<D>();
    world.add(floor());
    let body = world.add(cube(0.0, 0.1));
    let heights = world.track(body, 120, |body| body.position().get(1));
    assert!(heights.windows(2).all(|w| w[1] - w[0] <= 3.05 * DT));
    assert_near!(heights[119], 0.5, 0.005);
}

fn a_platform_carries_a_box<D: TestDim>() {
    let mut world = world::<D>();
    let platform = plain(BodyType::Kinematic, D::cuboid(4.0, 1.0, 4.0), D::xy(0.0, -0.5));
    let platform = world.add(platform.friction(1.0).velocity(D::xy(1.0, 0.5)));
    let load = world.add(cube(0.0, 0.5).friction(1.0).velocity(D::xy(1.0, 0.5)));
    world.run(240);
    assert_near!(world.get(platform).position(), D::xy(4.0, 1.5), 1e-3);
    assert_near!(world.get(load).position(), D::xy(4.0, 2.5), 0.005);
}

/// Scaling by a power of two is exact, so the runs must agree to rounding.
fn worlds_of_any_unit_behave_alike<D: TestDim>() {
    let run = |unit: f32| {
        let mut world = world_with(Settings::<D>::default().length_unit(unit));
        world.add(Body::fixed(D::cuboid(20.0 * unit, unit, 20.0 * unit)).at(D::xy(0.0, -0.5 * unit)));
        let tossed = Body::dynamic(D::cuboid(unit, 0.5 * unit, unit)).rotation(D::about_z(0.3));
        let body = world.add(tossed.at(D::xy(0.0, 2.0 * unit)).velocity(D::xy(unit, 0.0)));
        world.run(240);
        assert!(world.get(body).is_asleep());
        world.get(body).position() / unit
    };
    for unit in [1.0 / 128.0, 128.0, 1024.0] {
        assert_near!(run(unit), run(1.0), 0.005);
    }
}

fn a_resting_contact_carries_the_weight<D: TestDim>() {
    let mut world = world::<D>();
    let [ground, low, high] = [floor(), cube(0.0, 0.5), cube(0.0, 1.5).mass(2.0)].map(|body| world.add(body));
    world.run(120);
    let contacts: Vec<_> = world.get(low).contacts().collect();
    assert_eq!(contacts.len(), 2);
    for (other, mass, y, up) in [(ground, 3.0, 0.0, -1.0), (high, 2.0, 1.0, 1.0)] {
        let contact = contacts.iter().find(|contact| contact.other == other).unwrap();
        assert_near!(contact.impulse, mass * G * DT, 0.005);
        assert_near!(contact.touch.unwrap().normal, D::xy(0.0, up), 1e-3);
        assert_near!(contact.touch.unwrap().point.get(1), y, 0.005);
    }
}
