//! The shapes of bodies, as they are stored.

use super::World;
use super::body::checked_pose;
use super::part::Surface;
use crate::collide::api::Shape;
use crate::collide::tree::{self, Bounds, Node};
use crate::dynamics::contact::NO_CONTACT;
use crate::dynamics::{Dim, NONE};
use crate::error::{Error, check};
use crate::math::{Aabb, Pose, Vector, rotate_compactly};

/// A part whose options are checked and filled in.
#[derive(Clone, Copy)]
pub struct Attached<'a, D: Dim> {
    pub shape: Shape<'a, D>,
    pub pose: Pose<D>,
    pub friction: f32,
    pub restitution: f32,
    pub density: f32,
    pub layers: u32,
    pub collides_with: u32,
    /// In the body's frame, if `is_one_way`.
    pub one_way: D::Vector,
    pub is_one_way: bool,
    pub sensor: bool,
    /// Its pose is not the body's.
    pub offset: bool,
}

/// Friction and restitution, with −0 made 0 and a bound that keeps their products finite.
#[inline(never)]
pub fn coefficient(value: f32, name: &'static str) -> Result<f32, Error> {
    check::not_negative(value, name).map(|value| crate::math::min(value.abs(), 1e15))
}

impl<'a, D: Dim> Attached<'a, D> {
    /// Becomes a part, with the first of its own options, its body's and the defaults.
    #[inline(never)]
    pub fn take(&mut self, shape: &Shape<'a, D>, pose: &Pose<D>, [own, body]: [&Surface<D>; 2]) -> Result<(), Error> {
        shape.validate()?;
        (self.shape, self.pose) = (*shape, checked_pose(*pose)?);
        self.offset = self.pose != Pose::IDENTITY;
        self.friction = coefficient(own.friction.or(body.friction).unwrap_or(0.5), "friction")?;
        self.restitution = coefficient(own.restitution.or(body.restitution).unwrap_or(0.3), "restitution")?;
        self.density = check::positive(own.density.or(body.density).unwrap_or(1.0), "density")?;
        self.layers = own.layers.or(body.layers).unwrap_or(u32::MAX);
        self.collides_with = own.collides_with.or(body.collides_with).unwrap_or(u32::MAX);
        self.sensor = own.sensor.or(body.sensor).unwrap_or(false);
        let side = own.one_way.or(body.one_way);
        self.one_way = side.map_or(Ok(D::Vector::ZERO), |side| check::direction(side, "one_way"))?;
        self.is_one_way = side.is_some();
        Ok(())
    }

    /// Where it is when its body is at `body`.
    #[inline(always)]
    pub fn pose_at(&self, body: &Pose<D>) -> Pose<D> {
        if self.offset { self.offset_pose(body) } else { *body }
    }

    #[inline(never)]
    fn offset_pose(&self, body: &Pose<D>) -> Pose<D> {
        *body * self.pose
    }

    #[inline(never)]
    pub fn aabb_at(&self, body: &Pose<D>) -> Aabb<D> {
        self.shape.aabb(&self.pose_at(body))
    }

    #[inline(never)]
    pub fn swept_bounds(&self, body: &Pose<D>, shift: D::Vector, room: f32) -> Bounds<D> {
        Bounds::of(&self.aabb_at(body).swept(shift).grown(room))
    }

    /// The side that it blocks, in the world's frame.
    #[inline(always)]
    pub fn blocking_side(&self, body: &Pose<D>) -> Option<D::Vector> {
        self.is_one_way.then(|| rotate_compactly(body.rotation, self.one_way))
    }

    /// The part, stretched along its body's axes.
    pub fn scaled(&self, by: D::Vector) -> Result<Self, Error> {
        let axes = D::axes(self.pose.rotation);
        let axis = |i: usize| axes.get(i).copied().unwrap_or_default();
        let own = D::Vector::from_fn(|i| axis(i).mul_each(by).dot(axis(i)));
        if (0..D::Vector::LEN).any(|i| (axis(i).mul_each(by) - axis(i) * own.get(i)).length() > 1e-4 * own.get(i)) {
            return Err(Error::Invalid("scale would shear a part that is turned"));
        }
        let uniform = by.all(by, |factor, _| factor == by.get(0));
        Ok(Self {
            shape: self.shape.scaled(if uniform { by } else { own })?,
            pose: Pose { position: check::finite(self.pose.position.mul_each(by), "scale")?, ..self.pose },
            one_way: self.one_way.zip(by, |side, factor| side / factor).normalized().unwrap_or(self.one_way),
            ..*self
        })
    }
}

