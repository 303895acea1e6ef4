//! The C preprocessor, as DXC has it.

mod condition;
mod expander;
mod features;
mod includes;
mod macros;
mod pragma;
mod predefined;
mod print;
mod reader;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use self::expander::Expander;
use self::includes::Includes;
pub use self::pragma::{Effect, Level, Pragma, WarningControl};
use super::literal;
use super::token::{Kind, Token};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostic, Diagnostics, Result, SourceFile, SourceMap, Span, Symbols};
use crate::target::{Options, ProfileKind};

#[derive(Debug, Default)]
pub struct Preprocessed {
    pub tokens: Vec<Token>,
    pub pragmas: Vec<Pragma>,
    /// The strings of the macro that `-rootsig-define`, or the `-E` of a root-signature profile, names, if it is defined.
    pub root_signature: Option<Vec<(String, Span)>>,
    /// Every path that was read or looked for.
    pub paths: Vec<PathBuf>,
    /// Whether an error stopped the reading, so that the tokens are not worth parsing.
    pub is_cut_short: bool,
    /// The first directive that could not be obeyed. Later errors may be its doing.
    pub unreliable_from: Option<Span>,
    /// Whether the result could differ under another profile or Vulkan environment, because the
    /// source expanded or redefined `__SHADER_TARGET_STAGE`, `__SHADER_TARGET_MINOR` or
    /// `__SPIRV_MINOR_VERSION__`.
    #[cfg_attr(not(test), expect(dead_code))]
    pub reads_profile: bool,
    inclusions: usize,
}

pub fn preprocess(
    path: &Path,
    files: &dyn FileSystem,
    options: &Options,
    symbols: &mut Symbols,
    sources: &mut SourceMap,
    diagnostics: &mut Diagnostics,
) -> Preprocessed {
    let mut output = Preprocessed::default();
    let mut includes = Includes::new(files, &options.include_dirs);
    let mut expander = Expander::new(symbols, sources, diagnostics, options.target);
    expander.macros.expand_pasted = options.legacy_macro_expansion;
    expander.ignore_line_directives = options.ignore_line_directives;
    let result = read_all(path, options, &mut output, &mut includes, &mut expander);
    let reads_profile = expander.macros.reads_profile;
    if let Err(fault) = result {
        diagnostics.push(*fault);
        output.is_cut_short = true;
    }
    Preprocessed {
        paths: includes.into_paths(),
        reads_profile,
        ..output
    }
}

fn read_all(
    path: &Path,
    options: &Options,
    output: &mut Preprocessed,
    includes: &mut Includes,
    expander: &mut Expander,
) -> Result<()> {
    let main = includes.load(path, Span::NONE)?.ok_or_else(|| {
        let fault = Diagnostic::error(
            Code::FileNotFound,
            Span::NONE,
            format!("there is no file `{}`", path.display()),
        );
        let (folder, name) = (
            path.parent().unwrap_or(path),
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        match includes
            .nearest(folder, &name)
            .filter(|found| *found != name)
        {
            Some(found) => fault.help(format!("did you mean `{}`?", folder.join(found).display())),
            None => fault,
        }
    })?;
    for (name, builtin) in predefined::BUILTINS {
        expander
            .macros
            .define_builtin(expander.symbols.intern(name), builtin);
    }
    for name in predefined::profile_macros(options.target) {
        let name = expander.symbols.intern(name);
        expander.macros.awaited_profile_macros.push(name);
    }
    let definitions = SourceFile::new("<command line>".into(), &predefined::definitions(options));
    for header in [includes.add(PathBuf::new(), definitions), main] {
        reader::read(header, Span::NONE, output, includes, expander)?;
    }
    let root_signature = match options.profile.kind {
        ProfileKind::RootSignature { .. } => Some(&options.entry),
        _ => options.root_signature_macro.as_ref(),
    };
    if let Some(name) = root_signature {
        output.root_signature = macro_text(name, expander)?;
    }
    Ok(())
}

/// The text of each token that a macro expands to. A string loses its quotes.
fn macro_text(name: &str, expander: &mut Expander) -> Result<Option<Vec<(String, Span)>>> {
    let symbol = expander.symbols.intern(name);
    let Some(span) = expander
        .macros
        .find(symbol)
        .map(|id| expander.macros.definitions[id].span)
    else {
        return Ok(None);
    };
    let name = Token {
        symbol,
        ..Token::new(
            Kind::Ident,
            Span::new(span.start, span.end.min(span.start + name.len() as u32)),
        )
    };
    let tokens = expander.expand_line(&[name])?;
    let text = |token: Token| match token.spelling(expander.symbols) {
        string if token.kind == Kind::String => (literal::unquote(string).into(), token.span),
        other => (
            [if token.follows_space() { " " } else { "" }, other].concat(),
            token.span,
        ),
    };
    Ok(Some(tokens.into_iter().map(text).collect()))
}
