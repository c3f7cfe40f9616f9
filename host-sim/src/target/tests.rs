use super::*;

#[test]
fn the_gauges_are_exact_on_every_machine() {
    let source = build::SOURCES.iter().find(|(name, _)| name.ends_with("bin/selftest.rs")).unwrap().1;
    let targets: Vec<_> = Core::ALL.iter().map(|core| core.rust_target()).collect();
    let images = build::images(&[String::from_utf8_lossy(source).into()], &targets).map_err(Error::from).unwrap();
    for (core, image) in Core::ALL.iter().zip(&images[0]) {
        let small = core.small_machine().map(|(machine, memory)| (machine, image.with_ram(memory.ram).unwrap()));
        for (machine, image) in small.into_iter().chain([(core.large_machine(), image.clone())]) {
            let mut log = String::new();
            let result = qemu::run(&image, machine, &mut |line| {
                log += line;
                Ok(())
            });
            assert_eq!((result, &*log), (Ok(()), "the gauges are right"), "{core} on {}", machine.name);
        }
    }
}
