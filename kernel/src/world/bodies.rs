//! Adding, finding, replacing and removing bodies.

use super::mass::{Given, Scales};
use super::{Body, BodyId, BodyMut, BodyRef, Part, ShapeSlot, World};
use crate::dynamics::body::flag;
use crate::dynamics::{BodySlot, Dim, NONE};
use crate::error::{Buffer, Error, check};
use crate::math::{Vector, min};

type Vacate<'a, D> = fn(&mut World<'a, D>, u16, &mut BodySlot<D>);

/// Hands out the lowest free slot of a buffer, so that which slot is taken depends on neither capacity nor history.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// Slots from here on have never been used.
    pub end: u16,
    pub in_use: u16,
    /// No slot below this is free.
    pub lowest: u16,
}

impl Pool {
    pub const EMPTY: Self = Self { end: 0, in_use: 0, lowest: 0 };

    pub fn take<T>(&mut self, slots: &[T], is_free: impl Fn(&T) -> bool) -> Option<u16> {
        let free = |&index: &u16| slots.get(usize::from(index)).is_some_and(&is_free);
        let reused = if self.in_use < self.end { (self.lowest..self.end).find(free) } else { None };
        let index = reused.or((usize::from(self.end) < slots.len()).then_some(self.end))?;
        *self = Self { end: self.end.max(index + 1), in_use: self.in_use + 1, lowest: index + 1 };
        Some(index)
    }

    pub fn give_back(&mut self, index: u16) {
        (self.in_use, self.lowest) = (self.in_use - 1, self.lowest.min(index));
    }
}

impl<'a, D: Dim> World<'a, D> {
    /// Adds a body. Queries see it at once.
    #[inline]
    pub fn add_body(&mut self, body: Body<'a, '_, D>) -> Result<BodyId, Error> {
        self.store_body(None, &body).map(|index| self.id_of(index))
    }

    /// Puts another body in the place of one, with new shapes, options, pose and velocity. The handle and the joints
    /// stay. What the old shapes touched gets a stop event.
    pub fn replace_body(&mut self, id: BodyId, body: Body<'a, '_, D>) -> Result<(), Error> {
        let index = self.index_of(id)?;
        self.store_body(Some((index, Self::vacate)), &body).map(drop)
    }

    /// Takes from a body all that its replacement does not keep.
    fn vacate(&mut self, index: u16, replacement: &mut BodySlot<D>) {
        self.wake(index);
        self.detach_all(index);
        if let Some(old) = self.body_at(index) {
            (replacement.generation, replacement.next) = (old.generation, old.next);
            replacement.first_joint = old.first_joint;
            replacement.flags.set(flag::AWAKE);
        }
    }

