//! The lines of one shape.

use core::f32::consts::FRAC_PI_2;

use super::Drawing;
use super::contour::contours;
use crate::math::{Aabb, Pose, Rot2, Vec2, Vector};
use crate::shape::Piece;
use crate::{Dim, Form, Shape};

/// How far from its origin a field without bounds is drawn.
const FIELD_REACH: f32 = 16.0;

impl<D: Dim> Shape<'_, D> {
    /// Calls `line` with the ends of each line of the shape at `pose`, as [`World::draw`](crate::World::draw) does.
    ///
    /// A circle gets a spoke, which shows how it is turned. Of voxels only the edges of the whole are drawn, and of a
    /// 3D field the contours of some slices.
    pub fn outline(&self, pose: &Pose<D>, drawing: &Drawing<D>, mut line: impl FnMut(D::Vector, D::Vector)) {
        self.trace(pose, drawing, &mut line);
    }

    #[inline(never)]
    fn trace(&self, pose: &Pose<D>, drawing: &Drawing<D>, line: &mut dyn FnMut(D::Vector, D::Vector)) {
        if drawing.region.is_some_and(|region| self.as_convex().is_some() && !region.overlaps(&self.aabb(pose))) {
            return;
        }
        let is_3d = D::Vector::LEN == 3;
        let pen = &mut Pen { pose, line, quarter: drawing.segments.div_ceil(4).max(1) };
        let [x, y, z] = [0, 1, 2].map(D::Vector::axis);
        let sideways = [x, z].into_iter().take(D::Vector::LEN - 1);
        let region = || drawing.region.map(|region| region.transformed(&pose.inverse()));
        match self.form() {
            Form::Ball { radius } => {
                let [x, y, z] = [x, y, z].map(|axis| axis * radius);
                pen.arc(D::Vector::ZERO, x, y, 4);
                if is_3d {
                    pen.arc(D::Vector::ZERO, y, z, 4);
                    pen.arc(D::Vector::ZERO, z, x, 4);
                } else {
                    pen.line(D::Vector::ZERO, x);
                }
            }
            Form::Box { size } => pen.cell(size * -0.5, size * 0.5, &|_| false),
            Form::Capsule { radius, height } => {
                for end in [y, -y] {
                    let center = end * (0.5 * height);
                    sideways.clone().for_each(|side| pen.arc(center, side * radius, end * radius, 2));
                }
                pen.shaft(0.5 * height, [radius; 2]);
            }
            Form::Cylinder { radius, height } => pen.shaft(0.5 * height, [radius; 2]),
            Form::Cone { radius, height } => pen.shaft(0.5 * height, [radius, 0.0]),
            Form::Hull { hull, scale } if is_3d => {
                for &[from, to, ..] in hull.edge_list() {
                    pen.line(hull.vertex(from).mul_each(scale), hull.vertex(to).mul_each(scale));
                }
            }
            Form::Hull { hull, scale } => pen.polygon(hull.vertices(), scale),
            Form::Pieces => {
                let region = region().unwrap_or(Aabb::around(D::Vector::ZERO, D::Vector::splat(f32::MAX)));
                self.pieces(&region, |number, piece| match *piece {
                    Piece::Segment([from, to]) => pen.line(from, to),
                    Piece::Triangle(corners) => pen.polygon(&corners, D::Vector::ONE),
                    Piece::Cell([low, high]) => pen.cell(low, high, &|offset| self.has_cell_beside(number, offset)),
                });
            }
            Form::Field { field, scale } => {
                let bounds =
                    field.bounds().map(|bounds| Aabb::<D> { min: bounds.min * scale, max: bounds.max * scale });
                // A surface that touches its bounds must still lie between samples.
                let bounds = bounds.map(|bounds| bounds.grown(0.02 * bounds.half().length()));
                let sampled = match (bounds, region()) {
                    (Some(a), Some(b)) if !a.overlaps(&b) => return,
                    (Some(a), Some(b)) => Aabb { min: a.min.max_each(b.min), max: a.max.min_each(b.max) },
                    (a, b) => a.or(b).unwrap_or(Aabb::around(D::Vector::ZERO, D::Vector::splat(FIELD_REACH))),
                };
                let distance = |point: D::Vector| field.distance(point / scale);
                contours(&distance, &sampled, 8 * u16::from(pen.quarter), &mut |from, to| pen.line(from, to));
            }
        }
    }
}

