//! Tests of the passes, which run a back end's real pipeline on a module in the IR's text form.
//!
//! This file holds what the tests share. A test gives the global declarations and the entry point's
//! body as text, in which a semicolon ends a line, and looks at the body that the passes leave:
//!
//! ```text
//! after("", "%a: int = add %x, 0; store %a, @int")  ==  "store %x, @int"
//! ```
//!
//! Every body can use three values that are unknown at compile time: the `int` `%x`, the `float`
//! `%f` and the `bool` `%c`. It can store to the outputs `@int` and `@float`.

mod aggregates;
mod control;
mod interpreter;
mod memory;
mod phi_budget;
mod random;
mod resources;

use std::collections::HashMap;

use crate::base::{Diagnostic, Diagnostics, Result};
use crate::ir::{self, Module};
use crate::target::{Options, Profile, Target};

const COMMON_GLOBALS: &str = "@x: int = input X 0
@f: float = input F 0
@c: bool = input C 0
@int: int = output I 0
@float: float = output F 0";

const LOAD_INPUTS: &str = "%x: int = load @x
%f: float = load @f
%c: bool = load @c";

/// The line on which a test's body starts. The IR's parser gives each instruction its line as its
/// span, so a test can tell which instruction a diagnostic is about.
const FIRST_BODY_LINE: usize = 100;

fn options(target: Target) -> Options {
    let profile = Profile::parse("ps_6_0").expect("the profile exists");
    Options::new(target, profile)
}

/// Parses a module with an entry point. That is a pixel shader, unless it has groupshared memory.
fn module(declarations: &str, body: &str) -> Module {
    let stage = if declarations.contains("groupshared") {
        "compute"
    } else {
        "pixel"
    };
    let declarations = declarations.replace(';', "\n");
    let body = body.replace(';', "\n");
    let head =
        format!("{COMMON_GLOBALS}\n{declarations}\nentry {stage} fn main() {{\n{LOAD_INPUTS}");
    let padding = "\n".repeat(FIRST_BODY_LINE - head.lines().count());
    ir::parse(&format!("{head}{padding}{body}\nreturn\n}}"))
}

/// Runs the pipeline of the options' target, and returns the module with the warnings.
fn compile(mut module: Module, options: &Options) -> Result<(Module, Vec<Diagnostic>)> {
    let pipeline = match options.target {
        Target::Dxil => crate::dxil::pipeline(options),
        Target::Spirv => crate::spirv::pipeline(options),
    };
    let mut diagnostics = Diagnostics::default();
    super::run(&mut module, &pipeline, options, &mut diagnostics)?;
    Ok((module, diagnostics.into_vec()))
}

/// The body that the passes for SPIR-V leave, on one line.
fn after(declarations: &str, body: &str) -> String {
    after_with(&options(Target::Spirv), declarations, body)
}

/// The body that the passes leave under these options, on one line.
fn after_with(options: &Options, declarations: &str, body: &str) -> String {
    let (module, _) = compile(module(declarations, body), options).expect("the passes succeed");
    body_on_one_line(&module)
}

/// The error with which the passes fail.
fn error(target: Target, declarations: &str, body: &str) -> Diagnostic {
    *compile(module(declarations, body), &options(target)).expect_err("the passes fail")
}

/// The line and the message of each warning from the passes for SPIR-V.
fn warnings(declarations: &str, body: &str) -> Vec<(u32, String)> {
    let compiled = compile(module(declarations, body), &options(Target::Spirv));
    let (_, warnings) = compiled.expect("the passes succeed");
    warnings
        .into_iter()
        .map(|warning| (warning.primary.span.start, warning.message))
        .collect()
}

/// `for (int i = 0; i < end; i++) body`, as lowering writes it. `hint` is empty or a suffix such as
/// `.unroll`. The body can read `%i`, and can `exit ^loop`.
fn counted_loop(hint: &str, end: &str, body: &str) -> String {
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

/// Prints the entry point's body without its `return`, and without the loads of the common inputs.
/// Those values are called `%x`, `%f` and `%c` again, and the others are numbered from `%0`.
fn body_on_one_line(module: &Module) -> String {
    let printed = ir::print(module);
    let mut names = HashMap::new();
    let mut lines = Vec::new();
    for line in printed.lines().filter(|line| line.starts_with("  ")) {
        let line = line.trim();
        if let Some((_, input @ ("x" | "f" | "c"))) = line.split_once("load @")
            && let Some((value, _)) = line.split_once(':')
        {
            names.insert(value.to_string(), format!("%{input}"));
        } else {
            lines.push(line);
        }
    }
    // Drop the `return`.
    lines.pop();

    let text = lines.join("; ").replace("{;", "{").replace("; }", " }");
    rename_values(&text, names)
}

/// Renames each `%N` in `text`: as `names` says, or else by the order of first appearance.
fn rename_values(text: &str, mut names: HashMap<String, String>) -> String {
    let given_names = names.len();
    let mut pieces = text.split('%');
    let mut renamed = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let old_name = format!("%{}", &piece[..piece.len() - rest.len()]);
        let fresh_name = format!("%{}", names.len() - given_names);
        renamed += names.entry(old_name).or_insert(fresh_name).as_str();
        renamed += rest;
    }
    renamed
}
