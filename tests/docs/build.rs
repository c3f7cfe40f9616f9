//! Makes each page the documentation of an empty module, so that rustdoc finds its examples.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut modules = String::new();
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    for entry in fs::read_dir(&root)?.chain(fs::read_dir(root.join("docs"))?) {
        let page = entry?.path();
        if let Some(name) = page.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) {
            let module = name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
            writeln!(modules, "#[doc = include_str!({page:?})]\nmod {module} {{}}")?;
        }
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
