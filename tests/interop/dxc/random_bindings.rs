//! The resources of random shaders get the registers and the Vulkan bindings that DXC gives them.
//!
//! [`super::random_resources`] generates the shaders. `HLSLC_DECLARATIONS` chooses their seeds, as
//! a count or as a range.

use std::collections::BTreeSet;
use std::ops::Range;

use libtest_mimic::Trial;

use super::random_resources::RandomShader;
use crate::support::random::seeds;
use crate::support::{Compiled, compile_with_dxc, try_compile};

const DEFAULT_SEEDS: Range<u64> = 0..100;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![trial!(
        random_declarations_are_bound_as_by_dxc,
        needs = ["dxc"]
    )]
}

fn random_declarations_are_bound_as_by_dxc() {
    let mut failures = String::new();
    let mut attempted = 0;
    let mut compared = 0;
    for seed in seeds("HLSLC_DECLARATIONS", DEFAULT_SEEDS) {
        let shader = RandomShader::generate(seed);
        let source = &shader.source;
        for flags in [&shader.dxil_flags, &shader.spirv_flags] {
            attempted += 1;
            // A shader that DXC refuses has no bindings to compare with.
            let Ok(reference) = compile_with_dxc(source, flags) else {
                continue;
            };
            compared += 1;
            if let Err(difference) = compare_bindings(source, flags, &reference) {
                failures += &format!("seed {seed} with {flags}\n{difference}\n{source}\n");
            }
        }
    }

    println!("DXC took {compared} of {attempted} compiles");
    assert!(failures.is_empty(), "{failures}");
    assert!(2 * compared > attempted, "DXC refuses most of the shaders");
}

/// Compiles a shader with hlslc, and says how its bindings differ from those of DXC's output.
fn compare_bindings(source: &str, flags: &str, reference: &Compiled) -> Result<(), String> {
    let read_bindings = if flags.contains("-spirv") {
        spirv_bindings
    } else {
        dxil_bindings
    };
    let theirs = read_bindings(reference);
    let ours = read_bindings(&try_compile(source, flags)?);
    if ours == theirs {
        return Ok(());
    }

    let only_theirs = &theirs - &ours;
    let only_ours = &ours - &theirs;
    Err(format!(
        "only DXC: {only_theirs:?}\nonly hlslc: {only_ours:?}"
    ))
}

/// Returns the decorations that give each variable its descriptor set and its binding.
fn spirv_bindings(module: &Compiled) -> BTreeSet<String> {
    module
        .disassembly()
        .lines()
        .filter(|line| line.contains(" Binding ") || line.contains(" DescriptorSet "))
        .map(String::from)
        .collect()
}

/// Returns the name, the register and the count of each resource in the listing's table. The ID is
/// left out, because applications do not see it.
///
/// ```text
/// ; Resource Bindings:
/// ;
/// ; Name     Type  Format  Dim  ID  HLSL Bind  Count
/// ; ---- -------- ------- ---- --- ---------- ------
/// ; r0    texture     f32   2d  T0  t1,space1      3
/// ;
/// ```
fn dxil_bindings(container: &Compiled) -> BTreeSet<String> {
    const HEADING_LINES: usize = 4;

    let listing = container.dxc_listing();
    let rows = listing
        .lines()
        .skip_while(|line| *line != "; Resource Bindings:")
        .skip(HEADING_LINES)
        .take_while(|line| *line != ";");

    let mut bindings = BTreeSet::new();
    for row in rows {
        let words: Vec<&str> = row.split_whitespace().collect();
        let [";", name, .., register, count] = words[..] else {
            panic!("`{row}` is not a row of the table of bindings");
        };
        bindings.insert(format!("{name} {register} {count}"));
    }
    bindings
}
