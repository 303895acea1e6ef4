//! The names of the preprocessor's directives, and guesses at the ones that are misspelt.

use crate::base::closest;

/// What the word after a `#` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    Define,
    Undef,
    Include,
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
    Line,
    Pragma,
    Error,
    Warning,
}

/// The name of each directive. The table is searched from the top, so the commonest come first.
const DIRECTIVES: [(&str, Directive); 13] = [
    ("define", Directive::Define),
    ("endif", Directive::Endif),
    ("if", Directive::If),
    ("ifdef", Directive::Ifdef),
    ("ifndef", Directive::Ifndef),
    ("else", Directive::Else),
    ("elif", Directive::Elif),
    ("include", Directive::Include),
    ("undef", Directive::Undef),
    ("line", Directive::Line),
    ("pragma", Directive::Pragma),
    ("error", Directive::Error),
    ("warning", Directive::Warning),
];

impl Directive {
    /// Returns the directive that is called `name`, if there is one.
    pub fn named(name: &str) -> Option<Directive> {
        let (_, directive) = DIRECTIVES.iter().find(|(known, _)| *known == name)?;
        Some(*directive)
    }
}

/// Returns the name of every directive.
pub fn all() -> impl Iterator<Item = &'static str> {
    DIRECTIVES.iter().map(|(name, _)| *name)
}

/// Returns the text that should replace `written`, which names no directive, if there is a good
/// guess. The first word of the text is the name of a directive.
pub fn suggest(written: &str) -> Option<&'static str> {
    match written {
        "elseif" => Some("elif"),
        "elifdef" => Some("elif defined"),
        "elifndef" => Some("elif !defined"),
        _ => closest(written, DIRECTIVES.map(|(name, _)| name)),
    }
}
