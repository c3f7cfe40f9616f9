//! Shapes in `f64`, by brute force. 2D shapes lie in the plane z = 0.

use core::ops::{Add, Mul, Neg, Sub};
use std::vec::Vec;

use crate::math::{Pose, Rotation, Vector};
use crate::shape::{Convex, ShapeDim};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct V(pub f64, pub f64, pub f64);

impl V {
    pub fn of(v: impl Vector) -> Self {
        Self(v.get(0).into(), v.get(1).into(), v.get(2).into())
    }

    pub fn dot(self, b: Self) -> f64 {
        self.0 * b.0 + self.1 * b.1 + self.2 * b.2
    }

    pub fn cross(self, b: Self) -> Self {
        Self(self.1 * b.2 - self.2 * b.1, self.2 * b.0 - self.0 * b.2, self.0 * b.1 - self.1 * b.0)
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Option<Self> {
        (self.length() > 1e-14).then(|| self * (1.0 / self.length()))
    }
}

impl Add for V {
    type Output = Self;
    fn add(self, b: Self) -> Self {
        Self(self.0 + b.0, self.1 + b.1, self.2 + b.2)
    }
}

impl Sub for V {
    type Output = Self;
    fn sub(self, b: Self) -> Self {
        self + -b
    }
}

impl Neg for V {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f64> for V {
    type Output = Self;
    fn mul(self, k: f64) -> Self {
        Self(self.0 * k, self.1 * k, self.2 * k)
    }
}

const Z: V = V(0.0, 0.0, 1.0);

/// The convex hull of some points and of some discs about one axis, grown by a radius.
pub struct Solid {
    points: Vec<V>,
    discs: Vec<(V, f64)>,
    axis: V,
    rounding: f64,
    is_3d: bool,
}

impl Solid {
    pub fn new<D: ShapeDim>(shape: &Convex<D>, pose: &Pose<D>) -> Self {
        let [x, y, z] = [0, 1, 2].map(|i| V::of(pose.rotation.rotate(D::Vector::axis(i))));
        let place = |p: V| V::of(pose.position) + x * p.0 + y * p.1 + z * p.2;
        let at = |height: f32| place(V(0.0, height.into(), 0.0));
        let (points, discs): (Vec<V>, &[(V, f64)]) = match *shape {
            Convex::Ball { .. } => ([at(0.0)].into(), &[]),
            Convex::Capsule { half_height: h, .. } => ([at(-h), at(h)].into(), &[]),
            Convex::Cylinder { radius: r, half_height: h } => (Vec::new(), &[(at(-h), r.into()), (at(h), r.into())]),
            Convex::Cone { radius: r, half_height: h } => ([at(h)].into(), &[(at(-h), r.into())]),
            Convex::Box { half } => {
                let corner = |bits: u32| D::Vector::from_fn(|i| if bits >> i & 1 == 1 { 1.0 } else { -1.0 });
                ((0..1 << D::Vector::LEN).map(|bits| place(V::of(corner(bits).mul_each(half)))).collect(), &[])
            }
            Convex::Hull { hull, scale } => {
                (hull.vertices().iter().map(|v| place(V::of(v.mul_each(scale)))).collect(), &[])
            }
        };
        let axis = y.unit().unwrap();
        Self { points, discs: discs.into(), axis, rounding: shape.rounding().into(), is_3d: D::IS_3D }
    }

    /// How far the solid reaches along a unit direction.
    pub fn reach(&self, n: V) -> f64 {
        let across = n.cross(self.axis).length();
        let discs = self.discs.iter().map(|&(center, radius)| center.dot(n) + radius * across);
        self.points.iter().map(|p| p.dot(n)).chain(discs).fold(f64::MIN, f64::max) + self.rounding
    }

