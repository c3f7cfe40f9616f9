//! Bodies that touch nothing, against closed forms.

use std::f32::consts::PI;

use mote_physics::math::{Rotation, Sym3, Vector};
use mote_physics::*;

use crate::support::*;

in_both_dimensions!(
    free_fall,
    gravity_scale_and_damping,
    a_force_lasts_one_step_like_its_impulse,
    mass_is_density_times_volume,
    parts_turn_about_their_common_center,
    an_orbit_keeps_its_radius,
    central_gravity_pulls_evenly,
    a_kinematic_body_reaches_its_target_and_stops,
    pixel_worlds_have_their_own_speed_limit,
    given_mass_properties_override_the_shape,
);

fn free_fall<D: TestDim>() {
    for rate in [60, 240] {
        let mut world = world_with(Settings::<D>::default().dt(1.0 / rate as f32));
        let ball = world.add(ball(0.0, 0.0, 0.5).velocity(D::xy(2.0, 0.0)));
        world.run(rate);
        assert_near!(world.get(ball).velocity(), D::xy(2.0, -G), 1e-3);
        assert_near!(world.get(ball).position(), D::xy(2.0, -G / 2.0), G / rate as f32 / 2.0);
    }
}

fn gravity_scale_and_damping<D: TestDim>() {
    let mut world = world::<D>();
    let rising = world.add(ball(0.0, 5.0, 0.5).gravity_scale(-0.5));
    let still = world.add(ball(-5.0, 0.0, 0.5).gravity_scale(0.0));
    let thrown = ball(0.0, 0.0, 0.5).gravity_scale(0.0).velocity(D::xy(10.0, 0.0)).angular_velocity(D::z(10.0));
    let damped = world.add(thrown.linear_damping(1.0).angular_damping(0.5));
    world.run(60);
    assert_near!(world.get(rising).velocity(), D::xy(0.0, G / 2.0), 1e-3);
    assert_eq!(world.get(still).position(), D::xy(-5.0, 0.0));
    assert_near!(world.get(damped).velocity(), D::xy(10.0 * (-1f32).exp(), 0.0), 0.004);
    assert_near!(world.get(damped).angular_velocity(), D::z(10.0 * (-0.5f32).exp()), 0.004);
}

/// A unit box of mass 2 has I = 1/3.
fn a_force_lasts_one_step_like_its_impulse<D: TestDim>() {
    let mut world = space::<D>();
    let [struck, pushed, twisted] = [3.0, 6.0, 9.0].map(|x| world.add(cube(x, 0.0).mass(2.0)));
    world.edit(struck).apply_impulse_at(D::xy(0.0, 1.0), D::xy(3.5, 0.0)).unwrap();
    world.edit(pushed).apply_force_at(D::xy(0.0, 60.0), D::xy(6.5, 0.0)).unwrap();
    world.edit(twisted).apply_force(D::xy(0.0, 60.0)).unwrap();
    world.edit(twisted).apply_torque(D::z(15.0)).unwrap();
    world.edit(twisted).apply_angular_impulse(D::z(0.25)).unwrap();
    world.run(10);
    for body in world.bodies() {
        assert_near!(body.velocity(), D::xy(0.0, 0.5), 1e-5);
        assert_near!(body.angular_velocity(), D::z(1.5), 1e-5);
        assert_near!(body.velocity_at(body.position() + D::xy(2.0, 0.0)), D::xy(0.0, 3.5), 1e-4);
    }
}

fn mass_is_density_times_volume<D: TestDim>() {
    let volumes =
        if D::DIMENSION == 2 { [6.0, PI / 4.0, 2.0 + PI / 4.0] } else { [6.0, PI / 6.0, PI / 2.0 + PI / 6.0] };
    let mut world = space::<D>();
    for (shape, volume) in [D::cuboid(2.0, 3.0, 1.0), D::ball(0.5), Shape::capsule(0.5, 2.0)].into_iter().zip(volumes) {
        let body = world.add(Body::dynamic(shape).density(3.0));
        assert_near!(world.get(body).mass(), 3.0 * volume, 1e-4);
    }
}

