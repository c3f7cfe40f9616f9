//! The buffer of contacts: those of sleeping bodies first, then those that a step visits, with no gaps.
//!
//! Each contact is also in a list that starts at its second shape. That shape belongs to the more mobile body, so the
//! list is short even where a floor has thousands of contacts.

use super::World;
use super::event::Event;
use crate::dynamics::body::flag as body_flag;
use crate::dynamics::contact::{Contact, Ends, NO_CONTACT, Partner, flag};
use crate::dynamics::{Dim, two_mut};
use crate::error::Buffer;

#[derive(Clone, Copy)]
pub enum Record<D: Dim> {
    Contact(Contact<D>),
    /// An event that found the queue full.
    Event(Event<D>),
}

/// Room for one contact, for [`Buffers`](crate::Buffers).
#[derive(Clone, Copy)]
pub struct ContactSlot<D: Dim>(pub(super) Record<D>);

impl<D: Dim> ContactSlot<D> {
    /// A slot with no contact. All its bytes are zero.
    pub const EMPTY: Self = Self(Record::Contact(Contact::ZEROED));

    #[inline(always)]
    fn contact(&self) -> Option<&Contact<D>> {
        if let Record::Contact(contact) = &self.0 { Some(contact) } else { None }
    }

    #[inline(always)]
    fn contact_mut(&mut self) -> Option<&mut Contact<D>> {
        if let Record::Contact(contact) = &mut self.0 { Some(contact) } else { None }
    }
}

pub struct Contacts<'a, D: Dim> {
    pub slots: &'a mut [ContactSlot<D>],
    pub asleep: usize,
    pub len: usize,
    /// How many slots at the far end hold events.
    pub spilled: usize,
    pub high_water: usize,
}

