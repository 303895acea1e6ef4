//! Says why a name has no meaning, and what was probably meant.

use crate::base::{Code, Diagnostic};
use crate::builtins::{intrinsics, refused, type_names};
use crate::sema::context::{CheckContext, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, ScopeId};
use crate::syntax::ast::{Ident, Path};
use crate::types::Resource;

impl DeclChecker<'_, '_, '_> {
    /// Reports a name that was not found, with the likely reason or a suggestion.
    #[cold]
    pub fn report_unknown_name(&mut self, ident: Ident, filter: LookupFilter) -> ErrorReported {
        let spelling = self.cx.symbols[ident.name].to_owned();
        let name = spelling.as_str();
        let noun = if filter == LookupFilter::TypeOrNamespace {
            "type"
        } else {
            "name"
        };
        let unknown = Diagnostic::error(
            Code::UnknownName,
            ident.span,
            format!("unknown {noun} `{name}`"),
        );
        let diagnostic = if let Some(feature) = refused::feature_of(name) {
            Diagnostic::unsupported(ident.span, feature)
                .label(format!("`{name}` belongs to {feature}"))
        } else if type_names::numeric(name, true).is_some() {
            unknown.help("16-bit types need `-enable-16bit-types` and shader model 6.2")
        } else if let Some(other) = self
            .cx
            .lookup_unqualified(ident.name, LookupFilter::Anything)
        {
            let (code, noun) = if filter == LookupFilter::Template {
                (Code::TemplateArguments, "template")
            } else {
                (Code::NotAType, "type")
            };
            Diagnostic::error(code, ident.span, format!("`{name}` is not a {noun}"))
                .related(other.span, "declared here")
        } else if let Some(hlsl) = refused::from_glsl(name) {
            let advice = format!("`{name}` is GLSL; HLSL writes `{hlsl}`");
            if hlsl.contains(['(', '[']) {
                unknown.help(advice)
            } else {
                unknown.suggest(advice, ident.span, hlsl)
            }
        } else {
            let types: Vec<String> = type_names::common()
                .chain(Resource::names())
                .chain(["void".into()])
                .collect();
            let functions = intrinsics::TABLE
                .iter()
                .map(|row| row.name)
                .filter(|_| filter != LookupFilter::TypeOrNamespace);
            let builtins = functions.chain(types.iter().map(String::as_str));
            self.cx
                .with_likely_name(unknown, ident, CheckContext::visible_names, builtins)
        };
        // One misspelt declaration is one error, however often the name is used.
        if self.cx.tentative.is_none()
            && self
                .cx
                .lookup_unqualified(ident.name, LookupFilter::Anything)
                .is_none()
        {
            self.cx.model.scopes.declare_in(
                GLOBAL_SCOPE,
                ident.name,
                DeclaredName {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
        }
        if std::mem::take(&mut self.body.expects_unknown_name) {
            ErrorReported
        } else {
            self.cx.report(diagnostic)
        }
    }
}

impl CheckContext<'_, '_> {
    /// Suggests the name that `ident` misspells. It shows that name's declaration, which may be the
    /// misspelt one.
    fn with_likely_name<'n>(
        &'n self,
        diagnostic: Diagnostic,
        ident: Ident,
        declared: impl FnOnce(&Self) -> Vec<Ident>,
        builtins: impl Iterator<Item = &'n str>,
    ) -> Diagnostic {
        if !self.should_explain_errors() {
            return diagnostic;
        }
        let declared = declared(self);
        let names = declared
            .iter()
            .map(|known| &self.symbols[known.name])
            .chain(builtins);
        let diagnostic = diagnostic.did_you_mean(ident.span, &self.symbols[ident.name], names);
        let chosen = diagnostic
            .suggestion
            .as_ref()
            .map(|suggestion| &*suggestion.replacement);
        match declared
            .iter()
            .rfind(|known| Some(&self.symbols[known.name]) == chosen)
        {
            Some(known) => diagnostic.related(
                known.span,
                format!("`{}` is declared here", &self.symbols[known.name]),
            ),
            None => diagnostic,
        }
    }

    /// Reports that `scope`, which the path's qualifier names, lacks the path's last segment.
    pub fn report_unknown_qualified_name(&mut self, path: &Path, scope: ScopeId) -> ErrorReported {
        let owner = path
            .qualifiers()
            .last()
            .map_or("::", |segment| &self.symbols[segment.ident.name])
            .to_owned();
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
        let members =
            |cx: &Self| scope.map_or_else(Vec::new, |scope| cx.model.scopes.member_names(scope));
        let unknown = Diagnostic::error(Code::UnknownMember, ident.span, message);
        let diagnostic = self.with_likely_name(unknown, ident, members, std::iter::empty());
        if let Some(scope) = scope.filter(|_| self.tentative.is_none()) {
            self.model.scopes.declare_in(
                scope,
                ident.name,
                DeclaredName {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
        }
        self.report(diagnostic)
    }
}
