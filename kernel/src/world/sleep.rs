//! Waking and sleeping.
//!
//! Awake bodies form one list. Islands are not kept while they are awake: they are sought only when one may be ready
//! to sleep, and then it is stored as a ring, which wakes whole.

use super::World;
use crate::dynamics::body::flag;
use crate::dynamics::contact::{Contact, Partner};
use crate::dynamics::{BodySlot, BodyType, Dim, NONE, two_mut};

impl<D: Dim> World<'_, D> {
    #[inline(always)]
    pub(super) fn each_awake(&mut self, mut visit: impl FnMut(&mut BodySlot<D>)) {
        let (bodies, mut index) = (&mut *self.bodies, self.first_awake);
        while let Some(body) = bodies.get_mut(usize::from(index)) {
            index = body.next;
            visit(body);
        }
    }

    /// Visits the slot numbers of the bodies that are awake now. Those that `visit` wakes are left out.
    #[inline(always)]
    pub(super) fn each_awake_index(&mut self, mut visit: impl FnMut(&mut Self, u16)) {
        let mut index = self.first_awake;
        while let Some(next) = self.body_at(index).map(|body| body.next) {
            visit(self, index);
            index = next;
        }
    }

    /// Puts a body and its island at the head of the awake list, unless it is there. A static body visits for a step.
    #[inline(never)]
    pub(super) fn wake(&mut self, index: u16) {
        let mut next = index;
        let sleeps = |body: &&mut BodySlot<D>| body.flags.0 & (flag::ALIVE | flag::AWAKE) == flag::ALIVE;
        while let Some(body) = self.bodies.get_mut(usize::from(next)).filter(sleeps) {
            body.flags.set(flag::AWAKE);
            body.quiet_time = 0.0;
            self.regroup |= body.is_dynamic() && self.contacts.asleep > 0;
            next = core::mem::replace(&mut body.next, core::mem::replace(&mut self.first_awake, next));
        }
    }

    /// Wakes a body, and keeps it awake for another `sleep_time`.
    pub(super) fn rouse(&mut self, index: u16) {
        if let Some(body) = self.body_at_mut(index).filter(|body| body.kind != BodyType::Static) {
            body.quiet_time = 0.0;
            self.wake(index);
        }
    }

    /// Notes a change that concerns a body's neighbours too. The next step tells them.
    #[inline(never)]
    pub(super) fn disturb(&mut self, index: u16) {
        if let Some(body) = self.body_at_mut(index).filter(|body| body.flags.has(flag::ALIVE)) {
            body.flags.set(flag::DISTURBED);
            body.quiet_time = 0.0;
            body.redo_contacts();
            body.look_again();
            self.disturbed = true;
            self.wake(index);
        }
    }

    /// Wakes the dynamic bodies of a solid contact whose other end has changed.
    #[inline(never)]
    pub(super) fn unsettle(&mut self, bodies: [u16; 2], partner: Partner) {
        for index in bodies {
            if let Some(body) = self.body_at_mut(index).filter(|body| partner != Partner::Sensor && body.is_dynamic()) {
                body.redo_contacts();
                self.rouse(index);
            }
        }
    }

    pub(super) fn leave_awake_list(&mut self, index: u16) {
        let Some(after) = self.body_at(index).map(|body| body.next) else { return };
        if self.first_awake == index {
            self.first_awake = after;
            return;
        }
        self.each_awake(|body| {
            if body.next == index {
                body.next = after;
            }
        });
    }

    /// The root of a body's island. Paths are halved on the way (Tarjan and van Leeuwen, 1984).
    #[inline(never)]
    fn island_of(&mut self, mut index: u16) -> u16 {
        let parent = |world: &Self, index| world.body_at(index).map_or(index, |body| body.island);
        while parent(self, index) != index {
            let grandparent = parent(self, parent(self, index));
            if let Some(body) = self.body_at_mut(index) {
                body.island = grandparent;
            }
            index = grandparent;
        }
        index
    }

    /// Both bodies must be awake.
    pub(super) fn join_islands(&mut self, [a, b]: [u16; 2]) {
        let (a, b) = (self.island_of(a), self.island_of(b));
        let Some([root, other]) = two_mut(self.bodies, a.min(b).into(), a.max(b).into()) else { return };
        other.island = a.min(b);
        root.flags.set(other.flags.0 & flag::RESTLESS);
    }

    #[inline(never)]
    pub(super) fn put_quiet_islands_to_sleep(&mut self) {
        let (sleep_time, mut any_quiet) = (self.tuning.sleep_time, false);
        self.each_awake_index(|world, index| {
            if let Some(body) = world.body_at_mut(index) {
                body.island = index;
                body.flags.put(flag::RESTLESS, body.quiet_time <= sleep_time);
                any_quiet |= body.quiet_time > sleep_time;
            }
        });
        if !any_quiet {
            return;
        }
        for index in self.contacts.asleep..self.contacts.len {
            if let Some(&Contact { ends, partner: Partner::Dynamic, .. }) = self.contacts.get(index) {
                self.join_islands(ends.bodies);
            }
        }
        self.with_joints(|stage, world| stage.link_islands(world));

        // Roots start their rings as they leave the list. The others wait in a list of their own until all have.
        let mut waiting = NONE;
        self.retain_awake(|world, index| {
            let root = world.island_of(index);
            let restless = world.body_at(root).is_none_or(|root| root.flags.has(flag::RESTLESS));
            if let Some(body) = world.body_at_mut(index).filter(|_| !restless) {
                body.come_to_rest();
                body.island = root;
                body.next = if index == root { index } else { core::mem::replace(&mut waiting, index) };
                world.regroup = true;
            }
            restless
        });
        while let Some(root) = self.body_at(waiting).map(|body| body.island) {
            let Some([body, root]) = two_mut(self.bodies, waiting.into(), root.into()) else { break };
            waiting = core::mem::replace(&mut body.next, core::mem::replace(&mut root.next, waiting));
        }
    }

    /// Takes the bodies for which `keep` is false out of the awake list. `keep` gives those their new `next`.
    #[inline(always)]
    pub(super) fn retain_awake(&mut self, mut keep: impl FnMut(&mut Self, u16) -> bool) {
        let mut last_kept = NONE;
        let mut index = self.first_awake;
        while let Some(next) = self.body_at(index).map(|body| body.next) {
            if keep(self, index) {
                last_kept = index;
            } else if let Some(before) = self.body_at_mut(last_kept) {
                before.next = next;
            } else {
                self.first_awake = next;
            }
            index = next;
        }
    }
}
