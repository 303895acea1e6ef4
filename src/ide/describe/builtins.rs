//! Describes what the language provides: functions, types, members, semantics and attributes.

use super::{Summary, markdown};
use crate::builtins::attributes::{AttributeRow, Takes};
use crate::builtins::descriptions::{self, Description};
use crate::builtins::routines::Routine;
use crate::builtins::signature::{Intrinsic, Shapes};
use crate::builtins::{methods, nodes, routines, semantics};
use crate::ide::SymbolKind;
use crate::ir::SystemValue;
use crate::sema::{self, BuiltinEntity, Entity};
use crate::target::{ShaderModel, Stage, Stages, Target};
use crate::types::{Object, Shape, Ty, TyKind, Types};

/// Returns what kind of thing a built-in name stands for.
pub fn kind_of(builtin: BuiltinEntity) -> SymbolKind {
    match builtin {
        BuiltinEntity::Intrinsics(_) | BuiltinEntity::Routine(_) => SymbolKind::Intrinsic,
        BuiltinEntity::Constant(_) | BuiltinEntity::Heap => SymbolKind::Global,
        _ => SymbolKind::BuiltinType,
    }
}

/// Returns what kind of thing an entity is, if its declaration does not tell.
pub fn kind_of_entity(entity: Entity) -> SymbolKind {
    match entity {
        Entity::Namespace(_) => SymbolKind::Namespace,
        Entity::Routine(_) => SymbolKind::Intrinsic,
        Entity::Member(_) => SymbolKind::Field,
        _ if entity.is_type_like() => SymbolKind::TypeAlias,
        _ => SymbolKind::Global,
    }
}

/// Describes a pipeline function with all its overloads.
pub fn describe_routine(routine: &Routine) -> Summary {
    let mut summary = Summary::new(routine.name, SymbolKind::Intrinsic, "");
    for row in routines::overloads(routine) {
        let explanation = explain(row.description(), row.model, row.only_target());
        summary.add_signature(row.named_signature(&Types::default()), explanation);
    }
    summary
}

/// Describes a built-in name, which includes any namespace.
pub fn describe_name(name: &str, native_16bit: bool) -> Option<Summary> {
    let builtin = sema::find_builtin(name, native_16bit)?;
    let types = Types::default();
    let mut summary = Summary::new(name, kind_of(builtin), name);
    match builtin {
        BuiltinEntity::Intrinsics(rows) => {
            for row in rows {
                summary.add_signature(row.named_signature(), explain_intrinsic(row));
            }
        }
        BuiltinEntity::Routine(row) => summary = describe_routine(row),
        BuiltinEntity::Constant(value) => {
            summary.detail = format!("static const uint {name} = {value}")
        }
        BuiltinEntity::Type(ty) if types.name(ty) != name => {
            summary.detail = format!("typedef {} {name}", types.name(ty));
        }
        BuiltinEntity::Struct(row) => {
            let spell = |&(field, ty): &(&str, Ty)| format!("{} {field}; ", types.name(ty));
            let fields: String = row.fields.iter().map(spell).collect();
            summary.detail = format!("struct {name} {{ {fields}}}");
        }
        _ => {}
    }
    Some(summary)
}

fn explain_intrinsic(row: &Intrinsic) -> String {
    let slots = || row.params.iter().chain(&row.result);
    let mut legend = Vec::new();
    if slots().any(|slot| slot.element.is_none()) {
        let shapes = match row.shapes {
            Shapes::Vectors | Shapes::Pairs => ", in a scalar or a vector",
            Shapes::Matrices | Shapes::Squares => ", in a matrix",
            _ => "",
        };
        legend.push(format!(
            "`T` stands for {}{shapes}.",
            row.elements.description()
        ));
    }
    if row.spelling().contains("<>") {
        legend.push("A type with `<>` takes the shape of the arguments.".into());
    }
    let explanation = explain(descriptions::function(row.name), row.model, row.only);
    markdown::paragraphs(vec![explanation, legend.join(" ")])
}

/// Says what a function does, and where it is available.
fn explain(description: Option<&Description>, model: ShaderModel, only: Option<Target>) -> String {
    let mut text = description.map_or("", |row| row.summary).to_owned();
    if model > ShaderModel(0) {
        text += &format!(" It needs shader model {model}.");
    }
    match only {
        Some(Target::Dxil) => text += " Only DXIL has it.",
        Some(Target::Spirv) => text += " Only SPIR-V has it.",
        None => {}
    }
    text
}

