//! Adding, finding and removing joints.

mod chains;
mod extras;
mod joint;
mod joint_mut;
mod joint_ref;
mod snapshot;
mod stage;

pub use joint::{Joint, joint_kind};
pub use joint_mut::JointMut;
pub use joint_ref::{JointRef, JointType};
pub use stage::JointStage;

use self::extras::Extras;
use super::bodies::Pool;
use super::{Event, JointId, World};
use crate::dynamics::joint::chain::Slots;
use crate::dynamics::joint::{Constraint, flag};
use crate::dynamics::{BodyType, Dim, NONE, two_mut};
use crate::error::{Buffer, Error};

#[derive(Clone, Copy)]
#[repr(u8)]
enum Record<D: Dim> {
    /// First, so that an empty slot is all zeros.
    Free,
    Joint(Constraint<D>),
    /// The joint has broken, and its event has found no room yet.
    Owed(Event<D>),
}

/// Room for one joint, for [`Buffers`](crate::Buffers).
#[derive(Clone, Copy)]
#[repr(C)]
pub struct JointSlot<D: Dim> {
    record: Record<D>,
    generation: u32,
}

impl<D: Dim> JointSlot<D> {
    /// A slot with no joint. All its bytes are zero.
    pub const EMPTY: Self = Self { record: Record::Free, generation: 0 };

    #[inline(always)]
    fn joint(&self) -> Option<&Constraint<D>> {
        if let Record::Joint(joint) = &self.record { Some(joint) } else { None }
    }

    #[inline(always)]
    fn joint_mut(&mut self) -> Option<&mut Constraint<D>> {
        if let Record::Joint(joint) = &mut self.record { Some(joint) } else { None }
    }
}

impl<D: Dim> Slots<D> for [JointSlot<D>] {
    #[inline(always)]
    fn joint_mut(&mut self, index: u16) -> Option<&mut Constraint<D>> {
        self.get_mut(usize::from(index))?.joint_mut()
    }
}

pub struct Joints<'a, D: Dim> {
    slots: &'a mut [JointSlot<D>],
    pub stage: Option<&'static dyn JointStage<D>>,
    extras: Option<&'static dyn Extras<D>>,
    pool: Pool,
    /// The first joint of the first chain.
    first_head: u16,
    /// This step solves some joint that has the flag `BLOCK`.
    any_block: bool,
    /// The chains must be sought again.
    rechain: bool,
    /// Some slot holds an event.
    pub owes_events: bool,
}

impl<'a, D: Dim> Joints<'a, D> {
    pub fn new(slots: &'a mut [JointSlot<D>]) -> Self {
        Self {
            slots,
            stage: None,
            extras: None,
            first_head: NONE,
            any_block: false,
            pool: Pool::EMPTY,
            rechain: false,
            owes_events: false,
        }
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub fn high_water(&self) -> usize {
        self.pool.end.into()
    }

    #[inline(always)]
    fn get(&self, index: u16) -> Option<&Constraint<D>> {
        self.slots.get(usize::from(index))?.joint()
    }

    #[inline(always)]
    fn get_mut(&mut self, index: u16) -> Option<&mut Constraint<D>> {
        self.slots.joint_mut(index)
    }

    /// The slots that have ever been in use.
    #[inline(always)]
    fn used(&mut self) -> &mut [JointSlot<D>] {
        self.slots.get_mut(..self.pool.end.into()).unwrap_or_default()
    }

    #[inline(always)]
    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Constraint<D>> {
        self.used().iter_mut().filter_map(JointSlot::joint_mut)
    }

    /// Once no joint is left.
    pub fn drop_owed_events(&mut self) {
        if core::mem::take(&mut self.owes_events) {
            self.used().iter_mut().for_each(|slot| slot.record = Record::Free);
            self.pool = Pool { in_use: 0, lowest: 0, ..self.pool };
        }
    }

    /// Empties a slot that is in use.
    fn free(&mut self, index: u16) {
        if let Some(slot) = self.slots.get_mut(usize::from(index)) {
            slot.record = Record::Free;
            self.pool.give_back(index);
        }
    }
}

impl<'a, D: Dim> World<'a, D> {
    /// Adds a joint, which rests in the relative rotation that its bodies now have. [`Joint`] has an example.
    pub fn add_joint<K>(&mut self, joint: Joint<D, K>) -> Result<JointId, Error> {
        self.install_joint(&joint.options)
    }

