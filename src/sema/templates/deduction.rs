//! Finds a template's arguments by matching the types in its declaration against the types that it is given.

use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::Symbol;
use crate::sema::Checker;
use crate::sema::calls::Site;
use crate::sema::names::{Builtin, Meaning};
use crate::sema::overloads::Misfit;
use crate::sema::scopes::{Entity, Wanted};
use crate::sema::tree::Param;
use crate::sema::type_syntax::Qualified;
use crate::syntax::ast::{self, ExprKind, TemplateArg, TypeKind};
use crate::types::{Ty, TyKind};

pub struct Deduction<'a> {
    pattern: Pattern<'a>,
    /// One for each parameter.
    pub found: Vec<Option<Argument>>,
    /// So many parameters were given outright.
    explicit: usize,
    /// A parameter that two places disagree about, with the second opinion.
    conflict: Option<(usize, Argument)>,
}

impl<'a> Deduction<'a> {
    pub fn new(pattern: Pattern<'a>, explicit: &[Option<Argument>]) -> Self {
        let mut found = explicit.to_vec();
        found.resize(pattern.params.len().max(explicit.len()), None);
        Deduction { pattern, found, explicit: explicit.len(), conflict: None }
    }

    fn record(&mut self, name: Symbol, argument: Argument) {
        if let Some(index) = param_index(self.pattern, name).filter(|&index| index >= self.explicit)
            && *self.found[index].get_or_insert(argument) != argument
        {
            self.conflict.get_or_insert((index, argument));
        }
    }
}

pub fn param_index(pattern: Pattern, name: Symbol) -> Option<usize> {
    pattern.params.iter().position(|param| param.name.is_some_and(|param| param.name == name))
}

/// The element and the lengths of what may be an array type, the outermost first.
pub fn split_array(mut written: TemplateArg) -> (TemplateArg, Vec<TemplateArg>) {
    let mut lengths = Vec::new();
    while let TemplateArg::Expr(&ast::Expr { kind: ExprKind::Index(element, length), .. }) = written {
        lengths.push(TemplateArg::Expr(length));
        written = TemplateArg::Expr(element);
    }
    lengths.reverse();
    (written, lengths)
}

/// Whether matching `written` would find one of the parameters after the `explicit` ones.
fn deduces(pattern: Pattern, explicit: usize, written: TemplateArg) -> bool {
    let is_open = |name| param_index(pattern, name).is_some_and(|index| index >= explicit);
    match written {
        TemplateArg::Expr(&ast::Expr { kind: ExprKind::Name(name), .. }) => is_open(name),
        TemplateArg::Expr(&ast::Expr { kind: ExprKind::Path(path), .. })
        | TemplateArg::Type(ast::Type { kind: TypeKind::Named(path), .. }) => {
            path.as_plain().is_some_and(|ident| is_open(ident.name))
                || path.args().into_iter().flatten().any(|&inner| deduces(pattern, explicit, inner))
        }
        _ => false,
    }
}

