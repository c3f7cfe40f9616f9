//! Breaking, removal, sleep, and bodies that change under their joints.

use mote_physics::math::{Rotation, Vector};

use super::*;

in_both_dimensions!(
    a_joint_breaks_once_beyond_its_force,
    a_jerk_within_a_step_breaks_a_rope,
    breaks_that_find_no_room_arrive_later_in_order,
    clearing_the_world_drops_the_breaks_that_wait,
    removing_the_joint_or_a_body_drops_a_sleeping_load,
    removing_a_body_removes_just_its_joints,
    joined_bodies_sleep_and_wake_together,
    a_slow_kinematic_partner_keeps_its_load_awake,
    a_moved_anchor_wakes_its_load,
    a_replaced_body_keeps_its_joints,
    anchors_and_rails_follow_a_rescaled_body,
    a_body_in_a_chain_can_become_static,
    pixels_behave_like_metres,
);

fn a_joint_breaks_once_beyond_its_force<D: TestDim>() {
    let mut world = restless::<D>();
    let (pin, body) = (pin(&mut world), world.add(cube(0.0, -1.0).user_data(7)));
    let hook = world.join(Joint::fixed(pin, body).anchor1(D::xy(0.0, -1.0)).break_force(1.2 * G));
    assert!(world.run(60).is_empty());
    world.edit(body).set_gravity_scale(2.0).unwrap();
    let [event] = world.run(1)[..] else { panic!("not one event") };
    assert_eq!((event.kind(), event.joint()), (EventKind::Break, Some(hook)));
    assert_eq!((event.bodies(), event.user_data()), ([pin, body], [0, 7]));
    assert_eq!(world.joint(hook).err(), Some(Error::StaleHandle));
    assert!(world.run(30).is_empty());
    assert_near!(world.get(body).velocity().get(1), -G, 0.1);
}

/// Stopping 1 kg from 4.4 m/s takes at least 130 N, even if it falls into two steps.
fn a_jerk_within_a_step_breaks_a_rope<D: TestDim>() {
    for length in [1.0, 1.015, 1.03, 1.045, 1.06] {
        let mut world = world::<D>();
        let (pin, body) = (pin(&mut world), world.add(cube(0.0, 0.0)));
        world.join(Joint::distance(pin, body, 0.0, length).break_force(120.0));
        assert_eq!(kinds(&world.run(60)), [EventKind::Break]);
    }
}

fn breaks_that_find_no_room_arrive_later_in_order<D: TestDim>() {
    let mut world = sized::<D>(Settings::default(), [4, 3, 0, 3, 1]);
    let pin = pin(&mut world);
    let loads = [0.0, 2.0, 4.0].map(|x| world.add(cube(x, 0.0)));
    let hooks = loads.map(|load| world.join(Joint::fixed(pin, load).anchor(D::Vector::ZERO).break_force(1.0)));
    assert!(world.step().overflowed(Buffer::Events));
    assert_eq!(world.joints().count(), 0);
    loads.into_iter().for_each(|load| world.remove_body(load).unwrap());
    for (hook, load) in hooks.into_iter().zip(loads) {
        let event = world.next_event().unwrap();
        assert_eq!((event.joint(), event.bodies()), (Some(hook), [pin, load]));
        world.step();
    }
    assert!(world.next_event().is_none() && world.step().is_clean());
}

fn clearing_the_world_drops_the_breaks_that_wait<D: TestDim>() {
    let mut world = sized::<D>(Settings::default(), [2, 1, 0, 2, 1]);
    for _ in 0..2 {
        let (pin, load) = (pin(&mut world), world.add(cube(0.0, 0.0)));
        for _ in 0..2 {
            world.join(Joint::spherical(pin, load).break_force(0.0));
        }
        assert!(world.step().overflowed(Buffer::Events));
        world.clear();
        assert!(world.run(1).is_empty());
    }
}

fn removing_the_joint_or_a_body_drops_a_sleeping_load<D: TestDim>() {
    for remove_pin in [false, true] {
        let mut world = world::<D>();
        let (pin, body) = (pin(&mut world), world.add(cube(0.0, 0.0)));
        let hook = world.join(Joint::fixed(pin, body));
        world.run(SETTLE);
        assert!(world.get(body).is_asleep());
        if remove_pin { world.remove_body(pin) } else { world.remove_joint(hook) }.unwrap();
        assert!(world.run(30).is_empty() && world.joints().next().is_none());
        assert_near!(world.get(body).velocity().get(1), -G / 2.0, 0.01);
    }
}

fn removing_a_body_removes_just_its_joints<D: TestDim>() {
    let mut world = space::<D>();
    let bodies = [0.0, 2.0, 4.0, 6.0].map(|x| world.add(cube(x, 0.0)));
    let pairs = [[0, 1], [2, 0], [1, 2], [3, 1], [0, 3], [2, 3]];
    let joints = pairs.map(|[a, b]| world.join(Joint::distance(bodies[a], bodies[b], 0.0, 9.0)));
    let left = |world: &World<'static, D>| world.joints().map(|joint| joint.id()).collect::<Vec<_>>();
    world.remove_body(bodies[1]).unwrap();
    assert_eq!(left(&world), [joints[1], joints[4], joints[5]]);
    world.remove_body(bodies[2]).unwrap();
    assert_eq!(left(&world), [joints[4]]);
    world.clear();
    assert_eq!((left(&world), world.high_water(Buffer::Joints)), (vec![], 6));
}

