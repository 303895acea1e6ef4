//! Tokens, and the patterns from which `logos` generates the scanner.
//!
//! One token type serves the whole front end. The lexer makes tokens, the preprocessor copies and
//! replaces them, the classifier changes the kinds of some in place, and the parser reads them. So
//! [`TokenKind`] has a group of variants for each of these stages.

use logos::Logos;

use super::ast::BinaryOp;
use crate::base::{Span, Symbol, Symbols};

/// A word, a literal or a punctuator of the source.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling of a word, a literal or a stray character. Punctuation has [`NO_SPELLING`].
    pub symbol: Symbol,
    pub span: Span,
}

// Tokens are copied everywhere, so they must stay small.
const _: () = assert!(size_of::<Token>() == 16);

/// The placeholder in [`Token::symbol`] for a token whose kind gives its spelling.
pub const NO_SPELLING: Symbol = Symbol::new(0);

bitflags::bitflags! {
    /// What a token records about its surroundings.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        /// White space or a comment comes before the token.
        const AFTER_SPACE = 1;
        /// The token is the first on its line.
        const STARTS_LINE = 1 << 1;
        /// Both flags that describe white space.
        const SPACING = Self::AFTER_SPACE.bits() | Self::STARTS_LINE.bits();
        /// The token must not be expanded as a macro. C never expands a macro's name that was met
        /// inside the expansion of that macro, nor the operand of `defined`.
        const NOT_MACRO = 1 << 2;
        /// The token is a keyword that was used as a name. That error has been reported, and the
        /// token now counts as an identifier.
        const NOT_KEYWORD = 1 << 3;
    }
}

/// What a token is.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[logos(skip r"[ \t\r\x0b\x0c]+")]
// Unicode spaces, which come with text that is pasted from a web page or a chat.
#[logos(skip r"[\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]")]
pub enum TokenKind {
    /// An identifier. Keywords are identifiers too, until the classifier labels them.
    #[regex(
        r"[a-zA-Z_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}][a-zA-Z0-9_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}]*"
    )]
    Ident,
    /// Anything that starts like a number. It is checked only when its value is needed.
    #[regex(r"\.?[0-9]", scan_rest_of_number)]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    String,
    #[regex(r"'([^'\\\n]|\\[^\n])*'")]
    Character,

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token(":")]
    Colon,
    #[token("::")]
    DoubleColon,
    #[token("?")]
    Question,
    #[token("!")]
    Not,
    #[token("~")]
    Complement,
    #[token("++")]
    Increment,
    #[token("--")]
    Decrement,
    #[token("=")]
    Equals,
    /// One of the two binary operators that are prefix operators too.
    #[token("+", |_| BinaryOp::Add)]
    #[token("-", |_| BinaryOp::Sub)]
    Sign(BinaryOp),
    /// Any other binary operator.
    #[token("*", |_| BinaryOp::Mul)]
    #[token("/", |_| BinaryOp::Div)]
    #[token("%", |_| BinaryOp::Rem)]
    #[token("<<", |_| BinaryOp::Shl)]
    #[token(">>", |_| BinaryOp::Shr)]
    #[token("&", |_| BinaryOp::BitAnd)]
    #[token("|", |_| BinaryOp::BitOr)]
    #[token("^", |_| BinaryOp::BitXor)]
    #[token("==", |_| BinaryOp::Eq)]
    #[token("!=", |_| BinaryOp::Ne)]
    #[token("<", |_| BinaryOp::Lt)]
    #[token("<=", |_| BinaryOp::Le)]
    #[token(">", |_| BinaryOp::Gt)]
    #[token(">=", |_| BinaryOp::Ge)]
    #[token("&&", |_| BinaryOp::And)]
    #[token("||", |_| BinaryOp::Or)]
    Binary(BinaryOp),
    #[token("+=", |_| BinaryOp::Add)]
    #[token("-=", |_| BinaryOp::Sub)]
    #[token("*=", |_| BinaryOp::Mul)]
    #[token("/=", |_| BinaryOp::Div)]
    #[token("%=", |_| BinaryOp::Rem)]
    #[token("<<=", |_| BinaryOp::Shl)]
    #[token(">>=", |_| BinaryOp::Shr)]
    #[token("&=", |_| BinaryOp::BitAnd)]
    #[token("|=", |_| BinaryOp::BitOr)]
    #[token("^=", |_| BinaryOp::BitXor)]
    CompoundAssign(BinaryOp),
    #[token("#")]
    Hash,
    #[token("##")]
    Paste,
    #[token("...")]
    Ellipsis,
    /// A character that begins no token, or a quote that is never closed. It is an error only if
    /// it reaches the parser.
    Stray,
    /// The end of a file, of a directive or of a macro's argument.
    End,

    // The kinds in this group never leave the lexer.
    /// A line break, with all the white space after it.
    #[regex(r"\n[ \t\r\n]*")]
    Newline,
    /// The opening of a comment. The lexer finds the end itself.
    #[token("//")]
    LineComment,
    #[token("/*")]
    BlockComment,

    // The kinds in this group never leave the preprocessor.
    /// `<name>` after `#include`.
    HeaderName,
    /// A parameter in a macro's body. The token's symbol holds the parameter's index.
    MacroParameter(Substitution),
    /// The marker after the last token of a macro's expansion. The token's symbol holds the
    /// macro's index.
    EndOfMacro,
    /// A whole `_Pragma("…")`. The token's symbol is the string.
    PragmaOperator,

    // The classifier makes the kinds in this group, and the keywords below.
    /// The `(` of a cast.
    OpenCast,
    /// The `<` of a list of template arguments or parameters.
    OpenAngle,
    /// The `>` of such a list.
    CloseAngle,
    /// A `>>` that closes two such lists.
    CloseTwoAngles,
    /// A token that the parser skips: the syntax of Direct3D's effects framework, and the
    /// parentheses round a declared name.
    Dropped,
    /// A keyword that modifies a type, such as `const` or `inout`.
    Modifier,
    /// A modifier that stands where a name would, as in `float line;`. No grammar rule accepts it.
    MisplacedModifier,

    // Keywords. `keywords.rs` has their spellings.
    /// `true` or `false`.
    Bool,
    Break,
    /// `cbuffer` or `tbuffer`.
    Buffer,
    Case,
    Class,
    Continue,
    Decltype,
    Default,
    Discard,
    Do,
    Else,
    Enum,
    For,
    If,
    Interface,
    Namespace,
    Operator,
    Return,
    /// The `sampler_state` of the effects framework, and not the type `SamplerState`.
    SamplerState,
    SizeOf,
    StaticAssert,
    Struct,
    Switch,
    Technique,
    Template,
    This,
    Typedef,
    Typename,
    Using,
    While,

    /// A stand-in for text whose error has been reported. It parses as an expression.
    Invalid,
}

