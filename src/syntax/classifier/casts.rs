//! Decides whether a pair of parentheses is a cast.
//!
//! Two things must hold: what is between them must have the shape of a type, and an operand must
//! follow. Often that settles it. But some tokens can both begin an operand and follow one, and
//! before those it matters what the name was declared as:
//!
//! ```text
//! (T)x     (T)1      (T)!x       always casts, even if T is unknown
//! (T)-x    (T)(x)    (T)++x      casts only if T is a type
//! (T) * x  (T).x     (a + b)x    never casts
//! ```

use super::Classifier;
use super::lookahead::AnglesEnd;
use super::name_table::NameMeaning;
use crate::syntax::token::TokenKind;

/// Whether the tokens between two parentheses are a type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IsType {
    /// They are certainly a type, as `float3` and `const T` are.
    Certainly,
    /// They have the shape of a type, such as `a::b[2]`, but the name is not known to be one.
    Possibly,
    No,
}

impl Classifier<'_> {
    /// Whether the parentheses at the indices `open` and `close` are those of a cast.
    pub(super) fn is_cast(&self, open: usize, close: usize) -> bool {
        use TokenKind::*;

        let needs_known_type = match self.kind(close + 1) {
            Ident | Number | Character | String | Bool | This | Not | Complement | SizeOf
            | DoubleColon | Invalid => false,
            OpenParen | Sign(_) | Increment | Decrement => true,
            _ => return false,
        };
        match self.parens_hold_type(open, close) {
            IsType::Certainly => true,
            IsType::Possibly => !needs_known_type,
            IsType::No => false,
        }
    }

    /// Matches the tokens between two parentheses against the shape of a type: modifiers, one path
    /// with any template arguments, and array dimensions.
    fn parens_hold_type(&self, open: usize, close: usize) -> IsType {
        use TokenKind::*;

        let mut has_type_keyword = false;
        let mut has_name = false;
        // In a path such as `a::b`, this is about the last identifier.
        let mut name_is_type = false;

        let mut index = open + 1;
        while index < close {
            let mut next = index + 1;
            match self.kind(index) {
                Modifier | Struct | Class | Enum | Typename => has_type_keyword = true,
                Ident if !has_name || matches!(self.kind_before(index), DoubleColon | Template) => {
                    has_name = true;
                    name_is_type = self.names_type(index);
                }
                DoubleColon | Template => {}
                Decltype if !has_name && self.kind(next) == OpenParen => {
                    has_name = true;
                    name_is_type = true;
                    next = self.skip_parens(next);
                }
                OpenAngle => match self.find_end_of_angles(index) {
                    AnglesEnd::Before(end) => next = end,
                    AnglesEnd::Unclosed | AnglesEnd::TooFar => next = close,
                },
                // These are array dimensions, which are skipped just as attributes are.
                OpenBracket if has_name => next = self.skip_attributes(index),
                _ => return IsType::No,
            }
            index = next;
        }

        if !has_name {
            IsType::No
        } else if name_is_type || has_type_keyword {
            IsType::Certainly
        } else {
            IsType::Possibly
        }
    }

    /// Whether the identifier at `index`, with the qualifiers before it, is known to be a type.
    fn names_type(&self, index: usize) -> bool {
        // In `E::name`, the `E` is two tokens back. An index that wraps round means nothing.
        let qualifier = index.wrapping_sub(2);
        let is_enumerator = self.kind_before(index) == TokenKind::DoubleColon
            && self.meaning(qualifier).contains(NameMeaning::ENUM);
        !is_enumerator && self.scoped_meaning(index).contains(NameMeaning::TYPE)
    }
}
