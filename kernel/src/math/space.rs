//! The two dimensions, as types.

use core::fmt::Debug;

use super::sealed::Sealed;
use super::{Inertia, Quat, Rot2, Rotation, Sym3, Vec2, Vec3, Vector};

/// The vector, rotation and angular types of a dimension: [`D2`] or [`D3`].
pub trait Space: Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    /// [`Vec2`] or [`Vec3`].
    type Vector: Vector;
    /// A spin or a torque: `f32` or [`Vec3`].
    type Angular: Vector;
    /// [`Rot2`] or [`Quat`].
    type Rotation: Rotation<Vector = Self::Vector, Angular = Self::Angular>;
    /// `f32` or [`Sym3`].
    type Inertia: Inertia<Self::Rotation>;

    /// r × v: the torque of a force `v` at the arm `r`.
    fn cross(r: Self::Vector, v: Self::Vector) -> Self::Angular;

    /// ω × r: the velocity that a spin gives the arm `r`.
    fn spin(spin: Self::Angular, r: Self::Vector) -> Self::Vector;
}

/// The plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct D2;

/// Space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct D3;

impl Sealed for D2 {}

impl Space for D2 {
    type Vector = Vec2;
    type Angular = f32;
    type Rotation = Rot2;
    type Inertia = f32;

    #[inline(always)]
    fn cross(r: Vec2, v: Vec2) -> f32 {
        r.cross(v)
    }

    #[inline(always)]
    fn spin(spin: f32, r: Vec2) -> Vec2 {
        r.perpendicular() * spin
    }
}

impl Sealed for D3 {}

impl Space for D3 {
    type Vector = Vec3;
    type Angular = Vec3;
    type Rotation = Quat;
    type Inertia = Sym3;

    #[inline(always)]
    fn cross(r: Vec3, v: Vec3) -> Vec3 {
        r.cross(v)
    }

    #[inline(always)]
    fn spin(spin: Vec3, r: Vec3) -> Vec3 {
        spin.cross(r)
    }
}
