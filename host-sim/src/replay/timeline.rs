//! The moments of a run of any length, in bounded memory.

use std::collections::VecDeque;

use super::Moment;

/// The bytes of the latest moments, which are all kept: a failure is usually found at the end.
const RECENT_BYTES: usize = 8 << 20;
/// The bytes of the moments before those. When they outgrow this, every second one is dropped.
const EARLIER_BYTES: usize = 32 << 20;

#[derive(Default)]
pub(crate) struct Timeline {
    earlier: Vec<Moment>,
    earlier_bytes: usize,
    /// `earlier` holds the steps that 2 to this power divides.
    halvings: u32,
    recent: VecDeque<Moment>,
    recent_bytes: usize,
}

impl Timeline {
    pub fn push(&mut self, moment: Moment) {
        self.recent_bytes += bytes(&moment);
        self.recent.push_back(moment);
        while self.recent_bytes > RECENT_BYTES
            && self.recent.len() > 1
            && let Some(oldest) = self.recent.pop_front()
        {
            self.recent_bytes -= bytes(&oldest);
            if oldest.step.trailing_zeros() >= self.halvings {
                self.earlier_bytes += bytes(&oldest);
                self.earlier.push(oldest);
            }
        }
        while self.earlier_bytes > EARLIER_BYTES && self.earlier.len() > 1 {
            self.halvings += 1;
            self.earlier.retain(|moment| moment.step.trailing_zeros() >= self.halvings);
            self.earlier_bytes = self.earlier.iter().map(bytes).sum();
        }
    }

    /// In order of their steps.
    pub fn moments(&self) -> Vec<&Moment> {
        self.earlier.iter().chain(&self.recent).collect()
    }

    pub fn next_step(&self) -> u64 {
        self.recent.back().map_or(0, |moment| moment.step + 1)
    }
}

fn bytes(moment: &Moment) -> usize {
    let Moment { bodies, contacts, joints, particles, .. } = moment;
    let lists = size_of_val(&**bodies) + size_of_val(&**contacts) + size_of_val(&**joints) + size_of_val(&**particles);
    size_of::<Moment>() + lists
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_start_evenly_and_its_end_whole() {
        let mut timeline = Timeline::default();
        for step in 0..5000 {
            let particles = vec![[0.0; 3]; 4000];
            timeline.push(Moment { step, bodies: vec![], contacts: vec![], joints: vec![], particles });
        }
        let moments = timeline.moments();
        assert!(moments.iter().copied().map(bytes).sum::<usize>() <= RECENT_BYTES + EARLIER_BYTES);
        // 240 MB were pushed, so one step in 8 fits.
        let steps: Vec<_> = moments.iter().map(|moment| moment.step).collect();
        assert!(steps.starts_with(&(0..4800).step_by(8).collect::<Vec<_>>()));
        assert!(steps.ends_with(&(4850..5000).collect::<Vec<_>>()));
    }
}
