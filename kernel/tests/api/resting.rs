//! Every dynamic shape comes to rest on every other shape, and hulls weigh what they should.

use mote_physics::math::{Vector, sin};
use mote_physics::shape::{Field, Heightfield2, SphericalHeightfield, Union};
use mote_physics::{Axes, Body, D2, D3, Dim, Filter, Gravity, Ray, Shape, Vec2, Vec3};

use crate::levels::*;
use crate::support::*;

in_both_dimensions!(
    every_shape_rests_on_every_other,
    what_encloses_nothing_needs_a_mass,
    a_ball_rests_at_its_radius_on_a_planet,
    bodies_settle_on_a_planet_with_hills_and_a_sea,
    queries_hit_the_true_surface_of_a_planet,
    a_box_rests_in_a_hollow_field,
);

/// The solid below y = 0, by a field that understates.
struct HalfSpace<D>(std::marker::PhantomData<D>);

impl<D: Dim> Field for HalfSpace<D> {
    type Space = D;

    fn distance(&self, point: D::Vector) -> f32 {
        0.3 * point.get(1)
    }

    fn normal(&self, _: D::Vector) -> D::Vector {
        D::Vector::axis(1)
    }
}

/// A shape, where its origin goes so that it is centred above (0, 0, 0) with its bottom there, and how high it is.
struct Entry<D: Dim> {
    name: &'static str,
    shape: TestShape<D>,
    origin: [f32; 3],
    height: f32,
    /// Whether its top and its bottom are flat. A point does not stay on a point.
    flat: [bool; 2],
}

/// Every shape that can be dynamic, about `size` wide.
fn solids<D: LevelDim>(size: f32) -> Vec<Entry<D>> {
    let half = 0.5 * size;
    let entry = |name, shape, flat| Entry { name, shape, origin: [0.0, half, 0.0], height: size, flat };
    let frustum = [0, 1, 2, 3, 4, 5, 6, 7]
        .map(|n| [1, 2, 4].map(|bit| if n & bit == 0 { -half } else { half }))
        .map(|[x, y, z]| if y > 0.0 { [0.7 * x, y, 0.7 * z] } else { [x, y, z] });
    let square = [[-half, -half], [half, -half], [half, half], [-half, -half], [half, half], [-half, half]];
    let ring = [[-half, -half], [half, -half], [half, half], [-half, half], [-half, -half]];
    let mut entries = vec![
        entry("ball", D::ball(half), [false; 2]),
        entry("box", D::cube(size), [true; 2]),
        entry("capsule", Shape::capsule(0.3 * size, 0.4 * size), [false; 2]),
        entry("hull", D::hull(&frustum).unwrap(), [true; 2]),
        entry("closed sheet", shell([size; 3], 2), [true; 2]),
        Entry { origin: [-half, 0.0, -half], ..entry("voxels", D::cells([2; 3], half, |_| true), [true; 2]) },
        Entry {
            origin: [0.0; 3],
            height: 0.0,
            ..entry("open sheet", sheet(2, |i, j| [half * (i - 1.0), 0.0, half * (j - 1.0)]), [true; 2])
        },
    ];
    if let [cylinder, cone] = D::turned_shapes(half, size)[..] {
        entries.extend([entry("cylinder", cylinder, [true; 2]), entry("cone", cone, [false, true])]);
        // Its middle is open, so the ring has a bar across.
        let wire = polyline(ring.into_iter().chain([[half, half]]).map(|[x, z]| [x, 0.0, z]));
        entries.push(Entry { origin: [0.0; 3], height: 0.0, ..entry("wire", wire, [false, false]) });
    } else {
        entries.push(entry("filled mesh", trimesh(square.map(|[x, y]| [x, y, 0.0])), [true; 2]));
    }
    entries
}

