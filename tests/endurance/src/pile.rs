//! A million steps of a pile in a square drum, which turns and rests by turns.
//!
//! While the drum rests nothing does work on the pile, so its energy must not rise. Nor may the turning pump
//! energy into the contacts, where it would lie hidden as overlap.

use mote_physics::math::Vector;
use mote_physics::{Body, BodyId, BodyRef, BodyType, Part, Settings, Storage, World};

use crate::Result;
use crate::space::Kit;

const BODIES: usize = 12;
const ROUNDS: usize = 1000;
/// Steps of turning, and as many of rest.
const SPELL: usize = 500;
/// Of the drum's inside.
const SIDE: f32 = 3.0;
const DEPTH: f32 = 1.4;
const GRAVITY: f32 = 9.81;
/// The default slop. Bodies that are pushed out of an overlap may rise by so much.
const ALLOWED_RISE: f32 = 0.005;
/// Four slops, after a rest. Blows leave bodies wedged by about half of that.
const ALLOWED_OVERLAP: f32 = 0.02;

pub fn run<D: Kit>() -> Result {
    let mut storage = Storage::<D, { BODIES + 1 }, 128, { BODIES + 7 }, 0, 128>::EMPTY;
    let mut world = World::new(&mut storage, Settings::DEFAULT)?;
    let drum = build(&mut world)?;
    let (mut rise, mut overlap, mut heads, mut events) = (0.0_f32, 0.0_f32, Vec::new(), 0_u64);
    for round in 0..ROUNDS {
        // Sleep would hide a slow gain, and no sleep a fault of waking.
        world.set_settings(Settings::DEFAULT.sleep(round % 2 == 0))?;
        for speed in [[1.5, -1.0, 2.0][round % 3], 0.0] {
            world.body_mut(drum)?.set_angular_velocity(D::about_z(speed))?;
            let before = head(&world);
            for _ in 0..SPELL {
                step(&mut world, drum).map_err(|error| format!("in round {round}, {error}"))?;
                events += std::iter::from_fn(|| world.next_event()).count() as u64;
                if speed == 0.0 {
                    rise = rise.max(head(&world) - before);
                }
            }
        }
        heads.push(head(&world));
        overlap = overlap.max(world.deepest_overlap());
    }

    let mean = |heads: &[f32]| heads.iter().sum::<f32>() / heads.len() as f32;
    let (first, last) = (mean(&heads[..ROUNDS / 10]), mean(&heads[ROUNDS - ROUNDS / 10..]));
    println!("{}D: {} steps of {BODIES} bodies, {events} events; no NaN, none escaped", D::NUMBER, 2 * SPELL * ROUNDS);
    println!("    energy as a height: rose by at most {:.2} mm in any of {ROUNDS} rests", 1e3 * rise);
    println!("    after a rest: {first:.3} m in the first tenth of the run, {last:.3} m in the last");
    println!("    deepest overlap after any rest: {:.1} mm", 1e3 * overlap);
    if rise > ALLOWED_RISE || overlap > ALLOWED_OVERLAP { Err("the pile gained energy".into()) } else { Ok(()) }
}

fn build<D: Kit>(world: &mut World<'_, D>) -> Result<BodyId> {
    let (outside, inside) = (SIDE + 2.0, D::vector(SIDE, SIDE, DEPTH));
    let mut parts = vec![Part::new(D::block(0.2, 0.6, DEPTH)).at(D::vector(0.0, 0.5 * SIDE - 0.3, 0.0))];
    for axis in 0..D::NUMBER {
        let [width, height, depth] = [0, 1, 2].map(|i| if i == axis { 1.0 } else { outside });
        let offset = D::Vector::axis(axis) * (0.5 * inside.get(axis) + 0.5);
        parts.extend([offset, -offset].map(|at| Part::new(D::block(width, height, depth)).at(at)));
    }
    let drum = world.add_body(Body::with_parts(BodyType::Kinematic, &parts))?;
    for (k, shape) in D::assortment().into_iter().cycle().take(BODIES).enumerate() {
        let at = D::vector(0.7 * (k % 4) as f32 - 1.05, 0.7 * (k / 4) as f32 - 1.1, 0.2 * (k % 3) as f32 - 0.2);
        world.add_body(Body::dynamic(shape).at(at))?;
    }
    Ok(drum)
}

fn pile<'w, 'a, D: Kit>(world: &'w World<'a, D>) -> impl Iterator<Item = BodyRef<'w, 'a, D>> {
    world.bodies().filter(|body| body.body_type() == BodyType::Dynamic)
}

fn step<D: Kit>(world: &mut World<'_, D>, drum: BodyId) -> Result {
    let report = world.step();
    let (drum, reach) = (world.body(drum)?, D::vector(SIDE, SIDE, DEPTH) * 0.5);
    let is_inside = |body: BodyRef<'_, '_, D>| drum.to_local(body.position()).all(reach, |at, most| at.abs() < most);
    if !report.is_clean() {
        Err(format!("a step reported {report:?}").into())
    } else if !head(world).is_finite() {
        Err("a number is not finite".into())
    } else if pile(world).filter(|&body| is_inside(body)).count() != BODIES {
        Err("a body escaped".into())
    } else {
        Ok(())
    }
}

/// The pile's energy over its weight: the height, from the drum's axis, at which it would hold that energy at rest.
fn head<D: Kit>(world: &World<'_, D>) -> f32 {
    let energy = |body: BodyRef<'_, '_, D>| {
        let height = body.to_world(body.center_of_mass()).get(1);
        body.mass() * (GRAVITY * height + 0.5 * body.velocity().length_squared()) + D::spin_energy(body)
    };
    pile(world).map(energy).sum::<f32>() / (GRAVITY * pile(world).map(BodyRef::mass).sum::<f32>())
}
