//! Generates the book's reference from the built-in tables.

use super::book::assert_section;
use crate::builtins::attributes::{self, Attribute};
use crate::builtins::methods::{self, Method, Receivers, Role};
use crate::builtins::routines::{self, Param};
use crate::builtins::signature::{Elements, Shapes};
use crate::builtins::{intrinsics, refused, semantics};
use crate::ir::SystemValue;
use crate::target::{ShaderModel, Target};
use crate::types::{Resource, Types};

fn table(heading: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let rule = "|---".repeat(heading.matches('|').count() + 1);
    format!(
        "| {heading} |\n{rule}|\n{}",
        rows.map(|cells| format!("| {} |\n", cells.join(" | ")))
            .collect::<String>()
    )
}

fn needs(model: ShaderModel, only: Option<Target>) -> String {
    let model = (model.0 > 0).then(|| model.to_string());
    let only = only.map(|target| {
        if target == Target::Dxil {
            "DXIL"
        } else {
            "SPIR-V"
        }
        .into()
    });
    model
        .into_iter()
        .chain(only)
        .collect::<Vec<String>>()
        .join(", ")
}

/// `TexelAndLevel` as `texel_and_level`.
fn words(name: impl std::fmt::Debug) -> String {
    let name = format!("{name:?}");
    let spell = |(at, letter): (usize, char)| {
        format!(
            "{}{}",
            if at > 0 && letter.is_uppercase() {
                "_"
            } else {
                ""
            },
            letter.to_lowercase()
        )
    };
    name.char_indices().map(spell).collect()
}

fn flag_names(flags: impl bitflags::Flags) -> String {
    flags
        .iter_names()
        .map(|(name, _)| name.to_lowercase().replace('_', " "))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn the_book_lists_every_intrinsic() {
    let rows = intrinsics::TABLE.iter().map(|row| {
        let shapes = match row.shapes {
            Shapes::Any => "",
            Shapes::Vectors => "; scalars and vectors",
            Shapes::Pairs => "; vectors of two lanes or four",
            Shapes::Matrices => "; matrices",
            Shapes::Squares => "; square matrices",
            Shapes::Product => "; each operand has its own shape",
        };
        let is_generic = row.params.iter().any(|slot| slot.element.is_none());
        let elements = if is_generic || row.elements != Elements::Any {
            format!("{}{shapes}", row.elements.description())
        } else if row.shapes == Shapes::Pairs {
            shapes.trim_start_matches("; ").into()
        } else {
            String::new()
        };
        vec![
            format!("`{}`", row.spelling()),
            elements,
            needs(row.model, row.only),
        ]
    });
    assert_section(
        "reference.md",
        "intrinsics",
        &table("Intrinsic | `T` holds | Needs", rows),
    );
}

fn signature(method: &Method) -> String {
    let spell = |role: &Role| format!("{}{}", if role.is_out() { "out " } else { "" }, words(role));
    let optional = method
        .optional
        .iter()
        .map(|role| format!("[{}]", spell(role)));
    format!(
        "`{}({})`",
        method.name,
        method
            .required
            .iter()
            .map(spell)
            .chain(optional)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

#[test]
fn the_book_lists_every_resource_and_method() {
    let groups = Receivers::all().iter().map(|group| {
        let is_member = |name: &String| {
            Resource::named(name).is_some_and(|resource| Receivers::of(resource) == group)
        };
        vec![
            flag_names(group),
            Resource::names()
                .filter(is_member)
                .map(|name| format!("`{name}`"))
                .collect::<Vec<_>>()
                .join(" "),
        ]
    });
    assert_section("reference.md", "resources", &table("Group | Types", groups));
    let rows = methods::TABLE.iter().map(|row| {
        vec![
            signature(row),
            flag_names(row.receivers),
            needs(row.model, row.only),
        ]
    });
    assert_section(
        "reference.md",
        "methods",
        &table("Method | Groups | Needs", rows),
    );
}

#[test]
fn the_book_lists_every_function_of_the_pipeline() {
    let types = Types::default();
    let rows = routines::TABLE.iter().map(|row| {
        let param = |param: &Param| match *param {
            Param::In(ty) => types.name(ty),
            Param::Out(ty) => format!("out {}", types.name(ty)),
            Param::Structure => "RaytracingAccelerationStructure".into(),
            Param::Ray => "RayDesc".into(),
            Param::Vertex => "vertex".into(),
            Param::Data => "struct".into(),
            Param::Payload => "inout struct".into(),
        };
        let (owner, params) = (
            ["", "stream.", "query."][row.receiver as usize],
            row.params.iter().map(param),
        );
        let params = params.collect::<Vec<_>>().join(", ");
        vec![
            format!("`{} {owner}{}({params})`", types.name(row.result), row.name),
            needs(row.model, None),
        ]
    });
    assert_section("reference.md", "pipeline", &table("Function | Needs", rows));
}

#[test]
fn the_book_lists_every_system_value_and_attribute() {
    let rows = SystemValue::ALL.iter().map(|&value| {
        let rule = semantics::rule(value);
        let (name, ty) = (
            format!("`{}`", value.name()),
            format!("`{}`", Types::default().name(rule.ty)),
        );
        vec![
            name,
            ty,
            flag_names(rule.inputs),
            flag_names(rule.outputs),
            needs(rule.model, None),
        ]
    });
    assert_section(
        "reference.md",
        "semantics",
        &table("Semantic | Type | Input of | Output of | Needs", rows),
    );
    let rows = attributes::TABLE.iter().map(|row| {
        let effect = if row.attribute == Attribute::Inert {
            "none"
        } else {
            "as in DXC"
        };
        vec![
            format!("`{}`", row.name),
            flag_names(row.sites),
            effect.into(),
        ]
    });
    assert_section(
        "reference.md",
        "attributes",
        &table("Attribute | Stands on | Effect", rows),
    );
}

#[test]
fn the_book_lists_every_refused_name() {
    let quoted = |names: &str| {
        names
            .split(' ')
            .map(|name| format!("`{name}`"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let rows = refused::FEATURES
        .iter()
        .map(|&(feature, names)| vec![feature.into(), quoted(names)]);
    assert_section("reference.md", "refused", &table("Feature | Names", rows));
}
