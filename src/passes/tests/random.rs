//! Checks that random programs give the same outputs after the passes as before.
//!
//! A [`Generator`] writes IR text in the shapes that lowering gives: variables in memory, calls,
//! branches, switches and counted loops. Every program is well defined, because each variable is
//! initialized and each index is in range. The [interpreter](super::interpreter) runs it twice.

use super::interpreter::outputs;
use super::*;

/// Set `HLSLC_SEEDS` to a number of programs for a longer run.
#[test]
fn random_programs_give_the_same_outputs_after_the_passes() {
    let seeds = match std::env::var("HLSLC_SEEDS") {
        Ok(count) => count.parse().expect("`HLSLC_SEEDS` is a number"),
        Err(_) => 100,
    };
    let run = |module: &Module| [0, 1, 2, 7].map(|input| outputs(module, input));
    for seed in 0..seeds {
        let text = Generator::program(seed);
        let module = ir::parse(&text);
        let expected = run(&module);

        let options = Options {
            // One program in four is compiled as under `-Od`.
            optimise: seed % 4 > 0,
            ..options(Target::Spirv)
        };
        let (module, _) = compile(module, &options)
            .unwrap_or_else(|error| panic!("seed {seed}: {error:?}\n{text}"));
        let result = ir::print(&module);
        assert_eq!(run(&module), expected, "seed {seed}:\n{text}\n{result}");
    }
}

/// A type, as it is spelled in the IR's text.
type TypeName = &'static str;

const BUFFER: TypeName = "ByteAddressBuffer";

/// The types of the programs. The composites come between `int` and the buffer.
const TYPES: &[TypeName] = &[
    "int", "int2", "int2x2", "int[4]", "Inner", "Inner[2]", "Outer", BUFFER,
];

const PREAMBLE: &str = "struct Inner { a: int, b: int2, c: int[4] }
struct Outer { a: Inner[2], b: int2x2, c: int }
@x: int = input X 0
@out: int = output O 0
@own: Inner = static
@shared: int[4] = groupshared
@one: ByteAddressBuffer = resource
@many: ByteAddressBuffer[4] = resource
";

/// The globals of the preamble that every function can load and store.
const GLOBAL_VARIABLES: [(&str, TypeName); 2] = [("@own", "Inner"), ("@shared", "int[4]")];

/// The type of each field or element of a type.
fn part_types(ty: TypeName) -> &'static [TypeName] {
    match ty {
        "int2" => &["int"; 2],
        "int2x2" => &["int2"; 2],
        "int[4]" => &["int"; 4],
        "Inner" => &["int", "int2", "int[4]"],
        "Inner[2]" => &["Inner"; 2],
        "Outer" => &["Inner[2]", "int2x2", "int"],
        _ => &[],
    }
}

/// Each generated function takes one value and one reference, and has a result.
#[derive(Clone, Copy)]
struct Signature {
    by_value: TypeName,
    by_reference: TypeName,
    result: TypeName,
}

/// Writes one program. A `depth` argument limits how far expressions or statements nest. Where a
/// `match` is on a random number, the size of each arm's range is only the odds of that choice.
#[derive(Default)]
struct Generator {
    random_state: u64,
    text: String,
    names_made: usize,
    /// The variables in scope, with their types.
    variables: Vec<(String, TypeName)>,
    /// The counters of the enclosing loops.
    counters: Vec<String>,
    /// The labels of the constructs that a `break` or a `continue` could leave.
    exit_labels: Vec<String>,
    /// The finished functions, which are called `f0`, `f1` and so on.
    functions: Vec<Signature>,
    /// The result type of the function that is being written. The entry point has none.
    result_type: Option<TypeName>,
}

impl Generator {
    /// The text of a module with three functions and an entry point.
    fn program(seed: u64) -> String {
        let mut generator = Generator {
            random_state: seed,
            text: PREAMBLE.into(),
            variables: GLOBAL_VARIABLES.map(|(name, ty)| (name.into(), ty)).into(),
            ..Generator::default()
        };
        for _ in 0..3 {
            generator.function();
        }
        generator.entry_point();
        generator.text
    }

    // Random choices and text.

    /// A number in `0..end`, from a linear congruential generator.
    fn below(&mut self, end: usize) -> usize {
        self.random_state = self
            .random_state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.random_state >> 33) as usize % end
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn line(&mut self, line: &str) {
        self.text += line;
        self.text += "\n";
    }

    /// A new name for a value (`%`) or a label (`^`).
    fn fresh_name(&mut self, sigil: char) -> String {
        self.names_made += 1;
        format!("{sigil}{}", self.names_made)
    }

    /// Writes an instruction, and returns the name of its result.
    fn define(&mut self, ty: &str, inst: &str) -> String {
        let name = self.fresh_name('%');
        self.line(&format!("{name}: {ty} = {inst}"));
        name
    }

