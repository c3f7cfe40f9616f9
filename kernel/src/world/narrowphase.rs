//! Finding contacts, and keeping them up to date.

use super::World;
use super::shapes::Attached;
use crate::collide::convex::{self, Manifold, Tolerance};
use crate::collide::pair;
use crate::collide::tree::Tree;
use crate::dynamics::body::flag as body_flag;
use crate::dynamics::contact::{Contact, Ends, Frame, Partner, flag};
use crate::dynamics::{BodySlot, BodyType, Dim, NONE};
use crate::math::{Pose, Vector, is_positive, min};

/// A one-way shape blocks along normals whose cosine with its side exceeds this.
pub const ONE_WAY_COSINE: f32 = 0.25;

/// The two ends of a contact.
pub struct Couple<'w, 'a, D: Dim> {
    pub bodies: [&'w BodySlot<D>; 2],
    pub parts: [&'w Attached<'a, D>; 2],
}

impl<'w, 'a, D: Dim> Couple<'w, 'a, D> {
    #[inline(always)]
    pub fn of(bodies: &'w [BodySlot<D>], shapes: &'w [super::ShapeSlot<'a, D>], ends: Ends) -> Option<Self> {
        let Ends { bodies: [a, b], shapes: [first, second] } = ends;
        Some(Self {
            bodies: [bodies.get(usize::from(a))?, bodies.get(usize::from(b))?],
            parts: [&shapes.get(usize::from(first))?.part, &shapes.get(usize::from(second))?.part],
        })
    }

    /// The second shape as the first sees it, and the way back from there.
    #[inline(always)]
    fn placement(&self) -> (Pose<D>, Frame<D>) {
        let [a, b] = self.bodies;
        let (first, center) = (self.parts[0].pose_at(&a.pose), b.world_center_inlined());
        let frame = Frame {
            rotation: first.rotation,
            origin: first.position - center,
            between: center - a.world_center_inlined(),
        };
        (first.relative(&self.parts[1].pose_at(&b.pose)), frame)
    }

    /// At most how much nearer their shifts take them.
    #[inline(never)]
    pub fn approach(&self) -> f32 {
        let [a, b] = self.bodies;
        (b.shift.linear - a.shift.linear).abs_each().reduce(|a, b| a + b) + a.swing() + b.swing()
    }

    /// Whether a one-way shape lets the other through, given the normal out of the first.
    #[inline(never)]
    pub fn is_from_behind(&self, normal: D::Vector) -> bool {
        #[inline(never)]
        fn lets_through<D: Dim>(part: &Attached<D>, body: &BodySlot<D>, normal: D::Vector) -> bool {
            part.blocking_side(&body.pose).is_some_and(|side| side.dot(normal) <= ONE_WAY_COSINE)
        }
        lets_through(self.parts[0], self.bodies[0], normal) || lets_through(self.parts[1], self.bodies[1], -normal)
    }
}

impl<'a, D: Dim> World<'a, D> {
    /// Hot code calls `Couple::of`, which is inlined.
    #[inline(never)]
    pub(super) fn couple(&self, ends: Ends) -> Option<Couple<'_, 'a, D>> {
        Couple::of(self.bodies, self.shapes, ends)
    }

    /// Whether two shapes can have a contact, and of what kind.
    #[inline(never)]
    pub(super) fn classify(&self, [first, second]: [u16; 2]) -> Option<(Ends, Partner)> {
        let (p, q) = (self.shape_at(first)?, self.shape_at(second)?);
        let (a, b) = (self.body_at(p.body)?, self.body_at(q.body)?);
        let layers_meet = p.part.layers & q.part.collides_with != 0 && q.part.layers & p.part.collides_with != 0;
        if p.body == q.body || !layers_meet || (a.flags.0 | b.flags.0) & body_flag::DISABLED != 0 {
            return None;
        }
        let partner = match (a.kind.min(b.kind), a.kind.max(b.kind)) {
            (_, BodyType::Static) => return None,
            _ if p.part.sensor || q.part.sensor => Partner::Sensor,
            (_, BodyType::Kinematic) => return None,
            (BodyType::Static, _) => Partner::Static,
            (BodyType::Kinematic, _) => Partner::Kinematic,
            (BodyType::Dynamic, _) => Partner::Dynamic,
        };
        if a.first_joint != NONE && b.first_joint != NONE && self.joints.stage?.forbids_contact(self, [p.body, q.body])
        {
            return None;
        }
        Some((Ends { bodies: [p.body, q.body], shapes: [first, second] }.sorted([a, b]), partner))
    }