#[test]
fn cylinders_and_cones_have_their_volumes() {
    let mut world = space::<D3>();
    for (shape, volume) in [(Shape::cylinder(0.5, 2.0), PI / 2.0), (Shape::cone(0.5, 2.0), PI / 6.0)] {
        let body = world.add(Body::dynamic(shape).density(3.0));
        assert_near!(world.get(body).mass(), 3.0 * volume, 1e-4);
    }
}

/// Unit boxes at x = 0 and 2 are centred on x = 1, with I = 2 (1/6 + 1).
fn parts_turn_about_their_common_center<D: TestDim>() {
    let mut world = space::<D>();
    let unit = Part::new(D::cuboid(1.0, 1.0, 1.0));
    let whole = world.add(Body::with_parts(BodyType::Dynamic, &[unit, unit.at(D::xy(2.0, 0.0))]).collides_with(0));
    let grown = world.add(Body::with_parts(BodyType::Dynamic, &[unit]));
    assert_eq!(world.add_part(grown, unit.at(D::xy(2.0, 0.0))), Ok(1));
    for body in [whole, grown] {
        world.edit(body).apply_angular_impulse(D::z(2.0)).unwrap();
    }
    world.run(60);
    let angle = 2.0 / (2.0 * (1.0 / 6.0 + 1.0));
    for body in world.bodies() {
        assert_near!(body.mass(), 2.0, 1e-5);
        assert_near!(body.rotation().to_angular(), D::z(angle), 1e-4);
        assert_near!(body.position(), D::xy(1.0 - angle.cos(), -angle.sin()), 1e-4);
    }
}

fn an_orbit_keeps_its_radius<D: TestDim>() {
    let center = D::xy(1.0, 2.0);
    let mut world = world_with(Settings::<D>::default().gravity(Gravity::InverseSquare { center, strength: 100.0 }));
    let moon = world.add(ball(11.0, 2.0, 0.5).velocity(D::xy(0.0, 10f32.sqrt())));
    let period = (2.0 * PI * 10f32.sqrt() / DT).round() as usize;
    let path = world.track(moon, 5 * period, |body| body.position());
    path.iter().for_each(|&position| assert_near!((position - center).length(), 10.0, 0.02));
    assert_near!(path[period / 2 - 1], D::xy(-9.0, 2.0), 0.1);
    assert_near!(path[period - 1], D::xy(11.0, 2.0), 0.1);
}

fn central_gravity_pulls_evenly<D: TestDim>() {
    let gravity = Gravity::<D>::Central { center: D::xy(1.0, 1.0), strength: 2.0 };
    let mut world = world_with(Settings::default().gravity(gravity));
    let [near, far, centered] = [(4.0, 5.0), (-59.0, 81.0), (1.0, 1.0)].map(|(x, y)| world.add(ball(x, y, 0.1)));
    world.run(60);
    assert_near!(world.get(near).velocity(), D::xy(-1.2, -1.6), 1e-3);
    assert_near!(world.get(far).velocity(), D::xy(1.2, -1.6), 1e-3);
    assert_eq!(world.get(centered).position(), D::xy(1.0, 1.0));
}

fn a_kinematic_body_reaches_its_target_and_stops<D: TestDim>() {
    let mut world = world::<D>();
    let door = world.add(Body::kinematic(D::cuboid(1.0, 1.0, 1.0)).center_of_mass(D::xy(0.3, 0.0)));
    let target = Pose::<D>::new(D::xy(0.5, 0.2), D::about_z(1.0));
    world.edit(door).move_to(target).unwrap();
    for _ in 0..3 {
        world.run(1);
        assert_near!(world.get(door).position(), target.position, 1e-5);
        assert_near!(world.get(door).rotation().to_angular(), D::z(1.0), 1e-5);
    }
    assert_eq!(world.get(door).velocity(), D::Vector::ZERO);
}

