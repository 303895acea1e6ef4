//! DXIL's debug module, which is the code with LLVM's debug metadata added.
//!
//! A debugger learns the value of a variable from calls such as this, in which `!40` is the
//! variable and `!41` says which of its bits the value fills:
//!
//! ```text
//! call void @llvm.dbg.value(metadata float %7, i64 0, metadata !40, metadata !41), !dbg ...
//! !40 = !DILocalVariable(name: "pair", ...)
//! !41 = !DIExpression(DW_OP_bit_piece, 32, 32)
//! ```

use super::SOURCE;
use crate::support;

/// The assembly of a debug module that passed validation.
struct DebugModule {
    text: String,
}

impl DebugModule {
    #[track_caller]
    fn of(source: &str, flags: &str) -> DebugModule {
        let flags = format!("{flags} -Zi -Qembed_debug");
        support::compile(source, &flags);
        DebugModule {
            text: support::emit(source, "asm", &flags),
        }
    }

    /// Returns the lines that contain all of `patterns`.
    fn lines_with(&self, patterns: &[&str]) -> Vec<&str> {
        self.text
            .lines()
            .filter(|line| patterns.iter().all(|pattern| line.contains(pattern)))
            .collect()
    }

    /// Returns what follows `name = `, for a metadata node such as `!40` or a value such as `%7`.
    #[track_caller]
    fn definition(&self, name: &str) -> &str {
        let start = format!("{name} = ");
        self.text
            .lines()
            .find_map(|line| line.trim_start().strip_prefix(&start))
            .expect("the name is defined")
    }

    /// Returns the `DILocation` of the first instruction that contains `pattern`. Instructions are
    /// the indented lines.
    #[track_caller]
    fn location(&self, pattern: &str) -> &str {
        let mut lines = self.text.lines();
        let instruction = lines.find(|line| line.starts_with("  ") && line.contains(pattern));
        let instruction = instruction.expect("the instruction is there");
        let (_, rest) = instruction.split_once("!dbg ").expect("it has a location");
        self.definition(rest.split([',', ' ']).next().unwrap())
    }

    /// Describes each debug value of the variables with this name, in order.
    ///
    /// A value that fills only a piece of its variable is followed by the piece's offset and size
    /// in bits.
    fn debug_values(&self, variable_name: &str) -> Vec<String> {
        let mut descriptions = Vec::new();
        for line in self.text.lines() {
            let Some(call) = line.strip_prefix("  call void @llvm.dbg.") else {
                continue;
            };
            let (call, _) = call.split_once("), !dbg").expect("the call has a location");
            let operands: Vec<&str> = call.split("metadata ").map(up_to_comma).collect();
            let [_callee, value, variable, expression] = operands[..] else {
                panic!("expected three metadata operands: {line}");
            };
            if field(self.definition(variable), "name") != Some(variable_name) {
                continue;
            }

            let value = self.describe_value(value);
            descriptions.push(match self.definition(expression).split_once("piece, ") {
                Some((_, piece)) => format!("{value} {}", piece.trim_end_matches(')')),
                None => value.into(),
            });
        }
        descriptions
    }

    /// Describes an operand such as `float %7` by the opcode of its instruction, and one such as
    /// `float 3.000000e+00` by its constant. A whole number of one digit loses its zeros.
    fn describe_value<'a>(&'a self, operand: &'a str) -> &'a str {
        let (_type, value) = operand.rsplit_once(' ').expect("an operand has a type");
        if value.starts_with('%') {
            return self.definition(value).split(' ').next().unwrap();
        }
        value.trim_end_matches(".000000e+00")
    }
}

fn up_to_comma(text: &str) -> &str {
    text.split(',').next().unwrap()
}

/// Returns the value of a field such as `line: 5` in a metadata node, without any quotes.
fn field<'a>(node: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = node.split_once(&format!("{name}: "))?;
    let value = rest.split([',', ')']).next()?;
    Some(value.trim_matches('"'))
}

#[test]
fn an_inlined_instruction_has_its_own_line_and_that_of_its_call() {
    let module = DebugModule::of(SOURCE, "-T cs_6_0");
    let product = module.location("fmul");
    assert_eq!(field(product, "line"), Some("5"));
    assert_eq!(field(product, "column"), Some("21"));

    let function = module.definition(field(product, "scope").unwrap());
    assert_eq!(field(function, "name"), Some("twice"));

    let call = module.definition(field(product, "inlinedAt").unwrap());
    assert_eq!(field(call, "line"), Some("14"));
    assert_eq!(field(call, "inlinedAt"), None);
}

