//! Holds each scene's instructions, RAM, stack and flash to the budgets in `budgets.toml`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use host_sim::target::Core;

use crate::figures::{ByScene, Figures};
use crate::scene::{self, STANDARD, Scene};
use crate::{Result, mote, root};

const FILE: &str = "tests/bench/budgets.toml";

/// Room for small changes, which send a heap of bodies down another path.
const MARGIN_PERCENT: u32 = 3;

/// By core, then scene, then figure.
type Sheet = BTreeMap<String, ByScene<BTreeMap<String, u32>>>;

fn measure() -> Result<Sheet> {
    let mut m4 = scene::load(scene::all())?;
    m4.push(Scene::load("pyramid-2d")?.sleepy());
    let m0: Vec<_> = scene::load(STANDARD)?.iter().map(|scene| scene.with("steps = 30")).collect();
    let mut sheet = Sheet::new();
    for (core, scenes) in [(Core::M4, m4), (Core::M0, m0)] {
        for (scene, run) in scenes.iter().zip(mote::emulate(&scenes, core)?) {
            let Figures { mean, worst, last, ram, stack, flash } = run.figures;
            let all = [("mean", mean), ("worst", worst), ("ram", ram), ("stack", stack), ("flash", flash)];
            let held = if scene.setup.sleep { &[("last", last)][..] } else { &all };
            let held = held.iter().map(|&(name, figure)| (name.into(), figure)).collect();
            sheet.entry(core.to_string()).or_default().insert(scene.name.clone(), held);
        }
    }
    Ok(sheet)
}

fn render(measured: &Sheet) -> Result<String> {
    let mut text = format!(
        "# Written by `tests/bench/run budgets`: {MARGIN_PERCENT}% above what was measured.\n\
         # Instructions of the mean, worst or last step, and bytes. On m0, the first 30 steps.\n"
    );
    for (core, scenes) in measured {
        writeln!(text, "\n[{core}]")?;
        for (scene, figures) in scenes {
            let budget = |(name, figure)| format!("{name} = {}", figure + figure / 10 * MARGIN_PERCENT / 10);
            let budgets: Vec<_> = figures.iter().map(|(name, &figure)| budget((name, figure))).collect();
            writeln!(text, "{scene} = {{ {} }}", budgets.join(", "))?;
        }
    }
    Ok(text)
}

fn excesses(measured: &Sheet, budgets: &Sheet) -> Vec<String> {
    let mut excesses = Vec::new();
    for (core, scenes) in measured {
        for (scene, figures) in scenes {
            for (name, figure) in figures {
                match budgets.get(core).and_then(|scenes| scenes.get(scene)?.get(name)) {
                    Some(budget) if figure <= budget => {}
                    Some(budget) => excesses.push(format!("{scene} on {core}: {name} is {figure}, over {budget}")),
                    None => excesses.push(format!("{scene} on {core}: {name} has no budget")),
                }
            }
        }
    }
    excesses
}

pub fn write() -> Result<()> {
    Ok(fs::write(root().join(FILE), render(&measure()?)?)?)
}

pub fn check() -> Result<()> {
    let budgets = toml::from_str(&fs::read_to_string(root().join(FILE))?)?;
    let excesses = excesses(&measure()?, &budgets);
    if !excesses.is_empty() {
        return Err(format!("{}\nIf that is worth it, run `tests/bench/run budgets`.", excesses.join("\n")).into());
    }
    println!("Every scene is within its budgets.");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_over_its_budget_or_without_one_fails() {
        let sheet = |figures| toml::from_str::<Sheet>(&format!("m4.heap = {{ {figures} }}")).unwrap();
        let budgets = toml::from_str(&render(&sheet("mean = 1000")).unwrap()).unwrap();
        assert!(excesses(&sheet("mean = 1030"), &budgets).is_empty());
        assert_eq!(excesses(&sheet("mean = 1031"), &budgets), ["heap on m4: mean is 1031, over 1030"]);
        assert_eq!(excesses(&sheet("ram = 1"), &budgets), ["heap on m4: ram has no budget"]);
    }
}
