//! Finds what each file of `src` imports from the rest of the crate.
//!
//! An import is any path that starts with `crate`, `super` or `self`, in a `use` declaration or in
//! code. Lists in braces are expanded, and each path is made absolute:
//!
//! ```text
//! src/spirv/code/flow.rs:  use super::super::{module::Module, types};
//! imports:                 spirv::module::Module, spirv::types
//! ```
//!
//! Unit tests, comments and string literals are left out.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{files_under, repository};

/// The names in a path from the crate's root, such as `["spirv", "types"]`.
pub type ItemPath = Vec<String>;

/// One file of `src`.
pub struct SourceFile {
    /// The file's path, relative to `src`.
    pub path: PathBuf,
    /// The module that the file defines.
    pub module: ItemPath,
    /// The items that the file imports. No path is empty.
    pub imports: Vec<ItemPath>,
}

impl SourceFile {
    /// Reads every file of the library that is not part of a `tests` module.
    pub fn all() -> Vec<SourceFile> {
        let root = repository().join("src");
        let mut files = Vec::new();
        for path in files_under(&root, "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let file = SourceFile::parse(path.strip_prefix(&root).unwrap().into(), &text);
            // The shared library and the WebAssembly bindings see only what the crate exports.
            let is_other_package =
                path.starts_with(root.join("dxcompiler")) || path.starts_with(root.join("web"));
            if !is_other_package && !file.module.iter().any(|name| name == "tests") {
                files.push(file);
            }
        }
        files
    }

    /// Finds the imports in the text of a file whose path is relative to `src`.
    pub fn parse(path: PathBuf, text: &str) -> SourceFile {
        let module = module_of(&path);
        let code = match text.split_once("#[cfg(test)]\nmod tests {") {
            Some((before_tests, _)) => before_tests,
            None => text,
        };

        let tokens = tokenize(code);
        let mut rest = tokens.as_slice();
        let mut imports = Vec::new();
        while !rest.is_empty() {
            rest = match rest {
                ["crate" | "super" | "self", "::", ..] => {
                    read_use_tree(rest, module.clone(), &mut imports)
                }
                _ => &rest[1..],
            };
        }
        SourceFile {
            path,
            module,
            imports,
        }
    }
}

/// Returns the module that the file at a path relative to `src` defines.
fn module_of(path: &Path) -> ItemPath {
    let mut module = ItemPath::new();
    for name in &path.with_extension("") {
        module.push(name.to_string_lossy().into());
    }
    if module == ["lib"] || module == ["main"] || module.ends_with(&["mod".into()]) {
        module.pop();
    }
    module
}

/// Reads a path that may end in a list, such as `a::{b, c::d}`, relative to `path`. Adds each item
/// that it names to `imports`, and returns the tokens that follow it.
fn read_use_tree<'a>(
    mut tokens: &'a [&'a str],
    mut path: ItemPath,
    imports: &mut Vec<ItemPath>,
) -> &'a [&'a str] {
    loop {
        match tokens[0] {
            "{" => return read_use_list(&tokens[1..], &path, imports),
            "crate" => path.clear(),
            "super" => _ = path.pop(),
            "self" => {}
            name => path.push(name.into()),
        }
        match tokens {
            // `::<` starts generic arguments, which are not part of the path.
            [_, "::", next, ..] if *next != "<" => tokens = &tokens[2..],
            _ => break,
        }
    }
    if !path.is_empty() {
        imports.push(path);
    }
    &tokens[1..]
}

/// Reads the entries of a list whose `{` has been read, and returns the tokens after its `}`.
fn read_use_list<'a>(
    mut tokens: &'a [&'a str],
    path: &ItemPath,
    imports: &mut Vec<ItemPath>,
) -> &'a [&'a str] {
    loop {
        tokens = match tokens {
            ["}", rest @ ..] => return rest,
            [",", rest @ ..] | ["as", _, rest @ ..] => rest,
            _ => read_use_tree(tokens, path.clone(), imports),
        };
    }
}

/// Splits Rust code into words, `::`, and other single characters. Drops white space, line
/// comments and string literals.
fn tokenize(mut code: &str) -> Vec<&str> {
    let is_word_character = |character: char| character.is_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        if let Some(length) = ignored_length(code) {
            code = &code[length..];
            continue;
        }
        let length = if is_word_character(first) {
            code.find(|character| !is_word_character(character))
                .unwrap_or(code.len())
        } else if code.starts_with("::") {
            2
        } else {
            first.len_utf8()
        };
        tokens.push(&code[..length]);
        code = &code[length..];
    }
    tokens
}

/// Returns the length of the white space, comment or literal that `code` starts with, if any.
fn ignored_length(code: &str) -> Option<usize> {
    if code.starts_with(|character: char| character.is_ascii_whitespace()) {
        return Some(1);
    }
    if code.starts_with("//") {
        return Some(code.find('\n').unwrap_or(code.len()));
    }
    // The quote in these character literals does not start a string.
    for quote in ["'\"'", "'\\\"'"] {
        if code.starts_with(quote) {
            return Some(quote.len());
        }
    }
    for (open, close) in [("r\"", "\""), ("r#\"", "\"#")] {
        if let Some(contents) = code.strip_prefix(open) {
            return Some(open.len() + contents.find(close)? + close.len());
        }
    }
    if code.starts_with('"') {
        return Some(string_length(code.as_bytes()));
    }
    None
}

/// Returns the length of the string literal that `code` starts with, including its quotes.
fn string_length(code: &[u8]) -> usize {
    let mut end = 1;
    while code[end] != b'"' {
        end += if code[end] == b'\\' { 2 } else { 1 };
    }
    end + 1
}
