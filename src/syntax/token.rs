//! Tokens: small `Copy` values that go from the lexer through the preprocessor and the classifier to the parser.

use logos::{Lexer, Logos};

use super::ast::BinaryOp;
use crate::base::{Span, Symbol, Symbols};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub flags: Flags,
    /// The spelling of a word, a literal or a stray character. Punctuation has none.
    pub symbol: Symbol,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 1 << 1;
        const SPACING = Self::AFTER_SPACE.bits() | Self::STARTS_LINE.bits();
        /// A macro's name met inside its own expansion, which C never expands again.
        const NOT_MACRO = 1 << 2;
        /// A keyword that was used as a name, and has been reported.
        const NOT_KEYWORD = 1 << 3;
    }
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\x0b\x0c]+")]
// Spaces that come with text pasted from a web page or a chat.
#[logos(skip r"[\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]")]
pub enum Kind {
    #[regex(
        r"[a-zA-Z_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}][a-zA-Z0-9_$\u{c0}-\u{1fff}\u{3040}-\u{d7ff}]*"
    )]
    Ident,
    #[regex(r"\.?[0-9]", rest_of_number)]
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
    Scope,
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
    /// The binary operators that are prefixes too.
    #[token("+", |_| BinaryOp::Add)]
    #[token("-", |_| BinaryOp::Sub)]
    Sign(BinaryOp),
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
    Compound(BinaryOp),
    #[token("#")]
    Hash,
    #[token("##")]
    Paste,
    #[token("...")]
    Ellipsis,
    /// A character that begins no token, or a quote that is never closed. It is an error only if it reaches the parser.
    Stray,
    /// The end of a file, of a directive or of a macro's argument.
    End,

    // These never leave the lexer.
    #[regex(r"\n[ \t\r\n]*")]
    Newline,
    #[token("//")]
    LineComment,
    #[token("/*")]
    BlockComment,

    // These never leave the preprocessor.
    /// `<name>` after `#include`.
    HeaderName,
    /// In a macro's body. The symbol is the parameter's number.
    Parameter(Substitution),
    /// Below the tokens of an expansion. The symbol is the macro's number.
    EndOfMacro,
    /// `_Pragma(…)`. The symbol is its string.
    Pragma,

    // The classifier makes these.
    OpenCast,
    OpenAngle,
    CloseAngle,
    /// `>>` that closes two lists.
    CloseTwoAngles,
    /// Effects syntax, which the parser never sees.
    Dropped,
    Modifier,
    /// A modifier where a name would stand, which no rule accepts.
    Reserved,

    Bool,
    Break,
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

    /// Stands for text whose error has been reported.
    Invalid,
}

/// How an argument takes a parameter's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitution {
    Expanded,
    /// Beside `##`.
    AsWritten,
    /// After `#`.
    Quoted,
}

/// C's preprocessing number, but for HLSL's `1.#INF` and the swizzles in `1.xxx` and `1.0.xx`.
fn rest_of_number(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder().as_bytes();
    let exponent = if lexer.slice() == "0" && matches!(rest.first(), Some(b'x' | b'X')) {
        b'p'
    } else {
        b'e'
    };
    let (mut has_point, mut length) = (lexer.slice().starts_with('.'), 0);
    loop {
        length += rest[length..]
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            .count();
        match rest[length..] {
            [b'+' | b'-', ..]
                if rest[..length].last().map(u8::to_ascii_lowercase) == Some(exponent) =>
            {
                length += 1
            }
            [b'.', b'x' | b'r', ..] => break,
            [b'.', ..] if !has_point => (has_point, length) = (true, length + 1),
            [b'#', b'I', b'N', b'F', ..] if has_point => length += 4,
            _ => break,
        }
    }
    lexer.bump(length);
}

impl Kind {
    pub const LESS: Kind = Kind::Binary(BinaryOp::Lt);
    pub const GREATER: Kind = Kind::Binary(BinaryOp::Gt);
    pub const SHIFT_RIGHT: Kind = Kind::Binary(BinaryOp::Shr);

    /// The spelling of punctuation.
    pub fn punctuation(self) -> Option<&'static str> {
        Some(match self {
            Kind::OpenParen | Kind::OpenCast => "(",
            Kind::CloseParen => ")",
            Kind::OpenBracket => "[",
            Kind::CloseBracket => "]",
            Kind::OpenBrace => "{",
            Kind::CloseBrace => "}",
            Kind::OpenAngle => "<",
            Kind::CloseAngle => ">",
            Kind::CloseTwoAngles => ">>",
            Kind::Semicolon => ";",
            Kind::Comma => ",",
            Kind::Dot => ".",
            Kind::Colon => ":",
            Kind::Scope => "::",
            Kind::Question => "?",
            Kind::Not => "!",
            Kind::Complement => "~",
            Kind::Increment => "++",
            Kind::Decrement => "--",
            Kind::Equals => "=",
            Kind::Sign(op) | Kind::Binary(op) => op.spelling(),
            Kind::Compound(op) => {
                ["+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="][op as usize]
            }
            Kind::Hash => "#",
            Kind::Paste => "##",
            Kind::Ellipsis => "...",
            Kind::End | Kind::Invalid => "",
            _ => return None,
        })
    }

    /// What closes this bracket, before it is classified.
    pub fn closer(self) -> Option<Kind> {
        match self {
            Kind::OpenParen | Kind::OpenCast => Some(Kind::CloseParen),
            Kind::OpenBracket => Some(Kind::CloseBracket),
            Kind::OpenBrace => Some(Kind::CloseBrace),
            Kind::OpenAngle => Some(Kind::GREATER),
            _ => None,
        }
    }

    pub fn is_keyword(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Modifier
                | Bool
                | Break
                | Buffer
                | Case
                | Class
                | Continue
                | Default
                | Discard
                | Do
                | Else
        ) || matches!(
            self,
            Enum | For | If | Interface | Namespace | Operator | Return | SamplerState | SizeOf
        ) || matches!(
            self,
            StaticAssert | Struct | Switch | Technique | Template | This | Typedef | Typename
        ) || matches!(self, Using | While | Decltype | Reserved)
    }
}

impl Token {
    /// A token without a spelling of its own.
    pub fn new(kind: Kind, span: Span) -> Token {
        Token {
            kind,
            flags: Flags::empty(),
            symbol: Symbol::new(0),
            span,
        }
    }

    pub fn spelling(self, symbols: &Symbols) -> &str {
        self.kind
            .punctuation()
            .unwrap_or_else(|| &symbols[self.symbol])
    }

    pub fn starts_line(self) -> bool {
        self.flags.contains(Flags::STARTS_LINE)
    }

    pub fn follows_space(self) -> bool {
        self.flags.intersects(Flags::SPACING)
    }

    /// Takes the spacing of the token that this one replaces.
    pub fn space_like(&mut self, other: Token) {
        self.flags =
            self.flags.difference(Flags::SPACING) | other.flags.intersection(Flags::SPACING);
    }

    /// The token as the preprocessor left it.
    pub fn unclassified(self) -> Token {
        let kind = match self.kind {
            Kind::OpenCast => Kind::OpenParen,
            Kind::OpenAngle => Kind::LESS,
            Kind::CloseAngle => Kind::GREATER,
            Kind::CloseTwoAngles => Kind::SHIFT_RIGHT,
            kind if kind.is_keyword() => Kind::Ident,
            kind => kind,
        };
        Token { kind, ..self }
    }
}

const _: () = assert!(size_of::<Token>() == 16);
