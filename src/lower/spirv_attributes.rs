//! Records the capabilities, extensions and decorations that the source asks of SPIR-V by number.
//!
//! These are DXC's "inline SPIR-V" attributes:
//!
//! ```text
//! [[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock")]] uint2 clock();
//! [[vk::ext_decorate(30, 2)]] float4 color;
//! ```
//!
//! A capability or an extension holds for the whole module, once anything that has it is lowered. A
//! decoration belongs to one global, field or instruction. All of them go into the IR's
//! [`InlineSpirv`](crate::ir::InlineSpirv) table, which the back end copies into its output.

use crate::builtins::attributes::Attribute;
use crate::ir::{Context, Decoration, DecorationOperands, GlobalId, Value};
use crate::sema::Program;
use crate::sema::tree::{Attributes, CheckedAttribute, Expr, ExprKind, Function};

/// SPIR-V's number for the `BuiltIn` decoration.
const BUILT_IN_DECORATION: u32 = 11;

pub fn apply_to_global(cx: &mut Context, global: GlobalId, attributes: Attributes) {
    let decorations = apply(cx, attributes);
    if !decorations.is_empty() {
        cx.inline.on_globals.insert(global, decorations);
    }
}

/// Records the capabilities and extensions on a function and on its parameters. Their decorations
/// are dropped here: those go on an entry point's inputs and outputs, or on an inline instruction.
pub fn apply_to_function(cx: &mut Context, function: &Function) {
    apply(cx, function.specifiers.attributes);
    for param in function.params {
        apply(cx, param.specifiers.attributes);
    }
}

/// Records the attributes of every type, field, local and uniform, whether it is used or not.
pub fn apply_to_types(program: &Program, cx: &mut Context) {
    // The checker has gathered the attributes of the types, the locals and the uniforms here.
    for &attributes in &program.requirements {
        apply(cx, attributes);
    }
    let types = &program.types;
    for id in types.structs().filter_map(|ty| types.as_struct(ty)) {
        for (field, specifiers) in program.field_specifiers[id].iter().enumerate() {
            let decorations = apply(cx, specifiers.attributes);
            if !decorations.is_empty() {
                cx.inline.on_fields.insert((id, field as u32), decorations);
            }
        }
    }
}

/// Records the capabilities and extensions among `attributes`, and returns the decorations.
pub fn apply(cx: &mut Context, attributes: Attributes) -> Vec<Decoration> {
    let mut decorations = Vec::new();
    for given in attributes.0 {
        match (given.attribute, given.integers) {
            (Attribute::Capability, &[capability]) => {
                if !cx.inline.capabilities.contains(&capability) {
                    cx.inline.capabilities.push(capability);
                }
            }
            (Attribute::Extension, _) => {
                if !cx.inline.extensions.iter().any(|known| known == given.text) {
                    cx.inline.extensions.push(given.text.into());
                }
            }
            _ => {
                if let Some(decoration) = decoration(cx, given) {
                    decorations.push(decoration);
                }
            }
        }
    }
    decorations
}

/// Returns `None` if the attribute is not a decoration.
fn decoration(cx: &mut Context, given: &CheckedAttribute) -> Option<Decoration> {
    let (number, operands) = match (given.attribute, given.integers) {
        (Attribute::Decorate, &[number, ref literals @ ..]) => {
            (number, DecorationOperands::Literals(literals.into()))
        }
        (Attribute::DecorateId, &[number]) => {
            let ids = given.others.iter().map(|expr| constant_argument(cx, expr));
            (number, DecorationOperands::Ids(ids.collect()))
        }
        (Attribute::DecorateString, &[number]) => {
            (number, DecorationOperands::Strings(string_arguments(given)))
        }
        (Attribute::BuiltinInput | Attribute::BuiltinOutput, builtin) => (
            BUILT_IN_DECORATION,
            DecorationOperands::Literals(builtin.into()),
        ),
        _ => return None,
    };
    Some(Decoration { number, operands })
}

fn constant_argument(cx: &mut Context, expr: &Expr) -> Value {
    let ExprKind::Constant(bits) = expr.kind else {
        unreachable!("the checker folds the arguments of an attribute")
    };
    let ty = cx.types.stored(expr.ty);
    cx.constants.scalar(ty.element(), bits)
}

/// The strings that follow an attribute's leading integer.
pub fn string_arguments(given: &CheckedAttribute) -> Vec<String> {
    let mut strings = Vec::new();
    for argument in given.others {
        if let ExprKind::Text(text) = argument.kind {
            strings.push(text.into());
        }
    }
    strings
}
