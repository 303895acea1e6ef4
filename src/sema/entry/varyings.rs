//! Takes an entry point's parameters and result apart into *varyings*: the inputs and outputs of a
//! stage, each with one semantic.
//!
//! ```text
//! struct Pair { float2 a; float2x2 b; };
//! struct In { float4 position : SV_Position; Pair pair : TEXCOORD3; };
//!
//! float4   SV_Position
//! float2   TEXCOORD3
//! float2x2 TEXCOORD4      which also takes index 5
//! ```
//!
//! The walk goes through structs and arrays of structs until it meets a scalar, a vector, a matrix
//! or an array of those. The outermost semantic on the way numbers all that is inside it, with one
//! index for each *row*: a vector, an element of an array, or a stored vector of a matrix. Each
//! varying is then checked by [`super::semantic_rules`], and added to the [`StageInterface`].
//!
//! The targets differ on an array of structs, such as `Pair pairs[2] : P`. SPIR-V has a varying for
//! each field of each element. DXIL has one for each field, which is an array: `a` takes the
//! indices 0 and 3, and `b` takes 1, 2, 4 and 5.

use super::checked::{VaryingKey, VaryingUse, Varyings};
use super::checker::EntryChecker;
use super::interface::{DeclaredVarying, StageBoundary, StageInterface};
use crate::base::{Code, Diagnostic, Id, Result, Span, limits};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics::{self, SignaturePoints};
use crate::ir::{Interpolation, Rate, Sampling, SystemValue, Varying};
use crate::sema::tree::Specifiers;
use crate::syntax::ast::Modifiers;
use crate::target::Majorness;
use crate::types::{Norm, Shape, StructId, Ty, TyKind, Types};

const INTERPOLATION_KEYWORDS: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

/// A parameter or a result of an entry point, or a field or an element of one.
#[derive(Clone, Copy)]
pub(super) struct InterfaceValue<'p, 'a> {
    /// The type as the IR stores it.
    pub ty: Ty,
    pub specifiers: Specifiers<'a>,
    pub name: &'p str,
    /// The semantic of a value that the stage has although the source does not declare it.
    pub implied_semantic: Option<&'static str>,
    pub span: Span,
}

impl InterfaceValue<'_, '_> {
    pub fn implied(ty: Ty, semantic: &'static str, span: Span) -> Self {
        InterfaceValue {
            ty,
            specifiers: Specifiers::default(),
            name: semantic,
            implied_semantic: Some(semantic),
            span,
        }
    }
}

/// Adds the varyings of a parameter or a result to `interface`, and returns them. If any of them is
/// wrong, this reports every error and returns no varyings.
pub(super) fn declare<'p, 'a>(
    checker: &mut EntryChecker<'p, 'a>,
    interface: &mut StageInterface,
    value: InterfaceValue<'p, 'a>,
    boundary: StageBoundary,
) -> Varyings<'a> {
    let earlier_errors = checker.diagnostics.error_count();
    let mut walk = VaryingWalk {
        checker,
        interface,
        boundary,
        varyings: Varyings::new(),
        semantic: None,
        enclosing_arrays: Vec::new(),
        element_number: 0,
    };
    walk.value(value);
    if walk.checker.diagnostics.error_count() > earlier_errors {
        return Varyings::new();
    }
    walk.varyings
}

/// The walk over one parameter or result.
struct VaryingWalk<'w, 'p, 'a> {
    checker: &'w mut EntryChecker<'p, 'a>,
    interface: &'w mut StageInterface,
    boundary: StageBoundary,
    /// The varyings that have been found.
    varyings: Varyings<'a>,
    /// The outermost semantic around the current value.
    semantic: Option<ActiveSemantic<'p>>,
    /// For DXIL: the arrays of structs around the current value, from the outermost in.
    enclosing_arrays: Vec<EnclosingArray>,
    /// For SPIR-V, which splits arrays of structs: the element that the current value is in,
    /// counted through all the arrays around it.
    element_number: u32,
}

/// A semantic that is numbering the values inside the parameter or the field that it is on.
#[derive(Clone, Copy)]
struct ActiveSemantic<'p> {
    /// The semantic as it is written, with its index if it has one.
    written: &'p str,
    /// How many indices the values so far have taken.
    rows_used: u32,
    span: Span,
}

#[derive(Clone, Copy)]
struct EnclosingArray {
    length: u32,
    /// The difference between the semantic indices of one element and those of the next.
    stride: u32,
}