    /// Wakes the neighbours of the bodies that the program has changed, and ends the contacts that no longer apply.
    #[inline(never)]
    pub(super) fn absorb_changes(&mut self) {
        for index in (0..self.contacts.len).rev() {
            let Some(&Contact { ends, partner, flags, .. }) = self.contacts.get(index) else { continue };
            let disturbed = |body| self.body_at(body).is_some_and(|body| body.flags.has(body_flag::DISTURBED));
            if !disturbed(ends.bodies[0]) && !disturbed(ends.bodies[1]) {
                continue;
            }
            self.unsettle(ends.bodies, partner);
            match self.classify(ends.shapes) {
                Some(now) if now == (ends, partner) => {}
                // A body has changed its type or its mass. The shapes go on touching, so there is no event.
                Some((ends, now)) if (now == Partner::Sensor) == (partner == Partner::Sensor) => {
                    self.remove_contact(index);
                    if let Some(contact) = self.add_contact(ends, now).and_then(|index| self.contacts.get_mut(index)) {
                        contact.flags = flags;
                    }
                }
                _ => self.end_contact(index),
            }
        }
        self.with_joints(|stage, world| stage.absorb_changes(world));
    }

    /// Has the bodies of a solid contact take part in the substeps. Returns whether either has moved.
    #[inline(always)]
    pub(super) fn note_constraint(&mut self, bodies: [u16; 2], partner: Partner) -> bool {
        let mut mark = if partner == Partner::Sensor { 0 } else { body_flag::CONSTRAINED };
        let Some(a) = self.body_at_mut(bodies[0]) else { return false };
        a.flags.set(mark);
        let first_flags = a.flags.0;
        if partner == Partner::Kinematic && first_flags & body_flag::DRIVING != 0 {
            mark |= body_flag::RESTLESS;
        }
        let Some(b) = self.body_at_mut(bodies[1]) else { return false };
        b.flags.set(mark);
        (first_flags | b.flags.0) & body_flag::MOVED != 0
    }

    /// From last to first, so that a contact which fills the place of one that ends has had its turn.
    #[inline(never)]
    pub(super) fn update_contacts(&mut self) {
        let mut index = self.contacts.len;
        while index > self.contacts.asleep {
            index = index.min(self.contacts.len).wrapping_sub(1);
            let Some(&Contact { ends, partner, flags, .. }) = self.contacts.get(index) else { return };
            if self.note_constraint(ends.bodies, partner) && !flags.has(flag::FRESH) {
                self.collide(ends, partner, Some(index));
            }
        }
    }

    #[inline(never)]
    pub(super) fn find_new_contacts(&mut self) {
        self.each_awake_index(|world, index| {
            if let Some(body) = world.body_at_mut(index).filter(|body| body.flags.has(body_flag::LOOKING)) {
                body.flags.clear(body_flag::LOOKING);
                body.flags.set(body_flag::IN_THE_OPEN);
                world.each_shape_of(index, |world, shape| {
                    world.look_around(index, shape);
                });
            }
        });
    }

    #[inline(always)]
    fn look_around(&mut self, body: u16, own: u16) -> Option<()> {
        let (bounds, mut walk) = (*Tree::bounds(self.shapes, own)?, self.tree.walk());
        while let Some(other) = walk.next_in(self.shapes, &bounds) {
            let neighbour = self.body_at(self.shape_at(other)?.body)?;
            // A body that has yet to look will find this one.
            let (is_static, will_look) = (neighbour.kind == BodyType::Static, neighbour.flags.has(body_flag::LOOKING));
            if is_static {
                self.body_at_mut(body)?.flags.clear(body_flag::IN_THE_OPEN);
            }
            if other != own
                && !will_look
                && let Some((ends, partner)) = self.classify([own, other])
                && self.contacts_of_pair(ends.shapes).next().is_none()
            {
                self.collide(ends, partner, None);
            }
        }
        Some(())
    }

