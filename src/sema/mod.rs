//! The checker: resolves names, picks overloads, instantiates templates, and makes every conversion explicit.
//!
//! Every function body is checked, called or not, except those of templates, which are checked on use. A check that
//! fails has already reported why, and returns [`Reported`] so that nothing built on it complains again.

mod access;
mod annotations;
mod buffers;
mod builtin_types;
mod calls;
mod coercion;
mod coherence;
mod constant;
mod conversion;
mod declarations;
pub mod entry;
mod enums;
mod expressions;
mod flow;
mod functions;
mod initializers;
mod intrinsic_calls;
mod link_names;
mod literals;
mod method_calls;
mod names;
mod objects;
mod operators;
mod overloads;
mod print;
mod records;
mod routine_calls;
mod rules;
mod scopes;
mod statements;
mod subobjects;
mod templates;
pub mod tree;
mod type_syntax;
mod unknown_names;
mod variables;
mod walk;

use bumpalo::Bump;

pub use print::print;
pub use tree::Program;
pub use walk::Node;

use crate::base::{Code, Diagnostic, Diagnostics, IdMap, Span, Symbols};
use crate::syntax::ast;
use crate::target::{LanguageVersion, Options};
use crate::types::{StructType, Ty};
use tree::{Expr, ExprKind};

/// The fault has a diagnostic already.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Checked<T> = Result<T, Reported>;

const EXPLAINED_ERRORS: usize = 100;

struct Checker<'a, 'c> {
    bump: &'a Bump,
    symbols: &'c mut Symbols,
    options: &'c Options,
    diagnostics: &'c mut Diagnostics,
    program: Program<'a>,
    scopes: scopes::Scopes<'a>,
    builtins: names::BuiltinCache,
    records: IdMap<StructType, records::Record<'a>>,
    templates: templates::Templates<'a>,
    buffers: buffers::Buffers<'a>,
    body: statements::Body,
    effort: overloads::Effort,
}

/// Checks a translation unit. The program is whole only if no error was reported.
pub fn check<'a>(
    bump: &'a Bump,
    unit: &[&'a ast::Decl<'a>],
    symbols: &mut Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Program<'a> {
    let mut checker = Checker {
        bump,
        scopes: scopes::Scopes::new(symbols.count()),
        symbols,
        options,
        diagnostics,
        program: Program::default(),
        builtins: names::BuiltinCache::default(),
        records: IdMap::default(),
        templates: templates::Templates::default(),
        buffers: buffers::Buffers::default(),
        body: statements::Body::default(),
        effort: overloads::Effort::default(),
    };
    checker.namespace_members(unit);
    checker.check_awaited_bodies();
    checker.close_globals_buffer();
    checker.program
}

impl<'a> Checker<'a, '_> {
    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if let Some(diagnostic) = self.templates.in_context(diagnostic) {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    #[cold]
    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        Err(self.report(diagnostic))
    }

    #[cold]
    fn error<T>(&mut self, code: Code, span: Span, message: impl Into<String>) -> Checked<T> {
        self.fail(Diagnostic::error(code, span, message))
    }

    /// To explain an error may take reading every name or overload, which stops once there are more than anyone reads.
    fn explains_errors(&self) -> bool {
        self.diagnostics.error_count() < EXPLAINED_ERRORS
    }

    fn is_at_least(&self, version: LanguageVersion) -> bool {
        self.options.version >= version
    }

    /// Refuses a feature of a later language version than `-HV` names.
    fn require_2021(&mut self, feature: &str, span: Span) -> Checked<()> {
        if self.is_at_least(LanguageVersion::V2021) {
            return Ok(());
        }
        self.fail(
            Diagnostic::error(
                Code::NeedsNewerLanguage,
                span,
                format!("{feature} need HLSL 2021"),
            )
            .help("pass `-HV 2021`"),
        )
    }

    #[cold]
    fn type_name(&self, ty: Ty) -> String {
        self.program.types.name(ty)
    }

    /// An expression that cannot be assigned to.
    fn value(&self, kind: ExprKind<'a>, ty: Ty, span: Span) -> &'a Expr<'a> {
        self.place(kind, ty, span, false)
    }

    fn place(&self, kind: ExprKind<'a>, ty: Ty, span: Span, assignable: bool) -> &'a Expr<'a> {
        self.bump.alloc(Expr {
            kind,
            ty,
            span,
            assignable,
        })
    }
}

/// Stops a check that has met the type of something already reported.
fn known(ty: Ty) -> Checked<Ty> {
    if ty == Ty::ERROR {
        Err(Reported)
    } else {
        Ok(ty)
    }
}
