//! A run's outcome, for a person.

use super::output::printable;
use crate::Scene;
use crate::outcome::{BodyState, Outcome};

/// A longer list is cut, unless all is asked for.
const SHORT: usize = 12;

pub(super) fn outcome(scene: &Scene, outcome: &Outcome, all: bool) -> String {
    let seconds = f64::from(outcome.steps) * f64::from(scene.dt());
    let (name, dimension, steps) = (printable(scene.name()), scene.dimension(), count(outcome.steps as usize, "step"));
    let mut blocks = vec![format!("{name}: {dimension}D, {steps} ({seconds:.2} s), hash {:016x}\n", outcome.hash)];
    let mut list = |heading: &[&str], rows: Vec<Vec<String>>| {
        let shown = if all || rows.len() <= SHORT + 1 { rows.len() } else { SHORT };
        let heading = heading.iter().map(|&word| word.to_owned()).collect();
        let table = columns(&[&[heading], &rows[..shown]].concat());
        match rows.len() - shown {
            0 if rows.is_empty() => {}
            0 => blocks.push(table),
            more => blocks.push(format!("{table}and {more} more; --all shows them\n")),
        }
    };
    list(&["body", "position", "rotation", "speed", "state"], outcome.bodies.iter().map(body).collect());
    let joints = outcome.joints.iter().map(|joint| {
        vec![joint.name.to_string(), numbers(&[joint.position]), numbers(&[joint.gap]), numbers(&[joint.force])]
    });
    list(&["joint", "position", "gap", "force"], joints.collect());
    let answers = outcome.queries.iter().map(|answer| {
        let hits = answer.hits.iter().map(|hit| match hit.spot {
            Some(spot) => format!("{} at {}", hit.body, numbers(&[spot.distance])),
            None => hit.body.to_string(),
        });
        let hits = hits.collect::<Vec<_>>().join(", ");
        vec![answer.name.to_string(), if hits.is_empty() { "none".to_owned() } else { hits }]
    });
    list(&["query", "hits"], answers.collect());
    blocks.push(totals(outcome));
    blocks.join("\n")
}

fn body(body: &BodyState) -> Vec<String> {
    let state = match (body.grounded, body.asleep) {
        (Some(true), _) => "grounded",
        (Some(false), _) => "in the air",
        (None, true) => "asleep",
        (None, false) => "",
    };
    let speed = numbers(&[body.velocity.length()]);
    vec![body.name.to_string(), numbers(&body.position), numbers(&body.rotation), speed, state.to_owned()]
}

fn totals(outcome: &Outcome) -> String {
    let mut totals = vec![count(outcome.event_count, "event"), format!("deepest overlap {:.4}", outcome.overlap)];
    totals.push(format!("at most {}", count(outcome.high_water.contacts, "contact")));
    totals.extend(outcome.fluid.as_ref().map(|fluid| count(fluid.particles.len(), "particle")));
    if !outcome.expectations.is_empty() {
        let met = outcome.expectations.iter().filter(|verdict| verdict.failures.is_empty()).count();
        totals.push(format!("{met} of {} met", count(outcome.expectations.len(), "expectation")));
    }
    totals.join(", ") + "\n"
}

/// "1 step", "2 steps".
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn numbers(numbers: &[f32]) -> String {
    let number = |&number: &f32| match number.abs() {
        ..0.0005 => "0.000".to_owned(),
        ..1e7 => format!("{number:.3}"),
        _ => format!("{number:.3e}"),
    };
    numbers.iter().map(number).collect::<Vec<_>>().join(", ")
}

/// Rows of text, with their cells lined up.
pub(crate) fn columns(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: String = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())))
            .collect();
        cells.trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
