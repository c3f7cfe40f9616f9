//! The liquid.

use core::mem::take;

use super::{Command, Stage};
use crate::grid::{Liquid, LiquidSettings};
use crate::math::Vector;
use crate::{Dim, Error, Gravity, Vec2};

pub struct AddLiquid<'g> {
    pub settings: LiquidSettings,
    pub solid: &'g [[u16; 2]],
    pub fill: [Vec2; 2],
    pub particles: usize,
    /// Where the liquid feels a gravity that differs from place to place.
    pub center: Vec2,
}

type Slosh<D> = fn(&mut Tank<'_, D>, f32, Gravity<D>) -> Result<(), Error>;

/// A liquid, with the code that the player runs on it.
pub(crate) struct Tank<'b, D: Dim> {
    pub liquid: Liquid<'b>,
    pub center: Vec2,
    /// That which added it.
    pub cue: usize,
    pub step: Slosh<D>,
    pub hash: fn(&Liquid<'_>) -> u64,
}

impl<D: Dim> Command<D> for AddLiquid<'_> {
    fn run<'a>(&'a self, stage: &mut Stage<'_, 'a, '_, D>) -> Result<(), Error> {
        let props = &mut stage.player.props;
        let mut liquid = Liquid::from_buffers(take(&mut props.cells), take(&mut props.particles), self.settings)?;
        self.solid.iter().try_for_each(|&[i, j]| liquid.set_solid(i.into(), j.into(), true))?;
        let [min, max] = self.fill;
        liquid.fill(min, max, self.particles)?;
        stage.player.tank =
            Some(Tank { liquid, center: self.center, cue: stage.cue, step, hash: |liquid| liquid.state_hash() });
        Ok(())
    }
}

fn step<D: Dim>(tank: &mut Tank<'_, D>, dt: f32, gravity: Gravity<D>) -> Result<(), Error> {
    let pull = gravity.at(D::Vector::from_fn(|i| tank.center.get(i)));
    tank.liquid.step(dt, Vec2::from_fn(|i| pull.get(i)))
}
