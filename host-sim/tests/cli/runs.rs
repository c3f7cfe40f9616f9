//! What `run` reports, and that it repeats.

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, assert_near, named, pile, run};

fn traced(scene: &str, arguments: &[&str]) -> (Value, Vec<Value>) {
    let folder = Folder::with_scene(scene);
    let result = folder.run(&[&["--trace", "trace"], arguments].concat()).with_status(0).json();
    (result, folder.lines("trace"))
}

#[test]
fn two_runs_agree_and_a_nudge_changes_the_hash() {
    for dimension in [2, 3] {
        let scene = pile(dimension);
        let first = traced(&scene, &[]);
        assert_eq!(first, traced(&scene, &[]));
        assert_ne!(first.0["hash"], run(scene.replace("[0.0, 0.625", "[0.00001, 0.625"))["hash"]);
    }
}

#[test]
fn the_hash_covers_every_step() {
    let [a, b] = [1, 2].map(|x| {
        run(format!(
            "dimension = 2
            body = [{{ name = 'b', type = 'kinematic', position = [{x}, 0] }}]
            action = [{{ step = 5, body = 'b', set = {{ position = [0, 0] }} }}]"
        ))
    });
    assert_eq!(a["bodies"], b["bodies"]);
    assert_ne!(a["hash"], b["hash"]);
}

#[test]
fn fewer_steps_give_the_start_of_the_longer_run() {
    let (long, long_trace) = traced(&pile(2).replace("steps = 120", ""), &[]);
    let (short, short_trace) = traced(&pile(2), &["--steps", "50"]);
    assert_eq!([&long["steps"], &short["steps"]], [300, 50]);
    assert!(short_trace.iter().map(|line| line["step"].as_u64().unwrap()).eq(1..=50));
    assert_eq!(short_trace, long_trace[..50]);
    assert_eq!([&short_trace[49]["bodies"], &short_trace[49]["hash"]], [&short["bodies"], &short["hash"]]);
}

#[test]
fn no_steps_give_the_scene_as_it_is_written() {
    let scene =
        "dimension = 3\nbody = [{ position = [1, 2, 3], rotation = { axis = [0, 0, 2], angle = 1 }, density = 4 }]";
    let (result, trace) = traced(scene, &["--steps", "0"]);
    let body = named(&result["bodies"], "#0");
    assert_near(&body["position"], &[1.0, 2.0, 3.0], 0.0);
    assert_near(&body["rotation"], &[0.0, 0.0, 0.5_f64.sin(), 0.5_f64.cos()], 1e-6);
    assert_near(&body["mass"], &[4.0], 1e-6);
    assert!(trace.is_empty());
}

/// 36 packed balls need 36 contacts with the floor, and 60 between them.
#[test]
fn too_few_contacts_are_reported_and_nothing_falls_through() {
    for height in [0.5, 1.0] {
        let ball = |k: i32| {
            let (x, z) = (0.995 * f64::from(k / 6), 0.995 * f64::from(k % 6));
            format!("{{ shape = 'ball', position = [{x}, {height}, {z}] }},")
        };
        let scene = format!(
            "dimension = 3\nsteps = 180\ndefaults = {{ restitution = 0 }}
            body = [{} {{ type = 'static', width = 100, depth = 100, position = [0, -0.5, 0] }}]",
            (0..36).map(ball).collect::<String>()
        );
        assert_eq!(run(&scene)["overflow"], json!([]));

        let folder = Folder::with_scene(scene + "\ncapacity = { contacts = 40 }");
        let output = folder.run(&["--trace", "trace"]).with_status(1);
        assert_holds(&output.stderr, "the contacts overflowed");
        assert_eq!(output.json()["overflow"], json!(["contacts"]));
        let trace = folder.lines("trace");
        assert_eq!(trace.len(), 180);
        for k in 0..36 {
            assert!(trace.iter().all(|line| line["bodies"][k]["position"][1].as_f64().unwrap() >= 0.4));
            assert_near(&trace[179]["bodies"][k]["position"][1], &[0.5], 0.02);
        }
    }
}

/// Sixty sensors in one place make 60 · 59 / 2 pairs, far more than a pile of sixty bodies.
#[test]
fn default_capacities_grow_to_what_a_scene_needs() {
    let sensors = "{ sensor = true, spawn = 3 },".repeat(60);
    let scene = format!("dimension = 2\nsteps = 6\nbody = [{sensors}]\n");
    let (grown, trace) = traced(&scene, &[]);
    assert_eq!(grown["events"].as_array().unwrap().len(), 1770);
    assert_eq!(trace.len(), 6);
    assert_eq!((grown, trace), traced(&(scene + "capacity = { contacts = 2000, events = 2000 }"), &[]));
}

