//! The mass properties of a shape that is made of pieces.

use super::Piece;
use crate::math::{Hasher, Inertia, Vector};
use crate::shape::{MassProperties, ShapeDim};

/// Sums of ∫ 1, ∫ x and the inertia, about a point near the shape.
struct Moments<D: ShapeDim> {
    weight: f32,
    first: D::Vector,
    inertia: D::Inertia,
}

impl<D: ShapeDim> Moments<D> {
    const NONE: Self = Self { weight: 0.0, first: D::Vector::ZERO, inertia: D::Inertia::NONE };

    #[inline(never)]
    fn add_spread(&mut self, arm: D::Vector, weight: f32) {
        self.inertia = self.inertia + D::Inertia::of_point(arm) * weight;
    }

    /// A simplex of n corners vᵢ has ∫ x xᵀ = weight · (Σ vᵢ vᵢᵀ + s sᵀ) / (n (n + 1)), where s = Σ vᵢ.
    /// Corners at the origin count in `n`, and need not be listed.
    fn add_simplex(&mut self, corners: [D::Vector; 3], n: f32, weight: f32) {
        let [a, b, c] = corners;
        self.weight += weight;
        self.first += (a + b + c) * (weight / n);
        [a, b, c, a + b + c].into_iter().for_each(|arm| self.add_spread(arm, weight / (n * (n + 1.0))));
    }

    fn add_box(&mut self, center: D::Vector, size: D::Vector) {
        let weight = size.reduce(|a, b| a * b);
        self.weight += weight;
        self.first += center * weight;
        self.add_spread(center, weight);
        (0..D::Vector::LEN).for_each(|i| self.add_spread(D::Vector::axis(i) * size.get(i), weight / 12.0));
    }
}

/// The mass properties at unit density of the pieces that `each` visits, which lie about `origin`.
///
/// Sheets that close up, all wound the same way, count as the solid that they enclose. Others have mass 0, and the
/// inertia of a unit mass spread evenly over them.
pub(crate) fn mass_of_pieces<D: ShapeDim>(
    origin: D::Vector,
    size: f32,
    each: impl FnOnce(&mut dyn FnMut(&Piece<D>)),
) -> MassProperties<D> {
    let (mut solid, mut sheet) = (Moments::<D>::NONE, Moments::<D>::NONE);
    // Each end or edge adds its digest, or subtracts it when it runs the other way. A closed sheet leaves 0.
    let mut rim = 0_u64;
    let mut link =
        |from: [D::Vector; 2], to: [D::Vector; 2]| rim = rim.wrapping_add(digest(from)).wrapping_sub(digest(to));
    each(&mut |piece| match *piece {
        Piece::Cell([low, high]) => solid.add_box((low + high) * 0.5 - origin, high - low),
        Piece::Segment([a, b]) => {
            link([a, a], [b, b]);
            let arms = [a - origin, b - origin, D::Vector::ZERO];
            sheet.add_simplex(arms, 2.0, (b - a).length());
            if !D::IS_3D {
                solid.add_simplex(arms, 3.0, 0.5 * D::cross(arms[0], arms[1]).get(0));
            }
        }
        Piece::Triangle([a, b, c]) => {
            let (arms, area) = ([a - origin, b - origin, c - origin], 0.5 * D::cross(b - a, c - a).length());
            if D::IS_3D {
                [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| link([from, to], [to, from]));
                sheet.add_simplex(arms, 3.0, area);
                solid.add_simplex(arms, 4.0, D::facet_normal(b - a, c - a).dot(arms[0]) / 6.0);
            } else {
                solid.add_simplex(arms, 3.0, area);
            }
        }
    });

    let encloses = rim == 0 && solid.weight.abs() > 1e-6 * sheet.weight * size;
    let moments = if encloses { solid } else { sheet };
    let per_weight = if moments.weight == 0.0 { 0.0 } else { 1.0 / moments.weight };
    let offset = moments.first * per_weight;
    let mut unit = Moments::<D> { inertia: moments.inertia * per_weight, ..Moments::NONE };
    unit.add_spread(offset, -1.0);
    if encloses {
        let mass = moments.weight.abs();
        return MassProperties { mass, center: origin + offset, inertia: unit.inertia * mass };
    }
    // A straight wire has no inertia about itself. Give sheets a hundredth of their size as a thickness.
    (0..D::Vector::LEN).for_each(|i| unit.add_spread(D::Vector::axis(i) * (0.01 * size), 1.0 / 12.0));
    MassProperties { mass: 0.0, center: origin + offset, inertia: unit.inertia }
}

/// By position and not by number, as exporters repeat points along texture seams.
fn digest<V: Vector>(points: [V; 2]) -> u64 {
    let mut hasher = Hasher::NEW;
    // Adding zero makes −0 into 0, and the second round mixes the last word as well as the first.
    points.iter().chain(&points).for_each(|&point| hasher.vector(point + V::ZERO));
    hasher.finish()
}
