//! Every query against brute force: an `f64` distance to every shape and piece, with no tree.

use std::f64::consts::PI;

use mote_physics::math::{Aabb, Rotation, Vector};
use mote_physics::shape::{Piece, SphericalHeightfield};
use mote_physics::{Body, BodyId, Dim, Filter, Form, Hit, Pose, Ray, Shape, World};

use crate::levels::*;
use crate::support::*;

in_both_dimensions!(rays, ball_casts, casts_end_at_the_first_overlap, points_and_overlaps);

type P = [f64; 3];

/// Answers may be those of a world whose shapes are this much larger or smaller.
const ERROR: f64 = 2e-4;

fn wide<V: Vector>(v: V) -> P {
    [0, 1, 2].map(|i| v.get(i).into())
}

fn along(a: P, b: P, k: f64) -> P {
    [a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2]]
}

fn dot(a: P, b: P) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: P, b: P) -> P {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn to_segment(p: P, a: P, b: P) -> f64 {
    let (edge, arm) = (along(b, a, -1.0), along(p, a, -1.0));
    let rest = along(arm, edge, -(dot(arm, edge) / dot(edge, edge).max(1e-30)).clamp(0.0, 1.0));
    dot(rest, rest).sqrt()
}

/// To a flat convex polygon. In 2D that is 0 inside it.
fn to_polygon(p: P, corners: &[P]) -> f64 {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    let normal = edges().fold([0.0; 3], |sum, (&a, &b)| along(sum, cross(a, b), 1.0));
    if edges().all(|(&a, &b)| dot(cross(along(b, a, -1.0), along(p, a, -1.0)), normal) > 0.0) {
        return dot(along(p, corners[0], -1.0), normal).abs() / dot(normal, normal).sqrt();
    }
    edges().map(|(&a, &b)| to_segment(p, a, b)).fold(f64::MAX, f64::min)
}

fn to_box(p: P, low: P, high: P) -> f64 {
    let outside = [0, 1, 2].map(|i| (low[i] - p[i]).max(p[i] - high[i]).max(0.0));
    dot(outside, outside).sqrt()
}

/// A body, and the distance from a point in its frame to it: 0 inside.
struct Known<D: Dim> {
    id: BodyId,
    pose: Pose<D>,
    layers: u32,
    sensor: bool,
    distance: Box<dyn Fn(P) -> f64>,
}

fn distance_to<D: Dim>(shape: &TestShape<D>) -> Box<dyn Fn(P) -> f64> {
    let profile = |corners: Vec<[f32; 2]>| -> Box<dyn Fn(P) -> f64> {
        let corners: Vec<P> = corners.into_iter().map(|[x, y]| [x.into(), y.into(), 0.0]).collect();
        Box::new(move |p| to_polygon([p[0].hypot(p[2]), p[1], 0.0], &corners))
    };
    match shape.form() {
        Form::Ball { radius } => Box::new(move |p| (dot(p, p).sqrt() - f64::from(radius)).max(0.0)),
        Form::Box { size } => Box::new(move |p| to_box(p, wide(size * -0.5), wide(size * 0.5))),
        Form::Capsule { radius, height } => {
            let end = |side: f32| [0.0, (0.5 * side * height).into(), 0.0];
            let (top, bottom) = (end(1.0), end(-1.0));
            Box::new(move |p| (to_segment(p, top, bottom) - f64::from(radius)).max(0.0))
        }
        Form::Cylinder { radius: r, height: h } => {
            profile(vec![[-r, -h / 2.0], [r, -h / 2.0], [r, h / 2.0], [-r, h / 2.0]])
        }
        Form::Cone { radius: r, height: h } => profile(vec![[-r, -h / 2.0], [r, -h / 2.0], [0.0, h / 2.0]]),
        Form::Hull { hull, .. } => {
            // The nearest point is on a triangle of some three corners.
            let corners: Vec<P> = hull.vertices().iter().map(|&corner| wide(corner)).collect();
            let planes: Vec<(P, f64)> =
                hull.planes().iter().map(|plane| (wide(plane.normal), plane.offset.into())).collect();
            let triples = (0..corners.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
            let triangles: Vec<_> = triples.map(|triple| triple.map(|i| corners[i])).collect();
            Box::new(move |p| match planes.iter().all(|&(normal, offset)| dot(normal, p) <= offset) {
                true => 0.0,
                false => triangles.iter().map(|corners| to_polygon(p, corners)).fold(f64::MAX, f64::min),
            })
        }
        // The only field here is a smooth planet.
        Form::Field { field, .. } => {
            distance_to(&Shape::<D>::capsule(field.surface_point(D::Vector::axis(0)).length(), 0.0))
        }
        _ => {
            let mut pieces = Vec::new();
            shape.pieces(&Aabb { min: D::Vector::splat(-1e3), max: D::Vector::splat(1e3) }, |_, piece| {
                pieces.push(*piece)
            });
            let to_piece = |p, piece: &Piece<D>| match *piece {
                Piece::Segment([a, b]) => to_segment(p, wide(a), wide(b)),
                Piece::Triangle(corners) => to_polygon(p, &corners.map(wide)),
                Piece::Cell([low, high]) => to_box(p, wide(low), wide(high)),
                _ => unreachable!(),
            };
            Box::new(move |p| pieces.iter().map(|piece| to_piece(p, piece)).fold(f64::MAX, f64::min))
        }
    }
}

impl<D: Dim> Known<D> {
    fn distance(&self, point: D::Vector) -> f64 {
        (self.distance)(wide(self.pose.to_local(point)))
    }

    /// How far a ball goes before it touches, by steps that are as long as the gap. Infinite if it misses.
    fn trace(&self, origin: D::Vector, direction: D::Vector, radius: f64) -> f64 {
        let (origin, direction) = (wide(self.pose.to_local(origin)), wide(self.pose.rotation.unrotate(direction)));
        let mut travelled = 0.0;
        while travelled < 40.0 {
            let gap = (self.distance)(along(origin, direction, travelled)) - radius.max(0.0);
            if gap < 1e-8 {
                return travelled;
            }
            travelled += gap;
        }
        f64::INFINITY
    }
}

/// Shapes of every kind, strewn about, of which some have been moved or removed since.
fn random_world<D: LevelDim>(random: &mut Random) -> (World<'static, D>, Vec<Known<D>>) {
    let mut shapes: Vec<_> = (0..10).map(|_| random.convex::<D>(2.0)).collect();
    let mut point = || [(); 3].map(|()| random.within(-1.5, 1.5));
    shapes.extend([polyline((0..8).map(|_| point())), trimesh((0..21).map(|_| point()))]);
    shapes.push(D::terrain(5, 0.7, |_, _| random.within(-0.5, 0.5)).scaled(D::v(1.5, 0.7, 1.0)).unwrap());
    shapes.push(D::cells([5, 4, 3], 0.6, |_| random.below(3) == 0));
    shapes.push(Shape::field(keep(SphericalHeightfield::new(0.9, |_| 0.2).max_slope(random.within(0.0, 2.0)))));

    let (mut world, mut known) = (world(), Vec::new());
    for shape in shapes {
        let (layers, sensor) = (1 << random.below(3), random.below(4) == 0);
        let id = world
            .add_body(Body::fixed(shape).layers(layers).sensor(sensor).at(random.vector::<D::Vector>(5.0)))
            .unwrap();
        known.push(Known { id, pose: Pose::IDENTITY, layers, sensor, distance: distance_to(&shape) });
    }
    world.remove_body(known.remove(random.below(10)).id).unwrap();
    for body in &mut known {
        body.pose = Pose { position: random.vector(4.0), rotation: random.rotation() };
        world.edit(body.id).set_pose(body.pose).unwrap();
    }
    (world, known)
}

struct Question<'k, D: Dim> {
    filter: Filter,
    /// The bodies that pass the filter.
    seen: Vec<&'k Known<D>>,
    origin: D::Vector,
    direction: D::Vector,
    reach: f32,
}

impl<D: Dim> Question<'_, D> {
    fn ray(&self) -> Ray<D> {
        Ray::new(self.origin, self.direction * 3.0).max_distance(self.reach)
    }

    /// Checks the hit, or the miss, of a ball on the nearest of these bodies.
    fn check(&self, hit: Option<&Hit<D>>, bodies: &[&Known<D>], radius: f64) {
        let first = |radius| {
            bodies.iter().map(|body| body.trace(self.origin, self.direction, radius)).fold(f64::INFINITY, f64::min)
        };
        let (early, late) = (first(radius + ERROR), first(radius - ERROR));
        let Some(hit) = hit else { return assert!(late + ERROR > self.reach.into(), "missed what is {late} away") };
        assert!((early - ERROR..=late + ERROR).contains(&hit.distance.into()), "{hit:?} is not in {early}..{late}");
        assert!(hit.distance <= self.reach && (hit.normal.length() - 1.0).abs() < 1e-4, "{hit:?}");
        let body = bodies.iter().find(|body| body.id == hit.body).unwrap();
        assert!(body.distance(hit.point) < ERROR, "{hit:?}");
        if hit.distance > 0.0 {
            assert_near!(hit.point + hit.normal * radius as f32, self.origin + self.direction * hit.distance, 2e-3);
            assert!(hit.normal.dot(self.direction) <= 1e-3, "{hit:?}");
        }
    }
}

