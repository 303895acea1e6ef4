//! What the attributes of inline SPIR-V mean on a variable or a typedef.
//!
//! ```text
//! [[vk::ext_storage_class(5338)]] static Payload payload;     a variable in that storage class
//! [[vk::ext_builtin_input(24)]] static const uint3 groups;    a built-in variable
//! using Byte [[vk::ext_capability(39)]] = vk::SpirvType<…>;   a requirement
//! ```
//!
//! A *requirement* is a capability or an extension. The module declares it only if it has the thing
//! that asks for it, so each is recorded with that function or type, for lowering to find.

use super::DeclChecker;
use super::bindings::make_binding;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::{Attribute, Sites};
use crate::ir::BufferOrigin;
use crate::sema::bodies::Statements;
use crate::sema::context::CheckResult;
use crate::sema::model::Entity;
use crate::sema::tree::{Attributes, Expr, ExprKind, GlobalId, Stmt, Storage};
use crate::syntax::ast::{self, Ident, Modifiers, TypeKind};
use crate::types::{Ty, TyKind};

// SPIR-V's numbers for three storage classes.
const INPUT_CLASS: u32 = 1;
const OUTPUT_CLASS: u32 = 3;
const FUNCTION_CLASS: u32 = 7;

/// Returns the storage class that a variable's attributes give it. The class `Function` counts as
/// none, since it is that of an ordinary variable.
pub(super) fn spirv_storage_class(attributes: Attributes) -> Option<u32> {
    if attributes.has(Attribute::BuiltinInput) {
        Some(INPUT_CLASS)
    } else if attributes.has(Attribute::BuiltinOutput) {
        Some(OUTPUT_CLASS)
    } else {
        let class = attributes.integer(Attribute::StorageClass);
        class.filter(|&class| class != FUNCTION_CLASS)
    }
}

