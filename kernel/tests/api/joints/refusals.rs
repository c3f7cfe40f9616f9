//! Each error names its cause, and changes nothing.

use mote_physics::Error::*;
use mote_physics::math::Vector;

use super::*;

in_both_dimensions!(bad_values_are_refused, bad_handles_and_a_full_store_are_refused, bad_changes_are_refused);

const NAN: f32 = f32::NAN;

fn bad_values_are_refused<D: TestDim>() {
    let (mut world, [a, b], _) = wheel::<D>();
    let (weld, hinge, rail) = (Joint::fixed(a, b), Joint::revolute(a, b), Joint::prismatic(a, b));
    let (zero, nan) = (D::Vector::ZERO, D::xy(NAN, 0.0));
    let outcomes = [
        (world.add_joint(weld.anchor1(nan)), NotFinite("anchor1")),
        (world.add_joint(weld.anchor2(nan)), NotFinite("anchor2")),
        (world.add_joint(weld.anchor(nan)), NotFinite("anchor")),
        (world.add_joint(weld.anchor(zero).anchor2(zero)), Invalid("anchor does not go with anchor1 or anchor2")),
        (world.add_joint(weld.break_force(-1.0)), Negative("break_force")),
        (world.add_joint(weld.break_force(NAN)), NotFinite("break_force")),
        (world.add_joint(hinge.angle_limits(1.0, -1.0)), MinAboveMax("angle_limits")),
        (world.add_joint(hinge.angle_limits(0.0, f32::INFINITY)), NotFinite("angle_limits")),
        (world.add_joint(hinge.motor_speed(NAN)), NotFinite("motor_speed")),
        (world.add_joint(hinge.motor_target(NAN)), NotFinite("motor_target")),
        (world.add_joint(hinge.motor_force(-1.0)), Negative("motor_force")),
        (world.add_joint(rail.motor_stiffness(-1.0)), Negative("motor_stiffness")),
        (world.add_joint(rail.motor_damping(-1.0)), Negative("motor_damping")),
        (world.add_joint(rail.limits(1.0, -1.0)), MinAboveMax("limits")),
        (world.add_joint(rail.axis(zero)), ZeroLength("axis")),
        (world.add_joint(rail.axis(nan)), NotFinite("axis")),
        (world.add_joint(Joint::distance(a, b, 2.0, 1.0)), MinAboveMax("distance_limits")),
        (world.add_joint(Joint::distance(a, b, -1.0, 1.0)), Negative("distance_limits")),
        (world.add_joint(Joint::distance(a, b, 0.0, 2e6)), OutOfRange("distance_limits")),
        (world.add_joint(Joint::fixed(b, b)), Invalid("a joint needs two different bodies")),
    ];
    outcomes.into_iter().for_each(|(got, error)| assert_eq!(got, Err(error)));
    assert_eq!(world.high_water(Buffer::Joints), 0);
}

#[test]
fn bad_axes_and_cones_are_refused() {
    let (mut world, [a, b], _) = wheel::<D3>();
    let socket = Joint::spherical(a, b);
    assert_eq!(world.add_joint(Joint::revolute(a, b).axis([0.0; 3])), Err(ZeroLength("axis")));
    assert_eq!(world.add_joint(socket.axis([0.0; 3])), Err(ZeroLength("axis")));
    assert_eq!(world.add_joint(socket.swing_limits(-0.1, 1.0)), Err(Negative("swing_limits")));
    assert_eq!(world.add_joint(socket.swing_limits(1.0, 0.5)), Err(MinAboveMax("swing_limits")));
    assert_eq!(world.add_joint(socket.twist_limits(1.0, -1.0)), Err(MinAboveMax("twist_limits")));

    let (mut world, [a, b], _) = wheel::<D2>();
    for axis in [Vec3::X, -Vec3::Z, Vec3::ZERO, Vec3::new(0.0, 0.0, NAN)] {
        assert_eq!(world.add_joint(Joint::revolute(a, b).axis(axis)), Err(Invalid("a 2D hinge's axis must be +z")));
    }
    assert!(matches!(world.add_joint(Joint::spherical(a, b).swing_limits(0.0, 1.0)), Err(Invalid(_))));
    for id in [world.join(Joint::revolute(a, b).axis([0.0, 0.0, 2.0])), world.join(Joint::spherical(a, b))] {
        assert_eq!(world.read(id).joint_type(), JointType::Revolute);
    }
}

fn bad_handles_and_a_full_store_are_refused<D: TestDim>() {
    let [mut world, mut other] = [0, 1].map(|id| sized::<D>(Settings::default().id(id), [3, 0, 0, 1, 0]));
    let ([a, b, gone], stranger) = ([(); 3].map(|()| pin(&mut world)), pin(&mut other));
    world.remove_body(gone).unwrap();
    assert_eq!(world.add_joint(Joint::fixed(a, gone)), Err(StaleHandle));
    assert_eq!(world.add_joint(Joint::fixed(stranger, b)), Err(ForeignHandle));
    let old = world.join(Joint::fixed(a, b));
    assert_eq!(world.add_joint(Joint::fixed(a, b)), Err(Full(Buffer::Joints)));
    assert_eq!(other.remove_joint(old), Err(ForeignHandle));
    world.remove_joint(old).unwrap();
    let new = world.join(Joint::fixed(a, b));
    assert_eq!(new.index(), old.index());
    assert_eq!(
        [world.joint(old).err(), world.joint_mut(old).err(), world.remove_joint(old).err()],
        [Some(StaleHandle); 3]
    );
    assert_eq!(world.read(JointId::from_bits(new.to_bits())).bodies(), [a, b]);
}

fn bad_changes_are_refused<D: TestDim>() {
    let (mut world, [a, b], _) = wheel::<D>();
    let (weld, hinge) = (world.join(Joint::fixed(a, b)), world.join(Joint::revolute(a, b).angle_limits(-1.0, 1.0)));
    world.run(SETTLE);
    let (mut joint, limits) = (world.tune(weld), Some([0.0, 1.0]));
    let foreign = [
        joint.set_angle_limits(limits),
        joint.set_limits(limits),
        joint.set_distance_limits([0.0, 1.0]),
        joint.set_swing_limits(limits),
        joint.set_twist_limits(limits),
        joint.set_motor_speed(Some(1.0)),
        joint.apply_torque(1.0),
        joint.apply_force(1.0),
    ];
    assert!(foreign.iter().all(|outcome| matches!(outcome, Err(Invalid(_)))), "{foreign:?}");
    let mut joint = world.tune(hinge);
    assert_eq!(joint.set_angle_limits(Some([1.0, 0.0])), Err(MinAboveMax("angle_limits")));
    assert_eq!(joint.set_motor_target(Some(NAN)), Err(NotFinite("motor_target")));
    assert_eq!(joint.set_motor_force(Some(-1.0)), Err(Negative("motor_force")));
    assert_eq!(joint.set_break_force(Some(-1.0)), Err(Negative("break_force")));
    assert_eq!(joint.apply_torque(NAN), Err(NotFinite("torque")));
    let joint = world.read(hinge);
    assert_eq!((joint.limits(), joint.motor_target(), joint.motor_force()), (Some([-1.0, 1.0]), None, None));
    assert!(world.get(b).is_asleep());
}
