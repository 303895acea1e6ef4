//! Calls: finds what is called, and converts the arguments.

use smallvec::SmallVec;

use super::names::{Builtin, Meaning};
use super::scopes::{Entity, Wanted};
use super::tree::{Argument, Call, Callee, Direction, Expr, ExprKind, FunctionId, Storage};
use super::{Checked, Checker, known};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::Attribute;
use crate::syntax::ast::{self, Ident, Segment};
use crate::types::{Ty, TyKind};

/// What a call asks of each argument.
pub type Params = SmallVec<[(Ty, Direction); 8]>;

/// How a call names its function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `f`, which also finds the intrinsics and the functions in the arguments' namespaces.
    Plain,
    /// `::f`, which finds an intrinsic only if no declared function fits.
    Global,
    /// `N::f` or `(f)`.
    Qualified,
}

/// A call as written, with its arguments checked.
#[derive(Clone, Copy)]
pub struct Site<'s, 'a> {
    pub name: Segment<'a>,
    pub naming: Naming,
    /// An argument depends on a template's parameters.
    pub is_dependent: bool,
    pub object: Option<&'a Expr<'a>>,
    pub args: &'s [&'a Expr<'a>],
    /// Empty for an operator.
    pub written: &'s [&'a ast::Expr<'a>],
    pub span: Span,
}