impl<'p, 'a> VaryingWalk<'_, 'p, 'a> {
    fn value(&mut self, value: InterfaceValue<'p, 'a>) {
        let scalar_count = self.checker.types.contents(value.ty).leaves;
        if !limits::VARYINGS.allows(scalar_count) {
            self.checker
                .diagnostics
                .push(limits::VARYINGS.exceeded(value.span));
            return;
        }
        if scalar_count == 0 {
            return;
        }

        let outer_semantic_is_active = self.semantic.is_some();
        if !outer_semantic_is_active {
            self.activate_semantic(value);
        }

        let types = &self.checker.types;
        let holds_structs = types.as_struct(types.innermost(value.ty)).is_some();
        match types.kind(value.ty) {
            TyKind::Struct(id) => self.fields(id, value),
            TyKind::Array(ty, Some(length)) if holds_structs => {
                self.struct_array(InterfaceValue { ty, ..value }, length);
            }
            _ => {
                let outcome = self.leaf(value);
                if let Some(varying) = self.checker.report(outcome) {
                    self.varyings.push(VaryingUse {
                        varying,
                        attributes: value.specifiers.attributes,
                    });
                }
            }
        }

        if !outer_semantic_is_active {
            self.semantic = None;
        }
    }

    /// Starts to number with the value's own semantic, if it has one.
    fn activate_semantic(&mut self, value: InterfaceValue<'p, 'a>) {
        let symbols = self.checker.symbols;
        let (written, span) = match (value.specifiers.semantic, value.implied_semantic) {
            (Some(semantic), _) => (&symbols[semantic.name], semantic.span),
            (None, Some(implied)) => (implied, value.span),
            (None, None) => return,
        };

        // In an array of structs, a field's semantic counts on from one element to the next.
        let mut rows = row_count(&self.checker.types, value.ty, value.specifiers.majorness);
        self.semantic = Some(ActiveSemantic {
            written,
            rows_used: self.element_number * rows,
            span,
        });
        for array in self.enclosing_arrays.iter_mut().rev() {
            array.stride = rows;
            rows *= array.length;
        }
    }

    fn fields(&mut self, id: StructId, whole: InterfaceValue<'p, 'a>) {
        let program = self.checker.program;
        for (field, &own) in program.types[id]
            .fields
            .iter()
            .zip(program.field_specifiers[id])
        {
            // A field inherits `precise`, and the interpolation unless it has its own.
            let mut inheritable = Modifiers::PRECISE;
            if !own.modifiers.intersects(INTERPOLATION_KEYWORDS) {
                inheritable |= INTERPOLATION_KEYWORDS;
            }
            let modifiers = own.modifiers | (whole.specifiers.modifiers & inheritable);
            self.value(InterfaceValue {
                ty: field.ty,
                specifiers: Specifiers { modifiers, ..own },
                name: &field.name,
                implied_semantic: None,
                span: field.span,
            });
        }
    }

    fn struct_array(&mut self, element: InterfaceValue<'p, 'a>, length: u32) {
        if self.checker.rules.splits_struct_arrays {
            let outer_number = self.element_number;
            for index in 0..length {
                self.element_number = outer_number * length + index;
                self.value(element);
            }
            self.element_number = outer_number;
            return;
        }

        // One walk over the element stands for all elements.
        let stride = row_count(
            &self.checker.types,
            element.ty,
            element.specifiers.majorness,
        );
        self.enclosing_arrays
            .push(EnclosingArray { length, stride });
        self.value(element);
        self.enclosing_arrays.pop();
        // The walk has counted the rows of the first element, so this adds those of the others.
        if let Some(semantic) = &mut self.semantic {
            semantic.rows_used += (length - 1) * stride;
        }
    }

    /// Declares the varying of a value that cannot be taken apart any further.
    fn leaf(&mut self, value: InterfaceValue<'p, 'a>) -> Result<Id<VaryingKey>> {
        let types = &self.checker.types;
        if !types.innermost(value.ty).is_numeric() {
            return Err(self.not_numeric_error(value).into());
        }
        let Some(semantic) = self.semantic else {
            return Err(self.missing_semantic_error(value).into());
        };
        let rows = row_count(types, value.ty, value.specifiers.majorness);
        self.semantic = Some(ActiveSemantic {
            rows_used: semantic.rows_used + rows,
            ..semantic
        });

        let (written_name, written_index) = semantics::split_index(semantic.written);
        let name = self.modern_name(written_name);
        let first_index = written_index.saturating_add(semantic.rows_used);
        let (ty, indices) = self.with_enclosing_arrays(value.ty, first_index, rows);
        let last_index = indices[indices.len() - 1];

        let declared = DeclaredVarying {
            varying: self.describe(name, indices, value.specifiers),
            ty,
            last_index,
            stage: self.interface.stage,
            boundary: self.boundary,
            semantic_span: semantic.span,
            value_span: value.span,
        };
        let mut global_type = self.checker.check_varying(&declared)?;
        if let Some(length) = self.boundary.array_length {
            global_type = self.checker.types.array(global_type, Some(length));
        }
        let global_name = match semantic.rows_used {
            0 => semantic.written.into(),
            _ => format!("{name}{first_index}"),
        };
        self.interface.claim(declared, global_name, global_type)
    }

    /// Under `-Gec`, the system value that one of Direct3D 9's semantics stands for.
    fn modern_name(&self, name: &'p str) -> &'p str {
        if self.checker.options.backward_compatible && self.checker.rules.has_legacy_semantics {
            return semantics::modern_name(name, self.boundary.point).unwrap_or(name);
        }
        name
    }

    /// Wraps a leaf's type in the enclosing arrays of structs. Also returns the semantic index of
    /// each row of the result, given that the leaf itself has `rows` rows from `first_index` on.
    fn with_enclosing_arrays(&mut self, mut ty: Ty, first_index: u32, rows: u32) -> (Ty, Vec<u32>) {
        let mut indices: Vec<u32> = (0..rows)
            .map(|row| first_index.saturating_add(row))
            .collect();
        for array in self.enclosing_arrays.iter().rev() {
            ty = self.checker.types.array(ty, Some(array.length));
            let first_element = std::mem::take(&mut indices);
            for element in 0..array.length {
                let offset = element * array.stride;
                indices.extend(
                    first_element
                        .iter()
                        .map(|index| index.saturating_add(offset)),
                );
            }
        }
        (ty, indices)
    }

    /// The IR's description of a varying with this semantic and these indices.
    fn describe(&self, semantic: &str, mut indices: Vec<u32>, specifiers: Specifiers) -> Varying {
        // The IR lists the indices only if they have gaps.
        let first_index = indices[0];
        let last_index = indices[indices.len() - 1];
        if last_index - first_index < indices.len() as u32 {
            indices.clear();
        }

        // What passes from a patch constant function to a domain shader belongs to the whole patch,
        // except for the system values that the pipeline itself supplies.
        let system = semantics::system_value(semantic);
        let is_from_pipeline = matches!(
            system,
            Some(SystemValue::DomainLocation | SystemValue::PrimitiveId | SystemValue::ViewId)
        );
        let patch_points = SignaturePoints::PATCH_OUTPUT | SignaturePoints::DOMAIN_INPUT;
        let rate = if self.boundary.point.intersects(patch_points) && !is_from_pipeline {
            Rate::Patch
        } else {
            self.boundary.rate()
        };

        Varying {
            semantic: semantic.into(),
            index: first_index,
            indices,
            rate,
            stream: self.boundary.stream,
            system,
            interpolation: interpolation(specifiers.modifiers),
            norm: norm(specifiers.modifiers),
            majorness: specifiers.majorness,
            precise: specifiers.modifiers.contains(Modifiers::PRECISE),
            location: specifiers.attributes.integer(Attribute::Location),
            blend_index: specifiers.attributes.integer(Attribute::Index),
            builtin: specifiers.attributes.text(Attribute::Builtin),
        }
    }

    fn not_numeric_error(&self, value: InterfaceValue) -> Diagnostic {
        let type_name = self.checker.types.name(value.ty);
        let direction = self.boundary.direction_name();
        let message = format!("a `{type_name}` cannot be an {direction} of a stage");
        Diagnostic::error(Code::InvalidSemantic, value.span, message).help("declare it as a global")
    }

    fn missing_semantic_error(&self, value: InterfaceValue) -> Diagnostic {
        let example = if self.boundary.point == SignaturePoints::PIXEL_OUTPUT {
            "SV_Target"
        } else {
            "TEXCOORD0"
        };
        let direction = self.boundary.direction_name();
        let message = format!("the {direction} `{}` has no semantic", value.name);
        Diagnostic::error(Code::MissingSemantic, value.span, message)
            .help(format!("say what it is after a colon, as in `: {example}`"))
    }
}

