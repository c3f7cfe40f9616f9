//! Gathers the contact points of many pieces into a few manifolds, one for each normal.

use crate::collide::convex::{CollideDim, Manifold, ManifoldPoint};
use crate::math::{Vector, max, min};

/// Normals within 0.03 rad are the same normal.
pub const SAME_NORMAL: f32 = 0.999_55;
/// A contact that is within 0.14 rad of a patch may lend it points.
pub const SIMILAR_NORMAL: f32 = 0.99;

#[derive(Clone, Copy)]
pub(in crate::collide) struct Patch<D: CollideDim> {
    pub manifold: Manifold<D>,
    /// The piece that gave the normal.
    pub piece: u32,
    /// How far that piece reaches along the normal.
    pub offset: f32,
    /// Whether nothing behind that plane could add a point.
    pub is_complete: bool,
}

pub(in crate::collide) struct Patches<D: CollideDim> {
    slots: [Patch<D>; 6],
}

impl<D: CollideDim> Patch<D> {
    const FREE: Self = Self { manifold: Manifold::EMPTY, piece: 0, offset: 0.0, is_complete: false };

    /// The least separation.
    pub fn gap(&self) -> f32 {
        gap_of(&self.manifold)
    }

    pub fn is_used(&self) -> bool {
        self.manifold.count > 0
    }

    /// Adds a point. When there are too many, those that bear weight and span the most are kept.
    #[inline(never)]
    pub fn add(&mut self, new: ManifoldPoint<D>, slop: f32) {
        let manifold = &mut self.manifold;
        let normal = manifold.normal;
        if !(new.position + normal * new.separation).is_finite() {
            return;
        }
        let is_twin =
            |old: &&mut ManifoldPoint<D>| D::cross(old.position - new.position, normal).length_squared() < slop * slop;
        if let Some(twin) = manifold.points_mut().iter_mut().find(is_twin) {
            if new.separation < twin.separation {
                *twin = new;
            }
        } else if usize::from(manifold.count) < D::MAX_POINTS {
            manifold.push(new.position, new.separation);
        } else if let Some(spare) =
            spare_point(manifold.points(), &new, slop).and_then(|i| manifold.points_mut().get_mut(i))
        {
            *spare = new;
        }
    }

    /// Adds the point of the other shape that is `separation` above the surface.
    pub fn add_corner(&mut self, corner: D::Vector, separation: f32, slop: f32) {
        self.add(ManifoldPoint { position: corner - self.manifold.normal * (0.5 * separation), separation }, slop);
    }

    pub fn add_all(&mut self, manifold: &Manifold<D>, slop: f32) {
        manifold.points().iter().for_each(|&point| self.add(point, slop));
    }
}

pub fn gap_of<D: CollideDim>(manifold: &Manifold<D>) -> f32 {
    manifold.points().iter().fold(f32::MAX, |gap, point| min(gap, point.separation))
}

/// Which of a full manifold's points should give way to `new`, if any.
fn spare_point<D: CollideDim>(old: &[ManifoldPoint<D>], new: &ManifoldPoint<D>, slop: f32) -> Option<usize> {
    let (mut highest, mut top, mut bottom) = (None, new.separation, new.separation);
    for (i, point) in old.iter().enumerate() {
        if point.separation > top {
            (highest, top) = (Some(i), point.separation);
        }
        bottom = min(bottom, point.separation);
    }
    if top - bottom > 0.25 * slop {
        return highest;
    }
    // The length between two points, or the area of four, whose diagonals are one of three pairings.
    let span_without = |spare: Option<usize>| {
        let at = |i| old.get(i).filter(|_| Some(i) != spare).unwrap_or(new).position;
        if !D::IS_3D {
            return (at(0) - at(1)).length_squared();
        }
        let (b, c, d) = (at(1) - at(0), at(2) - at(0), at(3) - at(0));
        [(b, d - c), (c, d - b), (d, c - b)]
            .into_iter()
            .fold(0.0, |most, (p, q)| max(most, D::cross(p, q).length_squared()))
    };
    let choices = [None].into_iter().chain((0..old.len()).map(Some)).map(|spare| (spare, span_without(spare)));
    choices.fold((None, -1.0), |best, choice| if choice.1 > best.1 { choice } else { best }).0
}

impl<D: CollideDim> Patches<D> {
    /// A constant, since a constructor would build a second copy on the stack.
    pub const EMPTY: Self = Self { slots: [Patch::FREE; 6] };

    /// Every slot, used or not: enough for a shape that is walled in on all sides.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Patch<D>> {
        self.slots.iter_mut().take(2 * D::Vector::LEN)
    }

    pub fn get(&self, slot: usize) -> Option<&Patch<D>> {
        self.slots.get(slot).filter(|patch| patch.is_used())
    }

    pub fn remove(&mut self, slot: usize) {
        if let Some(patch) = self.slots.get_mut(slot) {
            patch.manifold.count = 0;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Patch<D>> {
        self.slots.iter().take(2 * D::Vector::LEN).filter(|patch| patch.is_used())
    }

    pub fn deepest(&self) -> Option<&Patch<D>> {
        self.iter().reduce(|best, patch| if patch.gap() < best.gap() { patch } else { best })
    }

    /// The patch whose normal is nearest to `normal`, if their cosine is above `least`.
    #[inline(never)]
    pub fn facing(&mut self, normal: D::Vector, mut least: f32) -> Option<&mut Patch<D>> {
        let mut best = None;
        for patch in self.slots_mut().filter(|patch| patch.is_used()) {
            if patch.manifold.normal.dot(normal) > least {
                (least, best) = (patch.manifold.normal.dot(normal), Some(patch));
            }
        }
        best
    }

    /// The patch for the points of a contact that is `gap` deep, and whether it has taken that contact's normal.
    ///
    /// With no slot left, the contact joins a similar patch, or else replaces the shallowest if it is deeper.
    #[inline(never)]
    pub fn open(&mut self, normal: D::Vector, gap: f32, slop: f32) -> Option<(&mut Patch<D>, bool)> {
        let is_full = self.iter().count() == 2 * D::Vector::LEN;
        let least = if is_full { SIMILAR_NORMAL } else { SAME_NORMAL };
        if self.facing(normal, least).is_some() {
            let patch = self.facing(normal, least)?;
            let leads = gap < patch.gap() - 0.01 * slop;
            if leads {
                patch.manifold.normal = normal;
            }
            return Some((patch, leads));
        }
        let spare = self.slots_mut().reduce(|best, patch| if patch.gap() > best.gap() { patch } else { best })?;
        if gap < spare.gap() {
            *spare = Patch::FREE;
            spare.manifold.normal = normal;
            return Some((spare, true));
        }
        None
    }
}