/// How a macro's argument takes the place of a parameter in the macro's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Substitution {
    /// The macros in the argument are expanded first, which is the usual way.
    Expanded,
    /// The argument is used as it was written, because the parameter is an operand of `##`.
    AsWritten,
    /// The argument becomes a string literal, because the parameter follows `#`.
    Stringized,
}

/// Extends a number, whose first digit has been read, over the rest of its text.
///
/// The rule is that of C's preprocessing numbers, with two changes for HLSL: `1.#INF` is one
/// number, and a number ends before the swizzle in `1.xxx` and `1.0.xx`.
fn scan_rest_of_number(scanner: &mut logos::Lexer<TokenKind>) {
    let rest = scanner.remainder().as_bytes();
    let is_hexadecimal = scanner.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X'));
    let exponent_letter = if is_hexadecimal { b'p' } else { b'e' };

    let mut has_point = scanner.slice().starts_with('.');
    let mut length = 0;
    loop {
        length += rest[length..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        match rest[length..] {
            // A sign is part of the number only as the sign of an exponent.
            [b'+' | b'-', ..]
                if rest[..length].last().map(u8::to_ascii_lowercase) == Some(exponent_letter) =>
            {
                length += 1;
            }
            // A scalar has only one component, so its swizzle starts with `x` or `r`.
            [b'.', b'x' | b'r', ..] => break,
            [b'.', ..] if !has_point => {
                has_point = true;
                length += 1;
            }
            [b'#', b'I', b'N', b'F', ..] if has_point => length += "#INF".len(),
            _ => break,
        }
    }
    scanner.bump(length);
}

impl TokenKind {
    // The operators that the classifier may turn into the angle brackets of a template.
    pub const LESS: TokenKind = TokenKind::Binary(BinaryOp::Lt);
    pub const GREATER: TokenKind = TokenKind::Binary(BinaryOp::Gt);
    pub const SHIFT_RIGHT: TokenKind = TokenKind::Binary(BinaryOp::Shr);

    /// Returns the spelling of punctuation, or `None` for a kind whose spelling is in the token's
    /// symbol. `End` and `Invalid` are spelt as nothing.
    pub fn punctuation(self) -> Option<&'static str> {
        let spelling = match self {
            TokenKind::OpenParen | TokenKind::OpenCast => "(",
            TokenKind::CloseParen => ")",
            TokenKind::OpenBracket => "[",
            TokenKind::CloseBracket => "]",
            TokenKind::OpenBrace => "{",
            TokenKind::CloseBrace => "}",
            TokenKind::OpenAngle => "<",
            TokenKind::CloseAngle => ">",
            TokenKind::CloseTwoAngles => ">>",
            TokenKind::Semicolon => ";",
            TokenKind::Comma => ",",
            TokenKind::Dot => ".",
            TokenKind::Colon => ":",
            TokenKind::DoubleColon => "::",
            TokenKind::Question => "?",
            TokenKind::Not => "!",
            TokenKind::Complement => "~",
            TokenKind::Increment => "++",
            TokenKind::Decrement => "--",
            TokenKind::Equals => "=",
            TokenKind::Sign(op) | TokenKind::Binary(op) => op.spelling(),
            TokenKind::CompoundAssign(op) => compound_assignment_spelling(op),
            TokenKind::Hash => "#",
            TokenKind::Paste => "##",
            TokenKind::Ellipsis => "...",
            TokenKind::End | TokenKind::Invalid => "",
            _ => return None,
        };
        Some(spelling)
    }

    /// Returns the kind that closes this opening bracket, as the lexer would label it.
    pub fn closing_bracket(self) -> Option<TokenKind> {
        match self {
            TokenKind::OpenParen | TokenKind::OpenCast => Some(TokenKind::CloseParen),
            TokenKind::OpenBracket => Some(TokenKind::CloseBracket),
            TokenKind::OpenBrace => Some(TokenKind::CloseBrace),
            TokenKind::OpenAngle => Some(TokenKind::GREATER),
            _ => None,
        }
    }

    /// Whether this is the kind of a word that the classifier has labelled, modifiers included.
    pub fn is_keyword(self) -> bool {
        use TokenKind::*;
        matches!(
            self,
            Modifier
                | MisplacedModifier
                | Bool
                | Break
                | Buffer
                | Case
                | Class
                | Continue
                | Decltype
                | Default
                | Discard
                | Do
                | Else
                | Enum
                | For
                | If
                | Interface
                | Namespace
                | Operator
                | Return
                | SamplerState
                | SizeOf
                | StaticAssert
                | Struct
                | Switch
                | Technique
                | Template
                | This
                | Typedef
                | Typename
                | Using
                | While
        )
    }
}

