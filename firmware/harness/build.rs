//! Writes the memory map of QEMU's mps2 machines.
//!
//! `microbit` and `lm3s6965evb` have their smaller memories at the same addresses, so one image serves them too.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (flash, ram) = if env::var("TARGET")?.starts_with("thumbv8m") {
        ("0x10000000, LENGTH = 4M", "0x38000000, LENGTH = 2M")
    } else {
        ("0, LENGTH = 4M", "0x20000000, LENGTH = 4M")
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("memory.x"), format!("MEMORY {{\n  FLASH : ORIGIN = {flash}\n  RAM : ORIGIN = {ram}\n}}\n"))?;
    fs::write(out.join("device.x"), "")?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
