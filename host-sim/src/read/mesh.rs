//! Shapes made of points: hulls, polylines and triangle meshes.

use std::collections::HashMap;

use mote_physics::Shape;
use mote_physics::math::Vector;
use mote_physics::shape::{Polyline, Trimesh};

use super::table::Table;
use super::value::Value;
use super::{Reader, obj};
use crate::dim::{SceneDim, ShapeConst};
use crate::error::{Error, Result};
use crate::export::call;

impl<'a, D: SceneDim> Reader<'a, D> {
    pub(super) fn hull(&self, table: &Table<'_>) -> Result<ShapeConst<'a, D>> {
        let (origin, points, _) = points_and_faces::<D>(table)?;
        let hull = D::hull(&points, self.arena).map_err(|error| origin.refused(error))?;
        let hull = hull.shared("HULL", "Hull<D>").borrowed(self.arena);
        Ok(call!(Shape::convex_hull(hull)))
    }

    pub(super) fn polyline(&self, table: &Table<'_>) -> Result<ShapeConst<'a, D>> {
        let value = table.require("points")?;
        let points: &[D::Vector] = self.arena.alloc_slice_copy(&value.list(Value::vector)?);
        let room = self.arena.alloc_slice_fill_copy(Polyline::<D>::tree_len(points.len()), 0);
        let tree = Polyline::<D>::new(points, room).map_err(|error| value.refused(error))?.tree();
        let line = call!(Polyline::from_parts(points, tree)).shared("POLYLINE", "Polyline<D>").borrowed(self.arena);
        Ok(call!(Shape::polyline(line)))
    }

    pub(super) fn trimesh(&self, table: &Table<'_>) -> Result<ShapeConst<'a, D>> {
        table.exclusive("file", "indices")?;
        let (origin, points, faces) = points_and_faces::<D>(table)?;
        let (origin, faces) = match faces {
            Some(faces) => (origin, faces),
            None => table.require("indices").and_then(|value| Ok((value, indices(value, points.len())?)))?,
        };
        if faces.is_empty() {
            return Err(origin.error("holds no triangle"));
        }
        let too_many = || origin.error("uses more than 65,536 different points; split the mesh into parts");
        let (points, triangles) = weld(&points, &faces).ok_or_else(too_many)?;
        let points: &[D::Vector] = self.arena.alloc_slice_copy(&points);
        let triangles: &[[u16; 3]] = self.arena.alloc_slice_copy(&triangles);
        let room = self.arena.alloc_slice_fill_copy(Trimesh::<D>::tree_len(triangles.len()), 0);
        let tree = Trimesh::<D>::new(points, triangles, room).map_err(|error| origin.refused(error))?.tree();
        let mesh =
            call!(Trimesh::from_parts(points, triangles, tree)).shared("MESH", "Trimesh<D>").borrowed(self.arena);
        Ok(call!(Shape::trimesh(mesh)))
    }
}

type Faces = Vec<[u32; 3]>;

/// From `points`; or from `file`, which has faces too. The value is the one that they came from.
fn points_and_faces<'t, D: SceneDim>(table: &Table<'t>) -> Result<(Value<'t>, Vec<D::Vector>, Option<Faces>)> {
    table.exclusive("file", "points")?;
    let Some(file) = table.get("file") else {
        let points = table.get("points").ok_or_else(|| table.error("this shape needs `points` or `file`"))?;
        return Ok((points, points.list(Value::vector)?, None));
    };
    let name = file.text()?;
    let bytes =
        file.source.read_beside(name).map_err(|error| file.error(format!("{name:?} cannot be read: {error}")))?;
    let mesh = obj::read(&bytes, D::NUMBER == 2)
        .map_err(|(line, cause)| file.source.error(file.line(), Error::new(name, Some(line), cause)))?;
    let points = mesh.points.iter().map(|point| D::Vector::from_fn(|i| point.get(i))).collect();
    Ok((file, points, Some(mesh.triangles)))
}

fn indices(value: Value<'_>, points: usize) -> Result<Faces> {
    let corner = |corner: Value<'_>| match corner.whole(0..=u32::MAX)? {
        number if (number as usize) < points => Ok(number),
        number => Err(corner.error(format!("names point {number}, but there are {points}, counted from 0"))),
    };
    value.list(|triangle| triangle.array("a list of triangles, each of three numbers", corner))
}

/// Makes equal points one, and drops unused ones: many programs write each face with corners of its own. Triangles
/// keep their numbers. `None` if too many points remain.
fn weld<V: Vector>(points: &[V], faces: &[[u32; 3]]) -> Option<(Vec<V>, Vec<[u16; 3]>)> {
    let mut numbers = HashMap::new();
    let mut welded = Vec::new();
    let mut renumber = |corner: u32| {
        let point = points[corner as usize];
        let number = *numbers.entry([0, 1, 2].map(|i| point.get(i).to_bits())).or_insert(welded.len());
        welded.extend((number == welded.len()).then_some(point));
        u16::try_from(number).ok()
    };
    let triangles =
        faces.iter().map(|&[a, b, c]| Some([renumber(a)?, renumber(b)?, renumber(c)?])).collect::<Option<_>>()?;
    Some((welded, triangles))
}
