//! How a run starts and ends. `()` is the plain way, which links nothing of snapshots.

use mote_harness::fail;
use mote_physics::scene::{Fault, Observer, Player};
use mote_physics::{Dim, World};

pub trait Start: Sized {
    fn start<'a, D: Dim>(
        self,
        player: &mut Player<'a, '_, D>,
        world: &mut World<'a, D>,
        observer: &mut dyn Observer<D>,
    ) -> Result<(), Fault> {
        player.start(world, observer)
    }
}

pub trait End: Sized {
    fn end<'a, D: Dim>(self, _player: &Player<'a, '_, D>, _world: &World<'a, D>) {}
}

impl Start for () {}
impl End for () {}

/// Goes on from this snapshot.
pub struct Resume(pub &'static [u8]);

impl Start for Resume {
    #[inline(never)]
    fn start<'a, D: Dim>(
        self,
        player: &mut Player<'a, '_, D>,
        world: &mut World<'a, D>,
        _: &mut dyn Observer<D>,
    ) -> Result<(), Fault> {
        player.resume(world, self.0).or_else(|_| fail("the snapshot was refused"))
    }
}

/// Saves into this buffer, and logs the bytes.
pub struct Save(pub &'static mut [u8]);

impl End for Save {
    #[inline(never)]
    fn end<'a, D: Dim>(self, player: &Player<'a, '_, D>, world: &World<'a, D>) {
        let Some(saved) = player.save(world, self.0).ok().and_then(|len| self.0.get(..len)) else {
            fail("the snapshot found no room")
        };
        for bytes in saved.chunks(8) {
            let number = bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
            defmt::println!("saved {=usize} {=u64}", bytes.len(), number);
        }
    }
}
