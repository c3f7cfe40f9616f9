//! What joints are put together from: locks, stops and motors, each on one row.
//!
//! A part is given the row's mass m and the speed s that it would have with no impulse, and answers with an impulse λ.
//! The row then moves at s + λ/m.

use crate::dynamics::Tuning;
use crate::math::{clamp, max, min, positive_part};

/// A spring, as for contacts: it asks for the speed that removes the share γ of an error in one substep, and keeps
/// the share k of the impulse that would give it.
///
/// Where one pass does not settle the joints of a body, the warm start sums their errors. That is stable at any ratio
/// of masses only if γk ≤ 1 − k.
#[derive(Clone, Copy)]
pub struct Softness {
    pub share: f32,
    pub keep: f32,
}

impl Softness {
    /// What to ask for at most, so that a row which opens at `opening` without an impulse closes at `max_push`.
    ///
    /// Asking for just `max_push` would bound the force too, and a heavier load would draw the joint apart for ever.
    #[inline(always)]
    pub fn most(self, max_push: f32, opening: f32) -> f32 {
        max_push + (1.0 / self.keep - 1.0) * opening
    }
}

/// For joints that share a body with other joints or with contacts.
pub const SOFT: Softness = Softness { share: 0.15, keep: 0.84 };
/// For a chain on its own, which one pass settles. It yields just enough to damp the crack of a whip.
pub const FIRM: Softness = Softness { share: 0.5, keep: 0.8 };
/// For a joint on its own. Any softness would brake a rotor.
pub const RIGID: Softness = Softness { share: 0.5, keep: 1.0 };
/// For limits. What they give way they hand back as a bounce, so they keep nearly all and push out slowly.
const STOP: Softness = Softness { share: 0.05, keep: 0.95 };

/// The fastest that an angle is put right, in radians a second.
pub const MAX_PUSH_SPIN: f32 = 12.0;

/// Limits, which are infinite where there are none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f32,
    pub max: f32,
}

impl Range {
    pub const FREE: Self = Self { min: f32::NEG_INFINITY, max: f32::INFINITY };

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self.max.to_bits() == f32::INFINITY.to_bits()
    }

    /// The range as seen from a position.
    #[inline(always)]
    pub fn from(self, position: f32) -> Self {
        Self { min: self.min - position, max: self.max - position }
    }

    /// For a length or a swing, which passes through 0 with nothing to stop it.
    pub fn open_at_zero(self) -> Self {
        Self { min: if self.min > 0.0 { self.min } else { f32::NEG_INFINITY }, ..self }
    }

    /// How far a position is outside.
    pub fn excess(self, position: f32) -> f32 {
        position - clamp(position, self.min, self.max)
    }
}

/// Keeps a position within a range: min ≤ C ≤ max.
#[derive(Clone, Copy)]
pub struct Stops {
    /// The range as seen from where the joint is.
    pub room: Range,
    pub max_push: f32,
}

impl Stops {
    /// Whether a substep at this speed could come to either stop.
    #[inline(always)]
    pub fn are_near(&self, speed: f32, tuning: &Tuning) -> bool {
        min(-self.room.min, self.room.max) <= 2.0 * tuning.h * speed.abs()
    }

    /// The change of speed nearest to `wanted` that both stops allow. So no motor, however strong, presses through.
    #[inline(never)]
    pub fn allow(&self, wanted: f32, speed: f32, per_h: f32) -> f32 {
        let at_least = |wanted: f32, gap: f32, speed: f32| {
            if gap > 0.0 {
                return max(wanted, -speed - gap * per_h);
            }
            // The speed of pushing out is taken back as the error shrinks, or the joint would coast on with it.
            let push = min(-gap * per_h * STOP.share, STOP.most(self.max_push, positive_part(-speed)));
            max(wanted - 2.0 * STOP.share * push, STOP.keep * (push - speed))
        };
        -at_least(-at_least(wanted, -self.room.min, speed), self.room.max, -speed)
    }
}

/// Asks for the acceleration stiffness·(target − position) + damping·(speed − velocity).
///
/// The settings that the program left out hold their defaults.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    pub speed: f32,
    pub target: f32,
    pub force: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// Which settings the program gave, in the order above.
    pub given: [bool; 4],
}

impl Motor {
    pub const OFF: Self =
        Self { speed: 0.0, target: 0.0, force: f32::INFINITY, stiffness: 0.0, damping: 0.0, given: [false; 4] };

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.stiffness + self.damping > 0.0 && self.force > 0.0
    }

    /// The change of speed in a substep, and the drag: how much less it is for each unit of the speed that results.
    #[inline(always)]
    pub fn law(&self, to_target: f32, h: f32) -> (f32, f32) {
        // A substep cannot follow a stiffer spring (see `Softness`). Damping is cut alike, to keep their ratio.
        let stiffness = self.stiffness * h * h;
        let h_cut = if stiffness > 1.0 { h / stiffness } else { h };
        let (spring, damper) = (self.stiffness * h_cut, min(self.damping * h_cut, 1e6));
        (spring * to_target + damper * self.speed, spring * h + damper)
    }
}
