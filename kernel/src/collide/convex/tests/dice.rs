//! Random shapes and poses, the same on every run. Half are aligned exactly or almost, where the faults hide.

use std::boxed::Box;
use std::vec::Vec;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::SLOP;
use crate::collide::convex::{CollideDim, separation};
use crate::math::{D2, D3, Pose, Rotation, Vec2, Vec3, Vector};
use crate::shape::{Convex, Hull, Hull2Buffer, Hull3Buffer, with_segment, with_triangle};

pub trait Buildable: CollideDim {
    fn hull(points: &[Self::Vector]) -> Option<&'static Hull<'static, Self>>;
}

impl Buildable for D2 {
    fn hull(points: &[Vec2]) -> Option<&'static Hull<'static, Self>> {
        Some(Box::leak(Box::new(Box::leak(Box::new(Hull2Buffer::<64>::EMPTY)).build(points).ok()?)))
    }
}

impl Buildable for D3 {
    fn hull(points: &[Vec3]) -> Option<&'static Hull<'static, Self>> {
        Some(Box::leak(Box::new(Box::leak(Box::new(Hull3Buffer::<64>::EMPTY)).build(points).ok()?)))
    }
}

pub struct Dice {
    runner: TestRunner,
    /// Numbers are multiples of a quarter.
    aligned: bool,
    /// Multiplies every length.
    pub unit: f32,
}

impl Dice {
    pub fn new() -> Self {
        Self { runner: TestRunner::deterministic(), aligned: false, unit: 1.0 }
    }

    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        (low..high).new_tree(&mut self.runner).unwrap().current()
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (0..limit).new_tree(&mut self.runner).unwrap().current()
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn coordinate(&mut self, limit: f32) -> f32 {
        let x = self.number(-limit, limit);
        if self.aligned { (4.0 * x).round() / 4.0 } else { x }
    }

    pub fn point<V: Vector>(&mut self, limit: f32) -> V {
        V::from_fn(|_| self.coordinate(limit)) * self.unit
    }

    pub fn direction<V: Vector>(&mut self) -> V {
        self.point::<V>(1.0).normalized().unwrap_or(V::axis(0))
    }

    fn size(&mut self) -> f32 {
        let size = if self.aligned { self.pick(&[0.25, 0.5, 0.5, 1.0]) } else { self.number(0.1, 1.0) };
        size * self.unit * if self.below(12) == 0 { 0.05 } else { 1.0 }
    }

    pub fn pose<D: CollideDim>(&mut self) -> Pose<D> {
        let mut rotation = D::Rotation::IDENTITY;
        if self.aligned {
            for _ in 0..self.below(3) {
                let eighths = self.pick(&[1.0, 2.0, 2.0, 4.0, -2.0]);
                let axis = D::Angular::axis(self.below(D::Angular::LEN));
                rotation = rotation.turned(axis * (eighths * core::f32::consts::FRAC_PI_4));
            }
        }
        let most = if self.aligned { self.pick(&[0.0, 0.0, 1e-6, 1e-4, 3e-3, 0.05]) } else { 3.0 };
        let turn = D::Angular::from_fn(|_| most * self.number(-1.0, 1.0));
        Pose { position: self.point(1.2), rotation: rotation.turned(turn) }
    }

    /// Calls `f` with a shape that has an inside, or with a segment or a triangle.
    pub fn with_shape<D: Buildable>(&mut self, f: &mut dyn FnMut(&mut Self, &Convex<D>)) {
        match self.below(9) {
            0 => with_triangle([(); 3].map(|()| self.point(1.0)), |shape| f(self, shape)),
            1 => with_segment([(); 2].map(|()| self.point(1.0)), |shape| f(self, shape)),
            _ => {
                let shape = self.solid();
                f(self, &shape);
            }
        }
    }

    pub fn solid<D: Buildable>(&mut self) -> Convex<'static, D> {
        let (radius, half_height) = (self.size(), self.size());
        match self.below(if D::IS_3D { 10 } else { 6 }) {
            0 => Convex::Ball { radius },
            1 | 2 => Convex::Box { half: D::Vector::from_fn(|_| self.size()) },
            3 => Convex::Capsule { radius, half_height },
            4 | 5 => {
                let points: Vec<D::Vector> = (0..4 + self.below(6)).map(|_| self.point(0.8)).collect();
                let stretch = D::Vector::from_fn(|_| self.number(0.5, 1.5));
                let scale = self.pick(&[D::Vector::ONE, stretch]);
                D::hull(&points).map_or(Convex::Ball { radius }, |hull| Convex::Hull { hull, scale })
            }
            6 | 7 => Convex::Cylinder { radius, half_height },
            _ => Convex::Cone { radius, half_height },
        }
    }

    /// Starts a new case.
    pub fn shake(&mut self) {
        self.aligned = self.below(2) == 0;
    }

    /// Calls `check` with pairs that are far apart, deep in each other, and most of all about touching.
    pub fn pairs<D: Buildable>(
        &mut self,
        cases: usize,
        mut check: impl FnMut(&mut Self, &Convex<D>, &Convex<D>, Pose<D>),
    ) {
        for _ in 0..cases {
            self.shake();
            self.with_shape::<D>(&mut |dice, a| {
                dice.with_shape::<D>(&mut |dice, b| {
                    let mut pose = dice.pose::<D>();
                    if dice.below(4) > 0 {
                        let found = separation(a, b, &pose, SLOP * dice.unit);
                        let gap = dice.unit * dice.pick(&[-0.03, -0.004, -0.0005, 0.0, 0.0005, 0.004, 0.015, 0.03]);
                        pose.position += found.normal * (gap - found.distance);
                    }
                    check(dice, a, b, pose);
                });
            });
        }
    }
}
