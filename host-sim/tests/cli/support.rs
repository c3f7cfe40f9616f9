//! Runs the program in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary working folder.
pub struct Folder(TempDir);

/// What the program printed, and how it ended.
#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// One that holds `scene.toml`.
    pub fn with_scene(text: impl AsRef<[u8]>) -> Self {
        Self::new().with("scene.toml", text)
    }

    pub fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_host-sim"));
        command.args(arguments).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn host_sim(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// `run scene.toml --json`, and more arguments.
    pub fn run(&self, more: &[&str]) -> Output {
        self.host_sim(&[&["run", "scene.toml", "--json"], more].concat())
    }

    /// The lines of a JSON Lines file.
    pub fn lines(&self, name: &str) -> Vec<Value> {
        self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Output {
    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The result of a scene that must succeed.
#[track_caller]
pub fn run(scene: impl AsRef<[u8]>) -> Value {
    Folder::with_scene(scene).run(&[]).with_status(0).json()
}

/// The item of a list that has this `name`.
#[track_caller]
pub fn named<'v>(list: &'v Value, name: &str) -> &'v Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).unwrap()
}

#[track_caller]
pub fn assert_near(found: &Value, expected: &[f64], tolerance: f64) {
    let numbers = found.as_array().cloned().unwrap_or_else(|| vec![found.clone()]);
    let near = |(found, expected): (&Value, &f64)| (found.as_f64().unwrap() - expected).abs() <= tolerance;
    assert!(numbers.len() == expected.len() && numbers.iter().zip(expected).all(near), "{found} is not {expected:?}");
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// Boxes and balls that tumble over each other, so that any difference grows.
pub fn pile(dimension: usize) -> String {
    let vector = |x: f64, y: f64, z: f64| format!("{:?}", &[x, y, z][..dimension]);
    let depth = if dimension == 3 { "depth = 100\n" } else { "" };
    let mut text = format!("dimension = {dimension}\nsteps = 120\n\n[[body]]\nname = \"floor\"\ntype = \"static\"\n");
    text += &format!("width = 100\n{depth}position = {}\n", vector(0.0, -0.5, 0.0));
    for k in 0..8 {
        let position = vector(0.25 * f64::from(k % 3), 0.625 + 1.125 * f64::from(k), 0.25 * f64::from(k % 2));
        let shape = if k % 2 == 0 { "box" } else { "ball" };
        text += &format!("\n[[body]]\nname = \"b{k}\"\nshape = \"{shape}\"\nposition = {position}\n");
    }
    text
}
