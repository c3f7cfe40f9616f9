//! Where joints enter the world and its step.

use core::marker::PhantomData;

use super::World;
use crate::dynamics::Dim;

/// Room for one joint, for [`Buffers`](crate::Buffers).
#[derive(Clone, Copy)]
pub struct JointSlot<D: Dim>(PhantomData<D>);

impl<D: Dim> JointSlot<D> {
    /// A slot with no joint. All its bytes are zero.
    pub const EMPTY: Self = Self(PhantomData);
}

/// All that the rest of the world asks of joints. The first joint installs it, so an image without joints holds none
/// of their code.
pub trait JointStage<D: Dim>: Sync {
    /// Wakes both bodies of each joint that has a `DISTURBED` one.
    fn absorb_changes(&self, world: &mut World<D>);
    /// Before the substeps: flags the awake bodies of joints as `CONSTRAINED`, and as `RESTLESS` if a partner drives them.
    fn prepare(&self, world: &mut World<D>);
    /// The pass of one substep, before that of the contacts. The first must warm-start.
    fn solve(&self, world: &mut World<D>, substep: u8);
    /// After the substeps, on true velocities, before the contacts relax.
    fn relax(&self, world: &mut World<D>);
    /// After the bodies have moved.
    fn finish(&self, world: &mut World<D>);
    /// Calls `join_islands` for each joint between two awake dynamic bodies.
    fn link_islands(&self, world: &mut World<D>);
    /// Whether a joint keeps two bodies from colliding. Asked only if both have a `first_joint`.
    fn forbids_contact(&self, world: &World<D>, bodies: [u16; 2]) -> bool;
    fn remove_joints_of(&self, world: &mut World<D>, body: u16);
    fn rescale(&self, world: &mut World<D>, body: u16, by: D::Vector);
}

pub struct Joints<'a, D: Dim> {
    slots: &'a mut [JointSlot<D>],
    pub stage: Option<&'static dyn JointStage<D>>,
}

impl<'a, D: Dim> Joints<'a, D> {
    pub fn new(slots: &'a mut [JointSlot<D>]) -> Self {
        Self { slots, stage: None }
    }

    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub fn high_water(&self) -> usize {
        0
    }
}

impl<D: Dim> World<'_, D> {
    #[inline(always)]
    pub(super) fn with_joints(&mut self, call: impl FnOnce(&dyn JointStage<D>, &mut Self)) {
        if let Some(stage) = self.joints.stage {
            call(stage, self);
        }
    }
}