impl<'a> Checker<'a, '_> {
    /// A rough order of function templates: one with fewer parameters of a bare `T` accepts less, and so is preferred.
    pub(in crate::sema) fn vagueness(&self, id: TemplateId) -> usize {
        let pattern = self.templates[id].declared;
        let Subject::Function(function, _) = pattern.subject else { return 0 };
        let is_bare = |param: &&ast::Param| {
            param.declarator.dimensions.is_empty()
                && param.ty.plain_name().and_then(|ident| param_index(pattern, ident.name)).is_some()
        };
        16 * function.params.iter().copied().filter(is_bare).count() + pattern.params.len()
    }

    pub(super) fn deduce_call(
        &mut self,
        pattern: Pattern<'a>,
        written: &ast::Function<'a>,
        explicit: &[Option<Argument>],
        types: &[Ty],
    ) -> Result<Vec<Option<Argument>>, Misfit> {
        let (least, most) =
            (written.params.iter().take_while(|param| param.declarator.init.is_none()).count(), written.params.len());
        if !(least..=most).contains(&types.len())
            && !matches!(written.params, [only] if only.declarator.name.is_none() && types.is_empty())
        {
            return Err(Misfit::Count { least, most });
        }
        let mut deduction = Deduction::new(pattern, explicit);
        let is_literal = |ty: Ty| ty.as_numeric().is_some_and(|(scalar, _)| scalar.is_literal());
        for (param, &ty) in written.params.iter().zip(types).filter(|(_, ty)| !is_literal(**ty)) {
            self.deduce_declarator(&mut deduction, param, ty);
        }
        if let Some((index, second)) = deduction.conflict {
            let spell = |argument| match argument {
                Some(Argument::Type(qualified)) => self.type_name(qualified.ty),
                Some(Argument::Value(number)) => number.to_string(),
                None => String::new(),
            };
            let name = pattern.params[index].name.map_or("_", |name| &self.symbols[name.name]);
            return Err(Misfit::Other(format!(
                "`{name}` would be both `{}` and `{}`",
                spell(deduction.found[index]),
                spell(Some(second))
            )));
        }
        // A literal adapts to the other arguments, and decides only what they leave open. A float goes first.
        let mut literals: Vec<_> = written.params.iter().zip(types).filter(|(_, ty)| is_literal(**ty)).collect();
        literals.sort_by_key(|(_, ty)| !ty.element().is_float());
        for (param, ty) in literals {
            self.deduce_declarator(&mut deduction, param, ty.concrete());
        }
        Ok(deduction.found)
    }

    fn deduce_declarator(&mut self, deduction: &mut Deduction<'a>, param: &ast::Param<'a>, mut ty: Ty) {
        for dimension in param.declarator.dimensions {
            let TyKind::Array(element, length) = self.program.types.kind(ty) else { return };
            if let (Some(written), Some(length)) = (dimension.length, length) {
                self.deduce_argument(deduction, TemplateArg::Expr(written), Argument::Value(length.into()));
            }
            ty = element;
        }
        self.deduce_argument(deduction, TemplateArg::Type(param.ty), Argument::Type(ty.into()));
    }

    /// Matches `T[N][2]`, which is parsed as subscripts.
    fn deduce_array(&mut self, deduction: &mut Deduction<'a>, written: TemplateArg<'a>, mut given: Qualified) {
        let (element, lengths) = split_array(written);
        for written in lengths {
            let TyKind::Array(inner, Some(length)) = self.program.types.kind(given.ty) else { return };
            self.deduce_argument(deduction, written, Argument::Value(length.into()));
            given.ty = inner;
        }
        self.deduce_argument(deduction, element, Argument::Type(given));
    }

    /// Whether an argument must be converted for a parameter such as `vector<T, 3>`, which C++ matches exactly.
    pub(in crate::sema) fn converts_a_pattern(&self, id: TemplateId, params: &[Param], site: Site) -> bool {
        let (pattern, explicit) = (self.templates[id].declared, site.name.args.map_or(0, <[_]>::len));
        let Subject::Function(function, _) = pattern.subject else { return false };
        function.params.iter().zip(params).zip(site.args).any(|((written, param), arg)| {
            let lengths = written.declarator.dimensions.iter().filter_map(|it| it.length).map(TemplateArg::Expr);
            let is_bare = written.declarator.dimensions.is_empty() && written.ty.plain_name().is_some();
            arg.ty.concrete() != param.ty
                && !is_bare
                && self.base_distance(arg.ty, param.ty).is_none()
                && lengths.chain([TemplateArg::Type(written.ty)]).any(|part| deduces(pattern, explicit, part))
        })
    }

    pub(super) fn deduce_argument(
        &mut self,
        deduction: &mut Deduction<'a>,
        written: TemplateArg<'a>,
        mut given: Argument,
    ) {
        if let (TemplateArg::Type(written), Argument::Type(given)) = (written, &mut given) {
            given.is_const &= !written.modifiers.contains(ast::Modifiers::CONST);
        }
        let path = match written {
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Name(name), .. }) => return deduction.record(name, given),
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Path(path), .. }) => path,
            TemplateArg::Type(ast::Type { kind: TypeKind::Named(path), .. }) => path,
            TemplateArg::Expr(&ast::Expr { kind: ExprKind::Index(..), .. }) if let Argument::Type(array) = given => {
                return self.deduce_array(deduction, written, array);
            }
            _ => return,
        };
        if let Some(ident) = path.as_plain() {
            return deduction.record(ident.name, given);
        }
        let (Some(inner), Argument::Type(qualified)) = (path.args(), given) else { return };
        let head = self.trial(|this| this.in_scope(deduction.pattern.scope, |this| this.path(path, Wanted::Template)));
        let parts = match head {
            Ok(Meaning::Builtin(Builtin::Generic(generic))) => {
                generic.arguments_of(&self.program.types, qualified.ty).map(|parts| parts.to_vec())
            }
            Ok(Meaning::Declared(Entity::Template(template))) => {
                let record = |ty| self.program.types.as_struct(ty).map(|id| self.records[id]);
                let mut with_bases = std::iter::successors(record(qualified.ty), |derived| record(derived.base?));
                with_bases
                    .find_map(|record| record.instance_of.filter(|instance| instance.0 == template))
                    .map(|instance| instance.1.to_vec())
            }
            _ => None,
        };
        for (&written, part) in inner.iter().zip(parts.unwrap_or_default()) {
            self.deduce_argument(deduction, written, part);
        }
    }
}
