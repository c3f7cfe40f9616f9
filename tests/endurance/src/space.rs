//! What differs between 2D and 3D, so that each run is written once.

use mote_physics::math::{Rotation, Vector};
use mote_physics::{BodyRef, D2, D3, Dim, Shape};

pub trait Kit: Dim {
    const NUMBER: usize = Self::Vector::LEN;

    /// Without z in 2D.
    fn vector(x: f32, y: f32, z: f32) -> Self::Vector {
        Self::Vector::from_fn(|i| [x, y, z][i])
    }

    fn block(width: f32, height: f32, depth: f32) -> Shape<'static, Self>;

    /// Shapes of each plain kind, about 0.6 across.
    fn assortment() -> Vec<Shape<'static, Self>>;

    fn about_z(speed: f32) -> Self::Angular;

    /// ½ ω·Iω.
    fn spin_energy(body: BodyRef<'_, '_, Self>) -> f32;
}

impl Kit for D2 {
    fn block(width: f32, height: f32, _: f32) -> Shape<'static, Self> {
        Shape::rect(width, height)
    }

    fn assortment() -> Vec<Shape<'static, Self>> {
        vec![Shape::rect(0.6, 0.6), Shape::circle(0.3), Shape::capsule(0.2, 0.2)]
    }

    fn about_z(speed: f32) -> f32 {
        speed
    }

    fn spin_energy(body: BodyRef<'_, '_, Self>) -> f32 {
        0.5 * body.inertia() * body.angular_velocity().powi(2)
    }
}

impl Kit for D3 {
    fn block(width: f32, height: f32, depth: f32) -> Shape<'static, Self> {
        Shape::cube(width, height, depth)
    }

    fn assortment() -> Vec<Shape<'static, Self>> {
        let round = [Shape::sphere(0.3), Shape::capsule(0.2, 0.2), Shape::cylinder(0.3, 0.6), Shape::cone(0.3, 0.6)];
        [&[Shape::cube(0.6, 0.6, 0.6)], &round[..]].concat()
    }

    fn about_z(speed: f32) -> Self::Angular {
        Self::vector(0.0, 0.0, speed)
    }

    fn spin_energy(body: BodyRef<'_, '_, Self>) -> f32 {
        let spin = body.rotation().inverse() * body.angular_velocity();
        0.5 * spin.dot(body.inertia() * spin)
    }
}
