//! Queries, against values that are worked out by hand.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use mote_physics::math::{Rotation, Vector};
use mote_physics::shape::{Heightfield2, Heightfield3};
use mote_physics::{
    Body, BodyId, BodyType, D2, D3, Dim, Error, Filter, Hit, Part, Pose, Quat, Ray, Rot2, Shape, Vec2, Vec3, World,
};

use crate::levels::*;
use crate::support::*;

in_both_dimensions!(
    overlap_is_exact_and_not_by_boxes,
    rays_from_inside,
    rays_through_seams_hit_the_face,
    casts_onto_seams_hit_the_face,
    a_ray_along_a_segment_hits_its_end,
    lists_keep_the_nearest_and_say_when_they_are_cut,
    a_scaled_level_is_hit_where_it_is,
    bad_queries_are_refused,
);

const DOWN: [f32; 3] = [0.0, -1.0, 0.0];

fn ray<D: Dim>(origin: [f32; 3], direction: [f32; 3]) -> Ray<D> {
    Ray::new(v::<D>(origin), v::<D>(direction))
}

#[track_caller]
fn hit<D: Dim>(world: &World<D>, ray: Ray<D>) -> Hit<D> {
    world.raycast(ray, Filter::ALL).unwrap().expect("the ray hits")
}

#[track_caller]
fn cast<D: Dim>(world: &World<D>, shape: TestShape<D>, ray: Ray<D>) -> Hit<D> {
    world.shapecast(&shape, D::Rotation::IDENTITY, ray, Filter::ALL).unwrap().expect("the cast hits")
}

#[test]
fn worked_values_in_2d() {
    let (mut world, [ground]) = weightless([fixed::<D2>(Shape::rect(400.0, 20.0), [0.0, -140.0, 0.0])]);
    let down = Ray::new([0.0, 100.0], [0.0, -1.0]);
    let found = hit(&world, down);
    assert_eq!(
        (found.body, found.distance, found.point, found.normal),
        (ground, 230.0, Vec2::new(0.0, -130.0), Vec2::Y)
    );
    let holding = |filter| world.point_query([0.0, -140.0], filter, &mut [BodyId::NONE; 4]).unwrap().to_vec();
    assert_eq!((holding(Filter::ALL), holding(Filter::ALL.exclude(ground))), (vec![ground], vec![]));

    let above = world.add_body(fixed(Shape::rect(40.0, 40.0), [0.0, 20.0, 0.0])).unwrap();
    let mut buffer = [Hit::EMPTY; 4];
    let hits = world.raycast_all(down, Filter::ALL, &mut buffer).unwrap();
    assert_eq!(hits.iter().map(|hit| (hit.body, hit.distance)).collect::<Vec<_>>(), [(above, 60.0), (ground, 230.0)]);
}

#[test]
fn worked_value_in_3d() {
    let (world, _) = weightless([fixed(Shape::cube(10.0, 1.0, 10.0), [0.0; 3])]);
    let found = cast(&world, Shape::cube(2.0, 1.0, 2.0), ray([0.0, 5.0, 0.0], DOWN));
    assert_near!(found.distance, 4.0, 1e-3);
    assert_near!(found.normal, Vec3::Y, 1e-3);
    assert_near!(found.point.y, 0.5, 1e-3);
}

#[test]
fn casts_onto_large_boxes() {
    for size in [10.0, 100.0, 1000.0] {
        let (world, _) = weightless([fixed(Shape::cube(size, 1.0, size), [0.0, -0.5, 0.0])]);
        let spot = |k: usize| size * 0.8 * (k as f32 / 19.0 - 0.5);
        for (n, shape) in (0..400).flat_map(|n| [(n, Shape::sphere(0.5)), (n, Shape::cube(1.0, 1.0, 1.0))]) {
            let found = cast(&world, shape, ray([spot(n % 20), 3.0, spot(n / 20)], DOWN));
            assert_near!(found.distance, 2.5, 1e-3);
            assert_near!(found.normal, Vec3::Y, 1e-3);
        }
    }
}

#[test]
fn a_cast_from_touching_hits_at_once() {
    let cube = Shape::cube(2.0, 2.0, 2.0);
    let found = cast(&weightless([fixed(cube, [0.0; 3])]).0, cube, ray([2.0, 0.0, 0.0], [-1.0, 0.0, 0.0]));
    assert_near!(found.distance, 0.0, 1e-4);
    assert_near!(found.normal, Vec3::X, 1e-4);
    assert_near!(found.point.x, 1.0, 1e-4);
}

