//! hlslc's shared library and DXC's must give the same answers through Direct3D 12's reflection
//! interfaces, whichever compiler made the shader. A C program prints all that they say.

#[path = "../../../src/dxcompiler/tests/support/mod.rs"]
mod shared_library;

use std::env;
use std::path::PathBuf;

use libtest_mimic::Trial;

use crate::programs::{HLSLC, run_in};
use crate::support::Folder;

const HOST: &str = include_str!("../../../src/dxcompiler/tests/reflection_host/reflection.c");
const SHADERS: &str = include_str!("../../../src/dxcompiler/tests/reflection_host/shaders.hlsl");

/// Each row has the flags of a compile, and the files of it to reflect.
const COMPILES: [(&str, &[&str]); 6] = [
    (
        "-T ps_6_0 -E shade -Zi -Fd pdb -Fre parts",
        &["out", "pdb", "parts"],
    ),
    ("-T lib_6_6 -Fre parts", &["out", "parts"]),
    ("-T cs_6_0 -E count -Qstrip_reflect", &["out"]),
    ("-T gs_6_0 -E widen", &["out"]),
    ("-T hs_6_0 -E subdivide", &["out"]),
    (
        "-T hs_6_0 -E subdivide -validator-version 1.4 -Qstrip_reflect",
        &["out"],
    ),
];

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(both_libraries_reflect_alike, needs = ["dxc", "cc"])]
}

/// Finds DXC's library, which is in `lib` beside the `bin` that has `dxc`.
fn dxc_library() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders = env::split_paths(&path);
    let dxc = folders.find_map(|folder| folder.join("dxc").canonicalize().ok());
    dxc.unwrap().with_file_name("../lib/libdxcompiler.so")
}

fn both_libraries_reflect_alike() {
    let folder = Folder::with(&[("a.hlsl", SHADERS), ("host.c", HOST)]);
    run_in(&folder, "cc", "host.c -ldl -o host");
    std::os::unix::fs::symlink(shared_library::library(), folder.path("ours.so")).unwrap();
    std::os::unix::fs::symlink(dxc_library(), folder.path("theirs.so")).unwrap();
    let host = folder.path("host").display().to_string();

    for compiler in ["dxc", HLSLC] {
        for (flags, files) in COMPILES {
            run_in(&folder, compiler, &format!("{flags} a.hlsl -Fo out"));
            for file in files {
                assert_eq!(
                    run_in(&folder, &host, &format!("./ours.so {file}")),
                    run_in(&folder, &host, &format!("./theirs.so {file}")),
                    "`{file}` from {compiler} {flags}"
                );
            }
        }
    }
}
