//! Lists what may be typed at the cursor.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::probe::Cursor;
use super::surroundings::{BracketKind, Code, Surroundings};
use crate::builtins::attributes;
use crate::ide::describe::{Summary, builtins};
use crate::ide::files::{FileId, Files};
use crate::ide::{Analysis, Completion, Completions, SymbolKind};
use crate::ir::SystemValue;
use crate::sema;
use crate::syntax::{RawToken, TokenKind, keywords};

/// The semantics that have no meaning to the pipeline, and that most shaders use by convention.
const COMMON_SEMANTICS: [&str; 8] = [
    "POSITION",
    "NORMAL",
    "TANGENT",
    "BINORMAL",
    "TEXCOORD",
    "COLOR",
    "BLENDINDICES",
    "BLENDWEIGHT",
];

impl Analysis {
    /// Lists what may be typed at `offset`. `files` is asked only to list folders, for an
    /// `#include`.
    pub fn completions(&self, path: &Path, offset: usize, files: &dyn Files) -> Completions {
        let Some((file, offset)) = self.locate(path, offset) else {
            return Completions::default();
        };
        let mut start = offset;
        let last = self.files[file].token_before(offset);
        if let Some(word) =
            last.filter(|token| token.kind == TokenKind::Ident && offset <= token.range().end)
        {
            start = word.range().start;
        }

        let mut summaries = Vec::new();
        if let Some((name_start, entries)) = self.complete_include(file, offset, files) {
            start = name_start;
            summaries = entries;
        } else if last.is_some_and(|token| holds_no_code(token, offset)) {
            // Nothing is offered in a comment or a literal.
        } else if self.files[file].directive_at(offset).is_some() {
            summaries = self.complete_directive(file, start);
        } else {
            summaries = self.complete_code(file, start);
        }

        // Of two things with one name, the first hides the other.
        let mut seen = FxHashSet::default();
        summaries.retain(|summary| seen.insert(summary.name.clone()));
        Completions {
            range: self.files[file].source().written_range(start..offset),
            items: summaries.into_iter().map(Completion::from).collect(),
        }
    }

    /// Lists the words that may start at `offset`, outside any directive.
    fn complete_code(&self, file: FileId, offset: usize) -> Vec<Summary> {
        let cursor = Cursor::new(self, file, offset);
        let code = cursor.code_before();
        let open = Surroundings::after(code);
        let namespace = code.spell(code.qualifier(), "");

        if open.innermost() == Some(BracketKind::Attribute) {
            let all = attributes::TABLE.iter().map(builtins::describe_attribute);
            return all
                .filter_map(|summary| inside_namespace(summary, &namespace))
                .collect();
        }
        if expects_annotation(code, &open) {
            return annotations();
        }

        let mut summaries = cursor.candidates(code);
        if namespace.is_empty() {
            summaries.extend(self.macros_at(file, offset));
        }
        if code.last_kind() != TokenKind::Dot {
            let native_16bit = self.settings.job.options.native_16bit;
            for name in sema::builtin_names() {
                let summary = builtins::describe_name(&name, native_16bit);
                summaries.extend(summary.and_then(|summary| inside_namespace(summary, &namespace)));
            }
        }
        if namespace.is_empty() {
            summaries.push(Summary::new("dx", SymbolKind::Namespace, "namespace dx"));
            summaries
                .extend(keywords::all().map(|word| Summary::new(word, SymbolKind::Keyword, "")));
        }
        summaries
    }
}

/// Whether `offset` is in a comment or a literal. `token` is the last one that starts before it.
fn holds_no_code(token: RawToken, offset: usize) -> bool {
    let end = token.range().end;
    match token.kind {
        TokenKind::LineComment | TokenKind::Number => offset <= end,
        TokenKind::BlockComment | TokenKind::String | TokenKind::Character => offset < end,
        _ => false,
    }
}

/// Takes `namespace`, which is empty or ends in `::`, off the name of a built-in that is in it.
fn inside_namespace(mut summary: Summary, namespace: &str) -> Option<Summary> {
    let namespace = namespace.strip_prefix("::").unwrap_or(namespace);
    summary.name = summary.name.strip_prefix(namespace)?.into();
    Some(summary)
}

/// Whether `code` ends in the `:` that comes before a semantic or a register.
fn expects_annotation(code: Code, open: &Surroundings) -> bool {
    let count = code.tokens.len();
    // The other uses of `:` are in `?:`, after a label, and before a base or an enum's type.
    let mut statement = (open.statement_start..count).map(|position| code.word(position));
    code.last_kind() == TokenKind::Colon
        && !statement.any(|word| matches!(word, "?" | "case" | "default"))
        && !matches!(
            code.word(count.wrapping_sub(3)),
            "struct" | "class" | "enum"
        )
}

fn annotations() -> Vec<Summary> {
    let system_values = SystemValue::ALL.iter().copied();
    let mut summaries: Vec<Summary> = system_values.map(builtins::describe_system_value).collect();
    summaries.extend(COMMON_SEMANTICS.map(|name| Summary::new(name, SymbolKind::Semantic, "")));
    summaries
        .extend(["register", "packoffset"].map(|word| Summary::new(word, SymbolKind::Keyword, "")));
    summaries
}
