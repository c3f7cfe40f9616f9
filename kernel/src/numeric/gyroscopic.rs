//! Torque-free spin: Euler's equations, I·ω̇ = Iω × ω.

use crate::math::{Quat, Rotation, Sym3, Vec3, Vector, min, sqrt};

/// The turn in radians beyond which a step is divided. Up to here the precession's rate is right within 0.6%.
const TURN_PER_PIECE: f32 = 0.25;
const MOST_PIECES: u32 = 16;

/// The world-frame spin after `dt` without torque. The caller then turns the body by the new spin.
pub(crate) fn free_spin(rotation: Quat, spin: Vec3, local_inertia: &Sym3, dt: f32) -> Vec3 {
    let local = rotation.unrotate(spin);
    // Only the change is turned back, so that the round trip's rounding does not build up in a steady spin.
    spin + rotation * (free_local_spin(local, local_inertia, dt) - local)
}

/// The body-frame spin after `dt` without torque. It has the same energy, at any speed.
pub(super) fn free_local_spin(spin: Vec3, inertia: &Sym3, dt: f32) -> Vec3 {
    // Only the ratios matter, and a unit trace keeps the determinant in range for any unit of length.
    let inertia = *inertia * (1.0 / inertia.diagonal.reduce(|a, b| a + b));
    let (mut pieces, mut h) = (1, dt);
    let turn_squared = spin.length_squared() * (dt * dt);
    if turn_squared > TURN_PER_PIECE * TURN_PER_PIECE {
        let turn = sqrt(turn_squared);
        pieces = ((turn * (1.0 / TURN_PER_PIECE)) as u32).min(MOST_PIECES - 1) + 1;
        // The system can be singular at 2 radians a piece. From 1 on, the precession is slowed instead.
        h = dt * min(1.0 / pieces as f32, 1.0 / turn);
    }

    let (mut next, mut momentum) = (spin, inertia * spin);
    let energy = spin.dot(momentum);
    for _ in 0..pieces {
        next += kahan_change(next, momentum, &inertia, h);
        momentum = inertia * next;
    }
    // Kahan's energy swings by O(h²). Scaling moves that swing into |L|, where it cannot feed a pile of bodies.
    // √(1 + x) − 1 is written so that it rounds without bias: a plain root loses 0.2% in ten minutes.
    let reached = next.dot(momentum);
    let lack = (energy - reached) / reached;
    let next = next + next * (lack / (1.0 + sqrt(1.0 + lack)));
    if next.is_finite() { next } else { spin }
}

/// Kahan's step, which is one Newton iteration of the implicit midpoint rule:
///
/// (I + h/2·([ω]×·I − [L]×))·δ = h·L × ω
///
/// For Euler's equations its orbits are closed curves, so nothing drifts. Explicit Euler gains energy without
/// bound, and implicit Euler damps a tumble away in seconds.
#[inline(always)]
fn kahan_change(spin: Vec3, momentum: Vec3, inertia: &Sym3, h: f32) -> Vec3 {
    let (w, l) = (spin * (0.5 * h), momentum * (0.5 * h));
    let [mut a, mut b, mut c] = inertia.rows();
    (a, b, c) = (a + w.cross(a), b + w.cross(b), c + w.cross(c));
    a = Vec3::new(a.x, a.y - l.z, a.z + l.y);
    b = Vec3::new(b.x + l.z, b.y, b.z - l.x);
    c = Vec3::new(c.x - l.y, c.y + l.x, c.z);

    // Cramer's rule on the columns a, b and c.
    let half = l.cross(spin);
    let (bc, ah) = (b.cross(c), a.cross(half));
    Vec3::new(half.dot(bc), c.dot(ah), -b.dot(ah)) * (2.0 / a.dot(bc))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Inertia;

    /// The worst relative errors of energy, of |L| and of L, over `steps` steps taken as a world takes them.
    fn worst_errors(inertia: Sym3, mut spin: Vec3, steps: u32) -> [f32; 3] {
        let (dt, mut rotation) = (1.0 / 60.0, Quat::IDENTITY);
        let start = inertia * spin;
        let energy = spin.dot(start);
        let mut worst = [0.0_f32; 3];
        for _ in 0..steps {
            spin = free_spin(rotation, spin, &inertia, dt);
            rotation = rotation.turned(spin * dt);
            assert!(spin.is_finite());
            let momentum = rotation * (inertia * rotation.unrotate(spin));
            let errors = [
                spin.dot(momentum) / energy - 1.0,
                momentum.length() / start.length() - 1.0,
                (momentum - start).length() / start.length(),
            ];
            worst = core::array::from_fn(|i| worst[i].max(errors[i].abs()));
        }
        worst
    }

    #[test]
    fn a_tumble_keeps_energy_and_momentum_for_ten_minutes() {
        for scale in [1e-15, 1.0, 1e15] {
            let inertia = Sym3::from([6.5, 5.0, 2.5]) * scale;
            let [energy, size, momentum] = worst_errors(inertia, Vec3::new(0.2, 3.0, 0.0), 36_000);
            assert!(energy < 1e-3 && size < 1e-3 && momentum < 0.02);
        }
    }

    #[test]
    fn fast_rods_and_plates_keep_their_energy() {
        let askew = Quat::from_axis_angle([1.0, 2.0, 3.0], 1.0);
        for moments in [[1.0, 1e-3, 1.0], [1.0, 2e-3, 1.001], [1.0, 5.0, 4.0], [6.5, 5.0, 2.5]] {
            for spin in [[5.0, 100.0, 0.0], [100.0, 3.0, 20.0], [200.0, 200.0, 200.0], [3e3, 1e4, 0.0]] {
                for frame in [Quat::IDENTITY, askew] {
                    let [energy, size, _] =
                        worst_errors(Sym3::from(moments).rotated(frame), frame * Vec3::from(spin), 3600);
                    assert!(energy < 0.01 && size < 0.05, "{moments:?} {spin:?}");
                }
            }
        }
    }

    #[test]
    fn rest_and_spin_about_a_principal_axis_are_steady() {
        for spin in [Vec3::ZERO, Vec3::X * 1e-30, Vec3::Y * 7.0, Vec3::Z * 1e25] {
            assert_eq!(free_spin(Quat::IDENTITY, spin, &[6.5, 5.0, 2.5].into(), 0.02), spin);
        }
    }
}