    // Expressions.

    /// An index in `0..count`, where `count` is a power of two. It is usually a constant.
    fn index(&mut self, count: usize) -> String {
        if self.below(4) > 0 {
            return self.below(count).to_string();
        }
        let number = if self.counters.is_empty() {
            self.value("int", 1)
        } else {
            self.pick(&self.counters.clone())
        };
        self.define("int", &format!("and {number}, {}", count - 1))
    }

    /// An index into a composite of type `ty`, and the type of the part that it picks.
    fn part(&mut self, ty: TypeName) -> (String, TypeName) {
        let parts = part_types(ty);
        let position = self.below(parts.len());
        let index = match ty {
            "Inner" | "Outer" => format!("{position}u"),
            _ => self.index(parts.len()),
        };
        (index, parts[position])
    }

    /// The address of a variable, or of a part of one, of type `wanted`, if a few tries find one.
    fn address(&mut self, wanted: TypeName) -> Option<String> {
        for _ in 0..4 {
            let (mut address, mut ty) = self.pick(&self.variables.clone());
            while ty != wanted && !part_types(ty).is_empty() {
                let (index, part_ty) = self.part(ty);
                address = format!("{address}, {index}");
                ty = part_ty;
            }
            if ty == wanted {
                return Some(address);
            }
        }
        None
    }

    /// Writes the code for a value of type `ty`, and returns the operand that names it.
    fn value(&mut self, ty: TypeName, depth: usize) -> String {
        let inner_depth = depth.saturating_sub(1);
        let operation = match depth {
            0 => None,
            _ => self.operation(ty, inner_depth),
        };
        let inst = match (operation, ty, self.below(3)) {
            (Some(inst), ..) => inst,
            (None, "int", 0) => "load @x".into(),
            (None, "int", _) => return self.below(5).to_string(),
            (None, BUFFER, 0) => "load @one".into(),
            (None, BUFFER, _) => format!("load @many, {}", self.index(4)),
            (None, _, 0) => return format!("{ty}(zero)"),
            (None, _, _) => {
                let parts = part_types(ty).iter();
                let parts: Vec<_> = parts.map(|part| self.value(part, inner_depth)).collect();
                format!("construct {}", parts.join(", "))
            }
        };
        self.define(ty, &inst)
    }

    /// An instruction that gives a `ty`, unless the kind that is drawn cannot give one.
    fn operation(&mut self, ty: TypeName, depth: usize) -> Option<String> {
        match self.below(10) {
            0..4 => Some(format!("load {}", self.address(ty)?)),
            4 | 5 if matches!(ty, "int" | "int2") => {
                let op = self.pick(&["add", "sub", "mul", "xor", "and", "min"]);
                let left = self.value(ty, depth);
                let right = self.value(ty, depth);
                Some(format!("{op} {left}, {right}"))
            }
            6 => self.call(ty, depth),
            7 => {
                let composite_ty = self.pick(&TYPES[1..TYPES.len() - 1]);
                let (index, part_ty) = self.part(composite_ty);
                if part_ty != ty {
                    return None;
                }
                let composite = self.value(composite_ty, depth);
                Some(format!("extract {composite}, {index}"))
            }
            8 if ty == "int" => Some(format!("raw_load {}, 0u", self.value(BUFFER, depth))),
            _ => None,
        }
    }

    /// A call of the latest function that returns a `ty`.
    fn call(&mut self, ty: TypeName, depth: usize) -> Option<String> {
        let mut functions = self.functions.iter();
        let callee = functions.rposition(|signature| signature.result == ty)?;
        let signature = self.functions[callee];
        let value = self.value(signature.by_value, depth);
        let address = self.address(signature.by_reference)?;
        let reference_ty = format!("&{}", signature.by_reference);
        let reference = self.define(&reference_ty, &format!("access {address}"));
        Some(format!("call f{callee} {value}, {reference}"))
    }

    // Statements.

    fn statement(&mut self, depth: usize) {
        let ty = self.pick(TYPES);
        let kinds = if depth == 0 { 6 } else { 10 };
        match self.below(kinds) {
            0 => {
                let value = self.value(ty, 2);
                self.declare(ty, &value);
            }
            1 | 2 => {
                let value = self.value("int", 3);
                self.line(&format!("store {value}, @out"));
            }
            3..6 => {
                let ty = self.pick(&[ty, "int"]);
                let value = self.value(ty, 2);
                if let Some(address) = self.address(ty) {
                    self.line(&format!("store {value}, {address}"));
                }
            }
            6 | 7 => self.if_statement(depth - 1),
            8 => self.switch_statement(depth - 1),
            _ => self.loop_statement(depth - 1),
        }
    }

    fn declare(&mut self, ty: TypeName, initial_value: &str) {
        let variable = self.define(&format!("&{ty}"), "var v");
        self.line(&format!("store {initial_value}, {variable}"));
        self.variables.push((variable, ty));
    }

