//! Every entry of `hlslc explain`: its wrong example gives that report, and its right example gives none.
//!
//! An example is checked with `hlslc check`, unless its first line is `// hlslc FLAGS`.

use std::fs;
use std::path::Path;

use crate::support::Folder;

fn run(example: &str) -> (Option<i32>, String) {
    let flags = example
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("// hlslc "))
        .unwrap_or("check");
    let output = Folder::with(&[("shader.hlsl", example)]).run(&format!("{flags} shader.hlsl"));
    (output.status, output.stderr)
}

#[test]
fn the_wrong_example_is_reported_and_the_right_one_is_clean() {
    let (mut faults, mut entries) = (Vec::new(), 0);
    for page in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("book/src/errors")).unwrap()
    {
        for entry in fs::read_to_string(page.unwrap().path())
            .unwrap()
            .replace("\r\n", "\n")
            .split("\n## ")
            .skip(1)
        {
            let code = entry.split_once(": ").unwrap().0;
            let examples: Vec<_> = entry
                .split("```hlsl\n")
                .skip(1)
                .map(|rest| rest.split_once("```").unwrap().0)
                .collect();
            let [wrong, right] = examples[..] else {
                panic!("{code} needs a wrong example and a right one")
            };
            let ((status, report), clean) = (run(wrong), run(right));
            let is_only_report = report
                .lines()
                .filter(|line| line.starts_with(['e', 'w']))
                .count()
                == 1;
            if !report.contains(&format!("[{code}]"))
                || !is_only_report
                || (status == Some(0)) != report.starts_with("warning")
            {
                faults.push(format!(
                    "{code}'s wrong example gives {status:?}:\n{report}"
                ));
            } else {
                insta::assert_snapshot!(code.replace('#', ""), format!("{wrong}\n{report}"), "");
            }
            if clean != (Some(0), String::new()) {
                faults.push(format!(
                    "{code}'s right example gives {:?}:\n{}",
                    clean.0, clean.1
                ));
            }
            entries += 1;
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(
        entries,
        Folder::with(&[]).run("explain").stdout.lines().count()
    );
}
