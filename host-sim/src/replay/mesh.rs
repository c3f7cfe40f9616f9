//! The triangles and lines that show a shape.

use std::collections::{BTreeMap, HashMap};

use mote_physics::math::{Aabb, Vector};
use mote_physics::{D3, Vec3};

use super::bounds_of;

#[derive(Default)]
pub(crate) struct Mesh {
    /// The kind of shape, in a word.
    pub kind: &'static str,
    pub is_convex: bool,
    pub points: Vec<Vec3>,
    /// One for each point of a curved 3D surface. Empty if the faces are flat.
    pub normals: Vec<Vec3>,
    /// In 2D, all counterclockwise.
    pub triangles: Vec<[u32; 3]>,
    /// Outlines, edges and wires.
    pub lines: Vec<[u32; 2]>,
}

impl Mesh {
    pub fn bounds(&self) -> Aabb<D3> {
        bounds_of(self.points.iter().copied()).unwrap_or(Aabb { min: Vec3::ZERO, max: Vec3::ZERO })
    }

    pub fn corners<const N: usize>(&self, indices: [u32; N]) -> [Vec3; N] {
        indices.map(|index| self.points[index as usize])
    }

    /// Whether the segment from `start` to `end` passes through a triangle.
    pub fn blocks(&self, start: Vec3, end: Vec3) -> bool {
        self.triangles.iter().any(|&triangle| {
            let [a, b, c] = self.corners(triangle).map(|corner| corner - start);
            let (along, normal) = (end - start, (b - a).cross(c - a));
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(along));
            let within = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
            within && (0.0..1.0).contains(&(normal.dot(a) / normal.dot(along)))
        })
    }
}

/// Makes a mesh of flat faces, in which equal points are one.
pub(super) struct Builder {
    mesh: Mesh,
    numbers: HashMap<[u32; 3], u32>,
    /// Sorted, so that the same shape always gives the same mesh.
    lines: BTreeMap<[u32; 2], u32>,
}

impl Builder {
    pub fn new(kind: &'static str) -> Self {
        Self { mesh: Mesh { kind, ..Mesh::default() }, numbers: HashMap::new(), lines: BTreeMap::new() }
    }

    fn number(&mut self, point: Vec3) -> u32 {
        *self.numbers.entry([point.x, point.y, point.z].map(|x| (x + 0.0).to_bits())).or_insert_with(|| {
            self.mesh.points.push(point);
            self.mesh.points.len() as u32 - 1
        })
    }

    /// Fills a convex polygon.
    pub fn fill(&mut self, corners: &[Vec3]) {
        let numbers: Vec<_> = corners.iter().map(|&corner| self.number(corner)).collect();
        self.mesh.triangles.extend(numbers.windows(2).skip(1).map(|pair| [numbers[0], pair[0], pair[1]]));
    }

    pub fn line(&mut self, a: Vec3, b: Vec3) {
        let (a, b) = (self.number(a), self.number(b));
        *self.lines.entry([a.min(b), a.max(b)]).or_default() += 1;
    }

    /// Fills a convex polygon, and outlines it.
    pub fn face(&mut self, corners: &[Vec3]) {
        self.fill(corners);
        corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(&a, &b)| self.line(a, b));
    }

    /// Drops the lines that two faces share.
    pub fn keep_rim(&mut self) {
        self.lines.retain(|_, &mut faces| faces == 1);
    }

    pub fn finish(self) -> Mesh {
        Mesh { lines: self.lines.into_keys().collect(), ..self.mesh }
    }
}

/// The face of a box that looks up or down an axis. The one that looks along z is counterclockwise.
pub(super) fn box_face([min, max]: [Vec3; 2], axis: usize, up: bool) -> [Vec3; 4] {
    [[false, false], [true, false], [true, true], [false, true]].map(|[u, v]| {
        let is_high = [up, u, v];
        Vec3::from_fn(|k| if is_high[(k + 3 - axis) % 3] { max.get(k) } else { min.get(k) })
    })
}
