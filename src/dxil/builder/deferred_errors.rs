//! Errors that count only if their instruction is live.
//!
//! DXC accepts a shader in which dead code breaks a rule of the validator, such as an index out of
//! range in a branch that is never taken. So translation records such an error beside its
//! instruction, and it is reported once dead code has been removed.

use super::Builder;
use crate::base::{Code, Diagnostic, Requirement, Result};
use crate::dxil::llvm::types::Type;
use crate::dxil::llvm::{BinaryOp, Value, ValueKind};
use crate::ir::{Context, Loc};
use crate::target::ShaderModel;

/// A rule of the validator that an instruction breaks.
pub struct DeferredError {
    instruction: Value,
    code: Code,
    message: String,
    /// The shader model that would allow the instruction, if there is one.
    requirement: Option<Requirement>,
}

impl Builder {
    /// Records an error that is reported if `instruction` survives dead code removal.
    pub fn defer_error(&mut self, instruction: Value, code: Code, message: impl Into<String>) {
        self.deferred_errors.push(DeferredError {
            instruction,
            code,
            message: message.into(),
            requirement: None,
        });
    }

    /// Defers an error on `instruction` if the shader model is older than `model`. The message
    /// starts with `feature`.
    pub fn require_model(&mut self, instruction: Value, model: ShaderModel, feature: &str) {
        if self.model < model {
            self.deferred_errors.push(DeferredError {
                instruction,
                code: Code::DxilUnavailable,
                message: format!("{feature} needs shader model {model} or later"),
                requirement: Some(Requirement::ShaderModel(model.0)),
            });
        }
    }

    /// Fails with the first deferred error whose instruction is live. `live` is indexed by value.
    pub fn report_deferred_errors(&self, cx: &Context, live: &[bool]) -> Result<()> {
        let mut errors = self.deferred_errors.iter();
        let Some(error) = errors.find(|error| live[error.instruction.index()]) else {
            return Ok(());
        };

        let loc = Loc::from(self.module[error.instruction].loc);
        let mut diagnostic = Diagnostic::error(error.code, loc.span, &error.message);
        if let Some(requirement) = error.requirement {
            diagnostic = diagnostic.requires(requirement);
        }
        Err(cx.with_call_chain(diagnostic, loc).into())
    }

    /// Returns a dummy instruction that stands for a value which cannot be computed. Any live use
    /// of it is an error.
    pub fn error_placeholder(&mut self, ty: Type, code: Code, message: String) -> Value {
        let zero = self.module.const_scalar(ty, 0);
        let value = self.append(ValueKind::Binary(BinaryOp::Add), ty, &[zero, zero]);
        self.defer_error(value, code, message);
        value
    }

    /// Returns a value that is to be stored in a resource. The validator refuses `undef` there, so
    /// that becomes an error placeholder.
    pub fn require_defined(&mut self, value: Value) -> Value {
        if !self.module.is_undef(value) {
            return value;
        }
        self.error_placeholder(
            self.ty(value),
            Code::DxilUnsetValue,
            "a part of the value that this stores is never set".into(),
        )
    }
}
