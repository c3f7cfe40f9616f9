//! What 10,000 bodies cost against 1,000: the same collapsing heap, ten times as wide, with sleep off.

use std::iter::repeat_with;

use cpu_time::ThreadTime;
use mote_physics::{Body, BodySlot, Buffer, Buffers, ContactSlot, EventSlot, JointSlot, Settings, ShapeSlot, World};

use crate::Result;
use crate::space::Kit;

const LAYERS: usize = 10;
const SPACING: f32 = 0.65;
const STEPS: u32 = 120;
/// The quickest counts, as other programs can only slow a run.
const TRIES: usize = 3;

struct Cost {
    /// Of the processor, to add the bodies and to run all steps.
    seconds: f64,
    /// Of the world and of the least store that serves it. It uses no other memory but the stack.
    bytes: usize,
    contacts: usize,
}

pub fn run<D: Kit>() -> Result {
    let least = |bodies| -> Result<Cost> {
        let mut costs = (0..TRIES).map(|_| measure::<D>(bodies)).collect::<Result<Vec<_>>>()?;
        costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let Cost { seconds, bytes, contacts } = costs[0];
        let each = 1e3 * seconds / f64::from(STEPS);
        println!("{}D, {bodies} bodies: {each:.2} ms a step, {bytes} bytes, {contacts} contacts", D::NUMBER);
        Ok(costs.swap_remove(0))
    };
    let (few, many) = (least(1_000)?, least(10_000)?);
    let (time, memory) = (many.seconds / few.seconds, many.bytes as f64 / few.bytes as f64);
    println!("    {time:.1} times the time, {memory:.1} times the memory");
    if time > 15.0 || memory > 12.0 {
        Err("the limits are 15 times the time and 12 times the memory".into())
    } else {
        Ok(())
    }
}

fn measure<D: Kit>(count: usize) -> Result<Cost> {
    let mut bodies: Vec<_> = repeat_with(|| BodySlot::EMPTY).take(count + 1).collect();
    let mut shapes: Vec<_> = repeat_with(|| ShapeSlot::EMPTY).take(count + 1).collect();
    let mut contacts: Vec<_> = repeat_with(|| ContactSlot::EMPTY).take(20 * count).collect();
    let mut events: Vec<_> = repeat_with(|| EventSlot::EMPTY).take(10 * count).collect();
    let buffers = Buffers::new(&mut bodies, &mut shapes, &mut contacts, &mut [], &mut events);
    let mut world = World::from_buffers(buffers, Settings::<D>::DEFAULT.sleep(false))?;

    let started = ThreadTime::now();
    build(&mut world, count)?;
    for _ in 0..STEPS {
        let report = world.step();
        if !report.is_clean() {
            return Err(format!("a step reported {report:?}").into());
        }
        while world.next_event().is_some() {}
    }
    let seconds = started.elapsed().as_secs_f64();

    let slots = [
        (Buffer::Bodies, size_of::<BodySlot<D>>()),
        (Buffer::Shapes, size_of::<ShapeSlot<D>>()),
        (Buffer::Contacts, size_of::<ContactSlot<D>>()),
        (Buffer::Joints, size_of::<JointSlot<D>>()),
        (Buffer::Events, size_of::<EventSlot<D>>()),
    ];
    let store: usize = slots.iter().map(|&(buffer, size)| size * world.high_water(buffer)).sum();
    Ok(Cost { seconds, bytes: size_of_val(&world) + store, contacts: world.high_water(Buffer::Contacts) })
}

/// Crooked columns, in a row or a square.
fn build<D: Kit>(world: &mut World<'_, D>, count: usize) -> Result {
    let columns = count / LAYERS;
    let across = if D::NUMBER == 2 { columns } else { columns.isqrt() };
    let floor = SPACING * across as f32 + 100.0;
    world.add_body(Body::fixed(D::block(floor, 1.0, floor)).at(D::vector(0.0, -0.5, 0.0)))?;
    let shapes = D::assortment();
    for k in 0..count {
        let (layer, column) = (k / columns, k % columns);
        let shift = [0.0, 0.2, 0.05, 0.3][layer % 4];
        let [x, z] = [column % across, column / across].map(|i| SPACING * (i as f32 - 0.5 * across as f32) + shift);
        let shape = shapes[(layer + column % across + 2 * (column / across)) % shapes.len()];
        world.add_body(Body::dynamic(shape).at(D::vector(x, 0.35 + SPACING * layer as f32, z)))?;
    }
    Ok(())
}
