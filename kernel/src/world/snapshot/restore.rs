//! Reading a world: once to check everything, and once more to store it.

use crate::collide::api::Shape;
use crate::collide::shape::Supply;
use crate::collide::tree::{MAX_LEAVES, Tree};
use crate::dynamics::body::flag;
use crate::dynamics::contact::{self, Contact, Ends, NO_CONTACT, Partner};
use crate::dynamics::{BodySlot, Dim, Flags, NONE};
use crate::error::Error;
use crate::wire::{DAMAGED, Wire};
use crate::world::bodies::Pool;
use crate::world::contacts::Record;
use crate::world::{EventSlot, Settings, ShapeSlot, StepReport, World};

pub(super) const TOO_SMALL: Error = Error::BadSnapshot("the store is too small for it");
const MOST_RECORDS: usize = 1 << 25;

pub(super) struct Restorer<'r, 'a, 'b, D: Dim> {
    pub world: &'r mut World<'a, D>,
    pub stable: Wire<'b>,
    /// Off if it is to be skipped.
    pub cache: Wire<'b>,
    pub supply: Supply<'r, 'a, D>,
    /// False in the run that only checks.
    pub commits: bool,
}

impl<'a, D: Dim> Restorer<'_, 'a, '_, D> {
    pub fn run(mut self) -> Result<(), Error> {
        let mut settings = Settings::DEFAULT;
        settings.transfer(&mut self.stable);
        let (tuning, gravity) = settings.resolve().or(Err(DAMAGED))?;
        let [bodies, shapes, touching, events, joints] =
            [MAX_LEAVES, MAX_LEAVES, MOST_RECORDS, MOST_RECORDS, MAX_LEAVES].map(|most| self.stable.count(0, most));
        let (shape_end, contacts) = (self.cache.count(shapes, MAX_LEAVES), self.cache.count(touching, MOST_RECORDS));
        self.world.require_room([bodies, shape_end.max(shapes), contacts.max(touching), joints, events])?;
        if self.commits {
            self.world.start_over(bodies as u16, shape_end as u16);
            (self.world.settings, self.world.tuning, self.world.gravity) = (settings, tuning, gravity);
        } else {
            self.cache = Wire::off();
        }

        let mut shapes_left = shapes;
        (0..bodies as u16).try_for_each(|index| self.body(index, &mut shapes_left))?;
        self.stable.require(shapes_left == 0);
        self.world.read_joints((joints as u16, bodies), &mut self.stable, &mut self.cache, self.commits)?;
        (0..touching).for_each(|_| _ = self.touching_pair());
        if self.cache.is_on() {
            self.cached_state(contacts).ok_or(DAMAGED)?;
        } else if self.commits {
            self.world.derive_state();
        }
        self.events(events);
        if self.stable.is_sound() && self.cache.is_sound() { Ok(()) } else { Err(DAMAGED) }
    }

    fn body(&mut self, index: u16, shapes_left: &mut usize) -> Result<(), Error> {
        let mut body = BodySlot { first_shape: NONE, first_joint: NONE, next: index, island: index, ..BodySlot::EMPTY };
        self.stable.word(&mut body.generation);
        let mut parts = 0;
        if self.stable.count(0, 1) == 1 {
            body.flags.set(flag::ALIVE);
            body.transfer(&mut self.stable, &mut self.cache);
            parts = self.stable.count(0, *shapes_left);
            *shapes_left -= parts;
        }
        if self.commits {
            *self.world.body_at_mut(index).ok_or(DAMAGED)? = body;
            self.world.body_pool.in_use += u16::from(body.flags.has(flag::ALIVE));
            self.world.disturbed |= body.flags.has(flag::DISTURBED);
        }
        let mut last = NONE;
        for number in 0..parts as u16 {
            let mut slot = ShapeSlot { body: index, next: NONE, first_contact: NO_CONTACT, number, ..ShapeSlot::EMPTY };
            let shape = Shape::restore(&mut self.stable, self.supply);
            slot.part.shape = shape.ok_or(Error::BadSnapshot("geometry that it borrowed is missing or differs"))?;
            slot.part.transfer(&mut self.stable);
            self.stable.require(!body.is_dynamic() || slot.part.shape.can_be_dynamic());
            if self.commits {
                last = self.shape(&slot, last).ok_or(DAMAGED)?;
            }
        }
        if self.stable.is_sound() { Ok(()) } else { Err(DAMAGED) }
    }

