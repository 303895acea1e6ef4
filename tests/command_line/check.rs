//! `hlslc check`, with and without `--watch`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Folder;

#[test]
fn check_goes_through_every_file_and_writes_nothing() {
    let folder = Folder::with(&[
        ("a", "int a"),
        ("b", "float twice(float x) { return 2 * x; }"),
        ("c", "int c"),
    ]);
    let output = folder.run("check a b c -fdiagnostics-format=clang");
    let files: Vec<_> = output
        .stderr
        .lines()
        .filter(|line| line.contains(": error: "))
        .map(|line| &line[..1])
        .collect();
    assert_eq!(
        (output.status, files, output.stdout.as_str()),
        (Some(1), vec!["a", "c"], "")
    );
    assert_eq!(folder.run("check b").status, Some(0));
    assert_eq!(folder.names(), ["a", "b", "c"]);
}

#[test]
fn watch_checks_again_when_an_include_appears_or_changes() {
    let folder = Folder::with(&[("a", "#include \"h\"")]);
    let mut child = folder
        .command("check a --watch")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stderr = BufReader::new(child.stderr.take().unwrap());
    std::thread::spawn(move || {
        stderr
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    let says = |text: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(text))
    };
    let steps = [
        ("cannot find `h`", "static int h;"),
        ("`a` has no errors", "static int h"),
        ("expected `;`", ""),
    ];
    let missed = steps
        .iter()
        .find(|(awaited, next)| !says(awaited) || fs::write(folder.path("h"), next).is_err());
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(missed, None);
}

#[test]
fn absurd_input_ends_in_a_limit_with_a_place() {
    let doubling = |body: &str| {
        (0..40)
            .map(|n| {
                format!(
                    "#define M{} {}\n",
                    n + 1,
                    body.replace('@', &format!("M{n}"))
                )
            })
            .collect::<String>()
    };
    let cases = [
        (
            format!(
                "#define D(x) x##x\n#define E(x) D(x)\n{}M40",
                doubling("E(@)")
            ),
            "tokens made by macros",
        ),
        (
            format!("#define F(x) x\n{}1{}", "F(".repeat(2000), ")".repeat(2000)),
            "macro calls nested in arguments",
        ),
        (
            format!("#if {}1\n#endif", "(".repeat(2000)),
            "nested brackets",
        ),
        (format!("int a{};", "::b".repeat(100)), "`::` in one name"),
    ];
    for (source, limit) in cases {
        let output = Folder::with(&[("a", &source)]).run("check a");
        assert!(
            output.status == Some(1)
                && output.stderr.contains(limit)
                && output.stderr.contains("─ a:"),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn check_reports_the_errors_of_the_entry_point_that_the_flags_name() {
    let folder = Folder::with(&[
        ("lit", "float4 main(float w) : SV_Target { return w; }"),
        (
            "slope",
            "float4 f(float x : X) : SV_Position { return ddx(x); }",
        ),
        ("rays", r#"[shader("miss")] void f() {}"#),
    ]);
    folder.passes("check lit slope rays");
    folder.fails("check -T ps_6_0 lit", 1, &["E0501"]);
    folder.fails("check -T ps_6_0 -E main lit", 1, &["E0501"]);
    folder.fails("check -T ps_6_0 -E mian lit", 1, &["did you mean `main`?"]);
    folder.fails("check -T lib_6_3 rays", 1, &["payload"]);

    // This error is found only after inlining. Without `-T` the stage is inferred.
    let compiled = folder.run("-T vs_6_0 -E f slope -Fo out").stderr;
    folder.fails("check -T vs_6_0 -E f slope", 1, &[&compiled]);
    folder.fails("check -E f slope", 1, &[&compiled]);
}

#[test]
fn a_header_is_checked_under_a_profile_without_an_entry_point() {
    let folder = Folder::with(&[("h", "float twice(float x) { return 2 * x; }")]);
    folder.passes("check -T ps_6_0 h");
    folder.passes("check -T lib_6_6 -spirv h");
}
