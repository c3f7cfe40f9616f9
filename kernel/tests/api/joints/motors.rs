//! Motors and springs: a = stiffness·(target − position) + damping·(speed − velocity).

use std::f32::consts::{PI, TAU};

use mote_physics::math::Vector;

use super::*;

in_both_dimensions!(
    a_capped_motor_gains_torque_over_inertia,
    a_spring_swings_at_the_root_of_its_stiffness,
    a_motor_lifts_what_its_force_allows_and_no_more,
    a_slider_settles_by_the_motor_law_at_any_mass,
    a_target_may_lie_many_turns_away,
    a_wheel_counts_its_turns,
    a_motor_wakes_its_bodies_and_keeps_them_awake,
    a_slow_spring_arrives_before_it_sleeps,
    a_plain_effort_acts_on_both_bodies_for_one_step,
    huge_rates_are_rigid,
);

#[test]
fn the_arm_of_the_manual_turns_at_its_speed() {
    let mut world = world::<D2>();
    let (hub, arm) = (pin(&mut world), world.add(Body::dynamic(Shape::rect(80.0, 8.0)).at([40.0, 0.0]).mass(1.0)));
    world.join(Joint::revolute(hub, arm).anchor2([-40.0, 0.0]).motor_speed(PI).motor_force(1e5));
    world.run(30);
    world.track(arm, 120, |arm| arm.angular_velocity()).into_iter().for_each(|spin| assert_near!(spin, PI, 0.01 * PI));
}

fn a_capped_motor_gains_torque_over_inertia<D: TestDim>() {
    let (mut world, [pin, wheel], inertia) = wheel::<D>();
    let axle = world.join(Joint::revolute(pin, wheel).motor_speed(100.0).motor_force(0.5));
    world.run(60);
    assert_near!(world.get(wheel).angular_velocity(), D::z(0.5 / inertia), 0.005);
    assert_near!(world.read(axle).motor_effort(), 0.5, 1e-4);
    assert_near!(z_part::<D>(world.read(axle).reaction_torque()), 0.5, 1e-4);
}

fn a_spring_swings_at_the_root_of_its_stiffness<D: TestDim>() {
    for (hinge, mass, rate) in [(true, 0.01, 5.0), (true, 100.0, 12.0), (false, 0.01, 12.0), (false, 100.0, 5.0)] {
        let mut world = world_with::<D>(Settings::default().sleep(false).gravity(Gravity::Uniform(D::Vector::ZERO)));
        let (pin, arm) = (pin(&mut world), world.add(ball(2.0, 0.0, 0.1).mass(mass)));
        let (anchor, k) = (D::Vector::ZERO, rate * rate);
        let spring = if hinge {
            world.join(Joint::revolute(pin, arm).anchor(anchor).motor_target(0.2).motor_stiffness(k).motor_damping(0.0))
        } else {
            world
                .join(Joint::prismatic(pin, arm).anchor(anchor).motor_target(0.2).motor_stiffness(k).motor_damping(0.0))
        };
        let offsets: Vec<f32> = (0..300).map(|_| (world.run(1), world.read(spring).position() - 0.2).1).collect();
        periods(&offsets).into_iter().for_each(|got| assert_near!(got, TAU / rate, 0.005 * TAU / rate));
    }
}

/// The weight is 2g, on a slider or at the end of a level arm of 1.5.
fn a_motor_lifts_what_its_force_allows_and_no_more<D: TestDim>() {
    for share in [0.9, 1.0, 1.1] {
        let mut world = world::<D>();
        let pin = pin(&mut world);
        let [load, arm] = [0.0, 1.5].map(|x| world.add(ball(x, 0.0, 0.01).mass(2.0)));
        let force = 2.0 * G * share;
        let lift = world.join(Joint::prismatic(pin, load).axis(D::xy(0.0, 1.0)).motor_speed(9.0).motor_force(force));
        world.join(Joint::revolute(pin, arm).anchor(D::Vector::ZERO).motor_speed(9.0).motor_force(1.5 * force));
        world.run(15);
        for body in [load, arm] {
            assert_near!(world.get(body).velocity().get(1), 0.25 * G * (share - 1.0), 0.005, "at {share}");
        }
        assert_near!(world.read(lift).motor_effort(), force, 1e-3);
    }
}

