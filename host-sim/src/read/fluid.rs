//! `[fluid]`.

use mote_physics::Vec2;
use mote_physics::grid::{LiquidSettings, cell_slots};
use mote_physics::math::Vector;
use mote_physics::scene::script::AddLiquid;

use super::Reader;
use super::value::Value;
use crate::dim::{SceneDim, keep};
use crate::error::Result;
use crate::export::call;
use crate::limits;

const KEYS: &[&str] =
    &["cells", "cell_size", "particles", "fill", "solid", "flip_ratio", "damping", "iterations", "max_substeps"];

impl<D: SceneDim> Reader<'_, D> {
    pub(super) fn fluid(&mut self, value: Value<'_>) -> Result<()> {
        let table = value.table(&[KEYS])?;
        if D::NUMBER != 2 {
            return Err(value.error("needs `dimension = 2`"));
        }
        let side = |side: Value<'_>| side.whole(1..=limits::TANK_SIDE).map(|side| side as usize);
        let cells @ [nx, ny] = table.require("cells")?.array("[nx, ny]", side)?;
        let cell_size = table.require("cell_size")?.positive()?;
        let particles = table.require("particles")?.whole(1..=limits::PARTICLES)? as usize;
        let fill = corners(table.require("fill")?)?;
        let walls = table.read_if_on("solid", |value| value.list(corners))?.unwrap_or_default();
        let is_solid = |&[i, j]: &[u16; 2]| {
            let center = Vec2::new(f32::from(i) + 0.5, f32::from(j) + 0.5) * cell_size;
            walls.iter().any(|&[min, max]| min.all(center, at_most) && center.all(max, at_most))
        };
        let every_cell = (0..ny as u16).flat_map(|j| (0..nx as u16).map(move |i| [i, j]));
        let solid = keep(self.arena, &every_cell.filter(is_solid).collect::<Vec<_>>());

        let mut settings = call!(LiquidSettings::new(cells, cell_size));
        if let Some(ratio) = table.read("flip_ratio", Value::fraction)? {
            settings = call!(settings.flip_ratio(ratio));
        }
        if let Some(damping) = table.read("damping", Value::not_negative)? {
            settings = call!(settings.damping(damping));
        }
        if let Some(iterations) = table.read("iterations", |value| value.whole(1..=10_000))? {
            settings = call!(settings.iterations(iterations));
        }
        if let Some(substeps) = table.read("max_substeps", |value| value.whole(1..=64))? {
            settings = call!(settings.max_substeps(substeps));
        }
        let center = Vec2::new(nx as f32, ny as f32) * (0.5 * cell_size);
        (self.props.cells, self.props.particles) = (cell_slots(nx, ny), particles);
        self.cue(Some(0), table.require("fill")?.line(), call!(AddLiquid { settings, solid, fill, particles, center }));
        Ok(())
    }
}

/// A box, by its least and its greatest corner.
fn corners(value: Value<'_>) -> Result<[Vec2; 2]> {
    let [min, max]: [Vec2; 2] = value.array("[[x0, y0], [x1, y1]]", Value::vector)?;
    if min.all(max, at_most) { Ok([min, max]) } else { Err(value.error("must have its least corner first")) }
}

fn at_most(a: f32, b: f32) -> bool {
    a <= b
}
