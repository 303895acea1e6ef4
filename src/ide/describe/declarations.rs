//! Describes declarations and macros in the words of their source.
//!
//! A declaration is spelled from the preprocessor's tokens. So it shows the aliases that its author
//! wrote, and shows what a macro has declared as if that had been written out.

use super::comments::comment_on;
use super::{Summary, builtins};
use crate::base::Span;
use crate::builtins::descriptions::NamedSignature;
use crate::ide::index::declarations::{DeclarationId, Heading};
use crate::ide::{Analysis, SymbolKind};
use crate::sema::{DeclaredName, Entity};
use crate::syntax::MacroDefinition;

impl Analysis {
    /// Describes the thing whose main declaration is `main`.
    pub(in crate::ide) fn describe_declaration(&self, main: DeclarationId) -> Summary {
        let index = self.index();
        let name = &self.snapshot.symbols[index.declarations[main].name.name];
        let mut summary = Summary::new(name, index.kind_of(main, name), "");
        self.add_declaration(main, &mut summary);
        summary
    }

    /// Describes what a lookup of `name` has found, with all its overloads.
    pub(in crate::ide) fn describe_lookup(
        &self,
        name: &str,
        found: DeclaredName,
    ) -> Option<Summary> {
        let model = self.snapshot.model()?;
        let links = &self.index().links;
        let main_at = |span| Some(links.main_declaration(links.declaration_at(span)?));

        if let Entity::Functions(set) = found.entity {
            let mut overloads = model.overload_names(set).filter_map(main_at);
            let mut summary = self.describe_declaration(overloads.next()?);
            for overload in overloads {
                self.add_declaration(overload, &mut summary);
            }
            return Some(summary);
        }
        if let Some(main) = main_at(found.span) {
            return Some(self.describe_declaration(main));
        }

        // It is built in, or is a name that `using` has brought in.
        let detail = match found.entity {
            Entity::Routine(row) => return Some(builtins::describe_routine(row)),
            Entity::Namespace(_) => format!("namespace {name}"),
            entity => model.type_name(model.type_of_entity(entity)?),
        };
        Some(Summary::new(
            name,
            builtins::kind_of_entity(found.entity),
            detail,
        ))
    }

    /// Gives `summary` the heading and the comment of a declaration, or one more overload.
    fn add_declaration(&self, main: DeclarationId, summary: &mut Summary) {
        let heading = &self.index().declarations[main].heading;
        let comment = self.comment_on_any_declaration(main, &summary.name);
        match self.spell_signature(heading) {
            Some(signature) => summary.add_signature(signature, comment),
            None => {
                summary.detail = self.spell_up_to_parameters(heading);
                summary.markdown = comment;
            }
        }
    }

    /// Returns a declaration in one line, without its body or its initializer.
    pub(in crate::ide) fn spell_heading(&self, heading: &Heading) -> String {
        match self.spell_signature(heading) {
            Some(signature) => signature.text,
            None => self.spell_up_to_parameters(heading),
        }
    }

    fn spell_signature(&self, heading: &Heading) -> Option<NamedSignature> {
        let spans = heading.parameters.as_ref()?;
        let mut parameters: Vec<String> = spans.iter().map(|&span| self.spell(span)).collect();
        // `f(void)` has no parameters.
        parameters.retain(|parameter| parameter != "void");
        Some(NamedSignature::new(
            &self.spell_up_to_parameters(heading),
            &parameters,
        ))
    }

    fn spell_up_to_parameters(&self, heading: &Heading) -> String {
        let mut parts = Vec::new();
        if heading.template_parameters != Span::NONE {
            parts.push(format!(
                "template <{}>",
                self.spell(heading.template_parameters)
            ));
        }
        parts.push(heading.keyword.into());
        parts.push(self.spell(heading.ty));
        parts.push(self.spell(heading.declarator));
        parts.retain(|part| !part.is_empty());
        parts.join(" ")
    }

    /// Returns the first comment on any declaration of a thing, since a prototype may have it.
    fn comment_on_any_declaration(&self, main: DeclarationId, name: &str) -> String {
        let index = self.index();
        for id in index.redeclarations(main, name) {
            let comment = self.comment_at(index.declarations[id].extent);
            if !comment.is_empty() {
                return comment;
            }
        }
        String::new()
    }

    fn comment_at(&self, extent: Span) -> String {
        match self.site(extent) {
            Some(site) => comment_on(&self.files[site.file], site.range),
            None => String::new(),
        }
    }

    /// Describes one definition of a macro. One with parameters has a signature.
    pub(in crate::ide) fn describe_macro(&self, definition: &MacroDefinition) -> Summary {
        let name = &self.snapshot.symbols[definition.name];
        let text = self.snapshot.sources.text(definition.span);
        let mut summary = Summary::new(name, SymbolKind::Macro, "");
        summary.markdown = self.comment_at(definition.span);

        if let Some(after_paren) = text
            .get(name.len()..)
            .and_then(|rest| rest.strip_prefix('('))
            && let Some((list, _body)) = after_paren.split_once(')')
        {
            let names = list.trim().split_terminator(',');
            let parameters: Vec<String> = names.map(|name| name.trim().into()).collect();
            let comment = summary.markdown.clone();
            summary.add_signature(NamedSignature::new(name, &parameters), comment);
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        summary.detail = format!("#define {}", words.join(" "));
        summary
    }
}
