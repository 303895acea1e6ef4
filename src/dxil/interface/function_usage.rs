//! What one function asks of the hardware and of the shader that it runs in, found from its finished code.

use std::collections::BTreeSet;

use super::barrier_scope::{barrier_needs_group, barrier_needs_node};
use super::program::ProgramInfo;
use super::shader_flags::ShaderFlags;
use crate::dxil::llvm::types::{AddressSpace, TypeKind};
use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::shader_kind::ShaderKinds;
use crate::target::Stage;

/// What the finished code of one function needs from the hardware and from the shader that it runs
/// in.
#[derive(Clone, Debug)]
pub struct FunctionUsage {
    /// The index of the function in the DXIL module.
    pub function: u32,
    pub flags: ShaderFlags,
    /// The kinds of shader that have all of the function's ops.
    pub shader_kinds: ShaderKinds,
    /// The N of the first shader model 6.N that the function can be linked for.
    pub min_model: u8,
    /// The indices of the resource records that the function makes handles to.
    pub resources: BTreeSet<u32>,
    /// The indices of the called functions, which other libraries define.
    pub callees: BTreeSet<u32>,
    /// The groupshared variables that the function accesses.
    pub groupshared_globals: BTreeSet<Value>,
    pub takes_derivatives: bool,
}

impl FunctionUsage {
    /// Scans every function that the module defines, in order. The module's handles must not be
    /// lowered yet.
    pub fn of_all(program: &ProgramInfo, module: &Module) -> Vec<FunctionUsage> {
        let common_flags = ShaderFlags::common_to_all_functions(program);
        let defined = (0..)
            .zip(&module.functions)
            .filter(|(_, function)| !function.blocks.is_empty());
        defined
            .map(|(index, _)| FunctionUsage::of(program, module, index, common_flags))
            .collect()
    }

    fn of(
        program: &ProgramInfo,
        module: &Module,
        function: u32,
        common_flags: ShaderFlags,
    ) -> FunctionUsage {
        let mut usage = FunctionUsage {
            function,
            flags: common_flags,
            shader_kinds: ShaderKinds::all(),
            min_model: 0,
            resources: BTreeSet::new(),
            callees: BTreeSet::new(),
            groupshared_globals: BTreeSet::new(),
            takes_derivatives: false,
        };
        for block in module.functions[function as usize]
            .blocks
            .iter()
            .map(|&block| &module.blocks[block])
        {
            block
                .terminator
                .operand
                .into_iter()
                .for_each(|operand| usage.flags |= ShaderFlags::of_type(module[operand].ty));
            block
                .instructions()
                .for_each(|instruction| usage.add(program, module, instruction));
        }
        usage.flags.insert_if(
            ShaderFlags::REQUIRES_GROUP,
            !usage.groupshared_globals.is_empty(),
        );
        usage
            .flags
            .insert_if(ShaderFlags::DERIVATIVES, usage.takes_derivatives);

        let entry = program.entry_of(function);
        let stage = entry.map(|entry| entry.source.stage);
        if let Some(entry) = entry {
            usage.flags |= ShaderFlags::of_signatures(program, entry);
            usage.shader_kinds &= ShaderKinds::of(stage);
        }
        let in_mesh = matches!(stage, Some(Stage::Mesh | Stage::Amplification));
        usage.flags.insert_if(
            ShaderFlags::MESH_DERIVATIVES,
            usage.takes_derivatives && in_mesh,
        );
        usage.flags = usage.flags.known_to_validator(program);
        usage.min_model = usage
            .min_model
            .max(usage.flags.min_model(program.validator_minor));
        if program.validator_minor >= 8 {
            let wave_size = entry.and_then(|entry| entry.source.wave_size);
            let floors = [
                (3, ShaderKinds::RAY_TRACING.includes(stage)),
                (5, in_mesh),
                (
                    6,
                    usage.takes_derivatives && ShaderKinds::THREAD_GROUP.includes(stage)
                        || wave_size.is_some(),
                ),
                (8, wave_size.is_some_and(|size| size.most > size.least)),
            ];
            usage.min_model = floors
                .iter()
                .filter(|row| row.1)
                .map(|row| row.0)
                .fold(usage.min_model, u8::max);
        }
        // Only validator 1.6 takes `annotateHandle` for an op that a linker cannot remove.
        let from_heap = usage
            .flags
            .intersects(ShaderFlags::RESOURCE_HEAP_INDEXING | ShaderFlags::SAMPLER_HEAP_INDEXING);
        if from_heap
            || (program.validator_minor, program.model.0) == (6, 6) && !usage.resources.is_empty()
        {
            usage.min_model = usage.min_model.max(6);
        }
        usage.shader_kinds &= ShaderKinds::known_to_validator(program.validator_minor);
        usage
    }

    fn add(&mut self, program: &ProgramInfo, module: &Module, instruction: Value) {
        let (kind, _, operands) = module.value_key(instruction);
        match kind {
            ValueKind::CallFunction(callee) => {
                self.callees.insert(callee);
                return;
            }
            ValueKind::HandlePlaceholder(index) => _ = self.resources.insert(index),
            ValueKind::CallOp(op, _) => self.add_op(program, module, op, instruction),
            _ => {}
        }
        for &operand in operands {
            if matches!(
                module.types[module[operand].ty],
                TypeKind::Pointer(_, AddressSpace::GroupShared)
            ) {
                self.groupshared_globals
                    .insert(module.underlying_object(operand));
            }
        }
        self.flags.add_instruction(program, module, instruction);
    }

    fn add_op(&mut self, program: &ProgramInfo, module: &Module, op: Op, call: Value) {
        let validator = program.validator_minor;
        self.takes_derivatives |= op.takes_derivatives();
        self.shader_kinds &= match op {
            _ if op.takes_derivatives() && validator < 8 => {
                op.kinds() - (ShaderKinds::THREAD_GROUP - ShaderKinds::NODE)
            }
            _ if op.is_wave() && validator < 5 => ShaderKinds::all(),
            _ if barrier_needs_node(module, call) => ShaderKinds::NODE | ShaderKinds::LIBRARY,
            _ if barrier_needs_group(module, call) => {
                if validator < 5 {
                    ShaderKinds::all()
                } else {
                    ShaderKinds::THREAD_GROUP | ShaderKinds::LIBRARY
                }
            }
            _ => op.kinds(),
        };
        self.flags.insert_if(
            ShaderFlags::REQUIRES_GROUP,
            barrier_needs_group(module, call),
        );
        let is_wide = ShaderFlags::of_type(module[call].ty) == ShaderFlags::INT64;
        self.min_model = self.min_model.max(match op {
            // A linker rewrites these for an older model.
            Op::RawBufferLoad | Op::RawBufferStore | Op::QuadVote => 0,
            Op::BarrierByMemoryType if !barrier_needs_node(module, call) => 0,
            Op::AtomicBinary | Op::AtomicCompareExchange if is_wide => 6,
            _ => op.model(),
        });
    }

    /// Returns the total size of the groupshared variables that the function accesses.
    pub fn groupshared_bytes(&self, module: &Module) -> u64 {
        self.groupshared_globals
            .iter()
            .map(|&global| {
                module
                    .size_and_align(module.types.pointee(module[global].ty))
                    .0
            })
            .sum()
    }
}
