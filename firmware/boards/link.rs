//! The build script of every board: lets the linker find the `memory.x` beside the board's manifest.

fn main() {
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    // Without it, the ELF header can be loaded in front of a section that is not aligned to 64 KiB.
    println!("cargo::rustc-link-arg=--nmagic");
    println!("cargo::rerun-if-changed=memory.x");
}
