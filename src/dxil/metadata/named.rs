//! The named metadata of a module: its versions, resources, entry points, view ID state and ray
//! payload annotations.

use super::entry_points::{entry_point, flag_property};
use super::resources::resource_lists;
use super::tagged_lists::{tag, tagged_list};
use crate::dxil::abi::TypeConverter;
use crate::dxil::interface::signature::SignatureKind;
use crate::dxil::interface::{EntryInfo, ProgramInfo, ShaderFlags, ViewIdState};
use crate::dxil::llvm::types::I32;
use crate::dxil::llvm::{MdNode, Module, ValueKind};
use crate::ir::PayloadAccess;
use crate::target::Stage;

/// Gives the module its named metadata. `types` must be the converter that has made the module's
/// types so far.
pub fn add_named_metadata(module: &mut Module, program: &ProgramInfo, types: &mut TypeConverter) {
    let model = u32::from(program.model.0);
    let compiler = module.md_string(crate::reflect::PRODUCER);
    let shader_model = [
        module.md_string(program.stage().map_or("lib", Stage::prefix)),
        module.md_i32(6),
        module.md_i32(model),
    ];
    let (major, minor) = program
        .options
        .dxil
        .validator_version
        .unwrap_or((1, program.validator_minor.into()));
    let resources = resource_lists(module, program, types);
    let named = [
        ("llvm.ident", Some(module.md_tuple([compiler]))),
        ("dx.version", Some(module.md_i32_tuple([1, model]))),
        ("dx.valver", Some(module.md_i32_tuple([major, minor]))),
        ("dx.shaderModel", Some(module.md_tuple(shader_model))),
        ("dx.resources", resources),
        ("dx.viewIdState", view_state(module, program)),
        ("dx.dxrPayloadAnnotations", payloads(module, program, types)),
    ];
    module.named_metadata = named
        .into_iter()
        .filter_map(|(name, node)| Some((name, node?)))
        .collect();

    let mut entries: Vec<&EntryInfo> = program.entries.iter().collect();
    entries.sort_by_key(|entry| &module.functions[entry.function as usize].name);
    let library = program.stage().is_none().then(|| {
        let space = program
            .options
            .default_space
            .map(|space| module.md_i32_tuple([space]));
        let properties = [
            flag_property(module, program.flags),
            (tag::DEFAULT_SPACE, space),
        ];
        let fields = [
            None,
            Some(module.md_string("")),
            None,
            resources,
            tagged_list(module, &properties),
        ];
        module.md_tuple(fields)
    });
    let entries: Vec<MdNode> = entries
        .into_iter()
        .map(|entry| entry_point(module, program, entry, resources))
        .collect();
    module.named_metadata.extend(
        library
            .into_iter()
            .chain(entries)
            .map(|entry| ("dx.entryPoints", entry)),
    );
}

/// Each `[raypayload]` struct, and four bits for each stage's access to each of its fields.
fn payloads(
    module: &mut Module,
    program: &ProgramInfo,
    types: &mut TypeConverter,
) -> Option<MdNode> {
    let mask = |&PayloadAccess { read, write }: &PayloadAccess| {
        let stages = (0..).zip([
            Stage::RayGeneration,
            Stage::ClosestHit,
            Stage::Miss,
            Stage::AnyHit,
        ]);
        stages
            .map(|(at, stage)| {
                (u32::from(read.has(stage)) | u32::from(write.has(stage)) << 1) << (4 * at)
            })
            .sum()
    };
    let mut operands = vec![module.md_i32(tag::PAYLOADS)];
    for (ty, fields) in &program.library.payloads {
        let ty = types.convert(module, *ty);
        let (ty, fields): (_, Vec<_>) = (
            module.undef(ty),
            fields
                .iter()
                .map(|it| module.md_i32_tuple([tag::ACCESS, mask(it)]))
                .collect(),
        );
        operands.extend([module.md_value(ty), module.md_tuple(fields)]);
    }
    (operands.len() > 1 && program.model.0 >= 6 && program.stage().is_none())
        .then(|| module.md_tuple(operands))
}

fn view_state(module: &mut Module, program: &ProgramInfo) -> Option<MdNode> {
    let (entry, view_id_state): (_, &ViewIdState) =
        (program.shader_entry()?, program.view_id_state.as_ref()?);
    let mut words = vec![entry.signatures[SignatureKind::Input].component_count(0)];
    for table in view_id_state.output_sets() {
        words.push(table.output_components);
        words.extend(
            table
                .on_view_id()
                .filter(|_| program.flags.contains(ShaderFlags::VIEW_ID))
                .chain(table.on_signature(SignatureKind::Input, 1)),
        );
    }
    if entry.source.stage == Stage::Domain {
        words.push(entry.signatures[SignatureKind::PatchConstOrPrim].component_count(0));
        words.extend(view_id_state.streams[0].on_signature(SignatureKind::PatchConstOrPrim, 1));
    }
    if program.validator_minor == 0 || words.iter().all(|&word| word == 0) {
        return None;
    }
    let words: Vec<_> = words
        .into_iter()
        .map(|word| module.const_i32(word))
        .collect();
    let ty = module.types.array(I32, words.len() as u32);
    let state = module.intern_constant(ValueKind::Aggregate, ty, &words);
    let state = module.md_value(state);
    Some(module.md_tuple([state]))
}
