//! Files as people save and type them give the same result as a clean one.

use crate::support::{Folder, named, pile, run};

#[test]
fn every_spelling_gives_the_same_result() {
    let clean = pile(2);
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let variants: [(&str, Vec<u8>); 12] = [
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("CR", clean.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{feff}{clean}").into()),
        ("both", format!("\u{feff}{clean}").replace('\n', "\r\n").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("tabs", clean.replace(' ', "\t").replace('\n', "\t\n\t").into()),
        ("no last line end", clean.trim_end().into()),
        ("capitals", clean.replace("\"static\"", "\"Static\"").replace("\"ball\"", "\"BALL\"").into()),
        ("a trailing z", clean.replace("5]", "5, 0]").into()),
        ("integers and floats", clean.replace("[0.0,", "[0,").replace("120", "1.2e2").into()),
        ("negative zero", clean.replace("[0.0,", "[-0.0,").into()),
    ];
    let expected = run(&clean);
    for (name, bytes) in variants {
        assert_ne!(bytes, clean.as_bytes(), "{name}");
        assert_eq!(run(bytes), expected, "{name}");
    }
}

#[test]
fn names_and_paths_may_have_accents_and_spaces() {
    let scene =
        "dimension = 3\nbody = [{ name = 'forêt 🌲', type = 'static', shape = 'trimesh', file = 'é\\ü b.obj' }]";
    let folder = Folder::new()
        .with("mes scènes/été.toml", scene)
        .with("mes scènes/é/ü b.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3");
    let result = folder.host_sim(&["run", "mes scènes/été.toml", "--json"]).with_status(0).json();
    assert_eq!(named(&result["bodies"], "forêt 🌲"), &result["bodies"][0]);
}

#[test]
fn false_turns_an_option_off() {
    let scene = |defaults: &str, body: &str| {
        run(format!("dimension = 2\ndefaults = {{ {defaults} }}\nbody = [{{ angular_velocity = 1, {body} }}]"))
    };
    let off = scene(
        "mass = 5, linear_damping = 1, lock_rotation = true",
        "mass = false, linear_damping = false, lock_rotation = false",
    );
    assert_eq!(off, scene("", "one_way = false"));
}
