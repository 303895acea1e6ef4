//! The rules that refuse an entry point which has a meaning, but is wrong. They add nothing to the module.

use super::linker::Linker;
use super::reach;
use super::settings::error;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::builtins::attributes::Attribute;
use crate::sema::tree::{Function, FunctionId};
use crate::syntax::ast::Modifiers;
use crate::target::{Options, ShaderModel, Stage, Stages, Target};
use crate::types::{Ty, Types};

/// The attributes that Direct3D allows on only some stages.
const STAGE_ATTRIBUTES: [(Attribute, Stages); 11] = [
    (Attribute::ClipPlanes, Stages::VERTEX),
    (Attribute::Domain, Stages::HULL.union(Stages::DOMAIN)),
    (Attribute::EarlyDepthStencil, Stages::PIXEL),
    (Attribute::Instance, Stages::GEOMETRY),
    (Attribute::MaxTessFactor, Stages::HULL),
    (Attribute::MaxVertexCount, Stages::GEOMETRY),
    (Attribute::NumThreads, Stages::GROUPS),
    (Attribute::OutputControlPoints, Stages::HULL),
    (Attribute::OutputTopology, Stages::HULL.union(Stages::MESH)),
    (Attribute::Partitioning, Stages::HULL),
    (Attribute::PatchConstantFunc, Stages::HULL),
];

/// A mesh shader has at most one parameter with each of these.
const MESH_KEYWORDS: [(Modifiers, &str); 4] = [
    (Modifiers::VERTICES, "vertices"),
    (Modifiers::INDICES, "indices"),
    (Modifiers::PRIMITIVES, "primitives"),
    (Modifiers::PAYLOAD, "payload"),
];

pub fn check_entry(function: &Function, stage: Stage, options: &Options) -> Result<()> {
    if options.target == Target::Dxil {
        check_attributes(function, stage, options)?;
    }
    if let Some(given) = function.specifiers.attributes.get(Attribute::WaveSize) {
        if stage != Stage::Compute {
            return error(given.span, "`WaveSize` is only for compute shaders");
        } else if options.profile.model < ShaderModel(6) {
            return error(given.span, "`WaveSize` needs shader model 6.6 or later");
        }
    }
    let has = |keyword| {
        function
            .params
            .iter()
            .any(|param| param.specifiers.modifiers.contains(keyword))
    };
    if stage == Stage::Mesh
        && options.target == Target::Spirv
        && has(Modifiers::VERTICES)
        && !has(Modifiers::INDICES)
    {
        return error(
            function.name.span,
            "a mesh shader that has `vertices` needs `indices` too",
        );
    }
    for (keyword, name) in MESH_KEYWORDS {
        // Vulkan's mesh shaders may spread their vertices and primitives over several arrays.
        let may_repeat = options.target == Target::Spirv
            && keyword.intersects(Modifiers::VERTICES | Modifiers::PRIMITIVES);
        let mut params = function
            .params
            .iter()
            .filter(|param| param.specifiers.modifiers.contains(keyword));
        if let Some(second) = params
            .nth(1)
            .filter(|_| stage == Stage::Mesh && !may_repeat)
        {
            return error(
                second.span,
                format!("a mesh shader has only one `{name}` parameter"),
            );
        }
    }
    Ok(())
}

fn check_attributes(function: &Function, stage: Stage, options: &Options) -> Result<()> {
    let attributes = function.specifiers.attributes;
    if let Some(given) = attributes
        .get(Attribute::RootSignature)
        .filter(|_| Stages::RAYS.has(stage))
    {
        let error = Diagnostic::error(
            Code::EntryPoint,
            given.span,
            "a ray tracing stage cannot have `[RootSignature]`",
        );
        return Err(error
            .help("use a `GlobalRootSignature` or a `LocalRootSignature` subobject")
            .into());
    }
    // In a library, DXC ignores the attributes of other stages.
    if options.profile.stage().is_none() {
        return Ok(());
    }
    for (attribute, stages) in STAGE_ATTRIBUTES {
        if let Some(given) = attributes.get(attribute).filter(|_| !stages.has(stage)) {
            return error(
                given.span,
                format!(
                    "{} cannot have `[{}]`",
                    stage.description(),
                    attribute.name()
                ),
            );
        }
    }
    Ok(())
}

/// In DXIL a hull shader and its patch function are two programs, so neither can call the other.
pub fn check_hull(linker: &Linker, hull: FunctionId, patch: FunctionId) -> Result<()> {
    for (caller, callee) in [(hull, patch), (patch, hull)] {
        if let Some(span) = reach::find_call(linker.program, caller, callee) {
            return error(
                span,
                "a hull shader and its patch function cannot call each other",
            );
        }
    }
    Ok(())
}

/// Where access qualifiers are in force, a payload must have them.
pub fn check_payload_use(linker: &Linker, types: &Types, ty: Ty, span: Span) -> Result<()> {
    if !linker.options.has_payload_qualifiers() || linker.program.payloads.contains(&ty) {
        return Ok(());
    }
    let message = format!(
        "the payload `{}` needs `[raypayload]`, and `read(…)` and `write(…)` on its fields",
        types.name(ty)
    );
    let error = Diagnostic::error(Code::InvalidAnnotation, span, message);
    Err(error
        .help("to do without access qualifiers, pass `-disable-payload-qualifiers`")
        .into())
}

/// Each field of a `[raypayload]` struct has qualifiers of its own, or is such a struct itself.
pub fn check_payload_fields(linker: &Linker, types: &Types) -> Result<()> {
    let payloads = &linker.program.payloads;
    for id in payloads.iter().filter_map(|&ty| types.as_struct(ty)) {
        for (field, specifiers) in types[id]
            .fields
            .iter()
            .zip(linker.program.field_specifiers[id])
        {
            let fault = match (specifiers.has_access, payloads.contains(&field.ty)) {
                (false, false) => {
                    "needs `read(…)` and `write(…)`, as every field of a payload does"
                }
                (true, true) => {
                    "is a payload itself, so its own fields say who reads and writes it"
                }
                _ => continue,
            };
            return Err(Diagnostic::error(
                Code::InvalidAnnotation,
                field.span,
                format!("`{}` {fault}", field.name),
            )
            .into());
        }
    }
    Ok(())
}
