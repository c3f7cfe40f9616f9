//! Plays an exported scene, and prints its hash.

use mote_physics::World;
use mote_physics::scene::Player;
use static_cell::ConstStaticCell;

mod level {
    include!(concat!(env!("OUT_DIR"), "/level.rs"));
}

static STORAGE: ConstStaticCell<level::Storage> = ConstStaticCell::new(level::Storage::EMPTY);
static PROPS: ConstStaticCell<level::Props> = ConstStaticCell::new(level::Props::EMPTY);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(STORAGE.take(), level::SCENE.settings())?;
    let mut player = Player::new(&level::SCENE, PROPS.take().buffers());
    player.start(&mut world, &mut ())?;
    while !player.is_done() {
        player.step(&mut world, &mut ())?;
    }
    println!("{:016x}", player.hash());
    Ok(())
}
