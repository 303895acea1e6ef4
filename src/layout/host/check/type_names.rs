//! Finds the types that a preprocessed C++ header defines, and the namespaces that they are in.
//!
//! ```text
//! namespace gfx { struct alignas(16) Frame { … }; }        Frame is ::gfx::Frame
//! typedef struct { … } Light;                              Light is ::Light
//! using Material = gfx::MaterialData;                      Material is ::Material
//! ```
//!
//! The C++ compiler cannot be asked this, because to name a type that does not exist is an error.
//! This is no parser. It follows the braces, and looks at the tokens next to each name.

use logos::Logos;
use rustc_hash::FxHashMap;

#[derive(Logos, Clone, Copy, PartialEq)]
// White space, line markers and pragmas, numbers, and the literals that may hold braces.
#[logos(skip r"\s+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
#[logos(skip r"[0-9]('?[0-9A-Za-z_.])*")]
#[logos(skip r#""([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'"#)]
enum CppToken<'t> {
    #[regex(r"[A-Za-z_[^\x00-\x7f\s]][A-Za-z0-9_[^\x00-\x7f\s]]*")]
    Word(&'t str),
    #[regex(r#"(u8|[uUL])?R"[^(\s]*\("#, skip_raw_string)]
    RawString,
    #[token("::")]
    Scope,
    #[regex(r"[{}()\[\]<>;:=,]", |lexer| lexer.slice().as_bytes()[0])]
    Mark(u8),
}

/// Moves past the rest of `R"delimiter( … )delimiter"`.
fn skip_raw_string<'t>(lexer: &mut logos::Lexer<'t, CppToken<'t>>) {
    let (_, opening) = lexer.slice().split_once('"').unwrap_or_default();
    let closing = format!("){}\"", opening.trim_end_matches('('));
    if let Some(position) = lexer.remainder().find(&closing) {
        lexer.bump(position + closing.len());
    }
}

/// Returns the full name of each struct, class and alias outside classes and functions, by its
/// plain name. Of several with one name, the last of those in the fewest namespaces is taken.
pub fn find(header: &str) -> FxHashMap<&str, String> {
    use CppToken::{Mark, Word};

    let mut found: FxHashMap<&str, String> = FxHashMap::default();
    // What each open namespace or `extern "C"` adds to a name, such as `gfx::`.
    let mut scopes: Vec<String> = Vec::new();
    // The current declaration so far, without what is inside its brackets.
    let mut declaration = Vec::new();

    let mut tokens = CppToken::lexer(header).flatten();
    while let Some(token) = tokens.next() {
        if let Some(name) = declared_type(&declaration, token) {
            let full_name = format!("::{}{name}", scopes.concat());
            let depth = |name: &String| name.matches("::").count();
            if found
                .get(name)
                .is_none_or(|old| depth(&full_name) <= depth(old))
            {
                found.insert(name, full_name);
            }
        }

        match (token, &declaration[..]) {
            (Mark(b'{'), [Word("extern")]) => scopes.push(String::new()),
            (Mark(b'{'), [Word("namespace"), path @ ..] | [_, Word("namespace"), path @ ..]) => {
                scopes.push(qualifier(path));
            }
            (Mark(b'}'), _) => _ = scopes.pop(),
            (Mark(b';'), _) => {}
            (Mark(opening @ (b'{' | b'(' | b'[')), _) => {
                skip_brackets(&mut tokens);
                // A function ends with its body, but a `typedef` has its name after the braces.
                if opening != b'{' || declaration.first() == Some(&Word("typedef")) {
                    continue;
                }
            }
            _ => {
                declaration.push(token);
                continue;
            }
        }
        declaration.clear();
    }
    found
}

/// The name of the type that is being defined, if `next` shows that `declaration` ends with one.
fn declared_type<'t>(declaration: &[CppToken<'t>], next: CppToken) -> Option<&'t str> {
    use CppToken::{Mark, Word};

    match (declaration, next) {
        ([Word("using"), Word(name)], Mark(b'=')) => Some(name),
        ([Word("typedef"), .., Word(name)], Mark(b';' | b',')) => Some(name),
        (
            [Word("struct" | "class"), words @ ..]
            | [Word("typedef"), Word("struct" | "class"), words @ ..],
            Mark(b'{' | b':'),
        ) => match words {
            // After any other token, these are the bases or the name of a nested type.
            _ if !words.iter().all(|word| matches!(word, Word(_))) => None,
            [.., Word(name), Word("final")] | [.., Word(name)] => Some(name),
            _ => None,
        },
        _ => None,
    }
}

/// The text that the tokens after `namespace` add to a name. An unnamed namespace adds none.
fn qualifier(path: &[CppToken]) -> String {
    let mut text = String::new();
    // The names have `::` between them, and attributes may follow the last.
    for part in path.split(|token| *token == CppToken::Scope) {
        if let [CppToken::Word(name), ..] = part {
            text.extend([name, "::"]);
        }
    }
    text
}

/// Moves past the bracket that closes the one that was just read.
fn skip_brackets<'t>(tokens: &mut impl Iterator<Item = CppToken<'t>>) {
    let mut depth = 1;
    for token in tokens {
        match token {
            CppToken::Mark(b'{' | b'(' | b'[') => depth += 1,
            CppToken::Mark(b'}' | b')' | b']') => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return;
        }
    }
}
