//! Registers that contradict each other or their variable, and the access qualifiers of a ray
//! payload's fields.

use crate::base::{Code, Diagnostic, Span};
use crate::ir::PayloadAccess;
use crate::sema::declarations::DeclChecker;
use crate::sema::declarations::annotations::{Annotations, RegisterAnnotation};
use crate::sema::declarations::variables::VariableDecl;
use crate::target::Stages;

/// In `read(…)` and `write(…)`, this stands for `caller`.
const CALLER: Stages = Stages::RAY_GENERATION;

/// The stages that end a trace, after which only the caller runs.
const LAST: Stages = Stages::CLOSEST_HIT.union(Stages::MISS);

/// A payload goes from the caller through any-hit shaders to a closest-hit or a miss shader, and
/// back. What one stage writes, a later one must read, and the other way round.
fn access_error(
    PayloadAccess { read, write }: PayloadAccess,
    annotations: &Annotations,
) -> Option<&'static str> {
    let has_early_writer = write.intersects(CALLER | Stages::ANY_HIT);
    if write.intersects(LAST) && !read.contains(CALLER) {
        Some(
            "what `closesthit` or `miss` writes needs `read(caller)`, since no other stage comes after them",
        )
    } else if has_early_writer && annotations.reads == 0 {
        Some("this field is written, so it needs `read(…)` with the stages that use it")
    } else if read.intersects(LAST | Stages::ANY_HIT) && !has_early_writer {
        Some("what a hit or a miss shader reads needs `write(caller)` or `write(anyhit)`")
    } else if read.contains(CALLER) && annotations.writes == 0 {
        Some("this field is read, so it needs `write(…)` with the stages that set it")
    } else if annotations.reads > 1 || annotations.writes > 1 {
        Some("a field has at most one `read(…)` and one `write(…)`")
    } else {
        None
    }
}

impl DeclChecker<'_, '_, '_> {
    fn refuse_annotation(&mut self, span: Span, message: &str) {
        self.cx
            .report(Diagnostic::error(Code::InvalidAnnotation, span, message));
    }

    /// Reports the annotations that a field of a struct cannot have.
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
        } else if let Some(message) = access_error(annotations.access, annotations) {
            self.cx
                .report(Diagnostic::error(Code::InvalidAnnotation, span, message));
        } else if let Some((_, span)) = annotations.pack_offset {
            self.cx.report(Diagnostic::error(
                Code::InvalidPackOffset,
                span,
                "`packoffset` is allowed only in a `cbuffer`",
            ));
        }
    }

    /// Reports the annotations that a global which the application sets cannot have.
    pub fn validate_uniform_annotations(
        &mut self,
        variable: &VariableDecl,
        annotations: &Annotations,
    ) {
        if annotations.reads + annotations.writes > 0 {
            let message = "only a field of a payload has `read(…)` or `write(…)`";
            self.cx.report(Diagnostic::error(
                Code::InvalidAnnotation,
                variable.name.span,
                message,
            ));
        }
        let is_unbounded = self.types().flat_length(variable.qualified.ty).is_none();
        if is_unbounded
            && self.cx.options.dxil.reserve_unused
            && self.cx.target_rules.has_legacy_resource_reservation
        {
            let message =
                "`-flegacy-resource-reservation` cannot reserve registers for an unbounded array";
            self.cx.report(Diagnostic::error(
                Code::InvalidArray,
                variable.name.span,
                message,
            ));
        }
        let is_number = self.types().innermost(variable.qualified.ty).is_numeric();
        for register in &annotations.registers {
            let Some((letter, number)) = register.slot else {
                continue;
            };
            let differs = |other: &&RegisterAnnotation| {
                !other.has_profile
                    && !register.has_profile
                    && other
                        .slot
                        .is_some_and(|slot| slot.0 == letter && slot.1 < number)
            };
            if let Some(other) = annotations.registers.iter().find(differs) {
                let message = format!("this variable has two `{letter}` registers");
                self.cx.report(
                    Diagnostic::error(Code::InvalidAnnotation, register.span, message)
                        .related(other.span, "the other"),
                );
            } else if is_number && !"bci".contains(letter) {
                self.refuse_annotation(
                    register.span,
                    "a number takes a `c` register, which is its place in `$Globals`",
                );
            }
        }
    }

    /// Reports the annotations that a `cbuffer` or a `tbuffer` cannot have.
    pub fn validate_block_annotations(&mut self, annotations: &Annotations) {
        if let Some((_, span)) = annotations.pack_offset {
            let message = "`packoffset` is for the members of a buffer, not the buffer itself";
            self.cx
                .report(Diagnostic::error(Code::InvalidPackOffset, span, message));
        }
    }

    /// Reports a member of `$Globals` that names a register space. It lies in that buffer's space.
    pub fn validate_global_constant_space(&mut self, annotations: &Annotations) {
        let spaced = annotations
            .registers
            .iter()
            .find(|register| register.space.is_some());
        if let Some(register) = spaced.filter(|_| {
            self.cx.target_rules.refuses_space_on_global_constant && !self.cx.in_buffer_block()
        }) {
            self.refuse_annotation(
                register.span,
                "a member of `$Globals` cannot have a space of its own",
            );
        }
    }
}
