//! Direct3D's limits on an entry point as a whole.

use super::flags::Flags;
use super::llvm::{Kind, Module};
use super::ops::Op;
use super::{Entry, Program, kind, mesh, state};
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Domain, WaveSize};
use crate::target::Stage;

const MOST_MESH_PAYLOAD_BYTES: u32 = 16 << 10;

/// The bytes of groupshared memory that a stage has.
fn shared_bytes(stage: Stage) -> u64 {
    match stage {
        Stage::Compute | Stage::Amplification => 32 << 10,
        Stage::Mesh => 28 << 10,
        _ => 0,
    }
}

/// Returns the bytes of groupshared memory that it uses.
pub fn check(program: &Program, entry: &Entry, module: &Module) -> Result<u32> {
    let (point, usage) = (entry.point, program.usage_of(entry.function));
    let functions = [entry.function].into_iter().chain(entry.patch_function);
    let group_bytes = functions
        .map(|function| program.usage_of(function).group_bytes(module))
        .sum();
    let calls = |op: Op| {
        let code = module.functions[entry.function as usize]
            .blocks
            .iter()
            .flat_map(|&block| &module.blocks[block].body);
        code.copied()
            .filter(move |&call| matches!(module[call].kind, Kind::Call(called, _) if called == op))
    };
    let fault = thread_fault(entry, usage.takes_derivatives)
        .or_else(|| point.wave_size.and_then(|size| wave_fault(program, size)))
        .or_else(|| {
            (program.options.denormals.is_some() && program.model.0 < 2)
                .then(|| "`-denorm` needs shader model 6.2 or later".into())
        })
        .or_else(|| {
            let has_several = point.geometry.as_ref()?.streams.len() > 1;
            (has_several && program.stage().is_none())
                .then(|| "in a library, a geometry shader can have only one stream".into())
        })
        .or_else(|| memory_fault(entry, group_bytes))
        .or_else(|| state::fault(point, &entry.signatures, entry.payload_bytes))
        .or_else(|| {
            let axes = if point.tessellation.as_ref()?.domain? == Domain::Quad {
                2
            } else {
                3
            };
            let outside = calls(Op::DomainLocation)
                .any(|call| module.bits(module.operands(call)[1]) >= Some(axes));
            outside
                .then(|| format!("`SV_DomainLocation` has only {axes} components in this domain"))
        })
        .or_else(|| {
            let both =
                usage.flags.contains(Flags::INNER_COVERAGE) && calls(Op::Coverage).next().is_some();
            both.then(|| "a shader cannot read both `SV_Coverage` and `SV_InnerCoverage`".into())
        });
    match fault {
        Some(message) => Err(Diagnostic::error(Code::DxilEntryPoint, point.span, message).into()),
        None => mesh::check(program, entry, module).map(|()| group_bytes as u32),
    }
}

fn thread_fault(entry: &Entry, takes_derivatives: bool) -> Option<String> {
    let [x, y, z] = entry.threads()?;
    let forms_quads = if y * z == 1 {
        x % 4 == 0
    } else {
        x % 2 == 0 && y % 2 == 0
    };
    (!forms_quads && takes_derivatives)
        .then(|| "derivatives need quads: in `numthreads`, x and y must be even, or x a multiple of 4 and alone".into())
}

fn wave_fault(program: &Program, WaveSize { least, most, .. }: WaveSize) -> Option<String> {
    (most > least && program.model.0 < 8)
        .then(|| "`WaveSize` with a range needs shader model 6.8".into())
}

fn memory_fault(entry: &Entry, bytes: u64) -> Option<String> {
    let (stage, payload) = (entry.point.stage, entry.payload_bytes);
    Some(match shared_bytes(stage) {
        0 if bytes > 0 => format!("{} cannot use groupshared memory", kind::described(stage)),
        most if bytes > most => {
            format!(
                "this shader uses {bytes} bytes of groupshared memory, and {} has {most}",
                kind::described(stage)
            )
        }
        1.. if payload > MOST_MESH_PAYLOAD_BYTES => {
            format!("the payload takes {payload} bytes, and the most is {MOST_MESH_PAYLOAD_BYTES}")
        }
        _ => return None,
    })
}
