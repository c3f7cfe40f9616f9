// Exported by host-sim 0.1.0 from "tilemap-2d". Do not edit: export it again.

pub use data::SCENE;

/// The scene's dimension.
pub type D = mote_physics::D2;
/// Room for its world, over 240 steps: bodies, contacts, shapes, joints and events.
#[allow(dead_code)]
pub type Storage = mote_physics::Storage2<'static, 6, 4, 6, 0, 3>;
/// Room for its player.
#[allow(dead_code)]
pub type Props = mote_physics::scene::Props<D, 6, 0, 6, 0, 0, 0>;

/// The numbers of the named bodies, for the player's `body`.
#[allow(dead_code)]
pub mod body {
    /// "map"
    pub const MAP: usize = 0;
    /// "crate"
    pub const CRATE: usize = 1;
    /// "barrel"
    pub const BARREL: usize = 2;
    /// "coin"
    pub const COIN: usize = 3;
    /// "ledge"
    pub const LEDGE: usize = 4;
    /// "jumper"
    pub const JUMPER: usize = 5;
}

#[rustfmt::skip]
#[allow(clippy::all, clippy::pedantic)]
mod data {
use mote_physics::scene::script::*;

use super::D;

static CELLS_0: [AtomicU32; 6] = [const { AtomicU32::new(0) }; 6] /* grid 0 */;
static VOXELS_1: Voxels<D> = Voxels2::editable([24, 8], 0.5, &CELLS_0);
static PARTS_2: &[Part<D>] = &[PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::voxels(&VOXELS_1), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } })))];
static PARTS_3: &[Part<D>] = &[PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::rect(0.8, 0.8), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } })))];
static PARTS_4: &[Part<D>] = &[PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::circle(0.3), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } })))];
static PARTS_5: &[Part<D>] = &[PartOption::Sensor(true).applied_to(PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::circle(0.1), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } }))))];
static PARTS_6: &[Part<D>] = &[PartOption::OneWay(Some(Vec2::new(0.0, 1.0))).applied_to(PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::rect(1.5, 0.2), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } }))))];
static PARTS_7: &[Part<D>] = &[PartOption::Restitution(0.0).applied_to(PartOption::Friction(0.0).applied_to(part(Shape::circle(0.25), Pose { position: Vec2::new(0.0, 0.0), rotation: Rot2 { cos: 1.0, sin: 0.0 } })))];

/// The scene.
pub static SCENE: Scene<D> = scene(Settings::<D>::DEFAULT, 240, 6, &[
    Cue(0, &LoadCells { cells: &CELLS_0, bits: &[33554431, 98368, 2147484032, 25165825, 100224, 2147484032] }),
    Cue(0, &AddBody { body: 0, parts: PARTS_2, position: Vec2::new(0.0, 0.0), options: &[BodyOption::Type(BodyType::Static)] }),
    Cue(0, &AddBody { body: 1, parts: PARTS_3, position: Vec2::new(1.0, 0.9), options: &[BodyOption::Velocity(Vec2::new(3.0, 0.0))] }),
    Cue(0, &AddBody { body: 2, parts: PARTS_4, position: Vec2::new(8.5, 3.3), options: &[] }),
    Cue(0, &AddBody { body: 3, parts: PARTS_5, position: Vec2::new(8.5, 1.7), options: &[BodyOption::Type(BodyType::Static)] }),
    Cue(0, &AddBody { body: 4, parts: PARTS_6, position: Vec2::new(10.5, 2.0), options: &[BodyOption::Type(BodyType::Static)] }),
    Cue(0, &AddBody { body: 5, parts: PARTS_7, position: Vec2::new(10.5, 0.75), options: &[BodyOption::Velocity(Vec2::new(0.0, 7.0))] }),
    Cue(120, &SetCells { body: 0, part: 0, cells: &[[16, 5, 0], [17, 5, 0]], solid: false }),
    Cue(240, &RaycastAll { question: Question { query: 0, layers: 4294967295, exclude: None, sensors: false }, path: Path { origin: Vec2::new(8.45, 6.0), direction: Vec2::new(0.0, -1.0), max_distance: 1000000.0, solid: true }, max_hits: 6 }),
]);
}
