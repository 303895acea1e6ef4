//! Turns the edit that repairs a syntax error into the diagnostic that the user sees.
//!
//! ```text
//! edit                          message
//! insert `)`                    expected `)` to close the `(`
//! insert `;`                    expected `;` after `1`
//! replace `,` with `;`          expected `;`, found `,`
//! replace `whlie` with `while`  `whlie` is not a keyword
//! delete `)`                    this `)` closes nothing
//! ```
//!
//! Where the edit has exact text, the diagnostic also offers it as a suggestion.

use super::SyntaxError;
use super::edit::{Fragment, TokenEdit};
use super::outline::TokenOutline;
use crate::base::{Code, Diagnostic, SourceMap, Span, Symbols};
use crate::syntax::token::{Token, TokenKind};

/// Returns the diagnostic for `error`, given that `edit` repairs it.
pub(super) fn describe(error: SyntaxError, edit: &TokenEdit, symbols: &Symbols) -> Diagnostic {
    let tokens = error.outline.tokens;
    if error.outline.kind(error.at) == TokenKind::Stray {
        return stray_character(tokens[error.at], symbols);
    }

    let describer = EditDescriber {
        outline: error.outline,
        tokens,
        sources: error.sources,
        symbols,
    };
    match *edit {
        TokenEdit::Insert(index, fragment) => describer.missing(index, fragment),
        TokenEdit::Replace(index, Fragment::Keyword(keyword)) => {
            describer.misspelt_keyword(index, keyword)
        }
        TokenEdit::Replace(index, fragment) => describer.wrong_token(index, fragment),
        TokenEdit::Delete(index) => {
            let diagnostic = describer.unexpected(index);
            diagnostic.suggest("remove it", tokens[index].span, "")
        }
        TokenEdit::SwapWithNext(index) => describer.wrong_order(index),
        TokenEdit::UseKeywordAsName(index) => describer.keyword_as_name(index),
        TokenEdit::SkipStatement { .. } if error.at == tokens.len() => {
            describer.early_end_of_file()
        }
        TokenEdit::SkipStatement { expected, .. } => match expected {
            Some(fragment) => describer.expected_instead(error.at, fragment),
            None => describer.unexpected(error.at),
        },
    }
}

/// Words the diagnostics. Each `index` is that of the token that the edit is at.
struct EditDescriber<'a> {
    outline: &'a TokenOutline<'a>,
    tokens: &'a [Token],
    sources: &'a SourceMap,
    symbols: &'a Symbols,
}

