//! Splits a global struct that holds resources into one global for each resource, and a member of a
//! constant buffer for its numbers.

use super::DeclChecker;
use super::annotations::{Annotations, RegisterAnnotation};
use super::bindings::{make_binding, register_for};
use super::variables::VariableDecl;
use crate::base::{Span, limits};
use crate::ir::{Binding, BufferOrigin};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Attributes, Expr, ExprKind};
use crate::syntax::ast::Ident;
use crate::types::{Field, Resource, Ty, TyKind};

/// The resources in one variable take consecutive registers of each class.
struct Bindings<'v, 'a> {
    variable: &'v VariableDecl<'a>,
    registers: &'v [RegisterAnnotation],
    attributes: Attributes<'a>,
    /// How many registers of each class are taken.
    taken: [u32; 4],
    count: u32,
    /// How many globals came before the variable, if its resources are numbered together.
    position: Option<usize>,
}

/// A longer array stays whole, because an index that is not constant becomes a branch for each
/// element.
const LONGEST_SPLIT_ARRAY: u32 = 64;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Makes each resource in a struct a global of its own, and puts the struct's numbers in a
    /// constant buffer. Returns an expression that assembles the struct from those.
    pub(super) fn split_struct_of_resources(
        &mut self,
        variable: &VariableDecl<'a>,
        annotations: &Annotations,
        attributes: Attributes<'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let (ty, span) = (variable.qualified.ty, variable.name.span);
        let numbers = self
            .without_resources(ty, span)
            .map(|numbers| self.add_buffer_member(variable, numbers, annotations, attributes));
        // DXC's SPIR-V refuses a struct with buffers or numbers, so there each resource is numbered
        // as a global would be.
        let types = self.types();
        let is_descriptor = |leaf: Ty| {
            types
                .as_resource(leaf)
                .is_some_and(|it| it.is_sampler() || it.dimension().is_some())
        };
        let is_together = self.cx.target_rules.groups_all_struct_resources
            || types.contents(ty).elements <= limits::STRUCT_RESOURCES.most
                && self.cx.model.leaf_types(ty).into_iter().all(is_descriptor);
        let (registers, position) = (
            &annotations.registers,
            is_together.then_some(self.cx.model.program.globals.len()),
        );
        let mut bindings = Bindings {
            variable,
            registers,
            attributes,
            taken: [0; 4],
            count: 0,
            position,
        };
        let is_coherent = variable.qualified.is_coherent;
        self.assemble(
            ty,
            self.cx.symbols[variable.name.name].into(),
            numbers,
            is_coherent,
            &mut bindings,
        )
    }

    /// Whether a member of a struct or a `cbuffer` is an array whose elements are bound one by one,
    /// as in DXC's DXIL.
    pub(super) fn is_split_resource_array(&self, ty: Ty) -> bool {
        let types = self.types();
        self.cx.target_rules.splits_member_resource_arrays
            && types.innermost(ty) != ty
            && types
                .as_resource(types.innermost(ty))
                .is_some_and(|resource| !resource.holds_constants())
            && types
                .flat_length(ty)
                .is_some_and(|length| length <= LONGEST_SPLIT_ARRAY)
    }

    /// The type with every resource left out, if anything remains.
    fn without_resources(&mut self, ty: Ty, span: Span) -> Option<Ty> {
        let contents = self.types().contents(ty);
        match self.types().kind(ty) {
            _ if !contents.has_resources => Some(ty),
            _ if !contents.has_numbers => None,
            TyKind::Array(element, length) => self
                .without_resources(element, span)
                .map(|element| self.cx.model.program.types.array(element, length)),
            TyKind::Struct(id) => {
                let record = self.types()[id].clone();
                let strip = |field: Field| match self.types().contents(field.ty).has_resources {
                    true => self.without_resources(field.ty, span).map(|ty| Field {
                        ty,
                        declared: ty,
                        ..field
                    }),
                    false => Some(field),
                };
                let fields = record.fields.into_iter().filter_map(strip).collect();
                let (id, stripped) = self
                    .cx
                    .model
                    .program
                    .types
                    .declare_struct(record.name, span);
                self.cx.model.program.types.define_struct(id, fields);
                Some(stripped)
            }
            _ => None,
        }
    }

    fn assemble(
        &mut self,
        ty: Ty,
        name: String,
        numbers: Option<&'a Expr<'a>>,
        is_coherent: bool,
        bindings: &mut Bindings<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let (types, span) = (self.types(), bindings.variable.name.span);
        if let Some(numbers) = numbers.filter(|_| !types.contents(ty).has_resources) {
            return Ok(numbers);
        }

        let (mut parts, mut kept) = (Vec::new(), 0);
        for index in 0..types.part_count(ty).unwrap_or(0) {
            let types = self.types();
            let (part, record) = (types.part(ty, index), types.as_struct(ty));
            let field = record.map(|id| &types[id].fields[index as usize]);
            let name = field.map_or_else(
                || format!("{name}.{index}"),
                |field| format!("{name}.{}", field.name),
            );
            let has_numbers =
                types.contents(part).has_numbers || !types.contents(part).has_resources;
            let numbers = numbers.filter(|_| has_numbers).map(|whole| {
                let position = self
                    .cx
                    .constant_expr(crate::types::Scalar::U32, kept.into(), span);
                let kind = if record.is_some() {
                    ExprKind::Field(whole, kept)
                } else {
                    ExprKind::Index(whole, position)
                };
                kept += 1;
                self.cx.rvalue(kind, types.part(whole.ty, kept - 1), span)
            });
            let is_coherent = is_coherent || self.cx.model.is_coherent_field(ty, index);
            parts.push(
                match types
                    .as_resource(types.innermost(part))
                    .filter(|_| !self.is_split_resource_array(part))
                {
                    Some(resource) => {
                        self.member_resource(part, resource, &name, is_coherent, bindings)?
                    }
                    None => self.assemble(part, name, numbers, is_coherent, bindings)?,
                },
            );
        }
        Ok(self.cx.rvalue(
            ExprKind::Assemble(self.cx.bump.alloc_slice_copy(&parts)),
            ty,
            span,
        ))
    }

    fn member_resource(
        &mut self,
        ty: Ty,
        resource: Resource,
        name: &str,
        coherent: bool,
        bindings: &mut Bindings,
    ) -> CheckResult<&'a Expr<'a>> {
        let (class, span) = (resource.register_class(), bindings.variable.name.span);
        if !limits::STRUCT_RESOURCES.allows(bindings.count.into()) {
            return self.cx.fail(limits::STRUCT_RESOURCES.exceeded(span));
        }
        // For Vulkan the whole variable takes one run of numbers, which the back end counts from
        // its first resource.
        let register = if self.cx.target_rules.struct_resources_share_register
            && bindings.position.is_some()
        {
            bindings.registers.first().copied()
        } else {
            register_for(bindings.registers, class)
        };
        let mut binding = make_binding(register, bindings.attributes, BufferOrigin::Variable);
        binding.vulkan = binding
            .vulkan
            .map(|(first, set)| (first.saturating_add(bindings.count), set));
        binding.register = binding
            .register
            .map(|first| first.saturating_add(bindings.taken[class as usize]));
        bindings.taken[class as usize] += self.types().contents(ty).elements as u32;
        bindings.count += 1;
        let name = Ident {
            name: self.cx.symbols.intern(name),
            span,
        };
        Ok(self.add_resource_global(
            name,
            ty,
            Binding {
                coherent,
                part_of: bindings.position,
                ..binding
            },
        ))
    }
}