    /// Stores a shape after its body's `last`, and returns its slot's number.
    fn shape(&mut self, slot: &ShapeSlot<'a, D>, last: u16) -> Option<u16> {
        let world = &mut *self.world;
        let index = self.cache.count(world.shape_pool.in_use.into(), MAX_LEAVES) as u16;
        *world.shapes.get_mut(usize::from(index)).filter(|old| index < world.shape_pool.end && old.body == NONE)? =
            *slot;
        world.shape_pool.in_use += 1;
        match world.shapes.get_mut(usize::from(last)) {
            Some(last) => last.next = index,
            None => world.body_at_mut(slot.body)?.first_shape = index,
        }
        Some(index)
    }

    /// Without the cache, a pair that touches gets a contact with no points, which owes its stop.
    fn touching_pair(&mut self) -> Option<()> {
        let [a, first, b, second] = [(); 4].map(|()| self.stable.count(0, MAX_LEAVES));
        let mut partner = Partner::Sensor;
        partner.transfer(&mut self.stable);
        (self.commits && !self.cache.is_on() && a != b).then_some(())?;
        let world = &mut *self.world;
        let shape = |body: usize, number| {
            Some(world.body(world.id_of(body as u16)).ok().and(world.shapes_of(body as u16).nth(number))?.0)
        };
        let ends = Ends { bodies: [a as u16, b as u16], shapes: [shape(a, first)?, shape(b, second)?] };
        let ends = ends.sorted([world.body_at(a as u16)?, world.body_at(b as u16)?]);
        let overlapping = if partner == Partner::Sensor { contact::flag::OVERLAPPING } else { 0 };
        let flags = Flags(contact::flag::ANNOUNCED | overlapping);
        let index = world.contacts.len;
        let next =
            core::mem::replace(&mut world.shapes.get_mut(usize::from(ends.shapes[1]))?.first_contact, index as u32);
        world.contacts.slots.get_mut(index)?.0 =
            Record::Contact(Contact { ends, partner, flags, next, ..Contact::ZEROED });
        (world.contacts.len, world.contacts.high_water) = (index + 1, index + 1);
        Some(())
    }

    fn cached_state(&mut self, contacts: usize) -> Option<()> {
        let (world, cache) = (&mut *self.world, &mut self.cache);
        let shapes = world.shapes.get_mut(..world.shape_pool.end.into())?;
        world.tree = Tree::restore(shapes, world.shape_pool.in_use, |slot| slot.body != NONE, cache)?;

        // A slot holds an event until its contact has come, so that none is filled twice.
        world.contacts.slots.iter_mut().take(contacts).for_each(|slot| slot.0 = Record::Event(EventSlot::EMPTY.0));
        world.contacts.len = contacts;
        let mut last = None;
        for _ in 0..contacts {
            let index = cache.count(0, contacts - 1);
            let shapes = [(); 2].map(|()| cache.count(0, MAX_LEAVES) as u16);
            let owner = |shape| world.shape_at(shape).map(|slot| slot.body).filter(|_| shape < world.shape_pool.end);
            let bodies = [owner(shapes[0])?, owner(shapes[1])?];
            (bodies[0] != bodies[1] && !bodies.contains(&NONE) && world.contacts.get(index).is_none()).then_some(())?;
            let mut contact = Contact { ends: Ends { bodies, shapes }, next: NO_CONTACT, ..Contact::ZEROED };
            contact.transfer(cache);
            world.contacts.slots.get_mut(index)?.0 = Record::Contact(contact);
            let before = last.replace(index).and_then(|last| world.contacts.get_mut(last));
            let link = match before.filter(|before| before.ends.shapes[1] == shapes[1]) {
                Some(before) => &mut before.next,
                None => &mut world.shapes.get_mut(usize::from(shapes[1]))?.first_contact,
            };
            (core::mem::replace(link, index as u32) == NO_CONTACT).then_some(())?;
        }
        world.contacts.asleep = cache.count(0, contacts);
        world.contacts.high_water = cache.count(0, MOST_RECORDS);
        world.events.high_water = cache.count(0, MOST_RECORDS);
        cache.short(&mut world.first_awake);
        cache.flag(&mut world.regroup);
        cache.flag(&mut world.recheck_islands);
        (0..contacts).all(|index| world.is_fit_to_solve(index) == Some(true)).then_some(())?;

        let is_awake = |body: &&BodySlot<D>| body.flags.has(flag::AWAKE);
        let mut awake = world.bodies.iter().take(world.body_pool.end.into()).filter(is_awake);
        let end =
            awake.try_fold(world.first_awake, |index, _| world.body_at(index).filter(is_awake).map(|body| body.next));
        (end? == NONE).then_some(())
    }