fn joined_bodies_sleep_and_wake_together<D: TestDim>() {
    let mut world = space::<D>();
    let [a, b] = [0.0, 3.0].map(|x| world.add(ball(x, 0.0, 0.5)));
    world.join(Joint::distance(a, b, 0.0, 5.0));
    world.edit(a).set_angular_velocity(D::z(1.0)).unwrap();
    world.run(SETTLE);
    assert!(!world.get(b).is_asleep());
    world.edit(a).set_angular_velocity(D::Angular::ZERO).unwrap();
    world.run(SETTLE);
    assert!(world.get(a).is_asleep() && world.get(b).is_asleep());
    world.edit(a).wake();
    assert!(!world.get(b).is_asleep());
}

fn a_slow_kinematic_partner_keeps_its_load_awake<D: TestDim>() {
    let mut world = world::<D>();
    let (crane, load) = (world.add(Body::with_parts(BodyType::Kinematic, &[])), world.add(cube(0.0, -1.0)));
    world.join(Joint::spherical(crane, load).anchor(D::Vector::ZERO));
    world.run(SETTLE);
    assert!(world.get(load).is_asleep());
    world.edit(crane).set_velocity(D::xy(0.0, 0.005)).unwrap();
    world.run(600);
    assert_near!(world.get(load).position().get(1), -0.95, 0.001);
}

fn a_moved_anchor_wakes_its_load<D: TestDim>() {
    let mut world = world::<D>();
    let (pin, load) = (pin(&mut world), world.add(cube(0.0, 0.0)));
    world.join(Joint::fixed(pin, load));
    world.run(SETTLE);
    world.edit(pin).set_pose(Pose { position: D::xy(1.0, 2.0), rotation: D::about_z(3.0) }).unwrap();
    world.run(120);
    assert_near!(world.get(load).position(), D::xy(1.0, 2.0), 0.001);
    assert_near!(world.get(load).rotation().to_angular(), D::z(3.0), 0.001);
}

fn a_replaced_body_keeps_its_joints<D: TestDim>() {
    let mut world = world::<D>();
    let (pin, load) = (pin(&mut world), world.add(cube(0.0, -1.0).mass(1000.0)));
    let hook = world.join(Joint::revolute(pin, load).anchor(D::Vector::ZERO));
    world.run(SETTLE);
    world.replace_body(load, ball(0.0, -1.0, 0.2).mass(0.01)).unwrap();
    assert!(widest_gap(&mut world, 60) < 0.001);
    assert_near!(world.read(hook).reaction_force(), D::xy(0.0, 0.01 * G), 1e-3);
}

fn anchors_and_rails_follow_a_rescaled_body<D: TestDim>() {
    let mut world = space::<D>();
    let (post, slider) = (world.add(Body::fixed(D::cuboid(1.0, 1.0, 1.0))), world.add(cube(1.0, 0.0)));
    let rail = Joint::prismatic(post, slider).anchor1(D::xy(1.0, 0.0)).axis(D::xy(1.0, 1.0));
    world.join(rail.motor_target(5.0).motor_stiffness(25.0).motor_damping(10.0));
    world.rescale_body(post, D::v(3.0, 4.0, 1.0)).unwrap();
    world.run(SETTLE);
    assert_near!(world.get(slider).position(), D::xy(6.0, 4.0), 0.005);
    assert_near!(world.get(slider).rotation().to_angular(), D::Angular::ZERO, 0.001);
}

#[test]
fn a_hinge_axis_follows_a_rescaled_body() {
    let mut world = space::<D3>();
    let (post, wheel) = (world.add(Body::fixed(Shape::cube(1.0, 1.0, 1.0))), world.add(cube(0.0, 0.0)));
    world.join(Joint::revolute(post, wheel).axis([1.0, 1.0, 0.0]).motor_speed(5.0));
    world.rescale_body(post, [3.0, 4.0, 1.0]).unwrap();
    world.run(120);
    assert_near!(world.get(wheel).angular_velocity(), Vec3::new(3.0, 4.0, 0.0), 0.01);
}

fn a_body_in_a_chain_can_become_static<D: TestDim>() {
    let mut world = world::<D>();
    let (pin, middle, end) = (pin(&mut world), world.add(ball(0.0, -1.0, 0.2)), world.add(ball(0.0, -2.0, 0.2)));
    world.join(Joint::spherical(pin, middle).anchor(D::Vector::ZERO));
    world.join(Joint::spherical(middle, end).anchor(D::xy(0.0, -1.0)));
    for body_type in [BodyType::Static, BodyType::Dynamic] {
        world.run(SETTLE);
        world.edit(middle).set_body_type(body_type).unwrap();
        world.edit(end).set_velocity(D::xy(1.0, 0.0)).unwrap();
        assert!(widest_gap(&mut world, 20) < 0.002);
        assert_eq!(world.get(middle).velocity() == D::Vector::ZERO, body_type == BodyType::Static);
    }
}

fn pixels_behave_like_metres<D: TestDim>() {
    let [small, metres, large] = [0.01, 1.0, 1000.0].map(|unit| {
        let mut world = world_with::<D>(Settings::default().length_unit(unit));
        let (pin, [a, b]) = (pin(&mut world), [1.0, 2.0].map(|x| world.add(ball(x * unit, 0.0, 0.2 * unit))));
        world.join(Joint::revolute(pin, a).anchor2(D::xy(-0.9 * unit, 0.0)).angle_limits(-0.8, 0.8));
        world.join(Joint::fixed(a, b).anchor(D::xy(1.5 * unit, 0.0)));
        world.run(40);
        world.get(b).position() / unit
    });
    assert_near!(small, metres, 0.002);
    assert_near!(large, metres, 0.002);
}
