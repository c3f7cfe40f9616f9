//! Adding, changing and removing joints.

use super::{Command, Handle, PROPS_TOO_SMALL, Stage};
use crate::joint_kind::Driven;
use crate::math::Vector;
use crate::{BodyId, Dim, Error, Joint, JointId, Vec3, World};

/// `None` takes an option away. The reader gives a joint only those that its kind takes.
#[derive(Clone, Copy)]
pub enum JointOption<D: Dim> {
    Anchor(D::Vector),
    Anchor1(D::Vector),
    Anchor2(D::Vector),
    Axis(Vec3),
    AngleLimits(Option<[f32; 2]>),
    Limits(Option<[f32; 2]>),
    DistanceLimits([f32; 2]),
    SwingLimits(Option<[f32; 2]>),
    TwistLimits(Option<[f32; 2]>),
    MotorSpeed(Option<f32>),
    MotorTarget(Option<f32>),
    MotorForce(Option<f32>),
    MotorStiffness(Option<f32>),
    MotorDamping(Option<f32>),
    BreakForce(Option<f32>),
    Collide(bool),
}

impl<D: Dim> JointOption<D> {
    fn on_any<K>(self, joint: Joint<D, K>) -> Joint<D, K> {
        match self {
            Self::Anchor(point) => joint.anchor(point),
            Self::Anchor1(point) => joint.anchor1(point),
            Self::Anchor2(point) => joint.anchor2(point),
            Self::BreakForce(Some(force)) => joint.break_force(force),
            Self::Collide(collide) => joint.collide(collide),
            _ => joint,
        }
    }

    fn on_driven<K: Driven>(self, joint: Joint<D, K>) -> Joint<D, K> {
        match self {
            Self::MotorSpeed(Some(speed)) => joint.motor_speed(speed),
            Self::MotorTarget(Some(target)) => joint.motor_target(target),
            Self::MotorForce(Some(force)) => joint.motor_force(force),
            Self::MotorStiffness(Some(stiffness)) => joint.motor_stiffness(stiffness),
            Self::MotorDamping(Some(damping)) => joint.motor_damping(damping),
            _ => self.on_any(joint),
        }
    }
}

/// Adds a joint of one kind.
pub type MakeJoint<D> = fn(&mut World<'_, D>, [BodyId; 2], &[JointOption<D>]) -> Result<JointId, Error>;

/// A 2D hinge or a 3D ball joint with no axis, limit or motor, for which an image needs far less code.
pub fn pivot<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    world.add_joint(options.iter().fold(Joint::spherical(a, b), |joint, option| option.on_any(joint)))
}

pub fn fixed<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    world.add_joint(options.iter().fold(Joint::fixed(a, b), |joint, option| option.on_any(joint)))
}

pub fn revolute<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    world.add_joint(options.iter().fold(Joint::revolute(a, b), |joint, option| match *option {
        JointOption::Axis(axis) => joint.axis(axis),
        JointOption::AngleLimits(Some([min, max])) => joint.angle_limits(min, max),
        _ => option.on_driven(joint),
    }))
}

pub fn prismatic<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    world.add_joint(options.iter().fold(Joint::prismatic(a, b), |joint, option| match *option {
        JointOption::Axis(axis) => joint.axis(D::Vector::from_fn(|i| axis.get(i))),
        JointOption::Limits(Some([min, max])) => joint.limits(min, max),
        _ => option.on_driven(joint),
    }))
}

pub fn distance<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    let limits = options.iter().find_map(|option| match *option {
        JointOption::DistanceLimits(limits) => Some(limits),
        _ => None,
    });
    let [min, max] = limits.ok_or(Error::Invalid("a distance joint needs distance_limits"))?;
    world.add_joint(options.iter().fold(Joint::distance(a, b, min, max), |joint, option| option.on_any(joint)))
}

