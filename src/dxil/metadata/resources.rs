//! `dx.resources`: a list of records for each of the four classes of resource.
//!
//! Every record starts with the same six fields, and ends with a list of properties in which a tag
//! comes before each value:
//!
//! ```text
//! !{range ID, symbol, name, space, lower bound, range size, <fields of the class>, properties}
//!
//! SRV        shape, sample count
//! UAV        shape, globally coherent, has a counter, rasterizer-ordered
//! CBuffer    size in bytes
//! Sampler    whether it is a comparison sampler
//! ```

use super::tagged_lists::{TaggedList, optional_tuple};
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::{ProgramInfo, component_type};
use crate::dxil::llvm::types::{AddressSpace, I1};
use crate::dxil::llvm::{MdNode, Module, Value, ValueKind};
use crate::target::RegisterClass;
use crate::types::{Coherence, ResourceKind, Scalar};

/// The class of each list: SRVs, UAVs, constant buffers and samplers.
pub(super) const LIST_CLASSES: [RegisterClass; 4] = [
    RegisterClass::T,
    RegisterClass::U,
    RegisterClass::B,
    RegisterClass::S,
];

// The positions of the symbol and of the name among the operands of a record.
pub(super) const SYMBOL_OPERAND: usize = 1;
pub(super) const NAME_OPERAND: usize = 2;

/// The range size of an unbounded array.
const UNBOUNDED: u32 = u32::MAX;

/// The tags of a resource's properties.
pub mod tag {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const ELEMENT_STRIDE: u32 = 1;
    pub const SAMPLER_FEEDBACK_KIND: u32 = 2;
    pub const ATOMIC64_USE: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}

/// Returns the operand of `dx.resources`, in which an empty list is null. Returns `None` if no
/// resource is bound.
pub(super) fn resource_lists(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
) -> Option<MdNode> {
    let lists = LIST_CLASSES.map(|class| {
        let mut nodes = Vec::new();
        for record in program.resources.of_class(class) {
            nodes.push(Some(resource_node(module, program, types, record)));
        }
        optional_tuple(module, &nodes)
    });
    optional_tuple(module, &lists)
}

fn resource_node(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
    record: &ResourceRecord,
) -> MdNode {
    let symbol = symbol(module, program, types, record);
    // Only a library has names here. A shader's are in its reflection.
    let name = match program.stage() {
        Some(_) => "",
        None => &record.name,
    };
    let mut fields = vec![
        module.md_i32(record.id),
        module.md_value(symbol),
        module.md_string(name),
        module.md_i32(record.space),
        module.md_i32(record.register),
        module.md_i32(record.range_size.unwrap_or(UNBOUNDED)),
    ];

    match record.class() {
        RegisterClass::T => {
            fields.push(module.md_i32(record.dxil_kind()));
            fields.push(module.md_i32(record.resource.samples.into()));
        }
        RegisterClass::U => {
            fields.push(module.md_i32(record.dxil_kind()));
            let is_globally_coherent = record.coherence == Coherence::Global;
            fields.push(module.md_scalar(I1, is_globally_coherent.into()));
            fields.push(module.md_scalar(I1, record.has_counter().into()));
            fields.push(module.md_scalar(I1, record.is_rasterizer_ordered().into()));
        }
        RegisterClass::B => fields.push(module.md_i32(record.size_or_stride)),
        RegisterClass::S => {
            let is_comparison = record.resource.kind == ResourceKind::ComparisonSampler;
            fields.push(module.md_i32(is_comparison.into()));
        }
    }

    let properties = properties(module, record);
    module.md_tuple(fields.into_iter().map(Some).chain([properties]))
}

/// Returns a constant whose type is a pointer to the resource's declared type. In a library it is
/// the resource's global variable, and in a shader it is `undef`.
fn symbol(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
    record: &ResourceRecord,
) -> Value {
    let ty = record.declared_type(program.cx, module, types);
    let pointer = module.types.pointer(ty, AddressSpace::Private);
    match record.symbol {
        Some(global) if module[global].ty == pointer => global,
        // From shader model 6.6 the global holds a handle, so it is cast to the declared type.
        Some(global) => module.intern_constant(ValueKind::ConstantBitcast, pointer, &[global]),
        None => module.undef(pointer),
    }
}

fn properties(module: &mut Module, record: &ResourceRecord) -> Option<MdNode> {
    let norm = None;
    let element_type = match record.resource.kind {
        // An acceleration structure has no elements, but its record says that they are `int`s.
        ResourceKind::AccelerationStructure => Some(component_type(Scalar::I32, norm)),
        _ => record.component_type(),
    };

    let mut properties = TaggedList::default();
    if let Some(element_type) = element_type {
        properties.push(tag::ELEMENT_TYPE, module.md_i32(element_type));
    }
    if record.resource.is_structured() {
        properties.push(tag::ELEMENT_STRIDE, module.md_i32(record.size_or_stride));
    }
    if let Some(feedback_type) = record.feedback_type() {
        properties.push(tag::SAMPLER_FEEDBACK_KIND, module.md_i32(feedback_type));
    }
    if record.has_64bit_atomics {
        properties.push(tag::ATOMIC64_USE, module.md_i32(1));
    }
    if record.coherence == Coherence::Reorder {
        properties.push(tag::REORDER_COHERENT, module.md_scalar(I1, true.into()));
    }
    properties.finish(module)
}