#[test]
fn every_named_type_has_a_file_and_a_struct_has_its_line() {
    let module = DebugModule::of(SOURCE, "-T cs_6_0");
    let mut types = module.lines_with(&["!DICompositeType(", "name: "]);
    types.extend(module.lines_with(&["!DIDerivedType(", "name: "]));

    // The built-in types, which are classes, must be among those that are checked.
    assert!(types.iter().any(|ty| ty.contains("DW_TAG_class_type")));
    for ty in &types {
        let file = module.definition(field(ty, "file").expect(ty));
        assert_eq!(field(file, "filename"), Some("shader.hlsl"), "{ty}");
    }

    let pair = types.iter().find(|ty| ty.contains(r#""Pair""#)).unwrap();
    assert_eq!(field(pair, "line"), Some("3"));
}

#[test]
fn a_variable_has_a_debug_value_for_each_value_that_it_takes() {
    let module = DebugModule::of(SOURCE, "-T cs_6_0");
    assert_eq!(module.debug_values("doubled"), ["fmul"]);
    assert_eq!(module.debug_values("total"), ["3", "phi", "fmul", "phi"]);
    assert_eq!(
        module.debug_values("pair"),
        [
            "11 0, 32",
            "1.200000e+01 32, 32",
            "1.300000e+01 64, 32",
            "1.700000e+01 64, 32"
        ]
    );
}

#[test]
fn an_array_on_the_stack_is_described_by_its_alloca() {
    let source = SOURCE.replace("{ 1, 2, 3 }", "{ 1, 2, n }");
    let module = DebugModule::of(&source, "-T cs_6_0");
    assert_eq!(module.debug_values("table"), ["alloca"]);
}

#[test]
fn a_local_array_with_a_constant_initializer_is_described_as_a_global() {
    let module = DebugModule::of(SOURCE, "-T cs_6_0");
    let global = module.lines_with(&[r#"DIGlobalVariable(name: "table""#])[0];
    let storage = field(global, "variable").unwrap();
    assert!(storage.starts_with("[3 x float]* @table"), "{global}");
}

#[test]
fn a_store_to_an_inout_parameter_is_visible_in_the_caller_and_the_callee() {
    // `main` and `twice` both have a variable named `sum`.
    let expected = [
        "7",    // In `main`, before the loop.
        "phi",  // In `main`, at the start of an iteration.
        "phi",  // In `twice`, on entry.
        "fadd", // In one of them, after the store.
        "fadd", // In the other.
        "phi",  // In `main`, after the loop.
    ];
    assert_eq!(
        DebugModule::of(SOURCE, "-T cs_6_0").debug_values("sum"),
        expected
    );
}

#[test]
fn a_loops_counter_is_in_scope_only_in_the_loop() {
    let module = DebugModule::of(SOURCE, "-T cs_6_0");
    let counter = module.lines_with(&["DILocalVariable", r#"name: "i""#])[0];
    let scope = field(counter, "scope");

    let block = module.definition(scope.unwrap());
    assert!(block.contains("DILexicalBlock("), "{block}");
    assert_eq!(field(block, "line"), Some("13"));

    // The loop's condition is in that scope, and the store after the loop is not.
    assert_eq!(field(module.location("icmp"), "scope"), scope);
    assert_ne!(field(module.location("bufferStore"), "scope"), scope);
}

#[test]
fn a_value_that_is_optimized_away_is_undefined_and_not_stale() {
    let source = "
        float main(float a : A) : SV_Target {
            float x = a * 2, y = x + 1;
            x = sin(a);
            return y * y;
        }";
    let module = DebugModule::of(source, "-T ps_6_0");
    assert_eq!(module.debug_values("x"), ["fmul", "undef"]);
}

#[test]
fn a_branch_that_becomes_a_select_leaves_no_debug_value_from_its_arm() {
    let source = "
        float main(float a : A) : SV_Target {
            float x = 1, y = 1;
            if (a > 0) {
                x = a * 3;
                y = x + a;
            }
            return x * y;
        }";
    let module = DebugModule::of(source, "-T ps_6_0");
    assert_eq!(module.debug_values("x"), ["1", "select"]);
}

#[test]
fn the_counter_of_an_unrolled_loop_has_a_debug_value_for_each_iteration() {
    let source = "
        float main(float a : A) : SV_Target {
            [unroll] for (int k = 5; k < 8; k++) a = sin(a);
            return a + 1;
        }";
    let module = DebugModule::of(source, "-T ps_6_0");
    assert_eq!(module.debug_values("k")[..3], ["5", "6", "7"]);
}

#[test]
fn each_function_of_a_library_is_described() {
    let source = "
        export float inner(float x) {
            float y = x * x;
            return y + 1;
        }
        export float outer(float x) { return inner(x) * 3; }";
    let module = DebugModule::of(source, "-T lib_6_3");
    assert_eq!(module.lines_with(&["DISubprogram", "function: "]).len(), 2);

    // `y` is in `inner`, and in the copy of `inner` that is inlined in `outer`.
    assert_eq!(module.debug_values("y"), ["fmul", "fmul"]);
}
