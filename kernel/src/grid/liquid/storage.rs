//! The liquid's records. Lengths in them are in cells, from the corner of the ring of wall around the tank.

use crate::math::Vec2;

/// The number of [`CellSlot`]s for a tank of `nx` by `ny` cells, which has a ring of wall cells around it.
pub const fn cell_slots(nx: usize, ny: usize) -> usize {
    nx.saturating_add(2).saturating_mul(ny.saturating_add(2))
}

/// Room for a [`Liquid`](super::Liquid): `CELLS` is [`cell_slots`] of its tank. It is all zero bytes when empty, so a
/// static one takes no flash.
#[derive(Debug)]
pub struct LiquidStorage<const CELLS: usize, const PARTICLES: usize> {
    pub(super) cells: [CellSlot; CELLS],
    pub(super) particles: [ParticleSlot; PARTICLES],
}

impl<const CELLS: usize, const PARTICLES: usize> LiquidStorage<CELLS, PARTICLES> {
    /// An unused store.
    pub const EMPTY: Self = Self { cells: [CellSlot::EMPTY; CELLS], particles: [ParticleSlot::EMPTY; PARTICLES] };
}

/// Room for one particle of a liquid.
#[derive(Clone, Copy, Debug)]
pub struct ParticleSlot {
    pub(super) position: Vec2,
    /// In cells a second.
    pub(super) velocity: Vec2,
    /// While particles are spread: one more than the index of the previous particle in the same bin, or 0.
    pub(super) link: u32,
}

impl ParticleSlot {
    /// An unused slot, all zero bytes.
    pub const EMPTY: Self = Self { position: Vec2::ZERO, velocity: Vec2::ZERO, link: 0 };
}

/// Room for one cell of a liquid.
///
/// Cells are records, not a slice for each field as elsewhere in this module: a particle then finds all that it
/// needs behind one address and one bounds check.
#[derive(Clone, Copy, Debug)]
pub struct CellSlot {
    /// The velocity on the −x and −y faces. See `work`.
    pub(super) velocity: [f32; 2],
    /// The stages share these two numbers, and reuse `velocity`, to save a third of the memory:
    ///
    /// | After | `velocity` | `work` |
    /// |---|---|---|
    /// | scatter | Σ weight·velocity | Σ weight |
    /// | averaging | the old velocity | the same |
    /// | assembly | the same | a right-hand side, and ω / the diagonal |
    /// | projection | the same | the new velocity |
    /// | preparing to gather | what a particle adds to its velocity | how far a particle moves |
    pub(super) work: [f32; 2],
    /// The liquid here, in particles.
    pub(super) density: f32,
    /// Indexed by [`PRESSURE`] and [`SHIFT`]. Both are 0 unless the cell is wet.
    pub(super) potential: [f32; 2],
    /// Flags in the low bits. Above them a link: to the next wet cell, or while spreading, to a particle.
    tag: u32,
}

/// The potential whose gradient is an acceleration.
pub(super) const PRESSURE: usize = 0;
/// The potential whose gradient is the move that restores the density.
pub(super) const SHIFT: usize = 1;

/// Wall, or made solid by the user. Of the flags, only this one and the next outlast a substep.
pub(super) const SOLID: u32 = 1;
/// Shares a face with a solid cell.
pub(super) const BY_WALL: u32 = 2;
/// More than half full: has a pressure.
pub(super) const WET: u32 = 4;
/// A particle has weight on the −x face. This and the next two flags, shifted by 1, are for the −y face.
pub(super) const REACHED: u32 = 8;
/// The face has a wet cell on one side and no solid one on the other, so the pressure acts on it.
pub(super) const PROJECTED: u32 = 32;
/// The face is in the air or inside a wall.
pub(super) const LOOSE: u32 = 128;
const FLAG_BITS: u32 = 9;

/// One more than the greatest link.
pub(super) const LINKS: usize = 1 << (32 - FLAG_BITS);

impl CellSlot {
    /// An unused slot, all zero bytes.
    pub const EMPTY: Self = Self { velocity: [0.0; 2], work: [0.0; 2], density: 0.0, potential: [0.0; 2], tag: 0 };

    #[inline(always)]
    pub(super) const fn is(&self, flags: u32) -> bool {
        self.tag & flags != 0
    }

    #[inline(always)]
    pub(super) const fn set(&mut self, flags: u32, on: bool) {
        self.tag = if on { self.tag | flags } else { self.tag & !flags };
    }

    #[inline(always)]
    pub(super) const fn link(&self) -> usize {
        (self.tag >> FLAG_BITS) as usize
    }

    #[inline(always)]
    pub(super) const fn set_link(&mut self, link: usize) {
        self.tag = self.tag & ((1 << FLAG_BITS) - 1) | (link as u32) << FLAG_BITS;
    }

    /// Forgets all but the walls and the pressure.
    #[inline(always)]
    pub(super) const fn clear(&mut self) {
        *self = Self { potential: [self.potential[PRESSURE], 0.0], tag: self.tag & (SOLID | BY_WALL), ..Self::EMPTY };
    }
}

/// The cells of the tank and its ring, by rows.
#[derive(Debug)]
pub(super) struct Tank<'a> {
    pub cells: &'a mut [CellSlot],
    /// nx + 2.
    pub stride: usize,
}

/// A cell and its four neighbours.
pub(super) struct Cross<'a> {
    pub here: &'a mut CellSlot,
    /// Toward −x and −y.
    pub low: [&'a mut CellSlot; 2],
    /// Toward +x and +y.
    pub high: [&'a mut CellSlot; 2],
}

impl Tank<'_> {
    /// A local copy, which the compiler can keep in registers while cells are written.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Tank<'_> {
        Tank { cells: self.cells, stride: self.stride }
    }

    #[inline(always)]
    pub fn index_at(&self, point: Vec2) -> usize {
        point.y as u32 as usize * self.stride + point.x as u32 as usize
    }

    #[inline(always)]
    pub fn is_solid(&self, index: usize) -> bool {
        self.cells.get(index).is_none_or(|cell| cell.is(SOLID))
    }

    /// `None` in the first and last rows.
    #[inline(always)]
    pub fn cross(&mut self, index: usize) -> Option<Cross<'_>> {
        let from_below = self.cells.get_mut(index.wrapping_sub(self.stride)..)?;
        let (before, rest) = from_below.split_at_mut_checked(self.stride)?;
        match (before, rest.get_mut(..=self.stride)?) {
            ([down, .., left], [here, right, .., up]) => Some(Cross { here, low: [left, down], high: [right, up] }),
            _ => None,
        }
    }

    /// The two by two cells from `index` on, by rows.
    #[inline(always)]
    pub fn square(&mut self, index: usize) -> Option<[&mut CellSlot; 4]> {
        match self.cells.get_mut(index..index + self.stride + 2)? {
            [a, b, .., c, d] => Some([a, b, c, d]),
            _ => None,
        }
    }
}
