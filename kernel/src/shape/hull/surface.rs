//! The surface of a 3D hull as triangles, by quickhull.
//!
//! Which triangles see a point is decided exactly, on the cloud's grid. So the surface is always closed and convex,
//! however many points are coplanar or nearly so.

use super::cloud::Cloud;
use super::{FLAT, Hull3, TOO_MANY};
use crate::error::Error;
use crate::math::{Vec3, Vector};

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    /// Counter-clockwise from outside.
    pub corners: [u8; 3],
    /// While the surface grows, one of the states below. Later the face that it is a part of.
    pub mark: u8,
}

const OPEN: u8 = 0;
/// No point is beyond it.
const FINAL: u8 = 1;
/// It sees the point that is being added.
const DOOMED: u8 = 2;

/// Not a vertex, and not a face.
pub(super) const NONE: u8 = u8::MAX;

/// For each vertex on the outline of some triangles, the next one.
pub(super) type Outline = [u8; Hull3::MAX_VERTICES];

impl Triangle {
    pub const ZEROED: Self = Self { corners: [0; 3], mark: 0 };

    pub fn edges(&self) -> [(u8, u8); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

pub(super) struct Surface<'a, 'b> {
    pub cloud: &'b Cloud<'b, Vec3>,
    pub vertices: &'a mut [Vec3],
    pub vertex_count: u8,
    room: &'a mut [Triangle],
    len: usize,
}

/// A triangle's plane on the grid.
pub(super) struct Plane {
    point: Vec3,
    exact: [i64; 3],
    /// As long as twice the area.
    pub normal: Vec3,
    unit: Vec3,
}

impl Plane {
    /// Has the sign of the height, exactly.
    pub fn side(&self, at: Vec3) -> i64 {
        whole(at - self.point).into_iter().zip(self.exact).map(|(a, b)| a * b).sum()
    }

    pub fn height(&self, at: Vec3) -> f32 {
        self.unit.dot(at - self.point)
    }
}

fn whole(v: Vec3) -> [i64; 3] {
    [i64::from(v.x as i32), i64::from(v.y as i32), i64::from(v.z as i32)]
}

impl<'a, 'b> Surface<'a, 'b> {
    pub fn wrap(cloud: &'b Cloud<'b, Vec3>, vertices: &'a mut [Vec3], room: &'a mut [Triangle]) -> Result<Self, Error> {
        let mut surface = Self { cloud, vertices, vertex_count: 0, room, len: 0 };
        surface.start()?;
        // Each round closes a triangle, or takes some of the room for vertices.
        while let Some((index, &triangle)) = surface.triangles().iter().enumerate().find(|(_, t)| t.mark == OPEN) {
            let plane = surface.plane(triangle.corners);
            match cloud.highest(&|at| plane.height(at)) {
                Some(point) => surface.add(point)?,
                None => surface.set_mark(index, FINAL),
            }
        }
        Ok(surface)
    }

    /// Makes a triangle with two sides, and raises a tetrahedron on it.
    fn start(&mut self) -> Result<(), Error> {
        let cloud = self.cloud;
        let [a, b] = cloud.diameter();
        let origin = cloud.on_grid(a);
        let along = (cloud.on_grid(b) - origin).normalized().ok_or(FLAT)?;
        let c = cloud.highest(&|at| along.cross(at - origin).length()).ok_or(FLAT)?;
        for corner in [a, b, c] {
            self.push_vertex(corner)?;
        }
        self.push([0, 1, 2])?;
        self.push([2, 1, 0])?;
        let plane = self.plane([0, 1, 2]);
        self.add(cloud.highest(&|at| plane.height(at).abs()).ok_or(FLAT)?)
    }

    /// Replaces the triangles that see a point by a fan from their outline to it.
    fn add(&mut self, point: Vec3) -> Result<(), Error> {
        let (apex, at) = (self.push_vertex(point)?, self.cloud.on_grid(point));
        for index in 0..self.len {
            if self.triangles().get(index).is_some_and(|triangle| self.plane(triangle.corners).side(at) > 0) {
                self.set_mark(index, DOOMED);
            }
        }
        let outline = self.outline(DOOMED);
        for index in (0..self.len).rev() {
            if let Some([triangle, rest @ ..]) = self.room.get_mut(index..self.len)
                && triangle.mark == DOOMED
            {
                *triangle = rest.last().copied().unwrap_or(*triangle);
                self.len -= 1;
            }
        }
        (0..apex).zip(outline).filter(|&(_, to)| to != NONE).try_for_each(|(from, to)| self.push([from, to, apex]))
    }

    fn push_vertex(&mut self, point: Vec3) -> Result<u8, Error> {
        *self.vertices.get_mut(usize::from(self.vertex_count)).ok_or(TOO_MANY)? = point;
        self.vertex_count += 1;
        Ok(self.vertex_count - 1)
    }

    fn push(&mut self, corners: [u8; 3]) -> Result<(), Error> {
        *self.room.get_mut(self.len).ok_or(TOO_MANY)? = Triangle { corners, mark: OPEN };
        self.len += 1;
        Ok(())
    }

    pub fn triangles(&self) -> &[Triangle] {
        self.room.get(..self.len).unwrap_or_default()
    }

    pub fn set_mark(&mut self, index: usize, mark: u8) {
        if let Some(triangle) = self.room.get_mut(index) {
            triangle.mark = mark;
        }
    }

    /// Where a vertex is on the grid.
    pub fn at(&self, vertex: u8) -> Vec3 {
        self.cloud.on_grid(self.vertices.get(usize::from(vertex)).copied().unwrap_or_default())
    }

    #[inline(never)]
    pub fn plane(&self, [a, b, c]: [u8; 3]) -> Plane {
        let point = self.at(a);
        let (u, v) = (whole(self.at(b) - point), whole(self.at(c) - point));
        let exact = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        let normal = Vec3::new(exact[0] as f32, exact[1] as f32, exact[2] as f32);
        Plane { point, exact, normal, unit: Vector::normalized(normal).unwrap_or_default() }
    }

    /// Whether a triangle with this mark has the edge that runs this way.
    pub fn has_edge(&self, mark: u8, edge: (u8, u8)) -> bool {
        self.triangles().iter().any(|triangle| triangle.mark == mark && triangle.edges().contains(&edge))
    }

    /// The outline of the triangles with this mark, which must form a patch with no hole.
    #[inline(never)]
    pub fn outline(&self, mark: u8) -> Outline {
        let mut outline = [NONE; Hull3::MAX_VERTICES];
        for (from, to) in self.triangles().iter().filter(|triangle| triangle.mark == mark).flat_map(Triangle::edges) {
            if let Some(next) = outline.get_mut(usize::from(from))
                && !self.has_edge(mark, (to, from))
            {
                *next = to;
            }
        }
        outline
    }
}