#[test]
fn a_turned_square_lands_on_its_corner() {
    let ((world, _), down) = (weightless([floor::<D2>()]), Ray::new([1.0, 3.0], [0.0, -7.0]));
    let cast = |ray| world.shapecast(&Shape::rect(1.0, 1.0), FRAC_PI_4, ray, Filter::ALL).unwrap();
    assert_near!(cast(down).unwrap().distance, 3.0 - FRAC_1_SQRT_2, 1e-3);
    assert_near!(cast(down).unwrap().point, Vec2::X, 1e-3);
    assert_eq!(cast(down.max_distance(2.2)), None);
}

/// A ball of radius 1 reaches a face 0.9 away, but not a corner 1.13 away that lies inside its bounding box.
fn overlap_is_exact_and_not_by_boxes<D: LevelDim>() {
    let block = |size, at| fixed(D::cube(size), at);
    let (world, [face, _, inside]) =
        weightless([block(1.0, [1.4, 0.0, 0.0]), block(1.0, [-1.3, 1.3, 0.0]), block(0.1, [0.0; 3])]);
    assert_eq!(
        *world.overlap(&D::ball(1.0), Pose::IDENTITY, Filter::ALL, &mut [BodyId::NONE; 4]).unwrap(),
        [face, inside]
    );
}

fn rays_from_inside<D: LevelDim>() {
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|n| [0, 1, 2].map(|i| (2 * (n >> i & 1) - 1) as f32));
    let convex = [D::ball(1.0), D::cube(2.0), D::hull(&corners).unwrap(), Shape::capsule(1.0, 2.0)];
    let planet = Shape::field(keep(mote_physics::shape::SphericalHeightfield::new(1.0, |_| 0.0).max_slope(1.0)));
    let mut bodies: Vec<_> = convex.into_iter().chain([planet]).map(|shape| fixed(shape, [0.0; 3])).collect();
    bodies.push(fixed(D::cells([8; 3], 0.25, |_| true), [-1.0; 3]));
    bodies.extend((!is_3d::<D>()).then(|| fixed(trimesh([0, 1, 2, 1, 3, 2].map(|n| corners[n])), [0.0; 3])));
    for body in bodies {
        let (world, _) = weightless([body]);
        for start in [0.25, -0.6] {
            let outward = ray([start, 0.0, 0.0], [1.0, 0.0, 0.0]);
            assert_eq!(hit(&world, outward).distance, 0.0);
            let hollow = hit(&world, outward.solid(false));
            assert_near!(hollow.distance, 1.0 - start, 1e-4);
            assert_near!(hollow.normal, D::v(-1.0, 0.0, 0.0), 1e-3);
            assert_eq!(world.raycast(outward.solid(false).max_distance(0.7), Filter::ALL), Ok(None));
        }
    }
}

#[test]
fn ray_options() {
    let block = |x| fixed::<D2>(Shape::rect(1.0, 1.0), [x, 0.0, 0.0]);
    let (world, [sensor, near, far, remote]) = weightless([
        block(2.0).sensor(true).layers(1),
        block(4.0).layers(1),
        block(6.0).layers(1 << 31).collides_with(0),
        fixed(Shape::rect(1000.0, 1000.0), [2e6, 0.0, 0.0]).layers(1 << 7),
    ]);
    let (right, all) = (Ray::new([0.0, 0.0], [10.0, 0.0]), Filter::ALL);
    assert_near!(hit(&world, right).distance, 1.5, 1e-4);
    for (ray, filter, expected) in [
        (right, all, Some(sensor)),
        (right, all.sensors(false), Some(near)),
        (right, all.exclude(sensor), Some(near)),
        (right, all.layers(1 << 31), Some(far)),
        (right.max_distance(1.4), all, None),
        (right.max_distance(1.6), all, Some(sensor)),
        (right, all.layers(1 << 7), None),
        (right.max_distance(f32::INFINITY), all.layers(1 << 7), Some(remote)),
    ] {
        assert_eq!(world.raycast(ray, filter).unwrap().map(|hit| hit.body), expected, "{ray:?} {filter:?}");
    }
}

#[test]
fn queries_see_changes_with_no_step_between() {
    let block = |y| fixed::<D2>(Shape::rect(1.0, 1.0), [0.0, y, 0.0]);
    let (mut world, [first]) = weightless([block(0.0)]);
    let distance = |world: &World<D2>| hit(world, ray([0.0, 10.0, 0.0], DOWN)).distance;
    assert_eq!(distance(&world), 9.5);
    world.edit(first).set_position([0.0, 3.0]).unwrap();
    assert_eq!(distance(&world), 6.5);
    let late = world.add_body(block(6.0)).unwrap();
    assert_eq!(distance(&world), 3.5);
    world.remove_body(late).unwrap();
    assert_eq!(distance(&world), 6.5);
}

