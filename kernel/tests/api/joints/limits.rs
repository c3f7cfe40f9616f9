//! Each limit, from both sides.

use std::f32::consts::{PI, SQRT_2};

use mote_physics::math::{Rotation, Vector};

use super::*;

in_both_dimensions!(
    a_hinge_stops_at_limits_beyond_half_a_turn,
    a_slider_runs_down_its_rail_to_either_limit,
    a_limit_neither_yields_nor_bounces,
    a_limit_that_moves_pushes_the_joint_no_farther,
    wider_limits_wake_what_rests_on_them,
    equal_limits_lock,
);

fn a_hinge_stops_at_limits_beyond_half_a_turn<D: TestDim>() {
    for limit in [0.5, 3.1, PI, 4.712, 7.0].into_iter().flat_map(|limit| [limit, -limit]) {
        let (mut world, [pin, wheel], _) = wheel::<D>();
        let hinge = Joint::revolute(pin, wheel).angle_limits(limit.min(-0.1), limit.max(0.1));
        let hinge = world.join(hinge.motor_speed(2.0 * limit.signum()).motor_force(10.0));
        let angles = turned(&mut world, wheel, 240);
        let arrival = angles.iter().position(|angle| (angle - limit).abs() < 0.02).unwrap();
        assert_near!((arrival + 1) as f32 * DT, limit.abs() / 2.0, 0.05);
        assert_near!(greatest(angles.iter().map(|angle| angle.abs())), limit.abs(), 0.001);
        assert_near!(world.read(hinge).position(), limit, 0.001);
        assert_near!(world.read(hinge).speed(), 0.0, 0.001);
        assert_near!(world.read(hinge).motor_effort(), 10.0 * limit.signum(), 0.001);
    }
}

fn a_slider_runs_down_its_rail_to_either_limit<D: TestDim>() {
    for (sign, end) in [(-1.0, -2.0), (1.0, 1.5)] {
        let mut world = world_with::<D>(Settings::default().gravity(Gravity::Uniform(D::xy(0.0, sign * G))));
        let (pin, body) = (pin(&mut world), world.add(cube(0.0, 0.0)));
        let rail = world.join(Joint::prismatic(pin, body).axis(D::xy(1.0, 1.0)).limits(-2.0, 1.5));
        world.run(30);
        assert_near!(world.get(body).velocity(), D::xy(1.0, 1.0) * (sign * G / 4.0), 0.005);
        assert!(widest_gap(&mut world, 150) < 0.002);
        assert_near!(world.get(body).position(), D::xy(1.0, 1.0) * (end / SQRT_2), 0.001);
        assert_near!(world.get(body).rotation().to_angular(), D::Angular::ZERO, 1e-4);
        assert_near!(world.read(rail).position(), end, 0.001);
    }
}

fn a_limit_neither_yields_nor_bounces<D: TestDim>() {
    for (speed, motor) in [(50.0, false), (-50.0, false), (1000.0, true), (-1000.0, true)] {
        let (mut world, [pin, wheel], _) = wheel::<D>();
        let hinge = world.join(Joint::revolute(pin, wheel).angle_limits(-1.0, 1.0));
        world.edit(wheel).set_angular_velocity(D::z(if motor { 0.0 } else { speed })).unwrap();
        world.tune(hinge).set_motor_speed(motor.then_some(speed)).unwrap();
        let angles: Vec<f32> = (0..60).map(|_| (world.run(1), world.read(hinge).position().abs()).1).collect();
        assert!(greatest(angles.iter().copied()) < if motor { 1.1 } else { 1.01 }, "{angles:?}");
        assert_near!(angles[59], 1.0, 0.005, "at {speed}");
    }
}

fn a_limit_that_moves_pushes_the_joint_no_farther<D: TestDim>() {
    for (limits, end) in [([2.0, 9.0], 2.0), ([-9.0, -0.5], -0.5)] {
        let (mut world, [pin, wheel], _) = wheel::<D>();
        let slider = world.add(ball(0.0, 0.0, 0.1).collides_with(0));
        let (hinge, rail) = (world.join(Joint::revolute(pin, wheel)), world.join(Joint::prismatic(pin, slider)));
        world.run(SETTLE);
        world.tune(hinge).set_angle_limits(Some(limits)).unwrap();
        world.tune(rail).set_limits(Some(limits)).unwrap();
        world.run(120);
        [hinge, rail].into_iter().for_each(|joint| assert_near!(world.read(joint).position(), end, 0.002));
    }
}

