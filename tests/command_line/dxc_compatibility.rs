//! The forms of command line that DXC takes, and every flag and value that the book names.

use std::fs;
use std::path::Path;

use super::{USUAL, project};
use crate::support::{Folder, PLAIN};

#[test]
fn an_empty_value_is_the_same_as_leaving_the_flag_out() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    let flags = "-E -HV -D -I -Fc -Fh -Fe -Fd -Fre -Frs -Fsh -Vn -MF -denorm -encoding -rootsig-define \
        -auto-binding-space -default-linkage -force-rootsig-ver -validator-version -setprivate -exports";
    let empty: String = flags.split(' ').map(|flag| format!("{flag} '' ")).collect();
    folder.shell_passes(&format!(
        "hlslc -T ps_6_0 -E other -Fc text {empty} -W a.hlsl -Fo out2"
    ));
    assert!(folder.read("out2") == expected);
    assert_eq!(folder.names(), ["a.hlsl", "out", "out2"]);
}

#[test]
fn a_value_may_be_in_capitals_and_joined_as_in_dxc() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let expected = folder.compiled("-T ps_6_2 -denorm ftz a.hlsl -Fo out");
    assert!(expected != folder.compiled("-T ps_6_2 a.hlsl -Fo out"));
    for flags in [
        "-denorm FTZ -encoding UTF8 -fdiagnostics-format=MSVC",
        "-denormftz -force_rootsig_verrootsig_1_1",
    ] {
        assert!(
            folder.compiled(&format!("-T PS_6_2 {flags} a.hlsl -Fo out")) == expected,
            "{flags}"
        );
    }
}

#[test]
fn a_backslash_separates_the_folders_of_an_include_path() {
    let folder = project();
    assert!(folder.compiled(&USUAL.replace("inc", ".\\inc\\..\\inc\\")) == folder.compiled(USUAL));
}

#[test]
fn the_word_after_p_names_the_preprocessed_file_unless_it_looks_like_a_shader() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    for arguments in [
        "-P out a.hlsl",
        "a.hlsl /P out",
        "-Po out a.hlsl",
        "-Po -Fi out a.hlsl",
    ] {
        assert!(
            String::from_utf8(folder.compiled(arguments))
                .unwrap()
                .contains("SV_Target"),
            "{arguments}"
        );
    }
    folder.fails("-P a.hlsl b.hlsl", 2, &["are named as the shader"]);
    assert_eq!(folder.text("a.hlsl"), PLAIN);
}

#[test]
fn words_before_the_shader_that_dxc_passes_over_give_a_warning() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let output = folder.run("-T ps_6_0 /Zrp -Zi true a.hlsl -Fo out");
    assert_eq!(output.status, Some(0));
    for part in [
        "warning: `/Zrp` is neither a flag nor a file",
        "warning: `true`",
    ] {
        assert!(output.stderr.contains(part), "{}", output.stderr);
    }
    folder.fails(
        "-T ps_6_0 a.hlsl /Zrp -Fo out",
        2,
        &["there is no flag `/Zrp`"],
    );
    folder.fails("/Zrp a.hlsl -o a.spv", 2, &["there is no flag `/Zrp`"]);
    folder.compiled("-T ps_6_0 -fno-such-flag a.hlsl -Fo out -Qunused-arguments");
}

#[test]
fn of_two_flags_that_dxc_allows_together_the_stronger_wins_in_either_order() {
    let buffer =
        "cbuffer C { float a[2]; float3 b; } float4 main() : SV_Target { return a[1] + b.x; }";
    let rays = "struct [raypayload] P { float x : read(caller) : write(miss); };\n\
        [shader(\"miss\")] void miss(inout P p) { p.x = 1; }";
    let folder = Folder::with(&[("buffer", buffer), ("rays", rays)]);
    for (job, stronger, weaker) in [
        (
            "buffer -T ps_6_0 -spirv",
            "-fvk-use-dx-layout",
            "-fvk-use-scalar-layout",
        ),
        (
            "buffer -T ps_6_0",
            "-Qkeep_reflect_in_dxil",
            "-Qstrip_reflect",
        ),
        (
            "rays -T lib_6_6 -w",
            "-disable-payload-qualifiers",
            "-enable-payload-qualifiers",
        ),
    ] {
        let compiled =
            |first: &str, second: &str| folder.compiled(&format!("{job} {first} {second} -Fo out"));
        let expected = compiled(stronger, "");
        assert!(compiled(weaker, "") != expected, "{weaker}");
        assert!(
            compiled(stronger, weaker) == expected && compiled(weaker, stronger) == expected,
            "{stronger}"
        );
    }
}

