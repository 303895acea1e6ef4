//! Tests of hlslc together with other programs: DXC and its validator, C compilers, build systems
//! and terminals.
//!
//! A machine may lack any of those programs. Rust's own harness cannot skip a test at run time, so
//! this binary uses libtest-mimic, and reports a test as ignored when a program that it needs is
//! not on PATH. The `test` attribute does nothing here. Instead, each file lists its tests in a
//! function `tests`, with the macro `trial!`.

/// Makes a test of a function that panics on failure, and names it by the function's path.
///
/// ```text
/// trial!(a_library_links)
/// trial!(a_library_links_with_dxc, needs = ["dxc", "dxv"])
/// ```
macro_rules! trial {
    ($test:ident) => {
        trial!($test, needs = [])
    };
    ($test:ident, needs = $programs:expr) => {
        $crate::trial_needing(
            concat!(module_path!(), "::", stringify!($test)),
            &$programs,
            $test,
        )
    };
}

#[path = "../support/mod.rs"]
pub mod support;

#[cfg(unix)]
mod build_systems;
mod dxc;
mod dxv;
mod host_check;
mod host_structs;
mod neovim;
mod programs;
#[cfg(target_os = "linux")]
mod terminal;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Trial};

use crate::support::tools::is_on_path;

fn main() -> ExitCode {
    let mut tests = Vec::new();
    #[cfg(unix)]
    tests.extend(build_systems::tests());
    tests.extend(dxc::tests());
    tests.extend(dxv::tests());
    tests.extend(host_check::tests());
    tests.extend(host_structs::tests());
    tests.extend(neovim::tests());
    #[cfg(target_os = "linux")]
    tests.extend(terminal::tests());
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

/// Makes a test that is skipped unless all of `programs` are on PATH. `path` is the test
/// function's full path, which starts with the name of this crate.
fn trial_needing(path: &str, programs: &'static [&str], test: fn()) -> Trial {
    let (_, name) = path.split_once("::").expect("a path starts with the crate");
    Trial::ignorable_test(name, move || {
        for program in programs {
            if !is_on_path(program) {
                return Ok(Completion::ignored_with(format!(
                    "{program} is not on PATH"
                )));
            }
        }
        test();
        Ok(Completion::Completed)
    })
}