impl EditDescriber<'_> {
    /// Reports that `fragment` is missing before the token at `index`.
    fn missing(&self, index: usize, fragment: Fragment) -> Diagnostic {
        let (span, location) = self.locate_missing(index, fragment);
        let text = fragment.exact_text();
        let is_bracket = text
            .as_ref()
            .is_some_and(|text| text.starts_with(['(', ')', '[', ']', '{', '}', '<', '>']));
        let code = if is_bracket {
            Code::UnbalancedBracket
        } else {
            Code::MissingSyntax
        };

        // Where either of two things would do, both are named and no edit is offered.
        if let Some(alternatives) = self.alternatives_to(index, fragment) {
            return Diagnostic::error(code, span, format!("expected {alternatives} {location}"));
        }

        let message = format!("expected {} {location}", fragment.description());
        let diagnostic = Diagnostic::error(code, span, message);
        let diagnostic = self.label_opener(diagnostic, index, fragment);
        match text {
            Some(text) => diagnostic.suggest(format!("add `{text}`"), span, text),
            None => diagnostic,
        }
    }

    /// Returns the empty span where a missing `fragment` belongs, and the words that say where that
    /// is, such as "after `x`".
    fn locate_missing(&self, index: usize, fragment: Fragment) -> (Span, String) {
        if let Some(open) = self.bracket_closed_by(index, fragment) {
            let words = format!("to close the {}", self.quoted(open));
            (self.end_of_previous(index), words)
        } else if self.belongs_with_next_token(index, fragment) {
            let start = self.tokens[index].span.start;
            let words = format!("before {}", self.quoted(index));
            (Span::new(start, start), words)
        } else {
            let words = format!("after {}", self.quoted(index - 1));
            (self.end_of_previous(index), words)
        }
    }

    /// Whether a missing `fragment` begins something, so that it is better shown before the token
    /// at `index` than after the previous one, which may be on an earlier line.
    fn belongs_with_next_token(&self, index: usize, fragment: Fragment) -> bool {
        if index == 0 {
            return true;
        }
        let Some(next) = self.tokens.get(index) else {
            return false;
        };
        match fragment {
            Fragment::Type | Fragment::Keyword(_) => true,
            Fragment::Expression | Fragment::Name => {
                next.starts_line() && self.outline.clause_start(index) == index
            }
            Fragment::Punctuation(TokenKind::OpenBracket) => next.starts_line(),
            _ => false,
        }
    }

    /// Describes both possibilities, if something other than `fragment` is as likely to be missing.
    fn alternatives_to(&self, index: usize, fragment: Fragment) -> Option<&'static str> {
        let is_in_function = self.outline.is_in_function(index);
        let follows_paren = self.outline.kind_before(index) == TokenKind::CloseParen;
        match fragment {
            Fragment::Punctuation(TokenKind::Comma) if is_in_function => Some("`,` or an operator"),
            Fragment::Punctuation(TokenKind::Colon) if follows_paren && !is_in_function => {
                Some("a function's body, or `:` and a semantic,")
            }
            _ => None,
        }
    }

    fn misspelt_keyword(&self, index: usize, keyword: &str) -> Diagnostic {
        let span = self.tokens[index].span;
        let message = format!("{} is not a keyword", self.quoted(index));
        let advice = format!("did you mean `{keyword}`?");
        Diagnostic::error(Code::MisspeltKeyword, span, message).suggest(advice, span, keyword)
    }

    /// Reports that the token at `index` should be `fragment`, and suggests the replacement.
    fn wrong_token(&self, index: usize, fragment: Fragment) -> Diagnostic {
        let diagnostic = self.label_opener(self.expected_instead(index, fragment), index, fragment);
        let advice = format!("replace it with {}", fragment.description());
        let text = fragment.exact_text().unwrap_or_default();
        diagnostic.suggest(advice, self.tokens[index].span, text)
    }

    /// Reports that the token at `index` and the next one should change places.
    fn wrong_order(&self, index: usize) -> Diagnostic {
        let first = self.tokens[index];
        let second = self.tokens[index + 1];
        let span = first.span.to(second.span);
        let message = format!(
            "{} belongs before {}",
            self.quoted(index + 1),
            self.quoted(index)
        );
        let swapped = [second.spelling(self.symbols), first.spelling(self.symbols)].join(" ");
        Diagnostic::error(Code::UnexpectedSyntax, span, message).suggest("swap them", span, swapped)
    }

    fn keyword_as_name(&self, index: usize) -> Diagnostic {
        let message = format!(
            "{} is a keyword, so it cannot be a name",
            self.quoted(index)
        );
        Diagnostic::error(Code::KeywordAsName, self.tokens[index].span, message)
            .help("choose another name")
    }

    fn early_end_of_file(&self) -> Diagnostic {
        let end = self.tokens.len();
        let message = "the file ends in the middle of a declaration";
        let diagnostic = Diagnostic::error(Code::MissingSyntax, self.end_of_previous(end), message);

        let Some(open) = self.outline.innermost_open_bracket(end) else {
            return diagnostic;
        };
        let label = format!("this {} is never closed", self.quoted(open));
        diagnostic.related(self.tokens[open].span, label)
    }

    /// Reports that `expected` should stand where the token at `index` does.
    fn expected_instead(&self, index: usize, expected: Fragment) -> Diagnostic {
        let found = self.quoted(index);
        let message = format!("expected {}, found {found}", expected.description());
        Diagnostic::error(Code::UnexpectedSyntax, self.tokens[index].span, message)
    }

    /// Reports that the token at `index` does not belong there.
    fn unexpected(&self, index: usize) -> Diagnostic {
        let token = self.tokens[index];
        let found = self.quoted(index);
        let message = match token.kind {
            TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => {
                let message = format!("this {found} closes nothing");
                return Diagnostic::error(Code::UnbalancedBracket, token.span, message);
            }
            TokenKind::Else => "this `else` has no `if`".into(),
            TokenKind::Hash => "a directive must start its line".into(),
            TokenKind::String => "unexpected string".into(),
            _ => format!("unexpected {found}"),
        };
        Diagnostic::error(Code::UnexpectedSyntax, token.span, message)
    }

    /// Returns the opening bracket that `fragment` would close at `index`, if it closes one.
    fn bracket_closed_by(&self, index: usize, fragment: Fragment) -> Option<usize> {
        let (Fragment::Punctuation(kind) | Fragment::Pair(kind, _)) = fragment else {
            return None;
        };
        match kind {
            TokenKind::CloseBrace => self.outline.open_braces(index).next(),
            TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::GREATER => {
                self.outline.innermost_open_bracket(index)
            }
            _ => None,
        }
    }

    /// Adds a label at the bracket that `fragment` would close, if it closes one.
    fn label_opener(&self, diagnostic: Diagnostic, index: usize, fragment: Fragment) -> Diagnostic {
        match self.bracket_closed_by(index, fragment) {
            Some(open) => diagnostic.related(self.tokens[open].span, "opened here"),
            None => diagnostic,
        }
    }

    /// Returns the empty span at the end of the token before `index`. If that token is the last of
    /// a macro's expansion, the span is at the end of the macro's use, and not in its body.
    fn end_of_previous(&self, index: usize) -> Span {
        let previous = self.tokens[index - 1].span;
        let previous_site = self.sources.site(previous);
        let next_is_in_same_expansion = self
            .tokens
            .get(index)
            .is_some_and(|next| self.sources.site(next.span).start < previous_site.end);

        let end = if next_is_in_same_expansion {
            previous.end
        } else {
            previous_site.end
        };
        Span::new(end, end)
    }

    /// Names the token at `index` for a message.
    fn quoted(&self, index: usize) -> String {
        let token = self.tokens[index];
        match token.kind {
            TokenKind::String => "the string".into(),
            _ => format!("`{}`", token.spelling(self.symbols)),
        }
    }
}

