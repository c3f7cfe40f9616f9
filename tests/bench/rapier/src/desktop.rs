//! The desktop: the scene comes on stdin, records go to stdout, and costs are nanoseconds.

use std::io::{Read, Write, stdin, stdout};
use std::sync::Mutex;
use std::time::Instant;

use mote_bench_wire::{Record, Setup};

use crate::play;
use crate::rapier::parry::query::contact;
use crate::rapier::prelude::{Collider, PhysicsWorld};

/// Written out at the end, so that no system call falls between two steps.
static OUTPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

pub fn main() {
    let mut input = Vec::new();
    stdin().read_to_end(&mut input).expect("a readable stdin");
    let setup: Setup = postcard::from_bytes(&input).expect("a scene");
    let mut world = play::build(&setup);
    play::run(&mut world, &setup);
    send(Record::Overlap(deepest_overlap(&world)));
    stdout().write_all(&OUTPUT.lock().unwrap()).expect("a writable stdout");
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (u32, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed().as_nanos() as u32, result)
}

pub fn send(record: Record) {
    OUTPUT.lock().unwrap().extend_from_slice(postcard::to_slice(&record, &mut [0; 64]).expect("a short record"));
}

/// From the poses, over every pair of shapes on two bodies of which one is dynamic.
fn deepest_overlap(world: &PhysicsWorld) -> f32 {
    let is_dynamic = |part: &Collider| part.parent().is_some_and(|body| world.bodies[body].is_dynamic());
    let mut deepest = 0.0_f32;
    for (_, a) in world.colliders.iter().filter(|(_, part)| is_dynamic(part)) {
        for (_, b) in world.colliders.iter().filter(|(_, part)| part.parent() != a.parent()) {
            if let Ok(Some(touch)) = contact(a.position(), a.shape(), b.position(), b.shape(), 0.0) {
                deepest = deepest.max(-touch.dist);
            }
        }
    }
    deepest
}
