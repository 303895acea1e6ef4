//! Random well-defined programs, in the shapes that lowering gives, mean the same after the passes.

use super::interpreter::outputs;
use super::*;

/// Each type, with the types of its parts.
const TYPES: [(&str, &[&str]); 8] = [
    ("int", &[]),
    ("int2", &["int"; 2]),
    ("int2x2", &["int2"; 2]),
    ("int[4]", &["int"; 4]),
    ("Inner", &["int", "int2", "int[4]"]),
    ("Inner[2]", &["Inner"; 2]),
    ("Outer", &["Inner[2]", "int2x2", "int"]),
    ("ByteAddressBuffer", &[]),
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

fn parts(ty: &str) -> &'static [&'static str] {
    TYPES
        .iter()
        .find(|row| row.0 == ty)
        .expect("the type is listed")
        .1
}

#[derive(Default)]
struct Generator {
    state: u64,
    text: String,
    names: usize,
    /// The variables in scope, and their types.
    variables: Vec<(String, &'static str)>,
    counters: Vec<String>,
    /// What `break` and `continue` could leave.
    labels: Vec<String>,
    /// For each finished function: the types of its value, its reference and its result.
    functions: Vec<[&'static str; 3]>,
    result: Option<&'static str>,
}

impl Generator {
    fn below(&mut self, end: usize) -> usize {
        self.state = self
            .state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % end
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn line(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    fn name(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}{}", self.names)
    }

    fn define(&mut self, ty: &str, inst: String) -> String {
        let name = self.name('%');
        self.line(format!("{name}: {ty} = {inst}"));
        name
    }

    fn index(&mut self, count: usize) -> String {
        if self.below(4) > 0 {
            return self.below(count).to_string();
        }
        let number = if self.counters.is_empty() {
            self.value("int", 1)
        } else {
            self.pick(&self.counters.clone())
        };
        self.define("int", format!("and {number}, {}", count - 1))
    }

    fn part(&mut self, ty: &str) -> (String, &'static str) {
        let (parts, at) = (parts(ty), self.below(parts(ty).len()));
        (
            if matches!(ty, "Inner" | "Outer") {
                format!("{at}u")
            } else {
                self.index(parts.len())
            },
            parts[at],
        )
    }

    /// A place that holds a `wanted`, if a few tries find one.
    fn place(&mut self, wanted: &str) -> Option<String> {
        (0..4).find_map(|_| {
            let (mut place, mut ty) = self.pick(&self.variables.clone());
            while ty != wanted && !parts(ty).is_empty() {
                let (index, part) = self.part(ty);
                (place, ty) = (format!("{place}, {index}"), part);
            }
            (ty == wanted).then_some(place)
        })
    }

    fn value(&mut self, ty: &'static str, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        let inst = match if depth == 0 { 9 } else { self.below(10) } {
            0..4 => self.place(ty).map(|place| format!("load {place}")),
            4 | 5 if matches!(ty, "int" | "int2") => {
                let op = self.pick(&["add", "sub", "mul", "xor", "and", "min"]);
                Some(format!(
                    "{op} {}, {}",
                    self.value(ty, inner),
                    self.value(ty, inner)
                ))
            }
            6 => self.call(ty, inner),
            7 => {
                let whole = self.pick(&TYPES[1..7]).0;
                let (index, part) = self.part(whole);
                (part == ty).then(|| format!("extract {}, {index}", self.value(whole, inner)))
            }
            8 if ty == "int" => Some(format!(
                "raw_load {}, 0u",
                self.value("ByteAddressBuffer", inner)
            )),
            _ => None,
        };
        let inst = match (inst, ty, self.below(3)) {
            (Some(inst), ..) => inst,
            (_, "int", 0) => "load @x".into(),
            (_, "int", _) => return self.below(5).to_string(),
            (_, "ByteAddressBuffer", 0) => "load @one".into(),
            (_, "ByteAddressBuffer", _) => format!("load @many, {}", self.index(4)),
            (_, _, 0) => return format!("{ty}(zero)"),
            _ => format!(
                "construct {}",
                parts(ty)
                    .iter()
                    .map(|part| self.value(part, inner))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
        };
        self.define(ty, inst)
    }

    fn call(&mut self, ty: &str, depth: usize) -> Option<String> {
        let callee = self
            .functions
            .iter()
            .rposition(|function| function[2] == ty)?;
        let [by_value, by_reference, _] = self.functions[callee];
        let (value, place) = (self.value(by_value, depth), self.place(by_reference)?);
        Some(format!(
            "call f{callee} {value}, {}",
            self.define(&format!("&{by_reference}"), format!("access {place}"))
        ))
    }

    fn declare(&mut self, ty: &'static str, value: String) {
        let variable = self.define(&format!("&{ty}"), "var v".into());
        self.line(format!("store {value}, {variable}"));
        self.variables.push((variable, ty));
    }

    fn leave(&mut self) {
        let value = self.result.map(|ty| self.value(ty, 2));
        self.line(format!("return {}", value.unwrap_or_default()));
    }

    /// Statements, then `end` or a jump, then the closing brace.
    fn block(&mut self, depth: usize, end: &str) {
        let outer = self.variables.len();
        (0..self.below(4)).for_each(|_| self.statement(depth));
        match self.below(10) {
            0 => self.leave(),
            1 | 2 if !self.labels.is_empty() => {
                let label = self.pick(&self.labels.clone());
                self.line(format!("exit {label}"));
            }
            _ => self.line(end.into()),
        }
        self.line("}".into());
        self.variables.truncate(outer);
    }

    fn statement(&mut self, depth: usize) {
        let (ty, label, inner) = (self.pick(&TYPES).0, self.name('^'), depth.saturating_sub(1));
        let exit = format!("exit {label}");
        match self.below(if depth == 0 { 6 } else { 10 }) {
            0 => {
                let value = self.value(ty, 2);
                self.declare(ty, value);
            }
            1 | 2 => {
                let value = self.value("int", 3);
                self.line(format!("store {value}, @out"));
            }
            3..6 => {
                let ty = self.pick(&[ty, "int"]);
                if let (value, Some(place)) = (self.value(ty, 2), self.place(ty)) {
                    self.line(format!("store {value}, {place}"));
                }
            }
            6 | 7 => {
                let test = format!("lt {}, {}", self.value("int", 2), self.value("int", 1));
                let test = self.define("bool", test);
                let test = if self.below(2) == 0 {
                    self.define("bool", format!("not {test}"))
                } else {
                    test
                };
                self.line(format!("if {label} {test} {{"));
                self.block(inner, &exit);
                self.line("else {".into());
                self.block(inner, &exit);
            }
            8 => {
                let selector = self.value("int", 2);
                self.line(format!("switch {label} {selector}"));
                self.labels.push(label);
                for case in ["0", "default", "1 3"] {
                    self.line(format!("case {case} {{"));
                    let falls = case != "1 3" && self.below(2) == 0;
                    self.block(inner, if falls { "fallthrough" } else { &exit });
                }
                self.labels.pop();
            }
            _ => {
                let (end, hint) = (self.index(4), self.pick(&["", ".unroll"]));
                let [counter, i, done, next, test, body] =
                    ['%', '%', '%', '%', '^', '^'].map(|sigil| self.name(sigil));
                self.line(format!(
                    "{counter}: &int = var i\nstore 0, {counter}\nloop{hint} {label} {{"
                ));
                self.line(format!(
                    "{i}: int = load {counter}\n{done}: bool = ge {i}, {end}"
                ));
                self.line(format!(
                    "if {test} {done} {{ {exit} }} else {{ exit {test} }}\nscope {body} {{"
                ));
                self.labels.extend([label, body.clone()]);
                self.counters.push(i.clone());
                self.block(inner, &format!("exit {body}"));
                self.counters.pop();
                self.labels.truncate(self.labels.len() - 2);
                self.line(format!(
                    "{next}: int = add {i}, 1\nstore {next}, {counter}\nrepeat\n}}"
                ));
            }
        }
    }

    fn body(&mut self, statements: usize) {
        (0..statements).for_each(|_| self.statement(3));
        for _ in 0..4 {
            if let Some(place) = self.place("int") {
                let value = self.define("int", format!("load {place}"));
                self.line(format!("store {value}, @out"));
            }
        }
        self.leave();
        self.line("}".into());
        self.variables.truncate(2);
    }
}

fn program(seed: u64) -> String {
    let variables = vec![("@own".into(), "Inner"), ("@shared".into(), "int[4]")];
    let mut generator = Generator {
        state: seed,
        text: PREAMBLE.into(),
        variables,
        ..Generator::default()
    };
    for number in 0..3 {
        let signature @ [by_value, by_reference, result] =
            [8, 7, 8].map(|end| generator.pick(&TYPES[..end]).0);
        generator.line(format!(
            "fn f{number}(%value: {by_value}, %reference: &{by_reference}) -> {result} {{"
        ));
        generator.result = Some(result);
        generator
            .variables
            .push(("%reference".into(), by_reference));
        generator.declare(by_value, "%value".into());
        generator.body(3);
        generator.functions.push(signature);
    }
    generator.result = None;
    generator.line(
        "entry compute fn main() {\nstore Inner(zero), @own\nstore int[4](zero), @shared".into(),
    );
    for ty in ["int", "Outer", "ByteAddressBuffer"] {
        let value = generator.value(ty, 1);
        generator.declare(ty, value);
    }
    generator.body(8);
    generator.text
}

/// `HLSLC_SEEDS` asks for a longer run.
#[test]
fn random_programs_give_the_same_outputs_after_the_passes() {
    let seeds =
        std::env::var("HLSLC_SEEDS").map_or(100, |count| count.parse().expect("it is a number"));
    for seed in 0..seeds {
        let text = program(seed);
        let run = |module: &Module| [0, 1, 2, 7].map(|input| outputs(module, input));
        let (module, options) = (
            ir::parse(&text),
            Options {
                optimise: seed % 4 > 0,
                ..options(Target::Spirv)
            },
        );
        let expected = run(&module);
        let (module, _) = compile(module, &options)
            .unwrap_or_else(|error| panic!("seed {seed}: {error:?}\n{text}"));
        assert_eq!(
            run(&module),
            expected,
            "seed {seed}:\n{text}\n{}",
            ir::print(&module)
        );
    }
}
