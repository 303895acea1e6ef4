//! The C preprocessor, as DXC has it: from the main file's path to one list of tokens.
//!
//! The work is divided among four parts:
//!
//! - A `reader` goes through one file. It obeys the directives, and appends the other tokens to the
//!   output. An `#include` starts another reader.
//! - The `expander` replaces macros. There is one for the whole run, and it owns the table of
//!   `macros`.
//! - `includes` finds and loads files, and knows which of them need not be read again. The
//!   `file_cache` keeps their tokens from one compile to the next, and `builtin_headers` need no
//!   file.
//! - `if_expression` computes the value of an `#if`.
//!
//! The predefined macros and those of `-D` are written out as files named `<built-in>` and
//! `<command line>`, which are read before the main file.

mod builtin_headers;
mod expander;
mod features;
mod file_cache;
mod if_expression;
mod includes;
mod log;
mod macros;
mod pragma;
mod predefined;
mod print;
mod reader;
mod std_traits;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::expander::Expander;
pub use self::file_cache::FileCache;
use self::includes::IncludeResolver;
use self::log::PreprocessorLog;
pub use self::log::{MacroDefinition, MacroExpansion};
pub use self::pragma::{Pragma, PragmaEffect, WarningControl, WarningLevel};
use self::predefined::{MacroSettings, PredefinedMacros};
pub use self::reader::directive_names;
use super::literal;
use super::token::{Token, TokenKind};
use crate::base::files::FileSystem;
use crate::base::{Diagnostics, Result, SourceMap, Span, Symbols};
use crate::target::{Options, ProfileKind};

/// The result of [`preprocess`].
#[derive(Debug, Default)]
pub struct Preprocessed {
    /// The tokens of the main file and of all that it includes, with macros expanded.
    pub tokens: Vec<Token>,
    /// The tokens that declare `std::is_same` and its kin, if `tokens` use them.
    pub built_in_declarations: Vec<Token>,
    /// The pragmas that the preprocessor does not obey itself, in order.
    pub pragmas: Vec<Pragma>,
    /// The text and the span of each token of the macro that holds the root signature, if that
    /// macro is defined. `-rootsig-define` names it, or `-E` under a root-signature profile.
    pub root_signature: Option<Vec<(String, Span)>>,
    /// Every path that was read or looked for.
    pub paths: Vec<PathBuf>,
    /// Whether an error stopped the reading, so that the tokens are not worth parsing.
    pub has_fatal_error: bool,
    /// The first directive that could not be obeyed. It may be the cause of any later error.
    pub first_failed_directive: Option<Span>,
    /// The first `#include` whose file was not found. Reading goes on without that file.
    pub first_missing_include: Option<Span>,
    /// Whether the result could differ under another profile or Vulkan environment, because the
    /// source expanded or redefined `__SHADER_TARGET_STAGE`, `__SHADER_TARGET_MINOR` or
    /// `__SPIRV_MINOR_VERSION__`.
    pub reads_profile: bool,
    /// What was defined, expanded, included and skipped. It is empty unless an editor has asked.
    pub log: PreprocessorLog,
}

/// Preprocesses the file at `path`. Each file that is read and each expansion of a macro is added
/// to `sources`, so that the spans of the tokens can be traced.
pub fn preprocess(
    path: &Path,
    files: &dyn FileSystem,
    options: &Options,
    symbols: &mut Symbols,
    cache: &mut FileCache,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    // The compiles of a batch are alike, and to let a long vector grow means to copy it often.
    let mut output = Preprocessed {
        tokens: Vec::with_capacity(cache.last_token_count),
        ..Preprocessed::default()
    };
    let mut includes = IncludeResolver::new(files, cache, options);
    let mut expander = Expander::new(options, symbols, sources, diagnostics);

    if let Err(error) = read_all(path, options, &mut output, &mut includes, &mut expander) {
        expander.diagnostics.push(*error);
        output.has_fatal_error = true;
    }
    let reads_profile = expander.macros.reads_profile;
    let log = expander.log.unwrap_or_default();

    if std_traits::are_needed(&output.tokens, symbols) {
        let mut without_macros = Expander::new(options, symbols, sources, diagnostics);
        match std_traits::read(&mut includes, &mut without_macros) {
            Ok(tokens) => output.built_in_declarations = tokens,
            Err(error) => diagnostics.push(*error),
        }
    }
    let paths = includes.into_paths();
    cache.last_token_count = output.tokens.capacity().min(2 * output.tokens.len());
    Preprocessed {
        paths,
        reads_profile,
        log,
        ..output
    }
}

