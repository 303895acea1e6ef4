//! Puts things into words, for hover, completion and signature help.
//!
//! - `declarations` describes what the source declares, and `comments` finds the comment on it.
//! - `builtins` describes what the language provides.
//! - `markdown` keeps text from a shader from acting as markup.

pub mod builtins;
mod comments;
mod declarations;
pub mod markdown;

use super::{Completion, Signature, SymbolKind};
use crate::builtins::descriptions::NamedSignature;

/// What can be said of one name.
pub struct Summary {
    pub name: String,
    pub kind: SymbolKind,
    /// The declaration or the type, in one line. For a function it is that of the first overload.
    pub detail: String,
    /// The comment or the description.
    pub markdown: String,
    /// The overloads, if the name can be called.
    pub signatures: Vec<Signature>,
}

impl Summary {
    /// Describes a name that cannot be called, and has no comment.
    pub fn new(name: impl Into<String>, kind: SymbolKind, detail: impl Into<String>) -> Summary {
        Summary {
            name: name.into(),
            kind,
            detail: detail.into(),
            markdown: String::new(),
            signatures: Vec::new(),
        }
    }

    /// Adds an overload. The first one also gives the summary its detail and its comment.
    fn add_signature(&mut self, signature: NamedSignature, markdown: String) {
        if self.signatures.is_empty() {
            self.detail = signature.text.clone();
            self.markdown = markdown.clone();
        }
        self.signatures.push(Signature {
            label: signature.text,
            parameters: signature.ranges,
            markdown,
        });
    }
}

impl From<Summary> for Completion {
    fn from(summary: Summary) -> Completion {
        Completion {
            label: summary.name,
            kind: summary.kind,
            detail: summary.detail,
            markdown: summary.markdown,
        }
    }
}
