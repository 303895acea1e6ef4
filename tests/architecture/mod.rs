//! The structure of the source code: which modules may import which.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use self::imports::SourceFile;
use crate::support::{files_under, repository};

/// The layers of the compiler proper. Each row is a module of `src`, and all that it may import
/// besides `base` and `target`.
#[rustfmt::skip]
const LAYERS: &[(&str, &[&str])] = &[
    ("base",     &[]),
    ("target",   &[]),
    ("syntax",   &[]),
    ("types",    &[]),
    ("ir",       &["types"]),
    ("builtins", &["types", "ir"]),
    ("sema",     &["syntax", "types", "ir", "builtins"]),
    ("lower",    &["syntax", "types", "ir", "builtins", "sema"]),
    ("passes",   &["types", "ir"]),
    ("rootsig",  &[]),
    ("reflect",  &["types", "ir"]),
    ("spirv",    &["types", "ir", "passes", "reflect"]),
    ("dxil",     &["types", "ir", "passes", "reflect", "rootsig"]),
    ("reader",   &["dxil", "rootsig"]),
    ("layout",   &["syntax", "types", "ir", "builtins", "sema"]),
];

/// The modules above the layers, lowest first. Each may import anything but a later one.
const UPPER_MODULES: &[&str] = &["driver", "api", "ide", "playground", "cli", "testing"];

/// The modules of `src` whose direct children must not import each other in a cycle.
const ACYCLIC_MODULES: &[&str] = &["spirv"];

#[test]
fn dependencies_point_one_way() {
    let mut violations = BTreeSet::new();
    for file in SourceFile::all() {
        // `lib.rs` belongs to no layer.
        let Some(importer) = file.module.first() else {
            continue;
        };
        for import in &file.imports {
            if !may_import(importer, &import[0]) {
                violations.insert(format!("{} imports `{}`", file.path.display(), import[0]));
            }
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

/// Returns whether one top-level module may import an item at the top level of the crate.
fn may_import(importer: &str, imported: &str) -> bool {
    if imported == importer || imported == "base" {
        return true;
    }
    if let Some(index) = UPPER_MODULES.iter().position(|&name| name == importer) {
        return !UPPER_MODULES[index..].contains(&imported);
    }
    let Some((_, allowed)) = LAYERS.iter().find(|&&(name, _)| name == importer) else {
        panic!("`{importer}` must be given a place among the layers");
    };
    allowed.contains(&imported) || (imported == "target" && importer != "base")
}

#[test]
fn the_children_of_a_listed_module_import_each_other_without_a_cycle() {
    let files = SourceFile::all();
    for parent in ACYCLIC_MODULES {
        let graph = imports_between_children(&files, parent);
        assert!(!graph.is_empty(), "no child of `{parent}` imports another");
        let cycles = without_acyclic_nodes(graph);
        assert!(
            cycles.is_empty(),
            "the children of `{parent}` have a cycle: {cycles:#?}"
        );
    }
}

/// For each node, the nodes that it has an edge to. A node with no edges may be left out.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

/// Returns which direct children of the module `parent`, files or folders, import which others.
fn imports_between_children<'a>(files: &'a [SourceFile], parent: &str) -> Graph<'a> {
    let parent: Vec<String> = parent.split("::").map(String::from).collect();

    // An item that the parent imports from a child can be imported again from the parent.
    let mut child_that_defines = BTreeMap::new();
    for file in files.iter().filter(|file| file.module == parent) {
        for import in &file.imports {
            if let Some([child, .., item]) = import.strip_prefix(parent.as_slice()) {
                child_that_defines.insert(item, child);
            }
        }
    }

    let mut graph = Graph::new();
    for file in files {
        let Some([importer, ..]) = file.module.strip_prefix(parent.as_slice()) else {
            continue;
        };
        for import in &file.imports {
            let Some([name, ..]) = import.strip_prefix(parent.as_slice()) else {
                continue;
            };
            let imported = child_that_defines.get(name).copied().unwrap_or(name);
            if imported != importer {
                graph.entry(importer).or_default().insert(imported);
            }
        }
    }
    graph
}

/// Removes nodes that have no edge to a remaining node, for as long as there are any. What remains
/// is the cycles and the nodes that lead into them.
fn without_acyclic_nodes(mut graph: Graph) -> Graph {
    loop {
        let remaining: BTreeSet<&str> = graph.keys().copied().collect();
        for successors in graph.values_mut() {
            successors.retain(|successor| remaining.contains(successor));
        }
        graph.retain(|_, successors| !successors.is_empty());
        if graph.len() == remaining.len() {
            return graph;
        }
    }
}

#[test]
fn a_cycle_is_found_through_each_form_of_import() {
    let file = |path: &str, text: &str| SourceFile::parse(path.into(), text);
    let mut files = vec![
        file("top/mod.rs", "mod c; use self::c::Item;"),
        file("top/a.rs", "use crate::{base, top::{b::{X, Y}}};"),
        file("top/b/deep.rs", "fn f() { super::super::Item::new(); }"),
        file(
            "top/c.rs",
            "// crate::top::a\nconst TEXT: &str = \"super::a\";",
        ),
    ];
    assert!(without_acyclic_nodes(imports_between_children(&files, "top")).is_empty());

    files.push(file(
        "top/c/inner.rs",
        "use super::super::a::{self as first, Z};",
    ));
    let cycles = without_acyclic_nodes(imports_between_children(&files, "top"));
    assert_eq!(Vec::from_iter(cycles.into_keys()), ["a", "b", "c"]);
}

#[test]
fn no_source_file_reads_a_file_of_the_tests() {
    // The shared library is a package of its own, with its own tests.
    let library_tests = repository().join("src/dxcompiler/tests");
    for path in files_under(&repository().join("src"), "rs") {
        if path.starts_with(&library_tests) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        for path_to_tests in ["../tests/", "\"tests/", "\"/tests/"] {
            assert!(!text.contains(path_to_tests), "{}", path.display());
        }
    }
}

/// Outside Rust's own harness, the compiler drops such a function without a warning.
#[test]
fn no_test_is_marked_in_a_binary_that_lists_its_tests() {
    for binary in ["cases", "growth", "interop"] {
        for path in files_under(&repository().join("tests").join(binary), "rs") {
            let text = fs::read_to_string(&path).unwrap();
            assert!(!text.contains("#[test]"), "{}", path.display());
        }
    }
}
