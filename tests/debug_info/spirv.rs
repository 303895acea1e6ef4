//! SPIR-V's own debug instructions, and `NonSemantic.Shader.DebugInfo.100`.

use super::SOURCE;
use crate::support;
use crate::support::container::usize_at;

struct Module(String);

impl Module {
    #[track_caller]
    fn of(source: &str, flags: &str) -> Module {
        Module(support::compile(source, &format!("-spirv {flags}")).disassembly())
    }

    /// The result and the operands of each debug instruction with this name.
    fn all(&self, name: &str) -> Vec<(&str, Vec<&str>)> {
        let rows = self
            .0
            .lines()
            .filter_map(|line| line.split_once(&format!(" Debug{name} ")));
        rows.map(|(start, rest)| (start.split(' ').next().unwrap(), rest.split(' ').collect()))
            .collect()
    }

    /// The words that follow `id = `.
    fn definition(&self, id: &str) -> Vec<&str> {
        self.0
            .lines()
            .find_map(|line| line.strip_prefix(&format!("{id} = ")))
            .expect("it is defined")
            .split(' ')
            .collect()
    }

    /// The name of a function or a variable.
    fn name(&self, id: &str) -> &str {
        self.definition(self.definition(id)[4])[1].trim_matches('"')
    }

    /// Each constant or op that the variable is shown as, followed by the indices of the part that it is.
    fn shown(&self, instruction: &str, name: &str) -> Vec<String> {
        let rows = self
            .all(instruction)
            .into_iter()
            .map(|row| row.1)
            .filter(|operands| self.name(operands[0]) == name);
        let value = |id| {
            Some(self.definition(id)[0])
                .filter(|op| !op.starts_with("OpConstant"))
                .unwrap_or(id)
        };
        rows.map(|operands| [&[value(operands[1])], &operands[3..]].concat().join(" "))
            .collect()
    }

    /// The last line that has `text` before the first that has `instruction`.
    fn before(&self, instruction: &str, text: &str) -> Vec<&str> {
        let earlier = self
            .0
            .split_once(instruction)
            .expect("the instruction is there")
            .0;
        earlier
            .lines()
            .rev()
            .find_map(|line| line.split_once(text))
            .expect("it was said")
            .1
            .split_whitespace()
            .collect()
    }
}

#[test]
fn each_kind_adds_only_what_it_names() {
    let marks = [
        "OpString \"",
        "float doubled",
        "OpLine",
        "OpModuleProcessed",
        "DebugLocalVariable",
    ];
    for (flag, expected) in [
        ("", [false; 5]),
        ("-fspv-debug=file", [true, false, false, false, false]),
        ("-fspv-debug=source", [true, true, false, false, false]),
        ("-fspv-debug=line", [true, true, true, false, false]),
        ("-fspv-debug=tool", [false, false, false, true, false]),
        ("-Zi", [true, true, true, true, false]),
        ("-fspv-debug=vulkan", [true, false, false, false, true]),
        (
            "-fspv-debug=vulkan-with-source",
            [true, true, false, false, true],
        ),
    ] {
        let module = Module::of(
            SOURCE,
            &format!("-T cs_6_0 -fspv-target-env=vulkan1.1 {flag}"),
        );
        assert_eq!(
            marks.map(|mark| module.0.contains(mark)),
            expected,
            "{flag}"
        );
    }
}

#[test]
fn an_instruction_follows_its_line() {
    assert_eq!(
        Module::of(SOURCE, "-T cs_6_0 -Zi").before("OpFMul", "OpLine")[1..],
        ["5", "21"]
    );
    let module = Module::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan");
    assert_eq!(
        module.before("OpFMul", "DebugLine")[1..4],
        ["%uint_5", "%uint_5", "%uint_21"]
    );
    let [function, call] = module.before("OpFMul", "DebugScope")[..] else {
        panic!("it is inlined")
    };
    assert_eq!(
        (module.name(function), module.definition(call)[4]),
        ("twice", "%uint_14")
    );
}

#[test]
fn a_variable_is_shown_with_each_value_that_it_takes() {
    let module = Module::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan");
    assert_eq!(module.shown("Value", "doubled"), ["OpFMul"]);
    assert_eq!(
        module.shown("Value", "total"),
        ["%float_3", "OpPhi", "OpFMul", "OpPhi"]
    );
    assert_eq!(module.shown("Declare", "table"), ["OpVariable"]);
    assert_eq!(
        module.shown("Value", "pair").last().unwrap(),
        "%float_17 %uint_1 %uint_1"
    );
}

#[test]
fn the_listing_has_the_debug_instructions() {
    let listing = support::emit(SOURCE, "asm", "-T cs_6_0 -spirv -fspv-debug=vulkan");
    let extended = |text: &str| text.matches("OpExtInst ").count();
    assert_eq!(
        extended(&listing),
        extended(&Module::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan").0)
    );
}

#[test]
fn debug_instructions_count_towards_the_most_ids() {
    let bound = usize_at(&support::compile(SOURCE, "-T cs_6_0 -spirv").bytes, 12);
    let flags = format!("-T cs_6_0 -spirv -fspv-max-id={bound:x}");
    support::compile(SOURCE, &flags);
    assert!(
        support::refusal(SOURCE, &format!("{flags} -fspv-debug=vulkan"))
            .contains(&bound.to_string())
    );
}

#[test]
fn a_source_that_is_too_long_for_one_instruction_is_continued() {
    let source = format!("/*{}*/\n{SOURCE}", "é".repeat(150_000));
    for (flag, continuation) in [
        ("-Zi", "OpSourceContinued"),
        ("-fspv-debug=vulkan-with-source", "DebugSourceContinued"),
    ] {
        let module = Module::of(&source, &format!("-T cs_6_0 {flag}"));
        assert!(
            module.0.contains(continuation) && module.0.matches('é').count() == 150_000,
            "{flag}"
        );
    }
}

#[test]
fn a_line_directive_can_name_another_file_but_not_move_code_in_its_own() {
    let line = |directive: &str| {
        let source =
            format!("{directive}\nfloat main(float a : A) : SV_Target {{ return a * a; }}");
        let module = Module::of(&source, "-T ps_6_0 -fspv-debug=vulkan-with-source");
        let place = module.before("OpFMul", "DebugLine");
        format!(
            "{} {}",
            module.name(place[0]).trim_start_matches("./"),
            place[1]
        )
    };
    assert_eq!(line("#line 40 \"graph.node\""), "graph.node %uint_40");
    assert_eq!(line("#line 40"), "shader.hlsl %uint_2");
}
