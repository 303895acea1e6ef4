//! Reports a name or a member that was not found, with the likely reason or the name that was
//! probably meant.
//!
//! The name is then declared as [`Entity::Invalid`], so that one misspelt declaration gives one
//! error, however often the name is used.

use crate::base::{Code, Diagnostic};
use crate::builtins::{intrinsics, refused, type_names};
use crate::sema::context::{CheckContext, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, ScopeId};
use crate::syntax::ast::{Ident, Path};
use crate::types::Resource;

impl DeclChecker<'_, '_, '_> {
    /// Reports a name without a qualifier that a lookup with this `filter` did not find.
    #[cold]
    pub fn report_unknown_name(&mut self, ident: Ident, filter: LookupFilter) -> ErrorReported {
        let cx = &mut *self.cx;
        let error = cx.unknown_name_error(ident, filter);

        // A tentative check shows no error, and a name of another kind must keep its meaning.
        if cx.tentative.is_none()
            && cx
                .lookup_unqualified(ident.name, LookupFilter::Anything)
                .is_none()
        {
            cx.declare_invalid(GLOBAL_SCOPE, ident);
        }

        // After `float = 1;`, this is probably the name that the declaration lacked.
        if self.body.expects_unknown_name {
            self.body.expects_unknown_name = false;
            return ErrorReported;
        }
        cx.report(error)
    }
}

impl CheckContext<'_, '_> {
    /// Returns the error for an unknown name, with the first explanation that fits.
    fn unknown_name_error(&mut self, ident: Ident, filter: LookupFilter) -> Diagnostic {
        let span = ident.span;
        let name = self.symbols[ident.name].to_owned();
        let noun = match filter {
            LookupFilter::TypeOrNamespace => "type",
            _ => "name",
        };
        let error = Diagnostic::error(Code::UnknownName, span, format!("unknown {noun} `{name}`"));

        // It is HLSL that this compiler does not support, or that needs a flag.
        if let Some(refusal) = refused::error_for(&name, span) {
            return refusal;
        }
        let native_16bit = true;
        if type_names::numeric(&name, native_16bit).is_some() {
            return error.help("16-bit types need `-enable-16bit-types` and shader model 6.2");
        }

        // It is declared, but is not the kind of thing that is needed here.
        if let Some(other) = self.lookup_unqualified(ident.name, LookupFilter::Anything) {
            let (code, needed) = match filter {
                LookupFilter::Template => (Code::TemplateArguments, "template"),
                _ => (Code::NotAType, "type"),
            };
            let message = format!("`{name}` is not a {needed}");
            return Diagnostic::error(code, span, message).related(other.span, "declared here");
        }

        // It is C++.
        if let Some(advice) = refused::advice_for_cpp_name(&name) {
            let message = format!("HLSL has no `{name}`");
            return Diagnostic::error(Code::ForeignSyntax, span, message).help(advice);
        }
        if name == "auto" {
            let message = "in HLSL only a variable can be `auto`";
            return Diagnostic::error(Code::ForeignSyntax, span, message).help("write the type");
        }

        // It is GLSL. The HLSL can replace it only if that is a name too, and not an expression.
        if let Some(hlsl) = refused::from_glsl(&name) {
            let advice = format!("`{name}` is GLSL; HLSL writes `{hlsl}`");
            if hlsl.contains(['(', '[']) {
                return error.help(advice);
            }
            return error.suggest(advice, span, hlsl);
        }

        // It may be misspelt.
        if !self.should_explain_errors() {
            return error;
        }
        self.suggest_spelling(error, ident, &self.visible_names(), &builtin_names(filter))
    }

    /// Reports that `scope`, which the path's qualifier names, lacks the path's last segment.
    pub fn report_unknown_qualified_name(&mut self, path: &Path, scope: ScopeId) -> ErrorReported {
        let owner = match path.qualifiers().last() {
            Some(segment) => self.symbols[segment.ident.name].to_owned(),
            None => "::".to_owned(),
        };
        self.report_unknown_member(&owner, path.ident, Some(scope))
    }

    /// Reports that `owner` has no member `ident`. `scope` holds the owner's members, if it has
    /// any.
    pub fn report_unknown_member(
        &mut self,
        owner: &str,
        ident: Ident,
        scope: Option<ScopeId>,
    ) -> ErrorReported {
        let message = format!("`{owner}` has no member `{}`", &self.symbols[ident.name]);
        let mut error = Diagnostic::error(Code::UnknownMember, ident.span, message);
        if owner == "dx"
            && let Some(feature) = refused::feature_of(&self.symbols[ident.name])
        {
            error = Diagnostic::unsupported(ident.span, feature);
        }

        if let Some(scope) = scope {
            if self.should_explain_errors() {
                let members = self.model.scopes.member_names(scope);
                error = self.suggest_spelling(error, ident, &members, &[]);
            }
            if self.tentative.is_none() {
                self.declare_invalid(scope, ident);
            }
        }
        self.report(error)
    }

    /// Adds to `error` the name among `declared` and `builtins` that `ident` misspells, if any.
    fn suggest_spelling(
        &self,
        error: Diagnostic,
        ident: Ident,
        declared: &[Ident],
        builtins: &[String],
    ) -> Diagnostic {
        let declared_names = declared.iter().map(|known| &self.symbols[known.name]);
        let candidates = declared_names.chain(builtins.iter().map(String::as_str));
        let error = error.did_you_mean(ident.span, &self.symbols[ident.name], candidates);

        // Show the declaration of the suggested name, since the misspelling may be there.
        let Some(suggestion) = &error.suggestion else {
            return error;
        };
        for known in declared.iter().rev() {
            let name = &self.symbols[known.name];
            if name == &*suggestion.replacement {
                return error.related(known.span, format!("`{name}` is declared here"));
            }
        }
        error
    }

    /// Declares `ident` in `scope` as a name whose later uses report nothing.
    fn declare_invalid(&mut self, scope: ScopeId, ident: Ident) {
        let invalid = DeclaredName {
            entity: Entity::Invalid,
            span: ident.span,
        };
        self.model.scopes.declare_in(scope, ident.name, invalid);
    }
}

/// Returns the built-in names that are worth suggesting for a lookup with this filter.
fn builtin_names(filter: LookupFilter) -> Vec<String> {
    let mut names = Vec::new();
    if filter != LookupFilter::TypeOrNamespace {
        names.extend(intrinsics::TABLE.iter().map(|row| row.name.to_owned()));
    }
    names.extend(type_names::common());
    names.extend(Resource::names());
    names.push("void".into());
    names
}