fn compound_assignment_spelling(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+=",
        BinaryOp::Sub => "-=",
        BinaryOp::Mul => "*=",
        BinaryOp::Div => "/=",
        BinaryOp::Rem => "%=",
        BinaryOp::Shl => "<<=",
        BinaryOp::Shr => ">>=",
        BinaryOp::BitAnd => "&=",
        BinaryOp::BitOr => "|=",
        BinaryOp::BitXor => "^=",
        _ => unreachable!("comparisons and logical operators have no compound assignment"),
    }
}

impl Token {
    /// Makes a token whose kind gives its spelling, such as punctuation.
    pub fn new(kind: TokenKind, span: Span) -> Token {
        Token::with_symbol(kind, NO_SPELLING, span)
    }

    /// Makes a token that needs its symbol, such as an identifier.
    pub fn with_symbol(kind: TokenKind, symbol: Symbol, span: Span) -> Token {
        Token {
            kind,
            flags: TokenFlags::empty(),
            symbol,
            span,
        }
    }

    /// Returns the token's text.
    pub fn spelling(self, symbols: &Symbols) -> &str {
        match self.kind.punctuation() {
            Some(punctuation) => punctuation,
            None => &symbols[self.symbol],
        }
    }

    /// Whether the token is the first on its line.
    pub fn starts_line(self) -> bool {
        self.flags.contains(TokenFlags::STARTS_LINE)
    }

    /// Whether white space, a comment or the start of a line comes before the token.
    pub fn follows_space(self) -> bool {
        self.flags.intersects(TokenFlags::SPACING)
    }

    /// Gives this token the white space that came before `replaced`, whose place it takes.
    pub fn copy_spacing_from(&mut self, replaced: Token) {
        self.flags = (self.flags - TokenFlags::SPACING) | (replaced.flags & TokenFlags::SPACING);
    }

    /// Undoes the classifier's labelling, and returns the token as the preprocessor left it.
    pub fn unclassified(self) -> Token {
        let kind = match self.kind {
            TokenKind::OpenCast => TokenKind::OpenParen,
            TokenKind::OpenAngle => TokenKind::LESS,
            TokenKind::CloseAngle => TokenKind::GREATER,
            TokenKind::CloseTwoAngles => TokenKind::SHIFT_RIGHT,
            kind if kind.is_keyword() => TokenKind::Ident,
            kind => kind,
        };
        Token { kind, ..self }
    }
}

/// Returns the kind of the token at `index`, or `End` if there is none.
///
/// Code that looks backwards may subtract with `wrapping_sub`, and finds `End` before the first
/// token too.
#[inline]
pub fn kind_at(tokens: &[Token], index: usize) -> TokenKind {
    match tokens.get(index) {
        Some(token) => token.kind,
        None => TokenKind::End,
    }
}

/// Returns the text of the tokens, with one space wherever they had white space between them.
pub fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space() && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(symbols));
    }
    text
}
