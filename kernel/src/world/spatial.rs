//! The shapes' boxes in the broadphase, and searches among them.
//!
//! A shape's box always holds the shape. It is half the margin larger, so that a slow body can keep it for a while.

use super::{BodyId, World};
use crate::collide::api::Shape;
use crate::collide::pair;
use crate::collide::tree::{Bounds, Tree};
use crate::dynamics::contact::Partner;
use crate::dynamics::{BodyType, Dim};
use crate::math::{Aabb, Pose, Vector, max, min};

/// A shape that a search has found.
#[derive(Clone, Copy)]
pub(crate) struct ShapeView<'w, 'a, D: Dim> {
    pub body: BodyId,
    pub part: u16,
    pub shape: &'w Shape<'a, D>,
    pub pose: Pose<D>,
    pub layers: u32,
    pub sensor: bool,
}

impl<'a, D: Dim> World<'a, D> {
    /// Whether a body's boxes would hold its shapes at `pose`.
    #[inline(never)]
    pub(super) fn boxes_hold(&self, body: u16, pose: &Pose<D>) -> bool {
        self.shapes_of(body).all(|(index, slot)| {
            let needed = Bounds::of(&slot.part.aabb_at(pose));
            Tree::bounds(self.shapes, index).is_some_and(|bounds| bounds.contains(&needed))
        })
    }

    /// Makes a body's boxes hold its shapes as they go on by `shift`, with `room` to spare. `anew` seeks better places
    /// for them in the tree, as a box that has left its old one does in any case.
    #[inline(never)]
    pub(super) fn set_boxes(&mut self, body: u16, shift: D::Vector, room: f32, anew: bool) {
        self.each_shape_of(body, |world, index| {
            let (Some(body), Some(slot)) = (world.body_at(body), world.shape_at(index)) else { return };
            let bounds = slot.part.swept_bounds(&body.pose, shift, room);
            if anew || Tree::bounds(world.shapes, index).is_some_and(|old| !old.overlaps(&bounds)) {
                world.tree.remove(world.shapes, index);
                world.tree.insert(world.shapes, index, &bounds);
            } else {
                Tree::resize(world.shapes, index, &bounds);
            }
        });
    }

    /// Makes a body's boxes hold its shapes where they are now.
    pub(super) fn fit_boxes(&mut self, body: u16) {
        self.set_boxes(body, D::Vector::ZERO, 0.0, false);
    }

    /// After the program has moved or reshaped a body.
    pub(super) fn relocate(&mut self, body: u16) {
        self.fit_boxes(body);
        self.disturb(body);
    }

    /// After a part's borrowed geometry has changed within `region` of the world, but not its bounds.
    pub(crate) fn shape_changed(&mut self, body: BodyId, region: &Aabb<D>) -> Result<(), crate::Error> {
        let index = self.index_of(body)?;
        if self.body_at(index).is_some_and(|body| body.is_dynamic()) {
            // A body that has lost its last cell keeps the mass that it had.
            let _ = self.weigh(index, self.mass_inputs(index)?, &|_, part| Ok(*part), None);
            self.refresh_body(index);
        }
        let (bounds, mut walk) = (Bounds::of(&region.grown(self.tuning.margin)), self.tree.walk());
        while let Some(shape) = walk.next_in(self.shapes, &bounds) {
            if let Some(other) = self.shape_at(shape).map(|slot| slot.body).filter(|&other| other != index) {
                let (sensor, kind) = (self.shape_at(shape).is_some_and(|slot| slot.part.sensor), self.body_at(other));
                if sensor || kind.is_some_and(|other| other.kind != BodyType::Static) {
                    self.disturb(other);
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn view(&self, shape: u16) -> Option<ShapeView<'_, 'a, D>> {
        let slot = self.shape_at(shape)?;
        let (body, part) = (self.body_at(slot.body)?, &slot.part);
        Some(ShapeView {
            body: self.id_of(slot.body),
            part: slot.number,
            shape: &part.shape,
            pose: part.pose_at(&body.pose),
            layers: part.layers,
            sensor: part.sensor,
        })
    }

    /// Visits every shape that may touch a box, in no particular order.
    pub(crate) fn shapes_in<'w>(&'w self, aabb: &Aabb<D>, visit: &mut dyn FnMut(ShapeView<'w, 'a, D>)) {
        let (bounds, mut walk) = (Bounds::of(aabb), self.tree.walk());
        while let Some(view) = walk.next_in(self.shapes, &bounds).and_then(|shape| self.view(shape)) {
            visit(view);
        }
    }

    /// Visits every shape that a box of half size `half` may meet as its centre goes from `origin` along the unit
    /// `direction`, in no particular order. `visit` returns how far is still of interest.
    pub(crate) fn shapes_along<'w>(
        &'w self,
        origin: D::Vector,
        direction: D::Vector,
        half: D::Vector,
        mut max_distance: f32,
        visit: &mut dyn FnMut(ShapeView<'w, 'a, D>) -> f32,
    ) {
        let pad = half + D::Vector::splat(0.1 * self.tuning.slop);
        let inverse = direction.map(|d| if d.abs() > 1e-30 { 1.0 / d } else { 1e30 });
        let mut walk = self.tree.walk();
        loop {
            let crossed = |bounds: &Bounds<D>| {
                let aabb = bounds.aabb();
                let a = (aabb.min - origin - pad).mul_each(inverse);
                let b = (aabb.max - origin + pad).mul_each(inverse);
                // The factor covers the rounding of a long ray that grazes a corner.
                max(a.min_each(b).reduce(max), 0.0) * 0.999_999 <= min(a.max_each(b).reduce(min), max_distance)
            };
            let Some(view) = walk.next(self.shapes, crossed).and_then(|shape| self.view(shape)) else { return };
            max_distance = visit(view);
        }
    }

    /// The deepest overlap of two shapes that collide, worked out afresh from their poses. It is slow: for tests.
    pub fn deepest_overlap(&self) -> f32 {
        let mut deepest = 0.0;
        for (own, _) in (0..self.body_pool.end)
            .filter(|&body| self.body(self.id_of(body)).is_ok())
            .flat_map(|body| self.shapes_of(body))
        {
            let (Some(&bounds), mut walk) = (Tree::bounds(self.shapes, own), self.tree.walk()) else { continue };
            while let Some(other) = walk.next_in(self.shapes, &bounds) {
                let solid =
                    self.classify([own, other]).filter(|&(_, partner)| own < other && partner != Partner::Sensor);
                let Some((ends, _)) = solid else { continue };
                let passing = |(_, contact): (_, &crate::dynamics::contact::Contact<D>)| contact.is_passing();
                if let (Some(a), Some(b)) = (self.view(ends.shapes[0]), self.view(ends.shapes[1]))
                    && !self.contacts_of_pair(ends.shapes).any(passing)
                    && let Some(gap) =
                        pair::separation(a.shape, b.shape, &a.pose.relative(&b.pose), 0.0, self.tuning.slop)
                {
                    deepest = max(-gap.distance, deepest);
                }
            }
        }
        deepest
    }

    /// A length too small to matter.
    pub(crate) fn slop(&self) -> f32 {
        self.tuning.slop
    }
}
