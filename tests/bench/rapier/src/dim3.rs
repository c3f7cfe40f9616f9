//! Rapier in 3D: the conversions that `play` needs.
#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

#[cfg_attr(target_os = "none", path = "m4.rs")]
#[cfg_attr(not(target_os = "none"), path = "desktop.rs")]
mod machine;
mod play;

#[cfg(not(target_os = "none"))]
use machine::main;
use mote_bench_wire::{self as wire, Shape};
use rapier::prelude::{ColliderBuilder, Pose, Rotation, SphericalJointBuilder as PivotBuilder, Vector};
use rapier3d as rapier;

fn vector(vector: wire::Vector) -> Vector {
    Vector::from_array(vector)
}

use vector as angular;

fn pose(pose: wire::Pose) -> Pose {
    Pose::from_parts(vector(pose.position), Rotation::from_array(pose.rotation))
}

fn wire_pose(pose: &Pose) -> wire::Pose {
    wire::Pose { position: pose.translation.to_array(), rotation: pose.rotation.to_array() }
}

fn collider(shape: &Shape) -> Option<ColliderBuilder> {
    match *shape {
        Shape::Box { size: [x, y, z] } => Some(ColliderBuilder::cuboid(0.5 * x, 0.5 * y, 0.5 * z)),
        Shape::Ball { radius } => Some(ColliderBuilder::ball(radius)),
        Shape::Capsule { radius, height } => Some(ColliderBuilder::capsule_y(0.5 * height, radius)),
        Shape::Cylinder { radius, height } => Some(ColliderBuilder::cylinder(0.5 * height, radius)),
        Shape::Cone { radius, height } => Some(ColliderBuilder::cone(0.5 * height, radius)),
        // No 3D scene has one, and the hull builder would count against Rapier's flash.
        Shape::Hull { .. } => None,
    }
}
