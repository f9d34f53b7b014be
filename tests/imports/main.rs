//! There is no circle of imports among the workspace's crates, among a crate's top modules, or in the folders below.

mod graph;
mod modules;
mod source;
mod writing;

use std::{fs, path::Path, process::Command};

use graph::Graph;
use modules::Crate;
use serde_json::Value;

/// Modules whose children are held to the same rule as a crate's top modules, each with its crate.
const NESTED: &[(&str, &str)] = &[
    ("muss-agent", "kinds"),
    ("muss-agent", "reasoner"),
    ("muss-agent", "reasoner::lua"),
    ("muss-paths", "mesh"),
    ("muss-renderer", "scene"),
];

fn packages() -> Vec<Value> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    metadata["packages"].as_array().unwrap().clone()
}

/// A package's library and binaries, each with its root file.
fn crates_of(package: &Value) -> Vec<(&str, Crate)> {
    let targets = package["targets"].as_array().unwrap().iter();
    let roots = targets.filter(|target| target["kind"][0] == "lib" || target["kind"][0] == "bin");
    let paths = roots.map(|target| target["src_path"].as_str().unwrap());
    paths.map(|path| (path, Crate::read(Path::new(path)))).collect()
}

/// Cargo refuses a circle of ordinary dependencies, but allows one that passes through a dev-dependency.
#[test]
fn the_crates_form_no_circle() {
    let mut graph = Graph::default();
    for package in packages() {
        for dependency in package["dependencies"].as_array().unwrap() {
            graph.add(package["name"].as_str().unwrap(), dependency["name"].as_str().unwrap(), "Cargo.toml");
        }
    }
    assert!(graph.has_edge("muss-world", "muss-protocol"));
    let circles = graph.circles();
    assert!(circles.is_empty(), "\n{}", circles.join("\n"));
}

#[test]
fn the_top_modules_of_each_crate_form_no_circle() {
    let mut report = String::new();
    for package in packages() {
        for (root, tree) in crates_of(&package) {
            for circle in tree.imports_among_top_modules().circles() {
                report += &format!("\n{root}: {circle}");
            }
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn the_nested_modules_form_no_circle() {
    let packages = packages();
    let mut report = String::new();
    for (name, parent) in NESTED {
        let package = packages.iter().find(|package| package["name"] == *name).unwrap();
        let Some(graph) = crates_of(package).iter().find_map(|(_, tree)| tree.imports_among_children_of(parent)) else {
            report += &format!("\n{name} has no module {parent}\n");
            continue;
        };
        for circle in graph.circles() {
            report += &format!("\n{name}, {parent}: {circle}");
        }
    }
    assert!(report.is_empty(), "{report}");
}

/// A crate with this `lib.rs`, and a file `b/mod.rs` beside it.
fn sample(lib: &str, b: &str) -> Crate {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    fs::write(folder.path().join("lib.rs"), lib).unwrap();
    fs::write(folder.path().join("b/mod.rs"), b).unwrap();
    Crate::read(&folder.path().join("lib.rs"))
}

const A_USES_B: &str = "
    mod a { pub struct A(crate::b::B); pub fn make() {} }
    mod b;
    mod c { pub use crate::a::*; }
    pub use a::A as Renamed;";

#[test]
fn a_circle_is_found_however_its_last_import_is_written() {
    for import in [
        "use crate::a::A;",
        "use super::{a::{self, A as Other}};",
        "use crate::a::*;",
        "use crate::Renamed;",
        "use crate::c::A;",
        "fn f() { use crate::{Renamed}; }",
        "fn f() { println!(\"{:?}\", crate::a::make()) }",
        "mod inner { struct Holder { field: Option<super::super::Renamed> } }",
        "#[cfg(test)] fn helper<T, U>() {} #[cfg(not(test))] use crate::a::A;",
    ] {
        let circles = sample(A_USES_B, &format!("pub struct B; {import}")).imports_among_top_modules().circles();
        assert!(circles.len() == 1 && circles[0].starts_with("a circle among a, b\n"), "{import}: {circles:?}");
    }
}

#[test]
fn tests_comments_and_strings_make_no_circle() {
    for no_import in [
        "#[cfg(test)] use crate::{a::A, Renamed};",
        "#[cfg(test)] mod tests { use crate::a::A; }",
        "impl B { #[cfg(test)] fn f<T, U>(a: crate::a::A) { crate::a::make() } }",
        "/// See [`crate::a::A`].\nconst NAME: &str = \"crate::a::A\";",
    ] {
        let circles = sample(A_USES_B, &format!("pub struct B; {no_import}")).imports_among_top_modules().circles();
        assert!(circles.is_empty(), "{no_import}: {circles:?}");
    }
}

#[test]
fn the_root_is_in_a_circle_only_if_its_own_items_use_a_module() {
    let circles = |error: &str| {
        let lib = format!("mod b; pub use b::B; pub struct Error{error};");
        sample(&lib, "pub struct B(crate::Error);").imports_among_top_modules().circles().len()
    };
    assert_eq!([circles(""), circles("(B)"), circles("(b::B)")], [0, 1, 1]);
}

#[test]
fn a_circle_of_three_nested_modules_is_found() {
    let tree = sample("mod b;", "mod x { use super::y::Y; } mod y { use super::z::Z; } mod z { use crate::b::x::X; }");
    assert!(tree.imports_among_top_modules().circles().is_empty());
    assert!(tree.imports_among_children_of("b").unwrap().circles()[0].starts_with("a circle among x, y, z\n"));
}