    #[inline(never)]
    fn install_joint(&mut self, options: &joint::Options<D>) -> Result<JointId, Error> {
        let bodies = [self.index_of(options.bodies[0])?, self.index_of(options.bodies[1])?];
        let Some([a, b]) = two_mut(self.bodies, bodies[0].into(), bodies[1].into()) else {
            return Err(Error::Invalid("a joint needs two different bodies"));
        };
        let mut joint = Constraint::ZEROED;
        options.define([&a.pose, &b.pose], &mut joint.definition)?;
        let joints = &mut self.joints;
        let index = joints.pool.take(joints.slots, |slot| matches!(slot.record, Record::Free));
        let (index, slot) =
            index.and_then(|i| Some((i, joints.slots.get_mut(usize::from(i))?))).ok_or(Error::Full(Buffer::Joints))?;
        joint.bodies = bodies;
        joint.next = [core::mem::replace(&mut a.first_joint, index), core::mem::replace(&mut b.first_joint, index)];

        joint.flags.put(flag::COLLIDE, options.collide);
        *slot = JointSlot { record: Record::Joint(joint), generation: slot.generation.wrapping_add(1).max(1) };
        joints.stage = Some(&stage::Stage);
        joints.extras = options.extras.or(joints.extras);
        self.disturb_ends(bodies);
        Ok(self.joint_id(index))
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joint_index(id).map(|index| self.drop_joint(index))
    }

    /// A joint, to read.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_, 'a, D>, Error> {
        JointRef::new(self, self.joint_index(id)?).ok_or(Error::StaleHandle)
    }

    /// A joint, to change.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_, 'a, D>, Error> {
        Ok(JointMut { index: self.joint_index(id)?, world: self })
    }

    /// Every joint, in the order of their slots.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_, 'a, D>> {
        (0..self.joints.pool.end).filter_map(|index| JointRef::new(self, index))
    }

    #[inline(always)]
    pub(super) fn with_joints(&mut self, call: impl FnOnce(&dyn JointStage<D>, &mut Self)) {
        if let Some(stage) = self.joints.stage {
            call(stage, self);
        }
    }

    fn joint_id(&self, index: u16) -> JointId {
        let generation = self.joints.slots.get(usize::from(index)).map_or(0, |slot| slot.generation);
        JointId { index, world: self.settings.id, generation }
    }

    fn joint_index(&self, id: JointId) -> Result<u16, Error> {
        if id.world != self.settings.id {
            return Err(Error::ForeignHandle);
        }
        // A store that another world has used still holds that world's joints.
        let in_use = id.index < self.joints.pool.end && self.joints.get(id.index).is_some();
        if in_use && self.joint_id(id.index) == id { Ok(id.index) } else { Err(Error::StaleHandle) }
    }

    /// The joints of a body, newest first, with their slots.
    #[inline(always)]
    pub(super) fn joints_of(&self, body: u16) -> impl Iterator<Item = (u16, &Constraint<D>)> {
        let mut next = self.body_at(body).map_or(NONE, |body| body.first_joint);
        core::iter::from_fn(move || {
            let joint = self.joints.get(next)?;
            Some((core::mem::replace(&mut next, joint.next[joint.side_of(body)]), joint))
        })
    }

    /// After a joint has come or gone. A static body is left alone, or all that rests on it would wake.
    #[inline(never)]
    fn disturb_ends(&mut self, bodies: [u16; 2]) {
        self.joints.rechain = true;
        for index in bodies {
            if self.body_at(index).is_some_and(|body| body.kind != BodyType::Static) {
                self.disturb(index);
            }
        }
    }

    fn drop_joint(&mut self, index: u16) {
        self.unlink_joint(index);
        self.joints.free(index);
    }

    /// Takes a joint off its bodies.
    #[inline(never)]
    fn unlink_joint(&mut self, index: u16) {
        let Some(&Constraint { bodies, next, .. }) = self.joints.get(index) else { return };
        for (body, next) in bodies.into_iter().zip(next) {
            let before = self.joints_of(body).find(|(_, joint)| joint.next[joint.side_of(body)] == index);
            if let Some(joint) = before.map(|(before, _)| before).and_then(|before| self.joints.get_mut(before)) {
                joint.next[joint.side_of(body)] = next;
            } else if let Some(body) = self.body_at_mut(body) {
                body.first_joint = next;
            }
        }

        self.disturb_ends(bodies);
    }
}
