//! Nothing here can run a work graph, so these tests compare hlslc's with DXC's: the runtime data
//! byte for byte, each entry point's metadata, and what each node does with its handles.
//!
//! The two compilers number and order instructions differently. So each node op and each access to
//! a record is written out as an expression, in which any other computed value is `?`:
//!
//! ```text
//! %1 = call @dx.op.createNodeOutputHandle(i32 247, i32 0)
//! call @dx.op.incrementOutputCount(i32 240, %1, i32 %count, i1 true)
//!
//! incrementOutputCount(240, createNodeOutputHandle(247, 0), ?, true)
//! ```

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use hlslc::container::disassemble;
use libtest_mimic::Trial;

use crate::support::container::part;
use crate::support::{Compiled, compile, compile_with_dxc};

const LAUNCHES: &str = include_str!("../../dxil/work_graphs/launches.hlsl");
const OUTPUTS: &str = include_str!("../../dxil/work_graphs/outputs.hlsl");
const RECORDS: &str = include_str!("../../dxil/work_graphs/records.hlsl");

/// Each shader with its flags. `OUTPUTS` has no `-Od`, under which DXC copies a whole record back
/// from an `inout` parameter, and hlslc only what has changed.
const COMPILES: [(&str, &str); 8] = [
    (LAUNCHES, ""),
    (LAUNCHES, "-Od -Zi -Qembed_debug"),
    (OUTPUTS, ""),
    (OUTPUTS, "-Zi -Qembed_debug"),
    (RECORDS, ""),
    (RECORDS, "-Zpr"),
    (RECORDS, "-enable-16bit-types"),
    (RECORDS, "-Od"),
];

/// The opcodes of work graphs, with the barriers among them.
const NODE_OPCODES: RangeInclusive<u32> = 238..=253;

/// What marks a pointer into a record.
const RECORD_POINTER: &str = "addrspace(6)*";

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(work_graphs_are_built_as_by_dxc, needs = ["dxc"]),
        trial!(work_graphs_are_printed_as_by_dxc, needs = ["dxc"]),
    ]
}

fn compile_with_both(source: &str, flags: &str) -> [Compiled; 2] {
    let flags = format!("-T lib_6_8 -validator-version 1.8 {flags}");
    [
        compile(source, &flags),
        compile_with_dxc(source, &flags).unwrap(),
    ]
}

fn work_graphs_are_built_as_by_dxc() {
    for (source, flags) in COMPILES {
        let [ours, theirs] = compile_with_both(source, flags);
        let context = format!("{flags} {}", source.lines().next().unwrap());
        for tag in ["RDAT", "SFI0"] {
            let expected = part(&theirs.bytes, tag).unwrap();
            assert_eq!(part(&ours.bytes, tag), Some(expected), "{tag}: {context}");
        }

        let ours = ours.dxc_listing();
        let theirs = theirs.dxc_listing();
        assert_eq!(
            entry_properties(&ours),
            entry_properties(&theirs),
            "{context}"
        );

        // Under `-Od`, DXC leaves out an alignment that is the type's own.
        let has_alignments = !flags.contains("-Od");
        let ours = node_operations(&ours, has_alignments);
        let theirs = node_operations(&theirs, has_alignments);
        let differing: Vec<_> = ours.symmetric_difference(&theirs).collect();
        assert!(differing.is_empty(), "{context}\n{differing:#?}");
        for kind in ["getNodeRecordPtr(", "store "] {
            assert!(
                ours.iter().any(|operation| operation.contains(kind)),
                "{context}"
            );
        }
    }
}

fn work_graphs_are_printed_as_by_dxc() {
    for source in [LAUNCHES, OUTPUTS] {
        for compiled in compile_with_both(source, "") {
            let listing = disassemble(&compiled.bytes).unwrap();
            assert_eq!(listing.trim_end(), compiled.dxc_listing().trim_end());
        }
    }
}

/// Splits a list at the commas that are outside all brackets.
fn split_list(list: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (position, character) in list.char_indices() {
        match character {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth -= 1,
            ',' if depth == 0 => {
                items.push(list[start..position].trim());
                start = position + 1;
            }
            _ => {}
        }
    }
    items.push(list[start..].trim());
    items
}

/// The text between the braces of each line such as `name = type { … }`, by its name. `opening` is
/// what stands between the name and that text.
fn definitions<'a>(listing: &'a str, opening: &str) -> HashMap<&'a str, &'a str> {
    let lines = listing.lines().filter_map(|line| line.split_once(opening));
    lines
        .map(|(name, rest)| (name, rest.trim_end_matches('}')))
        .collect()
}

