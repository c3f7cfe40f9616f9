//! Rapier in 2D: the conversions that `play` needs.
#![cfg_attr(target_os = "none", no_std, no_main)]

extern crate alloc;

#[cfg_attr(target_os = "none", path = "m4.rs")]
#[cfg_attr(not(target_os = "none"), path = "desktop.rs")]
mod machine;
mod play;

use alloc::vec::Vec;
#[cfg(not(target_os = "none"))]
use machine::main;
use mote_bench_wire::{self as wire, Shape};
use rapier::prelude::{ColliderBuilder, Pose, RevoluteJointBuilder as PivotBuilder, Rotation, Vector};
use rapier2d as rapier;

fn vector([x, y, _]: wire::Vector) -> Vector {
    Vector::new(x, y)
}

fn angular([_, _, z]: wire::Vector) -> f32 {
    z
}

fn pose(pose: wire::Pose) -> Pose {
    let [_, _, sin, cos] = pose.rotation;
    Pose::from_parts(vector(pose.position), Rotation::from_cos_sin_unchecked(cos * cos - sin * sin, 2.0 * sin * cos))
}

fn wire_pose(pose: &Pose) -> wire::Pose {
    let half = Rotation::new(0.5 * pose.rotation.angle());
    wire::Pose { position: [pose.translation.x, pose.translation.y, 0.0], rotation: [0.0, 0.0, half.sin(), half.cos()] }
}

fn collider(shape: &Shape) -> Option<ColliderBuilder> {
    match *shape {
        Shape::Box { size: [x, y, _] } => Some(ColliderBuilder::cuboid(0.5 * x, 0.5 * y)),
        Shape::Ball { radius } => Some(ColliderBuilder::ball(radius)),
        Shape::Capsule { radius, height } => Some(ColliderBuilder::capsule_y(0.5 * height, radius)),
        Shape::Hull { ref points } => {
            ColliderBuilder::convex_hull(&points.iter().copied().map(vector).collect::<Vec<_>>())
        }
        Shape::Cylinder { .. } | Shape::Cone { .. } => None,
    }
}
