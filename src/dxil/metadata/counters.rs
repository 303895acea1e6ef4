//! `dx.counters`: how many instructions of each kind the code has, which reflection reports in
//! `D3D12_SHADER_DESC`.
//!
//! The tuple holds the name and the value of each counter that is not zero:
//!
//! ```text
//! !{!"floats", i32 4, !"insts", i32 12, !"tex_norm", i32 1}
//! ```

use rustc_hash::FxHashSet;

use crate::dxil::llvm::types::{AddressSpace, TypeKind, is_float};
use crate::dxil::llvm::{BinaryOp, CastOp, MdNode, Module, Value, ValueKind};
use crate::dxil::ops::Op;

#[derive(Clone, Copy)]
enum Counter {
    // The size of the arrays that the code accesses, and the number of their loads and stores.
    LocalArrayBytes,
    LocalArrayAccesses,
    StaticArrayBytes,
    StaticArrayAccesses,
    GroupSharedArrayBytes,
    GroupSharedArrayAccesses,

    /// Every instruction, including phis and terminators.
    Instructions,
    /// Conditional branches, without switches.
    Branches,
    Atomics,
    Barriers,
    StreamCuts,
    StreamEmits,

    FloatArithmetic,
    IntArithmetic,
    /// Unsigned and bitwise arithmetic.
    UintArithmetic,

    PlainSamples,
    BiasSamples,
    ComparisonSamples,
    GradientSamples,
    ResourceLoads,
    ResourceStores,
}

/// Every counter with DXC's name for it, in the order in which they are written.
const COUNTER_NAMES: [(Counter, &str); 21] = [
    (Counter::LocalArrayBytes, "array_local_bytes"),
    (Counter::LocalArrayAccesses, "array_local_ldst"),
    (Counter::StaticArrayBytes, "array_static_bytes"),
    (Counter::StaticArrayAccesses, "array_static_ldst"),
    (Counter::GroupSharedArrayBytes, "array_tgsm_bytes"),
    (Counter::GroupSharedArrayAccesses, "array_tgsm_ldst"),
    (Counter::Atomics, "atomic"),
    (Counter::Barriers, "barrier"),
    (Counter::Branches, "branches"),
    (Counter::FloatArithmetic, "floats"),
    (Counter::StreamCuts, "gs_cut"),
    (Counter::StreamEmits, "gs_emit"),
    (Counter::Instructions, "insts"),
    (Counter::IntArithmetic, "ints"),
    (Counter::BiasSamples, "tex_bias"),
    (Counter::ComparisonSamples, "tex_cmp"),
    (Counter::GradientSamples, "tex_grad"),
    (Counter::ResourceLoads, "tex_load"),
    (Counter::PlainSamples, "tex_norm"),
    (Counter::ResourceStores, "tex_store"),
    (Counter::UintArithmetic, "uints"),
];

/// Counts the module's instructions, and returns the operand of `dx.counters`.
pub fn count_instructions(module: &mut Module) -> MdNode {
    let counts = Counts::of(module);

    let mut operands = Vec::new();
    for (counter, name) in COUNTER_NAMES {
        let count = counts.by_counter[counter as usize];
        if count > 0 {
            operands.push(module.md_string(name));
            operands.push(module.md_i32(count));
        }
    }
    module.md_tuple(operands)
}

#[derive(Default)]
struct Counts {
    by_counter: [u32; COUNTER_NAMES.len()],
    /// The array variables whose sizes have been counted.
    seen_arrays: FxHashSet<Value>,
}

impl Counts {
    fn of(module: &Module) -> Counts {
        let mut counts = Counts::default();
        for block in module.blocks_in_order() {
            let block = &module.blocks[block];
            let with_terminator = block.phis.len() + block.body.len() + 1;
            counts.add(Counter::Instructions, with_terminator as u32);
            if block.terminator.edges.len() > 1 && block.terminator.cases.is_empty() {
                counts.add(Counter::Branches, 1);
            }

            for &instruction in &block.body {
                if let ValueKind::Load | ValueKind::Store = module[instruction].kind {
                    counts.add_memory_access(module, module.operands(instruction)[0]);
                } else if let Some(counter) = counter_of_instruction(module, instruction) {
                    counts.add(counter, 1);
                }
                // As in DXC, a reduction counts as both signed and unsigned arithmetic.
                if let ValueKind::CallOp(Op::VectorReduceAnd | Op::VectorReduceOr, _) =
                    module[instruction].kind
                {
                    counts.add(Counter::UintArithmetic, 1);
                }
            }
        }
        counts
    }

