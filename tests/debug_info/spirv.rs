//! Debug information in SPIR-V: the core instructions such as `OpLine`, and the extended set
//! `NonSemantic.Shader.DebugInfo.100`, whose instructions read like this:
//!
//! ```text
//! %40 = OpExtInst %void %1 DebugValue %variable %value %expression %index...
//! ```

use super::SOURCE;
use crate::support::container::word;
use crate::support::{self, Listing};

/// Returns the opcode and the operands of the instruction that defines an id.
#[track_caller]
fn definition<'a>(listing: &'a Listing, id: &str) -> Vec<&'a str> {
    let start = format!("{id} = ");
    let mut lines = listing.text.lines();
    let instruction = lines.find_map(|line| line.strip_prefix(&start));
    instruction.expect("the id is defined").split(' ').collect()
}

/// Returns the first operand of the extended instruction that defines an id.
#[track_caller]
fn first_operand<'a>(listing: &'a Listing, id: &str) -> &'a str {
    match definition(listing, id)[..] {
        ["OpExtInst", _result_type, _set, _instruction, first, ..] => first,
        _ => panic!("{id} is not an extended instruction"),
    }
}

/// Returns the name of a debug function, variable or source. Its first operand is an `OpString`.
#[track_caller]
fn name_of<'a>(listing: &'a Listing, id: &str) -> &'a str {
    let string = definition(listing, first_operand(listing, id));
    string[1].trim_matches('"')
}

/// Describes each `DebugValue` or `DebugDeclare` of a variable, as `instruction` says.
///
/// A constant is described by its id, and any other value by its opcode. If the value is that of a
/// member, the member's indices follow.
fn debug_values(listing: &Listing, instruction: &str, variable_name: &str) -> Vec<String> {
    let mut descriptions = Vec::new();
    for line in listing.text.lines() {
        let Some((_, operands)) = line.split_once(&format!(" {instruction} ")) else {
            continue;
        };
        let operands: Vec<&str> = operands.split(' ').collect();
        let [variable, value, _expression, indices @ ..] = &operands[..] else {
            panic!("too few operands: {line}");
        };
        if name_of(listing, variable) != variable_name {
            continue;
        }

        let opcode = definition(listing, value)[0];
        let is_constant = opcode.starts_with("OpConstant");
        let mut words = vec![if is_constant { value } else { opcode }];
        words.extend(indices);
        descriptions.push(words.join(" "));
    }
    descriptions
}

/// Returns the operands of the `marker`, such as `OpLine`, that applies to the first `OpFMul`.
/// In [`SOURCE`] that is the `x * 2` at line 5, column 21.
#[track_caller]
fn marker_of_product<'a>(listing: &'a Listing, marker: &str) -> Vec<&'a str> {
    let (before, _) = listing
        .text
        .split_once("OpFMul")
        .expect("there is a product");
    let (_, rest) = before.rsplit_once(marker).expect("a marker precedes it");
    let operands = rest.lines().next().unwrap();
    operands.split_whitespace().collect()
}

#[test]
fn each_debug_flag_adds_only_what_it_names() {
    // Text that shows each kind of information to be in a listing.
    const FILE: &str = "OpString \"";
    const TEXT: &str = "float doubled";
    const LINES: &str = "OpLine";
    const TOOL: &str = "OpModuleProcessed";
    const VARIABLES: &str = "DebugLocalVariable";

    // The flag, and the kinds of information that it adds.
    let cases: [(&str, &[&str]); 8] = [
        ("", &[]),
        ("-fspv-debug=file", &[FILE]),
        ("-fspv-debug=source", &[FILE, TEXT]),
        ("-fspv-debug=line", &[FILE, TEXT, LINES]),
        ("-fspv-debug=tool", &[TOOL]),
        ("-Zi", &[FILE, TEXT, LINES, TOOL]),
        ("-fspv-debug=vulkan", &[FILE, VARIABLES]),
        ("-fspv-debug=vulkan-with-source", &[FILE, TEXT, VARIABLES]),
    ];
    for (flag, expected) in cases {
        let listing = Listing::of(
            SOURCE,
            &format!("-T cs_6_0 -fspv-target-env=vulkan1.1 {flag}"),
        );
        let mut present = vec![FILE, TEXT, LINES, TOOL, VARIABLES];
        present.retain(|text| listing.has(text));
        assert_eq!(present, expected, "{flag}");
    }
}