/// How many semantic indices a type takes.
fn row_count(types: &Types, ty: Ty, majorness: Majorness) -> u32 {
    match types.kind(ty) {
        TyKind::Array(element, length) => {
            row_count(types, element, majorness).saturating_mul(length.unwrap_or(1))
        }
        TyKind::Struct(_) if types.contents(ty).leaves == 0 => 0,
        TyKind::Struct(id) => {
            let fields = types[id].fields.iter();
            fields
                .map(|field| row_count(types, field.ty, field.majorness))
                .sum()
        }
        TyKind::Numeric(_, Shape::Matrix(rows, columns)) => match majorness {
            Majorness::Row => rows.into(),
            Majorness::Column => columns.into(),
        },
        _ => 1,
    }
}

/// Returns `None` if no interpolation keyword is written.
fn interpolation(modifiers: Modifiers) -> Option<Interpolation> {
    let sampling = if modifiers.contains(Modifiers::SAMPLE) {
        Sampling::Sample
    } else if modifiers.contains(Modifiers::CENTROID) {
        Sampling::Centroid
    } else {
        Sampling::Center
    };
    if modifiers.contains(Modifiers::NOINTERPOLATION) {
        Some(Interpolation::Flat)
    } else if modifiers.contains(Modifiers::NOPERSPECTIVE) {
        Some(Interpolation::NoPerspective(sampling))
    } else if modifiers.intersects(INTERPOLATION_KEYWORDS) {
        Some(Interpolation::Perspective(sampling))
    } else {
        None
    }
}

fn norm(modifiers: Modifiers) -> Option<Norm> {
    if modifiers.contains(Modifiers::SNORM) {
        Some(Norm::Signed)
    } else if modifiers.contains(Modifiers::UNORM) {
        Some(Norm::Unsigned)
    } else {
        None
    }
}
