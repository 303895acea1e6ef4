//! Checks declarations, and enters what they declare in the model.
//!
//! `dispatch` sends each declaration to the file for its kind:
//!
//! - `functions` checks signatures, and joins a definition to its prototype.
//! - `structs`, `fields` and `enums` define types, and `link_names` names them for a linker.
//! - `variables` has what all variables share, and `locals`, `statics` and `globals` have the rest.
//! - `uniforms` declares the globals that the application sets, with `constant_buffers`,
//!   `struct_resources` and `bindings`.
//! - `subobjects` declares ray tracing's subobjects.
//!
//! `attributes` checks what stands before a declaration, and `annotations` what follows its name.
//! `rules` refuses declarations that have a meaning but are not allowed.

mod annotations;
mod attributes;
mod bindings;
mod constant_buffers;
mod dispatch;
mod enums;
mod fields;
mod functions;
mod globals;
mod link_names;
mod locals;
mod rules;
mod statics;
mod struct_resources;
mod structs;
mod subobjects;
mod uniforms;
mod variables;

pub use functions::has_same_params;
pub use locals::LocalSite;

use super::constant_evaluation::ConstantEvaluator;
use super::context::{CheckContext, Checker};
use super::expressions::BodyState;
use crate::types::Types;

/// Checks declarations and types, and instantiates templates.
///
/// Its other methods are in `sema::type_resolution`, `sema::templates` and `sema::names`.
pub struct DeclChecker<'a, 'c, 'x> {
    pub cx: &'x mut CheckContext<'a, 'c>,
    /// The function round the declaration, to which the declaration's expressions belong. At the
    /// top level and among a struct's members, this is a blank state.
    pub body: &'x mut BodyState,
}

impl<'a, 'c> Checker<'a, 'c> for DeclChecker<'a, 'c, '_> {
    fn context(&mut self) -> &mut CheckContext<'a, 'c> {
        self.cx
    }
}

impl DeclChecker<'_, '_, '_> {
    /// Returns the table of types.
    pub fn types(&self) -> &Types {
        &self.cx.model.program.types
    }

    /// Returns an evaluator for the constant expressions in the declaration.
    pub fn evaluator(&self) -> ConstantEvaluator<'_> {
        ConstantEvaluator::new(&self.cx.model, &self.body.constant_locals)
    }
}
