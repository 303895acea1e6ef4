//! What the preprocessor did with macros, includes and conditionals, which its tokens no longer
//! show. It is kept only for an editor.

use crate::base::{Span, Symbol};

/// The events of one run of the preprocessor. Each list is in the order of reading.
#[derive(Debug, Default)]
pub struct PreprocessorLog {
    /// Each `#define`.
    pub definitions: Vec<MacroDefinition>,
    /// The name in each `#undef`, with its span.
    pub undefinitions: Vec<(Symbol, Span)>,
    pub expansions: Vec<MacroExpansion>,
    pub includes: Vec<Include>,
    /// The text between the directive that starts some dead branches and the one that ends them.
    pub skipped: Vec<Span>,
}

/// One `#define`.
#[derive(Clone, Copy, Debug)]
pub struct MacroDefinition {
    pub name: Symbol,
    pub name_span: Span,
    /// The span from the macro's name to the end of its body.
    pub span: Span,
}

/// One use of a macro that was replaced with the macro's body.
#[derive(Clone, Copy, Debug)]
pub struct MacroExpansion {
    pub name: Symbol,
    pub name_span: Span,
    /// The span of the name and any arguments.
    pub invocation: Span,
    /// The [`MacroDefinition::span`] of the definition that was in force.
    pub definition: Span,
}

/// One `#include` whose file was found.
#[derive(Clone, Debug)]
pub struct Include {
    /// The span of the header's name, with its delimiters.
    pub span: Span,
    /// The name of the file that was found, as its `SourceFile` has it.
    pub file: String,
}