#[test]
fn an_exported_store_has_room_for_the_events_that_overflow() {
    // Three pairs start at once: a contact for each, and one for each of the two events that the queue cannot hold.
    let folder =
        Folder::with_scene(format!("dimension = 2\ncapacity.events = 1\n{}", "[[body]]\nsensor = true\n".repeat(3)));
    let module = folder.host_sim(&["export", "scene.toml"]).with_status(1).stdout;
    assert!(module.contains("Storage2<'static, 3, 5, 3, 0, 1>"), "{module}");
}

#[test]
fn a_body_that_finds_no_room_is_an_overflow() {
    let scene = "dimension = 2\ncapacity = { bodies = 1 }\nbody = [{ name = 'a' }, { name = 'b', spawn = 2 }]
        action = [{ step = 3, body = 'b', impulse = [1, 0] }]";
    let result = Folder::with_scene(scene).run(&[]).with_status(1).json();
    assert_eq!([&result["overflow"], &result["steps"]], [&json!(["bodies"]), &json!(300)]);
    assert_eq!(result["bodies"].as_array().unwrap().len(), 1);
}

#[test]
fn ten_thousand_bodies_fit() {
    let bodies: String = (0..10_000).map(|k| format!("{{ position = [{}, {}] }},", k % 100, k / 100)).collect();
    let result = run(format!("dimension = 2\nsteps = 2\nbody = [{bodies}]"));
    assert_near(&result["bodies"][9999]["velocity"], &[0.0, -9.81 / 30.0], 1e-4);
}

#[test]
fn a_body_sent_far_away_leaves_the_others_alone() {
    for y in ["-1e9", "-3e38"] {
        let scene = format!(
            "dimension = 3\nsteps = 60
            body = [
                {{ type = 'static', width = 100, depth = 100, position = [0, -0.5, 0] }},
                {{ position = [0, 0.5, 0] }},
                {{ name = 'ball', shape = 'ball', position = [200, 0, 0] }},
            ]
            action = [{{ step = 1, body = 'ball', set = {{ position = [200, {y}, 0] }} }}]"
        );
        traced(&scene, &[])
            .1
            .iter()
            .for_each(|line| assert_near(&line["bodies"][1]["position"], &[0.0, 0.5, 0.0], 0.01));
    }
}

/// It falls 1 m, so it lands after √(2/g) = 0.45 s, at √(2g) = 4.43 m/s.
#[test]
fn an_event_names_its_bodies_and_parts() {
    let result = run("dimension = 2\ndefaults = { restitution = 0 }
        body = [
            { name = 'floor', type = 'static', parts = [{ position = [5, -0.5] }, { position = [2, -0.5] }] },
            { name = 'ball', shape = 'ball', position = [2, 1.5] },
        ]");
    let [event] = &result["events"].as_array().unwrap()[..] else { panic!("{result}") };
    let floor = usize::from(event["bodies"][0] != "floor");
    assert_eq!([&event["type"], &event["bodies"][1 - floor]], ["start", "ball"]);
    assert_eq!([&event["shapes"][floor], &event["shapes"][1 - floor]], [1, 0]);
    assert_eq!(event["sensor"], false);
    assert_near(&event["step"], &[27.6], 2.0);
    assert_near(&event["normal"], &[0.0, [1.0, -1.0][floor]], 1e-3);
    assert_near(&event["point"], &[2.0, 0.0], 0.08);
    assert_near(&event["speed"], &[4.43], 0.2);
}

#[test]
fn the_liquid_is_reported_and_hashed() {
    let tank = |x: f32| {
        run(format!(
            "dimension = 2\nsteps = 10\ngravity = [{x}, 0]
            fluid = {{ cells = [16, 12], cell_size = 0.1, particles = 64, fill = [[0.4, 0.4], [0.8, 0.8]] }}"
        ))
    };
    let still = tank(0.0);
    let particles = still["fluid"]["particles"].as_array().unwrap();
    assert_eq!(particles.len(), 64);
    particles.iter().for_each(|particle| assert_near(particle, &[0.6, 0.6], 0.2));
    assert_ne!(still["hash"], tank(0.1)["hash"]);
}
