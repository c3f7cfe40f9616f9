//! Where to look: at what moves, over the whole run.

use mote_physics::math::{Aabb, Vector};
use mote_physics::{BodyType, D3, Vec3};

use super::{BodyMoment, Replay, bounds_of};

/// How many moments are looked at.
const SAMPLES: usize = 100;
const SIGHTS: usize = 48;

pub(crate) struct Framing {
    /// What a picture shows, and the page at first.
    pub focus: Aabb<D3>,
    /// Places that bodies pass. Scenery that hides them is drawn as glass.
    pub sights: Vec<Vec3>,
}

impl Framing {
    pub fn of(replay: &Replay) -> Self {
        let boxes: Vec<_> = replay.meshes.iter().map(|mesh| mesh.bounds()).collect();
        let extent = |body: &BodyMoment| {
            let parts = replay.parts(body);
            let points =
                parts.flat_map(|(_, part, pose)| corners(boxes[part.mesh]).map(|corner| pose.to_world(corner)));
            bounds_of(points.filter(|point| point.length().is_finite()))
        };
        let tank =
            replay.tank.as_ref().map(|tank| Aabb { min: Vec3::ZERO, max: Vec3::new(tank.size[0], tank.size[1], 0.0) });
        let moments = replay.timeline.moments();
        let sampled = moments.iter().step_by(moments.len() / SAMPLES + 1).chain(moments.last());

        let mut seen = vec![false; replay.names.len()];
        let (mut fixed, mut starts, mut moving) = (Vec::new(), Vec::new(), Vec::new());
        for body in sampled.flat_map(|moment| &moment.bodies) {
            let is_new = !std::mem::replace(&mut seen[body.number as usize], true);
            let Some(extent) = extent(body) else { continue };
            starts.extend(is_new.then_some(extent));
            if replay.look(body).body_type != BodyType::Static {
                moving.push((extent, body));
            } else if is_new {
                fixed.push((extent, replay.parts(body).all(|(mesh, ..)| mesh.is_convex)));
            }
        }
        // A body that falls off the level, and ends far from it, is followed only to its edge.
        let mut is_lost = vec![false; replay.names.len()];
        if let Some(stage) = union(starts).filter(|_| !fixed.is_empty() || tank.is_some()) {
            let [near, far] = [0.1, 1.2].map(|share| grown(stage, share * size(stage)));
            moving.iter().for_each(|(extent, body)| is_lost[body.number as usize] |= !far.overlaps(extent));
            moving.retain(|(extent, body)| !is_lost[body.number as usize] || near.overlaps(extent));
        }
        let action = union(moving.iter().map(|&(extent, _)| extent).chain(tank));
        // Scenery is shown whole if that costs little. A level or a planet is worth more than a wall.
        let is_worth = |extent, is_convex| {
            action.is_none_or(|action| size(action.union(&extent)) <= size(action) * if is_convex { 2.0 } else { 3.0 })
        };
        let whole = fixed.into_iter().filter_map(|(extent, is_convex)| is_worth(extent, is_convex).then_some(extent));
        let focus = union(whole.chain(action)).filter(|&focus| size(focus).is_normal());

        moving.retain(|(_, body)| !replay.look(body).is_scenery && !is_lost[body.number as usize]);
        // The golden ratio spreads the choice over both bodies and moments.
        let chosen =
            (0..SIGHTS).filter_map(|k| moving.get(((k as f32 * 0.618_034).fract() * moving.len() as f32) as usize));
        Self {
            focus: focus.unwrap_or(Aabb { min: -Vec3::ONE, max: Vec3::ONE }),
            sights: chosen.map(|(extent, _)| (extent.min + extent.max) * 0.5).collect(),
        }
    }
}

pub(crate) fn corners(Aabb { min, max }: Aabb<D3>) -> [Vec3; 8] {
    std::array::from_fn(|k| Vec3::from_fn(|axis| if k >> axis & 1 == 1 { max.get(axis) } else { min.get(axis) }))
}

fn union(boxes: impl IntoIterator<Item = Aabb<D3>>) -> Option<Aabb<D3>> {
    boxes.into_iter().reduce(|a, b| a.union(&b))
}

fn size(bounds: Aabb<D3>) -> f32 {
    (bounds.max - bounds.min).length()
}

fn grown(bounds: Aabb<D3>, by: f32) -> Aabb<D3> {
    Aabb { min: bounds.min - Vec3::splat(by), max: bounds.max + Vec3::splat(by) }
}
