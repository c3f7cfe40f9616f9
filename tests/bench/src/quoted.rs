//! Figures of Box2D 3.2.0 and Box3D 0.1.0, which the benchmark does not run. docs/performance.md gives their method.

use crate::figures::Figures;

/// A scene, then instructions a step on the M4 and the M0, and bytes of RAM.
const SCENES: [(&str, u32, u32, u32); 8] = [
    ("pyramid-2d", 944_832, 24_800_000, 260_672),
    ("balls-2d", 1_194_706, 30_700_000, 448_000),
    ("mixed-2d", 505_747, 12_800_000, 190_432),
    ("chain-2d", 131_093, 2_890_000, 135_520),
    ("pyramid-3d", 3_967_914, 128_300_000, 493_328),
    ("balls-3d", 2_052_782, 68_300_000, 602_864),
    ("mixed-3d", 1_434_646, 46_800_000, 386_288),
    ("chain-3d", 289_605, 12_700_000, 207_440),
];

/// On the M4. What is not known is 0.
pub fn m4(scene: &str) -> Figures {
    let (worst, last) = match scene {
        "pyramid-2d" => (1_566_240, 0),
        "pyramid-3d" => (6_307_160, 0),
        "pyramid-2d-asleep" => (0, 600),
        "pyramid-3d-asleep" => (0, 720),
        _ => (0, 0),
    };
    let (stack, flash) = if scene.contains("-2d") { (27_856, 135_117) } else { (28_904, 333_773) };
    match SCENES.iter().find(|row| row.0 == scene) {
        Some(&(_, mean, _, ram)) => Figures { mean, worst, last, ram, stack, flash },
        None => Figures { last, ..Figures::default() },
    }
}

pub fn m0(scene: &str) -> u32 {
    SCENES.iter().find(|row| row.0 == scene).map_or(0, |row| row.2)
}
