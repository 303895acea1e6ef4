//! Resolves names and paths, to a declaration or else to something built in, and declares new names.

use rustc_hash::FxHashMap;

use super::builtin_types::Generic;
use super::objects::ObjectTemplate;
use super::scopes::{Declared, Entity, GLOBAL_SCOPE, ScopeId, Wanted};
use super::templates::Subject;
use super::{Checked, Checker, Reported};
use crate::base::{Code, Diagnostic, IdMap, Span, Spelling, Symbol, limits};
use crate::builtins::routines::{self, Routine};
use crate::builtins::signature::Intrinsic;
use crate::builtins::{constants, intrinsics, type_names};
use crate::syntax::ast::{Ident, Path};
use crate::target::ShaderModel;
use crate::types::{Resource, SpirvOperand, Ty, TyKind};

#[derive(Clone, Copy, Debug)]
pub enum Builtin {
    Type(Ty),
    Generic(Generic),
    Intrinsics(&'static [Intrinsic]),
    Routine(&'static Routine),
    Struct(&'static constants::Struct),
    Constant(u32),
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap,
    /// `__decltype`, whose operand is its template argument.
    Decltype,
}

#[derive(Clone, Copy, Debug)]
pub enum Meaning<'a> {
    Declared(Entity<'a>),
    Builtin(Builtin),
}

/// Each name is looked for in the static tables once.
#[derive(Default)]
pub struct BuiltinCache {
    /// A position in `meanings`, counted from 1.
    positions: IdMap<Spelling, u32>,
    meanings: Vec<Option<Builtin>>,
    pub enum_scopes: FxHashMap<Ty, ScopeId>,
    /// The type of a heap's entry before it is converted to a resource.
    pub descriptor: Option<Ty>,
    pub structs: FxHashMap<&'static str, Ty>,
    /// Each `vk::integral_constant` and `vk::Literal`.
    pub operands: Vec<(Ty, SpirvOperand)>,
}

fn find_builtin(name: &str, native_16bit: bool) -> Option<Builtin> {
    let intrinsics = || {
        Some(intrinsics::named(name))
            .filter(|rows| !rows.is_empty())
            .map(Builtin::Intrinsics)
    };
    let resource =
        |name| Resource::named(name).map(|resource| Builtin::Generic(Generic::Resource(resource)));
    let constant = || {
        constants::INTEGERS
            .iter()
            .find(|row| row.0 == name)
            .map(|row| Builtin::Constant(row.1))
    };
    match name {
        "void" => Some(Builtin::Type(Ty::VOID)),
        "string" => Some(Builtin::Type(Ty::STRING)),
        "vector" => Some(Builtin::Generic(Generic::Vector)),
        "matrix" => Some(Builtin::Generic(Generic::Matrix)),
        "__decltype" => Some(Builtin::Decltype),
        "sampler" => resource("SamplerState"),
        "ResourceDescriptorHeap" | "SamplerDescriptorHeap" => Some(Builtin::Heap),
        _ => type_names::numeric(name, native_16bit)
            .map(Builtin::Type)
            .or_else(intrinsics)
            .or_else(|| resource(name))
            .or_else(|| routines::function(name).map(Builtin::Routine))
            .or_else(|| {
                ObjectTemplate::named(name)
                    .map(|template| Builtin::Generic(Generic::Object(template)))
            })
            .or_else(|| {
                constants::STRUCTS
                    .into_iter()
                    .find(|row| row.name == name)
                    .map(Builtin::Struct)
            })
            .or_else(|| {
                constants::INTEGER_TYPES
                    .contains(&name)
                    .then_some(Builtin::Type(Ty::UINT))
            })
            .or_else(constant),
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.enter(scope);
        let result = check(self);
        self.scopes.restore(outer);
        result
    }

    /// Runs `check` in a block of its own.
    pub(super) fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.open_block();
        let result = check(self);
        self.scopes.close_block(outer);
        result
    }

    pub(super) fn builtin(&mut self, name: Symbol) -> Option<Builtin> {
        let cache = &mut self.builtins;
        if cache.positions[name] == 0 {
            cache
                .meanings
                .push(find_builtin(&self.symbols[name], self.options.native_16bit));
            cache.positions[name] = cache.meanings.len() as u32;
        }
        cache.meanings[cache.positions[name] as usize - 1]
    }

    /// What `vk::name` is.
    fn vulkan_builtin(&mut self, name: Symbol) -> Option<Builtin> {
        let qualified = self.symbols.intern(&format!("vk::{}", &self.symbols[name]));
        self.builtin(if self.symbols[name].starts_with("Subpass") {
            name
        } else {
            qualified
        })
    }

    /// A name without a qualifier, if it has a meaning.
    pub(super) fn try_name(&mut self, name: Symbol, wanted: Wanted) -> Option<Meaning<'a>> {
        match self.scopes.lookup(name, wanted) {
            Some(declared) => Some(Meaning::Declared(declared.entity)),
            None => self.unqualified_builtin(name).map(Meaning::Builtin),
        }
    }

    fn unqualified_builtin(&mut self, name: Symbol) -> Option<Builtin> {
        self.builtin(name).or_else(|| {
            let outermost = *self.scopes.namespaces().first()?;
            (&self.symbols[outermost] == "vk").then(|| self.vulkan_builtin(name))?
        })
    }

    pub(super) fn name(&mut self, ident: Ident, wanted: Wanted) -> Checked<Meaning<'a>> {
        let found = self.scopes.lookup(ident.name, wanted);
        let meaning = self
            .accept(ident, found)?
            .or_else(|| self.unqualified_builtin(ident.name).map(Meaning::Builtin));
        let meaning = meaning.or_else(|| {
            self.buffers
                .member_in_namespace(ident.name, wanted)
                .map(Meaning::Declared)
        });
        meaning.ok_or_else(|| self.unknown_name(ident, wanted))
    }

