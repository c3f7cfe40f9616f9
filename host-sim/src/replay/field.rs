//! Meshes of signed distance fields, sampled on a grid.

use std::collections::HashMap;

use mote_physics::math::{Aabb, Vector};
use mote_physics::shape::Field;
use mote_physics::{D3, Dim, Vec3};

use super::mesh::{Builder, box_face};
use super::{Mesh, is_3d, lift};

/// Cells along each axis: in 2D, and in 3D.
const CELLS: [usize; 2] = [384, 72];

type Site = [usize; 3];

/// The surface within the field's bounds, or within `fallback` if it has none.
pub(super) fn mesh<D: Dim>(field: &dyn Field<Space = D>, scale: f32, fallback: Aabb<D3>) -> Mesh {
    let [min, max] = match field.bounds() {
        Some(bounds) if (bounds.max - bounds.min).length().is_finite() => [bounds.min, bounds.max].map(lift),
        _ => [fallback.min, fallback.max].map(|corner| corner / scale),
    };
    let cells = CELLS[usize::from(is_3d::<D>())];
    // One cell more on each side closes the surface.
    let cell = (max - min) / (cells - 2) as f32;
    let flat = |point: Vec3| D::Vector::from_fn(|axis| point.get(axis));
    let point = |site: Site| lift(flat(min + cell.mul_each(Vec3::from_fn(|axis| site[axis] as f32 - 1.0))));
    let side = cells + 1;
    let distances: Vec<_> =
        (0..side.pow(D::Vector::LEN as u32)).map(|i| field.distance(flat(point(site_of(i, side))))).collect();
    let sample = |site @ [x, y, z]: Site| (point(site), distances[(z * side + y) * side + x]);

    let mut mesh = if is_3d::<D>() { surface_nets(cells, &sample) } else { marching_squares(cells, &sample) };
    if is_3d::<D>() {
        mesh.normals = mesh.points.iter().map(|&point| lift(field.normal(flat(point)))).collect();
    }
    mesh.points.iter_mut().for_each(|point| *point *= scale);
    mesh
}

fn site_of(index: usize, side: usize) -> Site {
    [index % side, index / side % side, index / side / side]
}

/// A point of the grid, and the field's distance there.
type Sample = (Vec3, f32);

/// Where the surface passes between two samples.
fn crossing(a: Sample, b: Sample) -> Option<Vec3> {
    let ((inner, depth), (outer, height)) = if a.1 < 0.0 { (a, b) } else { (b, a) };
    (depth < 0.0 && height >= 0.0).then(|| inner + (outer - inner) * (depth / (depth - height)))
}

fn marching_squares(cells: usize, sample: &dyn Fn(Site) -> Sample) -> Mesh {
    let mut builder = Builder::new("field");
    for y in 0..cells {
        let square = |x| [[x, y, 0], [x + 1, y, 0], [x + 1, y + 1, 0], [x, y + 1, 0]].map(sample);
        let is_full = |square: &[Sample; 4]| square.iter().all(|corner| corner.1 < 0.0);
        let row: Vec<_> = (0..cells).map(square).collect();
        for run in row.chunk_by(|a, b| is_full(a) && is_full(b)) {
            if is_full(&run[0]) {
                builder.fill(&box_face([run[0][0].0, run[run.len() - 1][2].0], 2, true));
                continue;
            }
            let (mut polygon, mut is_cut) = (Vec::new(), Vec::new());
            for (k, &corner) in run[0].iter().enumerate() {
                polygon.extend((corner.1 < 0.0).then_some(corner.0));
                is_cut.resize(polygon.len(), false);
                polygon.extend(crossing(corner, run[0][(k + 1) % 4]));
                is_cut.resize(polygon.len(), true);
            }
            builder.fill(&polygon);
            for (a, b) in (0..polygon.len()).map(|k| (k, (k + 1) % polygon.len())) {
                if is_cut[a] && is_cut[b] {
                    builder.line(polygon[a], polygon[b]);
                }
            }
        }
    }
    builder.finish()
}

/// A vertex in each cell that the surface enters, and a quad across each edge that it cuts.
fn surface_nets(cells: usize, sample: &dyn Fn(Site) -> Sample) -> Mesh {
    let mut mesh = Mesh { kind: "field", ..Mesh::default() };
    let (mut numbers, mut cuts) = (HashMap::new(), Vec::new());
    for site in (0..cells.pow(3)).map(|index| site_of(index, cells)) {
        for axis in 0..3 {
            let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
            let mut next = site;
            next[axis] += 1;
            let Some(cut) = crossing(sample(site), sample(next)).filter(|_| site[u] > 0 && site[v] > 0) else {
                continue;
            };
            let [a, b, c, d] = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[du, dv]| {
                let mut cell = site;
                (cell[u], cell[v]) = (site[u] - du, site[v] - dv);
                let number = *numbers.entry(cell).or_insert(cuts.len());
                cuts.resize(numbers.len(), (Vec3::ZERO, 0.0));
                cuts[number] = (cuts[number].0 + cut, cuts[number].1 + 1.0);
                number as u32
            });
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    mesh.points = cuts.into_iter().map(|(sum, count)| sum / count).collect();
    mesh
}