impl<'a, D: Dim> Contacts<'a, D> {
    pub fn new(slots: &'a mut [ContactSlot<D>]) -> Self {
        Self { slots, asleep: 0, len: 0, spilled: 0, high_water: 0 }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&Contact<D>> {
        self.slots.get(index)?.contact()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut Contact<D>> {
        self.slots.get_mut(index)?.contact_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Contact<D>> {
        self.slots.iter().take(self.len).filter_map(ContactSlot::contact)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Contact<D>> {
        self.slots.iter_mut().take(self.len).filter_map(ContactSlot::contact_mut)
    }

    /// Visits the contacts that the solver takes.
    #[inline(always)]
    pub fn each_active(&mut self, mut visit: impl FnMut(&mut Contact<D>)) {
        for slot in self.slots.get_mut(self.asleep..self.len).unwrap_or_default() {
            if let Some(contact) = slot.contact_mut().filter(|contact| contact.active != 0) {
                visit(contact);
            }
        }
    }

    fn has_room(&self) -> bool {
        self.len + self.spilled < self.slots.len()
    }

    /// The slot for one more event.
    pub fn spill(&mut self) -> Option<&mut ContactSlot<D>> {
        self.has_room().then(|| self.spilled += 1)?;
        self.slots.iter_mut().nth_back(self.spilled - 1)
    }

    pub fn spilled_event(&self, number: usize) -> Option<&Event<D>> {
        match &self.slots.iter().nth_back(number).filter(|_| number < self.spilled)?.0 {
            Record::Event(event) => Some(event),
            Record::Contact(_) => None,
        }
    }

    /// Frees the slots of the first `taken` events.
    pub fn close_up_spill(&mut self, taken: usize) {
        let last = self.slots.len().wrapping_sub(1);
        (taken..self.spilled).for_each(|number| self.swap(last - number, last - (number - taken)));
        self.spilled -= taken;
    }

    #[inline(never)]
    fn swap(&mut self, a: usize, b: usize) {
        if let Some([a, b]) = two_mut(self.slots, a, b) {
            core::mem::swap(a, b);
        }
    }
}

impl<D: Dim> World<'_, D> {
    /// The contacts that have `shape` as their second, with their places.
    #[inline(always)]
    pub(super) fn contacts_of_shape(&self, shape: u16) -> impl Iterator<Item = (usize, &Contact<D>)> {
        let mut next = self.shape_at(shape).map_or(NO_CONTACT, |slot| slot.first_contact);
        core::iter::from_fn(move || {
            let contact = self.contacts.get(next as usize)?;
            Some((core::mem::replace(&mut next, contact.next) as usize, contact))
        })
    }

    /// The contacts of a pair of shapes. Only a pair with a level has more than one.
    #[inline(always)]
    pub(super) fn contacts_of_pair(&self, [first, second]: [u16; 2]) -> impl Iterator<Item = (usize, &Contact<D>)> {
        self.contacts_of_shape(second).filter(move |(_, contact)| contact.ends.shapes[0] == first)
    }

    /// Makes a contact with no points, and wakes both bodies if it is solid. Other contacts may change places.
    #[inline(never)]
    pub(super) fn add_contact(&mut self, ends: Ends, partner: Partner) -> Option<usize> {
        if !self.contacts.has_room() && !self.make_room(ends, partner) {
            return None;
        }
        let index = self.contacts.len;
        let head = &mut self.shapes.get_mut(usize::from(ends.shapes[1]))?.first_contact;
        let next = core::mem::replace(head, index as u32);
        self.contacts.slots.get_mut(index)?.0 = Record::Contact(Contact { ends, partner, next, ..Contact::ZEROED });
        self.contacts.len += 1;
        self.contacts.high_water = self.contacts.high_water.max(self.contacts.len);
        if partner != Partner::Sensor {
            if partner == Partner::Dynamic {
                self.wake(ends.bodies[0]);
            }
            self.wake(ends.bodies[1]);
            self.note_constraint(ends.bodies, partner);
        }
        Some(index)
    }

    /// Gives up a contact that matters less. If there is none, the body tries again in the next step, and until then
    /// is held still if it has met the level.
    #[cold]
    fn make_room(&mut self, ends: Ends, partner: Partner) -> bool {
        self.report.note_overflow(Buffer::Contacts);
        let rank = |partner| match partner {
            Partner::Static => 2,
            Partner::Kinematic => 1,
            Partner::Dynamic | Partner::Sensor => 0,
        };
        // A stop that spills would take the very slot that it frees.
        let expendable = |contact: &Contact<D>| {
            rank(contact.partner) < rank(partner) && (self.queue_has_room() || !contact.flags.has(flag::ANNOUNCED))
        };
        let candidates = if rank(partner) > 0 { self.contacts.len } else { 0 };
        let victim =
            (0..candidates).rev().find_map(|i| self.contacts.get(i).filter(|c| expendable(c)).map(|c| (i, c.ends)));
        if let Some(body) = self.body_at_mut(victim.map_or(ends, |(_, ends)| ends).bodies[1]) {
            body.look_again();
            if victim.is_none() && partner == Partner::Static {
                body.flags.set(body_flag::HELD | body_flag::RESTLESS);
            }
        }
        if victim.is_none() {
            // The second body may sleep, and then only the first can try again.
            self.body_at_mut(ends.bodies[0]).into_iter().for_each(|body| body.look_again());
        }
        victim.map(|(index, _)| self.end_contact(index)).is_some()
    }

    /// Points the link that leads to the contact at `index` to `target` instead.
    #[inline(never)]
    fn relink(&mut self, index: usize, target: u32) -> Option<()> {
        let shape = self.contacts.get(index)?.ends.shapes[1];
        let before = self.contacts_of_shape(shape).find(|(_, contact)| contact.next as usize == index);
        match before.map(|(before, _)| before) {
            Some(before) => self.contacts.get_mut(before)?.next = target,
            None => self.shapes.get_mut(usize::from(shape))?.first_contact = target,
        }
        Some(())
    }

    /// Takes a contact out, with no event. Only contacts from later places move, and into places from `index` on.
    #[inline(never)]
    pub(super) fn remove_contact(&mut self, index: usize) -> Option<()> {
        self.relink(index, self.contacts.get(index)?.next)?;
        let mut hole = index;
        if hole < self.contacts.asleep {
            self.contacts.asleep -= 1;
            hole = self.fill_hole(hole, self.contacts.asleep);
        }
        self.contacts.len -= 1;
        self.fill_hole(hole, self.contacts.len);
        self.recheck_islands = true;
        Some(())
    }

    fn fill_hole(&mut self, hole: usize, from: usize) -> usize {
        if hole != from {
            self.relink(from, hole as u32);
            self.contacts.swap(hole, from);
        }
        from
    }

    /// Ends every contact of a body, and wakes what it touched.
    #[inline(never)]
    pub(super) fn end_contacts_of(&mut self, body: u16) {
        for index in (0..self.contacts.len).rev() {
            if let Some(contact) = self.contacts.get(index).filter(|contact| contact.ends.bodies.contains(&body)) {
                self.unsettle(contact.ends.bodies, contact.partner);
                self.end_contact(index);
            }
        }
    }

    /// Sorts the contacts by whether their bodies sleep. Those of sensors stay awake, because a sensor wakes nothing.
    #[inline(never)]
    pub(super) fn regroup_contacts(&mut self) {
        self.regroup = false;
        let mut asleep = 0;
        for index in 0..self.contacts.len {
            let Some(&Contact { ends, partner, .. }) = self.contacts.get(index) else { continue };
            if let Some(shape) = self.shapes.get_mut(usize::from(ends.shapes[1])) {
                shape.first_contact = NO_CONTACT;
            }
            let sleeps = self.body_at(ends.bodies[1]).is_some_and(|body| !body.flags.has(body_flag::AWAKE));
            if sleeps && partner != Partner::Sensor {
                self.contacts.swap(asleep, index);
                asleep += 1;
            }
        }
        self.contacts.asleep = asleep;
        for (index, contact) in (0..).zip(self.contacts.iter_mut()) {
            if let Some(shape) = self.shapes.get_mut(usize::from(contact.ends.shapes[1])) {
                contact.next = core::mem::replace(&mut shape.first_contact, index);
            }
        }
    }
}
