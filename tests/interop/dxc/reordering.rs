//! For shader execution reordering and opacity micromaps, hlslc writes the operations, the operands
//! and the runtime data that DXC writes. Nothing here can run those shaders, so this comparison
//! stands in for running them.

use std::collections::{BTreeSet, HashMap};

use libtest_mimic::Trial;

use crate::support::container::part;
use crate::support::{compile, compile_with_dxc};

const LIBRARIES: [&str; 2] = [
    include_str!("../../dxil/reordering.hlsl"),
    include_str!("../../dxil/micromaps.hlsl"),
];
const FLAGS: &str = "-T lib_6_9";

/// The names of the compared operations begin with these, after `dx.op.`. Stores show where each
/// value of a hit object goes.
const COMPARED: [&str; 7] = [
    "hitObject_",
    "maybeReorderThread",
    "allocateRayQuery",
    "rayQuery_",
    "barrierBy",
    "annotateHandle",
    "rawBufferStore",
];

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(reordering_has_the_operations_of_dxc, needs = ["dxc"]),
        trial!(reordering_has_the_runtime_data_of_dxc, needs = ["dxc"]),
    ]
}

fn reordering_has_the_operations_of_dxc() {
    for source in LIBRARIES {
        let ours = calls(&compile(source, FLAGS).dxc_listing());
        let theirs = calls(&compile_with_dxc(source, FLAGS).unwrap().dxc_listing());
        assert!(!theirs.is_empty());
        let unshared: Vec<_> = ours.symmetric_difference(&theirs).collect();
        assert!(unshared.is_empty(), "{unshared:#?}");
    }
}

fn reordering_has_the_runtime_data_of_dxc() {
    for source in LIBRARIES {
        let ours = compile(source, FLAGS).bytes;
        let theirs = compile_with_dxc(source, FLAGS).unwrap().bytes;
        for tag in ["RDAT", "SFI0"] {
            assert!(part(&theirs, tag).is_some());
            assert_eq!(part(&ours, tag), part(&theirs, tag), "{tag}");
        }
    }
}

/// Returns each distinct call of a compared operation in a listing, with its function's name. An
/// operand that is the result of such a call is written as that call, and any other local as `_`.
fn calls(listing: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut function = "";
    let mut results: HashMap<&str, String> = HashMap::new();
    for line in listing.lines() {
        if let Some(head) = line.strip_prefix("define ") {
            function = head.split_once('(').map_or(head, |(name, _)| name);
            results.clear();
        }
        let (code, _comment) = line.split_once(';').unwrap_or((line, ""));
        if let Some((from, to)) = copied_hit_object(code)
            && let Some(producer) = results.get(from)
        {
            results.insert(to, producer.clone());
        }
        let Some((before, call)) = code.split_once("@dx.op.") else {
            continue;
        };
        if !before.contains("call ") || !COMPARED.iter().any(|name| call.starts_with(name)) {
            continue;
        }

        let call = substitute_operands(call, &results);
        found.insert(format!("{function}: {call}"));
        if let Some((result, _)) = before.trim_start().split_once(" = ") {
            results.insert(result, call);
        }
    }
    found
}

/// Returns the source and the destination of an instruction that stores or loads a hit object. DXC
/// passes one to a function through a stack variable.
fn copied_hit_object(instruction: &str) -> Option<(&str, &str)> {
    const HIT: &str = "%dx.types.HitObject";
    let words: Vec<&str> = instruction
        .split([' ', ','])
        .filter(|word| !word.is_empty())
        .collect();
    match words[..] {
        ["store", HIT, value, _, pointer, ..] => Some((value, pointer)),
        [result, "=", "load", HIT, _, pointer, ..] => Some((pointer, result)),
        _ => None,
    }
}

/// Replaces each numbered local in `call` by what `results` has for it, or else by `_`.
fn substitute_operands(call: &str, results: &HashMap<&str, String>) -> String {
    let mut words = Vec::new();
    for word in call.split([' ', ',', '(', ')']) {
        let is_local = word
            .strip_prefix('%')
            .is_some_and(|rest| rest.parse::<u32>().is_ok());
        if let Some(producer) = results.get(word) {
            words.push(format!("[{producer}]"));
        } else if is_local {
            words.push("_".to_owned());
        } else if !word.is_empty() && word != "nonnull" {
            // DXC marks its pointers as `nonnull`, which only informs an optimizer.
            words.push(word.to_owned());
        }
    }
    words.join(" ")
}
