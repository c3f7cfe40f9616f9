//! The constraint that keeps two shapes apart.
//!
//! For each point, C = separation ≥ 0 and Ċ = n·(v₂ − v₁) + ω₂·(r₂ × n) − ω₁·(r₁ × n).
//! The levers r × n hold for a whole step, and for longer while the bodies hardly move.

use super::friction::{Friction, Patch, row_mass};
use super::tuning::KEEP;
use super::{BodyPair, BodySlot, Dim, Flags, Tuning, Twist};
use crate::collide::convex::Manifold;
use crate::math::{Inertia, Rotation, Space, Vector, is_positive, max, min, positive_part, sqrt};

/// Passes that an impact may take to spread over a contact's points.
const IMPACT_PASSES: u8 = 5;

/// The end of a list of contacts.
pub const NO_CONTACT: u32 = u32::MAX;

/// What the second shape, which belongs to the more mobile body, has met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partner {
    Dynamic,
    Kinematic,
    Static,
    /// One of the shapes is a sensor, so there is no response.
    Sensor,
}

/// The bits of [`Contact::flags`].
pub mod flag {
    /// Its start has been reported, and its stop is owed.
    pub const ANNOUNCED: u8 = 1;
    /// A sensor's shapes overlap.
    pub const OVERLAPPING: u8 = 1 << 1;
    /// It was worked out in this step.
    pub const FRESH: u8 = 1 << 2;
    /// Its pair of shapes may have other contacts.
    pub const SHARED: u8 = 1 << 3;
    /// It is on its way through a one-way shape.
    pub const PASSING: u8 = 1 << 4;
    pub const BOUNCY: u8 = 1 << 5;
    /// It has been `PASSING` at some time.
    pub const FROM_BEHIND: u8 = 1 << 6;
}

