//! Scans a function's finished code for what it needs: optional features, resources, a shader model
//! and a kind of shader.
//!
//! The module's shader flags are built from these results, and a library's `RDAT` part lists them
//! for each function. The validator derives them again and must agree, so where its versions
//! differ, the rules here follow the version that the module is written for.

use std::collections::BTreeSet;

use super::barrier_scope::{barrier_needs_group, barrier_needs_node, barrier_needs_reorder};
use super::program::{EntryInfo, ProgramInfo};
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
    /// The kinds of shader that allow all of the function's ops.
    pub shader_kinds: ShaderKinds,
    /// The N of the first shader model 6.N that the function can be linked for.
    pub min_model: u8,
    /// The indices of the resource records that the function makes handles to.
    pub resources: BTreeSet<u32>,
    /// The indices of the called functions, which other libraries define.
    pub callees: BTreeSet<u32>,
    /// The indices of the called functions that this module defines. The list is emptied when what
    /// they need has been added to this function's needs.
    subroutines: BTreeSet<u32>,
    /// The groupshared variables that the function accesses.
    pub groupshared_globals: BTreeSet<Value>,
    pub takes_derivatives: bool,
}

impl FunctionUsage {
    /// Scans every function that the module defines, in order. The module's handles must not be
    /// lowered yet.
    pub fn of_all(program: &ProgramInfo, module: &Module) -> Vec<FunctionUsage> {
        let common_flags = ShaderFlags::common_to_all_functions(program);
        let mut usages = Vec::new();
        for (index, function) in (0..).zip(&module.functions) {
            if !function.blocks.is_empty() {
                usages.push(FunctionUsage::of(program, module, index, common_flags));
            }
        }
        for position in 0..usages.len() {
            add_needs_of_subroutines(&mut usages, position, program.validator_minor);
        }
        for usage in &mut usages {
            if let Some(entry) = program.entry_of(usage.function) {
                usage.add_entry_point(program, entry);
            }
            usage.flags = usage.flags.known_to_validator(program);
            usage.require_model_for_features(program);
        }
        usages
    }

    /// Returns the total size of the groupshared variables that the function accesses.
    pub fn groupshared_bytes(&self, module: &Module) -> u64 {
        let mut total = 0;
        for &global in &self.groupshared_globals {
            let (size, _) = module.size_and_align(module.types.pointee(module[global].ty));
            total += size;
        }
        total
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
            shader_kinds: ShaderKinds::known_to_validator(program.validator_minor),
            min_model: 0,
            resources: BTreeSet::new(),
            callees: BTreeSet::new(),
            subroutines: BTreeSet::new(),
            groupshared_globals: BTreeSet::new(),
            takes_derivatives: false,
        };
        usage.scan_code(program, module);
        usage
    }

    /// Raises the minimum shader model to 6.`minor`, if it is lower.
    fn require_model(&mut self, minor: u8) {
        self.min_model = self.min_model.max(minor);
    }

    fn scan_code(&mut self, program: &ProgramInfo, module: &Module) {
        for &block in &module.functions[self.function as usize].blocks {
            let block = &module.blocks[block];
            if let Some(operand) = block.terminator.operand {
                self.flags |= ShaderFlags::of_type(module[operand].ty);
            }
            for instruction in block.instructions() {
                self.add_instruction(program, module, instruction);
            }
        }

        if !self.groupshared_globals.is_empty() {
            self.flags |= ShaderFlags::REQUIRES_GROUP;
        }
        if self.takes_derivatives {
            self.flags |= ShaderFlags::DERIVATIVES;
        }
    }

    fn add_instruction(&mut self, program: &ProgramInfo, module: &Module, instruction: Value) {
        match module[instruction].kind {
            ValueKind::CallFunction(callee) => {
                // The arguments and the result of such a call set no flags.
                if module.functions[callee as usize].blocks.is_empty() {
                    self.callees.insert(callee);
                } else {
                    self.subroutines.insert(callee);
                }
                return;
            }
            ValueKind::HandlePlaceholder(record) => {
                self.resources.insert(record);
            }
            ValueKind::CallOp(op, _) => self.add_op_call(program, module, op, instruction),
            _ => {}
        }

        for &operand in module.operands(instruction) {
            let ty = module[operand].ty;
            if let TypeKind::Pointer(_, AddressSpace::GroupShared) = module.types[ty] {
                let variable = module.underlying_object(operand);
                self.groupshared_globals.insert(variable);
            }
        }
        self.flags.add_instruction(program, module, instruction);
    }

    fn add_op_call(&mut self, program: &ProgramInfo, module: &Module, op: Op, call: Value) {
        self.takes_derivatives |= op.takes_derivatives();
        self.shader_kinds &= kinds_that_allow(module, op, call, program.validator_minor);
        if barrier_needs_group(module, call) {
            self.flags |= ShaderFlags::REQUIRES_GROUP;
        }
        self.require_model(min_model_of_call(module, op, call));
    }

    /// Adds what follows from the function's stage, signatures and attributes.
    fn add_entry_point(&mut self, program: &ProgramInfo, entry: &EntryInfo) {
        let stage = entry.source.stage;
        let is_mesh_pipeline = matches!(stage, Stage::Mesh | Stage::Amplification);

        self.shader_kinds &= ShaderKinds::of(Some(stage));
        self.flags |= ShaderFlags::of_signatures(program, entry);
        if self.flags.contains(ShaderFlags::DERIVATIVES) && is_mesh_pipeline {
            self.flags |= ShaderFlags::MESH_DERIVATIVES;
        }

        // The stage and the attributes raise the shader model only from validator 1.8 on.
        if program.validator_minor < 8 {
            return;
        }
        if ShaderKinds::RAY_TRACING.includes(stage) {
            self.require_model(3);
        }
        if is_mesh_pipeline {
            self.require_model(5);
        }
        if stage == Stage::Node {
            self.require_model(8);
        }
        if self.takes_derivatives && ShaderKinds::THREAD_GROUP.includes(stage) {
            self.require_model(6);
        }
        if let Some(wave_size) = entry.source.wave_size {
            let is_range = wave_size.most > wave_size.least;
            self.require_model(if is_range { 8 } else { 6 });
        }
    }

    /// Raises the shader model for the function's finished flags, and for its handles.
    fn require_model_for_features(&mut self, program: &ProgramInfo) {
        self.require_model(self.flags.min_model(program.validator_minor));

        let heap_flags = ShaderFlags::RESOURCE_HEAP_INDEXING | ShaderFlags::SAMPLER_HEAP_INDEXING;
        // In shader model 6.6 each handle goes through `annotateHandle`. Only validator 1.6 takes
        // that for an op that a linker cannot remove.
        let counts_annotate_handle =
            program.validator_minor == 6 && program.model.0 == 6 && !self.resources.is_empty();
        if self.flags.intersects(heap_flags) || counts_annotate_handle {
            self.require_model(6);
        }
    }
}