/// Fills `output`. An `Err` is an error after which reading cannot go on. All other diagnostics go
/// to the expander's list.
fn read_all(
    path: &Path,
    options: &Options,
    output: &mut Preprocessed,
    includes: &mut IncludeResolver,
    expander: &mut Expander,
) -> Result<()> {
    let Some(main_file) = includes.load(path, Span::NONE)? else {
        return Err(includes.main_file_not_found(path).into());
    };

    define_predefined_macros(MacroSettings::of(options), output, includes, expander)?;
    if !options.defines.is_empty() {
        let definitions = predefined::command_line_definitions(options);
        let command_line = includes.add(PathBuf::new(), definitions.into(), None);
        reader::read_file(command_line, Span::NONE, output, includes, expander)?;
    }
    reader::read_file(main_file, Span::NONE, output, includes, expander)?;

    let root_signature_macro = match options.profile.kind {
        ProfileKind::RootSignature { .. } => Some(&options.entry),
        _ => options.root_signature_macro.as_ref(),
    };
    if let Some(name) = root_signature_macro {
        output.root_signature = expand_to_text(name, expander)?;
    }
    Ok(())
}

/// Starts the expander's table with the predefined macros. To read them takes a tenth of a small
/// compile, so the table is kept. Its spans hold in every compile, because its file is the first.
fn define_predefined_macros(
    settings: MacroSettings,
    output: &mut Preprocessed,
    includes: &mut IncludeResolver,
    expander: &mut Expander,
) -> Result<()> {
    // An editor's log must have each definition.
    if expander.log.is_none()
        && let Some(kept) = includes.cache.predefined_macros(settings)
    {
        let source = Arc::clone(&kept.source);
        expander.sources.add_file(source, Span::NONE)?;
        expander.macros = kept.macros.clone();
        return Ok(());
    }

    let source = Arc::new(settings.definitions());
    let file = includes.add(PathBuf::new(), Arc::clone(&source), None);
    expander.macros = settings.initial_table(expander.symbols);
    reader::read_file(file, Span::NONE, output, includes, expander)?;

    let macros = expander.macros.clone();
    let predefined = PredefinedMacros { source, macros };
    includes.cache.keep_predefined_macros(settings, predefined);
    Ok(())
}

/// Expands the macro called `name`, and returns the text and the span of each resulting token. A
/// string loses its quotes. Returns `None` if the macro is not defined.
fn expand_to_text(name: &str, expander: &mut Expander) -> Result<Option<Vec<(String, Span)>>> {
    let symbol = expander.symbols.intern(name);
    let Some(id) = expander.macros.find(symbol) else {
        return Ok(None);
    };

    // The source has no use of the macro to point at, so the name in its definition stands in.
    let definition = expander.macros[id].span;
    let name_end = definition.end.min(definition.start + name.len() as u32);
    let name_span = Span::new(definition.start, name_end);
    let name_token = Token::with_symbol(TokenKind::Ident, symbol, name_span);

    let mut pieces = Vec::new();
    for token in expander.expand_line(&[name_token])? {
        let spelling = token.spelling(expander.symbols);
        let text = if token.kind == TokenKind::String {
            literal::unquote(spelling).into_owned()
        } else if token.follows_space() {
            format!(" {spelling}")
        } else {
            spelling.to_owned()
        };
        pieces.push((text, token.span));
    }
    Ok(Some(pieces))
}
