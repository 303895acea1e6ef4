//! Reports the annotations that a declaration cannot have: registers that contradict each other or
//! their variable, a misplaced `packoffset`, and inconsistent access qualifiers on a ray payload.
//!
//! An annotation is what follows a declared name after a colon.

use crate::base::{Code, Diagnostic, Span};
use crate::ir::PayloadAccess;
use crate::sema::declarations::DeclChecker;
use crate::sema::declarations::annotations::{Annotations, RegisterAnnotation, RegisterSlot};
use crate::sema::declarations::variables::VariableDecl;
use crate::target::Stages;

/// The stage that stands for `caller` in `read(…)` and `write(…)`.
const CALLER: Stages = Stages::RAY_GENERATION;

/// The stages that end a trace, after which only the caller runs.
const FINAL_STAGES: Stages = Stages::CLOSEST_HIT.union(Stages::MISS);

/// The register letters that a number may have. They are Direct3D 9's, for constants that are
/// booleans, floats and integers.
const NUMBER_REGISTER_LETTERS: &str = "bci";

impl DeclChecker<'_, '_, '_> {
    /// Reports the first annotation that a field of a struct cannot have.
    pub fn validate_field_annotations(
        &mut self,
        variable: &VariableDecl,
        annotations: &Annotations,
    ) {
        let span = variable.name.span;
        if annotations.bit_width.is_some() && variable.declarator.annotations.len() > 1 {
            let message = "a bit-field cannot have a semantic or an access qualifier";
            self.cx
                .report(Diagnostic::error(Code::InvalidBitField, span, message));
        } else if let Some(message) = payload_access_error(annotations) {
            self.report_invalid_annotation(span, message);
        } else if let Some(offset) = annotations.pack_offset {
            let message = "`packoffset` is allowed only in a `cbuffer`";
            self.cx.report(Diagnostic::error(
                Code::InvalidPackOffset,
                offset.span,
                message,
            ));
        }
    }

    /// Reports the annotations that a global which the application sets cannot have.
    pub fn validate_uniform_annotations(
        &mut self,
        variable: &VariableDecl,
        annotations: &Annotations,
    ) {
        let ty = variable.qualified.ty;
        let span = variable.name.span;
        if annotations.has_payload_access() {
            let message = "only a field of a payload has `read(…)` or `write(…)`";
            self.report_invalid_annotation(span, message);
        }

        let is_unbounded = self.types().flat_length(ty).is_none();
        if is_unbounded
            && self.cx.options.reserve_unused
            && self.cx.target_rules.has_legacy_resource_reservation
        {
            let message =
                "`-flegacy-resource-reservation` cannot reserve registers for an unbounded array";
            self.cx
                .report(Diagnostic::error(Code::InvalidArray, span, message));
        }

        let is_number = self.types().innermost(ty).is_numeric();
        for register in &annotations.registers {
            let Some(slot) = register.slot else {
                continue;
            };
            if !register.has_profile
                && let Some(other) = find_lower_register(&annotations.registers, slot)
            {
                let message = format!("this variable has two `{}` registers", slot.letter);
                let diagnostic = Diagnostic::error(Code::InvalidAnnotation, register.span, message);
                self.cx.report(diagnostic.related(other.span, "the other"));
            } else if is_number && !NUMBER_REGISTER_LETTERS.contains(slot.letter) {
                let message = "a number takes a `c` register, which is its place in `$Globals`";
                self.report_invalid_annotation(register.span, message);
            }
        }
    }

    /// Reports the annotations that a `cbuffer` or a `tbuffer` cannot have.
    pub fn validate_block_annotations(&mut self, annotations: &Annotations) {
        if let Some(offset) = annotations.pack_offset {
            let message = "`packoffset` is for the members of a buffer, not the buffer itself";
            self.cx.report(Diagnostic::error(
                Code::InvalidPackOffset,
                offset.span,
                message,
            ));
        }
    }

    /// Reports a member of `$Globals` that names a register space. A member always lies in the
    /// space of its buffer.
    pub fn validate_global_constant_space(&mut self, annotations: &Annotations) {
        if !self.cx.target_rules.refuses_space_on_global_constant || self.cx.in_buffer_block() {
            return;
        }
        let registers = &annotations.registers;
        if let Some(register) = registers.iter().find(|register| register.space.is_some()) {
            let message = "a member of `$Globals` cannot have a space of its own";
            self.report_invalid_annotation(register.span, message);
        }
    }

    fn report_invalid_annotation(&mut self, span: Span, message: &str) {
        self.cx
            .report(Diagnostic::error(Code::InvalidAnnotation, span, message));
    }
}

/// Returns the first register that conflicts with `slot`: it has the same letter and a lower
/// number, so that a pair is reported once. A register for one profile conflicts with nothing.
fn find_lower_register(
    registers: &[RegisterAnnotation],
    slot: RegisterSlot,
) -> Option<&RegisterAnnotation> {
    for register in registers {
        if !register.has_profile
            && let Some(other) = register.slot
            && other.letter == slot.letter
            && other.number < slot.number
        {
            return Some(register);
        }
    }
    None
}

/// Returns the message for the first rule that a field's `read(…)` and `write(…)` break.
///
/// A payload goes from the caller through any-hit shaders to a closest-hit or a miss shader, and
/// back to the caller. What one stage writes, a later stage must read, and the other way round.
fn payload_access_error(annotations: &Annotations) -> Option<&'static str> {
    let PayloadAccess { read, write } = annotations.access;
    let has_early_writer = write.intersects(CALLER | Stages::ANY_HIT);

    if write.intersects(FINAL_STAGES) && !read.contains(CALLER) {
        Some(
            "what `closesthit` or `miss` writes needs `read(caller)`, \
             since no other stage comes after them",
        )
    } else if has_early_writer && annotations.read_count == 0 {
        Some("this field is written, so it needs `read(…)` with the stages that use it")
    } else if read.intersects(FINAL_STAGES | Stages::ANY_HIT) && !has_early_writer {
        Some("what a hit or a miss shader reads needs `write(caller)` or `write(anyhit)`")
    } else if read.contains(CALLER) && annotations.write_count == 0 {
        Some("this field is read, so it needs `write(…)` with the stages that set it")
    } else if annotations.read_count > 1 || annotations.write_count > 1 {
        Some("a field has at most one `read(…)` and one `write(…)`")
    } else {
        None
    }
}
