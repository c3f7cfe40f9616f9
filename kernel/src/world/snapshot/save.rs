//! Writing a world. `restore.rs` reads the same sections in the same order.

use super::CACHE_LAYOUT;
use crate::dynamics::Dim;
use crate::dynamics::body::flag as body_flag;
use crate::dynamics::contact::flag;
use crate::wire::Wire;
use crate::world::World;

/// Writes a count or a slot's number.
fn put(wire: &mut Wire, value: impl Into<usize>) {
    wire.count(value.into(), usize::MAX);
}

impl<D: Dim> World<'_, D> {
    pub(super) fn write(&self, stable: &mut Wire, cache: &mut Wire) {
        let touching = || self.contacts.iter().filter(|contact| contact.flags.has(flag::ANNOUNCED));
        put(cache, CACHE_LAYOUT);
        { self.settings }.transfer(stable);
        let sizes =
            [self.body_pool.end.into(), self.shape_pool.in_use.into(), touching().count(), self.waiting_events()];
        sizes.into_iter().for_each(|size| put(stable, size));
        put(stable, self.joints.high_water());
        put(cache, self.shape_pool.end);
        put(cache, self.contacts.len);

        self.write_bodies(stable, cache);
        self.write_joints(stable, cache);
        for contact in touching() {
            for slot in contact.ends.shapes.into_iter().filter_map(|shape| self.shape_at(shape)) {
                put(stable, slot.body);
                put(stable, slot.number);
            }
            { contact.partner }.transfer(stable);
        }
        self.write_cache(cache);
        (0..self.waiting_events()).filter_map(|i| self.waiting_event(i)).for_each(|mut event| event.transfer(stable));
        put(stable, self.events.expiring);
        put(stable, self.report.overflow);
    }

    fn write_bodies(&self, stable: &mut Wire, cache: &mut Wire) {
        for (index, body) in (0..self.body_pool.end).zip(&*self.bodies) {
            stable.word(&mut { body.generation });
            put(stable, body.flags.has(body_flag::ALIVE));
            if body.flags.has(body_flag::ALIVE) {
                { *body }.transfer(stable, cache);
                put(stable, self.shapes_of(index).count());
                for (shape, slot) in self.shapes_of(index) {
                    slot.part.shape.save(stable);
                    { slot.part }.transfer(stable);
                    put(cache, shape);
                }
            }
        }
    }

    fn write_cache(&self, cache: &mut Wire) {
        self.tree.save(self.shapes, cache);
        // List by list, since their order counts as well as that of the buffer.
        for shape in 0..self.shape_pool.end {
            for (index, contact) in self.contacts_of_shape(shape) {
                put(cache, index);
                contact.ends.shapes.into_iter().for_each(|shape| put(cache, shape));
                { *contact }.transfer(cache);
            }
        }
        let (contacts, events) = (&self.contacts, &self.events);
        for value in [contacts.asleep, contacts.high_water, events.high_water, self.first_awake.into()] {
            put(cache, value);
        }
        put(cache, self.regroup);
        put(cache, self.recheck_islands);
    }
}
