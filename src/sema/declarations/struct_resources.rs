//! Splits a uniform that holds resources, such as a struct with a texture in it.
//!
//! An application binds each resource by itself, and a constant buffer holds only numbers. So such
//! a variable cannot be stored as it is declared:
//!
//! ```text
//! struct Material { Texture2D albedo; float4 tint; Texture2D normal; };
//! Material m : register(t3);
//! ```
//!
//! 1. The numbers become a member of a constant buffer, whose type is the struct without its
//!    resources: `struct Material { float4 tint; }`.
//! 2. Each resource becomes a global: `m.albedo` and `m.normal`. They take consecutive registers of
//!    their class, here `t3` and `t4`.
//! 3. `m` becomes an alias of an expression that assembles a `Material` from those three parts.

use super::DeclChecker;
use super::annotations::{Annotations, RegisterAnnotation};
use super::bindings::{last_register_of_class, make_binding};
use super::variables::VariableDecl;
use crate::base::{Span, limits};
use crate::ir::BufferOrigin;
use crate::sema::context::CheckResult;
use crate::sema::tree::{Attributes, Expr, ExprKind};
use crate::syntax::ast::Ident;
use crate::types::{Coherence, Resource, Scalar, StructId, Ty, TyKind};

/// A longer array of resources stays whole, because in a split array an index that is not constant
/// becomes a branch for each element.
const LONGEST_SPLIT_ARRAY: u32 = 64;

/// The variable that is being split, and the bindings that its resources have taken so far.
struct SplitVariable<'v, 'a> {
    span: Span,
    registers: &'v [RegisterAnnotation],
    attributes: Attributes<'a>,
    /// If the variable's resources are numbered together, the index of the first of them among the
    /// globals. It identifies the group to the back end.
    group: Option<usize>,
    /// The number of registers taken, indexed by `RegisterClass`.
    registers_taken: [u32; 4],
    /// The number of globals made.
    resource_count: u32,
}

