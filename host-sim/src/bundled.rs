//! The scenes that come with the program: every file of the `scenes` folder.

use include_dir::{Dir, include_dir};

static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// A scene that [`Scene::load`](crate::Scene::load) finds by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bundled {
    /// Its file's name, without `.toml`.
    pub name: &'static str,
    /// Its first comment line.
    pub description: &'static str,
    /// The whole file.
    pub text: &'static str,
}

/// Every bundled scene, in order of name.
pub fn bundled() -> Vec<Bundled> {
    let describe = |file: &'static include_dir::File<'_>| {
        let (name, text) = (file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?);
        let description = text.lines().find_map(|line| line.strip_prefix('#')).unwrap_or_default().trim();
        Some(Bundled { name, description, text })
    };
    let mut scenes: Vec<_> = FOLDER.files().filter_map(describe).collect();
    scenes.sort_by_key(|scene| scene.name);
    scenes
}
