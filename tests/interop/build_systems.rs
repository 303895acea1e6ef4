//! hlslc under Make, Ninja and CMake themselves.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use libtest_mimic::Trial;

use crate::support::{Folder, PLAIN};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            make_and_ninja_follow_includes_with_awkward_names,
            needs = ["make", "ninja"]
        ),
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

/// Makes the file newer than any that exists, and returns once the clock has passed it.
fn touch(folder: &Folder, name: &str) {
    let tick = || std::thread::sleep(Duration::from_millis(20));
    tick();
    File::options()
        .write(true)
        .open(folder.path(name))
        .unwrap()
        .set_modified(SystemTime::now())
        .unwrap();
    tick();
}

fn make_and_ninja_follow_includes_with_awkward_names() {
    let includes = [
        "my headers/a b.h",
        "cost$.h",
        "c#.h",
        "café.h",
        "x:y.h",
        "(old)+[1]=%.h",
    ];
    let source: String = includes
        .iter()
        .map(|name| format!("#include \"{name}\"\n"))
        .collect();
    let compile = "echo compiling; hlslc 'my shader.hlsl' -o 'my shader.spv' -MF deps";
    let make = format!("my\\ shader.spv:\n\t@{compile}\n-include deps\n");
    let ninja = format!(
        "rule c\n command = {compile}\n description = -\n depfile = deps\nbuild my$ shader.spv: c\n"
    );
    for (tool, script, text) in [("make", "Makefile", make), ("ninja", "build.ninja", ninja)] {
        let folder = Folder::with(&[
            ("my shader.hlsl", &format!("{source}{PLAIN}")),
            (script, &text),
            ("other.h", ""),
        ]);
        includes.iter().for_each(|name| folder.write(name, ""));
        let rebuilds = || folder.shell_passes(tool).contains("compiling");
        assert!(rebuilds() && !rebuilds(), "{tool}");
        for name in includes.iter().chain(&["my shader.hlsl", "other.h"]) {
            touch(&folder, name);
            assert_eq!(
                (rebuilds(), rebuilds()),
                (*name != "other.h", false),
                "{tool}: {name}"
            );
        }
    }
}

fn cmake_sample(generator: &str) -> Folder {
    let folder = Folder::with(&[]);
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/cmake");
    folder.shell_passes(&format!(
        "cp -R '{sample}' 'my game'; cmake -S 'my game' -B 'my build' -G '{generator}'"
    ));
    folder
}

/// The outputs that a build made.
fn built(folder: &Folder) -> String {
    let log = folder.shell_passes("cmake --build 'my build'");
    let mut names: Vec<_> = log
        .lines()
        .filter_map(|line| Some(line.split_once("Compiling shader ")?.1))
        .collect();
    names.sort();
    names.join(" ")
}

fn under_cmake_touching_an_include_rebuilds_exactly_its_users() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let folder = cmake_sample(generator);
        assert_eq!(
            (built(&folder).split(' ').count(), built(&folder).as_str()),
            (6, "")
        );
        for (touched, users) in [
            (
                "colour.hlsli",
                "luminance.dxil luminance.spv tonemap.dxil tonemap.spv",
            ),
            (
                "screen.hlsli",
                "fullscreen.dxil fullscreen.spv tonemap.dxil tonemap.spv",
            ),
            ("luminance.hlsl", "luminance.dxil luminance.spv"),
        ] {
            touch(&folder, &format!("my game/shaders/{touched}"));
            assert_eq!(
                (built(&folder).as_str(), built(&folder).as_str()),
                (users, ""),
                "{generator}: {touched}"
            );
        }
    }
}

fn under_cmake_two_checkouts_give_the_same_debug_information() {
    let [first, second] = [(); 2].map(|()| {
        let folder = cmake_sample("Ninja");
        built(&folder);
        fs::read(folder.path("my build/vulkan/tonemap.spv")).unwrap()
    });
    assert!(first == second && String::from_utf8_lossy(&first).contains("./shaders/tonemap.hlsl"));
}
