//! Full buffers and extreme numbers.

use mote_physics::math::Vector;
use mote_physics::*;

use crate::snapshots::saved;
use crate::support::*;

in_both_dimensions!(
    the_floor_comes_first_when_contacts_overflow,
    a_body_with_no_room_waits_above_the_floor,
    a_body_that_goes_non_finite_is_disabled_alone,
    a_joint_overflows_into_no_body_that_stands_still,
    a_sweep_keeps_the_speed_limit,
    a_scale_that_overflows_an_anchor_is_refused,
    coincident_bodies_part,
    a_million_times_the_mass_stays_above_the_floor,
);

/// 20 balls in a tight row need 20 contacts with the floor and 19 between them.
fn the_floor_comes_first_when_contacts_overflow<D: TestDim>() {
    for height in [0.5, 1.0] {
        let mut world = sized(Settings::<D>::default(), [21, 21, 24, 0, 64]);
        let balls: Vec<_> = (0..20).map(|k| world.add(ball(0.995 * k as f32, height, 0.5).friction(0.5))).collect();
        world.add(floor().friction(0.5));
        let mut overflowed = false;
        for _ in 0..180 {
            overflowed |= world.step().overflowed(Buffer::Contacts);
            assert!(balls.iter().all(|&ball| world.get(ball).position().get(1) > 0.48));
        }
        assert!(overflowed);
        balls.iter().for_each(|&ball| assert_near!(world.get(ball).position().get(1), 0.5, 0.01));
    }
}

fn a_body_with_no_room_waits_above_the_floor<D: TestDim>() {
    let mut world = sized(Settings::<D>::default(), [3, 3, 1, 0, 4]);
    let [_, first, second] = [floor(), cube(0.0, 0.5), cube(3.0, 9.0)].map(|body| world.add(body));
    let report = (0..300).map(|_| world.step()).last().unwrap();
    assert!(report.overflowed(Buffer::Contacts) && !report.overflowed(Buffer::Events));
    assert!((0.49..0.8).contains(&world.get(second).position().get(1)));

    world.remove_body(first).unwrap();
    world.run(120);
    assert_near!(world.get(second).position(), D::xy(3.0, 0.5), 0.005);
}

fn a_body_that_goes_non_finite_is_disabled_alone<D: TestDim>() {
    let mut world = world::<D>();
    let [_, calm, wild] = [floor(), cube(0.0, 0.5), cube(5.0, 0.5).mass(1e-3)].map(|body| world.add(body));
    world.run(10);
    let pose = world.get(wild).pose();
    world.edit(wild).apply_force(D::xy(3e38, 0.0)).unwrap();
    assert_eq!(world.step().disabled(), [wild]);
    assert_eq!(world.next_event().map(|event| event.kind()), Some(EventKind::Stop));
    world.run(60);
    assert!(world.get(wild).is_disabled() && world.get(wild).pose() == pose);
    assert_near!(world.get(calm).position(), D::xy(0.0, 0.5), 0.005);

    world.edit(wild).set_position(D::xy(5.0, 2.0)).unwrap();
    world.run(120);
    assert_near!(world.get(wild).position(), D::xy(5.0, 0.5), 0.005);
}

/// The post is static, or dynamic and disabled. The world must also restore after each step.
fn a_joint_overflows_into_no_body_that_stands_still<D: TestDim>() {
    for kind in [BodyType::Static, BodyType::Dynamic] {
        let (mut world, mut twin) = (space::<D>(), space::<D>());
        let post = world.add(plain(kind, D::ball(0.1), D::Vector::ZERO).mass(1e-3));
        world.edit(post).apply_force(D::xy(3e38, 0.0)).unwrap();
        world.step();
        let [near, far] = [1.0, 2.0].map(|x| world.add(ball(x, 0.0, 0.1).mass(1e30)));
        world.add_joint(Joint::fixed(post, near).anchor(D::xy(0.0, 1e19))).unwrap();
        world.add_joint(Joint::revolute(near, far).anchor(D::xy(1e30, 0.0))).unwrap();
        world.edit(far).set_angular_velocity(D::z(1e3)).unwrap();
        for _ in 0..5 {
            world.step();
            assert_eq!((world.get(post).velocity(), world.get(post).angular_velocity()), (D::Vector::ZERO, D::z(0.0)));
            assert_eq!(twin.restore(&saved(&world), &[]).map(drop), Ok(()));
        }
    }
}

/// A sweep takes back the gravity of the time that it cuts off, which here dwarfs the limit of 400.
fn a_sweep_keeps_the_speed_limit<D: TestDim>() {
    let mut world = world::<D>();
    let [_, stone] = [floor(), ball(0.0, 3.0, 0.1).gravity_scale(1e6)].map(|body| world.add(body));
    for speed in world.track(stone, 5, |body| body.velocity().length()) {
        assert!(speed <= 400.01, "{speed}");
    }
}

fn a_scale_that_overflows_an_anchor_is_refused<D: TestDim>() {
    let mut world = space::<D>();
    let [a, b] = [0.0, 2.0].map(|x| world.add(cube(x, 0.0)));
    world.add_joint(Joint::fixed(a, b).anchor(D::xy(0.0, 1e36))).unwrap();
    let before = saved(&world);
    assert_eq!(world.rescale_body(a, D::Vector::splat(1e3)), Err(Error::NotFinite("scale")));
    assert!(saved(&world) == before);
}

fn coincident_bodies_part<D: TestDim>() {
    for shape in [D::ball(0.5), D::cuboid(1.0, 1.0, 1.0), Shape::capsule(0.3, 0.5)] {
        let mut world = space::<D>();
        (0..4).for_each(|_| _ = world.add(Body::dynamic(shape)));
        world.run(240);
        assert!(world.deepest_overlap() < 0.005);
        assert!(world.bodies().all(|body| body.velocity().length() < 3.0));
    }
}

/// The light box cannot carry it, but nothing explodes or falls through.
fn a_million_times_the_mass_stays_above_the_floor<D: TestDim>() {
    let mut world = world::<D>();
    let [_, light, heavy] =
        [floor(), cube(0.0, 0.5), cube(0.0, 1.5).mass(1e6)].map(|body| world.add(body.friction(0.5)));
    world.run(300);
    assert!((0.49..1.5).contains(&world.get(heavy).position().get(1)));
    assert!(world.get(light).position().get(1) > -0.5);
}