    fn events(&mut self, count: usize) {
        for _ in 0..count {
            let mut event = EventSlot::EMPTY.0;
            event.transfer(&mut self.stable);
            if !self.stable.is_sound() {
                return;
            } else if self.commits {
                self.world.push_event(&event);
            }
        }
        let (expiring, overflow) = (self.stable.count(0, count), self.stable.count(0, u8::MAX.into()));
        if self.commits {
            self.world.events.expiring = expiring.min(self.world.waiting_events());
            self.world.report.overflow = overflow as u8;
        }
    }
}

impl<D: Dim> World<'_, D> {
    /// Events that the queue cannot hold may wait in spare contacts.
    pub(super) fn require_room(&self, [bodies, shapes, contacts, joints, events]: [usize; 5]) -> Result<(), Error> {
        let spilled = if self.events.slots.is_empty() { 0 } else { events.saturating_sub(self.events.slots.len()) };
        let fits = bodies <= self.bodies.len()
            && shapes <= self.shapes.len()
            && contacts + spilled <= self.contacts.slots.len()
            && joints <= self.joints.capacity();
        if fits { Ok(()) } else { Err(TOO_SMALL) }
    }

    /// Whether a contact would store velocities only in bodies whose results the step checks. One of a body that the
    /// program has changed is classified again before it is solved.
    fn is_fit_to_solve(&self, index: usize) -> Option<bool> {
        let &Contact { ends, partner, .. } = self.contacts.get(index)?;
        let (a, b) = (self.body_at(ends.bodies[0])?, self.body_at(ends.bodies[1])?);
        let is_awake = |body: &BodySlot<D>| body.flags.has(flag::AWAKE);
        let is_in_place = is_awake(b) || self.regroup || index < self.contacts.asleep;
        let is_alike = partner != Partner::Dynamic || (a.yields() && is_awake(a) == is_awake(b));
        let is_changed = (a.flags.0 | b.flags.0) & flag::DISTURBED != 0;
        Some(partner == Partner::Sensor || is_changed || (b.yields() && is_in_place && is_alike))
    }

    /// Forgets everything, generations too, and leaves so many free slots.
    pub(super) fn start_over(&mut self, bodies: u16, shapes: u16) {
        self.bodies.iter_mut().take(self.body_pool.end.max(bodies).into()).for_each(|body| *body = BodySlot::EMPTY);
        for slot in self.shapes.iter_mut().take(self.shape_pool.end.max(shapes).into()) {
            (slot.body, slot.first_contact) = (NONE, NO_CONTACT);
        }
        (self.body_pool, self.shape_pool) = (Pool { end: bodies, ..Pool::EMPTY }, Pool { end: shapes, ..Pool::EMPTY });
        self.contacts = crate::world::Contacts::new(core::mem::take(&mut self.contacts.slots));
        self.events = crate::world::Events::new(core::mem::take(&mut self.events.slots));
        self.joints.start_over();
        (self.tree, self.first_awake, self.report) = (Tree::EMPTY, NONE, StepReport::CLEAN);
        (self.disturbed, self.regroup, self.recheck_islands) = (false, true, true);
    }

    /// Works out what the cache would have held. Each body redoes its contacts in its next step, and none wakes.
    fn derive_state(&mut self) {
        for index in 0..self.shape_pool.end {
            let Some(slot) = self.shape_at(index) else { continue };
            let Some(body) = self.body_at(slot.body) else { continue };
            let bounds = slot.part.swept_bounds(&body.pose, body.shift.linear, 0.0);
            self.tree.insert(self.shapes, index, &bounds);
        }
        for index in 0..self.body_pool.end {
            let Some(body) = self.body_at_mut(index).filter(|body| body.flags.has(flag::ALIVE)) else { continue };
            let (flags, quiet_time) = (body.flags, body.quiet_time);
            body.flags.set(flag::AWAKE);
            self.refresh_body(index);
            let Some(body) = self.bodies.get_mut(usize::from(index)) else { continue };
            (body.flags, body.quiet_time) = (flags, quiet_time);
            if flags.has(flag::AWAKE) {
                body.next = core::mem::replace(&mut self.first_awake, index);
            }
        }
    }
}