    fn return_statement(&mut self) {
        let value = match self.result_type {
            Some(ty) => self.value(ty, 2),
            None => String::new(),
        };
        self.line(&format!("return {value}"));
    }

    fn if_statement(&mut self, depth: usize) {
        let left = self.value("int", 2);
        let right = self.value("int", 1);
        let mut condition = self.define("bool", &format!("lt {left}, {right}"));
        if self.below(2) == 0 {
            condition = self.define("bool", &format!("not {condition}"));
        }

        let label = self.fresh_name('^');
        let exit = format!("exit {label}");
        self.line(&format!("if {label} {condition} {{"));
        self.block(depth, &exit);
        self.line("else {");
        self.block(depth, &exit);
    }

    fn switch_statement(&mut self, depth: usize) {
        const LAST_CASE: &str = "1 3";
        let selector = self.value("int", 2);
        let label = self.fresh_name('^');
        let exit = format!("exit {label}");
        self.line(&format!("switch {label} {selector}"));

        self.exit_labels.push(label);
        for case in ["0", "default", LAST_CASE] {
            self.line(&format!("case {case} {{"));
            let falls_through = case != LAST_CASE && self.below(2) == 0;
            self.block(depth, if falls_through { "fallthrough" } else { &exit });
        }
        self.exit_labels.pop();
    }

    /// A loop that counts up to at most 3, with its body in a scope that a `continue` can leave.
    fn loop_statement(&mut self, depth: usize) {
        let end = self.index(4);
        let hint = self.pick(&["", ".unroll"]);
        let loop_label = self.fresh_name('^');
        let test_label = self.fresh_name('^');
        let body_label = self.fresh_name('^');

        let variable = self.define("&int", "var i");
        self.line(&format!("store 0, {variable}"));
        self.line(&format!("loop{hint} {loop_label} {{"));
        let counter = self.define("int", &format!("load {variable}"));
        let done = self.define("bool", &format!("ge {counter}, {end}"));
        self.line(&format!(
            "if {test_label} {done} {{ exit {loop_label} }} else {{ exit {test_label} }}"
        ));

        self.line(&format!("scope {body_label} {{"));
        let outer_labels = self.exit_labels.len();
        self.exit_labels.extend([loop_label, body_label.clone()]);
        self.counters.push(counter.clone());
        self.block(depth, &format!("exit {body_label}"));
        self.counters.pop();
        self.exit_labels.truncate(outer_labels);

        let next = self.define("int", &format!("add {counter}, 1"));
        self.line(&format!("store {next}, {variable}\nrepeat\n}}"));
    }

    /// Some statements, then usually `terminator` but sometimes a jump, and the closing brace.
    fn block(&mut self, depth: usize, terminator: &str) {
        let outer_variables = self.variables.len();
        for _ in 0..self.below(4) {
            self.statement(depth);
        }
        match self.below(10) {
            0 => self.return_statement(),
            1 | 2 if !self.exit_labels.is_empty() => {
                let label = self.pick(&self.exit_labels.clone());
                self.line(&format!("exit {label}"));
            }
            _ => self.line(terminator),
        }
        self.line("}");
        self.variables.truncate(outer_variables);
    }

    // Functions.

    fn function(&mut self) {
        let signature = Signature {
            by_value: self.pick(TYPES),
            // Any type but the buffer.
            by_reference: self.pick(&TYPES[..TYPES.len() - 1]),
            result: self.pick(TYPES),
        };
        self.line(&format!(
            "fn f{}(%value: {}, %reference: &{}) -> {} {{",
            self.functions.len(),
            signature.by_value,
            signature.by_reference,
            signature.result
        ));
        self.result_type = Some(signature.result);
        self.variables
            .push(("%reference".into(), signature.by_reference));
        self.declare(signature.by_value, "%value");
        self.function_body(3);
        self.functions.push(signature);
    }

    fn entry_point(&mut self) {
        self.result_type = None;
        self.line("entry compute fn main() {");
        for (name, ty) in GLOBAL_VARIABLES {
            self.line(&format!("store {ty}(zero), {name}"));
        }
        for ty in ["int", "Outer", BUFFER] {
            let value = self.value(ty, 1);
            self.declare(ty, &value);
        }
        self.function_body(8);
    }

    /// The statements, a few outputs of what the variables then hold, and the end of the function.
    fn function_body(&mut self, statements: usize) {
        for _ in 0..statements {
            self.statement(3);
        }
        for _ in 0..4 {
            if let Some(address) = self.address("int") {
                let value = self.define("int", &format!("load {address}"));
                self.line(&format!("store {value}, @out"));
            }
        }
        self.return_statement();
        self.line("}");
        self.variables.truncate(GLOBAL_VARIABLES.len());
    }
}
