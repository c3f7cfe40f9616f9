//! What the character touches where it stands: the ground, and anything that it has to be pushed out of.

use super::gauge::Contact;
use super::mover::{Mover, UPRIGHT};
use super::slide::Manner;
use super::sweep::{DEAD_BAND, Exempt};
use crate::dynamics::Dim;
use crate::math::{Vector, max, positive_part};

/// The nearest contact of each kind.
pub(super) struct Survey<D: Dim> {
    pub ground: Option<Contact<D>>,
    /// One that faces up, but is too steep to be ground by itself.
    pub steep: Option<Contact<D>>,
    /// One that is too near.
    pub intruder: Option<Contact<D>>,
}

impl<D: Dim> Mover<'_, '_, D> {
    /// Visits the contacts at the character's skin or within it.
    #[inline(never)]
    fn each_contact(&self, visit: &mut dyn FnMut(&Contact<D>)) {
        let (position, margin) = (self.position(), self.probe.skin + self.hover);
        self.around.each(&self.probe.bounds_at(position).grown(margin), &mut |solid| {
            self.around.touch(solid, &self.probe, position, margin, &mut |contact| {
                if self.blocks(contact, &self.probe, position) || self.has_risen_into(contact) {
                    visit(contact);
                }
            });
        });
    }

    /// Whether a one-way platform is in the character only because of the way that it comes in this step.
    fn has_risen_into(&self, contact: &Contact<D>) -> bool {
        let obstacle = contact.name.obstacle;
        let drift =
            (obstacle.moves && self.is_arriving).then(|| self.around.world.drift_at(obstacle.body, contact.point));
        drift.flatten().is_some_and(|drift| {
            let before = Contact { gap: contact.gap + positive_part(drift.dot(contact.normal)), ..*contact };
            self.blocks(&before, &self.probe, self.position() + drift)
        })
    }

    #[inline(never)]
    pub fn survey(&self) -> Survey<D> {
        let mut survey = Survey { ground: None, steep: None, intruder: None };
        let too_near = self.probe.skin - DEAD_BAND * self.tolerance;
        self.each_contact(&mut |contact| {
            let rise = contact.normal.dot(self.up);
            if self.is_walkable(rise) {
                contact.challenge(&mut survey.ground);
            } else if rise > UPRIGHT {
                contact.challenge(&mut survey.steep);
            }
            // The solver lets dynamic bodies touch the character. Were it to give way, a ball could roll it along.
            if contact.gap < too_near && (!contact.name.obstacle.is_dynamic || self.is_walkable(rise)) {
                contact.challenge(&mut survey.intruder);
            }
        });
        survey
    }

    /// What bears the character: walkable ground, two steep sides of a groove, or if `on_stairs`, a stair's edge.
    #[inline(never)]
    pub fn footing(&self, survey: &Survey<D>, on_stairs: bool) -> Option<Contact<D>> {
        if survey.ground.is_some() {
            return survey.ground;
        }
        let steep = survey.steep.as_ref()?;
        let normal = on_stairs.then(|| self.stair_under(steep)).flatten().or_else(|| self.groove(steep))?;
        Some(Contact { normal, ..*steep })
    }

    /// If a second contact keeps the character from sliding down `first`, the normal of the line between the two.
    #[inline(never)]
    fn groove(&self, first: &Contact<D>) -> Option<D::Vector> {
        let (mut best, a) = (None, first.normal);
        self.each_contact(&mut |second| {
            // The part of `up` that the normals span is (p·a + q·b) / (1 − c²). Both must push.
            let b = second.normal;
            let (c, on_a, on_b) = (a.dot(b), a.dot(self.up), b.dot(self.up));
            let (p, q) = (on_a - c * on_b, on_b - c * on_a);
            if c < 0.999
                && p > 0.0
                && q > 0.0
                && let Some(normal) = (a * p + b * q).normalized()
                && self.is_walkable(normal.dot(self.up))
            {
                Contact { normal, ..*second }.challenge(&mut best);
            }
        });
        best.map(|best| best.normal)
    }

    /// Moves the character out to its skin, but never through or into anything else.
    ///
    /// Where there is no room for the whole skin, the rest of the move makes do with what there is.
    #[inline(never)]
    pub fn push_out(&mut self, survey: &mut Survey<D>) {
        let skin = self.probe.skin;
        for _ in 0..8 {
            let Some(mut intruder) = survey.intruder else { return };
            let before = self.moved;
            if intruder.gap < 0.0 && !intruder.name.obstacle.is_one_way {
                // The shortest way out of one piece may lead into the next.
                intruder = self.around.measure_whole(intruder.name, &self.probe, self.position()).unwrap_or(intruder);
                self.probe.skin = 0.25 * skin;
            }
            // Along the normal, each push out of a slope would be a step downhill.
            let (rise, depth) = (intruder.normal.dot(self.up), skin - intruder.gap);
            let push =
                if self.is_walkable(rise) && rise > 0.5 { self.up * (depth / rise) } else { intruder.normal * depth };
            self.shove(push, Exempt { overlaps: true, ..Exempt::NOTHING });
            self.probe.skin = skin;
            if (self.moved - before).dot(intruder.normal) < 0.5 * self.tolerance {
                self.moved = before;
                break;
            }
            *survey = self.survey();
        }
        if let Some(intruder) = &survey.intruder {
            self.probe.skin = max(intruder.gap, 2.0 * self.tolerance);
        }
    }

    /// A motion that is not the character's own: it climbs no steps, and its hits are not reported.
    #[inline(never)]
    pub fn shove(&mut self, motion: D::Vector, exempt: Exempt) {
        let (rise, ground) = (motion.dot(self.up), self.ground);
        self.exempt = exempt;
        self.slide(motion - self.up * rise, rise, Manner::Shoved, None);
        (self.exempt, self.ground) = (Exempt::NOTHING, ground);
    }
}
