//! Reads and mends the SPIR-V that dxil-spirv writes, as plain words.

const DECORATE: u32 = 71;
const PHI: u32 = 245;
const LOOP_MERGE: u32 = 246;
const LABEL: u32 = 248;
const BRANCH: u32 = 249;
const SWITCH: u32 = 251;
const HEADER: usize = 5;
/// Where the header holds the first unused id.
const BOUND: usize = 3;

/// Each instruction's opcode and operands.
fn instructions(module: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &module[HEADER..];
    std::iter::from_fn(move || {
        let words = rest.split_off(..*rest.first()? as usize >> 16)?;
        Some((words[0] & 0xffff, &words[1..]))
    })
}

fn operands_of(module: &[u32], wanted: u32) -> impl Iterator<Item = &[u32]> {
    instructions(module)
        .filter(move |&(opcode, _)| opcode == wanted)
        .map(|(_, operands)| operands)
}

pub fn per_primitive_locations(module: &[u32]) -> Vec<u32> {
    const LOCATION: u32 = 30;
    const PER_PRIMITIVE: u32 = 5271;
    let is_per_primitive =
        |id| operands_of(module, DECORATE).any(|operands| operands == [id, PER_PRIMITIVE]);
    let locations = operands_of(module, DECORATE).filter(|operands| operands[1] == LOCATION);
    locations
        .filter(|operands| is_per_primitive(operands[0]))
        .map(|operands| operands[2])
        .collect()
}

/// When three cases fall through, dxil-spirv 2.72 makes the end of a loop the switch's default, which SPIR-V forbids.
/// It does so for DXC's output too. This puts a block on that edge.
pub fn mend_switches(module: &[u32]) -> Vec<u32> {
    let ends: Vec<u32> = operands_of(module, LOOP_MERGE)
        .map(|operands| operands[0])
        .collect();
    let mut mended = module[..HEADER].to_vec();
    // The switch's block, the end of the loop, and the new block between them.
    let mut detours: Vec<[u32; 3]> = Vec::new();
    let mut block = 0;
    for (opcode, operands) in instructions(module) {
        let (mut operands, mut detour) = (operands.to_vec(), Vec::new());
        match opcode {
            LABEL => block = operands[0],
            SWITCH if ends.contains(&operands[1]) && !operands[2..].contains(&operands[1]) => {
                let between = module[BOUND] + detours.len() as u32;
                detours.push([block, operands[1], between]);
                detour = vec![2 << 16 | LABEL, between, 2 << 16 | BRANCH, operands[1]];
                operands[1] = between;
            }
            PHI => {
                for parent in operands.iter_mut().skip(3).step_by(2) {
                    *parent = detours
                        .iter()
                        .find(|d| d[..2] == [*parent, block])
                        .map_or(*parent, |d| d[2]);
                }
            }
            _ => {}
        }
        mended.push((operands.len() as u32 + 1) << 16 | opcode);
        mended.extend(operands.into_iter().chain(detour));
    }
    mended[BOUND] += detours.len() as u32;
    mended
}
