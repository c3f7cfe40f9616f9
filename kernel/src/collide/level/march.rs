//! Finds where a gap that changes along a path first closes.

use crate::math::{max, min};

/// The share of a gap that one step may cover. It forgives a field that overstates a little.
const TRUST: f32 = 0.75;

pub struct March {
    /// The gap changes by no more than this for each unit of the path.
    pub speed: f32,
    /// A distance that can always be covered in one step, because nothing fits into it unseen.
    pub stride: f32,
    /// A gap that counts as closed.
    pub tolerance: f32,
}

impl March {
    /// The first place from `start` to `end` where the gap is closed.
    ///
    /// `measure` gives the gap, and how fast it is closing if that is known, or else 0.
    #[inline(never)]
    pub fn run(&self, start: f32, end: f32, measure: &mut dyn FnMut(f32) -> (f32, f32)) -> Option<f32> {
        let (mut at, (mut gap, mut closing), mut stride) = (start, measure(start), self.stride);
        for round in 0..512 {
            if gap <= self.tolerance {
                return Some(at);
            }
            if at >= end || !gap.is_finite() {
                break;
            }
            let safe = max(TRUST * gap, stride) / self.speed;
            let step = if closing * safe > gap { gap / closing } else { safe };
            let next = min(at + max(step, 2e-7 * at), end);
            let (next_gap, next_closing) = measure(next);
            if next_gap < -self.tolerance {
                return Some(self.refine((at, gap), (next, next_gap), measure));
            }
            (at, gap, closing) = (next, next_gap, next_closing);
            // A path that skims the surface would never end, so its steps grow.
            if round >= 32 {
                stride *= 1.05;
            }
        }
        None
    }

    /// False position, with every other step a bisection so that a kink cannot stall it.
    fn refine(&self, mut open: (f32, f32), mut shut: (f32, f32), measure: &mut dyn FnMut(f32) -> (f32, f32)) -> f32 {
        for round in 0..48 {
            let share = if round % 2 == 0 { open.1 / (open.1 - shut.1) } else { 0.5 };
            let at = open.0 + (shut.0 - open.0) * share;
            let gap = measure(at).0;
            if gap.abs() <= self.tolerance {
                return at;
            }
            if share == 0.5 && (at <= open.0 || at >= shut.0) || !gap.is_finite() {
                break;
            }
            *if gap > 0.0 { &mut open } else { &mut shut } = (at, gap);
        }
        open.0
    }
}