#[test]
fn includes_are_listed_in_the_order_in_which_they_were_opened() {
    let source = format!("#include \"z.h\"\n#include <y.h>\n#include \"z.h\"\n{PLAIN}");
    let folder = Folder::with(&[("a.hlsl", &source), ("z.h", ""), ("inc/y.h", "")]);
    assert_eq!(
        folder.passes("-T ps_6_0 -Vi -I none -I inc a.hlsl -Fo out"),
        "; Opening file [./z.h], stack top [0]\n; Opening file [./inc/y.h], stack top [1]\n"
    );
}

#[test]
fn a_profile_older_than_5_1_keeps_the_registers_of_unused_resources() {
    let source = "Buffer<float4> unused : register(t0), used;\nfloat4 main() : SV_Target { return used[0]; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    let compiled = |flags: &str| folder.compiled(&format!("{flags} a.hlsl -Fo out"));
    let reserved = compiled("-T ps_6_0 -flegacy-resource-reservation");
    let packed = compiled("-T ps_6_0");
    assert!(reserved != packed);
    assert!(
        ["-T ps_4_0", "-T ps_4_1", "-T ps_5_0"]
            .into_iter()
            .all(|flags| compiled(flags) == reserved)
    );
    assert!(
        ["-T ps_5_1", "-T ps_5_0 -T ps_6_0"]
            .into_iter()
            .all(|flags| compiled(flags) == packed)
    );
}

#[test]
fn backward_compatibility_means_hlsl_2016() {
    let folder = Folder::with(&[("a.hlsl", "__HLSL_VERSION")]);
    assert!(
        folder
            .passes("-Gec --emit tokens a.hlsl")
            .ends_with("\t2016\n")
    );
    folder.fails(
        "-T ps_6_0 -Gec -HV 2018 a.hlsl",
        2,
        &["`-Gec` means HLSL 2016"],
    );
}

/// A shader that every flag of the tables can be tried on.
const ANY_JOB: &str = "#define RS \"CBV(b0)\"\nstruct S { float4 tint; };\nConstantBuffer<S> c : register(b0);\n\
    [RootSignature(RS)] [shader(\"pixel\")] float4 main() : SV_Target { return c.tint; }";

/// Arguments for the words that the tables put after a flag. The first row that matches a flag or its words is taken.
const EXAMPLES: &[(&str, &str)] = &[
    ("-o", "out.dxil"),
    ("-HV", "2016"),
    ("-fspv-extension", "KHR"),
    ("-fspv-max-id", "3FFFFF"),
    ("-exports", "main"),
    ("--type", "S"),
    ("--decode", "dump"),
    ("--explain", "tint"),
    ("NAME", "main"),
    ("PROFILE", "ps_6_6"),
    ("NAME[=VALUE]", "A=2"),
    ("NAME=VALUE", "A=2"),
    ("NAME=A,B,...", "A=1,2"),
    ("OLD=NEW", "a=b"),
    ("FILE", "file"),
    ("[FILE]", "file"),
    ("FOLDER", "folder"),
    ("MACRO", "RS"),
    ("N", "1"),
    ("N SPACE", "1 all"),
    ("BINDING SET", "1 2"),
    ("REGISTER SPACE BINDING SET", "b0 0 1 2"),
    ("LIST", "dx,vk"),
    ("[LIST]", "dx,vk"),
    ("PASS", "gvn"),
    ("PASS VARIANT", "gvn other"),
    ("SEMANTIC", "SV_Target"),
    ("VERSION", "1.8"),
    ("utf8", "utf8"),
];

/// The flags whose row lists every value in its meaning.
const CHOICES: &str = "-fdiagnostics-format --color --as -denorm -fspv-debug -default-linkage -force-rootsig-ver \
    -fspv-target-env -fvk-stage-io-order --emit";

fn book() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("book/src")
}

/// The pieces of `text` that stand between backticks.
fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

/// What else the command line needs for this use of a flag to succeed.
fn context(section: &str, flag: &str) -> &'static str {
    match (section, flag) {
        ("Options of `hlslc layout`", _) => "layout",
        (_, "-Fd" | "-Qembed_debug" | "-Zss") => "-T ps_6_6 -Zi",
        (_, "-extractrootsignature" | "--permute") => "-T ps_6_6 -Fo out",
        ("SPIR-V", _) | (_, "-fspv-debug") => "-T ps_6_6 -spirv -fspv-target-env=vulkan1.1",
        ("Libraries", _) => "-T lib_6_6",
        _ => "-T ps_6_6",
    }
}