/// The storage classes `UniformConstant`, `Uniform` and `StorageBuffer`. A resource that names one
/// of them is declared like any other, in the class that its type needs.
const DESCRIPTOR_CLASSES: [u32; 3] = [0, 2, 12];

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the attributes of a local variable or a static member. Only those of inline SPIR-V,
    /// which are named `vk::ext_…`, could change the module, so the rest are skipped.
    pub(super) fn check_inline_spirv_attributes(
        &mut self,
        written: &[ast::Attribute<'a>],
    ) -> Attributes<'a> {
        let mut inline_spirv = Vec::new();
        for attribute in written {
            if self.cx.symbols[attribute.name.ident.name].starts_with("ext_") {
                inline_spirv.push(*attribute);
            }
        }
        self.check_attributes(&inline_spirv, Sites::GLOBAL)
    }

    /// Records requirements that hold wherever the current function is used. Outside functions they
    /// always hold.
    pub fn note_requirements(&mut self, attributes: Attributes<'a>) {
        if attributes.0.is_empty() {
            return;
        }
        if self.cx.in_function() {
            self.body.requirements.push(attributes);
        } else {
            self.cx.model.program.requirements.push(attributes);
        }
    }

    /// Records the attributes of a typedef. As in DXC, they hold for each variable that is declared
    /// with its name. An inline SPIR-V type needs them however it is named.
    pub(super) fn note_typedef_attributes(&mut self, name: Ident, ty: Ty, given: Attributes<'a>) {
        if given.0.is_empty() {
            return;
        }
        let element = self.types().innermost(ty);
        if let TyKind::Spirv(_) = self.types().kind(element) {
            self.cx
                .model
                .program
                .type_requirements
                .push((element, given));
        } else {
            let typedefs = &mut self.cx.model.program.typedef_requirements;
            typedefs.insert((name.name, element), given);
        }
    }

    /// Records the requirements of a variable's typedef, if it is `written` with one that has some.
    pub(super) fn note_requirements_of_typedef(&mut self, written: &ast::Type, ty: Ty) {
        let typedefs = &self.cx.model.program.typedef_requirements;
        if !typedefs.is_empty()
            && let TypeKind::Named(path) = written.kind
            && let Some(&attributes) = typedefs.get(&(path.ident.name, self.types().innermost(ty)))
        {
            self.note_requirements(attributes);
        }
    }

    /// Declares a variable that its attributes put in a storage class. SPIR-V has such variables
    /// only outside functions, so a local becomes a global too.
    ///
    /// `out` is given only for a local. It is the enclosing block, which gets the initialization.
    pub(super) fn declare_inline_spirv_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
        storage_class: u32,
        out: Option<&mut Statements<'a>>,
    ) -> CheckResult<()> {
        self.validate_vulkan_attributes(&variable)?;
        self.check_builtin_direction(variable.attributes)?;

        let is_static = variable.modifiers.contains(Modifiers::STATIC);
        let is_uniform = !is_static && out.is_none();
        let contents = self.types().contents(variable.qualified.ty);
        if contents.has_resources || contents.has_node_objects {
            if is_uniform && DESCRIPTOR_CLASSES.contains(&storage_class) {
                return self.declare_uniform_variable(variable);
            }
            let feature = "a resource in this storage class";
            return self
                .cx
                .fail(Diagnostic::unsupported(variable.name.span, feature));
        }

        let init = if is_uniform || storage_class == INPUT_CLASS {
            let reason = "the variable's storage class gives it its value";
            self.warn_of_ignored_initializer(&mut variable, reason)?;
            None
        } else {
            self.check_variable_initializer(&mut variable)?
        };
        let mut binding = None;
        if is_uniform {
            let annotations = self.check_annotations(variable.declarator.annotations);
            let register = annotations.registers.last().copied();
            let asked = make_binding(register, variable.attributes, BufferOrigin::Variable);
            binding = Some(Box::new(asked));
        }
        let id = self.add_global(&variable, Storage::Inline(storage_class, binding));
        self.cx.declare_name(variable.name, Entity::Global(id));

        let Some(init) = init else {
            return Ok(());
        };
        match out {
            Some(out) if is_static => out.push(Stmt::InitializeOnce(id, init)),
            Some(out) => out.push(Stmt::Expr(self.assignment_to_global(id, init))),
            // The assignment initializes a hidden static, so that it runs in its turn among those.
            None => {
                let storage = Storage::Static {
                    init: Some(self.assignment_to_global(id, init)),
                    has_effects: true,
                };
                variable.attributes = Attributes::default();
                self.add_global(&variable, storage);
            }
        }
        Ok(())
    }

    fn assignment_to_global(&self, id: GlobalId, value: &'a Expr<'a>) -> &'a Expr<'a> {
        let assignable = true;
        let target = self
            .cx
            .lvalue(ExprKind::Global(id), value.ty, value.span, assignable);
        self.cx
            .rvalue(ExprKind::Assign(target, value), value.ty, value.span)
    }

    /// As in DXC, a file may declare one built-in variable as an input or as an output, not as
    /// both.
    fn check_builtin_direction(&mut self, attributes: Attributes<'a>) -> CheckResult<()> {
        let mut is_builtin = false;
        for given in attributes.0 {
            if !matches!(
                given.attribute,
                Attribute::BuiltinInput | Attribute::BuiltinOutput
            ) {
                continue;
            }
            if std::mem::replace(&mut is_builtin, true) {
                let message = "a variable can stand for only one built-in input or output";
                return self.cx.error(Code::InvalidAttribute, given.span, message);
            }

            let number = given.integers[0];
            let declared = self.cx.model.builtins.spirv_variables.entry(number);
            let (direction, span) = *declared.or_insert((given.attribute, given.span));
            if direction != given.attribute {
                let message = format!("built-in {number} is both an input and an output");
                let error = Diagnostic::error(Code::InvalidAttribute, given.span, message);
                return self.cx.fail(error.related(span, "first declared here"));
            }
        }
        Ok(())
    }

    /// Whether a type holds only numbers and inline SPIR-V types. Groupshared memory has no fixed
    /// layout, so it can hold those even if they have no size.
    pub fn holds_numbers_or_spirv_types(&self, ty: Ty) -> bool {
        let types = self.types();
        match types.kind(types.innermost(ty)) {
            TyKind::Spirv(_) => true,
            TyKind::Struct(id) if types.contents(ty).has_objects => {
                let mut fields = types[id].fields.iter();
                fields.all(|field| self.holds_numbers_or_spirv_types(field.declared))
            }
            _ => self.cx.model.is_storable(ty),
        }
    }
}
