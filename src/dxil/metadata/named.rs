//! Gives a module the named metadata that the validator and drivers read.
//!
//! | Name | Contents |
//! |---|---|
//! | `llvm.ident` | The compiler's name |
//! | `dx.version` | The DXIL version, as a major and a minor number |
//! | `dx.valver` | The version of the validator that the module is written for |
//! | `dx.shaderModel` | The profile, such as `!{!"ps", i32 6, i32 0}` |
//! | `dx.resources` | The SRVs, UAVs, constant buffers and samplers |
//! | `dx.viewIdState` | Which inputs each output of a shader depends on |
//! | `dx.dxrPayloadAnnotations` | Which stages may access each field of a ray payload |
//! | `dx.entryPoints` | The entry points, with their signatures and properties |

use super::entry_points::entry_point_records;
use super::resources::resource_lists;
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::signature::SignatureKind;
use crate::dxil::interface::{ProgramInfo, ShaderFlags};
use crate::dxil::llvm::types::I32;
use crate::dxil::llvm::{MdNode, Module, ValueKind};
use crate::ir::PayloadAccess;
use crate::target::{ShaderModel, Stage};

/// Shader model 6.6 is the first that has access qualifiers on the fields of a ray payload.
const PAYLOAD_QUALIFIERS_MODEL: ShaderModel = ShaderModel(6);

// The names that reflection looks for in the finished metadata.
pub(super) const VALIDATOR_VERSION: &str = "dx.valver";
pub(super) const RESOURCES: &str = "dx.resources";
pub(super) const ENTRY_POINTS: &str = "dx.entryPoints";

/// Gives the module its named metadata. `types` must be the converter that has made the module's
/// types so far.
pub fn add_named_metadata(module: &mut Module, program: &ProgramInfo, types: &mut TypeConverter) {
    // Shader model 6.N goes with DXIL 1.N.
    let minor = u32::from(program.model.0);
    let compiler = module.md_string(crate::reflect::PRODUCER);
    let profile_prefix = match program.stage() {
        Some(stage) => stage.prefix(),
        None => "lib",
    };
    let shader_model = [
        module.md_string(profile_prefix),
        module.md_i32(6),
        module.md_i32(minor),
    ];
    // A version from the options is written as it was given, even if it is 0.0.
    let validator_version = match program.options.dxil.validator_version {
        Some((major, minor)) => [major, minor],
        None => [1, program.validator_minor.into()],
    };
    let resources = resource_lists(module, program, types);

    let mut named = vec![
        ("llvm.ident", module.md_tuple([compiler])),
        ("dx.version", module.md_i32_tuple([1, minor])),
        (VALIDATOR_VERSION, module.md_i32_tuple(validator_version)),
        ("dx.shaderModel", module.md_tuple(shader_model)),
    ];
    if let Some(resources) = resources {
        named.push((RESOURCES, resources));
    }
    if let Some(state) = view_id_state(module, program) {
        named.push(("dx.viewIdState", state));
    }
    if let Some(annotations) = payload_annotations(module, program, types) {
        named.push(("dx.dxrPayloadAnnotations", annotations));
    }
    for record in entry_point_records(module, program, resources) {
        named.push((ENTRY_POINTS, record));
    }
    module.named_metadata = named;
}

/// Returns the operand of `dx.viewIdState`, which holds one array of words:
///
/// ```text
/// the number of input components
/// for each stream, and then for a hull shader's patch constants or a mesh shader's primitives:
///     the number of output components
///     the mask of the outputs that depend on SV_ViewID, if the shader reads it
///     for each input component, the mask of the outputs that depend on it
/// in a domain shader:
///     the number of patch constant components
///     for each of those, the mask of the outputs that depend on it
/// ```
///
/// There is none in a library, for validator 1.0, or if every word is zero.
fn view_id_state(module: &mut Module, program: &ProgramInfo) -> Option<MdNode> {
    let entry = program.shader_entry()?;
    let state = program.view_id_state.as_ref()?;

    // Only a geometry shader's outputs have any stream but the first.
    let stream = 0;
    let mut words = vec![entry.signatures[SignatureKind::Input].component_count(stream)];
    for outputs in state.output_groups() {
        words.push(outputs.output_components);
        if program.flags.contains(ShaderFlags::VIEW_ID) {
            words.extend(outputs.view_id_mask());
        }
        words.extend(outputs.table(SignatureKind::Input));
    }
    if entry.source.stage == Stage::Domain {
        words.push(entry.signatures[SignatureKind::PatchConstOrPrim].component_count(stream));
        words.extend(state.streams[0].table(SignatureKind::PatchConstOrPrim));
    }
    if program.validator_minor == 0 || words.iter().all(|&word| word == 0) {
        return None;
    }

    let elements: Vec<_> = words.iter().map(|&word| module.const_i32(word)).collect();
    let ty = module.types.array(I32, elements.len() as u32);
    let array = module.intern_constant(ValueKind::Aggregate, ty, &elements);
    let array = module.md_value(array);
    Some(module.md_tuple([array]))
}

/// Returns the operand of `dx.dxrPayloadAnnotations`, which only a library for shader model 6.6 or
/// later has. After a tag, it holds two operands for each `[raypayload]` struct:
///
/// ```text
/// !{i32 0, %struct.Payload undef, !{!{i32 0, i32 access mask}, ... one for each field}, ...}
/// ```
fn payload_annotations(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
) -> Option<MdNode> {
    const STRUCT_TAG: u32 = 0;
    const FIELD_ACCESS_TAG: u32 = 0;

    let payloads = &program.library.payloads;
    let mut operands = vec![module.md_i32(STRUCT_TAG)];
    for (ty, field_accesses) in payloads {
        let ty = types.convert(module, *ty);
        let undef = module.undef(ty);
        let fields: Vec<_> = field_accesses
            .iter()
            .map(|access| module.md_i32_tuple([FIELD_ACCESS_TAG, payload_access_mask(access)]))
            .collect();
        operands.push(module.md_value(undef));
        operands.push(module.md_tuple(fields));
    }

    let is_library = program.stage().is_none();
    if payloads.is_empty() || program.model < PAYLOAD_QUALIFIERS_MODEL || !is_library {
        return None;
    }
    Some(module.md_tuple(operands))
}

/// Encodes the `read` and `write` qualifiers of a payload's field, with four bits for each stage.
fn payload_access_mask(access: &PayloadAccess) -> u32 {
    const READ: u32 = 1;
    const WRITE: u32 = 2;
    /// The stages from the lowest bits up. Ray generation stands for the qualifier `caller`.
    const STAGES: [Stage; 4] = [
        Stage::RayGeneration,
        Stage::ClosestHit,
        Stage::Miss,
        Stage::AnyHit,
    ];

    let mut mask = 0;
    for (position, stage) in STAGES.into_iter().enumerate() {
        let shift = 4 * position;
        if access.read.has(stage) {
            mask |= READ << shift;
        }
        if access.write.has(stage) {
            mask |= WRITE << shift;
        }
    }
    mask
}
