//! `--save` and `--resume`.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, assert_holds, named, pile};

fn save_at(folder: &Folder, step: u64) {
    folder.run(&["--steps", &step.to_string(), "--save", "snapshot"]).with_status(0);
}

/// A run saved at each stop and resumed ends exactly as the unbroken run, which is returned.
fn resumes(scene: &str, stops: &[u64]) -> Value {
    let folder = Folder::with_scene(scene);
    let unbroken = folder.run(&["--trace", "whole"]).with_status(0).json();
    let trace = folder.read("whole");
    for &stop in stops {
        save_at(&folder, stop);
        let resumed = folder.run(&["--resume", "snapshot", "--trace", "rest"]).with_status(0).json();
        let mut expected = unbroken.clone();
        expected["events"].as_array_mut().unwrap().retain(|event| event["step"].as_u64().unwrap() > stop);
        assert!(resumed == expected, "saved at {stop}, the run ends otherwise");
        assert!(folder.read("rest").lines().eq(trace.lines().skip(stop as usize)), "saved at {stop}");
    }
    unbroken
}

#[test]
fn a_run_resumes_amid_contacts() {
    let mut scene = "dimension = 3\nsteps = 400\nbody = [
        { type = 'static', width = 100, depth = 100, position = [0, -0.5, 0] },
        { type = 'kinematic', height = 3, depth = 4, position = [-3, 1.5, 0], velocity = [2, 0, 0] },\n"
        .to_owned();
    for [x, y, z] in (0..27).map(|k| [k / 9, k / 3 % 3, k % 3]) {
        scene += &format!("{{ name = 'c{x}{y}{z}', position = [{}, {y}.5, {}], restitution = 0 }},\n", x - 1, z - 1);
    }
    let end = resumes(&(scene + "]"), &[20, 40, 90]);
    assert!(named(&end["bodies"], "c101")["position"][0].as_f64().unwrap() >= 10.0, "the plough has pushed it");
}

#[test]
fn a_liquid_resumes() {
    let fluid = "fluid = { cells = [32, 24], cell_size = 0.1, particles = 768, fill = [[0, 0], [1.2, 1.6]] }";
    resumes(&format!("dimension = 2\nsteps = 90\n{fluid}"), &[40]);
}

#[test]
fn a_run_resumes_from_its_start_and_its_end() {
    resumes(&pile(2), &[0, 1, 119, 120]);
}

#[test]
fn the_default_capacities_grow_to_hold_a_snapshot() {
    // 780 pairs, far more than 40 shapes are first given.
    let sensors = "[[body]]\nsensor = true\n".repeat(40);
    assert_eq!(resumes(&format!("dimension = 2\nsteps = 4\n{sensors}"), &[2])["events"].as_array().unwrap().len(), 780);
}

#[test]
fn expectations_are_checked_by_the_part_of_the_run_that_knows() {
    let folder = Folder::with_scene(
        "dimension = 2
        steps = 60
        body = [{ name = 'b', type = 'kinematic', velocity = [1, 0] }, { type = 'static', sensor = true }]
        query = [{ name = 'early', step = 5, type = 'point_query', point = [0, 0] }]
        expect = [
            { body = 'b', step = 6, position = [0.1, 0] },
            { body = 'b', step = 45, position = [0.75, 0] },
            { body = 'b', position = [1, 0] },
            { query = 'early', count = 2 },
            { event = 'start', count = 1 },
        ]",
    );
    let checked = |arguments: &[&str]| {
        let run = folder.run(arguments).with_status(0).json();
        let steps = run["expectations"].as_array().unwrap().iter().map(|verdict| verdict["step"].as_u64().unwrap());
        (steps.collect::<Vec<_>>(), run["queries"].as_array().unwrap().len())
    };
    assert_eq!(checked(&["--save", "snapshot"]), (vec![6, 45, 60, 60, 60], 1));
    assert_eq!(checked(&["--steps", "30", "--save", "snapshot"]), (vec![6], 1));
    assert_eq!(checked(&["--resume", "snapshot"]), (vec![45, 60], 0));
}

#[test]
fn a_bad_snapshot_is_refused_and_nothing_is_saved() {
    let folder = Folder::with_scene(pile(2));
    let saved_from = |scene: String| {
        let other = Folder::with_scene(scene);
        save_at(&other, 30);
        fs::read(other.path("snapshot")).unwrap()
    };
    let good = saved_from(pile(2));
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for (bytes, cause) in [
        (Vec::new(), "cut short"),
        (good[..good.len() / 2].to_vec(), "cut short"),
        (flipped, "damaged"),
        (b"not a snapshot\n".repeat(100), "no snapshot"),
        (saved_from(pile(3)), "another dimension"),
        (saved_from(pile(2) + "[[body]]"), "another scene"),
    ] {
        fs::write(folder.path("bad"), &bytes).unwrap();
        let output = folder.run(&["--resume", "bad", "--save", "bad"]).with_status(2);
        assert_holds(&output.stderr, "error: bad: ");
        assert_holds(&output.stderr, cause);
        assert_eq!((output.stdout.as_str(), fs::read(folder.path("bad")).unwrap()), ("", bytes));
    }
    let folder = folder.with("good", good);
    assert_holds(&folder.run(&["--resume", "good", "--steps", "29"]).with_status(2).stderr, "saved after 30 steps");
    assert_holds(&folder.run(&["--resume", "missing"]).with_status(2).stderr, "missing: ");
}

#[test]
fn a_save_replaces_a_snapshot_whole_and_never_an_input() {
    let folder = Folder::with_scene(pile(2));
    save_at(&folder, 30);
    let first = fs::read(folder.path("snapshot")).unwrap();
    // Writing in place, which can be cut off half-way, would change the link as well.
    fs::hard_link(folder.path("snapshot"), folder.path("link")).unwrap();
    folder.run(&["--resume", "snapshot", "--steps", "60", "--save", "snapshot"]).with_status(0);
    assert_eq!(fs::read(folder.path("link")).unwrap(), first);

    folder.run(&["--save", "scene.toml"]).with_status(2);
    folder.run(&["--resume", "snapshot", "--trace", "snapshot"]).with_status(2);
    assert_holds(&folder.run(&["--save", "nowhere/snapshot"]).with_status(2).stderr, "cannot write");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3, "a draft is left");
    assert_eq!(folder.run(&["--resume", "snapshot"]).with_status(0).json()["hash"], folder.run(&[]).json()["hash"]);
}