fn ask<D: LevelDim>(worlds: u64, mut check: impl FnMut(&World<D>, &Question<D>, &mut Random) -> bool) {
    let mut answered = 0;
    for seed in 0..worlds {
        let mut random = Random(seed);
        let (world, known) = random_world::<D>(&mut random);
        for _ in 0..50 {
            let (layers, sensors, excluded) =
                (7 - random.below(3) as u32, random.below(3) > 0, known[random.below(known.len())].id);
            let filter = Filter::ALL.layers(layers).sensors(sensors).exclude(excluded);
            let seen = known
                .iter()
                .filter(|body| body.layers & layers != 0 && (sensors || !body.sensor) && body.id != excluded);
            let origin = random.vector::<D::Vector>(5.0);
            let direction =
                (known[random.below(known.len())].pose.position + random.vector(1.0) - origin).normalized().unwrap();
            let question =
                Question { filter, seen: seen.collect(), origin, direction, reach: random.within(0.0, 20.0) };
            answered += u64::from(check(&world, &question, &mut random));
        }
    }
    assert!(answered > 3 * worlds, "only {answered} queries found anything");
}

fn rays<D: LevelDim>() {
    ask::<D>(20, |world, question, _| {
        let hit = world.raycast(question.ray(), question.filter).unwrap();
        let mut buffer = [Hit::EMPTY; 16];
        let all = world.raycast_all(question.ray(), question.filter, &mut buffer).unwrap();
        assert_eq!(all.first().map(|hit| hit.body), hit.map(|hit| hit.body));
        assert!(all.is_sorted_by_key(|hit| hit.distance) && !all.is_cut());
        assert_eq!(question.seen.iter().filter(|body| all.iter().any(|hit| hit.body == body.id)).count(), all.len());
        question.check(hit.as_ref(), &question.seen, 0.0);
        for &body in &question.seen {
            question.check(all.iter().find(|hit| hit.body == body.id), &[body], 0.0);
        }
        // The normal is the gradient of the distance.
        for hit in all.iter().filter(|hit| hit.distance > 0.0) {
            let body = question.seen.iter().find(|body| body.id == hit.body).unwrap();
            assert!(body.distance(hit.point + hit.normal * 1e-4) > 1e-4 * (PI / 8.0).cos() - 2e-5, "{hit:?}");
        }
        hit.is_some()
    });
}