pub fn spherical<D: Dim>(
    world: &mut World<'_, D>,
    [a, b]: [BodyId; 2],
    options: &[JointOption<D>],
) -> Result<JointId, Error> {
    world.add_joint(options.iter().fold(Joint::spherical(a, b), |joint, option| match *option {
        JointOption::Axis(axis) => joint.axis(axis),
        JointOption::SwingLimits(Some([min, max])) => joint.swing_limits(min, max),
        JointOption::TwistLimits(Some([min, max])) => joint.twist_limits(min, max),
        _ => option.on_any(joint),
    }))
}

pub struct AddJoint<'g, D: Dim> {
    pub joint: u16,
    pub bodies: [u16; 2],
    pub make: MakeJoint<D>,
    pub options: &'g [JointOption<D>],
}

impl<D: Dim> Command<D> for AddJoint<'_, D> {
    fn run<'a>(&'a self, stage: &mut Stage<'_, 'a, '_, D>) -> Result<(), Error> {
        let bodies = [stage.id(self.bodies[0])?, stage.id(self.bodies[1])?];
        let place = stage.player.scene.bodies + usize::from(self.joint);
        let handle = stage.player.props.handles.get_mut(place).ok_or(PROPS_TOO_SMALL)?;
        *handle = Handle::Joint((self.make)(stage.world, bodies, self.options)?);
        Ok(())
    }
}

impl<D: Dim> Stage<'_, '_, '_, D> {
    fn joint_id(&self, joint: u16) -> Result<JointId, Error> {
        self.player.joint(joint.into()).ok_or(Error::StaleHandle)
    }
}

pub struct SetJoint<D: Dim> {
    pub joint: u16,
    pub option: JointOption<D>,
}

impl<D: Dim> Command<D> for SetJoint<D> {
    fn run<'a>(&'a self, stage: &mut Stage<'_, 'a, '_, D>) -> Result<(), Error> {
        let mut joint = stage.world.joint_mut(stage.joint_id(self.joint)?)?;
        match self.option {
            JointOption::AngleLimits(limits) => joint.set_angle_limits(limits)?,
            JointOption::Limits(limits) => joint.set_limits(limits)?,
            JointOption::DistanceLimits(limits) => joint.set_distance_limits(limits)?,
            JointOption::SwingLimits(limits) => joint.set_swing_limits(limits)?,
            JointOption::TwistLimits(limits) => joint.set_twist_limits(limits)?,
            JointOption::MotorSpeed(speed) => joint.set_motor_speed(speed)?,
            JointOption::MotorTarget(target) => joint.set_motor_target(target)?,
            JointOption::MotorForce(force) => joint.set_motor_force(force)?,
            JointOption::MotorStiffness(stiffness) => joint.set_motor_stiffness(stiffness)?,
            JointOption::MotorDamping(damping) => joint.set_motor_damping(damping)?,
            JointOption::BreakForce(force) => joint.set_break_force(force)?,
            JointOption::Collide(collide) => joint.set_collide(collide),
            JointOption::Anchor(_) | JointOption::Anchor1(_) | JointOption::Anchor2(_) | JointOption::Axis(_) => {
                return Err(Error::Invalid("a joint's anchors and axis cannot be changed"));
            }
        }
        Ok(())
    }
}

pub struct LoadJoint {
    pub joint: u16,
    pub effort: f32,
    pub is_torque: bool,
}

impl<D: Dim> Command<D> for LoadJoint {
    fn run<'a>(&'a self, stage: &mut Stage<'_, 'a, '_, D>) -> Result<(), Error> {
        let mut joint = stage.world.joint_mut(stage.joint_id(self.joint)?)?;
        if self.is_torque { joint.apply_torque(self.effort) } else { joint.apply_force(self.effort) }
    }
}

pub struct RemoveJoint(pub u16);

impl<D: Dim> Command<D> for RemoveJoint {
    fn run<'a>(&'a self, stage: &mut Stage<'_, 'a, '_, D>) -> Result<(), Error> {
        stage.world.remove_joint(stage.joint_id(self.0)?)
    }
}
