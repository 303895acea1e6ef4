//! Gives a meaning to the one function that DXC's cooperative matrices leave to the compiler:
//!
//! ```text
//! template <class Matrix> uint __builtin_spv_CooperativeMatrixLengthKHR();
//! ```
//!
//! It stands for `OpCooperativeMatrixLengthKHR`, whose operand is a type. `[[vk::ext_instruction]]`
//! cannot say that, so the function is known by its name. A shader may bring DXC's own header, so
//! the built-in one declares it the same way.

use rspirv::spirv::Op;

use super::CallSite;
use crate::builtins::attributes::Attribute;
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::TemplateArgument;
use crate::sema::tree::{Attributes, CheckedAttribute, ExprKind, FunctionId};

const FUNCTION_NAME: &str = "__builtin_spv_CooperativeMatrixLengthKHR";

impl<'a> ExprChecker<'a, '_, '_> {
    /// If `site` calls that function, makes its instance `id` stand for the instruction.
    pub(super) fn define_matrix_length(
        &mut self,
        id: FunctionId,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<()> {
        let Some(&[written]) = site.name.args else {
            return Ok(());
        };
        if &self.cx.symbols[site.name.ident.name] != FUNCTION_NAME
            || !self.cx.target_rules.has_vulkan_attributes
        {
            return Ok(());
        }
        let argument = self.declarations().resolve_template_argument(written)?;
        let TemplateArgument::Type(matrix) = argument else {
            return Ok(());
        };
        self.declarations().require_complete(matrix.ty, site.span)?;

        // Lowering takes only the type of this expression.
        let operand = self
            .cx
            .rvalue(ExprKind::Construct(&[]), matrix.ty, site.span);
        let instruction = CheckedAttribute {
            attribute: Attribute::Instruction,
            integers: &[Op::CooperativeMatrixLengthKHR as u32],
            text: Attribute::Instruction.name(),
            others: self.cx.bump.alloc([operand]),
            span: site.span,
        };
        let specifiers = &mut self.cx.model.program.functions[id].specifiers;
        specifiers.attributes = Attributes(self.cx.bump.alloc([instruction]));
        Ok(())
    }
}
