//! `-Wdxc-layout`: warns of the declarations and accesses for which DXC reads other bytes of a
//! buffer than Direct3D's rules prescribe.
//!
//! hlslc follows the rules. But an application that was developed against DXC may fill its buffers
//! to suit DXC's bug, and would then break without any error. So every compile looks for the known
//! cases, which differ between DXC's two targets. The book's page on buffer layouts lists them.
//!
//! - `constant_buffers` covers `cbuffer`, `tbuffer` and their template forms.
//! - `structured_buffers` covers structured buffers.
//! - `raw_buffers` covers `Load<T>` and `Store<T>` on byte-address buffers.
//! - `templates` covers matrices whose type depends on a template, in any buffer.

mod constant_buffers;
mod raw_buffers;
mod structured_buffers;
mod templates;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Diagnostic, Diagnostics, Span, Warning};
use crate::sema::Program;
use crate::sema::tree::Storage;
use crate::target::{Majorness, Options, Target, VulkanLayout};
use crate::types::{LayoutRule, Resource, Scalar, Shape, StructId, Ty, Types};

/// Adds a warning to `diagnostics` for each place in `program` that DXC lays out differently.
pub fn warn_of_differences(program: &Program, options: &Options, diagnostics: &mut Diagnostics) {
    let types = &program.types;
    let mut lint = DxcLayoutLint {
        types,
        options,
        diagnostics,
        visited: FxHashSet::default(),
        has_row_major: FxHashMap::default(),
        dependent_matrices: program.dependent_matrices.iter().copied().collect(),
        searched_for_dependent: FxHashSet::default(),
    };

    for access in &program.raw_accesses {
        match options.target {
            Target::Dxil => lint.check_dxil_raw_access(access),
            Target::Spirv => lint.check_spirv_raw_access(access),
        }
        lint.check_dependent_matrices(access.ty);
    }
    if options.target == Target::Dxil {
        lint.check_dxil_parts_of_loads(program);
    }

    for (_, global) in program.globals.iter() {
        if let Storage::Resource(_) = global.storage
            && let Some(resource) = types.as_resource(types.innermost(global.ty))
        {
            lint.check_resource(resource, global.span);
        }
    }
}

/// The state of the search for differences in one program.
struct DxcLayoutLint<'a> {
    types: &'a Types,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    /// The structs that have been checked, each with the rule that it was checked under. A struct
    /// is checked only once for each kind of buffer that holds it.
    visited: FxHashSet<(StructId, LayoutRule)>,
    /// A cache of whether each struct contains a `row_major` matrix.
    has_row_major: FxHashMap<StructId, bool>,
    /// The fields in the program's `dependent_matrices` that have not had a warning yet.
    dependent_matrices: FxHashSet<(Span, Majorness)>,
    /// The structs that have been searched for those fields.
    searched_for_dependent: FxHashSet<StructId>,
}

impl DxcLayoutLint<'_> {
    /// Checks what a resource holds. `span` is the resource's declaration.
    fn check_resource(&mut self, resource: Resource, span: Span) {
        self.check_dependent_matrices(resource.element);

        let uses_dx_layout = self.options.spirv.layout == VulkanLayout::Direct3D;
        match self.options.target {
            Target::Dxil if resource.holds_constants() => {
                self.check_dxil_constants(resource.element);
            }
            Target::Dxil if resource.is_structured() => {
                self.check_dxil_structured_buffer(resource, span);
            }
            Target::Spirv if resource.holds_constants() && uses_dx_layout => {
                self.check_spirv_constants(resource.element);
            }
            _ => {}
        }
    }

    /// Reports a difference. `remedy` completes the sentence "both compilers agree if you ...".
    fn warn(&mut self, span: Span, message: impl Into<String>, remedy: &str) {
        let note = "hlslc follows Direct3D's rules, \
                    so an application that was fitted to DXC's output needs a change";
        let warning = Diagnostic::warning(Warning::DxcLayout, span, message.into())
            .note(note)
            .help(format!("both compilers agree if you {remedy}"));
        self.diagnostics.push(warning);
    }

    /// Returns the struct that `ty` is, or is an array of, and marks it as visited under `rule`.
    /// Returns `None` if there is no such struct, or if it has been visited under `rule` before.
    fn first_visit(&mut self, ty: Ty, rule: LayoutRule) -> Option<StructId> {
        let id = self.types.as_struct(self.types.innermost(ty))?;
        if self.visited.insert((id, rule)) {
            Some(id)
        } else {
            None
        }
    }
}

/// Whether `ty` is a matrix with several rows and several columns. Only for such a matrix does the
/// majorness change the order of the elements.
fn is_2d_matrix(ty: Ty) -> bool {
    matches!(ty.as_numeric(), Some((_, Shape::Matrix(2.., 2..))))
}

fn is_bool_matrix(ty: Ty) -> bool {
    ty.is_matrix() && ty.element() == Scalar::Bool
}

fn is_16_bit_matrix(ty: Ty) -> bool {
    ty.is_matrix() && ty.element().bits() == 16
}
