//! Shows the overloads of the call whose arguments are being typed.

use std::path::Path;

use super::probe::Cursor;
use super::surroundings::{BracketKind, Code, Surroundings};
use crate::builtins::type_names;
use crate::ide::describe::builtins;
use crate::ide::files::FileId;
use crate::ide::index::Target;
use crate::ide::{Analysis, Signature, SignatureHelp};
use crate::syntax::TokenKind;

impl Analysis {
    /// Returns the overloads of the innermost call that is open at `offset`. A constructor has
    /// none, so inside one they are those of the call round it.
    pub fn signature_help(&self, path: &Path, offset: usize) -> Option<SignatureHelp> {
        let (file, offset) = self.locate(path, offset)?;
        if self.files[file].directive_at(offset).is_some() {
            return None;
        }
        let cursor = Cursor::new(self, file, offset);
        let code = cursor.code_before();
        let open = Surroundings::after(code);

        let native_16bit = self.settings.job.options.native_16bit;
        for bracket in open.brackets.iter().rev() {
            let name = match bracket.kind {
                BracketKind::Block | BracketKind::Attribute => return None,
                BracketKind::Paren => code.name_ending_at(bracket.position),
                BracketKind::Subscript | BracketKind::List => None,
            };
            let Some(name) = name else {
                continue;
            };
            if type_names::numeric(code.word(name), native_16bit).is_some() {
                continue;
            }

            let name_offset = code.tokens[name].range().start;
            let signatures =
                self.overloads_of(file, name_offset, code.before(name), code.word(name));
            let chosen = self.chosen_overload(file, name_offset);
            let has_room = |signature: &Signature| signature.parameters.len() > bracket.commas;
            let is_chosen = |signature: &Signature| {
                Some(&signature.label) == chosen.as_ref() && has_room(signature)
            };
            let best = signatures
                .iter()
                .position(is_chosen)
                .or(signatures.iter().position(has_room));
            if signatures.is_empty() {
                return None;
            }
            return Some(SignatureHelp {
                active_signature: best.unwrap_or(0),
                active_parameter: bracket.commas,
                signatures,
            });
        }
        None
    }

    /// Returns the overloads of the `name` that is written at `offset`, after `code`.
    fn overloads_of(&self, file: FileId, offset: usize, code: Code, name: &str) -> Vec<Signature> {
        let mut macros = self.macros_at(file, offset).into_iter();
        if let Some(summary) =
            macros.find(|summary| summary.name == name && !summary.signatures.is_empty())
        {
            return summary.signatures;
        }

        let mut signatures = Vec::new();
        for candidate in Cursor::new(self, file, offset).candidates(code) {
            if candidate.name == name {
                signatures = candidate.signatures;
            }
        }
        // A declared function may overload an intrinsic.
        if code.last_kind() != TokenKind::Dot {
            let qualified = code.spell(code.qualifier(), "") + name;
            let native_16bit = self.settings.job.options.native_16bit;
            if let Some(summary) =
                builtins::describe_name(qualified.trim_start_matches("::"), native_16bit)
            {
                signatures.extend(summary.signatures);
            }
        }
        signatures
    }

    /// Returns the signature of the declared function that the checker has chosen for the name at
    /// `offset`, if the call is complete enough for that.
    fn chosen_overload(&self, file: FileId, offset: usize) -> Option<String> {
        let mut occurrences = self.occurrences(file).iter();
        let Target::Declared(main) = occurrences
            .find(|found| found.range.start == offset)?
            .target
        else {
            return None;
        };
        Some(self.describe_declaration(main).detail)
    }
}
