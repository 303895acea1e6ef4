//! Puts an edit into words.

use super::Fault;
use super::edit::{Edit, Piece};
use crate::base::{Code, Diagnostic, Span, Symbols};
use crate::syntax::token::{Kind, Token};

impl Piece {
    fn text(self) -> Option<String> {
        match self {
            Piece::Token(kind) => kind.punctuation().map(String::from),
            Piece::Pair(first, second) => {
                Some([first.punctuation()?, second.punctuation()?].concat())
            }
            Piece::Keyword(keyword) => Some(keyword.into()),
            _ => None,
        }
    }

    fn noun(self) -> String {
        match self {
            Piece::Expression => "an expression".into(),
            Piece::Name => "a name".into(),
            Piece::Type => "a type".into(),
            Piece::Operator => "an operator".into(),
            _ => format!("`{}`", self.text().unwrap_or_default()),
        }
    }
}

struct Reporter<'a> {
    fault: &'a Fault<'a>,
    tokens: &'a [Token],
    symbols: &'a Symbols,
}

pub fn describe(fault: &Fault, edit: &Edit, symbols: &Symbols) -> Diagnostic {
    let reporter = Reporter {
        fault,
        tokens: fault.outline.tokens,
        symbols,
    };
    let Reporter { tokens, .. } = reporter;
    let at = fault.at;
    match *edit {
        _ if fault.outline.kind(at) == Kind::Stray => stray(tokens[at], symbols),
        Edit::Insert(index, piece) => reporter.missing(index, piece),
        Edit::Replace(index, Piece::Keyword(keyword)) => {
            let (span, message) = (
                tokens[index].span,
                format!("{} is not a keyword", reporter.quoted(index)),
            );
            Diagnostic::error(Code::MisspeltKeyword, span, message).suggest(
                format!("did you mean `{keyword}`?"),
                span,
                keyword,
            )
        }
        Edit::Replace(index, piece) => {
            let (advice, text) = (
                format!("replace it with {}", piece.noun()),
                piece.text().unwrap_or_default(),
            );
            reporter
                .with_opener(reporter.unexpected(index, Some(piece)), index, piece)
                .suggest(advice, tokens[index].span, text)
        }
        Edit::Delete(index) => {
            reporter
                .unexpected(index, None)
                .suggest("remove it", tokens[index].span, "")
        }
        Edit::Swap(index) => {
            let span = tokens[index].span.to(tokens[index + 1].span);
            let message = format!(
                "{} belongs before {}",
                reporter.quoted(index + 1),
                reporter.quoted(index)
            );
            let swapped = [index + 1, index]
                .map(|index| tokens[index].spelling(symbols))
                .join(" ");
            Diagnostic::error(Code::UnexpectedSyntax, span, message).suggest(
                "swap them",
                span,
                swapped,
            )
        }
        Edit::Rename(index) => {
            let message = format!(
                "{} is a keyword, so it cannot be a name",
                reporter.quoted(index)
            );
            Diagnostic::error(Code::KeywordAsName, tokens[index].span, message)
                .help("choose another name")
        }
        Edit::GiveUp(..) if at == tokens.len() => {
            let fault = Diagnostic::error(
                Code::MissingSyntax,
                reporter.gap(at),
                "the file ends in the middle of a declaration",
            );
            match reporter.fault.outline.opener(at) {
                Some(open) => fault.related(
                    tokens[open].span,
                    format!("this {} is never closed", reporter.quoted(open)),
                ),
                None => fault,
            }
        }
        Edit::GiveUp(_, wanted) => reporter.unexpected(at, wanted),
    }
}

