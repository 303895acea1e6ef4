//! Describes the name under the pointer.

use std::path::Path;

use super::describe::{Summary, builtins, markdown};
use super::files::FileId;
use super::index::declarations::DeclarationId;
use super::index::{Evidence, Occurrence, Target, qualified_word};
use super::places::TokenIndex;
use super::{Analysis, Hover, SymbolKind};
use crate::base::Span;
use crate::builtins::{attributes, semantics};
use crate::sema::tree::Leaves;
use crate::sema::{self, DeclaredName, Entity, Model, NameMeaning};
use crate::syntax::{self, MacroExpansion};

/// A longer constant or expansion is cut short.
const MOST_SHOWN_SCALARS: usize = 16;
const MOST_SHOWN_TOKENS: usize = 400;

impl Analysis {
    /// Describes the name at `offset`.
    pub fn hover(&self, path: &Path, offset: usize) -> Option<Hover> {
        let (file, occurrence) = self.occurrence_at(path, offset)?;
        let markdown = match occurrence.target {
            Target::Declared(main) => self.hover_declaration(main, occurrence)?,
            Target::Macro(_) => self.hover_macro(file, occurrence)?,
            Target::Include(included) => {
                markdown::plain_text(&self.files[included].path.to_string_lossy())
            }
            _ => show_overloads(self.describe_builtin(file, occurrence)?),
        };
        let range = self.files[file]
            .source()
            .written_range(occurrence.range.clone());
        Some(Hover { range, markdown })
    }

    fn hover_declaration(&self, main: DeclarationId, occurrence: &Occurrence) -> Option<String> {
        let model = self.snapshot.model()?;
        let index = self.index();
        let declaration = &index.declarations[main];
        let summary = self.describe_declaration(main);

        // In a template's instance, a use knows more than the declaration does.
        let mut entities = Vec::new();
        if let Evidence::Token(token) = occurrence.evidence {
            entities = self.entities_at(token);
        }
        if entities.is_empty() {
            entities = self.entities_declared_by(main);
        }

        let mut heading = summary.detail;
        let mut facts = Vec::new();
        if summary.kind != SymbolKind::TypeParameter
            && let Some(value) = agreed(&entities, |entity| model.value_of_entity(entity))
        {
            heading = format!("{heading} = {}", spell_constant(&value));
        }
        facts.extend(resolved_type(model, &entities, summary.kind, &heading));

        if let Some(parent) = declaration.surroundings.parent
            && !matches!(
                summary.kind,
                SymbolKind::Local | SymbolKind::Parameter | SymbolKind::TypeParameter
            )
        {
            let parent = &index.declarations[parent];
            let name = &self.snapshot.symbols[parent.name.name];
            facts.push(format!(
                "In `{}`.",
                format!("{} {name}", parent.heading.keyword).trim_start()
            ));
        }

        let mut parts = vec![
            markdown::code_block(&heading),
            summary.markdown,
            facts.join(" "),
        ];
        parts.push(self.describe_layouts(main).join("  \n"));
        parts.push(self.describe_bindings(main).join("  \n"));
        Some(markdown::paragraphs(parts))
    }

