//! The rules for ray payloads when payload access qualifiers are in force.
//!
//! The qualifiers say which stages read and write each field. They are on by default in DXIL from
//! shader model 6.7:
//!
//! ```text
//! struct [raypayload] Payload {
//!     float3 color : read(caller) : write(closesthit, miss);
//! };
//! ```

use super::checker::EntryChecker;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::types::Ty;

impl EntryChecker<'_, '_> {
    /// A type that is used as a payload at `span` must be a `[raypayload]` struct.
    pub(super) fn check_payload_type(&self, ty: Ty, span: Span) -> Result<()> {
        if !self.options.has_payload_qualifiers() || self.program.payloads.contains(&ty) {
            return Ok(());
        }
        let message = format!(
            "the payload `{}` needs `[raypayload]`, and `read(…)` and `write(…)` on its fields",
            self.program.types.name(ty)
        );
        let error = Diagnostic::error(Code::InvalidAnnotation, span, message)
            .help("to do without access qualifiers, pass `-disable-payload-qualifiers`");
        Err(error.into())
    }

    /// Each field of a `[raypayload]` struct either has qualifiers or is such a struct itself.
    pub(super) fn check_payload_fields(&self) -> Result<()> {
        if !self.options.has_payload_qualifiers() {
            return Ok(());
        }
        let types = &self.program.types;
        let payloads = &self.program.payloads;
        for id in payloads.iter().filter_map(|&ty| types.as_struct(ty)) {
            let field_specifiers = self.program.field_specifiers[id];
            for (field, specifiers) in types[id].fields.iter().zip(field_specifiers) {
                let is_payload = payloads.contains(&field.ty);
                let problem = if is_payload && specifiers.has_access {
                    "is a payload itself, so its own fields say who reads and writes it"
                } else if !is_payload && !specifiers.has_access {
                    "needs `read(…)` and `write(…)`, as every field of a payload does"
                } else {
                    continue;
                };
                let message = format!("`{}` {problem}", field.name);
                return Err(Diagnostic::error(Code::InvalidAnnotation, field.span, message).into());
            }
        }
        Ok(())
    }
}
