//! Plays exported scenes under QEMU, and logs their hashes and what they cost.
//!
//! `host-sim` writes a program of the scenes' modules and one call of [`main!`], and reads this log:
//!
//! | Line | When |
//! |---|---|
//! | `step INSTRUCTIONS HASH OUTPUT_HASH` | After each step |
//! | `body NUMBER DIGEST` | For each body, after the step that `DETAIL_STEP` names |
//! | `saved COUNT BYTES` | After a scene that saves: its snapshot, up to eight bytes at a time, as a little-endian number |
//! | `end HASH OUTPUT_HASH RAM STACK` | After each scene |

#![no_std]
#![warn(missing_docs)]

#[doc(hidden)]
pub mod ends;

use ends::{End, Start};
use mote_harness::{counter, fail, stack};
use mote_physics::scene::{Observer, Player, PropBuffers, Scene};
use mote_physics::{Dim, World};
use mote_softfloat as _;
#[doc(hidden)]
pub use {mote_harness as harness, mote_physics as physics, static_cell};

/// The step after which the bodies are logged. `host-sim` sets it in the linked image, which thus stays the very code
/// that showed a difference.
#[unsafe(no_mangle)]
static DETAIL_STEP: u32 = u32::MAX;

/// Defines the entry point, which plays the exported scenes in the named modules, each in a static store of its own.
///
/// `MODULE from b"…"` resumes that snapshot, and `MODULE into BYTES` saves one at the end, in a buffer of that size.
#[macro_export]
macro_rules! main {
    ($($scene:ident $(from $snapshot:literal)? $(into $room:literal)?),+) => {
        #[unsafe(export_name = "main")]
        extern "C" fn play_all() -> ! {
            use $crate::physics::World;
            use $crate::static_cell::{ConstStaticCell, StaticCell};
            $({
                static STORAGE: ConstStaticCell<$scene::Storage> = ConstStaticCell::new($scene::Storage::EMPTY);
                static PROPS: ConstStaticCell<$scene::Props> = ConstStaticCell::new($scene::Props::EMPTY);
                static WORLD: StaticCell<World<'static, $scene::D>> = StaticCell::new();
                let make = || World::new(STORAGE.try_take()?, $scene::SCENE.settings()).ok();
                let (Some(world), Some(props)) = ($crate::install(&WORLD, make), PROPS.try_take()) else {
                    $crate::harness::fail("no world")
                };
                let buffers = size_of::<$scene::Storage>() + size_of::<$scene::Props>();
                let ends = (
                    ($($crate::ends::Resume($snapshot))?),
                    ($({
                        static ROOM: ConstStaticCell<[u8; $room]> = ConstStaticCell::new([0; $room]);
                        $crate::ends::Save(ROOM.take())
                    })?),
                );
                $crate::play(&$scene::SCENE, world, props.buffers(), buffers, ends);
            })+
            $crate::harness::finish()
        }
    };
}

/// Moves a new world into its cell, in a stack frame that is gone before the scene is played.
#[doc(hidden)]
#[inline(never)]
pub fn install<D: Dim>(
    cell: &'static static_cell::StaticCell<World<'static, D>>,
    make: impl FnOnce() -> Option<World<'static, D>>,
) -> Option<&'static mut World<'static, D>> {
    let place = cell.try_uninit()?;
    Some(place.write(make()?))
}

/// Plays one scene to its end. `buffers` is the bytes of its store and props.
#[doc(hidden)]
#[inline(never)]
pub fn play<D: Dim>(
    scene: &'static Scene<D>,
    world: &mut World<'static, D>,
    props: PropBuffers<D>,
    buffers: usize,
    (start, end): (impl Start, impl End),
) {
    stack::paint();
    let mut player = Player::new(scene, props);
    let mut meter = Meter { instructions: 0, bodies: scene.bodies() };
    let mut played = start.start(&mut player, world, &mut meter);
    while played.is_ok() && !player.is_done() {
        played = player.step(world, &mut meter);
    }
    if played.is_err() {
        fail("the world refused a cue");
    }
    end.end(&player, world);
    let (ram, stack) = (size_of_val(world) + buffers, stack::deepest());
    defmt::println!("end {=u64} {=u64} {=usize} {=usize}", player.hash(), player.output_hash(), ram, stack);
}

struct Meter {
    /// Of the last step.
    instructions: u32,
    bodies: usize,
}

impl<D: Dim> Observer<D> for Meter {
    fn before_step(&mut self) {
        counter::start();
    }

    fn after_step(&mut self) {
        self.instructions = counter::stop();
    }

    fn stepped(&mut self, player: &Player<'_, '_, D>, world: &World<'_, D>) {
        defmt::println!("step {=u32} {=u64} {=u64}", self.instructions, player.hash(), player.output_hash());
        // SAFETY: a plain read of a static, which is volatile so that the compiler does not assume its value.
        if player.steps_done() == unsafe { (&raw const DETAIL_STEP).read_volatile() } {
            log_bodies(player, world, self.bodies);
        }
    }
}

#[inline(never)]
fn log_bodies<D: Dim>(player: &Player<'_, '_, D>, world: &World<'_, D>, count: usize) {
    for number in 0..count {
        if let Some(digest) = player.body_digest(world, number) {
            defmt::println!("body {=usize} {=u64}", number, digest);
        }
    }
}
