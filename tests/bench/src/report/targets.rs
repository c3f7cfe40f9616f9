//! The targets, each judged from the figures.

use super::{Row, table, times};
use crate::figures::{Figures, Results, geometric_mean, grouped};
use crate::quality::limits;
use crate::scene::{self, DRUMS, PYRAMIDS, STANDARD, WALKS};

fn row(what: &str, target: String, reached: String, met: bool) -> Row {
    vec![what.into(), target, reached, if met { "yes" } else { "**no**" }.into()]
}

fn mean_gain(what: &str, target: f64, gain: impl Fn(&str) -> f64) -> Row {
    let mean = geometric_mean(STANDARD.map(gain));
    row(&format!("{what}, geometric mean"), format!("≥ {target}×"), times(mean), mean >= target)
}

fn least_gain(what: &str, target: f64, scenes: &[&str], gain: impl Fn(&str) -> f64) -> Row {
    let gains = scenes.iter().map(|scene| (gain(scene), scene));
    let (least, scene) = gains.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some scenes");
    row(what, format!("≥ {target}×"), format!("{} ({scene})", times(least)), least >= target)
}

pub fn table_of(results: &Results) -> String {
    let at_most = |what: &str, limit: u32, suffix: &str, of: fn(&Figures) -> u32| {
        let runs = results.m4.iter().filter(|(scene, _)| scene.ends_with(suffix) && !WALKS.contains(&scene.as_str()));
        let (most, scene) = runs.map(|(scene, figures)| (of(figures), scene)).max().expect("some scenes");
        row(what, format!("≤ {}", grouped(limit)), format!("{} ({scene})", grouped(most)), most <= limit)
    };
    let instructions = |scene: &str| results.gain(scene, |f| f.mean);
    let ram = |scene: &str| results.gain(scene, |f| f.ram);
    let (slowest, cycles) = results
        .cycles
        .iter()
        .filter(|(scene, _)| !WALKS.contains(&scene.as_str()))
        .max_by(|a, b| a.1.total_cmp(b.1))
        .expect("some scenes");
    let verdicts = scene::all().flat_map(|scene| {
        limits(scene, &results.rapier[scene].quality).into_iter().map(move |limit| limit.holds(&results.quality[scene]))
    });
    let (kept, all) = verdicts.fold((0, 0), |(kept, all), holds| (kept + u32::from(holds), all + 1));
    let rows = [
        mean_gain("Fewer instructions on the M4", 3.0, instructions),
        least_gain("… on each of the eight scenes", 2.0, &STANDARD, instructions),
        least_gain("… in each pyramid's worst step", 2.0, &PYRAMIDS, |scene| results.gain(scene, |f| f.worst)),
        least_gain("… in each drum", 2.0, &DRUMS, instructions),
        least_gain("… in each walk", 2.0, &WALKS, instructions),
        row("Estimated M4 cycles an instruction", "≤ 1.7".into(), format!("{cycles:.2} ({slowest})"), *cycles <= 1.7),
        at_most("Instructions a step, asleep", 600, "-asleep", |f| f.last),
        mean_gain("Fewer instructions on the M0", 4.0, |scene| results.m0_gain(scene)),
        mean_gain("Less RAM", 8.0, ram),
        least_gain("… on each of the eight scenes", 5.0, &STANDARD, ram),
        at_most("Flash in 2D, bytes", 48 * 1024, "-2d", |f| f.flash),
        at_most("Flash in 3D, bytes", 96 * 1024, "-3d", |f| f.flash),
        at_most("Stack in 2D, bytes", 2 * 1024, "-2d", |f| f.stack),
        at_most("Stack in 3D, bytes", 4 * 1024, "-3d", |f| f.stack),
        mean_gain("Faster than Rapier on the desktop", 1.0, |scene| results.desktop_gain(scene)),
        row("Quality limits kept", format!("all {all}"), kept.to_string(), kept == all),
    ];
    table("|Target|Reached|Met", 4, rows)
}