    /// The signed distance of a point from the surface.
    pub fn distance(&self, point: V) -> f64 {
        let Some(&(base, _)) = self.discs.first() else {
            let arms: Vec<V> = self.points.iter().map(|&p| point - p).collect();
            return widest_gap(&arms, self.is_3d) - self.rounding;
        };
        // A solid of revolution is its profile.
        let flat = |p: V| V((p - base).cross(self.axis).length(), (p - base).dot(self.axis), 0.0);
        let rims = self.discs.iter().flat_map(|&(center, r)| [r, -r].map(|r| V(r, flat(center).1, 0.0)));
        let arms: Vec<V> = rims.chain(self.points.iter().map(|&p| flat(p))).map(|p| flat(point) - p).collect();
        widest_gap(&arms, false)
    }

    /// The gap to `other` along a unit direction. No gap is wider than the signed distance.
    pub fn gap(&self, other: &Self, n: V) -> f64 {
        -self.reach(n) - other.reach(-n)
    }

    /// The widest gap to `other` that a search finds. It is the widest of all for overlapping polyhedra, whose
    /// every axis is tried.
    pub fn search(&self, other: &Self) -> f64 {
        let lines = |solid: &Self| {
            let pairs =
                solid.points.iter().enumerate().flat_map(|(i, &p)| solid.points[..i].iter().map(move |&q| p - q));
            pairs.chain([solid.axis]).collect::<Vec<V>>()
        };
        let lines = [lines(self), lines(other)].concat();
        let mut directions: Vec<V> = if self.is_3d {
            let crossed = lines.iter().enumerate().flat_map(|(i, &u)| lines[..i].iter().map(move |&v| u.cross(v)));
            let spiral = (0..300).map(|k| (f64::from(k) * 2.399_963, (f64::from(k) + 0.5) / 300.0));
            let spiral = spiral.map(|(turn, z)| V(turn.cos(), turn.sin(), z / (1.0 - z * z).sqrt()));
            crossed.chain(spiral).collect()
        } else {
            lines.iter().map(|line| line.cross(Z)).collect()
        };
        directions.extend([self.axis, other.axis]);
        let gaps = directions.iter().filter_map(|n| n.unit()).flat_map(|n| [n, -n]).map(|n| (self.gap(other, n), n));
        let mut best = gaps.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        for k in 0..400 {
            let (turn, step) = (f64::from(k) * 2.399_963, 0.3 * 0.975_f64.powi(k));
            let aside = V(turn.cos(), turn.sin(), if self.is_3d { (1.7 * turn).sin() } else { 0.0 });
            let n = (best.1 + aside * step).unit().unwrap();
            if self.gap(other, n) > best.0 {
                best = (self.gap(other, n), n);
            }
        }
        // The gap has a ridge along the directions that are square to a line, which those steps cannot follow.
        for line in
            lines.iter().filter_map(|line| line.unit()).filter(|line| self.is_3d && line.dot(best.1).abs() < 0.3)
        {
            let Some(mut n) = line.cross(best.1).cross(line).unit() else { continue };
            for k in 0..60 {
                let next = (n + line.cross(n) * (0.5 * (-0.85_f64).powi(k))).unit().unwrap();
                if self.gap(other, next) > self.gap(other, n) {
                    n = next;
                }
            }
            best.0 = best.0.max(self.gap(other, n));
        }
        best.0
    }
}

/// The signed distance of the origin from the hull of some points: it is along a direction to a point, square to a
/// line through two, or square to a plane through three.
fn widest_gap(points: &[V], is_3d: bool) -> f64 {
    let mut best = f64::MIN;
    let mut offer = |direction: V| {
        for n in direction.unit().into_iter().flat_map(|n| [n, -n]) {
            best = best.max(points.iter().map(|p| p.dot(n)).fold(f64::MAX, f64::min));
        }
    };
    offer(V(1.0, 0.0, 0.0));
    for (i, &a) in points.iter().enumerate() {
        offer(a);
        for (j, &b) in points[..i].iter().enumerate() {
            offer((b - a).cross(Z));
            if is_3d {
                offer((b - a).cross(a).cross(b - a));
                offer((b - a).cross(V(1.0, 0.0, 0.0)));
                points[..j].iter().for_each(|&c| offer((b - a).cross(c - a)));
            }
        }
    }
    best
}
