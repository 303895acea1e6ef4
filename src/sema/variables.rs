//! Local, static and groupshared variables.

use super::rules::Declaration;
use super::scopes::{Declared, Entity, ScopeId, Wanted};
use super::statements::Statements;
use super::tree::{Attributes, Expr, ExprKind, Global, GlobalId, Local, Stmt, Storage};
use super::type_syntax::Qualified;
use super::{Checked, Checker, Reported};
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::Attribute;
use crate::syntax::ast::{self, Ident, Modifiers, TypeKind};
use crate::target::Target;
use crate::types::Ty;

/// One declarator with the type that it gives.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: Ident,
    pub qualified: Qualified,
    pub modifiers: Modifiers,
    pub declarator: &'a ast::Declarator<'a>,
    /// Its type depends on a template's parameters.
    pub is_dependent: bool,
    /// Of a global.
    pub attributes: Attributes<'a>,
}

/// The SPIR-V storage class that a global's attributes give it.
fn storage_class(attributes: Attributes) -> Option<u32> {
    const INPUT: u32 = 1;
    const OUTPUT: u32 = 3;
    let built_in = |attribute, class| attributes.has(attribute).then_some(class);
    attributes
        .integer(Attribute::StorageClass)
        .or(built_in(Attribute::BuiltinInput, INPUT))
        .or(built_in(Attribute::BuiltinOutput, OUTPUT))
}

