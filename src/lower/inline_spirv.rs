//! The `vk::ext_…` attributes: instructions, decorations, capabilities and modes that the source gives by number.

use super::body::Body;
use super::linker::Linker;
use crate::base::Span;
use crate::builtins::attributes::Attribute;
use crate::ir::{
    Args, Context, Decoration, DecorationOperands, GlobalId, InlineInstruction, Op, Value, Vulkan,
};
use crate::sema::tree::{Attributes, Call, CheckedAttribute, Direction, Expr, ExprKind, Function};
use crate::types::Ty;

/// SPIR-V's number for the decoration.
const BUILT_IN: u32 = 11;

fn texts(given: &CheckedAttribute) -> Vec<String> {
    given
        .others
        .iter()
        .filter_map(|text| {
            if let ExprKind::Text(text) = text.kind {
                Some(text.into())
            } else {
                None
            }
        })
        .collect()
}

/// Notes the capabilities and extensions among the attributes, and gives the decorations.
fn read(cx: &mut Context, attributes: Attributes) -> Vec<Decoration> {
    let mut decorations = Vec::new();
    for given in attributes.0 {
        let mut constant = |expr: &&Expr| {
            let (ExprKind::Constant(bits), ty) = (expr.kind, cx.types.stored(expr.ty)) else {
                unreachable!("the checker folds it")
            };
            cx.constants.scalar(ty.element(), bits)
        };
        let (number, operands) = match (given.attribute, given.integers) {
            (Attribute::Decorate, &[number, ref literals @ ..]) => {
                (number, DecorationOperands::Literals(literals.into()))
            }
            (Attribute::DecorateId, &[number]) => (
                number,
                DecorationOperands::Ids(given.others.iter().map(&mut constant).collect()),
            ),
            (Attribute::DecorateString, &[number]) => {
                (number, DecorationOperands::Strings(texts(given)))
            }
            (Attribute::BuiltinInput | Attribute::BuiltinOutput, which) => {
                (BUILT_IN, DecorationOperands::Literals(which.into()))
            }
            (Attribute::Capability, &[capability])
                if !cx.inline.capabilities.contains(&capability) =>
            {
                cx.inline.capabilities.push(capability);
                continue;
            }
            (Attribute::Extension, _)
                if !cx.inline.extensions.iter().any(|known| known == given.text) =>
            {
                cx.inline.extensions.push(given.text.into());
                continue;
            }
            _ => continue,
        };
        decorations.push(Decoration { number, operands });
    }
    decorations
}

pub fn decorate(cx: &mut Context, global: GlobalId, attributes: Attributes) {
    let decorations = read(cx, attributes);
    if !decorations.is_empty() {
        cx.inline.on_globals.insert(global, decorations);
    }
}

/// What a function asks for by being reached.
pub fn require(cx: &mut Context, function: &Function) {
    read(cx, function.specifiers.attributes);
    function
        .params
        .iter()
        .for_each(|param| _ = read(cx, param.specifiers.attributes));
}

/// What the types, their fields and the variables that are no globals of the module ask for.
pub fn decorate_types(linker: &Linker, cx: &mut Context) {
    for &attributes in &linker.program.requirements {
        read(cx, attributes);
    }
    for id in cx
        .types
        .structs()
        .filter_map(|ty| cx.types.as_struct(ty))
        .collect::<Vec<_>>()
    {
        for (specifiers, field) in linker.program.field_specifiers[id].iter().zip(0..) {
            let decorations = read(cx, specifiers.attributes);
            cx.inline
                .on_fields
                .extend((!decorations.is_empty()).then_some(((id, field), decorations)));
        }
    }
}

/// `[[vk::spvexecutionmode]]` on an entry point.
pub fn enter(body: &mut Body, attributes: Attributes) {
    for given in attributes
        .0
        .iter()
        .filter(|given| given.attribute == Attribute::ExecutionMode)
    {
        let mode = body.b.uint(given.integers[0]);
        body.at(given.span)
            .perform(Op::Vulkan(Vulkan::ExecutionMode), &[mode]);
    }
}

impl<'a> Body<'_, '_, 'a> {
    /// A call of a function with `[[vk::ext_instruction]]`.
    pub fn instruction(
        &mut self,
        function: &Function<'a>,
        given: &CheckedAttribute,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let (mut operands, mut copies) = (Args::new(), Vec::new());
        for (param, arg) in function.params.iter().zip(call.args) {
            if arg.direction == Direction::In
                && !param.specifiers.attributes.has(Attribute::Reference)
            {
                operands.push(self.value(arg.expr));
                continue;
            }
            let (place, ty) = (self.place(arg.expr), self.stored(arg.ty));
            operands.push(
                self.reference(&place)
                    .filter(|&it| self.b.ty(it) == ty.reference())
                    .unwrap_or_else(|| {
                        let copy = self.copy_in(&place, ty, arg.direction);
                        copies.extend(arg.expr.assignable.then_some((copy, place, arg.expr)));
                        copy
                    }),
            );
        }
        let instruction = InlineInstruction {
            opcode: given.integers[0],
            set: texts(given).pop().filter(|set| !set.is_empty()),
            literals: function
                .params
                .iter()
                .map(|param| param.specifiers.attributes.has(Attribute::Literal))
                .collect(),
            decorations: read(self.b.cx, function.specifiers.attributes),
        };
        let op = Op::Inline(self.b.cx.inline.instructions.push(instruction));
        let inst = self.at(span).call(op, &operands, ty);
        self.finish_call(inst, copies)
    }
}
