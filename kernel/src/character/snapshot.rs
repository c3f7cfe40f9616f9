//! A controller in snapshots.

use super::{Autostep, Character, Length, Slope};
use crate::dynamics::Dim;
use crate::error::Error;
use crate::math::Vector;
use crate::wire::{self, DAMAGED, Opened, Subject, Wire};

fn transfer_length(wire: &mut Wire, length: &mut Length) {
    let (mut relative, mut number) = (matches!(length, Length::Relative(_)), length.number());
    wire.flag(&mut relative);
    wire.number(&mut number);
    *length = if relative { Length::Relative(number) } else { Length::Absolute(number) };
}

impl<D: Dim> Character<D> {
    pub(crate) const SNAPSHOT_WORDS: usize = 24;
    /// The most bytes that [`save`](Self::save) writes.
    pub const MAX_SNAPSHOT_LEN: usize = wire::max_len(Self::SNAPSHOT_WORDS);

    /// Writes its options and its state to the start of `bytes`, and returns how many it took. Its body is the
    /// world's to save. For rollback in memory, copy the value.
    pub fn save(&self, bytes: &mut [u8]) -> Result<usize, Error> {
        wire::save::<D>(bytes, Subject::Character, &mut |stable, _| { *self }.transfer(stable))
    }

    /// Becomes what [`save`](Self::save) wrote to the start of `bytes`, and returns how many it read.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        let (opened, mut restored) = (Opened::new::<D>(bytes, Subject::Character)?, Self::DEFAULT);
        let mut stable = opened.stable();
        restored.transfer(&mut stable);
        *self = stable.is_sound().then_some(restored).ok_or(DAMAGED)?;
        Ok(opened.len)
    }

    /// The options are not checked here, because every move does that.
    pub(crate) fn transfer(&mut self, wire: &mut Wire) {
        wire.option(&mut self.up, D::Vector::ZERO, Wire::finite);
        wire.require((self.up().length() - 1.0).abs() < 1e-3);
        transfer_length(wire, &mut self.offset);
        for slope in [&mut self.climb, &mut self.slip] {
            wire.number(&mut slope.angle);
            *slope = Slope::new(slope.angle);
        }
        wire.option(&mut self.snap, Length::Absolute(0.0), transfer_length);
        wire.option(&mut self.autostep, Autostep::DEFAULT, |wire, autostep| {
            transfer_length(wire, &mut autostep.max_height);
            transfer_length(wire, &mut autostep.min_width);
            wire.flag(&mut autostep.include_dynamic_bodies);
        });
        wire.number(&mut self.nudge);
        wire.number(&mut self.push_mass);
        [&mut self.slide, &mut self.grounded, &mut self.dropping].into_iter().for_each(|flag| wire.flag(flag));
    }
}
