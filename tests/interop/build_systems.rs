//! Runs hlslc under Make, Ninja and CMake, to show that they understand its dependency files.

use std::fs::File;
use std::thread;
use std::time::{Duration, SystemTime};

use libtest_mimic::Trial;

use crate::support::{Folder, PLAIN, repository};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(make_follows_includes_with_awkward_names, needs = ["make"]),
        trial!(ninja_follows_includes_with_awkward_names, needs = ["ninja"]),
        trial!(
            under_cmake_touching_an_include_rebuilds_exactly_its_users,
            needs = ["cmake", "make", "ninja"]
        ),
        trial!(
            under_cmake_two_checkouts_give_the_same_debug_information,
            needs = ["cmake", "ninja"]
        ),
    ]
}

/// Names with characters that mean something to Make or to Ninja, or that are not ASCII.
const AWKWARD_INCLUDES: [&str; 6] = [
    "my headers/a b.h",
    "cost$.h",
    "c#.h",
    "café.h",
    "x:y.h",
    "(old)+[1]=%.h",
];

/// The command in the build scripts. The word that it prints shows that it ran.
const COMPILE: &str = "echo compiling; hlslc 'my shader.hlsl' -o 'my shader.spv' -MF deps";

fn make_follows_includes_with_awkward_names() {
    let lines = [
        r"my\ shader.spv:",
        &format!("\t@{COMPILE}"),
        "-include deps",
    ];
    assert_follows_includes("make", "Makefile", &lines);
}

fn ninja_follows_includes_with_awkward_names() {
    let lines = [
        "rule c",
        &format!(" command = {COMPILE}"),
        // Without a description, Ninja would print the command itself.
        " description = -",
        " depfile = deps",
        "build my$ shader.spv: c",
    ];
    assert_follows_includes("ninja", "build.ninja", &lines);
}

/// Asserts that a build tool compiles the shader once after each change to it or to a file that it
/// includes, and at no other time.
fn assert_follows_includes(tool: &str, script_name: &str, script_lines: &[&str]) {
    let folder = Folder::with(&[("other.h", "")]);
    folder.write(script_name, script_lines.join("\n") + "\n");
    let mut source = String::new();
    for name in AWKWARD_INCLUDES {
        folder.write(name, "");
        source += &format!("#include \"{name}\"\n");
    }
    folder.write("my shader.hlsl", source + PLAIN);

    let build_compiles = || folder.shell_passes(tool).contains("compiling");
    assert!(build_compiles(), "the first build did nothing");
    assert!(!build_compiles(), "the second build compiled again");

    for name in AWKWARD_INCLUDES.into_iter().chain(["my shader.hlsl"]) {
        touch(&folder, name);
        assert!(build_compiles(), "the change to {name} was missed");
        assert!(!build_compiles(), "{name} caused a second compile");
    }

    touch(&folder, "other.h");
    for _ in 0..2 {
        assert!(
            !build_compiles(),
            "a file that is not included caused a compile"
        );
    }
}

fn under_cmake_touching_an_include_rebuilds_exactly_its_users() {
    // The columns are a file of the sample, and the outputs that depend on it.
    #[rustfmt::skip]
    let cases = [
        ("colour.hlsli", "luminance.dxil luminance.spv tonemap.dxil tonemap.spv"),
        ("screen.hlsli", "fullscreen.dxil fullscreen.spv tonemap.dxil tonemap.spv"),
        ("luminance.hlsl", "luminance.dxil luminance.spv"),
    ];
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = configure_cmake_sample(generator);
        // The sample has three shaders, and compiles each for both targets.
        assert_eq!(cmake_build(&folder).len(), 6, "{generator}");
        assert_eq!(cmake_build(&folder).join(" "), "", "{generator}");

        for (file, users) in cases {
            touch(&folder, &format!("my game/shaders/{file}"));
            assert_eq!(cmake_build(&folder).join(" "), users, "{generator}: {file}");
            assert_eq!(cmake_build(&folder).join(" "), "", "{generator}: {file}");
        }
    }
}

fn under_cmake_two_checkouts_give_the_same_debug_information() {
    let build_in_new_folder = || {
        let folder = configure_cmake_sample("Ninja");
        cmake_build(&folder);
        folder.read("my build/vulkan/tonemap.spv")
    };
    let first = build_in_new_folder();
    let second = build_in_new_folder();

    assert!(first == second, "the two modules differ");
    assert!(String::from_utf8_lossy(&first).contains("./shaders/tonemap.hlsl"));
}

/// Copies `samples/cmake` to a new folder, and configures it. Both paths have a space in them.
fn configure_cmake_sample(generator: &str) -> Folder {
    let folder = Folder::with(&[]);
    let sample = repository().join("samples/cmake");
    folder.shell_passes(&format!("cp -R '{}' 'my game'", sample.display()));
    folder.shell_passes(&format!(
        "cmake -S 'my game' -B 'my build' -G '{generator}'"
    ));
    folder
}

/// Builds the configured sample, and returns the sorted names of the outputs that were compiled.
fn cmake_build(folder: &Folder) -> Vec<String> {
    let log = folder.shell_passes("cmake --build 'my build'");
    let mut outputs = Vec::new();
    for line in log.lines() {
        if let Some((_, output)) = line.split_once("Compiling shader ") {
            outputs.push(output.to_owned());
        }
    }
    outputs.sort();
    outputs
}

/// Makes a file newer than every file that exists, and older than every file that is written later.
fn touch(folder: &Folder, name: &str) {
    // The clock of a file system moves in steps, so wait for more than one step on each side.
    const CLOCK_STEP: Duration = Duration::from_millis(20);

    thread::sleep(CLOCK_STEP);
    let file = File::options().write(true).open(folder.path(name)).unwrap();
    file.set_modified(SystemTime::now()).unwrap();
    thread::sleep(CLOCK_STEP);
}
