//! The queue of events.
//!
//! An event that finds the queue full waits in a free slot at the far end of the contacts. A stop always finds one
//! there: that of the contact which it ends.

use super::contacts::Record;
use super::event::{Detail, Event};
use super::{BodyId, World};
use crate::dynamics::Dim;
use crate::error::Buffer;

/// Room for one event, for [`Buffers`](crate::Buffers).
#[derive(Clone, Copy)]
pub struct EventSlot<D: Dim>(pub(super) Event<D>);

impl<D: Dim> EventSlot<D> {
    /// A slot with no event. All its bytes are zero.
    pub const EMPTY: Self =
        Self(Event { bodies: [BodyId::from_bits(0); 2], user_data: [0; 2], parts: [0; 2], detail: Detail::Stop });
}

/// A ring of `len` events from `head`, followed by those that spilled.
pub struct Events<'a, D: Dim> {
    pub slots: &'a mut [EventSlot<D>],
    pub head: usize,
    pub len: usize,
    /// How many of the spilled events have been taken.
    pub spill_head: usize,
    /// How many of the oldest events were there when the last step ended.
    pub expiring: usize,
    pub high_water: usize,
}

impl<'a, D: Dim> Events<'a, D> {
    pub fn new(slots: &'a mut [EventSlot<D>]) -> Self {
        Self { slots, head: 0, len: 0, spill_head: 0, expiring: 0, high_water: 0 }
    }

    /// The slot `offset` after the head.
    pub fn wrap(&self, offset: usize) -> usize {
        let index = self.head + offset;
        index.checked_sub(self.slots.len()).unwrap_or(index)
    }

    #[inline(never)]
    fn push(&mut self, event: &Event<D>) {
        if let Some(slot) = self.slots.get_mut(self.wrap(self.len)) {
            slot.0 = *event;
            self.len += 1;
        }
    }
}

impl<D: Dim> World<'_, D> {
    /// Takes the oldest event. The world can be changed between two calls.
    ///
    /// Read the events after every step: the next step drops those that are left. The stops that a change between
    /// steps causes, such as a removal, can be read at once or after the next step.
    ///
    /// ```
    /// # use mote_physics::*;
    /// # let mut storage = Storage2::<4, 4>::EMPTY;
    /// # let mut world = World::new(&mut storage, Settings::default())?;
    /// let hero = world.add_body(Body::dynamic(Shape::circle(0.5)))?;
    /// let coin = world.add_body(Body::fixed(Shape::circle(0.2)).sensor(true))?;
    /// world.step();
    /// while let Some(event) = world.next_event() {
    ///     if event.kind() == EventKind::Start && event.other(hero) == Some(coin) {
    ///         world.remove_body(coin)?;
    ///     }
    /// }
    /// assert!(world.body(coin).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(never)]
    pub fn next_event(&mut self) -> Option<Event<D>> {
        let events = &mut self.events;
        let event = events.slots.get(events.head).filter(|_| events.len > 0)?.0;
        (events.head, events.len) = (events.wrap(1), events.len - 1);
        events.expiring = events.expiring.saturating_sub(1);
        if let Some(&spilled) = self.contacts.spilled_event(events.spill_head) {
            events.push(&spilled);
            events.spill_head += 1;
            if events.spill_head == self.contacts.spilled {
                (events.spill_head, self.contacts.spilled) = (0, 0);
            }
        }
        Some(event)
    }

    pub(super) fn waiting_events(&self) -> usize {
        self.events.len + self.contacts.spilled - self.events.spill_head
    }

    /// The event that `next_event` would give after so many others.
    pub(super) fn waiting_event(&self, number: usize) -> Option<Event<D>> {
        match number.checked_sub(self.events.len) {
            None => self.events.slots.get(self.events.wrap(number)).map(|slot| slot.0),
            Some(beyond) => self.contacts.spilled_event(self.events.spill_head + beyond).copied(),
        }
    }

    /// Whether an event would go into the queue itself, or nowhere because the world reports none.
    pub(super) fn queue_has_room(&self) -> bool {
        self.events.len < self.events.slots.len() || self.events.slots.is_empty()
    }

    /// False if there is no room for it anywhere.
    #[inline(never)]
    pub(super) fn push_event(&mut self, event: &Event<D>) -> bool {
        if self.queue_has_room() {
            self.events.push(event);
        } else {
            self.report.note_overflow(Buffer::Events);
            let Some(slot) = self.contacts.spill() else { return false };
            slot.0 = Record::Event(*event);
        }
        self.events.high_water = self.events.high_water.max(self.waiting_events());
        true
    }

    /// Drops the events that the program had a whole turn to read, so that one that reads none pays no price.
    #[inline(always)]
    pub(super) fn drop_unread_events(&mut self) {
        if self.contacts.spilled == 0 {
            let events = &mut self.events;
            (events.head, events.len) = (events.wrap(events.expiring), events.len - events.expiring);
            events.expiring = 0;
        } else {
            self.drop_spilled_events();
        }
    }

    #[inline(never)]
    fn drop_spilled_events(&mut self) {
        for _ in 0..self.events.expiring {
            self.next_event();
        }
        self.contacts.close_up_spill(core::mem::take(&mut self.events.spill_head));
    }
}
