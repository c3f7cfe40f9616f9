//! All that a liquid's future depends on, as words: for its hash, and to save and restore it.

use super::Liquid;
use super::storage::{PRESSURE, ParticleSlot, SOLID};
use crate::Error;
use crate::math::{Hasher, Vec2, Vector};

/// "MLQ" and the version of the layout.
const FORMAT: u32 = u32::from_le_bytes(*b"MLQ\x01");
/// The format, nx, ny, the cell size, the number of particles, the rest density and the phase.
const HEADER_WORDS: usize = 7;
/// Stands for a solid cell in place of its pressure. No finite number has these bits.
const SOLID_WORD: u32 = u32::MAX;
/// Far above any speed or pressure that a step makes, and low enough that a step overflows on none.
const LARGEST: f32 = 1e24;

impl Liquid<'_> {
    /// A digest of the particles, the pressures and the solid cells. It is the same on every target.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Hasher::NEW;
        self.for_each_word(&mut |word| hasher.word(word));
        hasher.finish()
    }

    /// The bytes that [`save`](Self::save) writes for a tank of `[nx, ny]` cells with so many particles.
    pub const fn snapshot_len([nx, ny]: [usize; 2], particles: usize) -> usize {
        let words = nx.saturating_mul(ny).saturating_add(particles.saturating_mul(4));
        words.saturating_add(HEADER_WORDS + 2).saturating_mul(4)
    }

    pub(crate) fn saved_len(&self) -> usize {
        Self::snapshot_len(self.settings.cells, self.count)
    }

    /// Writes the state to the start of `bytes`, and returns how many it took.
    ///
    /// ```
    /// # use mote_physics::grid::{Liquid, LiquidSettings, LiquidStorage, cell_slots};
    /// # let mut storage = LiquidStorage::<{ cell_slots(8, 8) }, 64>::EMPTY;
    /// # let mut liquid = Liquid::new(&mut storage, LiquidSettings::new([8, 8], 0.1))?;
    /// liquid.fill([0.0, 0.0], [0.4, 0.4], 64)?;
    /// let (mut bytes, hash) = ([0; Liquid::snapshot_len([8, 8], 64)], liquid.state_hash());
    /// liquid.save(&mut bytes)?;
    /// liquid.step(0.02, [0.0, -9.81])?;
    /// liquid.restore(&bytes)?;
    /// assert_eq!(liquid.state_hash(), hash);
    /// # Ok::<(), mote_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `bytes` is shorter than [`snapshot_len`](Self::snapshot_len).
    pub fn save(&self, bytes: &mut [u8]) -> Result<usize, Error> {
        let len = self.saved_len();
        let mut words = bytes.get_mut(..len).ok_or(Error::LengthMismatch("bytes"))?.as_chunks_mut().0.iter_mut();
        let mut write = |word: u32| words.next().into_iter().for_each(|place| *place = word.to_le_bytes());
        self.for_each_word(&mut write);
        let hash = self.state_hash();
        write(hash as u32);
        write((hash >> 32) as u32);
        Ok(len)
    }

    /// Takes the state that [`save`](Self::save) wrote, on any target, to the start of `bytes`, and returns how many
    /// it read. With the same settings, the liquid then goes on bit for bit.
    ///
    /// # Errors
    /// If the bytes are damaged, are of another tank, or hold more particles than there is room for.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<usize, Error> {
        let saved = self.read(bytes)?;
        let [nx, _] = self.settings.cells;
        for ([i, j, _], word) in self.grid.cells().sites().zip(saved.cells.iter().map(word)) {
            if let Some(cell) = self.tank.cells.get_mut((j + 1) * (nx + 2) + i + 1) {
                cell.set(SOLID, word == SOLID_WORD);
                cell.potential[PRESSURE] = if word == SOLID_WORD { 0.0 } else { f32::from_bits(word) };
            }
        }
        self.slots.iter_mut().zip(saved.particles).for_each(|(slot, words)| *slot = particle(words));
        (self.count, self.rest_density, self.phase) = (saved.particles.len(), saved.rest_density, saved.phase);
        self.mark_walls(0..self.tank.cells.len());
        self.scatter();
        Ok(self.saved_len())
    }

    fn read<'b>(&self, bytes: &'b [u8]) -> Result<Saved<'b>, Error> {
        const DAMAGED: Error = Error::BadSnapshot("the liquid's bytes are damaged or cut short");
        let words = bytes.as_chunks().0;
        let (header, rest) = words.split_first_chunk::<HEADER_WORDS>().ok_or(DAMAGED)?;
        let [format, nx, ny, cell_size, count, rest_density, phase] = header.map(u32::from_le_bytes);
        if format != FORMAT {
            return Err(Error::BadSnapshot("these are not a liquid's bytes of this version"));
        } else if [nx as usize, ny as usize] != self.settings.cells || cell_size != self.settings.cell_size.to_bits() {
            return Err(Error::BadSnapshot("the liquid was saved in another tank"));
        } else if !self.has_room(count as usize) {
            return Err(Error::BadSnapshot("the liquid's store has no room for so many particles"));
        }
        let (cells, rest) = rest.split_at_checked(self.grid.cell_count()).ok_or(DAMAGED)?;
        let (particles, rest) = rest.split_at_checked(4 * count as usize).ok_or(DAMAGED)?;
        let [low, high] = rest.first_chunk().ok_or(DAMAGED)?;
        let mut hasher = Hasher::NEW;
        header.iter().chain(cells).chain(particles).for_each(|bytes| hasher.word(word(bytes)));

        let saved = Saved {
            cells,
            particles: particles.as_chunks().0,
            rest_density: f32::from_bits(rest_density),
            phase: phase as u8 & 3,
        };
        let in_open_cell = |p: Vec2| {
            let index = self.grid.cell_index((p.x - 1.0) as usize, (p.y - 1.0) as usize, 0);
            p.x >= 1.0 && p.y >= 1.0 && index.is_ok_and(|index| cells.get(index).map(word) != Some(SOLID_WORD))
        };
        let sound = hasher.finish() == u64::from(word(low)) | u64::from(word(high)) << 32
            && (1e-7..=1e13).contains(&saved.rest_density)
            && cells.iter().map(word).all(|word| word == SOLID_WORD || f32::from_bits(word).abs() < LARGEST)
            && (saved.particles.iter().map(particle))
                .all(|p| in_open_cell(p.position) && p.velocity.all(p.velocity, |v, _| v.abs() < 1e10));
        if sound { Ok(saved) } else { Err(DAMAGED) }
    }

    fn for_each_word(&self, visit: &mut dyn FnMut(u32)) {
        let ([nx, ny], size) = (self.settings.cells, self.settings.cell_size);
        let header: [u32; HEADER_WORDS] = [
            FORMAT,
            nx as u32,
            ny as u32,
            size.to_bits(),
            self.count as u32,
            self.rest_density.to_bits(),
            self.phase.into(),
        ];
        header.into_iter().for_each(&mut *visit);
        for first in (1..ny + 1).map(|j| j * self.tank.stride + 1) {
            for cell in self.tank.cells.get(first..first + nx).unwrap_or_default() {
                visit(if cell.is(SOLID) { SOLID_WORD } else { cell.potential[PRESSURE].to_bits() });
            }
        }
        for ParticleSlot { position, velocity, .. } in self.live() {
            [position.x, position.y, velocity.x, velocity.y].into_iter().for_each(|x| visit(x.to_bits()));
        }
    }
}

/// A snapshot that has passed every check.
struct Saved<'b> {
    cells: &'b [[u8; 4]],
    particles: &'b [[[u8; 4]; 4]],
    rest_density: f32,
    phase: u8,
}

fn word(bytes: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*bytes)
}

fn particle(words: &[[u8; 4]; 4]) -> ParticleSlot {
    let [x, y, u, v] = words.map(f32::from_le_bytes);
    ParticleSlot { position: Vec2::new(x, y), velocity: Vec2::new(u, v), link: 0 }
}