fn wider_limits_wake_what_rests_on_them<D: TestDim>() {
    let mut world = world::<D>();
    let (pin, a, b) = (pin(&mut world), world.add(cube(0.0, 0.0)), world.add(cube(5.0, 0.0)));
    let rail = world.join(Joint::prismatic(pin, a).axis(D::xy(0.0, 1.0)).limits(-1.0, 0.0));
    let rope = world.join(Joint::distance(pin, b, 0.0, 1.0).anchor1(D::xy(5.0, 0.0)));
    for depth in [1.0, 2.0] {
        world.tune(rail).set_limits(Some([-depth, 0.0])).unwrap();
        world.tune(rope).set_distance_limits([0.0, depth]).unwrap();
        world.run(SETTLE);
        for body in [a, b] {
            assert!(world.get(body).is_asleep());
            assert_near!(world.get(body).position().get(1), -depth, 0.001);
        }
    }
}

fn equal_limits_lock<D: TestDim>() {
    let mut world = world::<D>();
    let (pin, arm) = (pin(&mut world), world.add(ball(1.0, 0.0, 0.05)));
    let hinge = world.join(Joint::revolute(pin, arm).anchor(D::Vector::ZERO).angle_limits(0.3, 0.3));
    world.run(SETTLE);
    assert!(world.get(arm).is_asleep());
    assert_near!(world.read(hinge).position(), 0.3, 0.001);
}

fn damped_arm(gravity: Vec3) -> (World3<'static>, BodyId, Joint<D3, joint_kind::Spherical>) {
    let mut world = world_with(Settings::default().gravity(gravity));
    let (pin, arm) = (pin(&mut world), world.add(ball(1.0, 0.0, 0.3).linear_damping(2.0).angular_damping(2.0)));
    (world, arm, Joint::spherical(pin, arm).anchor([0.0; 3]))
}

#[test]
fn a_cone_is_round() {
    for (heading, cone) in [(0.0_f32, 0.5_f32), (PI / 4.0, 0.5), (2.0, 0.5), (4.0, 1.2), (1.0, 0.0)] {
        let down = Vec3::new(0.0, -heading.cos(), heading.sin());
        let (mut world, arm, socket) = damped_arm(down * G);
        let socket = world.join(socket.swing_limits(0.0, cone));
        assert!(greatest(world.track(arm, SETTLE, |arm| math::acos((arm.rotation() * Vec3::X).x))) < cone + 0.005);
        assert_near!(world.get(arm).position(), Vec3::X * cone.cos() + down * cone.sin(), 0.002);
        assert_near!(world.read(socket).position(), cone, 0.002);
    }
}

#[test]
fn a_least_swing_keeps_the_axes_apart() {
    let (mut world, arm, socket) = damped_arm(Vec3::X * G);
    world.join(socket.swing_limits(0.4, 1.0));
    world.run(SETTLE);
    assert_near!(world.get(arm).position().x, 0.4_f32.cos(), 0.002);
}

#[test]
fn a_twist_stops_at_either_limit_however_the_arm_has_swung() {
    for (limit, gravity) in [(0.7_f32, 0.0), (-0.3, 0.0), (0.7, G), (-4.0, G)] {
        let (mut world, arm, socket) = damped_arm(Vec3::Y * -gravity);
        let socket = world.join(socket.swing_limits(0.0, 0.8).twist_limits(limit.min(-0.1), limit.max(0.1)));
        for _ in 0..300 {
            let axis = world.get(arm).rotation() * Vec3::X;
            world.edit(arm).apply_torque(axis * (0.05 * limit.signum())).unwrap();
            world.run(1);
        }
        let rotation = world.get(arm).rotation();
        let twist = Quat::between(Vec3::X, rotation * Vec3::X).inverse() * rotation;
        assert_near!((twist * Quat::from_axis_angle(Vec3::X, -limit)).to_angular(), Vec3::ZERO, 0.005);
        assert_near!(world.read(socket).twist(), limit, 0.005);
    }
}