    /// Returns what the checker has taken a token for, each time that it has met it.
    fn entities_at(&self, token: TokenIndex) -> Vec<Entity<'_>> {
        let mut entities = Vec::new();
        for entry in self.logged_names() {
            let entity = match entry.meaning {
                NameMeaning::Declares(entity) => entity,
                NameMeaning::Refers(declared) => declared.entity,
                _ => continue,
            };
            if self.token_of(entry.name) == Some(token) {
                entities.push(entity);
            }
        }
        entities
    }

    /// Returns what the checker has made of a declaration, in each instance of any template.
    pub(super) fn entities_declared_by(&self, id: DeclarationId) -> Vec<Entity<'_>> {
        match self.token_of(self.index().declarations[id].name) {
            Some(token) => self.entities_at(token),
            None => Vec::new(),
        }
    }

    fn hover_macro(&self, file: FileId, occurrence: &Occurrence) -> Option<String> {
        let summary = self.describe_macro(self.macro_definition(file, occurrence)?);
        let mut parts = vec![markdown::code_block(&summary.detail), summary.markdown];

        if let Evidence::Expansion(index) = occurrence.evidence {
            let expansion = self.spell_expansion(&self.snapshot.preprocessed.log.expansions[index]);
            let is_only_the_body =
                summary.detail == format!("#define {} {expansion}", summary.name);
            if !expansion.is_empty() && !is_only_the_body {
                parts.push("It expands to:".into());
                parts.push(markdown::code_block(&expansion));
            }
        }
        Some(markdown::paragraphs(parts))
    }

    /// Returns the tokens that one use of a macro has given in the end. A use in a directive gives
    /// none, and one in another macro's body gives nothing that could be told from the rest.
    fn spell_expansion(&self, expansion: &MacroExpansion) -> String {
        let sources = &self.snapshot.sources;
        let invocation = sources.site(expansion.invocation);
        if invocation != expansion.invocation {
            return String::new();
        }

        let is_inside = |token: &syntax::Token| {
            let start = sources.site(token.span).start;
            (invocation.start..invocation.end).contains(&start)
        };
        let tokens = &self.snapshot.preprocessed.tokens;
        let first = tokens.iter().position(is_inside).unwrap_or(tokens.len());
        let count = tokens[first..]
            .iter()
            .take_while(|token| is_inside(token))
            .count();

        let shown = &tokens[first..first + count.min(MOST_SHOWN_TOKENS)];
        let ellipsis = if count > shown.len() { " …" } else { "" };
        syntax::spell(shown, &self.snapshot.symbols) + ellipsis
    }

    /// Describes an occurrence of something that no file declares.
    fn describe_builtin(&self, file: FileId, occurrence: &Occurrence) -> Option<Summary> {
        let word = self.word(file, occurrence);
        let qualified = qualified_word(&self.files[file], occurrence.range.start);
        match occurrence.target {
            Target::Builtin => {
                builtins::describe_name(&qualified, self.settings.job.options.native_16bit)
            }
            Target::ScopedBuiltin(_) if let Evidence::Token(token) = occurrence.evidence => {
                let entity = *self.entities_at(token).first()?;
                let span = Span::NONE;
                self.describe_lookup(word, DeclaredName { entity, span })
            }
            Target::BuiltinMember(ty) => {
                let types = &self.snapshot.model()?.program.types;
                if ty.is_numeric() {
                    return builtins::describe_swizzle(ty, word, types);
                }
                let mut members = builtins::describe_members(ty, types).into_iter();
                members.find(|member| member.name == word)
            }
            Target::Semantic => {
                let (name, _index) = semantics::split_index(word);
                semantics::system_value(name).map(builtins::describe_system_value)
            }
            Target::Attribute => {
                let mut rows = attributes::TABLE.iter();
                let row = rows.find(|row| row.name.eq_ignore_ascii_case(&qualified))?;
                Some(builtins::describe_attribute(row))
            }
            _ => None,
        }
    }
}

/// Shows each signature of a built-in, or else its detail, and then its description.
fn show_overloads(summary: Summary) -> String {
    let mut lines = Vec::new();
    for signature in summary.signatures {
        lines.push(signature.label);
    }
    if lines.is_empty() {
        lines.push(summary.detail);
    }
    markdown::paragraphs(vec![
        markdown::code_block(&lines.join("\n")),
        summary.markdown,
    ])
}

/// Returns the answer that `ask` gives for the entities, unless it differs between them.
fn agreed<'a, T: PartialEq>(
    entities: &[Entity<'a>],
    ask: impl Fn(Entity<'a>) -> Option<T>,
) -> Option<T> {
    let mut answers = entities.iter().filter_map(|&entity| ask(entity));
    let first = answers.next()?;
    if answers.all(|other| other == first) {
        Some(first)
    } else {
        None
    }
}

/// Says what type a variable or an alias has, if its `heading` hides that behind another name.
fn resolved_type(
    model: &Model,
    entities: &[Entity],
    kind: SymbolKind,
    heading: &str,
) -> Option<String> {
    use SymbolKind::{Field, Global, Local, Parameter, TypeAlias};
    if !matches!(kind, Field | Global | Local | Parameter | TypeAlias) {
        return None;
    }
    let ty = agreed(entities, |entity| model.type_of_entity(entity))?;
    let element = model.type_name(model.program.types.innermost(ty));
    let spaced_alike = heading.replace("< ", "<").replace(" >", ">");
    let is_evident = format!(" {spaced_alike}").contains(&format!(" {element} "));
    if is_evident {
        return None;
    }
    Some(format!("Its type is `{}`.", model.type_name(ty)))
}

/// Writes a constant as a number, or as the list of its scalars.
fn spell_constant(leaves: &Leaves) -> String {
    let shown = leaves.iter().take(MOST_SHOWN_SCALARS);
    let mut scalars: Vec<String> = shown
        .map(|&(scalar, bits)| sema::format_scalar(scalar, bits))
        .collect();
    if leaves.len() == 1 {
        return scalars.remove(0);
    }
    if leaves.len() > scalars.len() {
        scalars.push("…".into());
    }
    format!("{{ {} }}", scalars.join(", "))
}
