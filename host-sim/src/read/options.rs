//! The options of bodies and parts, as `[[body]]`, `[defaults]` and an action's `set` spell them.

use mote_physics::math::{Sym3, Vec3, Vector};
use mote_physics::scene::script::{BodyOption, PartOption};
use mote_physics::{Axes, BodyType};

use super::value::Value;
use crate::dim::SceneDim;
use crate::error::Result;
use crate::export::{Const, call};

/// In the order that they are applied: a type may reset velocities, and a pose must precede them.
pub(super) const BODY: &[&str] = &[
    "type",
    "mass",
    "center_of_mass",
    "inertia",
    "position",
    "rotation",
    "lock_translation",
    "lock_rotation",
    "velocity",
    "angular_velocity",
    "can_sleep",
    "ccd",
    "gravity_scale",
    "linear_damping",
    "angular_damping",
    "user_data",
];

/// On a body, each of these is that of all its parts.
pub(super) const PART: &[&str] =
    &["friction", "restitution", "density", "layers", "collides_with", "sensor", "one_way"];

macro_rules! option {
    ($kind:ident :: $variant:ident, $value:expr) => {{
        let value = $value;
        call!($kind::$variant(value))
    }};
}
pub(super) use option;

/// The option that a key of [`BODY`] gives.
pub(super) fn body<'a, D: SceneDim>(value: Value<'_>) -> Result<Const<'a, BodyOption<D>>> {
    Ok(match value.key {
        "type" => option!(BodyOption::Type, body_type(value)?),
        "mass" => option!(BodyOption::Mass, value.or_off(Value::positive)?),
        "center_of_mass" => option!(BodyOption::CenterOfMass, value.or_off(Value::vector::<D::Vector>)?),
        "inertia" => option!(BodyOption::Inertia, value.or_off(inertia::<D>)?),
        "position" => option!(BodyOption::Position, value.vector::<D::Vector>()?),
        "rotation" => option!(BodyOption::Rotation, value.rotation::<D::Rotation>()?),
        "lock_translation" => option!(BodyOption::LockTranslation, axes(value)?),
        "lock_rotation" => option!(BodyOption::LockRotation, axes(value)?),
        "velocity" => option!(BodyOption::Velocity, value.vector::<D::Vector>()?),
        "angular_velocity" => option!(BodyOption::AngularVelocity, value.angular::<D::Angular>()?),
        "can_sleep" => option!(BodyOption::CanSleep, value.flag()?),
        "ccd" => option!(BodyOption::Ccd, value.flag()?),
        "gravity_scale" => option!(BodyOption::GravityScale, value.or_off(Value::number)?.unwrap_or(0.0)),
        "linear_damping" => option!(BodyOption::LinearDamping, value.amount()?),
        "angular_damping" => option!(BodyOption::AngularDamping, value.amount()?),
        _ => option!(BodyOption::UserData, value.whole(0..=u32::MAX)?),
    })
}

/// The option that a key of [`PART`] gives.
pub(super) fn part<'a, D: SceneDim>(value: Value<'_>) -> Result<Const<'a, PartOption<D>>> {
    Ok(match value.key {
        "friction" => option!(PartOption::Friction, value.amount()?),
        "restitution" => option!(PartOption::Restitution, value.amount()?),
        "density" => option!(PartOption::Density, value.positive()?),
        "layers" => option!(PartOption::Layers, value.layers()?),
        "collides_with" => option!(PartOption::CollidesWith, value.layers()?),
        "sensor" => option!(PartOption::Sensor, value.flag()?),
        _ => option!(PartOption::OneWay, value.or_off(Value::direction::<D::Vector>)?),
    })
}

pub(super) fn body_type(value: Value<'_>) -> Result<BodyType> {
    value.choice(&[("dynamic", BodyType::Dynamic), ("static", BodyType::Static), ("kinematic", BodyType::Kinematic)])
}

/// A list of axes; or `true` for all, and `false` for none.
fn axes(value: Value<'_>) -> Result<Axes> {
    if value.is_true() {
        return Ok(Axes::ALL);
    }
    let axis = |axis: Value<'_>| axis.choice(&[("x", Axes::X), ("y", Axes::Y), ("z", Axes::Z)]);
    Ok(value.or_off(|value| value.one_or_more(axis))?.into_iter().flatten().fold(Axes::NONE, Axes::with))
}

/// A number; in 3D also the three moments about the body's axes, or the three rows of a tensor.
fn inertia<D: SceneDim>(value: Value<'_>) -> Result<D::Inertia> {
    const FORMS: &str = "a number, [xx, yy, zz], or three rows of three";
    if D::NUMBER == 2 || !value.is_list() {
        return Ok(D::inertia(Sym3::from_diagonal(Vec3::splat(value.positive()?))));
    }
    let items: [_; 3] = value.array(FORMS, Ok)?;
    if !items[0].is_list() {
        return Ok(D::inertia(Sym3::from_diagonal(value.vector_of(Value::positive)?)));
    }
    let rows @ [x, y, z] = value.array(FORMS, Value::vector::<Vec3>)?;
    let tensor = Sym3 { diagonal: Vec3::new(x.x, y.y, z.z), off_diagonal: Vec3::new(y.z, x.z, x.y) };
    if tensor.rows() == rows { Ok(D::inertia(tensor)) } else { Err(value.error("must be symmetric")) }
}
