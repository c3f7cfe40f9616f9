use super::*;

const TURN: Vec3 = Vec3::new(0.3, -1.1, 0.7);

#[test]
fn a_quaternion_turns_as_rodrigues_says() {
    for scale in [1e-3, 0.2, 0.26, 1.0, 2.3] {
        let (turn, v) = (TURN * scale, Vec3::new(1.0, 2.0, -0.5));
        let (axis, angle) = (turn / turn.length(), turn.length());
        let expected = v * angle.cos() + axis.cross(v) * angle.sin() + axis * (axis.dot(v) * (1.0 - angle.cos()));
        let q = Quat::from_angular(turn);
        let [x, y, z] = q.axes();
        assert!((q * v - expected).length() < 2e-6);
        assert!((x * v.x + y * v.y + z * v.z - expected).length() < 2e-6);
        assert!((q.to_angular() - turn).length() < 2e-6);
    }
}

#[test]
fn between_takes_one_direction_to_the_other() {
    let from = TURN.normalized().unwrap();
    for to in [Vec3::Y, from, -from] {
        assert!((Quat::between(from, to) * from - to).length() < 1e-6);
    }
}

#[test]
fn a_turned_inertia_and_its_inverse_agree_in_any_unit() {
    let q = Quat::from_angular(TURN);
    for unit in [1e-20, 1.0, 1e20] {
        let inertia = (Sym3::from([1.0, 2.0, 3.0]) * unit).rotated(q);
        assert!(((inertia * (q * Vec3::Y)) / unit - q * Vec3::Y * 2.0).length() < 1e-5);
        assert!((inertia.inverted().unwrap() * (inertia * TURN) - TURN).length() < 1e-5);
    }
    assert_eq!(Sym3::from([5.0, -1.0, -1.0]).inverted(), None);
}

#[test]
fn any_finite_vector_but_zero_has_a_direction() {
    for size in [1e-42, 1e-20, 1.0, 1e37] {
        assert!(((Vec2::new(3.0, 4.0) * size).normalized().unwrap() - Vec2::new(0.6, 0.8)).length() < 1e-3);
    }
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(Vec2::new(bad, 0.0).normalized(), None);
    }
}
