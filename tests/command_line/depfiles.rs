//! `-M`, `-MD`, `-MF` and `-MP`, which write a Makefile rule that lists the files that were read.

use super::{PROJECT_ARGS, project};

/// The rule for a compile of the project to the file `out`.
const PROJECT_RULE: &str = "out: a.hlsl \\\n inc/tint.h\n";

#[test]
fn the_target_of_the_rule_is_the_shader_when_no_output_is_named() {
    let rule = project().passes("-M -I none -I inc a.hlsl");
    assert_eq!(rule, "a.hlsl: a.hlsl \\\n inc/tint.h\n");
}

#[test]
fn a_rule_that_is_printed_takes_the_place_of_the_compile() {
    let folder = project();
    assert_eq!(folder.passes(&format!("-M {PROJECT_ARGS}")), PROJECT_RULE);
    assert!(!folder.path("out").exists());
}

#[test]
fn a_depfile_is_written_beside_an_unchanged_binary() {
    let folder = project();
    let expected = folder.compiled(PROJECT_ARGS);
    for (flags, depfile) in [("-MD", "a.d"), ("-MF b.d", "b.d"), ("-MD -MF c.d", "c.d")] {
        let binary = folder.compiled(&format!("{PROJECT_ARGS} {flags}"));
        assert!(binary == expected, "{flags}");
        assert_eq!(folder.text(depfile), PROJECT_RULE);
    }
}

#[test]
fn a_depfile_alone_needs_only_the_preprocessor() {
    // With these arguments the shader does not compile: `X` is undefined, and there is no `main`.
    let folder = project();
    folder.passes("-T ps_6_0 -I inc a.hlsl -MD");
    assert_eq!(folder.text("a.d"), "a.hlsl: a.hlsl \\\n inc/tint.h\n");
}

#[test]
fn each_include_gets_a_phony_target_on_request() {
    let folder = project();
    folder.passes("a.hlsl -D X=1 -I inc -o a.spv -MD -MP");
    assert_eq!(
        folder.text("a.spv.d"),
        "a.spv: a.hlsl \\\n inc/tint.h\ninc/tint.h:\n"
    );
}

#[cfg(unix)]
#[test]
fn an_include_whose_name_would_be_a_recipe_is_kept_out_of_a_depfile() {
    use super::COMPILE_ERROR;
    use crate::support::{Folder, PLAIN};

    // Make runs whatever follows a semicolon in a rule.
    let source = format!("#include \"h;echo\"\n{PLAIN}");
    let folder = Folder::with(&[("a.hlsl", &source), ("h;echo", "")]);
    folder.fails(
        "a.hlsl -o a.spv -MD",
        COMPILE_ERROR,
        &["a depfile cannot name `h;echo`"],
    );
    assert_eq!(folder.names(), ["a.hlsl", "h;echo"]);
}
