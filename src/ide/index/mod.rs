//! The index of an analysis: each place in its files where a name is written, with what the name
//! stands for there. Such a place is an *occurrence*. The index is built at the first query.
//!
//! 1. `declarations` lists what the syntax tree declares.
//! 2. `links` ties each token that the checker has looked up to one of those declarations.
//! 3. This file finds the text of each such token, and adds the macros and the includes.
//! 4. `guesses` adds, file by file, the words that the checker has not logged.

pub mod declarations;
mod guesses;
mod links;

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use self::declarations::{Declaration, DeclarationId, DeclarationList, Surroundings};
pub use self::guesses::qualified_word;
use self::links::Links;
use super::files::FileId;
use super::places::{TextRange, TokenIndex};
use super::{Analysis, ReferenceRole, SymbolKind};
use crate::base::{Arena, SourceMap, Span, Symbol};
use crate::builtins::attributes::Attribute;
use crate::sema::LoggedName;
use crate::syntax::TokenKind;
use crate::syntax::ast::Ident;
use crate::types::Ty;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Something that the source declares, as its main declaration.
    Declared(DeclarationId),
    /// A macro. All the definitions of one name count as one macro.
    Macro(Symbol),
    /// A built-in type, function or constant, which the word itself identifies.
    Builtin,
    /// The built-in namespace `dx`, or a type or a function in it. A lookup finds these.
    ScopedBuiltin(SymbolKind),
    /// What follows a `.` after this type and is declared in no file: a swizzle, a built-in method
    /// or field, or a mistake.
    BuiltinMember(Ty),
    Semantic,
    Attribute,
    /// A word of an annotation such as `register(t0)`.
    Annotation,
    /// The file of an `#include`.
    Include(FileId),
}

/// How the meaning of an [`Occurrence`] is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Evidence {
    /// The parser or the checker has seen this token.
    Token(TokenIndex),
    /// It is the `#define` with this index in the preprocessor's log.
    Definition(usize),
    /// It is the expansion with this index in that log.
    Expansion(usize),
    /// Only the text tells.
    Text,
}

/// One place where a name is written. A place in a macro or a template may have several.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub range: Range<usize>,
    pub target: Target,
    pub role: ReferenceRole,
    pub evidence: Evidence,
    /// Whether `##` has made the name, so that `range` is the use of a macro.
    pub is_pasted: bool,
}

pub struct Index {
    pub declarations: Arena<Declaration>,
    pub links: Links,
    /// The declarations of each name, in order.
    declarations_by_name: FxHashMap<String, Vec<ScopedDeclaration>>,
    /// The definitions of each macro, as indices into the preprocessor's log.
    macros_by_name: FxHashMap<String, Vec<usize>>,
    /// The strings that name a function.
    function_strings: Vec<TextRange>,
    files: Vec<FileIndex>,
}

/// A declaration, with the text outside which its name cannot be used by itself.
struct ScopedDeclaration {
    id: DeclarationId,
    scope: Option<TextRange>,
    /// The offset of the declared name in its file.
    offset: usize,
}

#[derive(Default)]
struct FileIndex {
    /// The occurrences that the logs give, in no order.
    logged: Vec<Occurrence>,
    /// Those and the guessed ones, sorted by their starts.
    all: OnceLock<Vec<Occurrence>>,
}

impl Analysis {
    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self))
    }

    /// Returns the entries of the checker's log, in order.
    pub(super) fn logged_names(&self) -> impl Iterator<Item = &LoggedName<'_>> {
        let model = self.snapshot.model().into_iter();
        model.flat_map(|model| model.name_log.entries.iter().copied().flatten())
    }

    /// Returns the occurrences in a file, sorted by their starts.
    pub(super) fn occurrences(&self, file: FileId) -> &[Occurrence] {
        let in_file = &self.index().files[file.index()];
        in_file.all.get_or_init(|| {
            let mut all = in_file.logged.clone();
            all.extend(guesses::guess_occurrences(self, file, &in_file.logged));
            all.sort_by_key(|occurrence| occurrence.range.start);
            all
        })
    }

    /// Returns the name that holds an offset from the editor, or else the name that ends there.
    pub(super) fn occurrence_at(
        &self,
        path: &Path,
        offset: usize,
    ) -> Option<(FileId, &Occurrence)> {
        let (file, offset) = self.locate(path, offset)?;
        let mut written = self
            .occurrences(file)
            .iter()
            .filter(|found| !found.is_pasted);
        let holding = written.clone().find(|found| found.range.contains(&offset));
        let found = holding.or_else(|| written.find(|found| found.range.end == offset))?;
        Some((file, found))
    }

    /// Returns the text of an occurrence in `file`.
    pub(super) fn word(&self, file: FileId, occurrence: &Occurrence) -> &str {
        &self.files[file].text()[occurrence.range.clone()]
    }
}

