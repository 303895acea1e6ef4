//! Applies the keywords before a type, such as `const`, `unsigned`, `row_major` and `unorm`.

use crate::base::{Code, Diagnostic, Warning};
use crate::sema::context::{CheckContext, CheckResult};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::QualifiedType;
use crate::syntax::ast::{self, Modifiers, TypeKind};
use crate::target::Majorness;
use crate::types::{MajornessSource, Norm, Resource};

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
        let is_matrix = self.model.program.types.innermost(qualified.ty).is_matrix();
        let by_flag = if is_matrix {
            self.options.majorness
        } else {
            Majorness::default()
        };
        qualified
            .majorness
            .unwrap_or((by_flag, MajornessSource::Flag))
    }
}

impl DeclChecker<'_, '_, '_> {
    /// Applies the keywords of `written`, and any `#pragma pack_matrix`, to a type.
    pub fn apply_qualifiers(
        &mut self,
        mut qualified: QualifiedType,
        written: &ast::Type,
    ) -> CheckResult<QualifiedType> {
        let (modifiers, span) = (written.modifiers, written.span);
        for pair in [
            Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR,
            Modifiers::SNORM | Modifiers::UNORM,
        ] {
            if modifiers.contains(pair) {
                return self.cx.error(
                    Code::InvalidModifier,
                    span,
                    format!("{} contradict each other", spell_modifiers(pair, " and ")),
                );
            }
        }
        if modifiers.contains(Modifiers::UNSIGNED) {
            qualified.ty = match qualified.ty.as_numeric() {
                Some((scalar, _)) if scalar.is_integer() => {
                    qualified.ty.with_element(scalar.integer(false))
                }
                _ => {
                    return self.cx.error(
                        Code::InvalidModifier,
                        span,
                        format!(
                            "`{}` cannot be `unsigned`",
                            self.cx.model.type_name(qualified.ty)
                        ),
                    );
                }
            };
        }
        let keyword = [
            (Modifiers::ROW_MAJOR, Majorness::Row),
            (Modifiers::COLUMN_MAJOR, Majorness::Column),
        ]
        .into_iter()
        .find(|&(keyword, _)| modifiers.contains(keyword));
        if self.types().innermost(qualified.ty).is_matrix() {
            let by_pragma = written
                .pack_matrix
                .map(|majorness| (majorness, MajornessSource::Pragma));
            let by_keyword = keyword.map(|(_, majorness)| (majorness, MajornessSource::Keyword));
            qualified.majorness = by_keyword.or(qualified.majorness).or(by_pragma);
        } else if let Some((keyword, _)) = keyword {
            let message = format!(
                "{} has no effect on `{}`, which is not a matrix",
                spell_modifiers(keyword, ""),
                self.cx.model.type_name(qualified.ty)
            );
            self.cx.report(Diagnostic::warning(
                Warning::IgnoredMajorness,
                span,
                message,
            ));
        }
        if let (Some(pragma), TypeKind::Named(path)) = (written.pack_matrix, &written.kind)
            && path.args().is_some()
        {
            qualified.ty = self.apply_pack_matrix_to_elements(qualified.ty, pragma);
        }
        if modifiers.intersects(Modifiers::SNORM | Modifiers::UNORM) {
            if self
                .types()
                .innermost(qualified.ty)
                .as_numeric()
                .is_some_and(|(scalar, _)| !scalar.is_float())
            {
                return self.cx.error(
                    Code::InvalidModifier,
                    span,
                    "only floats can be `snorm` or `unorm`",
                );
            }
            qualified.norm = Some(if modifiers.contains(Modifiers::SNORM) {
                Norm::Signed
            } else {
                Norm::Unsigned
            });
        }
        if modifiers.contains(Modifiers::REORDERCOHERENT) {
            return self.cx.fail(Diagnostic::unsupported(
                span,
                "shader model 6.9's `reordercoherent`",
            ));
        }
        if modifiers.contains(Modifiers::GLOBALLYCOHERENT) {
            let types = self.types();
            if !types
                .as_resource(types.innermost(qualified.ty))
                .is_some_and(Resource::is_writable)
            {
                let message = format!(
                    "`{}` cannot be `globallycoherent`",
                    self.cx.model.type_name(qualified.ty)
                );
                return self.cx.fail(
                    Diagnostic::error(Code::InvalidModifier, span, message)
                        .note("only a writable resource can"),
                );
            }
            qualified.is_coherent = true;
        }
        qualified.is_const |= modifiers.contains(Modifiers::CONST);
        Ok(qualified)
    }
}
