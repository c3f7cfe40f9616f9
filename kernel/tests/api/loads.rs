//! Heavy bodies come to rest on light ones, however many points share the load.

use mote_physics::math::Vector;
use mote_physics::*;

use crate::support::*;

in_both_dimensions!(
    a_crate_rests_on_a_light_stand,
    a_row_of_crates_rests_on_a_light_tray,
    a_pair_that_swaps_weights_goes_on_touching,
);

const STEPS: usize = 300;

fn block<D: TestDim>([width, height, depth]: [f32; 3], [x, y, z]: [f32; 3]) -> Part<'static, D> {
    Part::new(D::cuboid(width, height, depth)).at(D::v(x, y, z))
}

/// Where the legs or tiles lie across the depth.
fn sides<D: TestDim>() -> &'static [f32] {
    if D::DIMENSION == 3 { &[-1.0, 1.0] } else { &[0.0] }
}

/// One slab or many tiles, with their tops at y = -0.6.
fn ground<D: TestDim>(tiled: bool) -> World<'static, D> {
    let mut world = world::<D>();
    if !tiled {
        world.add(floor().at(D::xy(0.0, -1.1)).friction(0.5));
    }
    for (x, &z) in (-2..3).flat_map(|x| sides::<D>().iter().map(move |z| (x, z))).filter(|_| tiled) {
        world.add(Body::fixed(D::cuboid(0.6, 1.0, 2.0)).at(D::v(0.6 * x as f32, -1.1, z)));
    }
    world
}

/// 2 wide, from y = -0.6 to 0.
fn stand<D: TestDim>(kind: &str) -> Vec<Part<'static, D>> {
    let legs = [-0.9, 0.9].iter().flat_map(|&x| sides::<D>().iter().map(move |z| [x, -0.35, 0.6 * z]));
    let slats = (-2..3).map(|k| [0.3 * k as f32, -0.05, 0.0]);
    match kind {
        "table" => {
            legs.map(|at| block([0.1, 0.5, 0.1], at)).chain([block([2.0, 0.1, 1.4], [0.0, -0.05, 0.0])]).collect()
        }
        "pallet" => {
            slats.map(|at| block([0.2, 0.1, 1.4], at)).chain([block([2.0, 0.5, 1.4], [0.0, -0.35, 0.0])]).collect()
        }
        _ => vec![block([2.0, 0.6, 1.4], [0.0, -0.3, 0.0])],
    }
}

/// Under 100 times its own weight a body gives 3 to 4 cm, by its shape, and in proportion under less.
fn assert_rests<D: TestDim>(world: &World<'static, D>, id: BodyId, height: f32, ratio: f32, case: &str) {
    assert!(world.get(id).is_asleep(), "{case}: moves at {:?}", world.get(id).velocity());
    assert_near!(world.get(id).position().get(1), height, 0.002 + 0.0004 * ratio, "{case}");
}

fn a_crate_rests_on_a_light_stand<D: TestDim>() {
    for kind in ["box", "table", "pallet"] {
        for (tiled, locks) in [false, true].into_iter().flat_map(|tiled| [(tiled, Axes::NONE), (tiled, Axes::ALL)]) {
            for (mass, size, x) in [(3.0, 0.5, 0.2), (10.0, 1.0, 0.0), (30.0, 0.2, 0.0), (30.0, 1.5, 0.1)] {
                let mut world = ground::<D>(tiled);
                world.add(Body::with_parts(BodyType::Dynamic, &stand(kind)).mass(1.0).lock_rotation(locks));
                let load = Body::dynamic(D::cuboid(size, size, size)).at(D::v(x, 0.5 * size + 0.05, 0.5 * x));
                let load = world.add(load.mass(mass).restitution(0.0));
                world.run(STEPS);
                let case = format!("{mass} kg of size {size} on a {kind}, tiled {tiled}, locked {locks:?}");
                assert_rests(&world, load, 0.5 * size, mass, &case);
            }
        }
    }
}

/// The tray is added first or last, since the order of the slots must not matter.
fn a_row_of_crates_rests_on_a_light_tray<D: TestDim>() {
    for (count, mass) in [(2, 25.0), (3, 10.0), (4, 4.0), (5, 8.0)] {
        for tray_first in [false, true] {
            let (mut world, parts) = (ground::<D>(false), stand::<D>("box"));
            let tray = Body::with_parts(BodyType::Dynamic, &parts).mass(1.0);
            tray_first.then(|| world.add(tray));
            let width = 1.5 / count as f32;
            let crates: Vec<_> = (0..count)
                .map(|k| {
                    Body::dynamic(D::cuboid(0.9 * width, 0.3, 1.0)).at(D::xy(width * (k as f32 + 0.5) - 0.75, 0.16))
                })
                .map(|body| world.add(body.mass(mass).restitution(0.0)))
                .collect();
            (!tray_first).then(|| world.add(tray));
            world.run(STEPS);
            for id in crates {
                assert_rests(&world, id, 0.15, mass * count as f32, &format!("{count} of {mass} kg"));
            }
        }
    }
}

fn a_pair_that_swaps_weights_goes_on_touching<D: TestDim>() {
    let mut world = world::<D>();
    world.add(floor());
    let [_, upper] = [0.5, 1.5].map(|y| world.add(cube(0.0, y).mass(2.0)));
    world.run(10);
    for mass in [8.0, 0.5, 2.0] {
        world.edit(upper).set_mass(Some(mass)).unwrap();
        assert_eq!(kinds(&world.run(120)), []);
        assert_eq!(world.get(upper).contacts().count(), 1);
        assert_rests(&world, upper, 1.5, 4.0, &format!("{mass} kg"));
    }
}