impl Index {
    fn new(analysis: &Analysis) -> Index {
        let mut list = DeclarationList::default();
        let mut links = Links::default();
        if let Some(model) = analysis.snapshot.model() {
            for declaration in model.name_log.declarations.iter().copied().flatten() {
                list.add_declaration(declaration, Surroundings::default());
            }
            links = Links::new(analysis, model, &list.declarations);
        }

        let mut builder = OccurrenceList {
            analysis,
            files: analysis.files.ids().map(|_| FileIndex::default()).collect(),
            seen: FxHashSet::default(),
        };
        builder.add_directives();
        builder.add_names(&list.declarations, &links);
        builder.add_labels(&list.labels, &links);

        let mut macros_by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        let symbols = &analysis.snapshot.symbols;
        for (index, definition) in analysis
            .snapshot
            .preprocessed
            .log
            .definitions
            .iter()
            .enumerate()
        {
            macros_by_name
                .entry(symbols[definition.name].into())
                .or_default()
                .push(index);
        }

        let mut function_strings = Vec::new();
        for &(attribute, string) in &list.attribute_strings {
            if symbols[attribute.name].eq_ignore_ascii_case(Attribute::PatchConstantFunc.name()) {
                function_strings.extend(analysis.site(string));
            }
        }

        Index {
            declarations_by_name: declarations_by_name(analysis, &list.declarations),
            declarations: list.declarations,
            links,
            macros_by_name,
            function_strings,
            files: builder.files,
        }
    }

    /// Returns the indices of a macro's definitions in the preprocessor's log.
    pub fn macro_definitions(&self, name: &str) -> &[usize] {
        self.macros_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Returns every declaration of the thing that `main` is the main declaration of.
    pub fn redeclarations(&self, main: DeclarationId, name: &str) -> Vec<DeclarationId> {
        let namesakes = self.namesakes(name).iter().map(|namesake| namesake.id);
        namesakes
            .filter(|&id| self.links.main_declaration(id) == main)
            .collect()
    }

    /// Returns what a thing is. A method that is defined outside its struct looks like a function
    /// there, so its first declaration decides.
    pub fn kind_of(&self, main: DeclarationId, name: &str) -> SymbolKind {
        let kind = self.declarations[main].kind;
        if kind != SymbolKind::Function {
            return kind;
        }
        let first = self.redeclarations(main, name).first().copied();
        self.declarations[first.unwrap_or(main)].kind
    }

    /// Returns the declarations before `offset` in the blocks, functions and structs round it.
    pub fn declarations_round(&self, file: FileId, offset: usize) -> Vec<DeclarationId> {
        let all = self.declarations_by_name.values().flatten();
        let visible = all.filter(|found| found.is_seen_from(file, offset) && found.offset < offset);
        let mut ids: Vec<DeclarationId> = visible.map(|found| found.id).collect();
        ids.sort();
        ids
    }

    fn namesakes(&self, name: &str) -> &[ScopedDeclaration] {
        self.declarations_by_name
            .get(name)
            .map_or(&[], Vec::as_slice)
    }
}

impl ScopedDeclaration {
    /// Whether the declaration has a scope, and that holds `offset`.
    fn is_seen_from(&self, file: FileId, offset: usize) -> bool {
        let holds = |scope: &TextRange| scope.file == file && scope.range.contains(&offset);
        self.scope.as_ref().is_some_and(holds)
    }
}

fn declarations_by_name(
    analysis: &Analysis,
    declarations: &Arena<Declaration>,
) -> FxHashMap<String, Vec<ScopedDeclaration>> {
    let mut by_name: FxHashMap<String, Vec<ScopedDeclaration>> = FxHashMap::default();
    for (id, declaration) in declarations.iter() {
        let Some(site) = analysis.site(declaration.name.span) else {
            continue;
        };
        let name = &analysis.snapshot.symbols[declaration.name.name];
        by_name
            .entry(name.into())
            .or_default()
            .push(ScopedDeclaration {
                id,
                scope: declaration
                    .surroundings
                    .scope
                    .and_then(|scope| analysis.site(scope)),
                offset: site.range.start,
            });
    }
    by_name
}

/// Collects the occurrences that the logs give.
struct OccurrenceList<'a> {
    analysis: &'a Analysis,
    files: Vec<FileIndex>,
    /// A macro's body and a template are read many times, and each place is listed once for each
    /// thing that it names.
    seen: FxHashSet<(FileId, usize, Target)>,
}