#[test]
fn samples_and_cells_lie_where_the_layout_says() {
    #[track_caller]
    fn below<D: Dim>(shape: TestShape<D>, x: f32, z: f32, height: f32, piece: u32) {
        let found = hit(&weightless([fixed(shape, [0.0; 3])]).0, ray([x, 9.0, z], DOWN));
        assert_near!(found.point.get(1), height, 1e-4);
        assert_eq!(found.piece, piece);
    }
    let profile = Shape::heightfield(keep(Heightfield2::new(&[0.0, 1.0, 3.0], 2.0)));
    below(profile, 1.0, 0.0, 0.5, 0);
    below(profile, 3.0, 0.0, 2.0, 1);
    let plane = Shape::heightfield(keep(Heightfield3::new(&[0.0, 1.0, 2.0, 4.0, 5.0, 6.0], 3, 2.0)));
    below(plane, 3.0, 0.5, 2.5, 2);
    below(plane, 0.5, 1.0, 2.25, 0);
    below(plane, 3.5, 1.5, 4.75, 3);
    let solid = |[x, y, z]: [u16; 3]| y == 0 || x == z;
    below(D2::cells([2; 3], 0.5, solid), 0.2, 0.0, 1.0, 2);
    below(D2::cells([2; 3], 0.5, solid), 0.7, 0.0, 0.5, 1);
    for (x, z, height, piece) in [(0.2, 0.2, 1.0, 2), (0.7, 0.2, 0.5, 1), (0.2, 0.7, 0.5, 4), (0.7, 0.7, 1.0, 7)] {
        below(D3::cells([2; 3], 0.5, solid), x, z, height, piece);
    }
}

/// Floors with their top at y = 0 and seams at every multiple of 0.1, which f32 cannot hold exactly.
fn fine_floors<D: LevelDim>() -> [TestBody<D>; 3] {
    [
        fixed(sheet(30, |i, j| [0.1 * i, 0.0, 0.1 * j]), [0.0; 3]),
        fixed(D::terrain(31, 0.1, |_, _| 0.0), [0.0; 3]),
        fixed(D::cells([30, 5, 30], 0.1, |_| true), [0.0, -0.5, 0.0]),
    ]
}

fn rays_through_seams_hit_the_face<D: LevelDim>() {
    for ground in fine_floors::<D>() {
        let (world, _) = weightless([ground]);
        for n in 0..29 * 29 {
            let target = D::v(0.1 * (1 + n % 29) as f32, 0.0, 0.1 * (1 + n / 29) as f32);
            for away in [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [-3.0, 3.0, -3.0], [50.0, 7.0, -20.0]].map(v::<D>) {
                let found = hit(&world, Ray::new(target + away, -away));
                assert_near!(found.point, target, 1e-4);
                assert_near!(found.normal, D::Vector::axis(1), 1e-6);
            }
        }
    }
}

fn casts_onto_seams_hit_the_face<D: LevelDim>() {
    for ground in fine_floors::<D>() {
        let (world, _) = weightless([ground]);
        for (n, shape) in (0..40).flat_map(|n| [(n, D::ball(0.1)), (n, D::cube(0.2))]) {
            let (x, z) = (1.0 + 0.025 * n as f32, 1.0 + 0.1 * (n % 7) as f32);
            // From above, aslant, from touching and from overlap.
            for (height, run, distance) in
                [(0.6, 0.0, 0.5), (0.6, 1.0, 0.5 / FRAC_1_SQRT_2), (0.1, 1.0, 0.0), (0.09, 1.0, 0.0)]
            {
                let found = cast(&world, shape, ray([x, height, z], [run, -1.0, 0.0]));
                assert_near!(found.distance, distance, 1e-4);
                assert_near!(found.normal, D::Vector::axis(1), 1e-3);
                assert_near!(found.point.get(1), 0.0, 1e-4);
            }
        }
    }
}

fn a_ray_along_a_segment_hits_its_end<D: LevelDim>() {
    let (world, _) = weightless([fixed::<D>(polyline([[3.0, 4.0, 0.0], [6.0, 8.0, 0.0], [9.0, 12.0, 0.0]]), [0.0; 3])]);
    let found = hit(&world, ray([0.0; 3], [3.0, 4.0, 0.0]));
    assert_near!(found.distance, 5.0, 1e-5);
    assert_near!(found.normal, D::v(-0.6, -0.8, 0.0), 1e-6);
    assert_eq!(hit(&world, ray([12.0, 16.0, 0.0], [-3.0, -4.0, 0.0])).piece, 1);
}