fn every_shape_rests_on_every_other<D: LevelDim>() {
    let mut grounds = solids::<D>(4.0);
    let flat = |name, shape, origin| Entry { name, shape, origin, height: 0.0, flat: [true; 2] };
    grounds.push(flat("heightfield", D::terrain(9, 0.5, |_, _| 0.0), [-2.0, 0.0, -2.0]));
    grounds.push(flat("field", Shape::field(keep(HalfSpace(std::marker::PhantomData))), [0.0; 3]));
    grounds.push(flat(
        "planet",
        Shape::field(keep(SphericalHeightfield::new(10.0, |_| 0.0).max_slope(1.0))),
        [0.0, -10.0, 0.0],
    ));
    let mut faults = Vec::new();
    for ground in &grounds {
        for dropped in solids::<D>(0.8) {
            // On a flat top it is free, but for a capsule, which would fall over. On a point it is guided.
            let [x, y, z] = dropped.origin;
            let mut body = Body::dynamic(dropped.shape).at(D::v(x, y + ground.height + 0.5, z)).mass(1.0);
            if !ground.flat[0] {
                body = body.lock_translation(Axes::X.with(Axes::Z));
            }
            if !ground.flat[0] || dropped.name == "capsule" {
                body = body.lock_rotation(Axes::ALL);
            }
            let (mut world, [_, id]) = scene([Body::fixed(ground.shape).at(v::<D>(ground.origin)), body]);
            world.run(180);
            let body = world.get(id);
            // The middle of its underside, which stays put if it tilts a little on a planet.
            let error = body.to_world(D::v(-x, -y, -z)).get(1) - ground.height;
            if error.abs() > 0.006 || !body.is_asleep() {
                faults.push(format!(
                    "{} on {}: off by {error}, at speed {}",
                    dropped.name,
                    ground.name,
                    body.velocity().length()
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("; "));
}

fn what_encloses_nothing_needs_a_mass<D: LevelDim>() {
    let (mut world, []) = weightless::<D, 0>([]);
    let open = Body::dynamic(sheet(2, |i, j| [i, i * i, j]));
    assert!(world.add_body(open).is_err() && world.add_body(open.mass(2.0)).is_ok());
    for shape in [D::terrain(2, 1.0, |_, _| 0.0), Shape::field(keep(HalfSpace(std::marker::PhantomData)))] {
        assert!(
            world.add_body(Body::dynamic(shape).mass(1.0)).is_err() && world.add_body(Body::kinematic(shape)).is_ok()
        );
    }
}

fn central<D: Dim>() -> Gravity<D> {
    Gravity::Central { center: D::Vector::ZERO, strength: G }
}

fn hills<D: Dim>() -> impl Field<Space = D> + Copy {
    SphericalHeightfield::new(10.0, |up: D::Vector| 0.3 * sin(4.0 * up.get(0))).max_slope(0.12)
}

fn a_ball_rests_at_its_radius_on_a_planet<D: LevelDim>() {
    let up = if is_3d::<D>() { D::v(2.0, -3.0, 6.0) / 7.0 } else { D::v(0.6, -0.8, 0.0) };
    for max_slope in [0.0, 1.0, 20.0] {
        let planet = Shape::field(keep(SphericalHeightfield::new(10.0, |_| 0.0).max_slope(max_slope)));
        let (mut world, [_, ball]) = scene([Body::fixed(planet), Body::dynamic(D::ball(0.5)).at(up * 13.0)]);
        world.set_gravity(central()).unwrap();
        world.run(360);
        assert_near!(world.get(ball).position(), up * 10.5, 0.005);
        assert!(world.get(ball).is_asleep());
    }
}

fn bodies_settle_on_a_planet_with_hills_and_a_sea<D: LevelDim>() {
    let planet = keep(Union::new(hills::<D>(), SphericalHeightfield::new(9.9, |_| 0.0)));
    for seed in 0..24 {
        let mut random = Random(seed);
        let body = Body::dynamic(random.convex::<D>(1.5))
            .at(random.direction::<D::Vector>() * 12.0)
            .rotation(random.rotation::<D::Rotation>());
        // Nothing else would stop a ball.
        let (mut world, [ground, id]) = scene([Body::fixed(Shape::field(planet)), body.angular_damping(2.0)]);
        world.set_gravity(central()).unwrap();
        world.run(3000);
        let body = world.get(id);
        let shape = body.part(0).unwrap().shape();
        assert!(body.is_asleep(), "seed {seed}: {shape:?} moves at {:?}", body.velocity());
        // Points of the true surface, about the body: the nearest must be just on it.
        let mut nearest = f32::MAX;
        for _ in 0..4000 {
            let point = planet.surface_point(body.position() + random.vector(1.0));
            let up = point / point.length();
            let hit = world.raycast(Ray::new(point - up, up), Filter::ALL.exclude(ground)).unwrap();
            nearest = nearest.min(hit.map_or(f32::MAX, |hit| hit.distance - 1.0));
        }
        assert!(nearest > -0.003 && body.contacts().count() > 0, "seed {seed}: {shape:?} is {nearest} from the ground");
    }
}

/// On h = 0.3 sin(4x) the north pole is at radius 10, where the ground rises 0.12 along +x.
fn queries_hit_the_true_surface_of_a_planet<D: LevelDim>() {
    let planet = keep(hills::<D>());
    let (mut world, [ground]) = weightless([Body::fixed(Shape::field(planet))]);
    let (up, normal) = (D::Vector::axis(1), D::v(-0.12, 1.0, 0.0).normalized().unwrap());
    let hit = world.raycast(Ray::new(up * 20.0, -up), Filter::ALL).unwrap().unwrap();
    assert_near!(hit.distance, 10.0, 1e-4);
    assert_near!(hit.normal, normal, 1e-3);
    let holds = |y: f32| world.point_query(up * y, Filter::ALL, &mut [ground]).unwrap().len();
    assert_eq!((holds(9.99), holds(10.01)), (1, 0));
    let ray = Ray::new(up * 10.0 + normal * 5.0, -normal);
    let hit = world.shapecast(&D::ball(0.5), D::about_z(0.0), ray, Filter::ALL).unwrap().unwrap();
    assert_near!(hit.distance, 4.5, 1e-3);
    assert_near!(hit.point, up * 10.0, 0.01);

    // Rays that skim the hills, against a walk in steps of 5 mm.
    let mut random = Random(0);
    for _ in 0..200 {
        let (above, aside) = (random.direction::<D::Vector>(), random.direction::<D::Vector>());
        let direction = (aside - above * above.dot(aside)).normalized().unwrap();
        let origin = above * random.within(9.6, 10.4) - direction * 6.0;
        let first =
            |depth: f32| (0..2400).map(|k| 0.005 * k as f32).find(|&t| planet.distance(origin + direction * t) < depth);
        let distance =
            world.raycast(Ray::new(origin, direction), Filter::ALL).unwrap().map_or(f32::MAX, |hit| hit.distance);
        assert!((first(1e-3).unwrap_or(f32::MAX) - 0.005..=first(-1e-3).unwrap_or(f32::MAX)).contains(&distance));
    }
    world.rescale_body(ground, D::Vector::splat(1.5)).unwrap();
    assert_near!(world.raycast(Ray::new(up * 20.0, -up), Filter::ALL).unwrap().unwrap().distance, 5.0, 1e-4);
}

/// In a round cave of radius R its lower corners, c from its axis, are √(R² − c²) below the centre.
fn a_box_rests_in_a_hollow_field<D: LevelDim>() {
    struct Cave<D>(std::marker::PhantomData<D>);
    impl<D: Dim> Field for Cave<D> {
        type Space = D;
        fn distance(&self, point: D::Vector) -> f32 {
            0.5 * (2.0 - point.length())
        }
        fn normal(&self, point: D::Vector) -> D::Vector {
            (-point).normalized().unwrap_or(D::Vector::axis(1))
        }
    }
    let cave = Body::fixed(Shape::field(keep(Cave(std::marker::PhantomData))));
    let (mut world, [_, body]) = scene([cave, Body::dynamic(D::cube(1.0)).at(D::v(0.0, -1.0, 0.0))]);
    world.run(180);
    let squared: f32 = if is_3d::<D>() { 0.5 } else { 0.25 };
    assert_near!(world.get(body).position().length(), (4.0 - squared).sqrt() - 0.5, 0.002);
    assert!(world.get(body).is_asleep());
}

#[test]
fn a_plank_rests_across_two_crests_of_a_field() {
    static CRESTS: Heightfield2 = Heightfield2::new(&[0.0, 0.0, 0.3, 0.0, 0.3, 0.0, 0.0], 1.0);
    let plank = Body::dynamic(Shape::rect(3.0, 0.2)).at([3.1, 0.6]);
    let (mut world, [_, body]) = scene([Body::fixed(Shape::field(&CRESTS)), plank]);
    world.run(180);
    assert_near!(world.get(body).position(), Vec2::new(3.1, 0.4), 0.01);
    assert!(world.get(body).is_asleep());
}

/// An impulse through the centroid gives no spin. One beside it measures the inertia.
#[test]
fn a_hull_of_a_doubled_lattice_is_a_cube() {
    let lattice: Vec<_> = (0..54).map(|n| [n / 2 % 3, n / 6 % 3, n / 18].map(|i| i as f32 - 1.0)).collect();
    let (mut world, [body]) = weightless([moving(D3::hull(&lattice).unwrap(), [0.0; 3])]);
    world.edit(body).apply_impulse_at(Vec3::Y, Vec3::X).unwrap();
    world.run(1);
    assert_near!(world.get(body).mass(), 8.0, 1e-4);
    assert_near!(1.0 / world.get(body).angular_velocity().z, 16.0 / 3.0, 0.001);

    let flat = lattice.iter().copied().filter(|point| point[1] == 0.0).collect();
    let tiny = lattice.iter().map(|point| point.map(|x| x * 1e-22)).collect();
    for points in [flat, vec![[0.0; 3], [1.0; 3], [2.0; 3]], vec![[1.0, 2.0, 3.0]], tiny] {
        assert!(D3::hull(&points).and_then(|shape| world.add_body(Body::dynamic(shape))).is_err());
    }
}

#[test]
fn a_hull_far_from_its_origin_keeps_its_mass_properties() {
    let (mass, inertia, c) = (0.25, 0.25 * 0.25 / 6.0, 20_000.0);
    let square =
        D2::hull(&[[-0.25, -0.25], [-0.25, 0.25], [0.25, -0.25], [0.25, 0.25]].map(|[x, y]| [c + x, c + y, 0.0]))
            .unwrap();
    let spin_after = |pushes: &[([f32; 2], [f32; 2])]| {
        let (mut world, [body]) = weightless([moving(square, [0.0; 3])]);
        pushes.iter().for_each(|&(impulse, point)| world.edit(body).apply_impulse_at(impulse, point).unwrap());
        world.run(1);
        assert_near!(world.get(body).mass(), mass, 1e-4);
        world.get(body).angular_velocity()
    };
    assert_near!(
        spin_after(&[([0.0, 2.0 * inertia], [c + 0.25, c]), ([0.0, -2.0 * inertia], [c - 0.25, c])]),
        1.0,
        0.01
    );
    for impulse in [[mass, 0.0], [0.0, mass]] {
        assert_near!(spin_after(&[(impulse, [c, c])]) * inertia / mass, 0.0, 0.004);
    }
}
