//! Says why a name has no meaning, and what was probably meant.

use super::scopes::{Declared, Entity, GLOBAL_SCOPE, ScopeId, Scopes, Wanted};
use super::{Checker, Reported};
use crate::base::{Code, Diagnostic};
use crate::builtins::{intrinsics, refused, type_names};
use crate::syntax::ast::{Ident, Path};
use crate::types::Resource;

impl<'a> Checker<'a, '_> {
    #[cold]
    pub(super) fn unknown_name(&mut self, ident: Ident, wanted: Wanted) -> Reported {
        let name = &self.symbols[ident.name];
        let noun = if wanted == Wanted::TypeOrNamespace {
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
        } else if let Some(other) = self.scopes.lookup(ident.name, Wanted::Anything) {
            let (code, noun) = if wanted == Wanted::Template {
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
                .filter(|_| wanted != Wanted::TypeOrNamespace);
            let builtins = functions.chain(types.iter().map(String::as_str));
            self.with_likely_name(unknown, ident, Scopes::visible_names, builtins)
        };
        // One misspelt declaration is one error, however often the name is used.
        if !self.templates.is_trying() && self.scopes.lookup(ident.name, Wanted::Anything).is_none()
        {
            self.scopes.declare_in(
                GLOBAL_SCOPE,
                ident.name,
                Declared {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
        }
        if std::mem::take(&mut self.body.lacks_name) {
            Reported
        } else {
            self.report(diagnostic)
        }
    }

    /// Suggests the name that `ident` misspells. It shows that name's declaration, which may be the misspelt one.
    fn with_likely_name<'n>(
        &'n self,
        diagnostic: Diagnostic,
        ident: Ident,
        declared: impl FnOnce(&Scopes<'a>) -> Vec<Ident>,
        builtins: impl Iterator<Item = &'n str>,
    ) -> Diagnostic {
        if !self.explains_errors() {
            return diagnostic;
        }
        let declared = declared(&self.scopes);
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

    pub(super) fn unknown_qualified_name(&mut self, path: &Path, scope: ScopeId) -> Reported {
        let owner = path
            .qualifiers()
            .last()
            .map_or("::", |segment| &self.symbols[segment.ident.name])
            .to_owned();
        self.unknown_member(&owner, path.ident, Some(scope))
    }

    /// `scope` holds the owner's members, if it has any.
    pub(super) fn unknown_member(
        &mut self,
        owner: &str,
        ident: Ident,
        scope: Option<ScopeId>,
    ) -> Reported {
        let message = format!("`{owner}` has no member `{}`", &self.symbols[ident.name]);
        let members =
            |scopes: &Scopes| scope.map_or_else(Vec::new, |scope| scopes.member_names(scope));
        let unknown = Diagnostic::error(Code::UnknownMember, ident.span, message);
        let diagnostic = self.with_likely_name(unknown, ident, members, std::iter::empty());
        if let Some(scope) = scope.filter(|_| !self.templates.is_trying()) {
            self.scopes.declare_in(
                scope,
                ident.name,
                Declared {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
        }
        self.report(diagnostic)
    }
}
