//! The solver's passes.
//!
//! Each substep has one pass over the constraints. One more, without softness or push-out, ends the step.

use super::World;
use super::narrowphase::Couple;
use crate::dynamics::body::flag;
use crate::dynamics::contact;
use crate::dynamics::{Dim, Mobility, PUSH_SHARE, Twist};
use crate::math::Vector;

/// Passes that a bounce may take to spread over its points and neighbours.
const BOUNCE_PASSES: u8 = 8;

impl<D: Dim> World<'_, D> {
    #[inline(never)]
    pub(super) fn run_substeps(&mut self) {
        let tuning = self.tuning;
        self.with_joints(|stage, world| stage.prepare(world));
        self.each_awake(|body| {
            if body.flags.has(flag::HELD) {
                (body.velocity, body.previous, body.mobility) = (Twist::ZERO, Twist::ZERO, Mobility::NONE);
            }
            body.start_substeps(&tuning);
        });
        let (any_carried, mut carried) = (self.warm_start_contacts(), 0.0);
        for substep in 0..tuning.substeps {
            if substep > 0 {
                self.next_substep();
            }
            if any_carried {
                self.carry_contacts(&mut carried, contact::carried_substeps(f32::from(substep)));
            }
            self.with_joints(|stage, world| stage.solve(world, substep));
            self.solve_contacts(1.0 + PUSH_SHARE * f32::from(substep));
        }
        if any_carried {
            self.carry_contacts(&mut carried, f32::from(tuning.substeps));
        }
        self.each_awake(|body| body.end_substeps(&tuning));
    }

    #[inline(never)]
    fn next_substep(&mut self) {
        self.each_awake(|body| {
            if body.flags.has(flag::CONSTRAINED) {
                body.next_substep();
            }
        });
    }

    /// Returns whether any contact is `CARRIED`.
    #[inline(never)]
    fn warm_start_contacts(&mut self) -> bool {
        let (bodies, tuning, mut flags) = (&mut *self.bodies, self.tuning, 0);
        self.contacts.each_active(|contact| {
            flags |= contact.flags.0;
            contact.warm_start(bodies, &tuning);
        });
        flags & contact::flag::CARRIED != 0
    }

    /// Takes the `CARRIED` contacts from the travel of `done` substeps to that of `due`.
    #[inline(never)]
    fn carry_contacts(&mut self, done: &mut f32, due: f32) {
        let (bodies, time) = (&mut *self.bodies, (due - core::mem::replace(done, due)) * self.tuning.h);
        self.contacts.each_active(|contact| {
            if contact.flags.has(contact::flag::CARRIED) {
                contact.carry(bodies, time);
            }
        });
    }

    #[inline(never)]
    fn solve_contacts(&mut self, gap_factor: f32) {
        let bodies = &mut *self.bodies;
        self.contacts.each_active(|contact| contact.solve(bodies, gap_factor));
    }

    #[inline(never)]
    pub(super) fn relax(&mut self) {
        let (bodies, tuning, mut any_bouncy) = (&mut *self.bodies, self.tuning, false);
        self.contacts.each_active(|contact| {
            any_bouncy |= contact.flags.has(contact::flag::BOUNCY);
            if contact.relax(bodies, &tuning) {
                contact.absorb_impact(bodies, &tuning);
            }
        });
        if any_bouncy && self.aim_bounces() {
            self.spread_bounces();
        }
        self.each_awake(|body| body.check_result(&tuning));
    }

    /// Returns whether anything bounces.
    #[inline(never)]
    fn aim_bounces(&mut self) -> bool {
        let (bodies, shapes, tuning, mut any) = (&mut *self.bodies, &*self.shapes, &self.tuning, false);
        let (mix, gravity) = (self.settings.restitution_mix, &self.gravity);
        self.contacts.each_active(|contact| {
            let couple = Couple::of(bodies, shapes, contact.ends).filter(|_| contact.flags.has(contact::flag::BOUNCY));
            let Some(Couple { bodies: [a, b], parts }) = couple else { return };
            if a.initial.span(a.outer_radius) + b.initial.span(b.outer_radius) < tuning.bounce_threshold {
                return;
            }
            let pull = gravity.on(a) - gravity.on(b);
            let restitution = mix.of(parts[0].restitution, parts[1].restitution);
            if restitution > 0.0 && contact.aim_bounce([a, b], restitution, pull.dot(contact.normal), tuning) {
                any = true;
                for index in contact.ends.bodies {
                    if let Some(body) = bodies.get_mut(usize::from(index)).filter(|body| body.is_dynamic()) {
                        body.flags.set(flag::BOUNCED);
                    }
                }
            }
        });
        any
    }

    /// Solves the contacts of the bodies that bounce together, so that a box which lands flat leaves flat, and a
    /// ball bounces off a crate as well as off the floor under it.
    #[inline(never)]
    fn spread_bounces(&mut self) {
        let (bodies, tuning) = (&mut *self.bodies, &self.tuning);
        for _ in 0..BOUNCE_PASSES {
            let mut rough = false;
            self.contacts.each_active(|contact| {
                let bounced = |index| bodies.get(usize::from(index)).is_some_and(|body| body.flags.has(flag::BOUNCED));
                if contact.ends.bodies.into_iter().any(bounced) {
                    rough |= contact.iterate(bodies, tuning, 0.0);
                }
            });
            if !rough {
                break;
            }
        }
    }
}
