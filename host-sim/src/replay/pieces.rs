//! Meshes of polylines, trimeshes, heightfields and voxels.

use std::collections::{BTreeMap, HashSet};

use mote_physics::math::Vector;
use mote_physics::shape::Piece;
use mote_physics::{Dim, Pose, Shape, Vec3};

use super::mesh::{Builder, box_face};
use super::{Mesh, is_3d, lift};

/// Voxels are cut into blocks this many cells wide, so that an edit leaves most of their meshes as they were.
const BLOCK: i32 = 32;

pub(super) fn visit<D: Dim>(shape: &Shape<'_, D>, mut each: impl FnMut(&Piece<D>)) {
    shape.pieces(&shape.aabb(&Pose::at(D::Vector::ZERO)), |_, piece| each(piece));
}

pub(super) fn meshes<D: Dim>(shape: &Shape<'_, D>) -> Vec<Mesh> {
    let (mut wire, mut sheet, mut cells) = (Builder::new("segments"), Builder::new("triangles"), Vec::new());
    visit(shape, |piece| match *piece {
        Piece::Segment([a, b]) => wire.line(lift(a), lift(b)),
        Piece::Triangle(corners) => {
            let [a, b, c] = corners.map(lift);
            sheet.face(&if (b - a).cross(c - a).z < 0.0 { [a, c, b] } else { [a, b, c] });
        }
        Piece::Cell(corners) => cells.push(corners.map(lift)),
        _ => {}
    });
    sheet.keep_rim();
    let meshes = [wire.finish(), sheet.finish()].into_iter().chain(voxels(&cells, is_3d::<D>()));
    meshes.filter(|mesh| !mesh.points.is_empty()).collect()
}

fn voxels(cells: &[[Vec3; 2]], is_3d: bool) -> Vec<Mesh> {
    let place = |&[min, max]: &[Vec3; 2]| {
        let size = |axis| cells[0][1].get(axis) - cells[0][0].get(axis);
        [0, 1, 2].map(|axis| (0.5 * (min.get(axis) + max.get(axis)) / size(axis)).floor() as i32)
    };
    let solid: HashSet<_> = cells.iter().map(place).collect();
    let mut blocks = BTreeMap::new();
    for cell in cells {
        let here = place(cell);
        let builder = blocks.entry(here.map(|index| index / BLOCK)).or_insert_with(|| Builder::new("voxels"));
        if !is_3d {
            builder.face(&box_face(*cell, 2, true));
            continue;
        }
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let mut beside = here;
            beside[axis] += step;
            if !solid.contains(&beside) {
                builder.face(&box_face(*cell, axis, step > 0));
            }
        }
    }
    blocks.into_values().map(Builder::finish).collect()
}
