//! How deep two convex shapes overlap, in `f64`, with no code of either engine.

use glam::{DQuat, DVec3, Quat, Vec3, dvec3};
use mote_bench_wire::{Pose, Shape, Vector};

const TOLERANCE: f64 = 1e-6;
const MAX_CORNERS: usize = 400;

pub fn vector(vector: Vector) -> DVec3 {
    Vec3::from_array(vector).as_dvec3()
}

fn rotation(pose: &Pose) -> DQuat {
    Quat::from_array(pose.rotation).as_dquat().normalize()
}

pub fn to_world(pose: &Pose, point: Vector) -> DVec3 {
    vector(pose.position) + rotation(pose) * vector(point)
}

/// A shape in the world. A 2D shape is drawn out along z, so far that no overlap is shallowest that way.
pub struct Solid<'a> {
    shape: &'a Shape,
    flat: bool,
    center: DVec3,
    rotation: DQuat,
}

impl<'a> Solid<'a> {
    pub fn new(dimension: u8, body: &Pose, (shape, part): &'a (Shape, Pose)) -> Self {
        let (center, rotation) = (to_world(body, part.position), rotation(body) * rotation(part));
        Self { shape, flat: dimension == 2, center, rotation }
    }

    /// The point that lies farthest along a direction.
    fn support(&self, direction: DVec3) -> DVec3 {
        let local = self.rotation.inverse() * direction;
        let point = if self.flat {
            support(self.shape, local.with_z(0.0)).with_z(local.z.signum())
        } else {
            support(self.shape, local)
        };
        self.center + self.rotation * point
    }
}

fn support(shape: &Shape, direction: DVec3) -> DVec3 {
    let farther = |a: DVec3, b: DVec3| if a.dot(direction) >= b.dot(direction) { a } else { b };
    let round = |radius: f32| direction.normalize_or_zero() * f64::from(radius);
    let rim = |radius: f32| direction.with_y(0.0).normalize_or_zero() * f64::from(radius);
    let top = |height: f32| dvec3(0.0, 0.5 * f64::from(height), 0.0);
    match *shape {
        Shape::Box { size } => 0.5 * vector(size) * direction.signum(),
        Shape::Ball { radius } => round(radius),
        Shape::Capsule { radius, height } => round(radius) + top(height) * direction.y.signum(),
        Shape::Cylinder { radius, height } => rim(radius) + top(height) * direction.y.signum(),
        Shape::Cone { radius, height } => farther(top(height), rim(radius) - top(height)),
        Shape::Hull { ref points } => points.iter().copied().map(vector).reduce(farther).unwrap_or_default(),
    }
}

struct Face {
    corners: [usize; 3],
    normal: DVec3,
    offset: f64,
}

impl Face {
    fn new(points: &[DVec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        let normal = (b - a).cross(c - a).normalize();
        Self { corners, normal, offset: normal.dot(a) }
    }
}

/// The least distance that parts two solids, or `floor` if that is more.
///
/// That distance is the least reach of the set a − b in any direction. Every direction tried bounds it from above, and
/// the nearest face of a polytope inside the set bounds it from below: the polytope grows until the two meet. What
/// is returned is the upper bound, so an overlap is never understated.
pub fn overlap(a: &Solid, b: &Solid, floor: f64) -> f64 {
    let farthest = |direction: DVec3| a.support(direction) - b.support(-direction);
    let apart = (b.center - a.center).normalize_or(DVec3::X);
    let mut depth = farthest(apart).dot(apart);

    let seed = [dvec3(1.0, 1.0, 1.0), dvec3(1.0, -1.0, -1.0), dvec3(-1.0, 1.0, -1.0), dvec3(-1.0, -1.0, 1.0)];
    let mut points = seed.map(|corner| a.center - b.center + 0.01 * corner).to_vec();
    let mut faces = Vec::from([[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]].map(|face| Face::new(&points, face)));
    while depth > floor && points.len() < MAX_CORNERS {
        let Some(nearest) = faces.iter().min_by(|a, b| a.offset.total_cmp(&b.offset)) else { break };
        let point = farthest(nearest.normal);
        depth = depth.min(point.dot(nearest.normal));
        if depth - nearest.offset < TOLERANCE {
            break;
        }
        let edges: Vec<_> = faces
            .extract_if(.., |face| face.normal.dot(point) > face.offset + 1e-10)
            .flat_map(|Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)])
            .collect();
        points.push(point);
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        faces.extend(horizon.map(|&(from, to)| Face::new(&points, [from, to, points.len() - 1])));
    }
    depth.max(floor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps_match_geometry() {
        let pose = |position, angle: f32| Pose { position, rotation: Quat::from_rotation_z(angle).to_array() };
        let origin = pose([0.0; 3], 0.0);
        let floor = Shape::Box { size: [40.0, 1.0, 40.0] };
        let (cube, ball) = (Shape::Box { size: [1.0; 3] }, Shape::Ball { radius: 0.5 });
        let (radius, height) = (0.3, 0.8);
        let wedge = Shape::Hull { points: vec![[0.0, -0.4, 0.0], [0.3, 0.2, 0.0], [-0.3, 0.2, 0.0]] };
        let (sin, cos) = 0.4_f64.sin_cos();
        let cases = [
            (2, &ball, ball.clone(), pose([0.54, 0.72, 0.0], 1.0), 0.1),
            (3, &ball, ball.clone(), pose([0.3, 0.6, 0.6], 1.0), 0.1),
            (3, &ball, ball.clone(), pose([0.6, 0.6, 0.6], 0.0), 0.0),
            (2, &cube, cube.clone(), pose([0.5, 0.995, 0.0], 0.0), 0.005),
            (3, &cube, cube.clone(), pose([0.5, 0.995, 0.5], 0.0), 0.005),
            (3, &cube, ball.clone(), pose([0.7, 0.7, 0.7], 0.0), 0.5 - 0.12_f64.sqrt()),
            (2, &floor, cube.clone(), pose([3.0, 1.1, 0.0], 0.4), 0.5 * (sin + cos) - 0.6),
            (2, &floor, wedge, pose([-7.0, 0.88, 0.0], 0.0), 0.02),
            (3, &floor, Shape::Capsule { radius, height }, pose([1.0, 1.1, 2.0], 0.4), 0.4 * cos - 0.3),
            (3, &floor, Shape::Cylinder { radius, height }, pose([1.0, 0.9, 2.0], 0.4), 0.4 * cos + 0.3 * sin - 0.4),
            (3, &floor, Shape::Cone { radius, height }, pose([1.0, 0.85, 2.0], std::f32::consts::PI), 0.05),
        ];
        for (dimension, first, second, place, expected) in cases {
            let (first, second) = ((first.clone(), origin), (second, origin));
            let found = overlap(&Solid::new(dimension, &origin, &first), &Solid::new(dimension, &place, &second), 0.0);
            assert!((found - expected).abs() < 1e-5, "{first:?} and {second:?}: {found}, not {expected}");
        }
    }
}
