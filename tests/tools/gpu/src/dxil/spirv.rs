//! Inspects and repairs the SPIR-V that dxil-spirv writes, as plain words.
//!
//! A module is a header of five words, followed by instructions. The first word of an instruction
//! has the instruction's length in words in its upper half, and its opcode in its lower half.

const HEADER_WORDS: usize = 5;

/// The index of the header's word that holds the first unused id.
const ID_BOUND: usize = 3;

// Opcodes.
const OP_DECORATE: u32 = 71;
const OP_PHI: u32 = 245;
const OP_LOOP_MERGE: u32 = 246;
const OP_LABEL: u32 = 248;
const OP_BRANCH: u32 = 249;
const OP_SWITCH: u32 = 251;

// Decorations.
const LOCATION: u32 = 30;
const PER_PRIMITIVE: u32 = 5271;

struct Instruction<'a> {
    opcode: u32,
    /// All the words after the first, including the result's type and id.
    operands: &'a [u32],
}

/// Returns the locations that a mesh shader writes once for each primitive.
pub fn per_primitive_locations(module: &[u32]) -> Vec<u32> {
    let mut per_primitive_variables = Vec::new();
    let mut variable_locations = Vec::new();
    for instruction in decode(module) {
        match (instruction.opcode, instruction.operands) {
            (OP_DECORATE, &[variable, PER_PRIMITIVE]) => per_primitive_variables.push(variable),
            (OP_DECORATE, &[variable, LOCATION, location]) => {
                variable_locations.push((variable, location));
            }
            _ => {}
        }
    }

    let mut locations = Vec::new();
    for (variable, location) in variable_locations {
        if per_primitive_variables.contains(&variable) {
            locations.push(location);
        }
    }
    locations
}

/// An edge from a switch to the merge block of a loop, on which a new block has been put.
struct SplitEdge {
    switch_block: u32,
    loop_merge: u32,
    new_block: u32,
}

/// Works round a bug of dxil-spirv 2.72, which shows with DXC's output too. When three cases fall
/// through, it makes the merge block of a loop the default of the switch, and SPIR-V forbids that.
/// This puts a new block on each such edge:
///
/// ```text
/// OpSwitch %selector %merge ...    ->    OpSwitch %selector %new ...
///                                        %new = OpLabel
///                                        OpBranch %merge
/// ```
pub fn repair_switches(module: &[u32]) -> Vec<u32> {
    let instructions = decode(module);
    let mut loop_merges = Vec::new();
    for instruction in &instructions {
        if instruction.opcode == OP_LOOP_MERGE {
            loop_merges.push(instruction.operands[0]);
        }
    }

    let mut repaired = module[..HEADER_WORDS].to_vec();
    let mut split_edges = Vec::new();
    let mut current_block = 0;
    for Instruction { opcode, operands } in instructions {
        match (opcode, operands) {
            (OP_LABEL, &[label]) => {
                current_block = label;
                encode(&mut repaired, opcode, operands);
            }
            (OP_SWITCH, [selector, default, cases @ ..])
                if loop_merges.contains(default) && !cases.contains(default) =>
            {
                let new_block = repaired[ID_BOUND];
                repaired[ID_BOUND] += 1;
                split_edges.push(SplitEdge {
                    switch_block: current_block,
                    loop_merge: *default,
                    new_block,
                });

                let operands = [&[*selector, new_block], cases].concat();
                encode(&mut repaired, OP_SWITCH, &operands);
                encode(&mut repaired, OP_LABEL, &[new_block]);
                encode(&mut repaired, OP_BRANCH, &[*default]);
            }
            (OP_PHI, _) => {
                let operands = redirect_phi(operands, current_block, &split_edges);
                encode(&mut repaired, OP_PHI, &operands);
            }
            _ => encode(&mut repaired, opcode, operands),
        }
    }
    repaired
}

/// Returns the operands of a phi in `block`. Where the edge from a predecessor has been split, the
/// new block takes that predecessor's place.
fn redirect_phi(operands: &[u32], block: u32, split_edges: &[SplitEdge]) -> Vec<u32> {
    // The result's type and id are followed by pairs of a value and a predecessor.
    let mut operands = operands.to_vec();
    let (pairs, _) = operands[2..].as_chunks_mut();
    for [_, predecessor] in pairs {
        let split_edge = split_edges
            .iter()
            .find(|edge| edge.switch_block == *predecessor && edge.loop_merge == block);
        if let Some(edge) = split_edge {
            *predecessor = edge.new_block;
        }
    }
    operands
}

fn decode(module: &[u32]) -> Vec<Instruction<'_>> {
    let mut instructions = Vec::new();
    let mut rest = &module[HEADER_WORDS..];
    while let Some(&first_word) = rest.first() {
        let length = (first_word >> 16) as usize;
        instructions.push(Instruction {
            opcode: first_word & 0xffff,
            operands: &rest[1..length],
        });
        rest = &rest[length..];
    }
    instructions
}

/// Appends an instruction to a module.
fn encode(module: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    let length = 1 + operands.len() as u32;
    module.push(length << 16 | opcode);
    module.extend(operands);
}
