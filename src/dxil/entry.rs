//! Direct3D's limits on an entry point as a whole.

use super::Program;
use super::llvm::{AddressSpace, Kind, Module};
use super::ops::Op;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::WaveSize;
use crate::target::Stage;

/// What a stage's thread group may have.
struct GroupLimits {
    axes: [u32; 3],
    threads: u64,
    shared_bytes: u64,
}

fn group_limits(stage: Stage) -> GroupLimits {
    match stage {
        Stage::Compute => GroupLimits { axes: [1024, 1024, 64], threads: 1024, shared_bytes: 32 << 10 },
        Stage::Amplification => GroupLimits { axes: [128; 3], threads: 128, shared_bytes: 32 << 10 },
        Stage::Mesh => GroupLimits { axes: [128; 3], threads: 128, shared_bytes: 28 << 10 },
        _ => GroupLimits { axes: [0; 3], threads: 0, shared_bytes: 0 },
    }
}

/// `live` says which values the code uses.
pub fn check(program: &Program, module: &Module, live: &[bool]) -> Result<()> {
    let fault = thread_fault(program, module)
        .or_else(|| program.entry.wave_size.and_then(|size| wave_fault(program, size)))
        .or_else(|| {
            (program.options.dxil.denormals.is_some() && program.model.0 < 2)
                .then(|| "`-denorm` needs shader model 6.2 or later".into())
        })
        .or_else(|| memory_fault(program, module, live))
        .or_else(|| {
            let both = calls(module, |op| op == Op::Coverage) && calls(module, |op| op == Op::InnerCoverage);
            both.then(|| "a shader cannot read both `SV_Coverage` and `SV_InnerCoverage`".into())
        });
    fault.map_or(Ok(()), |message| Err(Diagnostic::error(Code::DxilEntryPoint, program.entry.span, message).into()))
}

fn calls(module: &Module, wanted: impl Fn(Op) -> bool) -> bool {
    module.instructions().any(|instruction| matches!(module[instruction].kind, Kind::Call(op, _) if wanted(op)))
}

fn thread_fault(program: &Program, module: &Module) -> Option<String> {
    let (limits, threads @ [x, y, z]) = (group_limits(program.entry.stage), program.threads()?);
    if let Some(axis) = (0..3).find(|&axis| !(1..=limits.axes[axis]).contains(&threads[axis])) {
        return Some(format!("`numthreads` must be from 1 to {} along {}", limits.axes[axis], ["x", "y", "z"][axis]));
    }
    if u64::from(x * y * z) > limits.threads {
        return Some(format!(
            "`numthreads` asks for {} threads, and a group has at most {}",
            x * y * z,
            limits.threads
        ));
    }
    let forms_quads = if y * z == 1 { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
    (!forms_quads && calls(module, Op::takes_derivatives))
        .then(|| "derivatives need quads: in `numthreads`, x and y must be even, or x a multiple of 4 and alone".into())
}

fn wave_fault(program: &Program, WaveSize { least, most, preferred }: WaveSize) -> Option<String> {
    let valid = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
    let fault = if program.entry.stage != Stage::Compute {
        "is only for compute shaders"
    } else if program.model.0 < 6 {
        "needs shader model 6.6 or later"
    } else if most > least && program.model.0 < 8 {
        "with a range needs shader model 6.8"
    } else if !valid(least) || [most, preferred].into_iter().any(|size| size != 0 && !valid(size)) {
        "takes powers of two from 4 to 128"
    } else if most != 0 && most < least || preferred != 0 && !(least..=most.max(least)).contains(&preferred) {
        "must give the least size, then the greatest, then one between them"
    } else {
        return None;
    };
    Some(format!("`WaveSize` {fault}"))
}

fn memory_fault(program: &Program, module: &Module, live: &[bool]) -> Option<String> {
    let globals = module.globals.iter().map(|global| global.value);
    let shared =
        globals.filter(|&global| live[global.index()] && module.address_space(global) == AddressSpace::GroupShared);
    let bytes: u64 = shared.map(|global| module.layout(module.types.pointee(module[global].ty)).0).sum();
    let (stage, most) = (program.entry.stage.name(), group_limits(program.entry.stage).shared_bytes);
    (bytes > most).then(|| match most {
        0 => format!("a {stage} shader cannot use groupshared memory"),
        _ => format!("this shader uses {bytes} bytes of groupshared memory, and a {stage} shader has {most}"),
    })
}