#[test]
fn an_op_line_gives_the_line_and_the_column_of_an_instruction() {
    // The operands are the file, the line and the column.
    let listing = Listing::of(SOURCE, "-T cs_6_0 -Zi");
    assert_eq!(marker_of_product(&listing, "OpLine")[1..], ["5", "21"]);
}

#[test]
fn an_inlined_instruction_has_its_own_line_and_that_of_its_call() {
    let listing = Listing::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan");

    // The file is followed by the first line, the last line and the first column.
    let location = marker_of_product(&listing, "DebugLine");
    assert_eq!(location[1..4], ["%uint_5", "%uint_5", "%uint_21"]);

    let [function, inlined_at] = marker_of_product(&listing, "DebugScope")[..] else {
        panic!("the product is not in an inlined scope");
    };
    assert_eq!(name_of(&listing, function), "twice");
    let line_of_call = first_operand(&listing, inlined_at);
    assert_eq!(line_of_call, "%uint_14");
}

#[test]
fn a_variable_has_a_debug_value_for_each_value_that_it_takes() {
    let listing = Listing::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan");
    assert_eq!(debug_values(&listing, "DebugValue", "doubled"), ["OpFMul"]);
    assert_eq!(
        debug_values(&listing, "DebugValue", "total"),
        ["%float_3", "OpPhi", "OpFMul", "OpPhi"]
    );
    assert_eq!(
        debug_values(&listing, "DebugDeclare", "table"),
        ["OpVariable"]
    );

    // `pair.at.y` is component 1 of member 1.
    let pair = debug_values(&listing, "DebugValue", "pair");
    assert_eq!(pair.last().unwrap(), "%float_17 %uint_1 %uint_1");
}

#[test]
fn the_compilers_own_listing_has_all_the_debug_instructions() {
    let own = support::emit(SOURCE, "asm", "-T cs_6_0 -spirv -fspv-debug=vulkan");
    let disassembled = Listing::of(SOURCE, "-T cs_6_0 -fspv-debug=vulkan");
    assert_eq!(
        own.matches("OpExtInst ").count(),
        disassembled.count("OpExtInst")
    );
}

#[test]
fn debug_instructions_count_towards_the_limit_on_ids() {
    /// The word of a module's header that is above all of its ids.
    const BOUND_WORD: usize = 3;

    let plain = support::compile(SOURCE, "-T cs_6_0 -spirv");
    let bound = word(&plain.bytes, BOUND_WORD);
    let flags = format!("-T cs_6_0 -spirv -fspv-max-id={bound:x}");
    support::compile(SOURCE, &flags);

    let report = support::refusal(SOURCE, &format!("{flags} -fspv-debug=vulkan"));
    assert!(report.contains(&bound.to_string()), "{report}");
}

#[test]
fn a_source_that_is_too_long_for_one_instruction_is_continued() {
    // Each `é` has two bytes, which must not be parted.
    const LENGTH: usize = 150_000;
    let source = format!("/*{}*/\n{SOURCE}", "é".repeat(LENGTH));

    // The flag, and the instruction that continues the source.
    let cases = [
        ("-Zi", "OpSourceContinued"),
        ("-fspv-debug=vulkan-with-source", "DebugSourceContinued"),
    ];
    for (flag, continuation) in cases {
        let listing = Listing::of(&source, &format!("-T cs_6_0 {flag}"));
        assert!(listing.has(continuation), "{flag}");
        assert_eq!(listing.text.matches('é').count(), LENGTH, "{flag}");
    }
}

#[test]
fn a_line_directive_can_name_another_file_but_cannot_move_code_within_its_own() {
    // The directive, and the file and the line that the product gets.
    let cases = [
        (r#"#line 40 "graph.node""#, "graph.node", "%uint_40"),
        ("#line 40", "shader.hlsl", "%uint_2"),
    ];
    for (directive, file, line) in cases {
        let source = format!(
            "{directive}
            float main(float a : A) : SV_Target {{ return a * a; }}"
        );
        let listing = Listing::of(&source, "-T ps_6_0 -fspv-debug=vulkan-with-source");
        let location = marker_of_product(&listing, "DebugLine");
        assert_eq!(
            name_of(&listing, location[0]).trim_start_matches("./"),
            file
        );
        assert_eq!(location[1], line);
    }
}