/// Draws in a shape's frame.
struct Pen<'p, D: Dim> {
    pose: &'p Pose<D>,
    line: &'p mut dyn FnMut(D::Vector, D::Vector),
    /// The lines in a quarter of a circle.
    quarter: u8,
}

impl<D: Dim> Pen<'_, D> {
    #[inline(never)]
    fn line(&mut self, from: D::Vector, to: D::Vector) {
        (self.line)(self.pose.to_world(from), self.pose.to_world(to));
    }

    fn polygon(&mut self, corners: &[D::Vector], scale: D::Vector) {
        for (from, to) in corners.iter().zip(corners.iter().skip(1).chain(corners.first())) {
            self.line(from.mul_each(scale), to.mul_each(scale));
        }
    }

    /// Some quarters of a circle, from `center + u` through `center + v`.
    #[inline(never)]
    fn arc(&mut self, center: D::Vector, u: D::Vector, v: D::Vector, quarters: u16) {
        let turn = Rot2::from_angle(FRAC_PI_2 / f32::from(self.quarter));
        let (mut spoke, mut from) = (Vec2::X, self.pose.to_world(center + u));
        for _ in 0..quarters * u16::from(self.quarter) {
            spoke = turn * spoke;
            let to = self.pose.to_world(center + u * spoke.x + v * spoke.y);
            (self.line)(from, to);
            from = to;
        }
    }

    /// The sides, and in 3D the rims, of a round shaft with these radii at its bottom and top.
    fn shaft(&mut self, half_height: f32, [bottom, top]: [f32; 2]) {
        let [x, y, z] = [0, 1, 2].map(D::Vector::axis);
        let up = y * half_height;
        for side in [x, -x, z, -z].into_iter().take(2 * (D::Vector::LEN - 1)) {
            self.line(side * bottom - up, side * top + up);
        }
        for (center, radius) in [(-up, bottom), (up, top)] {
            if D::Vector::LEN == 3 && radius > 0.0 {
                self.arc(center, x * radius, z * radius, 4);
            }
        }
    }

    /// The edges of a box, less those that the cells `beside` it hide or continue flat.
    #[inline(never)]
    fn cell(&mut self, low: D::Vector, high: D::Vector, beside: &dyn Fn([i32; 3]) -> bool) {
        let is_3d = D::Vector::LEN == 3;
        let offset = |axis: usize, by: i32| [0, 1, 2].map(|i| if i == axis { by } else { 0 });
        let axes: &[[usize; 2]] = if is_3d { &[[0, 1], [1, 2], [2, 0]] } else { &[[0, 2], [1, 2]] };
        let sides: &[[i32; 2]] = if is_3d { &[[-1, -1], [-1, 1], [1, -1], [1, 1]] } else { &[[-1, 0], [1, 0]] };
        for &[first, second] in axes {
            for &[first_side, second_side] in sides {
                let (u, v) = (offset(first, first_side), offset(second, second_side));
                let toward = [u[0] + v[0], u[1] + v[1], u[2] + v[2]];
                let is_edge = match (beside(u), is_3d && beside(v)) {
                    (false, false) => true,
                    (true, true) => !beside(toward),
                    _ => false,
                };
                // The edge runs along the axis on which it has no side.
                let end = |way: i32| {
                    D::Vector::from_fn(|i| {
                        let side = toward.get(i).copied().filter(|&side| side != 0).unwrap_or(way);
                        if side > 0 { high.get(i) } else { low.get(i) }
                    })
                };
                if is_edge {
                    self.line(end(-1), end(1));
                }
            }
        }
    }
}