fn pixel_worlds_have_their_own_speed_limit<D: TestDim>() {
    for (unit, speed) in [(100.0, 3000.0), (1.0, 400.0)] {
        let mut world = world_with(Settings::<D>::default().length_unit(unit));
        let shot = world.add(ball(0.0, 0.0, 16.0).velocity(D::xy(3000.0, 0.0)));
        world.run(60);
        assert_near!(world.get(shot).position().get(0), speed, 1.0);
        assert_near!(world.get(shot).velocity().get(1), -G * unit, 0.01 * unit);
    }
}

fn given_mass_properties_override_the_shape<D: TestDim>() {
    let mut world = space::<D>();
    let body = world.add(cube(0.0, 0.0).mass(4.0).center_of_mass(D::xy(0.25, 0.0)));
    let inertia = world.get(body).inertia();
    world.edit(body).set_inertia(Some(inertia * 3.0)).unwrap();
    world.edit(body).apply_impulse_at(D::xy(0.0, 1.0), D::xy(1.25, 0.0)).unwrap();
    assert_near!(world.get(body).velocity(), D::xy(0.0, 0.25), 1e-6);
    assert_near!(world.get(body).angular_velocity(), D::z(1.0 / (3.0 * 4.0 / 6.0)), 1e-6);

    // The point that was at −0.25 from the centre is the centre now.
    world.edit(body).set_center_of_mass(None).unwrap();
    assert_near!(world.get(body).velocity(), D::xy(0.0, 0.25 - 0.25 * 0.5), 1e-6);
    world.edit(body).set_mass(None).unwrap();
    world.edit(body).all_parts().set_density(5.0).unwrap();
    assert_near!(world.get(body).mass(), 5.0, 1e-6);
}

/// The impulse would give v = (1, 1, 1) and ω = (0, −3, 3).
#[test]
fn locked_axes_take_no_motion() {
    let mut world = world::<D3>();
    let body = world.add(cube(0.0, 0.0).lock_translation(Axes::X | Axes::Y).lock_rotation(Axes::X | Axes::Z));
    world.edit(body).apply_impulse_at([1.0, 1.0, 1.0], [0.5, 0.0, 0.0]).unwrap();
    world.run(30);
    assert_near!(world.get(body).position(), Vec3::new(0.0, 0.0, 0.5), 1e-5);
    assert_near!(world.get(body).angular_velocity(), Vec3::new(0.0, -3.0, 0.0), 1e-5);
}

/// On an axle, a body has the inertia yᵀ·I·y, whatever the products of inertia are.
#[test]
fn a_lock_does_not_lighten_a_tilted_body() {
    let mut world = space::<D3>();
    let rod = Body::dynamic(Shape::sphere(0.1)).inertia([1.0, 9.0, 9.0]).rotation(D3::about_z(PI / 4.0));
    let rod = world.add(rod.lock_rotation(Axes::X | Axes::Z));
    world.edit(rod).apply_angular_impulse([0.0, 1.0, 0.0]).unwrap();
    assert_near!(world.get(rod).angular_velocity(), Vec3::Y / 5.0, 1e-5);
}

#[test]
fn a_box_spun_about_its_middle_axis_flips_and_keeps_its_momentum() {
    let (inertia, start) = (Sym3::from_diagonal(Vec3::new(6.5, 5.0, 2.5)), Vec3::new(0.2, 3.0, 0.0));
    let mut world = space::<D3>();
    let body = world.add(Body::dynamic(Shape::cube(1.0, 2.0, 3.0)).angular_velocity(start));
    let states = world.track(body, 300, |body| (body.rotation(), body.angular_velocity()));
    let momentum = inertia * start;
    for &(rotation, spin) in &states {
        let now = rotation * (inertia * rotation.unrotate(spin));
        assert_near!(now, momentum, 0.03 * momentum.length());
        assert_near!(now.dot(spin) / momentum.dot(start), 1.0, 0.01);
    }
    assert!(states.iter().any(|&(rotation, _)| (rotation * Vec3::Y).y < -0.9));
}
