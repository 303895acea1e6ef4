//! Flags, files and exit codes.

mod batches;
mod builds;
mod faults;
#[cfg(unix)]
mod files;
mod flags;
mod inference;
mod library;
mod outputs;
mod terminal;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder in which hlslc is run.
pub struct Folder(TempDir);

pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hlslc"));
        command
            .current_dir(&self.0)
            .args(arguments.split_whitespace())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Output {
        let output = assert_cmd::Command::from_std(self.command(arguments))
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// The file `out` after a compile that says nothing.
    #[track_caller]
    fn compiled(&self, arguments: &str) -> Vec<u8> {
        _ = fs::remove_file(self.path("out"));
        assert_cmd::Command::from_std(self.command(arguments))
            .assert()
            .success()
            .stdout("")
            .stderr("");
        fs::read(self.path("out")).unwrap()
    }

    #[track_caller]
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// What a run that succeeds prints.
    #[track_caller]
    fn passes(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(
            output.status == Some(0) && output.stderr.is_empty(),
            "{arguments}: {}",
            output.stderr
        );
        output.stdout
    }

    #[track_caller]
    fn fails(&self, arguments: &str, status: i32, parts: &[&str]) {
        let Output {
            status: actual,
            stderr,
            ..
        } = self.run(arguments);
        assert!(
            actual == Some(status) && parts.iter().all(|part| stderr.contains(part)),
            "{arguments}: {stderr}"
        );
    }

    /// Runs a script of bash, with this build of hlslc on the PATH.
    fn shell(&self, script: &str) -> Output {
        let own = std::path::Path::new(env!("CARGO_BIN_EXE_hlslc"))
            .parent()
            .unwrap()
            .to_owned();
        let path = std::env::var_os("PATH").unwrap();
        let path =
            std::env::join_paths([own].into_iter().chain(std::env::split_paths(&path))).unwrap();
        let mut command = Command::new("bash");
        command
            .args(["-ec", script])
            .current_dir(&self.0)
            .env("PATH", path)
            .stdin(Stdio::null());
        let output = command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Output {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// What a script that succeeds prints.
    #[track_caller]
    fn shell_passes(&self, script: &str) -> String {
        let output = self.shell(script);
        assert_eq!(
            output.status,
            Some(0),
            "{script}\n{}{}",
            output.stdout,
            output.stderr
        );
        output.stdout
    }

    fn names(&self) -> Vec<String> {
        self.names_in("")
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

const SHADER: &str = "#include <tint.h>\n// note\nfloat4 shade(float4 c : COLOR) : SV_Target { return c * TINT * X; }\n";
const PLAIN: &str = "float4 main() : SV_Target { return 1; }\n";
const USUAL: &str = "-T ps_6_0 -E shade -D X=2 -I inc -Fo out a.hlsl";

fn project() -> Folder {
    Folder::with(&[
        ("a.hlsl", SHADER),
        ("inc/tint.h", "#define TINT \\\n 0.25\n"),
    ])
}

#[test]
fn every_spelling_of_the_flags_gives_the_same_output() {
    let folder = project();
    folder.write(
        "flags",
        "# a comment\r\n-T ps_6_0 -E \"shade\"\r\n-D \"X=( 2 )\" -I inc -Fo out",
    );
    let (expected, absolute) = (
        folder.compiled(USUAL),
        folder.path("").display().to_string(),
    );
    for spelling in [
        "a.hlsl -Tps_6_0 -Eshade -DX=2 -Iinc -Foout",
        "/T ps_6_0 /E shade /D X=2 /I inc /Fo out /nologo /Zpc a.hlsl",
        "/Tps_6_0 /Eshade /DX=(4/2) /I./inc /Fo./out -HV2021 -- a.hlsl",
        "-T=vs_6_0 -T ps_6_0 -Od -O3 -E shade -D X=2 -I inc -Fo out a.hlsl",
        "@flags a.hlsl",
        &format!("-T ps_6_0 -E shade -D X=2 /I{absolute}inc /Fo {absolute}out {absolute}a.hlsl"),
    ] {
        assert!(folder.compiled(spelling) == expected, "{spelling}");
    }
}

#[test]
fn empty_words_and_underscores_in_flags_are_taken_as_dxc_takes_them() {
    let folder = project();
    let expected = folder.compiled(&format!("{USUAL} -all-resources-bound"));
    folder.shell_passes(&format!(
        "hlslc '' {USUAL} '' /all_resources_bound -Fo out2"
    ));
    assert!(folder.read("out2") == expected);
}

#[test]
fn a_flag_and_its_value_may_be_one_word_with_spaces_between() {
    let folder = project();
    let expected = folder.compiled(USUAL);
    folder.shell_passes(
        "hlslc '-T ps_6_0' '/E  shade' '-D X=( 2 )' '-HV 2021' '-I ' inc '-Fo with space' a.hlsl",
    );
    assert!(folder.read("with space") == expected);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_output() {
    let folder = project();
    let expected = folder.compiled(USUAL);
    let utf16: Vec<u8> = format!("\u{feff}{SHADER}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let (before, after) = SHADER.split_once("note").unwrap();
    let windows_1252 = [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat();
    let texts = [
        format!("\u{feff}{SHADER}"),
        SHADER.replace('\n', "\r\n"),
        SHADER.trim().replace("4 c", "4\u{a0}c"),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, windows_1252])
    {
        folder.write("a.hlsl", &bytes);
        assert!(folder.compiled(USUAL) == expected, "{bytes:?}");
    }
}

#[test]
fn pragma_once_knows_a_file_by_any_path_but_tells_twins_apart() {
    let twin = "#pragma once\n#include \"name.h\"\n";
    let main = "#include \"x/h\"\n#include \"y/../x/h\"\n#include \"y\\h\"";
    let folder = Folder::with(&[
        ("a", main),
        ("x/h", twin),
        ("y/h", twin),
        ("x/name.h", "x"),
        ("y/name.h", "y"),
    ]);
    assert_eq!(
        folder.run("--emit tokens a").stdout,
        "x/name.h:1:1\tword\tx\ny/name.h:1:1\tword\ty\n"
    );
}

#[test]
fn a_missing_absolute_path_is_a_missing_file_and_not_a_profile() {
    let output = project().run("-T ps_6_0 /Terrain/a.hlsl");
    assert!(
        output.stderr.contains("there is no file `/Terrain/a.hlsl`"),
        "{}",
        output.stderr
    );
}

#[test]
fn a_wrong_command_line_exits_with_2_and_says_what_was_meant() {
    let cases = [
        ("-T ps_6_0 -sprv a.hlsl", "did you mean `-spirv`?"),
        ("-T ps6.2 a.hlsl", "did you mean `ps_6_2`?"),
        (
            "-T ps_6_0 -fspv-target-env=vulkan11 a.hlsl",
            "did you mean `vulkan1.1`?",
        ),
        ("a.hlsl -T", "`-T` must be followed by PROFILE"),
        ("-T ps_6_0", "no shader is named"),
        (
            "-T ps_6_0 -Zpr -Zpc a.hlsl",
            "`-Zpr` and `-Zpc` contradict each other",
        ),
        (
            "-T ps_6_0 -enable-16bit-types a.hlsl",
            "needs shader model 6.2",
        ),
        (
            "-T ps_6_0 -fvk-t-shift one 0 a.hlsl",
            "`-fvk-t-shift` takes a number, not `one`",
        ),
        ("-T ps_6_0 -dumpbin a.hlsl", "does not support `-dumpbin`"),
        (
            "-T ps_6_0 -Zi -Zs a.hlsl",
            "`-Zi` and `-Zs` contradict each other",
        ),
        (
            "-T ps_6_0 -Qembed_debug a.hlsl",
            "`-Qembed_debug` needs `-Zi`",
        ),
        ("-T ps_6_0 -Fd a.pdb a.hlsl", "`-Fd` needs `-Zi` or `-Zs`"),
        (
            "-T ps_6_0 -spirv -Fre out a.hlsl",
            "`-Fre` writes a part of DXIL",
        ),
        (
            "-T ps_6_0 -Fh out -Vn a[]={0};b a.hlsl",
            "`-Vn` takes a C identifier",
        ),
        ("-T lib_6_3 -exports a,b a.hlsl", "`-exports` takes a list"),
        ("-T ps_6_0 a.hlsl b.hlsl -Fo out", "`--out-dir`"),
        (
            "-T ps_6_0 a.hlsl -Fo a.hlsl",
            "both the shader and an output",
        ),
        (
            "-T ps_6_0 a.hlsl -Fo out -Fh out",
            "two flags would write `out`",
        ),
        ("-P a.hlsl --out-dir out", "name its output with `-Fi`"),
        ("a.hlsl -o a.dxil -spirv", "is a name for DXIL"),
        ("a.hlsl -o a.out", "`.spv` for Vulkan, or `.dxil` or `.cso`"),
        (
            "a.hlsl --permute X=1,2",
            "there is no place for the outputs",
        ),
        ("a.hlsl -o a.spv --permute X", "a macro and its values"),
        (
            "a.hlsl -o a.spv --permute X=1 --permute X=2",
            "names `X` twice",
        ),
        ("completions csh", "`bash`, `zsh`"),
        ("check a.hlsl -Fo out", "writes nothing"),
        ("explain E9999", "there is no error or warning `E9999`"),
    ];
    let folder = project();
    for (arguments, expected) in cases {
        let output = folder.run(arguments);
        assert!(
            output.status == Some(2) && output.stderr.contains(expected),
            "{arguments}: {}",
            output.stderr
        );
    }
}

#[test]
fn the_assembly_is_printed_only_when_no_output_is_named() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    for (target, word) in [
        ("", "define void @main"),
        ("-spirv", "OpEntryPoint Fragment"),
    ] {
        let printed = folder.run(&format!("-T ps_6_0 {target} a.hlsl")).stdout;
        assert!(printed.contains(word), "{printed}");
        let binary = folder.compiled(&format!("-T ps_6_0 {target} a.hlsl -Fo out -Fc text"));
        assert_eq!(fs::read_to_string(folder.path("text")).unwrap(), printed);
        assert!(binary == folder.compiled(&format!("-T ps_6_0 {target} a.hlsl -Fo out")));
    }
}

#[test]
fn preprocessed_text_compiles_to_the_same_output() {
    let folder = project();
    assert_eq!(folder.run("-P -D X=2 -I inc a.hlsl").status, Some(0));
    assert!(folder.compiled("-T ps_6_0 -E shade -Fo out a.i") == folder.compiled(USUAL));
    assert_eq!(
        folder.compiled("-P -Fi out -D X=2 -I inc a.hlsl"),
        fs::read(folder.path("a.i")).unwrap()
    );
}

#[test]
fn a_root_signature_comes_from_the_named_macro() {
    let folder = Folder::with(&[(
        "a.hlsl",
        &format!("#define RS \"CBV(b0),\" \\\n \"SRV(t0)\"\n{PLAIN}"),
    )]);
    let has_root = |flags: &str| {
        folder
            .compiled(&format!("{flags} a.hlsl -Fo out"))
            .windows(4)
            .any(|tag| tag == b"RTS0")
    };
    assert!(has_root("-T rootsig_1_1 -E RS") && has_root("-T ps_6_0 -rootsig-define RS"));
    assert!(!has_root("-T ps_6_0") && !has_root("-T ps_6_0 -rootsig-define OTHER"));
}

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