#[test]
fn every_flag_in_the_books_tables_works_with_every_value_that_they_name() {
    let folder = Folder::with(&[("a.hlsl", ANY_JOB), ("dump", &"\0".repeat(16))]);
    let page = fs::read_to_string(book().join("command-line.md")).unwrap();
    let mut section = "";
    let mut tried = 0;
    for line in page.split_once("<!-- flags -->").unwrap().1.lines() {
        section = line.strip_prefix("### ").unwrap_or(section);
        let Some((first, meaning)) = line.split_once(" | ").filter(|_| line.starts_with("| `"))
        else {
            continue;
        };
        if section == "Refused by name" {
            for flag in code_spans(first) {
                folder.fails(
                    &format!("-T ps_6_6 a.hlsl {flag} x"),
                    2,
                    &[&format!("does not support `{flag}`")],
                );
            }
            continue;
        }
        let synopsis = code_spans(first).next().unwrap();
        let (flag, words) = synopsis.split_once([' ', '=']).unwrap_or((synopsis, ""));
        let values: Vec<&str> = if ["--watch", "-link-version-from"].contains(&flag) {
            // One never ends, and the other needs a file from DXC. They have tests of their own.
            continue;
        } else if words.is_empty() {
            vec![""]
        } else if CHOICES.split(' ').any(|name| name == flag) {
            code_spans(meaning)
                .filter(|value| !["-Zi", "layout", "static"].contains(value))
                .collect()
        } else if flag == "-HV" {
            meaning
                .split([' ', ','])
                .filter(|word| word.starts_with("20"))
                .collect()
        } else {
            let example = EXAMPLES
                .iter()
                .find(|(key, _)| *key == flag || *key == words);
            vec![
                example
                    .unwrap_or_else(|| panic!("there is no example for `{synopsis}`"))
                    .1,
            ]
        };
        assert!(!values.is_empty(), "{line}");
        for value in values {
            let separator = if synopsis[flag.len()..].starts_with('=') {
                "="
            } else {
                " "
            };
            let arguments = format!("{} a.hlsl {flag}{separator}{value}", context(section, flag));
            let output = folder.run(&arguments);
            assert_eq!(output.status, Some(0), "{arguments}: {}", output.stderr);
            tried += 1;
        }
    }
    assert!(tried > 150, "only {tried} uses were found");
}

/// A page may name a flag with its value, as in `-fspv-debug=rich`, or without one.
#[test]
fn every_flag_and_value_in_the_books_prose_is_known() {
    let folder = Folder::with(&[]);
    let pages = [book(), book().join("errors")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = pages
        .map(|entry| entry.unwrap().path())
        .chain([book().join("../../README.md")]);
    let mut spans = std::collections::BTreeSet::new();
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let text = fs::read_to_string(page).unwrap();
        let prose = text
            .split("<!-- flags -->")
            .next()
            .unwrap()
            .split("```")
            .step_by(2);
        for span in prose.flat_map(code_spans) {
            let starts_as_flag = span.starts_with('-')
                && span
                    .trim_start_matches('-')
                    .starts_with(char::is_alphabetic);
            // A word in capitals or an asterisk stands for any value.
            let is_pattern = span.contains(['*', '…', '{', '$'])
                || span.split([' ', '=']).skip(1).any(|word| {
                    word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
                });
            if starts_as_flag
                && !is_pattern
                && !FLAGS_OF_OTHER_TOOLS.contains(&span.split(' ').next().unwrap())
            {
                spans.insert(span.to_owned());
            }
        }
    }
    assert!(spans.len() > 50, "{spans:?}");
    for span in spans {
        let output = folder.run(&format!("--version {}", span.trim_end_matches('=')));
        let is_understood = ["must be followed by", "does not support", "goes with"]
            .iter()
            .any(|part| output.stderr.contains(part));
        assert!(
            output.status == Some(0) || is_understood,
            "{span}: {}",
            output.stderr
        );
    }
}

/// The book describes these for the project's own tools and for Cargo.
const FLAGS_OF_OTHER_TOOLS: &[&str] = &["-C", "--dxc", "--keep", "--list"];
