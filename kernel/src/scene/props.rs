//! The memory that a player needs beside its world.

use super::script::Walker;
use crate::grid::{CellSlot, ParticleSlot};
use crate::{BodyId, Dim, Hit, JointId};

/// Static room for a [`Player`](super::Player). An exported scene names the sizes that it needs; larger ones serve too.
///
/// They count the handles of bodies and joints, the characters, the hits of a ray, the bodies that another query
/// finds, and the cells and particles of a liquid.
pub struct Props<
    D: Dim,
    const HANDLES: usize,
    const CHARACTERS: usize = 0,
    const HITS: usize = 0,
    const FOUND: usize = 0,
    const CELLS: usize = 0,
    const PARTICLES: usize = 0,
> {
    handles: [Handle; HANDLES],
    walkers: [Walker<D>; CHARACTERS],
    hits: [Hit<D>; HITS],
    found: [BodyId; FOUND],
    cells: [CellSlot; CELLS],
    particles: [ParticleSlot; PARTICLES],
}

impl<
    D: Dim,
    const HANDLES: usize,
    const CHARACTERS: usize,
    const HITS: usize,
    const FOUND: usize,
    const CELLS: usize,
    const PARTICLES: usize,
> Props<D, HANDLES, CHARACTERS, HITS, FOUND, CELLS, PARTICLES>
{
    /// All zero bytes, so that a `static` of it takes no flash.
    pub const EMPTY: Self = Self {
        handles: [Handle::EMPTY; HANDLES],
        walkers: [Walker::EMPTY; CHARACTERS],
        hits: [Hit::EMPTY; HITS],
        found: [BodyId::NONE; FOUND],
        cells: [CellSlot::EMPTY; CELLS],
        particles: [ParticleSlot::EMPTY; PARTICLES],
    };

    /// Lends the room to a player.
    pub const fn buffers(&mut self) -> PropBuffers<'_, D> {
        let Self { handles, walkers, hits, found, cells, particles } = self;
        PropBuffers { handles, walkers, hits, found, cells, particles }
    }
}

/// Borrowed [`Props`], without their sizes.
pub struct PropBuffers<'b, D: Dim> {
    #[doc(hidden)]
    pub handles: &'b mut [Handle],
    #[doc(hidden)]
    pub walkers: &'b mut [Walker<D>],
    #[doc(hidden)]
    pub hits: &'b mut [Hit<D>],
    #[doc(hidden)]
    pub found: &'b mut [BodyId],
    #[doc(hidden)]
    pub cells: &'b mut [CellSlot],
    #[doc(hidden)]
    pub particles: &'b mut [ParticleSlot],
}

/// What the world calls a body or a joint of the file. Bodies come first.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Handle {
    /// Not added yet, or there was no room.
    Absent,
    /// It may have been removed since.
    Body(BodyId),
    /// Likewise, or it may have broken.
    Joint(JointId),
}

impl Handle {
    /// All zero bytes.
    pub const EMPTY: Self = Self::Absent;
}
