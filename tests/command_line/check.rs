//! `hlslc check`, with and without `--watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::COMPILE_ERROR;
use crate::support::{Folder, numbered};

/// A file that is correct, but has no entry point.
const HEADER: &str = "float twice(float x) { return 2 * x; }";

#[test]
fn check_goes_through_every_file_and_writes_nothing() {
    let folder = Folder::with(&[("a", "int a"), ("b", HEADER), ("c", "int c")]);
    let output = folder.run("check a b c -fdiagnostics-format=clang");
    assert_eq!(output.status, Some(COMPILE_ERROR));
    assert_eq!(output.stdout, "");

    let mut files_with_errors = Vec::new();
    for line in output.stderr.lines() {
        if line.contains(": error: ") {
            files_with_errors.push(line.split(':').next().unwrap());
        }
    }
    assert_eq!(files_with_errors, ["a", "c"]);

    assert_eq!(folder.run("check b").status, Some(0));
    assert_eq!(folder.names(), ["a", "b", "c"]);
}

#[test]
fn check_reports_the_errors_of_the_entry_point_that_the_flags_name() {
    let no_semantic = "float4 main(float w) : SV_Target { return w; }";
    let no_payload = r#"[shader("miss")] void f() {}"#;
    let folder = Folder::with(&[("pixel", no_semantic), ("rays", no_payload)]);
    folder.passes("check pixel rays");

    for (arguments, error) in [
        ("check -T ps_6_0 pixel", "E0501"),
        ("check -T ps_6_0 -E main pixel", "E0501"),
        ("check -T ps_6_0 -E mian pixel", "did you mean `main`?"),
        ("check -T lib_6_3 rays", "payload"),
    ] {
        folder.fails(arguments, COMPILE_ERROR, &[error]);
    }
}

#[test]
fn check_reports_an_error_that_is_found_only_after_inlining() {
    let derivative_in_vertex_shader = "float4 f(float x : X) : SV_Position { return ddx(x); }";
    let folder = Folder::with(&[("a", derivative_in_vertex_shader)]);
    folder.passes("check a");

    let error = folder.run("-T vs_6_0 -E f a -Fo out").stderr;
    folder.fails("check -T vs_6_0 -E f a", COMPILE_ERROR, &[&error]);
    // Without `-T` the stage is inferred.
    folder.fails("check -E f a", COMPILE_ERROR, &[&error]);
}

#[test]
fn a_header_is_checked_under_a_profile_without_an_entry_point() {
    let folder = Folder::with(&[("h", HEADER)]);
    folder.passes("check -T ps_6_0 h");
    folder.passes("check -T lib_6_6 -spirv h");
}

#[test]
fn absurd_input_ends_in_an_error_that_gives_the_limit_and_a_location() {
    // Each of the 40 macros doubles the length of a token.
    let doubling_macros = format!(
        "#define D(x) x##x\n#define E(x) D(x)\n{}M40",
        numbered(40, "#define M$ E(M@)\n")
    );
    let nested_calls = format!("#define F(x) x\n{}1{}", "F(".repeat(2000), ")".repeat(2000));
    let nested_brackets = format!("#if {}1\n#endif", "(".repeat(2000));
    let long_name = format!("int a{};", "::b".repeat(100));

    for (source, limit) in [
        (doubling_macros, "tokens made by macros"),
        (nested_calls, "macro calls nested in arguments"),
        (nested_brackets, "nested brackets"),
        (long_name, "`::` in one name"),
    ] {
        let location = "─ a:";
        Folder::with(&[("a", &source)]).fails("check a", COMPILE_ERROR, &[limit, location]);
    }
}

#[test]
fn watch_checks_again_when_an_include_appears_or_changes() {
    let folder = Folder::with(&[("a", "#include \"h\"")]);
    let watch = Watch::start(&folder, "check a --watch");
    watch.wait_for("cannot find `h`");

    folder.write("h", "static int h;");
    watch.wait_for("`a` has no errors");

    folder.write("h", "static int h");
    watch.wait_for("expected `;`");
}

/// A running `hlslc check --watch`, which is killed when this is dropped.
struct Watch {
    process: Child,
    stderr_lines: Receiver<String>,
}

impl Watch {
    fn start(folder: &Folder, arguments: &str) -> Watch {
        let mut command = folder.command(arguments);
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();

        // A thread reads the lines, so that waiting for one can time out.
        let stderr = BufReader::new(process.stderr.take().unwrap());
        let (sender, stderr_lines) = mpsc::channel();
        thread::spawn(move || {
            for line in stderr.lines() {
                if sender.send(line.unwrap()).is_err() {
                    break;
                }
            }
        });
        Watch {
            process,
            stderr_lines,
        }
    }

    /// Skips lines until one holds `text`. Panics if the command ends or is silent for a minute.
    #[track_caller]
    fn wait_for(&self, text: &str) {
        while let Ok(line) = self.stderr_lines.recv_timeout(Duration::from_secs(60)) {
            if line.contains(text) {
                return;
            }
        }
        panic!("hlslc did not print: {text}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
