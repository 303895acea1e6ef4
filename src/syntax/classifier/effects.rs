//! Hides the syntax of Direct3D's old effects framework from the parser.
//!
//! Shaders from `.fx` files still carry it, and it means nothing to a compiler of single shaders.
//! The classifier marks the underlined tokens as `Dropped`:
//!
//! ```text
//! technique11 T { pass P { … } }
//! ------------------------------
//! sampler s = sampler_state { Texture = <t>; };
//!           ----------------------------------
//! float gain <string UIName = "Gain";> = 2;
//!            -------------------------
//! ```

use super::Classifier;
use super::lookahead::MAX_LOOKAHEAD;
use crate::syntax::token::TokenKind;

impl Classifier<'_> {
    /// Drops `technique Name {…}` or `= sampler_state {…}`, whose keyword is at `keyword`. A block
    /// that is malformed keeps its keyword, which the parser then rejects.
    pub(super) fn drop_effect_block(&mut self, keyword: usize) {
        // `sampler_state` must follow an `=`, which is dropped with it, and `technique` must not.
        let is_sampler_state = self.kind(keyword) == TokenKind::SamplerState;
        let follows_equals = self.kind_before(keyword) == TokenKind::Equals;
        if is_sampler_state != follows_equals {
            return;
        }
        let start = if follows_equals { keyword - 1 } else { keyword };

        // A technique's name and any annotations come before the brace.
        let mut brace = keyword + 1;
        if !is_sampler_state && self.kind(brace) == TokenKind::Ident {
            brace += 1;
        }
        if let Some(after_annotations) = self.end_of_effect_annotations(brace) {
            brace = after_annotations;
        }
        if self.kind(brace) != TokenKind::OpenBrace {
            return;
        }

        // If the block is never closed, the keyword and all that follows it stay.
        let end = self.end_of_braces(brace).unwrap_or(keyword);
        self.drop_tokens(start..end);
    }

    /// Drops the `shared` of `shared cbuffer`, whose second word is at `buffer`.
    pub(super) fn drop_shared_before(&mut self, buffer: usize) {
        if self.kind_before(buffer) == TokenKind::Modifier
            && self.identifier_text(buffer - 1) == "shared"
        {
            self.drop_tokens(buffer - 1..buffer);
        }
    }

    /// Drops the annotations of a variable, if the `<` at `less` opens some.
    pub(super) fn drop_effect_annotations(&mut self, less: usize) {
        if self.frame.bracket.is_brace()
            && let Some(end) = self.end_of_effect_annotations(less)
        {
            self.drop_tokens(less..end);
        }
    }

    /// If `<>` or `<type name = value; …;>` starts at `start`, returns the index after its `>`.
    fn end_of_effect_annotations(&self, start: usize) -> Option<usize> {
        if self.kind(start) != TokenKind::LESS {
            return None;
        }
        match (self.kind(start + 1), self.kind(start + 2)) {
            (TokenKind::GREATER, _) => Some(start + 2),
            (TokenKind::Ident, TokenKind::Ident) => {
                let greater = (start..start + MAX_LOOKAHEAD).find(|&index| {
                    self.kind(index) == TokenKind::GREATER
                        && self.kind_before(index) == TokenKind::Semicolon
                })?;
                Some(greater + 1)
            }
            _ => None,
        }
    }
}
