//! Reads any text as a scene, and plays a few steps of what is taken. What follows a byte of 1 is its `mesh.obj`.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use host_sim::Scene;
use tempfile::TempDir;
use toml::{Table, Value};

/// Holds the working folder, so that even `..` is the fuzzer's own.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("scene")).unwrap();
    env::set_current_dir(folder.path().join("scene")).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    LazyLock::force(&FOLDER);
    let mut halves = input.splitn(2, |&byte| byte == 1);
    // With no slash and no escape, no name leads out of the folder.
    let confine = |&byte: &u8| if matches!(byte, b'/' | b'\\') { b'_' } else { byte };
    let text: Vec<u8> = halves.next().unwrap_or_default().iter().map(confine).collect();
    fs::write("mesh.obj", halves.next().unwrap_or_default()).unwrap();

    match Scene::parse(&text) {
        Err(error) => {
            let lines = 1 + text.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
            assert!(error.line().is_none_or(|line| (1..=lines).contains(&line)), "no such line: {error}");
        }
        Ok(mut scene) if is_small(&text) => {
            scene.set_steps(scene.steps().min(3));
            let Ok(outcome) = scene.run() else { return };
            for body in &outcome.bodies {
                let state = [&body.position, &body.rotation, &body.velocity, &body.angular_velocity];
                assert!(state.iter().all(|numbers| numbers.iter().all(|x| x.is_finite())), "{body:?}");
            }
            scene.set_steps(0);
            scene.export().unwrap();
        }
        Ok(_) => {}
    }
});

/// A large store or tank is within the limits, and would only be reported as slow.
fn is_small(text: &[u8]) -> bool {
    fn is_below(value: &Value, limit: f64) -> bool {
        match value {
            Value::Integer(number) => (*number as f64) < limit,
            Value::Float(number) => *number < limit,
            Value::Array(values) => values.iter().all(|value| is_below(value, limit)),
            Value::Table(table) => table.values().all(|value| is_below(value, limit)),
            _ => true,
        }
    }
    let limits = [("fluid", 100.0), ("capacity", 1000.0)];
    toml::from_slice::<Table>(text)
        .is_ok_and(|scene| limits.iter().all(|&(key, limit)| scene.get(key).is_none_or(|value| is_below(value, limit))))
}