/// The variable itself, or a field or an element of it at any depth.
struct VariablePart<'a> {
    ty: Ty,
    /// The path from the variable, such as `m.layers.0`, which names a resource's global.
    path: String,
    /// The expression for the part's numbers in the constant buffer, if it has any there.
    numbers: Option<&'a Expr<'a>>,
    /// The strongest coherence of the part and of all that it lies in.
    coherence: Coherence,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Makes each resource in a variable a global of its own, and puts the variable's numbers in a
    /// constant buffer. Returns an expression that assembles the variable's value from those.
    pub(super) fn split_struct_of_resources(
        &mut self,
        variable: &VariableDecl<'a>,
        annotations: &Annotations,
    ) -> CheckResult<&'a Expr<'a>> {
        let ty = variable.qualified.ty;
        let span = variable.name.span;
        let numbers = self
            .type_without_resources(ty, span)
            .map(|numbers_type| self.add_buffer_member(variable, numbers_type, annotations));

        let group = if self.are_resources_numbered_together(ty) {
            Some(self.cx.model.program.globals.len())
        } else {
            None
        };
        let mut split = SplitVariable {
            span,
            registers: &annotations.registers,
            attributes: variable.attributes,
            group,
            registers_taken: [0; 4],
            resource_count: 0,
        };
        let whole = VariablePart {
            ty,
            path: self.cx.symbols[variable.name.name].into(),
            numbers,
            coherence: variable.qualified.coherence,
        };
        self.assemble_from_parts(&whole, &mut split)
    }

    /// Whether a member of a struct or a `cbuffer` is an array whose elements are bound one by one,
    /// as in DXC's DXIL.
    pub(super) fn is_split_resource_array(&self, ty: Ty) -> bool {
        let types = self.types();
        let element = types.innermost(ty);
        let is_array = element != ty;
        self.cx.target_rules.splits_member_resource_arrays
            && is_array
            && types
                .as_resource(element)
                .is_some_and(|resource| !resource.holds_constants())
            && types
                .flat_length(ty)
                .is_some_and(|length| length <= LONGEST_SPLIT_ARRAY)
    }

    /// Whether the resources in a variable of this type are numbered together.
    ///
    /// For SPIR-V that holds only if all are images and samplers. DXC refuses a struct with buffers
    /// or numbers there, so each resource of such a struct is numbered as a global would be.
    fn are_resources_numbered_together(&self, ty: Ty) -> bool {
        if self.cx.target_rules.groups_all_struct_resources {
            return true;
        }

        let types = self.types();
        if types.contents(ty).elements > limits::STRUCT_RESOURCES.most {
            return false;
        }
        let is_image_or_sampler = |leaf: Ty| match types.as_resource(leaf) {
            Some(resource) => resource.is_sampler() || resource.dimension().is_some(),
            None => false,
        };
        self.cx
            .model
            .leaf_types(ty)
            .into_iter()
            .all(is_image_or_sampler)
    }

    /// Returns the type with every resource left out, or `None` if nothing would remain.
    fn type_without_resources(&mut self, ty: Ty, span: Span) -> Option<Ty> {
        let contents = self.types().contents(ty);
        if !contents.has_resources {
            return Some(ty);
        }
        if !contents.has_numbers {
            return None;
        }

        match self.types().kind(ty) {
            TyKind::Array(element, length) => {
                let element = self.type_without_resources(element, span)?;
                Some(self.cx.model.program.types.array(element, length))
            }
            TyKind::Struct(id) => Some(self.struct_without_resources(id, ty, span)),
            _ => None,
        }
    }

    /// Defines a struct with the name of struct `id`, whose type is `ty`, and with only its
    /// numbers.
    fn struct_without_resources(&mut self, id: StructId, ty: Ty, span: Span) -> Ty {
        let original = self.types()[id].clone();
        let mut fields = Vec::new();
        for mut field in original.fields {
            if self.types().contents(field.ty).has_resources {
                let Some(remainder) = self.type_without_resources(field.ty, span) else {
                    continue;
                };
                field.ty = remainder;
                field.declared = remainder;
            }
            fields.push(field);
        }

        let program = &mut self.cx.model.program;
        let (new_id, new_type) = program.types.declare_struct(original.name, span);
        program.define_struct(new_id, new_type, fields, program.is_unsound(ty));
        new_type
    }

    /// Returns an expression for the value of `whole`, and adds a global for each resource in it.
    fn assemble_from_parts(
        &mut self,
        whole: &VariablePart<'a>,
        split: &mut SplitVariable,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some(numbers) = whole.numbers
            && !self.types().contents(whole.ty).has_resources
        {
            return Ok(numbers);
        }

        let mut values = Vec::new();
        // The parts that are only resources are missing from `whole.numbers`, so it has its own
        // index.
        let mut numbers_index = 0;
        for index in 0..self.types().part_count(whole.ty).unwrap_or(0) {
            let part = self.variable_part(whole, index, numbers_index, split.span);
            if part.numbers.is_some() {
                numbers_index += 1;
            }

            let element = self.types().innermost(part.ty);
            let value = match self.types().as_resource(element) {
                Some(resource) if !self.is_split_resource_array(part.ty) => {
                    self.add_member_resource(&part, resource, split)?
                }
                _ => self.assemble_from_parts(&part, split)?,
            };
            values.push(value);
        }

        let assembled = ExprKind::Assemble(self.cx.bump.alloc_slice_copy(&values));
        Ok(self.cx.rvalue(assembled, whole.ty, split.span))
    }

    /// Describes the field or the element of `whole` at `index`. If it has numbers, they are at
    /// `numbers_index` in the numbers of `whole`.
    fn variable_part(
        &self,
        whole: &VariablePart<'a>,
        index: u32,
        numbers_index: u32,
        span: Span,
    ) -> VariablePart<'a> {
        let types = self.types();
        let ty = types.part(whole.ty, index);
        let record = types.as_struct(whole.ty);
        let path = match record {
            Some(id) => format!("{}.{}", whole.path, types[id].fields[index as usize].name),
            None => format!("{}.{index}", whole.path),
        };

        let contents = types.contents(ty);
        let is_only_resources = contents.has_resources && !contents.has_numbers;
        let numbers = match whole.numbers {
            Some(outer) if !is_only_resources => {
                let access = if record.is_some() {
                    ExprKind::Field(outer, numbers_index)
                } else {
                    let position = self
                        .cx
                        .constant_expr(Scalar::U32, numbers_index.into(), span);
                    ExprKind::Index(outer, position)
                };
                Some(
                    self.cx
                        .rvalue(access, types.part(outer.ty, numbers_index), span),
                )
            }
            _ => None,
        };

        let coherence = whole
            .coherence
            .max(self.cx.model.field_coherence(whole.ty, index));
        VariablePart {
            ty,
            path,
            numbers,
            coherence,
        }
    }

    /// Adds the global for a part that is a `resource` or an array of them, with the next binding
    /// of its variable. Returns an expression for the global.
    fn add_member_resource(
        &mut self,
        part: &VariablePart,
        resource: Resource,
        split: &mut SplitVariable,
    ) -> CheckResult<&'a Expr<'a>> {
        if !limits::STRUCT_RESOURCES.allows(split.resource_count.into()) {
            return self.cx.fail(limits::STRUCT_RESOURCES.exceeded(split.span));
        }

        // For Vulkan the whole variable takes one run of binding numbers, which the back end counts
        // from the variable's first resource.
        let class = resource.register_class();
        let shares_register =
            self.cx.target_rules.struct_resources_share_register && split.group.is_some();
        let register = if shares_register {
            split.registers.first().copied()
        } else {
            last_register_of_class(split.registers, class)
        };
        let mut binding = make_binding(register, split.attributes, BufferOrigin::Variable);
        binding.coherence = part.coherence;
        binding.part_of = split.group;

        // Move past the numbers that the earlier resources have taken.
        let registers_taken = &mut split.registers_taken[class as usize];
        if let Some(number) = &mut binding.register {
            *number = number.saturating_add(*registers_taken);
        }
        if let Some((number, _set)) = &mut binding.vulkan {
            *number = number.saturating_add(split.resource_count);
        }
        *registers_taken += self.types().contents(part.ty).elements as u32;
        split.resource_count += 1;

        let name = Ident {
            name: self.cx.symbols.intern(&part.path),
            span: split.span,
        };
        Ok(self.add_resource_global(name, part.ty, binding))
    }
}