/// Describes what may follow a `.` after a value of a type that no file declares.
pub fn describe_members(ty: Ty, types: &Types) -> Vec<Summary> {
    let mut members: Vec<Summary> = Vec::new();
    let mut add_overload = |name: &str, signature, explanation| {
        let position = members.iter().position(|member| member.name == name);
        let position = position.unwrap_or_else(|| {
            members.push(Summary::new(name, SymbolKind::Method, ""));
            members.len() - 1
        });
        members[position].add_signature(signature, explanation);
    };

    match types.kind(ty) {
        TyKind::Resource(resource) => {
            // A signature names types, such as the sampler's, that the shader may not have.
            let mut types = types.clone();
            for method in methods::of(resource) {
                let signature = sema::general_method_signature(method, resource, &mut types);
                let description = descriptions::method(method.name);
                add_overload(
                    method.name,
                    signature,
                    explain(description, method.model, method.only),
                );
            }
        }
        TyKind::Object(Object::Patch { .. }) => {
            members.push(Summary::new("Length", SymbolKind::Field, "uint Length"))
        }
        TyKind::Object(Object::Pointer(pointee, _)) => {
            let head = format!("{} Get", types.name(pointee));
            let explanation = "The value that the pointer points at, which can be assigned to.";
            add_overload(
                "Get",
                descriptions::NamedSignature::new(&head, &[]),
                explanation.into(),
            );
        }
        TyKind::Object(Object::Node(object, record)) => {
            if object.record_scope().is_some() {
                let signature = object.signature_of_get(&format!("{} Get", types.name(record)));
                add_overload("Get", signature, "The record itself, not a copy.".into());
            }
            for row in nodes::methods(object) {
                let explanation = explain(row.description(), row.model, None);
                add_overload(row.name, row.named_signature(types), explanation);
            }
        }
        TyKind::Object(object) => {
            for row in routines::methods(object) {
                add_overload(
                    row.name,
                    row.named_signature(types),
                    explain(row.description(), row.model, row.only_target()),
                );
            }
        }
        TyKind::Struct(id) => {
            for field in &types[id].fields {
                let detail = format!("{} {}", types.name(field.declared), field.name);
                members.push(Summary::new(&field.name, SymbolKind::Field, detail));
            }
        }
        TyKind::Numeric(_, shape) => {
            let names = common_swizzles(shape);
            members.extend(
                names
                    .iter()
                    .filter_map(|name| describe_swizzle(ty, name, types)),
            );
        }
        _ => {}
    }
    members
}

/// Returns the swizzles that are worth offering: each component, and the first few in order.
fn common_swizzles(shape: Shape) -> Vec<String> {
    let mut names = Vec::new();
    if let Shape::Matrix(rows, columns) = shape {
        for row in 0..rows {
            names.extend((0..columns).map(|column| format!("_m{row}{column}")));
        }
        for row in 1..=rows {
            names.extend((1..=columns).map(|column| format!("_{row}{column}")));
        }
        return names;
    }
    for alphabet in ["xyzw", "rgba"] {
        names.extend(alphabet.chars().map(String::from));
        names.extend((2..=alphabet.len()).map(|length| alphabet[..length].into()));
    }
    names
}

/// Describes `name` as a swizzle of the numeric type `ty`, if it is one.
pub fn describe_swizzle(ty: Ty, name: &str, types: &Types) -> Option<Summary> {
    let result = sema::swizzle_type(ty, name)?;
    let detail = format!("{} {name}", types.name(result));
    Some(Summary::new(name, SymbolKind::Swizzle, detail))
}

/// Describes a system value, such as `SV_Position`.
pub fn describe_system_value(value: SystemValue) -> Summary {
    let rule = semantics::rule(value);
    let list = |stages: Stages| {
        let names: Vec<&str> = Stage::all()
            .filter(|&stage| stages.has(stage))
            .map(Stage::name)
            .collect();
        names.join(", ")
    };

    let mut sentences = Vec::new();
    for (role, stages) in [("An input", rule.inputs), ("An output", rule.outputs)] {
        if !stages.is_empty() {
            sentences.push(format!("{role} of these shaders: {}.", list(stages)));
        }
    }
    let detail = format!("{} {}", Types::default().name(rule.ty), value.name());
    Summary {
        markdown: sentences.join(" ") + &explain(None, rule.model, None),
        ..Summary::new(value.name(), SymbolKind::Semantic, detail)
    }
}

/// Describes an attribute by the arguments that it takes.
pub fn describe_attribute(row: &AttributeRow) -> Summary {
    let arguments = match row.takes {
        Takes::Integers(_, 0) | Takes::Anything => String::new(),
        Takes::Integers(least, most) => {
            let spell = |index| if index < least { "uint" } else { "[uint]" };
            let arguments: Vec<&str> = (0..most).map(spell).collect();
            format!("({})", arguments.join(", "))
        }
        Takes::Text => "(string)".into(),
        Takes::NodeId => "(string, [uint])".into(),
        Takes::Signed => "(int)".into(),
        _ => "(…)".into(),
    };
    let detail = if row.name.contains("::") {
        format!("[[{}{arguments}]]", row.name)
    } else {
        format!("[{}{arguments}]", row.name)
    };
    Summary::new(row.name, SymbolKind::Attribute, detail)
}
