//! Records the capabilities, extensions and decorations that the source asks of SPIR-V by number.
//!
//! These are DXC's "inline SPIR-V" attributes:
//!
//! ```text
//! [[vk::ext_capability(5055), vk::ext_extension("SPV_KHR_shader_clock")]] uint2 clock();
//! [[vk::ext_decorate(30, 2)]] float4 color;
//! ```
//!
//! A capability or an extension is a *requirement*. It holds for the whole module, once anything
//! that has it is lowered. A decoration belongs to one variable, field or instruction. All of them
//! go into the IR's [`InlineSpirv`](crate::ir::InlineSpirv) table, which the back end copies into
//! its output.

use rustc_hash::FxHashSet;

use super::module_lowerer::ModuleLowerer;
use crate::builtins::attributes::Attribute;
use crate::ir::{Context, Decoration, DecorationOperands, GlobalId, Module, Value};
use crate::sema::tree::{Attributes, CheckedAttribute, Expr, ExprKind, Function};
use crate::types::{Object, SpirvOperand, Ty, TyKind, Types};

/// Records the capabilities and extensions among `attributes`.
fn require(cx: &mut Context, attributes: Attributes) {
    let inline = &mut cx.inline;
    for given in attributes.0 {
        match (given.attribute, given.integers) {
            (Attribute::Capability, &[capability])
                if !inline.capabilities.contains(&capability) =>
            {
                inline.capabilities.push(capability);
            }
            (Attribute::Extension, _)
                if !inline.extensions.iter().any(|name| name == given.text) =>
            {
                inline.extensions.push(given.text.into());
            }
            _ => {}
        }
    }
}

/// Records the requirements of a function, of its parameters, and of its locals and statements.
pub fn require_for_function(cx: &mut Context, function: &Function) {
    require(cx, function.specifiers.attributes);
    for param in function.params {
        require(cx, param.specifiers.attributes);
    }
    if let Some(definition) = &function.definition {
        for &attributes in definition.requirements {
            require(cx, attributes);
        }
    }
}

impl ModuleLowerer<'_, '_> {
    /// Records all that the attributes of a global, an input or an output ask for.
    pub fn apply_spirv_attributes(&mut self, cx: &mut Context, id: GlobalId, given: Attributes) {
        require(cx, given);
        let input = given.integer(Attribute::BuiltinInput);
        if let Some(builtin) = input.or(given.integer(Attribute::BuiltinOutput)) {
            cx.inline.builtins.insert(id, builtin);
        }
        let decorations = self.decorations(cx, given);
        if !decorations.is_empty() {
            cx.inline.on_globals.insert(id, decorations);
        }
    }

    /// Records the requirements of the uniforms, and the attributes of the types and the fields
    /// that the finished `module` uses.
    pub fn apply_spirv_attributes_of_types(&mut self, module: &mut Module) {
        let program = self.program;
        for &attributes in &program.requirements {
            require(&mut module.cx, attributes);
        }

        // Most programs have no such attributes, and are spared the search for their types.
        let mut used = None;
        for &(ty, attributes) in &program.type_requirements {
            if used
                .get_or_insert_with(|| self.used_types(module))
                .contains(&ty)
            {
                require(&mut module.cx, attributes);
            }
        }
        for ty in program.types.structs() {
            let id = program.types.as_struct(ty).expect("the type is a struct");
            for (field, specifiers) in (0..).zip(program.field_specifiers[id]) {
                let attributes = specifiers.attributes;
                let has_requirements =
                    attributes.has(Attribute::Capability) || attributes.has(Attribute::Extension);
                if has_requirements
                    && used
                        .get_or_insert_with(|| self.used_types(module))
                        .contains(&ty)
                {
                    require(&mut module.cx, attributes);
                }
                let decorations = self.decorations(&mut module.cx, attributes);
                if !decorations.is_empty() {
                    module.cx.inline.on_fields.insert((id, field), decorations);
                }
            }
        }
    }

    /// The types of a module's variables and values, and all the types that those are made of.
    fn used_types(&self, module: &Module) -> FxHashSet<Ty> {
        let mut pending: Vec<Ty> = module
            .cx
            .globals
            .iter()
            .map(|(_, global)| global.ty)
            .collect();
        for (_, function) in module.functions.iter() {
            pending.extend(function.locals.iter().map(|(_, local)| local.ty));
        }
        // A local that is a constant has no value in any function.
        for (id, local) in self.program.locals.iter() {
            if self.locals[id].is_some() {
                pending.push(local.ty);
            }
        }

        let mut used = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if used.insert(ty) {
                push_parts(&module.cx.types, ty, &mut pending);
            }
        }
        used
    }

    /// Returns the decorations among `attributes`.
    pub fn decorations(&mut self, cx: &mut Context, attributes: Attributes) -> Vec<Decoration> {
        let mut decorations = Vec::new();
        for given in attributes.0 {
            let operands = match given.attribute {
                Attribute::Decorate => DecorationOperands::Literals(given.integers[1..].into()),
                Attribute::DecorateString => DecorationOperands::Strings(string_arguments(given)),
                Attribute::DecorateId => {
                    let ids = given.others.iter().map(|expr| self.id_argument(cx, expr));
                    DecorationOperands::Ids(ids.collect())
                }
                _ => continue,
            };
            let number = given.integers[0];
            decorations.push(Decoration { number, operands });
        }
        decorations
    }

    fn id_argument(&mut self, cx: &mut Context, expr: &Expr) -> Value {
        match expr.kind {
            ExprKind::Constant(bits) => {
                let ty = cx.types.stored(expr.ty);
                cx.constants.scalar(ty.element(), bits)
            }
            ExprKind::Global(specialization_constant) => self.global(cx, specialization_constant),
            _ => unreachable!("the checker folds the arguments of an attribute"),
        }
    }
}

/// Appends the types that the declaration of `ty` names.
fn push_parts(types: &Types, ty: Ty, parts: &mut Vec<Ty>) {
    match types.kind(ty) {
        TyKind::Array(part, _) | TyKind::Reference(part) => parts.push(part),
        TyKind::Object(Object::Pointer(pointee, _)) => parts.push(pointee),
        TyKind::Resource(resource) => parts.push(resource.element),
        TyKind::Struct(id) => parts.extend(types[id].fields.iter().map(|field| field.declared)),
        TyKind::Spirv(index) => {
            let definition = types.spirv_type(index);
            parts.extend(definition.result_of);
            for &operand in &definition.operands {
                if let SpirvOperand::Type(part) = operand {
                    parts.push(part);
                }
            }
        }
        _ => {}
    }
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
