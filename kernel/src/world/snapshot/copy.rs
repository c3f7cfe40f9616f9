//! A plain copy of a world, for rollback in memory.

use crate::dynamics::Dim;
use crate::error::Error;
use crate::world::World;

pub(in crate::world) fn copy_slots<T: Copy>(to: &mut [T], from: &[T], count: usize) {
    to.iter_mut().zip(from).take(count).for_each(|(to, from)| *to = *from);
}

impl<'a, D: Dim> World<'a, D> {
    /// Becomes a copy of another world, and goes on as that would, bit for bit. It only copies the slots in use, so it
    /// is the fast way to keep a state for rollback. It fails, and changes nothing, if this store is too small.
    pub fn copy_from(&mut self, other: &Self) -> Result<(), Error> {
        let (bodies, shapes, contacts) = (other.body_pool.end.into(), other.shape_pool.end.into(), other.contacts.len);
        self.require_room([bodies, shapes, contacts, other.joints.high_water(), other.waiting_events()])?;
        self.start_over(0, 0);
        copy_slots(self.bodies, other.bodies, bodies);
        copy_slots(self.shapes, other.shapes, shapes);
        copy_slots(self.contacts.slots, other.contacts.slots, contacts);
        (self.contacts.len, self.contacts.asleep) = (contacts, other.contacts.asleep);
        self.joints.copy_from(&other.joints);
        (0..other.waiting_events())
            .filter_map(|i| other.waiting_event(i))
            .for_each(|event| _ = self.push_event(&event));
        self.events.expiring = other.events.expiring.min(self.waiting_events());
        (self.contacts.high_water, self.events.high_water) = (other.contacts.high_water, other.events.high_water);

        // No `..`, so that a new field cannot be forgotten.
        let &Self {
            bodies: _,
            shapes: _,
            contacts: _,
            events: _,
            joints: _,
            tuning,
            gravity,
            tree,
            body_pool,
            shape_pool,
            first_awake,
            disturbed,
            regroup,
            recheck_islands,
            report,
            settings,
        } = other;
        (self.settings, self.tuning, self.gravity, self.report) = (settings, tuning, gravity, report);
        (self.tree, self.body_pool, self.shape_pool, self.first_awake) = (tree, body_pool, shape_pool, first_awake);
        (self.disturbed, self.regroup, self.recheck_islands) = (disturbed, regroup, recheck_islands);
        Ok(())
    }
}