fn ball_casts<D: LevelDim>() {
    ask::<D>(20, |world, question, random| {
        let radius = random.within(0.02, 0.5);
        let hit = world.shapecast(&D::ball(radius), D::Rotation::IDENTITY, question.ray(), question.filter).unwrap();
        question.check(hit.as_ref(), &question.seen, radius.into());
        hit.is_some()
    });
}

/// For other shapes: the way is free for a slightly smaller one, and the hit's point is on both.
fn casts_end_at_the_first_overlap<D: LevelDim>() {
    ask::<D>(12, |world, question, random| {
        let (shape, rotation) = (random.convex::<D>(1.0), random.rotation::<D::Rotation>());
        let hit = world.shapecast(&shape, rotation, question.ray(), question.filter).unwrap();
        let overlaps = |scale: f32, distance: f32| {
            let pose = Pose { position: question.origin + question.direction * distance, rotation };
            let shape = shape.scaled(D::Vector::splat(scale)).unwrap();
            world.overlap(&shape, pose, question.filter, &mut [BodyId::NONE; 16]).unwrap().to_vec()
        };
        let end = hit.map_or(question.reach, |hit| hit.distance);
        assert!(end == 0.0 || (0..=40).all(|k| overlaps(0.99, end * k as f32 / 40.0).is_empty()), "{hit:?}");
        let Some(hit) = hit else { return false };
        assert!(overlaps(1.01, end).contains(&hit.body), "{hit:?}");
        if end > 0.0 {
            let pose = Pose::<D> { position: question.origin + question.direction * end, rotation };
            assert!(distance_to(&shape)(wide(pose.to_local(hit.point))) < 1e-3, "{hit:?}");
            assert!(question.seen.iter().any(|body| body.id == hit.body && body.distance(hit.point) < 1e-3), "{hit:?}");
        }
        true
    });
}

fn points_and_overlaps<D: LevelDim>() {
    ask::<D>(60, |world, question, random| {
        let (radius, filter, mut buffer) = (random.within(0.05, 2.0), question.filter, [BodyId::NONE; 16]);
        let point =
            question.seen.get(random.below(16)).map_or(question.origin, |body| body.pose.position + random.vector(0.8));
        let holding = world.point_query(point, filter, &mut buffer).unwrap().to_vec();
        let touched = world.overlap(&D::ball(radius), Pose::at(point), filter, &mut buffer).unwrap().to_vec();
        for (found, radius) in [(&holding, 0.0), (&touched, f64::from(radius))] {
            let within = |radius: f64| {
                question.seen.iter().filter(move |body| body.distance(point) <= radius.max(0.0)).map(|body| body.id)
            };
            assert!(within(radius - ERROR).all(|id| found.contains(&id)), "{point:?}, {radius}: {found:?}");
            assert!(
                found.iter().all(|&id| within(radius + ERROR).any(|near| near == id)),
                "{point:?}, {radius}: {found:?}"
            );
        }
        !holding.is_empty()
    });
}