/// Adds to the usage at `position` what the subroutines that it calls need, at any depth. Their
/// resources and their imports are not listed again for the caller.
fn add_needs_of_subroutines(usages: &mut [FunctionUsage], position: usize, validator_minor: u8) {
    for subroutine in std::mem::take(&mut usages[position].subroutines) {
        let callee_position = usages.partition_point(|usage| usage.function < subroutine);
        add_needs_of_subroutines(usages, callee_position, validator_minor);

        let [caller, callee] = usages
            .get_disjoint_mut([position, callee_position])
            .expect("no function calls itself");
        caller
            .groupshared_globals
            .extend(&callee.groupshared_globals);
        caller.takes_derivatives |= callee.takes_derivatives;
        // Older validators look at each function alone.
        if validator_minor >= 8 {
            caller.flags |= callee.flags;
            caller.shader_kinds &= callee.shader_kinds;
            caller.require_model(callee.min_model);
        }
    }
}

/// Returns the kinds of shader that may contain a call of `op`, as validator 1.`validator_minor`
/// records them.
fn kinds_that_allow(module: &Module, op: Op, call: Value, validator_minor: u8) -> ShaderKinds {
    // Older validators do not count derivatives as possible in thread groups.
    if op.takes_derivatives() && validator_minor < 8 {
        return op.kinds() - ShaderKinds::COMPUTE - ShaderKinds::MESH - ShaderKinds::AMPLIFICATION;
    }
    if barrier_needs_reorder(module, call) {
        return Op::MaybeReorderThread.kinds();
    }
    if barrier_needs_node(module, call) {
        return ShaderKinds::NODE | ShaderKinds::LIBRARY;
    }

    let needs_group = barrier_needs_group(module, call);
    // Before 1.5, the validator lets neither wave ops nor barriers narrow the set.
    if validator_minor < 5 && (op.is_wave() || needs_group) {
        ShaderKinds::all()
    } else if needs_group {
        ShaderKinds::THREAD_GROUP | ShaderKinds::LIBRARY
    } else {
        op.kinds()
    }
}

/// Returns the N of the first shader model 6.N that a call of `op` can be linked for.
fn min_model_of_call(module: &Module, op: Op, call: Value) -> u8 {
    let returns_int64 = ShaderFlags::of_type(module[call].ty) == ShaderFlags::INT64;
    match op {
        _ if barrier_needs_reorder(module, call) => Op::MaybeReorderThread.model(),

        // A linker rewrites these ops for an older model.
        Op::RawBufferLoad | Op::RawBufferStore | Op::QuadVote => 0,
        Op::VectorReduceAnd | Op::VectorReduceOr | Op::FDot => 0,
        Op::BarrierByMemoryType if !barrier_needs_node(module, call) => 0,

        Op::AtomicBinary | Op::AtomicCompareExchange if returns_int64 => 6,
        _ => op.model(),
    }
}
