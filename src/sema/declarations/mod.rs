//! Checks declarations, and enters what they declare in the model.
//!
//! `dispatch` sends each declaration to the file for its kind:
//!
//! - `functions` declares functions. `signatures` checks their parameters and results, and
//!   `redeclarations` joins a definition to its prototype.
//! - `structs`, `fields`, `bit_fields`, `enums` and `typedefs` define types. `external_names`
//!   records the names that a linker and reflection know them by.
//! - `variables` has what all variables share, and `locals`, `statics` and `globals` have the rest.
//! - `uniforms` declares the globals that the application sets, with `constant_buffers`,
//!   `struct_resources` and `bindings`.
//! - `namespaces` checks `namespace` and `using`, and `static_assertions` checks `_Static_assert`.
//! - `subobjects` declares ray tracing's subobjects, and `inline_spirv` the variables that SPIR-V's
//!   own attributes describe.
//!
//! `attributes` and `attribute_arguments` check what stands in square brackets before a
//! declaration, and `annotations` checks what follows its name after a colon. `rules` refuses
//! declarations that have a meaning but are not allowed.

mod annotations;
mod attribute_arguments;
mod attributes;
mod bindings;
mod bit_fields;
mod constant_buffers;
mod dispatch;
mod enums;
mod external_names;
mod fields;
mod functions;
mod globals;
mod inline_spirv;
mod locals;
mod namespaces;
mod redeclarations;
mod rules;
mod signatures;
mod static_assertions;
mod statics;
mod struct_resources;
mod structs;
mod subobjects;
mod typedefs;
mod uniforms;
mod variables;

pub use locals::LocalSite;
pub use redeclarations::has_same_params;

use super::constant_evaluation::ConstantEvaluator;
use super::context::{CheckContext, Checker};
use super::expressions::BodyState;
use crate::types::Types;

/// Checks declarations and types, and instantiates templates.
///
/// Its other methods are in `sema::type_resolution`, `sema::templates` and `sema::names`.
pub struct DeclChecker<'a, 'c, 'x> {
    pub cx: &'x mut CheckContext<'a, 'c>,
    /// The function that encloses the declaration, to which the declaration's expressions belong.
    /// At the top level and among a struct's members, this is a blank state.
    pub body: &'x mut BodyState<'a>,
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
