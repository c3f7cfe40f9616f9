//! The numerics give the desktop's bits on a core with an FPU and on one without.

use super::{Core, Error, build, numerics_digest, qemu};

const MAIN: &str = r#"
#[mote_harness::entry]
fn main() -> ! {
    for (part, digest) in numerics_digest::digests().unwrap() {
        defmt::println!("{=str}: {=u64}", part, digest);
    }
    mote_harness::finish()
}"#;

#[test]
fn the_numerics_give_the_same_bits_on_every_core() {
    let desktop = numerics_digest::digests().unwrap().map(|(part, digest)| format!("{part}: {digest}"));
    let module = include_str!("numerics_digest.rs");
    let program =
        format!("#![no_std]\n#![no_main]\nuse mote_softfloat as _;\nmod numerics_digest {{\n{module}}}{MAIN}");
    let cores = [Core::M0, Core::M4];
    let images = build::images(&[program], &cores.map(Core::rust_target)).map_err(Error::from).unwrap();
    for (core, image) in cores.iter().zip(&images[0]) {
        let mut log = Vec::new();
        qemu::run(image, core.large_machine(), &mut |line| {
            log.push(line.to_owned());
            Ok(())
        })
        .unwrap();
        assert_eq!(log, desktop, "on {core}");
    }
}