    /// Checks all that could go wrong, and then stores a body in a free slot, or in one that it is told how to vacate.
    /// That is a pointer so that a program which replaces nothing does not carry it.
    #[inline(never)]
    fn store_body(&mut self, old: Option<(u16, Vacate<'a, D>)>, body: &Body<'a, '_, D>) -> Result<u16, Error> {
        let (mut state, mut scales) = (BodySlot::EMPTY, Scales::new(body.kind));
        body.write(&mut state)?;
        body.each_part(&mut |part| scales.add(part))?;
        scales.store(&body.given, &mut state)?;
        state.limit_velocity(self.tuning.max_speed);
        let freed = old.map_or(0, |(index, _)| self.shapes_of(index).count());
        if old.is_none() && usize::from(self.body_pool.in_use) == self.bodies.len() {
            return Err(Error::Full(Buffer::Bodies));
        }
        let needed = usize::from(self.shape_pool.in_use) + usize::from(body.shape.is_some()) + body.parts.len();
        if needed > self.shapes.len() + freed {
            return Err(Error::Full(Buffer::Shapes));
        }

        let index = match old {
            Some((index, vacate)) => {
                vacate(self, index, &mut state);
                index
            }
            None => {
                let index = self.body_pool.take(self.bodies, |slot| !slot.flags.has(flag::ALIVE)).unwrap_or(NONE);
                state.generation = self.id_of(index).generation.wrapping_add(1).max(1);
                state.next = index;
                index
            }
        };
        *self.body_at_mut(index).ok_or(Error::Full(Buffer::Bodies))? = state;
        body.each_part(&mut |part| {
            self.attach(index, part);
        })?;
        self.refresh_body(index);
        Ok(index)
    }

    /// Gives a body one more shape, and returns the shape's number. Options that the part leaves out have their
    /// defaults.
    pub fn add_part(&mut self, id: BodyId, part: Part<'a, D>) -> Result<usize, Error> {
        let (index, mut attached) = (self.index_of(id)?, ShapeSlot::EMPTY.part);
        attached.take(&part.shape, &part.pose, [&part.surface; 2])?;
        if usize::from(self.shape_pool.in_use) == self.shapes.len() {
            return Err(Error::Full(Buffer::Shapes));
        }
        self.weigh(index, self.mass_inputs(index)?, &|_, part| Ok(*part), Some(&attached))?;
        let number = self.attach(index, &attached).ok_or(Error::Full(Buffer::Shapes))?;
        self.refresh_body(index);
        Ok(number.into())
    }

    /// Stretches a body along its own axes, about its origin: its shapes, its mass, and its joints' anchors and axes.
    ///
    /// A scale that would not keep a round shape round, or would shear a turned part, is refused.
    pub fn rescale_body(&mut self, id: BodyId, scale: impl Into<D::Vector>) -> Result<(), Error> {
        let (index, by) = (self.index_of(id)?, check::finite(scale.into(), "scale")?);
        check::positive(by.reduce(min), "scale")?;
        for (_, joint) in self.joints_of(index) {
            check::finite(joint.definition.anchors[joint.side_of(index)].mul_each(by), "scale")?;
        }
        let ((kind, old), volume) = (self.mass_inputs(index)?, by.reduce(|a, b| a * b));
        let given = Given {
            mass: old.mass.map(|mass| mass * volume),
            center: old.center.map(|center| center.mul_each(by)),
            inertia: old.inertia.map(|inertia| D::stretched_inertia(&inertia, by) * volume),
        };
        self.weigh(index, (kind, given), &|_, part| part.scaled(by), None)?;
        self.each_shape_of(index, |world, shape| {
            if let Some(slot) = world.shapes.get_mut(usize::from(shape)) {
                slot.part = slot.part.scaled(by).unwrap_or(slot.part);
            }
        });
        self.with_joints(|stage, world| stage.rescale(world, index, by));
        self.refresh_body(index);
        Ok(())
    }

    /// Removes a body and its joints. What it touched gets a stop event, and wakes.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let index = self.index_of(id)?;
        self.with_joints(|stage, world| stage.remove_joints_of(world, index));
        self.wake(index);
        self.detach_all(index);
        self.leave_awake_list(index);
        self.body_pool.give_back(index);
        if let Some(body) = self.body_at_mut(index) {
            body.flags.0 = 0;
        }
        Ok(())
    }

    /// Removes every body and joint, and drops every event, as for a new level. Old handles go stale.
    pub fn clear(&mut self) {
        for index in 0..self.body_pool.end {
            // A slot that is already free is refused.
            let _ = self.remove_body(self.id_of(index));
            while self.next_event().is_some() {}
        }
        self.tree = crate::collide::tree::Tree::EMPTY;
        self.joints.drop_owed_events();
        self.report = super::StepReport::CLEAN;
    }

    /// A body, to read.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_, 'a, D>, Error> {
        BodyRef::new(self, self.index_of(id)?).ok_or(Error::StaleHandle)
    }

    /// A body, to change.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_, 'a, D>, Error> {
        Ok(BodyMut { index: self.index_of(id)?, world: self })
    }

    /// Every body, in the order of their slots.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, 'a, D>> {
        (0..self.body_pool.end).filter_map(|index| BodyRef::new(self, index))
    }

    #[inline(always)]
    pub(super) fn body_at(&self, index: u16) -> Option<&BodySlot<D>> {
        self.bodies.get(usize::from(index))
    }

    #[inline(always)]
    pub(super) fn body_at_mut(&mut self, index: u16) -> Option<&mut BodySlot<D>> {
        self.bodies.get_mut(usize::from(index))
    }

    #[inline]
    pub(super) fn id_of(&self, index: u16) -> BodyId {
        BodyId { index, world: self.settings.id, generation: self.body_at(index).map_or(0, |body| body.generation) }
    }

    pub(super) fn index_of(&self, id: BodyId) -> Result<u16, Error> {
        if id.world != self.settings.id {
            return Err(Error::ForeignHandle);
        }
        let body = self.body_at(id.index).filter(|body| body.flags.has(flag::ALIVE));
        body.filter(|body| body.generation == id.generation).map(|_| id.index).ok_or(Error::StaleHandle)
    }

    pub(super) fn mass_inputs(&self, index: u16) -> Result<(crate::BodyType, Given<D>), Error> {
        self.body_at(index).map(|body| (body.kind, Given::of(body))).ok_or(Error::StaleHandle)
    }
}
