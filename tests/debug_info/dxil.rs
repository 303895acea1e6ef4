//! The debug module of DXIL.

use super::SOURCE;
use crate::support;
use crate::support::container::part;

/// The text of a debug module.
struct Module(String);

impl Module {
    #[track_caller]
    fn of(source: &str, flags: &str) -> Module {
        let flags = format!("{flags} -Zi -Qembed_debug");
        support::compile(source, &flags);
        Module(support::emit(source, "asm", &flags))
    }

    /// What follows `!N = `.
    fn node(&self, name: &str) -> &str {
        self.0
            .lines()
            .find_map(|line| line.strip_prefix(&format!("{name} = ")))
            .expect("the node is defined")
    }

    fn instruction(&self, text: &str) -> &str {
        self.0
            .lines()
            .find(|line| line.starts_with("  ") && line.contains(text))
            .expect("the instruction is there")
    }

    /// Each thing that the variable is shown as, with the bits of it that this is.
    fn shown(&self, name: &str) -> Vec<String> {
        let calls = self.0.lines().filter_map(|line| {
            line.strip_prefix("  call void @llvm.dbg.")?
                .split_once("), !dbg")
        });
        let shown = calls.filter_map(|(call, _)| {
            let [_, value, variable, expression] = call.split("metadata ").collect::<Vec<_>>()[..]
            else {
                panic!("{call}")
            };
            let piece = self
                .node(expression)
                .split_once("piece, ")
                .map_or("", |piece| piece.1.trim_end_matches(')'));
            let is_it =
                field(self.node(variable.trim_end_matches(", ")), "name") == format!("\"{name}\"");
            is_it.then(|| {
                format!("{} {piece}", self.defined(value.split(',').next().unwrap()))
                    .trim()
                    .to_owned()
            })
        });
        shown.collect()
    }

    /// A constant as it is, and for any other value the instruction that made it.
    fn defined<'a>(&'a self, typed: &'a str) -> &'a str {
        match typed.rsplit_once(' ').unwrap().1 {
            name if name.starts_with('%') => {
                self.node(&format!("  {name}")).split(' ').next().unwrap()
            }
            constant => constant
                .trim_end_matches("e+00")
                .trim_end_matches(".000000"),
        }
    }
}

fn field<'a>(node: &'a str, name: &str) -> &'a str {
    node.split_once(&format!("{name}: "))
        .map_or("", |(_, rest)| rest.split([',', ')']).next().unwrap())
}

#[test]
fn an_inlined_instruction_has_its_own_line_and_that_of_its_call() {
    let module = Module::of(SOURCE, "-T cs_6_0");
    let product = module.instruction("fmul");
    assert_eq!(
        (field(product, "line"), field(product, "column")),
        ("5", "21")
    );
    assert_eq!(
        field(module.node(field(product, "scope")), "name"),
        "\"twice\""
    );
    let call = module.node(field(product, "inlinedAt"));
    assert_eq!((field(call, "line"), field(call, "inlinedAt")), ("14", ""));
}

#[test]
fn every_named_type_names_a_file_and_a_struct_its_line() {
    let module = Module::of(SOURCE, "-T cs_6_0");
    let is_type =
        |line: &&str| line.contains("!DICompositeType(") || line.contains("!DIDerivedType(");
    let named: Vec<&str> = module
        .0
        .lines()
        .filter(is_type)
        .filter(|line| line.contains("name: "))
        .collect();
    assert!(named.iter().any(|line| line.contains("DW_TAG_class_type")));
    for line in &named {
        assert_eq!(
            field(module.node(field(line, "file")), "filename"),
            "\"shader.hlsl\"",
            "{line}"
        );
    }
    assert_eq!(
        field(
            named.iter().find(|line| line.contains("\"Pair\"")).unwrap(),
            "line"
        ),
        "3"
    );
}