fn lists_keep_the_nearest_and_say_when_they_are_cut<D: LevelDim>() {
    let parts = slice([9.0, 0.0].map(|x| Part::new(D::ball(0.5)).at(D::v(x, 0.0, 0.0))));
    let ball = |x| fixed(D::ball(0.5), [x, 0.0, 0.0]);
    let (world, [c, a, b]) =
        weightless([ball(6.0), Body::with_parts(BodyType::Static, parts).at(D::v(2.0, 0.0, 0.0)), ball(4.0)]);
    for room in 0..5 {
        let (mut hits, mut bodies) = (vec![Hit::EMPTY; room], vec![BodyId::NONE; room]);
        let hits = world.raycast_all(ray([0.0; 3], [1.0, 0.0, 0.0]), Filter::ALL, &mut hits).unwrap();
        let found: Vec<_> = hits.iter().map(|hit| (hit.body, hit.part, hit.distance)).collect();
        assert_eq!((&found[..], hits.is_cut()), (&[(a, 1, 1.5), (b, 0, 3.5), (c, 0, 5.5)][..room.min(3)], room < 3));
        let bodies = world.overlap(&D::ball(20.0), Pose::IDENTITY, Filter::ALL, &mut bodies).unwrap();
        assert_eq!((&*bodies, bodies.is_cut()), (&[c, a, b][..room.min(3)], room < 3));
    }
}

fn a_scaled_level_is_hit_where_it_is<D: LevelDim>() {
    // y = x becomes y = 3x / 4.
    let (mut world, [ramp]) = weightless([fixed(D::terrain(3, 1.0, |x, _| x as f32), [0.0; 3])]);
    world.rescale_body(ramp, D::v(4.0, 3.0, 2.0)).unwrap();
    let found = hit(&world, ray([6.0, 9.0, 3.0], DOWN));
    assert_near!(found.distance, 4.5, 1e-5);
    assert_near!(found.normal, D::v(-0.6, 0.8, 0.0), 1e-5);
    assert_near!(cast(&world, D::ball(0.8), ray([6.0, 9.0, 3.0], DOWN)).distance, 3.5, 1e-4);
}

fn bad_queries_are_refused<D: LevelDim>() {
    let (mut world, [gone]) = weightless([floor::<D>()]);
    world.remove_body(gone).unwrap();
    let down = ray([0.0; 3], DOWN);
    for (ray, filter, error) in [
        (ray([f32::NAN; 3], DOWN), Filter::ALL, Error::NotFinite("origin")),
        (ray([0.0; 3], [0.0; 3]), Filter::ALL, Error::ZeroLength("direction")),
        (down.max_distance(-1.0), Filter::ALL, Error::Negative("max_distance")),
        (down.max_distance(f32::NAN), Filter::ALL, Error::NotFinite("max_distance")),
        (down, Filter::ALL.exclude(gone), Error::StaleHandle),
    ] {
        assert_eq!(world.raycast(ray, filter), Err(error));
        assert_eq!(world.raycast_all(ray, filter, &mut []).err(), Some(error));
        assert_eq!(world.shapecast(&D::ball(1.0), D::Rotation::IDENTITY, ray, filter), Err(error));
    }
    for shape in [D::ball(-1.0), D::terrain(2, 1.0, |_, _| 0.0)] {
        assert!(world.shapecast(&shape, D::Rotation::IDENTITY, down, Filter::ALL).is_err());
        assert!(world.overlap(&shape, Pose::IDENTITY, Filter::ALL, &mut []).is_err());
    }
    assert!(world.point_query(v::<D>([f32::INFINITY; 3]), Filter::ALL, &mut []).is_err());
}

#[test]
fn a_cast_needs_a_rotation() {
    let flat = weightless([floor::<D2>()]).0.shapecast(
        &Shape::circle(1.0),
        Rot2::from_angle(f32::NAN),
        ray([0.0; 3], DOWN),
        Filter::ALL,
    );
    let deep = weightless([floor::<D3>()]).0.shapecast(
        &Shape::sphere(1.0),
        Quat::new(0.0, 0.0, 0.0, 0.0),
        ray([0.0; 3], DOWN),
        Filter::ALL,
    );
    assert_eq!((flat.err(), deep.err()), (Some(Error::NotFinite("rotation")), Some(Error::ZeroLength("rotation"))));
}
