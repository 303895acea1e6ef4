//! The rules for *long vectors*, which have more than four elements.
//!
//! They came with shader model 6.9. A variable, a function or a structured or byte-address buffer
//! may hold one. Nothing that Direct3D packs into registers may, nor anything that one shader hands
//! to another.

use super::context::{CheckContext, CheckResult};
use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::ir::availability::LONG_VECTORS;
use crate::types::{Ty, Types};

/// The error for a long vector at `span`, in a shader model that has none.
pub fn needs_newer_model(span: Span) -> Diagnostic {
    let model = LONG_VECTORS.model;
    let message = format!("a vector of more than four elements needs shader model {model}");
    Diagnostic::error(Code::NeedsNewerModel, span, message)
        .help("give `-T` a profile of that model, or use an array")
        .requires(Requirement::ShaderModel(model.0))
}

/// Fails if `ty` holds a long vector at any depth. `place` says where the type is used.
pub fn refuse(types: &Types, ty: Ty, place: &str, span: Span) -> Result<()> {
    if !types.contents(ty).has_long_vectors {
        return Ok(());
    }
    let message = format!("{place} cannot hold a vector of more than four elements");
    let mut error = Diagnostic::error(Code::MisplacedLongVector, span, message);

    // Point at the field that is the vector, however deeply it is nested.
    let mut holder = types.innermost(ty);
    while let Some(id) = types.as_struct(holder)
        && let mut fields = types[id].fields.iter()
        && let Some(field) = fields.find(|field| types.contents(field.ty).has_long_vectors)
    {
        holder = types.innermost(field.ty);
        if holder.is_long_vector() {
            error = error.related(field.span, format!("this is a `{}`", types.name(field.ty)));
        }
    }
    Err(error.help("use an array, or several short vectors").into())
}

impl CheckContext<'_, '_> {
    /// Records that the source names a long vector at `span`, or fails if it may not.
    pub fn note_long_vector(&mut self, span: Span) -> CheckResult<()> {
        if !self.options.has_long_vectors {
            return self.fail(needs_newer_model(span));
        }
        self.model.program.first_long_vector.get_or_insert(span);
        Ok(())
    }

    /// Reports what [`refuse`] finds.
    pub fn refuse_long_vectors(&mut self, ty: Ty, place: &str, span: Span) -> CheckResult<()> {
        match refuse(&self.model.program.types, ty, place, span) {
            Ok(()) => Ok(()),
            Err(error) => self.fail(*error),
        }
    }
}