impl Reporter<'_> {
    fn quoted(&self, index: usize) -> String {
        match self.tokens[index].kind {
            Kind::String => "the string".into(),
            _ => format!("`{}`", self.tokens[index].spelling(self.symbols)),
        }
    }

    /// The end of the token before `index`. After a macro's last token, that is the end of its invocation.
    fn gap(&self, index: usize) -> Span {
        let sources = self.fault.sources;
        let (previous, next) = (
            self.tokens[index - 1].span,
            self.tokens.get(index).map(|next| next.span),
        );
        let site = sources.site(previous);
        let end = if next.is_some_and(|next| sources.site(next).start < site.end) {
            previous.end
        } else {
            site.end
        };
        Span::new(end, end)
    }

    fn missing(&self, index: usize, piece: Piece) -> Diagnostic {
        let leads = index == 0
            || (index < self.tokens.len() && matches!(piece, Piece::Type | Piece::Keyword(_)));
        let outline = self.fault.outline;
        let is_operand = matches!(piece, Piece::Expression | Piece::Name)
            && outline.clause_start(index) == index;
        let starts_statement = (is_operand || piece == Piece::Token(Kind::OpenBracket))
            && self
                .tokens
                .get(index)
                .is_some_and(|next| next.starts_line());
        let (span, place) = match self.opener(index, piece) {
            Some(open) => (
                self.gap(index),
                format!("to close the {}", self.quoted(open)),
            ),
            None if leads || starts_statement => {
                let start = self.tokens[index].span.start;
                (
                    Span::new(start, start),
                    format!("before {}", self.quoted(index)),
                )
            }
            None => (self.gap(index), format!("after {}", self.quoted(index - 1))),
        };
        // Where either of two things would do, both are named and no edit is offered.
        let either = match piece {
            Piece::Token(Kind::Comma) if outline.is_in_function(index) => {
                Some("`,` or an operator")
            }
            Piece::Token(Kind::Colon)
                if outline.kind(index.wrapping_sub(1)) == Kind::CloseParen
                    && !outline.is_in_function(index) =>
            {
                Some("a function's body, or `:` and a semantic,")
            }
            _ => None,
        };
        let wanted = either.map_or_else(|| piece.noun(), String::from);
        let is_bracket = piece
            .text()
            .is_some_and(|text| text.starts_with(['(', ')', '[', ']', '{', '}', '<', '>']));
        let code = if is_bracket {
            Code::UnbalancedBracket
        } else {
            Code::MissingSyntax
        };
        let fault = self.with_opener(
            Diagnostic::error(code, span, format!("expected {wanted} {place}")),
            index,
            piece,
        );
        match piece.text() {
            Some(text) if either.is_none() => fault.suggest(format!("add `{text}`"), span, text),
            _ => fault,
        }
    }

    /// The bracket that `piece` would close at `index`.
    fn opener(&self, index: usize, piece: Piece) -> Option<usize> {
        let (Piece::Token(kind) | Piece::Pair(kind, _)) = piece else {
            return None;
        };
        match kind {
            Kind::CloseBrace => self.fault.outline.open_braces(index).next(),
            Kind::CloseParen | Kind::CloseBracket | Kind::GREATER => {
                self.fault.outline.opener(index)
            }
            _ => None,
        }
    }

    fn with_opener(&self, fault: Diagnostic, index: usize, piece: Piece) -> Diagnostic {
        match self.opener(index, piece) {
            Some(open) => fault.related(self.tokens[open].span, "opened here"),
            None => fault,
        }
    }

    fn unexpected(&self, index: usize, wanted: Option<Piece>) -> Diagnostic {
        let (token, found) = (self.tokens[index], self.quoted(index));
        let (code, message) = match (wanted, token.kind) {
            (Some(wanted), _) => (
                Code::UnexpectedSyntax,
                format!("expected {}, found {found}", wanted.noun()),
            ),
            (_, Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace) => (
                Code::UnbalancedBracket,
                format!("this {found} closes nothing"),
            ),
            (_, Kind::Else) => (Code::UnexpectedSyntax, "this `else` has no `if`".into()),
            (_, Kind::Hash) => (
                Code::UnexpectedSyntax,
                "a directive must start its line".into(),
            ),
            (_, Kind::String) => (Code::UnexpectedSyntax, "unexpected string".into()),
            _ => (Code::UnexpectedSyntax, format!("unexpected {found}")),
        };
        Diagnostic::error(code, token.span, message)
    }
}

fn stray(token: Token, symbols: &Symbols) -> Diagnostic {
    let character = symbols[token.symbol].chars().next().unwrap_or(' ');
    let unterminated = |what| {
        Diagnostic::error(
            Code::Unterminated,
            token.span,
            format!("this {what} has no closing `{character}` on its line"),
        )
    };
    let name = match character {
        '"' => return unterminated("string"),
        '\'' => return unterminated("character"),
        char::REPLACEMENT_CHARACTER => "a byte that is not UTF-8".into(),
        _ if character.is_ascii_graphic() => format!("`{character}`"),
        _ => format!("the character U+{:04X}", u32::from(character)),
    };
    let fault = Diagnostic::error(
        Code::StrayCharacter,
        token.span,
        format!("{name} is not allowed outside comments and strings"),
    );
    let lookalike = match character {
        '\u{201c}' | '\u{201d}' => '"',
        '\u{2018}' | '\u{2019}' => '\'',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => return fault,
    };
    fault.suggest(
        format!("it looks like `{lookalike}`, but is not"),
        token.span,
        lookalike,
    )
}
