//! Refuses a type that cannot be used where it stands: one that is incomplete, too large, or unfit
//! for a buffer.

use crate::base::{Code, Diagnostic, Span, limits};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::declarations::DeclChecker;
use crate::target::Majorness;
use crate::types::{LayoutRule, Ty, TyKind};

impl DeclChecker<'_, '_, '_> {
    /// Refuses a type that exceeds the limit on its scalars, on its nesting or on its bytes.
    pub fn require_bounded_size(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        let contents = self.types().contents(ty);
        if !limits::TYPE_SIZE.allows(contents.leaves) {
            return self.cx.fail(limits::TYPE_SIZE.exceeded(span));
        }
        if !limits::TYPE_DEPTH.allows(contents.depth.into()) {
            return self.cx.fail(limits::TYPE_DEPTH.exceeded(span));
        }

        // Only an explicit offset can make a type far larger than its scalars. The type is measured
        // by std140, since no layout rule pads more.
        if contents.has_vulkan_offsets {
            let layout = self
                .types()
                .layout(ty, Majorness::default(), LayoutRule::Std140);
            if !limits::TYPE_BYTES.allows(layout.size.into()) {
                return self.cx.fail(limits::TYPE_BYTES.exceeded(span));
            }
        }
        Ok(())
    }

    /// Refuses a type of which there can be no value. An instance of a struct template is given its
    /// members first.
    pub fn require_complete(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        reject_error_type(ty)?;
        self.instantiate_struct(ty, span)?;

        match self.types().kind(ty) {
            TyKind::Void => {
                let message = "there are no values of type `void`";
                self.cx.error(Code::IncompleteType, span, message)
            }
            TyKind::String => {
                let message = "only a global can be a `string`";
                self.cx.error(Code::IncompleteType, span, message)
            }
            TyKind::Array(_, None) => {
                let message = "this array needs a length";
                self.cx.error(Code::InvalidArray, span, message)
            }
            TyKind::Struct(id) if !self.cx.model.records[id].is_complete => {
                let record = &self.types()[id];
                let message = format!(
                    "`{}` is used before its definition is complete",
                    record.name
                );
                let diagnostic = Diagnostic::error(Code::IncompleteType, span, message)
                    .related(record.span, "declared here");
                self.cx.fail(diagnostic)
            }
            _ => Ok(()),
        }
    }

    /// Refuses a type that cannot lie behind an address. Unlike a byte-address buffer, an address
    /// may also hold a `vk::SpirvType` that has a size.
    pub fn require_addressable(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        self.require_complete(ty, span)?;
        if self.cx.model.is_storable(ty) {
            return Ok(());
        }
        self.require_storable(ty, span)
    }

    /// Refuses a type that is not complete, or that holds anything but numbers.
    pub fn require_storable(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        self.require_complete(ty, span)?;
        // `is_storable` allows a `vk::SpirvType` that has a size. It is an object, and is refused.
        if !self.cx.model.is_storable(ty) || self.types().contents(ty).has_objects {
            let type_name = self.cx.model.type_name(ty);
            let message = format!("a buffer holds only numbers, not `{type_name}`");
            return self.cx.error(Code::InvalidResourceType, span, message);
        }
        Ok(())
    }
}
