//! Each pass on IR text, and all of them on random programs.

mod aggregates;
mod control;
mod interpreter;
mod memory;
mod merges;
mod random;
mod resources;

use crate::base::{Diagnostic, Diagnostics, Result};
use crate::ir::{self, Module};
use crate::target::{Options, Profile, Target};

/// What every test may use. `%x` is an `int` and `%f` a `float` that are unknown, and `%c` a condition.
const GLOBALS: &str = "@x: int = input X 0
@f: float = input F 0
@c: bool = input C 0
@int: int = output I 0
@float: float = output F 0";

fn options(target: Target) -> Options {
    Options::new(
        target,
        Profile::parse("ps_6_0").expect("the profile exists"),
    )
}

/// A semicolon ends a line, and `body` is that of the entry point. It starts on line 100.
fn module(declarations: &str, body: &str) -> Module {
    let stage = if declarations.contains("groupshared") {
        "compute"
    } else {
        "pixel"
    };
    let head = format!(
        "{GLOBALS}\n{}\nentry {stage} fn main() {{",
        declarations.replace(';', "\n")
    );
    let head = format!("{head}\n%x: int = load @x\n%f: float = load @f\n%c: bool = load @c");
    let padding = "\n".repeat(100 - head.lines().count());
    ir::parse(&format!(
        "{head}{padding}{}\nreturn\n}}",
        body.replace(';', "\n")
    ))
}

fn compile(mut module: Module, options: &Options) -> Result<(Module, Vec<Diagnostic>)> {
    let mut diagnostics = Diagnostics::default();
    let pipeline = match options.target {
        Target::Dxil => crate::dxil::pipeline(options),
        Target::Spirv => crate::spirv::pipeline(options),
    };
    super::run(&mut module, &pipeline, options, &mut diagnostics)?;
    Ok((module, diagnostics.into_vec()))
}

/// The entry point's body on one line, without its `return`. Loads of inputs are written as their names.
fn body(module: &Module) -> String {
    let text = ir::print(module);
    let (inputs, lines): (Vec<_>, Vec<_>) = (text
        .lines()
        .filter(|line| line.starts_with("  "))
        .map(str::trim))
    .partition(|line| {
        ["@x", "@f", "@c"]
            .iter()
            .any(|name| line.ends_with(&format!("load {name}")))
    });
    let mut names: Vec<(String, String)> = (inputs.iter())
        .map(|line| {
            (
                line.split(':').next().unwrap_or("").into(),
                format!("%{}", &line[line.len() - 1..]),
            )
        })
        .collect();
    let text = lines[..lines.len() - 1]
        .join("; ")
        .replace("{;", "{")
        .replace("; }", " }");
    let rename = |piece: &str| {
        let (word, rest) = piece.split_at(piece.trim_end_matches([',', ':', ';', ')']).len());
        let (open, word) = word.split_at(usize::from(word.starts_with('(')));
        if word.starts_with('%') && !names.iter().any(|name| name.0 == word) {
            names.push((word.into(), format!("%{}", names.len() - inputs.len())));
        }
        format!(
            "{open}{}{rest}",
            names
                .iter()
                .find(|name| name.0 == word)
                .map_or(word, |name| &name.1)
        )
    };
    text.split(' ').map(rename).collect::<Vec<_>>().join(" ")
}

fn after_with(options: &Options, declarations: &str, code: &str) -> String {
    body(
        &compile(module(declarations, code), options)
            .expect("the passes succeed")
            .0,
    )
}

fn after(declarations: &str, code: &str) -> String {
    after_with(&options(Target::Spirv), declarations, code)
}

fn error(target: Target, declarations: &str, code: &str) -> Diagnostic {
    *compile(module(declarations, code), &options(target)).expect_err("the passes fail")
}

fn warnings(declarations: &str, code: &str) -> Vec<(u32, String)> {
    let (_, warnings) =
        compile(module(declarations, code), &options(Target::Spirv)).expect("the passes succeed");
    warnings
        .into_iter()
        .map(|warning| (warning.primary.span.start, warning.message))
        .collect()
}

/// `for (int i = 0; i < end; i++) body`, as lowering writes it. The body reads `%i`.
fn counted(hint: &str, end: &str, body: &str) -> String {
    format!(
        "%counter: &int = var i; store 0, %counter
        loop{hint} ^loop {{
            %i: int = load %counter; %done: bool = ge %i, {end}
            if ^test %done {{ exit ^loop }} else {{ exit ^test }}
            {body}
            %next: int = add %i, 1; store %next, %counter; repeat
        }}"
    )
}