/// Replaces each word of `text` that is a defined name by its definition, at any depth.
fn expand(text: &str, definitions: &HashMap<&str, &str>) -> String {
    const SEPARATORS: [char; 3] = [' ', ',', ']'];

    let mut expanded = String::new();
    for piece in text.split_inclusive(SEPARATORS) {
        let word = piece.trim_end_matches(SEPARATORS);
        match definitions.get(word) {
            Some(inner) => {
                let separator = &piece[word.len()..];
                expanded += &format!("{{{}}}{separator}", expand(inner, definitions));
            }
            None => expanded += piece,
        }
    }
    expanded
}

/// The name and the properties of each entry point, and of the library itself.
fn entry_properties(listing: &str) -> Vec<String> {
    let tuples = definitions(listing, " = !{");
    let mut entries = Vec::new();
    for id in split_list(tuples["!dx.entryPoints"]) {
        let record = split_list(tuples[id]);
        entries.push(format!("{} {}", record[1], expand(record[4], &tuples)));
    }
    entries
}

/// Each node op and each access to a record, as an expression after its function's name.
fn node_operations(listing: &str, has_alignments: bool) -> BTreeSet<String> {
    let mut reader = OperationReader {
        structs: definitions(listing, " = type {"),
        expressions: HashMap::new(),
    };
    let mut operations = BTreeSet::new();
    let mut function = "";
    for mut line in listing.lines() {
        if !has_alignments && let Some((access, _)) = line.split_once(", align ") {
            line = access;
        }
        if let Some(header) = line.strip_prefix("define void ") {
            function = header.split('(').next().unwrap();
            reader.expressions.clear();
        } else if let Some(instruction) = line.strip_prefix("  ")
            && let Some(operation) = reader.read(instruction)
        {
            operations.insert(format!("{function}: {operation}"));
        }
    }
    operations
}

/// Reads the instructions of one function in order.
struct OperationReader<'a> {
    structs: HashMap<&'a str, &'a str>,
    /// The expression of each value that is a handle or a pointer into a record.
    expressions: HashMap<&'a str, String>,
}

impl<'a> OperationReader<'a> {
    /// Returns the expression of an instruction that acts on a handle or a record. One that only
    /// makes a handle or a pointer is remembered, and shows in the expressions that use it.
    fn read(&mut self, line: &'a str) -> Option<String> {
        let code = line.split(" ; ").next()?.split(", !").next()?.trim();
        let (result, code) = code.split_once(" = ").unwrap_or(("", code));

        let expression = match code.split_once("@dx.op.") {
            Some((_, call)) => self.node_op(call)?,
            None if code.contains(RECORD_POINTER) && !code.contains("@llvm.dbg") => {
                self.record_instruction(code)
            }
            None => return None,
        };
        let gives_handle = code.starts_with("call %");
        if gives_handle || code.starts_with("getelementptr") || code.starts_with("bitcast") {
            self.expressions.insert(result, expression.clone());
            if !code.contains("allocateNodeOutputRecords") {
                return None;
            }
        }
        Some(expression)
    }

    /// Spells a call such as `outputComplete(i32 241, …)`, unless its op is not a node's.
    fn node_op(&self, call: &str) -> Option<String> {
        let (callee, arguments) = call.split_once('(')?;
        let operands = self.operands(&split_list(arguments.rsplit_once(')')?.0));
        if !NODE_OPCODES.contains(&operands[0].parse().ok()?) {
            return None;
        }
        let class = callee.split('.').next()?;
        Some(format!("{class}({})", operands.join(", ")))
    }

    /// Spells an instruction of LLVM's own that has a pointer into a record.
    fn record_instruction(&self, code: &str) -> String {
        let code = code.replace(" inbounds", "").replace(" seq_cst", "");
        let (opcode, list) = code.split(" to ").next().unwrap().split_once(' ').unwrap();
        let items = split_list(list);
        match opcode {
            // The first item is a type, and the names of structs differ.
            "getelementptr" | "load" => {
                let ty = expand(items[0], &self.structs);
                format!("{opcode} {ty} ({})", self.operands(&items[1..]).join(", "))
            }
            // The first word is the type that is stored, or the atomic operation.
            _ => {
                let detail = list.split(' ').next().unwrap();
                format!("{opcode} {detail} ({})", self.operands(&items).join(", "))
            }
        }
    }

    /// Spells operands such as `i32 %7`, without their types.
    fn operands(&self, operands: &[&str]) -> Vec<String> {
        let mut spellings = Vec::new();
        for operand in operands {
            let value = match operand.find('{') {
                Some(brace) => &operand[brace..],
                None => operand.rsplit(' ').next().unwrap(),
            };
            spellings.push(match self.expressions.get(value) {
                Some(expression) => expression.clone(),
                None if value.starts_with('%') => "?".into(),
                None => value.into(),
            });
        }
        spellings
    }
}
