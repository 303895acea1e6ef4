//! Describes the variables in constant buffers, texture buffers and structured buffers.
//!
//! The type of each such resource is a struct. Its fields are the variables of a `cbuffer` or a
//! `tbuffer`, or the one element of a structured buffer.

use super::Reflector;
use super::description::{Buffer, BufferKind, Member, Variable};
use super::types::{Packing, TypeTable, round_to_register};
use crate::reader::ReadError;
use crate::reader::bitcode::TypeId;
use crate::reader::metadata::{FieldAnnotation, ResourceShape, StoredResource};

impl<'a> Reflector<'a> {
    /// The resources that have variables, in the order of reflection.
    pub(super) fn buffer_resources(&self) -> Vec<(&StoredResource<'a>, BufferKind)> {
        let lists = &self.metadata.resources;
        let mut buffers = Vec::new();
        for list in [&lists.constant_buffers, &lists.uavs, &lists.srvs] {
            for resource in list {
                match resource.shape {
                    ResourceShape::CBuffer => buffers.push((resource, BufferKind::Constant)),
                    ResourceShape::TBuffer => buffers.push((resource, BufferKind::Texture)),
                    ResourceShape::StructuredBuffer => {
                        buffers.push((resource, BufferKind::Structured));
                    }
                    _ => {}
                }
            }
        }
        buffers
    }

    /// Returns the buffers, and the members of all the types in them.
    pub(super) fn buffers(&self) -> Result<(Vec<Buffer>, Vec<Member>), ReadError> {
        let mut types = TypeTable::new(self);
        let mut buffers = Vec::new();
        for (resource, kind) in self.buffer_resources() {
            buffers.push(match kind {
                BufferKind::Structured => self.structured_buffer(resource, &mut types)?,
                _ => self.buffer_of_constants(resource, kind, &mut types)?,
            });
        }
        if !self.metadata.records_usage() {
            self.clear_unused_constants(&mut buffers)?;
        }
        Ok((buffers, types.into_members()))
    }

    /// The types and the annotations of a struct's fields. There are none without an annotation.
    pub(super) fn annotated_fields(
        &self,
        ty: TypeId,
    ) -> impl Iterator<Item = (TypeId, &FieldAnnotation<'a>)> {
        let annotations = match self.metadata.annotations.get(&ty) {
            Some(annotation) => annotation.fields.as_slice(),
            None => &[],
        };
        self.module.types[ty].parts().zip(annotations)
    }

    fn buffer_of_constants(
        &self,
        resource: &StoredResource,
        kind: BufferKind,
        types: &mut TypeTable,
    ) -> Result<Buffer, ReadError> {
        let declared = self.without_arrays(resource.ty)?;
        let is_array = declared.dimensions > 0 || resource.range_size > 1;
        // A buffer that is listed at all is used, and so is its only variable.
        let has_one_variable = self.annotated_fields(declared.element).nth(1).is_none();
        let all_are_used = has_one_variable || !self.metadata.records_usage();

        let mut variables = Vec::new();
        for (field_type, field) in self.annotated_fields(declared.element) {
            let mut sized = types.describe(field_type, field, Packing::Registers)?;
            // DXC follows FXC, which shows an array of buffers as one element of its variable.
            if is_array && kind == BufferKind::Constant {
                sized.ty.elements = 1;
            }
            variables.push(Variable {
                name: self.copy_name(field.name)?,
                offset: field.offset.unwrap_or(u32::MAX),
                size: sized.size,
                is_used: all_are_used || field.is_used,
                ty: Some(sized.ty),
            });
        }

        // The record of a texture buffer has no size.
        let mut size = resource.size_or_stride;
        if kind == BufferKind::Texture {
            let ends = variables.iter();
            let ends = ends.map(|variable| variable.offset.wrapping_add(variable.size));
            size = ends.max().unwrap_or(0);
        }
        Ok(Buffer {
            name: self.copy_name(resource.name)?,
            kind,
            size: round_to_register(size),
            variables,
        })
    }

    fn structured_buffer(
        &self,
        resource: &StoredResource,
        types: &mut TypeTable,
    ) -> Result<Buffer, ReadError> {
        let declared = self.without_arrays(resource.ty)?;
        let stride = self.layouts.size(declared.element);
        let ty = match self.annotated_fields(declared.element).next() {
            Some((element, field)) => Some(types.describe(element, field, Packing::Structured)?.ty),
            None => None,
        };
        Ok(Buffer {
            name: self.copy_name(resource.name)? + &"[0]".repeat(declared.dimensions),
            kind: BufferKind::Structured,
            size: stride,
            variables: vec![Variable {
                name: "$Element".into(),
                offset: 0,
                size: stride,
                is_used: true,
                ty,
            }],
        })
    }
}