impl OccurrenceList<'_> {
    fn add(&mut self, name: Ident, target: Target, role: ReferenceRole, evidence: Evidence) {
        let Some(place) = self.analysis.name_place(name) else {
            return;
        };
        let TextRange { file, range } = place.text;
        if self.seen.insert((file, range.start, target)) {
            self.files[file.index()].logged.push(Occurrence {
                range,
                target,
                role,
                evidence,
                is_pasted: place.is_pasted,
            });
        }
    }

    fn add_token(&mut self, index: TokenIndex, target: Target, role: ReferenceRole) {
        let token = self.analysis.snapshot.preprocessed.tokens[index];
        let name = Ident {
            name: token.symbol,
            span: token.span,
        };
        self.add(name, target, role, Evidence::Token(index));
    }

    fn add_directives(&mut self) {
        let analysis = self.analysis;
        let log = &analysis.snapshot.preprocessed.log;
        for (index, definition) in log.definitions.iter().enumerate() {
            let name = Ident {
                name: definition.name,
                span: definition.name_span,
            };
            self.add(
                name,
                Target::Macro(name.name),
                ReferenceRole::Declaration,
                Evidence::Definition(index),
            );
        }
        for (index, expansion) in log.expansions.iter().enumerate() {
            let name = Ident {
                name: expansion.name,
                span: expansion.name_span,
            };
            self.add(
                name,
                Target::Macro(name.name),
                ReferenceRole::Read,
                Evidence::Expansion(index),
            );
        }

        for include in &log.includes {
            if let Some(site) = analysis.site(include.span)
                && let Some(included) = analysis.files.named(&include.file)
            {
                self.files[site.file.index()]
                    .logged
                    .push(Occurrence::of_text(site.range, Target::Include(included)));
            }
        }
    }

    fn add_names(&mut self, declarations: &Arena<Declaration>, links: &Links) {
        for (id, declaration) in declarations.iter() {
            if let Some(token) = self.analysis.token_of(declaration.name) {
                let target = Target::Declared(links.main_declaration(id));
                self.add_token(token, target, ReferenceRole::Declaration);
            }
        }
        for &(token, target) in &links.uses {
            let role = if links.is_written(token) {
                ReferenceRole::Write
            } else {
                ReferenceRole::Read
            };
            self.add_token(token, target, role);
        }
    }

    fn add_labels(&mut self, labels: &[(Span, Target)], links: &Links) {
        let tokens = &self.analysis.snapshot.preprocessed.tokens;
        for &(span, target) in labels {
            for index in SourceMap::token_indices(span).unwrap_or_default() {
                // The width of a bit-field may look like a semantic, and be a constant.
                if tokens[index].kind == TokenKind::Ident && !links.is_looked_up(index) {
                    self.add_token(index, target, ReferenceRole::Read);
                }
            }
        }
    }
}

impl Occurrence {
    /// Makes a use of `target` that only the text gives evidence of.
    fn of_text(range: Range<usize>, target: Target) -> Occurrence {
        Occurrence {
            range,
            target,
            role: ReferenceRole::Read,
            evidence: Evidence::Text,
            is_pasted: false,
        }
    }
}
