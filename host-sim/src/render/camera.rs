//! From the world to the canvas.

use mote_physics::math::Aabb;
use mote_physics::{D3, Vec3};

use crate::replay::corners;

/// The share of the canvas that the focus may fill.
const FILL: f32 = 0.9;

/// Gives a point's pixel as x and y, and as z its nearness, which is linear across the canvas.
pub(super) struct Camera {
    pub eye: Vec3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    /// Pixels for a unit; with perspective, at a distance of one.
    pub scale: f32,
    middle: [f32; 2],
    /// With perspective, the least distance that is drawn.
    near: Option<f32>,
}

impl Camera {
    /// Without perspective, facing the xy plane.
    pub fn facing(focus: Aabb<D3>, size: [f32; 2]) -> Self {
        Self::parallel(focus, size, -Vec3::Z)
    }

    pub fn parallel(focus: Aabb<D3>, size: [f32; 2], forward: Vec3) -> Self {
        let (eye, axes) = ((focus.min + focus.max) * 0.5, axes(forward));
        let reach = |k: usize| corners(focus).iter().map(|&corner| (corner - eye).dot(axes[k])).fold(0.0, f32::max);
        let scale = FILL * 0.5 * (size[0] / reach(0)).min(size[1] / reach(1));
        Self { eye, axes, scale, middle: size.map(|side| 0.5 * side), near: None }
    }

    /// With perspective, from above and to the right.
    pub fn oblique(focus: Aabb<D3>, size: [f32; 2]) -> Self {
        let (center, axes) = ((focus.min + focus.max) * 0.5, axes(Vec3::new(-0.5, -0.45, -0.74)));
        let (scale, middle) = (1.6 * size[1], size.map(|side| 0.5 * side));
        let needed = |corner: Vec3| {
            let [x, y, z] = axes.map(|axis| (corner - center).dot(axis));
            scale / FILL * (x.abs() / middle[0]).max(y.abs() / middle[1]) - z
        };
        let distance = corners(focus).into_iter().map(needed).fold(0.0, f32::max);
        Self { eye: center - axes[2] * distance, axes, scale, middle, near: Some(0.02 * distance) }
    }

    pub fn project(&self, point: Vec3) -> Vec3 {
        let (arm, [right, up, forward]) = (point - self.eye, self.axes);
        let depth = arm.dot(forward);
        let (scale, nearness) =
            if self.near.is_some() { (self.scale / depth, 1.0 / depth) } else { (self.scale, -depth) };
        Vec3::new(self.middle[0] + scale * arm.dot(right), self.middle[1] - scale * arm.dot(up), nearness)
    }

    /// The point that a camera with perspective projects to this.
    pub fn unproject(&self, Vec3 { x, y, z }: Vec3) -> Vec3 {
        let [right, up, forward] = self.axes;
        self.eye + ((right * (x - self.middle[0]) + up * (self.middle[1] - y)) / self.scale + forward) / z
    }

    /// Cuts off what is too near of a convex polygon or a segment.
    pub fn clip(&self, polygon: &[Vec3]) -> Vec<Vec3> {
        let Some(near) = self.near else { return polygon.to_vec() };
        let beyond = |point: Vec3| (point - self.eye).dot(self.axes[2]) - near;
        let mut kept = Vec::new();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (from, to) = (beyond(a), beyond(b));
            kept.extend((from >= 0.0).then_some(a));
            kept.extend(((from >= 0.0) != (to >= 0.0)).then(|| a + (b - a) * (from / (from - to))));
        }
        kept
    }

    pub fn segment(&self, ends: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let kept = self.clip(&ends);
        Some(kept.first_chunk()?.map(|end| self.project(end)))
    }
}

fn axes(forward: Vec3) -> [Vec3; 3] {
    let forward = forward / forward.length();
    let right = forward.cross(Vec3::Y).normalized().unwrap_or(Vec3::X);
    [right, right.cross(forward), forward]
}
