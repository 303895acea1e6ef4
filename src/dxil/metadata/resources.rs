//! The metadata records of resources.

use super::tagged_lists::{optional_tuple, tag, tagged_list};
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::resources::ResourceRecord;
use crate::dxil::interface::{ProgramInfo, component_type};
use crate::dxil::llvm::types::{AddressSpace, I1};
use crate::dxil::llvm::{MdNode, Module, ValueKind};
use crate::target::RegisterClass;
use crate::types::{ResourceKind, Scalar};

/// Returns the operand of `dx.resources`: a list of records for each class of register.
pub(super) fn resource_lists(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
) -> Option<MdNode> {
    let lists = [
        RegisterClass::T,
        RegisterClass::U,
        RegisterClass::B,
        RegisterClass::S,
    ]
    .map(|class| {
        let records = program.resources.of_class(class);
        let records: Vec<_> = records
            .map(|record| Some(resource(module, types, program, record)))
            .collect();
        optional_tuple(module, records)
    });
    optional_tuple(module, lists)
}

fn resource(
    module: &mut Module,
    types: &mut TypeConverter,
    program: &ProgramInfo,
    record: &ResourceRecord,
) -> MdNode {
    let ty = record.declared_type(program.cx, module, types);
    let pointer = module.types.pointer(ty, AddressSpace::Private);
    let symbol = match record.symbol {
        Some(symbol) if module[symbol].ty == pointer => symbol,
        Some(symbol) => module.intern_constant(ValueKind::ConstantBitcast, pointer, &[symbol]),
        None => module.undef(pointer),
    };
    let name = if program.stage().is_some() {
        ""
    } else {
        &record.name
    };
    let mut fields = vec![
        module.md_i32(record.id),
        module.md_value(symbol),
        module.md_string(name),
    ];
    fields.extend(
        [
            record.space,
            record.register,
            record.range_size.unwrap_or(u32::MAX),
        ]
        .map(|word| module.md_i32(word)),
    );
    match record.class() {
        RegisterClass::T => fields.extend(
            [record.dxil_kind(), record.resource.samples.into()].map(|word| module.md_i32(word)),
        ),
        RegisterClass::U => {
            fields.push(module.md_i32(record.dxil_kind()));
            let flags = [
                record.globally_coherent,
                record.has_counter(),
                record.is_rasterizer_ordered(),
            ];
            fields.extend(flags.map(|flag| module.md_scalar(I1, flag.into())));
        }
        RegisterClass::B => fields.push(module.md_i32(record.size_or_stride)),
        RegisterClass::S => fields
            .push(module.md_i32((record.resource.kind == ResourceKind::ComparisonSampler).into())),
    }
    let is_scene = record.resource.kind == ResourceKind::AccelerationStructure;
    let extra = [
        (
            tag::ELEMENT_TYPE,
            record
                .component_type()
                .or(is_scene.then(|| component_type(Scalar::I32, None))),
        ),
        (
            tag::STRIDE,
            record
                .resource
                .is_structured()
                .then_some(record.size_or_stride),
        ),
        (tag::FEEDBACK_TYPE, record.feedback_type()),
        (tag::ATOMICS_64, record.has_64bit_atomics.then_some(1)),
    ];
    let extra = extra.map(|(tag, value)| (tag, value.map(|value| module.md_i32(value))));
    let extra = tagged_list(module, &extra);
    module.md_tuple(fields.into_iter().map(Some).chain([extra]))
}
