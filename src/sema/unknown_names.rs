//! Says why a name has no meaning, and what was probably meant.

use super::scopes::{Declared, Entity, ScopeId, Wanted};
use super::{Checker, Reported};
use crate::base::{Code, Diagnostic, Symbol};
use crate::builtins::{intrinsics, refused, type_names};
use crate::syntax::ast::{Ident, Path};
use crate::types::Resource;

/// A search for a misspelling reads every name, so it stops once there are more errors than anyone reads.
const MOST_SEARCHES: usize = 100;

impl Checker<'_, '_> {
    pub(super) fn unknown_name(&mut self, ident: Ident, wanted: Wanted) -> Reported {
        let name = &self.symbols[ident.name];
        let noun = if wanted == Wanted::TypeOrNamespace { "type" } else { "name" };
        let unknown = Diagnostic::error(Code::UnknownName, ident.span, format!("unknown {noun} `{name}`"));
        let diagnostic = if let Some(feature) = refused::feature_of(name) {
            Diagnostic::unsupported(ident.span, feature).label(format!("`{name}` belongs to {feature}"))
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
            if hlsl.contains(['(', '[']) { unknown.help(advice) } else { unknown.suggest(advice, ident.span, hlsl) }
        } else if self.diagnostics.error_count() < MOST_SEARCHES {
            let types: Vec<String> = type_names::common().chain(Resource::names()).chain(["void".into()]).collect();
            let functions = intrinsics::TABLE.iter().map(|row| row.name).filter(|_| wanted != Wanted::TypeOrNamespace);
            let declared = self.scopes.visible_names();
            let declared = declared.iter().map(|&name| &self.symbols[name]);
            unknown.did_you_mean(ident.span, name, declared.chain(functions).chain(types.iter().map(String::as_str)))
        } else {
            unknown
        };
        // One misspelt declaration is one error, however often the name is used.
        if !self.templates.is_trying() && diagnostic.kind != crate::base::Kind::Error(Code::NotAType) {
            let invalid = Declared { entity: Entity::Invalid, span: ident.span };
            if self.scopes.lookup(ident.name, Wanted::Anything).is_none() {
                self.scopes.declare_in(super::scopes::GLOBAL_SCOPE, ident.name, invalid);
            }
        }
        self.report(diagnostic)
    }

    pub(super) fn unknown_qualified_name(&mut self, path: &Path, scope: ScopeId) -> Reported {
        let owner = path.qualifiers.last().map_or("::", |segment| &self.symbols[segment.ident.name]).to_owned();
        self.unknown_member(&owner, path.last.ident, &self.scopes.member_names(scope))
    }

    pub(super) fn unknown_member(&mut self, owner: &str, ident: Ident, members: &[Symbol]) -> Reported {
        let name = &self.symbols[ident.name];
        let unknown = Diagnostic::error(Code::UnknownMember, ident.span, format!("`{owner}` has no member `{name}`"));
        let diagnostic = unknown.did_you_mean(ident.span, name, members.iter().map(|&member| &self.symbols[member]));
        self.report(diagnostic)
    }
}
