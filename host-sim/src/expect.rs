//! Checks a scene's expectations against a run.

use std::f32::consts::TAU;
use std::fmt;
use std::sync::Arc;

use crate::outcome::{Answer, BodyState, EventRecord, JointState, Numbers, Verdict};

/// One `[[expect]]`.
pub(crate) struct Expectation {
    pub line: usize,
    /// `None` is the end of the run.
    pub step: Option<u32>,
    pub subject: Subject,
    pub checks: Vec<Check>,
}

/// Bodies, joints and queries go by their numbers in the file.
pub(crate) enum Subject {
    Body(usize),
    Joint(usize),
    Query(usize),
    /// Those so far that are of this kind and involve all these bodies.
    Events {
        kind: &'static str,
        bodies: Vec<Arc<str>>,
        sensor: Option<bool>,
    },
}

/// One key of an expectation.
pub(crate) struct Check {
    pub key: &'static str,
    pub line: usize,
    pub wanted: Wanted,
}

pub(crate) enum Wanted {
    Flag(bool),
    /// Each component, within the tolerance.
    Near(Numbers, f32),
    /// A rotation that differs by at most this angle.
    Facing(Numbers, f32),
    Between {
        min: Option<Numbers>,
        max: Option<Numbers>,
    },
    Names {
        names: Vec<Arc<str>>,
        in_order: bool,
    },
}

enum Found {
    Flag(bool),
    Numbers(Numbers),
    Names(Vec<Arc<str>>),
}

