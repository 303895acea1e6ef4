//! What one function asks of the hardware and of the shader that it runs in, found from its finished code.

use std::collections::BTreeSet;

use super::flags::Flags;
use super::kind::Kinds;
use super::llvm::{AddressSpace, Kind, Module, TypeKind, Value};
use super::ops::Op;
use super::{Program, barriers};
use crate::target::Stage;

#[derive(Clone, Debug)]
pub struct Usage {
    /// The index of the function.
    pub function: u32,
    pub flags: Flags,
    /// The kinds of shader that have all its ops.
    pub kinds: Kinds,
    /// The first shader model 6.N that it can be linked for.
    pub model: u8,
    /// The indices of the resource records that it makes handles to.
    pub resources: BTreeSet<u32>,
    /// The functions that it calls, which other libraries define.
    pub callees: BTreeSet<u32>,
    pub group_memory: BTreeSet<Value>,
    pub takes_derivatives: bool,
}

impl Usage {
    /// Of every function that the module defines, in order. Its handles must not be lowered yet.
    pub fn of_all(program: &Program, module: &Module) -> Vec<Usage> {
        let defined = (0..)
            .zip(&module.functions)
            .filter(|(_, function)| !function.blocks.is_empty());
        defined
            .map(|(index, _)| Usage::of(program, module, index))
            .collect()
    }

    fn of(program: &Program, module: &Module, function: u32) -> Usage {
        let mut usage = Usage {
            function,
            flags: Flags::of_options(program),
            kinds: Kinds::all(),
            model: 0,
            resources: BTreeSet::new(),
            callees: BTreeSet::new(),
            group_memory: BTreeSet::new(),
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
                .for_each(|operand| usage.flags |= Flags::of_type(module[operand].ty));
            block
                .instructions()
                .for_each(|instruction| usage.add(program, module, instruction));
        }
        usage
            .flags
            .add(Flags::NEEDS_GROUP, !usage.group_memory.is_empty());
        usage.flags.add(Flags::DERIVATIVES, usage.takes_derivatives);

        let entry = program.entry_of(function);
        let stage = entry.map(|entry| entry.point.stage);
        if let Some(entry) = entry {
            usage.flags |= Flags::of_signatures(program, entry);
            usage.kinds &= Kinds::of(stage);
        }
        let in_mesh = matches!(stage, Some(Stage::Mesh | Stage::Amplification));
        usage
            .flags
            .add(Flags::MESH_DERIVATIVES, usage.takes_derivatives && in_mesh);
        usage.flags = usage.flags.known_to_validator(program);
        usage.model = usage.model.max(usage.flags.first_model(program.validator));
        if program.validator >= 8 {
            let wave_size = entry.and_then(|entry| entry.point.wave_size);
            let floors = [
                (3, Kinds::RAYS.has(stage)),
                (5, in_mesh),
                (
                    6,
                    usage.takes_derivatives && Kinds::GROUPS.has(stage) || wave_size.is_some(),
                ),
                (8, wave_size.is_some_and(|size| size.most > size.least)),
            ];
            usage.model = floors
                .iter()
                .filter(|row| row.1)
                .map(|row| row.0)
                .fold(usage.model, u8::max);
        }
        // Only validator 1.6 takes `annotateHandle` for an op that a linker cannot remove.
        let from_heap = usage
            .flags
            .intersects(Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP);
        if from_heap
            || (program.validator, program.model.0) == (6, 6) && !usage.resources.is_empty()
        {
            usage.model = usage.model.max(6);
        }
        usage.kinds &= Kinds::known_to_validator(program.validator);
        usage
    }

    fn add(&mut self, program: &Program, module: &Module, instruction: Value) {
        let (kind, _, operands) = module.identity(instruction);
        match kind {
            Kind::CallFunction(callee) => {
                self.callees.insert(callee);
                return;
            }
            Kind::Handle(index) => _ = self.resources.insert(index),
            Kind::Call(op, _) => self.add_op(program, module, op, instruction),
            _ => {}
        }
        for &operand in operands {
            if matches!(
                module.types[module[operand].ty],
                TypeKind::Pointer(_, AddressSpace::GroupShared)
            ) {
                self.group_memory.insert(module.variable(operand));
            }
        }
        self.flags.add_instruction(program, module, instruction);
    }

    fn add_op(&mut self, program: &Program, module: &Module, op: Op, call: Value) {
        let validator = program.validator;
        self.takes_derivatives |= op.takes_derivatives();
        self.kinds &= match op {
            _ if op.takes_derivatives() && validator < 8 => {
                op.kinds() - (Kinds::GROUPS - Kinds::NODE)
            }
            _ if op.is_wave() && validator < 5 => Kinds::all(),
            _ if barriers::needs_node(module, call) => Kinds::NODE | Kinds::LIBRARY,
            _ if barriers::needs_group(module, call) => {
                if validator < 5 {
                    Kinds::all()
                } else {
                    Kinds::GROUPS | Kinds::LIBRARY
                }
            }
            _ => op.kinds(),
        };
        self.flags
            .add(Flags::NEEDS_GROUP, barriers::needs_group(module, call));
        let is_wide = Flags::of_type(module[call].ty) == Flags::INT64;
        self.model = self.model.max(match op {
            // A linker rewrites these for an older model.
            Op::RawBufferLoad | Op::RawBufferStore | Op::QuadVote => 0,
            Op::BarrierByMemoryType if !barriers::needs_node(module, call) => 0,
            Op::AtomicBinary | Op::AtomicCompareExchange if is_wide => 6,
            _ => op.model(),
        });
    }

    pub fn group_bytes(&self, module: &Module) -> u64 {
        self.group_memory
            .iter()
            .map(|&global| module.layout(module.types.pointee(module[global].ty)).0)
            .sum()
    }
}
