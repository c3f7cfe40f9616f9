//! Handles, stores, and calls that are refused.

use mote_physics::*;
use static_cell::ConstStaticCell;

use crate::support::*;

in_both_dimensions!(
    a_handle_names_one_body_of_one_world,
    a_refused_body_changes_nothing,
    a_refused_change_changes_nothing,
    bad_settings_are_named,
    a_cleared_world_runs_like_a_new_one,
    high_water_marks_are_the_sizes_needed,
);

#[test]
fn a_static_world_can_go_to_another_thread() {
    static STORAGE: ConstStaticCell<Storage3<2, 1>> = ConstStaticCell::new(Storage3::EMPTY);
    let mut world: World3<'static> = World::new(STORAGE.take(), Settings::default()).unwrap();
    let ball = world.add(ball(0.0, 0.0, 1.0));
    let speed = std::thread::spawn(move || world.track(ball, 1, |body| body.velocity().y)[0]).join().unwrap();
    assert_near!(speed, -G * DT, 1e-6);
}

fn a_handle_names_one_body_of_one_world<D: TestDim>() {
    let (mut world, mut other) = (world::<D>(), world_with(Settings::<D>::default().id(1)));
    let (first, foreign) = (world.add(cube(0.0, 0.0)), other.add(cube(0.0, 0.0)));
    assert_eq!(world.body(BodyId::from_bits(first.to_bits())).unwrap().id(), first);
    assert_eq!(world.body(foreign).err(), Some(Error::ForeignHandle));
    assert_eq!(world.body(BodyId::from_bits(0)).err(), Some(Error::StaleHandle));

    world.replace_body(first, ball(1.0, 2.0, 0.5)).unwrap();
    assert_eq!(world.get(first).position(), D::xy(1.0, 2.0));
    world.remove_body(first).unwrap();
    let second = world.add(cube(0.0, 0.0));
    assert_eq!(world.remove_body(first), Err(Error::StaleHandle));
    assert_eq!(world.bodies().map(BodyRef::id).collect::<Vec<_>>(), [second]);
}

fn a_refused_body_changes_nothing<D: TestDim>() {
    let mut world = sized(Settings::<D>::default(), [2, 2, 4, 0, 4]);
    let (good, nan) = (cube::<D>(0.0, 0.0), D::xy(f32::NAN, 0.0));
    let kept = world.add(good);
    let (hash, three) = (world.state_hash(), [Part::new(D::ball(1.0)); 3]);
    for (body, error) in [
        (good.at(nan), Error::NotFinite("position")),
        (good.velocity(nan), Error::NotFinite("velocity")),
        (good.mass(0.0), Error::NotPositive("mass")),
        (good.density(-1.0), Error::NotPositive("density")),
        (good.friction(-0.1), Error::Negative("friction")),
        (good.restitution(f32::INFINITY), Error::NotFinite("restitution")),
        (good.linear_damping(-1.0), Error::Negative("linear_damping")),
        (good.one_way(D::xy(0.0, 0.0)), Error::ZeroLength("one_way")),
        (Body::dynamic(D::ball(0.0)), Error::NotPositive("radius")),
        (Body::with_parts(BodyType::Static, &three), Error::Full(Buffer::Shapes)),
    ] {
        assert_eq!(world.add_body(body), Err(error));
        assert_eq!(world.replace_body(kept, body), Err(error));
        assert_eq!((world.state_hash(), world.get(kept).parts().count()), (hash, 1));
    }
    world.add(good);
    assert_eq!(world.add_body(good), Err(Error::Full(Buffer::Bodies)));
    assert_eq!(world.add_part(kept, three[0]), Err(Error::Full(Buffer::Shapes)));
}

fn a_refused_change_changes_nothing<D: TestDim>() {
    let mut world = space::<D>();
    let (id, nan) = (world.add(ball(0.0, 0.0, 1.0)), D::xy(f32::NAN, 0.0));
    world.run(60);
    let (hash, mass) = (world.state_hash(), world.get(id).mass());
    let mut body = world.edit(id);
    assert_eq!(body.set_position(nan), Err(Error::NotFinite("position")));
    assert_eq!(body.set_velocity(nan), Err(Error::NotFinite("velocity")));
    assert_eq!(body.apply_force(nan), Err(Error::NotFinite("force")));
    assert_eq!(body.apply_impulse_at(D::xy(1.0, 0.0), nan), Err(Error::NotFinite("point")));
    assert_eq!(body.set_mass(Some(-1.0)), Err(Error::NotPositive("mass")));
    assert_eq!(body.all_parts().set_density(3e38), Err(Error::OutOfRange("mass")));
    assert_eq!(body.part_mut(1).err(), Some(Error::OutOfRange("part")));
    assert!(matches!(body.move_to(Pose::IDENTITY), Err(Error::Invalid(_))));
    assert!(matches!(world.rescale_body(id, D::v(1.0, 2.0, 1.0)), Err(Error::Invalid(_))));
    assert_eq!(world.set_gravity(Gravity::Uniform(nan)), Err(Error::NotFinite("gravity")));
    assert_eq!((world.state_hash(), world.get(id).mass()), (hash, mass));
}

fn bad_settings_are_named<D: TestDim>() {
    let (mut world, good) = (world::<D>(), Settings::default());
    for (settings, error) in [
        (good.dt(0.0), Error::NotPositive("dt")),
        (good.dt(1e30), Error::OutOfRange("dt")),
        (good.length_unit(f32::NAN), Error::NotFinite("length_unit")),
        (good.substeps(0), Error::NotPositive("substeps")),
        (good.slop(-1.0), Error::NotPositive("slop")),
        (good.sleep_time(-1.0), Error::Negative("sleep_time")),
    ] {
        assert_eq!(world.set_settings(settings), Err(error));
        assert_eq!(world.settings(), good);
    }
}

fn tumble<D: TestDim>(world: &mut World<'static, D>) -> u64 {
    world.add(floor().friction(0.5));
    (0..12).for_each(|k| _ = world.add(cube(0.3 * (k % 3) as f32, 0.6 + 1.1 * k as f32).friction(0.5)));
    world.run(200);
    world.state_hash()
}

fn a_cleared_world_runs_like_a_new_one<D: TestDim>() {
    let mut world = world::<D>();
    let (hash, old) = (tumble(&mut world), world.bodies().next().unwrap().id());
    world.clear();
    assert_eq!((world.bodies().count(), world.next_event()), (0, None));
    assert_eq!(tumble(&mut world), hash);
    assert_eq!(world.body(old).err(), Some(Error::StaleHandle));
}

fn high_water_marks_are_the_sizes_needed<D: TestDim>() {
    let mut world = world::<D>();
    let hash = tumble(&mut world);
    let marks = std::array::from_fn(|i| world.high_water(Buffer::ALL[i]));
    assert_eq!(marks[..2], [13, 13]);
    assert_eq!(tumble(&mut sized(Settings::<D>::default(), marks)), hash);
}
