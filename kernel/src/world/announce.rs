//! Start and stop events.
//!
//! One contact of a touching pair has the flag `ANNOUNCED`, from its start until its stop. That makes them match.

use super::event::{Detail, Event};
use super::{Touch, World};
use crate::dynamics::Dim;
use crate::dynamics::contact::{Contact, Ends, Partner, flag};

impl<D: Dim> World<'_, D> {
    /// After the substeps, when it is known which contacts have pushed.
    #[inline(never)]
    pub(super) fn announce_changes(&mut self) {
        let slop = self.tuning.slop;
        for index in self.contacts.asleep..self.contacts.len {
            let Some(contact) = self.contacts.get_mut(index) else { continue };
            let (announced, fresh) = (contact.flags.has(flag::ANNOUNCED), contact.flags.has(flag::FRESH));
            contact.flags.clear(flag::FRESH);
            if announced && fresh && !contact.is_touching(slop) {
                let (ends, partner) = (contact.ends, contact.partner);
                contact.flags.clear(flag::ANNOUNCED);
                if !self.announce_stop(ends, partner, true) {
                    self.set_announced(index);
                }
            } else if !announced && contact.is_touching(slop) {
                self.announce_start(index);
            }
        }
    }

    fn set_announced(&mut self, index: usize) {
        if let Some(contact) = self.contacts.get_mut(index) {
            contact.flags.set(flag::ANNOUNCED);
        }
    }

    /// A start that finds no room is tried again in the next step.
    #[inline(never)]
    pub(super) fn announce_start(&mut self, index: usize) -> Option<()> {
        let contact = self.contacts.get(index)?;
        let announced = |(_, other): (_, &Contact<D>)| other.flags.has(flag::ANNOUNCED);
        if contact.flags.has(flag::SHARED) && self.contacts_of_pair(contact.ends.shapes).any(announced) {
            return None;
        }
        let detail = match contact.partner {
            Partner::Sensor => Detail::SensorStart,
            _ => Detail::Start(self.touch_of(contact)?),
        };
        self.announce(contact.ends, detail).then(|| self.set_announced(index))
    }

    /// Hands the flag on to another contact of the pair, or else reports the stop.
    #[inline(never)]
    fn announce_stop(&mut self, ends: Ends, partner: Partner, only_to_touching: bool) -> bool {
        let heir = |(_, other): &(_, &Contact<D>)| !only_to_touching || other.is_within(self.tuning.slop);
        if let Some((heir, _)) = { self.contacts_of_pair(ends.shapes).find(heir) } {
            self.set_announced(heir);
            return true;
        }
        self.announce(ends, if partner == Partner::Sensor { Detail::SensorStop } else { Detail::Stop })
    }

    /// Takes a contact out, with its stop if one is owed.
    #[inline(never)]
    pub(super) fn end_contact(&mut self, index: usize) {
        let Some(&Contact { ends, partner, flags, .. }) = self.contacts.get(index) else { return };
        self.remove_contact(index);
        if flags.has(flag::ANNOUNCED) {
            self.announce_stop(ends, partner, false);
        }
    }

    #[inline(never)]
    fn announce(&mut self, ends: Ends, detail: Detail<D>) -> bool {
        let parts = ends.shapes.map(|shape| self.shape_at(shape).map_or(0, |slot| slot.number));
        let mut event = Event { parts, ..self.event_of(ends.bodies, detail) };
        if ends.bodies[0] > ends.bodies[1] {
            event.bodies.reverse();
            event.user_data.reverse();
            event.parts.reverse();
            if let Detail::Start(touch) = &mut event.detail {
                *touch = touch.reversed();
            }
        }
        self.push_event(&event)
    }

    pub(super) fn event_of(&self, bodies: [u16; 2], detail: Detail<D>) -> Event<D> {
        let user_data = bodies.map(|body| self.body_at(body).map_or(0, |body| body.user_data));
        Event { bodies: bodies.map(|body| self.id_of(body)), user_data, parts: [0; 2], detail }
    }

    /// With the normal out of the contact's first shape.
    pub(super) fn touch_of(&self, contact: &Contact<D>) -> Option<Touch<D>> {
        let (a, b) = (self.body_at(contact.ends.bodies[0])?, self.body_at(contact.ends.bodies[1])?);
        let point = contact.deepest();
        Some(Touch {
            point: b.world_center() + contact.arm(point),
            normal: contact.normal,
            penetration: -point.separation,
            approach_speed: -contact.opening(point, &a.initial, &b.initial),
        })
    }
}