    /// Makes, updates or ends the contact of two shapes, which is at `existing` if they have one.
    #[inline(never)]
    fn collide(&mut self, ends: Ends, partner: Partner, existing: Option<usize>) -> Option<()> {
        let couple = Couple::of(self.bodies, self.shapes, ends)?;
        let (b_in_a, frame) = couple.placement();
        if partner == Partner::Sensor {
            return self.sense(ends, &b_in_a, existing);
        }
        // Contacts look only so far ahead. The rest is for the sweeps.
        let reach = min(couple.approach(), couple.bodies[0].reach + couple.bodies[1].reach);
        let tolerance = Tolerance { margin: self.tuning.margin + reach, slop: self.tuning.slop };
        let (Some(a), Some(b)) = (couple.parts[0].shape.as_convex(), couple.parts[1].shape.as_convex()) else {
            return self.collide_with_level(ends, partner, (&b_in_a, &frame), tolerance);
        };
        let mut manifold = Manifold::EMPTY;
        convex::manifold(a, b, &b_in_a, tolerance, &mut manifold);
        if manifold.count == 0 {
            return existing.map(|index| self.end_contact(index));
        }
        let index = existing.or_else(|| self.add_contact(ends, partner))?;
        self.fill_contact(index, &manifold, &frame)
    }

    /// A pair with a level has one contact for each normal. Each new manifold takes over the old one most like it.
    #[inline(never)]
    fn collide_with_level(
        &mut self,
        ends: Ends,
        partner: Partner,
        (b_in_a, frame): (&Pose<D>, &Frame<D>),
        tolerance: Tolerance,
    ) -> Option<()> {
        let [&Attached { shape: a, .. }, &Attached { shape: b, .. }] = self.couple(ends)?.parts;
        let stale = |(_, contact): &(usize, &Contact<D>)| !contact.flags.has(flag::FRESH);
        pair::manifolds(&a, &b, b_in_a, tolerance, &mut |manifold| {
            let (normal, mut best) = (frame.normal(manifold), (0.7, None));
            for (index, contact) in self.contacts_of_pair(ends.shapes).filter(stale) {
                if contact.normal.dot(normal) > best.0 {
                    best = (contact.normal.dot(normal), Some(index));
                }
            }
            if let Some(index) = best.1.or_else(|| self.add_contact(ends, partner)) {
                self.fill_contact(index, manifold, frame);
                self.contacts.get_mut(index).into_iter().for_each(|contact| contact.flags.set(flag::SHARED));
            }
        });
        while let Some((index, _)) = { self.contacts_of_pair(ends.shapes).find(stale) } {
            self.end_contact(index);
        }
        Some(())
    }

    #[inline(never)]
    fn sense(&mut self, ends: Ends, b_in_a: &Pose<D>, existing: Option<usize>) -> Option<()> {
        let [a, b] = self.couple(ends)?.parts;
        let Some(gap) = pair::separation(&a.shape, &b.shape, b_in_a, self.tuning.margin, self.tuning.slop) else {
            return existing.map(|index| self.end_contact(index));
        };
        let index = existing.or_else(|| self.add_contact(ends, Partner::Sensor))?;
        let contact = self.contacts.get_mut(index)?;
        contact.flags.put(flag::OVERLAPPING, !is_positive(gap.distance));
        contact.flags.set(flag::FRESH);
        Some(())
    }

    #[inline(never)]
    fn fill_contact(&mut self, index: usize, manifold: &Manifold<D>, frame: &Frame<D>) -> Option<()> {
        let contact = self.contacts.get_mut(index)?;
        let couple = Couple::of(self.bodies, self.shapes, contact.ends)?;
        let ([a, b], was_blocking) = (couple.parts, contact.count != 0 && !contact.is_passing());
        contact.place(manifold, frame, couple.bodies, &self.tuning);
        contact.friction_coefficient = self.settings.friction_mix.of(a.friction, b.friction);
        let bouncy = (a.restitution.to_bits() | b.restitution.to_bits()) != 0;
        contact.flags.put(flag::BOUNCY, bouncy);
        contact.flags.clear(flag::PASSING);
        contact.flags.set(flag::FRESH);
        if a.is_one_way || b.is_one_way {
            pass_or_block(contact, &couple, was_blocking, self.tuning.slop);
        }
        Some(())
    }
}

/// A body that is part of the way through a one-way shape goes on, even where the shortest way out is the front.
#[inline(never)]
fn pass_or_block<D: Dim>(contact: &mut Contact<D>, couple: &Couple<D>, was_blocking: bool, slop: f32) {
    let ([a, b], point) = (couple.bodies, contact.deepest());
    let landing = crate::math::positive_part(-contact.opening(point, &a.shift, &b.shift));
    let allowed_depth = 2.0 * slop + if contact.flags.has(flag::FROM_BEHIND) { 0.0 } else { landing };
    if couple.is_from_behind(contact.normal) || (!was_blocking && -point.separation > allowed_depth) {
        contact.flags.set(flag::PASSING | flag::FROM_BEHIND);
        contact.mute();
    }
}
