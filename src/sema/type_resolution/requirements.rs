//! Refuses a type that cannot be used where it stands: one that is incomplete, too large, or unfit
//! for a buffer.

use crate::base::{Code, Diagnostic, Span, limits};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::declarations::DeclChecker;
use crate::target::Majorness;
use crate::types::{LayoutRule, Ty, TyKind};

impl DeclChecker<'_, '_, '_> {
    /// Refuses a type that passes the limits on its scalars, its depth or its bytes.
    pub fn require_bounded_size(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        let contents = self.types().contents(ty);
        // Only an explicit offset can make a type far larger than its scalars. No rule is looser
        // than std140.
        let bytes = match contents.has_vulkan_offsets {
            true => {
                self.types()
                    .layout(ty, Majorness::default(), LayoutRule::Std140)
                    .size
            }
            false => 0,
        };
        let measures = [
            (limits::TYPE_SIZE, contents.leaves),
            (limits::TYPE_DEPTH, contents.depth.into()),
            (limits::TYPE_BYTES, bytes.into()),
        ];
        match measures
            .into_iter()
            .find(|&(limit, count)| !limit.allows(count))
        {
            Some((limit, _)) => self.cx.fail(limit.exceeded(span)),
            None => Ok(()),
        }
    }

    /// Refuses a type of which there can be no value. It first instantiates a struct template's
    /// instance.
    pub fn require_complete(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        self.instantiate_struct(reject_error_type(ty)?, span)?;
        match self.types().kind(ty) {
            TyKind::Void => self.cx.error(
                Code::IncompleteType,
                span,
                "there are no values of type `void`",
            ),
            TyKind::String => self.cx.error(
                Code::IncompleteType,
                span,
                "only a global can be a `string`",
            ),
            TyKind::Array(_, None) => {
                self.cx
                    .error(Code::InvalidArray, span, "this array needs a length")
            }
            TyKind::Struct(id) if !self.cx.model.records[id].is_complete => {
                let record = &self.types()[id];
                let message = format!(
                    "`{}` is used before its definition is complete",
                    record.name
                );
                self.cx.fail(
                    Diagnostic::error(Code::IncompleteType, span, message)
                        .related(record.span, "declared here"),
                )
            }
            _ => Ok(()),
        }
    }

    /// Refuses a type that is not complete, or that holds anything but numbers.
    pub fn require_storable(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        self.require_complete(ty, span)?;
        if !self.cx.model.is_storable(ty) || self.types().contents(ty).has_objects {
            return self.cx.error(
                Code::InvalidResourceType,
                span,
                format!(
                    "a buffer holds only numbers, not `{}`",
                    self.cx.model.type_name(ty)
                ),
            );
        }
        Ok(())
    }
}
