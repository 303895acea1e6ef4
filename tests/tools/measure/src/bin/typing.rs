//! Measures how long `hlslc lsp` takes from an edit to its diagnostics, beside the time of one
//! `hlslc check` process. It prints a Markdown table. `book/src/benchmark.md` has the method.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Result, bail, ensure};
use measure::language_client::{LanguageClient, file_uri};
use serde_json::{Value, json};

const USAGE: &str = "usage: typing HLSLC SHADER [FLAG]...";

/// The line that is typed. It is correct HLSL once it is complete.
const TYPED: &str = "float3 typed_in(float3 normal, float3 light, float power) { \
    float facing = saturate(dot(normalize(normal), light)); \
    return lerp(normal, light, pow(facing, power)) * 0.5 + 0.5; }";

/// How many edits are made for each `hlslc check` that is timed.
const EDITS_PER_CHECK: usize = 5;

/// What is measured: a compiler, a shader, and the flags for both of its commands.
struct Subject {
    compiler: PathBuf,
    shader: PathBuf,
    flags: Vec<String>,
}

/// The times of one run, each list from the shortest on.
#[derive(Default)]
struct Times {
    edits: Vec<Duration>,
    checks: Vec<Duration>,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [compiler, shader, flags @ ..] = &arguments[..] else {
        bail!(USAGE);
    };
    let subject = Subject {
        compiler: compiler.into(),
        shader: path::absolute(shader)?,
        flags: flags.to_vec(),
    };

    // Each text has an empty line to type in.
    let text = fs::read_to_string(&subject.shader)?;
    let text = text.trim_start_matches('\u{feff}').trim_end();
    let places = [
        ("At the end", format!("{text}\n"), text.lines().count()),
        ("At the start", format!("\n{text}"), 0),
    ];

    println!("| Typing | Median edit | 90th percentile | `hlslc check` | Median edit / check |");
    println!("|---|--:|--:|--:|--:|");
    for (name, text, line) in places {
        let times = subject.type_into(&text, line)?;
        let edit = percentile_in_milliseconds(&times.edits, 50);
        let slow_edit = percentile_in_milliseconds(&times.edits, 90);
        let check = percentile_in_milliseconds(&times.checks, 50);
        let ratio = edit / check;
        println!("| {name} | {edit:.2} ms | {slow_edit:.2} ms | {check:.2} ms | {ratio:.2} |");
    }
    Ok(())
}

impl Subject {
    /// Opens the shader with `text` in a new server, and types into its empty `line`.
    fn type_into(&self, text: &str, line: usize) -> Result<Times> {
        let mut client = LanguageClient::start(&mut self.command("lsp"));
        let root = file_uri(self.shader.parent().unwrap_or(Path::new("/")));
        client.request("initialize", json!({"rootUri": root, "capabilities": {}}));

        let uri = file_uri(&self.shader);
        let item = json!({"uri": uri, "languageId": "hlsl", "version": 0, "text": text});
        client.notify("textDocument/didOpen", json!({"textDocument": item}));
        let mut diagnostics = wait_for_diagnostics(&mut client, 0);

        let mut times = Times::default();
        for (column, character) in TYPED.chars().enumerate() {
            let version = column + 1;
            let position = json!({"line": line, "character": column});
            let params = json!({
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"range": {"start": position, "end": position}, "text": character}],
            });
            let started = Instant::now();
            client.notify("textDocument/didChange", params);
            diagnostics = wait_for_diagnostics(&mut client, version);
            times.edits.push(started.elapsed());

            if column % EDITS_PER_CHECK == 0 {
                let started = Instant::now();
                measure::run(self.command("check").arg(&self.shader))?;
                times.checks.push(started.elapsed());
            }
        }

        // A server that had given up early would be quick for the wrong reason.
        let mut shown = diagnostics.as_array().into_iter().flatten();
        let has_errors = shown.any(|diagnostic| diagnostic["severity"] == 1);
        ensure!(!has_errors, "the finished text has errors: {diagnostics}");
        times.edits.sort();
        times.checks.sort();
        Ok(times)
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.compiler);
        command.arg(subcommand).args(&self.flags);
        command
    }
}

fn wait_for_diagnostics(client: &mut LanguageClient, version: usize) -> Value {
    let mut published = client.wait_for(|message| message["params"]["version"] == version);
    published["params"]["diagnostics"].take()
}

fn percentile_in_milliseconds(sorted: &[Duration], percent: usize) -> f64 {
    sorted[sorted.len() * percent / 100].as_secs_f64() * 1000.0
}
