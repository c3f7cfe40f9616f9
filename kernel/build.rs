//! Tells `host-sim`'s build script where these sources are, so that it can compile them for Cortex-M once installed.

fn main() {
    println!("cargo::metadata=root={}", std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=build.rs");
}
