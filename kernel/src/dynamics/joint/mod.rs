//! Joint constraints.
//!
//! Each substep solves a joint anew, at the poses that its bodies have reached: it takes back the impulse of the last
//! substep, which the warm start has repeated, and applies a new one. So a joint remembers one impulse and one couple,
//! however many rows it has and however they have turned since.

mod block;
pub mod chain;
mod dim;
mod kinds;
mod measure;
mod parts;

pub use dim::JointDim;
pub use measure::{Placement, dot, relative};
pub use parts::{Motor, Range};

use super::{BodySlot, Dim, Flags, Tuning, Twist};
use crate::math::{Rotation, Space, Vector};

/// A kind of joint, with the settings that only it has.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Kind {
    /// First, so that an empty slot is all zeros.
    Fixed,
    Revolute(Motor),
    Prismatic(Motor),
    Distance,
    /// With the range of its swing. Only in 3D.
    Spherical(Range),
}

/// A joint as the program made it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Definition<D: Space> {
    pub kind: Kind,
    /// In each body's own frame.
    pub anchors: [D::Vector; 2],
    /// The joint's frame in each body's. They coincide at angle zero, and x is the axis.
    pub frames: [D::Rotation; 2],
    /// Of the angle, travel, length or twist.
    pub range: Range,
    /// Infinite if it never breaks.
    pub break_force: f32,
}

/// An angle that loses no precision however far it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Winding {
    pub turns: i32,
    pub rest: f32,
}

/// The bits of [`Constraint::flags`].
pub mod flag {
    /// Its bodies collide with each other. The only flag that does not follow from the others' state.
    pub const COLLIDE: u8 = 1;
    /// This step solves it.
    pub const ACTIVE: u8 = 1 << 1;
    /// A chain holds its anchors.
    pub const CHAINED: u8 = 1 << 2;
    /// Its chain starts here.
    pub const HEAD: u8 = 1 << 3;
    /// Its chain runs from its second body to its first.
    pub const REVERSED: u8 = 1 << 4;
    /// It has rows that no chain solves.
    pub const BLOCK: u8 = 1 << 5;
    /// It keeps a distance, so its chain holds it along one line only.
    pub const ROD: u8 = 1 << 6;
    /// It has raised the inertia of a body for this step.
    pub const STEADYING: u8 = 1 << 7;
}

/// A joint as the solver sees it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Constraint<D: Dim> {
    pub flags: Flags<u8>,
    pub bodies: [u16; 2],
    /// The next joint of each body.
    pub next: [u16; 2],
    /// The joints before and after it in its chain.
    pub neighbours: [u16; 2],
    /// What the last substep did to the second body: an impulse at `arms[1]`, and a couple. The first got the opposite.
    pub impulse: Twist<D>,
    /// From each centre of mass to where the impulse acted.
    pub arms: [D::Vector; 2],
    /// The linear impulse of the whole step.
    pub total: D::Vector,
    /// Scratch for its chain.
    pub pivot: D::Matrix,
    /// The motor's force or torque in the last substep.
    pub effort: f32,
    /// The angle or twist as the step began. Good for the number of turns; as exact as the poses only if `BLOCK`.
    pub winding: Winding,
    pub definition: Definition<D>,
}

impl<D: Dim> Constraint<D> {
    pub const ZEROED: Self = Self {
        flags: Flags(0),
        bodies: [0; 2],
        next: [0; 2],
        neighbours: [0; 2],
        impulse: Twist::ZERO,
        arms: [D::Vector::ZERO; 2],
        total: D::Vector::ZERO,
        pivot: D::ZERO_MATRIX,
        effort: 0.0,
        winding: Winding::ZERO,
        definition: Definition {
            kind: Kind::Fixed,
            anchors: [D::Vector::ZERO; 2],
            frames: [D::Rotation::ZEROED; 2],
            range: Range { min: 0.0, max: 0.0 },
            break_force: 0.0,
        },
    };

    /// Which of its two bodies `body` is.
    #[inline(always)]
    pub fn side_of(&self, body: u16) -> usize {
        usize::from(self.bodies[0] != body)
    }

    #[inline(always)]
    pub fn ends<'b>(&self, bodies: &'b mut [BodySlot<D>]) -> Option<[&'b mut BodySlot<D>; 2]> {
        bodies.get_disjoint_mut(self.bodies.map(usize::from)).ok()
    }

    /// Applies `impulse` times a factor.
    #[inline(never)]
    pub fn apply(&self, a: &mut BodySlot<D>, b: &mut BodySlot<D>, factor: f32) {
        let Twist { linear, angular } = self.impulse * factor;
        if a.is_dynamic() {
            let impulse = Twist { linear, angular: D::cross(self.arms[0], linear) + angular };
            a.velocity = a.velocity - a.mobility.response(&impulse);
        }
        if b.is_dynamic() {
            let impulse = Twist { linear, angular: D::cross(self.arms[1], linear) + angular };
            b.velocity = b.velocity + b.mobility.response(&impulse);
        }
    }

    /// Forgets all that the solver has left in it.
    #[cold]
    pub fn release(&mut self) {
        let zero = D::Vector::ZERO;
        (self.impulse, self.arms, self.total) = (Twist::ZERO, [zero; 2], zero);
        (self.pivot, self.effort) = (D::ZERO_MATRIX, 0.0);
    }
}

impl Tuning {
    #[inline(always)]
    fn per_h(&self) -> f32 {
        self.per_dt * f32::from(self.substeps)
    }
}

impl<D: Dim> Definition<D> {
    /// Follows the first or the `second` body as it is stretched along its own axes.
    pub fn stretch(&mut self, second: bool, by: D::Vector) {
        let side = usize::from(second);
        self.anchors[side] = self.anchors[side].mul_each(by);
        let frame = self.frames[side];
        let axis = frame.rotate(D::Vector::axis(0));
        let Some(stretched) = axis.mul_each(by).normalized() else { return };
        let turn = D::Rotation::between(D::Vector::axis(0), frame.unrotate(stretched));
        let sides = match self.kind {
            // A rail is the first body's. The slider follows it without turning.
            Kind::Prismatic(_) => [!second; 2],
            Kind::Revolute(_) | Kind::Spherical(_) if D::IS_3D => [!second, second],
            _ => [false; 2],
        };
        for (frame, _) in self.frames.iter_mut().zip(sides).filter(|&(_, turns)| turns) {
            *frame = (*frame * turn).normalized().unwrap_or(*frame);
        }
    }
}
