//! The metadata record of an entry point, with its signatures and the properties of its stage.

use super::tagged_lists::{optional_tuple, tag, tagged_list};
use crate::dxil::interface::signature::{SignatureElement, SignatureKind, semantic_info};
use crate::dxil::interface::{EntryInfo, ProgramInfo, ShaderFlags, StageProps, component_type};
use crate::dxil::llvm::types::{F32, I8, I64};
use crate::dxil::llvm::{MdNode, Module};
use crate::dxil::shader_kind;
use crate::ir::WaveSize;
use crate::target::Stage;

/// Returns an operand of `dx.entryPoints`. In a library, the resources and most flags belong
/// instead to one more operand, which stands for no function.
pub(super) fn entry_point(
    module: &mut Module,
    program: &ProgramInfo,
    entry: &EntryInfo,
    resources: Option<MdNode>,
) -> MdNode {
    let (function, in_library) = (
        module.functions[entry.function as usize].clone(),
        program.stage().is_none(),
    );
    let flags = flag_property(
        module,
        if in_library {
            ShaderFlags::of_attributes(entry)
        } else {
            program.flags
        },
    );
    let kind = in_library.then(|| module.md_i32(shader_kind::number(entry.source.stage).into()));
    let mut properties = vec![flags, (tag::KIND, kind)];
    properties.extend(stage_properties(module, program, entry));
    properties.push((
        tag::DEFAULT_SPACE,
        in_library.then(|| module.md_i32_tuple([0])),
    ));
    let fields = [
        Some(module.md_value(function.value)),
        Some(module.md_string(&function.name)),
        signature_lists(module, program, entry),
        resources.filter(|_| !in_library),
        tagged_list(module, &properties),
    ];
    module.md_tuple(fields)
}

/// Returns the tagged property for shader flags, which has no value if no flag is set.
pub(super) fn flag_property(module: &mut Module, flags: ShaderFlags) -> (u32, Option<MdNode>) {
    (
        tag::SHADER_FLAGS,
        (!flags.is_empty()).then(|| module.md_scalar(I64, flags.bits())),
    )
}

fn stage_properties(
    module: &mut Module,
    program: &ProgramInfo,
    entry: &EntryInfo,
) -> Vec<(u32, Option<MdNode>)> {
    let threads = entry
        .num_threads()
        .map(|threads| module.md_i32_tuple(threads));
    let [payload, attributes] =
        [entry.payload_bytes, entry.attribute_bytes].map(|bytes| Some(module.md_i32(bytes)));
    let (tag, node) = match (entry.stage_props, entry.source.stage) {
        (
            StageProps::Geometry {
                input_primitive,
                max_vertices,
                stream_mask,
                output_topology,
                instances,
            },
            _,
        ) => (
            tag::GEOMETRY,
            module.md_i32_tuple([
                input_primitive,
                max_vertices,
                stream_mask,
                output_topology,
                instances,
            ]),
        ),
        (
            StageProps::Domain {
                domain,
                input_points,
            },
            _,
        ) => (tag::DOMAIN, module.md_i32_tuple([domain, input_points])),
        (
            StageProps::Hull {
                input_points,
                output_points,
                domain,
                partitioning,
                output_primitive,
                max_tess_factor,
            },
            _,
        ) => {
            let function = entry
                .patch_constant_function
                .map(|index| module.md_value(module.functions[index as usize].value));
            let numbers = [
                input_points,
                output_points,
                domain,
                partitioning,
                output_primitive,
            ]
            .map(|word| module.md_i32(word));
            let max_tess_factor = module.md_scalar(F32, max_tess_factor.to_bits().into());
            (
                tag::HULL,
                module.md_tuple(function.into_iter().chain(numbers).chain([max_tess_factor])),
            )
        }
        (
            StageProps::Mesh {
                max_vertices,
                max_primitives,
                output_topology,
            },
            _,
        ) => {
            let numbers =
                [max_vertices, max_primitives, output_topology].map(|word| module.md_i32(word));
            (
                tag::MESH,
                module.md_tuple(threads.into_iter().chain(numbers).chain(payload)),
            )
        }
        (_, Stage::Amplification) => (tag::AMPLIFICATION, module.md_tuple([threads, payload])),
        (_, Stage::AnyHit | Stage::ClosestHit) => {
            return vec![
                (tag::PAYLOAD_BYTES, payload),
                (tag::ATTRIBUTE_BYTES, attributes),
            ];
        }
        (_, Stage::Miss | Stage::Callable) => return vec![(tag::PAYLOAD_BYTES, payload)],
        _ => {
            return vec![
                (tag::THREADS, threads),
                wave_size(module, program, entry.source.wave_size),
            ];
        }
    };
    vec![(tag, Some(node))]
}

fn wave_size(
    module: &mut Module,
    program: &ProgramInfo,
    size: Option<WaveSize>,
) -> (u32, Option<MdNode>) {
    match size {
        Some(WaveSize {
            least,
            most,
            preferred,
        }) if program.model.0 >= 8 => (
            tag::WAVE_SIZE_RANGE,
            Some(module.md_i32_tuple(if most > least {
                [least, most, preferred]
            } else {
                [least, 0, 0]
            })),
        ),
        size => (
            tag::WAVE_SIZE,
            size.map(|size| module.md_i32_tuple([size.least])),
        ),
    }
}

fn signature_lists(
    module: &mut Module,
    program: &ProgramInfo,
    entry: &EntryInfo,
) -> Option<MdNode> {
    let lists = SignatureKind::ALL.map(|signature_kind| {
        let elements = (0..).zip(&entry.signatures[signature_kind].elements);
        let elements: Vec<_> = elements
            .map(|(id, it)| Some(signature_element(module, program, id, it)))
            .collect();
        optional_tuple(module, elements)
    });
    optional_tuple(module, lists)
}

fn signature_element(
    module: &mut Module,
    program: &ProgramInfo,
    id: u32,
    element: &SignatureElement,
) -> MdNode {
    let (row, column) = element.start.unwrap_or((u32::MAX, u8::MAX));
    let used = if program.validator_minor >= 5 {
        element.usage_mask
    } else {
        0
    };
    let extra = [
        (tag::STREAM, element.stream),
        (tag::INDEXED_COLUMNS, element.dynamic_index_mask),
        (tag::USED_COLUMNS, used),
    ];
    let extra = extra.map(|(tag, value)| (tag, (value != 0).then(|| module.md_i32(value.into()))));
    let fields = [
        module.md_i32(id),
        module.md_string(&element.name),
        module.md_scalar(I8, component_type(element.scalar, element.norm).into()),
        module.md_scalar(I8, semantic_info(element.system_value).semantic_kind.into()),
        module.md_i32_tuple(element.semantic_indices.iter().copied()),
        module.md_scalar(I8, element.interpolation_mode().into()),
        module.md_i32(element.rows()),
        module.md_scalar(I8, element.columns.into()),
        module.md_i32(row),
        module.md_scalar(I8, column.into()),
    ];
    let extra = tagged_list(module, &extra);
    module.md_tuple(fields.map(Some).into_iter().chain([extra]))
}
