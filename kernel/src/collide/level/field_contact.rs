//! Contacts of a convex shape with the true surface of a field.
//!
//! A contact is a point of the shape where its height above the surface has a local minimum. Testing the corners
//! alone would not do: a crate on a small planet touches it with the middle of a face. So the points are found by
//! gradient descent over the shape, from several starts.

use super::{Patches, Placed};
use crate::collide::convex::{CollideDim, Separation, Tolerance};
use crate::math::{Vector, min, sqrt};
use crate::shape::HullPlane;
use crate::shape::level::{Field, tangents};

/// In slops: how deep a flat side may sink into a dome, so that it rests on a patch and does not rock on a point.
const DIMPLE: f32 = 0.2;

/// One field, at its scale.
pub struct Ground<'a, D: CollideDim> {
    field: &'a dyn Field<Space = D>,
    scale: f32,
    per_scale: f32,
}

/// A point of the shape, and the surface below it.
#[derive(Clone, Copy)]
pub struct Sample<D: CollideDim> {
    point: D::Vector,
    normal: D::Vector,
    gap: f32,
}

impl<D: CollideDim> Sample<D> {
    pub fn separation(&self) -> Separation<D> {
        Separation { normal: self.normal, distance: self.gap, point: self.point - self.normal * self.gap }
    }

    fn plane(&self) -> HullPlane<D> {
        HullPlane { normal: self.normal, offset: self.normal.dot(self.point) - self.gap }
    }
}

/// The search for one shape's low points.
struct Descent<'a, D: CollideDim> {
    ground: &'a Ground<'a, D>,
    b: &'a Placed<'a, D>,
    size: f32,
    slop: f32,
    /// The latest low points.
    known: [Option<Sample<D>>; 4],
    visit: &'a mut dyn FnMut(&Sample<D>),
}

impl<'a, D: CollideDim> Ground<'a, D> {
    pub fn new(field: &'a dyn Field<Space = D>, scale: f32) -> Self {
        Self { field, scale, per_scale: 1.0 / scale }
    }

    pub fn distance(&self, point: D::Vector) -> f32 {
        self.field.distance(point * self.per_scale) * self.scale
    }

    pub fn normal(&self, point: D::Vector) -> D::Vector {
        self.field.normal(point * self.per_scale)
    }

    #[inline(never)]
    fn below(&self, point: D::Vector) -> D::Vector {
        self.field.surface_point(point * self.per_scale) * self.scale
    }

    /// The gap is measured to the tangent plane, which is exact to first order however steep the ground is.
    #[inline(never)]
    fn sample(&self, point: D::Vector) -> Sample<D> {
        let below = self.below(point);
        let normal = self.normal(below);
        Sample { point, normal, gap: (point - below).dot(normal) }
    }

    /// A lower bound on the gap, if the shape is clearly beyond `margin`. The factor forgives a field that overstates.
    pub fn clearance(&self, b: &Placed<D>, margin: f32) -> Option<f32> {
        let (distance, radius) = (self.distance(b.center()), b.radius());
        (distance > 2.0 * (radius + margin)).then_some(distance - radius)
    }

    /// Visits the points where the shape is locally lowest.
    #[inline(never)]
    pub fn each_low_point(&self, b: &Placed<D>, slop: f32, visit: &mut dyn FnMut(&Sample<D>)) {
        let mut descent = Descent { ground: self, b, size: b.radius(), slop, known: [None; 4], visit };
        let up = self.sample(b.center()).normal;
        descent.run(b.lowest(up));
        // A shape that is large beside the ground's curves may reach right through it, or around it.
        if descent.known.iter().flatten().all(|low| low.normal.dot(up) < 0.9) {
            descent.run(b.center());
        }
        b.each_corner(up, &mut |corner| descent.run(corner));
        // Walls and ceilings. Where the ground curves away, as most does, each costs one look at the field.
        let [first, second] = tangents(up);
        for side in [-up, first, -first, second, -second].into_iter().take(2 * D::Vector::LEN - 1) {
            let start = b.lowest(side);
            let below = self.below(start);
            if !descent.known.iter().flatten().any(|low| low.plane().distance(below) < 0.1 * slop) {
                descent.run(start);
            }
        }
    }