#[test]
fn a_variable_is_shown_with_each_value_that_it_takes() {
    let module = Module::of(SOURCE, "-T cs_6_0");
    assert_eq!(module.shown("doubled"), ["fmul"]);
    assert_eq!(module.shown("total"), ["3", "phi", "fmul", "phi"]);

    let pair = [
        "11 0, 32",
        "1.200000e+01 32, 32",
        "1.300000e+01 64, 32",
        "1.700000e+01 64, 32",
    ];
    assert_eq!(module.shown("pair"), pair);
}

#[test]
fn an_array_in_memory_is_described_where_it_lies() {
    assert_eq!(
        Module::of(&SOURCE.replace("{ 1, 2, 3 }", "{ 1, 2, n }"), "-T cs_6_0").shown("table"),
        ["alloca"]
    );
    let module = Module::of(SOURCE, "-T cs_6_0");
    let global = module
        .0
        .lines()
        .find(|line| line.contains("DIGlobalVariable(name: \"table\""))
        .expect("constants start it");
    assert!(
        field(global, "variable").starts_with("[3 x float]* @table"),
        "{global}"
    );
}

#[test]
fn a_store_to_an_inout_parameter_shows_in_the_caller_and_the_callee() {
    // The caller's before the loop and at its start, the callee's on entry, both after the store, and the caller's at last.
    assert_eq!(
        Module::of(SOURCE, "-T cs_6_0").shown("sum"),
        ["7", "phi", "phi", "fadd", "fadd", "phi"]
    );
}

#[test]
fn a_loops_counter_is_in_scope_only_in_the_loop() {
    let module = Module::of(SOURCE, "-T cs_6_0");
    let counter = module
        .0
        .lines()
        .find(|line| line.contains("DILocalVariable") && line.contains("name: \"i\""))
        .unwrap();
    let scope = field(counter, "scope");
    assert!(
        module.node(scope).contains("DILexicalBlock(") && field(module.node(scope), "line") == "13"
    );
    assert_eq!(field(module.instruction("icmp"), "scope"), scope);
    assert_ne!(field(module.instruction("bufferStore"), "scope"), scope);
}

#[test]
fn a_value_that_is_not_computed_is_unknown_and_not_stale() {
    let source = "float main(float a : A) : SV_Target { float x = a * 2, y = x + 1; x = sin(a); return y * y; }";
    assert_eq!(
        Module::of(source, "-T ps_6_0").shown("x"),
        ["fmul", "undef"]
    );
}

#[test]
fn a_branch_that_becomes_a_select_does_not_show_the_arm_that_was_not_taken() {
    let source = "float main(float a : A) : SV_Target {
        float x = 1, y = 1; if (a > 0) { x = a * 3; y = x + a; } return x * y; }";
    assert_eq!(Module::of(source, "-T ps_6_0").shown("x"), ["1", "select"]);
}

#[test]
fn an_unrolled_counter_is_shown_for_each_trip() {
    let source = "float main(float a : A) : SV_Target { [unroll] for (int k = 5; k < 8; k++) a = sin(a); return a + 1; }";
    assert_eq!(
        Module::of(source, "-T ps_6_0").shown("k")[..3],
        ["5", "6", "7"]
    );
}

#[test]
fn the_code_that_runs_is_the_same_with_and_without_it() {
    let [plain, debug] = ["", "-Zi -Qembed_debug"]
        .map(|flags| support::compile(SOURCE, &format!("-T cs_6_0 {flags}")).bytes);
    assert_eq!(
        ["DXIL", "PSV0", "HASH"].map(|tag| part(&debug, tag)),
        ["DXIL", "PSV0", "HASH"].map(|tag| part(&plain, tag))
    );
}

#[test]
fn each_function_of_a_library_is_described() {
    let source = "export float inner(float x) { float y = x * x; return y + 1; }
        export float outer(float x) { return inner(x) * 3; }";
    let module = Module::of(source, "-T lib_6_3");
    assert_eq!(
        module
            .0
            .lines()
            .filter(|line| line.contains("DISubprogram") && line.contains("function: "))
            .count(),
        2
    );
    assert_eq!(module.shown("y"), ["fmul", "fmul"]);
}