    fn add(&mut self, counter: Counter, amount: u32) {
        self.by_counter[counter as usize] += amount;
    }

    /// Counts a load or a store through `pointer`, if it points into an array.
    fn add_memory_access(&mut self, module: &Module, pointer: Value) {
        use Counter::*;

        let variable = module.underlying_object(pointer);
        let ty = module.types.pointee(module[variable].ty);
        if !matches!(module.types[ty], TypeKind::Array(..)) {
            return;
        }
        let (bytes, accesses) = if module[variable].kind == ValueKind::Alloca {
            (LocalArrayBytes, LocalArrayAccesses)
        } else if module.address_space(variable) == AddressSpace::GroupShared {
            (GroupSharedArrayBytes, GroupSharedArrayAccesses)
        } else {
            (StaticArrayBytes, StaticArrayAccesses)
        };

        self.add(accesses, 1);
        if self.seen_arrays.insert(variable) {
            let (size, _) = module.size_and_align(ty);
            self.add(bytes, size as u32);
        }
    }
}

/// Returns the counter, besides `Instructions`, that an instruction adds to.
fn counter_of_instruction(module: &Module, instruction: Value) -> Option<Counter> {
    use BinaryOp::{And, LShr, Or, Shl, UDiv, URem, Xor};

    let has_float_operands = || {
        let first = module.operands(instruction)[0];
        is_float(module.types.element(module[first].ty))
    };
    let counter = match module[instruction].kind {
        ValueKind::CallOp(op, _) => return counter_of_op(op),
        ValueKind::AtomicRmw(_) | ValueKind::CmpXchg => Counter::Atomics,

        ValueKind::Binary(_) | ValueKind::Compare(_) if has_float_operands() => {
            Counter::FloatArithmetic
        }
        ValueKind::Binary(UDiv | URem | Shl | LShr | And | Or | Xor) => Counter::UintArithmetic,
        ValueKind::Binary(_) | ValueKind::Compare(_) => Counter::IntArithmetic,

        ValueKind::Cast(CastOp::Bitcast) => return None,
        ValueKind::Cast(CastOp::ZExt) => Counter::UintArithmetic,
        ValueKind::Cast(CastOp::Trunc | CastOp::SExt) => Counter::IntArithmetic,
        ValueKind::Cast(_) => Counter::FloatArithmetic,
        _ => return None,
    };
    Some(counter)
}

/// Returns the counter that a call of a DXIL op adds to. As in DXC, `FMad` adds to none.
fn counter_of_op(op: Op) -> Option<Counter> {
    use Op::*;

    let counter = match op {
        FAbs | Saturate | IsNaN | IsInf | Cos | Sin | Tan | Acos | Asin | Atan | Hcos | Hsin
        | Htan | Exp | Frc | Log | Sqrt | Rsqrt | RoundEven | RoundDown | RoundUp | RoundToZero
        | FMax | FMin | Fma | Dot2 | Dot3 | Dot4 | Dot2AddHalf | FDot | IsFinite | IsNormal => {
            Counter::FloatArithmetic
        }
        VectorReduceAnd | VectorReduceOr => Counter::IntArithmetic,
        IMax | IMin | IMad | Dot4AddI8Packed => Counter::IntArithmetic,
        Bfrev | Countbits | FirstbitLo | FirstbitHi | FirstbitSHi | UMax | UMin | UMad
        | Dot4AddU8Packed => Counter::UintArithmetic,

        Sample | SampleLevel | TextureGather | TextureGatherRaw => Counter::PlainSamples,
        SampleBias => Counter::BiasSamples,
        SampleGrad => Counter::GradientSamples,
        SampleCmp | SampleCmpLevelZero | SampleCmpLevel | SampleCmpGrad | SampleCmpBias
        | TextureGatherCmp => Counter::ComparisonSamples,

        TextureLoad | BufferLoad | RawBufferLoad | RawBufferVectorLoad => Counter::ResourceLoads,
        TextureStore | TextureStoreSample | BufferStore | RawBufferStore | RawBufferVectorStore => {
            Counter::ResourceStores
        }
        WriteSamplerFeedback
        | WriteSamplerFeedbackBias
        | WriteSamplerFeedbackLevel
        | WriteSamplerFeedbackGrad => Counter::ResourceStores,

        BufferUpdateCounter | AtomicBinary | AtomicCompareExchange => Counter::Atomics,
        Barrier | BarrierByMemoryType | BarrierByMemoryHandle | BarrierByNodeRecordHandle => {
            Counter::Barriers
        }
        EmitStream => Counter::StreamEmits,
        CutStream => Counter::StreamCuts,
        _ => return None,
    };
    Some(counter)
}
