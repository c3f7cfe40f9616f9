//! Finding chains: runs of joints in which each shares a body with the next, and that body has no other joint.

use crate::dynamics::body::flag as body_flag;
use crate::dynamics::joint::{Kind, flag};
use crate::dynamics::{Dim, NONE};
use crate::world::World;

impl<D: Dim> World<'_, D> {
    /// Decides how each joint is solved. The result depends only on the joints and the bodies' types.
    #[inline(never)]
    pub(super) fn find_chains(&mut self) {
        for joint in self.joints.iter_mut() {
            joint.flags.0 &= flag::COLLIDE;
            joint.flags.put(flag::BLOCK, joint.needs_block());
            joint.flags.put(flag::ROD, matches!(joint.definition.kind, Kind::Distance));
            joint.neighbours = [NONE; 2];
        }
        for index in 0..self.joints.pool.end {
            self.chain_through(index);
        }
    }

    /// The joint with which a chain goes on from the body at one side of a joint, and the side of it that is there.
    #[inline(never)]
    fn next_link(&self, index: u16, side: bool) -> Option<(u16, bool)> {
        let body = self.joints.get(index)?.bodies[usize::from(side)];
        self.body_at(body).filter(|body| body.is_dynamic() && !body.flags.has(body_flag::DISABLED))?;
        let mut others = self.joints_of(body).filter(|&(other, _)| other != index);
        let (other, joint) = others.next().filter(|_| others.next().is_none())?;
        (joint.can_chain() && !joint.flags.has(flag::CHAINED)).then_some((other, joint.side_of(body) == 1))
    }

    fn chain_through(&mut self, start: u16) -> Option<()> {
        self.joints.get(start).filter(|joint| joint.can_chain() && !joint.flags.has(flag::CHAINED))?;
        let (mut index, mut reversed) = (start, false);
        while let Some((before, side)) = self.next_link(index, reversed).filter(|&(before, _)| before != start) {
            (index, reversed) = (before, !side);
        }
        let root = self.joints.get(index)?.bodies[usize::from(reversed)];
        // A joint that would close a loop on a body that yields is left out: the sweep knows nothing of loops.
        let root = if self.body_at(root)?.is_dynamic() { root } else { NONE };
        let mut before = NONE;
        loop {
            let stays_open = |&(next, side): &(u16, bool)| {
                self.joints.get(next).is_some_and(|joint| joint.bodies[usize::from(!side)] != root)
            };
            let after = self.next_link(index, !reversed).filter(stays_open);
            let joint = self.joints.get_mut(index)?;
            // On its own, a joint is solved better with all its rows in one block.
            if before != NONE || after.is_some() || !joint.flags.has(flag::BLOCK) {
                joint.flags.set(flag::CHAINED);
                joint.flags.put(flag::HEAD, before == NONE);
                joint.flags.put(flag::REVERSED, reversed);
                joint.neighbours = [before, after.map_or(NONE, |(after, _)| after)];
            }
            before = index;
            (index, reversed) = after?;
        }
    }
}
