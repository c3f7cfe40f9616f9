//! Islands sleep whole, and wake for whatever could move them.

use mote_physics::math::Vector;
use mote_physics::*;

use crate::support::*;

in_both_dimensions!(
    a_stack_falls_when_its_support_goes,
    a_stack_sleeps_and_wakes_as_one,
    changes_set_a_sleeper_falling,
    a_slow_platform_wakes_its_load_and_keeps_it_awake,
    a_sleeper_that_is_hit_takes_its_share,
    what_turns_or_may_not_sleep_stays_awake,
    a_rescaled_body_lands_on_its_new_size,
    a_change_of_type_keeps_the_touch,
);

type Change<D> = fn(&mut World<'static, D>, BodyId);

/// A slab and two boxes on it, asleep.
fn stack<D: TestDim>(kind: BodyType) -> (World<'static, D>, [BodyId; 3]) {
    let mut world = world();
    let slab = plain(kind, D::cuboid(4.0, 1.0, 4.0), D::xy(0.0, -0.5)).layers(1);
    let bodies = [slab, cube(0.0, 0.5), cube(0.0, 1.5)].map(|body| world.add(body.friction(0.5)));
    world.run(120);
    assert!(world.get(bodies[1]).is_asleep() && world.get(bodies[2]).is_asleep());
    (world, bodies)
}

fn a_stack_falls_when_its_support_goes<D: TestDim>() {
    let changes: [(Change<D>, f32); 7] = [
        (|world, slab| world.remove_body(slab).unwrap(), G / 8.0),
        (|world, slab| world.edit(slab).set_position(D::xy(10.0, -0.5)).unwrap(), G / 8.0),
        (|world, slab| world.edit(slab).all_parts().set_layers(0), G / 8.0),
        (|world, slab| world.edit(slab).all_parts().set_sensor(true), G / 8.0),
        (|world, slab| world.edit(slab).set_body_type(BodyType::Dynamic).unwrap(), G / 8.0),
        (|world, slab| world.rescale_body(slab, D::v(1.0, 0.2, 1.0)).unwrap(), 0.4),
        (|world, slab| world.replace_body(slab, floor().at(D::xy(0.0, -0.9))).unwrap(), 0.4),
    ];
    for (number, (change, drop)) in changes.into_iter().enumerate() {
        let (mut world, [slab, low, high]) = stack::<D>(BodyType::Static);
        change(&mut world, slab);
        world.run(if drop == 0.4 { 60 } else { 30 });
        assert_near!(world.get(low).position().get(1), 0.5 - drop, 0.02, "after change {number}");
        assert_near!(world.get(high).position().get(1), 1.5 - drop, 0.02, "after change {number}");
    }
}

fn a_stack_sleeps_and_wakes_as_one<D: TestDim>() {
    let mut world = world::<D>();
    world.add(floor().friction(0.5));
    let stack = [0.5, 1.6, 2.9].map(|y| world.add(cube(0.0, y).friction(0.5)));
    let apart = world.add(cube(5.0, 0.5));
    let asleep = |world: &World<'static, D>| stack.map(|body| world.get(body).is_asleep());
    for _ in 0..240 {
        world.run(1);
        assert!(asleep(&world) == [true; 3] || asleep(&world) == [false; 3]);
    }
    assert_eq!(asleep(&world), [true; 3]);
    world.edit(stack[2]).apply_impulse(D::xy(0.5, 0.0)).unwrap();
    world.run(1);
    assert_eq!(asleep(&world), [false; 3]);
    assert!(world.get(apart).is_asleep());
}

fn changes_set_a_sleeper_falling<D: TestDim>() {
    let changes: [(TestBody<D>, Change<D>, f32); 4] = [
        (cube(0.0, 0.5), |world, _| world.set_gravity(Gravity::Uniform(D::xy(0.0, G))).unwrap(), G),
        (cube(0.0, 0.5), |world, body| world.edit(body).set_gravity_scale(-1.0).unwrap(), G),
        (cube(0.0, 5.0).lock_translation(Axes::Y), |world, body| world.edit(body).set_lock_translation(Axes::NONE), -G),
        (cube(0.0, 0.5), |world, body| world.edit(body).all_parts().set_collides_with(2), -G),
    ];
    for (body, change, acceleration) in changes {
        let mut world = world::<D>();
        world.add(floor().layers(1));
        let body = world.add(body);
        world.run(120);
        assert!(world.get(body).is_asleep());
        change(&mut world, body);
        let events = world.run(30);
        assert_near!(world.get(body).velocity(), D::xy(0.0, acceleration / 2.0), 0.02);
        assert!(kinds(&events).iter().all(|&kind| kind == EventKind::Stop) && events.len() <= 1);
    }
}

fn a_slow_platform_wakes_its_load_and_keeps_it_awake<D: TestDim>() {
    let (mut world, [slab, _, high]) = stack::<D>(BodyType::Kinematic);
    world.edit(slab).set_velocity(D::xy(0.002, 0.0)).unwrap();
    assert!(world.track(high, 600, |body| body.is_asleep()).iter().all(|asleep| !asleep));
    assert_near!(world.get(high).position().get(0), 0.02, 0.002);
    world.edit(slab).set_velocity(D::Vector::ZERO).unwrap();
    world.run(60);
    assert!(world.get(high).is_asleep());
}

fn a_sleeper_that_is_hit_takes_its_share<D: TestDim>() {
    let mut world = space::<D>();
    let sleeper = world.add(cube(0.0, 0.0));
    world.run(60);
    assert!(world.get(sleeper).is_asleep());
    world.add(cube(-2.0, 0.0).velocity(D::xy(4.0, 0.0)));
    world.run(60);
    assert_near!(world.get(sleeper).velocity(), D::xy(2.0, 0.0), 0.02);
}

fn what_turns_or_may_not_sleep_stays_awake<D: TestDim>() {
    let (mut world, [_, low, high]) = stack::<D>(BodyType::Static);
    let top = world.add(ball(9.0, 9.0, 0.5).gravity_scale(0.0).angular_velocity(D::z(0.2)));
    world.edit(high).set_can_sleep(false);
    world.run(120);
    assert!(!world.get(top).is_asleep() && !world.get(low).is_asleep());
    world.remove_body(high).unwrap();
    world.run(60);
    assert!(world.get(low).is_asleep());
}

fn a_rescaled_body_lands_on_its_new_size<D: TestDim>() {
    let mut world = world::<D>();
    world.add(floor());
    let body = world.add(cube(0.0, 2.0));
    world.run(5);
    world.rescale_body(body, D::Vector::splat(2.0)).unwrap();
    world.run(175);
    assert_near!(world.get(body).mass(), 2f32.powi(D::DIMENSION as i32), 1e-4);
    assert_near!(world.get(body).position(), D::xy(0.0, 1.0), 0.01);
}

fn a_change_of_type_keeps_the_touch<D: TestDim>() {
    let (mut world, [_, _, high]) = stack::<D>(BodyType::Static);
    for kind in [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic] {
        world.edit(high).set_body_type(kind).unwrap();
        assert_eq!(kinds(&world.run(60)), []);
        assert_near!(world.get(high).position(), D::xy(0.0, 1.5), 0.005);
    }
}