impl Fragment {
    /// Returns the text to insert, unless the fragment is a placeholder such as "an expression".
    fn exact_text(self) -> Option<String> {
        match self {
            Fragment::Punctuation(kind) => Some(kind.punctuation()?.into()),
            Fragment::Pair(first, second) => {
                Some([first.punctuation()?, second.punctuation()?].concat())
            }
            Fragment::Keyword(keyword) => Some(keyword.into()),
            Fragment::Expression | Fragment::Name | Fragment::Type | Fragment::Operator => None,
        }
    }

    /// Names the fragment for a message.
    fn description(self) -> String {
        match self {
            Fragment::Expression => "an expression".into(),
            Fragment::Name => "a name".into(),
            Fragment::Type => "a type".into(),
            Fragment::Operator => "an operator".into(),
            _ => format!("`{}`", self.exact_text().unwrap_or_default()),
        }
    }
}

/// Reports a character that begins no token, or a quote that is not closed on its line.
fn stray_character(token: Token, symbols: &Symbols) -> Diagnostic {
    let character = symbols[token.symbol].chars().next().unwrap_or(' ');
    if matches!(character, '"' | '\'') {
        let literal = if character == '"' {
            "string"
        } else {
            "character"
        };
        let message = format!("this {literal} has no closing `{character}` on its line");
        return Diagnostic::error(Code::Unterminated, token.span, message);
    }

    let name = if character == char::REPLACEMENT_CHARACTER {
        "a byte that is not UTF-8".into()
    } else if character.is_ascii_graphic() {
        format!("`{character}`")
    } else {
        format!("the character U+{:04X}", u32::from(character))
    };
    let message = format!("{name} is not allowed outside comments and strings");
    let diagnostic = Diagnostic::error(Code::StrayCharacter, token.span, message);

    match ascii_lookalike(character) {
        Some(lookalike) => {
            let advice = format!("it looks like `{lookalike}`, but is not");
            diagnostic.suggest(advice, token.span, lookalike)
        }
        None => diagnostic,
    }
}

/// Returns the ASCII character that `character` is easily mistaken for.
fn ascii_lookalike(character: char) -> Option<char> {
    /// The distance in Unicode from an ASCII character to its full-width form.
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;

    match character {
        // Curly quotes.
        '\u{201c}' | '\u{201d}' => Some('"'),
        '\u{2018}' | '\u{2019}' => Some('\''),
        // Hyphens, dashes and the minus sign.
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET),
        _ => None,
    }
}