impl<'a> Checker<'a, '_> {
    /// Runs `declare` on each declarator. A name whose declaration fails is still declared, so that its uses are quiet.
    pub(super) fn each_variable(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        mut declare: impl FnMut(&mut Self, Variable<'a>) -> Checked<()>,
    ) -> Checked<()> {
        if let (Some(ident), []) = (written.plain_name(), declarators)
            && self.try_name(ident.name, Wanted::TypeOrNamespace).is_none()
        {
            self.scopes.declare(
                ident.name,
                Declared {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
            return self.error(
                Code::NotAType,
                ident.span,
                format!("expected a type before `{}`", &self.symbols[ident.name]),
            );
        }
        let is_deduced = self.is_auto(written);
        let (base, is_dependent) = self.noting_dependence(|this| {
            if is_deduced {
                Ok(Ty::VOID.into())
            } else {
                this.resolve_type(written)
            }
        });
        let names_nothing = matches!(
            written.kind,
            TypeKind::Named(_) | TypeKind::Struct(ast::Struct { name: None, .. })
        );
        if declarators.is_empty() && names_nothing && base.is_ok() {
            self.report(
                Diagnostic::warning(
                    Warning::MissingDeclarations,
                    written.span,
                    "this declares nothing",
                )
                .help("give it a name"),
            );
        }
        declarators
            .iter()
            .fold(base.map(drop), |outcome, declarator| {
                let name = declarator.name.map_or_else(
                    || Ident {
                        name: self.symbols.intern(""),
                        span: declarator.span,
                    },
                    |path| path.ident,
                );
                let (qualified, has_dependent_part) =
                    self.noting_dependence(|this| match is_deduced {
                        true => this.deduced_type(written, declarator),
                        false => {
                            base.and_then(|base| this.with_dimensions(base, declarator.dimensions))
                        }
                    });
                let (is_dependent, modifiers) =
                    (is_dependent || has_dependent_part, written.modifiers);
                let declared = qualified.and_then(|qualified| {
                    declare(
                        self,
                        Variable {
                            name,
                            qualified,
                            modifiers,
                            declarator,
                            is_dependent,
                            attributes: Attributes::default(),
                        },
                    )
                });
                if declared.is_err() && self.scopes.here(name.name, Wanted::Anything).is_none() {
                    self.declare(name, Entity::Invalid);
                }
                declared.and(outcome)
            })
    }

    fn is_auto(&mut self, written: &ast::Type<'a>) -> bool {
        let Some(Ident { name, .. }) = written.plain_name() else {
            return false;
        };
        &self.symbols[name] == "auto" && self.try_name(name, Wanted::TypeOrNamespace).is_none()
    }

    /// The type of an `auto` variable. Its initializer is checked again when it is declared.
    fn deduced_type(
        &mut self,
        written: &ast::Type<'a>,
        declarator: &ast::Declarator<'a>,
    ) -> Checked<Qualified> {
        let Some(init) = declarator.init.filter(|_| declarator.dimensions.is_empty()) else {
            return self.error(
                Code::InvalidDeclaration,
                declarator.span,
                "an `auto` variable is a name with an initializer",
            );
        };
        let value = self
            .trial(|this| this.expression(init))
            .or_else(|_| self.expression(init))?;
        let modifiers = written.modifiers & (Modifiers::CONST | Modifiers::GLOBALLYCOHERENT);
        self.qualify(
            value.ty.concrete().into(),
            &ast::Type {
                modifiers,
                pack_matrix: None,
                ..*written
            },
        )
    }

    /// The variable's first value. An array without a length gets one from it.
    fn first_value(&mut self, variable: &mut Variable<'a>) -> Checked<Option<&'a Expr<'a>>> {
        let mut init = variable
            .declarator
            .init
            .map(|init| self.initializer(init, variable.qualified.ty))
            .transpose()?;
        if let Some(init) = &mut init {
            variable.qualified.ty = init.ty;
            *init = self.with_coherence(init, variable.qualified.is_coherent);
        }
        // A static member may be of its own struct, whose definition has not ended.
        if self.scopes.in_function()
            || self.scopes.owner() != Some(variable.qualified.ty)
            || init.is_some()
        {
            self.require_complete(variable.qualified.ty, variable.name.span)?;
        }
        Ok(init)
    }

    /// What a `const` scalar with a constant initializer stands for. It needs no storage.
    fn scalar_constant(
        &self,
        variable: &Variable,
        init: Option<&'a Expr<'a>>,
    ) -> Option<&'a Expr<'a>> {
        let init = init.filter(|init| {
            variable.qualified.is_const && self.constant_scalar(init.ty).is_some()
        })?;
        Some(self.value(
            ExprKind::Constant(self.evaluate(init)?[0].1),
            init.ty,
            init.span,
        ))
    }

    pub(super) fn local_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        out: &mut Statements<'a>,
    ) -> Checked<()> {
        self.check_specifiers(written, Declaration::Local);
        self.each_variable(written, declarators, |this, variable| {
            if let Some(annotation) = variable
                .declarator
                .annotations
                .iter()
                .find(|annotation| !matches!(annotation.kind, ast::ExprKind::Name(_)))
            {
                return this.error(
                    Code::InvalidAnnotation,
                    annotation.span,
                    "a local variable has no register or offset",
                );
            }
            this.plain_name(variable.declarator.name.ok_or(Reported)?)?;
            if variable.modifiers.contains(Modifiers::STATIC) {
                this.static_variable(variable, Some(out))
            } else {
                this.local_variable(variable, out)
            }
        })
    }

    fn local_variable(
        &mut self,
        mut variable: Variable<'a>,
        out: &mut Statements<'a>,
    ) -> Checked<()> {
        let (name, is_const) = (variable.name, variable.qualified.is_const);
        let precise = variable.modifiers.contains(Modifiers::PRECISE);
        let id = self.program.locals.push(Local {
            name: Some(name.name),
            ty: variable.qualified.ty,
            is_const,
            is_written: false,
            is_coherent: variable.qualified.is_coherent,
            precise,
            span: name.span,
            scope: self.body.scope,
        });
        self.body
            .dependent
            .extend(variable.is_dependent.then_some(id));
        // As in C, the name is in scope in its own initializer.
        if let Some(earlier) = self.scopes.declare(
            name.name,
            Declared {
                entity: Entity::Local(id),
                span: name.span,
            },
        ) {
            let is_loop_variable = matches!(earlier.entity, Entity::Local(earlier) if self.body.loop_variables.contains(&earlier));
            if !is_loop_variable && !self.body.declares_loop_variable {
                self.redefinition(name, earlier);
            }
        }
        if self.body.declares_loop_variable {
            self.body.loop_variables.insert(id);
        }
        let init = self.first_value(&mut variable).inspect_err(|_| {
            let ty = &mut self.program.locals[id].ty;
            let is_usable =
                !is_const && (ty.is_numeric() || self.program.types.part_count(*ty).is_some());
            *ty = if is_usable { *ty } else { Ty::ERROR };
        })?;
        self.program.locals[id].ty = variable.qualified.ty;
        if let Some(constant) = self.scalar_constant(&variable, init) {
            self.scopes.declare(
                name.name,
                Declared {
                    entity: Entity::Alias(constant),
                    span: name.span,
                },
            );
            return Ok(());
        }
        if let Some(leaves) = init
            .filter(|_| is_const)
            .and_then(|init| self.evaluate(init))
        {
            self.body.constants.insert(id, leaves);
        }
        out.push(Stmt::Declare(id, init));
        Ok(())
    }

    pub(super) fn add_global(&mut self, variable: &Variable<'a>, storage: Storage<'a>) -> GlobalId {
        let is_const = variable.qualified.is_const
            || !matches!(
                storage,
                Storage::Static { .. } | Storage::GroupShared | Storage::Inline(_)
            );
        let (Ident { name, span }, precise) = (
            variable.name,
            variable.modifiers.contains(Modifiers::PRECISE),
        );
        self.program.globals.push(Global {
            name,
            ty: variable.qualified.ty,
            storage,
            attributes: variable.attributes,
            is_const,
            is_coherent: variable.qualified.is_coherent,
            precise,
            span,
        })
    }

    /// What a static's name stands for. In a function, an initializer that is not constant goes to `out`.
    pub(super) fn static_entity(
        &mut self,
        mut variable: Variable<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> Checked<Entity<'a>> {
        let effects = self.body.effects;
        let init = self.first_value(&mut variable)?;
        if let Some(constant) = self.scalar_constant(&variable, init) {
            return Ok(Entity::Alias(constant));
        }
        let leaves = init
            .filter(|_| variable.qualified.is_const || out.is_some())
            .and_then(|init| self.evaluate(init));
        let on_first_pass = out.zip(init).filter(|_| leaves.is_none());
        let storage = match leaves {
            Some(leaves) if variable.qualified.is_const => {
                Storage::Constant(self.bump.alloc_slice_copy(&leaves))
            }
            // The initializer may name locals, which are not there when the entry point starts.
            Some(leaves) => Storage::Static {
                init: Some(self.constant_value(&leaves, &variable)),
                has_effects: false,
            },
            None if on_first_pass.is_some() => Storage::Static {
                init: None,
                has_effects: false,
            },
            None => Storage::Static {
                init,
                has_effects: self.body.effects != effects,
            },
        };
        let id = self.add_global(&variable, storage);
        if let Some((out, init)) = on_first_pass {
            out.push(Stmt::InitializeOnce(id, init));
        }
        Ok(Entity::Global(id))
    }

    fn constant_value(&self, leaves: &[super::tree::Leaf], variable: &Variable) -> &'a Expr<'a> {
        let span = variable.name.span;
        let items = self.bump.alloc_slice_fill_iter(
            leaves
                .iter()
                .map(|&(scalar, bits)| self.constant(scalar, bits, span)),
        );
        self.value(ExprKind::Construct(items), variable.qualified.ty, span)
    }

    pub(super) fn static_variable(
        &mut self,
        variable: Variable<'a>,
        out: Option<&mut Statements<'a>>,
    ) -> Checked<()> {
        let entity = self.static_entity(variable, out)?;
        self.declare(variable.name, entity);
        Ok(())
    }

    /// `const float S::table[2] = { … };` gives a static member its value.
    fn static_member_definition(
        &mut self,
        variable: Variable<'a>,
        path: &ast::Path<'a>,
    ) -> Checked<()> {
        let scope = self.qualifier(path)?.ok_or(Reported)?;
        self.in_scope(scope, |this| this.define_static_member(variable, scope))
    }

    pub(super) fn define_static_member(
        &mut self,
        variable: Variable<'a>,
        scope: ScopeId,
    ) -> Checked<()> {
        let name = variable.name;
        let Some(Declared {
            entity: Entity::Global(declared),
            span,
        }) = self.scopes.own(scope, name.name, Wanted::Anything)
        else {
            return Err(
                self.unknown_qualified_name(variable.declarator.name.ok_or(Reported)?, scope)
            );
        };
        let defined = self.static_entity(variable, None);
        let value = self.meaning_as_value(super::names::Meaning::Declared(defined?), name)?;
        if value.ty != self.program.globals[declared].ty {
            let message = format!(
                "`{}` was declared with another type",
                &self.symbols[name.name]
            );
            return self.fail(
                Diagnostic::error(Code::Redefinition, name.span, message)
                    .related(span, "declared here"),
            );
        }
        // Methods that were checked before this point know the member by its first declaration.
        self.program.globals[declared].storage = match (self.evaluate(value), value.kind) {
            (Some(leaves), _) => Storage::Constant(self.bump.alloc_slice_copy(&leaves)),
            (None, ExprKind::Global(defined)) => {
                self.program.definitions.insert(declared, defined);
                let unused = Storage::Static {
                    init: None,
                    has_effects: false,
                };
                std::mem::replace(&mut self.program.globals[defined].storage, unused)
            }
            (None, _) => return Err(Reported),
        };
        Ok(())
    }

    pub(super) fn global_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: Attributes<'a>,
    ) -> Checked<()> {
        self.check_specifiers(written, Declaration::Global);
        self.each_variable(written, declarators, |this, variable| {
            let variable = Variable {
                attributes,
                ..variable
            };
            this.check_vulkan_global(&variable)?;
            this.check_global_name(variable.name)?;
            match variable.declarator.name.ok_or(Reported)? {
                path if !path.qualifiers().is_empty() => {
                    this.static_member_definition(variable, path)
                }
                _ if variable.qualified.ty == Ty::STRING => this.string_variable(variable),
                _ if let Some(class) = storage_class(attributes) => {
                    this.inline_variable(variable, class)
                }
                _ if variable.modifiers.contains(Modifiers::GROUPSHARED) => {
                    this.groupshared_variable(variable)
                }
                _ if attributes.has(Attribute::ConstantId) => {
                    this.specialization_constant(variable, attributes)
                }
                _ if variable.modifiers.contains(Modifiers::STATIC) => {
                    this.static_variable(variable, None)
                }
                _ => this.uniform_variable(variable, attributes),
            }
        })
    }

    fn inline_variable(&mut self, mut variable: Variable<'a>, storage_class: u32) -> Checked<()> {
        self.warn_of_ignored_initializer(
            &mut variable,
            "the variable's storage class gives it its value",
        )?;
        let id = self.add_global(&variable, Storage::Inline(storage_class));
        self.declare(variable.name, Entity::Global(id));
        Ok(())
    }

    fn string_variable(&mut self, variable: Variable<'a>) -> Checked<()> {
        let Some(init) = variable
            .declarator
            .init
            .filter(|_| !variable.modifiers.contains(Modifiers::EXTERN))
        else {
            let message =
                "a `string` is a constant, so it needs an initializer and cannot be `extern`";
            return self.error(Code::InvalidDeclaration, variable.name.span, message);
        };
        let text = self.initializer(init, Ty::STRING)?;
        self.declare(variable.name, Entity::Alias(text));
        Ok(())
    }

    pub(super) fn warn_of_ignored_initializer(
        &mut self,
        variable: &mut Variable<'a>,
        reason: &str,
    ) -> Checked<()> {
        if let Some(init) = self.first_value(variable)? {
            let message = format!(
                "the initializer of `{}` is ignored",
                &self.symbols[variable.name.name]
            );
            self.report(
                Diagnostic::warning(Warning::IgnoredInitializer, init.span, message).note(reason),
            );
        }
        Ok(())
    }

    fn groupshared_variable(&mut self, mut variable: Variable<'a>) -> Checked<()> {
        self.warn_of_ignored_initializer(&mut variable, "groupshared memory starts undefined")?;
        if !self.is_storable(variable.qualified.ty) {
            return self.error(
                Code::InvalidDeclaration,
                variable.name.span,
                "groupshared memory holds only numbers",
            );
        }
        let id = self.add_global(&variable, Storage::GroupShared);
        self.declare(variable.name, Entity::Global(id));
        Ok(())
    }

    fn specialization_constant(
        &mut self,
        mut variable: Variable<'a>,
        attributes: Attributes,
    ) -> Checked<()> {
        debug_assert_eq!(self.options.target, Target::Spirv);
        let init = self
            .first_value(&mut variable)?
            .filter(|init| self.constant_scalar(init.ty).is_some());
        let (Some(default), Some(id)) = (
            init.and_then(|init| self.evaluate(init)),
            attributes.integer(Attribute::ConstantId),
        ) else {
            return self.error(
                Code::InvalidDeclaration,
                variable.name.span,
                "a specialization constant is a scalar with a constant initializer",
            );
        };
        let id = self.add_global(
            &variable,
            Storage::Specialization {
                id,
                default: default[0].1,
            },
        );
        self.declare(variable.name, Entity::Global(id));
        Ok(())
    }
}
