//! The source is laid out as ARCHITECTURE.md says.

use std::{
    fs,
    path::{Path, PathBuf},
};

const PAGE: &str = include_str!("../../ARCHITECTURE.md");

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The first word of each line of the page's first block, lowest first.
fn layers() -> Vec<&'static str> {
    let lines = PAGE.split("```").nth(1).unwrap().lines().skip(1);
    lines.filter_map(|line| line.split_whitespace().next()).collect()
}

/// A module's file, and every file in its folder, each without its comments.
fn sources(module: &Path) -> Vec<(PathBuf, String)> {
    let file = module.with_extension("rs");
    let own = fs::read_to_string(&file).ok().map(|text| {
        (
            file,
            text.lines().filter_map(|line| line.split("//").next()).collect::<Vec<_>>().join("\n"),
        )
    });
    own.into_iter().chain(modules_in(module).iter().flat_map(|inner| sources(inner))).collect()
}

fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut all: Vec<_> = entries.map(|entry| entry.unwrap().path().with_extension("")).collect();
    all.sort();
    all.dedup();
    all
}

/// The first name of each path that begins with `crate::`.
fn imports(code: &str) -> Vec<String> {
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, symbol) in path.char_indices() {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match symbol {
                _ if depth <= 0 => break,
                '{' | ',' if depth == 1 => starts.push(at + 1),
                _ => {}
            }
        }
        let name = |at: usize| {
            path[at..]
                .trim_start()
                .chars()
                .take_while(|&it| it.is_alphanumeric() || it == '_')
                .collect()
        };
        names.extend(starts.into_iter().map(name).filter(|name: &String| !name.is_empty()));
    }
    names
}

#[test]
fn imports_are_read_from_nested_and_inline_paths() {
    let code = "use crate::{a::{b, c}, d,\n e::F,\n}; fn f() { crate::g::h(i, j) }";
    assert_eq!(imports(code), ["a", "d", "e", "g"]);
}

#[test]
fn each_layer_imports_only_from_those_beneath_it() {
    let (layers, src) = (layers(), root().join("src"));
    for module in modules_in(&src) {
        let name = module.file_name().unwrap().to_str().unwrap();
        if ["lib", "bevy_version", "bin"].contains(&name) {
            continue;
        }
        let rank = layers.iter().position(|&layer| layer == name).expect(name);
        for (file, code) in sources(&module) {
            for import in imports(&code) {
                let is_allowed = layers[..=rank].contains(&import.as_str())
                    || ["OnAdd", "OnRemove"].contains(&import.as_str());
                assert!(is_allowed, "{} imports `crate::{import}`", file.display());
            }
            let to_root = "super::".repeat(file.strip_prefix(&src).unwrap().components().count());
            let outside_tests = code.split("mod tests {").next().unwrap();
            assert!(
                !outside_tests.contains(&to_root),
                "{} leaves its layer by `super`",
                file.display()
            );
            assert!(
                name == "plugin" || !code.contains("bevy_ecs"),
                "{} uses the ECS",
                file.display()
            );
        }
    }
}

#[test]
fn the_app_and_the_commands_import_nothing_of_each_other() {
    for (module, other) in [("app", "cli"), ("cli", "app")] {
        let files = sources(&root().join("src/bin/courser").join(module));
        assert!(files.len() > 1);
        for (file, code) in files {
            assert!(
                !imports(&code).contains(&other.into()),
                "{} imports `{other}`",
                file.display()
            );
        }
    }
}

#[test]
fn every_path_on_the_page_exists() {
    let paths: Vec<_> =
        PAGE.split('`').filter(|word| word.contains('/') && !word.contains(' ')).collect();
    assert!(paths.len() > 20);
    for path in paths {
        let folders = ["", "src", "src/bin/courser"];
        assert!(folders.iter().any(|folder| root().join(folder).join(path).exists()), "{path}");
    }
    assert!(
        layers()
            .iter()
            .all(|layer| modules_in(&root().join("src")).contains(&root().join("src").join(layer)))
    );
}