/// What a subject turned out to be, with its name.
pub(crate) enum Seen<'r> {
    Body(&'r str, Option<BodyState>),
    Joint(&'r str, Option<JointState>),
    Query(&'r str, Option<&'r Answer>),
    Events(&'r [EventRecord]),
}

impl Expectation {
    pub fn judge(&self, file: &str, step: u32, seen: &Seen<'_>) -> Verdict {
        let failure = |check: &Check| {
            let found = match self.find(check.key, seen) {
                Ok(found) if check.wanted.is_met_by(&found) => return None,
                Ok(found) => format!("is {found}"),
                Err(cause) => format!("is unknown, as {cause}"),
            };
            let (Check { key, line, wanted }, subject) = (check, self.describe(seen));
            Some(format!("{file}:{line}: after {step} steps, `{key}` of {subject} {found}; expected {wanted}"))
        };
        Verdict { line: self.line, step, failures: self.checks.iter().filter_map(failure).collect() }
    }

    fn describe(&self, seen: &Seen<'_>) -> String {
        match (seen, &self.subject) {
            (Seen::Body(name, _) | Seen::Joint(name, _) | Seen::Query(name, _), _) => format!("`{name}`"),
            (_, Subject::Events { kind, bodies, .. }) if !bodies.is_empty() => {
                format!("the {kind} events of `{}`", bodies.join("` and `"))
            }
            _ => "the events".to_owned(),
        }
    }

    fn find(&self, key: &str, seen: &Seen<'_>) -> Result<Found, &'static str> {
        let number = |number: f32| Found::Numbers(Numbers::vector(number));
        Ok(match (seen, key) {
            (Seen::Body(_, body), "exists") => Found::Flag(body.is_some()),
            (Seen::Joint(_, joint), "exists") => Found::Flag(joint.is_some()),
            (Seen::Body(_, None) | Seen::Joint(_, None), _) => return Err("it does not exist"),
            (Seen::Body(_, Some(body)), _) => match key {
                "position" => Found::Numbers(body.position),
                "rotation" => Found::Numbers(body.rotation),
                "velocity" => Found::Numbers(body.velocity),
                "angular_velocity" => Found::Numbers(body.angular_velocity),
                "speed" => number(body.velocity.length()),
                "mass" => number(body.mass),
                "asleep" => Found::Flag(body.asleep),
                _ => Found::Flag(body.grounded.ok_or("it is no character")?),
            },
            (Seen::Joint(_, Some(joint)), "position") => number(joint.position),
            (Seen::Joint(_, Some(joint)), "gap") => number(joint.gap),
            (Seen::Joint(_, Some(joint)), _) => number(joint.force),
            (Seen::Query(_, None), _) => return Err("the query has not run yet"),
            (Seen::Query(_, Some(answer)), "hits") => {
                Found::Names(answer.hits.iter().map(|hit| hit.body.clone()).collect())
            }
            (Seen::Query(_, Some(answer)), "count") => number(answer.hits.len() as f32),
            (Seen::Query(_, Some(answer)), _) => {
                let spot = answer.hits.first().and_then(|hit| hit.spot).ok_or("it hit nothing")?;
                match key {
                    "point" => Found::Numbers(spot.point),
                    "normal" => Found::Numbers(spot.normal),
                    _ => number(spot.distance),
                }
            }
            (Seen::Events(events), _) => number(events.iter().filter(|event| self.counts(event)).count() as f32),
        })
    }

    fn counts(&self, event: &EventRecord) -> bool {
        matches!(&self.subject, Subject::Events { kind, bodies, sensor }
            if *kind == event.kind
                && bodies.iter().all(|body| event.bodies.contains(body))
                && sensor.is_none_or(|sensor| sensor == event.sensor))
    }
}

impl Wanted {
    fn is_met_by(&self, found: &Found) -> bool {
        let each = |a: &Numbers, b: &Numbers, holds: &dyn Fn(f32, f32) -> bool| {
            a.iter().zip(b.iter()).all(|(&a, &b)| holds(a, b))
        };
        match (self, found) {
            (Self::Flag(wanted), Found::Flag(found)) => wanted == found,
            (Self::Near(wanted, tolerance), Found::Numbers(found)) => {
                each(wanted, found, &|a, b| (a - b).abs() <= *tolerance)
            }
            (Self::Facing(wanted, tolerance), Found::Numbers(found)) => angle_between(wanted, found) <= *tolerance,
            (Self::Between { min, max }, Found::Numbers(found)) => {
                min.is_none_or(|min| each(&min, found, &|a, b| a <= b))
                    && max.is_none_or(|max| each(found, &max, &|a, b| a <= b))
            }
            (Self::Names { names, in_order: true }, Found::Names(found)) => names == found,
            (Self::Names { names, .. }, Found::Names(found)) => sorted(names) == sorted(found),
            _ => false,
        }
    }
}

fn sorted(names: &[Arc<str>]) -> Vec<Arc<str>> {
    let mut names = names.to_vec();
    names.sort();
    names
}

/// Of two angles, or two unit quaternions.
fn angle_between(a: &[f32], b: &[f32]) -> f32 {
    if let ([a], [b]) = (a, b) {
        let turn = (a - b).rem_euclid(TAU);
        return turn.min(TAU - turn);
    }
    // From the chord, since the arc cosine of a dot product has no precision near zero. q and −q are one rotation.
    let chord = |sign: f32| a.iter().zip(b).fold(0.0, |length, (a, b)| (a + sign * b).hypot(length));
    4.0 * (0.5 * chord(1.0).min(chord(-1.0))).asin()
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Near(numbers, 0.0) => write!(f, "{}", Found::Numbers(*numbers)),
            Self::Near(numbers, tolerance) | Self::Facing(numbers, tolerance) => {
                write!(f, "{} ± {tolerance}", Found::Numbers(*numbers))
            }
            Self::Between { min, max } => {
                let bound =
                    |words, bound: &Option<Numbers>| bound.map(|bound| format!("{words} {}", Found::Numbers(bound)));
                let bounds: Vec<_> = [bound("at least", min), bound("at most", max)].into_iter().flatten().collect();
                f.write_str(&bounds.join(" and "))
            }
            Self::Names { names, .. } => write!(f, "{names:?}"),
        }
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Numbers(numbers) if numbers.len() == 1 => write!(f, "{}", numbers[0]),
            Self::Numbers(numbers) => write!(f, "{numbers:?}"),
            Self::Names(names) => write!(f, "{names:?}"),
        }
    }
}
