//! Generates the book's reference page from the tables of built-in names.

use super::assert_section;
use crate::builtins::attributes::{self, Attribute};
use crate::builtins::methods::{self, Method, Receivers, Role};
use crate::builtins::nodes;
use crate::builtins::routines::{self, Param};
use crate::builtins::signature::{Elements, Intrinsic, Shapes};
use crate::builtins::{intrinsics, refused, semantics};
use crate::ir::SystemValue;
use crate::target::{ShaderModel, Target};
use crate::types::{Resource, Types};

/// A Markdown table with `N` columns.
struct Table<const N: usize>(String);

impl<const N: usize> Table<N> {
    fn new(headings: [&str; N]) -> Self {
        Table(format!(
            "| {} |\n{}|\n",
            headings.join(" | "),
            "|---".repeat(N)
        ))
    }

    fn add(&mut self, cells: [&str; N]) {
        self.0 += &format!("| {} |\n", cells.join(" | "));
    }

    #[track_caller]
    fn assert_is_section(&self, name: &str) {
        assert_section("reference.md", name, &self.0);
    }
}

fn code(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

/// The "Needs" cell: a shader model after 6.0, and the target if only one has the feature.
fn needs(model: ShaderModel, only: Option<Target>) -> String {
    let mut parts = Vec::new();
    if model > ShaderModel(0) {
        parts.push(model.to_string());
    }
    match only {
        Some(Target::Dxil) => parts.push("DXIL".into()),
        Some(Target::Spirv) => parts.push("SPIR-V".into()),
        None => {}
    }
    parts.join(", ")
}

/// Spells `TexelAndLevel` as `texel_and_level`.
fn snake_case(name: impl std::fmt::Debug) -> String {
    let mut text = String::new();
    for letter in format!("{name:?}").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.push(letter.to_ascii_lowercase());
    }
    text
}

/// The names of the flags that are set, as words.
fn flag_names(flags: impl bitflags::Flags) -> String {
    let names = flags
        .iter_names()
        .map(|(name, _)| name.to_lowercase().replace('_', " "));
    names.collect::<Vec<_>>().join(", ")
}

/// What the `T` in an intrinsic's signature may be.
fn allowed_types(intrinsic: &Intrinsic) -> String {
    let shapes = match intrinsic.shapes {
        Shapes::Any => "",
        Shapes::Vectors => "; scalars and vectors",
        Shapes::Pairs => "; vectors of two lanes or four",
        Shapes::Matrices => "; matrices",
        Shapes::Squares => "; square matrices",
        Shapes::Product => "; each operand has its own shape",
    };
    // A parameter without a fixed element type has the type `T`. Without one, the cell is empty
    // unless the row restricts its elements or takes pairs.
    let is_generic = intrinsic.params.iter().any(|slot| slot.element.is_none());
    if is_generic || intrinsic.elements != Elements::Any {
        format!("{}{shapes}", intrinsic.elements.description())
    } else if intrinsic.shapes == Shapes::Pairs {
        shapes.trim_start_matches("; ").into()
    } else {
        String::new()
    }
}

#[test]
fn the_book_lists_every_intrinsic() {
    let mut table = Table::new(["Intrinsic", "`T` holds", "Needs"]);
    for row in intrinsics::TABLE {
        table.add([
            &code(row.spelling()),
            &allowed_types(row),
            &needs(row.model, row.only),
        ]);
    }
    table.assert_is_section("intrinsics");
}

fn method_signature(method: &Method) -> String {
    let spell = |role: &Role| {
        let direction = if role.is_out() { "out " } else { "" };
        format!("{direction}{}", snake_case(role))
    };
    let mut params: Vec<String> = method.required.iter().map(spell).collect();
    for role in method.optional {
        params.push(format!("[{}]", spell(role)));
    }
    format!("`{}({})`", method.name, params.join(", "))
}

#[test]
fn the_book_lists_every_resource_and_method() {
    let mut table = Table::new(["Group", "Types"]);
    for group in Receivers::all().iter() {
        let is_member = |name: &String| {
            Resource::named(name).is_some_and(|resource| Receivers::of(resource) == group)
        };
        let members: Vec<String> = Resource::names().filter(is_member).map(code).collect();
        table.add([&flag_names(group), &members.join(" ")]);
    }
    table.assert_is_section("resources");

    let mut table = Table::new(["Method", "Groups", "Needs"]);
    for row in methods::TABLE {
        table.add([
            &method_signature(row),
            &flag_names(row.receivers),
            &needs(row.model, row.only),
        ]);
    }
    table.assert_is_section("methods");
}

#[test]
fn the_book_lists_every_function_of_the_pipeline() {
    let types = Types::default();
    let spell_param = |param: &Param| match *param {
        Param::In(ty) => types.name(ty),
        Param::Out(ty) => format!("out {}", types.name(ty)),
        Param::Structure => "RaytracingAccelerationStructure".into(),
        Param::Ray => "RayDesc".into(),
        Param::Vertex => "vertex".into(),
        Param::Data => "struct".into(),
        Param::Payload => "inout struct".into(),
        Param::OutData => "out struct".into(),
        Param::Query => "RayQuery".into(),
        Param::HitObject => "dx::HitObject".into(),
    };
    let mut table = Table::new(["Function", "Needs"]);
    for row in routines::TABLE.iter().chain([&nodes::REMAINING_RECURSION]) {
        let receiver = row.receiver.prefix();
        let result = types.name(row.result);
        let params: Vec<String> = row.params.iter().map(spell_param).collect();
        let signature = format!("`{result} {receiver}{}({})`", row.name, params.join(", "));
        table.add([&signature, &needs(row.model, row.only_target())]);
    }
    table.assert_is_section("pipeline");
}

#[test]
fn the_book_lists_every_system_value() {
    let mut table = Table::new(["Semantic", "Type", "Input of", "Output of", "Needs"]);
    for &value in SystemValue::ALL {
        let rule = semantics::rule(value);
        table.add([
            &code(value.name()),
            &code(Types::default().name(rule.ty)),
            &flag_names(rule.inputs),
            &flag_names(rule.outputs),
            &needs(rule.model, None),
        ]);
    }
    table.assert_is_section("semantics");
}

#[test]
fn the_book_lists_every_attribute() {
    let mut table = Table::new(["Attribute", "Stands on", "Effect"]);
    for row in attributes::TABLE {
        let effect = match row.attribute {
            Attribute::Inert => "none",
            Attribute::NoInline => "[a real call](language.md#noinline), where one is possible",
            _ => "as in DXC",
        };
        table.add([&code(row.name), &flag_names(row.sites), effect]);
    }
    table.assert_is_section("attributes");
}

#[test]
fn the_book_lists_every_refused_name() {
    let mut table = Table::new(["Feature", "Names"]);
    for &(feature, names) in refused::FEATURES {
        let names: Vec<String> = names.split(' ').map(code).collect();
        table.add([feature, &names.join(" ")]);
    }
    table.assert_is_section("refused");
}
