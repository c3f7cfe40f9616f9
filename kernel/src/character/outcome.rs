//! What a move reports.

use crate::math::{Space, Vector};
use crate::world::BodyId;

/// Something that a character met, or stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit<D: Space> {
    /// The body that it met.
    pub body: BodyId,
    /// The number of the body's part.
    pub part: usize,
    /// The number of the triangle, segment or cell, or 0.
    pub piece: u32,
    /// On that body.
    pub point: D::Vector,
    /// Unit, out of that body.
    pub normal: D::Vector,
    /// How far the character had come.
    pub distance: f32,
}

/// The result of [`Character::move_by`](super::Character::move_by).
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterMove<D: Space> {
    pub(super) translation: D::Vector,
    pub(super) ground: Option<CharacterHit<D>>,
    pub(super) sliding: bool,
    hits_cut: bool,
    hits: heapless::Vec<CharacterHit<D>, 6>,
}

impl<D: Space> CharacterMove<D> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { translation: D::Vector::ZERO, ground: None, sliding: false, hits_cut: false, hits: heapless::Vec::new() }
    }

    /// The translation made, with that of a platform that it rides.
    pub fn translation(&self) -> D::Vector {
        self.translation
    }

    /// Whether it ends on ground that it can walk on.
    pub fn grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// That ground: its body, and its normal.
    pub fn ground(&self) -> Option<CharacterHit<D>> {
        self.ground
    }

    /// Whether it slid down a slope.
    pub fn sliding(&self) -> bool {
        self.sliding
    }

    /// What was in its way, in order, each surface once. The ground is among them if the move pressed on it.
    pub fn hits(&self) -> &[CharacterHit<D>] {
        &self.hits
    }

    /// Whether there were more hits than the first six, which [`hits`](Self::hits) holds.
    pub fn hits_cut(&self) -> bool {
        self.hits_cut
    }

    pub(super) fn note(&mut self, hit: CharacterHit<D>) {
        let is_same =
            |old: &CharacterHit<D>| old.body == hit.body && old.part == hit.part && old.normal.dot(hit.normal) > 0.999;
        if !self.hits.iter().any(is_same) {
            self.hits_cut |= self.hits.push(hit).is_err();
        }
    }
}