    /// Adds a low point, with the corners of the side that it is on.
    #[inline(never)]
    pub fn add_contact(&self, b: &Placed<D>, low: &Sample<D>, tol: Tolerance, patches: &mut Patches<D>) {
        if low.gap > tol.margin {
            return;
        }
        let Some((patch, leads)) = patches.open(low.normal, low.gap, tol.slop) else { return };
        if b.is_ball() {
            if leads {
                patch.manifold.count = 0;
                patch.add_corner(low.point, low.gap, tol.slop);
            }
            return;
        }
        let (plane, dimple) = (low.plane(), DIMPLE * tol.slop);
        let mut lift = None;
        b.each_corner(low.normal, &mut |corner| {
            let drop = -plane.distance(self.below(corner));
            let (tilt, gap) = (low.normal.dot(corner - low.point), plane.distance(corner) + drop);
            let rise = gap - low.gap;
            if drop < -0.1 * tol.slop {
                // The ground rises there, and has a low point and a normal of its own.
                return;
            }
            // Where the ground falls away under a level side, the gap grows with the square of the distance.
            if drop > tilt && rise > dimple {
                let rim = low.point + (corner - low.point) * sqrt(dimple / rise);
                patch.add_corner(rim, low.gap + dimple, tol.slop);
            } else if gap <= tol.margin {
                patch.add_corner(corner, gap, tol.slop);
            }
            if drop > tilt || rise <= dimple {
                lift = Some(min(rise, lift.unwrap_or(dimple)));
            }
        });
        patch.add_corner(low.point, low.gap + lift.unwrap_or(0.0), tol.slop);
    }
}

impl<D: CollideDim> Descent<'_, D> {
    /// Projected gradient descent. Each step is as long as the radius of the curve that the last one met (Barzilai
    /// and Borwein), so on a sphere it takes two.
    #[inline(never)]
    fn run(&mut self, start: D::Vector) {
        let near = 0.0025 * self.size * self.size;
        let is_known =
            |point: D::Vector| self.known.iter().flatten().any(|low| (low.point - point).length_squared() < near);
        if is_known(start) {
            return;
        }
        let mut here = self.ground.sample(start);
        let is_same_flat = |low: &Sample<D>| {
            low.normal.dot(here.normal) > 0.999_999
                && low.plane().distance(here.separation().point).abs() < 0.1 * self.slop
                && low.gap <= here.gap
        };
        if self.known.iter().flatten().any(is_same_flat) {
            return;
        }
        let (mut step, mut normal) = (self.size, here.normal);
        for _ in 0..12 {
            let target = here.point - here.normal * step;
            let nearest = self.b.nearest_to(target, self.slop);
            let next;
            (next, normal) =
                if nearest.distance > 0.0 { (nearest.point, -nearest.normal) } else { (target, here.normal) };
            let travel = next - here.point;
            if -travel.dot(here.normal) < 0.002 * self.slop {
                break;
            }
            let there = self.ground.sample(next);
            let (bend, squared) = (travel.dot(there.normal - here.normal), travel.length_squared());
            let longest = if there.gap < here.gap { 30.0 * self.size } else { 0.5 * step };
            step = if bend * longest > squared { squared / bend } else { longest };
            if there.gap < here.gap {
                if is_known(there.point)
                    && self.known.iter().flatten().any(|low| low.gap <= there.gap + 0.01 * self.slop)
                {
                    return;
                }
                here = there;
            }
        }
        // On a crest the field has no one normal, but the side that lies on it has.
        if self.b.is_ball() || normal.dot(here.normal) < 0.5 {
            normal = here.normal;
        }
        let low =
            Sample { point: if self.b.is_ball() { self.b.lowest(normal) } else { here.point }, normal, gap: here.gap };
        let [first, second, third, _] = self.known;
        self.known = [first.or(Some(low)), first.and(Some(low)), second, third];
        (self.visit)(&low);
    }
}
