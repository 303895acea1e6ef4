//! Applies the keywords that qualify a type, such as `const`, `unsigned`, `row_major` and `unorm`.
//!
//! A matrix's *majorness* says whether memory holds it by rows or by columns. The first of these
//! that is present decides it: a keyword, the majorness that a typedef or a template argument
//! carries, `#pragma pack_matrix`, and the command line.

use crate::base::{Code, Diagnostic, Span, Warning};
use crate::sema::context::{CheckContext, CheckResult};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::QualifiedType;
use crate::syntax::ast::{self, Modifiers, TypeKind};
use crate::target::Majorness;
use crate::types::{Coherence, MajornessSource, NodeObject, Norm, Resource, Ty};

const MAJORNESS_KEYWORDS: Modifiers = Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR);
const NORM_KEYWORDS: Modifiers = Modifiers::SNORM.union(Modifiers::UNORM);

/// Returns the keywords as diagnostics spell them, with `separator` between them.
pub fn spell_modifiers(modifiers: Modifiers, separator: &str) -> String {
    let words: Vec<String> = modifiers
        .iter_names()
        .map(|(name, _)| format!("`{}`", name.to_lowercase()))
        .collect();
    words.join(separator)
}

impl CheckContext<'_, '_> {
    /// Returns a type's majorness and what decided it. The command line decides for a matrix that
    /// has no keyword or pragma.
    pub fn majorness_of(&self, qualified: QualifiedType) -> (Majorness, MajornessSource) {
        if let Some(explicit) = qualified.majorness {
            return explicit;
        }
        if self.model.program.types.innermost(qualified.ty).is_matrix() {
            (self.options.majorness, MajornessSource::Flag)
        } else {
            (Majorness::default(), MajornessSource::Flag)
        }
    }
}

impl DeclChecker<'_, '_, '_> {
    /// Applies the keywords of `written`, and any `#pragma pack_matrix`, to a type.
    pub fn apply_qualifiers(
        &mut self,
        mut qualified: QualifiedType,
        written: &ast::Type,
    ) -> CheckResult<QualifiedType> {
        let modifiers = written.modifiers;
        let span = written.span;
        for pair in [MAJORNESS_KEYWORDS, NORM_KEYWORDS] {
            if modifiers.contains(pair) {
                let message = format!("{} contradict each other", spell_modifiers(pair, " and "));
                return self.cx.error(Code::InvalidModifier, span, message);
            }
        }

        if modifiers.contains(Modifiers::UNSIGNED) {
            qualified.ty = self.apply_unsigned(qualified.ty, span)?;
        }
        self.apply_majorness(&mut qualified, written);
        if modifiers.intersects(NORM_KEYWORDS) {
            qualified.norm = Some(self.check_norm_keyword(qualified.ty, written)?);
        }

        if modifiers.contains(Modifiers::REORDERCOHERENT) {
            self.apply_coherence(&mut qualified, Coherence::Reorder, span)?;
        }
        if modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            self.apply_coherence(&mut qualified, Coherence::Global, span)?;
        }

        // As in C++, `const` has no effect on a reference.
        qualified.is_const |= modifiers.contains(Modifiers::CONST) && !qualified.is_reference;
        Ok(qualified)
    }

    /// Returns the unsigned form of an integer scalar, vector or matrix.
    fn apply_unsigned(&mut self, ty: Ty, span: Span) -> CheckResult<Ty> {
        if let Some((scalar, _)) = ty.as_numeric()
            && scalar.is_integer()
        {
            let is_signed = false;
            return Ok(ty.with_element(scalar.integer(is_signed)));
        }
        let message = format!("`{}` cannot be `unsigned`", self.cx.model.type_name(ty));
        self.cx.error(Code::InvalidModifier, span, message)
    }

    /// Applies `row_major`, `column_major` and `#pragma pack_matrix`.
    fn apply_majorness(&mut self, qualified: &mut QualifiedType, written: &ast::Type) {
        let keyword = written.modifiers & MAJORNESS_KEYWORDS;
        if self.types().innermost(qualified.ty).is_matrix() {
            if keyword == Modifiers::ROW_MAJOR {
                qualified.majorness = Some((Majorness::Row, MajornessSource::Keyword));
            } else if keyword == Modifiers::COLUMN_MAJOR {
                qualified.majorness = Some((Majorness::Column, MajornessSource::Keyword));
            } else if qualified.majorness.is_none()
                && let Some(pragma) = written.pack_matrix
            {
                qualified.majorness = Some((pragma, MajornessSource::Pragma));
            }
        } else if !keyword.is_empty() {
            let message = format!(
                "{} has no effect on `{}`, which is not a matrix",
                spell_modifiers(keyword, ""),
                self.cx.model.type_name(qualified.ty)
            );
            self.cx.report(Diagnostic::warning(
                Warning::IgnoredMajorness,
                written.span,
                message,
            ));
        }

        // The pragma also reaches the elements of a type such as `StructuredBuffer<float4x4>`.
        if let Some(pragma) = written.pack_matrix
            && let TypeKind::Named(path) = &written.kind
            && path.args().is_some()
        {
            qualified.ty = self.apply_pack_matrix_to_elements(qualified.ty, pragma);
        }
    }

    /// Returns which of `snorm` and `unorm` is written. It fails if `ty` is made of numbers other
    /// than floats.
    fn check_norm_keyword(&mut self, ty: Ty, written: &ast::Type) -> CheckResult<Norm> {
        if let Some((scalar, _)) = self.types().innermost(ty).as_numeric()
            && !scalar.is_float()
        {
            let message = "only floats can be `snorm` or `unorm`";
            return self.cx.error(Code::InvalidModifier, written.span, message);
        }

        if written.modifiers.contains(Modifiers::SNORM) {
            Ok(Norm::Signed)
        } else {
            Ok(Norm::Unsigned)
        }
    }

    /// Applies `globallycoherent` or `reordercoherent`. The former implies the latter.
    fn apply_coherence(
        &mut self,
        qualified: &mut QualifiedType,
        coherence: Coherence,
        span: Span,
    ) -> CheckResult<()> {
        self.check_coherent_keyword(qualified.ty, coherence, span)?;
        if qualified.coherence != Coherence::Plain && qualified.coherence != coherence {
            let message = "`reordercoherent` has no effect, as `globallycoherent` implies it";
            let warning = Diagnostic::warning(Warning::IgnoredAttributes, span, message);
            self.cx.report(warning);
        }
        qualified.coherence = qualified.coherence.max(coherence);
        Ok(())
    }

    /// Refuses a keyword of coherence on anything but a writable resource or an array of them. The
    /// record that a node's thread groups share may be `globallycoherent` too.
    fn check_coherent_keyword(
        &mut self,
        ty: Ty,
        coherence: Coherence,
        span: Span,
    ) -> CheckResult<()> {
        let types = self.types();
        let resource = types.as_resource(types.innermost(ty));
        let is_shared_record = matches!(
            types.as_node_object(ty),
            Some((NodeObject::SHARED_INPUT, _))
        );
        let is_global = coherence == Coherence::Global;
        if resource.is_some_and(Resource::is_writable) || (is_shared_record && is_global) {
            return Ok(());
        }

        let message = format!(
            "`{}` cannot be `{}`",
            self.cx.model.type_name(ty),
            coherence.keyword()
        );
        let diagnostic = Diagnostic::error(Code::InvalidModifier, span, message);
        let note = if is_global {
            "only a writable resource or a `RWDispatchNodeInputRecord` can"
        } else {
            "only a writable resource can"
        };
        self.cx.fail(diagnostic.note(note))
    }
}