fn a_slider_settles_by_the_motor_law_at_any_mass<D: TestDim>() {
    for mass in [0.01, 100.0] {
        let mut world = restless::<D>();
        let (pin, body) = (pin(&mut world), world.add(cube(0.0, 0.0).mass(mass)));
        let lift = world.join(Joint::prismatic(pin, body).axis(D::xy(0.0, 1.0)).motor_speed(1.0));
        world.run(60);
        assert_near!(world.read(lift).speed(), 1.0 - G / 100.0, 0.001);
        world.tune(lift).set_motor_speed(None).unwrap();
        world.tune(lift).set_motor_target(Some(0.5)).unwrap();
        assert_eq!((world.read(lift).motor_stiffness(), world.read(lift).motor_damping()), (1000.0, 30.0));
        world.run(120);
        assert_near!(world.get(body).position().get(1), 0.5 - G / 1000.0, 1e-4);
        assert_near!(world.read(lift).motor_effort(), mass * G, 0.001 * mass * G);
    }
}

fn a_target_may_lie_many_turns_away<D: TestDim>() {
    for target in [8.0, -20.0] {
        let (mut world, [pin, wheel], _) = wheel::<D>();
        let axle =
            world.join(Joint::revolute(pin, wheel).motor_target(target).motor_stiffness(25.0).motor_damping(10.0));
        assert_near!(turned(&mut world, wheel, 240)[239], target, 0.005);
        assert_near!(world.read(axle).position(), target, 0.005);
    }
}

/// 500 rad/s is more than a turn in each step.
fn a_wheel_counts_its_turns<D: TestDim>() {
    for speed in [7.0, -500.0] {
        let (mut world, [pin, wheel], _) = wheel::<D>();
        let axle = world.join(Joint::revolute(pin, wheel));
        world.edit(wheel).set_angular_velocity(D::z(speed)).unwrap();
        world.run(600);
        let (turns, rest) = world.read(axle).turns();
        assert_eq!(turns, (10.0 * speed / TAU).round() as i32);
        assert_near!(rest, 10.0 * speed - turns as f32 * TAU, 1e-4 * speed.abs());
    }
}

fn a_motor_wakes_its_bodies_and_keeps_them_awake<D: TestDim>() {
    let (mut world, [pin, wheel], _) = wheel::<D>();
    let axle = world.join(Joint::revolute(pin, wheel).motor_speed(0.0));
    world.run(SETTLE);
    world.tune(axle).set_motor_speed(Some(0.0)).unwrap();
    assert!(world.get(wheel).is_asleep());
    world.tune(axle).set_motor_speed(Some(0.01)).unwrap();
    world.run(300);
    assert_near!(world.read(axle).position(), 0.05, 0.001);
}

fn a_slow_spring_arrives_before_it_sleeps<D: TestDim>() {
    let (mut world, [pin, wheel], _) = wheel::<D>();
    let axle = world.join(Joint::revolute(pin, wheel).motor_target(0.2).motor_stiffness(10.0).motor_damping(20.0));
    world.run(900);
    assert!(world.get(wheel).is_asleep());
    assert_near!(world.read(axle).position(), 0.2, 0.005);
}

fn a_plain_effort_acts_on_both_bodies_for_one_step<D: TestDim>() {
    let mut world = space::<D>();
    let [a, b, c, d] = [1.0, 2.0, 1.0, 2.0].map(|mass| world.add(ball(0.0, 0.0, 0.5).mass(mass).collides_with(0)));
    let (hinge, slider) = (world.join(Joint::revolute(a, b)), world.join(Joint::prismatic(c, d)));
    world.tune(hinge).apply_torque(6.0).unwrap();
    world.tune(slider).apply_force(6.0).unwrap();
    world.run(3);
    for (first, second, gain) in [(a, b, 6.0 * DT / wheel::<D>().2), (c, d, 6.0 * DT)] {
        let speed = |id| world.get(id).velocity().get(0) + z_part::<D>(world.get(id).angular_velocity());
        assert_near!(speed(first), -gain, 1e-4);
        assert_near!(speed(second), 0.5 * gain, 1e-4);
    }
}

fn huge_rates_are_rigid<D: TestDim>() {
    let mut world = world::<D>();
    let pin = pin(&mut world);
    let [a, b] = [1.0, -1.0].map(|x| world.add(ball(x, 0.0, 0.1)));
    let hinge = |body| Joint::revolute(pin, body).anchor(D::Vector::ZERO);
    let servo = world.join(hinge(a).motor_target(0.1).motor_stiffness(1e30));
    let drive = world.join(hinge(b).motor_speed(0.5).motor_damping(1e30));
    world.run(60);
    assert_near!(world.read(servo).position(), 0.1, 0.001);
    assert_near!(world.read(drive).speed(), 0.5, 1e-4);
}
