//! Every kind of expectation can hold, and can fail.

use crate::support::{Folder, assert_holds};

/// For a second, `mover` goes along x at 1 m/s and turns at 4 rad/s, through a sensor from x = 0.3 to 0.6.
const SCENE: &str = "dimension = 2
steps = 60
body = [
    { name = 'mover', shape = 'ball', radius = 0.05, mass = 2, gravity_scale = 0, velocity = [1, 0], angular_velocity = 4 },
    { name = 'gate', type = 'static', sensor = true, width = 0.3, position = [0.45, 0] },
    { name = 'idle', gravity_scale = 0, position = [5, 0] },
    { name = 'late', spawn = 50, position = [0, 9] },
]
query = [
    { name = 'ray', type = 'raycast_all', origin = [9, 0], direction = [-1, 0] },
    { name = 'area', type = 'overlap', width = 4, step = 10 },
]
[[expect]]
";

#[test]
fn each_key_tells_true_from_false() {
    for (subject, right, wrong) in [
        ("body = 'mover'", "position = [1, 0]", "position = [1.05, 0]"),
        ("body = 'mover'\nstep = 30", "position = [0.5, 0]", "position = [1, 0]"),
        ("body = 'mover'\nposition = [1.05, 0]", "tolerance = 0.06", "tolerance = 0.04"),
        ("body = 'mover'", "position = { min = [0.9, -inf] }", "position = { min = [0.9, 0.1] }"),
        ("body = 'mover'", "rotation = 4", "rotation = -4"),
        ("body = 'mover'", "velocity = [1, 0]", "velocity = [0, 1]"),
        ("body = 'mover'", "angular_velocity = 4", "angular_velocity = 3.9"),
        ("body = 'mover'", "speed = { max = 1.1 }", "speed = { max = 0.9 }"),
        ("body = 'mover'", "mass = 2", "mass = 1"),
        ("body = 'idle'", "asleep = true", "asleep = false"),
        ("body = 'late'\nstep = 49", "exists = false", "exists = true"),
        ("body = 'late'\nspeed = 0", "step = 50", "step = 49"),
        ("event = 'start'", "bodies = ['gate', 'mover']", "bodies = ['gate', 'idle']"),
        ("event = 'stop'\nbodies = 'mover'", "count = 1", "count = 2"),
        ("event = 'stop'\ncount = 0", "step = 30", "step = 50"),
        ("event = 'start'", "sensor = true", "sensor = false"),
        ("query = 'ray'", "hits = ['idle', 'mover', 'gate']", "hits = ['gate', 'mover', 'idle']"),
        ("query = 'ray'", "distance = 3.5", "distance = 4"),
        ("query = 'ray'", "point = [5.5, 0]", "point = [4.5, 0]"),
        ("query = 'ray'", "normal = [1, 0]", "normal = [-1, 0]"),
        ("query = 'area'", "hits = ['gate', 'mover']", "hits = []"),
        ("query = 'area'\ncount = 2", "step = 10", "step = 9"),
    ] {
        Folder::with_scene(format!("{SCENE}{subject}\n{right}")).run(&[]).with_status(0);
        let failed = Folder::with_scene(format!("{SCENE}{subject}\n{wrong}")).run(&[]).with_status(1);
        assert_eq!(failed.json()["steps"], 60, "the output is complete");
    }
}

#[test]
fn a_failure_says_what_was_found() {
    let output = Folder::with_scene(format!("{SCENE}body = 'idle'\nposition = [4, 0]")).run(&[]).with_status(1);
    let message = "scene.toml:15: after 60 steps, `position` of `idle` is [5.0, 0.0]; expected [4.0, 0.0] ± 0.01";
    assert_holds(&output.stderr, message);
    assert_eq!(output.json()["expectations"][0]["failures"][0], message);
}

#[test]
fn a_quaternion_and_its_opposite_are_one_rotation() {
    for (rotation, status) in
        [("[0, 0, -0.6, -0.8]", 0), ("{ axis = [0, 0, 1], angle = 1.29 }", 0), ("{ axis = [0, 0, 1], angle = 1.3 }", 1)]
    {
        let scene = format!(
            "dimension = 3\nbody = [{{ name = 'b', rotation = [0, 0, 0.6, 0.8] }}]\nexpect = [{{ body = 'b', rotation = {rotation} }}]"
        );
        Folder::with_scene(scene).run(&[]).with_status(status);
    }
}