/// Which shapes a contact joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends {
    pub bodies: [u16; 2],
    pub shapes: [u16; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Point<D: Space> {
    /// r₂ × n. It also says where in the contact's plane the point is.
    pub lever: D::Angular,
    pub mass: f32,
    /// The speed of approach that is allowed. Negative to push out or to bounce.
    pub allowed: f32,
    /// Of one substep.
    pub impulse: f32,
    /// Of the whole step.
    pub total: f32,
    pub separation: f32,
}

impl<D: Space> Point<D> {
    pub const ZEROED: Self =
        Self { lever: D::Angular::ZERO, mass: 0.0, allowed: 0.0, impulse: 0.0, total: 0.0, separation: 0.0 };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Contact<D: Dim> {
    pub partner: Partner,
    /// How many points the solver takes: `count`, or 0 while the contact is muted.
    pub active: u8,
    pub count: u8,
    pub flags: Flags<u8>,
    pub ends: Ends,
    /// The next contact of the second shape.
    pub next: u32,
    /// Out of the first shape.
    pub normal: D::Vector,
    /// r₁ × n − r₂ × n, which is the same for every point.
    pub lever_gap: D::Angular,
    pub friction_coefficient: f32,
    pub friction: D::Friction,
    pub points: D::Points<Point<D>>,
}

/// Takes a manifold from the first shape's frame to the solver's.
pub struct Frame<D: Space> {
    pub rotation: D::Rotation,
    /// The first shape's origin, from the second body's centre of mass.
    pub origin: D::Vector,
    /// From the first body's centre of mass to the second's.
    pub between: D::Vector,
}

impl<D: Dim> Frame<D> {
    #[inline(always)]
    pub fn normal(&self, manifold: &Manifold<D>) -> D::Vector {
        self.rotation.rotate(manifold.normal)
    }
}

impl<D: Dim> Contact<D> {
    pub const ZEROED: Self = Self {
        partner: Partner::Dynamic,
        active: 0,
        count: 0,
        flags: Flags(0),
        ends: Ends { bodies: [0; 2], shapes: [0; 2] },
        next: 0,
        normal: D::Vector::ZERO,
        lever_gap: D::Angular::ZERO,
        friction_coefficient: 0.0,
        friction: D::Friction::ZEROED,
        points: D::NO_ROWS,
    };

    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = &Point<D>> {
        self.points.as_ref().get(..self.count.into()).unwrap_or_default().iter()
    }

    /// The point with the least separation.
    #[inline(never)]
    pub fn deepest(&self) -> &Point<D> {
        let first = &self.points.as_ref()[0];
        self.points().skip(1).fold(first, |best, point| if point.separation < best.separation { point } else { best })
    }

    /// The normal impulse of the last step.
    #[inline(never)]
    pub fn total_impulse(&self) -> f32 {
        self.points().map(|point| point.total).fold(0.0, |a, b| a + b)
    }

    pub fn is_passing(&self) -> bool {
        self.flags.has(flag::PASSING)
    }

    /// Whether the solver takes it, and it has pushed or has a point no more than `gap` apart.
    #[inline(never)]
    pub fn is_within(&self, gap: f32) -> bool {
        self.active != 0 && self.points().any(|point| is_positive(point.total) || point.separation <= gap)
    }

    /// Shapes that have touched go on doing so until they are `slop` apart, so that events do not flicker.
    #[inline(always)]
    pub fn is_touching(&self, slop: f32) -> bool {
        self.flags.has(flag::OVERLAPPING)
            || self.is_within(if self.flags.has(flag::ANNOUNCED) { slop } else { 0.02 * slop })
    }

    pub fn scale_impulses(&mut self, ratio: f32) {
        if ratio != 1.0 {
            self.friction = self.friction.released();
            self.points.as_mut().iter_mut().for_each(|point| point.impulse *= ratio);
        }
    }

    /// From the second body's centre of mass to a point.
    pub fn arm(&self, point: &Point<D>) -> D::Vector {
        self.normal * self.friction.depth(self.normal) - D::spin(point.lever, self.normal)
    }

    /// How fast, or how far, two motions separate a point.
    #[inline(never)]
    pub fn opening(&self, point: &Point<D>, a: &Twist<D>, b: &Twist<D>) -> f32 {
        (b.linear - a.linear).dot(self.normal) - a.angular.dot(self.lever_gap)
            + (b.angular - a.angular).dot(point.lever)
    }

    /// Takes the contact out of the solver, and forgets its impulses.
    #[inline(never)]
    pub fn mute(&mut self) {
        self.active = 0;
        self.friction = self.friction.released();
        for point in self.points.as_mut() {
            (point.impulse, point.total) = (0.0, 0.0);
        }
    }

    /// Takes a new manifold.
    #[inline(never)]
    pub fn place(&mut self, manifold: &Manifold<D>, frame: &Frame<D>, [a, b]: [&BodySlot<D>; 2], slop: f32) {
        let normal = frame.normal(manifold);
        let lever_gap = D::cross(frame.between, normal);
        let (first_yields, mobility) = (self.partner == Partner::Dynamic, [&a.mobility, &b.mobility]);
        let linear = (a.mobility.linear + b.mobility.linear).dot(normal.mul_each(normal));
        let immobile = 1e-5 / if first_yields { max(a.mass, b.mass) } else { b.mass };

        let mut old = D::points((D::Angular::ZERO, 0.0));
        for (old, point) in old.as_mut().iter_mut().zip(self.points()) {
            *old = (point.lever, point.impulse);
        }
        let old = old.as_ref().get(..self.count.into()).unwrap_or_default();

        let mut arms = D::points(D::Vector::ZERO);
        for ((point, arm), found) in self.points.as_mut().iter_mut().zip(arms.as_mut()).zip(manifold.points()) {
            *arm = frame.origin + frame.rotation.rotate(found.position);
            let lever = D::cross(*arm, normal);
            let mut k = linear + b.mobility.angular.times(lever).dot(lever);
            if first_yields {
                k += a.mobility.angular.times(lever + lever_gap).dot(lever + lever_gap);
            }
            (point.lever, point.mass) = (lever, row_mass(k, immobile));
            (point.separation, point.impulse) = (found.separation, 0.0);
        }
        (self.normal, self.lever_gap, self.count, self.active) = (normal, lever_gap, manifold.count, manifold.count);

        let points = leading(self.points.as_mut(), manifold.count);
        inherit(points, old);
        let (arm, radius) = center_of_pressure(points, arms.as_ref(), slop);
        self.friction.place(&Patch { normal, arms: [arm + frame.between, arm], mobility, radius, immobile });
    }

    /// Runs `work` on copies of the two velocities, and stores them if it returns true.
    #[inline(always)]
    fn with_bodies(
        &mut self,
        bodies: &mut [BodySlot<D>],
        work: impl FnOnce(&mut Self, &mut BodyPair<D>, [&BodySlot<D>; 2]) -> bool,
    ) {
        let (first, second) = (usize::from(self.ends.bodies[0]), usize::from(self.ends.bodies[1]));
        let (Some(a), Some(b)) = (bodies.get(first), bodies.get(second)) else { return };
        let mut pair = BodyPair::of(a, b);
        if work(self, &mut pair, [a, b]) {
            if let Some(b) = bodies.get_mut(second) {
                b.velocity = pair.b;
            }
            // Nothing is stored in a body that does not yield, so that no NaN can spread through the ground.
            if let Some(a) = bodies.get_mut(first).filter(|_| self.partner == Partner::Dynamic) {
                a.velocity = pair.a;
            }
        }
    }

    /// Sets the step's targets, and applies the impulses of the last substep again.
    #[inline(always)]
    pub fn warm_start(&mut self, bodies: &mut [BodySlot<D>], tuning: &Tuning) {
        let (mut load, mut moment) = (0.0, D::Angular::ZERO);
        for point in leading(self.points.as_mut(), self.active) {
            let s = point.separation;
            point.allowed =
                if is_positive(s) { s * tuning.per_dt } else { max(s * tuning.beta, -tuning.max_push_speed) };
            point.total = 0.0;
            load += point.impulse;
            moment += point.lever * point.impulse;
        }
        if is_positive(load) {
            self.with_bodies(bodies, |contact, pair, _| {
                pair.push(contact.normal * load);
                pair.turn(moment + contact.lever_gap * load, moment);
                contact.friction.warm_start(pair, contact.normal);
                true
            });
        }
    }

    /// Solves the points one by one. `change` gives the impulse to add at a point that separates at some speed.
    #[inline(always)]
    fn solve_points(
        &mut self,
        pair: &mut BodyPair<D>,
        mut change: impl FnMut(&mut Point<D>, f32) -> Option<f32>,
    ) -> bool {
        let normal = self.normal;
        let (along_a, along_b) = (pair.mobility_a.linear.mul_each(normal), pair.mobility_b.linear.mul_each(normal));
        let mut changed = false;
        for point in leading(self.points.as_mut(), self.active) {
            let (lever_a, lever_b) = (point.lever + self.lever_gap, point.lever);
            let turning = pair.b.angular.dot(lever_b) - pair.a.angular.dot(lever_a);
            if let Some(impulse) = change(point, (pair.b.linear - pair.a.linear).dot(normal) + turning) {
                pair.a.linear -= along_a * impulse;
                pair.b.linear += along_b * impulse;
                pair.turn(lever_a * impulse, lever_b * impulse);
                changed = true;
            }
        }
        changed
    }

    /// The pass of one substep: soft normal impulses, then friction.
    ///
    /// A gap may close at an even speed over the step. The velocities carry β·Δx, which then grows by the share βh in
    /// each substep, and `gap_factor` allows for that.
    #[inline(always)]
    pub fn solve(&mut self, bodies: &mut [BodySlot<D>], gap_factor: f32) {
        self.with_bodies(bodies, |contact, pair, _| {
            let mut load = 0.0;
            let pushed = contact.solve_points(pair, |point, speed| {
                let allowed = if point.allowed.is_sign_positive() { point.allowed * gap_factor } else { point.allowed };
                let (old, new) = (point.impulse, KEEP * point.impulse - point.mass * (speed + allowed));
                if !is_positive(new) {
                    point.impulse = 0.0;
                    return (old.to_bits() != 0).then_some(-old);
                }
                point.impulse = new;
                point.total += new;
                load += new;
                Some(new - old)
            });
            // Friction has no impulse unless a point had one, which would have changed.
            if pushed {
                contact.friction.solve(pair, contact.normal, contact.friction_coefficient * load);
            }
            pushed
        });
    }

    /// After the substeps: brings the separations up to date, and takes back the speed that pushing out has given.
    /// Returns whether it left a large correction, as that of an impact, for `absorb_impact`.
    #[inline(always)]
    pub fn relax(&mut self, bodies: &mut [BodySlot<D>], tuning: &Tuning) -> bool {
        let mut impact = false;
        self.with_bodies(bodies, |contact, pair, [a, b]| {
            let (shift, lever_gap, mut load) = (b.shift - a.shift, contact.lever_gap, 0.0);
            let common = shift.linear.dot(contact.normal) - a.shift.angular.dot(lever_gap);
            let pushed = contact.solve_points(pair, |point, speed| {
                point.separation += common + shift.angular.dot(point.lever);
                // An impact that is still to come belongs to the next step, which needs its speed to bounce.
                if !is_positive(point.total) && point.separation > tuning.stale_after {
                    point.allowed = f32::MAX;
                    return None;
                }
                point.allowed = positive_part(point.separation) * tuning.per_dt;
                let total = point.total;
                let change = rigid_change(point, speed).unwrap_or(0.0);
                if change.abs() > point.mass * tuning.impact_speed {
                    (point.total, impact) = (total, true);
                    return None;
                }
                point.impulse = positive_part(point.impulse + change);
                load += point.impulse;
                (change.to_bits() != 0).then_some(change)
            });
            if pushed && !impact {
                contact.friction.solve(pair, contact.normal, contact.friction_coefficient * load);
            }
            pushed
        });
        impact
    }

    /// Solves what `relax` left until the points agree, and only then friction, so that a box which lands flat gets
    /// neither spin nor a push to the side. None of it is kept for warm starting: an impact does not come again.
    #[inline(never)]
    pub fn absorb_impact(&mut self, bodies: &mut [BodySlot<D>], tuning: &Tuning) {
        let before = self.total_impulse();
        self.converge(bodies, tuning);
        let limit = self.friction_coefficient * (self.total_impulse() - before);
        if is_positive(limit) {
            self.with_bodies(bodies, |contact, pair, _| {
                contact.friction.released().solve(pair, contact.normal, limit);
                true
            });
            self.converge(bodies, tuning);
        }
    }

    fn converge(&mut self, bodies: &mut [BodySlot<D>], tuning: &Tuning) {
        (0..IMPACT_PASSES).all(|_| self.iterate(bodies, tuning) && self.active > 1);
    }

    /// One more rigid pass, toward the speeds that `relax` or `aim_bounce` set. Returns whether more are needed.
    #[inline(never)]
    pub fn iterate(&mut self, bodies: &mut [BodySlot<D>], tuning: &Tuning) -> bool {
        let mut rough = false;
        self.with_bodies(bodies, |contact, pair, _| {
            contact.solve_points(pair, |point, speed| {
                rigid_change(point, speed).inspect(|change| rough |= change.abs() > point.mass * tuning.rough_speed)
            })
        });
        rough
    }

    /// Asks each point that was hit fast enough to leave at `restitution` times its speed of impact.
    ///
    /// `pull` is the free acceleration of approach. A velocity lags its position by half a substep, and the bodies
    /// have fallen some way since the step began: without both corrections an elastic ball would not keep its height.
    pub fn aim_bounce(&mut self, [a, b]: [&BodySlot<D>; 2], restitution: f32, pull: f32, tuning: &Tuning) -> bool {
        let (lag, mut bounced) = (0.5 * pull * tuning.h, false);
        for i in 0..usize::from(self.active) {
            let Some(point) = self.points.as_ref().get(i) else { break };
            let approach = -self.opening(point, &a.initial, &b.initial);
            let (speed, fallen) = (approach + lag, -self.opening(point, &a.shift, &b.shift));
            let hit = approach >= tuning.bounce_threshold && is_positive(point.total);
            if let Some(point) = self.points.as_mut().get_mut(i).filter(|_| hit) {
                point.allowed = -restitution * sqrt(positive_part(speed * speed + 2.0 * pull * fallen)) - lag;
                (point.impulse, bounced) = (0.0, true);
            }
        }
        if bounced {
            self.friction = self.friction.released();
        }
        bounced
    }
}

#[inline(always)]
fn leading<T>(items: &mut [T], count: u8) -> &mut [T] {
    items.get_mut(..count.into()).unwrap_or_default()
}

/// The impulse that gives a point its allowed speed, short of pulling over the step as a whole.
#[inline(always)]
fn rigid_change<D: Space>(point: &mut Point<D>, speed: f32) -> Option<f32> {
    let (old, change) = (point.total, -point.mass * (speed + point.allowed));
    if is_positive(old + change) {
        point.total = old + change;
        return Some(change);
    }
    point.total = 0.0;
    (old.to_bits() != 0).then_some(-old)
}

/// Hands each old impulse to the nearest new point. That keeps the load when points come and go, and spares the
/// narrowphase from naming features.
#[inline(always)]
fn inherit<D: Space>(points: &mut [Point<D>], old: &[(D::Angular, f32)]) {
    for &(lever, impulse) in old.iter().filter(|(_, impulse)| is_positive(*impulse)) {
        let [nearest, rest @ ..] = &mut *points else { return };
        let mut nearest = nearest;
        for point in rest {
            if (point.lever - lever).length_squared() < (nearest.lever - lever).length_squared() {
                nearest = point;
            }
        }
        nearest.impulse += impulse;
    }
}

/// The mean of the arms that carry load, and their mean distance from it. With no load yet, the deepest count.
///
/// A point with a fair share counts fully. Weighing by the loads themselves makes a spinning body wander.
#[inline(always)]
fn center_of_pressure<D: Dim>(points: &[Point<D>], arms: &[D::Vector], slop: f32) -> (D::Vector, f32) {
    let first = arms.first().copied().unwrap_or_default();
    // In 2D friction acts along the manifold, so any point serves.
    if !D::IS_3D || points.len() < 2 {
        return (first, 0.0);
    }
    let enough = 0.125 * points.iter().fold(0.0, |load, point| load + point.impulse);
    let deep = points.iter().map(|point| point.separation).fold(f32::MAX, min) + 0.2 * slop;
    let weight = |point: &Point<D>| {
        if enough > 1e-30 { min(point.impulse, enough) } else { f32::from(u8::from(point.separation <= deep)) }
    };
    let weighted = || points.iter().map(weight).zip(arms);
    let (sum, moment) = weighted().fold((0.0, D::Vector::ZERO), |(sum, moment), (w, &arm)| (sum + w, moment + arm * w));
    let center = moment * (1.0 / sum);
    (center, weighted().fold(0.0, |spread, (w, &arm)| spread + w * (arm - center).length()) * (1.0 / sum))
}