    /// What a search of the scopes has found, unless it cannot be used.
    #[inline]
    fn accept(
        &mut self,
        ident: Ident,
        found: Option<Declared<'a>>,
    ) -> Checked<Option<Meaning<'a>>> {
        match found {
            _ if self.scopes.is_exhausted() => match self.scopes.give_up() {
                true => self.fail(limits::NAMESPACES_SEARCHED.exceeded(ident.span)),
                false => Err(Reported),
            },
            Some(Declared {
                entity: Entity::Invalid,
                ..
            }) => Err(Reported),
            Some(Declared {
                entity: Entity::Ambiguous(rival),
                span,
            }) => Err(self.ambiguous_name(ident, [span, rival])),
            _ => Ok(found.map(|declared| Meaning::Declared(declared.entity))),
        }
    }

    #[cold]
    fn ambiguous_name(&mut self, ident: Ident, [first, second]: [Span; 2]) -> Reported {
        let message = format!("`{}` has two meanings here", &self.symbols[ident.name]);
        let fault = Diagnostic::error(Code::AmbiguousName, ident.span, message);
        self.report(
            fault
                .related(first, "one")
                .related(second, "the other")
                .help("write its namespace before it"),
        )
    }

    /// What the last segment of a path names. Its template arguments are the caller's to apply, unless it is a variable.
    pub(super) fn path(&mut self, path: &Path<'a>, wanted: Wanted) -> Checked<Meaning<'a>> {
        if let Some(ident) = path.as_plain() {
            return self.name(ident, wanted);
        }
        match (self.last_segment(path, wanted)?, path.args()) {
            (Meaning::Declared(Entity::Template(id)), Some(args))
                if wanted == Wanted::Anything
                    && matches!(self.templates[id].declared.subject, Subject::Variable(..)) =>
            {
                self.variable_instance(id, args, path.span())
                    .map(Meaning::Declared)
            }
            (meaning, _) => Ok(meaning),
        }
    }

    fn last_segment(&mut self, path: &Path<'a>, wanted: Wanted) -> Checked<Meaning<'a>> {
        let ident = path.ident;
        // A header may add to `vk`, so the built-in names come after the declared ones.
        if let [only] = path.qualifiers()
            && &self.symbols[only.ident.name] == "vk"
        {
            let declared = match self
                .scopes
                .lookup(only.ident.name, Wanted::TypeOrNamespace)
                .map(|found| found.entity)
            {
                Some(Entity::Namespace(scope)) => self
                    .scopes
                    .member(scope, ident.name, Wanted::Anything)
                    .is_some(),
                other => other.is_some(),
            };
            if !declared {
                return match self.vulkan_builtin(ident.name) {
                    Some(builtin) => Ok(Meaning::Builtin(builtin)),
                    None => self.fail(Diagnostic::unsupported(
                        path.span(),
                        format_args!("`vk::{}`", &self.symbols[ident.name]),
                    )),
                };
            }
        }
        let narrowed = if path.args().is_some() {
            Wanted::Template
        } else {
            wanted
        };
        let Some(scope) = self.qualifier(path)? else {
            return self.name(ident, narrowed);
        };
        let found = self.scopes.member(scope, ident.name, narrowed);
        match self.accept(ident, found)? {
            Some(meaning) => Ok(meaning),
            None => match self.builtin(ident.name).filter(|_| scope == GLOBAL_SCOPE) {
                Some(builtin) => Ok(Meaning::Builtin(builtin)),
                None => Err(self.unknown_qualified_name(path, scope)),
            },
        }
    }

    /// The scope that all but the last segment of a path name, if there is more than one.
    pub(super) fn qualifier(&mut self, path: &Path<'a>) -> Checked<Option<ScopeId>> {
        let Some(outer) = path.outer(self.bump) else {
            return Ok(path.rest().global.then_some(GLOBAL_SCOPE));
        };
        self.scope_named(&outer).map(Some)
    }

    pub(super) fn scope_named(&mut self, path: &Path<'a>) -> Checked<ScopeId> {
        let meaning = self.path(path, Wanted::TypeOrNamespace)?;
        if let Meaning::Declared(Entity::Namespace(scope)) = meaning {
            return Ok(scope);
        }
        let ty = self.meaning_as_type(meaning, path.last())?.ty;
        match self.program.types.kind(ty) {
            TyKind::Struct(_) => self.record_scope(ty, path.span()),
            TyKind::Enum(_) => Ok(self.builtins.enum_scopes[&ty]),
            _ => self.error(
                Code::NotAScope,
                path.span(),
                format!("`{}` has no members to name with `::`", self.type_name(ty)),
            ),
        }
    }

    /// Declares a name in the innermost block or scope, where it must be new.
    pub(super) fn declare(&mut self, ident: Ident, entity: Entity<'a>) {
        if let Some(earlier) = self.scopes.declare(
            ident.name,
            Declared {
                entity,
                span: ident.span,
            },
        ) {
            self.redefinition(ident, earlier);
        }
    }

    /// From shader model 6.6 on, the descriptor heaps are globals, so no other global can take their names.
    pub(super) fn check_global_name(&mut self, ident: Ident) -> Checked<()> {
        let is_heap = matches!(
            &self.symbols[ident.name],
            "ResourceDescriptorHeap" | "SamplerDescriptorHeap"
        );
        if is_heap
            && self.options.profile.model >= ShaderModel(6)
            && self.scopes.position.scope == GLOBAL_SCOPE
        {
            let message = format!(
                "`{}` is built in from shader model 6.6 on",
                &self.symbols[ident.name]
            );
            return self.error(Code::Redefinition, ident.span, message);
        }
        Ok(())
    }

    pub(super) fn redefinition(&mut self, ident: Ident, earlier: Declared) -> Reported {
        if matches!(earlier.entity, Entity::Invalid) {
            return Reported;
        }
        let message = format!("`{}` is defined twice", &self.symbols[ident.name]);
        self.report(
            Diagnostic::error(Code::Redefinition, ident.span, message)
                .related(earlier.span, "first defined here"),
        )
    }

    /// The name that a declarator introduces, which has no qualifier.
    pub(super) fn plain_name(&mut self, path: &Path<'a>) -> Checked<Ident> {
        path.as_plain().map_or_else(
            || {
                self.error(
                    Code::InvalidDeclaration,
                    path.span(),
                    "a plain name is needed here",
                )
            },
            Ok,
        )
    }
}