fn is_variable(kind: ExprKind) -> bool {
    matches!(
        kind,
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Contents(_)
    )
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr<'a>,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        if let ast::ExprKind::Member(object, name) = callee.kind {
            let (object, args) = (self.expression(object), self.expressions(written));
            let (object, args) = (self.through_buffer(object?), args?);
            let site = Site {
                name: name.last(),
                naming: Naming::Plain,
                is_dependent: true,
                object: Some(object),
                args: &args,
                written,
                span,
            };
            if let Some(resource) = self.program.types.as_resource(object.ty) {
                return self.method_call(resource, site);
            }
            if let Some(builtin) = self.program.types.as_object(object.ty) {
                return self.object_call(builtin, site);
            }
            if self.program.types.as_struct(object.ty).is_none() {
                return Err(self.unknown_member(&self.type_name(object.ty), name.ident, None));
            }
            return match self.struct_member(object.ty, name)? {
                Entity::Functions(set) => self.function_call(set, site),
                _ => {
                    let member = self.member_access(object, name, callee.span)?;
                    self.call_value(member, &args, span)
                }
            };
        }
        if let ast::ExprKind::Name(name) = callee.kind
            && self.try_name(name, Wanted::Anything).is_none()
        {
            return self.call_by_arguments(
                Ident {
                    name,
                    span: callee.span,
                },
                written,
                span,
            );
        }
        let named = self.named(callee);
        if let Ok(Some((meaning, name))) = named
            && meaning.is_type()
        {
            let to = self.meaning_as_type(meaning, name)?;
            let made =
                self.constructor(to.ty, written, matches!(meaning, Meaning::Builtin(_)), span)?;
            return Ok(self.with_coherence(made, to.is_coherent));
        }
        let (args, is_dependent) = self.noting_dependence(|this| this.expressions(written));
        let (named, args) = (named?, args?);
        let naming = match callee.kind {
            ast::ExprKind::Path(path) if !path.qualifiers().is_empty() => Naming::Qualified,
            ast::ExprKind::Path(path) if path.rest().global => Naming::Global,
            ast::ExprKind::Paren(_) => Naming::Qualified,
            _ => Naming::Plain,
        };
        let site = |name| Site {
            name,
            naming,
            is_dependent,
            object: None,
            args: &args,
            written,
            span,
        };
        match named {
            Some((Meaning::Builtin(Builtin::Intrinsics(rows)), name)) => {
                match self.associated_sets(site(name))?.first() {
                    Some(&set) => self.function_call(set, site(name)),
                    None => self.intrinsic_call(rows, site(name)),
                }
            }
            Some((Meaning::Builtin(Builtin::Routine(row)), name)) => {
                self.routine_call(row, site(name))
            }
            Some((Meaning::Declared(Entity::Functions(set)), name)) => {
                self.function_call(set, site(name))
            }
            _ => {
                let value = self.expression(callee)?;
                self.call_value(value, &args, span)
            }
        }
    }

    /// A function that is not in sight may still be in the namespace of an argument's type.
    fn call_by_arguments(
        &mut self,
        ident: Ident,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let args = self.expressions(written);
        let site = Site {
            name: Segment { ident, args: None },
            naming: Naming::Plain,
            is_dependent: true,
            object: None,
            args: args.as_deref().unwrap_or(&[]),
            written,
            span,
        };
        match self.associated_sets(site)?.first() {
            Some(&set) => self.function_call(set, site),
            None => Err(self.unknown_name(ident, Wanted::Anything)),
        }
    }

    fn call_value(
        &mut self,
        value: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        self.overloaded_operator("()", value, args, span)
            .unwrap_or_else(|| {
                self.error(
                    Code::NotCallable,
                    value.span,
                    format!(
                        "this is a `{}`, which cannot be called",
                        self.type_name(value.ty)
                    ),
                )
            })
    }

    /// A call of `operator…`, if the object's struct has one.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Option<Checked<&'a Expr<'a>>> {
        let scope = self.records[self.program.types.as_struct(object.ty)?].scope?;
        let ident = Ident {
            name: self.symbols.intern(&format!("operator{spelling}")),
            span,
        };
        let Entity::Functions(set) = self
            .scopes
            .member(scope, ident.name, Wanted::Anything)?
            .entity
        else {
            return None;
        };
        Some(self.function_call(
            set,
            Site {
                name: Segment { ident, args: None },
                naming: Naming::Plain,
                is_dependent: true,
                object: Some(object),
                args,
                written: &[],
                span,
            },
        ))
    }

    pub(super) fn finish_call(
        &mut self,
        id: FunctionId,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let function = self.program.functions[id];
        let object = match (function.this, site.object) {
            (None, _) => None,
            (Some(owner), Some(object)) => Some(self.as_base(object, owner)),
            (Some(owner), None)
                if self
                    .body
                    .this
                    .is_some_and(|(this, _)| self.is_or_derives_from(this, owner)) =>
            {
                let this = self.this(site.span)?;
                Some(self.as_base(this, owner))
            }
            _ => {
                return self.error(
                    Code::NeedsObject,
                    site.span,
                    format!(
                        "the method `{}` needs an object",
                        &self.symbols[function.name.name]
                    ),
                );
            }
        };
        let object = object.map(|object| self.receiver(object, function.is_const));
        let defaults = function.params[site.args.len()..]
            .iter()
            .filter_map(|param| param.default);
        let mut args: SmallVec<[&Expr; 8]> = site.args.iter().copied().chain(defaults).collect();
        for (arg, param) in args.iter_mut().zip(function.params) {
            *arg = self.with_coherence(arg, param.specifiers.is_coherent());
            if param.specifiers.attributes.has(Attribute::Literal) {
                *arg = self.folded_scalar(arg)?;
            } else if param.is_shared() && !(arg.ty == param.ty && self.is_groupshared(arg)) {
                let message = format!(
                    "this parameter takes a `{}` in groupshared memory",
                    self.type_name(param.ty)
                );
                return self.fail(
                    Diagnostic::error(Code::TypeMismatch, arg.span, message)
                        .related(param.span, "declared here"),
                );
            } else if param.specifiers.attributes.has(Attribute::Reference) {
                if !arg.outwards().any(|part| is_variable(part.kind)) {
                    let message = "a `[[vk::ext_reference]]` parameter takes a variable or a part of one, not a value";
                    return self.fail(
                        Diagnostic::error(Code::NotAssignable, arg.span, message)
                            .related(param.span, "declared here"),
                    );
                }
                self.note_write(arg);
                self.body.synchronises = true;
            }
        }
        if let Some(given) = function
            .specifiers
            .attributes
            .get(Attribute::TypeDefinition)
        {
            self.define_numbered_type(given, function.params, &args)?;
        }
        let params: Params = function
            .params
            .iter()
            .map(|param| (param.ty, param.direction))
            .collect();
        self.body.calls.push((id, site.span));
        self.body.effects += 1;
        self.want_body(id, site.span);
        let call = self.call_node(
            Callee::Function(id),
            &params,
            known(function.result)?,
            Site {
                object,
                args: &args,
                ..site
            },
        )?;
        Ok(site
            .object
            .filter(|_| object.is_none())
            .map_or(call, |unused| self.after_object(unused, call)))
    }

    /// The object of a method call. DXC lets any method change a `const` variable, where C++ would refuse the call.
    fn receiver(&mut self, object: &'a Expr<'a>, is_const_method: bool) -> &'a Expr<'a> {
        let is_variable_or_part = |part: &Expr| match part.kind {
            ExprKind::Field(..) | ExprKind::Local(_) | ExprKind::This => true,
            ExprKind::Index(whole, _) => {
                matches!(self.program.types.kind(whole.ty), TyKind::Array(..))
            }
            ExprKind::Global(id) => {
                matches!(self.program.globals[id].storage, Storage::Static { .. })
            }
            _ => false,
        };
        let mut object = object;
        if !object.assignable && object.outwards().all(is_variable_or_part) {
            object = self.bump.alloc(Expr {
                assignable: true,
                ..*object
            });
        }
        if !is_const_method
            && let Some(&Expr {
                kind: ExprKind::Local(id),
                ..
            }) = object.outwards().last()
        {
            self.body.constants.remove(&id);
        }
        self.note_write(object);
        object
    }

    fn is_groupshared(&self, place: &'a Expr<'a>) -> bool {
        let is_whole = !matches!(
            place.kind,
            ExprKind::BitField { .. } | ExprKind::Swizzle(_, [_, _, ..])
        );
        is_whole
            && place.outwards().any(|part| match part.kind {
                ExprKind::Global(id) => {
                    matches!(self.program.globals[id].storage, Storage::GroupShared)
                }
                ExprKind::Local(id) => self.body.shared.contains(&id),
                _ => false,
            })
    }

    /// The node for a call whose arguments are known to fit.
    pub(super) fn call_node(
        &mut self,
        callee: Callee,
        params: &[(Ty, Direction)],
        result: Ty,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let mut args: SmallVec<[Argument; 8]> = SmallVec::new();
        for (index, (&(ty, direction), &arg)) in params.iter().zip(site.args).enumerate() {
            let expr = if direction == Direction::In {
                self.coerce(arg, ty)?
            } else {
                // A global resource may stand for an `inout` one. It is not written back.
                let is_global = arg
                    .outwards()
                    .any(|part| matches!(part.kind, ExprKind::Global(_)));
                if arg.assignable
                    || !(is_global
                        && direction == Direction::InOut
                        && matches!(callee, Callee::Function(_))
                        && self.program.types.contents(ty).has_resources)
                {
                    self.require_assignable(arg, site.written.get(index).copied())?;
                }
                if self.base_distance(arg.ty, ty).is_some() {
                    self.as_base(arg, ty)
                } else {
                    arg
                }
            };
            args.push(Argument {
                expr,
                ty,
                direction,
            });
        }
        let call = self.bump.alloc(Call {
            callee,
            object: site.object,
            args: self.bump.alloc_slice_copy(&args),
        });
        Ok(self.value(ExprKind::Call(call), result, site.span))
    }
}