/// Room for one shape of a body, for [`Buffers`](crate::Buffers).
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ShapeSlot<'a, D: Dim> {
    pub(super) node: Node<D>,
    /// `NONE` in a slot that has been freed.
    pub(super) body: u16,
    /// The body's next shape.
    pub(super) next: u16,
    /// The head of the list of the contacts that have it as their second shape.
    pub(super) first_contact: u32,
    pub(super) part: Attached<'a, D>,
    /// Its place among the body's shapes.
    pub(super) number: u16,
}

impl<D: Dim> ShapeSlot<'_, D> {
    /// A slot with no shape. All its bytes are zero.
    pub const EMPTY: Self = Self {
        node: Node::ZEROED,
        body: 0,
        next: 0,
        first_contact: 0,
        part: Attached {
            shape: Shape::ZEROED,
            pose: Pose::ZEROED,
            friction: 0.0,
            restitution: 0.0,
            density: 0.0,
            layers: 0,
            collides_with: 0,
            one_way: D::Vector::ZERO,
            is_one_way: false,
            sensor: false,
            offset: false,
        },
        number: 0,
    };
}

impl<D: Dim> tree::Slot<D> for ShapeSlot<'_, D> {
    #[inline(always)]
    fn node(&self) -> &Node<D> {
        &self.node
    }

    #[inline(always)]
    fn node_mut(&mut self) -> &mut Node<D> {
        &mut self.node
    }
}

impl<'a, D: Dim> World<'a, D> {
    #[inline(always)]
    pub(super) fn shape_at(&self, index: u16) -> Option<&ShapeSlot<'a, D>> {
        self.shapes.get(usize::from(index))
    }

    /// A body's shapes in order, with their slots' numbers.
    #[inline(always)]
    pub(super) fn shapes_of(&self, body: u16) -> impl Iterator<Item = (u16, &ShapeSlot<'a, D>)> {
        let mut next = self.body_at(body).map_or(NONE, |body| body.first_shape);
        core::iter::from_fn(move || {
            let slot = self.shape_at(next)?;
            Some((core::mem::replace(&mut next, slot.next), slot))
        })
    }

    /// Visits the slot numbers of a body's shapes.
    #[inline(always)]
    pub(super) fn each_shape_of(&mut self, body: u16, mut visit: impl FnMut(&mut Self, u16)) {
        let mut index = self.body_at(body).map_or(NONE, |body| body.first_shape);
        while let Some(next) = self.shape_at(index).map(|slot| slot.next) {
            visit(self, index);
            index = next;
        }
    }

    /// Gives a body one more shape, for which there must be room, and returns its number.
    #[inline(never)]
    pub(super) fn attach(&mut self, body: u16, part: &Attached<'a, D>) -> Option<u16> {
        let last = self.shapes_of(body).last().map(|(index, slot)| (index, slot.number));
        let index = self.shape_pool.take(self.shapes, |slot| slot.body == NONE)?;
        let number = last.map_or(0, |(_, number)| number + 1);
        let slot = self.shapes.get_mut(usize::from(index))?;
        (slot.body, slot.next, slot.first_contact, slot.part, slot.number) = (body, NONE, NO_CONTACT, *part, number);
        let owner = self.bodies.get_mut(usize::from(body))?;
        match last {
            Some((last, _)) => self.shapes.get_mut(usize::from(last))?.next = index,
            None => owner.first_shape = index,
        }
        let bounds = Bounds::of(&part.aabb_at(&owner.pose));
        self.tree.insert(self.shapes, index, &bounds);
        Some(number)
    }

    /// Takes all its shapes from a body, and ends their contacts.
    #[inline(never)]
    pub(super) fn detach_all(&mut self, body: u16) {
        self.end_contacts_of(body);
        self.each_shape_of(body, |world, index| {
            world.tree.remove(world.shapes, index);
            world.shape_pool.give_back(index);
            if let Some(slot) = world.shapes.get_mut(usize::from(index)) {
                slot.body = NONE;
            }
        });
        if let Some(body) = self.body_at_mut(body) {
            body.first_shape = NONE;
        }
    }
}
